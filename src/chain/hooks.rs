//! Running hooks.

use super::action::{ENDLESS, Hook, HookCall};
use super::agenda::Watch;
use super::branch::BranchState;
use super::program::Op;
use super::runs::Run;
use super::{ChainHandle, Chains, Host};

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

impl<H: Host> Chains<H> {
    /// Runs a hook, unless its target has gone.
    ///
    /// Returns whether the caller may go on with the run. A hook holds `&mut Chains`, so it can swap
    /// in a different `Chains`, where `handle` means nothing. That one's `in_hook` is false.
    pub(super) fn run_hook(
        &mut self,
        hook: &Hook<H>,
        call: HookCall<H::Target>,
        host: &mut H,
    ) -> bool {
        if !host.exists(call.target) {
            return true;
        }
        self.in_hook = true;
        let guard = Guard(self, call.handle);
        hook(host, guard.0, call);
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
        let Self { runs, watches, beat, .. } = self;
        let now = beat.now;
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
                let target = self.target_of(handle.index, role);
                self.run_hook(
                    &hook,
                    HookCall { handle, target, fraction, is_heading_back: false },
                    host,
                );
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
    let branch = run.branches.peek(branch).filter(|branch| {
        branch.next == next && matches!(branch.state, BranchState::Playing { .. })
    })?;
    let Op::Wait { duration, update: Some(hook) } = run.ops.as_ref()?.get(next as usize - 1)?
    else {
        return None;
    };
    let left = (branch.time as f64 - run.clock.at(now)) / *duration as f64;
    Some((hook, if *duration == ENDLESS { 0.0 } else { (1.0 - left).clamp(0.0, 1.0) as f32 }))
}
