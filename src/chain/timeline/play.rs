//! Moving a timeline's playhead, and running the hooks that it crosses.

use std::sync::Arc;

use super::cues::{Cue, CueAction};
use super::reel::Reel;
use super::warp::REWOUND;
use crate::EventKind;
use crate::chain::action::HookCall;
use crate::chain::agenda::Due;
use crate::chain::clock::RunClock;
use crate::chain::hooks::Guard;
use crate::chain::runs::WorkDone;
use crate::chain::slab::NONE;
use crate::chain::{ChainHandle, Chains, Host, MAX_ACTIONS_PER_STEP};

/// A hook counts as this many other cues, towards the limit on a step's work.
const HOOK_COST: u32 = 128;

impl<H: Host> Chains<H> {
    /// Drops the reels that have ended, and puts those that have something due in this step on the agenda.
    pub(in crate::chain) fn wake_reels(&mut self) {
        let Self { reels, runs, agenda, beat, .. } = self;
        if reels.gone * 4 > reels.all.len() {
            for reel in reels.all.extract_if(.., |reel| reel.index == NONE) {
                reels.spare.keep(reel);
            }
            (0..).zip(&reels.all).for_each(|(number, reel)| runs.all[reel.index].reel = number);
            reels.gone = 0;
            if reels.all.is_empty() {
                reels.batcher.tidy();
            }
        }
        if reels.due <= beat.now {
            reels.due = f64::INFINITY;
            for reel in &reels.all {
                if reel.due <= beat.now {
                    agenda.add(Some(Due::of_run(
                        &runs.all[reel.index],
                        reel.index,
                        reel.due as i64,
                    )));
                } else if reel.due < reels.due {
                    reels.due = reel.due;
                }
            }
        }
    }

    pub(in crate::chain) fn remove_reel(&mut self, index: u32) {
        let reel = &mut self.reels.all[self.runs.all[index].reel as usize];
        (reel.index, reel.rate, reel.due) = (NONE, 0.0, f64::INFINITY);
        for overlay in reel.playback.overlays.drain(..).filter(|overlay| overlay.offset != NONE) {
            self.layers.end(&self.tracks, overlay.offset, Some(&overlay.lasting));
        }
        self.reels.gone += 1;
    }

    /// Gives a timeline a clock that is rebased to the present moment or later.
    pub(in crate::chain) fn retime_reel(&mut self, handle: ChainHandle, mut clock: RunClock) {
        let run = &mut self.runs.all[handle.index];
        let reel = &mut self.reels.all[run.reel as usize];
        let least = if clock.unpaused_rate > 0.0 { 0.0 } else { REWOUND };
        let base = if reel.playback.has_arrived { run.clock.base } else { clock.base };
        clock.base = base.clamp(least, reel.playback.warp.end);
        reel.playback.has_arrived &= (clock.unpaused_rate < 0.0) == (run.clock.unpaused_rate < 0.0);
        (run.clock, run.epoch) = (clock, run.epoch.wrapping_add(1));
        (reel.rate, reel.due) = (0.0, f64::INFINITY);
        self.wake_soon(handle);
    }

    /// Carries out all that is due for a timeline at the present moment, and has it woken when more is.
    pub(in crate::chain) fn advance_reel(&mut self, handle: ChainHandle, host: &mut H) {
        let Guard(chains, _) = &mut Guard(self, handle);
        let (index, number) = (handle.index, chains.runs.all[handle.index].reel as usize);
        // A new epoch makes any other agenda entries for this timeline void, so that it is not advanced twice.
        let epoch = chains.runs.all[index].epoch.wrapping_add(1);
        chains.runs.all[index].epoch = epoch;
        // A panic in the host may have left older values waiting, which must not be written after newer ones.
        chains.reels.batcher.flush(host);
        chains.lift_for_reel(number, host);
        if !chains.reels.all[number].playback.is_laid_out
            && let Err(error) = chains.lay_out_reel(number, host)
        {
            return chains.fail(handle, error);
        }
        while chains.cross_cue(handle, number, host)
            && chains.runs.get(handle).is_some_and(|run| run.epoch == epoch)
        {}
    }

