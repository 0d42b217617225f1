//! Straight moves of vectors, which timelines work out many at a time and with no pool.

use super::numbers::{from_numbers, to_numbers};
use super::writes::{CHUNK, Chunk};
use super::{Host, Property};
use crate::{Ease, Value, Vec4};

/// A straight move on a timeline, with all that it takes to write it.
#[derive(Clone, Copy)]
pub(super) struct Stroke<T> {
    /// In ticks.
    pub start: f64,
    pub end: f64,
    pub line: [[f32; 4]; 2],
    pub target: T,
    /// `None` if this beat is not one straight move, so that its whole track must be worked out instead.
    pub batch_key: Option<BatchKey>,
    /// Whether the stroke alone gives the property's value before it starts, and after it ends. The first holds for
    /// a track's first move if that begins with no jump, and the second for its last move. A seek past it can then
    /// write the stroke without working out the track.
    pub rules: [bool; 2],
}

/// The numbers of an ease and a property.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BatchKey {
    pub ease: u16,
    pub property: u16,
}

/// A stroke at one moment.
pub(super) struct SampledStroke<T> {
    pub line: [[f32; 4]; 2],
    pub target: T,
    /// Its fraction of the time, and once that is eased, of the way.
    pub way: f32,
}

/// The value at `way` along a line. It is measured from the nearer end, so that both ends are exact.
#[inline(always)]
pub(super) fn between<V: Value>([from, to]: &[[f32; 4]; 2], way: f32) -> V {
    let is_late = way >= 0.5;
    let way = way - f32::from(is_late);
    let end = std::hint::select_unpredictable(is_late, to, from);
    let value = std::array::from_fn(|axis| end[axis] + (to[axis] - from[axis]) * way);
    from_numbers(&to_numbers(Vec4::from_array(value)))
}

/// How much of its time from `start` to `end` has gone, from 0 to 1.
#[inline(always)]
pub(super) fn fraction(start: f64, end: f64, time: f64) -> f32 {
    ((time - start) as f32 / (end - start) as f32).clamp(0.0, 1.0)
}

/// Writes from 1 to [`CHUNK`] strokes, which all take time, as they are at `time`.
#[inline]
pub(super) fn paint<H: Host, V: Value>(
    property: Property<H, V>,
    host: &mut H,
    strokes: &[Stroke<H::Target>],
    ease: &Ease,
    time: f64,
) {
    let (mut ways, mut targets) = ([0.0; CHUNK], [strokes[0].target; CHUNK]);
    let mut values = [V::zeroed(); CHUNK];
    for ((way, target), stroke) in ways.iter_mut().zip(&mut targets).zip(strokes) {
        (*way, *target) = (fraction(stroke.start, stroke.end, time), stroke.target);
    }
    ease.sample_batch(&mut ways[..strokes.len()]);
    for ((value, &way), stroke) in values.iter_mut().zip(&ways).zip(strokes) {
        *value = between(&stroke.line, way);
    }
    property.write(host, Chunk { targets: &targets[..strokes.len()], values: &values, skipped: 0 });
}

/// Writes the sampled strokes with these indices, of which there are from 1 to [`CHUNK`].
#[inline]
pub(super) fn write_sampled<H: Host, V: Value>(
    property: Property<H, V>,
    host: &mut H,
    sampled: &[SampledStroke<H::Target>],
    indices: &[u16],
) {
    let (mut values, mut targets) = ([V::zeroed(); CHUNK], [sampled[0].target; CHUNK]);
    for ((value, target), &index) in values.iter_mut().zip(&mut targets).zip(indices) {
        let stroke = &sampled[usize::from(index)];
        (*value, *target) = (between(&stroke.line, stroke.way), stroke.target);
    }
    property.write(host, Chunk { targets: &targets[..indices.len()], values: &values, skipped: 0 });
}
