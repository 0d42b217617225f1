//! Lending a pool's rows, a few at a time.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Mat4, Quat, Vec2};

use super::driver::Sampler;
use super::group::Group;
use super::{Motion, Pool};
use crate::kernel::{Output, Outputs};
use crate::{Error, Handle, Seconds, Transform, Vector};

/// Rows in a [`Batch`]: few enough to stay in the first-level cache.
const BATCH_ROWS: usize = 256;

impl<M: Motion> Pool<M> {
    /// Lends every row to `visit`, a batch at a time and in row order, on this thread.
    ///
    /// Nothing is copied or allocated: tags and handles are the pool's own, and values are
    /// computed into the cache just before you read them.
    pub fn for_each_batch(&self, visit: impl FnMut(&Batch<'_, M>)) {
        self.pass(self.clock.now()).for_each_batch(visit);
    }

    /// As [`Pool::for_each_batch`], at a time given as for [`Sample::at`](crate::Sample::at).
    ///
    /// # Errors
    /// If `offset` is out of range.
    pub fn for_each_batch_at(
        &self,
        offset: impl Seconds,
        visit: impl FnMut(&Batch<'_, M>),
    ) -> Result<(), Error> {
        self.pass(self.clock.peek(offset.to_seconds())?).for_each_batch(visit);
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
pub struct Batch<'a, M: Motion> {
    pass: Sampler<'a>,
    group: &'a Group,
    rows: Range<usize>,
    values: &'a [M::Value],
    fractions: Lazy<f32>,
    directions: Lazy<M::Value>,
    angles: Lazy<f32>,
    pub(crate) rotations: Lazy<Quat>,
    matrices: Lazy<Mat4>,
}

type Lazy<T> = OnceCell<[T; BATCH_ROWS]>;

impl<M: Motion> Batch<'_, M> {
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
        &self.group.tags()[self.rows.clone()]
    }

    /// Each row's handle.
    #[must_use]
    pub fn handles(&self) -> &[Handle] {
        &self.group.handles()[self.rows.clone()]
    }

    /// Each row's fraction of its lap, as [`Sample::fractions`](crate::Sample::fractions) gives it. Computed on the first call.
    #[must_use]
    pub fn fractions(&self) -> &[f32] {
        self.lazily(&self.fractions, Output::Fractions)
    }

    #[inline]
    pub(crate) fn lazily<'s, T: bytemuck::Pod>(
        &self,
        cell: &'s Lazy<T>,
        output: Output,
    ) -> &'s [T] {
        let all = cell.get_or_init(|| {
            let mut all = [T::zeroed(); BATCH_ROWS];
            self.pass.write_rows(
                self.group,
                self.rows.clone(),
                &mut Outputs::default().with(output, &mut all),
            );
            all
        });
        &all[..self.rows.len()]
    }

    /// Whether the batch has such a row and its delay is over.
    #[must_use]
    pub fn has_started(&self, row: usize) -> bool {
        self.fractions().get(row).is_some_and(|&fraction| fraction >= 0.0)
    }
}

impl<M: Motion<Value: Vector>> Batch<'_, M> {
    /// Each row's direction, as [`Sample::directions`](crate::Sample::directions) gives it. Computed on the first call.
    #[must_use]
    pub fn directions(&self) -> &[M::Value] {
        self.lazily(&self.directions, Output::Directions)
    }
}

impl<M: Motion<Value = Vec2>> Batch<'_, M> {
    /// Each row's angle, as [`Sample::angles`](crate::Sample::angles) gives it. Computed on the first call.
    #[must_use]
    pub fn angles(&self) -> &[f32] {
        self.lazily(&self.angles, Output::Angles)
    }
}

impl<M: Motion<Value = Transform>> Batch<'_, M> {
    /// Each row's matrix, as [`Sample::matrices`](crate::Sample::matrices) gives it. Computed on the first call.
    #[must_use]
    pub fn matrices(&self) -> &[Mat4] {
        self.lazily(&self.matrices, Output::Matrices)
    }
}

impl<M: Motion> fmt::Debug for Batch<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch")
            .field("tags", &self.tags())
            .field("values", &self.values)
            .finish_non_exhaustive()
    }
}

impl Sampler<'_> {
    fn for_each_batch<M: Motion>(self, mut visit: impl FnMut(&Batch<'_, M>)) {
        let mut values = [M::Value::zeroed(); BATCH_ROWS];
        for (group, rows) in self.chunks(BATCH_ROWS) {
            self.write_rows(
                group,
                rows.clone(),
                &mut Outputs::default().with(Output::Values, &mut values),
            );
            visit(&Batch {
                pass: self,
                group,
                values: &values[..rows.len()],
                rows,
                fractions: Lazy::new(),
                directions: Lazy::new(),
                angles: Lazy::new(),
                rotations: Lazy::new(),
                matrices: Lazy::new(),
            });
        }
    }
}