    /// Does the next thing that a timeline has to do, if that is due. Returns whether there may be more.
    fn cross_cue(&mut self, handle: ChainHandle, number: usize, host: &mut H) -> bool {
        let (index, beat) = (handle.index, self.beat);
        let (run, reel) = (&mut self.runs.all[index], &mut self.reels.all[number]);
        if !host.exists(run.target) {
            self.lose(index, host);
            return false;
        }
        let (playback, clock) = (&mut *reel.playback, run.clock);
        let rate = if playback.has_arrived { 0.0 } else { f64::from(clock.rate()) };
        (reel.base_moment, reel.base, reel.rate, reel.due) =
            (clock.base_moment, clock.base, rate, f64::INFINITY);
        if std::mem::take(&mut playback.has_jumped) {
            self.show_reel(number, clock.base, host);
            // Between steps, what is due there must wait for the next.
            let waits = std::mem::take(&mut self.reels.all[number].playback.jumped_between_steps);
            if waits {
                self.reels.wake_at(number, beat.now);
            }
            return !waits;
        }
        if run.finishing && rate > 0.0 && playback.warp.end == f64::INFINITY {
            let least = playback.values.score.cues.lap_of(playback.cursor);
            playback.warp.cut_short(clock.at(beat.present()), least);
        }

        let backwards = playback.seeking.map_or(rate < 0.0, |(_, backwards)| backwards);
        let cues = &playback.values.score.cues;
        let next = playback
            .cursor
            .checked_sub(backwards.into())
            .and_then(|next| cues.get(next, &playback.warp));
        let next = match playback.seeking {
            Some((to, _)) => {
                let next = next.filter(|(cue, _)| to == 0.0 || (cue.time > to) == backwards);
                let time = next.map_or(to, |(cue, _)| cue.time);
                (run.clock.base, run.clock.base_moment) =
                    (time, clock.not_before_base(beat.present()));
                let Some(next) = next else {
                    playback.seeking = None;
                    self.show_if_moved(number, to, host);
                    self.note_update(number);
                    return true;
                };
                next
            }
            None if rate == 0.0 => {
                self.show_if_moved(number, clock.base, host);
                self.runs.all[index].finishing = false;
                return false;
            }
            None => {
                let time = next
                    .map_or(if backwards { 0.0 } else { playback.warp.end }, |(cue, _)| cue.time);
                let moment = clock.due(time);
                if moment > beat.now && !run.finishing {
                    self.reels.wake_at(number, moment);
                    return false;
                }
                if moment as i64 > beat.ahead {
                    self.agenda.add(Some(Due::of_run(run, index, moment as i64)));
                    return false;
                }
                let Some(next) = next else {
                    self.arrive(index, number, backwards, host);
                    return false;
                };
                next
            }
        };

        let spent = run.spent.in_beat(beat.number);
        if spent / HOOK_COST >= MAX_ACTIONS_PER_STEP + 2 * cues.lap.len() as u32 {
            self.deferred.push(handle);
            return false;
        }
        run.spent = WorkDone {
            beat: beat.number,
            actions: spent + if next.0.is_hook() { HOOK_COST } else { 1 },
        };
        self.carry_out(handle, number, next, backwards, host)
    }

