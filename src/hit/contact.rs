//! When and where a ball that moves in a straight line first touches a target.
//!
//! It is worked out in `f64`, as seen from the target. A capsule is a box with no thickness and a radius
//! round it, so one search serves both.

use glam::{BVec3, DMat3, DQuat, DVec3, DVec4, Vec3};

use super::target::{Body, Core};
use crate::bound::Bound;

/// A part of an entity's way through a step that is taken to be straight and steady.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chord {
    /// When it begins and ends, as shares of the step from 0 to 1.
    pub shares: [f64; 2],
    pub points: [DVec3; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// Of the step.
    pub share: f64,
    /// On the target's surface.
    pub point: Vec3,
    /// A unit vector out of the target.
    pub normal: Vec3,
}

/// A touch of a core that stands still: the share of the way, the nearest point of the core, and the normal.
type Meeting = (f64, DVec3, DVec3);

impl Chord {
    #[inline]
    pub fn at(&self, share: f64) -> DVec3 {
        let Self { shares: [first, last], points: [from, to] } = *self;
        if first < last { from + (to - from) * ((share - first) / (last - first)) } else { to }
    }
}

impl Body {
    /// The first touch of a ball of `radius` on `chords` with the surface that is `skin` out from the core.
    #[inline(always)]
    pub fn first_touch(&self, chords: &[Chord], radius: f32, skin: f32) -> Option<Touch> {
        for chord in chords {
            if let found @ Some(_) = self.touch(chord, radius, skin) {
                return found;
            }
        }
        None
    }

    #[inline(always)]
    fn touch(&self, chord: &Chord, radius: f32, skin: f32) -> Option<Touch> {
        let [begins, ends] = self.during.map(f64::from);
        let [first, last] = [chord.shares[0].at_least(begins), chord.shares[1].at_most(ends)];
        let (mut points, moved) = (chord.points, self.moved.as_dvec3());
        // How much of its move the target has still to make.
        let mut to_go = [1.0 - first, 1.0 - last];
        if self.during != [0.0, 1.0] {
            if first > last {
                return None;
            }
            points = [chord.at(first), chord.at(last)];
            to_go = [first, last].map(|share| ((ends - share) / (ends - begins)).at_least(0.0));
        }
        let (from, to) = (points[0] + moved * to_go[0], points[1] + moved * to_go[1]);
        let (way, gap) = (to - from, f64::from(radius) + f64::from(skin));
        let (along, nearest, normal) = match self.core {
            Core::Point(center) => meet_point(center.as_dvec3(), from, way, gap),
            Core::Outside(corners) => {
                self.leave(corners, from, way, f64::from(radius) - f64::from(skin))
            }
            _ => self.meet(from, way, gap),
        }?;
        let to_go = to_go[0] + (to_go[1] - to_go[0]) * along;
        Some(Touch {
            share: first + (last - first) * along,
            point: (nearest - moved * to_go + normal * f64::from(skin)).as_vec3(),
            normal: normal.as_vec3() + 0.0,
        })
    }

    #[inline(never)]
    fn meet(&self, from: DVec3, way: DVec3, gap: f64) -> Option<Meeting> {
        let (center, axes, mut half) = match self.core {
            Core::Point(center) => return meet_point(center.as_dvec3(), from, way, gap),
            Core::Outside(_) => return None,
            Core::Segment(ends) => {
                let [start, end] = ends.map(Vec3::as_dvec3);
                let (along, length) = (end - start).normalize_and_length();
                if length == 0.0 {
                    return meet_point(start, from, way, gap);
                }
                let left = DVec3::Z.cross(along).normalize_or(DVec3::Y);
                let axes = DMat3::from_cols(along, left, along.cross(left));
                ((start + end) / 2.0, axes, DVec3::X * (length / 2.0))
            }
            Core::Box { center, size, rotation } => {
                (center.as_dvec3(), axes_of(rotation), size.as_dvec3() / 2.0)
            }
        };
        if self.is_flat {
            half.z = f64::INFINITY;
        }
        let inwards = axes.transpose();
        let (along, nearest, normal) =
            meet_box(half, inwards * (from - center), inwards * way, gap)?;
        Some((along, center + axes * nearest, axes * normal))
    }

