//! Writing all of a pool's rows into the host's buffers.

use std::fmt;

use glam::Mat4;

use super::buffer::Request;
use super::driver::Sampler;
use super::{Buffer, Motion, Pool};
use crate::kernel::{Output, Outputs};
use crate::{Error, Handle, Seconds, Transform, Vec2, Vector};

impl<M: Motion> Pool<M> {
    /// Writes every entity's value, in row order, and returns the number of rows. This is short
    /// for `self.sample().values(buffer).write()`.
    ///
    /// One that is still in its delay shows its start. To hide it, also ask for [`Sample::fractions`].
    ///
    /// # Errors
    /// As for [`Sample::write`].
    pub fn write_values<'a>(
        &'a self,
        buffer: impl Into<Buffer<'a, M::Value>>,
    ) -> Result<usize, Error> {
        self.sample().values(buffer).write()
    }

    /// Begins a request for several outputs in one pass, or for another time than now.
    pub fn sample(&self) -> Sample<'_, M> {
        Sample { pool: self, offset: 0.0, request: Request::default() }
    }

    pub(super) fn pass(&self, now: f64) -> Sampler<'_> {
        Sampler { store: &self.store, engine: self.engine, when: self.clock.when(now) }
    }
}

/// A request to write a pool's rows into your buffers. It leaves the pool as it is.
///
/// ```
/// use tweenswarm::{Tween, Tweens, Vec2};
///
/// let mut pool = Tweens::new();
/// pool.spawn(Tween::line(Vec2::ZERO, Vec2::new(0.0, 8.0)).tag(7))?;
///
/// let (mut at, mut facing, mut tags) = ([Vec2::ZERO; 64], [Vec2::ZERO; 64], [0; 64]);
/// let rows = pool.sample().at(0.25).values(&mut at).directions(&mut facing).tags(&mut tags).write()?;
/// assert_eq!((rows, at[0], facing[0], tags[0]), (1, Vec2::new(0.0, 2.0), Vec2::Y, 7));
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[must_use = "nothing is sampled until `write` is called"]
pub struct Sample<'a, M: Motion> {
    pool: &'a Pool<M>,
    offset: f64,
    request: Request<'a>,
}

impl<'a, M: Motion> Sample<'a, M> {
    /// Samples `offset` seconds after the last step, or before it if negative: for rendering
    /// between fixed steps. The pool's time scale and pause apply, as they do to a step.
    ///
    /// Looking ahead gives what that step would, except that an entity that would finish stays
    /// at its final value. Looking back runs the present entities backwards at their present rates.
    ///
    /// A [smoothed](crate::Smoothing) value goes on chasing in the one case, and in the other goes
    /// evenly back to where it was before the last step, and no further.
    pub fn at(self, offset: impl Seconds) -> Self {
        Self { offset: offset.to_seconds(), ..self }
    }

    /// Asks for each entity's value.
    pub fn values(self, buffer: impl Into<Buffer<'a, M::Value>>) -> Self {
        self.with(Output::Values, buffer.into())
    }

    /// Asks for each entity's [fraction of its lap](crate::Progress::fraction), or -1 if it has
    /// not started, so that a shader can hide it.
    pub fn fractions(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Fractions, buffer.into())
    }

    /// Asks for each entity's tag.
    pub fn tags(self, buffer: impl Into<Buffer<'a, u64>>) -> Self {
        self.with(Output::Tags, buffer.into())
    }

    /// Asks for each entity's handle.
    pub fn handles(self, buffer: impl Into<Buffer<'a, Handle>>) -> Self {
        self.with(Output::Handles, buffer.into())
    }

    /// Gives the memory that each [`Buffer::field`] is part of, with `stride` bytes from one row to
    /// the next. This is how one pass fills several fields of a GPU instance.
    pub fn instances<E: bytemuck::Pod>(mut self, memory: &'a mut [E], stride: usize) -> Self {
        self.request.set_instances(memory, stride);
        self
    }

    #[inline]
    pub(crate) fn with<T>(mut self, output: Output, buffer: Buffer<'a, T>) -> Self {
        self.request.add(output, buffer);
        self
    }

    /// Writes what was asked for, in row order, and returns the number of rows.
    ///
    /// With the `rayon` feature, a large pool is split over the current rayon thread pool.
    ///
    /// # Errors
    /// If a buffer is too short for [`Pool::len`] rows, its stride is too small or a `Vec` cannot grow,
    /// if [fields](Buffer::field) overlap or have no instances, or if the offset is beyond
    /// ±[`MAX_SAMPLE_OFFSET`](crate::limits::MAX_SAMPLE_OFFSET). Nothing is written then.
    pub fn write(mut self) -> Result<usize, Error> {
        let (pool, rows) = (self.pool, self.pool.len());
        let (pass, mut outputs) = (pool.pass(pool.clock.peek(self.offset)?), Outputs::default());
        self.request.hand_over(rows, &mut outputs)?;
        pass.write(&mut outputs);
        Ok(rows)
    }
}

impl<'a, M: Motion<Value: Vector>> Sample<'a, M> {
    /// Asks for each entity's direction of travel: a unit vector along its shape, turned round on
    /// a ping-pong's laps back and at negative rates.
    ///
    /// An ease that backs up, or a spring's own velocity, does not turn it. Where a curve comes to a halt it
    /// is the limit of the direction, and for a shape that is a single point it is +X.
    pub fn directions(self, buffer: impl Into<Buffer<'a, M::Value>>) -> Self {
        self.with(Output::Directions, buffer.into())
    }
}

impl<'a, M: Motion<Value = Transform>> Sample<'a, M> {
    /// Asks for each transform as a matrix: sixteen numbers, column by column.
    pub fn matrices(self, buffer: impl Into<Buffer<'a, Mat4>>) -> Self {
        self.with(Output::Matrices, buffer.into())
    }
}

impl<'a, M: Motion<Value = Vec2>> Sample<'a, M> {
    /// Asks for each entity's [direction](Sample::directions) in radians, from -π to π: 0 along +X
    /// and π/2 along +Y.
    pub fn angles(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Angles, buffer.into())
    }
}

impl<M: Motion> fmt::Debug for Sample<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample")
            .field("pool", self.pool)
            .field("offset", &self.offset)
            .finish_non_exhaustive()
    }
}
