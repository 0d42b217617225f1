//! Taking branches from one action to the next, and running hooks.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::action::{ENDLESS, Hook};
use super::agenda::Due;
use super::course::Mode;
use super::numbers::Numbers;
use super::player::Watch;
use super::pools::{Begun, Cue, DELAYS};
use super::program::{Memory, Op};
use super::row_tag::RowTag;
use super::runs::{Branch, Run, Spent, State};
use super::{ChainHandle, Chains, Context, Error, Failure, Host, MAX_ACTIONS_PER_STEP, Select};
use crate::EventKind;

/// Held while the host's code may run for a chain. A panic there would leave the run off the agenda
/// for good, so the guard then defers the run to the next step.
pub(super) struct Guard<'a, H: Host>(pub &'a mut Chains<H>, pub ChainHandle);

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
    /// This hook runs for this role and is told this fraction, and then the branch goes on.
    Hook(Hook<H>, u32, f32),
    /// The branch stops until the agenda brings it back.
    Yield,
    /// The run is over.
    End,
    /// Its own target is gone, or lacks a property.
    Lost,
}

impl<H: Host> Chains<H> {
    /// Puts a run's due branches on the agenda.
    pub(super) fn wake(&mut self, handle: ChainHandle) {
        let Some(run) = self.runs.peek(handle) else { return };
        if handle.is_timeline() {
            return self.agenda.add(Some(Due::of_run(run, handle.index, self.round.moment)));
        }
        for branch in 0..run.branches.len() {
            self.agenda.add(Due::new(run, handle.index, branch, self.round.moment));
        }
    }

    /// Works through the agenda, and whatever that adds to it.
    pub(super) fn drain(&mut self, host: &mut H) {
        while let Some(due) = self.agenda.pop() {
            self.prefetch_upcoming();
            let run = self.runs.get(due.handle()).filter(|run| run.epoch == due.epoch);
            let branch = run.and_then(|run| run.branches.peek(due.branch));
            if branch.is_some_and(|branch| (branch.time, branch.next) == (due.time, due.next)) {
                self.round.ahead = due.moment;
                if !due.is_hurried {
                    self.round.moment = due.moment;
                }
                if due.handle().is_timeline() {
                    self.advance_reel(due.handle(), host);
                } else {
                    self.advance(due.handle(), due.branch, host);
                }
            }
        }
        (self.round.moment, self.round.ahead) = (self.round.now as i64, self.round.now as i64);
    }

    /// With many chains, advancing a branch would miss the cache three times in a row: on its run,
    /// on the operation that the run points to, and on the move that the operation points to. So
    /// each is prefetched a few entries after the one before it, as the branch's turn comes nearer.
    #[inline]
    fn prefetch_upcoming(&self) {
        let ops = |due: &Due| self.runs.all.all.get(due.index as usize)?.ops.as_deref();
        if let Some(due) = self.agenda.upcoming(18) {
            self.runs.prefetch(due.index);
        }
        if let Some(due) = self.agenda.upcoming(12)
            && let Some(ops) = ops(due)
        {
            // An operation lies across two cache lines, and a repeat mostly goes back to the first.
            let is_last = due.next as usize + 2 >= ops.len();
            let first = if is_last { 0 } else { due.next };
            for op in [due.next, due.next + 1, first, first + 1] {
                prefetch_index(ops, op as usize);
            }
        }
        if let Some(due) = self.agenda.upcoming(5)
            && let Some(ops) = ops(due)
        {
            let next = match ops.get(due.next as usize) {
                Some(&(Op::Forever { body } | Op::Repeat { body, .. })) => body,
                _ => due.next,
            };
            if let Some(Op::Move { gesture, .. }) = ops.get(next as usize) {
                gesture.what.prefetch();
            }
        }
    }

    /// Carries out a branch's operations until it has to wait.
    fn advance(&mut self, handle: ChainHandle, mut branch: u32, host: &mut H) {
        let Guard(chains, _) = &mut Guard(self, handle);
        let epoch = chains.runs.all[handle.index].epoch;
        loop {
            match chains.operate(handle, branch, host).unwrap_or(Flow::Yield) {
                Flow::Continue(next) => branch = next,
                Flow::Hook(hook, role, fraction) => {
                    let target = chains.target_of(handle.index, role);
                    let is_same = chains.run_hook(&hook, (handle, target), (fraction, false), host);
                    // With a new clock, it is on the agenda again.
                    if !is_same || chains.runs.get(handle).is_none_or(|run| run.epoch != epoch) {
                        return;
                    }
                }
                Flow::Yield => return,
                Flow::End => return chains.remove(handle.index, EventKind::Finished),
                Flow::Lost => return chains.lose(handle.index, host),
            }
        }
    }

