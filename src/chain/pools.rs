//! The pools that chains play in: one for each property and kind of motion, and one for delays.

use std::any::{Any, TypeId};

use super::property::{PropertyId, Writes};
use super::row_tag::RowTag;
use super::{Error, Host, Property, SECOND};
use crate::limits::MAX_SECONDS;
use crate::{Backend, Event, Handle, Motion, Pool, Repeat, Tween, Value};

/// The number of the pool that times waits. The pools of properties are numbered from 1.
pub(super) const DELAYS: u32 = 0;

/// The coordinates of a value of any type, padded with zeros.
pub(super) type Numbers = [f32; 10];

pub(super) fn to_numbers<V: Value>(value: V) -> Numbers {
    let mut numbers = Numbers::default();
    bytemuck::bytes_of_mut(&mut numbers)[..size_of::<V>()]
        .copy_from_slice(bytemuck::bytes_of(&value));
    numbers
}

pub(super) fn from_numbers<V: Value>(numbers: &Numbers) -> V {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(numbers)[..size_of::<V>()])
}

/// An entity in one of the pools.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub pool: u32,
    pub handle: Handle,
    pub backwards: bool,
}

/// The timing of an action that is about to be played, and the tag for its row.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    /// In ticks. `u64::MAX` is endless.
    pub duration: u64,
    /// An action usually begins part of the way through a step. This is how many of its ticks have
    /// gone by at the step's end, or `None` if it is over by then.
    pub done: Option<f64>,
    pub backwards: bool,
    pub rate: f32,
    pub tag: RowTag,
}

impl Cue {
    /// The duration and the delay to spawn the row with, in seconds. A negative delay skips what is
    /// done. A row that plays backwards gets none, and is sought to its time instead.
    pub fn times(&self) -> (f64, f64) {
        let done = self.done.filter(|_| !self.backwards).unwrap_or(0.0);
        (self.duration as f64 / SECOND, -done / SECOND)
    }
}

/// What became of an action that was begun.
pub(super) enum Begun {
    Playing(Row),
    /// The action is over already. Its end `value` is yet to be written through `pool`.
    Over {
        pool: u32,
        value: Numbers,
    },
}

/// A [`PoolOf`] with its types erased.
pub(super) trait AnyPool<H: Host>: Any + Send + Sync {
    /// Adds each row that finishes to `finished`.
    fn step(&mut self, dt: f64, finished: &mut Vec<(RowTag, Numbers)>) -> Result<(), Error>;
    /// Writes every row that is not muted. Adds to `lost` the runs whose target lacks the property.
    fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>);
    /// Writes one value, as [`Property::write_one`] does.
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool;
    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error>;
    fn set_tag(&mut self, handle: Handle, tag: RowTag);
    fn set_rate(&mut self, row: Row, rate: f32);
    fn remove(&mut self, handle: Handle);
    /// Removes the row, and returns the value that it would have ended on.
    fn finish(&mut self, row: Row) -> Numbers;
}

/// A pool of one kind of motion, and the property that its rows write.
struct PoolOf<H: Host, M: Motion> {
    inner: Pool<M>,
    events: Vec<Event<M::Value>>,
    /// `None` in the pool of delays.
    property: Option<Property<H, M::Value>>,
}

impl<H: Host, M: Motion + 'static> PoolOf<H, M> {
    fn new(property: Option<Property<H, M::Value>>) -> Self {
        Self { inner: Pool::new(), events: Vec::new(), property }
    }

    /// Spawns `motion`, which must have the cue's times and tag. `pool` is this pool's number.
    #[inline]
    fn play(&mut self, pool: u32, motion: M, cue: &Cue) -> Result<Begun, Error> {
        let handle = self.inner.spawn(motion)?;

        let row = Row { pool, handle, backwards: cue.backwards };
        let Some(done) = cue.done else { return Ok(Begun::Over { pool, value: self.finish(row) }) };
        if cue.backwards {
            self.inner.seek(handle, (cue.duration as f64 - done) / SECOND)?;
            self.set_rate(row, 1.0);
        }
        if cue.rate != 1.0 {
            self.set_rate(row, cue.rate);
        }
        Ok(Begun::Playing(row))
    }
}

