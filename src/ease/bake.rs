//! A user's function as cubic pieces, narrow only where the function needs them to be.

use std::sync::Arc;

use super::table::Corners;
use super::{Ease, EaseTable};
use crate::Error;
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::{MAX_EASE_OUTPUT, MAX_EASE_PIECES};

/// No piece need be narrower than one tick of the longest lap, which is about 2^-50 of that lap.
const NARROWEST: f32 = 1.0 / (1_u64 << 50) as f32;
/// The function is probed at least this many times per unit, and [`MIN_PROBES`] times per piece.
const PROBES_PER_UNIT: f32 = 4096.0;
const MIN_PROBES: u32 = 32;

impl Ease {
    /// Bakes your own function over `0..=1` into a table that is within 1e-5 of it.
    ///
    /// This is [`Ease::from_fn_within`] at that tolerance.
    ///
    /// # Errors
    /// As for [`Ease::from_fn_within`].
    pub fn from_fn(function: impl FnMut(f64) -> f64) -> Result<Self, Error> {
        Self::from_fn_within(1e-5, function)
    }

    /// Bakes your own function over `0..=1` into a table that is within `tolerance` of it, times
    /// the function's size where that is above 1.
    ///
    /// The ends are exact, and need not be 0 and 1. Kinks, jumps and vertical tangents are
    /// followed. The function is probed at least every 1/4096, so a spike narrower than that can
    /// be missed. Bake once and clone: a pool stores each table once, however many tweens use it.
    ///
    /// # Errors
    /// If `tolerance` is not from 1e-6 to 1, if the function returns NaN or a number beyond
    /// ±[`MAX_EASE_OUTPUT`], or if it needs more than
    /// [`MAX_EASE_PIECES`].
    pub fn from_fn_within(
        tolerance: f64,
        mut function: impl FnMut(f64) -> f64,
    ) -> Result<Self, Error> {
        let table = bake(in_range("the tolerance", tolerance, 1e-6, 1.0)?, &mut function)?;
        Ok(Self::from_table(Arc::new(table)))
    }
}

pub(super) fn bake(
    tolerance: f64,
    function: &mut dyn FnMut(f64) -> f64,
) -> Result<EaseTable, Error> {
    let mut baker = Baker { function, tolerance, starts: Vec::new(), cubics: Vec::new() };
    baker.cover(0.0, 1.0)?;
    baker.push_level(1.0)?;
    Ok(EaseTable::new(&baker.starts, &baker.cubics, Corners::Followed, None))
}

struct Baker<'f> {
    function: &'f mut dyn FnMut(f64) -> f64,
    tolerance: f64,
    starts: Vec<f32>,
    cubics: Vec<[f32; 4]>,
}

impl Baker<'_> {
    fn call(&mut self, t: f64) -> Result<f64, Error> {
        let most = f64::from(MAX_EASE_OUTPUT);
        in_range("the custom ease's output", (self.function)(t), -most, most)
    }

    fn push(&mut self, start: f32, coefficients: [f32; 4]) -> Result<(), Error> {
        if self.cubics.len() == MAX_EASE_PIECES {
            return Err(Error::EaseTooRough { tolerance: self.tolerance });
        }
        self.starts.push(start);
        self.cubics.push(coefficients);
        Ok(())
    }

    /// Adds a piece that stays at the function's value at `start`.
    fn push_level(&mut self, start: f32) -> Result<(), Error> {
        let level = self.call(start.into())? as f32;
        self.push(start, [level, 0.0, 0.0, 0.0])
    }

    /// Covers an interval with pieces, halving it until a cubic fits or it holds a single `f32`.
    fn cover(&mut self, start: f32, width: f32) -> Result<(), Error> {
        if width <= NARROWEST || start.next_up() >= start + width {
            self.push_level(start)
        } else if let Some(coefficients) = self.fit(start.into(), width.into())? {
            self.push(start, coefficients)
        } else {
            self.cover(start, width / 2.0)?;
            self.cover(start + width / 2.0, width / 2.0)
        }
    }

    /// The cubic through the Chebyshev-Lobatto points 0, ¼, ¾ and 1, if it is close enough.
    fn fit(&mut self, start: f64, width: f64) -> Result<Option<[f32; 4]>, Error> {
        let first = self.call(start)?;
        let mut rise = |u: f64| self.call(start + u * width).map(|y| y - first);
        let (a, b, c) = (rise(0.25)?, rise(0.75)?, rise(1.0)?);
        let coefficients = [
            first,
            (24.0 * a - 8.0 * b + 3.0 * c) / 3.0,
            (-56.0 * a + 40.0 * b - 16.0 * c) / 3.0,
            (32.0 * a - 32.0 * b + 16.0 * c) / 3.0,
        ]
        .map(|coefficient| coefficient as f32);
        let [c0, c1, c2, c3] = coefficients;
        let probes = MIN_PROBES.max((width as f32 * PROBES_PER_UNIT) as u32);
        // Where large terms cancel, rounding may be worse between the probes than at them. This
        // bounds what it can add.
        let noise = f64::from((c1.abs() + c2.abs() + c3.abs()) * f32::EPSILON);
        for probe in 1..probes {
            // On an even grid, a function with a period of 2^-n could look level at every probe. So
            // the probes are moved off the grid by varying amounts.
            let u = (probe as f32 + (probe % 7) as f32 * 0.093) / probes as f32;
            let wanted = self.call(start + f64::from(u) * width)?;
            let got = c0 + ((c3 * u + c2) * u + c1) * u;
            // Half the tolerance is kept for what lies between probes.
            if (f64::from(got) - wanted).abs() + noise
                > 0.5 * self.tolerance * wanted.abs().at_least(1.0)
            {
                return Ok(None);
            }
        }
        Ok(Some(coefficients))
    }
}
