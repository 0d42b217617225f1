//! The stage that finds where each row can be during a step: near one straight line.

use std::f32::consts::TAU;

use super::flight::{Flight, FlightColumns};
use super::key::{Key, Shape};
use super::phase::{self, each_compact};
use super::prefetch::Prefetch;
use super::prefetch::prefetch_ahead;
use super::section::{Detail, Stage};
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Pose, Reach, Span, Tile, Wants, each_part};
use super::timing::Timing;
use super::wiggles::{
    MOST_WIGGLES, laps_in_step, mark_corners, s_bend, shape_wiggles, straying, timed_wiggles,
};

use super::{effect, pose, shot};
use crate::ease::EaseKind;
use crate::lanes::math::clamp;
use crate::lanes::{BLOCK, Lanes, vector};
use crate::time::SECOND;

/// Whether the rows are tweens that go steadily along a line, once.
#[inline]
pub(super) fn are_steady_lines(key: Key) -> bool {
    (key.shape, key.ease, key.timing) == (Shape::Line, EaseKind::Linear, Timing::Compact)
        && !key.sections.has_stages()
        && !key.holds
}

/// Sets each row's center, stride and slack. For tweens and followers that are not [steady](are_steady_lines) or
/// smoothed, it also sets the rest.
#[inline]
pub(super) fn find<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    (tile, pose): (&mut Tile<N>, &mut Pose<N>),
    out: &mut [Reach; N],
) {
    let key = span.key();
    if step.is_long() {
        for reach in &mut out[..span.count] {
            (reach.center, reach.stride) = Default::default();
            reach.slack.0 = [f32::INFINITY; BLOCK];
        }
    } else if shot::are_straight(key) {
        straight_shots::<L, N, D>(l, span, step, out);
    } else if key.shape == Shape::Shot {
        curved_shots::<L, N, D>(l, span, step, (tile, pose), out);
    } else if are_steady_lines(key) {
        lines::<L, N, D>(l, span, step, out);
    } else if key.has(Stage::Smooth) {
        smoothed::<L, N, D>(l, span, out);
    } else {
        curves::<L, N, D>(l, span, step, (tile, pose), out);
    }
}

impl Reach {
    #[inline(always)]
    fn set<L: Lanes, const D: usize>(
        &mut self,
        l: L,
        part: usize,
        [center, stride]: [[L::F; D]; 2],
        slack: L::F,
    ) {
        vector::store(l, center, &mut self.center, part);
        vector::store(l, stride, &mut self.stride, part);
        l.store(slack, &mut self.slack, part);
    }
}

fn straight_shots<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    out: &mut [Reach; N],
) {
    let seconds = ((step.now - step.middle() + 1.0) / SECOND) as f32;
    let shapes = span.source.rows.shape.blocks(span.blocks());
    shot::each_straight::<L, D>(
        l,
        span,
        step.middle(),
        #[inline(always)]
        move |l, block, part, _, [position, heading]| {
            let speed = l.load(&shapes[block * (2 * D + 1)..][..2 * D + 1][2 * D], part);
            let stride = vector::scale::<L, D>(heading, speed * seconds);
            out[block].set(l, part, [position, stride], l.splat(0.0));
        },
    );
}

fn lines<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    out: &mut [Reach; N],
) {
    let (ticks, prefetches) =
        ((step.now - step.middle() + 1.0) as f32, span.source.prefetch.pays());
    let shapes = span.source.rows.shape.blocks(span.blocks());
    each_compact(
        l,
        span,
        N,
        step.middle(),
        #[inline(always)]
        move |l, block, part, elapsed, duration| {
            let shape = &shapes[block * 2 * D..][..2 * D];
            if prefetches && part == 0 {
                prefetch_ahead(shape);
            }
            let (from, per_tick) = (vector::load::<L, D>(l, shape, part), l.splat(1.0) / duration);
            let way = vector::subtract::<L, D>(vector::load(l, &shape[D..], part), from);
            let fraction = clamp(l, elapsed * per_tick, l.splat(0.0), l.splat(1.0));
            let center = vector::add_scaled::<L, D>(from, way, fraction);
            let stride = vector::scale::<L, D>(way, l.min(per_tick * ticks, l.splat(1.0)));
            out[block].set(l, part, [center, stride], vector::largest(l, way) * 1e-6);
        },
    );
}