impl<H: Host, M: Motion + 'static> AnyPool<H> for PoolOf<H, M> {
    fn step(&mut self, dt: f64, finished: &mut Vec<(RowTag, Numbers)>) -> Result<(), Error> {
        self.inner.step(dt, &mut self.events)?;
        finished.extend(
            self.events.iter().map(|event| (RowTag(event.tag()), to_numbers(event.value()))),
        );
        Ok(())
    }

    fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>) {
        if let Some(property) = self.property.filter(|_| !self.inner.is_empty()) {
            self.inner.for_each_batch(|batch| {
                property.write(
                    host,
                    Writes { tags: batch.tags(), values: batch.values(), targets, lost },
                );
            });
        }
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool {
        self.property
            .is_none_or(|property| property.write_one(host, target, from_numbers(value), lost))
    }

    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        self.inner.set_backend(backend)
    }

    fn set_tag(&mut self, handle: Handle, tag: RowTag) {
        self.inner.set_tag(handle, tag.0);
    }

    fn set_rate(&mut self, row: Row, rate: f32) {
        // This cannot fail, since `Chains::set_rate` has checked the rate.
        self.inner
            .set_rate(row.handle, if row.backwards { -rate } else { rate })
            .unwrap_or_default();
    }

    fn remove(&mut self, handle: Handle) {
        self.inner.remove(handle);
    }

    fn finish(&mut self, row: Row) -> Numbers {
        // `Pool::finish` would queue an event, and a long step can end so many actions that those
        // would pile up. So the end value is predicted, at a rate that is sure to reach it.
        self.set_rate(row, 1.0);
        let end = self.inner.predict(row.handle, MAX_SECONDS).unwrap_or_default();
        self.inner.remove(row.handle);
        end.map(to_numbers).unwrap_or_default()
    }
}

/// A property and a kind of motion.
type PoolKey = (PropertyId, TypeId);

pub(super) struct Pools<H: Host> {
    /// The pool numbered [`DELAYS`]. It is never sampled, and its clock is the chains' clock.
    delays: PoolOf<H, Tween<f32>>,
    /// The pools numbered from 1, each with its property.
    others: Vec<(PropertyId, Box<dyn AnyPool<H>>)>,
    /// The number of each of `others`, sorted by key.
    by_key: Vec<(PoolKey, u32)>,
}

impl<H: Host> Pools<H> {
    pub fn new() -> Self {
        Self { delays: PoolOf::new(None), others: Vec::new(), by_key: Vec::new() }
    }

    /// The chains' clock, in ticks.
    pub fn now(&self) -> f64 {
        (self.delays.inner.time() * SECOND).round()
    }

    pub fn get(&mut self, pool: u32) -> &mut dyn AnyPool<H> {
        match pool.checked_sub(1) {
            None => &mut self.delays,
            Some(index) => &mut *self.others[index as usize].1,
        }
    }

    pub fn backend(&self) -> Backend {
        self.delays.inner.backend()
    }

    pub fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        (0..=self.others.len() as u32).try_for_each(|pool| self.get(pool).set_backend(backend))
    }

    pub fn property(&self, pool: u32) -> Option<PropertyId> {
        Some(self.others[pool.checked_sub(1)? as usize].0)
    }

    /// Each pool carries its own remainder of a tick, so pools that were made at different times
    /// could round one `dt` differently. Only the delays get `dt`, and the rest get the whole ticks
    /// that the delays advanced by.
    pub fn step(&mut self, dt: f64, finished: &mut Vec<(RowTag, Numbers)>) -> Result<(), Error> {
        let before = self.now();
        self.delays.step(dt, finished)?;
        let dt = ((self.now() - before) / SECOND).clamp(0.0, MAX_SECONDS);
        self.others.iter_mut().try_for_each(|(_, pool)| pool.step(dt, finished))
    }

    pub fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>) {
        for (_, pool) in &self.others {
            pool.write_all(host, targets, lost);
        }
    }

    /// Begins a wait: a row among the delays, which writes nothing and finishes when the wait does.
    pub fn wait(&mut self, cue: &Cue) -> Result<Begun, Error> {
        let ((duration, delay), timer) = (cue.times(), Tween::line(0.0, 0.0).tag(cue.tag.0));
        match cue.done {
            None => Ok(Begun::Over { pool: DELAYS, value: Numbers::default() }),
            Some(_) if duration > MAX_SECONDS => {
                self.delays.play(DELAYS, timer.endless(Repeat::Restart), cue)
            }
            Some(_) => self.delays.play(DELAYS, timer.duration(duration).delay(delay), cue),
        }
    }

    /// Plays `motion` in the pool for its type and `property`, which is made if there is none.
    /// `id` is [`Property::id`].
    #[inline]
    pub fn play<M: Motion + 'static>(
        &mut self,
        id: PropertyId,
        property: Property<H, M::Value>,
        motion: M,
        cue: &Cue,
    ) -> Result<Begun, Error> {
        let key = (id, TypeId::of::<M>());
        let position = match self.by_key.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(position) => position,
            Err(position) => {
                let mut pool = PoolOf::<H, M>::new(Some(property));
                pool.set_backend(self.backend())?;
                self.others.push((id, Box::new(pool)));
                self.by_key.insert(position, (key, self.others.len() as u32));
                position
            }
        };
        let number = self.by_key[position].1;
        let pool: &mut dyn Any = self.get(number);
        pool.downcast_mut::<PoolOf<H, M>>()
            .expect("a pool's key includes its type of motion")
            .play(number, motion, cue)
    }
}
