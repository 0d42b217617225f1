//! Damped springs in closed form.
//!
//! Time is a fraction of the lap, which lasts until the spring is at rest. A spring's offset from
//! its target is `offset * A(t) + velocity * B(t)`, for the offset and velocity that it starts with.
//! The ease is `1 - A`, and `B` is called its *kick*.
//!
//! With `e = exp(-decay t)`, a spring that rings has `B = e sin(rate t) / rate` and
//! `A = e cos(rate t) + decay B`. Any other has `B = e (1 - exp(-rate t)) / rate` and
//! `A = e + decay B`, which at a rate of 0 is the critically damped one.

use std::f64::consts::TAU;

use super::{Ease, EaseKind};
use crate::bound::Bound;
use crate::error::in_range;
use crate::lanes::math::{decay, one_minus, sin_cos_turns};
use crate::lanes::{CacheLine, Lanes};
use crate::limits::{MAX_DAMPING_RATIO, MAX_SECONDS, MIN_DAMPING_RATIO};
use crate::time::SECOND;
use crate::{Error, Seconds};

/// A spring is at rest once its offset and velocity are down to this share of what it started with.
const REST: f64 = 1e-4;

impl Ease {
    /// A spring as a designer gives it, with the meanings that SwiftUI has.
    ///
    /// `duration` is how long it seems to take: the period that it would have with no damping. It
    /// comes to [rest](Ease::damped_spring) later than that. A `bounce` of 0 is critically damped.
    /// Towards 1 it rings for longer, and towards -1 it creeps.
    ///
    /// ```
    /// use tweenswarm::{Ease, Tween, Tweens};
    ///
    /// let mut knobs = Tweens::<f32>::new();
    /// let knob = knobs.spawn(Tween::line(0.0, 100.0).ease(Ease::spring(0.5, 0.3)?))?;
    /// knobs.step(0.1, &mut Vec::new())?;
    ///
    /// let (place, velocity) = (knobs.value(knob), knobs.spring_velocity(knob).unwrap());
    /// knobs.set_end(knob, -50.0)?;
    /// assert_eq!(knobs.value(knob), place);
    /// assert!((knobs.spring_velocity(knob).unwrap() - velocity).abs() < 0.001);
    /// # Ok::<(), tweenswarm::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `duration` is not from 0.001 to 10,000 seconds, or `bounce` is not from -0.999 to 0.999.
    pub fn spring(duration: impl Seconds, bounce: f32) -> Result<Self, Error> {
        let duration = in_range("the spring's duration", duration.to_seconds(), 1e-3, 1e4)?;
        let bounce = f64::from(in_range("the bounce", bounce, -0.999, 0.999)?);
        let ratio = if bounce < 0.0 { 1.0 / (1.0 + bounce) } else { 1.0 - bounce };
        Ok(Self::from_spring(TAU / duration, ratio))
    }

    /// A spring with `acceleration = -stiffness * offset - damping * velocity`. For a mass other
    /// than 1, divide both by it.
    ///
    /// Its own [duration](Ease::duration) lasts until it is at rest: within 1/10,000 of the distance
    /// that it had to go, and as slow. There it is exactly on its target.
    ///
    /// # Errors
    /// If `stiffness` is not from 1e-6 to 1e9, or the damping ratio, `damping / (2 √stiffness)`, is
    /// past the [limits](crate::limits). With no damping it would never rest.
    pub fn damped_spring(stiffness: f32, damping: f32) -> Result<Self, Error> {
        let frequency = f64::from(in_range("the stiffness", stiffness, 1e-6, 1e9)?).sqrt();
        let [least, most] =
            [MIN_DAMPING_RATIO, MAX_DAMPING_RATIO].map(|ratio| (2.0 * frequency * ratio) as f32);
        let damping = f64::from(in_range("the damping", damping, least, most)?);
        Ok(Self::from_spring(frequency, damping / (2.0 * frequency)))
    }

    /// `frequency` is the undamped one, in radians a second, and `ratio` is the damping ratio.
    fn from_spring(frequency: f64, ratio: f64) -> Self {
        let (rings, spread) = (ratio < 1.0, (ratio * ratio - 1.0).abs().sqrt());
        let (decay, rate) =
            if rings { (ratio, spread) } else { (1.0 / (ratio + spread), 2.0 * spread) };
        let spring = Spring { rings, decay: decay * frequency, rate: rate * frequency };
        let ticks = (spring.time_to_rest() * SECOND).ceil() as f32;
        let [decay, rate] =
            [spring.decay, spring.rate].map(|x| (x * f64::from(ticks) / SECOND) as f32);
        Self::new(EaseKind::Spring { rings }, [decay, rate, ticks, 0.0])
    }
}

