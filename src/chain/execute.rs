//! Taking threads from one action to the next, and running hooks.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::action::{ENDLESS, Hook};
use super::agenda::Due;
use super::program::Op;
use super::runs::{Run, State, Thread};
use super::tag::Tag;
use super::track::{Begun, Cue};
use super::{ChainHandle, Chains, Context, Failure, Host, MAX_ACTIONS_PER_STEP, Select};

/// Held while the host's code may run for a chain. If that panics, the chain goes on in the next step.
struct Guard<'a, H: Host>(&'a mut Chains<H>, ChainHandle);

impl<H: Host> Drop for Guard<'_, H> {
    fn drop(&mut self) {
        self.0.in_hook = false;
        if std::thread::panicking() {
            self.0.waiting.push(self.1);
        }
    }
}

/// What a thread does after one operation.
enum Flow<H: Host> {
    /// This thread goes on at once.
    On(u32),
    Hook(Hook<H>, f32),
    Rest,
    End,
    /// The target is gone, or lacks a property.
    Lost,
}

impl<H: Host> Chains<H> {
    /// Puts a run's threads whose time has come on the agenda.
    pub(super) fn wake(&mut self, handle: ChainHandle) {
        let Some(run) = self.runs.get(handle) else { return };
        for thread in 0..run.threads.all().count() as u32 {
            self.agenda.add(Due::new(run, handle.index, thread, self.round.moment));
        }
    }

    /// Works through the agenda, and whatever that adds to it.
    pub(super) fn drain(&mut self, host: &mut H) {
        while let Some(due) = self.agenda.pop() {
            self.prefetch_upcoming();
            let thread = self.runs.get(due.handle()).and_then(|run| run.threads.get(due.thread));
            if thread.is_some_and(|thread| (thread.time, thread.next) == (due.time, due.next)) {
                self.round.moment = due.moment;
                self.advance(due.handle(), due.thread, host);
            }
        }
        self.round.moment = self.round.now as i64;
    }

