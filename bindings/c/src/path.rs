//! Paths.

use std::ffi::c_char;

use tweenswarm::limits::{MAX_MARKS, MAX_PATH_POINTS};
use tweenswarm::{Path, PathBuilder, Spatial, Vec2, Vec3};

use crate::choice::{Choice, Maybe, Raw, TWS_UNSET, flag, flags, given, nonzero};
use crate::growth::{Definition, Growable, check_reserved};
use crate::object::{Mut, Object, create};
use crate::pointer::{In, Out};
use crate::status::{Result, TwsStatus, call, forbid, incompatible};
use crate::value::{TwsType, TwsValue, TwsVec3};

/// A curve in 2D or 3D that is read by distance. An open one clamps distances and a closed one wraps.
pub enum TwsPath {
    Vec2(Path<Vec2>),
    Vec3(Path<Vec3>),
}

impl Object for TwsPath {
    const NAME: &str = "TwsPath";
    const LABEL: [u8; 8] = *b"TwsPath ";
}

impl TwsPath {
    pub fn value_type(&self) -> TwsType {
        match self {
            Self::Vec2(_) => TwsType::Vec2,
            Self::Vec3(_) => TwsType::Vec3,
        }
    }

    /// The path, if it is in the same space as a pool of `V`.
    #[inline]
    pub fn of<V: Spatial>(&self) -> Result<&Path<V>> {
        let path: &dyn std::any::Any = match self {
            Self::Vec2(path) => path,
            Self::Vec3(path) => path,
        };
        path.downcast_ref().ok_or_else(|| {
            let name = self.value_type().name();
            incompatible(&format!("a {name} path"), format_args!("a pool of {name} followers"))
        })
    }
}

/// How a path's points make a curve.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwsPathShape {
    /// Smooth, through every point.
    CatmullRom = 0,
    Polyline = 1,
    /// One Bezier curve with up to 512 points.
    Bezier = 2,
    /// Lines and Bezier curves end to end, as `degrees` says.
    Pieces = 3,
    /// The 2D path data in `svg`, in place of points.
    Svg = 4,
}

impl Choice for TwsPathShape {
    type Meaning = Self;
    const NAME: &str = "TwsPathShape";
    const ALL: &[(Self, Self)] = &[
        (Self::CatmullRom, Self::CatmullRom),
        (Self::Polyline, Self::Polyline),
        (Self::Bezier, Self::Bezier),
        (Self::Pieces, Self::Pieces),
        (Self::Svg, Self::Svg),
    ];
}

/// TwsPathDef.flags and TwsPathInfo.flags: the end is joined to the start.
pub const TWS_PATH_CLOSED: u32 = 1;

/// Describes a path. Start from tws_default_path_def().
#[repr(C)]
pub struct TwsPathDef {
    pub size: u32,
    pub flags: u32,
    /// TWS_TYPE_VEC2, the default, or TWS_TYPE_VEC3.
    pub value_type: Raw<TwsType>,
    pub shape: Raw<TwsPathShape>,
    /// Two or three floats for each point, packed.
    pub points: In<f32>,
    pub point_count: usize,
    /// For TWS_PATH_SHAPE_PIECES: how many points each piece takes after the first point. 1 is a line, 2 a
    /// quadratic and 3 a cubic.
    pub degrees: In<u32>,
    pub degree_count: usize,
    /// Distances at which followers can report passing.
    pub marks: In<f32>,
    pub mark_count: usize,
    /// The `d` attribute of an SVG path.
    pub svg: In<c_char>,
    /// How far the path may be from the true curve. TWS_UNSET, the default, is 1e-5 of its length.
    pub tolerance: f32,
    pub reserved: u32,
    /// Rounds each corner between two straight lines into an arc of this radius.
    pub corner_radius: f32,
    /// In 3D, keeps the path's frames upright for this up, so that followers do not lean. It is off
    /// while it is zero.
    pub up: TwsVec3,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsPathDef {
    const NAME: &str = "TwsPathDef";
    const FIRST_SIZE: usize = 24 + 7 * size_of::<usize>();
}

// SAFETY: It begins with its size, and its enums are `Raw`.
unsafe impl Definition for TwsPathDef {
    fn defaults() -> Self {
        let value_type = Raw::new(TwsType::Vec2 as u32);
        Self { value_type, tolerance: TWS_UNSET, ..Self::zeroed() }
    }
}

impl TwsPathDef {
    fn path(&self) -> Result<TwsPath> {
        check_reserved(self.reserved)?;
        let shape = self.shape.get("shape")?;
        let (is_svg, is_pieces) = (shape == TwsPathShape::Svg, shape == TwsPathShape::Pieces);
        forbid(!is_svg && !self.svg.is_null(), "`svg`", "TWS_PATH_SHAPE_SVG")?;
        forbid(!is_pieces && self.degree_count > 0, "`degrees`", "TWS_PATH_SHAPE_PIECES")?;
        forbid(is_svg && self.point_count > 0, "`points`", "a shape that is not SVG")?;
        let up = nonzero(bytemuck::cast::<_, Vec3>(self.up));
        Ok(match self.value_type.get("value_type")? {
            TwsType::Vec2 if up.is_some() => return Err(incompatible("`up`", "TWS_TYPE_VEC3")),
            TwsType::Vec2 if is_svg => TwsPath::Vec2(self.build(Path::svg(self.svg.text("svg")?))?),
            TwsType::Vec2 => TwsPath::Vec2(self.build(self.outline(shape)?)?),
            TwsType::Vec3 => {
                TwsPath::Vec3(self.build(self.outline(shape)?.maybe(up, PathBuilder::upright))?)
            }
            _ => return Err(incompatible("a path", "TWS_TYPE_VEC2 or TWS_TYPE_VEC3")),
        })
    }

