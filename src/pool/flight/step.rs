//! What a step does for shots: steering those that home, and carrying others on from row to row.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytemuck::Pod;

use super::stint::{Sequel, Term};
use super::{Stint, StintTime};
use crate::Handle;
use crate::bound::Bound;
use crate::flight::{AnchorTime, Launch, Salvo};
use crate::kernel::{self, Detail, Homing, Prefetch, Rows, Stage};
use crate::limits::MAX_SECONDS;
use crate::pool::group::Group;
use crate::pool::{Entry, Event, EventKind, Motion, Pool, Store};
use crate::storage::Address;
use crate::time::{Crossing, Playhead, SECOND, round};
use crate::value::{Value, coordinates, dims};

/// What a step has found of a shot that was due.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::pool) enum Fate {
    Stays,
    /// It has ended, and that has been reported.
    Spent,
    /// Its row is over, and is left for [`Pool::fly_on`].
    FliesOn,
}

/// As [`Playhead::catch_up`].
pub(in crate::pool) fn catch_up<V: Value, P: Pod>(
    rows: &Rows,
    row: usize,
    playhead: &mut Playhead,
    now: f64,
    events: &mut Vec<Event<V, P>>,
) -> Fate {
    let (ticks, mut fate) = (playhead.timetable.duration, Fate::Stays);
    playhead.catch_up(now, None, |moment| {
        let is_leg_over = || ticks >= rows.leg_ticks(row);
        if moment.crossing == Crossing::Start {
            events.push(Event::of_shot(rows, row, EventKind::Started, 0.0, moment.left_over));
        } else if rows.key.has(Detail::Renews) || rows.key.has(Detail::Plan) && is_leg_over() {
            fate = Fate::FliesOn;
        } else {
            events.push(Event::of_spent_shot(rows, row, ticks, moment.left_over));
            fate = Fate::Spent;
        }
    });
    fate
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Turns every homing shot for the latest step, and has those that it takes out of bounds end there.
    pub(in crate::pool) fn steer_homing_shots(&mut self) {
        let (before, now) = (self.clock.before(), self.now());
        let Store { groups, tables, occupied, slots, bounds, .. } = &mut self.store;
        for &index in &*occupied {
            let Group { rows, blocks, .. } = &mut groups[index as usize];
            if rows.key.has(Stage::Homing) {
                kernel::turn_homing_shots(
                    self.engine,
                    Homing {
                        rows,
                        tables,
                        prefetch: Prefetch::for_rows(slots.len()),
                        strips: &mut blocks.strips(0..blocks.extent()),
                        clock: [before, now],
                        bounds: *bounds,
                        outside: &mut |handle| self.pending_shots.push(handle),
                    },
                );
            }
        }
        for handle in self.pending_shots.drain(..) {
            if let Some(address) = self.store.slots.get(handle) {
                self.store.fit_to_bounds(address, [before, now]);
            }
        }
    }

    /// Gives each shot that [flies on](Fate::FliesOn) its next row, or ends it after its last split. Returns
    /// whether there were any. `recent` is as for [`Group::playhead`].
    pub(in crate::pool) fn fly_on(
        &mut self,
        recent: f64,
        events: &mut Vec<Event<M::Value, P>>,
    ) -> bool {
        let any = !self.pending_shots.is_empty();
        for index in 0..self.pending_shots.len() {
            self.store.newcomers.note(self.pending_shots[index]);
            match self.store.slots.get(self.pending_shots[index]) {
                Some(address) if dims::<M::Value>() == 2 => {
                    self.carry_on::<2>(address, recent, events)
                }
                Some(address) => self.carry_on::<3>(address, recent, events),
                None => {}
            }
        }
        self.pending_shots.clear();
        any
    }

    /// Takes a shot on to the leg that it is in now. Its events wait for the next step.
    ///
    /// A shot that is spawned with a negative delay can be past the end of its first row, and no
    /// step has carried it on yet. Anything that steers or ends it must call this first, or it
    /// would act on the end of that row.
    pub(in crate::pool) fn bring_up_to_date(&mut self, handle: Handle) {
        let now = self.now();
        while let Some(address @ Address { group, row }) = self.store.slots.get(handle)
            && let rows = &self.store.groups[group].rows
            && let timetable = rows.timetables.get(row, now)
            && rows.key.may_fly_on()
            && timetable.rate > 0.0
            && timetable.elapsed(now) > timetable.duration
        {
            let mut events = std::mem::take(&mut self.queued);
            if self.catch_up(address, now, &mut events) {
                self.store.remove(address);
            }
            self.fly_on(now, &mut events);
            self.queued = events;
        }
    }

    /// Drops the start that [`Self::bring_up_to_date`] has queued for a shot, if that has been removed since. The host
    /// would never hear of its end.
    pub(in crate::pool) fn drop_starts_of_removed(&mut self) {
        let slots = &self.store.slots;
        let is_start = |event: &Event<_, _>| event.kind() == EventKind::Started;
        let has_left = |event: &Event<_, _>| is_start(event) && slots.get(event.handle()).is_none();
        if self.queued.iter().any(has_left) {
            let ends = self.queued.iter().filter(|event| !is_start(event));
            let ended: BTreeSet<Handle> = ends.map(Event::handle).collect();
            self.queued.retain(|event| !has_left(event) || ended.contains(&event.handle()));
        }
    }

    fn carry_on<const D: usize>(
        &mut self,
        address: Address,
        recent: f64,
        events: &mut Vec<Event<M::Value, P>>,
    ) {
        let (now, Address { group, row }) = (self.now(), address);
        let (Group { rows, .. }, playhead) =
            (&self.store.groups[group], self.store.groups[group].playhead(row, recent));
        let term =
            Term { ticks: playhead.timetable.duration, renews: rows.key.has(Detail::Renews) };
        let mut stint_time = StintTime::following(&playhead, term.ticks, now);
        stint_time.elapsed = stint_time.elapsed.at_least(0.0);
        let lag = round(stint_time.elapsed / stint_time.rate).at_most(now + MAX_SECONDS * SECOND);

        let tables = &self.store.tables;
        let orders = rows.orders(row).and_then(|number| tables.orders.get(number)).cloned();
        let anchors_at = (&tables.anchors, AnchorTime::Back(tables.anchors.back(lag)));
        let sequel = Stint::<D>::of_row(rows, row).sequel(
            term,
            orders.as_ref(),
            anchors_at,
            |salvo, course| {
                let labels = (rows.tags[row], rows.hitbox(row), rows.payloads.read(row));
                events.extend(self.emitters.split(
                    Arc::<Salvo<Launch>>::clone(salvo),
                    ([course.at, course.heading], course.speed),
                    now - lag,
                    labels,
                ));
            },
        );
        if let Sequel::Stint(stint, report_start) = sequel {
            let stint_time = (StintTime { report_start, ..stint_time }, now);
            let put = |store: &mut Store, entry: &Entry<'_>| {
                store.replace(address, entry, now - lag, now)
            };
            if stint.describe(&mut self.store, orders.as_ref(), stint_time, put).is_ok() {
                return;
            }
        }
        // One that there is no memory to carry on ends here too.
        let kind = if let Sequel::End = sequel { EventKind::Finished } else { EventKind::Stopped };
        let end =
            Event::of_shot(&self.store.groups[group].rows, row, kind, term.ticks, lag / SECOND);
        events.push(end);
        if self.store.keeps_finished {
            self.store.keep_finished(address, coordinates(&[end.value()]), recent, now);
            self.store.slots.remove(end.handle());
            self.store.close_gap(address);
        } else {
            self.store.remove(address);
        }
    }
}
