//! Spreading the starts of many targets over time.

use crate::chain::Error;
use crate::chain::builder::ticks;
use crate::{Ease, Seconds};

/// How much later each target of a [stagger](super::Timeline::stagger) starts. They stand in a row, or in a
/// [grid](Stagger::grid), and those that are nearest to one place there go first.
///
/// ```
/// use tweenswarm::Ease;
/// use tweenswarm::chain::Stagger;
///
/// let one_by_one = Stagger::each(0.05);
/// let ripple = Stagger::total(1.0).grid(16).from_center().ease(Ease::QUAD_OUT);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Stagger {
    seconds: f64,
    is_total: bool,
    columns: usize,
    origin: Origin,
    ease: Ease,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Cell([usize; 2]),
    Center,
    End,
}

impl Stagger {
    /// Each starts `interval` after its neighbour.
    pub fn each(interval: impl Seconds) -> Self {
        let (seconds, origin) = (interval.to_seconds(), Origin::Cell([0, 0]));
        Self { seconds, is_total: false, columns: usize::MAX, origin, ease: Ease::LINEAR }
    }

    /// The last starts this long after the first, however many there are.
    pub fn total(duration: impl Seconds) -> Self {
        Self { is_total: true, ..Self::each(duration) }
    }

    /// The targets fill rows of this many columns. With 0 they are one row.
    pub fn grid(self, columns: usize) -> Self {
        Self { columns: if columns == 0 { usize::MAX } else { columns }, ..self }
    }

    /// The last target goes first.
    pub fn from_end(self) -> Self {
        Self { origin: Origin::End, ..self }
    }

    /// Those in the middle go first.
    pub fn from_center(self) -> Self {
        Self { origin: Origin::Center, ..self }
    }

    /// The target in this column and row goes first. With no grid, all are in row 0.
    pub fn from_cell(self, column: usize, row: usize) -> Self {
        Self { origin: Origin::Cell([column, row]), ..self }
    }

    /// Bunches the starts, within the same time in all. `QUAD_IN` begins with many and ends with few.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// The delay of each of so many targets.
    pub(super) fn delays(&self, count: usize) -> Result<Vec<u64>, Error> {
        ticks(self.seconds)?;
        let (columns, last) = (self.columns, count.saturating_sub(1));
        let cell = |index: usize| [index % columns, index / columns].map(|number| number as f64);
        let [column, row] = match self.origin {
            Origin::Cell(cell) => cell.map(|number| number as f64),
            Origin::Center => {
                [last.min(columns - 1), last / columns].map(|number| number as f64 / 2.0)
            }
            Origin::End => cell(last),
        };
        let distances = (0..count)
            .map(cell)
            .map(|[x, y]| ((x - column) * (x - column) + (y - row) * (y - row)).sqrt());
        let nearest = distances.clone().min_by(f64::total_cmp).unwrap_or(0.0);
        let spread = distances.clone().max_by(f64::total_cmp).unwrap_or(0.0) - nearest;
        let total = if self.is_total { self.seconds } else { self.seconds * spread };
        let delay = |distance: f64| {
            let share = if spread > 0.0 { (distance - nearest) / spread } else { 0.0 };
            // An `f32` has too few digits for an even stagger of many.
            let eased = if self.ease == Ease::LINEAR {
                share
            } else {
                self.ease.sample(share as f32).into()
            };
            ticks(total * eased.clamp(0.0, 1.0))
        };
        distances.map(delay).collect()
    }
}
