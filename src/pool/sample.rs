//! Writing all of a pool's rows into the host's buffers.

use std::fmt;

use bytemuck::Pod;

use glam::Mat4;

use super::buffer::Request;
use super::sampler::Sampler;
use super::{Buffer, Motion, Pool};
use crate::kernel::Output;
use crate::{Error, Handle, Seconds, Transform, Vec2, Vector};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Writes every entity's value, in row order, and returns the number of rows. This is short
    /// for `self.sample().values(buffer).write()`.
    ///
    /// One that is still in its delay shows its start. To hide it, use [`Sample::only_started`].
    ///
    /// # Errors
    /// As for [`Sample::write`].
    pub fn write_values<'a>(
        &'a self,
        buffer: impl Into<Buffer<'a, M::Value>>,
    ) -> Result<usize, Error> {
        // In place, since moving a sample costs a small pool a tenth of its frame.
        let mut sample = self.sample();
        sample.request.add(Output::Values, buffer.into());
        sample.carry_out()
    }

    /// Begins a request for several outputs in one pass, or for another time than now.
    #[inline]
    pub fn sample(&self) -> Sample<'_, M, P> {
        Sample {
            pool: self,
            offset: 0.0,
            first_row: 0,
            only_started: false,
            with_finished: false,
            request: Request::default(),
        }
    }

    /// For all the entities, at the clock time `time`.
    #[inline]
    pub(super) fn sampler(&self, time: f64) -> Sampler<'_> {
        Sampler {
            store: &self.store,
            engine: self.engine,
            threads: &self.threads,
            when: self.clock.when(time),
            only_started: false,
            with_finished: false,
        }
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
pub struct Sample<'a, M: Motion, P = ()> {
    pool: &'a Pool<M, P>,
    offset: f64,
    first_row: usize,
    only_started: bool,
    with_finished: bool,
    request: Request<'a>,
}

impl<'a, M: Motion, P: Pod> Sample<'a, M, P> {
    /// Samples `offset` seconds after the last step, or before it if negative: for rendering
    /// between fixed steps. The pool's time scale and pause apply, as they do to a step.
    ///
    /// Looking ahead gives what that step would, except that an entity that would finish stays
    /// at its final value. Looking back runs the present entities backwards at their present rates.
    /// Within the last step, one that has since been retargeted, restarted, or given a new end, motion,
    /// velocity or leg is shown as it really was.
    ///
    /// Looking ahead, a shot stays on its present leg. [`Pool::predict`] follows its plan.
    ///
    /// A [smoothed](crate::Smoothing) value goes on chasing in the one case, and in the other goes
    /// evenly back to where it was before the last step, and no further.
    pub fn at(self, offset: impl Seconds) -> Self {
        Self { offset: offset.to_seconds(), ..self }
    }

    /// Appends: leaves the first `rows` of every buffer as they are, and writes after them.
    /// [`Sample::write`] counts those too, so its result is where the next pool goes on.
    ///
    /// ```
    /// use tweenswarm::{Tween, Tweens};
    ///
    /// let (mut ours, mut theirs) = (Tweens::<f32>::new(), Tweens::<f32>::new());
    /// ours.spawn(Tween::line(1.0, 0.0))?;
    /// theirs.spawn(Tween::line(2.0, 0.0))?;
    ///
    /// let mut values = Vec::<f32>::new();
    /// let rows = ours.sample().values(&mut values).write()?;
    /// let rows = theirs.sample().after(rows).values(&mut values).write()?;
    /// assert_eq!((rows, values), (2, vec![1.0, 2.0]));
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn after(self, rows: usize) -> Self {
        Self { first_row: rows, ..self }
    }

    /// Leaves out the entities that are still in their delay. Counting the rest adds a short pass.
    pub fn only_started(self) -> Self {
        Self { only_started: true, ..self }
    }

    /// Also writes the entities that finished in the last step, after the rest and at their final
    /// values, so that a bullet is drawn as it lands. [Looking back](Sample::at), they are where they
    /// were then. Those that [`Pool::finish`] or [`Pool::stop`] ended are not among them.
    ///
    /// The pool must have been told to [keep them](Pool::keep_finished). They can make more rows than
    /// [`Pool::len`]: a sample with no buffers only counts, and so gives the room that is needed.
    pub fn with_finished(self) -> Self {
        Self { with_finished: true, ..self }
    }

    /// Asks for each entity's value.
    pub fn values(self, buffer: impl Into<Buffer<'a, M::Value>>) -> Self {
        self.with(Output::Values, buffer.into())
    }

