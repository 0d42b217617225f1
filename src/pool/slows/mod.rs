//! Slows: factors on a follower's rate that end by themselves.
//!
//! A row knows nothing of them: its playhead has the slowed rate. For a step in which one ends it has the mean rate
//! of that step, which takes it to the right place through the usual stages.

mod list;

use bytemuck::Pod;
pub(super) use list::Slows;

use super::{Event, Motion, Pool, Store};
use crate::bound::Bound;
use crate::error::in_range;
use crate::limits::MAX_FACTOR;
use crate::time::{self, SECOND, Timetable};
use crate::{Error, Handle};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// `seconds` is its duration. It takes the place of the follower's slow from the same `source`.
    #[inline]
    pub(crate) fn add_slow(
        &mut self,
        handle: Handle,
        factor: f32,
        seconds: f64,
        source: Option<u32>,
    ) -> Result<bool, Error> {
        let factor = in_range("the factor of a slow", factor, 0.0, MAX_FACTOR)?.abs();
        let ticks = time::ticks("the duration", seconds, 0.0)?;
        let (now, Some(address)) = (self.now(), self.store.slots.get(handle)) else {
            return Ok(false);
        };
        // An aura renews the same slow in every frame.
        let is_renewal = |source| self.slows.move_end(handle, source, factor, now + ticks);
        if ticks > 0.0 && source.is_some_and(is_renewal) {
            return Ok(true);
        }
        if ticks > 0.0 || source.is_some() {
            let rate = self.store.groups[address.group].playhead(address.row, now).notes.rate;
            self.slows.add(handle, rate, factor, now + ticks, source)?;
        }
        self.end_slows(handle, now);
        Ok(true)
    }

    /// Drops the follower's slows that end by the clock time `until`, and gives it the rate that the rest make.
    pub(crate) fn end_slows(&mut self, handle: Handle, until: f64) {
        self.slows.end_for(&mut self.store, handle, until, self.clock.now());
    }

    /// After a step in which a slow ends. Its `events` have the times that the mean rates gave.
    pub(super) fn expire_slows(&mut self, events: &mut [Event<M::Value, P>]) {
        let (before, now) = (self.clock.before(), self.now());
        for event in events {
            if let Some(index) = self.slows.find(event.handle())
                && self.slows.slowed[index].due < now
            {
                let ticks = now - before;
                let at_mean = (ticks - event.left_over() * SECOND).at_least(0.0);
                let own_ticks = at_mean * self.slows.mean(index, before, ticks);
                let taken = time_taken(self.slows.parts(index, before), own_ticks);
                *event = event.with_left_over((ticks - taken).at_least(0.0) / SECOND);
            }
        }
        self.slows.expire(&mut self.store, now);
    }

    /// The timetable that a step to the clock time `time` would give a follower, if one of its slows ends before then.
    pub(super) fn slowed_timetable(&self, handle: Handle, time: f64) -> Option<Timetable> {
        let index = self.slows.find(handle).filter(|&index| self.slows.slowed[index].due < time)?;
        let ((.., mut playhead), now) = (self.row(handle)?, self.now());
        let rate = self.slows.slowed[index].own_rate * self.slows.mean(index, now, time - now);
        playhead.set_rate(now, rate);
        Some(playhead.timetable)
    }
}

impl Slows {
    #[inline(never)]
    fn end_for(&mut self, store: &mut Store, handle: Handle, until: f64, now: f64) {
        if let Some(index) = self.find(handle) {
            let rate = self.slowed[index].own_rate * self.end(index, until);
            set_playhead_rate(store, handle, now, rate);
        }
    }

    /// Before the step from the clock time `before` to `now` is played. Returns whether any slow ends in it.
    pub fn average(&self, store: &mut Store, before: f64, now: f64) -> bool {
        let mut any = false;
        for (index, slowed) in self.slowed.iter().enumerate() {
            if slowed.due < now {
                let mean = self.mean(index, before, now - before);
                set_playhead_rate(store, slowed.handle, before, slowed.own_rate * mean);
            }
            any |= slowed.due <= now;
        }
        any
    }

    /// Drops every slow that has ended by the clock time `now`.
    fn expire(&mut self, store: &mut Store, now: f64) {
        for index in (0..self.slowed.len()).rev() {
            let slowed = self.slowed[index];
            if slowed.due <= now {
                if let Some(address) = store.slots.get(slowed.handle) {
                    store.remember(address, now);
                }
                self.end_for(store, slowed.handle, now, now);
            }
        }
    }
}

fn set_playhead_rate(store: &mut Store, handle: Handle, now: f64, rate: f64) {
    if let Some(address) = store.slots.get(handle) {
        let group = &store.groups[address.group];
        let mut playhead = group.playhead(address.row, now);
        playhead.set_rate(now, rate);
        store.refile(address, group.key().with_playhead(&playhead), &playhead, now);
    }
}

/// The ticks in which `parts`, each of some ticks and a factor, add up to `own_ticks`.
fn time_taken(parts: impl Iterator<Item = (f64, f64)>, mut own_ticks: f64) -> f64 {
    let mut taken = 0.0;
    for (ticks, factor) in parts {
        if factor > 0.0 && own_ticks <= ticks * factor {
            return taken + own_ticks / factor;
        }
        (taken, own_ticks) = (taken + ticks, own_ticks - ticks * factor);
    }
    taken
}