/// One position, half-way through the step, and a bound on the speed.
fn curved_shots<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    (tile, pose): (&mut Tile<N>, &mut Pose<N>),
    out: &mut [Reach; N],
) {
    let (rows, has) = (span.source.rows, span.key().sections.stages());
    phase::shot_times(l, span, step.before, 0.0, &mut tile.odd);
    phase::shot_times(l, span, step.now, 0.0, &mut tile.lap);
    each_part!(l, span.count.min(N), |block, part| {
        let [first, last] = [l.load(&tile.odd[block], part), l.load(&tile.lap[block], part)];
        l.store((first + last) * 0.5, &mut tile.fraction[block], part);
    });
    shot::poses(l, span, Wants::POSITION, tile, pose);
    each_part!(l, span.count.min(N), |block, part| {
        let flight =
            Flight::<L::F, D>::load(l, FlightColumns::of(rows, span.first + block), has, part);
        let [first, last] = [l.load(&tile.odd[block], part), l.load(&tile.lap[block], part)];
        let speed = most_speed(l, &flight, flight.own_time(l, last));
        let center = vector::load::<L, D>(l, &pose.position[block], part);
        let slack = speed * ((last - first) * 0.5 + l.abs(last) * 1e-6);
        out[block].set(l, part, [center, [l.splat(0.0); D]], slack);
    });
}

/// A bound on the speed, up to `time`.
#[inline(always)]
fn most_speed<L: Lanes, const D: usize>(l: L, flight: &Flight<L::F, D>, time: L::F) -> L::F {
    let has = flight.stages;
    let free = if has.has(Stage::Limit) { l.min(time, flight.limit_time) } else { time };
    let (first, gain) = (l.abs(flight.speed), flight.acceleration * free);
    let mut speed = if has.has(Stage::Drag) {
        first + l.abs(gain)
    } else {
        l.max(first, l.abs(flight.speed + gain))
    };
    if has.has(Stage::Gravity) {
        let pull =
            vector::largest(l, flight.gravity) + vector::largest(l, flight.jerk) * time * 0.5;
        speed = speed + (vector::largest(l, flight.drift) + pull * time) * (D as f32).sqrt();
    }
    if has.has(Stage::Weave) {
        speed = speed + l.abs(flight.amplitude) * (flight.frequency * TAU + l.abs(flight.turn));
    }
    speed
}

fn smoothed<L: Lanes, const N: usize, const D: usize>(l: L, span: Span<'_>, out: &mut [Reach; N]) {
    let state = &span.source.rows.state;
    each_part!(l, span.count.min(N), |block, part| {
        let lines = state.blocks(span.first + block..span.first + block + 1);
        let shown = vector::load::<L, D>(l, lines, part);
        let half = vector::scale::<L, D>(
            vector::subtract::<L, D>(vector::load(l, &lines[D..], part), shown),
            l.splat(0.5),
        );
        out[block].set(l, part, [vector::add::<L, D>(shown, half), half], l.splat(0.0));
    });
}

