//! Checked keys, as a function of all time.

use super::weighted::Weighted;
use super::{Extrapolation, Interpolation, Keyframe, Weight};
use crate::Error;
use crate::bound::Bound;
use crate::ease::piece::reframed;
use crate::error::in_range;
use crate::limits::{MAX_COORDINATE, MAX_KEYS, MAX_SECONDS, MIN_KEY_SPACING};
use crate::value::check_coordinates;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spline {
    /// At least one, in rising order of time.
    pub keys: Box<[Keyframe]>,
    pub before: Extrapolation,
    pub after: Extrapolation,
    /// Whether automatic tangents treat the first and last keys as one.
    pub wraps: bool,
    /// The times that a tween plays.
    pub span: [f64; 2],
}

/// What a curve is from one key to the next, or beyond its keys.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    Cubic(Cubic),
    Weighted(Weighted),
}

impl Stretch {
    fn line(key: Keyframe, slope: f64) -> Self {
        let coefficients = [key.value.into(), slope, 0.0, 0.0];
        Self::Cubic(Cubic { origin: key.time, width: 1.0, coefficients })
    }

    pub fn value_and_slope(&self, time: f64) -> [f64; 2] {
        match self {
            Self::Cubic(cubic) => {
                let [value, slope, ..] = cubic.over(time, 1.0);
                [value, slope]
            }
            Self::Weighted(weighted) => weighted.value_and_slope(time),
        }
    }
}

/// A polynomial in `u = (time - origin) / width`.
#[derive(Clone, Copy)]
pub(super) struct Cubic {
    origin: f64,
    width: f64,
    coefficients: [f64; 4],
}

impl Cubic {
    /// The coefficients for a `u` that is 0 at `origin` and 1 a `width` later.
    pub fn over(self, origin: f64, width: f64) -> [f64; 4] {
        reframed(self.coefficients, (origin - self.origin) / self.width, width / self.width)
    }
}

/// `slope`, reduced so that a key between segments with these secants is not overshot. As Fritsch and
/// Carlson show, a cubic is monotone if neither tangent exceeds thrice its secant.
fn without_overshoot(slope: f64, arriving: f64, leaving: f64) -> f64 {
    let most =
        if arriving * leaving > 0.0 { 3.0 * arriving.abs().at_most(leaving.abs()) } else { 0.0 };
    slope.clamp(-most, most)
}

impl Spline {
    pub fn check(&self) -> Result<(), Error> {
        let mut previous = f64::NEG_INFINITY;
        let mut check = |key: &Keyframe| {
            let time = in_range("the time", key.time, -MAX_SECONDS, MAX_SECONDS)?;
            if time - previous < MIN_KEY_SPACING {
                return Err(Error::KeyOrder { time, previous });
            }
            previous = time;
            check_coordinates("the value", &[key.value])?;
            for weight in key.weights {
                match weight {
                    Weight::Third => continue,
                    Weight::Share(share) => in_range("a weight", share, 0.0, 1.0)?,
                    Weight::Length(it) => in_range("a handle's length", it, 0.0, MAX_COORDINATE)?,
                };
            }
            check_coordinates("a tangent", &key.tangents.unwrap_or_default())
        };
        self.keys.iter().enumerate().try_for_each(|(index, key)| {
            check(key).map_err(|cause: Error| cause.in_item("key", index))
        })?;
        (1..self.keys.len()).try_for_each(|right| self.check_handles(right - 1))
    }

    /// A handle that reached past the other key of its segment could make time run backwards.
    fn check_handles(&self, left: usize) -> Result<(), Error> {
        let width = self.keys[left + 1].time - self.keys[left].time;
        for (key, side) in [(left, 1), (left + 1, 0)] {
            if let (Interpolation::Cubic, Weight::Length(length)) =
                (self.keys[left].interpolation, self.keys[key].weights[side])
            {
                // Rounded up, so that a handle that ends at the other key's time is accepted.
                let most = ((width * libm::hypot(1.0, self.tangents(key)[side])) as f32).next_up();
                in_range("the length of a handle within its segment", length, 0.0, most)
                    .map_err(|cause| cause.in_item("key", key))?;
            }
        }
        Ok(())
    }