    fn outline<V: Spatial>(&self, shape: TwsPathShape) -> Result<PathBuilder<V>> {
        // SAFETY: The count came with the pointer, and the type says that each point is a `V`.
        let points: &[V] =
            unsafe { self.points.array("points", self.point_count, MAX_PATH_POINTS) }?;
        match shape {
            TwsPathShape::CatmullRom => Ok(Path::catmull_rom(points)),
            TwsPathShape::Polyline => Ok(Path::polyline(points)),
            TwsPathShape::Bezier => Ok(Path::bezier(points)),
            TwsPathShape::Pieces => self.pieces(points),
            TwsPathShape::Svg => Err(incompatible("an SVG path", "TWS_TYPE_VEC2")),
        }
    }

    fn pieces<V: Spatial>(&self, points: &[V]) -> Result<PathBuilder<V>> {
        // SAFETY: The count came with the pointer.
        let degrees: &[u32] =
            unsafe { self.degrees.array("degrees", self.degree_count, MAX_PATH_POINTS) }?;
        if let Some(index) = degrees.iter().position(|degree| !(1..=3).contains(degree)) {
            return Err(TwsStatus::OutOfRange.because(format_args!(
                "degree {index} is {}, but must be from 1 to 3",
                degrees[index]
            )));
        }
        let (needed, count) = (1 + degrees.iter().sum::<u32>() as usize, points.len());
        if needed != count {
            return Err(incompatible(
                "a path with these degrees",
                format_args!("{needed} points, but has {count}"),
            ));
        }
        let (mut outline, mut next) = (Path::starting_at(points[0]), 1);
        for &degree in degrees {
            let piece = &points[next..][..degree as usize];
            next += piece.len();
            outline = match *piece {
                [first, second, to] => outline.cubic_to(first, second, to),
                [control, to] => outline.quadratic_to(control, to),
                _ => outline.line_to(piece[0]),
            };
        }
        Ok(outline)
    }

    fn build<V: Spatial>(&self, outline: PathBuilder<V>) -> Result<Path<V>> {
        let [closed] = flags(self.flags, [TWS_PATH_CLOSED])?;
        // SAFETY: The count came with the pointer.
        let marks = unsafe { self.marks.array("marks", self.mark_count, MAX_MARKS) }?;
        let path = (outline.when(closed, PathBuilder::closed))
            .maybe(given(self.tolerance), PathBuilder::tolerance)
            .rounded(self.corner_radius)
            .build()?;
        Ok(if marks.is_empty() { path } else { path.with_marks(marks)? })
    }
}

/// What tws_path_info() tells.
#[repr(C)]
pub struct TwsPathInfo {
    pub value_type: TwsType,
    pub flags: u32,
    pub length: f32,
    /// The corners of the smallest box that holds the path. In 2D, z is 0.
    pub low: TwsVec3,
    pub high: TwsVec3,
}

// SAFETY: It is `repr(C)` with four-byte fields, and 0 is a `TwsType`.
unsafe impl Growable for TwsPathInfo {
    const NAME: &str = "TwsPathInfo";
    const FIRST_SIZE: usize = 36;
}

fn describe<V: Spatial>(path: &Path<V>, value_type: TwsType) -> TwsPathInfo {
    let [low, high] = <[V; 2]>::from(path.bounds())
        .map(|corner| bytemuck::cast(TwsValue::new(corner).get::<Vec3>()));
    let flags = flag(TWS_PATH_CLOSED, path.is_closed());
    TwsPathInfo { value_type, flags, length: path.length(), low, high, ..TwsPathInfo::zeroed() }
}

fn closest<V: Spatial>(path: &Path<V>, point: &In<TwsValue>) -> Result<(f32, TwsValue)> {
    let closest = path.closest(point.read_start::<V>("point")?)?;
    Ok((closest.distance_along(), TwsValue::new(closest.position())))
}

/// Writes the defaults. `size` is sizeof(TwsPathDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_path_def_init(def: Out<TwsPathDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Bakes a path. It keeps none of the definition's arrays.
#[unsafe(no_mangle)]
pub extern "C" fn tws_path_create(def: In<TwsPathDef>, path: Out<*mut TwsPath>) -> TwsStatus {
    call(|| path.required("path")?.put(create(def.definition("def")?.path()?)))
}

/// Followers that are on it are not affected.
#[unsafe(no_mangle)]
pub extern "C" fn tws_path_destroy(path: Mut<TwsPath>) -> TwsStatus {
    call(|| path.destroy("path"))
}

/// `size` is sizeof(TwsPathInfo).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_path_info(
    path: In<TwsPath>,
    info: Out<TwsPathInfo>,
    size: usize,
) -> TwsStatus {
    call(|| {
        let found = match path.object("path")? {
            TwsPath::Vec2(path) => describe(path, TwsType::Vec2),
            TwsPath::Vec3(path) => describe(path, TwsType::Vec3),
        };
        // SAFETY: The size came with the pointer.
        unsafe { info.fill("info", size, &found) }
    })
}

/// How far along the path it comes closest to `point`, and where that is. `position` may be null.
#[cfg(not(feature = "js"))]
#[unsafe(no_mangle)]
pub extern "C" fn tws_path_closest(
    path: In<TwsPath>,
    point: In<TwsValue>,
    distance: Out<f32>,
    position: Out<TwsValue>,
) -> TwsStatus {
    call(|| {
        let (distance, position) = (distance.required("distance")?, position.optional("position")?);
        let (along, at) = match path.object("path")? {
            TwsPath::Vec2(path) => closest(path, &point)?,
            TwsPath::Vec3(path) => closest(path, &point)?,
        };
        distance.put(along)?;
        position.put(at)
    })
}
