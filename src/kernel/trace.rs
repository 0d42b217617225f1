//! One row's way through a step, as chords that stay within a tolerance of it.
//!
//! A portion of the way is halved until its middle is near its chord and it is too short to hide a wiggle. Laps
//! are traced apart, so no chord joins the end of one to the start of the next.

use std::f64::consts::TAU;

use bytemuck::Zeroable;
use glam::{DVec3, Vec3};

use super::effect;
use super::flight::Flight;
use super::key::Shape;
use super::reach::{MOST_WIGGLES, StepTimes, are_steady_lines, s_bend, shape_wiggles, straying};
use super::rows::Rows;
use super::section::{Sections, Stage};
use super::tables::Source;
use super::tile::{Pose, Reach, Span, Tile, Wants, lane_of};
use super::{phase, pose};
use crate::bound::Bound;
use crate::ease::{EaseKind, EaseMode};
use crate::geometry::Route;
use crate::hit::Chord;
use crate::lanes::{BLOCK, Scalar};
use crate::limits::MAX_CHORDS;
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
struct Probe {
    /// Ticks since the step began.
    time: f64,
    at: DVec3,
    /// Of its lap, and of the way along its shape.
    fraction: f32,
    way: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Open,
    Straight,
    /// It leaps from one end to the other.
    Jump,
}

#[derive(Clone, Copy, Debug)]
struct Portion {
    ends: [Probe; 2],
    lap: f64,
    verdict: Verdict,
}

/// What tracing needs to know of a kind of motion.
trait Traceable {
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
}

#[derive(Debug, Default)]
pub(super) struct Tracer {
    pub chords: Vec<Chord>,
    portions: Vec<Portion>,
    halves: Vec<Portion>,
}

/// A row's own time during a step.
#[derive(Clone, Copy)]
struct OwnTime {
    timetable: Timetable,
    /// Its elapsed ticks as the step began.
    first: f64,
    /// The step's.
    ticks: f64,
    /// The ticks since the step began from which, and until which, it is under way.
    times: [f64; 2],
}

impl OwnTime {
    /// `None` if it is not under way at any time in its window.
    #[inline(always)]
    fn of(Subject { source, row, window, .. }: Subject<'_>, step: StepTimes) -> Option<Self> {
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
        } else if rate < 0.0 && leaves && timetable.last_lap >= 0.0 {
            to = to.at_most(time_of(0.0));
        }
        (from <= to).then_some(Self { timetable, first, ticks: step.ticks(), times: [from, to] })
    }

    #[inline(always)]
    fn elapsed(&self, time: f64) -> f64 {
        self.first + time * self.timetable.rate
    }

    /// In a step that takes no time the targets can still move, so a row is there throughout.
    #[inline(always)]
    fn chord(&self, [from, to]: [f64; 2], points: [DVec3; 2]) -> Chord {
        let is_whole = from == 0.0 && to == self.ticks;
        Chord {
            shares: if is_whole { [0.0, 1.0] } else { [from / self.ticks, to / self.ticks] },
            points,
        }
    }
}

#[inline(always)]
fn wide<const D: usize>(vector: [f32; D]) -> DVec3 {
    Vec3::new(vector[0], vector[1], if D == 3 { vector[D - 1] } else { 0.0 }).as_dvec3()
}

impl Tracer {
    /// Adds the row's chords, in the order of time.
    #[inline(always)]
    pub fn trace<const D: usize>(&mut self, subject: Subject<'_>, step: StepTimes, tolerance: f32) {
        let Some(own_time) = OwnTime::of(subject, step) else { return };
        let (rows, row, key) = (subject.source.rows, subject.row, subject.source.rows.key);
        let points = if key.shape == Shape::Shot && !key.sections.has_stages() {
            let mut shot =
                Flying { flight: Flight::<f32, D, 0>::of_row(rows, row, Sections::NONE), own_time };
            [shot.probe(0.0, own_time.times[0]).at, shot.probe(0.0, own_time.times[1]).at]
        } else if are_steady_lines(key) {
            let [from, to] = [0, D].map(|first| wide(rows.shape.get::<D>(row, first)));
            let per_tick = (to - from) * (1.0 / own_time.timetable.duration);
            own_time.times.map(|time| from + per_tick * own_time.elapsed(time))
        } else {
            return self.trace_curve::<D>(subject, step, own_time, tolerance.into());
        };
        self.chords.push(own_time.chord(own_time.times, points));
    }

    #[inline(never)]
    fn trace_curve<const D: usize>(
        &mut self,
        subject: Subject<'_>,
        step: StepTimes,
        own_time: OwnTime,
        tolerance: f64,
    ) {
        let (Subject { source, row, reach, .. }, [from, to]) = (subject, own_time.times);
        let (rows, key, lane) = (source.rows, source.rows.key, row % BLOCK);
        if key.shape == Shape::Shot {
            let flight = Flight::<f32, D>::of_row(rows, row, key.sections.stages());
            return self.flatten(&mut Flying { flight, own_time }, own_time, tolerance);
        }
        if key.has(Stage::Smooth) {
            let smoothed_chord = smoothed_chord::<D>(source, row, step, subject.window[0]);
            return self.chords.push(
                own_time.chord([from, to], [smoothed_chord.at(from), smoothed_chord.at(to)]),
            );
        }
        let route = source.route(row);
        if let Some(Reach { ends, ways, error, .. }) = reach.filter(|_| !step.is_long())
            && [from, to] == [0.0, own_time.ticks]
            && let points = [wide::<D>(lane_of(&ends[0], lane)), wide::<D>(lane_of(&ends[1], lane))]
            && f64::from(error.0[lane]) + hidden_bend(key.ease, route, lane_of(ways, lane), points)
                <= tolerance
        {
            return self.chords.push(own_time.chord([from, to], points));
        }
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
        let mut curve = Eased::<D> {
            subject,
            own_time,
            route,
            wiggles: [source.ease_wiggles(row) + of_effect, shape_wiggles(key.shape) + waves],
            swinging,
            s_bend,
            tile: Tile::zeroed(),
            pose: Pose::zeroed(),
        };
        self.flatten(&mut curve, own_time, tolerance);
    }

