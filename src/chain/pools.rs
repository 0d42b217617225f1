//! The pools that chains play in: one for each property and kind of motion, and one for delays.

use std::any::{Any, TypeId};

use super::checksum::Checksum;
use super::numbers::{Numbers, from_numbers, to_numbers};
use super::property::PropertyId;
use super::reuse::clone_fields;
use super::row_tag::{MUTED, Offset, RowTag};
use super::writes::{CHUNK, Chunk};
use super::{Error, Host, Property, SECOND};
use crate::limits::MAX_SECONDS;
use crate::{Backend, Event, Handle, Motion, Pool, Repeat, Tween};

/// The number of the pool that times waits. The pools of properties are numbered from 1.
pub(super) const DELAYS: u32 = 0;

/// An entity in one of the pools.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub pool: u32,
    pub handle: Handle,
    pub backwards: bool,
}

/// The timing of an action that is about to be played, and the tag for its row.
#[derive(Clone, Copy)]
pub(super) struct RowTiming {
    /// In ticks. `u64::MAX` is endless.
    pub duration: u64,
    /// An action usually begins part of the way through a step. This is how many of its ticks have
    /// gone by at the step's end, or `None` if it is over by then.
    pub done: Option<f64>,
    pub backwards: bool,
    pub rate: f32,
    pub tag: RowTag,
    /// The row's [outlet](MUTED).
    pub outlet: u32,
    pub is_additive: bool,
}

impl RowTiming {
    /// For a row that belongs to no run, and has just begun.
    pub fn bare(duration: u64) -> Self {
        let (done, tag) = (Some(0.0), RowTag(0));
        Self { duration, done, backwards: false, rate: 1.0, tag, outlet: MUTED, is_additive: false }
    }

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

/// Where the rows' values go.
pub(super) struct Outlets<'a, H: Host> {
    pub host: &'a mut H,
    /// Each seat's target.
    pub targets: &'a [H::Target],
    pub offsets: &'a mut [Offset],
    /// Collects the run and the seat of each row whose target lacks its property.
    pub lost: &'a mut Vec<[u32; 2]>,
}

/// A [`PoolOf`] with its types erased.
pub(super) trait AnyPool<H: Host>: Any + Send + Sync {
    /// Adds each row that finishes to `finished`.
    fn step(&mut self, dt: f64, finished: &mut Vec<(RowTag, Numbers)>) -> Result<(), Error>;
    /// Writes every row that is not muted.
    fn write_all(&self, outlets: &mut Outlets<'_, H>);
    /// Writes one value, and returns whether the target has the property.
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers) -> bool;
    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error>;
    fn set_outlet(&mut self, handle: Handle, outlet: u32);
    fn set_rate(&mut self, row: Row, rate: f32);
    fn remove(&mut self, handle: Handle);
    /// Removes the row, and returns the value that it would have ended on.
    fn finish(&mut self, row: Row) -> Numbers;
    /// Removes the row, and returns the value that it has.
    fn take(&mut self, handle: Handle) -> Numbers;
    fn checksum(&self) -> u64;
    fn boxed_clone(&self) -> Box<dyn AnyPool<H>>;
    /// Returns `false` if `other` is of another type.
    fn copy_from(&mut self, other: &dyn Any) -> bool;
}

impl<H: Host> Clone for Box<dyn AnyPool<H>> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }

    fn clone_from(&mut self, other: &Self) {
        if !self.copy_from(&**other) {
            *self = other.clone();
        }
    }
}

/// A pool of one kind of motion, and the property that its rows write.
struct PoolOf<H: Host, M: Motion> {
    inner: Pool<M, u32>,
    events: Vec<Event<M::Value, u32>>,
    is_additive: bool,
    /// `None` in the pool of delays.
    property: Option<Property<H, M::Value>>,
}

impl<H: Host, M: Motion> Clone for PoolOf<H, M> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), events: Vec::new(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.inner.clone_from(&other.inner);
        (self.property, self.is_additive) = (other.property, other.is_additive);
    }
}

