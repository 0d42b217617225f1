//! A chain as it is played: a flat list of operations, which many runs share.
//!
//! A run has a *thread* for each branch that can be playing at once, and a thread's place is one
//! index into the list. So playing needs no stack and no recursion.

use std::sync::Arc;

use super::action::{Action, ENDLESS, Hook, Kind, When};
use super::property::PropertyId;
use super::way::{Memory, Mode, Move};
use super::{Error, Host};
use crate::Ease;

pub(super) enum Op<H: Host> {
    Move {
        what: Arc<dyn Move<H>>,
        ease: Ease,
        duration: u64,
        backwards: bool,
        memory: Memory,
        stack: u32,
    },
    /// Pops a value and writes it. A move that plays backwards ends on `ease(0)` and on rounding, and
    /// this puts it exactly where it should be.
    Restore {
        what: Arc<dyn Move<H>>,
        stack: u32,
    },
    /// The hook runs each step of the wait, and at its end unless it is endless.
    Wait {
        duration: u64,
        update: Option<Hook<H>>,
    },
    /// The hook, and the fraction that it is told.
    Call(Hook<H>, f32),
    /// Starts each thread at its place, and goes on from `after` once all have joined.
    Fork {
        branches: Box<[(u32, u32)]>,
        after: u32,
    },
    Join {
        parent: u32,
    },
    /// Goes back to `body` until it has been played `times`.
    Repeat {
        body: u32,
        times: u32,
        counter: u32,
    },
    Forever {
        body: u32,
    },
    End,
}

pub(super) struct Program<H: Host> {
    pub ops: Arc<[Op<H>]>,
    /// Those that it moves, sorted.
    pub properties: Vec<PropertyId>,
    pub threads: u32,
    pub counters: u32,
    pub stacks: u32,
}

/// The properties that `ops` move, perhaps with repeats.
pub(super) fn properties<H: Host>(ops: &[Op<H>]) -> impl Iterator<Item = PropertyId> {
    ops.iter()
        .filter_map(|op| if let Op::Move { what, .. } = op { Some(what.property()) } else { None })
}

/// A program in the making.
struct Compiler<H: Host> {
    ops: Vec<Op<H>>,
    threads: u32,
    counters: u32,
    stacks: u32,
}

/// Where in the tree an action is.
#[derive(Clone, Copy)]
struct Setting {
    thread: u32,
    /// The first thread that is free for its branches.
    spare: u32,
    /// The stack of its first move, as written.
    stack: u32,
    backwards: bool,
    memory: Memory,
}

impl<H: Host> Program<H> {
    pub fn new(actions: &[Action<H>]) -> Result<Self, Error> {
        let mut compiler = Compiler { ops: Vec::new(), threads: 1, counters: 0, stacks: 0 };
        let setting =
            Setting { thread: 0, spare: 1, stack: 0, backwards: false, memory: Memory::None };
        compiler.sequence(actions, setting)?;
        compiler.ops.push(Op::End);
        let Compiler { ops, threads, counters, stacks } = compiler;
        let mut properties: Vec<_> = properties(&ops).collect();
        properties.sort_unstable();
        Ok(Self { ops: ops.into(), properties, threads, counters, stacks })
    }
}

impl<H: Host> Compiler<H> {
    fn here(&self) -> u32 {
        self.ops.len() as u32
    }

    /// These return the first thread above all that they use.
    fn action(&mut self, action: &Action<H>, setting: Setting) -> Result<u32, Error> {
        let hooks = |when| {
            action.hooks.iter().filter(move |hook| hook.0 == when).map(|hook| Arc::clone(&hook.1))
        };
        self.ops.extend(hooks(When::Start).map(|hook| Op::Call(hook, 0.0)));
        let updates: Vec<_> = hooks(When::Update).collect();
        let spare = self.fork(1 + updates.len(), setting, |program, branch, setting| {
            match branch.checked_sub(1) {
                None => {
                    let spare = program.bare(action, setting)?;
                    // Only finishing ends an endless action, and its waits cannot tell when that will be.
                    let last = updates.iter().filter(|_| action.duration == ENDLESS);
                    program.ops.extend(last.map(|hook| Op::Call(Arc::clone(hook), 1.0)));
                    Ok(spare)
                }
                Some(index) => {
                    program.ops.push(Op::Wait {
                        duration: action.duration,
                        update: Some(Arc::clone(&updates[index])),
                    });
                    Ok(setting.spare)
                }
            }
        })?;
        self.ops.extend(hooks(When::Complete).map(|hook| Op::Call(hook, 1.0)));
        Ok(spare)
    }

