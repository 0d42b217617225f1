//! The interpreter. A script fires bullets and changes its owner's course, and moves nothing itself.

use std::rc::Rc;
use std::slice;

use crate::course::{self, Change, Channel, Course};
use crate::document::{Amount, Basis, Command, Document, Link, Number};
use crate::expression::Variables;
use crate::fault::{Fault, Offset};

/// Bullets alive at once.
const MAX_BULLETS: usize = 100_000;
/// Commands and operations in one frame, over all scripts.
const MAX_WORK: usize = 2_000_000;
/// Actions that begin within one another with no wait between them.
const MAX_DEPTH: u32 = 1_000;
/// Unfinished actions and their parameters, over all scripts.
const MAX_HELD: usize = 2_000_000;
/// The magnitude of a direction, or of a speed or drift.
const MAX_AMOUNT: f64 = 1e9;

type Parameters = Rc<[f64]>;

/// What the scripts of one frame share.
pub struct Context<'a, 'd> {
    pub document: &'d Document,
    pub variables: &'a mut Variables,
    pub frame: i64,
    /// Bullets, with those in `fired`.
    pub alive: usize,
    /// Counts towards `MAX_WORK`.
    pub work: usize,
    /// Counts towards `MAX_HELD`.
    pub held: usize,
    pub fired: Vec<Fired<'d>>,
}

/// A bullet for the stage to spawn.
pub struct Fired<'d> {
    /// Its place in the document's list.
    pub bullet: usize,
    pub course: Course,
    pub script: Option<Script<'d>>,
}

/// The body or the bullet that a script runs on.
pub struct Owner<'a> {
    pub course: &'a mut Course,
    /// The direction to the player.
    pub aim: &'a dyn Fn() -> f64,
}

#[derive(PartialEq)]
pub enum Fate {
    Lives,
    Vanishes,
}

/// An action that has begun.
struct Call {
    action: usize,
    at: Offset,
    next_command: usize,
    /// Laps of a `repeat` after this one.
    laps_left: i64,
    parameters: Parameters,
    /// The script's clock when it began, and how many calls led to it at that same time.
    begun: i64,
    depth: u32,
}

pub struct Script<'d> {
    /// The bullet's actions that have yet to begin, and their parameters.
    queue: slice::Iter<'d, Link>,
    parameters: Parameters,
    /// The innermost is last.
    calls: Vec<Call>,
    /// The size of `calls`, as `MAX_HELD` counts it.
    held: usize,
    /// The frame that its waits add up to. Passing from one of a bullet's actions to the next takes a
    /// frame that this does not count, so the next wait is that much shorter.
    clock: i64,
    changes: [Option<Change>; 4],
    /// What a `sequence` fire adds to. Fires set them, and so do changes that are not `sequence`.
    last_direction: Option<f64>,
    last_speed: Option<f64>,
}

impl<'d> Script<'d> {
    fn new(actions: &'d [Link], parameters: Parameters, clock: i64) -> Self {
        Self {
            queue: actions.iter(),
            parameters,
            calls: Vec::new(),
            held: 0,
            clock,
            changes: [None; 4],
            last_direction: None,
            last_speed: None,
        }
    }

    pub fn top(action: &'d Link) -> Self {
        Self::new(slice::from_ref(action), Parameters::default(), 0)
    }

    pub fn is_finished(&self) -> bool {
        self.calls.is_empty() && self.queue.len() == 0 && self.changes.iter().all(Option::is_none)
    }

    /// Plays one frame.
    pub fn run(&mut self, owner: &mut Owner, context: &mut Context<'_, 'd>) -> Result<Fate, Fault> {
        for (channel, slot) in Channel::ALL.into_iter().zip(&mut self.changes) {
            if let Some(change) = *slot {
                owner.course.follow(channel, change, context.frame);
                slot.take_if(|change| change.end <= context.frame);
            }
        }
        if self.calls.is_empty()
            && self.clock <= context.frame
            && let Some(action) = self.queue.next()
        {
            self.begin(action, 1, &self.parameters.clone(), context)?;
        }
        while self.clock <= context.frame
            && let Some(call) = self.calls.last_mut()
        {
            let command = context.document.actions[call.action].commands.get(call.next_command);
            let parameters = call.parameters.clone();
            call.next_command += 1;
            if let Some(command) = command
                && self.obey(command, &parameters, owner, context)? == Fate::Vanishes
            {
                return Ok(Fate::Vanishes);
            }
            context.work += 1;
            if context.work > MAX_WORK {
                return Err(self.overworked(context));
            }
            self.end_laps(context.document);
        }
        context.held += self.held + self.parameters.len();
        if context.held > MAX_HELD {
            let cause = format!(
                "endless recursion: more than {MAX_HELD} unfinished actions and parameters"
            );
            return Err(self.blame(self.calls.last(), &cause, context));
        }
        Ok(Fate::Lives)
    }

