//! Lending a pool's rows, a few at a time.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use glam::{Mat4, Vec2};

use super::sampler::Sampler;
use super::{Motion, Pool};
use crate::kernel::{Output, Outputs, Source};
use crate::storage::Aligned;
use crate::{Error, Handle, Seconds, Transform, Vector};

/// The most rows in a [`Batch`]: few enough to stay in the first-level cache, and on a small stack.
const BATCH_ROWS: usize = 256;

/// Room for a batch's vectors or quaternions, or for a quarter as many transforms or matrices.
type Wide = [Aligned; BATCH_ROWS * 16 / size_of::<Aligned>()];

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Lends every row to `visit`, a batch at a time and in row order, on this thread.
    ///
    /// Nothing is copied or allocated: tags, handles and payloads are the pool's own, and values are
    /// computed into the cache just before you read them.
    pub fn for_each_batch(&self, visit: impl FnMut(&Batch<'_, M, P>)) {
        self.sampler(self.clock.now()).for_each_batch(visit);
    }

    /// As [`Pool::for_each_batch`], at a time given as for [`Sample::at`](crate::Sample::at).
    ///
    /// # Errors
    /// If `offset` is out of range.
    pub fn for_each_batch_at(
        &self,
        offset: impl Seconds,
        visit: impl FnMut(&Batch<'_, M, P>),
    ) -> Result<(), Error> {
        self.sampler(self.clock.peek(offset.to_seconds())?).for_each_batch(visit);
        Ok(())
    }
}

/// Some neighbouring rows of a pool, lent by [`Pool::for_each_batch`]. All the slices have the
/// same length, which is never 0.
///
/// ```
/// use tweenswarm::{Tween, Tweens};
///
/// let mut pool = Tweens::new();
/// pool.spawn(Tween::line(1.0, 0.0).tag(0))?;
/// pool.spawn(Tween::line(1.0, 0.0).tag(1).delay(0.5))?;
///
/// let mut opacity = [0.0; 2];
/// pool.for_each_batch(|batch| {
///     for (row, (_, tag, value)) in batch.rows().enumerate() {
///         if batch.has_started(row) {
///             opacity[tag as usize] = value;
///         }
///     }
/// });
/// assert_eq!(opacity, [1.0, 0.0]);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub struct Batch<'a, M: Motion, P = ()> {
    sampler: Sampler<'a>,
    source: Source<'a>,
    rows: Range<usize>,
    values: &'a [M::Value],
    payloads: &'a [P],
    // The rest are computed when they are first asked for.
    /// Fractions, angles, ages, distances and distances remaining.
    numbers: [OnceCell<[f32; BATCH_ROWS]>; 5],
    /// Directions or matrices, since no value has both, then rotations, and then velocities.
    wide: [OnceCell<Wide>; 3],
}

impl<M: Motion, P: Pod> Batch<'_, M, P> {
    /// Each row's handle, tag and value.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (Handle, u64, M::Value)> {
        let ids = self.handles().iter().zip(self.tags());
        ids.zip(self.values).map(|((&handle, &tag), &value)| (handle, tag, value))
    }

    /// Each row's value.
    #[must_use]
    pub fn values(&self) -> &[M::Value] {
        self.values
    }

    /// Each row's tag.
    #[must_use]
    pub fn tags(&self) -> &[u64] {
        &self.source.rows.tags[self.rows.clone()]
    }

    /// Each row's handle.
    #[must_use]
    pub fn handles(&self) -> &[Handle] {
        &self.source.rows.handles[self.rows.clone()]
    }

    /// Each row's fraction of its lap, as [`Sample::fractions`](crate::Sample::fractions) gives it. Computed on the first call.
    #[must_use]
    pub fn fractions(&self) -> &[f32] {
        self.numbers(Output::Fractions)
    }

    /// Each row's age, as [`Sample::ages`](crate::Sample::ages) gives it. Computed on the first call.
    #[must_use]
    pub fn ages(&self) -> &[f32] {
        self.numbers(Output::Ages)
    }

    /// Each row's [payload](Pool::with_payload).
    #[must_use]
    pub fn payloads(&self) -> &[P] {
        self.payloads
    }

    /// An output that is one number for each row.
    #[inline]
    pub(crate) fn numbers(&self, output: Output) -> &[f32] {
        let index = match output {
            Output::Fractions => 0,
            Output::Angles => 1,
            Output::Ages => 2,
            Output::Distances => 3,
            _ => 4,
        };
        self.computed(&self.numbers[index], output)
    }

    /// Directions, matrices, rotations or velocities.
    #[inline]
    pub(crate) fn vectors<T: Pod>(&self, output: Output) -> &[T] {
        let index = match output {
            Output::Rotations => 1,
            Output::Velocities => 2,
            _ => 0,
        };
        self.computed(&self.wide[index], output)
    }

    #[inline]
    fn computed<'s, Room: Pod, T: Pod>(&self, cell: &'s OnceCell<Room>, output: Output) -> &'s [T] {
        let room = cell.get_or_init(|| {
            let mut room = Room::zeroed();
            self.sampler.write_strip::<T>(
                self.source,
                self.rows.clone(),
                output,
                whole_rows(&mut room),
            );
            room
        });
        cast_slice(&bytemuck::bytes_of(room)[..self.rows.len() * size_of::<T>()])
    }

    /// Whether the batch has such a row and its delay is over.
    #[must_use]
    pub fn has_started(&self, row: usize) -> bool {
        self.fractions().get(row).is_some_and(|&fraction| fraction >= 0.0)
    }
}

