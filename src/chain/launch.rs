//! Starting chains.

use std::sync::Arc;

use super::branch::BranchState;
use super::builder::ticks;
use super::pools::{Begun, RowTiming};
use super::program::{Program, ProgramTrack};
use super::row_tag::RowTag;
use super::runs::TrackUse;
use super::slab::NONE;
use super::{Chain, ChainHandle, Chains, Error, Host, MAX_CHAINS};
use crate::{EventKind, Seconds};

impl<H: Host> Chain<H> {
    /// Starts a run of the chain. It starts playing with the next step, and gets all of that step's time. So one
    /// that a hook starts does not get the rest of the hook's step.
    ///
    /// If two runs are moving one property of a target, the one that was started later wins.
    ///
    /// # Errors
    /// The first mistake in building the chain, if there was one.
    pub fn start(&self, chains: &mut Chains<H>) -> Result<ChainHandle, Error> {
        let (program, target) = (self.program()?, self.cast.own.ok_or(Error::NoTarget)?);
        chains.check_room(1)?;
        Ok(chains.launch(self, program, target, 0))
    }

    /// [Starts](Chain::start) a run on each of `targets`, each `interval` later than the one before.
    /// The chain's own target is ignored.
    ///
    /// # Errors
    /// As for [`Chain::start`], or if `interval` is out of range. None is started then.
    pub fn stagger(
        &self,
        targets: impl IntoIterator<Item = H::Target>,
        interval: impl Seconds,
        chains: &mut Chains<H>,
    ) -> Result<Vec<ChainHandle>, Error> {
        let (program, given, mut targets) = (self.program()?, targets.into_iter(), Vec::new());
        chains.check_room(given.size_hint().0)?;
        for target in given {
            chains.check_room(targets.len() + 1)?;
            targets.try_reserve(1).map_err(|_| crate::Error::OutOfMemory)?;
            targets.push(target);
        }
        ticks(interval)?;
        let delay = |order: usize| ticks(order as f64 * interval.to_seconds());
        delay(targets.len().saturating_sub(1))?;
        let start = |(order, target)| Ok(chains.launch(self, program, target, delay(order)?));
        targets.into_iter().enumerate().map(start).collect()
    }
}

impl<H: Host> Chains<H> {
    pub(super) fn check_room(&self, additional: usize) -> Result<(), Error> {
        if additional <= MAX_CHAINS - self.len() { Ok(()) } else { Err(Error::TooManyChains) }
    }

    /// Starts a run whose first action begins after `delay` ticks.
    fn launch(
        &mut self,
        chain: &Chain<H>,
        program: &Program<H>,
        target: H::Target,
        delay: u64,
    ) -> ChainHandle {
        let handle @ ChainHandle { index, .. } =
            self.runs.insert(&mut self.tracks, (target, chain.tag), false, self.beat.now);
        let run = &mut self.runs.all[index];
        (run.ops, run.is_alone) = (Some(Arc::clone(&program.ops)), program.can_be_alone);
        run.branches.set_len(program.branches);
        run.counters.resize(program.counters as usize, 0);
        run.stacks.resize(run.stacks.len().max(program.stacks as usize), Vec::new());
        run.others.extend(chain.cast.others.iter().map(|&other| self.tracks.take_seat(other)));
        program.tracks.iter().for_each(|&moved| self.join_track(index, moved));
        if chain.replaces {
            self.replace_others(index);
        }

        let timing = RowTiming {
            done: (delay > 0).then_some(0.0),
            tag: RowTag::new(index, 0),
            ..RowTiming::bare(delay)
        };
        match self.pools.wait(&timing) {
            Ok(Begun::Playing(row)) => {
                let root = &mut self.runs.all[index].branches[0];
                (root.time, root.state) = (delay, BranchState::Playing { row });
            }
            _ => self.deferred.push(handle),
        }
        handle
    }

    fn join_track(
        &mut self,
        index: u32,
        ProgramTrack { role, property, is_additive, keeps_velocity }: ProgramTrack,
    ) {
        let number = self.tracks.take(self.runs.all[index].seat_of(role), property);
        let track = &mut self.tracks.all[number];
        // A run that was alone on this track must now begin to claim it. Only one can have been alone, and only if
        // it is the only other run here, so it is enough to look at the first.
        let other = track.chains.iter().find_map(|&list| self.runs.lists.runs(list).next());
        let link = self.runs.lists.push(&mut track.chains[usize::from(is_additive)], index);
        track.keepers += u32::from(keeps_velocity);
        let run = &mut self.runs.all[index];
        run.uses.push(TrackUse { track: number, link, is_additive, keeps_velocity });
        run.is_alone &= other.is_none() && track.layer == NONE;
        if let Some(other) = other {
            self.meet_rival(other);
        }
    }

    fn replace_others(&mut self, index: u32) {
        for rank in 0..self.runs.all[index].uses.len() {
            let TrackUse { track, is_additive, .. } = self.runs.all[index].uses[rank];
            loop {
                let list = self.tracks.all[track].chains[usize::from(is_additive)];
                let Some(other) = self.runs.lists.runs(list).find(|&other| other != index) else {
                    break;
                };
                self.remove(other, EventKind::Stopped);
            }
        }
    }
}
