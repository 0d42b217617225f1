//! The values that pools move.

use bytemuck::{Pod, Zeroable};
use tweenswarm::{ColorSpace, Motion, Pool, Value};

use crate::choice::{Choice, Raw, TWS_UNSET};
use crate::pointer::{In, Out, check_count};
use crate::status::{Result, TwsStatus, call};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsVec2 {
    pub x: f32,
    pub y: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsVec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A rotation. It is normalised going in, and {0, 0, 0, 1} is none.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A scale, then a rotation, then a translation.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TwsTransform {
    pub translation: TwsVec3,
    pub rotation: TwsQuat,
    pub scale: TwsVec3,
}

/// A value of any type. The library uses the member of the pool's or path's type, and zeroes the
/// rest of one that it writes.
#[repr(C)]
#[derive(Clone, Copy)]
pub union TwsValue {
    pub floats: [f32; 10],
    pub scalar: f32,
    pub vec2: TwsVec2,
    pub vec3: TwsVec3,
    pub vec4: TwsVec4,
    pub quat: TwsQuat,
    pub transform: TwsTransform,
}

impl TwsValue {
    /// The default of a field for which zero is a value like any other.
    #[inline]
    pub fn unset() -> Self {
        Self::new(TWS_UNSET)
    }

    /// The value, unless it is still [`Self::unset`].
    #[inline]
    pub fn given<V: Value>(&self) -> Option<V> {
        Some(self.get()).filter(|&value| value != Self::unset().get())
    }

    /// The value, unless it is zero.
    #[inline]
    pub fn nonzero<V: Value>(&self) -> Option<V> {
        Some(self.get()).filter(|&value| value != V::zeroed())
    }

    #[inline]
    pub fn new<V: Value>(value: V) -> Self {
        let mut floats = [0.0; 10];
        bytemuck::bytes_of_mut(&mut floats)[..size_of::<V>()]
            .copy_from_slice(bytemuck::bytes_of(&value));
        Self { floats }
    }

    #[inline]
    pub fn get<V: Value>(&self) -> V {
        const { assert!(size_of::<V>() <= size_of::<Self>()) };
        // SAFETY: A `V` fits and any bits make one. Only its own member's bytes are read, which the
        // initialiser or the host wrote.
        unsafe { std::ptr::from_ref(self).cast::<V>().read_unaligned() }
    }
}

impl In<TwsValue> {
    /// The member that a pool of this type uses.
    pub fn value_for<M: Motion, P>(&self, _: &Pool<M, P>, name: &str) -> Result<M::Value> {
        self.read_start(name)
    }
}

/// What a pool moves: a member of TwsValue.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwsType {
    Scalar = 0,
    Vec2 = 1,
    Vec3 = 2,
    Vec4 = 3,
    Quat = 4,
    Transform = 5,
}

impl Choice for TwsType {
    type Meaning = Self;
    const NAME: &str = "TwsType";
    const ALL: &[(Self, Self)] = &[
        (Self::Scalar, Self::Scalar),
        (Self::Vec2, Self::Vec2),
        (Self::Vec3, Self::Vec3),
        (Self::Vec4, Self::Vec4),
        (Self::Quat, Self::Quat),
        (Self::Transform, Self::Transform),
    ];
}

impl TwsType {
    pub fn bytes(self) -> usize {
        match self {
            Self::Scalar => size_of::<f32>(),
            Self::Vec2 => size_of::<TwsVec2>(),
            Self::Vec3 => size_of::<TwsVec3>(),
            Self::Vec4 | Self::Quat => size_of::<TwsVec4>(),
            Self::Transform => size_of::<TwsTransform>(),
        }
    }

    pub fn name(self) -> &'static str {
        ["scalar", "vec2", "vec3", "vec4", "quat", "transform"][self as usize]
    }
}

/// What the x, y and z of a colour mean.
#[repr(u32)]
pub enum TwsColorSpace {
    Srgb = 0,
    Linear = 1,
    Oklab = 2,
    /// These three are times alpha, so that in a tween each end counts for as much as it is opaque.
    PremultipliedSrgb = 3,
    PremultipliedLinear = 4,
    PremultipliedOklab = 5,
}

impl Choice for TwsColorSpace {
    type Meaning = ColorSpace;
    const NAME: &str = "TwsColorSpace";
    const ALL: &[(Self, ColorSpace)] = &[
        (Self::Srgb, ColorSpace::Srgb),
        (Self::Linear, ColorSpace::Linear),
        (Self::Oklab, ColorSpace::Oklab),
        (Self::PremultipliedSrgb, ColorSpace::PremultipliedSrgb),
        (Self::PremultipliedLinear, ColorSpace::PremultipliedLinear),
        (Self::PremultipliedOklab, ColorSpace::PremultipliedOklab),
    ];
}

/// Converts `count` colours in place. Alpha is left alone, nothing is clipped, and NaN counts as 0.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_color_convert_batch(
    colors: Out<TwsVec4>,
    count: usize,
    from: Raw<TwsColorSpace>,
    to: Raw<TwsColorSpace>,
) -> TwsStatus {
    call(|| {
        let (from, to) = (from.get("from")?, to.get("to")?);
        if count > 0 {
            colors.required("colors")?;
            check_count("colors", colors.raw().addr(), size_of::<TwsVec4>(), count, usize::MAX)?;
            // SAFETY: It is aligned, not null and not too long for a slice. The host promises
            // `count` colours, and each is four floats.
            let colors = unsafe { std::slice::from_raw_parts_mut(colors.raw().cast(), count) };
            from.convert_batch(colors as &mut [[f32; 4]], to);
        }
        Ok(())
    })
}
