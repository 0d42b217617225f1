//! Starting, stopping and steering chains.

use super::builder::ticks;
use super::pools::{Begun, Cue};
use super::program::{Program, properties};
use super::row_tag::RowTag;
use super::runs::{Clock, State};
use super::{Chain, ChainHandle, Chains, Error, Host, MAX_CHAINS};
use crate::{Handle, Seconds, Tweens};

/// Which chains a call is about. A [`ChainHandle`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Select<T> {
    /// That one, if it is still running.
    Chain(ChainHandle),
    /// Those with this [tag](Chain::tag). It reads every chain's.
    Tag(u64),
    /// Those on this target. It costs in proportion to them.
    Target(T),
    /// All that are running now.
    All,
}

impl<T> From<ChainHandle> for Select<T> {
    fn from(handle: ChainHandle) -> Self {
        Self::Chain(handle)
    }
}

impl<H: Host> Chain<H> {
    /// Starts a run of the chain. Its time counts from the end of the latest step, and its first
    /// action begins in the next one. That is so in a hook too.
    ///
    /// If two runs are moving one property of a target, the one that was started later has the say.
    ///
    /// # Errors
    /// The first mistake in building the chain, if there was one.
    pub fn start(&self, chains: &mut Chains<H>) -> Result<ChainHandle, Error> {
        let (program, target) = (self.program()?, self.target.ok_or(Error::NoTarget)?);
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
    fn check_room(&self, additional: usize) -> Result<(), Error> {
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
        if chain.replaces {
            let ours = &program.properties;
            self.each(Select::Target(target), |chains, index| {
                let theirs = chains.runs.all[index as usize].ops.as_deref().unwrap_or_default();
                if properties(theirs).any(|property| ours.binary_search(&property).is_ok()) {
                    chains.remove(index);
                }
            });
        }
        let handle = self.runs.insert(program, target, chain.tag, self.round.now);
        let tag = RowTag::new(handle.index, 0, false);
        let cue = Cue {
            duration: delay,
            done: (delay > 0).then_some(0.0),
            backwards: false,
            rate: 1.0,
            tag,
        };
        match (self.pools.wait(&cue), self.runs.all[handle.index as usize].branches.get(0)) {
            (Ok(Begun::Playing(row)), Some(root)) => {
                (root.time, root.state) = (delay, State::Playing { row, muted: false })
            }
            _ => self.deferred.push(handle),
        }
        handle
    }

    /// The indices of the runs that are selected.
    fn selected(&self, select: Select<H::Target>) -> impl Iterator<Item = u32> {
        // One iterator type must serve every selection, so it joins three sources of indices, of
        // which two are empty.
        let (one, on_target, scanned) = match select {
            Select::Chain(handle) => (
                Some(handle.index).filter(|&index| self.runs.handle(index) == Some(handle)),
                None,
                0,
            ),
            Select::Target(target) => (None, Some(self.runs.on(target)), 0),
            Select::Tag(_) | Select::All => (None, None, self.runs.all.len() as u32),
        };
        let is_selected = move |&index: &u32| {
            let run = &self.runs.all[index as usize];
            run.serial != 0 && (select == Select::All || select == Select::Tag(run.tag))
        };
        one.into_iter()
            .chain(on_target.into_iter().flatten())
            .chain((0..scanned).filter(is_selected))
    }

    /// Visits the index of each selected run, and counts them. `visit` may remove the run.
    fn each(&mut self, select: Select<H::Target>, mut visit: impl FnMut(&mut Self, u32)) -> usize {
        let mut indices = std::mem::take(&mut self.selection);
        indices.extend(self.selected(select));
        let count = indices.len();
        for index in indices.drain(..) {
            visit(self, index);
        }
        self.selection = indices;
        count
    }

    /// How many of the selected chains are running, which includes those that are paused.
    #[must_use]
    pub fn running(&self, select: impl Into<Select<H::Target>>) -> usize {
        self.selected(select.into()).count()
    }

    /// Ends chains where they are, and counts them. They write nothing more and run no more hooks.
    pub fn stop(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), Self::remove)
    }

    pub(super) fn remove(&mut self, index: u32) {
        for (_, branch) in self.runs.all[index as usize].branches.all() {
            if let State::Playing { row, .. } = branch.state {
                self.pools.get(row.pool).remove(row.handle);
            }
        }
        if let Some(neighbour) = self.runs.remove(index) {
            self.contest(neighbour);
        }
    }

    /// Holds chains still, and counts them. They write nothing and run no hooks until resumed.
    ///
    /// In a hook, they begin no more actions, but the rest of the step's time still counts for them.
    pub fn pause(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), |chains, index| {
            chains.change_clock(index, |clock| clock.paused = true)
        })
    }

    /// Undoes [`Chains::pause`], from the next step on.
    pub fn resume(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), |chains, index| {
            // A branch that came due during the pause has no row left to finish and wake it.
            if let Some(handle) = chains.runs.handle(index)
                && chains.runs.all[index as usize].clock.paused
            {
                chains.deferred.push(handle);
            }
            chains.change_clock(index, |clock| clock.paused = false);
        })
    }

    /// Has chains play `rate` times as fast from the next step on, and counts them.
    ///
    /// To slow or pause everything, including chains yet to start, it is cheaper to scale the steps.
    ///
    /// # Errors
    /// If `rate` is negative or past [`MAX_FACTOR`](crate::limits::MAX_FACTOR).
    pub fn set_rate(
        &mut self,
        select: impl Into<Select<H::Target>>,
        rate: f32,
    ) -> Result<usize, Error> {
        // Has an empty pool check the rate, so that the limits and the error are the pools' own.
        Tweens::<f32>::new().set_rate(Handle::NULL, rate)?;
        if rate < 0.0 {
            return Err(Error::NegativeRate);
        }
        Ok(self.each(select.into(), |chains, index| {
            chains.change_clock(index, |clock| clock.unpaused_rate = rate.abs())
        }))
    }

    /// Changes a run's clock from now on, and gives the run's rows the new rate.
    fn change_clock(&mut self, index: u32, change: impl FnOnce(&mut Clock)) {
        let run = &mut self.runs.all[index as usize];
        run.clock.anchor(self.round.now);
        change(&mut run.clock);
        for (_, branch) in run.branches.all() {
            if let State::Playing { row, .. } = branch.state {
                self.pools.get(row.pool).set_rate(row, run.clock.rate());
            }
        }
        self.contest(index);
    }

    /// Plays what is left of chains at once, paused or not, and counts them. Each has all its values
    /// and hooks in order, and they go in the order that they were started in.
    /// An endless repeat ends with its present lap.
    ///
    /// In a hook, that happens once the hook has returned, or in the next step for a chain that a
    /// hook has just started. The [limit](super::MAX_ACTIONS_PER_STEP) on the work of a step applies.
    pub fn finish(&mut self, select: impl Into<Select<H::Target>>, host: &mut H) -> usize {
        if !self.in_hook {
            self.begin_round(self.round.now as i64);
        }
        let count = self.each(select.into(), |chains, index| {
            let run = &mut chains.runs.all[index as usize];
            run.finishing = true;
            for (_, branch) in run.branches.all() {
                if let State::Playing { row, .. } = branch.state {
                    branch.state = State::Ended {
                        pool: row.pool,
                        value: chains.pools.get(row.pool).finish(row),
                    };
                }
            }
            let handle = ChainHandle { serial: run.serial, index };
            if handle.serial > chains.round.last_serial {
                chains.deferred.push(handle)
            } else {
                chains.wake(handle)
            }
        });
        if !self.in_hook {
            self.drain(host);
        }
        count
    }
}