    /// When it is first more than `gap` beyond a face, and heading away from that.
    #[inline(never)]
    fn leave(&self, corners: [Vec3; 2], from: DVec3, way: DVec3, gap: f64) -> Option<Meeting> {
        let [low, high] = corners.map(Vec3::as_dvec3);
        let mut first: Option<(f64, usize, f64)> = None;
        for axis in 0..if self.is_flat { 2 } else { 3 } {
            let (face, outwards) = if way[axis] < 0.0 { (low, -1.0) } else { (high, 1.0) };
            let (room, travel) = ((face[axis] - from[axis]) * outwards + gap, way[axis].abs());
            let along = (room / travel).at_least(0.0);
            if travel > 0.0 && room < travel && first.is_none_or(|first| along < first.0) {
                first = Some((along, axis, outwards));
            }
        }
        first.map(|(along, axis, outwards)| {
            let at = from + way * along;
            let mut nearest = at.clamp(low, high);
            nearest[axis] = if outwards < 0.0 { low[axis] } else { high[axis] };
            let nearest = DVec3::select(nearest.is_finite_mask(), nearest, at);
            (along, nearest, DVec3::AXES[axis] * -outwards)
        })
    }
}

pub(super) fn axes_of(rotation: [f32; 4]) -> DMat3 {
    DMat3::from_quat(DQuat::from_vec4(DVec4::from_array(rotation.map(f64::from)).normalize()))
}

/// The least share of `way` at which a point that starts at `from` is within `radius` of the origin.
#[inline]
pub(crate) fn entry(from: DVec3, way: DVec3, radius: f64) -> Option<f64> {
    if from.length_squared() <= radius * radius {
        return Some(0.0);
    }
    let (closing, square) = (-from.dot(way), way.length_squared());
    if closing <= 0.0 {
        return None;
    }
    // From the closest approach, since the usual discriminant cancels for a small target far away.
    let closest = closing / square;
    let depth = radius * radius - (from + way * closest).length_squared();
    if depth < 0.0 {
        return None;
    }
    let along = closest - (depth / square).sqrt();
    (along <= 1.0).then(|| along.at_least(0.0))
}

/// A little more than `gap`, so that rounding lets no point through a shape that has no thickness.
#[inline]
fn padded(gap: f64, from: DVec3, way: DVec3) -> f64 {
    gap + 1e-13 * (from.abs() + way.abs()).element_sum()
}

#[inline(always)]
fn meet_point(center: DVec3, from: DVec3, way: DVec3, gap: f64) -> Option<Meeting> {
    let from = from - center;
    let along = entry(from, way, padded(gap, from, way))?;
    let normal =
        (from + way * along).try_normalize().unwrap_or_else(|| (-way).normalize_or(DVec3::X));
    Some((along, center, normal))
}

/// For the box from `-half` to `half`. Between the moments at which the point crosses the plane of a face, its
/// gap to the box changes steadily.
fn meet_box(half: DVec3, from: DVec3, way: DVec3, gap: f64) -> Option<Meeting> {
    let (gap, mut cuts) = (padded(gap, from, way), [1.0; 7]);
    let crossings = [(half - from) / way, (-half - from) / way].map(|shares| shares.to_array());
    for (cut, &share) in cuts.iter_mut().zip(crossings.as_flattened()) {
        *cut = if share > 0.0 { share.at_most(1.0) } else { 1.0 };
    }
    cuts.sort_unstable_by(f64::total_cmp);
    let (mut first, mut cuts) = (0.0, cuts.into_iter());
    let along = loop {
        let last = cuts.next().filter(|_| first < 1.0)?;
        let middle = from + way * ((first + last) / 2.0);
        let nearest = middle.clamp(-half, half);
        let beyond = |vector| DVec3::select(middle.cmpne(nearest), vector, DVec3::ZERO);
        let (start, stride) = (beyond(from + way * first - nearest), beyond(way * (last - first)));
        if let Some(share) = entry(start, stride, gap) {
            break first + (last - first) * share;
        }
        first = last;
    };

    let at = from + way * along;
    let nearest = at.clamp(-half, half);
    if let Some(normal) = (at - nearest).try_normalize() {
        return Some((along, nearest, normal));
    }
    // It began inside, and the nearest face is the way out.
    let axis = (half - at.abs()).min_position();
    let sign = if at[axis] < 0.0 || at[axis] == 0.0 && way[axis] > 0.0 { -1.0 } else { 1.0 };
    let on_face = BVec3::from_array(std::array::from_fn(|other| other == axis));
    Some((along, DVec3::select(on_face, half * sign, at), DVec3::AXES[axis] * sign))
}
