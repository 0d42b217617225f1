//! The stage that adds a sine wave across a curve.

use std::f32::consts::TAU;

use super::correction;
use super::section::Stage;
use super::tile::{Pose, Rates, SectionColumns, Span, Tile, each_part};
use crate::lanes::math::{clamp, cos_turns, one_minus, sin_turns};
use crate::lanes::{Lanes, vector};

/// The columns of a span's waves, and of the stages that change them.
#[derive(Clone, Copy)]
struct Waves<'a> {
    span: Span<'a>,
    own: SectionColumns<'a>,
    remnants: Option<SectionColumns<'a>>,
    correction: Option<SectionColumns<'a>>,
}

/// One part of a block, at one moment.
struct Swing<F> {
    /// The share of the wave that the whole way covers, and the share that is behind it.
    share: F,
    done: F,
    turns: F,
    amplitude: F,
    /// The unit vector along the curve, and a vector across that with its length.
    along: [F; 3],
    across: [F; 3],
    length: F,
    /// What a correction adds at full weight.
    hidden: [F; 3],
    /// From the curve. It is then scaled by `kept`, so that a correction never takes it beyond the amplitude.
    offset: [F; 3],
    kept: F,
}

impl<'a> Waves<'a> {
    fn of(span: Span<'a>) -> Self {
        let section = |stage: Stage| span.key().has(stage).then(|| span.section(stage));
        let [remnants, correction] = [Stage::Remnant, Stage::Correction].map(section);
        Self { span, own: span.section(Stage::Wave), remnants, correction }
    }

    /// It swings across the tangent, as corrected, and across its axis.
    #[inline(always)]
    fn swing<L: Lanes, const N: usize>(
        self,
        l: L,
        tile: &Tile<N>,
        pose: &Pose<N>,
        (block, part): (usize, usize),
    ) -> Swing<L::F> {
        let [cycles, phase, first, last] = self.own.load(l, block, part, 0);
        let (zero, one) = (l.splat(0.0), l.splat(1.0));
        let (mut share, mut done) = (one, l.load(&tile.fraction[block], part));
        if let Some(remnants) = self.remnants {
            [share] = remnants.load(l, block, part, 0);
            done = one_minus(l, share * one_minus(l, done));
        }
        let (turns, amplitude) =
            (cycles * done + phase, first + (last - first) * clamp(l, done, zero, one));

        let along = vector::normalize(l, self.span.in_space(l, &pose.direction[block], part));
        let across = vector::across(l, along, self.own.load(l, block, part, 4));
        let length = l.sqrt(vector::dot::<L, 3>(across, across));
        let mut offset = vector::scale::<L, 3>(across, amplitude * sin_turns(l, turns) / length);
        let (mut hidden, mut kept) = ([zero; 3], one);
        if let Some(offsets) = self.correction {
            let weight = l.load(&pose.correction[block], part);
            hidden = correction::wave_offset(l, offsets, self.span.dims(), weight, (block, part));
            offset = vector::add_scaled::<L, 3>(offset, hidden, l.abs(weight));
            let size = l.sqrt(vector::dot::<L, 3>(offset, offset));
            let most = l.max(l.abs(first), l.abs(last));
            kept = l.select(l.lt(most, size), most / size, one);
        }
        Swing { share, done, turns, amplitude, along, across, length, hidden, offset, kept }
    }
}

/// Adds the wave to the positions.
pub(super) fn add<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let waves = Waves::of(span);
    each_part!(l, span.count.min(N), |block, part| {
        let Swing { offset, kept, .. } = waves.swing(l, tile, pose, (block, part));
        let lines = &mut pose.position[block];
        let moved = vector::add_scaled::<L, 3>(vector::load(l, lines, part), offset, kept);
        vector::store(l, moved, lines, part);
    });
}

