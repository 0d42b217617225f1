//! An array from JavaScript.

use tweenswarm::{Handle, Value};

use crate::host::Outcome;

/// Collects items, or fails if there is no memory for them.
fn gather<T>(items: impl ExactSizeIterator<Item = T>) -> Outcome<Vec<T>> {
    let mut gathered = Vec::new();
    gathered.try_reserve_exact(items.len())?;
    gathered.extend(items);
    Ok(gathered)
}

/// Numbers, or else handles or UTF-16 code units, one in each `f64`. In a batch it is empty if it
/// was not given, and has either one item for all the entities or one for each.
#[derive(Default)]
pub struct Column(pub Vec<f64>);

impl Column {
    #[inline]
    fn item(&self, index: usize, width: usize) -> Option<&[f64]> {
        let start = if self.0.len() == width { 0 } else { index * width };
        self.0.get(start..start + width)
    }

    #[inline]
    pub fn number(&self, index: usize) -> Option<f64> {
        self.item(index, 1).map(|item| item[0])
    }

    #[inline]
    pub fn narrow(&self, index: usize) -> Option<f32> {
        self.number(index).map(|number| number as f32)
    }

    #[inline]
    pub fn value<V: Value>(&self, index: usize) -> Option<V> {
        let (item, mut value) = (self.item(index, size_of::<V>() / 4)?, [V::zeroed()]);
        let coordinates: &mut [f32] = bytemuck::cast_slice_mut(&mut value);
        coordinates.iter_mut().zip(item).for_each(|(narrow, &wide)| *narrow = wide as f32);
        Some(value[0])
    }

    /// The origin stands in for an item that is missing, which the caller has ruled out.
    #[inline]
    pub fn point<V: Value>(&self, index: usize) -> V {
        self.value(index).unwrap_or_else(V::zeroed)
    }

    pub fn points<V: Value>(&self) -> Outcome<Vec<V>> {
        gather((0..self.0.len() / (size_of::<V>() / 4)).map(|index| self.point(index)))
    }

    pub fn handles(&self) -> Outcome<Vec<Handle>> {
        gather(self.0.iter().map(|bits| bits.to_bits().into()))
    }

    pub fn text(&self) -> String {
        let units = char::decode_utf16(self.0.iter().map(|&unit| unit as u16));
        units.map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }
}
