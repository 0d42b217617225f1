//! What a timeline does as its playhead crosses certain times, in one list.

use super::warp::Warp;
use crate::chain::{Error, MAX_TIMELINE_ACTIONS};

#[derive(Clone, Copy)]
pub(super) enum CueAction {
    /// Runs one of the score's hooks, for a role.
    Hook { hook: u32, role: u32, fraction: f32 },
    /// Writes the value that a move ends on, or going backwards the one that it found, for later hooks to see.
    Edge { leaf: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Cue {
    pub time: f64,
    pub action: CueAction,
    /// Whether it is carried out when crossed forwards, and whether when crossed backwards. Those are the
    /// directions of the timeline that it was written in.
    pub ways: [bool; 2],
    /// Whether it is on the way back of a ping-pong, so that the playhead crosses it backwards when going forwards.
    pub is_mirrored: bool,
}

impl Cue {
    pub fn is_hook(&self) -> bool {
        matches!(self.action, CueAction::Hook { .. })
    }

    fn in_lap(self, warp: &Warp, lap: f64) -> Self {
        Self {
            time: warp.outer(lap, self.time),
            is_mirrored: self.is_mirrored != warp.is_backwards(lap),
            ..self
        }
    }
}

/// Puts a lap's cues in order, and gives them the times that its ease first reaches them at.
pub(super) fn arrange(cues: &mut [Cue], warp: &Warp) {
    cues.sort_by(|one, other| one.time.total_cmp(&other.time));
    cues.iter_mut().for_each(|cue| cue.time = warp.uneased(cue.time));
}

/// Replaces the cues from `first` on, which are those of one lap of `warp`, with those of all its laps.
pub(super) fn unroll(cues: &mut Vec<Cue>, first: usize, warp: &Warp) -> Result<(), Error> {
    let mut own = cues.split_off(first);
    arrange(&mut own, warp);
    let in_lap = |lap: f64| {
        let (own, is_backwards) = (&own, warp.is_backwards(lap));
        (0..own.len()).map(move |rank| {
            own[if is_backwards { own.len() - 1 - rank } else { rank }].in_lap(warp, lap)
        })
    };
    if !own.iter().any(Cue::is_hook) {
        // These cues only write values for hooks to see, and there is no hook among them. A hook outside sees only
        // what was written last, so keep just the first lap's for leaving backwards and the last lap's for leaving
        // forwards.
        let is_done =
            |backwards: bool| move |cue: &Cue| cue.ways[usize::from(backwards != cue.is_mirrored)];
        cues.extend(
            in_lap(0.0).filter(is_done(true)).chain(in_lap(warp.last_lap).filter(is_done(false))),
        );
    } else if cues.len() as f64 + own.len() as f64 * (warp.last_lap + 1.0)
        <= (3 * MAX_TIMELINE_ACTIONS) as f64
    {
        cues.extend((0..=warp.last_lap as u32).flat_map(|lap| in_lap(lap.into())));
    } else {
        return Err(Error::TimelineTooLarge);
    }
    Ok(())
}

/// The cues of a whole timeline: those at its start, those of each lap in turn, and those at its end. A playhead's
/// *cursor* is how many of all those it has passed.
#[derive(Default)]
pub(super) struct Cues {
    pub head: Vec<Cue>,
    pub lap: Vec<Cue>,
    pub tail: Vec<Cue>,
}

impl Cues {
    fn in_laps(&self, warp: &Warp) -> u128 {
        self.lap.len() as u128 * (warp.last_lap as u128 + 1)
    }

    pub fn count(&self, warp: &Warp) -> u128 {
        (self.head.len() + self.tail.len()) as u128 + self.in_laps(warp)
    }

    /// The lap of the latest cue that a cursor has passed, which must not be one at the end.
    pub fn lap_of(&self, cursor: u128) -> f64 {
        (cursor.saturating_sub(self.head.len() as u128 + 1) / self.lap.len().max(1) as u128) as f64
    }

    /// The cue with this number, at its time outside the timeline, and whether it is one of a lap.
    pub fn get(&self, number: u128, warp: &Warp) -> Option<(Cue, bool)> {
        let Some(number) = number.checked_sub(self.head.len() as u128) else {
            return Some((Cue { time: 0.0, ..self.head[number as usize] }, false));
        };
        if let Some(number) = number.checked_sub(self.in_laps(warp)) {
            return Some((Cue { time: warp.end, ..*self.tail.get(number as usize)? }, false));
        }
        let len = self.lap.len();
        let (lap, rank) = ((number / len as u128) as f64, (number % len as u128) as usize);
        Some((
            self.lap[if warp.is_backwards(lap) { len - 1 - rank } else { rank }].in_lap(warp, lap),
            true,
        ))
    }

    /// How many are at times that `is_passed`, which must be true up to some time and false after it.
    pub fn passed(&self, warp: &Warp, is_passed: impl Fn(f64) -> bool) -> u128 {
        let (mut low, mut high) = (0, self.count(warp));
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle, warp).is_some_and(|(cue, _)| is_passed(cue.time)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
