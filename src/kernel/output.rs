//! The output stage: rows into the host's memory, packed or strided.

use crate::lanes::BLOCK;

/// The rows of a host's buffer that are still to be written.
#[derive(Debug)]
pub(crate) struct Sink<'a> {
    /// Starts at the next row, and ends with the last.
    bytes: &'a mut [u8],
    stride: usize,
    /// Bytes written for each row.
    size: usize,
}

impl<'a> Sink<'a> {
    /// `bytes` must reach to the end of the last row, and no further if `stride == size`.
    #[inline]
    pub fn new(bytes: &'a mut [u8], stride: usize, size: usize) -> Self {
        Self { bytes, stride, size }
    }

    #[inline]
    pub fn packed<T: bytemuck::Pod>(rows: &'a mut [T]) -> Self {
        Self::new(bytemuck::cast_slice_mut(rows), size_of::<T>(), size_of::<T>())
    }

    /// Splits off the next `rows`.
    #[inline]
    pub fn take(&mut self, rows: usize) -> Self {
        let bytes = std::mem::take(&mut self.bytes);
        let (front, back) = bytes.split_at_mut(rows.saturating_mul(self.stride).min(bytes.len()));
        self.bytes = back;
        Self { bytes: front, ..*self }
    }

    /// Writes the next `rows` from the front of `packed`.
    pub fn copy(&mut self, packed: &[u8], rows: usize) {
        let Self { bytes, stride, size } = self.take(rows);
        let packed = &packed[..rows * size];
        match size {
            _ if stride == size => bytes.copy_from_slice(packed),
            // Constant sizes make each row one or two moves and not a call.
            4 => scatter(packed, 4, bytes, stride),
            8 => scatter(packed, 8, bytes, stride),
            12 => scatter(packed, 12, bytes, stride),
            16 => scatter(packed, 16, bytes, stride),
            _ => scatter(packed, size, bytes, stride),
        }
    }

    /// Has `stage` write the next `rows`, packed and rounded up to whole blocks: in place if they
    /// fit, since later rows overwrite the excess, and otherwise by way of `staging`.
    #[inline]
    pub fn fill(&mut self, rows: usize, staging: &mut [f32], stage: impl FnOnce(&mut [f32])) {
        let packed = self.stride == self.size;
        let in_place = self.bytes.get_mut(..rows.next_multiple_of(BLOCK) * self.size);
        let in_place =
            in_place.filter(|_| packed).and_then(|bytes| bytemuck::try_cast_slice_mut(bytes).ok());
        let staged = in_place.is_none();
        stage(in_place.unwrap_or(staging));
        if staged {
            self.copy(bytemuck::cast_slice(staging), rows);
        } else {
            self.take(rows);
        }
    }
}

#[inline(always)]
fn scatter(packed: &[u8], size: usize, bytes: &mut [u8], stride: usize) {
    for (from, to) in packed.chunks_exact(size).zip(bytes.chunks_mut(stride)) {
        to[..size].copy_from_slice(from);
    }
}

/// Everything that one pass over the rows writes.
#[derive(Debug, Default)]
pub(crate) struct Outputs<'a> {
    pub values: Option<Sink<'a>>,
    pub directions: Option<Sink<'a>>,
    pub progress: Option<Sink<'a>>,
    pub tags: Option<Sink<'a>>,
}

impl Outputs<'_> {
    /// Splits off the next `rows` of every output.
    #[cfg(feature = "rayon")]
    pub fn take(&mut self, rows: usize) -> Self {
        let Self { values, directions, progress, tags } = self;
        let [values, directions, progress, tags] =
            [values, directions, progress, tags].map(|sink| Some(sink.as_mut()?.take(rows)));
        Self { values, directions, progress, tags }
    }
}
