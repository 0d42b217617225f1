//! Taking branches from one action to the next, and running hooks.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::action::{ENDLESS, Hook};
use super::agenda::Due;
use super::player::Watch;
use super::pools::{Begun, Cue, DELAYS};
use super::program::Op;
use super::row_tag::RowTag;
use super::runs::{Branch, Run, Spent, State};
use super::{ChainHandle, Chains, Context, Failure, Host, MAX_ACTIONS_PER_STEP, Select};

/// Held while the host's code may run for a chain. A panic there would leave the run off the agenda
/// for good, so the guard then defers the run to the next step.
struct Guard<'a, H: Host>(&'a mut Chains<H>, ChainHandle);

impl<H: Host> Drop for Guard<'_, H> {
    fn drop(&mut self) {
        self.0.in_hook = false;
        if std::thread::panicking() {
            self.0.deferred.push(self.1);
        }
    }
}

/// What a branch does after one operation.
enum Flow<H: Host> {
    /// The branch with this number goes on at once. After a join it is the parent.
    Continue(u32),
    /// This hook runs and is told this fraction, and then the branch goes on.
    Hook(Hook<H>, f32),
    /// The branch stops until the agenda brings it back.
    Yield,
    /// The run is over.
    End,
    /// The target is gone, or lacks a property.
    Lost,
}

impl<H: Host> Chains<H> {
    /// Puts a run's due branches on the agenda.
    pub(super) fn wake(&mut self, handle: ChainHandle) {
        let Some(run) = self.runs.get(handle) else { return };
        for branch in 0..run.branches.all().count() as u32 {
            self.agenda.add(Due::new(run, handle.index, branch, self.round.moment));
        }
    }

    /// Works through the agenda, and whatever that adds to it.
    pub(super) fn drain(&mut self, host: &mut H) {
        while let Some(due) = self.agenda.pop() {
            self.prefetch_upcoming();
            let branch = self.runs.get(due.handle()).and_then(|run| run.branches.get(due.branch));
            if branch.is_some_and(|branch| (branch.time, branch.next) == (due.time, due.next)) {
                self.round.moment = due.moment;
                self.advance(due.handle(), due.branch, host);
            }
        }
        self.round.moment = self.round.now as i64;
    }

    /// With many chains, advancing a branch would miss the cache three times in a row: on its run,
    /// on the operation that the run points to, and on the move that the operation points to. So
    /// each is prefetched a few entries after the one before it, as the branch's turn comes nearer.
    #[inline]
    fn prefetch_upcoming(&self) {
        let ops = |due: &Due| self.runs.all.get(due.index as usize)?.ops.as_deref();
        if let Some(due) = self.agenda.upcoming(12) {
            self.runs.prefetch(due.index);
        }
        if let Some(due) = self.agenda.upcoming(8)
            && let Some(ops) = ops(due)
        {
            for op in [0, due.next, due.next + 1] {
                prefetch_index(ops, op as usize);
            }
        }
        if let Some(due) = self.agenda.upcoming(4)
            && let Some(ops) = ops(due)
        {
            let next = match ops.get(due.next as usize) {
                Some(&(Op::Forever { body } | Op::Repeat { body, .. })) => body,
                _ => due.next,
            };
            if let Some(Op::Move { what, .. }) = ops.get(next as usize) {
                what.prefetch();
            }
        }
    }

    /// Carries out a branch's operations until it has to wait.
    fn advance(&mut self, handle: ChainHandle, mut branch: u32, host: &mut H) {
        let Guard(chains, _) = &mut Guard(self, handle);
        loop {
            match chains.operate(handle, branch, host).unwrap_or(Flow::Yield) {
                Flow::Continue(next) => branch = next,
                Flow::Hook(hook, fraction) if chains.run_hook(&hook, handle, fraction, host) => {}
                Flow::Hook(..) | Flow::Yield => return,
                Flow::End => return chains.remove(handle.index),
                Flow::Lost => return chains.lose(handle.index, host),
            }
        }
    }

