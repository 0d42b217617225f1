//! Turning the host's strided buffers into borrows that never alias.
//!
//! The fields of one array of structs lie between each other, so they cannot each have a `&mut`.
//! They share one, which the core takes as its *instances*. It takes one such array in a pass.

use std::ffi::c_void;
use std::ops::Range;

use tweenswarm::Buffer;

use crate::choice::Maybe;
use crate::pointer::{Out, check_count};
use crate::status::{Refusal, Result, TwsStatus};

/// Your memory for one output. It needs no alignment and no initial contents. The bytes between rows
/// and after the last are left as they are.
#[repr(C)]
pub struct TwsBuffer {
    /// The first row. An output is not asked for while its buffer is all zeros.
    pub data: Out<c_void>,
    /// Bytes from one row to the next.
    pub stride: usize,
    /// Rows that there is room for.
    pub capacity: usize,
}

/// The outputs of a sample.
#[derive(Clone, Copy)]
pub enum Output {
    Values,
    Directions,
    Angles,
    Rotations,
    Matrices,
    Fractions,
    Velocities,
    Ages,
    Distances,
    Payloads,
    Tags,
    Handles,
}

const OUTPUTS: usize = Output::Handles as usize + 1;

/// A buffer that has room for the rows.
#[derive(Clone, Copy)]
struct Target {
    output: Output,
    name: &'static str,
    first: *mut u8,
    stride: usize,
    /// Bytes in a row.
    size: usize,
    /// The address after its last row.
    end: usize,
}

/// All the buffers of one call.
pub struct Targets {
    rows: usize,
    targets: [Option<Target>; OUTPUTS],
}

impl TwsBuffer {
    pub fn is_wanted(&self) -> bool {
        !self.data.raw().is_null() || self.stride != 0 || self.capacity != 0
    }
}

impl Targets {
    pub fn new(rows: usize) -> Self {
        Self { rows, targets: [None; OUTPUTS] }
    }

    /// Checks a buffer whose rows have `size` bytes.
    pub fn add(
        &mut self,
        output: Output,
        name: &'static str,
        buffer: &TwsBuffer,
        size: usize,
    ) -> Result {
        let (first, stride, capacity) =
            (buffer.data.raw().cast::<u8>(), buffer.stride, buffer.capacity);
        let rows = self.rows;
        if first.is_null() && capacity > 0 {
            return Err(TwsStatus::NullPointer.because(format_args!("`{name}.data` is null")));
        }
        if stride < size {
            return Err(TwsStatus::ShortBuffer.because(format_args!(
                "`{name}` has a stride of {stride} bytes, but each row takes {size}"
            )));
        }
        if capacity < rows {
            return Err(TwsStatus::ShortBuffer.because(format_args!(
                "`{name}` has room for {capacity} rows, but {rows} are needed"
            )));
        }
        check_count(name, first.addr(), stride, capacity, usize::MAX)?;
        self.targets[output as usize] = rows.checked_sub(1).map(|last| Target {
            output,
            name,
            first,
            stride,
            size,
            end: first.addr() + last * stride + size,
        });
        Ok(())
    }

    /// Refuses buffers that reach into `input`, which is borrowed while they are written.
    pub fn keep_clear_of(&self, name: &str, input: Range<usize>) -> Result {
        let reaches =
            |target: &&Target| target.first.addr() < input.end && input.start < target.end;
        self.targets
            .iter()
            .flatten()
            .find(reaches)
            .map_or(Ok(()), |target| Err(overlap(name, target.name)))
    }