    pub fn ends(&self) -> [Keyframe; 2] {
        [self.keys[0], self.keys[self.keys.len() - 1]]
    }

    /// The slope of the straight line from key `left` to key `right`.
    fn secant(&self, left: usize, right: usize) -> f64 {
        let (left, right) = (self.keys[left], self.keys[right]);
        (f64::from(right.value) - f64::from(left.value)) / (right.time - left.time)
    }

    /// The slopes with which the curve arrives at a key and leaves it.
    fn tangents(&self, key: usize) -> [f64; 2] {
        if let Some(given) = self.keys[key].tangents {
            return given.map(f64::from);
        }
        if key == 0 || key + 1 == self.keys.len() {
            return self.end_tangents(key);
        }
        let (arriving, leaving) = (self.secant(key - 1, key), self.secant(key, key + 1));
        [without_overshoot(self.secant(key - 1, key + 1), arriving, leaving); 2]
    }

    /// The automatic tangents of the first or last key, of two or more.
    fn end_tangents(&self, key: usize) -> [f64; 2] {
        let last = self.keys.len() - 1;
        let beyond = if key == 0 { self.before } else { self.after };
        // Where the curve turns back, its neighbour on both sides is the same key.
        if !self.wraps || beyond == Extrapolation::Oscillate {
            return [0.0; 2];
        }
        if let Some(given) = self.keys[last - key].tangents {
            return given.map(f64::from);
        }
        let [(arriving, before), (leaving, after)] = [last - 1, 0].map(|left| {
            (self.secant(left, left + 1), self.keys[left + 1].time - self.keys[left].time)
        });
        let across = (arriving * before + leaving * after) / (before + after);
        [without_overshoot(across, arriving, leaving); 2]
    }

    /// The cubic segment from key `left`, if either of its tangents is weighted.
    fn weighted(&self, left: usize) -> Option<Weighted> {
        let (from, to) = (self.keys[left], self.keys[left + 1]);
        if from.interpolation != Interpolation::Cubic
            || [from.weights[1], to.weights[0]] == [Weight::Third; 2]
        {
            return None;
        }
        let width = to.time - from.time;
        let [(early, lift), (late, drop)] = [(left, 1), (left + 1, 0)].map(|(key, side)| {
            let slope = self.tangents(key)[side];
            let share = match self.keys[key].weights[side] {
                Weight::Third => 1.0 / 3.0,
                Weight::Share(share) => share.into(),
                Weight::Length(it) => {
                    (f64::from(it) / libm::hypot(1.0, slope) / width).at_most(1.0)
                }
            };
            (share, slope * share * width)
        });
        let [first, last] = [from.value, to.value].map(f64::from);
        let (shares, values) =
            ([0.0, early, 1.0 - late, 1.0], [first, first + lift, last - drop, last]);
        Some(Weighted { start: from.time, width, shares, values })
    }

    fn segment(&self, left: usize) -> Stretch {
        if let Some(weighted) = self.weighted(left) {
            return Stretch::Weighted(weighted);
        }
        let (from, to) = (self.keys[left], self.keys[left + 1]);
        let (start, width) = (f64::from(from.value), to.time - from.time);
        let rise = f64::from(to.value) - start;
        let coefficients = match from.interpolation {
            Interpolation::Constant => [start, 0.0, 0.0, 0.0],
            Interpolation::Linear => [start, rise, 0.0, 0.0],
            Interpolation::Cubic => {
                let (a, b) = (self.tangents(left)[1] * width, self.tangents(left + 1)[0] * width);
                [start, a, 3.0 * rise - 2.0 * a - b, a + b - 2.0 * rise]
            }
        };
        Stretch::Cubic(Cubic { origin: from.time, width, coefficients })
    }

    /// The stretch at a `time` within the keys. No segment starts at the last key, so there it is
    /// a line through that key with the slope that the curve arrives with.
    fn inside(&self, time: f64) -> Stretch {
        let [_, last] = self.ends();
        match self.keys.partition_point(|key| key.time <= time).saturating_sub(1) {
            left if left + 1 < self.keys.len() => self.segment(left),
            0 => Stretch::line(last, 0.0),
            left => Stretch::line(last, self.segment(left - 1).value_and_slope(last.time)[1]),
        }
    }