    /// Writes the end value of the action that a branch has ended, if any, and carries out its next
    /// operation. `None` means the same as [`Flow::Yield`], and lets `?` leave when the run is gone
    /// or paused, or the branch is not due.
    #[inline]
    fn operate(&mut self, handle: ChainHandle, number: u32, host: &mut H) -> Option<Flow<H>> {
        let Self { runs, pools, agenda, round, .. } = self;
        let (index, target) = (handle.index, *runs.targets.get(handle.index as usize)?);
        let run = runs.get(handle).filter(|run| run.finishing || !run.clock.paused)?;
        let spent = if run.spent.round == round.number { run.spent.actions } else { 0 };
        // Once the limit has deferred one branch, the run's other branches must wait too, even for
        // operations that do not count. Otherwise they would overtake it.
        if spent > MAX_ACTIONS_PER_STEP {
            return None;
        }
        if run.may_have_rivals() && !std::mem::replace(&mut run.contested, true) {
            self.contested.push(index);
        }
        let (ops, branch) =
            (run.ops.as_deref()?, run.branches.get(number).filter(|branch| branch.is_due())?);
        if !host.exists(target) {
            return Some(Flow::Lost);
        }
        if let State::Ended { pool, value } = branch.state {
            if !pools.get(pool).write(host, target, &value, &mut self.indices) {
                return Some(Flow::Lost);
            }
            branch.state = State::Ready;
            // A wait that has just ended runs its update hook one last time.
            if pool == DELAYS
                && let Some(&Op::Wait { update: Some(ref hook), duration }) =
                    ops.get((branch.next as usize).wrapping_sub(1))
                && duration != ENDLESS
            {
                return Some(Flow::Hook(Arc::clone(hook), 1.0));
            }
        }

        let op = &ops[branch.next as usize];
        if matches!(op, Op::Move { .. } | Op::Wait { .. } | Op::Call(..)) {
            run.spent = Spent { round: round.number, actions: spent + 1 };
            if spent == MAX_ACTIONS_PER_STEP {
                self.deferred.push(handle);
                return None;
            }
        }
        // A move and a restore call the host's accessors, which may panic. They advance `next` only
        // afterwards, so that after a panic they are tried again and not skipped.
        if !matches!(op, Op::Move { .. } | Op::Restore { .. }) {
            branch.next += 1;
        }
        let (began, elapsed) = (branch.time, run.clock.at(round.now) - branch.time as f64);
        let cue = |duration: u64, backwards| Cue {
            duration,
            done: (!run.finishing && duration > 0 && elapsed + 0.5 < duration as f64)
                .then_some(elapsed.clamp(0.0, f64::MAX)),
            backwards,
            rate: run.clock.rate(),
            tag: RowTag::new(index, number, false),
        };
        let (duration, begun) = match *op {
            Op::Move { ref what, ref ease, duration, backwards, memory, stack } => {
                let mut unused = Vec::new();
                let stack = run.stacks.get_mut(stack as usize).unwrap_or(&mut unused);
                let cue = cue(duration, backwards);
                let begun = what.begin(pools, (host, target), (memory, stack), ease, &cue);
                branch.next += 1;
                (duration, begun)
            }
            Op::Restore { ref what, stack } => {
                let stack = &mut run.stacks[stack as usize];
                let is_there = what.write(host, target, stack.last()?, &mut self.indices);
                stack.pop();
                branch.next += 1;
                return Some(if is_there { Flow::Continue(number) } else { Flow::Lost });
            }
            Op::Wait { duration, ref update } => {
                let cue = cue(duration, false);
                if update.is_some() && cue.done.is_some() {
                    self.watches.push(Watch { handle, next: branch.next, branch: number });
                }
                (duration, pools.wait(&cue).map(Some))
            }
            Op::Call(ref hook, fraction) => return Some(Flow::Hook(Arc::clone(hook), fraction)),
            Op::Fork { ref branches, after } => {
                (branch.next, branch.state) =
                    (after, State::Forked { left: branches.len() as u32 });
                for &(child, next) in branches {
                    *run.branches.get(child)? = Branch { time: began, next, state: State::Ready };
                    agenda.add(Some(Due {
                        moment: round.moment,
                        serial: handle.serial,
                        time: began,
                        next,
                        index,
                        branch: child,
                    }));
                }
                return None;
            }
            Op::Join { parent } => {
                branch.state = State::Unused;
                let joined = run.branches.get(parent)?;
                let State::Forked { left } = joined.state else { return None };
                joined.time = joined.time.max(began);
                joined.state =
                    if left == 1 { State::Ready } else { State::Forked { left: left - 1 } };
                return Some(Flow::Continue(parent));
            }
            Op::Repeat { body, times, counter } => {
                let played = &mut run.counters[counter as usize];
                *played = (*played + 1) % times;
                if *played > 0 {
                    branch.next = body;
                }
                return Some(Flow::Continue(number));
            }
            Op::Forever { body } => {
                if !run.finishing {
                    branch.next = body;
                }
                return Some(Flow::Continue(number));
            }
            Op::End => return Some(Flow::End),
        };
        branch.time = if duration == ENDLESS { began } else { began.saturating_add(duration) };
        match begun {
            Ok(Some(Begun::Playing(row))) => branch.state = State::Playing { row, muted: false },
            Ok(Some(Begun::Over { pool, value })) => {
                branch.state = State::Ended { pool, value };
                if duration == 0 {
                    return Some(Flow::Continue(number));
                }
                agenda.add(Due::new(run, index, number, round.moment));
            }
            Ok(None) => return Some(Flow::Lost),
            Err(error) => {
                self.failures.push(Failure { handle, target, error });
                return Some(Flow::End);
            }
        }
        None
    }

