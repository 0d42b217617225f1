//! A step of the rows whose shown value chases their tween's.

use super::driver::{CHUNK_ROWS, share, threads_for};
use super::{Event, Motion, Pool};
use crate::bound::Bound;
use crate::kernel::{self, Extra, Shown};
use crate::lanes::BLOCK;
use crate::storage::{Address, Columns};
use crate::time::{Crossing, Moment, SECOND, round};
use crate::value::from_coordinates;

impl<M: Motion> Pool<M> {
    /// As [`Self::step_group`], for a smoothed group.
    #[inline(never)]
    pub(super) fn step_smoothed(&mut self, index: usize, events: &mut Vec<Event<M::Value>>) {
        self.advance(index);
        let Self { store, clock, due, .. } = self;
        let (group, when) = (&mut store.groups[index], clock.when(clock.now()));
        let (key, now, before) = (group.rows.key, when.time, when.time - when.last_step);
        group.deadlines.take_due(now, group.len(), due);
        let settles = key.has(Extra::Settle);
        if settles {
            due.extend(
                (0..group.len()).filter(|&row| group.has_settled(row)).map(|row| row as u32),
            );
            due.sort_unstable();
            due.dedup();
        }
        due.retain(|&row| {
            let (row, group) = (row as usize, &store.groups[index]);
            let (source, mut playhead) = (store.source(group), group.playhead(row, before));
            let was_resting = playhead.notes.resting;
            let mut finished = playhead.catch_up(now, None, |moment| {
                let ticks = (when.last_step - round(moment.left_over * SECOND)).at_least(0.0);
                let shown = match moment.crossing {
                    Crossing::Arrival if settles => return,
                    Crossing::End if !key.has(Extra::HalfLife) => Shown::Stored,
                    _ => Shown::Stepped { end: before + ticks, ticks, in_place: true },
                };
                let value = from_coordinates(&kernel::shown_row(source, row, shown));
                events.push(Event::showing(value, group, source, row, moment));
            });
            // A half-life aims at an earlier moment of the step, which may be from before the end.
            let aimed_at_end = was_resting || playhead.notes.resting && !key.has(Extra::HalfLife);
            if settles && aimed_at_end && !playhead.notes.paused && group.rows.is_near_target(row) {
                let phase = playhead.timetable.goal().map(|(_, phase)| phase);
                let moment = playhead.moment(now, Crossing::End);
                let moment = Moment { phase: phase.unwrap_or(moment.phase), ..moment };
                events.push(Event::new(group, source, row, moment));
                finished = true;
            }
            if !finished {
                store.groups[index].set_playhead(row, &playhead);
            }
            finished
        });
        for row in due.drain(..).rev() {
            store.remove(Address { group: index, row: row as usize });
        }
    }

    /// Moves a group's shown values on by the latest step.
    fn advance(&mut self, index: usize) {
        let (group, when) = (&mut self.store.groups[index], self.clock.when(self.clock.now()));
        let (rows, width, engine) = (group.len(), group.rows.key.state_columns(), self.engine);
        // Out of the group while it is written, since the kernel reads the other columns.
        let mut state = std::mem::replace(&mut group.rows.state, Columns::new(0));
        let source = self.store.source(&self.store.groups[index]);
        let chunks = state.blocks_mut(rows.div_ceil(BLOCK)).chunks_mut(CHUNK_ROWS / BLOCK * width);
        // A smoothed row costs several plain ones, so fewer of them are worth a thread.
        share(threads_for(rows * 8), chunks.enumerate(), |(chunk, state)| {
            kernel::advance(engine, source, chunk * CHUNK_ROWS, state, when);
        });
        self.store.groups[index].rows.state = state;
    }
}
