//! The stages that add a shake, a punch or a jump.
//!
//! A lap is cut into equal swings. A shake and a punch have a peak in the middle of each, and go smoothly from
//! one peak to the next. They differ only in the peaks' heights.

use std::f32::consts::PI;

use super::key::Shape;
use super::section::Stage;
use super::tile::{Pose, SectionColumns, Span, Tile, each_part, with_const};
use crate::lanes::math::{clamp, if_positive, one_minus, sin_cos_turns};
use crate::lanes::{BLOCK, CacheLine, Lanes, rigid, vector};

/// No effect moves by more than this many times its strength in the time of a swing.
#[cfg(feature = "hits")]
pub(super) const STEEPEST: f32 = 4.0;
/// Away from its corners, none strays from a chord by more than this many times its strength and the square of
/// the swings that the chord spans. It is an eighth of the largest second derivative.
#[cfg(feature = "hits")]
pub(super) const MOST_BEND: f32 = 3.0;
/// It takes two swings to bend one way and back.
#[cfg(feature = "hits")]
pub(super) const WIGGLES_PER_SWING: f32 = 0.5;

/// The column that stands for a seed: 31 well-mixed bits, which as an `f32` are never a NaN.
pub(crate) fn noise_seed(seed: u64) -> f32 {
    // SplitMix64.
    let mut x = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
    x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    f32::from_bits((x ^ x >> 31) as u32 & !(1 << 30))
}

/// A number in `-1..1`, for one peak on one axis.
#[inline(always)]
fn noise(key: u32, peak: u32, axis: usize) -> f32 {
    let mut x = key ^ (peak << 2 | axis as u32).wrapping_mul(0x9E37_79B9);
    x = (x ^ x >> 16).wrapping_mul(0x7FEB_352D);
    x = (x ^ x >> 15).wrapping_mul(0x846C_A68B);
    (x.cast_signed() >> 8) as f32 * (1.0 / 8_388_608.0)
}

/// Keeps the fractions of the lap from before they are eased, mirrored in laps that go back.
pub(super) fn keep_time<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    tile: &Tile<N>,
    pose: &mut Pose<N>,
) {
    let turns_back = span.key().repeat.turns_back();
    let remnants = span.key().has(Stage::Remnant).then(|| span.section(Stage::Remnant));
    each_part!(l, span.count.min(N), |block, part| {
        let mut time = clamp(l, l.load(&tile.fraction[block], part), l.splat(0.0), l.splat(1.0));
        if turns_back {
            let odd = l.load(&tile.odd[block], part);
            time = odd + time * one_minus(l, odd + odd);
        }
        if let Some(remnants) = remnants {
            let share = share_in_lap(l, span, remnants, tile, (block, part));
            time = one_minus(l, share * one_minus(l, time));
        }
        l.store(time, &mut pose.time[block], part);
    });
}

/// The share of its effect that each row plays in this lap: what was left over in the first, and all of it in any other.
#[inline(always)]
pub(super) fn share_in_lap<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    remnants: SectionColumns<'_>,
    tile: &Tile<N>,
    (block, part): (usize, usize),
) -> L::F {
    let [share] = remnants.load(l, block, part, 1);
    if !span.key().timing.has_laps() {
        return share;
    }
    l.select(l.lt(l.splat(0.0), l.abs(l.load(&tile.lap[block], part))), l.splat(1.0), share)
}

/// Adds the effect to the positions, or with the `rates` of its time, its derivative to the velocities. `stage` is
/// the one of [`Stage::EFFECTS`] that the rows have.
pub(super) fn add<L: Lanes, const N: usize>(
    l: L,
    span: Span<'_>,
    stage: Stage,
    pose: &mut Pose<N>,
    rates: Option<&[CacheLine; N]>,
) {
    with_const!(D = span.dims(), [1, 2, 3; 4], match stage {
        Stage::Shake => shake::<L, N, D>(l, span, pose, rates),
        _ => along_strength::<L, N, D>(l, span, stage, pose, rates),
    });
}

/// Where a row is between two peaks.
struct Between<F> {
    /// The number of the peak ahead, from 0. The end of the lap is one more peak, of no height.
    ahead: F,
    /// The share of the lap's swings that were left at the peak behind and at the one ahead, counting its own.
    /// The start of the lap has 0.
    left: [F; 2],
    /// How much each of the two counts, or the derivatives of that by the time.
    weights: [F; 2],
}

#[inline(always)]
fn between<L: Lanes>(l: L, time: L::F, swings: L::F, derivative: bool) -> Between<L::F> {
    let (done, zero, one) = (time * swings, l.splat(0.0), l.splat(1.0));
    let ahead = l.floor(done + 0.5);
    let to_go = swings - ahead;
    // The first peak and the last are only half a swing from the ends.
    let pace = l.select(l.lt(zero, l.min(ahead, to_go)), one, l.splat(2.0));
    let x = clamp(l, (done - l.max(ahead - 0.5, zero)) * pace, zero, one);
    // It sets off at full speed, as if struck.
    let weights = if derivative {
        let slope = one_minus(l, x) * l.select(l.lt(zero, ahead), x * 6.0, l.splat(2.0));
        [zero - slope * pace * swings, slope * pace * swings]
    } else {
        let way = x * l.select(l.lt(zero, ahead), x * (l.splat(3.0) - x - x), l.splat(2.0) - x);
        [one_minus(l, way), way]
    };
    let left = [if_positive(l, ahead, (to_go + 1.0) / swings), to_go / swings];
    Between { ahead, left, weights }
}