    /// One portion for each lap that the row is on. Of very many, it takes an even spread.
    fn begin_portions(&mut self, curve: &mut dyn Traceable, own_time: OwnTime) {
        const MOST_LAPS: f64 = (MAX_CHORDS / 4) as f64;
        let OwnTime { timetable, first, times: [from, to], .. } = own_time;
        let [first_lap, last_lap] = own_time
            .times
            .map(|time| timetable.lap_of(timetable.after_delay(own_time.elapsed(time))));
        let count = (last_lap - first_lap).abs().at_most(MOST_LAPS);
        self.portions.clear();
        for index in 0..=count as u32 {
            let (mut lap, mut times) = (first_lap, [from, to]);
            if count > 0.0 {
                lap += ((last_lap - first_lap) * f64::from(index) / count).round();
                let edges = if timetable.rate > 0.0 { [lap, lap + 1.0] } else { [lap + 1.0, lap] };
                let [begins, ends] = edges.map(|edge| {
                    ((edge * timetable.period - first) / timetable.rate).at_least(from).at_most(to)
                });
                times = [
                    if index == 0 { from } else { begins },
                    if index == count as u32 { to } else { ends },
                ];
            }
            self.portions.push(Portion {
                ends: times.map(|time| curve.probe(lap, time)),
                lap,
                verdict: Verdict::Open,
            });
        }
    }

    /// All the open portions are halved in turn, so that at the limit each has had its share.
    fn flatten(&mut self, curve: &mut dyn Traceable, own_time: OwnTime, tolerance: f64) {
        self.begin_portions(curve, own_time);
        let shortest = 1.0 / own_time.timetable.rate.abs().at_least(1.0);
        let mut open = self.portions.len();
        while open > 0 && self.portions.len() + open <= MAX_CHORDS {
            open = 0;
            self.halves.clear();
            for &portion @ Portion { ends: [from, to], lap, mut verdict } in &self.portions {
                if verdict == Verdict::Open {
                    let middle = curve.probe(lap, (from.time + to.time) / 2.0);
                    let wiggles = curve.wiggles(&from, &middle) + curve.wiggles(&middle, &to);
                    let deviation = middle.at.distance((from.at + to.at) / 2.0);
                    let rounding = 1e-6 * middle.at.abs().max_element();
                    let is_straight = wiggles < MOST_WIGGLES.into()
                        && straying!(deviation, from.at.distance(to.at), wiggles)
                            + curve.hidden_bend(&from, &to)
                            <= tolerance.at_least(rounding);
                    if (!is_straight || curve.may_turn(&from, &to))
                        && to.time - from.time > shortest
                    {
                        self.halves.extend(
                            [[from, middle], [middle, to]].map(|ends| Portion { ends, ..portion }),
                        );
                        open += 2;
                        continue;
                    }
                    verdict = if !is_straight && curve.can_jump() {
                        Verdict::Jump
                    } else {
                        Verdict::Straight
                    };
                }
                self.halves.push(Portion { verdict, ..portion });
            }
            std::mem::swap(&mut self.portions, &mut self.halves);
        }
        for &Portion { ends: [from, to], verdict, lap } in &self.portions {
            let times = [from.time, to.time];
            if verdict == Verdict::Jump {
                // The next lap begins on the very tick of this one's end, which is then never shown.
                let Timetable { period, duration, last_lap, .. } = own_time.timetable;
                let shows_end = period > duration || lap >= last_lap.abs();
                for (probe, times) in [(from, times), (to, [to.time; 2])] {
                    if shows_end || probe.fraction < 1.0 {
                        self.chords.push(own_time.chord(times, [probe.at; 2]));
                    }
                }
            } else {
                self.chords.push(own_time.chord(times, [from.at, to.at]));
            }
        }
    }
}

/// A smoothed row goes evenly from where the step found it to where that leaves it, in the time that it is under
/// way from the clock time `since` on. The chord's shares are ticks since the step began.
pub(crate) fn smoothed_chord<const D: usize>(
    source: Source<'_>,
    row: usize,
    step: StepTimes,
    since: f64,
) -> Chord {
    let own_time =
        OwnTime::of(Subject { source, row, window: [since, step.now], reach: None }, step);
    let shares = own_time.map_or([0.0; 2], |own_time| own_time.times);
    let points = [D, 0].map(|first| source.rows.state.get::<D>(row, first));
    Chord { shares, points: points.map(wide) }
}

/// How far a tween or a follower can be from a chord, beyond what the chord's middle shows.
fn hidden_bend(
    ease: EaseKind,
    route: Option<&Route>,
    ways: [f32; 2],
    [from, to]: [DVec3; 2],
) -> f64 {
    // Where the halves of an ease meet, one lags the chord by as much as the other leads it.
    let has_halves = matches!(ease, EaseKind::Family(_, EaseMode::InOut | EaseMode::OutIn));
    let of_ease = if has_halves && (ways[0] - 0.5) * (ways[1] - 0.5) < 0.0 { 0.5 } else { 0.0 };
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

struct Flying<const D: usize, const MAY: u64> {
    flight: Flight<f32, D, MAY>,
    own_time: OwnTime,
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
struct Eased<'a, const D: usize> {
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
