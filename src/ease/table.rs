//! Custom eases and curves as tables of cubic pieces.
//!
//! A table is [small](super::small) or [large](super::large), by its number of pieces. Each has a
//! lookup of its own.

use std::fmt;
use std::sync::Arc;

use super::large::Large;
use super::piece::{Cubic, DELAY};
use super::small::{SMALL, Small};
use super::{EaseKind, Spline};
use crate::bound::Bound;
use crate::storage::Checksum;

/// Where a table can have corners, and so spikes.
#[derive(Clone, Copy)]
pub(super) enum Corners<'a> {
    /// At these of its pieces' starts: a curve's keys, or the stops of a `linear()`.
    At(&'a [f32]),
    /// Anywhere, but each has several narrow pieces round it, as in a baked function.
    Followed,
}

pub(crate) struct EaseTable {
    /// The table's first pieces, which are all of them unless the table is large.
    pub(super) small: Small,
    pub(super) large: Option<Large>,
    /// The keys that the table was made from, if it is a curve's.
    pub spline: Option<Arc<Spline>>,
    /// Text that parses to this table, if any does.
    pub(super) name: Option<Box<str>>,
    /// Whether its corners are [`Corners::Followed`].
    follows_corners: bool,
    /// As [`EaseKind::wiggles`].
    #[cfg_attr(not(feature = "hits"), expect(dead_code, reason = "only a sweep reads it"))]
    pub wiggles: f32,
    starts: Box<[f32]>,
    /// A hash of everything in the table that can affect a pool's results.
    pub checksum: u64,
}

impl EaseTable {
    /// `starts` must rise strictly from 0 to 1, so that the last piece holds the exact end value.
    /// A piece at [`DELAY`] may come before those.
    pub(super) fn new(
        starts: &[f32],
        cubics: &[Cubic],
        corners: Corners<'_>,
        spline: Option<Arc<Spline>>,
    ) -> Self {
        let checksum = Checksum::of(|checksum| {
            checksum.add_list(starts);
            checksum.add(cubics);
            checksum.add_list(spline.as_ref().map_or(&[][..], |spline| &spline.span));
        });
        // Any three corners can be a spike. Pieces that were fitted are many for each bend, and very
        // narrow at a mere corner, so only their number says anything.
        let wiggles = match corners {
            Corners::At(corners) => {
                let gaps = corners.windows(2).map(|pair| pair[1] - pair[0]);
                let narrowest = gaps.fold(1.0, Bound::at_most).at_least(f32::MIN_POSITIVE);
                0.5 / narrowest + (starts.len() - corners.len()) as f32 / 8.0
            }
            Corners::Followed => 1.0 + starts.len() as f32 / 8.0,
        };
        Self {
            name: None,
            follows_corners: matches!(corners, Corners::Followed),
            wiggles,
            starts: starts.into(),
            checksum,
            small: Small::new(starts, cubics),
            large: (starts.len() > SMALL).then(|| Large::new(starts, cubics)),
            spline,
        }
    }

    pub(super) fn named(self, name: String) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn kind(&self) -> EaseKind {
        EaseKind::Table { small: self.large.is_none() }
    }

    /// Whether it may have a corner or a spike between two fractions of a lap. A curve can have one at any key, and
    /// a baked function has several pieces round each.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn may_turn_between(&self, [from, to]: [f32; 2]) -> bool {
        let next = self.starts.partition_point(|&start| start <= from.at_most(to));
        let joint = self.starts.get(next + usize::from(self.follows_corners));
        joint.is_some_and(|&joint| joint < to.at_least(from))
    }

    /// The derivative at `t`, from 0 to 1. Where two pieces meet it is that of the later, or of the `earlier`.
    pub(super) fn slope(&self, t: f32, earlier: bool) -> f32 {
        let after = self.starts.partition_point(|&start| start < t || start == t && !earlier);
        // The last piece only holds the end value.
        let index = after.min(self.starts.len() - 1).max(1) - 1;
        let piece = match &self.large {
            // These do not include a piece for the delay.
            Some(large) => (index.checked_sub(usize::from(self.starts[0] == DELAY)))
                .and_then(|index| large.pieces().nth(index)),
            None => self.small.pieces().nth(index),
        };
        piece.zip(self.starts.get(index + 1)).map_or(0.0, |((start, [_, c1, c2, c3]), end)| {
            let u = (t - start) / (end - start);
            (c1 + (2.0 * c2 + 3.0 * c3 * u) * u) / (end - start)
        })
    }

    /// Each piece's start and coefficients.
    pub fn pieces(&self) -> Vec<(f32, Cubic)> {
        match &self.large {
            Some(large) => {
                let delay = self.small.pieces().take_while(|&(start, _)| start == DELAY);
                delay.chain(large.pieces()).collect()
            }
            None => self.small.pieces().collect(),
        }
    }
}

/// The name does not count, since one table can be written in many ways.
impl PartialEq for EaseTable {
    fn eq(&self, other: &Self) -> bool {
        (&self.small, &self.large, &self.spline, self.follows_corners)
            == (&other.small, &other.large, &other.spline, other.follows_corners)
    }
}

impl fmt::Debug for EaseTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EaseTable({} pieces)", self.pieces().len())
    }
}
