//! From the time outside a timeline to the time within its lap, and back.

use crate::Ease;

/// Stands for the time within a timeline that has been played back to its start. It is just below 0, so that moves
/// at 0 show their starting values, and a `set` at 0 is undone. At 0 itself that `set` has happened.
pub(super) const REWOUND: f64 = -0.25;
/// The time within one that has not begun.
pub(super) const BEFORE: f64 = -1.0;

/// A timeline's options for its own time.
#[derive(Clone)]
pub(super) struct LapOptions {
    /// `None` is endless.
    pub laps: Option<u32>,
    pub ping_pong: bool,
    pub gap: u64,
    pub rate: f64,
    pub ease: Option<Ease>,
}

impl LapOptions {
    pub const PLAIN: Self = Self { laps: Some(1), ping_pong: false, gap: 0, rate: 1.0, ease: None };

    /// Whether it only stretches time.
    pub fn is_even(&self) -> bool {
        self.laps == Some(1) && self.ease.is_none()
    }

    /// Of all its laps and gaps, in its own time.
    fn total(&self, length: u64) -> f64 {
        self.laps.map_or(f64::INFINITY, |laps| {
            f64::from(laps) * (length + self.gap) as f64 - self.gap as f64
        })
    }

    /// The same, in the time outside.
    pub fn duration(&self, length: u64) -> f64 {
        (self.total(length) / self.rate).round()
    }
}

/// A part of a warp that starts at 0, in which the time within is a linear function of the time outside.
#[derive(Clone, Copy, Default)]
pub(super) struct Ramp {
    speed: f64,
    gone: f64,
    origin: f64,
    sign: f64,
}

impl Ramp {
    #[inline]
    pub fn inner(&self, time: f64) -> f64 {
        self.origin + self.sign * (time * self.speed - self.gone)
    }
}

#[derive(Clone)]
pub(super) struct Warp {
    /// In the time outside.
    pub start: f64,
    pub end: f64,
    speed: f64,
    /// Of a lap, and of that with its gap.
    pub length: f64,
    period: f64,
    pub last_lap: f64,
    ping_pong: bool,
    ease: Option<Ease>,
    /// The warp whose lap it is in.
    pub parent: u32,
}

impl Warp {
    pub fn new(options: &LapOptions, length: u64, [start, end]: [f64; 2], parent: u32) -> Self {
        Self {
            start,
            end,
            speed: if start < end && end.is_finite() {
                options.total(length) / (end - start)
            } else {
                options.rate
            },
            length: length as f64,
            period: (length + options.gap) as f64,
            last_lap: options.laps.map_or((1_u64 << 52) as f64, |laps| f64::from(laps - 1)),
            ping_pong: options.ping_pong,
            ease: options.ease.clone(),
            parent,
        }
    }

    /// [`Self::inner`] for the times of the lap that `time` is in, if it has no ease.
    pub fn ramp(&self, time: f64) -> Option<Ramp> {
        let lap = self.lap(time);
        let [origin, sign] = if self.is_backwards(lap) { [self.length, -1.0] } else { [0.0, 1.0] };
        self.ease.is_none().then_some(Ramp {
            speed: self.speed,
            gone: lap * self.period,
            origin,
            sign,
        })
    }

    pub fn is_backwards(&self, lap: f64) -> bool {
        self.ping_pong && lap % 2.0 == 1.0
    }

    /// The moment at which one lap ends and the next begins belongs to the first.
    fn lap(&self, time: f64) -> f64 {
        let lap = ((time - self.start) * self.speed / self.period).ceil() - 1.0;
        if lap > 0.0 { lap.clamp(0.0, self.last_lap) } else { 0.0 }
    }

    /// Makes the lap that it is on at `time` the last, or the lap `least` if that is later.
    pub fn cut_short(&mut self, time: f64, least: f64) {
        self.last_lap = self.lap(time).clamp(least, f64::INFINITY);
        self.end = self.start + (self.last_lap * self.period + self.length) / self.speed;
    }

    #[inline]
    pub fn inner(&self, time: f64) -> f64 {
        if time < self.start {
            return if time > self.start + 2.0 * REWOUND { REWOUND } else { BEFORE };
        }
        let (mut lap, mut within) = (self.last_lap, self.length);
        if time < self.end {
            lap = self.lap(time);
            within = ((time - self.start) * self.speed - lap * self.period).clamp(0.0, self.length);
        }
        if self.is_backwards(lap) {
            within = self.length - within;
            if within == 0.0 {
                return REWOUND;
            }
        }
        match &self.ease {
            Some(ease) if within < self.length => {
                self.length * f64::from(ease.sample((within / self.length) as f32).clamp(0.0, 1.0))
            }
            _ => within,
        }
    }

    /// How far into a lap its ease first brings it to the time `inner`. It never falls as that rises.
    pub fn uneased(&self, inner: f64) -> f64 {
        const PROBES: u32 = 256;
        let Some(ease) = self.ease.as_ref().filter(|_| inner > 0.0) else { return inner };
        let is_there =
            |fraction: f64| f64::from(ease.sample(fraction as f32)) * self.length >= inner;
        let mut probes = (0..PROBES).map(|probe| f64::from(probe) / f64::from(PROBES));
        let mut high = probes.find(|&fraction| is_there(fraction)).unwrap_or(1.0);
        let mut low = high - f64::from(high > 0.0) / f64::from(PROBES);
        while high - low > 1e-8 {
            let middle = (low + high) / 2.0;
            *if is_there(middle) { &mut high } else { &mut low } = middle;
        }
        high * self.length
    }

    /// The time outside, at which a lap is at a time that is [not eased](Self::uneased).
    pub fn outer(&self, lap: f64, within: f64) -> f64 {
        let within = if self.is_backwards(lap) { self.length - within } else { within };
        if lap == self.last_lap && within == self.length {
            return self.end;
        }
        (self.start + (lap * self.period + within) / self.speed).clamp(self.start, self.end)
    }

    /// The times outside before which, and after which, it is never between these two times within.
    pub fn around(&self, [first, last]: [f64; 2]) -> [f64; 2] {
        let first = self.uneased(first);
        let end = match (self.is_backwards(self.last_lap), &self.ease) {
            (false, None) => self.outer(self.last_lap, last),
            (true, _) => self.outer(self.last_lap, first),
            // An ease can turn back.
            (false, Some(_)) => self.end,
        };
        [self.outer(0.0, first).floor(), end.ceil()]
    }
}
