//! Shakes, punches and jumps on top of a tween's own motion.

use glam::{DVec3, Vec3};

use crate::bound::Bound;
use crate::error::in_range;
use crate::flight::Frame;
use crate::kernel::{SectionNumbers, Stage, noise_seed};
use crate::limits::MAX_SWINGS;
use crate::time::SECOND;
use crate::value::{MAX_DIMS, checked, coordinates, dims, rotates};
use crate::{Error, IntoValue, Value, Vector};

/// A shake, a punch or a jump, for [`Tween::effect`](crate::Tween::effect).
///
/// It is an offset on top of the tween's own motion, and a function of the time in the lap, which the ease
/// does not change. It is exactly nothing at both ends of a lap, in a delay and in a gap. The way back of a
/// ping-pong plays it backwards.
///
/// After a [`retarget`](crate::Tweens::retarget), or a spring's new end, it plays what it has left over the new lap. It
/// starts again only if its lap was over, or the end moves more than twice as far as the tween still had to go.
///
/// For a [`Quat`](crate::Quat) the strength is a rotation of up to half a turn, whose axis times its angle
/// gives the angles about X, Y and Z. The offset is applied after the tween's own rotation, so those axes are
/// the parent's. A [`Transform`](crate::Transform) refuses effects: give them to tweens of its parts.
///
/// ```
/// use tweenswarm::{Effect, Tween, Tweens};
///
/// let (mut scales, mut events) = (Tweens::<f32>::new(), Vec::new());
/// let button = scales.spawn(Tween::line(1.0, 1.0).effect(Effect::punch(0.5)))?;
///
/// scales.step(0.125, &mut events)?;
/// assert_eq!(scales.value(button), Some(1.5));
/// scales.step(0.875, &mut events)?;
/// assert_eq!(events[0].value(), 1.0);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Effect<V> {
    /// One of [`Stage::EFFECTS`].
    pub(crate) stage: Stage,
    pub(crate) strength: V,
    pub(crate) swings: Option<u32>,
    pub(crate) seed: u64,
}

impl<V: Value> Effect<V> {
    fn new(stage: Stage, strength: V) -> Self {
        Self { stage, strength, swings: None, seed: 0 }
    }

    /// Smooth noise that fades out linearly. Each axis swings to random places of its own, within that
    /// coordinate of `strength` to either side.
    ///
    /// By default it has 20 [swings](Effect::swings) for each second of the lap as it is spawned, and at least 2.
    ///
    /// Shakes with the same [seed](Effect::seed) are alike, and the default is 0. Give each entity a seed of
    /// its own, or a crowd will shake as one.
    pub fn shake(strength: impl IntoValue<Value = V>) -> Self {
        Self::new(Stage::Shake, strength.into_value())
    }

    /// Swings out to exactly `strength`, and then from side to side as it dies away.
    ///
    /// By default it has 4 [swings](Effect::swings), whose peaks are 1, -9/16, 4/16 and -1/16 of the strength.
    /// With 1 it only goes out and back.
    pub fn punch(strength: impl IntoValue<Value = V>) -> Self {
        Self::new(Stage::Punch, strength.into_value())
    }

    /// The swings of a shake or a punch, or the hops of a jump, in one lap: from 1 to [`MAX_SWINGS`].
    ///
    /// They take equal shares of the lap, and each has one peak, in its middle.
    pub fn swings(mut self, count: u32) -> Self {
        self.swings = Some(count);
        self
    }

    /// Chooses a shake's noise, which is the same in every lap and on every machine. Seeds that are near each
    /// other give unrelated shakes, so an entity's number will do. A punch and a jump ignore it.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Checks it, and adds its columns for a lap of `ticks`. A pattern turns it by its `frame`.
    pub(super) fn add_columns(
        &self,
        optional: &mut SectionNumbers,
        ticks: f64,
        frame: Option<Frame>,
    ) -> Result<(), Error> {
        if dims::<V>() > MAX_DIMS {
            return Err(Error::Incompatible {
                what: "an effect on a transform",
                needs: "a tween of one of its parts instead: the translation, the rotation or the scale",
            });
        }
        let (dims, mut strength) = (dims::<V>(), [0.0; MAX_DIMS]);
        let given = checked("a coordinate of the effect's strength or height", self.strength)?;
        strength.iter_mut().zip(coordinates(&[given])).for_each(|(to, from)| *to = *from);
        if rotates::<V>() {
            strength = rotation_vector(strength);
        } else if let Some(frame) = frame.filter(|_| self.stage != Stage::Shake) {
            frame.turn(Vec3::from_slice(&strength)).write_to_slice(&mut strength);
        }
        optional.add(self.stage, &[self.count(ticks)? as f32]);
        optional.add(self.stage, &strength[..dims]);
        if self.stage == Stage::Shake {
            optional.add(Stage::Shake, &[noise_seed(self.seed)]);
            // Its strength is a size for each axis and not a vector, so the axes themselves are turned.
            if let Some(Frame { forward, left, up }) = frame {
                for axis in [forward, left, up].iter().take(dims) {
                    optional.add(Stage::ShakeAxes, &axis.to_array()[..dims.min(3)]);
                }
            }
        }
        Ok(())
    }

    fn count(&self, ticks: f64) -> Result<u32, Error> {
        Ok(match (self.swings, self.stage) {
            (Some(count), _) => in_range("the effect's number of swings", count, 1, MAX_SWINGS)?,
            (None, Stage::Shake) => {
                (ticks * 20.0 / SECOND + 0.5).at_least(2.0).at_most(MAX_SWINGS.into()) as u32
            }
            (None, Stage::Punch) => 4,
            (None, _) => 1,
        })
    }
}

impl<V: Vector> Effect<V> {
    /// Parabolic hops, each of which peaks at `height` above the tween's own motion. By default there is
    /// [one](Effect::swings).
    pub fn jump(height: impl IntoValue<Value = V>) -> Self {
        Self::new(Stage::Jump, height.into_value())
    }
}

/// The axis times the angle of a unit quaternion, the short way round, and then 0.
fn rotation_vector(rotation: [f32; 4]) -> [f32; 4] {
    let [x, y, z, w] = rotation.map(f64::from);
    let along = DVec3::new(x, y, z) * if w < 0.0 { -1.0 } else { 1.0 };
    let angle = 2.0 * libm::atan2(along.length(), w.abs());
    (along.normalize_or_zero() * angle).as_vec3().extend(0.0).to_array()
}
