//! A chain as it is played: a flat list of operations, which many runs share.
//!
//! A run has a *branch* for each action that can be playing at once, and a branch's position is one
//! index into the list. So playing needs no call stack and no recursion.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::action::{Action, ENDLESS, Hook, Kind, Trigger};
use super::cast::Roles;
use super::moves::{Gesture, Move};
use super::property::PropertyId;
use super::shape::Mode;
use super::{Error, Host};

/// What a move does with its stack of saved values. A ping-pong must come back to the very values
/// that it began from, so its moves save them on the way out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Saving {
    /// The move is in no ping-pong, or is additive.
    None,
    /// On the way out, the move pushes the property's value and then the start of its course.
    Push,
    /// On the way back, the move pops that start. The restore after it pops the property's value.
    Pop,
}

/// Each `role` says which of the run's [targets](super::cast) an operation is about.
pub(super) enum Op<H: Host> {
    Move {
        gesture: Gesture<H>,
        role: u32,
        /// Which of the program's tracks it is on.
        track: u32,
        saving: Saving,
        /// Which of the run's stacks of saved values is this move's.
        stack: u32,
        /// Whether it is a reversed `by`, which pushes its start for the restore after it.
        undoes: bool,
    },
    /// A move that plays backwards can miss the value that it should return to, through rounding or
    /// an ease that does not start at 0. This follows it, pops the saved value and writes that.
    Restore { what: Arc<dyn Move<H>>, role: u32, stack: u32 },
    /// Lets time pass. `update` runs in each step of the wait, and at its end unless it is endless.
    Wait { duration: u64, update: Option<(Hook<H>, u32)> },
    /// Runs the hook, for a role and with this as its [`fraction`](super::Context::fraction).
    Call(Hook<H>, u32, f32),
    /// Starts other branches, and goes on from `after` once all of them have joined.
    Fork {
        /// Each branch's number and first operation.
        branches: Box<[(u32, u32)]>,
        after: u32,
    },
    /// Ends a forked branch. The last to end lets `parent` go on.
    Join { parent: u32 },
    /// Goes back to `body` until it has been played `times`.
    Repeat { body: u32, times: u32, counter: u32 },
    /// Goes back to `body` unless the run is finishing.
    Forever { body: u32 },
    /// Ends the run. It holds the whole chain's duration in ticks, for `Chains::duration`.
    End(u64),
}

/// A property of one role, that a program has plain moves on or additive ones.
#[derive(Clone, Copy)]
pub(super) struct ProgramTrack {
    pub role: u32,
    pub property: PropertyId,
    pub is_additive: bool,
    pub keeps_velocity: bool,
}

pub(super) struct Program<H: Host> {
    pub ops: Arc<[Op<H>]>,
    pub tracks: SmallVec<[ProgramTrack; 1]>,
    /// Whether a run of it can skip claiming its tracks while no other run is on them. It can if no two of its own
    /// moves can overlap on one track, and none is additive or keeps a velocity.
    pub can_be_alone: bool,
    /// How many branches, repeat counters and stacks of saved values a run needs.
    pub branches: u32,
    pub counters: u32,
    pub stacks: u32,
}

/// A program in the making. Each method that adds an action returns the lowest branch number above
/// all that the action uses, so that an action beside it can take the numbers from there on.
struct Compiler<H: Host> {
    ops: SmallVec<[Op<H>; 4]>,
    tracks: SmallVec<[ProgramTrack; 1]>,
    track_numbers: HashMap<(u32, PropertyId, bool), u32>,
    branches: u32,
    counters: u32,
    stacks: u32,
}

/// What an action inherits from the actions around it.
#[derive(Clone, Copy)]
struct Scope {
    /// The branch that plays the action.
    branch: u32,
    /// The lowest branch number that the action may use if it forks.
    spare: u32,
    /// The stack of the action's first move. Moves are numbered in the order that they were written
    /// in, so a move has the same stack forwards and backwards.
    stack: u32,
    backwards: bool,
    saving: Saving,
    roles: Roles,
}

