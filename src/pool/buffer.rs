//! The host's memory, as a place to write rows.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::kernel::{Output, Outputs, Sink};
use crate::lanes::ones;
use crate::storage::make_room;
use crate::{Error, Handle, Transform};

/// Your memory, to be filled with one `T` per row.
///
/// A `&mut Vec` converts into a packed buffer that is resized to the rows. A mutable slice or array
/// converts into one that must be long enough, and whatever lies past the last row is left alone.
/// For vectors the elements may be the glam type, plain arrays or bare `f32`s.
///
/// [`Buffer::strided`] writes one field of your own struct, and [`Buffer::field`] one of several.
///
/// ```
/// use tweenswarm::{Buffer, Tween, Tweens};
///
/// let mut pool = Tweens::new();
/// pool.spawn(Tween::line([1.0, 2.0], [5.0, 6.0]))?;
///
/// // Each instance is a size and then a position.
/// let mut instances = [[9.0_f32; 3]; 1];
/// pool.write_values(Buffer::strided(&mut instances, 4, 12))?;
/// assert_eq!(instances, [[9.0, 1.0, 2.0]]);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Debug)]
pub struct Buffer<'a, T> {
    place: Destination<'a>,
    row: PhantomData<T>,
}

#[derive(Debug)]
enum Destination<'a> {
    Own(Memory<'a>),
    /// With `'a` for the object too, a buffer's lifetime could not be shortened to a pool's.
    List(&'a mut (dyn List + 'static)),
    Field {
        offset: usize,
    },
}

impl<'a, T> Buffer<'a, T> {
    /// Row `i` goes `offset + i * stride` bytes into `memory`, which may be bytes or any
    /// [`bytemuck::Pod`] type. No alignment is needed, and the bytes between rows are left alone.
    #[must_use]
    pub fn strided<E: Pod>(memory: &'a mut [E], offset: usize, stride: usize) -> Self {
        Self { place: Destination::Own(Memory::new(memory, offset, stride)), row: PhantomData }
    }

    /// Each row goes `offset` bytes into its element of the sample's
    /// [instances](crate::Sample::instances). Fields must not overlap.
    #[must_use]
    pub fn field(offset: usize) -> Self {
        Self { place: Destination::Field { offset }, row: PhantomData }
    }
}

#[derive(Debug)]
struct Memory<'a> {
    /// From the first row on.
    bytes: &'a mut [u8],
    stride: usize,
}

impl<'a> Memory<'a> {
    fn new<E: Pod>(memory: &'a mut [E], offset: usize, stride: usize) -> Self {
        let bytes: &mut [u8] = bytemuck::try_cast_slice_mut(memory).unwrap_or_default();
        Self { bytes: bytes.get_mut(offset..).unwrap_or_default(), stride }
    }

    /// Checks that the first `size` bytes of `rows` rows fit, and lets go of any after them.
    #[inline]
    fn fit(&mut self, rows: usize, size: usize) -> Result<(), Error> {
        let (bytes, stride) = (std::mem::take(&mut self.bytes), self.stride);
        if stride < size {
            return Err(Error::StrideTooSmall { stride, size });
        }
        let needed =
            rows.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        if bytes.len() < needed {
            let room = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
            return Err(Error::BufferTooShort { needed: rows, room });
        }
        self.bytes = &mut bytes[..needed];
        Ok(())
    }

    /// The rows from `first` on.
    #[inline]
    fn sink(self, first: usize) -> Sink<'a> {
        let mut sink = Sink::new(self.bytes, self.stride);
        sink.take(first);
        sink
    }
}

/// A `Vec`, whatever its elements. Lengths are in bytes.
trait List: Send + Sync {
    fn make_room(&mut self, len: usize) -> Result<(), Error>;
    fn resized(&mut self, len: usize) -> &mut [u8];
}

impl<E: Pod + Send + Sync> List for Vec<E> {
    fn make_room(&mut self, len: usize) -> Result<(), Error> {
        make_room(self, len / size_of::<E>().max(1))
    }

    fn resized(&mut self, len: usize) -> &mut [u8] {
        self.resize(len / size_of::<E>().max(1), E::zeroed());
        bytemuck::try_cast_slice_mut(self).unwrap_or_default()
    }
}

impl fmt::Debug for dyn List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Vec")
    }
}

/// The buffers that a host has handed over, before they are checked.
#[derive(Debug, Default)]
pub(crate) struct Request<'a> {
    /// Each with the bytes in one of its rows.
    buffers: [Option<(Destination<'a>, usize)>; Output::COUNT],
    /// A bit for each that is there.
    given: u32,
    instances: Option<Instances<'a>>,
}

/// The memory that fields are part of.
#[derive(Debug)]
enum Instances<'a> {
    Fixed(Memory<'a>),
    /// With the size of an element, which is one row.
    List(&'a mut (dyn List + 'static), usize),
}

impl<'a> Instances<'a> {
    /// Memory for the first `size` bytes of `rows` rows. A refusal leaves a list as it was.
    #[inline]
    fn fitted(self, rows: usize, size: usize) -> Result<Memory<'a>, Error> {
        let mut memory = match self {
            Self::Fixed(memory) => memory,
            Self::List(_, stride) if stride < size => {
                return Err(Error::StrideTooSmall { stride, size });
            }
            Self::List(list, stride) => {
                list.make_room(rows.saturating_mul(stride))?;
                Memory { bytes: list.resized(rows * stride), stride }
            }
        };
        memory.fit(rows, size).map(|()| memory)
    }
}

