//! Deciding which row writes a property, when several are moving it on one target.
//!
//! Pools write their rows in no useful order, so the last writer cannot simply win. Instead every
//! row but the winner is *muted*: it goes on playing, but its value is not written.

use std::cmp::Reverse;

use super::property::PropertyId;
use super::row_tag::RowTag;
use super::runs::State;
use super::{Chains, Host};

/// A row that wants to write a property. Among those on one property, the winner sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rival {
    property: PropertyId,
    paused: bool,
    /// The run's serial number and the branch's next operation: the later run wins, and within a
    /// run the later move.
    rank: Reverse<(u64, u32)>,
    index: u32,
    branch: u32,
}

impl<H: Host> Chains<H> {
    /// Notes that the winners among the rows on this run's target may have changed.
    pub(super) fn contest(&mut self, index: u32) {
        if !std::mem::replace(&mut self.runs.all[index as usize].contested, true) {
            self.contested.push(index);
        }
    }

    /// On each contested target, mutes all the rows on a property but that of the latest run that is
    /// not paused.
    pub(super) fn settle_contests(&mut self) {
        let Self { runs, pools, contested, indices, rivals, .. } = self;
        for index in contested.drain(..) {
            if !std::mem::take(&mut runs.all[index as usize].contested) {
                continue;
            }
            indices.extend(runs.on(runs.targets[index as usize]));
            for index in indices.drain(..) {
                let run = &mut runs.all[index as usize];
                run.contested = false;
                for (number, branch) in run.branches.all() {
                    if let State::Playing { row, .. } = branch.state
                        && let Some(property) = pools.property(row.pool)
                    {
                        let (paused, rank) = (run.clock.paused, Reverse((run.serial, branch.next)));
                        rivals.push(Rival { property, paused, rank, index, branch: number });
                    }
                }
            }
            rivals.sort_unstable();
            let mut previous = None;
            for Rival { property, paused, index, branch: number, .. } in rivals.drain(..) {
                let mute = previous.replace(property) == Some(property) || paused;
                if let Some(branch) = runs.all[index as usize].branches.get(number)
                    && let State::Playing { row, muted } = &mut branch.state
                    && std::mem::replace(muted, mute) != mute
                {
                    pools.get(row.pool).set_tag(row.handle, RowTag::new(index, number, mute));
                }
            }
        }
    }
}