/// Any tween or follower, from where it is at the step's two ends and its middle. One that wiggles too much for
/// those to tell could be anywhere.
pub(super) fn curves<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    step: StepTimes,
    (tile, pose): (&mut Tile<N>, &mut Pose<N>),
    out: &mut [Reach; N],
) {
    let key = span.key();
    for (index, time) in [step.before, step.now, step.middle()].into_iter().enumerate() {
        let prefetch = if index == 0 { span.source.prefetch } else { Prefetch::No };
        let then = Span { source: Source { prefetch, ..span.source.ago(step.now - time) }, ..span };
        phase::at_time(l, then, time, tile);
        if index < 2 {
            each_part!(l, span.count.min(N), |block, part| {
                let fraction = l.max(l.load(&tile.fraction[block], part), l.splat(-phase::WAITING));
                l.store(fraction, &mut out[block].phases[index], part);
            });
        }
        pose::find(l, then, Wants::POSITION, tile, pose);
        if index < 2 {
            each_part!(l, span.count.min(N), |block, part| {
                let position = vector::load::<L, D>(l, &pose.position[block], part);
                vector::store(l, position, &mut out[block].ends[index], part);
                l.store(l.load(&tile.fraction[block], part), &mut out[block].ways[index], part);
            });
        }
    }
    timed_wiggles(l, span, step, &mut tile.lap);
    mark_corners(l, span, out, &mut tile.lap);
    let effect = key.effect().map(|stage| span.section(stage));
    if effect.is_some() {
        laps_in_step(l, span, step, 1.0, &mut tile.odd);
    }

    let share = if step.ticks() > 0.0 {
        ((step.middle() - step.before) / step.ticks()) as f32
    } else {
        0.0
    };
    let section = |section: super::Section| key.has(section).then(|| span.section(section));
    let [wave, units, placement, offset] =
        [Stage::Wave.into(), Detail::Units.into(), Stage::Placement.into(), Stage::Sidestep.into()]
            .map(section);
    let cubics = (key.shape == Shape::Cubic).then(|| span.source.rows.shape.blocks(span.blocks()));
    each_part!(l, span.count.min(N), |block, part| {
        let reach = &mut out[block];
        let from = vector::load::<L, D>(l, &reach.ends[0], part);
        let way = vector::subtract::<L, D>(vector::load(l, &reach.ends[1], part), from);
        let on_chord = vector::add_scaled::<L, D>(from, way, l.splat(share));
        let off = vector::subtract::<L, D>(vector::load(l, &pose.position[block], part), on_chord);
        let done = l.abs(l.load(&reach.ways[1], part) - l.load(&reach.ways[0], part));
        let mut bends = l.splat(shape_wiggles(key.shape));
        if let Some(wave) = wave {
            bends = bends + l.abs(wave.load::<L, 1>(l, block, part, 0)[0]);
        }
        let mut wiggles = l.load(&tile.lap[block], part) + done * bends;
        let mut of_effect = l.splat(0.0);
        if let Some(columns) = effect {
            let swings =
                columns.load::<L, 1>(l, block, part, 0)[0] * l.load(&tile.odd[block], part);
            let strength = columns.load::<L, D>(l, block, part, 1);
            wiggles = wiggles + swings * effect::WIGGLES_PER_SWING;
            of_effect = l.sqrt(vector::dot::<L, D>(strength, strength)) * swings * effect::STEEPEST;
        }
        let chord = vector::largest(l, way);
        // A length is at most this many times its largest coordinate.
        let stretch = (D as f32).sqrt();
        let mut error = straying!(vector::largest(l, off), chord, wiggles) * stretch + of_effect;
        if let Some(cubics) = cubics {
            let lines = &cubics[block * 4 * D..][..4 * D];
            let mut most = l.splat(0.0);
            for axis in 0..D {
                let bend = s_bend!(
                    l.load(&lines[axis], part),
                    l.load(&lines[D + axis], part),
                    l.load(&lines[2 * D + axis], part),
                    l.load(&lines[3 * D + axis], part)
                );
                most = l.max(most, l.abs(bend));
            }
            error = error + most * stretch * done * done * done;
        }
        let (mut stride, mut slack) = (vector::scale::<L, D>(way, l.splat(0.5)), error);
        let center = vector::add::<L, D>(from, stride);
        // A path can have a corner anywhere, so only the distance along it counts.
        if let Some(units) = units {
            let scale = placement.map_or(
                l.splat(1.0),
                #[inline(always)]
                |placement| placement.load::<L, 1>(l, block, part, 0)[0],
            );
            let along = done * units.load::<L, 1>(l, block, part, 0)[0] * scale;
            (stride, slack) = ([l.splat(0.0); D], slack + l.max(chord * stretch, along) * 0.5);
            // The offset can point one way at both ends, and the other way between them.
            if let Some(offset) = offset {
                slack = slack + l.abs(offset.load::<L, 1>(l, block, part, 0)[0] * scale) * 2.0;
            }
        }
        let (is_tame, endless) = (l.lt(wiggles, l.splat(MOST_WIGGLES)), l.splat(f32::INFINITY));
        reach.set(l, part, [center, stride], l.select(is_tame, slack, endless));
        l.store(l.select(is_tame, error, endless), &mut reach.error, part);
    });
}