impl<H: Host> Program<H> {
    pub fn new(actions: &[Action<H>]) -> Result<Self, Error> {
        let (ops, tracks, track_numbers, roles) = Default::default();
        let mut compiler =
            Compiler { ops, tracks, track_numbers, branches: 1, counters: 0, stacks: 0 };
        let scope =
            Scope { branch: 0, spare: 1, stack: 0, backwards: false, saving: Saving::None, roles };
        compiler.sequence(actions, scope)?;
        compiler.ops.push(Op::End(Action::total(actions)));
        let Compiler { ops, tracks, branches, counters, stacks, .. } = compiler;
        let moves = ops.iter().filter(|op| matches!(op, Op::Move { .. })).count();
        let can_be_alone = (branches == 1 || moves == tracks.len())
            && !tracks.iter().any(|track| track.is_additive || track.keeps_velocity);
        // With a length that is known in advance, this allocates once.
        let mut parts = ops.into_iter();
        let ops = (0..parts.len()).map(|_| parts.next().unwrap_or(Op::End(0))).collect();
        Ok(Self { ops, tracks, can_be_alone, branches, counters, stacks })
    }
}

impl<H: Host> Compiler<H> {
    fn here(&self) -> u32 {
        self.ops.len() as u32
    }

    /// Adds an action with its hooks. Each update hook is a wait as long as the action, on a branch
    /// beside it.
    fn action(&mut self, action: &Action<H>, scope: Scope) -> Result<u32, Error> {
        let (hooks, role) = (|trigger| action.hooks(trigger).cloned(), scope.roles.own);
        self.ops.extend(hooks(Trigger::Start).map(|hook| Op::Call(hook, role, 0.0)));
        let updates: Vec<_> = hooks(Trigger::Update).collect();
        let spare = self.fork(1 + updates.len(), scope, |compiler, index, scope| {
            match index.checked_sub(1) {
                None => {
                    let spare = compiler.bare(action, scope)?;
                    // An update hook's last call comes at the end of its wait, but an endless wait
                    // has no end to time. So those calls follow the action, for when it is finished.
                    let last = updates.iter().filter(|_| action.duration == ENDLESS);
                    compiler.ops.extend(last.map(|hook| Op::Call(Arc::clone(hook), role, 1.0)));
                    Ok(spare)
                }
                Some(index) => {
                    compiler.ops.push(Op::Wait {
                        duration: action.duration,
                        update: Some((Arc::clone(&updates[index]), role)),
                    });
                    Ok(scope.spare)
                }
            }
        })?;
        self.ops.extend(hooks(Trigger::Complete).map(|hook| Op::Call(hook, role, 1.0)));
        Ok(spare)
    }

    /// Adds an action without its hooks.
    fn bare(&mut self, action: &Action<H>, scope: Scope) -> Result<u32, Error> {
        let duration = action.duration;
        match &action.kind {
            &Kind::Moves { ref moves, ref ease, manner, .. } => {
                self.fork(moves.len(), scope, |compiler, index, scope| {
                    let (what, ease) = (Arc::clone(&moves[index]), ease.clone());
                    let gesture =
                        Gesture { what, ease, duration, backwards: scope.backwards, manner };
                    compiler.add_move(gesture, Scope { stack: scope.stack + index as u32, ..scope })
                })
            }
            Kind::Recast(action, roles) => {
                self.action(action, Scope { roles: scope.roles.within(*roles), ..scope })
            }
            Kind::Delay => Ok(self.add(Op::Wait { duration, update: None }, scope)),
            Kind::Call(hook) => {
                Ok(self.add(Op::Call(Arc::clone(hook), scope.roles.own, 1.0), scope))
            }
            Kind::Sequence(actions) => self.sequence(actions, scope),
            Kind::Parallel(actions) => {
                let stacks = Self::stacks(actions, scope);
                self.fork(actions.len(), scope, |compiler, index, scope| {
                    // Parts that start together must end together when played backwards, so the
                    // shorter ones wait first.
                    let wait = duration - actions[index].duration;
                    if scope.backwards && wait > 0 {
                        compiler.ops.push(Op::Wait { duration: wait, update: None });
                    }
                    compiler.action(&actions[index], Scope { stack: stacks[index], ..scope })
                })
            }
            Kind::Repeat(_, Some(0)) => Ok(scope.spare),
            Kind::Repeat(action, times) => {
                let (body, spare) = (self.here(), self.action(action, scope)?);
                match *times {
                    None => self.ops.push(Op::Forever { body }),
                    // A loop with an empty body begins no action, so the limit on actions per step
                    // would never interrupt it. It is left out.
                    Some(_) if body == self.here() => {}
                    Some(times) => {
                        self.ops.push(Op::Repeat { body, times, counter: self.counters });
                        self.counters += 1;
                    }
                }
                Ok(spare)
            }
            Kind::PingPong(action) => {
                self.action(action, Scope { backwards: false, saving: Saving::Push, ..scope })?;
                self.action(action, Scope { backwards: true, saving: Saving::Pop, ..scope })
            }
            Kind::Reverse(action) => {
                self.action(action, Scope { backwards: !scope.backwards, ..scope })
            }
        }
    }

