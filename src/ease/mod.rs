//! Eases: what they are, how they are named, and their formulas in lanes.

mod bake;
mod bezier;
mod catalog;
mod curve;
pub(crate) mod formula;
mod gsap;
mod kind;
mod large;
mod name;
mod parse;
mod piece;
mod print;
mod sample;
mod shared;
pub(crate) mod slope;
mod small;
pub(crate) mod spring;
mod stops;
mod table;
mod text;

use std::sync::Arc;

pub(crate) use curve::Spline;
pub use curve::{Curve, CurveBuilder, Extrapolation, Keyframe};
#[cfg(feature = "reference")]
pub(crate) use curve::{Interpolation, Weight};
pub use kind::EaseMode;
pub(crate) use kind::{EaseKind, Family};
pub(crate) use shared::EaseTables;
pub(crate) use table::EaseTable;

use crate::Error;

use crate::error::in_range;
use crate::limits::MAX_EASE_OUTPUT;
use crate::time::SECOND;

const MAX_STEPS: u32 = 1_000_000;

/// Maps the fraction of a lap that is done to the fraction of the way that is covered.
///
/// The built-in eases are within 5e-6 of their textbook formulas and exact at both ends.
/// An `Ease` is cheap to clone. It [parses](#impl-FromStr-for-Ease) from the names of CSS, easings.net,
/// Cocos, tween.js and GSAP, and [prints](#impl-Display-for-Ease) as text that parses back.
///
/// ```
/// use tweenswarm::{Ease, EaseMode};
///
/// assert_eq!(Ease::QUAD_IN.sample(0.5), 0.25);
/// assert_eq!("easeOutBack".parse::<Ease>()?, Ease::BACK_OUT);
/// let bolder = Ease::back(EaseMode::Out, 3.0)?;
/// let material = Ease::cubic_bezier(0.4, 0.0, 0.2, 1.0)?;
/// let hop = Ease::from_fn(|t| 4.0 * t * (1.0 - t))?;
/// assert_eq!(hop.sample(1.0), 0.0);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ease {
    pub(crate) kind: EaseKind,
    /// The numbers that [`EaseKind`] lists. A row stores the first [`EaseKind::columns`] of them.
    pub(crate) parameters: [f32; 4],
    pub(crate) table: Option<Arc<EaseTable>>,
}

/// Where the jumps of [`Ease::steps`] fall, as in CSS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Jump {
    /// One jump comes as the lap starts.
    Start,
    /// One jump comes as the lap ends. This is the CSS default.
    #[default]
    End,
    /// Neither end has a jump.
    None,
    /// Both ends have a jump.
    Both,
}

impl Ease {
    const fn new(kind: EaseKind, parameters: [f32; 4]) -> Self {
        Self { kind, parameters, table: None }
    }

    fn from_table(table: Arc<EaseTable>) -> Self {
        Self { kind: table.kind(), parameters: [0.0; 4], table: Some(table) }
    }

    const fn family(family: Family, mode: EaseMode, parameter: f32) -> Self {
        Self::new(EaseKind::Family(family, mode), [parameter, 0.0, 0.0, 0.0])
    }

    /// Pulls back before it goes: `(s + 1) t³ - s t²` for an `overshoot` of `s`.
    ///
    /// The constants use 1.70158, which overshoots by a tenth. [`EaseMode::InOut`] multiplies `s`
    /// by 1.525, as the classic curve does, to keep that tenth.
    ///
    /// # Errors
    /// If `overshoot` is not from 0 to [`MAX_EASE_OUTPUT`].
    pub fn back(mode: EaseMode, overshoot: f32) -> Result<Self, Error> {
        let overshoot = in_range("the overshoot", overshoot, 0.0, MAX_EASE_OUTPUT)?;
        Ok(Self::family(Family::Back, mode, overshoot))
    }

    /// A growing wobble: `2^(10 (t - 1)) cos(2π (t - 1) / period)`, and 0 at 0.
    ///
    /// The constants follow easings.net: 0.3, or 0.45 for in-out. Cocos and tween.js use 0.4.
    ///
    /// # Errors
    /// If `period` is not from 0.01 to 1000.
    pub fn elastic(mode: EaseMode, period: f32) -> Result<Self, Error> {
        Ok(Self::family(Family::Elastic, mode, in_range("the period", period, 0.01, 1e3)?))
    }

    /// `t` to any power.
    ///
    /// # Errors
    /// If `exponent` is not from 0.01 to 10,000.
    pub fn power(mode: EaseMode, exponent: f32) -> Result<Self, Error> {
        Ok(Self::family(Family::Power, mode, in_range("the exponent", exponent, 0.01, 1e4)?))
    }

    /// The CSS `cubic-bezier(x1, y1, x2, y2)`, within 1e-4 away from vertical tangents.
    ///
    /// # Errors
    /// If an `x` is not from 0 to 1, or a `y` is beyond ±[`MAX_EASE_OUTPUT`].
    pub fn cubic_bezier(x1: f32, y1: f32, x2: f32, y2: f32) -> Result<Self, Error> {
        let x = |what, x| in_range(what, x, 0.0, 1.0);
        let y = |what, y| in_range(what, y, -MAX_EASE_OUTPUT, MAX_EASE_OUTPUT);
        Ok(Self::new(EaseKind::Bezier, [x("x1", x1)?, y("y1", y1)?, x("x2", x2)?, y("y2", y2)?]))
    }

    /// The CSS `steps(count, jump)`: `count` level stretches of equal length.
    ///
    /// A time on an edge, or within `f32` rounding of it (3e-7 of the lap), is on the later step.
    /// A tween in its delay is before the first jump, even with [`Jump::Start`].
    ///
    /// # Errors
    /// If `count` is not from 1 (2 for [`Jump::None`]) to 1,000,000.
    pub fn steps(count: u32, jump: Jump) -> Result<Self, Error> {
        let least = if jump == Jump::None { 2 } else { 1 };
        let count = in_range("the number of steps", count, least, MAX_STEPS)?;
        let at_start = f32::from(matches!(jump, Jump::Start | Jump::Both));
        let at_end = f32::from(matches!(jump, Jump::End | Jump::Both));
        Ok(Self::new(EaseKind::Steps, [count as f32, at_start, at_end, 0.0]))
    }

    /// The seconds that a lap lasts unless it is given a duration: the span of a
    /// [curve](Ease::curve), or the time that a [spring](Ease::spring) takes to come to rest.
    /// Other eases have none of their own.
    #[inline]
    #[must_use]
    pub fn duration(&self) -> Option<f64> {
        match self.kind {
            EaseKind::Spring { .. } => Some(f64::from(self.parameters[2]) / SECOND),
            EaseKind::Table { .. } => self.spline().map(|spline| spline.span[1] - spline.span[0]),
            _ => None,
        }
    }

    #[cfg(feature = "shots")]
    #[inline]
    pub(crate) fn add_to(&self, checksum: &mut crate::storage::Checksum) {
        checksum.add(&self.parameters);
        checksum
            .add(&[self.kind.code().into(), self.table.as_ref().map_or(0, |table| table.checksum)]);
    }

    pub(crate) fn spline(&self) -> Option<&Spline> {
        self.table.as_ref()?.spline.as_deref()
    }
}

impl Default for Ease {
    /// [`Ease::LINEAR`].
    fn default() -> Self {
        Self::LINEAR
    }
}
