//! Deciding which row writes a track, when several are moving it.
//!
//! Pools write their rows in no useful order, so the last writer cannot simply win. Instead each move *claims* its
//! track, and every row but the holder's is *muted*: it goes on playing, but its value is not written. A run that is
//! alone on its tracks skips all this.

use std::collections::BinaryHeap;

use super::branch::BranchState;
use super::moves::set_start_velocity;
use super::numbers::Numbers;
use super::row_tag::MUTED;
use super::runs::Runs;
use super::tracks::Claim;
use super::{Chains, Host};
use crate::Vec4;

impl<H: Host> Runs<H> {
    fn stands(&self, claim: &Claim) -> bool {
        let run = &self.all[claim.index];
        let branch = run.branches.peek(claim.branch).filter(|_| run.serial == claim.serial);
        branch.is_some_and(|branch| branch.is_claiming && branch.next == claim.next)
    }
}

impl<H: Host> Chains<H> {
    /// The claim that a branch's plain move makes, and the track that it is on.
    fn claim_of(&self, index: u32, branch: u32) -> Option<(Claim, u32)> {
        let run = &self.runs.all[index];
        let (own, gesture, track) = run.present_move(branch)?;
        let claim = Claim { serial: run.serial, next: own.next, index, branch };
        (!gesture.manner.is_additive).then(|| (claim, run.uses[track as usize].track))
    }

    pub(super) fn mute(&mut self, index: u32, branch: u32, is_muted: bool) {
        if let Some(own) = self.runs.all[index].branches.peek(branch)
            && let BranchState::Playing { row } = own.state
        {
            let outlet = if is_muted { own.outlet | MUTED } else { own.outlet };
            self.pools.get(row.pool).set_outlet(row.handle, outlet);
        }
    }

    /// Has a branch's plain move, if it has one, write its track whenever no later one does.
    pub(super) fn claim(&mut self, index: u32, branch: u32) {
        let Some((claim, track)) = self.claim_of(index, branch) else { return };
        let run = &mut self.runs.all[index];
        if !run.is_alone {
            if std::mem::replace(&mut run.branches[branch].is_claiming, true) {
                return;
            }
            let track = &mut self.tracks.all[track];
            track.claims += 1;
            let loser =
                if track.holder < Some(claim) { track.holder.replace(claim) } else { Some(claim) };
            if let Some(loser) = loser {
                track.waiting.push(loser);
                self.mute(loser.index, loser.branch, true);
            }
        }
    }

    /// Undoes a [claim](Self::claim), if the branch has made one. Its row is left as it is.
    #[inline]
    pub(super) fn release(&mut self, index: u32, branch: u32) {
        if std::mem::take(&mut self.runs.all[index].branches[branch].is_claiming) {
            self.hand_on(index, branch);
        }
    }

    fn hand_on(&mut self, index: u32, branch: u32) {
        let Some((claim, number)) = self.claim_of(index, branch) else { return };
        if self.tracks.all[number].holder == Some(claim) && self.tracks.all[number].keepers > 0 {
            self.tracks.all[number].parting = (self.beat.ahead, self.velocity_of(claim));
        }
        let (track, runs) = (&mut self.tracks.all[number], &self.runs);
        track.claims -= 1;
        if track.holder == Some(claim) {
            track.holder =
                std::iter::from_fn(|| track.waiting.pop()).find(|next| runs.stands(next));
            if let Some(next) = track.holder {
                self.mute(next.index, next.branch, false);
            }
        } else if track.waiting.len() > 2 * track.claims as usize + 8 {
            // Lapsed claims stay in the heap until they reach the top, so it is cleaned once they are most of it. A
            // repeated move has made the same claim in each lap, hence the `dedup`.
            let mut waiting = std::mem::take(&mut track.waiting).into_sorted_vec();
            waiting.dedup();
            waiting.retain(|claim| runs.stands(claim));
            track.waiting = BinaryHeap::from(waiting);
        }
    }

    /// Counts a branch's plain move among the paused ones of its track, or no longer.
    pub(super) fn count_as_paused(&mut self, index: u32, branch: u32, is_paused: bool) {
        if self.runs.all[index].branches[branch].is_paused != is_paused
            && let Some((_, track)) = self.claim_of(index, branch)
        {
            self.runs.all[index].branches[branch].is_paused = is_paused;
            let count = &mut self.tracks.all[track].paused;
            *count = if is_paused { *count + 1 } else { *count - 1 };
        }
    }

    /// Whether a branch's move is the one that is winning on its track.
    pub(super) fn holds_track(&self, index: u32, branch: u32) -> bool {
        self.claim_of(index, branch).is_some_and(|(claim, track)| {
            self.runs.all[index].is_alone || self.tracks.all[track].holder == Some(claim)
        })
    }

    /// Has a run that was alone on its tracks claim them, since another has come.
    pub(super) fn meet_rival(&mut self, index: u32) {
        let run = &mut self.runs.all[index];
        if std::mem::take(&mut run.is_alone) && !run.clock.paused {
            (0..run.branches.len()).for_each(|branch| self.claim(index, branch));
        }
    }

    /// The value of a branch's move at the present moment.
    pub(super) fn value_of(&mut self, index: u32, branch: u32) -> Option<Numbers> {
        let run = &self.runs.all[index];
        let (own, gesture, _) = run.present_move(branch)?;
        let left = own.time as f64 - self.beat.time_of(run);
        Some(gesture.value(&mut self.pools, &own.start, gesture.duration as f64 - left))
    }

    /// The velocity of a claim's move at the present moment, per second of the pools' clock.
    fn velocity_of(&mut self, Claim { index, branch, .. }: Claim) -> Vec4 {
        let run = &self.runs.all[index];
        run.present_move(branch).map_or(Vec4::ZERO, |(own, gesture, _)| {
            let elapsed = gesture.duration as f64 - (own.time as f64 - self.beat.time_of(run));
            gesture.velocity(&mut self.pools, &own.start, elapsed) * run.clock.rate()
        })
    }

    /// The value that a new move must start from if another move is playing on its track. The host still has the
    /// last step's value, so this works out the other move's value at the present moment.
    ///
    /// It is `None` if no move holds the track, or if the run numbered `serial` has ended a move there at this very
    /// moment. The host then has the right value.
    pub(super) fn rival_value(&mut self, track: u32, serial: u64) -> Option<Numbers> {
        let track = &self.tracks.all[track];
        let holder = track.holder.filter(|_| track.ended != (serial, self.beat.ahead))?;
        self.value_of(holder.index, holder.branch)
    }

    /// Has a spring set off as fast as its track is moving, by writing that velocity into its `start`. `rate` is
    /// that of the spring's run, which turns the pools' seconds into the run's own.
    pub(super) fn keep_velocity(&mut self, track: u32, rate: f32, start: &mut Numbers) {
        let track = &self.tracks.all[track];
        let velocity = match (track.parting, track.holder) {
            ((moment, velocity), _) if moment == self.beat.ahead && velocity != Vec4::ZERO => {
                velocity
            }
            (_, Some(holder)) => self.velocity_of(holder),
            _ => Vec4::ZERO,
        };
        set_start_velocity(start, if rate > 0.0 { velocity / rate } else { velocity });
    }
}