impl<M: Motion<Value: Vector>, P: Pod> Batch<'_, M, P> {
    /// Each row's direction, as [`Sample::directions`](crate::Sample::directions) gives it. Computed on the first call.
    #[must_use]
    pub fn directions(&self) -> &[M::Value] {
        self.vectors(Output::Directions)
    }

    /// Each row's velocity, as [`Sample::velocities`](crate::Sample::velocities) gives it. Computed on the first call.
    #[must_use]
    pub fn velocities(&self) -> &[M::Value] {
        self.vectors(Output::Velocities)
    }
}

impl<M: Motion<Value = Vec2>, P: Pod> Batch<'_, M, P> {
    /// Each row's angle, as [`Sample::angles`](crate::Sample::angles) gives it. Computed on the first call.
    #[must_use]
    pub fn angles(&self) -> &[f32] {
        self.numbers(Output::Angles)
    }
}

impl<M: Motion<Value = Transform>, P: Pod> Batch<'_, M, P> {
    /// Each row's matrix, as [`Sample::matrices`](crate::Sample::matrices) gives it. Computed on the first call.
    #[must_use]
    pub fn matrices(&self) -> &[Mat4] {
        self.vectors(Output::Matrices)
    }
}

impl<M: Motion, P: Pod> fmt::Debug for Batch<'_, M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("tags", &self.tags())
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}

impl<'a> Sampler<'a> {
    fn for_each_batch<M: Motion, P: Pod>(self, mut visit: impl FnMut(&Batch<'_, M, P>)) {
        let most = if size_of::<M::Value>() > 16 { BATCH_ROWS / 4 } else { BATCH_ROWS };
        let mut room = Wide::zeroed();
        let values: &mut [M::Value] = whole_rows(&mut room);
        // `cast_slice` cannot make a slice of payloads that have no size. This allocates nothing.
        let blanks = vec![P::zeroed(); if size_of::<P>() == 0 { most } else { 0 }];
        for (source, strip) in self.strips() {
            for first in strip.clone().step_by(most) {
                let rows = first..strip.end.min(first + most);
                self.write_strip(source, rows.clone(), Output::Values, values);
                visit(&Batch {
                    sampler: self,
                    source,
                    values: &values[..rows.len()],
                    payloads: match size_of::<P>() {
                        0 => &blanks[..rows.len()],
                        _ => cast_slice(source.rows.payloads.get(rows.clone())),
                    },
                    rows,
                    numbers: [
                        OnceCell::new(),
                        OnceCell::new(),
                        OnceCell::new(),
                        OnceCell::new(),
                        OnceCell::new(),
                    ],
                    wide: [OnceCell::new(), OnceCell::new(), OnceCell::new()],
                });
            }
        }
    }

    #[inline]
    fn write_strip<T: Pod>(
        self,
        source: Source<'a>,
        rows: Range<usize>,
        output: Output,
        to: &mut [T],
    ) {
        let mut outputs = Outputs::default();
        outputs.add_packed(output, to);
        self.sample(&mut std::iter::once((source, rows)), &mut outputs);
    }
}

/// As many `T`s as fit.
#[inline]
fn whole_rows<T: Pod>(room: &mut impl Pod) -> &mut [T] {
    let bytes = bytemuck::bytes_of_mut(room);
    let len = bytes.len() / size_of::<T>() * size_of::<T>();
    cast_slice_mut(&mut bytes[..len])
}
