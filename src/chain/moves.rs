//! A property and its course, with their types erased.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::course::{Course, Mode, VELOCITY};
use super::numbers::{Algebra, Numbers, from_numbers, to_numbers};
use super::pools::{Begun, Cue, Pools};
use super::property::PropertyId;
use super::stroke::{self, Dab, Stroke};
use super::{Error, Host, Property, SECOND};
use crate::{Ease, Motion, Vec4};

/// A [`MoveOf`] with its types erased.
pub(super) trait Move<H: Host>: Send + Sync {
    fn property(&self) -> PropertyId;
    fn algebra(&self) -> Algebra;
    fn mode(&self) -> Mode;
    /// What it moves by, if that is its mode.
    fn change(&self) -> Option<Numbers>;

    /// Asks for this move to be brought into the cache.
    fn prefetch(&self);

    /// `None` if the target lacks the property.
    fn read(&self, host: &mut H, target: H::Target) -> Option<Numbers>;
    /// Returns whether the target has the property.
    fn write(&self, host: &mut H, target: H::Target, value: &Numbers) -> bool;

    /// Whether the pools would take it.
    fn check(&self, start: &Numbers, ease: &Ease, cue: &Cue) -> Result<(), Error>;
    /// Spawns its row.
    fn play(
        &self,
        pools: &mut Pools<H>,
        start: &Numbers,
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Begun, Error>;

    /// Its two ends, if it is a straight line of a vector.
    fn line(&self, start: &Numbers) -> Option<[[f32; 4]; 2]>;
    /// Writes [strokes](stroke::paint) on its property.
    fn paint(&self, host: &mut H, strokes: &[Stroke<H::Target>], ease: &Ease, time: f64);
    /// Writes [dabs](stroke::dab) on its property.
    fn dab(&self, host: &mut H, dabs: &[Dab<H::Target>], indices: &[u16]);
}

/// A property and the course that it is to take.
pub(super) struct MoveOf<H: Host, W: Course> {
    property: Property<H, W::Value>,
    id: PropertyId,
    course: W,
}

impl<H: Host, W: Course> MoveOf<H, W> {
    pub fn erased(property: Property<H, W::Value>, course: W) -> Arc<dyn Move<H>> {
        Arc::new(Self { property, id: property.id(), course })
    }
}

impl<H: Host, W: Course> Move<H> for MoveOf<H, W> {
    fn property(&self) -> PropertyId {
        self.id
    }

    fn algebra(&self) -> Algebra {
        self.property.algebra()
    }

    fn mode(&self) -> Mode {
        self.course.mode()
    }

    fn change(&self) -> Option<Numbers> {
        self.course.change()
    }

    fn prefetch(&self) {
        // A move may straddle two cache lines. Index 1 is the address just past its end.
        for edge in [0, 1] {
            prefetch_index(std::slice::from_ref(self), edge);
        }
    }

    fn read(&self, host: &mut H, target: H::Target) -> Option<Numbers> {
        self.property.read(host, target).map(to_numbers)
    }

    fn write(&self, host: &mut H, target: H::Target, value: &Numbers) -> bool {
        // Offsets can overflow, and a scale of 0 cannot be divided out. The host then keeps what it has.
        if !value.iter().all(|number| number.is_finite()) {
            return true;
        }
        self.property.write_one(host, target, from_numbers(value))
    }

    fn check(&self, start: &Numbers, ease: &Ease, cue: &Cue) -> Result<(), Error> {
        Ok(self.course.motion(start, ease.clone(), cue).check()?)
    }

    fn play(
        &self,
        pools: &mut Pools<H>,
        start: &Numbers,
        ease: &Ease,
        cue: &Cue,
    ) -> Result<Begun, Error> {
        pools.play(self.id, self.property, self.course.motion(start, ease.clone(), cue), cue)
    }

    fn line(&self, start: &Numbers) -> Option<[[f32; 4]; 2]> {
        let is_straight =
            Algebra::of::<W::Value>() == Algebra::Vector && start[VELOCITY] == [0.0; 4];
        let ends = self.course.ends(start).filter(|_| is_straight)?;
        Some(ends.map(|end| from_numbers::<Vec4>(&to_numbers(end)).to_array()))
    }

