//! Describing a path.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Path;
use crate::error::in_range;
use crate::geometry::{Outline, Part, Route};
use crate::limits::MAX_COORDINATE;
use crate::value::{dims, in_space};
use crate::{Error, IntoValue, Spatial};

/// A path that is being described. Nothing is checked until it is [built](PathBuilder::build).
///
/// ```
/// use tweenswarm::Path;
///
/// let track = Path::starting_at([0.0, 0.0])
///     .line_to([100.0, 0.0])
///     .quadratic_to([150.0, 0.0], [150.0, 50.0])
///     .closed()
///     .tolerance(0.01)
///     .build()?;
/// assert!(track.is_closed());
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `build` to get the path"]
pub struct PathBuilder<V> {
    outline: Outline,
    tolerance: Option<f32>,
    corner_radius: f32,
    up: Option<Vec3>,
    value: PhantomData<V>,
}

impl<V: Spatial> Path<V> {
    /// A chain of lines and curves from `start`.
    pub fn starting_at(start: impl IntoValue<Value = V>) -> PathBuilder<V> {
        PathBuilder::new(Outline::default()).then(Part::Move, &[start])
    }

    /// Straight lines through at least two points.
    pub fn polyline(points: &[impl IntoValue<Value = V>]) -> PathBuilder<V> {
        PathBuilder::through(Part::Lines, points)
    }

    /// A smooth curve through at least two points: a centripetal Catmull-Rom spline, which has no
    /// loops or cusps between them. An open one mirrors its end points for the missing neighbours.
    pub fn catmull_rom(points: &[impl IntoValue<Value = V>]) -> PathBuilder<V> {
        PathBuilder::through(Part::Spline, points)
    }

    /// One Bézier curve with from 2 to [`MAX_BEZIER_POINTS`](crate::limits::MAX_BEZIER_POINTS).
    pub fn bezier(points: &[impl IntoValue<Value = V>]) -> PathBuilder<V> {
        PathBuilder::through(Part::Bezier, points)
    }
}

#[cfg(feature = "svg")]
impl Path<glam::Vec2> {
    /// SVG path data: the `d` attribute of a `<path>`, with the coordinates as they are written.
    /// It may still be in its quotes, in `d="…"` or in CSS's `path("…")`.
    ///
    /// A move between subpaths is a jump that adds no length. The path is closed if it ends with a
    /// `Z` that returns to its first point.
    pub fn svg(data: &str) -> PathBuilder<glam::Vec2> {
        PathBuilder::new(Outline::from_svg(data))
    }
}

impl PathBuilder<Vec3> {
    /// Keeps the path's [frames](Path::rotation) upright for a fixed `up`, such as `Vec3::Y`. Its
    /// followers pitch and turn but do not lean, and their lanes are level.
    ///
    /// Where the path is within 15° of vertical, the frame instead rolls evenly from the heading
    /// with which it entered that stretch to the one with which it leaves.
    ///
    /// ```
    /// use tweenswarm::{Path, Vec3};
    ///
    /// let ramp = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [8.0, 3.0, 0.0], [8.0, 3.0, 10.0]];
    /// let path = Path::polyline(&ramp).upright(Vec3::Y).build()?;
    /// assert!((path.rotation(15.0) * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-6));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn upright(mut self, up: impl IntoValue<Value = Vec3>) -> Self {
        self.up = Some(up.into_value());
        self
    }
}

impl<V: Spatial> PathBuilder<V> {
    fn new(outline: Outline) -> Self {
        Self { outline, tolerance: None, corner_radius: 0.0, up: None, value: PhantomData }
    }

    fn through(part: fn(usize) -> Part, points: &[impl IntoValue<Value = V>]) -> Self {
        let mut outline = Outline::default();
        outline.check_count(points.len());
        match points {
            [first, rest @ ..] => {
                Self::new(outline).then(Part::Move, &[*first]).then(part(rest.len()), rest)
            }
            [] => Self::new(outline),
        }
    }

