//! A shot's motion in closed form, for lanes of rows or for one.
//!
//! A shot flies along its heading, at a speed that acceleration and drag change until it reaches a limit.
//! The heading turns steadily about an axis. Gravity acts on a second velocity, the *drift*, and a wave
//! swings across the heading. Times are seconds since the row's own start.

use std::f32::consts::TAU;

use super::layout::Layout;
use super::rows::Rows;
use super::section::{SectionNumbers, Sections, Stage};
use crate::lanes::arc::{self, Arc, DragShares};
use crate::lanes::math::{clamp, sin_cos_turns};
use crate::lanes::{BLOCK, CacheLine, Lanes, Scalar, vector};

/// Whether a flight has a stage.
///
/// Each loop over flights is compiled for the stages that its rows `MAY` have. The test of that is
/// a `const` block, so the compiler drops the other stages before it optimises anything, which
/// saves much of the build time.
macro_rules! has {
    ($sections:expr, $stage:ident) => {
        const { MAY >> Stage::$stage as u8 & 1 == 1 }
        &&$sections.has(Stage::$stage)
    };
}

/// The `MAY` of a flight that can have any stage.
pub(super) const ANY: u64 = u64::MAX;

/// The fields of stages that are not in `stages` are never read. `MAY` is the [bits](Sections::bits) of the stages that
/// it can have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight<F, const D: usize, const MAY: u64 = ANY> {
    pub stages: Sections,
    pub origin: [F; D],
    /// A unit vector.
    pub heading: [F; D],
    pub speed: F,
    /// What rounding to an `f32` took from the origin when the stint was renewed, so that renewals
    /// do not drift.
    pub residue: [F; D],
    pub acceleration: F,
    pub drag: F,
    /// When the speed reaches a limit, and which.
    pub limit_time: F,
    pub limit: F,
    /// The least speed and the greatest.
    pub limits: [F; 2],
    /// In radians a second.
    pub turn: F,
    /// A unit vector.
    pub axis: [F; 3],
    pub drift: [F; D],
    pub gravity: [F; D],
    /// The rate at which gravity changes.
    pub jerk: [F; D],
    pub amplitude: F,
    pub frequency: F,
    /// In turns.
    pub phase: F,
    /// The wave's offset at the start, which is taken off so that the shot starts on its origin.
    pub swing: F,
    /// The unit vector that the wave swings along at the start.
    pub side: [F; D],
    /// The most that it turns towards its anchor, in radians a second.
    pub turn_limit: F,
    /// For a homing shot, whose origin, heading and speed are rewritten in each step: the row's
    /// time at which they hold.
    pub since: F,
}

/// A shot at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct State<F, const D: usize> {
    /// From the origin.
    pub offset: [F; D],
    pub heading: [F; D],
    /// Along the heading. It may be negative.
    pub speed: F,
    pub drift: [F; D],
    /// Without the wave's.
    pub velocity: [F; D],
    /// With it.
    pub motion: [F; D],
}

/// One block's columns.
#[derive(Clone, Copy)]
pub(super) struct FlightColumns<'a> {
    pub shape: &'a [CacheLine],
    pub stages: &'a [CacheLine],
    pub layout: &'a Layout,
}

impl<'a> FlightColumns<'a> {
    #[inline(always)]
    pub fn of(rows: &'a Rows, block: usize) -> Self {
        let [shape, stages] =
            [rows.shape.blocks(block..block + 1), rows.stages.blocks(block..block + 1)];
        Self { shape, stages, layout: &rows.layout }
    }
}

impl<const D: usize, const MAY: u64> Flight<f32, D, MAY> {
    #[inline(always)]
    pub fn of_row(rows: &Rows, row: usize, has: Sections) -> Self {
        Self::load(Scalar::of_row(row), FlightColumns::of(rows, row / BLOCK), has, 0)
    }

    /// As [`Self::at`], for callers that can spare a call, and so share one copy of its code.
    #[inline(never)]
    pub fn state_at(&self, time: f32) -> State<f32, D> {
        self.at(Scalar::ALL, time)
    }

    /// Begins with the shape's columns.
    #[inline(always)]
    pub fn shape_columns(&self) -> [f32; 7] {
        let mut columns = [self.speed; 7];
        columns[..D].copy_from_slice(&self.origin);
        columns[D..2 * D].copy_from_slice(&self.heading);
        columns
    }

    /// The order of the numbers is that of [`Self::load`].
    #[inline(always)]
    pub fn add_stages(&self, all: &mut SectionNumbers) {
        let [least, greatest] = self.limits;
        macro_rules! add {
            ($stage:ident, $numbers:expr) => {
                if self.stages.has(Stage::$stage) {
                    all.add(Stage::$stage, $numbers);
                }
            };
        }
        add!(Residue, &self.residue);
        add!(Acceleration, &[self.acceleration]);
        add!(Drag, &[self.drag]);
        add!(Limit, &[self.limit_time, self.limit, least, greatest]);
        add!(Turning, &[self.turn]);
        add!(Axis, &self.axis);
        add!(Gravity, &self.drift);
        add!(Gravity, &self.gravity);
        add!(Jerk, &self.jerk);
        add!(Weave, &[self.amplitude, self.frequency, self.phase, self.swing]);
        add!(Weave, &self.side);
        add!(Homing, &[self.turn_limit, self.since]);
    }
}

