//! Each kind of motion as the [tracer](super::trace) sees it: where a row is at a moment of a step,
//! and how much it can hide between two such moments.

use std::f64::consts::TAU;

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

use super::effect;
use super::flight::Flight;
use super::key::{Key, Shape};
use super::rows::Rows;
use super::section::Stage;
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Pose, Reach, Span, Tile, Wants, lane_of};
use super::wiggles::{MOST_WIGGLES, s_bend, shape_wiggles, straying};
use super::{phase, pose};
use crate::bound::Bound;
use crate::ease::{EaseKind, EaseMode};
use crate::geometry::Route;
use crate::hit::Chord;
use crate::lanes::{BLOCK, Scalar};
use crate::time::{SECOND, Timetable};

/// A row, and the part of a step in which it stands for its entity.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub source: Source<'a>,
    pub row: usize,
    /// Times on the clock.
    pub window: [f64; 2],
    /// Its block's, if it has been through that stage.
    pub reach: Option<&'a Reach>,
}

/// A row at one moment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probe {
    /// Ticks since the step began.
    pub time: f64,
    pub at: DVec3,
    /// Of its lap, and of the way along its shape.
    pub fraction: f32,
    way: f32,
}

/// A row's own time during a step.
#[derive(Clone, Copy)]
pub(super) struct OwnTime {
    pub timetable: Timetable,
    /// Its elapsed ticks as the step began.
    pub first: f64,
    /// The step's.
    pub ticks: f64,
    /// The ticks since the step began from which, and until which, it is under way.
    pub times: [f64; 2],
}

impl OwnTime {
    /// `None` if it is not under way at any time in its window.
    #[inline(always)]
    pub fn of(Subject { source, row, window, .. }: Subject<'_>, step: StepTimes) -> Option<Self> {
        let timetable = source.rows.timetables.get(row, step.recent);
        let (first, rate) = (timetable.exact_elapsed(step.before), timetable.rate);
        let [mut from, mut to] = window.map(|time| time - step.before);
        let time_of =
            |elapsed: f64| if rate == 1.0 { elapsed - first } else { (elapsed - first) / rate };
        let leaves = !source.rows.key.holds;
        if rate > 0.0 {
            from = from.at_least(time_of(timetable.start));
            to = if leaves { to.at_most(time_of(timetable.end())) } else { to };
        } else if timetable.elapsed(step.before) < timetable.start {
            return None;
        } else if rate < 0.0 && leaves && !timetable.has_no_first_lap() {
            to = to.at_most(time_of(0.0));
        }
        (from <= to).then_some(Self { timetable, first, ticks: step.ticks(), times: [from, to] })
    }

    #[inline(always)]
    pub fn elapsed(&self, time: f64) -> f64 {
        self.first + time * self.timetable.rate
    }

    /// In a step that takes no time the targets can still move, so a row is there throughout.
    #[inline(always)]
    pub fn chord(&self, [from, to]: [f64; 2], points: [DVec3; 2]) -> Chord {
        let is_whole = from == 0.0 && to == self.ticks;
        Chord {
            shares: if is_whole { [0.0, 1.0] } else { [from / self.ticks, to / self.ticks] },
            points,
        }
    }
}

#[inline(always)]
pub(super) fn wide<const D: usize>(vector: [f32; D]) -> DVec3 {
    Vec3::new(vector[0], vector[1], if D == 3 { vector[D - 1] } else { 0.0 }).as_dvec3()
}

/// What tracing needs to know of a kind of motion.
pub(super) trait Traceable {
    fn probe(&mut self, lap: f64, time: f64) -> Probe;

    /// How many times it can swing from side to side between two probes of one lap.
    fn wiggles(&self, from: &Probe, to: &Probe) -> f64;

    /// How far it can be from the chord there, beyond what its middle and its wiggles show.
    fn hidden_bend(&self, _from: &Probe, _to: &Probe) -> f64 {
        0.0
    }

    /// Whether there may be a corner or a spike there, however straight it seems.
    fn may_turn(&self, _from: &Probe, _to: &Probe) -> bool {
        false
    }