    fn obey(
        &mut self,
        command: &'d Command,
        parameters: &Parameters,
        owner: &Owner,
        context: &mut Context<'_, 'd>,
    ) -> Result<Fate, Fault> {
        match command {
            Command::Action(action) => self.begin(action, 1, parameters, context)?,
            Command::Repeat { times, action } => {
                let laps = context.count(times, parameters)?;
                self.begin(action, laps.max(1), parameters, context)?;
            }
            Command::Fire(fire) => self.fire(fire, parameters, owner, context)?,
            Command::ChangeDirection { direction, term } => {
                let term = context.count(term, parameters)?;
                let from = owner.course.get(Channel::Direction);
                let value = context.amount(direction, parameters)?;
                let turn = match direction.basis {
                    Basis::Sequence => value * term as f64,
                    basis => {
                        let to = self.direction(value, basis, owner, context);
                        self.last_direction = Some(to);
                        course::turn_between(from, to)
                    }
                };
                self.change(Channel::Direction, from + turn, term, owner);
            }
            Command::ChangeSpeed { speed, term } => {
                let term = context.count(term, parameters)?;
                let value = context.amount(speed, parameters)?;
                let to = goal(speed, value, owner.course.get(Channel::Speed), term)?;
                if speed.basis != Basis::Sequence {
                    self.last_speed = Some(to);
                }
                self.change(Channel::Speed, to, term, owner);
            }
            Command::Accel { horizontal, vertical, term } => {
                let term = context.count(term, parameters)?;
                let axes = if context.document.horizontal {
                    [(Channel::DriftX, vertical, 1.0), (Channel::DriftY, horizontal, -1.0)]
                } else {
                    [(Channel::DriftX, horizontal, 1.0), (Channel::DriftY, vertical, 1.0)]
                };
                for (channel, amount, sign) in axes {
                    let Some(amount) = amount else { continue };
                    let value = sign * context.amount(amount, parameters)?;
                    let to = goal(amount, value, owner.course.get(channel), term)?;
                    self.change(channel, to, term, owner);
                }
            }
            Command::Wait(frames) => self.clock += context.count(frames, parameters)?.max(0),
            Command::Vanish => return Ok(Fate::Vanishes),
        }
        Ok(Fate::Lives)
    }

    fn begin(
        &mut self,
        action: &Link,
        laps: i64,
        parameters: &Parameters,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let caller = self.calls.last().filter(|caller| caller.begun == self.clock);
        let call = Call {
            action: action.index,
            at: action.at,
            next_command: 0,
            laps_left: laps - 1,
            parameters: context.pass(action, parameters)?,
            begun: self.clock,
            depth: caller.map_or(1, |caller| caller.depth + 1),
        };
        if call.depth > MAX_DEPTH {
            let cause = format!(
                "endless recursion or nesting: actions go more than {MAX_DEPTH} deep with no wait"
            );
            return Err(self.blame(Some(&call), &cause, context));
        }
        // A caller with nothing left to do goes now, so a loop by recursion takes no more room each time.
        self.end_laps(context.document);
        self.held += 1 + call.parameters.len();
        self.calls.push(call);
        Ok(())
    }

    /// Leaves the innermost actions that are out of commands, or starts their next lap.
    fn end_laps(&mut self, document: &Document) {
        while let Some(call) = self.calls.last_mut()
            && call.next_command >= document.actions[call.action].commands.len()
        {
            if call.laps_left > 0 {
                (call.next_command, call.laps_left) = (0, call.laps_left - 1);
                return;
            }
            self.held -= 1 + call.parameters.len();
            self.calls.pop();
        }
    }

