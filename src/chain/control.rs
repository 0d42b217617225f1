//! Stopping and steering chains, and timelines with them.

use std::sync::Arc;

use super::action::ENDLESS;
use super::branch::BranchState;
use super::builder::seconds;
use super::clock::RunClock;
use super::ended::Ended;
use super::program::Op;
use super::shape::Mode;
use super::slab::NONE;
use super::{ChainHandle, Chains, Error, Host, SECOND};
use crate::{EventKind, Handle, Tweens};

/// Which chains and timelines a call is about. A [`ChainHandle`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Select<T> {
    /// That one, if it is still running.
    Chain(ChainHandle),
    /// Those with this [tag](super::Chain::tag). It costs in proportion to them, unless it is 0.
    Tag(u64),
    /// Those whose own target this is. It costs in proportion to them.
    Target(T),
    /// All that are running now.
    All,
    /// Those with this own target and this tag. It costs in proportion to the target's.
    TargetAndTag(T, u64),
}

impl<T> From<ChainHandle> for Select<T> {
    fn from(handle: ChainHandle) -> Self {
        Self::Chain(handle)
    }
}

impl<H: Host> Chains<H> {
    /// The indices of the runs that are selected.
    pub(super) fn selected(&self, select: Select<H::Target>) -> impl Iterator<Item = u32> {
        // One iterator type must serve every selection, so it joins three sources of indices, of
        // which two are empty.
        let (one, list, scanned) = match select {
            Select::Chain(handle) => (self.runs.peek(handle).map(|_| handle.index), None, 0),
            Select::Target(target) | Select::TargetAndTag(target, _) => {
                (None, self.tracks.seat_of(target).map(|seat| seat.runs), 0)
            }
            Select::Tag(0) | Select::All => (None, None, self.runs.all.records.len() as u32),
            Select::Tag(tag) => (None, self.runs.by_tag.get(&tag).copied(), 0),
        };
        let is_selected = move |&index: &u32| {
            let run = &self.runs.all[index];
            run.serial != 0 && (select == Select::All || run.tag == 0)
        };
        let has_tag = move |&index: &u32| match select {
            Select::TargetAndTag(_, tag) => self.runs.all[index].tag == tag,
            _ => true,
        };
        let listed = self.runs.lists.runs(list.unwrap_or(NONE)).filter(has_tag);
        one.into_iter().chain(listed).chain((0..scanned).filter(is_selected))
    }

    /// Visits the index of each selected run, and counts them. `visit` may remove the run.
    pub(super) fn each(
        &mut self,
        select: Select<H::Target>,
        mut visit: impl FnMut(&mut Self, u32),
    ) -> usize {
        let mut indices = std::mem::take(&mut self.selection);
        indices.extend(self.selected(select));
        // In the order that they were started, so that where two timelines move one property, the later writes
        // last.
        indices.sort_unstable_by_key(|&index| self.runs.all[index].serial);
        let count = indices.len();
        for index in indices.drain(..) {
            visit(self, index);
        }
        self.selection = indices;
        count
    }

    /// How many of the selected chains are running, which includes those that are paused or that hold.
    #[must_use]
    pub fn running(&self, select: impl Into<Select<H::Target>>) -> usize {
        self.selected(select.into()).count()
    }

    /// The handle of the selected chain that was started last, if any is running.
    #[must_use]
    pub fn latest(&self, select: impl Into<Select<H::Target>>) -> Option<ChainHandle> {
        self.selected(select.into()).filter_map(|index| self.runs.handle(index)).max()
    }

    /// The seconds that it has played, which for a timeline is where its playhead is. `None` if it is not running.
    #[must_use]
    pub fn time(&self, handle: ChainHandle) -> Option<f64> {
        let run = self.runs.peek(handle)?;
        let time = run.clock.at(run.clock.not_before_base(self.beat.present()));
        Some((time / SECOND).clamp(0.0, self.duration(handle).unwrap_or(f64::INFINITY)))
    }

    /// The seconds that it takes in all, at a rate of 1. `None` if it is endless or not running.
    #[must_use]
    pub fn duration(&self, handle: ChainHandle) -> Option<f64> {
        let run = self.runs.peek(handle)?;
        seconds(match run.ops.as_deref() {
            Some(&[.., Op::End(ticks)]) => ticks,
            _ => self.reels.total(run.reel) as u64,
        })
    }

    /// Its [time](Chains::time) as a share of its [duration](Chains::duration), from 0 to 1.
    #[must_use]
    pub fn progress(&self, handle: ChainHandle) -> Option<f32> {
        let (time, duration) = (self.time(handle)?, self.duration(handle)?);
        Some(if duration > 0.0 { (time / duration) as f32 } else { 1.0 })
    }