impl<F: Copy, const D: usize, const MAY: u64> Flight<F, D, MAY> {
    /// `has` is the rows' stages, from a caller that may know them as a constant.
    #[inline(always)]
    pub(super) fn load<L: Lanes<F = F>>(
        l: L,
        lines: FlightColumns<'_>,
        has: Sections,
        part: usize,
    ) -> Self {
        let (shape, zero) = (&lines.shape[..2 * D + 1], l.splat(0.0));
        macro_rules! columns {
            ($stage:ident, $first:expr) => {
                if has!(has, $stage) {
                    let first = lines.layout.columns(Stage::$stage.into()).start + $first;
                    vector::load(l, &lines.stages[first..], part)
                } else {
                    [zero; _]
                }
            };
        }
        let ([acceleration], [drag], [turn]) =
            (columns!(Acceleration, 0), columns!(Drag, 0), columns!(Turning, 0));
        let [limit_time, limit, least, greatest] = columns!(Limit, 0);
        let [amplitude, frequency, phase, swing] = columns!(Weave, 0);
        let [turn_limit, since] = columns!(Homing, 0);
        Self {
            stages: has,
            origin: vector::load(l, shape, part),
            heading: vector::load(l, &shape[D..], part),
            speed: l.load(&shape[2 * D], part),
            residue: columns!(Residue, 0),
            acceleration,
            drag,
            limit_time,
            limit,
            limits: [least, greatest],
            turn,
            axis: if D == 3 && has!(has, Axis) {
                columns!(Axis, 0)
            } else {
                [zero, zero, l.splat(1.0)]
            },
            drift: columns!(Gravity, 0),
            gravity: columns!(Gravity, D),
            jerk: columns!(Jerk, 0),
            amplitude,
            frequency,
            phase,
            swing,
            side: columns!(Weave, 4),
            turn_limit,
            since,
        }
    }

    /// The time that [`Self::at`] takes, from the row's own. Before its start, a row is at its start.
    #[inline(always)]
    pub fn own_time<L: Lanes<F = F>>(&self, l: L, time: F) -> F {
        own_time(l, self, time)
    }

    /// `time` must not be negative.
    #[inline(always)]
    pub fn at<L: Lanes<F = F>>(&self, l: L, time: F) -> State<F, D> {
        state(l, self, time)
    }

    #[inline(always)]
    pub fn position<L: Lanes<F = F>>(&self, state: &State<F, D>) -> [F; D] {
        vector::add::<L, D>(self.origin, state.offset)
    }

    /// The unit vector along the motion, or the heading if there is none.
    #[inline(always)]
    pub fn direction<L: Lanes<F = F>>(&self, l: L, state: &State<F, D>) -> [F; D] {
        let zero = l.splat(0.0);
        if has!(self.stages, Gravity) || has!(self.stages, Weave) {
            let moves = l.lt(zero, vector::largest(l, state.motion));
            vector::select(l, moves, vector::normalize(l, state.motion), state.heading)
        } else if has!(self.stages, Acceleration) {
            let back = vector::subtract::<L, D>([zero; D], state.heading);
            vector::select(l, l.lt(state.speed, zero), back, state.heading)
        } else {
            state.heading
        }
    }
}

#[inline(always)]
fn own_time<L: Lanes, const D: usize, const MAY: u64>(
    l: L,
    flight: &Flight<L::F, D, MAY>,
    time: L::F,
) -> L::F {
    l.max(if has!(flight.stages, Homing) { time - flight.since } else { time }, l.splat(0.0))
}

