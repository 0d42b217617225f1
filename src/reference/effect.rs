//! Shakes, punches and jumps, from the times and heights of their peaks.

use glam::{DQuat, DVec3};

use super::playhead::SECOND;
use crate::Value;
use crate::kernel::Stage;
use crate::limits::MAX_SWINGS;
use crate::value::{coordinates, rotates};

#[derive(Clone, Debug)]
pub(super) struct Effect {
    kind: Stage,
    /// For a rotation, the angles about the three axes.
    strength: Vec<f64>,
    rotates: bool,
    swings: f64,
    seed: u64,
}

impl Effect {
    /// For a lap of `ticks`.
    pub fn new<V: Value>(effect: &crate::Effect<V>, ticks: f64) -> Self {
        let mut strength: Vec<f64> =
            coordinates(&[effect.strength]).iter().map(|&x| x.into()).collect();
        if rotates::<V>() {
            let rotation = DQuat::from_slice(&strength).normalize();
            let short = if rotation.w < 0.0 { -rotation } else { rotation };
            strength = short.to_scaled_axis().to_array().to_vec();
        }
        let usual = match effect.stage {
            Stage::Shake => (ticks / (SECOND / 20.0)).round().clamp(2.0, MAX_SWINGS.into()),
            Stage::Punch => 4.0,
            _ => 1.0,
        };
        let swings = effect.swings.map_or(usual, f64::from);
        Self { kind: effect.stage, strength, rotates: rotates::<V>(), swings, seed: effect.seed }
    }

    /// `value` with the effect, at this fraction of the lap.
    pub fn apply(&self, value: Vec<f64>, time: f64) -> Vec<f64> {
        if time <= 0.0 || time >= 1.0 {
            return value;
        }
        let offset: Vec<f64> =
            self.strength.iter().zip(0..).map(|(x, axis)| x * self.share(time, axis)).collect();
        if self.rotates {
            let turn = DQuat::from_scaled_axis(DVec3::from_slice(&offset));
            return (turn * DQuat::from_slice(&value)).normalize().to_array().to_vec();
        }
        value.iter().zip(offset).map(|(x, offset)| x + offset).collect()
    }

    fn share(&self, time: f64, axis: u64) -> f64 {
        let (swing, within) = ((time * self.swings).floor(), (time * self.swings).fract());
        if self.kind == Stage::Jump {
            return 1.0 - (2.0 * within - 1.0).powi(2);
        }
        let behind = if within < 0.5 { swing - 1.0 } else { swing };
        let [(begins, from), (ends, to)] = [behind, behind + 1.0].map(|peak| self.peak(peak, axis));
        let x = (time - begins) / (ends - begins);
        let way =
            if behind < 0.0 { 1.0 - (1.0 - x).powi(2) } else { 3.0 * x * x - 2.0 * x.powi(3) };
        from + (to - from) * way
    }

    /// The time and height of the peak with this number. Those past the first and the last are the lap's ends.
    fn peak(&self, number: f64, axis: u64) -> (f64, f64) {
        let (time, fade) = ((number + 0.5) / self.swings, 1.0 - number / self.swings);
        match self.kind {
            _ if !(0.0..1.0).contains(&time) => (time.clamp(0.0, 1.0), 0.0),
            Stage::Shake => (time, fade * self.noise(number as u64, axis)),
            _ => (time, fade * fade * if number % 2.0 == 0.0 { 1.0 } else { -1.0 }),
        }
    }

    fn noise(&self, peak: u64, axis: u64) -> f64 {
        let stir = |x: u128, shift: u32, factor: u128, bits: u32| {
            ((x ^ (x >> shift)) * factor) % (1 << bits)
        };
        let key = (u128::from(self.seed) + 0x9E37_79B9_7F4A_7C15) % (1 << 64);
        let key = stir(stir(key, 30, 0xBF58_476D_1CE4_E5B9, 64), 27, 0x94D0_49BB_1331_11EB, 64);
        let key = stir(key, 31, 1, 32) & 0xBFFF_FFFF;
        let place = u128::from(4 * peak + axis) * 0x9E37_79B9 % (1 << 32);
        let bits = stir(stir(key ^ place, 16, 0x7FEB_352D, 32), 15, 0x846C_A68B, 32);
        let number = (bits / 256) as f64 / f64::from(1 << 23);
        if number < 1.0 { number } else { number - 2.0 }
    }
}
