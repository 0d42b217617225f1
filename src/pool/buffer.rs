//! The host's memory, as a place to write rows.

use std::marker::PhantomData;

use bytemuck::Pod;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::kernel::{Output, Outputs, Sink, Target};
use crate::{Error, Handle, Transform};

/// Your memory, to be filled with one `T` per row. Whatever lies past the last row is left alone.
///
/// A mutable slice, array or `Vec` converts into a packed buffer, and is never resized. For
/// vectors its elements may be the glam type, plain arrays or bare `f32`s.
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
    place: Place<'a>,
    row: PhantomData<T>,
}

#[derive(Debug)]
enum Place<'a> {
    Own(Memory<'a>),
    Field { offset: usize },
}

impl<'a, T> Buffer<'a, T> {
    /// Row `i` goes `offset + i * stride` bytes into `memory`, which may be bytes or any
    /// [`bytemuck::Pod`] type. No alignment is needed, and the bytes between rows are left alone.
    #[must_use]
    pub fn strided<E: Pod>(memory: &'a mut [E], offset: usize, stride: usize) -> Self {
        Self { place: Place::Own(Memory::new(memory, offset, stride)), row: PhantomData }
    }

    /// Each row goes `offset` bytes into its element of the sample's
    /// [instances](crate::Sample::instances).
    #[must_use]
    pub fn field(offset: usize) -> Self {
        Self { place: Place::Field { offset }, row: PhantomData }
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

    /// Checks that the first `size` bytes of `rows` rows fit.
    #[inline]
    fn sink(self, rows: usize, size: usize) -> Result<Sink<'a>, Error> {
        let Self { bytes, stride } = self;
        if stride < size {
            return Err(Error::StrideTooSmall { stride, size });
        }
        let needed =
            rows.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        if bytes.len() < needed {
            let room = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
            return Err(Error::BufferTooShort { needed: rows, room });
        }
        Ok(Sink::new(&mut bytes[..needed], stride))
    }
}

/// The buffers that a host has handed over, before they are checked.
#[derive(Debug, Default)]
pub(crate) struct Request<'a> {
    /// Each with the bytes in one of its rows.
    buffers: [Option<(Place<'a>, usize)>; Output::COUNT],
    instances: Option<Memory<'a>>,
}

impl<'a> Request<'a> {
    #[inline]
    pub fn add<T>(&mut self, output: Output, buffer: Buffer<'a, T>) {
        self.buffers[output as usize] = Some((buffer.place, size_of::<T>()));
    }

    pub fn set_instances<E: Pod>(&mut self, memory: &'a mut [E], stride: usize) {
        self.instances = Some(Memory::new(memory, 0, stride));
    }

    /// Checks that every buffer can take `rows`.
    #[inline]
    pub fn outputs(self, rows: usize) -> Result<Outputs<'a>, Error> {
        let (mut outputs, mut instance_size) = (Outputs::default(), 0);
        for (target, buffer) in outputs.targets.iter_mut().zip(self.buffers) {
            *target = match buffer {
                None => None,
                Some((Place::Own(memory), size)) => {
                    Some(Target { sink: Some(memory.sink(rows, size)?), offset: 0, size })
                }
                Some((Place::Field { offset }, size)) => {
                    instance_size = offset.saturating_add(size).max(instance_size);
                    Some(Target { sink: None, offset, size })
                }
            };
        }
        if instance_size > 0 {
            let instances = self.instances.ok_or(Error::Incompatible {
                what: "a field",
                needs: "the memory that it is part of: call `instances` too",
            })?;
            outputs.instances = Some(instances.sink(rows, instance_size)?);
        }
        Ok(outputs)
    }
}

/// The element types of a packed buffer of `T`.
trait Packs<T>: Pod {}
impl<T: Pod> Packs<T> for T {}
impl Packs<Handle> for u64 {}
impl Packs<Vec2> for [f32; 2] {}
impl Packs<Vec3> for [f32; 3] {}
impl Packs<Vec4> for [f32; 4] {}
impl Packs<Quat> for [f32; 4] {}
impl Packs<Transform> for [f32; 10] {}
impl Packs<Mat4> for [f32; 16] {}
impl Packs<Mat4> for [[f32; 4]; 4] {}
impl Packs<Quat> for f32 {}
impl Packs<Transform> for f32 {}
impl Packs<Mat4> for f32 {}
impl Packs<Vec2> for f32 {}
impl Packs<Vec3> for f32 {}
impl Packs<Vec4> for f32 {}

impl<'a, T, E: Packs<T>> From<&'a mut [E]> for Buffer<'a, T> {
    fn from(rows: &'a mut [E]) -> Self {
        Self::strided(rows, 0, size_of::<T>())
    }
}

impl<'a, T, E: Packs<T>> From<&'a mut Vec<E>> for Buffer<'a, T> {
    fn from(rows: &'a mut Vec<E>) -> Self {
        rows.as_mut_slice().into()
    }
}

impl<'a, T, E: Packs<T>, const N: usize> From<&'a mut [E; N]> for Buffer<'a, T> {
    fn from(rows: &'a mut [E; N]) -> Self {
        rows.as_mut_slice().into()
    }
}