    #[inline]
    fn target_of(&self, index: u32, role: u32) -> H::Target {
        let run = &self.runs.all[index];
        if role == 0 { run.target } else { self.tracks.targets[run.seat_of(role) as usize] }
    }

    /// Writes the end value of the action that a branch has ended, if any, and carries out its next
    /// operation. `None` means the same as [`Flow::Yield`], and lets `?` leave when the run is gone
    /// or paused, or the branch is not due.
    #[inline]
    fn operate(&mut self, handle: ChainHandle, number: u32, host: &mut H) -> Option<Flow<H>> {
        let (index, round) = (handle.index, self.round);
        let run = self.runs.get(handle).filter(|run| !run.clock.paused)?;
        let spent = run.spent.in_round(round.number);
        // Once the limit has deferred one branch, the run's other branches must wait too, even for
        // operations that do not count. Otherwise they would overtake it.
        if spent > MAX_ACTIONS_PER_STEP || !run.branches[number].is_due() {
            return None;
        }
        if !host.exists(run.target) {
            return Some(Flow::Lost);
        }
        if let State::Ended { pool, value } = run.branches[number].state
            && let Some(flow) = self.end_action(index, number, (pool, &value), host)
        {
            return Some(flow);
        }

        let run = &mut self.runs.all[index];
        let due = Due::of_run(run, index, round.ahead);
        let (ops, branch) = (run.ops.as_deref()?, &mut run.branches[number]);
        let (op, began) = (&ops[branch.next as usize], branch.time);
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
        let (duration, is_move) = match *op {
            Op::Move { ref gesture, role, .. } => {
                let duration = gesture.duration;
                let is_there = self.lay_out_move(index, number, host).is_some();
                if !is_there && role == 0 {
                    return Some(Flow::Lost);
                }
                self.runs.all[index].branches[number].next += 1;
                (duration, is_there)
            }
            Op::Restore { ref what, role, stack } => {
                let other = role.checked_sub(1).map(|other| run.others[other as usize]);
                let target = other.map_or(run.target, |seat| self.tracks.targets[seat as usize]);
                let stack = &mut run.stacks[stack as usize];
                let is_there = stack.last().is_some_and(|value| what.write(host, target, value));
                stack.pop();
                branch.next += 1;
                return Some(if is_there || role > 0 {
                    Flow::Continue(number)
                } else {
                    Flow::Lost
                });
            }
            Op::Wait { duration, .. } => (duration, false),
            Op::Call(ref hook, role, fraction) => {
                return Some(Flow::Hook(Arc::clone(hook), role, fraction));
            }
            Op::Fork { ref branches, after } => {
                (branch.next, branch.state) =
                    (after, State::Forked { left: branches.len() as u32 });
                for &(branch, next) in branches {
                    run.branches[branch] = Branch { time: began, next, ..Branch::READY };
                    self.agenda.add(Some(Due { time: began, next, branch, ..due }));
                }
                return None;
            }
            Op::Join { parent } => {
                branch.state = State::Unused;
                let joined = &mut run.branches[parent];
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
            Op::End(_) => return Some(Flow::End),
        };

        if !self.spawn_row(handle, number, [began, duration], is_move) {
            return None;
        }
        if is_move && !self.runs.all[index].is_alone && duration > 0 {
            self.claim(index, number);
        }
        if duration == 0 {
            return Some(Flow::Continue(number));
        }
        self.agenda.add(Due::new(&self.runs.all[index], index, number, round.moment));
        None
    }

    /// Writes the end value of a branch's action. Returns what it must do before its next operation, if anything.
    #[inline]
    fn end_action(
        &mut self,
        index: u32,
        number: u32,
        (pool, value): (u32, &Numbers),
        host: &mut H,
    ) -> Option<Flow<H>> {
        let run = &self.runs.all[index];
        let (branch, mut flow) = (&run.branches[number], None);
        if pool == DELAYS {
            // A wait that has just ended runs its update hook one last time.
            if let Some(&Op::Wait { update: Some((ref hook, role)), duration }) =
                run.present_op(branch)
                && duration != ENDLESS
            {
                flow = Some(Flow::Hook(Arc::clone(hook), role, 1.0));
            }
        } else {
            let (outlet, serial) = (branch.outlet, run.serial);
            let shared = if run.is_alone { None } else { run.present_move(number) };
            let used = shared.map(|(_, _, track)| run.uses[track as usize]);
            if let Some(used) = used {
                self.layers.lift(&self.tracks, used.track, host);
            }
            if let Some(used) = used.filter(|used| used.is_additive) {
                self.layers.end(&self.tracks, outlet, Some(value));
                self.runs.all[index].branches[number].state = State::Ready;
                self.layers.settle(&self.tracks, used.track, host);
                return None;
            }
            let is_own = outlet == run.seat;
            let target = if is_own { run.target } else { self.tracks.targets[outlet as usize] };
            if !self.pools.get(pool).write(host, target, value) && is_own {
                return Some(Flow::Lost);
            }
            if let Some(used) = used {
                self.tracks.all[used.track].ended = (serial, self.round.ahead);
                self.release(index, number);
            }
        }
        self.runs.all[index].branches[number].state = State::Ready;
        flow
    }

    /// Finds the start and the outlet of the move that a branch is about to make, unless its target lacks the property.
    #[inline]
    fn lay_out_move(&mut self, index: u32, number: u32, host: &mut H) -> Option<()> {
        let run = &self.runs.all[index];
        let next = run.branches[number].next as usize;
        let &Op::Move { ref gesture, role, track, memory, stack, undoes } =
            &run.ops.as_deref()?[next]
        else {
            return None;
        };
        let (target, mut outlet, manner) =
            (self.target_of(index, role), run.seat_of(role), gesture.manner);
        let track = (!run.is_alone).then(|| run.uses[track as usize].track);
        if let Some(track) = track {
            self.layers.lift(&self.tracks, track, host);
        }
        // A property that is only ever set need have no getter.
        let is_read =
            memory == Memory::Push || memory == Memory::None && gesture.what.mode() != Mode::Set;
        let mut found = if is_read {
            gesture.what.read(host, target)?
        } else {
            gesture.what.algebra().nothing()
        };
        let mut start = gesture.start(&found);

        match track {
            Some(track) if manner.is_additive => {
                outlet = self.layers.add(&mut self.tracks, track, &gesture.what, host);
                start = gesture.start(&gesture.what.algebra().nothing());
            }
            Some(track) => {
                let (serial, rate) = (run.serial, run.clock.rate());
                found = self.rival_value(track, serial).unwrap_or(found);
                // The way back of a ping-pong has its start already, so ended offsets stay on top of it.
                if memory != Memory::Pop {
                    self.layers.absorb(&self.tracks, track, &mut found);
                }
                if let Op::Move { gesture, .. } = &self.runs.all[index].ops.as_deref()?[next] {
                    start = gesture.start(&found);
                    if manner.keeps_velocity && !gesture.backwards {
                        self.keep_velocity(track, rate, &mut start);
                    }
                }
            }
            None => {}
        }

        let run = &mut self.runs.all[index];
        match memory {
            Memory::None => {}
            Memory::Push => run.stacks[stack as usize].extend([found, start]),
            Memory::Pop => start = run.stacks[stack as usize].pop()?,
        }
        if undoes {
            run.stacks[stack as usize].push(start);
        }
        (run.branches[number].start, run.branches[number].outlet) = (start, outlet);
        Some(())
    }

    /// Plays the operation that a branch has just passed, as a move or else as a wait. Returns `false` if the pools
    /// refuse it, which ends the run.
    #[inline]
    pub(super) fn spawn_row(
        &mut self,
        handle: ChainHandle,
        number: u32,
        [began, duration]: [u64; 2],
        is_move: bool,
    ) -> bool {
        let run = &self.runs.all[handle.index];
        let (branch, elapsed) =
            (&run.branches[number], run.clock.at(self.round.now) - began as f64);
        let is_playing = !run.finishing && duration > 0 && elapsed + 0.5 < duration as f64;
        let cue = Cue {
            done: is_playing.then_some(elapsed.clamp(0.0, f64::MAX)),
            rate: run.clock.rate(),
            tag: RowTag::new(handle.index, number),
            outlet: branch.outlet,
            ..Cue::bare(duration)
        };
        let (begun, offset) = match run.present_op(branch) {
            Some(Op::Move { gesture, .. }) if is_move => {
                let cue = Cue {
                    backwards: gesture.backwards,
                    is_additive: gesture.manner.is_additive,
                    ..cue
                };
                let begun = gesture.what.play(&mut self.pools, &branch.start, &gesture.ease, &cue);
                (begun, cue.is_additive.then_some(cue.outlet))
            }
            op => {
                if is_playing && matches!(op, Some(Op::Wait { update: Some(_), .. })) {
                    self.watches.push(Watch { handle, next: branch.next, branch: number });
                }
                (self.pools.wait(&cue), None)
            }
        };
        let branch = &mut self.runs.all[handle.index].branches[number];
        branch.time = if duration == ENDLESS { began } else { began.saturating_add(duration) };
        match begun {
            Ok(Begun::Playing(row)) => branch.state = State::Playing { row },
            Ok(Begun::Over { pool, value }) => branch.state = State::Ended { pool, value },
            Err(error) => {
                self.release(handle.index, number);
                self.runs.all[handle.index].branches[number].state = State::Ready;
                offset.into_iter().for_each(|offset| self.layers.end(&self.tracks, offset, None));
                self.fail(handle, error);
                return false;
            }
        }
        true
    }

    #[cold]
    pub(super) fn fail(&mut self, handle: ChainHandle, error: Error) {
        self.failures.push(Failure { handle, target: self.runs.all[handle.index].target, error });
        self.remove(handle.index, EventKind::Stopped);
    }

    /// Runs a hook, unless its target has gone.
    ///
    /// Returns whether the caller may go on with the run. A hook holds `&mut Chains`, so it can swap
    /// in a different `Chains`, where `handle` means nothing. That one's `in_hook` is false.
    pub(super) fn run_hook(
        &mut self,
        hook: &Hook<H>,
        (handle, target): (ChainHandle, H::Target),
        (fraction, backwards): (f32, bool),
        host: &mut H,
    ) -> bool {
        if !host.exists(target) {
            return true;
        }
        self.in_hook = true;
        let guard = Guard(self, handle);
        hook(Context { host, chains: guard.0, handle, target, fraction, backwards });
        while let Some((what, target, value)) = guard.0.to_show.pop() {
            if let Some(track) = guard.0.tracks.find(target, what.property()) {
                guard.0.layers.lift(&guard.0.tracks, track, host);
            }
            what.write(host, target, &value);
        }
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
                && let Some(((hook, role), fraction)) =
                    watched(run, watch, now).map(|(update, fraction)| (update.clone(), fraction))
                && host.exists(run.target)
            {
                self.run_hook(
                    &hook,
                    (handle, self.target_of(handle.index, role)),
                    (fraction, false),
                    host,
                );
            }
        }
    }

    /// Drops a run that could not reach its target, and if the target is gone, its other runs too.
    pub(super) fn lose(&mut self, index: u32, host: &H) {
        if self.runs.handle(index).is_some() {
            // The run is removed before the host is asked, since the host may panic.
            let target = self.runs.all[index].target;
            self.remove(index, EventKind::Stopped);
            if !host.exists(target) {
                self.stop(Select::Target(target));
            }
        }
    }
}

/// A watch's hook, role and fraction, if its wait is still playing.
fn watched<H: Host>(
    run: &Run<H>,
    Watch { next, branch, .. }: Watch,
    now: f64,
) -> Option<(&(Hook<H>, u32), f32)> {
    let branch = run
        .branches
        .peek(branch)
        .filter(|branch| branch.next == next && matches!(branch.state, State::Playing { .. }))?;
    let Op::Wait { duration, update: Some(hook) } = run.ops.as_ref()?.get(next as usize - 1)?
    else {
        return None;
    };
    let left = (branch.time as f64 - run.clock.at(now)) / *duration as f64;
    Some((hook, if *duration == ENDLESS { 0.0 } else { (1.0 - left).clamp(0.0, 1.0) as f32 }))
}