    fn paint(&self, host: &mut H, strokes: &[Stroke<H::Target>], ease: &Ease, time: f64) {
        if Algebra::of::<W::Value>() == Algebra::Vector {
            stroke::paint(self.property, host, strokes, ease, time);
        }
    }

    fn dab(&self, host: &mut H, dabs: &[Dab<H::Target>], indices: &[u16]) {
        if Algebra::of::<W::Value>() == Algebra::Vector {
            stroke::dab(self.property, host, dabs, indices);
        }
    }
}

/// The options of an action's moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub is_additive: bool,
    pub keeps_velocity: bool,
}

/// A move with all that its action adds to it.
pub(super) struct Gesture<H: Host> {
    pub what: Arc<dyn Move<H>>,
    pub ease: Ease,
    /// In ticks.
    pub duration: u64,
    pub backwards: bool,
    pub manner: Manner,
}

impl<H: Host> Gesture<H> {
    /// Refuses options that do not go together. It `retraces` its way on the way back of a ping-pong.
    pub fn check(&self, retraces: bool) -> Result<(), Error> {
        if self.backwards && !retraces && matches!(self.what.mode(), Mode::To | Mode::Set) {
            return Err(Error::ReversedAbsolute);
        }
        if !self.manner.keeps_velocity {
            return Ok(());
        }
        let can_be_thrown = self.what.algebra() == Algebra::Vector
            && matches!(self.what.mode(), Mode::To | Mode::By)
            && !self.manner.is_additive;
        let thrown = crate::Tween::line(0.0, 0.0).ease(self.ease.clone()).spring_velocity(1.0);
        if !can_be_thrown || thrown.check().is_err() {
            let after = "a `to` or a `by` of a number or a vector, with a spring for its ease";
            return Err(Error::Misplaced { method: "keep_velocity", after });
        }
        Ok(())
    }

    /// Its start, when it finds the property at `found`.
    ///
    /// A reversed `by` plays its course from the end, and that end must be where the property is. An ease that
    /// comes back to 0, such as a hop, ends where it starts, and has no change to undo.
    #[inline]
    pub fn start(&self, found: &Numbers) -> Numbers {
        if self.backwards
            && let Some(change) = self.what.change()
            && self.ease.sample(1.0) >= 0.5
        {
            return self.what.algebra().minus(found, &change);
        }
        *found
    }

    /// Its value when `elapsed` ticks of it have gone, which may be more than it has or less than none.
    pub fn value(&self, pools: &mut Pools<H>, start: &Numbers, elapsed: f64) -> Numbers {
        let duration = self.duration as f64;
        let done = if self.backwards { duration - elapsed } else { elapsed }.clamp(0.0, duration);
        if let Some(line) = self.what.line(start) {
            let instant = f32::from(!self.backwards);
            let fraction =
                if duration > 0.0 { stroke::fraction(0.0, duration, done) } else { instant };
            return to_numbers(stroke::between::<Vec4>(&line, self.ease.sample(fraction)));
        }
        let cue = Cue { done: (done < duration).then_some(done), ..Cue::bare(self.duration) };
        let cue = if duration > 0.0 { cue } else { Cue { backwards: self.backwards, ..cue } };
        match self.what.play(pools, start, &self.ease, &cue) {
            Ok(Begun::Playing(row)) => pools.get(row.pool).take(row.handle),
            Ok(Begun::Over { value, .. }) => value,
            // It was checked as it began, so only memory can be lacking.
            Err(_) => *start,
        }
    }

    /// A vector's velocity then, for each of its own seconds.
    pub fn velocity(&self, pools: &mut Pools<H>, start: &Numbers, elapsed: f64) -> Vec4 {
        const REACH: f64 = SECOND / 1000.0;
        let times = [-REACH, REACH].map(|reach| (elapsed + reach).clamp(0.0, self.duration as f64));
        let [early, late] = times.map(|time| from_numbers::<Vec4>(&self.value(pools, start, time)));
        if times[0] < times[1] {
            (late - early) * (SECOND / (times[1] - times[0])) as f32
        } else {
            Vec4::ZERO
        }
    }
}

/// Puts a velocity among the numbers of a start.
pub(super) fn throw(start: &mut Numbers, velocity: Vec4) {
    let within = |x: f32| if x.is_nan() { 0.0 } else { x.clamp(-1e12, 1e12) };
    start[VELOCITY].copy_from_slice(&velocity.to_array().map(within));
}