    fn add(&mut self, op: Op<H>, scope: Scope) -> u32 {
        self.ops.push(op);
        scope.spare
    }

    fn add_move(&mut self, gesture: Gesture<H>, scope: Scope) -> Result<u32, Error> {
        let (Scope { stack, roles: Roles { own: role, .. }, .. }, manner) = (scope, gesture.manner);
        let what = &gesture.what;
        let saving = if manner.is_additive { Saving::None } else { scope.saving };
        gesture.check(saving == Saving::Pop)?;
        let undoes = gesture.backwards
            && saving != Saving::Pop
            && what.mode() == Mode::By
            && !manner.is_additive;

        let (property, is_additive) = (what.property(), manner.is_additive);
        let track = self.track(ProgramTrack { role, property, is_additive, keeps_velocity: false });
        self.tracks[track as usize].keeps_velocity |= manner.keeps_velocity;
        let restored = (undoes || saving == Saving::Pop).then(|| Arc::clone(what));
        self.ops.push(Op::Move { gesture, role, track, saving, stack, undoes });
        if let Some(what) = restored {
            self.ops.push(Op::Restore { what, role, stack });
            self.stacks = self.stacks.max(stack + 1);
        }
        Ok(scope.spare)
    }

    /// The number of a track, which is added if it is new.
    fn track(&mut self, track: ProgramTrack) -> u32 {
        let key = |track: &ProgramTrack| (track.role, track.property, track.is_additive);
        let next = self.tracks.len() as u32;
        // The first is not in the map, which a program with no other then never allocates.
        let number = match self.tracks.first() {
            Some(first) if key(first) != key(&track) => {
                *self.track_numbers.entry(key(&track)).or_insert(next)
            }
            _ => 0,
        };
        if number == next {
            self.tracks.push(track);
        }
        number
    }

    /// The stack of each action's first move.
    fn stacks(actions: &[Action<H>], scope: Scope) -> SmallVec<[u32; 4]> {
        let first = |next: &mut u32, action: &Action<H>| {
            Some(std::mem::replace(next, *next + action.bulk.moves as u32))
        };
        actions.iter().scan(scope.stack, first).collect()
    }

    fn sequence(&mut self, actions: &[Action<H>], scope: Scope) -> Result<u32, Error> {
        let mut order: SmallVec<[_; 4]> =
            actions.iter().zip(Self::stacks(actions, scope)).collect();
        if scope.backwards {
            order.reverse();
        }
        order.into_iter().try_fold(scope.spare, |spare, (action, stack)| {
            Ok(spare.max(self.action(action, Scope { stack, ..scope })?))
        })
    }

    /// Adds `count` parts that play at once, each on a branch of its own. `add_part` adds the part
    /// with a given index. A single part stays on the present branch, and empty parts are left out.
    fn fork(
        &mut self,
        count: usize,
        scope: Scope,
        mut add_part: impl FnMut(&mut Self, usize, Scope) -> Result<u32, Error>,
    ) -> Result<u32, Error> {
        if count == 1 {
            return add_part(self, 0, scope);
        }
        let (fork, mut spare, mut branches) = (self.ops.len(), scope.spare, Vec::new());
        // A placeholder for the fork, whose branches are not known yet.
        self.ops.push(Op::End(0));
        for index in 0..count {
            let (branch, start) = (spare, self.here());
            spare = add_part(self, index, Scope { branch, spare: branch + 1, ..scope })?;
            if self.here() > start {
                branches.push((branch, start));
                self.ops.push(Op::Join { parent: scope.branch });
            }
        }
        if branches.is_empty() {
            self.ops.pop();
        } else {
            self.ops[fork] = Op::Fork { branches: branches.into(), after: self.here() };
        }
        self.branches = self.branches.max(spare);
        Ok(spare)
    }
}