    fn fire(
        &mut self,
        link: &Link,
        parameters: &Parameters,
        owner: &Owner,
        context: &mut Context<'_, 'd>,
    ) -> Result<(), Fault> {
        let fire = &context.document.fires[link.index];
        let bullet = &context.document.bullets[fire.bullet.index];
        let outer = context.pass(link, parameters)?;
        let inner = context.pass(&fire.bullet, &outer)?;

        // The bullet's own amounts win, and as a `sequence` they add to those of the fire.
        let (mut direction, mut speed) = (None, None);
        for (given_direction, given_speed, parameters) in
            [(&fire.direction, &fire.speed, &outer), (&bullet.direction, &bullet.speed, &inner)]
        {
            if let Some(given) = given_speed {
                let value = context.amount(given, parameters)?;
                let value = match given.basis {
                    Basis::Relative => owner.course.get(Channel::Speed) + value,
                    Basis::Sequence => self.last_speed.map_or(1.0, |last| last + value),
                    Basis::Absolute | Basis::Aim => value,
                };
                speed = Some(bounded(value, given)?);
                self.last_speed = speed;
            }
            if let Some(given) = given_direction {
                let value = context.amount(given, parameters)?;
                direction = Some(self.direction(value, given.basis, owner, context));
                self.last_direction = direction;
            }
        }
        let (direction, speed) = (direction.unwrap_or_else(owner.aim), speed.unwrap_or(1.0));
        (self.last_direction, self.last_speed) = (Some(direction), Some(speed));

        context.alive += 1;
        if context.alive > MAX_BULLETS {
            let name =
                bullet.label.as_ref().map_or("this one".to_owned(), |l| format!("bullet {l:?}"));
            let cause = format!(
                "more than {MAX_BULLETS} bullets are alive in frame {}: \
                 {name} is fired by an endless recursion or too long a repeat",
                context.frame
            );
            return Err(Fault::at(fire.bullet.at, cause));
        }
        context.fired.push(Fired {
            bullet: fire.bullet.index,
            course: Course::straight(direction, speed),
            script: (!bullet.actions.is_empty())
                .then(|| Self::new(&bullet.actions, inner, context.frame + 1)),
        });
        Ok(())
    }

    fn direction(&self, value: f64, basis: Basis, owner: &Owner, context: &Context) -> f64 {
        course::wrapped(match basis {
            Basis::Aim => (owner.aim)() + value,
            Basis::Absolute if context.document.horizontal => value - 90.0,
            Basis::Absolute => value,
            Basis::Relative => owner.course.get(Channel::Direction) + value,
            Basis::Sequence => self.last_direction.map_or_else(owner.aim, |last| last + value),
        })
    }

    fn change(&mut self, channel: Channel, to: f64, term: i64, owner: &Owner) {
        let (start, from) = (self.clock, owner.course.get(channel));
        self.changes[channel as usize] = Some(Change { start, end: start + term, from, to });
    }

    fn overworked(&self, context: &Context) -> Fault {
        let repeating =
            self.calls.iter().filter(|call| call.laps_left > 0 && call.begun == self.clock);
        let (call, cause) = match repeating.max_by_key(|call| call.laps_left) {
            Some(call) => (Some(call), "too long a repeat with no wait"),
            None => (self.calls.last(), "too much recursion or repetition"),
        };
        self.blame(call, &format!("{cause}: more than {MAX_WORK} steps in one frame"), context)
    }

    /// Adds the place of `call`, and the nearest label.
    fn blame(&self, call: Option<&Call>, cause: &str, context: &Context) -> Fault {
        let label = (call.into_iter().chain(self.calls.iter().rev()))
            .find_map(|call| context.document.actions[call.action].label.as_ref());
        let within = label.map_or(String::new(), |label| format!(", in action {label:?}"));
        let cause = format!("{cause}{within} (frame {})", context.frame);
        match call {
            Some(call) => Fault::at(call.at, cause),
            None => Fault::anywhere(cause),
        }
    }
}

impl Context<'_, '_> {
    fn evaluate(&mut self, number: &Number, parameters: &[f64]) -> Result<f64, Fault> {
        self.work += number.expression.cost();
        let value = number.expression.evaluate(self.variables, parameters);
        value.map_err(|cause| Fault::at(number.at, cause))
    }

    /// Truncated. Anything beyond an `i32` outlasts every run, and saturates.
    fn count(&mut self, number: &Number, parameters: &[f64]) -> Result<i64, Fault> {
        Ok(i64::from(self.evaluate(number, parameters)? as i32))
    }

    fn amount(&mut self, amount: &Amount, parameters: &[f64]) -> Result<f64, Fault> {
        bounded(self.evaluate(&amount.number, parameters)?, amount)
    }

    /// The parameters that the target of `link` sees.
    fn pass(&mut self, link: &Link, around: &Parameters) -> Result<Parameters, Fault> {
        match &link.parameters {
            Some(numbers) => numbers.iter().map(|number| self.evaluate(number, around)).collect(),
            None => Ok(around.clone()),
        }
    }
}

/// Where a change of speed or drift ends, given the `value` of its amount.
fn goal(amount: &Amount, value: f64, from: f64, term: i64) -> Result<f64, Fault> {
    let to = match amount.basis {
        Basis::Sequence => from + value * term as f64,
        Basis::Relative => from + value,
        Basis::Absolute | Basis::Aim => value,
    };
    bounded(to, amount)
}

fn bounded(value: f64, amount: &Amount) -> Result<f64, Fault> {
    if value.abs() <= MAX_AMOUNT {
        return Ok(value);
    }
    Err(Fault::at(
        amount.number.at,
        format!("this comes to {value:e}, which is beyond ±{MAX_AMOUNT:e}"),
    ))
}
