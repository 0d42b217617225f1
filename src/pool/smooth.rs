//! What a step does for rows whose shown value chases their tween's.

use bytemuck::Pod;

use super::sampler::CHUNK_BLOCKS;
use super::{Event, Store, Threads};
use crate::bound::Bound;
use crate::kernel::{self, Detail, Shown, Source, Stage};
use crate::lanes::Engine;
use crate::storage::Columns;
use crate::time::{Crossing, Moment, Playhead, SECOND, SampleTime, round};
use crate::value::{Value, from_coordinates};

impl Store {
    /// Moves a group's shown values on by the latest step, which ends at `when`.
    pub(super) fn advance_shown(
        &mut self,
        index: usize,
        when: SampleTime,
        engine: Engine,
        threads: &Threads,
    ) {
        let group = &mut self.groups[index];
        // Out of the group while it is written, since the kernel reads the other columns.
        let mut state = std::mem::replace(&mut group.rows.state, Columns::new(0));
        let (group, width) = (&self.groups[index], state.width());
        let chunks = state.blocks_mut(0..group.blocks.extent()).chunks_mut(CHUNK_BLOCKS * width);
        // A smoothed row costs several plain ones, so fewer of them are worth a thread.
        let (source, count) = (self.source(group), threads.count_for(group.len() * 8));
        threads.share(count, (0..).step_by(CHUNK_BLOCKS).zip(chunks), |(first, state)| {
            let strips = &mut group.blocks.strips(first..first + state.len() / width);
            kernel::advance(engine, source, strips, first, state, when);
        });
        self.groups[index].rows.state = state;
    }
}

/// As [`Playhead::catch_up`] to the end of the latest step, with events that have the shown value. A
/// row that settles finishes once that is near enough to its end.
pub(super) fn catch_up<V: Value, P: Pod>(
    source: Source<'_>,
    row: usize,
    playhead: &mut Playhead,
    when: SampleTime,
    events: &mut Vec<Event<V, P>>,
) -> bool {
    let (key, now, was_resting) = (source.rows.key, when.time, playhead.notes.resting);
    let (settles, has_half_life) = (key.has(Detail::Settle), key.has(Stage::HalfLife));
    let finished = playhead.catch_up(now, None, |moment| {
        let ticks = (when.last_step - round(moment.left_over * SECOND)).at_least(0.0);
        let shown = match moment.crossing {
            Crossing::Arrival if settles => return,
            Crossing::End => Shown::Stored,
            _ => Shown::Stepped { end: now - when.last_step + ticks, ticks, in_place: true },
        };
        let value = from_coordinates(&kernel::shown_row(source, row, shown));
        events.push(Event::new(source, row, moment).showing(value));
    });
    // Being near its target means nothing until that target is the end. A half-life aims at an
    // earlier moment of the step, so for it the row must have been at rest since before the step.
    let aimed_at_end = was_resting || playhead.notes.resting && !has_half_life;
    if settles && aimed_at_end && !playhead.notes.paused && source.rows.is_near_target(row) {
        let moment = playhead.moment(now, Crossing::End);
        let phase = playhead.timetable.goal().map_or(moment.phase, |(_, phase)| phase);
        events.push(Event::new(source, row, Moment { phase, ..moment }));
        return true;
    }
    finished
}
