//! The random numbers from which entities are made, and the record of which is which.

use std::collections::HashMap;
use std::hash::Hash;

use tweenswarm::Vec2;

use crate::inputs::FRAME;

/// Xorshift, which is cheap enough not to hide the cost of a spawn.
pub struct Random(u64);

impl Random {
    /// Each `stream` gives other numbers.
    pub fn new(stream: u64) -> Self {
        Self(0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(stream + 1))
    }

    /// `state` must not be 0.
    pub fn with_state(state: u64) -> Self {
        Self(state)
    }

    /// From 0 to 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 40) as f32 / 16_777_216.0
    }

    /// In the arena, which reaches 1,000 from the origin on each axis.
    #[inline]
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.unit() * 2000.0 - 1000.0, self.unit() * 2000.0 - 1000.0)
    }

    /// Seconds that make 50 to 150 frames, so that 1% of entities end in each frame.
    ///
    /// In a check it ends half-way through a frame, where rounding cannot move it to another.
    #[inline]
    pub fn life<const CHECKED: bool>(&mut self) -> f32 {
        let extra = 100.0 * self.unit();
        (49.5 + if CHECKED { extra.round() } else { extra }) * FRAME
    }
}

/// Where a side gets its entities. `Place` is how that side finds one: a handle, or an index.
///
/// Both sides draw from the same stream, so their nth spawns are alike, whichever entities they
/// replace. A check therefore knows an entity by the number of its spawn, and never by its row.
///
/// Unless `CHECKED`, this compiles to the bare stream. The code that is checked is thus the code
/// that is timed.
pub struct Spawns<Place, const CHECKED: bool> {
    random: Random,
    numbers: HashMap<Place, usize>,
    count: usize,
}

impl<Place: Eq + Hash, const CHECKED: bool> Spawns<Place, CHECKED> {
    pub fn new() -> Self {
        Self { random: Random::new(0), numbers: HashMap::new(), count: 0 }
    }

    /// The next entity that `make` gives.
    #[inline]
    pub fn next<T>(&mut self, make: impl Fn(&mut Random) -> T) -> T {
        make(&mut self.random)
    }

    /// As [`Spawns::next`], but a check skips any for which rounding could decide the outcome.
    #[inline]
    pub fn next_unless<T>(
        &mut self,
        make: impl Fn(&mut Random) -> T,
        is_borderline: impl Fn(&T) -> bool,
    ) -> T {
        loop {
            let entity = make(&mut self.random);
            if !(CHECKED && is_borderline(&entity)) {
                return entity;
            }
        }
    }

    /// Notes where the latest entity was put.
    #[inline]
    pub fn record(&mut self, place: Place) {
        if CHECKED {
            self.numbers.insert(place, self.count);
            self.count += 1;
        }
    }

    /// How many spawns came before that of the entity at `place`.
    pub fn number(&self, place: Place) -> usize {
        self.numbers[&place]
    }
}