    /// An action without its hooks.
    fn bare(&mut self, action: &Action<H>, setting: Setting) -> Result<u32, Error> {
        let duration = action.duration;
        match &action.kind {
            Kind::Moves { moves, ease, .. } => {
                self.fork(moves.len(), setting, |program, index, setting| {
                    program.add_move(
                        &moves[index],
                        ease,
                        duration,
                        Setting { stack: setting.stack + index as u32, ..setting },
                    )
                })
            }
            Kind::Delay => Ok(self.add(Op::Wait { duration, update: None }, setting)),
            Kind::Call(hook) => Ok(self.add(Op::Call(Arc::clone(hook), 1.0), setting)),
            Kind::Sequence(actions) => self.sequence(actions, setting),
            Kind::Parallel(actions) => {
                let stacks = Self::stacks(actions, setting);
                self.fork(actions.len(), setting, |program, index, setting| {
                    // Backwards, the branches end together.
                    let wait = duration - actions[index].duration;
                    if setting.backwards && wait > 0 {
                        program.ops.push(Op::Wait { duration: wait, update: None });
                    }
                    program.action(&actions[index], Setting { stack: stacks[index], ..setting })
                })
            }
            Kind::Repeat(_, Some(0)) => Ok(setting.spare),
            Kind::Repeat(action, times) => {
                let (body, spare) = (self.here(), self.action(action, setting)?);
                match *times {
                    None => self.ops.push(Op::Forever { body }),
                    // An empty body would not count against the work of a step.
                    Some(_) if body == self.here() => {}
                    Some(times) => {
                        self.ops.push(Op::Repeat { body, times, counter: self.counters });
                        self.counters += 1;
                    }
                }
                Ok(spare)
            }
            Kind::PingPong(action) => {
                self.action(action, Setting { backwards: false, memory: Memory::Push, ..setting })?;
                self.action(action, Setting { backwards: true, memory: Memory::Pop, ..setting })
            }
            Kind::Reverse(action) => {
                self.action(action, Setting { backwards: !setting.backwards, ..setting })
            }
        }
    }

    fn add(&mut self, op: Op<H>, setting: Setting) -> u32 {
        self.ops.push(op);
        setting.spare
    }

    fn add_move(
        &mut self,
        what: &Arc<dyn Move<H>>,
        ease: &Ease,
        duration: u64,
        setting: Setting,
    ) -> Result<u32, Error> {
        let Setting { backwards, memory, stack, .. } = setting;
        let undoes = backwards && memory != Memory::Pop && what.mode().is_some();
        if undoes && what.mode() != Some(Mode::By) {
            return Err(Error::ReversedAbsolute);
        }
        self.ops.push(Op::Move {
            what: Arc::clone(what),
            ease: ease.clone(),
            duration,
            backwards,
            memory,
            stack,
        });
        if undoes || memory == Memory::Pop {
            self.ops.push(Op::Restore { what: Arc::clone(what), stack });
            self.stacks = self.stacks.max(stack + 1);
        }
        Ok(setting.spare)
    }

    /// The stack of each action's first move.
    fn stacks(actions: &[Action<H>], setting: Setting) -> Vec<u32> {
        let first = |next: &mut u32, action: &Action<H>| {
            Some(std::mem::replace(next, *next + action.bulk.moves as u32))
        };
        actions.iter().scan(setting.stack, first).collect()
    }

    fn sequence(&mut self, actions: &[Action<H>], setting: Setting) -> Result<u32, Error> {
        let mut order: Vec<_> = actions.iter().zip(Self::stacks(actions, setting)).collect();
        if setting.backwards {
            order.reverse();
        }
        order.into_iter().try_fold(setting.spare, |spare, (action, stack)| {
            Ok(spare.max(self.action(action, Setting { stack, ..setting })?))
        })
    }

    /// Has `branch` add each of `count` branches. One alone needs no thread, and empty ones are left out.
    fn fork(
        &mut self,
        count: usize,
        setting: Setting,
        mut branch: impl FnMut(&mut Self, usize, Setting) -> Result<u32, Error>,
    ) -> Result<u32, Error> {
        if count == 1 {
            return branch(self, 0, setting);
        }
        let (fork, mut spare, mut branches) = (self.ops.len(), setting.spare, Vec::new());
        self.ops.push(Op::End);
        for index in 0..count {
            let (thread, start) = (spare, self.here());
            spare = branch(self, index, Setting { thread, spare: thread + 1, ..setting })?;
            if self.here() > start {
                branches.push((thread, start));
                self.ops.push(Op::Join { parent: setting.thread });
            }
        }
        if branches.is_empty() {
            self.ops.pop();
        } else {
            self.ops[fork] = Op::Fork { branches: branches.into(), after: self.here() };
        }
        self.threads = self.threads.max(spare);
        Ok(spare)
    }
}