    /// A thread's run, operation and move are each found from the one before, and with many chains
    /// none is in the cache. So they are asked for in turn as the thread comes nearer.
    #[inline]
    fn prefetch_upcoming(&self) {
        let ops = |due: &Due| self.runs.all.get(due.index as usize)?.ops.as_deref();
        if let Some(due) = self.agenda.upcoming(12) {
            self.runs.prefetch(due.index);
        }
        if let Some(due) = self.agenda.upcoming(8)
            && let Some(ops) = ops(due)
        {
            [0, due.next, due.next + 1].into_iter().for_each(|op| prefetch_index(ops, op as usize));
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

    /// Takes a thread on until it has to wait.
    fn advance(&mut self, handle: ChainHandle, mut thread: u32, host: &mut H) {
        let Guard(chains, _) = &mut Guard(self, handle);
        loop {
            match chains.operate(handle, thread, host).unwrap_or(Flow::Rest) {
                Flow::On(next) => thread = next,
                Flow::Hook(hook, fraction) if chains.run_hook(&hook, handle, fraction, host) => {}
                Flow::Hook(..) | Flow::Rest => return,
                Flow::End => return chains.remove(handle.index),
                Flow::Lost => return chains.lose(handle.index, host),
            }
        }
    }

    /// One operation of a thread, or `None` if it is not its turn.
    #[inline]
    fn operate(&mut self, handle: ChainHandle, number: u32, host: &mut H) -> Option<Flow<H>> {
        let Self { runs, tracks, agenda, round, .. } = self;
        let (index, target) = (handle.index, *runs.targets.get(handle.index as usize)?);
        let run = runs.get(handle).filter(|run| run.finishing || !run.clock.paused)?;
        let spent = if run.spent.0 == round.number { run.spent.1 } else { 0 };
        // Once one thread has had to wait, all do, or they would go out of order.
        if spent > MAX_ACTIONS_PER_STEP {
            return None;
        }
        if run.has_company() && !std::mem::replace(&mut run.contested, true) {
            self.contested.push(index);
        }
        let (ops, thread) =
            (run.ops.as_deref()?, run.threads.get(number).filter(|thread| thread.is_due())?);
        if !host.exists(target) {
            return Some(Flow::Lost);
        }
        if let State::Arrived(track, value) = thread.state {
            if !tracks.get(track).write(host, target, &value, &mut self.indices) {
                return Some(Flow::Lost);
            }
            thread.state = State::Ready;
            if track == 0
                && let Some(&Op::Wait { update: Some(ref hook), duration }) =
                    ops.get((thread.next as usize).wrapping_sub(1))
                && duration != ENDLESS
            {
                return Some(Flow::Hook(Arc::clone(hook), 1.0));
            }
        }

        let op = &ops[thread.next as usize];
        if matches!(op, Op::Move { .. } | Op::Wait { .. } | Op::Call(..)) {
            run.spent = (round.number, spent + 1);
            if spent == MAX_ACTIONS_PER_STEP {
                self.waiting.push(handle);
                return None;
            }
        }
        // A thread passes an operation that calls the host only once that has returned, so that a
        // panic there loses nothing.
        thread.next += u32::from(!matches!(op, Op::Move { .. } | Op::Restore { .. }));
        let (began, elapsed) = (thread.time, run.clock.at(round.now) - thread.time as f64);
        let cue = |duration: u64, backwards| Cue {
            duration,
            done: (!run.finishing && duration > 0 && elapsed + 0.5 < duration as f64)
                .then_some(elapsed.clamp(0.0, f64::MAX)),
            backwards,
            rate: run.clock.rate(),
            tag: Tag::new(index, number, false),
        };
        let (duration, begun) = match *op {
            Op::Move { ref what, ref ease, duration, backwards, memory, stack } => {
                let mut unused = Vec::new();
                let stack = run.stacks.get_mut(stack as usize).unwrap_or(&mut unused);
                let cue = cue(duration, backwards);
                let begun = what.begin(tracks, (host, target), (memory, stack), ease, &cue);
                thread.next += 1;
                (duration, begun)
            }
            Op::Restore { ref what, stack } => {
                let stack = &mut run.stacks[stack as usize];
                let is_there = what.write(host, target, stack.last()?, &mut self.indices);
                stack.pop();
                thread.next += 1;
                return Some(if is_there { Flow::On(number) } else { Flow::Lost });
            }
            Op::Wait { duration, ref update } => {
                let cue = cue(duration, false);
                self.watches
                    .extend(update.as_ref().and(cue.done).map(|_| (handle, thread.next, number)));
                (duration, tracks.wait(&cue).map(Some))
            }
            Op::Call(ref hook, fraction) => return Some(Flow::Hook(Arc::clone(hook), fraction)),
            Op::Fork { ref branches, after } => {
                (thread.next, thread.state) = (after, State::Idle(branches.len() as u32));
                for &(branch, next) in branches {
                    *run.threads.get(branch)? = Thread { time: began, next, state: State::Ready };
                    agenda.add(Some(Due {
                        moment: round.moment,
                        serial: handle.serial,
                        time: began,
                        next,
                        index,
                        thread: branch,
                    }));
                }
                return None;
            }
            Op::Join { parent } => {
                thread.state = State::Idle(0);
                let joined = run.threads.get(parent)?;
                let State::Idle(left) = joined.state else { return None };
                joined.time = joined.time.max(began);
                joined.state = if left == 1 { State::Ready } else { State::Idle(left - 1) };
                return Some(Flow::On(parent));
            }
            Op::Repeat { body, times, counter } => {
                let played = &mut run.counters[counter as usize];
                *played = (*played + 1) % times;
                thread.next = if *played > 0 { body } else { thread.next };
                return Some(Flow::On(number));
            }
            Op::Forever { body } => {
                thread.next = if run.finishing { thread.next } else { body };
                return Some(Flow::On(number));
            }
            Op::End => return Some(Flow::End),
        };
        thread.time = if duration == ENDLESS { began } else { began.saturating_add(duration) };
        match begun {
            Ok(Some(Begun::Playing(row))) => thread.state = State::Playing(row, false),
            Ok(Some(Begun::Over(track, value))) => {
                thread.state = State::Arrived(track, value);
                if duration == 0 {
                    return Some(Flow::On(number));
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

    /// Returns false if the hook has put other chains in the place of these.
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

    /// Runs the update hooks of the actions that are playing, in the order that threads go in.
    pub(super) fn run_updates(&mut self, host: &mut H) {
        let Self { runs, watches, round, .. } = self;
        let now = round.now;
        watches.retain(|&watch| {
            runs.get(watch.0).is_some_and(|run| watched(run, watch, now).is_some())
        });
        watches.sort_unstable();
        watches.dedup();
        for index in 0..self.watches.len() {
            if let Some(&watch @ (handle, ..)) = self.watches.get(index)
                && let Some(run) = self.runs.get(handle).filter(|run| !run.clock.paused)
                && let Some((hook, fraction)) =
                    watched(run, watch, now).map(|(hook, fraction)| (Arc::clone(hook), fraction))
                && host.exists(self.runs.targets[handle.index as usize])
            {
                self.run_hook(&hook, handle, fraction, host);
            }
        }
    }

    /// Drops a run that could not reach its target, and if that is gone, its other runs too.
    pub(super) fn lose(&mut self, index: u32, host: &H) {
        if self.runs.handle(index).is_some() {
            // Before the host is asked, which may panic.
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
    (_, next, thread): (ChainHandle, u32, u32),
    now: f64,
) -> Option<(&Hook<H>, f32)> {
    let thread = run
        .threads
        .get(thread)
        .filter(|thread| thread.next == next && matches!(thread.state, State::Playing(..)))?;
    let Op::Wait { duration, update: Some(hook) } = run.ops.as_ref()?.get(next as usize - 1)?
    else {
        return None;
    };
    let left = (thread.time as f64 - run.clock.at(now)) / *duration as f64;
    Some((hook, if *duration == ENDLESS { 0.0 } else { (1.0 - left).clamp(0.0, 1.0) as f32 }))
}
