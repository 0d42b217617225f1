//! Starting, reversing and seeking timelines.

use std::collections::HashMap;
use std::sync::Arc;

use super::at::{At, Base};
use super::builder::Timeline;
use super::score::Score;
use crate::chain::builder::ticks;
use crate::chain::{ChainHandle, Chains, Error, Host, Select};

impl<H: Host> Timeline<H> {
    /// Starts a run of the timeline. Like a chain, it starts playing with the next step.
    ///
    /// The next step, or a seek before that, reads every property that it moves from the host. From then on its
    /// values depend only on its playhead. It writes a property only while one of its moves there is under way, and
    /// then after any chain has, and after any timeline that was started earlier.
    ///
    /// # Errors
    /// The first mistake in building it, if there was one.
    pub fn start(&self, chains: &mut Chains<H>) -> Result<ChainHandle, Error> {
        let draft = self.draft.as_ref().map_err(Error::clone)?;
        let (target, others) = (self.cast.own.ok_or(Error::NoTarget)?, &self.cast.others);
        let compile = || {
            let mut firsts = HashMap::new();
            let roles = (0..).zip([&target].into_iter().chain(others));
            let same: Vec<u32> =
                roles.map(|(role, target)| *firsts.entry(target).or_insert(role)).collect();
            Score::new(draft, &same).map(Arc::new)
        };
        // Roles with one target share their tracks, so the score depends on which other role is its own target's.
        let double = others.iter().position(|&other| other == target).map(|role| role as u32);
        let score = match draft.score.get_or_init(|| (double, compile())) {
            (its_double, score) if *its_double == double => score.clone(),
            _ => compile(),
        }?;
        chains.check_room(1)?;
        let handle =
            chains.runs.insert(&mut chains.tracks, (target, self.tag), true, chains.beat.now);
        chains.runs.all[handle.index].reel =
            chains.reels.insert((handle.index, target), score, others, self.holds);
        chains.deferred.push(handle);
        Ok(handle)
    }
}

/// For timelines. A tag, a target or `All` selects only the timelines among its runs.
impl<H: Host> Chains<H> {
    /// Has timelines play forwards from where they are, even if they were paused, and counts them.
    ///
    /// # Errors
    /// If it is given a chain's handle.
    pub fn play(&mut self, select: impl Into<Select<H::Target>>) -> Result<usize, Error> {
        self.set_direction(select.into(), 1.0)
    }

    /// Has timelines play backwards from where they are, even if they were paused, and counts them. One that is
    /// going backwards already goes on. To reverse one after it has reached its end, have it [hold](Timeline::hold).
    ///
    /// # Errors
    /// If it is given a chain's handle.
    pub fn reverse(&mut self, select: impl Into<Select<H::Target>>) -> Result<usize, Error> {
        self.set_direction(select.into(), -1.0)
    }

    fn set_direction(&mut self, select: Select<H::Target>, sign: f32) -> Result<usize, Error> {
        let count = self.timelines(select)?.count();
        self.each(select, |chains, index| {
            if chains.runs.all[index].is_timeline() {
                chains.change_clock(index, |clock| {
                    let speed =
                        if clock.unpaused_rate == 0.0 { 1.0 } else { clock.unpaused_rate.abs() };
                    (clock.paused, clock.unpaused_rate) = (false, sign * speed);
                    clock.is_reversed = sign < 0.0;
                });
                // One that is there already arrives again, for whatever awaits that.
                chains.reels.all[chains.runs.all[index].reel as usize].playback.has_arrived = false;
            }
        });
        Ok(count)
    }

    fn timelines(&self, select: Select<H::Target>) -> Result<impl Iterator<Item = u32>, Error> {
        match select {
            Select::Chain(handle) if !handle.is_timeline() && self.runs.peek(handle).is_some() => {
                Err(Error::NotATimeline)
            }
            _ => Ok(self.selected(select).filter(|&index| self.runs.all[index].is_timeline())),
        }
    }