    fn can_jump(&self) -> bool {
        false
    }

    /// Whether it stays within `tolerance` of the chord from the first probe to the last.
    #[inline(always)]
    fn is_straight(&self, [from, middle, to]: [&Probe; 3], tolerance: f64) -> bool {
        let wiggles = self.wiggles(from, middle) + self.wiggles(middle, to);
        let deviation = middle.at.distance((from.at + to.at) / 2.0);
        let rounding = 1e-6 * middle.at.abs().max_element();
        wiggles < MOST_WIGGLES.into()
            && straying!(deviation, from.at.distance(to.at), wiggles) + self.hidden_bend(from, to)
                <= tolerance.at_least(rounding)
    }
}

/// Whether [`hidden_bend`] can be above 0 for such rows.
pub(super) fn may_hide_bend(key: Key) -> bool {
    key.shape == Shape::Path || has_halves(key.ease)
}

fn has_halves(ease: EaseKind) -> bool {
    matches!(ease, EaseKind::Family(_, EaseMode::InOut | EaseMode::OutIn))
}

/// How far a tween or a follower can be from a chord, beyond what the chord's middle shows.
pub(super) fn hidden_bend(
    ease: EaseKind,
    route: Option<&Route>,
    ways: [f32; 2],
    [from, to]: [DVec3; 2],
) -> f64 {
    // Where the halves of an ease meet, one lags the chord by as much as the other leads it.
    let of_ease =
        if has_halves(ease) && (ways[0] - 0.5) * (ways[1] - 0.5) < 0.0 { 0.5 } else { 0.0 };
    match of_ease + route.map_or(0.0, |route| route.hidden_bend(ways)) {
        share @ (0.0 | f32::INFINITY) => share.into(),
        share => f64::from(share) * from.distance(to),
    }
}

/// A tween's effect. Its axes can turn at different times, and a hop's arc can cancel its landing, so the middle
/// of a chord may show nothing of it.
#[derive(Clone, Copy)]
struct Swinging {
    swings: f64,
    strength: f64,
    lands: bool,
    /// The share of it that is [left](Stage::Remnant) for the first lap.
    left: f64,
}

impl Swinging {
    fn of<const D: usize>(rows: &Rows, row: usize, stage: Stage) -> Self {
        let first = rows.layout.columns(stage.into()).start;
        Self {
            swings: rows.section::<1>(row, stage)[0].into(),
            strength: wide(rows.stages.get::<D>(row, first + 1)).length(),
            lands: stage == Stage::Jump,
            left: rows.remnants(row)[1].into(),
        }
    }

    /// How far it can be from its chord between two fractions of a lap.
    fn hidden_bend(self, lap: f32, fractions: [f32; 2]) -> f64 {
        let left = if lap == 0.0 { self.left } else { 1.0 };
        let [from, to] =
            fractions.map(|fraction| (1.0 - left * (1.0 - f64::from(fraction))) * self.swings);
        let has_corner = fractions.iter().any(|&fraction| fraction <= 0.0 || fraction >= 1.0)
            || self.lands && from.floor() != to.floor();
        let span = (to - from).abs();
        let per_swing =
            if has_corner { effect::STEEPEST.into() } else { f64::from(effect::MOST_BEND) * span };
        self.strength * span * per_swing
    }
}

pub(super) struct Flying<const D: usize, const MAY: u64> {
    pub flight: Flight<f32, D, MAY>,
    pub own_time: OwnTime,
}

impl<const D: usize, const MAY: u64> Traceable for Flying<D, MAY> {
    #[inline(always)]
    fn probe(&mut self, _: f64, time: f64) -> Probe {
        let elapsed = self.own_time.elapsed(time).at_most(self.own_time.timetable.duration);
        let state = self.flight.at(Scalar::ALL, self.flight.time_at(elapsed));
        Probe { time, at: wide(self.flight.position::<Scalar>(&state)), fraction: 0.0, way: 0.0 }
    }

    fn wiggles(&self, from: &Probe, to: &Probe) -> f64 {
        let cycles = f64::from(self.flight.frequency) + f64::from(self.flight.turn.abs()) / TAU;
        (to.time - from.time) * self.own_time.timetable.rate / SECOND * cycles
    }