/// The derivative of [`add`]: the wave swings, it turns with its curve, and what a correction added fades.
pub(super) fn add_rates<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
    rates: &Rates<N>,
) {
    let waves = Waves::of(span);
    each_part!(l, span.count.min(N), |block, part| {
        let swing = waves.swing(l, tile, pose, (block, part));
        let mut rate = waves.own_rate(l, &swing, pose, rates, (block, part));
        if waves.correction.is_some() {
            rate = waves.corrected_rate(l, rate, &swing, pose, rates, (block, part));
        }
        let lines = &mut pose.velocity[block];
        let sum = vector::add_scaled::<L, 3>(vector::load(l, lines, part), rate, swing.kept);
        vector::store(l, sum, lines, part);
    });
}

impl Waves<'_> {
    /// How fast the offset changes as the wave swings along its side, and as that side turns with the curve.
    #[inline(always)]
    fn own_rate<L: Lanes, const N: usize>(
        self,
        l: L,
        swing: &Swing<L::F>,
        pose: &Pose<N>,
        rates: &Rates<N>,
        (block, part): (usize, usize),
    ) -> [L::F; 3] {
        let Swing { share, done, turns, amplitude, along, across, length, .. } = *swing;
        let ([cycles, _, first, last], zero) = (self.own.load(l, block, part, 0), l.splat(0.0));
        let growth = l.select(l.lt(l.min(done, one_minus(l, done)), zero), zero, last - first);
        let sin = sin_turns(l, turns);
        let slope = growth * sin + amplitude * cos_turns(l, turns) * cycles * TAU;
        let side = vector::scale::<L, 3>(across, l.splat(1.0) / length);
        let swinging = vector::scale::<L, 3>(side, slope * share * l.load(&rates.way[block], part));

        let axis = self.own.load(l, block, part, 4);
        let size = vector::dot::<L, 3>(self.span.in_space(l, &pose.direction[block], part), along);
        let turning = vector::cross::<L>(axis, self.span.in_space(l, &rates.swerve[block], part));
        // Where the curve runs along the axis the side is arbitrary, and is taken not to turn.
        let has_side = vector::dot::<L, 3>(vector::cross::<L>(axis, along), across) * size;
        let lever = l.select(l.lt(zero, has_side), amplitude * sin / (length * size), zero);
        vector::add_scaled::<L, 3>(swinging, square_to::<L>(turning, side), lever)
    }

    /// Adds the fading of a correction to `rate`. An offset that is being held down to the amplitude can only slide
    /// round that limit, so it loses the part of its rate that is along itself.
    #[inline(always)]
    fn corrected_rate<L: Lanes, const N: usize>(
        self,
        l: L,
        rate: [L::F; 3],
        swing: &Swing<L::F>,
        pose: &Pose<N>,
        rates: &Rates<N>,
        (block, part): (usize, usize),
    ) -> [L::F; 3] {
        let Swing { hidden, offset, kept, .. } = *swing;
        let ([_, _, first, last], zero) = (self.own.load(l, block, part, 0), l.splat(0.0));
        let rate = vector::add_scaled::<L, 3>(rate, hidden, l.load(&rates.correction[block], part));
        let sliding = square_to::<L>(rate, vector::normalize(l, offset));
        // A row that gets another new end while it is held down begins exactly on the limit, so `kept` is 1. It
        // stays on the limit if it is heading outwards.
        let (nearly, most) = (l.splat(0.999_99), l.max(l.abs(first), l.abs(last)));
        let is_on_limit = l.lt(most * nearly, l.sqrt(vector::dot::<L, 3>(offset, offset)));
        let outwards = l.select(is_on_limit, vector::dot::<L, 3>(rate, offset), zero);
        let is_fresh = l.lt(nearly, l.abs(l.load(&pose.correction[block], part)));
        let rate = vector::select(l, l.lt(zero, l.select(is_fresh, outwards, zero)), sliding, rate);
        vector::select(l, l.lt(kept, nearly), sliding, rate)
    }
}

/// The part of `v` that is at right angles to `unit`.
#[inline(always)]
fn square_to<L: Lanes>(v: [L::F; 3], unit: [L::F; 3]) -> [L::F; 3] {
    vector::subtract::<L, 3>(v, vector::scale::<L, 3>(unit, vector::dot::<L, 3>(v, unit)))
}