impl<'a> Request<'a> {
    #[inline]
    pub fn add<T>(&mut self, output: Output, buffer: Buffer<'a, T>) {
        self.buffers[output as usize] = Some((buffer.place, size_of::<T>()));
        self.given |= 1 << output as u8;
    }

    pub fn set_instances<E: Pod>(&mut self, memory: &'a mut [E], stride: usize) {
        self.instances = Some(Instances::Fixed(Memory::new(memory, 0, stride)));
    }

    pub fn set_instance_list<E: Pod + Send + Sync>(&mut self, list: &'a mut Vec<E>) {
        self.instances = Some(Instances::List(list, size_of::<E>()));
    }

    /// Checks that every buffer can take `rows`, and only then resizes the lists and moves all into
    /// `outputs`. Both are large, and passing them by value costs a small pool a tenth of its frame.
    pub fn hand_over(
        &mut self,
        rows: Range<usize>,
        outputs: &mut Outputs<'a>,
    ) -> Result<(), Error> {
        let mut has_fields = false;
        for index in ones(self.given) {
            match &mut self.buffers[index] {
                Some((Destination::Own(memory), size)) => memory.fit(rows.end, *size)?,
                Some((Destination::List(list), size)) => {
                    list.make_room(rows.end.saturating_mul(*size))?
                }
                _ => has_fields = true,
            }
        }
        if has_fields {
            self.hand_over_fields(rows.clone(), outputs)?;
        }
        for index in ones(self.given) {
            let (memory, size) = match self.buffers[index].take() {
                Some((Destination::Own(memory), size)) => (memory, size),
                Some((Destination::List(list), size)) => {
                    (Memory { bytes: list.resized(rows.end * size), stride: size }, size)
                }
                _ => continue,
            };
            outputs.add(Output::ALL[index], Some(memory.sink(rows.start)), 0, size);
        }
        Ok(())
    }

    /// Checks the fields and the memory that they are part of, and adds them to `outputs`.
    fn hand_over_fields(
        &mut self,
        rows: Range<usize>,
        outputs: &mut Outputs<'a>,
    ) -> Result<(), Error> {
        // Each field's offset, its size and its output's index.
        let (mut fields, mut count) = ([(0, 0, 0); Output::COUNT], 0);
        for index in ones(self.given) {
            if let Some((Destination::Field { offset }, size)) = self.buffers[index] {
                fields[count] = (offset, size, index);
                count += 1;
            }
        }
        let (fields, mut end) = (&mut fields[..count], 0);
        fields.sort_unstable();
        let refusal = |needs| Error::Incompatible { what: "a field", needs };
        for &mut (offset, size, index) in &mut *fields {
            if offset < end {
                return Err(refusal("bytes of its own: move it past the end of the field before"));
            }
            end =
                offset.checked_add(size).ok_or(refusal("an offset that is within an instance"))?;
            outputs.add(Output::ALL[index], None, offset, size);
        }
        let instances = (self.instances.take())
            .ok_or(refusal("the memory that it is part of: call `instances` too"))?;
        outputs.set_instances(
            instances.fitted(rows.end, end)?.sink(rows.start),
            fields.iter().map(|field| Output::ALL[field.2]),
        );
        Ok(())
    }
}

/// A row that a packed buffer of `E` can hold. This way round, `E` is inferred if there is only one.
#[diagnostic::on_unimplemented(
    message = "a buffer of `{E}` cannot hold rows of `{Self}`",
    note = "use elements of `{Self}`, or `Buffer::strided` to write into part of each of yours"
)]
trait PacksInto<E> {}
impl<T> PacksInto<T> for T {}
impl PacksInto<u64> for Handle {}
impl PacksInto<[f32; 2]> for Vec2 {}
impl PacksInto<[f32; 3]> for Vec3 {}
impl PacksInto<[f32; 4]> for Vec4 {}
impl PacksInto<[f32; 4]> for Quat {}
impl PacksInto<[f32; 10]> for Transform {}
impl PacksInto<[f32; 16]> for Mat4 {}
impl PacksInto<[[f32; 4]; 4]> for Mat4 {}
impl PacksInto<f32> for Quat {}
impl PacksInto<f32> for Transform {}
impl PacksInto<f32> for Mat4 {}
impl PacksInto<f32> for Vec2 {}
impl PacksInto<f32> for Vec3 {}
impl PacksInto<f32> for Vec4 {}
#[cfg(feature = "glam032")]
impl PacksInto<glam032::Vec2> for Vec2 {}
#[cfg(feature = "glam032")]
impl PacksInto<glam032::Vec3> for Vec3 {}
#[cfg(feature = "glam032")]
impl PacksInto<glam032::Vec4> for Vec4 {}
#[cfg(feature = "glam032")]
impl PacksInto<glam032::Quat> for Quat {}

impl<'a, T: PacksInto<E>, E: Pod> From<&'a mut [E]> for Buffer<'a, T> {
    fn from(rows: &'a mut [E]) -> Self {
        Self::strided(rows, 0, size_of::<T>())
    }
}

impl<'a, T: PacksInto<E>, E: Pod + Send + Sync> From<&'a mut Vec<E>> for Buffer<'a, T> {
    fn from(rows: &'a mut Vec<E>) -> Self {
        Self { place: Destination::List(rows), row: PhantomData }
    }
}

impl<'a, T: PacksInto<E>, E: Pod, const N: usize> From<&'a mut [E; N]> for Buffer<'a, T> {
    fn from(rows: &'a mut [E; N]) -> Self {
        rows.as_mut_slice().into()
    }
}