/// A punch or a jump.
fn along_strength<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    stage: Stage,
    pose: &mut Pose<N>,
    rates: Option<&[CacheLine; N]>,
) {
    let (columns, rotates) = (span.section(stage), matches!(span.key().shape, Shape::Rigid(_)));
    each_part!(l, span.count.min(N), |block, part| {
        let ([swings], time) = (columns.load(l, block, part, 0), l.load(&pose.time[block], part));
        let share = if stage == Stage::Jump {
            let hop = time * swings - l.floor(time * swings);
            if rates.is_some() {
                let hop = l.select(l.lt(time, l.splat(1.0)), hop, l.splat(1.0));
                one_minus(l, hop + hop) * swings * 4.0
            } else {
                hop * one_minus(l, hop) * 4.0
            }
        } else {
            let Between { ahead, left: [from, to], weights } =
                between(l, time, swings, rates.is_some());
            let side = one_minus(l, (ahead - l.floor(ahead * 0.5) * 2.0) * 2.0);
            side * (to * to * weights[1] - from * from * weights[0])
        };
        let offset = vector::scale::<L, D>(columns.load(l, block, part, 1), share);
        displace(l, offset, (rotates, rates), pose, (block, part));
    });
}

fn shake<L: Lanes, const N: usize, const D: usize>(
    l: L,
    span: Span<'_>,
    pose: &mut Pose<N>,
    rates: Option<&[CacheLine; N]>,
) {
    /// Adding this puts a whole number in the low bits of an `f32`.
    const SHIFT: f32 = 8_388_608.0;
    let (columns, key) = (span.section(Stage::Shake), span.key());
    let rotates = matches!(key.shape, Shape::Rigid(_));
    let axes = key.has(Stage::ShakeAxes).then(|| span.section(Stage::ShakeAxes));
    l.enter(
        #[inline(always)]
        |l| {
            let (mut peaks, mut weights) = (CacheLine::default(), [CacheLine::default(); 2]);
            let mut shares = [CacheLine([0.0; BLOCK]); D];
            for block in 0..span.count.min(N) {
                for part in 0..L::PARTS {
                    let [swings] = columns.load(l, block, part, 0);
                    let Between { ahead, left: [from, to], weights: [behind, next] } =
                        between(l, l.load(&pose.time[block], part), swings, rates.is_some());
                    l.store(ahead + SHIFT, &mut peaks, part);
                    vector::store(l, [from * behind, to * next], &mut weights, part);
                }
                let keys = columns.column(block, 1 + D);
                for (axis, shares) in shares.iter_mut().enumerate() {
                    for lane in l.lanes() {
                        let key = keys.0[lane].to_bits();
                        let ahead = peaks.0[lane].to_bits().wrapping_sub(SHIFT.to_bits());
                        shares.0[lane] = weights[0].0[lane]
                            * noise(key, ahead.wrapping_sub(1), axis)
                            + weights[1].0[lane] * noise(key, ahead, axis);
                    }
                }
                for part in 0..L::PARTS {
                    let mut offset = columns.load::<L, D>(l, block, part, 1);
                    for (offset, shares) in offset.iter_mut().zip(&shares) {
                        *offset = *offset * l.load(shares, part);
                    }
                    if let Some(axes) = axes {
                        offset = turned(l, offset, axes, block, part);
                    }
                    displace(l, offset, (rotates, rates), pose, (block, part));
                }
            }
        },
    );
}

#[inline(always)]
fn turned<L: Lanes, const D: usize>(
    l: L,
    offset: [L::F; D],
    axes: SectionColumns<'_>,
    block: usize,
    part: usize,
) -> [L::F; D] {
    let mut sum = [l.splat(0.0); D];
    for (axis, along) in offset.into_iter().enumerate() {
        sum = vector::add_scaled::<L, D>(sum, axes.load(l, block, part, axis * D), along);
    }
    sum
}

/// Adds an offset to a vector, or turns a rotation by a rotation vector. The ends of a lap keep their bits.
/// With `rates`, the offset is a derivative, and goes to the velocity.
#[inline(always)]
fn displace<L: Lanes, const N: usize, const D: usize>(
    l: L,
    offset: [L::F; D],
    (rotates, rates): (bool, Option<&[CacheLine; N]>),
    pose: &mut Pose<N>,
    (block, part): (usize, usize),
) {
    if let Some(rates) = rates {
        let (lines, rate) = (&mut pose.velocity[block], l.load(&rates[block], part));
        let sum = vector::add_scaled::<L, D>(vector::load(l, lines, part), offset, rate);
        return vector::store(l, sum, lines, part);
    }
    let (time, lines) = (l.load(&pose.time[block], part), &mut pose.position[block]);
    let is_on = l.lt(l.splat(0.0), l.min(time, one_minus(l, time)));
    if D == 4 && rotates {
        let (own, along) =
            (vector::load(l, lines, part), [offset[0], offset[1 % D], offset[2 % D]]);
        let angle = l.sqrt(vector::dot::<L, 3>(along, along));
        let (sin, cos) = sin_cos_turns(l, angle * (0.25 / PI));
        let [x, y, z] =
            vector::scale::<L, 3>(along, sin / l.max(angle, l.splat(f32::MIN_POSITIVE)));
        let moved = rigid::unit(l, vector::compose::<L>([x, y, z, cos], own));
        vector::store(l, vector::select(l, is_on, moved, own), lines, part);
    } else {
        let own = vector::load(l, lines, part);
        vector::store(
            l,
            vector::select(l, is_on, vector::add::<L, D>(own, offset), own),
            lines,
            part,
        );
    }
}
