//! The pool of shots, and the scripts that steer some of them.

use tweenswarm::{Handle, Shots, Vec2};

use crate::course::{self, Course};
use crate::document::Document;
use crate::expression::Variables;
use crate::fault::Fault;
use crate::script::{Context, Fate, Owner, Script};

pub const PLAYER: Vec2 = Vec2::new(40.0, 300.0);
/// The tag of the body that the top actions run on. A bullet's is its place in the document's list.
const BODY: u64 = u64::MAX;

pub struct Stage<'d> {
    document: &'d Document,
    variables: Variables,
    shots: Shots<Vec2>,
    body: Handle,
    /// In the order that they were fired. A bullet whose script has finished is in the pool alone.
    actors: Vec<Actor<'d>>,
    frame: i64,
    fired: u64,
}

/// The body, or a bullet with a script.
struct Actor<'d> {
    handle: Handle,
    scripts: Vec<Script<'d>>,
    course: Course,
    /// The course that its shot was made from, and the frame of that.
    flying: (Course, i64),
}

/// A live bullet.
pub struct Sighting {
    pub position: Vec2,
    pub velocity: Vec2,
    /// Which `<bullet>` of the document it is.
    pub kind: usize,
}

impl<'d> Stage<'d> {
    pub fn new(document: &'d Document, variables: Variables) -> Result<Self, Fault> {
        let (mut shots, course) = (Shots::new(), Course::straight(180.0, 0.0));
        let body = shots.spawn(course.shot(Vec2::ZERO).tag(BODY))?;
        let scripts = document.tops.iter().map(Script::top).collect();
        let actors = vec![Actor { handle: body, scripts, course, flying: (course, 0) }];
        Ok(Self { document, variables, shots, body, actors, frame: 0, fired: 0 })
    }

    /// Runs the scripts of the bullets that already exist, and then moves every bullet by a frame.
    pub fn step(&mut self) -> Result<(), Fault> {
        let Self { document, ref mut shots, frame, .. } = *self;
        let mut context = Context {
            document,
            variables: &mut self.variables,
            frame,
            alive: shots.len() - usize::from(shots.contains(self.body)),
            work: 0,
            held: 0,
            fired: Vec::new(),
        };
        let mut newcomers = Vec::new();
        for actor in &mut self.actors {
            let position = shots.value(actor.handle).expect("only a vanish removes a shot");
            let fate = actor.run(position, &mut context)?;
            for fired in context.fired.drain(..) {
                let course = fired.course;
                let handle = shots.spawn(course.shot(position).tag(fired.bullet as u64))?;
                self.fired += 1;
                if let Some(script) = fired.script {
                    let (scripts, flying) = (vec![script], (course, frame));
                    newcomers.push(Actor { handle, scripts, course, flying });
                }
            }
            if fate == Fate::Vanishes {
                shots.remove(actor.handle);
                actor.scripts.clear();
                context.alive -= usize::from(actor.handle != self.body);
            } else if !actor.course.continues(&actor.flying.0, frame - actor.flying.1) {
                shots.set_motion(actor.handle, actor.course.shot(position))?;
                actor.flying = (actor.course, frame);
            }
        }
        self.actors.retain(|actor| !actor.scripts.iter().all(Script::is_finished));
        self.actors.append(&mut newcomers);

        shots.step(1.0, &mut Vec::new())?;
        self.frame += 1;
        Ok(())
    }

    pub fn fired(&self) -> u64 {
        self.fired
    }

    /// Where the body is, unless it has vanished.
    pub fn body(&self) -> Option<Vec2> {
        self.shots.value(self.body)
    }

    pub fn for_each_bullet(&self, mut visit: impl FnMut(Sighting)) {
        self.shots.for_each_batch(|batch| {
            for ((_, tag, position), &velocity) in batch.rows().zip(batch.velocities()) {
                if tag != BODY {
                    visit(Sighting { position, velocity, kind: tag as usize });
                }
            }
        });
    }
}

impl<'d> Actor<'d> {
    fn run(&mut self, position: Vec2, context: &mut Context<'_, 'd>) -> Result<Fate, Fault> {
        let aim = || course::direction_of(PLAYER - position);
        let mut owner = Owner { course: &mut self.course, aim: &aim };
        for script in &mut self.scripts {
            if script.run(&mut owner, context)? == Fate::Vanishes {
                return Ok(Fate::Vanishes);
            }
        }
        Ok(Fate::Lives)
    }
}
