//! The output stage: rows into the host's memory, packed or strided.

use crate::lanes::BLOCK;

/// The rows of a host's buffer.
#[derive(Debug)]
pub(crate) struct Sink<'a> {
    /// Starts at the first row, and ends with the last.
    bytes: &'a mut [u8],
    stride: usize,
}

impl<'a> Sink<'a> {
    /// `bytes` must reach to the last byte to be written, and no further if the rows are packed.
    #[inline]
    pub fn new(bytes: &'a mut [u8], stride: usize) -> Self {
        Self { bytes, stride }
    }

    /// Splits off the first `rows`.
    #[inline]
    fn take(&mut self, rows: usize) -> Self {
        let bytes = std::mem::take(&mut self.bytes);
        let (front, back) = bytes.split_at_mut(rows.saturating_mul(self.stride).min(bytes.len()));
        self.bytes = back;
        Self { bytes: front, ..*self }
    }

    /// Writes `packed`, which is rows of `size` bytes, `offset` bytes into each row from `first`.
    fn put(&mut self, first: usize, offset: usize, size: usize, packed: &[u8]) {
        let (bytes, stride) = (&mut self.bytes[first * self.stride + offset..], self.stride);
        match size {
            _ if stride == size => bytes[..packed.len()].copy_from_slice(packed),
            // Constant sizes make each row one or two moves and not a call.
            4 => scatter(packed, 4, bytes, stride),
            8 => scatter(packed, 8, bytes, stride),
            12 => scatter(packed, 12, bytes, stride),
            16 => scatter(packed, 16, bytes, stride),
            40 => scatter(packed, 40, bytes, stride),
            64 => scatter(packed, 64, bytes, stride),
            _ => scatter(packed, size, bytes, stride),
        }
    }
}

#[inline(always)]
fn scatter(packed: &[u8], size: usize, bytes: &mut [u8], stride: usize) {
    for (from, to) in packed.chunks_exact(size).zip(bytes.chunks_mut(stride)) {
        to[..size].copy_from_slice(from);
    }
}

/// Something that can be written for each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    Values,
    Directions,
    Angles,
    Rotations,
    Matrices,
    Fractions,
    Tags,
    Handles,
}

impl Output {
    pub const COUNT: usize = Self::Handles as usize + 1;
}

/// Where one output goes.
#[derive(Debug)]
pub(crate) struct Target<'a> {
    /// `None` is a field of the [`Outputs::instances`].
    pub sink: Option<Sink<'a>>,
    /// Bytes from the start of a row.
    pub offset: usize,
    /// Bytes written for each row.
    pub size: usize,
}

/// Everything that one pass over the rows writes. Write each wanted output for a run of rows, and
/// then [advance](Self::advance).
#[derive(Debug, Default)]
pub(crate) struct Outputs<'a> {
    pub targets: [Option<Target<'a>>; Output::COUNT],
    /// Memory that several outputs share.
    pub instances: Option<Sink<'a>>,
    /// The next row to write.
    row: usize,
}

impl<'a> Outputs<'a> {
    #[inline]
    pub fn with<T: bytemuck::Pod>(mut self, output: Output, rows: &'a mut [T]) -> Self {
        let sink = Some(Sink::new(bytemuck::cast_slice_mut(rows), size_of::<T>()));
        self.targets[output as usize] = Some(Target { sink, offset: 0, size: size_of::<T>() });
        self
    }

    #[inline]
    pub fn wants(&self, output: Output) -> bool {
        self.targets[output as usize].is_some()
    }

    /// Writes the next `rows` of `output`, if it is wanted, from the front of `packed`.
    #[inline]
    pub fn copy(&mut self, output: Output, rows: usize, packed: &[u8]) {
        if let Some(Target { sink, offset, size }) = &mut self.targets[output as usize]
            && let Some(sink) = sink.as_mut().or(self.instances.as_mut())
        {
            sink.put(self.row, *offset, *size, &packed[..rows * *size]);
        }
    }

    /// If `output` is wanted, has `stage` write the next `rows`, packed and rounded up to whole
    /// blocks: in place if they fit, since later rows overwrite the excess, or else to `staging`.
    #[inline]
    pub fn fill(
        &mut self,
        output: Output,
        rows: usize,
        staging: &mut [f32],
        stage: impl FnOnce(&mut [f32]),
    ) {
        let Some(Target { sink, size, .. }) = &mut self.targets[output as usize] else { return };
        let in_place = (sink.as_mut().filter(|sink| sink.stride == *size))
            .and_then(|sink| {
                sink.bytes
                    .get_mut(self.row * *size..)?
                    .get_mut(..rows.next_multiple_of(BLOCK) * *size)
            })
            .and_then(|bytes| bytemuck::try_cast_slice_mut(bytes).ok());
        let staged = in_place.is_none();
        stage(in_place.unwrap_or(staging));
        if staged {
            self.copy(output, rows, bytemuck::cast_slice(staging));
        }
    }

    #[inline]
    pub fn advance(&mut self, rows: usize) {
        self.row += rows;
    }

    /// Splits off the first `rows` of every output, before any is written.
    pub fn take(&mut self, rows: usize) -> Self {
        let take = |sink: &mut Option<Sink<'a>>| Some(sink.as_mut()?.take(rows));
        let targets = self.targets.each_mut().map(|target| {
            target.as_mut().map(|target| Target { sink: take(&mut target.sink), ..*target })
        });
        Self { targets, instances: take(&mut self.instances), row: 0 }
    }
}
