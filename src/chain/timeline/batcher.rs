//! Writing strokes in batches, even when they come a few from each of many timelines.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Ease;
use crate::chain::Host;
use crate::chain::moves::{Gesture, Move};
use crate::chain::property::PropertyId;
use crate::chain::stroke::{BatchKey, SampledStroke, Stroke, fraction};
use crate::chain::writes::CHUNK;

/// A list of indices for each number.
#[derive(Default)]
struct Bins {
    lists: Vec<Vec<u16>>,
    /// The numbers whose lists are not empty.
    used: Vec<u16>,
}

impl Bins {
    #[inline(always)]
    fn add(&mut self, number: u16, index: u16) {
        if usize::from(number) >= self.lists.len() {
            self.lists.resize(usize::from(number) + 1, Vec::new());
        }
        let list = &mut self.lists[usize::from(number)];
        if list.is_empty() {
            self.used.push(number);
        }
        list.push(index);
    }

    fn drain(&mut self, mut visit: impl FnMut(usize, &[u16])) {
        while let Some(number) = self.used.last().map(|&number| usize::from(number)) {
            visit(number, &self.lists[number]);
            self.lists[number].clear();
            self.used.pop();
        }
    }
}

/// The eases and the properties of all the timelines' strokes, and the values that wait to be written. Those of one
/// property are written in the order that they came in.
pub(super) struct StrokeBatcher<H: Host> {
    eases: Vec<Ease>,
    /// Any move on each.
    properties: Vec<Arc<dyn Move<H>>>,
    /// Finds an ease's number from its values at three fractions, since an `Ease` has no hash. Two eases can agree
    /// there, so a match is checked. These maps are never iterated, so their order cannot affect results.
    ease_numbers: HashMap<[u32; 3], u16>,
    property_numbers: HashMap<PropertyId, u16>,
    sampled: Vec<SampledStroke<H::Target>>,
    by_ease: Bins,
    by_property: Bins,
}

impl<H: Host> StrokeBatcher<H> {
    pub fn new() -> Self {
        let (eases, properties, ease_numbers, property_numbers, sampled, by_ease, by_property) =
            Default::default();
        Self { eases, properties, ease_numbers, property_numbers, sampled, by_ease, by_property }
    }

    /// `None` if there are too many eases or properties.
    pub fn batch_key(&mut self, Gesture { what, ease, .. }: &Gesture<H>) -> Option<BatchKey> {
        fn number<K: Eq + std::hash::Hash, T: Clone>(
            numbers: &mut HashMap<K, u16>,
            key: K,
            all: &mut Vec<T>,
            item: &T,
        ) -> Option<u16> {
            if all.len() == 1 << 12 {
                return numbers.get(&key).copied();
            }
            Some(*numbers.entry(key).or_insert_with(|| {
                all.push(item.clone());
                all.len() as u16 - 1
            }))
        }
        let key = [0.137, 0.521, 0.883].map(|fraction| ease.sample(fraction).to_bits());
        let own = number(&mut self.ease_numbers, key, &mut self.eases, ease)?;
        let property =
            number(&mut self.property_numbers, what.property(), &mut self.properties, what)?;
        (self.eases[usize::from(own)] == *ease).then_some(BatchKey { ease: own, property })
    }

    /// Lets go of eases that may never be used again. No timeline may be running.
    pub fn tidy(&mut self) {
        if self.eases.len() > 256 {
            *self = Self::new();
        }
    }

    /// Has a stroke written as it is at `time`, by the next [`Self::flush`].
    #[inline(always)]
    pub fn add(
        &mut self,
        &Stroke { start, end, line, target, batch_key, .. }: &Stroke<H::Target>,
        time: f64,
    ) {
        if let Some(BatchKey { ease, property }) = batch_key {
            self.by_ease.add(ease, self.sampled.len() as u16);
            self.by_property.add(property, self.sampled.len() as u16);
            self.sampled.push(SampledStroke { line, target, way: fraction(start, end, time) });
        }
    }

    #[inline]
    pub fn flush_if_full(&mut self, host: &mut H) {
        if self.sampled.len() >= 512 {
            self.flush(host);
        }
    }

    pub fn flush(&mut self, host: &mut H) {
        let Self { eases, properties, sampled, by_ease, by_property, .. } = self;
        by_ease.drain(|ease, indices| {
            for indices in indices.chunks(CHUNK) {
                let mut ways = [0.0; CHUNK];
                ways.iter_mut()
                    .zip(indices)
                    .for_each(|(way, &index)| *way = sampled[usize::from(index)].way);
                eases[ease].sample_batch(&mut ways[..indices.len()]);
                ways.iter()
                    .zip(indices)
                    .for_each(|(&way, &index)| sampled[usize::from(index)].way = way);
            }
        });
        by_property.drain(|property, indices| {
            indices
                .chunks(CHUNK)
                .for_each(|indices| properties[property].write_sampled(host, sampled, indices));
        });
        sampled.clear();
    }

    /// As [`Self::add`] for each of at most [`CHUNK`] strokes. If they are alike, they need no sorting.
    #[inline]
    pub fn paint(&mut self, host: &mut H, strokes: &[Stroke<H::Target>], time: f64) {
        if let Some(&Stroke { batch_key: Some(batch_key), .. }) = strokes.get(CHUNK / 2)
            && strokes.iter().all(|stroke| stroke.batch_key == Some(batch_key))
        {
            self.flush(host);
            let ease = &self.eases[usize::from(batch_key.ease)];
            return self.properties[usize::from(batch_key.property)]
                .paint(host, strokes, ease, time);
        }
        strokes.iter().for_each(|stroke| self.add(stroke, time));
        self.flush_if_full(host);
    }
}

/// Nothing waits to be written between steps.
impl<H: Host> Clone for StrokeBatcher<H> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        self.eases.clone_from(&other.eases);
        self.properties.clone_from(&other.properties);
        self.ease_numbers.clone_from(&other.ease_numbers);
        self.property_numbers.clone_from(&other.property_numbers);
        self.sampled.clear();
        for bins in [&mut self.by_ease, &mut self.by_property] {
            bins.drain(|_, _| {});
        }
    }
}
