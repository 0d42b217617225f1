//! The laps and flags that the definitions of tweens and followers share.

use tweenswarm::Repeat;

use crate::choice::{Choice, Raw, flags};
use crate::status::{Result, forbid};

/// What the laps after the first do.
#[repr(u32)]
pub enum TwsRepeat {
    /// Jumps back to the start, which on a closed path is seamless.
    Restart = 0,
    /// Every second lap is the first played backwards: ease(1 - t).
    PingPong = 1,
    /// Every second lap has the ends swapped: 1 - ease(t). Tweens only.
    PingPongSwapped = 2,
    /// Each lap starts where the last one ended. Tweens only.
    Accumulate = 3,
}

impl Choice for TwsRepeat {
    type Meaning = Repeat;
    const NAME: &str = "TwsRepeat";
    const ALL: &[(Self, Repeat)] = &[
        (Self::Restart, Repeat::Restart),
        (Self::PingPong, Repeat::PingPong),
        (Self::PingPongSwapped, Repeat::PingPongSwapped),
        (Self::Accumulate, Repeat::Accumulate),
    ];
}

/// The `laps` of a tween or a follower: until it is removed or told to finish.
pub const TWS_ENDLESS: u32 = 0xFFFFFFFF;
/// The `flags` of a tween, a follower or a shot: send TWS_EVENT_KIND_STARTED.
pub const TWS_REPORT_START: u32 = 1;
/// The `flags` of a tween or a follower: send TWS_EVENT_KIND_LOOPED.
pub const TWS_REPORT_LAPS: u32 = 2;
/// The `flags` of a follower: send TWS_EVENT_KIND_PASSED.
pub const TWS_REPORT_MARKS: u32 = 4;
/// The `flags` of a tween or a follower: stay in the pool at the end, with TWS_EVENT_KIND_ARRIVED in
/// place of a finish. It sets off again if it is reversed, restarted, retargeted or moved back.
/// Its laps cannot be endless.
pub const TWS_HOLD: u32 = 8;
/// The `flags` of a tween: the ease drives the distance along a quadratic or a cubic, and not its
/// parameter.
pub const TWS_CONSTANT_SPEED: u32 = 16;
/// The `flags` of a tween or a follower: `laps` was set on purpose, so `repeat` and `gap` are accepted
/// even if it is 1. Use it when the number of laps is computed.
pub const TWS_LAPS_GIVEN: u32 = 32;
/// The `flags` of a tween: `wave_cycles` was set on purpose, so an amplitude is accepted even if it is 0.
pub const TWS_CYCLES_GIVEN: u32 = 64;

/// How an entity plays. Each kind refuses the flag that it lacks.
pub struct Play {
    /// `None` is endless.
    pub laps: Option<u32>,
    pub repeat: Repeat,
    pub report_start: bool,
    pub report_laps: bool,
    pub report_marks: bool,
    pub hold: bool,
    pub constant_speed: bool,
    pub cycles_given: bool,
    /// False if `laps` may have been forgotten.
    laps_given: bool,
}

impl Play {
    #[inline(always)]
    pub fn new(bits: u32, laps: u32, repeat: &Raw<TwsRepeat>) -> Result<Self> {
        let known = [
            TWS_REPORT_START,
            TWS_REPORT_LAPS,
            TWS_REPORT_MARKS,
            TWS_HOLD,
            TWS_CONSTANT_SPEED,
            TWS_LAPS_GIVEN,
            TWS_CYCLES_GIVEN,
        ];
        let [
            report_start,
            report_laps,
            report_marks,
            hold,
            constant_speed,
            laps_given,
            cycles_given,
        ] = flags(bits, known)?;
        let play = Self {
            laps: (laps != TWS_ENDLESS).then_some(laps),
            repeat: repeat.get("repeat")?,
            report_start,
            report_laps,
            report_marks,
            hold,
            constant_speed,
            cycles_given,
            laps_given: laps_given || laps != 1,
        };
        play.need_laps(play.repeat != Repeat::Restart, "`repeat`")?;
        Ok(play)
    }

    /// Refuses an option for later laps, if it `is_set` and `laps` was forgotten.
    #[inline(always)]
    pub fn need_laps(&self, is_set: bool, what: &str) -> Result {
        forbid(is_set && !self.laps_given, what, "more than one lap")
    }
}
