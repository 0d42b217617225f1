//! Places and headings, which may be fixed or follow an anchor. In 2D every z is 0.

use glam::Vec3;

use crate::anchors::{Anchor, Anchors};
use crate::bound::Bound;
use crate::lanes::{Scalar, vector};
use crate::storage::Checksum;
use crate::value::{check_coordinates, in_space};
use crate::{Error, IntoValue, Spatial};

/// Somewhere to fire from or to aim at: a point, as a vector or an array, or an [`Anchor`]. It is sealed.
#[diagnostic::on_unimplemented(note = "give an `Anchor`, a `{V}`, or an array of as many `f32`s")]
#[expect(private_bounds, reason = "seals the trait")]
pub trait Place<V>: Into<Spot> {}

impl<V: Spatial, T: IntoValue<Value = V>> Place<V> for T {}
impl<V: Spatial> Place<V> for Anchor {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spot {
    Point(Vec3),
    Anchor(Anchor),
}

impl<T: IntoValue<Value: Spatial>> From<T> for Spot {
    #[inline]
    fn from(point: T) -> Self {
        Self::Point(in_space(point))
    }
}

impl From<Anchor> for Spot {
    #[inline]
    fn from(anchor: Anchor) -> Self {
        Self::Anchor(anchor)
    }
}

/// When a moving anchor is looked at.
#[derive(Clone, Copy)]
pub(crate) enum AnchorTime {
    /// Between steps, when it counts as being where the host last put it or sent it.
    Latest,
    /// This share of the latest step before its end.
    Back(f32),
}

impl Spot {
    /// Adds a place that may be missing.
    pub fn add_option_to(spot: Option<Self>, checksum: &mut Checksum) {
        let (point, anchor) = match spot {
            Some(Self::Point(point)) => (Some(point), None),
            Some(Self::Anchor(anchor)) => (None, Some(anchor.0)),
            None => (None, None),
        };
        checksum.add_option(point);
        checksum.add_option(anchor);
    }

    /// Checks a point. An anchor is returned, for a pool to check.
    #[inline]
    pub fn check(self, what: &'static str) -> Result<Option<Anchor>, Error> {
        match self {
            Self::Point(point) => check_coordinates(what, &point.to_array()).map(|()| None),
            Self::Anchor(anchor) => Ok(Some(anchor)),
        }
    }

    /// Where it is, or `None` for a stale anchor.
    #[inline]
    pub fn find(self, anchors: &Anchors, time: AnchorTime) -> Option<Vec3> {
        match self {
            Self::Point(point) => Some(point),
            Self::Anchor(anchor) => anchors.get(anchor).map(|glide| match time {
                AnchorTime::Latest => glide.next,
                AnchorTime::Back(share) => glide.at(share),
            }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heading {
    Kept,
    /// Of any length.
    Along(Vec3),
    At(Spot),
}

impl Heading {
    #[inline]
    pub fn from_angle(radians: f32) -> Self {
        let (sin, cos) = sin_cos(radians);
        Self::Along(Vec3::new(cos, sin, 0.0))
    }

    pub fn add_to(self, checksum: &mut Checksum) {
        let (along, at) = match self {
            Self::Kept => (None, None),
            Self::Along(along) => (Some(along), None),
            Self::At(spot) => (None, Some(spot)),
        };
        checksum.add_option(along);
        Spot::add_option_to(at, checksum);
    }

    /// As [`Spot::check`].
    #[inline]
    pub fn check(self) -> Result<Option<Anchor>, Error> {
        match self {
            Self::Kept => Ok(None),
            Self::Along(along) => Spot::Point(along).check("a coordinate of the heading or angle"),
            Self::At(spot) => spot.check("a coordinate of the point to aim at"),
        }
    }

    /// The unit vector for something at `from`. With nowhere to go, it is `kept`.
    #[inline(always)]
    pub fn find(self, from: Vec3, kept: Vec3, anchors: &Anchors, time: AnchorTime) -> Vec3 {
        let along = match self {
            Self::Kept => return kept,
            Self::Along(along) => along,
            Self::At(spot) => spot.find(anchors, time).map_or(Vec3::ZERO, |to| to - from),
        };
        if along == Vec3::ZERO { kept } else { unit(along) }
    }
}

/// The `f32` nearest to a right angle, or to a multiple of one, is taken to be exactly that. A shot that is fired
/// along an edge of the bounds would otherwise drift across it.
#[inline]
pub(crate) fn sin_cos(radians: f32) -> (f32, f32) {
    let rounding = (radians.abs() * f32::EPSILON).at_most(1e-6);
    let snapped = |x: f32| if x.abs() < rounding { 0.0 } else { x };
    let (sin, cos) = libm::sincosf(radians);
    (snapped(sin), snapped(cos))
}

#[inline(always)]
pub(crate) fn unit(vector: Vec3) -> Vec3 {
    vector::normalize(Scalar::ALL, vector.to_array()).into()
}

/// The unit vector to the left of the unit vector `heading`, as seen from the tip of `axis`.
pub(crate) fn left_of(heading: Vec3, axis: Vec3) -> Vec3 {
    unit(vector::across(Scalar::ALL, heading.to_array(), unit(axis).to_array()).into())
}

pub(super) fn check_axis(axis: Vec3) -> Result<(), Error> {
    crate::error::in_range("the length of the axis", axis.length(), 1e-18, 1e18).map(drop)
}
