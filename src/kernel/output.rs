//! Where the outputs go in the host's memory, packed or strided.

use prefetch_index::prefetch_index;

use super::prefetch::Prefetch;
use crate::lanes::{BLOCK, ones};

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
    pub fn take(&mut self, rows: usize) -> Self {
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
            20 => scatter(packed, 20, bytes, stride),
            24 => scatter(packed, 24, bytes, stride),
            32 => scatter(packed, 32, bytes, stride),
            40 => scatter(packed, 40, bytes, stride),
            64 => scatter(packed, 64, bytes, stride),
            _ => scatter(packed, size, bytes, stride),
        }
    }
}

/// The last row is written apart, since the buffer may end before its stride does. The others then
/// need no check of their own.
#[inline(always)]
fn scatter(packed: &[u8], size: usize, bytes: &mut [u8], stride: usize) {
    const ROWS_AHEAD: usize = 64;
    let (most, last) = packed.split_at(packed.len() - size);
    let (front, back) = bytes.split_at_mut(most.len() / size * stride);
    for (from, to) in most.chunks_exact(size).zip(front.chunks_exact_mut(stride.max(size))) {
        prefetch_index(&*to, ROWS_AHEAD.wrapping_mul(stride));
        to[..size].copy_from_slice(from);
    }
    back[..size].copy_from_slice(last);
}

/// Something that can be written for each row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Output {
    Values,
    Directions,
    Angles,
    Rotations,
    Velocities,
    Fractions,
    Ages,
    Distances,
    Remaining,
    Matrices,
    // These are stored as rows already, and are only copied.
    Tags,
    Handles,
    Payloads,
}

impl Output {
    pub const COUNT: usize = Self::ALL.len();
    pub const ALL: [Self; 13] = [
        Self::Values,
        Self::Directions,
        Self::Angles,
        Self::Rotations,
        Self::Velocities,
        Self::Fractions,
        Self::Ages,
        Self::Distances,
        Self::Remaining,
        Self::Matrices,
        Self::Tags,
        Self::Handles,
        Self::Payloads,
    ];

    fn is_computed(self) -> bool {
        (self as u8) < Self::Tags as u8
    }
}

/// The most numbers that lanes turn into rows at once.
pub(super) const MOST_JOINED: usize = 4;

/// Where one output goes, with any that lie right after it in the same instance.
#[derive(Debug)]
struct Outlet<'a> {
    /// `None` is a field of the instances.
    sink: Option<Sink<'a>>,
    /// Bytes from the start of a row.
    offset: usize,
    /// Bytes written for each row.
    size: usize,
    /// The first `count` are the outputs that it holds, in order.
    outputs: [Output; MOST_JOINED],
    count: u8,
}

/// The rows of a tile that are to be written.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    /// The rows in the tile.
    pub rows: usize,
    /// A bit for each row of each block that is to be written, unless all are.
    pub only: Option<&'a [u16]>,
    pub prefetch: Prefetch,
}

/// Everything that one pass over the rows writes. Write each outlet for a tile, and then
/// [advance](Self::advance).
#[derive(Debug, Default)]
pub(crate) struct Outputs<'a> {
    /// By their first output.
    outlets: [Option<Outlet<'a>>; Output::COUNT],
    /// A bit for each output that is wanted, and for each that has an outlet.
    wanted: u16,
    leading: u16,
    /// Memory that several outputs share.
    instances: Option<Sink<'a>>,
    /// The next row to write.
    row: usize,
}

impl<'a> Outputs<'a> {
    /// Has `size` bytes of `output` go `offset` bytes into each row of `sink`, or of the instances.
    #[inline]
    pub fn add(&mut self, output: Output, sink: Option<Sink<'a>>, offset: usize, size: usize) {
        if size > 0 {
            self.outlets[output as usize] =
                Some(Outlet { sink, offset, size, outputs: [output; MOST_JOINED], count: 1 });
            self.wanted |= 1 << output as u8;
            self.leading |= 1 << output as u8;
        }
    }

    #[inline]
    pub fn add_packed<T: bytemuck::Pod>(&mut self, output: Output, rows: &'a mut [T]) {
        let sink = Sink::new(bytemuck::cast_slice_mut(rows), size_of::<T>());
        self.add(output, Some(sink), 0, size_of::<T>());
    }

