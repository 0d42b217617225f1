//! Straight moves of vectors, which timelines work out many at a time and with no pool.

use super::numbers::{from_numbers, to_numbers};
use super::property::{WRITES, Writes};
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
    /// `None` if it is not a simple line after all.
    pub brush: Option<Brush>,
    /// Whether the property's value is its line's nearer end at all times before it, and at all times after it.
    pub rules: [bool; 2],
}

/// The numbers of an ease and a property.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Brush {
    pub ease: u16,
    pub property: u16,
}

/// A stroke at one moment.
pub(super) struct Dab<T> {
    pub line: [[f32; 4]; 2],
    pub target: T,
    /// Its fraction of the time, and once that is eased, of the way.
    pub way: f32,
}

/// From the nearer end, so that both are exact.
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

/// Writes from 1 to [`WRITES`] strokes, which all take time, as they are at `time`.
#[inline]
pub(super) fn paint<H: Host, V: Value>(
    property: Property<H, V>,
    host: &mut H,
    strokes: &[Stroke<H::Target>],
    ease: &Ease,
    time: f64,
) {
    let (mut ways, mut targets) = ([0.0; WRITES], [strokes[0].target; WRITES]);
    let mut values = [V::zeroed(); WRITES];
    for ((way, target), stroke) in ways.iter_mut().zip(&mut targets).zip(strokes) {
        (*way, *target) = (fraction(stroke.start, stroke.end, time), stroke.target);
    }
    ease.sample_batch(&mut ways[..strokes.len()]);
    for ((value, &way), stroke) in values.iter_mut().zip(&ways).zip(strokes) {
        *value = between(&stroke.line, way);
    }
    property
        .write(host, Writes { targets: &targets[..strokes.len()], values: &values, skipped: 0 });
}

/// Writes the dabs with these indices, of which there are from 1 to [`WRITES`].
#[inline]
pub(super) fn dab<H: Host, V: Value>(
    property: Property<H, V>,
    host: &mut H,
    dabs: &[Dab<H::Target>],
    indices: &[u16],
) {
    let (mut values, mut targets) = ([V::zeroed(); WRITES], [dabs[0].target; WRITES]);
    for ((value, target), &index) in values.iter_mut().zip(&mut targets).zip(indices) {
        let dab = &dabs[usize::from(index)];
        (*value, *target) = (between(&dab.line, dab.way), dab.target);
    }
    property
        .write(host, Writes { targets: &targets[..indices.len()], values: &values, skipped: 0 });
}
