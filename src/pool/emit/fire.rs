//! What a step does for emitters and splits.

use std::sync::Arc;

use bytemuck::{Pod, bytes_of};
use glam::Vec3;

use super::list::{Emitters, Muzzle, RunningPattern};
use super::{AnySalvo, Discharge};
use crate::anchors::Glide;
use crate::bound::Bound;
use crate::flight::{AnchorTime, Burst, Frame};
use crate::hit::Hitbox;
use crate::limits::MAX_PATTERN_ENTITIES;
use crate::pool::{Event, Motion, Pool, Store};
use crate::time::round;
use crate::{Error, Value};

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Fires every burst that is due, and drops the emitters that have no more. Returns whether any was.
    #[inline(never)]
    pub(in crate::pool) fn fire_emitters(&mut self, events: &mut Vec<Event<M::Value, P>>) -> bool {
        let (now, before, mut index) = (self.now(), self.len(), 0);
        while let Some(running) = self.emitters.list.get_mut(index) {
            if running.paused_at.is_none() {
                events.extend(running.fire(&mut self.store, now));
            }
            if running.next < running.salvo.firing.bursts() {
                index += 1;
            } else {
                self.emitters.remove(index);
            }
        }
        self.len() > before
    }
}

impl<P: Pod> Emitters<P> {
    /// Begins the pattern that a shot splits into at the clock time `time`, from its position, direction and speed.
    pub fn split<V: Value>(
        &mut self,
        salvo: Arc<AnySalvo>,
        ([at, facing], speed): ([Vec3; 2], f32),
        time: f64,
        (tag, hitbox, payload): (u64, Option<Hitbox>, P),
    ) -> Option<Event<V, P>> {
        // Shots that split at one time must scatter differently, so each seeds its pattern with
        // where and how it is flying. That is rounded coarsely, since its last bits can depend on
        // the frame rate.
        let salt = [at, facing * 256.0, Vec3::splat(speed * 16.0)]
            .map(|v| v.to_array().map(|x| (round(x.into()) as i64).to_le_bytes()));
        let running = RunningPattern::new(
            salvo,
            Muzzle::Own(Glide::resting(at)),
            time,
            salt.as_flattened().as_flattened(),
            payload,
        );
        let tag = if running.tag == 0 { tag } else { running.tag };
        if self.prepare().is_err() {
            let firing = &running.salvo.firing;
            let unfired = (firing.bursts() * firing.formation.size()) as u64;
            return Some(Event::overflowed(unfired, [at, facing], tag, payload));
        }
        self.list.push(RunningPattern { facing, speed, tag, hitbox, ..running });
        None
    }
}

impl<P: Pod> RunningPattern<P> {
    /// Fires its bursts up to the clock time `now`. The event tells of any entities that it held back.
    fn fire<V: Value>(&mut self, store: &mut Store, now: f64) -> Option<Event<V, P>> {
        let firing = &self.salvo.firing;
        let (first, end) = (self.next, firing.bursts_by(now - self.start));
        if end <= first {
            return None;
        }
        self.next = end;
        let muzzle = self.muzzle.glide(&store.tables.anchors)?;
        let (wanted, len) = ((end - first) * firing.formation.size(), store.slots.len());
        if self.admit(wanted, len as f64) {
            for count in 0..(end - first) as u32 {
                if self.fire_burst(store, first + f64::from(count), muzzle, now).is_err() {
                    break;
                }
            }
        }
        let unfired = (wanted - (store.slots.len() - len) as f64) as u64;
        (unfired > 0).then(|| {
            Event::overflowed(unfired, [muzzle.at(0.0), self.facing], self.tag, self.payload)
        })
    }

    /// Whether it may add `wanted` entities to a pool of `len`. If so, they are counted against it.
    ///
    /// A runaway pattern must not fill the memory, but a modest one must go on firing in a pool that others have made
    /// large. So an emitter is refused only if both the pool and its own share of it would be past the limit.
    fn admit(&mut self, wanted: f64, len: f64) -> bool {
        let (family, most) = (self.salvo.motion.family(), MAX_PATTERN_ENTITIES as f64);
        let with_splits = wanted * family;
        // What has left the pool no longer counts against it.
        self.fired = self.fired.at_most(len * family);
        let overflows = match self.handle {
            Some(_) => len + with_splits > most && self.fired + with_splits > most,
            // A split was counted with the shot that made it, so only a far larger pool refuses it.
            None => len + wanted > 2.0 * most,
        };
        let admitted = wanted > 0.0 && !overflows;
        if admitted {
            self.fired += with_splits;
        }
        admitted
    }

    /// Fires one burst, from where the muzzle was at that burst's own instant.
    fn fire_burst(
        &mut self,
        store: &mut Store,
        number: f64,
        muzzle: Glide,
        now: f64,
    ) -> Result<(), Error> {
        let (firing, anchors) = (&self.salvo.firing, &store.tables.anchors);
        let lag = (now - self.start - firing.ticks_to(number)).at_least(0.0);
        let back = anchors.back(lag);
        let muzzle = muzzle.at(back);
        self.facing = firing.heading.find(muzzle, self.facing, anchors, AnchorTime::Back(back));
        let frame = Frame::facing(self.facing, firing.axis);
        let burst = Burst { formation: &firing.formation, number, seed: self.seed, muzzle, frame };
        let Self { speed, tag, hitbox, ref payload, .. } = *self;
        let discharge =
            Discharge { now, lag, back, speed, tag, hitbox, payload: bytes_of(payload) };
        store.newcomers.fired_at = now - lag;
        self.salvo.motion.fire(store, burst, &discharge)
    }
}