    fn then(mut self, part: Part, points: &[impl IntoValue<Value = V>]) -> Self {
        self.outline.push(part, points.iter().map(|&point| in_space(point).as_dvec3()));
        self
    }

    /// Goes on in a straight line.
    pub fn line_to(self, to: impl IntoValue<Value = V>) -> Self {
        self.then(Part::Bezier(1), &[to])
    }

    /// Goes on along a quadratic Bézier curve.
    pub fn quadratic_to(
        self,
        control: impl IntoValue<Value = V>,
        to: impl IntoValue<Value = V>,
    ) -> Self {
        self.then(Part::Bezier(2), &[control.into_value(), to.into_value()])
    }

    /// Goes on along a cubic Bézier curve.
    pub fn cubic_to(
        self,
        first_control: impl IntoValue<Value = V>,
        second_control: impl IntoValue<Value = V>,
        to: impl IntoValue<Value = V>,
    ) -> Self {
        self.then(
            Part::Bezier(3),
            &[first_control.into_value(), second_control.into_value(), to.into_value()],
        )
    }

    /// Joins the end to the start, so that distances wrap: smoothly if the path is one Catmull-Rom
    /// spline, and otherwise with a line.
    pub fn closed(mut self) -> Self {
        self.outline.close();
        self
    }

    /// Rounds each corner between two straight lines into an arc of this radius, so that followers
    /// turn and their lanes do not jump. Make it at least the widest lane's offset.
    ///
    /// The radius is smaller where a line is too short for it. A turn of over 150° swings wide
    /// first, so that even a U-turn has the radius. A corner at the end of a curve stays sharp.
    ///
    /// ```
    /// use tweenswarm::Path;
    ///
    /// let road = Path::polyline(&[[0.0, 0.0], [100.0, 0.0], [100.0, 100.0]]).rounded(20.0).build()?;
    /// let half_way = road.angle(road.length() / 2.0);
    /// assert!((half_way.to_degrees() - 45.0).abs() < 0.1);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn rounded(mut self, radius: f32) -> Self {
        self.corner_radius = radius;
        self
    }

    /// How far the baked path may be from the true curve at the same distance. The default is
    /// 1e-5 of the length. The `f32` rounding of coordinates and distances comes on top.
    pub fn tolerance(mut self, tolerance: f32) -> Self {
        self.tolerance = Some(tolerance);
        self
    }

    /// Bakes the path. Time and memory grow in proportion to the number of points. Neighbouring
    /// points that are equal count once.
    ///
    /// # Errors
    /// If there are fewer than two points, a point is not finite, the SVG data is not understood,
    /// the corners' radius is negative, the up is zero, or the path or its tolerance is past the [limits](crate::limits).
    pub fn build(&self) -> Result<Path<V>, Error> {
        let (outline, up) = self.resolve()?;
        let route = Route::bake(&outline, dims::<V>(), self.tolerance.map(f64::from), up)?;
        Ok(Path { route: Arc::new(route), value: PhantomData })
    }

    /// The outline with its corners rounded, and the unit up if the path is upright.
    pub(crate) fn resolve(&self) -> Result<(Cow<'_, Outline>, Option<DVec3>), Error> {
        let unit = |up: Vec3| {
            let (up, least) = (up.as_dvec3(), f32::MIN_POSITIVE.into());
            in_range("the length of the path's up", up.length(), least, f32::MAX.into())
                .map(|length| up / length)
        };
        let up = self.up.map(unit).transpose()?;
        let radius = in_range("the corners' radius", self.corner_radius, 0.0, MAX_COORDINATE)?;
        if radius == 0.0 {
            return Ok((Cow::Borrowed(&self.outline), up));
        }
        let vertical = up.unwrap_or(if dims::<V>() == 2 { DVec3::Z } else { DVec3::Y });
        Ok((Cow::Owned(self.outline.rounded(radius.into(), vertical)?), up))
    }
}