    /// Its rate, whether it is paused or not. It is negative for a timeline that is reversed.
    #[must_use]
    pub fn rate(&self, handle: ChainHandle) -> Option<f32> {
        Some(self.runs.peek(handle)?.clock.unpaused_rate)
    }

    /// Ends chains where they are, and counts them. They write nothing more and run no more hooks. The next step
    /// takes away what is left of their [effects](super::Chain::effect).
    pub fn stop(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), |chains, index| chains.remove(index, EventKind::Stopped))
    }

    pub(super) fn report(&mut self, index: u32, kind: EventKind) {
        let run = &self.runs.all[index];
        let (handle, left_over) = (
            ChainHandle { serial: run.serial, index },
            (self.beat.now - self.beat.present()) / SECOND,
        );
        let (target, tag, heading_back) = (run.target, run.tag, run.clock.unpaused_rate < 0.0);
        self.ending.push(Ended { handle, target, tag, kind, left_over, heading_back });
    }

    pub(super) fn remove(&mut self, index: u32, kind: EventKind) {
        self.report(index, kind);
        if self.runs.all[index].is_timeline() {
            self.remove_reel(index);
        }
        for branch in 0..self.runs.all[index].branches.len() {
            self.release(index, branch);
            self.count_as_paused(index, branch, false);
            if let Some((own, gesture, _)) = self.runs.all[index].present_move(branch)
                && gesture.manner.is_additive
            {
                let (offset, stays) = (own.outlet, gesture.what.mode() != Mode::Effect);
                let value = self.value_of(index, branch).filter(|_| stays);
                self.layers.end(&self.tracks, offset, value.as_ref());
            }
            if let BranchState::Playing { row } = self.runs.all[index].branches[branch].state {
                self.pools.get(row.pool).remove(row.handle);
            }
        }
        self.runs.remove(&mut self.tracks, index);
    }

    /// Holds chains still, and counts them. They write nothing and run no hooks until resumed.
    ///
    /// In a hook, this and the other changes of pace take effect at the hook's own time within the step.
    pub fn pause(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), |chains, index| {
            chains.change_clock(index, |clock| clock.paused = true)
        })
    }

    /// Undoes [`Chains::pause`].
    pub fn resume(&mut self, select: impl Into<Select<H::Target>>) -> usize {
        self.each(select.into(), |chains, index| {
            chains.change_clock(index, |clock| clock.paused = false)
        })
    }

    /// Has chains play `rate` times as fast, and counts them. A timeline plays backwards at a negative rate, and one
    /// that was [reversed](Chains::reverse) does at any rate, until you [play](Chains::play) it.
    ///
    /// To slow or pause everything, including chains yet to start, it is cheaper to scale the steps.
    ///
    /// # Errors
    /// If `rate` is past [`MAX_FACTOR`](crate::limits::MAX_FACTOR), or is negative and not only for timelines.
    pub fn set_rate(
        &mut self,
        select: impl Into<Select<H::Target>>,
        rate: f32,
    ) -> Result<usize, Error> {
        // Has an empty pool check the rate, so that the limits and the error are the pools' own.
        Tweens::<f32>::new().set_rate(Handle::NULL, rate)?;
        let select = select.into();
        let is_for_timelines = || match select {
            Select::Chain(handle) => handle.is_timeline(),
            _ => {
                let mut runs = self.selected(select).peekable();
                runs.peek().is_some() && runs.all(|index| self.runs.all[index].is_timeline())
            }
        };
        if rate < 0.0 && !is_for_timelines() {
            return Err(Error::NegativeRate);
        }
        Ok(self.each(select, |chains, index| {
            chains.change_clock(index, |clock| {
                clock.unpaused_rate = if clock.is_reversed { -rate.abs() } else { rate } + 0.0;
            })
        }))
    }

    /// Changes a run's clock from the present moment on. One that is finishing has no more time to change.
    pub(super) fn change_clock(&mut self, index: u32, change: impl FnOnce(&mut RunClock)) {
        let run = &mut self.runs.all[index];
        let (old, handle) = (run.clock, ChainHandle { serial: run.serial, index });
        let mut clock = old;
        clock.rebase(self.beat.present());
        change(&mut clock);
        if run.finishing {
            return;
        }
        if handle.is_timeline() {
            return self.retime_reel(handle, clock);
        }
        if (clock.paused, clock.unpaused_rate) == (old.paused, old.unpaused_rate) {
            return;
        }
        (run.clock, run.epoch) = (clock, run.epoch.wrapping_add(1));
        for branch in 0..run.branches.len() {
            if self.in_hook && clock.paused && !old.paused {
                self.show_later(index, branch);
            }
            if clock.base_moment < self.beat.now {
                self.replay(handle, branch);
            }
            let Some(run) = self.runs.get(handle) else { return };
            if let BranchState::Playing { row } = run.branches[branch].state {
                self.pools.get(row.pool).set_rate(row, clock.rate());
            }
            if run.present_move(branch).is_some_and(|(_, gesture, _)| !gesture.manner.is_additive) {
                if clock.paused || old.paused {
                    self.mute(index, branch, clock.paused);
                    self.count_as_paused(index, branch, clock.paused);
                }
                if clock.paused { self.release(index, branch) } else { self.claim(index, branch) }
            }
        }
        self.wake_soon(handle);
    }

    /// Has the value that a branch's move has at the present moment written, once the hook has returned.
    fn show_later(&mut self, index: u32, branch: u32) {
        let Some(value) = self.value_of(index, branch) else { return };
        let Some((own, gesture, _)) = self.runs.all[index].present_move(branch) else { return };
        if gesture.manner.is_additive {
            self.layers.offsets[own.outlet].value = value;
        } else if self.holds_track(index, branch) {
            let target = self.tracks.targets[own.outlet as usize];
            self.to_show.push((Arc::clone(&gesture.what), target, value));
        }
    }

    /// Spawns a branch's row again after a hook has changed its run's rate or paused it.
    ///
    /// The pools have already stepped to the end of the step at the old rate, so the row is too far on, or has even
    /// ended. The new row is where the new clock puts it.
    fn replay(&mut self, handle: ChainHandle, number: u32) {
        let Some(run) = self.runs.get(handle) else { return };
        let branch = run.branches[number];
        let duration = match run.present_op(&branch) {
            Some(Op::Move { gesture, .. }) => gesture.duration,
            Some(&Op::Wait { duration, .. }) => duration,
            _ => branch.time,
        };
        match branch.state {
            BranchState::Playing { row } if duration != ENDLESS => {
                self.pools.get(row.pool).remove(row.handle)
            }
            BranchState::Ended { .. } if branch.time as f64 > run.clock.base + 0.5 => {}
            _ => return,
        }
        let is_move = run.present_move(number).is_some();
        let was_muted = is_move && branch.is_claiming && !self.holds_track(handle.index, number);
        if self.spawn_row(handle, number, [branch.time.saturating_sub(duration), duration], is_move)
            && was_muted
        {
            self.mute(handle.index, number, true);
        }
    }

    /// Has a run's due branches go on: in this beat if a hook is calling, and otherwise in the next step.
    pub(super) fn wake_soon(&mut self, handle: ChainHandle) {
        if self.in_hook && handle.serial <= self.beat.last_serial {
            self.wake(handle);
        } else if self.deferred.last() != Some(&handle) {
            self.deferred.push(handle);
        }
    }

    /// Plays what is left of chains at once, paused or not, and counts them. All their values and hooks come in
    /// the order that playing would give. An endless repeat ends with its present lap, and a timeline goes to
    /// the end that it is heading for.
    ///
    /// In a hook, that happens once the hook has returned, or in the next step for a chain that a
    /// hook has just started. The [limit](super::MAX_ACTIONS_PER_STEP) on the work of a step applies.
    pub fn finish(&mut self, select: impl Into<Select<H::Target>>, host: &mut H) -> usize {
        self.at_once(select.into(), host, |chains, index, _| {
            chains.change_clock(index, |clock| {
                clock.paused = false;
                clock.unpaused_rate =
                    if clock.unpaused_rate == 0.0 { 1.0 } else { clock.unpaused_rate };
            });
            let run = &mut chains.runs.all[index];
            if run.serial == 0 {
                return false;
            }
            (run.finishing, run.epoch) = (true, run.epoch.wrapping_add(1));
            for branch in 0..run.branches.len() {
                if let BranchState::Playing { row } = run.branches[branch].state {
                    let value = chains.pools.get(row.pool).finish(row);
                    run.branches[branch].state = BranchState::Ended { pool: row.pool, value };
                }
            }
            true
        })
    }

    /// Changes the selected runs, and then plays all that has fallen due by that, unless a hook is calling.
    /// `change` returns whether the run must be woken.
    pub(super) fn at_once(
        &mut self,
        select: Select<H::Target>,
        host: &mut H,
        mut change: impl FnMut(&mut Self, u32, &mut H) -> bool,
    ) -> usize {
        if !self.in_hook {
            self.begin_beat(self.beat.now);
        }
        let count = self.each(select, |chains, index| {
            match change(chains, index, host).then(|| chains.runs.handle(index)).flatten() {
                Some(handle) if handle.serial > chains.beat.last_serial => {
                    chains.deferred.push(handle)
                }
                Some(handle) => chains.wake(handle),
                None => {}
            }
        });
        if !self.in_hook {
            self.reels.flush(host);
            self.conclude(host);
        }
        count
    }
}