    /// Calls `write` for each pass that it takes, and at least once. Overlap is refused before any.
    pub fn write(mut self, mut write: impl FnMut(Pass<'_>) -> Result) -> Result {
        self.targets.sort_unstable_by_key(|target| target.map(|target| target.first.addr()));
        let arrays = self.arrays()?;
        let mut pass = Pass::default();
        for fields in arrays {
            let fields = self.targets[fields].iter().flatten();
            let (Some(first), Some(last)) = (fields.clone().next(), fields.clone().last()) else {
                continue;
            };
            // SAFETY: The fields are of one array, since their extents overlap, and the host
            // promises it to this call from the first row of one to the last row of another.
            // `arrays` leaves no two of these extents overlapping.
            let bytes = unsafe { borrow(first.first, last.end - first.first.addr()) };
            if std::ptr::eq(first, last) {
                pass.places[first.output as usize] = Some(Place::Own(bytes, first.stride));
                continue;
            }
            if pass.instances.is_some() {
                write(std::mem::take(&mut pass))?;
            }
            pass.instances = Some((bytes, first.stride));
            for field in fields {
                let offset = field.first.addr() - first.first.addr();
                pass.places[field.output as usize] = Some(Place::Field(offset));
            }
        }
        write(pass)
    }

    /// Splits the sorted targets into runs whose extents overlap, and checks that each run is
    /// separate fields of one struct. A run is at the index of its first target.
    fn arrays(&self) -> Result<[Range<usize>; OUTPUTS]> {
        let mut arrays: [Range<usize>; OUTPUTS] = Default::default();
        let mut run: Option<(usize, Target, Target)> = None;
        for (index, target) in self.targets.iter().enumerate() {
            let Some(target) = *target else { continue };
            let address = target.first.addr();
            let (start, first) = match run {
                Some((start, first, previous)) if address < previous.end => {
                    if address < previous.first.addr() + previous.size {
                        return Err(overlap(previous.name, target.name));
                    }
                    let fits = address + target.size <= first.first.addr() + first.stride;
                    if target.stride != first.stride || !fits {
                        return Err(overlap(first.name, target.name));
                    }
                    (start, first)
                }
                _ => (index, target),
            };
            arrays[start] = start..index + 1;
            run = Some((start, first, target));
        }
        Ok(arrays)
    }
}

fn overlap(one: &str, other: &str) -> Refusal {
    TwsStatus::Overlap.because(format_args!(
        "`{one}` and `{other}` overlap: only outputs that are separate fields of one struct may interleave"
    ))
}

/// # Safety
/// The `length` bytes at `first` are writable, and nothing else uses them while the borrow lasts.
unsafe fn borrow<'a>(first: *mut u8, length: usize) -> &'a mut [u8] {
    // The core wants a `&mut [u8]`, whose bytes must be initialised. The host's may not be, and those
    // between rows are not ours to zero. The compiler has to assume that assembly wrote them all.
    #[cfg(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "arm",
        target_arch = "aarch64",
        target_arch = "riscv64"
    ))]
    // SAFETY: It has no instructions.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) first, options(nostack, preserves_flags));
    }
    // SAFETY: The caller vouches for the memory. The core only stores to it, so on any architecture
    // no uninitialised byte is read.
    unsafe { std::slice::from_raw_parts_mut(first, length) }
}

/// Where one output goes.
pub enum Place<'a> {
    /// Memory to itself, and the stride.
    Own(&'a mut [u8], usize),
    /// An offset into each of the instances.
    Field(usize),
}

impl<'a, T> From<Place<'a>> for Buffer<'a, T> {
    fn from(place: Place<'a>) -> Self {
        match place {
            Place::Own(bytes, stride) => Self::strided(bytes, 0, stride),
            Place::Field(offset) => Self::field(offset),
        }
    }
}

/// The buffers for one request to the core.
#[derive(Default)]
pub struct Pass<'a> {
    /// The memory and its stride.
    pub instances: Option<(&'a mut [u8], usize)>,
    places: [Option<Place<'a>>; OUTPUTS],
}

impl<'a> Pass<'a> {
    /// Adds `output` to `request` by `ask`, if it is in this pass.
    pub fn add<R>(&mut self, request: R, output: Output, ask: fn(R, Place<'a>) -> R) -> R {
        request.maybe(self.places[output as usize].take(), ask)
    }
}