    /// Moves the playheads of timelines to a time, a label or [`At::END`], writes their values, and counts them.
    /// No hook runs. They go on playing from there, so pause one that you scrub.
    ///
    /// A hook at exactly that place is still ahead, so seeking to 0 starts a timeline again. The exception is the very
    /// end, whose hooks count as passed: to skip a scene and still run its `on_complete`, use [`Chains::finish`].
    ///
    /// In a hook, the values are written once the hook has returned.
    ///
    /// # Errors
    /// If it is given a chain's handle or a time that is out of range, or one of them lacks the label.
    pub fn seek<'a>(
        &mut self,
        select: impl Into<Select<H::Target>>,
        to: impl Into<At<'a>>,
        host: &mut H,
    ) -> Result<usize, Error> {
        self.move_playheads(select.into(), to.into(), false, host)
    }

    /// As [`Chains::seek`], and runs the hooks on the way, in order. It ends past those at exactly that place,
    /// unless that is 0.
    ///
    /// # Errors
    /// As for [`Chains::seek`].
    pub fn seek_with_hooks<'a>(
        &mut self,
        select: impl Into<Select<H::Target>>,
        to: impl Into<At<'a>>,
        host: &mut H,
    ) -> Result<usize, Error> {
        self.move_playheads(select.into(), to.into(), true, host)
    }

    fn move_playheads(
        &mut self,
        select: Select<H::Target>,
        to: At<'_>,
        has_hooks: bool,
        host: &mut H,
    ) -> Result<usize, Error> {
        let offset = (ticks(to.offset.abs())? as f64).copysign(to.offset);
        let count = self
            .timelines(select)?
            .try_fold(0, |count, index| self.time_of_place(index, to.base).map(|_| count + 1))?;
        let is_alone = !self.in_hook && self.layers.laid() == 0;
        self.at_once(select, host, |chains, index, host| {
            let Ok(time) = chains.time_of_place(index, to.base) else { return false };
            if is_alone && chains.jump_simply(index, time + offset, host) {
                return false;
            }
            let run = &mut chains.runs.all[index];
            let (playback, clock) =
                (&mut *chains.reels.all[run.reel as usize].playback, &mut run.clock);
            let (time, present) =
                ((time + offset).clamp(0.0, playback.warp.end) + 0.0, chains.beat.present());
            let from = if playback.has_arrived {
                clock.base
            } else {
                clock.at(clock.not_before_base(present))
            };
            if has_hooks {
                playback.seeking =
                    Some((time, time == 0.0 || time < from.clamp(0.0, playback.warp.end)));
            } else {
                let is_behind = if clock.unpaused_rate < 0.0 {
                    time > 0.0
                } else {
                    time > 0.0 && time == playback.warp.end
                };
                playback.cursor = playback
                    .values
                    .score
                    .cues
                    .passed(&playback.warp, |cue| cue < time || cue == time && is_behind);
                (clock.base, clock.base_moment) = (time, clock.not_before_base(present));
                (playback.seeking, playback.has_jumped, playback.jumped_between_steps) =
                    (None, true, !chains.in_hook);
            }
            (playback.has_arrived, run.finishing, run.epoch) =
                (false, false, run.epoch.wrapping_add(1));
            true
        });
        Ok(count)
    }

    /// A shortcut for a simple timeline with no hooks, and a time within it. Returns whether it applied.
    fn jump_simply(&mut self, index: u32, time: f64, host: &mut H) -> bool {
        let (run, now) = (&mut self.runs.all[index], self.beat.now);
        let reel = &mut self.reels.all[run.reel as usize];
        let (playback, rate) = (&mut *reel.playback, f64::from(run.clock.rate()));
        let applies = reel.simple_length > 0.0
            && !playback.has_cues
            && !run.finishing
            && time < playback.warp.end;
        let Some(ramp) = playback.warp.ramp(time).filter(|_| applies && host.exists(run.target))
        else {
            return false;
        };
        let end = if rate < 0.0 { 0.0 } else { playback.warp.end };
        if !reel.show_simply(&mut self.reels.batcher, ramp.inner(time)) {
            return false;
        }
        (run.clock.base, run.clock.base_moment, reel.playback.has_arrived) = (time, now, false);
        (reel.ramp, reel.base, reel.base_moment, reel.rate) = (ramp, time, now, rate);
        self.reels.wake_at(run.reel as usize, run.clock.due(end));
        self.reels.batcher.flush_if_full(host);
        true
    }

    /// The time of a place on a timeline that is running.
    fn time_of_place(&self, index: u32, base: Base<'_>) -> Result<f64, Error> {
        let reel =
            self.reels.all.get(self.runs.all[index].reel as usize).ok_or(Error::NotATimeline)?;
        let (warp, score) = (&reel.playback.warp, &reel.playback.values.score);
        match base {
            Base::Start => Ok(0.0),
            Base::End if warp.end.is_finite() => Ok(warp.end),
            Base::End => Err(Error::NotInTimeline {
                what: "an endless timeline has no end to seek to: `finish` it",
            }),
            Base::Label(name) => {
                let time = *score.labels.get(name).ok_or_else(|| Error::no_such_label(name))?;
                Ok(warp.outer(0.0, warp.uneased(time as f64)))
            }
            Base::LastStart | Base::LastEnd => {
                Err(Error::NotInTimeline { what: "a seek goes to a time, a label or `At::END`" })
            }
        }
    }
}