/// The module's formulas in `f64`, for setting a spring up.
#[derive(Clone, Copy)]
pub(crate) struct Spring {
    rings: bool,
    decay: f64,
    rate: f64,
}

impl Spring {
    pub fn of(ease: &Ease) -> Option<Self> {
        let (EaseKind::Spring { rings }, [decay, rate, ..]) = (ease.kind, ease.parameters) else {
            return None;
        };
        Some(Self { rings, decay: decay.into(), rate: rate.into() })
    }

    /// The frequency that the spring would have with no damping, in radians per unit of its time.
    pub fn frequency(self) -> f64 {
        let Self { rings, decay, rate } = self;
        (decay * decay + rate * if rings { rate } else { decay }).sqrt()
    }

    /// `[A, B]` at time `t`, and then their derivatives.
    pub fn response(self, t: f64) -> [[f64; 2]; 2] {
        let (Self { rings, decay, rate }, frequency) = (self, self.frequency());
        let left = libm::exp(-decay * t);
        let (free, kick, damping) = if rings {
            (left * libm::cos(rate * t), left * libm::sin(rate * t) / rate, 2.0 * decay)
        } else {
            let rise = if rate > 0.0 { -libm::expm1(-rate * t) / rate } else { t };
            (left, left * rise, 2.0 * decay + rate)
        };
        let offset = free + decay * kick;
        [[offset, kick], [-frequency * frequency * kick, offset - damping * kick]]
    }

    /// The time by which the spring is within [`REST`], however it starts. A ringing spring's offset
    /// passes through 0 again and again, but its energy only falls, so the energy is bisected.
    fn time_to_rest(self) -> f64 {
        let (mut early, mut late, frequency) =
            (0.0, (20.0 / self.decay).at_most(MAX_SECONDS), self.frequency());
        for _ in 0..24 {
            let middle = f64::midpoint(early, late);
            let [[a, b], [a_rate, b_rate]] = self.response(middle);
            let energy: f64 =
                [a, a_rate / frequency, b * frequency, b_rate].iter().map(|x| x * x).sum();
            if energy > REST * REST { early = middle } else { late = middle }
        }
        late
    }
}

/// As [`super::formula::apply`]. It also writes each block's kick to `kicks`, which may be empty if
/// the caller needs none.
pub(crate) fn apply<L: Lanes>(
    l: L,
    rings: bool,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    kicks: &mut [CacheLine],
) {
    l.enter(
        #[inline(always)]
        |l| {
            let (zero, one, parameters) = (l.splat(0.0), l.splat(1.0), parameters.as_chunks().0);
            for (block, (line, [decays, rates])) in fractions.iter_mut().zip(parameters).enumerate()
            {
                for part in 0..L::PARTS {
                    let t = l.max(l.load(line, part), zero);
                    let (fall, rate) = (l.load(decays, part), l.load(rates, part));
                    let (left, _) = decay(l, fall * t);
                    let (free, kick) = if rings {
                        let (sin, cos) = sin_cos_turns(l, rate * (1.0 / TAU) as f32 * t);
                        (left * cos, left * sin / rate)
                    } else {
                        (left, left * t * decay(l, rate * t).1)
                    };
                    let moving = l.lt(t, one);
                    l.store(one_minus(l, l.select(moving, free + fall * kick, zero)), line, part);
                    if let Some(line) = kicks.get_mut(block) {
                        l.store(l.select(moving, kick, zero), line, part);
                    }
                }
            }
        },
    );
}

/// As [`super::slope::apply`]. The equation of motion gives both slopes from the offset and the kick.
pub(super) fn slopes<L: Lanes>(
    l: L,
    rings: bool,
    parameters: &[CacheLine],
    fractions: &mut [CacheLine],
    kicks: &mut [CacheLine],
) {
    apply(l, rings, parameters, fractions, kicks);
    l.enter(
        #[inline(always)]
        |l| {
            let lines = fractions.iter_mut().zip(&mut *kicks);
            for ((ways, kicks), [decays, rates]) in lines.zip(parameters.as_chunks().0) {
                for part in 0..L::PARTS {
                    let (fall, rate) = (l.load(decays, part), l.load(rates, part));
                    let stiffness = fall * fall + rate * if rings { rate } else { fall };
                    let damping = if rings { fall + fall } else { fall + fall + rate };
                    let (offset, kick) = (one_minus(l, l.load(ways, part)), l.load(kicks, part));
                    l.store(stiffness * kick, ways, part);
                    l.store(offset - damping * kick, kicks, part);
                }
            }
        },
    );
}
