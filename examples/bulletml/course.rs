//! A bullet's direction, speed and drift as BulletML sees them, and the [`Shot`] that flies them.
//!
//! A second on the pool's clock is one frame. Directions are degrees clockwise from up, and y is down.

use std::array;

use tweenswarm::{Shot, Vec2};

/// What a script can change. `accel` changes the drift.
#[derive(Clone, Copy)]
pub enum Channel {
    Direction,
    Speed,
    DriftX,
    DriftY,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Direction, Self::Speed, Self::DriftX, Self::DriftY];
}

/// A steady change of one channel, from the frame `start` to the frame `end`.
#[derive(Clone, Copy)]
pub struct Change {
    pub start: i64,
    pub end: i64,
    pub from: f64,
    pub to: f64,
}

/// Each channel's value in one frame, and what it gains in a frame.
#[derive(Clone, Copy)]
pub struct Course {
    values: [f64; 4],
    rates: [f64; 4],
}

impl Course {
    pub fn straight(direction: f64, speed: f64) -> Self {
        Self { values: [direction, speed, 0.0, 0.0], rates: [0.0; 4] }
    }

    pub fn get(&self, channel: Channel) -> f64 {
        self.values[channel as usize]
    }

    /// Takes the value that `change` has in `frame`, which is after its start.
    pub fn follow(&mut self, channel: Channel, change: Change, frame: i64) {
        let Change { start, end, from, to } = change;
        (self.values[channel as usize], self.rates[channel as usize]) = if frame < end {
            let rate = (to - from) / (end - start) as f64;
            (from + rate * (frame - start) as f64, rate)
        } else {
            (to, 0.0)
        };
    }

    /// Whether this is what `earlier` has become after `frames`, so that its shot is still right.
    pub fn continues(&self, earlier: &Self, frames: i64) -> bool {
        let expected = |i: usize| earlier.values[i] + earlier.rates[i] * frames as f64;
        self.rates == earlier.rates && (0..4).all(|i| (self.values[i] - expected(i)).abs() < 1e-6)
    }

    /// BulletML holds a velocity for a whole frame, and a shot changes its own all the time. For the
    /// two to cover the same ground, the shot must have BulletML's values in the middle of each frame.
    /// So it sets off with those of half a frame earlier.
    pub fn shot(&self, from: Vec2) -> Shot<Vec2> {
        let [turn, acceleration, gravity_x, gravity_y] = self.rates;
        // From one frame to the next, whole turns do not show.
        let turn = (turn + 180.0).rem_euclid(360.0) - 180.0;
        let rates = [turn, acceleration, gravity_x, gravity_y];
        let [direction, speed, drift_x, drift_y] =
            array::from_fn(|i| self.values[i] - rates[i] / 2.0);
        // A turning shot flies an arc in each frame, and BulletML's speed is the length of its chord.
        let half_turn = turn.to_radians() / 2.0;
        let arc = if turn == 0.0 { 1.0 } else { half_turn / half_turn.sin() };

        let angle = (direction - 90.0).rem_euclid(360.0).to_radians();
        let mut shot = Shot::new().from(from).angle(angle as f32).speed((speed * arc) as f32);
        // An option costs the pool work even if it is zero.
        if acceleration != 0.0 {
            shot = shot.accelerate((acceleration * arc) as f32);
        }
        if turn != 0.0 {
            shot = shot.turn(turn.to_radians() as f32);
        }
        if [drift_x, drift_y, gravity_x, gravity_y] != [0.0; 4] {
            shot = shot.drift([drift_x as f32, drift_y as f32]);
            shot = shot.gravity([gravity_x as f32, gravity_y as f32]);
        }
        shot
    }
}

pub fn direction_of(vector: Vec2) -> f64 {
    f64::from(vector.x).atan2(f64::from(-vector.y)).to_degrees()
}

/// From 0 to 360. A whole turn clockwise stays 360, which decides the way round of a half turn.
pub fn wrapped(direction: f64) -> f64 {
    let wrapped = direction.rem_euclid(360.0);
    if wrapped == 0.0 && direction > 0.0 { 360.0 } else { wrapped }
}

/// The shorter way round. As in the reference runner, no more than one whole turn is taken off.
pub fn turn_between(from: f64, to: f64) -> f64 {
    let turn = to - from;
    if turn.abs() < 180.0 { turn } else { turn - 360.0_f64.copysign(turn) }
}
