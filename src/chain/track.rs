//! The pools that chains play in: one for each property and kind of motion, and one for delays.

use std::any::{Any, TypeId};

use super::property::{PropertyId, Rows};
use super::tag::Tag;
use super::{Error, Host, Property, SECOND};
use crate::limits::MAX_SECONDS;
use crate::{Backend, Event, Handle, Motion, Pool, Repeat, Tween, Value};

/// A value of any type, with zeros after it.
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
    pub track: u32,
    pub handle: Handle,
    pub backwards: bool,
}

/// Where and how fast an action is to be played.
#[derive(Clone, Copy)]
pub(super) struct Cue {
    /// In ticks. `u64::MAX` is endless.
    pub duration: u64,
    /// The ticks of it that have gone by already, or `None` if all have.
    pub done: Option<f64>,
    pub backwards: bool,
    pub rate: f32,
    pub tag: Tag,
}

impl Cue {
    /// The duration and the delay to spawn it with, in seconds.
    pub fn times(&self) -> (f64, f64) {
        let done = self.done.filter(|_| !self.backwards).unwrap_or(0.0);
        (self.duration as f64 / SECOND, -done / SECOND)
    }
}

/// What became of an action that was begun.
pub(super) enum Begun {
    Playing(Row),
    /// It is over already, and left this value for this track to write.
    Over(u32, Numbers),
}

/// One pool, whatever its type.
pub(super) trait Track<H: Host>: Any + Send + Sync {
    /// Adds each row that finishes to `finished`.
    fn step(&mut self, dt: f64, finished: &mut Vec<(Tag, Numbers)>) -> Result<(), Error>;
    fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>);
    /// Returns whether the target has the property.
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool;
    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error>;
    fn set_tag(&mut self, handle: Handle, tag: Tag);
    fn set_rate(&mut self, row: Row, rate: f32);
    fn remove(&mut self, handle: Handle);
    /// Removes the row, and returns the value that it would have ended on.
    fn finish(&mut self, row: Row) -> Numbers;
}

struct TrackOf<H: Host, M: Motion> {
    pool: Pool<M>,
    events: Vec<Event<M::Value>>,
    /// Delays have none.
    property: Option<Property<H, M::Value>>,
}

impl<H: Host, M: Motion + 'static> TrackOf<H, M> {
    fn new(property: Option<Property<H, M::Value>>) -> Self {
        Self { pool: Pool::new(), events: Vec::new(), property }
    }

    /// `motion` must have the cue's times and tag.
    #[inline]
    fn play(&mut self, track: u32, motion: M, cue: &Cue) -> Result<Begun, Error> {
        let handle = self.pool.spawn(motion)?;

        let row = Row { track, handle, backwards: cue.backwards };
        let Some(done) = cue.done else { return Ok(Begun::Over(track, self.finish(row))) };
        if cue.backwards {
            self.pool.seek(handle, (cue.duration as f64 - done) / SECOND)?;
            self.set_rate(row, 1.0);
        }
        if cue.rate != 1.0 {
            self.set_rate(row, cue.rate);
        }
        Ok(Begun::Playing(row))
    }
}

impl<H: Host, M: Motion + 'static> Track<H> for TrackOf<H, M> {
    fn step(&mut self, dt: f64, finished: &mut Vec<(Tag, Numbers)>) -> Result<(), Error> {
        self.pool.step(dt, &mut self.events)?;
        finished
            .extend(self.events.iter().map(|event| (Tag(event.tag()), to_numbers(event.value()))));
        Ok(())
    }

    fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>) {
        if let Some(property) = self.property.filter(|_| !self.pool.is_empty()) {
            self.pool.for_each_batch(|batch| {
                property.write(
                    host,
                    Rows { tags: batch.tags(), values: batch.values(), targets, lost },
                );
            });
        }
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers, lost: &mut Vec<u32>) -> bool {
        self.property
            .is_none_or(|property| property.write_one(host, target, from_numbers(value), lost))
    }

    fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        self.pool.set_backend(backend)
    }

    fn set_tag(&mut self, handle: Handle, tag: Tag) {
        self.pool.set_tag(handle, tag.0);
    }

    fn set_rate(&mut self, row: Row, rate: f32) {
        // `Chains::set_rate` has checked it.
        self.pool
            .set_rate(row.handle, if row.backwards { -rate } else { rate })
            .unwrap_or_default();
    }

    fn remove(&mut self, handle: Handle) {
        self.pool.remove(handle);
    }

    fn finish(&mut self, row: Row) -> Numbers {
        // `Pool::finish` would also queue an event, and a long step does this very many times.
        self.set_rate(row, 1.0);
        let end = self.pool.predict(row.handle, MAX_SECONDS).unwrap_or_default();
        self.pool.remove(row.handle);
        end.map(to_numbers).unwrap_or_default()
    }
}

