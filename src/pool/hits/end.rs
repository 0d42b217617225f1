//! What a round's contacts do: they are reported, remembered, or end their entities.

use bytemuck::Pod;

use super::{Hit, Sweeper};
use crate::Error;
use crate::bound::Bound;
use crate::hit::Pair;
use crate::kernel::{self, Contact, Outcome, Stage, StepTimes};
use crate::limits::MAX_PIERCED;
use crate::pool::step::Round;
use crate::pool::{Event, EventKind, Motion, Pool, marks};
use crate::storage::{Address, Selection, make_room};
use crate::time::{Crossing, Moment, SECOND, Timetable};
use crate::value::{coordinates, dims, from_coordinates};

/// How many contacts ahead memory is asked for.
const AHEAD: usize = 12;

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Carries out all of the finder's contacts, or none.
    pub(super) fn take_effect(
        &mut self,
        Sweeper { finder, reported, .. }: &mut Sweeper,
        round: Round,
        events: &mut Vec<Event<M::Value, P>>,
        hits: &mut Vec<Hit<M::Value, P>>,
    ) -> Result<(), Error> {
        let (contacts, struck) = (&finder.contacts, &mut self.rules.struck);
        let is_kept =
            |contact: &&Contact| matches!(contact.outcome, Outcome::Grazes | Outcome::Pierces);
        let to_keep = contacts.iter().filter(is_kept).count();
        if struck.is_untidy() || struck.len() + to_keep > MAX_PIERCED {
            struck.purge(&self.store.slots);
        }
        if struck.len() + to_keep > MAX_PIERCED {
            return Err(Error::TooManyHits);
        }
        struck.prepare(to_keep, &self.store.slots)?;
        make_room(hits, hits.len() + contacts.len())?;

        let (seconds, mut any_end) = ((self.clock.now() - self.clock.before()) / SECOND, false);
        for (index, &Contact { group, row, target, touch, outcome }) in contacts.iter().enumerate()
        {
            if let Some(later) = contacts.get(index + AHEAD) {
                self.store.groups[later.group as usize].rows.prefetch_labels(later.row as usize);
            }
            let (rows, row) = (&self.store.groups[group as usize].rows, row as usize);
            let pair =
                Pair { handle: rows.handles[row], target, is_graze: outcome == Outcome::Grazes };
            match outcome {
                Outcome::Grazes | Outcome::Pierces => struck.add(pair),
                Outcome::Reports if M::IS_SHOT && rows.key.may_fly_on() => reported.push(pair),
                Outcome::Reports => {}
                Outcome::Ends => any_end = true,
            }
            hits.push(Hit {
                handle: pair.handle,
                tag: rows.tags[row],
                target,
                time: touch.share * seconds,
                point: from_coordinates(&touch.point.to_array()),
                normal: from_coordinates(&touch.normal.to_array()),
                is_graze: pair.is_graze,
                is_last: outcome == Outcome::Ends,
                payload: rows.payloads.read(row),
            });
        }
        if any_end {
            contacts
                .chunk_by(|one, next| one.group == next.group)
                .for_each(|own| self.end_rows(own, round, events));
        }
        Ok(())
    }

    /// Takes out the rows that one group's contacts end, and only then closes their gaps.
    fn end_rows(
        &mut self,
        contacts: &[Contact],
        round: Round,
        events: &mut Vec<Event<M::Value, P>>,
    ) {
        let (group, mut gone) =
            (contacts[0].group as usize, std::mem::take(&mut self.picking.selected));
        let prefetches = self.store.prefetches_single_rows();
        for (index, contact) in
            contacts.iter().enumerate().filter(|it| it.1.outcome == Outcome::Ends)
        {
            if let Some(later) = contacts.get(index + AHEAD).filter(|_| prefetches) {
                self.store.groups[group].prefetch(later.row as usize);
                self.store.slots.prefetch(self.store.groups[group].handle(later.row as usize));
            }
            let (address, share) =
                (Address { group, row: contact.row as usize }, contact.touch.share);
            if !(M::IS_SHOT && self.end_shot_plainly(address, share, round, events)) {
                self.end_row(address, share, round, events);
            }
            let own = Selection::of_row(contact.row as usize);
            match gone.last_mut() {
                Some(last) if last.block == own.block => last.lanes |= own.lanes,
                _ => gone.push(own),
            }
        }
        self.store.close_gaps(group, &mut gone);
        self.picking.selected = gone;
    }

    /// For a row that ends at a share of the step: the clock time, the seconds since, and its elapsed ticks.
    #[inline(always)]
    fn when_ended(&self, timetable: &Timetable, share: f64) -> [f64; 3] {
        let (before, now) = (self.clock.before(), self.now());
        // The tick before the touch, so that a lap has not restarted, unless it had not started by then.
        let mut time = before + (share * (now - before) + 1e-3) as i64 as f64;
        if timetable.elapsed(time) < timetable.start {
            time += 1.0;
        }
        let time = time.at_most(now);
        [time, (now - time) / SECOND, timetable.elapsed(time).at_most(timetable.end())]
    }

    /// A shortcut for a shot that has nothing to report but its end. Returns whether it applied.
    #[inline(always)]
    fn end_shot_plainly(
        &mut self,
        address @ Address { group, row }: Address,
        share: f64,
        round: Round,
        events: &mut Vec<Event<M::Value, P>>,
    ) -> bool {
        let rows = &self.store.groups[group].rows;
        let applies =
            rows.timetables.has_no_flags() && !rows.key.has_notes && !self.store.keeps_finished;
        if applies {
            let [_, ago, elapsed] = self.when_ended(&rows.timetables.get(row, round.recent), share);
            events.push(Event::of_shot(rows, row, EventKind::Hit, elapsed, ago));
            self.store.release(address);
        }
        applies
    }

    /// Reports what a row has crossed by a share of the step, and its end there, and releases it.
    fn end_row(
        &mut self,
        address @ Address { group, row }: Address,
        share: f64,
        round: Round,
        events: &mut Vec<Event<M::Value, P>>,
    ) {
        let (before, now, own) = (self.clock.before(), self.now(), &self.store.groups[group]);
        let (source, mut playhead) = (self.store.source(own), own.playhead(row, round.recent));
        let timetable = playhead.timetable;
        let (key, [time, ago, elapsed]) = (own.key(), self.when_ended(&timetable, share));
        let shown = key.has(Stage::Smooth).then(|| {
            let step = StepTimes { before, now, recent: round.recent };
            let since = kernel::birth(&self.store.newcomers.births, source, row, step);
            let smoothed_chord = if dims::<M::Value>() == 2 {
                kernel::smoothed_chord::<2>
            } else {
                kernel::smoothed_chord::<3>
            };
            from_coordinates(
                &smoothed_chord(source, row, step, since).at(time - before).as_vec3().to_array(),
            )
        });
        let mut report = |moment: Moment| {
            let moment = Moment { left_over: moment.left_over + ago, ..moment };
            events.push(match moment.crossing {
                Crossing::End | Crossing::Arrival => return,
                Crossing::Start if M::IS_SHOT => {
                    Event::of_shot(source.rows, row, EventKind::Started, 0.0, moment.left_over)
                }
                _ if M::IS_SHOT => Event::of_shot(source.rows, row, EventKind::Hit, elapsed, ago),
                Crossing::Stop => {
                    let event = Event::new(source, row, moment).of_kind(EventKind::Hit);
                    shown.map_or(event, |shown| event.showing(shown))
                }
                _ => Event::new(source, row, moment),
            });
        };
        let end = playhead.moment(time, Crossing::Stop);
        if playhead.due() <= time {
            let mut caught_up = playhead;
            marks::catch_up(source, row, &mut caught_up, time, &mut report);
        }
        report(end);

        match events.last() {
            Some(end) if self.store.keeps_finished => {
                playhead.set_paused(time, true);
                self.store.remember(address, time);
                self.store.keep_paused(address, coordinates(&[end.value()]), playhead, now);
                self.store.slots.remove(end.handle());
            }
            _ => self.store.release(address),
        }
    }
}
