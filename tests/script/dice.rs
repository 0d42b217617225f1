//! Choices and numbers from bytes.

use tweenswarm::Value;

/// Accepted somewhere, but at the edge.
const EXTREME: [f64; 16] = [
    0.0, 1e-45, 1e-40, 1.2e-38, 1e-30, 1e-12, 7e-7, 2e-6, 1e-3, 600.0, 745.7, 1e3, 1e6, 1e9, 3e12,
    9.9e17,
];
const HOSTILE: [f64; 8] = [f64::NAN, f64::INFINITY, f64::MAX, 3.4e38, 1e38, 2e18, 1.1e9, 5e-324];

/// Once the bytes run out, every choice is the first.
#[derive(Clone, Copy)]
pub struct Dice<'a> {
    bytes: &'a [u8],
    /// How many numbers in 256 are extreme. A quarter of those are hostile.
    wildness: u8,
}

pub fn seeded_bytes(seed: u64, count: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count).map(|_| rng.u8(..)).collect()
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8], wildness: u8) -> Self {
        Self { bytes, wildness }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Splits off the first of `parts` equal parts.
    pub fn split(&mut self, parts: usize) -> Self {
        let bytes = self.bytes.split_off(..self.bytes.len() / parts).unwrap();
        Self { bytes, ..*self }
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.byte()) % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// `value`, changed one time in `count`.
    pub fn maybe<T>(
        &mut self,
        count: usize,
        value: T,
        change: impl FnOnce(T, &mut Self) -> T,
    ) -> T {
        if self.one_in(count) { change(value, self) } else { value }
    }

    /// From `low` to `high` unless it is wild, and half of the time a round number.
    pub fn wide(&mut self, low: f64, high: f64) -> f64 {
        let [kind, a, b] = [(); 3].map(|()| self.byte());
        if 255 - kind < self.wildness {
            let size = match b / 2 % 8 {
                0 => f32::from_le_bytes([0, 0, self.byte(), a]).abs().into(),
                1 => HOSTILE[usize::from(a) % HOSTILE.len()],
                _ => EXTREME[usize::from(a) % EXTREME.len()],
            };
            return if b & 1 == 1 && (low < 0.0 || b > 224) { -size } else { size };
        }
        let share = if kind & 1 == 0 {
            f64::from(a % 17) / 16.0
        } else {
            f64::from(u16::from_le_bytes([a, b])) / 65535.0
        };
        low + (high - low) * share
    }

    pub fn number(&mut self, low: f64, high: f64) -> f32 {
        self.wide(low, high) as f32
    }

    /// From 1 to `most` unless it is wild.
    pub fn count(&mut self, most: u32) -> u32 {
        self.wide(1.0, most.into()) as u32
    }

    pub fn value<V: Value>(&mut self) -> V {
        let mut value = [V::zeroed()];
        bytemuck::cast_slice_mut(&mut value).fill_with(|| self.number(-100.0, 100.0));
        value[0]
    }
}