#[inline(always)]
fn state<L: Lanes, const D: usize, const MAY: u64>(
    l: L,
    flight: &Flight<L::F, D, MAY>,
    time: L::F,
) -> State<L::F, D> {
    let (has, zero, one) = (flight.stages, l.splat(0.0), l.splat(1.0));
    let (speed, length, arc) = along_heading(l, flight, time);
    let (mut offset, heading) = if has!(has, Turning) {
        (
            about::<L, D>(flight.axis, flight.heading, arc.offset, length),
            about::<L, D>(flight.axis, flight.heading, arc.turned, one),
        )
    } else {
        (vector::scale::<L, D>(flight.heading, length), flight.heading)
    };
    let (mut velocity, mut drift) = (vector::scale::<L, D>(heading, speed), [zero; D]);

    if has!(has, Gravity) {
        let DragShares { left, mean, reach } = drag_shares(l, flight, time);
        let mut fallen = vector::scale::<L, D>(flight.drift, time * mean);
        fallen = vector::add_scaled::<L, D>(fallen, flight.gravity, time * time * reach);
        drift = vector::scale::<L, D>(flight.drift, left);
        drift = vector::add_scaled::<L, D>(drift, flight.gravity, time * mean);
        if has!(has, Jerk) {
            let half_square = time * time * 0.5;
            fallen =
                vector::add_scaled::<L, D>(fallen, flight.jerk, half_square * time * (1.0 / 3.0));
            drift = vector::add_scaled::<L, D>(drift, flight.jerk, half_square);
        }
        (offset, velocity) =
            (vector::add::<L, D>(offset, fallen), vector::add::<L, D>(velocity, drift));
    }

    let mut motion = velocity;
    if has!(has, Weave) {
        let (sin, cos) = sin_cos_turns(l, flight.phase + flight.frequency * time);
        let (swing, side) =
            (flight.amplitude * sin, about::<L, D>(flight.axis, flight.side, arc.turned, one));
        let swung = vector::add_scaled::<L, D>(
            vector::scale::<L, D>(side, swing),
            flight.side,
            zero - flight.swing,
        );
        offset = vector::add::<L, D>(offset, swung);
        let rates = [flight.amplitude * cos * flight.frequency * TAU, swing * flight.turn];
        motion = vector::add::<L, D>(motion, about::<L, D>(flight.axis, side, rates, rates[0]));
    }
    if has!(has, Residue) {
        offset = vector::add::<L, D>(offset, flight.residue);
    }
    State { offset, heading, speed, drift, velocity, motion }
}

#[inline(always)]
fn drag_shares<L: Lanes, const D: usize, const MAY: u64>(
    l: L,
    flight: &Flight<L::F, D, MAY>,
    time: L::F,
) -> DragShares<L::F> {
    if has!(flight.stages, Drag) {
        arc::drag_shares(l, flight.drag * time)
    } else {
        DragShares { left: l.splat(1.0), mean: l.splat(1.0), reach: l.splat(0.5) }
    }
}

/// The speed, the distance flown, and the arc that a turn bends that into.
#[inline(always)]
fn along_heading<L: Lanes, const D: usize, const MAY: u64>(
    l: L,
    flight: &Flight<L::F, D, MAY>,
    time: L::F,
) -> (L::F, L::F, Arc<L::F>) {
    let (has, zero) = (flight.stages, l.splat(0.0));
    let free = if has!(has, Limit) { l.min(time, flight.limit_time) } else { time };
    let (push, DragShares { left, mean, reach }) =
        (flight.acceleration * free, drag_shares(l, flight, free));
    let (mut speed, mut length) = (flight.speed * left, flight.speed * mean * free);
    let gain = push * reach * free;
    if has!(has, Acceleration) {
        (speed, length) = (speed + push * mean, length + gain);
    }
    let mut arc = if has!(has, Turning) && has!(has, Drag) {
        let arc =
            arc::dragged(l, [flight.speed, speed], push, flight.drag * free, flight.turn * free);
        Arc { offset: vector::scale::<L, 2>(arc.offset, free), ..arc }
    } else if has!(has, Turning) {
        arc::steady(l, length, gain, flight.turn * free)
    } else {
        Arc { offset: [length, zero], turned: [l.splat(1.0), zero] }
    };

    if has!(has, Limit) {
        let (rest, is_past) = (time - free, l.lt(free, time));
        let within = clamp(l, speed, flight.limits[0], flight.limits[1]);
        speed = l.select(l.lt(time, flight.limit_time), within, flight.limit);
        length = length + flight.limit * rest;
        // The lanes that are not past their limit come out of this as they went in.
        if has!(has, Turning) && l.bits(is_past) != 0 {
            let next = arc::steady(l, flight.limit * rest, zero, flight.turn * rest);
            let offset =
                vector::add::<L, 2>(arc.offset, arc::multiply::<L>(arc.turned, next.offset));
            let turned = arc::multiply::<L>(arc.turned, next.turned);
            arc.offset = vector::select(l, is_past, offset, arc.offset);
            arc.turned = vector::select(l, is_past, turned, arc.turned);
        }
    }
    (speed, length, arc)
}

/// `v` turned and scaled about `axis` by a complex `factor`. Its part along the axis is scaled by `axial`.
#[inline(always)]
fn about<L: Lanes, const D: usize>(
    axis: [L::F; 3],
    v: [L::F; D],
    factor: [L::F; 2],
    axial: L::F,
) -> [L::F; D] {
    let mut turned = v;
    if D == 2 {
        turned.copy_from_slice(&arc::multiply::<L>([v[0], v[1]], factor));
    } else {
        let v = [v[0], v[1], v[D - 1]];
        let flat = vector::add_scaled::<L, 3>(
            vector::scale::<L, 3>(v, factor[0]),
            vector::cross::<L>(axis, v),
            factor[1],
        );
        let along = vector::dot::<L, 3>(axis, v) * (axial - factor[0]);
        turned.copy_from_slice(&vector::add_scaled::<L, 3>(flat, axis, along));
    }
    turned
}
