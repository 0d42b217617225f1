//! Moving a pool's clock, and handling the rows that fall due.

use bytemuck::Pod;

#[cfg(feature = "shots")]
use super::flight::{self, Fate};
use super::{Event, Motion, Pool, Store, marks, smooth};
use crate::kernel::{Detail, Prefetch, SHORT_TICKS, Source, Stage, Timing};
use crate::lanes::BLOCK;
use crate::storage::{Address, Selection};
use crate::time::{Crossing, Moment, SECOND, round};
use crate::value::coordinates;
use crate::{Error, Seconds};

/// How many blocks ahead a step asks for memory.
const AHEAD: usize = 4;

/// One pass of a step over the groups.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// A clock time at which every row was in the pool with its present timetable.
    pub recent: f64,
    /// Only the first can find that smoothed values have settled.
    pub is_first: bool,
}

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Advances time, removes the entities that finish, and replaces the contents of `events`
    /// with what happened. The pool is not borrowed afterwards, so you can spawn and remove while
    /// you read them.
    ///
    /// A step costs next to nothing for entities that have no event, unless they are
    /// [smoothed](crate::Smoothing). The part of `dt` that is less than a
    /// [tick](crate::TICKS_PER_SECOND) is carried to the next step, so no time is lost.
    ///
    /// First come the events of [`Pool::finish`] and [`Pool::stop`], in the order of the calls. The
    /// rest are in the row order that the pool had before the step, and an entity's own are in the
    /// order started, passed, looped, and then arrived or finished. Last come those of entities
    /// that were emitted, or began another leg, within the step. For the order in time,
    /// sort by falling [`Event::left_over`].
    ///
    /// # Errors
    /// If `dt` is negative, not finite or past the [limits](crate::limits).
    pub fn step(
        &mut self,
        dt: impl Seconds,
        events: &mut Vec<Event<M::Value, P>>,
    ) -> Result<(), Error> {
        self.clock.step(dt.to_seconds())?;
        self.play_step(events, |_, _, _| {});
        Ok(())
    }

    /// Carries out the step that the clock has just taken, in rounds.
    ///
    /// Each round calls `sweep` and then handles what is due. Rows that it adds, for new legs and
    /// from emitters, can be due at once, so they get another round. `sweep` thus sees each row
    /// once, before it can leave the pool, and with its motion known to the end of the step.
    #[inline(always)]
    pub(super) fn play_step(
        &mut self,
        events: &mut Vec<Event<M::Value, P>>,
        mut sweep: impl FnMut(&mut Self, Round, &mut Vec<Event<M::Value, P>>),
    ) {
        events.clear();
        #[cfg(feature = "shots")]
        if M::IS_SHOT && !self.queued.is_empty() {
            self.drop_starts_of_removed();
        }
        events.append(&mut self.queued);
        let queued = events.len();
        self.store.drop_finished();
        let (before, now) = (self.clock.before(), self.clock.now());
        self.store.tables.forget();
        self.store.tables.anchors.step(now - before);
        let mut round = Round { recent: before, is_first: true };
        if self.clock.paused {
            return sweep(self, round, events);
        }
        #[cfg(feature = "shots")]
        if M::IS_SHOT && now > before {
            self.steer_homing_shots();
        }
        for rank in 0..self.store.occupied.len() {
            let index = self.store.occupied[rank] as usize;
            if self.store.groups[index].rows.key.has(Stage::Smooth) {
                self.store.advance_shown(index, self.clock.when(now), self.engine, &self.threads);
            }
        }
        let slows_end = M::IS_FOLLOWER && self.slows.average(&mut self.store, before, now);
        #[cfg(feature = "shots")]
        self.emitters.move_muzzles(now > before);
        loop {
            sweep(self, round, events);
            if !self.play_round(round, events) {
                break;
            }
            round = Round { recent: now, is_first: false };
        }
        if slows_end {
            self.expire_slows(&mut events[queued..]);
        }
    }

    /// Handles every row and emitter that is due. Returns whether that added any.
    #[inline(always)]
    fn play_round(&mut self, round: Round, events: &mut Vec<Event<M::Value, P>>) -> bool {
        let mut rank = 0;
        while let Some(&index) = self.store.occupied.get(rank)
            && let group = &self.store.groups[index as usize]
            && !group.rows.key.finished
        {
            let settles = round.is_first && group.rows.key.has(Detail::Settle);
            if settles || group.deadlines.may_be_due(self.clock.now()) {
                self.step_group(index as usize, round, events);
            }
            // A group that has emptied has left the list, and the next one has its rank.
            rank += usize::from(self.store.groups[index as usize].len() > 0);
        }
        #[cfg(feature = "shots")]
        {
            let flew_on = M::IS_SHOT && self.fly_on(round.recent, events);
            let fired = !self.emitters.is_empty() && self.fire_emitters(events);
            flew_on || fired
        }
        #[cfg(not(feature = "shots"))]
        false
    }

    /// Handles the rows that are due in row order, and only then closes the gaps of those that finished.
    #[inline(never)]
    fn step_group(&mut self, group: usize, round: Round, events: &mut Vec<Event<M::Value, P>>) {
        let (key, before, now) = (self.store.groups[group].key(), round.recent, self.clock.now());
        let mut due = std::mem::take(&mut self.picking.selected);
        self.store.groups[group].take_due(
            [before, now],
            round.is_first && key.has(Detail::Settle),
            &mut due,
        );
        // Most rows that fall due are compact rows with nothing to report but their end.
        let only_end = key.timing == Timing::Compact
            && !(key.has_notes
                || key.holds
                || key.has(Stage::Smooth)
                || self.store.keeps_finished
                || M::IS_SHOT && key.may_fly_on());
        let prefetches = self.store.prefetches_single_rows();
        if prefetches {
            (0..AHEAD).for_each(|index| self.prefetch_rows(group, due.get(index)));
        }
        for index in 0..due.len() {
            if prefetches {
                self.prefetch_rows(group, due.get(index + AHEAD));
                self.prefetch_slots(group, due.get(index + AHEAD / 2));
            }
            if only_end && self.finish_plainly(group, due[index], before, events) {
                continue;
            }
            for row in due[index].rows() {
                let address = Address { group, row };
                if !self.catch_up(address, before, events) {
                    // It stays, so it leaves no gap to close.
                    due[index].lanes ^= 1 << (row % BLOCK);
                } else if self.store.keeps_finished
                    && let Some(end) = events.last()
                {
                    self.store.keep_finished(address, coordinates(&[end.value()]), before, now);
                    self.store.slots.remove(end.handle());
                } else {
                    self.store.release(address);
                }
            }
        }
        self.store.close_gaps(group, &mut due);
        self.picking.selected = due;
    }

    /// A shortcut for compact rows that have only their end to report: it does what
    /// [`Self::catch_up`] would for each, and releases them. If one has a start to report, it does
    /// nothing and returns `false`.
    #[inline(always)]
    fn finish_plainly(
        &mut self,
        group: usize,
        due: Selection,
        before: f64,
        events: &mut Vec<Event<M::Value, P>>,
    ) -> bool {
        let now = self.clock.now();
        let Store { groups, tables, slots, .. } = &mut self.store;
        let rows = &groups[group].rows;
        let Some(overrun) = rows.timetables.compact_overruns(due, before, now) else {
            return false;
        };
        for row in due.rows() {
            events.push(match overrun(row) {
                #[cfg(feature = "shots")]
                (duration, overrun) if M::IS_SHOT => {
                    Event::of_spent_shot(rows, row, duration, overrun / SECOND)
                }
                (_, overrun) => Event::new(
                    Source::new(rows, tables, Prefetch::No),
                    row,
                    Moment::first_lap_ended(overrun),
                ),
            });
            slots.remove(rows.handles[row]);
            if rows.uses_tables() {
                tables.release(rows, row);
            }
        }
        true
    }

    /// Reports what a row has crossed in the latest step. Returns whether it has finished.
    #[inline(never)]
    pub(super) fn catch_up(
        &mut self,
        Address { group, row }: Address,
        before: f64,
        events: &mut Vec<Event<M::Value, P>>,
    ) -> bool {
        let (source, now) = (self.store.source(&self.store.groups[group]), self.clock.now());
        let mut playhead = self.store.groups[group].playhead(row, before);
        // The ticks since it arrived, if it holds.
        let mut rested = f64::INFINITY;
        let finished = match source.rows.key {
            #[cfg(feature = "shots")]
            _ if M::IS_SHOT => {
                match flight::catch_up(source.rows, row, &mut playhead, now, events) {
                    Fate::FliesOn => {
                        self.pending_shots.push(source.rows.handles[row]);
                        return false;
                    }
                    fate => fate == Fate::Spent,
                }
            }
            key if key.has(Stage::Smooth) => {
                smooth::catch_up(source, row, &mut playhead, self.clock.when(now), events)
            }
            _ => {
                let mut report = |moment: Moment| {
                    if moment.crossing == Crossing::Arrival {
                        rested = round(moment.left_over * SECOND);
                    }
                    events.push(Event::new(source, row, moment));
                };
                marks::catch_up(source, row, &mut playhead, now, &mut report)
            }
        };
        // A row at rest no longer tells how it got there, so the moving row is kept for samples
        // that look back. If it arrived long ago none can look that far, and a compact row's 32
        // bits would have wrapped.
        if rested < SHORT_TICKS && now - rested > self.clock.before() {
            self.store.remember(Address { group, row }, now - rested);
        }
        if !finished {
            let group = &mut self.store.groups[group];
            group.set_playhead(group.key(), row, &playhead);
        }
        finished
    }

    #[inline(never)]
    fn prefetch_rows(&self, group: usize, rows: Option<&Selection>) {
        if let Some(&Selection { block, lanes }) = rows {
            let (group, first) = (&self.store.groups[group], block as usize * BLOCK);
            group.prefetch(first + lanes.trailing_zeros() as usize);
            group.rows.prefetch_labels(first + lanes.ilog2() as usize);
        }
    }

    /// A row's slot is found from its handle, so this follows [`Self::prefetch_rows`].
    #[inline(always)]
    fn prefetch_slots(&self, group: usize, rows: Option<&Selection>) {
        if let Some(rows) = rows {
            let handles = &self.store.groups[group].rows.handles;
            rows.rows().for_each(|row| self.store.slots.prefetch(handles[row]));
        }
    }

    /// Has each step keep the entities that finish in it until the next step, or stops that, so that
    /// [`Sample::with_finished`](crate::Sample::with_finished) can show them. It costs a copy of each.
    ///
    /// They have still left the pool: their handles are stale, and nothing else counts or finds them.
    pub fn keep_finished(&mut self, keep: bool) {
        self.store.keeps_finished = keep;
        if !keep {
            self.store.drop_finished();
        }
    }
}