    /// The slope of linear extrapolation after the last key, or else before the first.
    fn outer_slope(&self, after: bool) -> f64 {
        let left = if after { self.keys.len().saturating_sub(2) } else { 0 };
        match self.ends()[usize::from(after)].tangents {
            Some(given) => given[usize::from(after)].into(),
            None if self.keys.len() == 1
                || self.keys[left].interpolation == Interpolation::Constant =>
            {
                0.0
            }
            None => self.secant(left, left + 1),
        }
    }

    /// The stretch that holds at `time`. Where two cycles meet, it is the one nearer the keys.
    pub(super) fn at(&self, time: f64) -> Stretch {
        let ends @ [first, last] = self.ends();
        if (first.time..=last.time).contains(&time) {
            return self.inside(time);
        }
        let (after, period) = (time > last.time, last.time - first.time);
        let (mode, end) = (if after { self.after } else { self.before }, ends[usize::from(after)]);
        if !mode.repeats() || period == 0.0 {
            let extends = mode == Extrapolation::Linear;
            return Stretch::line(end, if extends { self.outer_slope(after) } else { 0.0 });
        }
        // Taking whole cycles off a time rounds it, which could move a key's time to just before
        // that key. Times within this much of a key therefore count as on it.
        let blur =
            8.0 * f64::EPSILON * time.abs().at_least(first.time.abs()).at_least(last.time.abs());
        let cycles =
            ((time - end.time).abs() - blur).at_least(0.0).copysign(time - end.time) / period;
        let cycle = if after { cycles.ceil() } else { cycles.floor() };
        let local = (time - cycle * period).clamp(first.time, last.time);
        let backwards = mode == Extrapolation::Oscillate && cycle % 2.0 != 0.0;
        let local = if backwards { last.time - (local - first.time) } else { local };
        let offset = (mode == Extrapolation::CycleWithOffset)
            .then(|| cycle * (f64::from(last.value) - f64::from(first.value)));
        let shifted = |value: f64| offset.map_or(value, |offset| value + offset);
        match self.inside(local + blur) {
            Stretch::Cubic(cubic) => {
                let [a, b, c, d] = cubic.over(local, if backwards { -1.0 } else { 1.0 });
                Stretch::Cubic(Cubic {
                    origin: time,
                    width: 1.0,
                    coefficients: [shifted(a), b, c, d],
                })
            }
            Stretch::Weighted(weighted) => {
                let moved = weighted.moved(local, time, backwards);
                Stretch::Weighted(Weighted { values: moved.values.map(shifted), ..moved })
            }
        }
    }

    /// The start of the span, and then every time within it at which another stretch begins.
    pub(super) fn joints(&self) -> Result<Vec<f64>, Error> {
        let ([start, end], [first, last]) = (self.span, self.ends().map(|key| key.time));
        let period = last - first;
        let cycle = |time: f64, mode: Extrapolation| {
            if mode.repeats() && period > 0.0 { ((time - first) / period).floor() } else { 0.0 }
        };
        let side = |time: f64| cycle(time, if time < first { self.before } else { self.after });
        let (low, high) = (side(start), side(end));
        let passed = (high - low - 1.0).at_least(0.0) * (self.keys.len() - 1) as f64;
        in_range("the number of keys in the span's cycles", passed, 0.0, MAX_KEYS as f64)?;

        let mut joints = vec![start];
        for cycle in (0..=(high - low) as u32).map(|count| low + f64::from(count)) {
            let mode = if cycle < 0.0 { self.before } else { self.after };
            let backwards = mode == Extrapolation::Oscillate && cycle % 2.0 != 0.0;
            let times = self
                .keys
                .iter()
                .map(|key| if backwards { last - (key.time - first) } else { key.time });
            joints.extend(
                times.map(|time| time + cycle * period).filter(|&time| start < time && time < end),
            );
        }
        joints.sort_by(f64::total_cmp);
        joints.dedup();
        Ok(joints)
    }
}