    /// Gives the fields their memory, and joins those that touch, so that a position and a facing,
    /// say, are one store for each row. A direction is always the last that is joined. `fields` are in
    /// the order of their offsets.
    pub fn set_instances(&mut self, instances: Sink<'a>, fields: impl Iterator<Item = Output>) {
        self.instances = Some(instances);
        let mut leader: Option<Output> = None;
        for field in fields.filter(|field| field.is_computed()) {
            let pair = leader.and_then(|leader| {
                self.outlets.get_disjoint_mut([leader as usize, field as usize]).ok()
            });
            match pair {
                Some([Some(first), Some(next)])
                    if first.outputs[usize::from(first.count) - 1] != Output::Directions
                        && first.offset + first.size == next.offset
                        && first.size + next.size <= MOST_JOINED * size_of::<f32>() =>
                {
                    first.outputs[usize::from(first.count)] = field;
                    first.count += 1;
                    first.size += next.size;
                    self.outlets[field as usize] = None;
                    self.leading ^= 1 << field as u8;
                }
                _ => leader = Some(field),
            }
        }
    }

    #[inline]
    pub(super) fn wants(&self, output: Output) -> bool {
        self.wanted >> output as u8 & 1 == 1
    }

    /// The first output of each outlet.
    #[inline]
    pub(super) fn leaders(&self) -> impl Iterator<Item = Output> + use<> {
        ones(self.leading.into()).map(|index| Output::ALL[index])
    }

    /// The outputs that go to the outlet of `leader`, in order. None do if it has no outlet.
    #[inline]
    pub(super) fn joined(&self, leader: Output) -> &[Output] {
        let outlet = self.outlets[leader as usize].as_ref();
        outlet.map_or(&[], |outlet| &outlet.outputs[..outlet.count.into()])
    }

    /// Writes a tile to the outlet of `leader`, from the front of `packed`.
    #[inline]
    pub(super) fn copy(&mut self, leader: Output, written: Written<'_>, packed: &[u8]) {
        let Some(Outlet { sink, offset, size, .. }) = &mut self.outlets[leader as usize] else {
            return;
        };
        let Some(sink) = sink.as_mut().or(self.instances.as_mut()) else { return };
        let Some(only) = written.only else {
            return sink.put(self.row, *offset, *size, &packed[..written.rows * *size]);
        };
        let mut to = self.row;
        for (block, &lanes) in only.iter().enumerate() {
            let mut lanes = u32::from(lanes);
            while lanes != 0 {
                let first = lanes.trailing_zeros() as usize;
                let count = (lanes >> first).trailing_ones() as usize;
                let strip = &packed[(block * BLOCK + first) * *size..][..count * *size];
                sink.put(to, *offset, *size, strip);
                (to, lanes) = (to + count, lanes >> (first + count) << (first + count));
            }
        }
    }

    /// Has `stage` write a tile for the outlet of `leader`, packed and rounded up to whole blocks: in
    /// place if that fits, since later rows overwrite the excess, or else to `staging`.
    #[inline]
    pub(super) fn fill(
        &mut self,
        leader: Output,
        written: Written<'_>,
        staging: &mut [f32],
        stage: impl FnOnce(&mut [f32]),
    ) {
        let Some(Outlet { sink, size, .. }) = &mut self.outlets[leader as usize] else { return };
        let (start, len) = (self.row * *size, written.rows.next_multiple_of(BLOCK) * *size);
        let in_place = (sink.as_mut().or(self.instances.as_mut()))
            .filter(|sink| sink.stride == *size && written.only.is_none())
            .and_then(|sink| sink.bytes.get_mut(start..)?.get_mut(..len))
            .and_then(|bytes| bytemuck::try_cast_slice_mut(bytes).ok());
        let staged = in_place.is_none();
        stage(in_place.unwrap_or(staging));
        if staged {
            self.copy(leader, written, bytemuck::cast_slice(staging));
        }
    }

    #[inline]
    pub(super) fn advance(&mut self, written: Written<'_>) {
        let count = |only: &[u16]| only.iter().map(|lanes| lanes.count_ones() as usize).sum();
        self.row += written.only.map_or(written.rows, count);
    }

    /// Splits off the first `rows` of every output, before any is written.
    pub fn take(&mut self, rows: usize) -> Self {
        let take = |sink: &mut Option<Sink<'a>>| Some(sink.as_mut()?.take(rows));
        let outlets = self.outlets.each_mut().map(|outlet| {
            outlet.as_mut().map(|outlet| Outlet { sink: take(&mut outlet.sink), ..*outlet })
        });
        Self { outlets, instances: take(&mut self.instances), ..*self }
    }
}
