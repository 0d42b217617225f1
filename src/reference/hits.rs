//! Hits by brute force: how far a point is from a target, and a search along a way.

use glam::{DVec3, Quat};

use crate::Target;
use crate::hit::Core;

/// How far `point` is from the surface of `target` at a share of the step, from 0 to 1. In 2D its z must be 0.
///
/// It is negative inside, and infinite while a target from [another pool](crate::Pool::write_targets) is not
/// there. The target's mask and its graze play no part.
#[must_use]
pub fn distance_to<V>(target: &Target<V>, share: f64, point: DVec3) -> f64 {
    let body = &target.body;
    let [begins, ends] = body.during.map(f64::from);
    if share < begins || share > ends {
        return f64::INFINITY;
    }
    let to_go = if begins < ends { (ends - share) / (ends - begins) } else { 0.0 };
    let point = point + body.moved.as_dvec3() * to_go;
    // For a box, from how far the point is past the nearer face along each axis.
    let from_box = |past: DVec3| {
        let past = if body.is_flat { past.with_z(f64::NEG_INFINITY) } else { past };
        past.max(DVec3::ZERO).length() + past.max_element().min(0.0)
    };
    let from_core = match body.core {
        Core::Point(center) => point.distance(center.as_dvec3()),
        Core::Segment([start, end]) => {
            let (gap, span) = (point - start.as_dvec3(), end.as_dvec3() - start.as_dvec3());
            let along = if start == end { 0.0 } else { gap.dot(span) / span.length_squared() };
            gap.distance(span * along.clamp(0.0, 1.0))
        }
        Core::Box { center, size, rotation } => {
            let back = Quat::from_array(rotation).as_dquat().normalize().conjugate();
            from_box((back * (point - center.as_dvec3())).abs() - size.as_dvec3() / 2.0)
        }
        Core::Outside([low, high]) => {
            -from_box((low.as_dvec3() - point).max(point - high.as_dvec3()))
        }
    };
    from_core - f64::from(body.radius)
}

/// The first share of the step at which `way` is within `radius` of `target`. `way` gives an entity's place at a
/// share of the step, or `None` if it is not under way.
///
/// It cuts the step into `parts`, and looks closer at the first that ends in a touch. So a touch that it finds is
/// real, but it misses one that begins and ends within a part. To [`Target::outside`] it gives the first overlap,
/// which comes before a pool culls the entity.
///
/// ```
/// use tweenswarm::glam::DVec3;
/// use tweenswarm::{Target, reference};
///
/// let wall = Target::rectangle(0, [50.0, 0.0], [10.0, 80.0], 0.0);
/// let share = reference::first_touch(&wall, 5.0, 64, |share| Some(DVec3::X * 100.0 * share));
/// assert!((share.unwrap() - 0.4).abs() < 1e-9);
/// ```
pub fn first_touch<V>(
    target: &Target<V>,
    radius: f64,
    parts: u32,
    way: impl Fn(f64) -> Option<DVec3>,
) -> Option<f64> {
    let touches = |share| way(share).is_some_and(|at| distance_to(target, share, at) <= radius);
    let end_of = |part: u32| f64::from(part) / f64::from(parts.max(1));
    let part = (0..=parts).find(|&part| touches(end_of(part)))?;
    let (mut apart, mut touching) = (end_of(part.saturating_sub(1)), end_of(part));
    while touching - apart > 1e-9 {
        let middle = (apart + touching) / 2.0;
        *if touches(middle) { &mut touching } else { &mut apart } = middle;
    }
    Some(touching)
}
