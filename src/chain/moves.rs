//! A property and its course, with their types erased.

use std::sync::Arc;

use prefetch_index::prefetch_index;

use super::numbers::{Algebra, Numbers, from_numbers, to_numbers};
use super::pools::{Begun, Pools, RowTiming};
use super::property::PropertyId;
use super::shape::{Mode, MoveShape, VELOCITY};
use super::stroke::{self, SampledStroke, Stroke};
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
    fn check(&self, start: &Numbers, ease: &Ease, timing: &RowTiming) -> Result<(), Error>;
    /// Spawns its row.
    fn play(
        &self,
        pools: &mut Pools<H>,
        start: &Numbers,
        ease: &Ease,
        timing: &RowTiming,
    ) -> Result<Begun, Error>;

    /// Its two ends, if it is a straight line of a vector.
    fn line(&self, start: &Numbers) -> Option<[[f32; 4]; 2]>;
    /// Writes [strokes](stroke::paint) on its property.
    fn paint(&self, host: &mut H, strokes: &[Stroke<H::Target>], ease: &Ease, time: f64);
    /// Writes [sampled strokes](stroke::write_sampled) on its property.
    fn write_sampled(&self, host: &mut H, sampled: &[SampledStroke<H::Target>], indices: &[u16]);
}

/// A property and the course that it is to take.
pub(super) struct MoveOf<H: Host, W: MoveShape> {
    property: Property<H, W::Value>,
    id: PropertyId,
    shape: W,
}

impl<H: Host, W: MoveShape> MoveOf<H, W> {
    pub fn erased(property: Property<H, W::Value>, shape: W) -> Arc<dyn Move<H>> {
        Arc::new(Self { property, id: property.id(), shape })
    }
}

impl<H: Host, W: MoveShape> Move<H> for MoveOf<H, W> {
    fn property(&self) -> PropertyId {
        self.id
    }

    fn algebra(&self) -> Algebra {
        self.property.algebra()
    }

    fn mode(&self) -> Mode {
        self.shape.mode()
    }

    fn change(&self) -> Option<Numbers> {
        self.shape.change()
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

    fn check(&self, start: &Numbers, ease: &Ease, timing: &RowTiming) -> Result<(), Error> {
        Ok(self.shape.motion(start, ease.clone(), timing).check()?)
    }

    fn play(
        &self,
        pools: &mut Pools<H>,
        start: &Numbers,
        ease: &Ease,
        timing: &RowTiming,
    ) -> Result<Begun, Error> {
        pools.play(self.id, self.property, self.shape.motion(start, ease.clone(), timing), timing)
    }

    fn line(&self, start: &Numbers) -> Option<[[f32; 4]; 2]> {
        let is_straight =
            Algebra::of::<W::Value>() == Algebra::Vector && start[VELOCITY] == [0.0; 4];
        let ends = self.shape.ends(start).filter(|_| is_straight)?;
        Some(ends.map(|end| from_numbers::<Vec4>(&to_numbers(end)).to_array()))
    }

    fn paint(&self, host: &mut H, strokes: &[Stroke<H::Target>], ease: &Ease, time: f64) {
        if Algebra::of::<W::Value>() == Algebra::Vector {
            stroke::paint(self.property, host, strokes, ease, time);
        }
    }

    fn write_sampled(&self, host: &mut H, sampled: &[SampledStroke<H::Target>], indices: &[u16]) {
        if Algebra::of::<W::Value>() == Algebra::Vector {
            stroke::write_sampled(self.property, host, sampled, indices);
        }
    }
}

/// The options of an action's moves.
#[derive(Clone, Copy, Default)]
pub(super) struct MoveOptions {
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
    pub manner: MoveOptions,
}

impl<H: Host> Gesture<H> {
    /// Refuses a reversed `to` or `set`, and a `keep_velocity` on anything but a spring of a vector. `retraces`
    /// says that this is the way back of a ping-pong, where a reversed `to` has a saved start to go back to.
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
        let timing =
            RowTiming { done: (done < duration).then_some(done), ..RowTiming::bare(self.duration) };
        let timing =
            if duration > 0.0 { timing } else { RowTiming { backwards: self.backwards, ..timing } };
        match self.what.play(pools, start, &self.ease, &timing) {
            Ok(Begun::Playing(row)) => pools.get(row.pool).take(row.handle),
            Ok(Begun::Over { value, .. }) => value,
            // It was checked as it began, so only memory can be lacking.
            Err(_) => *start,
        }
    }

    /// A vector's velocity then, for each of its own seconds.
    pub fn velocity(&self, pools: &mut Pools<H>, start: &Numbers, elapsed: f64) -> Vec4 {
        let times = [-VELOCITY_REACH, VELOCITY_REACH]
            .map(|reach| (elapsed + reach).clamp(0.0, self.duration as f64));
        if times[0] < times[1] {
            velocity_between(times, 1.0, |time| self.value(pools, start, time))
        } else {
            Vec4::ZERO
        }
    }
}

/// A velocity is taken from the values this many ticks before and after.
pub(super) const VELOCITY_REACH: f64 = SECOND / 1000.0;

/// The mean velocity of a vector between two times, multiplied by `scale`.
pub(super) fn velocity_between(
    times: [f64; 2],
    scale: f64,
    value: impl FnMut(f64) -> Numbers,
) -> Vec4 {
    let [early, late] = times.map(value).map(|value| from_numbers::<Vec4>(&value));
    (late - early) * (SECOND / (times[1] - times[0]) * scale) as f32
}

/// Stores a spring's starting velocity in a move's `start`, clamped to what the pools accept.
pub(super) fn set_start_velocity(start: &mut Numbers, velocity: Vec4) {
    let within = |x: f32| if x.is_nan() { 0.0 } else { x.clamp(-1e12, 1e12) };
    start[VELOCITY].copy_from_slice(&velocity.to_array().map(within));
}