    /// Moves the cursor past a cue and carries it out. Before the hooks at the end that it is heading for, it
    /// writes the timeline's final values. Returns whether the caller may go on with the run.
    fn carry_out(
        &mut self,
        handle: ChainHandle,
        number: usize,
        (cue, is_in_lap): (Cue, bool),
        backwards: bool,
        host: &mut H,
    ) -> bool {
        let playback = &self.reels.all[number].playback;
        let is_at_head =
            playback.cursor < playback.values.score.cues.head.len() as u128 + u128::from(backwards);
        if !is_in_lap && is_at_head == backwards {
            self.show_if_moved(number, if backwards { REWOUND } else { cue.time }, host);
        }
        let playback = &mut *self.reels.all[number].playback;
        playback.cursor = if backwards { playback.cursor - 1 } else { playback.cursor + 1 };
        let backwards = backwards != cue.is_mirrored;
        match cue.action {
            _ if !cue.ways[usize::from(backwards)] => true,
            CueAction::Hook { hook, role, fraction } => {
                let hook = Arc::clone(&playback.values.score.hooks[hook as usize]);
                let target = playback.targets[role as usize];
                self.run_hook(
                    &hook,
                    HookCall { handle, target, fraction, is_heading_back: backwards },
                    host,
                )
            }
            CueAction::Edge { leaf: index } => {
                let (values, leaf) =
                    (&playback.values, &playback.values.score.leaves[index as usize]);
                let track = leaf.track;
                if values.entries[track as usize].is_some() {
                    let value = if backwards {
                        values.outsets[index as usize].found
                    } else {
                        values.of_leaf(&mut self.pools, index, f64::INFINITY)
                    };
                    leaf.gesture.what.write(host, playback.targets[leaf.role as usize], &value);
                    playback.mark_stale(track);
                    playback.edges[track as usize] = Some(value);
                    let reel = &mut self.reels.all[number];
                    (reel.calm.times, reel.simple_length) = ([0.0; 2], 0.0);
                }
                true
            }
        }
    }

    /// As [`Self::show_reel`], but it does not write over what a hook has just done at the same time.
    fn show_if_moved(&mut self, number: usize, playhead: f64, host: &mut H) {
        let Reel { shown, playback, .. } = &self.reels.all[number];
        if playback.warp.inner(playhead) != *shown || !playback.stale.is_empty() {
            self.show_reel(number, playhead, host);
        }
    }

    fn arrive(&mut self, index: u32, number: usize, backwards: bool, host: &mut H) {
        let end = if backwards { REWOUND } else { self.reels.all[number].playback.warp.end };
        self.show_if_moved(number, end, host);
        let (run, reel) = (&mut self.runs.all[index], &mut self.reels.all[number]);
        if !reel.playback.holds {
            return self.remove(index, EventKind::Finished);
        }
        (run.clock.base, run.clock.base_moment, run.finishing) = (end, self.beat.present(), false);
        (reel.playback.has_arrived, reel.rate) = (true, 0.0);
        self.report(index, EventKind::Arrived);
    }

    /// Runs the update hooks of the timelines that have moved, for what each is in the middle of.
    pub(in crate::chain) fn run_reel_updates(&mut self, host: &mut H) {
        let mut updating = std::mem::take(&mut self.reels.updating);
        updating.sort_unstable();
        updating.dedup();
        for handle in updating.drain(..) {
            let mut rank = 0;
            while let Some(run) = self.runs.peek(handle)
                && let Reel { shown, playback, .. } = &self.reels.all[run.reel as usize]
                && let Some(&update) = playback.values.score.updates.get(rank)
            {
                rank += 1;
                let (score, [start, end]) = (&playback.values.score, update.times);
                let playhead =
                    if playback.has_arrived { run.clock.base } else { run.clock.at(self.beat.now) };
                let time = update.warp.map_or(playhead, |warp| score.time_in(warp, *shown));
                if start <= time && time < end {
                    let (hook, target) = (
                        Arc::clone(&score.hooks[update.hook as usize]),
                        playback.targets[update.role as usize],
                    );
                    let fraction = ((time - start) / (end - start)) as f32;
                    let is_heading_back = run.clock.unpaused_rate < 0.0;
                    if !self.run_hook(
                        &hook,
                        HookCall { handle, target, fraction, is_heading_back },
                        host,
                    ) {
                        return;
                    }
                }
            }
        }
        if self.reels.updating.is_empty() {
            self.reels.updating = updating;
        }
    }
}