    /// Returns whether the caller may go on with the run. A hook holds `&mut Chains`, so it can swap
    /// in a different `Chains`, where `handle` means nothing. That one's `in_hook` is false.
    fn run_hook(
        &mut self,
        hook: &Hook<H>,
        handle: ChainHandle,
        fraction: f32,
        host: &mut H,
    ) -> bool {
        let target = self.runs.targets[handle.index as usize];
        self.in_hook = true;
        let guard = Guard(self, handle);
        hook(Context { host, chains: guard.0, handle, target, fraction });
        guard.0.in_hook
    }

    /// Runs the update hooks of the actions that are playing, by run and then in program order.
    pub(super) fn run_updates(&mut self, host: &mut H) {
        let Self { runs, watches, round, .. } = self;
        let now = round.now;
        watches.retain(|&watch| {
            runs.get(watch.handle).is_some_and(|run| watched(run, watch, now).is_some())
        });
        watches.sort_unstable();
        watches.dedup();
        for index in 0..self.watches.len() {
            if let Some(&watch @ Watch { handle, .. }) = self.watches.get(index)
                && let Some(run) = self.runs.get(handle).filter(|run| !run.clock.paused)
                && let Some((hook, fraction)) =
                    watched(run, watch, now).map(|(hook, fraction)| (Arc::clone(hook), fraction))
                && host.exists(self.runs.targets[handle.index as usize])
            {
                self.run_hook(&hook, handle, fraction, host);
            }
        }
    }

    /// Drops a run that could not reach its target, and if the target is gone, its other runs too.
    pub(super) fn lose(&mut self, index: u32, host: &H) {
        if self.runs.handle(index).is_some() {
            // The run is removed before the host is asked, since the host may panic.
            let target = self.runs.targets[index as usize];
            self.remove(index);
            if !host.exists(target) {
                self.stop(Select::Target(target));
            }
        }
    }
}

/// A watch's hook and fraction, if its wait is still playing.
fn watched<H: Host>(
    run: &mut Run<H>,
    Watch { next, branch, .. }: Watch,
    now: f64,
) -> Option<(&Hook<H>, f32)> {
    let branch = run
        .branches
        .get(branch)
        .filter(|branch| branch.next == next && matches!(branch.state, State::Playing { .. }))?;
    let Op::Wait { duration, update: Some(hook) } = run.ops.as_ref()?.get(next as usize - 1)?
    else {
        return None;
    };
    let left = (branch.time as f64 - run.clock.at(now)) / *duration as f64;
    Some((hook, if *duration == ENDLESS { 0.0 } else { (1.0 - left).clamp(0.0, 1.0) as f32 }))
}
