//! One row's way through a step, as chords that stay within a tolerance of it.
//!
//! A portion of the way is halved until its middle is near its chord and it is too short to hide a wiggle. Laps
//! are traced apart, so no chord joins the end of one to the start of the next.

use glam::DVec3;

use super::flight::Flight;
use super::key::Shape;
use super::reach::are_steady_lines;
use super::section::{Sections, Stage};
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Reach, lane_of};
use super::traceable::{Eased, Flying, OwnTime, Probe, Subject, Traceable, hidden_bend, wide};
use crate::bound::Bound;
use crate::hit::Chord;
use crate::lanes::BLOCK;
use crate::limits::MAX_CHORDS;
use crate::time::Timetable;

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

#[derive(Debug, Default)]
pub(crate) struct Tracer {
    pub chords: Vec<Chord>,
    portions: Vec<Portion>,
    halves: Vec<Portion>,
}

impl Tracer {
    /// Adds the row's chords, in the order of time.
    #[inline(always)]
    pub(super) fn trace<const D: usize>(
        &mut self,
        subject: Subject<'_>,
        step: StepTimes,
        tolerance: f32,
    ) {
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
        let (rows, key) = (source.rows, source.rows.key);
        if key.shape == Shape::Shot {
            let flight = Flight::<f32, D>::of_row(rows, row, key.sections.stages());
            let mut shot = Flying { flight, own_time };
            // Most need only one chord, which is far quicker to find without the lists of portions.
            let [start, middle, end] = [from, (from + to) / 2.0, to].map(|at| shot.probe(0.0, at));
            if shot.is_straight([&start, &middle, &end], tolerance) {
                return self.chords.push(own_time.chord([from, to], [start.at, end.at]));
            }
            return self.flatten(&mut shot, own_time, tolerance);
        }
        if key.has(Stage::Smooth) {
            let smoothed_chord = smoothed_chord::<D>(source, row, step, subject.window[0]);
            return self.chords.push(
                own_time.chord([from, to], [smoothed_chord.at(from), smoothed_chord.at(to)]),
            );
        }
        if let Some(reach) = reach.filter(|_| !step.is_long())
            && [from, to] == [0.0, own_time.ticks]
            && let Some(points) = only_chord::<D>(source, row, reach, tolerance)
        {
            return self.chords.push(own_time.chord([from, to], points));
        }
        let mut curve = Eased::<D>::new(subject, own_time);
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
                    let is_straight = curve.is_straight([&from, &middle, &to], tolerance);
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

/// The two ends of a tween or a follower that is under way throughout the step, if its reach shows that the chord
/// between them is within `tolerance`.
#[inline(always)]
pub(super) fn only_chord<const D: usize>(
    source: Source<'_>,
    row: usize,
    Reach { ends, ways, error, .. }: &Reach,
    tolerance: f64,
) -> Option<[DVec3; 2]> {
    let lane = row % BLOCK;
    let points = [wide::<D>(lane_of(&ends[0], lane)), wide::<D>(lane_of(&ends[1], lane))];
    let hidden = hidden_bend(source.rows.key.ease, source.route(row), lane_of(ways, lane), points);
    (f64::from(error.0[lane]) + hidden <= tolerance).then_some(points)
}
