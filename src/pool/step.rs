//! Moving a pool's clock, and handling the rows that fall due.

use super::{Event, Motion, Pool};
use crate::kernel::{Extra, Source};
use crate::storage::Address;
use crate::time::{Marks, SECOND};
use crate::{Error, Seconds};

impl<M: Motion> Pool<M> {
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
    /// order started, passed, looped, and then arrived or finished. For the order in time,
    /// sort by falling [`Event::left_over`].
    ///
    /// # Errors
    /// If `dt` is negative, not finite or past the [limits](crate::limits).
    pub fn step(
        &mut self,
        dt: impl Seconds,
        events: &mut Vec<Event<M::Value>>,
    ) -> Result<(), Error> {
        let before = self.clock.now();
        self.clock.step(dt.to_seconds())?;
        events.clear();
        events.append(&mut self.queued);
        if !self.clock.paused {
            for rank in 0..self.store.order.len() {
                let index = self.store.order[rank].1 as usize;
                let group = &self.store.groups[index];
                if group.len() > 0 && group.rows.key.has(Extra::Smooth) {
                    self.step_smoothed(index, events);
                } else if group.deadlines.may_be_due(self.clock.now()) {
                    self.step_group(index, before, events);
                }
            }
        }
        Ok(())
    }

    /// Handles the rows that are due from the back, so that a row that fills a gap has been handled,
    /// and then turns their events round.
    #[inline(never)]
    fn step_group(&mut self, index: usize, before: f64, events: &mut Vec<Event<M::Value>>) {
        /// How many rows ahead memory is asked for.
        const AHEAD: usize = 4;
        let (Self { store, clock, due, .. }, first) = (self, events.len());
        let group = &mut store.groups[index];
        group.deadlines.take_due(clock.now(), group.len(), due);
        due.iter().rev().take(2 * AHEAD).for_each(|&row| group.prefetch(row as usize));
        while let Some(row) = due.pop() {
            let (row, group) = (row as usize, &store.groups[index]);
            let ahead = |rows: usize| Some(due[due.len().checked_sub(rows)?] as usize);
            ahead(2 * AHEAD).into_iter().for_each(|row| group.prefetch(row));
            ahead(AHEAD).into_iter().for_each(|row| store.slots.prefetch(group.handles()[row]));
            let source = store.source(group);
            if let Some(end) = group.plain_finish(row, before, clock.now()) {
                events.push(Event::new(group, source, row, end));
                store.remove(Address { group: index, row });
                continue;
            }
            let (mut playhead, own) = (group.playhead(row, before), events.len());
            let report = |moment| events.push(Event::new(group, source, row, moment));
            let finished = match playhead.notes.marks {
                None => playhead.catch_up(clock.now(), None, report),
                Some(_) => with_marks(source, row, |marks| {
                    playhead.catch_up(clock.now(), Some(marks), report)
                }),
            };
            events[own..].reverse();
            if finished {
                store.remove(Address { group: index, row });
            } else {
                store.groups[index].set_playhead(row, &playhead);
            }
        }
        events[first..].reverse();
    }

    /// Seconds on the pool's clock: the sum of the steps, as scaled and paused.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.clock.now() / SECOND
    }

    /// What each step's `dt` is multiplied by.
    #[must_use]
    pub fn time_scale(&self) -> f32 {
        self.clock.scale()
    }

    /// Speeds up or slows down the whole pool, from the next step on.
    ///
    /// # Errors
    /// If `scale` is not from 0 to [`MAX_FACTOR`](crate::limits::MAX_FACTOR).
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), Error> {
        self.clock.set_scale(scale)
    }

    /// Stops the pool's clock: steps move nothing and finish nothing. Each entity's own pause is
    /// separate, and stays as it is.
    pub fn pause_clock(&mut self) {
        self.clock.paused = true;
    }

    /// Undoes [`Pool::pause_clock`].
    pub fn resume_clock(&mut self) {
        self.clock.paused = false;
    }

    /// Whether the pool's clock is paused.
    #[must_use]
    pub fn is_clock_paused(&self) -> bool {
        self.clock.paused
    }
}

/// Lends the marks of a follower's route that its ease reaches, by when it first does.
fn with_marks<R>(source: Source<'_>, row: usize, visit: impl FnOnce(&Marks<'_>) -> R) -> R {
    let ease = source.ease(row);
    let route = source.route(row);
    let marks = route.map_or(&[][..], |route| &route.marks);
    let way = |distance: f32| route.map_or(0.0, |route| route.share(distance.into()));
    let count = if ease.kind.always_ends_at_one() {
        marks.len()
    } else {
        marks.partition_point(|mark| ease.first_reaches(way(mark.distance)).is_some())
    };
    visit(&Marks { count, fraction: &|index| ease.time_of(way(marks[index].distance)) })
}