impl<H: Host, M: Motion + 'static> PoolOf<H, M> {
    fn new(property: Option<Property<H, M::Value>>, is_additive: bool) -> Self {
        Self { inner: Pool::with_payload(), events: Vec::new(), is_additive, property }
    }

    /// Spawns `motion`, which must have the timing's times and tag. `pool` is this pool's number.
    #[inline]
    fn play(&mut self, pool: u32, motion: M, timing: &RowTiming) -> Result<Begun, Error> {
        let handle = self.inner.spawn_with(motion, timing.outlet)?;

        let row = Row { pool, handle, backwards: timing.backwards };
        let Some(done) = timing.done else {
            return Ok(Begun::Over { pool, value: self.finish(row) });
        };
        if timing.backwards {
            self.inner.seek(handle, (timing.duration as f64 - done) / SECOND)?;
            self.set_rate(row, 1.0);
        }
        if timing.rate != 1.0 {
            self.set_rate(row, timing.rate);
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

    fn write_all(&self, Outlets { host, targets, offsets, lost }: &mut Outlets<'_, H>) {
        let (Some(property), Some(&any), false) =
            (self.property, targets.first(), self.inner.is_empty())
        else {
            return;
        };
        if self.is_additive {
            return self.inner.for_each_batch(|batch| {
                for (&outlet, &value) in batch.payloads().iter().zip(batch.values()) {
                    offsets[outlet as usize].value = to_numbers(value);
                }
            });
        }
        let lost_before = lost.len();
        property.write_all(host, self.inner.len(), &mut |sink| {
            lost.truncate(lost_before);
            self.inner.for_each_batch(|batch| {
                let chunks = batch.payloads().chunks(CHUNK).zip(batch.values().chunks(CHUNK));
                for (chunk, (outlets, values)) in chunks.enumerate() {
                    // Finding a row's target misses the cache, and so does writing to that target. In a
                    // loop of their own, the first misses overlap and do not hold up the writes.
                    let (mut found, mut skipped) = ([any; CHUNK], 0);
                    for (target, &outlet) in found.iter_mut().zip(outlets) {
                        *target = targets[(outlet & !MUTED) as usize];
                    }
                    if outlets.iter().fold(0, |all, outlet| all | outlet) >= MUTED {
                        skipped =
                            outlets.iter().rfold(0, |bits, &it| bits << 1 | u64::from(it >= MUTED));
                    }
                    let mut failed = sink(Chunk { targets: &found, values, skipped });
                    while failed != 0 {
                        let bit = failed.trailing_zeros() as usize;
                        lost.push([RowTag(batch.tags()[chunk * CHUNK + bit]).run(), outlets[bit]]);
                        failed &= failed - 1;
                    }
                }
            });
        });
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers) -> bool {
        self.property.is_none_or(|property| property.write_one(host, target, from_numbers(value)))
    }

    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        self.inner.set_backend(backend)
    }

    fn set_outlet(&mut self, handle: Handle, outlet: u32) {
        self.inner.set_payload(handle, outlet);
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

    fn take(&mut self, handle: Handle) -> Numbers {
        let value = self.inner.value(handle);
        self.inner.remove(handle);
        value.map(to_numbers).unwrap_or_default()
    }

    fn checksum(&self) -> u64 {
        self.inner.checksum()
    }

    fn boxed_clone(&self) -> Box<dyn AnyPool<H>> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Any) -> bool {
        other.downcast_ref().map(|other| self.clone_from(other)).is_some()
    }
}

/// A property, a kind of motion, and whether it is additive.
type PoolKey = (PropertyId, TypeId, bool);

pub(super) struct Pools<H: Host> {
    /// The pool numbered [`DELAYS`]. It is never sampled, and its clock is the chains' clock.
    delays: PoolOf<H, Tween<f32>>,
    /// The pools numbered from 1.
    others: Vec<Box<dyn AnyPool<H>>>,
    /// The number of each of `others`, sorted by key.
    by_key: Vec<(PoolKey, u32)>,
}
clone_fields!(Pools<H>: delays, others, by_key);

impl<H: Host> Pools<H> {
    pub fn new() -> Self {
        Self { delays: PoolOf::new(None, false), others: Vec::new(), by_key: Vec::new() }
    }

    /// The chains' clock, in ticks.
    pub fn now(&self) -> f64 {
        (self.delays.inner.time() * SECOND).round()
    }

    pub fn get(&mut self, pool: u32) -> &mut dyn AnyPool<H> {
        match pool.checked_sub(1) {
            None => &mut self.delays,
            Some(index) => &mut *self.others[index as usize],
        }
    }

    pub fn backend(&self) -> Backend {
        self.delays.inner.backend()
    }

    pub fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        (0..=self.others.len() as u32).try_for_each(|pool| self.get(pool).set_backend(backend))
    }

    pub fn add_to(&self, checksum: &mut Checksum) {
        checksum.add(self.delays.checksum());
        self.others.iter().for_each(|pool| checksum.add(pool.checksum()));
    }

    /// Each pool carries its own remainder of a tick, so pools that were made at different times
    /// could round one `dt` differently. Only the delays get `dt`, and the rest get the whole ticks
    /// that the delays advanced by.
    pub fn step(&mut self, dt: f64, finished: &mut Vec<(RowTag, Numbers)>) -> Result<(), Error> {
        let before = self.now();
        self.delays.step(dt, finished)?;
        let dt = ((self.now() - before) / SECOND).clamp(0.0, MAX_SECONDS);
        self.others.iter_mut().try_for_each(|pool| pool.step(dt, finished))
    }

    pub fn write_all(&self, mut outlets: Outlets<'_, H>) {
        self.others.iter().for_each(|pool| pool.write_all(&mut outlets));
    }

    /// Begins a wait: a row among the delays, which writes nothing and finishes when the wait does.
    pub fn wait(&mut self, timing: &RowTiming) -> Result<Begun, Error> {
        let ((duration, delay), timer) = (timing.times(), Tween::line(0.0, 0.0).tag(timing.tag.0));
        match timing.done {
            None => Ok(Begun::Over { pool: DELAYS, value: Numbers::default() }),
            Some(_) if duration > MAX_SECONDS => {
                self.delays.play(DELAYS, timer.endless(Repeat::Restart), timing)
            }
            Some(_) => self.delays.play(DELAYS, timer.duration(duration).delay(delay), timing),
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
        timing: &RowTiming,
    ) -> Result<Begun, Error> {
        let key = (id, TypeId::of::<M>(), timing.is_additive);
        let position = match self.by_key.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(position) => position,
            Err(position) => {
                let mut pool = PoolOf::<H, M>::new(Some(property), timing.is_additive);
                pool.set_backend(self.backend())?;
                self.others.push(Box::new(pool));
                self.by_key.insert(position, (key, self.others.len() as u32));
                position
            }
        };
        let number = self.by_key[position].1;
        let pool: &mut dyn Any = self.get(number);
        pool.downcast_mut::<PoolOf<H, M>>()
            .expect("a pool's key includes its type of motion")
            .play(number, motion, timing)
    }
}
