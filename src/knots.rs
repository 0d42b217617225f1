//! Finding the piece of a piecewise function that holds a fraction, without a search.

use std::sync::Arc;

use crate::bound::Bound;

const BUCKETS_PER_PIECE: usize = 4;
/// Adding this leaves the nearest whole number in the low bits, which is cheaper than `as`.
pub(crate) const WHOLE: f32 = (1 << 23) as f32;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    start: f32,
    /// One over the width.
    scale: f32,
}

/// The fractions that are nearest to one of `0, 1/n, ..., 1`, both edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Bucket {
    /// The piece at the bucket's start.
    piece: u32,
    /// Where the next piece starts, or [`CROWDED`].
    split: f32,
}

/// Marks a bucket in which more than one piece starts.
const CROWDED: f32 = -1.0;

/// Pieces of any widths that cover `0..=1`, with a uniform index over them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Knots {
    pieces: Arc<[Piece]>,
    /// `n` is a power of two, so that their edges are exact.
    buckets: Arc<[Bucket]>,
    buckets_per_unit: f32,
}

impl Knots {
    /// `starts` must rise strictly from 0 to at most 1.
    pub fn new(starts: &[f32]) -> Self {
        let start = |piece: usize| starts.get(piece).copied().unwrap_or(f32::INFINITY);
        let pieces = (0..starts.len()).map(|piece| {
            let width = start(piece + 1).at_most(1.0) - start(piece);
            Piece { start: start(piece), scale: if width.is_normal() { 1.0 / width } else { 0.0 } }
        });
        let count = (starts.len() * BUCKETS_PER_PIECE).next_power_of_two().min(1 << 22);
        let edge = |bucket: usize| (bucket as f32 - 0.5) / count as f32;
        let mut piece = 0;
        let buckets = (0..=count).map(|bucket| {
            while start(piece + 1) <= edge(bucket) {
                piece += 1;
            }
            let split =
                if start(piece + 2) <= edge(bucket + 1) { CROWDED } else { start(piece + 1) };
            Bucket { piece: piece as u32, split }
        });
        Self {
            buckets: buckets.collect(),
            pieces: pieces.collect(),
            buckets_per_unit: count as f32,
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = f32> {
        self.pieces.iter().map(|piece| piece.start)
    }

    /// The piece that holds `x`, which must be in `0..=1`, and how far across it `x` is.
    #[inline(always)]
    pub fn locate(&self, x: f32) -> (usize, f32) {
        let bucket = ((x * self.buckets_per_unit + WHOLE).to_bits() - WHOLE.to_bits()) as usize;
        let Bucket { piece, split } = self.buckets[bucket];
        let index = if split.is_sign_negative() {
            self.search(bucket, x)
        } else {
            piece as usize + usize::from(x >= split)
        };
        let piece = self.pieces[index];
        (index, (x - piece.start) * piece.scale)
    }

    #[cold]
    fn search(&self, bucket: usize, x: f32) -> usize {
        let first = self.buckets[bucket].piece as usize;
        let last =
            self.buckets.get(bucket + 1).map_or(self.pieces.len() - 1, |next| next.piece as usize);
        first + self.pieces[first + 1..=last].partition_point(|piece| piece.start <= x)
    }
}
