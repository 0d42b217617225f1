//! Which of the rows on one property of a target has the say.

use std::cmp::Reverse;

use super::property::PropertyId;
use super::runs::State;
use super::tag::Tag;
use super::{Chains, Host};

/// A row that wants to write a property. Of those on one property, the least has the say.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rival {
    property: PropertyId,
    paused: bool,
    /// Its run's serial, and its place in the program.
    rank: Reverse<(u64, u32)>,
    index: u32,
    thread: u32,
}

impl<H: Host> Chains<H> {
    /// Notes that a run's target may need another row to have the say.
    pub(super) fn contest(&mut self, index: u32) {
        if !std::mem::replace(&mut self.runs.all[index as usize].contested, true) {
            self.contested.push(index);
        }
    }

    /// Of the rows on one property of a target, mutes all but that of the latest chain that is not paused.
    pub(super) fn settle_contests(&mut self) {
        let Self { runs, tracks, contested, indices, rivals, .. } = self;
        for index in contested.drain(..) {
            if !std::mem::take(&mut runs.all[index as usize].contested) {
                continue;
            }
            indices.extend(runs.on(runs.targets[index as usize]));
            for index in indices.drain(..) {
                let run = &mut runs.all[index as usize];
                run.contested = false;
                for (number, thread) in run.threads.all() {
                    if let State::Playing(row, _) = thread.state
                        && let Some(property) = tracks.property(row.track)
                    {
                        let (paused, rank) = (run.clock.paused, Reverse((run.serial, thread.next)));
                        rivals.push(Rival { property, paused, rank, index, thread: number });
                    }
                }
            }
            rivals.sort_unstable();
            let mut taken = None;
            for Rival { property, paused, index, thread: number, .. } in rivals.drain(..) {
                let mute = taken.replace(property) == Some(property) || paused;
                if let Some(thread) = runs.all[index as usize].threads.get(number)
                    && let State::Playing(row, muted) = &mut thread.state
                    && std::mem::replace(muted, mute) != mute
                {
                    tracks.get(row.track).set_tag(row.handle, Tag::new(index, number, mute));
                }
            }
        }
    }
}
