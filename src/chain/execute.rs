//! Taking branches from one action to the next.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::action::{ENDLESS, Hook, HookCall};
use super::agenda::{Due, Watch};
use super::branch::{Branch, BranchState};
use super::hooks::Guard;
use super::numbers::Numbers;
use super::pools::{Begun, DELAYS, RowTiming};
use super::program::{Op, Saving};
use super::row_tag::RowTag;
use super::runs::{Runs, WorkDone};
use super::shape::Mode;
use super::slab::BURST;
use super::{ChainHandle, Chains, Error, Failure, Host, MAX_ACTIONS_PER_STEP, Select};
use crate::EventKind;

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
            return self.agenda.add(Some(Due::of_run(run, handle.index, self.beat.moment)));
        }
        for branch in 0..run.branches.len() {
            self.agenda.add(Due::new(run, handle.index, branch, self.beat.moment));
        }
    }

    /// Works through the agenda, and whatever that adds to it.
    pub(super) fn drain(&mut self, host: &mut H) {
        let mut turn = 0_usize;
        while let Some(due) = self.agenda.pop() {
            if turn.is_multiple_of(BURST) {
                self.prefetch_upcoming();
            }
            turn += 1;
            let run = self.runs.get(due.handle()).filter(|run| run.epoch == due.epoch);
            let branch = run.and_then(|run| run.branches.peek(due.branch));
            if branch.is_some_and(|branch| (branch.time, branch.next) == (due.time, due.next)) {
                self.beat.ahead = due.moment;
                if !due.is_hurried {
                    self.beat.moment = due.moment;
                }
                if due.handle().is_timeline() {
                    self.advance_reel(due.handle(), host);
                } else {
                    self.advance(due.handle(), due.branch, host);
                }
            }
        }
        (self.beat.moment, self.beat.ahead) = (self.beat.now as i64, self.beat.now as i64);
    }

    /// With many chains, advancing a branch would miss the cache three times in a row: on its run,
    /// on the operation that the run points to, and on the move that the operation points to. So
    /// each is prefetched a burst later than the one before it, as the branch's turn comes nearer.
    #[inline]
    fn prefetch_upcoming(&self) {
        let burst = |number: usize| {
            (1..=BURST).map_while(move |ahead| self.agenda.upcoming(number * BURST + ahead))
        };
        let place = |due: &Due| {
            let run = self.runs.all.records.get(due.index as usize)?;
            Some((run, run.ops.as_deref()?, due.next as usize))
        };
        burst(2).for_each(|due| self.runs.prefetch(due.index));
        for (run, ops, next) in burst(1).filter_map(place) {
            // An operation lies across two cache lines, and a repeat mostly goes back to the first.
            let first = if next + 2 >= ops.len() { 0 } else { next };
            for op in [next, next + 1, first, first + 1] {
                prefetch_index(ops, op);
            }
            if next + 1 == ops.len() {
                Runs::prefetch_rest(run);
            }
        }
        for (run, ops, next) in burst(0).filter_map(place) {
            let next = match ops.get(next) {
                Some(&(Op::Forever { body } | Op::Repeat { body, .. })) => body as usize,
                Some(Op::End(_)) => {
                    self.runs.prefetch_removal(&self.tracks, run);
                    // If no other run shares the program, its moves are about to be freed.
                    0
                }
                _ => next,
            };
            if let Some(Op::Move { gesture, .. }) = ops.get(next) {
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
                    let call = HookCall { handle, target, fraction, is_heading_back: false };
                    let is_same = chains.run_hook(&hook, call, host);
                    // A hook that changed the run's clock has also put it on the agenda again, so this turn ends
                    // here.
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
    pub(super) fn target_of(&self, index: u32, role: u32) -> H::Target {
        let run = &self.runs.all[index];
        if role == 0 { run.target } else { self.tracks.targets[run.seat_of(role) as usize] }
    }

    /// Writes the end value of the action that a branch has ended, if any, and carries out its next
    /// operation. `None` means the same as [`Flow::Yield`], and lets `?` leave when the run is gone
    /// or paused, or the branch is not due.
    #[inline]
    fn operate(&mut self, handle: ChainHandle, number: u32, host: &mut H) -> Option<Flow<H>> {
        let (index, beat) = (handle.index, self.beat);
        let run = self.runs.get(handle).filter(|run| !run.clock.paused)?;
        let spent = run.spent.in_beat(beat.number);
        // Once the limit has deferred one branch, the run's other branches must wait too, even for
        // operations that do not count. Otherwise they would overtake it.
        if spent > MAX_ACTIONS_PER_STEP || !run.branches[number].is_due() {
            return None;
        }
        if !host.exists(run.target) {
            return Some(Flow::Lost);
        }
        if let BranchState::Ended { pool, value } = run.branches[number].state
            && let Some(flow) = self.end_action(index, number, (pool, &value), host)
        {
            return Some(flow);
        }

        let run = &mut self.runs.all[index];
        let due = Due::of_run(run, index, beat.ahead);
        let (ops, branch) = (run.ops.as_deref()?, &mut run.branches[number]);
        let (op, began) = (&ops[branch.next as usize], branch.time);
        if matches!(op, Op::Move { .. } | Op::Wait { .. } | Op::Call(..)) {
            run.spent = WorkDone { beat: beat.number, actions: spent + 1 };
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
                    (after, BranchState::Forked { left: branches.len() as u32 });
                for &(branch, next) in branches {
                    run.branches[branch] = Branch { time: began, next, ..Branch::READY };
                    self.agenda.add(Some(Due { time: began, next, branch, ..due }));
                }
                return None;
            }
            Op::Join { parent } => {
                branch.state = BranchState::Unused;
                let joined = &mut run.branches[parent];
                let BranchState::Forked { left } = joined.state else { return None };
                joined.time = joined.time.max(began);
                joined.state = if left == 1 {
                    BranchState::Ready
                } else {
                    BranchState::Forked { left: left - 1 }
                };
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
        self.agenda.add(Due::new(&self.runs.all[index], index, number, beat.moment));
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
                self.runs.all[index].branches[number].state = BranchState::Ready;
                self.layers.settle(&self.tracks, used.track, host);
                return None;
            }
            let is_own = outlet == run.seat;
            let target = if is_own { run.target } else { self.tracks.targets[outlet as usize] };
            if !self.pools.get(pool).write(host, target, value) && is_own {
                return Some(Flow::Lost);
            }
            if let Some(used) = used {
                self.tracks.all[used.track].ended = (serial, self.beat.ahead);
                self.release(index, number);
            }
        }
        self.runs.all[index].branches[number].state = BranchState::Ready;
        flow
    }

    /// Finds the start and the outlet of the move that a branch is about to make, unless its target lacks the property.
    #[inline]
    fn lay_out_move(&mut self, index: u32, number: u32, host: &mut H) -> Option<()> {
        let run = &self.runs.all[index];
        let next = run.branches[number].next as usize;
        let &Op::Move { ref gesture, role, track, saving, stack, undoes } =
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
            saving == Saving::Push || saving == Saving::None && gesture.what.mode() != Mode::Set;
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
                // A plain move takes over what ended additive moves have left on the track. The way back of a
                // ping-pong cannot, since it starts from a saved value, so there those offsets stay on top.
                if saving != Saving::Pop {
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
        match saving {
            Saving::None => {}
            Saving::Push => run.stacks[stack as usize].extend([found, start]),
            Saving::Pop => start = run.stacks[stack as usize].pop()?,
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
        let (branch, elapsed) = (&run.branches[number], run.clock.at(self.beat.now) - began as f64);
        let is_playing = !run.finishing && duration > 0 && elapsed + 0.5 < duration as f64;
        let timing = RowTiming {
            done: is_playing.then_some(elapsed.clamp(0.0, f64::MAX)),
            rate: run.clock.rate(),
            tag: RowTag::new(handle.index, number),
            outlet: branch.outlet,
            ..RowTiming::bare(duration)
        };
        let (begun, offset) = match run.present_op(branch) {
            Some(Op::Move { gesture, .. }) if is_move => {
                let timing = RowTiming {
                    backwards: gesture.backwards,
                    is_additive: gesture.manner.is_additive,
                    ..timing
                };
                let begun =
                    gesture.what.play(&mut self.pools, &branch.start, &gesture.ease, &timing);
                (begun, timing.is_additive.then_some(timing.outlet))
            }
            op => {
                if is_playing && matches!(op, Some(Op::Wait { update: Some(_), .. })) {
                    self.watches.push(Watch { handle, next: branch.next, branch: number });
                }
                (self.pools.wait(&timing), None)
            }
        };
        let branch = &mut self.runs.all[handle.index].branches[number];
        branch.time = if duration == ENDLESS { began } else { began.saturating_add(duration) };
        match begun {
            Ok(Begun::Playing(row)) => branch.state = BranchState::Playing { row },
            Ok(Begun::Over { pool, value }) => branch.state = BranchState::Ended { pool, value },
            Err(error) => {
                self.release(handle.index, number);
                self.runs.all[handle.index].branches[number].state = BranchState::Ready;
                if let Some(offset) = offset {
                    self.layers.end(&self.tracks, offset, None);
                }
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