    /// The cubic term of a Bézier leg.
    fn hidden_bend(&self, from: &Probe, to: &Probe) -> f64 {
        let seconds = (to.time - from.time) * self.own_time.timetable.rate / SECOND;
        wide(self.flight.jerk).length() * seconds * seconds * seconds / 120.0
    }
}

/// A tween or a follower, through the stages that a sample runs.
pub(super) struct Eased<'a, const D: usize> {
    subject: Subject<'a>,
    own_time: OwnTime,
    route: Option<&'a Route>,
    /// In a lap, and from its shape's start to its end.
    wiggles: [f32; 2],
    swinging: Option<Swinging>,
    /// Of its whole shape.
    s_bend: f64,
    tile: Tile<1>,
    pose: Pose<1>,
}

impl<'a, const D: usize> Eased<'a, D> {
    #[inline(always)]
    pub fn new(subject @ Subject { source, row, .. }: Subject<'a>, own_time: OwnTime) -> Self {
        let (rows, key) = (source.rows, source.rows.key);
        let waves =
            if key.has(Stage::Wave) { rows.section::<1>(row, Stage::Wave)[0].abs() } else { 0.0 };
        let swinging = key.effect().map(|stage| Swinging::of::<D>(rows, row, stage));
        let of_effect = swinging.map_or(0.0, |it| it.swings as f32 * effect::WIGGLES_PER_SWING);
        let s_bend = if key.shape == Shape::Cubic {
            let [start, end, first_leg, last_leg] =
                [0, 1, 2, 3].map(|index| wide(rows.shape.get::<D>(row, index * D)));
            s_bend!(start, end, first_leg, last_leg).length()
        } else {
            0.0
        };
        Self {
            subject,
            own_time,
            route: source.route(row),
            wiggles: [source.ease_wiggles(row) + of_effect, shape_wiggles(key.shape) + waves],
            swinging,
            s_bend,
            tile: Tile::zeroed(),
            pose: Pose::zeroed(),
        }
    }
}

impl<const D: usize> Traceable for Eased<'_, D> {
    fn probe(&mut self, lap: f64, time: f64) -> Probe {
        let (Subject { source, row, .. }, own_time) = (self.subject, &self.own_time);
        let (lane, timetable) = (row % BLOCK, &own_time.timetable);
        let phase = timetable.phase_in(lap, own_time.elapsed(time).at_least(timetable.start));
        let span = Span::whole(source.ago(own_time.ticks - time), row / BLOCK, 1);
        phase::put(&mut self.tile, 0, lane, phase);
        pose::find(Scalar::of_row(row), span, Wants::POSITION, &mut self.tile, &mut self.pose);
        let at = wide::<D>(lane_of(&self.pose.position[0], lane));
        Probe { time, at, fraction: phase.fraction, way: self.tile.fraction[0].0[lane] }
    }

    fn wiggles(&self, from: &Probe, to: &Probe) -> f64 {
        let [in_lap, in_shape] = self.wiggles;
        ((to.fraction - from.fraction).abs() * in_lap + (to.way - from.way).abs() * in_shape).into()
    }

    fn hidden_bend(&self, from: &Probe, to: &Probe) -> f64 {
        let (ease, done) = (self.subject.source.rows.key.ease, f64::from(to.way - from.way).abs());
        // Laps are traced one after another, so this is the lap of both.
        let lap = self.tile.lap[0].0[self.subject.row % BLOCK];
        hidden_bend(ease, self.route, [from.way, to.way], [from.at, to.at])
            + self.swinging.map_or(0.0, |it| it.hidden_bend(lap, [from.fraction, to.fraction]))
            + self.s_bend * done * done * done
    }

    fn may_turn(&self, from: &Probe, to: &Probe) -> bool {
        self.subject.source.ease_may_turn(self.subject.row, [from.fraction, to.fraction])
    }

    fn can_jump(&self) -> bool {
        matches!(self.subject.source.rows.key.ease, EaseKind::Steps | EaseKind::Table { .. })
    }
}