    /// Asks for each entity's [fraction of its lap](crate::Progress::fraction), or -1 if it has
    /// not started, so that a shader can hide it. For a shot it is the fraction of its whole life, or 0 if
    /// that has no end.
    pub fn fractions(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Fractions, buffer.into())
    }

    /// Asks for each entity's age: its own seconds since its delay ended, and negative until then.
    ///
    /// It runs at the entity's rate, across laps, and stops at the end or during a pause. A
    /// [seek](Pool::seek) sets it, and it begins again when the entity is restarted or retargeted. Where
    /// on its path a follower starts, or is put, makes no difference.
    ///
    /// Playing backwards can take it below 0 too, so tell a delay by [`Sample::fractions`].
    pub fn ages(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Ages, buffer.into())
    }

    /// Asks for each entity's [payload](Pool::with_payload).
    pub fn payloads(self, buffer: impl Into<Buffer<'a, P>>) -> Self {
        self.with(Output::Payloads, buffer.into())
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
    ///
    /// It must have room for every row, even if it is a `Vec`. To have one resized, use [`Sample::instance_vec`].
    pub fn instances<E: bytemuck::Pod>(mut self, memory: &'a mut [E], stride: usize) -> Self {
        self.request.set_instances(memory, stride);
        self
    }

    /// As [`Sample::instances`], for a `Vec` with one element for each row. It is resized to fit as its fields are
    /// written. The rest of an element keeps what it held, or is zeros if the element is new.
    ///
    /// ```
    /// use tweenswarm::{Buffer, Tween, Tweens};
    ///
    /// let (mut pool, mut sprites) = (Tweens::new(), Vec::<[f32; 3]>::new());
    /// pool.spawn(Tween::line([0.0, 0.0], [8.0, 4.0]))?;
    ///
    /// let sample = pool.sample().at(0.25).instance_vec(&mut sprites);
    /// sample.values(Buffer::field(0)).fractions(Buffer::field(8)).write()?;
    /// assert_eq!(sprites, [[2.0, 1.0, 0.25]]);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn instance_vec<E: Pod + Send + Sync>(mut self, instances: &'a mut Vec<E>) -> Self {
        self.request.set_instance_list(instances);
        self
    }

    #[inline]
    pub(crate) fn with<T>(mut self, output: Output, buffer: Buffer<'a, T>) -> Self {
        self.request.add(output, buffer);
        self
    }

    /// Writes what was asked for, in row order, and returns the number of rows.
    ///
    /// A large pool is split over its [threads](crate::Threads).
    ///
    /// # Errors
    /// If a buffer is too short for the rows, its stride is too small or a `Vec` cannot grow, if
    /// [fields](Buffer::field) overlap or have no instances, if the offset is beyond
    /// ±[`MAX_SAMPLE_OFFSET`](crate::limits::MAX_SAMPLE_OFFSET), or if entities that have finished are
    /// wanted and the pool does not keep them. Nothing is written then.
    #[inline]
    pub fn write(mut self) -> Result<usize, Error> {
        self.carry_out()
    }

    fn carry_out(&mut self) -> Result<usize, Error> {
        let Self { pool, only_started, with_finished, first_row, .. } = *self;
        if with_finished && !pool.store.keeps_finished {
            return Err(Error::Incompatible {
                what: "a sample with the entities that have finished",
                needs: "a pool that keeps them: call `keep_finished(true)` before the step",
            });
        }
        let sampler =
            Sampler { only_started, with_finished, ..pool.sampler(pool.clock.peek(self.offset)?) };
        let end = |rows: usize| first_row.saturating_add(rows);
        sampler
            .write(|rows, outputs| self.request.hand_over(first_row..end(rows), outputs))
            .map(end)
    }
}

impl<'a, M: Motion<Value: Vector>, P: Pod> Sample<'a, M, P> {
    /// Asks for each entity's direction of travel: a unit vector along its shape, turned round on
    /// a ping-pong's laps back and at negative rates.
    ///
    /// An ease that backs up, or a spring's own velocity, does not turn it. Where a curve comes to a halt it
    /// is the limit of the direction, and for a shape that is a single point it is +X.
    ///
    /// It leaves out a tween's wave and effect too, so to point a sprite where it is really going, use
    /// [`Sample::velocities`]. For a shot it is the direction of its whole motion, or at rest the way that it faces.
    pub fn directions(self, buffer: impl Into<Buffer<'a, M::Value>>) -> Self {
        self.with(Output::Directions, buffer.into())
    }

    /// Asks for each entity's velocity: the derivative of its value, per second on the pool's clock.
    ///
    /// It counts everything that moves the entity: its rate, ease, wave, effect, homing, anchor, lane and
    /// smoothing. A jump, such as that of a `steps` ease or a new lap, counts for nothing. So it is zero in a
    /// delay, a gap or a pause, and once the entity has arrived.
    ///
    /// ```
    /// use tweenswarm::{Ease, Tween, Tweens, Vec2};
    ///
    /// let mut pool = Tweens::new();
    /// pool.spawn(Tween::line([0.0, 0.0], [100.0, 0.0]).duration(2.0).ease(Ease::QUAD_IN))?;
    ///
    /// let mut velocities = Vec::<Vec2>::new();
    /// pool.sample().at(1.0).velocities(&mut velocities).write()?;
    /// assert_eq!(velocities, [Vec2::new(50.0, 0.0)]);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    pub fn velocities(self, buffer: impl Into<Buffer<'a, M::Value>>) -> Self {
        self.with(Output::Velocities, buffer.into())
    }
}

impl<'a, M: Motion<Value = Transform>, P: Pod> Sample<'a, M, P> {
    /// Asks for each transform as a matrix: sixteen numbers, column by column.
    pub fn matrices(self, buffer: impl Into<Buffer<'a, Mat4>>) -> Self {
        self.with(Output::Matrices, buffer.into())
    }
}

impl<'a, M: Motion<Value = Vec2>, P: Pod> Sample<'a, M, P> {
    /// Asks for each entity's [direction](Sample::directions) in radians, from -π to π: 0 along +X
    /// and π/2 along +Y.
    pub fn angles(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Angles, buffer.into())
    }
}

impl<M: Motion, P: Pod> fmt::Debug for Sample<'_, M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample")
            .field("pool", self.pool)
            .field("offset", &self.offset)
            .finish_non_exhaustive()
    }
}
