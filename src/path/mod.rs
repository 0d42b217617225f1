//! Paths: curves that are read by distance.

mod builder;
mod sample;

use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::PathBuilder;
use glam::{Quat, Vec2, Vec3};
pub use sample::PathSample;

use crate::bound::Bound;
use crate::error::in_range;
use crate::geometry::{Mark, Route, formula};
use crate::lanes::Scalar;
use crate::lanes::math::atan2;
use crate::lanes::vector::normalize;
use crate::limits::MAX_MARKS;
use crate::value::{check_coordinates, dims, from_coordinates, in_space};
use crate::{Error, IntoValue, Spatial};

/// A curve in 2D or 3D, baked by arc length. It is immutable, and clones share it.
///
/// An open path clamps distances to its ends, and a closed one wraps them. NaN counts as 0.
/// Reading a path is a table lookup, and does not allocate.
///
/// ```
/// use tweenswarm::{Path, Vec2};
///
/// let path = Path::polyline(&[[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]]).build()?;
/// assert_eq!(path.length(), 20.0);
/// assert_eq!(path.position(15.0), Vec2::new(10.0, 5.0));
/// assert_eq!(path.direction(15.0), Vec2::Y);
/// assert_eq!(path.closest([4.0, -3.0])?.distance_along(), 4.0);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Path<V> {
    pub(crate) route: Arc<Route>,
    value: PhantomData<V>,
}

/// Paths are equal if a 64-bit hash of their baked curves and marks is.
impl<V> PartialEq for Path<V> {
    fn eq(&self, other: &Self) -> bool {
        self.route.checksums == other.route.checksums
    }
}

/// The point of a path that is [closest](Path::closest) to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest<V> {
    position: V,
    distance: f32,
}

impl<V: Spatial> Closest<V> {
    /// Where it is.
    #[must_use]
    pub fn position(&self) -> V {
        self.position
    }

    /// How far along the path it is.
    #[must_use]
    pub fn distance_along(&self) -> f32 {
        self.distance
    }
}

impl<V: Spatial> Path<V> {
    /// The arc length.
    #[must_use]
    pub fn length(&self) -> f32 {
        self.route.length
    }

    /// Whether distances wrap.
    #[must_use]
    pub fn is_closed(&self) -> bool {
        self.route.closed
    }

    /// The low and high corners of the smallest box that holds the path.
    #[must_use]
    pub fn bounds(&self) -> (V, V) {
        self.route.bounds.map(|corner| from_coordinates(&corner)).into()
    }

    /// The point at `distance` along the path.
    #[must_use]
    pub fn position(&self, distance: f32) -> V {
        let (cubics, _, u) = self.piece(distance);
        from_coordinates(&formula::position::<Scalar, 3>(&cubics, u))
    }

    /// The unit tangent at `distance`. At a corner or a cusp it is the direction of leaving, and a
    /// path of no length faces +X.
    #[must_use]
    pub fn direction(&self, distance: f32) -> V {
        let (cubics, _, u) = self.piece(distance);
        from_coordinates(&normalize(Scalar::ALL, formula::tangent::<Scalar, 3>(&cubics, u)))
    }

    /// The point of the path that is closest to `point`. It looks at every piece of the path.
    ///
    /// # Errors
    /// If `point` is out of range.
    pub fn closest(&self, point: impl IntoValue<Value = V>) -> Result<Closest<V>, Error> {
        let point = in_space(point);
        check_coordinates("a coordinate of the point", &point.to_array())?;
        let (distance, position) = self.route.closest(point.as_dvec3());
        // Where an SVG path jumps, the distance of the jump itself is already on the far side.
        let earlier = std::iter::successors(Some(distance), |distance| {
            Some(distance.next_down().at_least(0.0))
        });
        let gap = |&distance: &f32| in_space(self.position(distance)).as_dvec3().distance(position);
        let distance = earlier.take(3).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(distance);
        Ok(Closest { position: self.position(distance), distance })
    }

    /// The same curve, with marks at these distances in place of any that it had. Followers that
    /// [ask](crate::Follower::report_marks) report passing each by its index in `distances`.
    ///
    /// # Errors
    /// If a distance is not from 0 to the length, or there are more than [`MAX_MARKS`].
    pub fn with_marks(&self, distances: &[f32]) -> Result<Self, Error> {
        in_range("the number of marks", distances.len() as f64, 0.0, MAX_MARKS as f64)?;
        let mark = |(index, &distance): (usize, &f32)| {
            in_range("the mark's distance", distance, 0.0, self.length())
                .map(|distance| Mark { distance: distance.abs(), index: index as u32 })
                .map_err(|cause| cause.in_item("mark", index))
        };
        let mut marks =
            distances.iter().enumerate().map(mark).collect::<Result<Box<[Mark]>, Error>>()?;
        marks.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(Self { route: Arc::new(self.route.with_marks(marks)), value: PhantomData })
    }

    /// The position's cubics in three dimensions, the rest of the row, and the place within it.
    #[inline]
    fn piece(&self, distance: f32) -> ([[f32; 4]; 3], &[[f32; 4]], f32) {
        let (row, u) = self.route.locate(dims::<V>(), self.route.fraction(distance));
        let (position, rest) = row.split_at(dims::<V>());
        (std::array::from_fn(|axis| position.get(axis).copied().unwrap_or_default()), rest, u)
    }
}

impl Path<Vec2> {
    /// The direction at `distance` in radians, from -π to π: 0 along +X and π/2 along +Y.
    #[must_use]
    pub fn angle(&self, distance: f32) -> f32 {
        let direction = self.direction(distance);
        atan2(Scalar::ALL, direction.y, direction.x)
    }
}

impl Path<Vec3> {
    /// The frame at `distance`. It turns +X to the direction and +Y to the path's up.
    ///
    /// Up starts as near to +Y as it can be, and from there twists as little as possible. On a
    /// closed path the roll that is left after a lap is spread along it, so the rotation has
    /// no seam. The quaternion may change its sign there. An [upright](PathBuilder::upright) path
    /// keeps to a fixed up instead.
    #[must_use]
    pub fn rotation(&self, distance: f32) -> Quat {
        let (cubics, frame, u) = self.piece(distance);
        let tangent = formula::tangent::<Scalar, 3>(&cubics, u);
        Quat::from_array(formula::rotation(
            Scalar::ALL,
            &std::array::from_fn(|axis| frame[axis]),
            u,
            tangent,
        ))
    }
}