/// A property and a kind of motion.
type Key = (PropertyId, TypeId);

pub(super) struct Tracks<H: Host> {
    /// Its clock is that of the chains. It is track 0, and is never sampled.
    delays: TrackOf<H, Tween<f32>>,
    /// From track 1, each with its property.
    others: Vec<(PropertyId, Box<dyn Track<H>>)>,
    /// Sorted.
    numbers: Vec<(Key, u32)>,
}

impl<H: Host> Tracks<H> {
    pub fn new() -> Self {
        Self { delays: TrackOf::new(None), others: Vec::new(), numbers: Vec::new() }
    }

    /// In ticks.
    pub fn now(&self) -> f64 {
        (self.delays.pool.time() * SECOND).round()
    }

    pub fn get(&mut self, track: u32) -> &mut dyn Track<H> {
        match track.checked_sub(1) {
            None => &mut self.delays,
            Some(index) => &mut *self.others[index as usize].1,
        }
    }

    pub fn backend(&self) -> Backend {
        self.delays.pool.backend()
    }

    pub fn set_backend(&mut self, backend: Backend) -> Result<(), crate::Error> {
        (0..=self.others.len() as u32).try_for_each(|track| self.get(track).set_backend(backend))
    }

    pub fn property(&self, track: u32) -> Option<PropertyId> {
        Some(self.others[track.checked_sub(1)? as usize].0)
    }

    /// Steps every pool by the same whole ticks, so that those made later keep time.
    pub fn step(&mut self, dt: f64, finished: &mut Vec<(Tag, Numbers)>) -> Result<(), Error> {
        let before = self.now();
        self.delays.step(dt, finished)?;
        let dt = ((self.now() - before) / SECOND).clamp(0.0, MAX_SECONDS);
        self.others.iter_mut().try_for_each(|(_, track)| track.step(dt, finished))
    }

    pub fn write_all(&self, host: &mut H, targets: &[H::Target], lost: &mut Vec<u32>) {
        self.others.iter().for_each(|(_, track)| track.write_all(host, targets, lost));
    }

    pub fn wait(&mut self, cue: &Cue) -> Result<Begun, Error> {
        let ((duration, delay), timer) = (cue.times(), Tween::line(0.0, 0.0).tag(cue.tag.0));
        match cue.done {
            None => Ok(Begun::Over(0, Numbers::default())),
            Some(_) if duration > MAX_SECONDS => {
                self.delays.play(0, timer.endless(Repeat::Restart), cue)
            }
            Some(_) => self.delays.play(0, timer.duration(duration).delay(delay), cue),
        }
    }

    /// `id` is the property's.
    #[inline]
    pub fn play<M: Motion + 'static>(
        &mut self,
        id: PropertyId,
        property: Property<H, M::Value>,
        motion: M,
        cue: &Cue,
    ) -> Result<Begun, Error> {
        let key = (id, TypeId::of::<M>());
        let rank = match self.numbers.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(rank) => rank,
            Err(rank) => {
                let mut track = TrackOf::<H, M>::new(Some(property));
                track.set_backend(self.backend())?;
                self.others.push((id, Box::new(track)));
                self.numbers.insert(rank, (key, self.others.len() as u32));
                rank
            }
        };
        let number = self.numbers[rank].1;
        let track: &mut dyn Any = self.get(number);
        track
            .downcast_mut::<TrackOf<H, M>>()
            .expect("the key has the type")
            .play(number, motion, cue)
    }
}
