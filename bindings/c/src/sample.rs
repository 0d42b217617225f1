//! Writing rows straight into the host's memory.

use std::ops::Range;

use tweenswarm::{Follower, Motion, Path, PathSample, Pool, Sample, Spatial, Vec2, Vec3, Vector};

use crate::buffer::{Output, Pass, Targets, TwsBuffer};
use crate::choice::{Maybe, flags};
use crate::growth::{Definition, Growable};
use crate::path::TwsPath;
use crate::payload::{Carried, NEEDS_PAYLOADS, TwsPayload};
use crate::pointer::{In, Out};
use crate::pool::{Core, Entities, Kind, TwsPool, with};
use crate::status::{Result, TwsStatus, call, incompatible};
use crate::value::TwsType;

/// The outputs of a pool to write. Start from tws_default_sample_def(), which asks for none.
///
/// Buffers may be separate arrays, or fields of one array of structs, or both.
#[repr(C)]
pub struct TwsSampleDef {
    pub size: u32,
    /// None is defined yet.
    pub flags: u32,
    /// Seconds after the last step, or before it if negative: for rendering between fixed steps.
    /// The pool's time scale and pause apply.
    pub at: f64,
    /// One of the pool's type in each row.
    pub values: TwsBuffer,
    /// Likewise: the unit direction of travel. Rotations and transforms have none.
    pub directions: TwsBuffer,
    /// A float, in 2D: the direction in radians.
    pub angles: TwsBuffer,
    /// A TwsQuat, for 3D followers.
    pub rotations: TwsBuffer,
    /// Sixteen floats, column by column, for transforms.
    pub matrices: TwsBuffer,
    /// A float: the fraction of the lap's time, or -1 for an entity that has not started. A shot's
    /// lap is its whole life.
    pub fractions: TwsBuffer,
    /// A uint64_t.
    pub tags: TwsBuffer,
    /// A TwsHandle.
    pub handles: TwsBuffer,
    /// One of the pool's type: how fast the value is changing, per second. Rotations and transforms
    /// have none.
    pub velocities: TwsBuffer,
    /// A float: the entity's own seconds since its delay ended, and negative until then.
    pub ages: TwsBuffer,
    /// A float, for followers: the distance along the path.
    pub distances: TwsBuffer,
    /// A TwsPayload, in a pool that has them.
    pub payloads: TwsBuffer,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsSampleDef {
    const NAME: &str = "TwsSampleDef";
    const FIRST_SIZE: usize = 16 + 24 * size_of::<usize>();
}

// SAFETY: It begins with its size, and has no enums.
unsafe impl Definition for TwsSampleDef {
    fn defaults() -> Self {
        Self::zeroed()
    }
}

/// The outputs of a path to write. Start from tws_default_path_sample_def(), which asks for none.
///
/// Buffers may be separate arrays, or fields of one array of structs, or both.
#[repr(C)]
pub struct TwsPathSampleDef {
    pub size: u32,
    /// None is defined yet.
    pub flags: u32,
    /// One of the path's type in each row.
    pub positions: TwsBuffer,
    /// Likewise: the unit tangent.
    pub directions: TwsBuffer,
    /// A float, in 2D: the direction in radians.
    pub angles: TwsBuffer,
    /// A TwsQuat, in 3D. It turns +X to the direction and +Y to the path's up.
    pub rotations: TwsBuffer,
}

// SAFETY: It is `repr(C)` numbers and pointers, with no padding.
unsafe impl Growable for TwsPathSampleDef {
    const NAME: &str = "TwsPathSampleDef";
    const FIRST_SIZE: usize = 8 + 12 * size_of::<usize>();
}

// SAFETY: It begins with its size, and has no enums.
unsafe impl Definition for TwsPathSampleDef {
    fn defaults() -> Self {
        Self::zeroed()
    }
}

impl TwsSampleDef {
    fn targets(&self, kind: Kind, rows: usize) -> Result<Targets> {
        flags(self.flags, [])?;
        let buffers = [
            (Output::Values, "values", &self.values),
            (Output::Directions, "directions", &self.directions),
            (Output::Angles, "angles", &self.angles),
            (Output::Rotations, "rotations", &self.rotations),
            (Output::Matrices, "matrices", &self.matrices),
            (Output::Fractions, "fractions", &self.fractions),
            (Output::Tags, "tags", &self.tags),
            (Output::Handles, "handles", &self.handles),
            (Output::Velocities, "velocities", &self.velocities),
            (Output::Ages, "ages", &self.ages),
            (Output::Distances, "distances", &self.distances),
            (Output::Payloads, "payloads", &self.payloads),
        ];
        targets(&buffers, kind, rows)
    }
}

impl TwsPathSampleDef {
    fn targets(&self, value_type: TwsType, rows: usize) -> Result<Targets> {
        flags(self.flags, [])?;
        let buffers = [
            (Output::Values, "positions", &self.positions),
            (Output::Directions, "directions", &self.directions),
            (Output::Angles, "angles", &self.angles),
            (Output::Rotations, "rotations", &self.rotations),
        ];
        // A path's rows are those of its followers.
        targets(
            &buffers,
            Kind { value_type, entities: Entities::Followers, has_payloads: false },
            rows,
        )
    }
}

/// Checks the buffers that are wanted against a kind of pool.
fn targets(
    buffers: &[(Output, &'static str, &TwsBuffer)],
    kind: Kind,
    rows: usize,
) -> Result<Targets> {
    let (of, mut targets) = (kind.value_type, Targets::new(rows));
    let only = |has: bool, size: usize, needs| if has { Ok(size) } else { Err(needs) };
    let follows = kind.entities == Entities::Followers;
    let is_vector = !matches!(of, TwsType::Quat | TwsType::Transform);
    for &(output, name, buffer) in buffers.iter().filter(|(.., buffer)| buffer.is_wanted()) {
        let size = match output {
            Output::Values => Ok(of.bytes()),
            Output::Directions | Output::Velocities => {
                only(is_vector, of.bytes(), "scalars or vectors")
            }
            Output::Angles => only(of == TwsType::Vec2, 4, "vec2 values"),
            Output::Rotations => {
                only(follows && of == TwsType::Vec3, 16, "a vec3 path or its followers")
            }
            Output::Matrices => only(of == TwsType::Transform, 64, "transforms"),
            Output::Fractions | Output::Ages => Ok(4),
            Output::Distances => only(follows, 4, "followers"),
            Output::Payloads => only(kind.has_payloads, size_of::<TwsPayload>(), NEEDS_PAYLOADS),
            Output::Tags | Output::Handles => Ok(8),
        };
        let size = size.map_err(|needs| incompatible(&format!("`{name}`"), needs))?;
        targets.add(output, name, buffer, size)?;
    }
    Ok(targets)
}

fn any<'a, M: Motion, P: Carried>(
    pool: &'a Pool<M, P>,
    at: f64,
    pass: &mut Pass<'a>,
) -> Sample<'a, M, P> {
    let sample = (pool.sample().at(at))
        .maybe(pass.instances.take(), |sample, (bytes, stride)| sample.instances(bytes, stride));
    let sample = pass.add(sample, Output::Values, Sample::values);
    let sample = pass.add(sample, Output::Fractions, Sample::fractions);
    let sample = pass.add(sample, Output::Ages, Sample::ages);
    let sample = pass.add(sample, Output::Payloads, Sample::payloads);
    let sample = pass.add(sample, Output::Tags, Sample::tags);
    pass.add(sample, Output::Handles, Sample::handles)
}

fn vector<'a, M: Motion<Value: Vector>, P: Carried>(
    pool: &'a Pool<M, P>,
    at: f64,
    pass: &mut Pass<'a>,
) -> Sample<'a, M, P> {
    let sample = any(pool, at, pass);
    let sample = pass.add(sample, Output::Directions, Sample::directions);
    pass.add(sample, Output::Velocities, Sample::velocities)
}

fn planar<'a, M: Motion<Value = Vec2>, P: Carried>(
    pool: &'a Pool<M, P>,
    at: f64,
    pass: &mut Pass<'a>,
) -> Sample<'a, M, P> {
    let sample = vector(pool, at, pass);
    pass.add(sample, Output::Angles, Sample::angles)
}

fn followers2<'a, P: Carried>(
    pool: &'a Pool<Follower<Vec2>, P>,
    at: f64,
    pass: &mut Pass<'a>,
) -> Sample<'a, Follower<Vec2>, P> {
    let sample = planar(pool, at, pass);
    pass.add(sample, Output::Distances, Sample::distances)
}

fn followers3<'a, P: Carried>(
    pool: &'a Pool<Follower<Vec3>, P>,
    at: f64,
    pass: &mut Pass<'a>,
) -> Sample<'a, Follower<Vec3>, P> {
    let sample = vector(pool, at, pass);
    let sample = pass.add(sample, Output::Distances, Sample::distances);
    pass.add(sample, Output::Rotations, Sample::rotations)
}

fn write_pool<'a>(pool: &'a TwsPool, at: f64, mut pass: Pass<'a>) -> Result {
    let pass = &mut pass;
    match &pool.core {
        Core::Scalars(core) => vector(&core.pool, at, pass).write(),
        Core::Vec2s(core) => planar(&core.pool, at, pass).write(),
        Core::Vec3s(core) => vector(&core.pool, at, pass).write(),
        Core::Vec4s(core) => vector(&core.pool, at, pass).write(),
        Core::Quats(core) => any(&core.pool, at, pass).write(),
        Core::Followers2(core) => followers2(&core.pool, at, pass).write(),
        Core::Followers3(core) => followers3(&core.pool, at, pass).write(),
        Core::Shots2(core) => planar(&core.pool, at, pass).write(),
        Core::Shots3(core) => vector(&core.pool, at, pass).write(),
        Core::LadenVec2s(core) => planar(&core.pool, at, pass).write(),
        Core::LadenVec3s(core) => vector(&core.pool, at, pass).write(),
        Core::LadenFollowers2(core) => followers2(&core.pool, at, pass).write(),
        Core::LadenFollowers3(core) => followers3(&core.pool, at, pass).write(),
        Core::LadenShots2(core) => planar(&core.pool, at, pass).write(),
        Core::LadenShots3(core) => vector(&core.pool, at, pass).write(),
        Core::Transforms(core) => {
            let sample = any(&core.pool, at, pass);
            pass.add(sample, Output::Matrices, Sample::matrices).write()
        }
    }?;
    Ok(())
}

fn along<'a, V: Spatial>(
    path: &'a Path<V>,
    distances: &'a [f32],
    pass: &mut Pass<'a>,
) -> PathSample<'a, V> {
    let sample = (path.sample(distances))
        .maybe(pass.instances.take(), |poses, (bytes, stride)| poses.instances(bytes, stride));
    let sample = pass.add(sample, Output::Values, PathSample::positions);
    pass.add(sample, Output::Directions, PathSample::directions)
}

fn write_path<'a>(path: &'a TwsPath, distances: &'a [f32], mut pass: Pass<'a>) -> Result {
    let pass = &mut pass;
    match path {
        TwsPath::Vec2(path) => {
            let sample = along(path, distances, pass);
            pass.add(sample, Output::Angles, PathSample::angles).write()
        }
        TwsPath::Vec3(path) => {
            let sample = along(path, distances, pass);
            pass.add(sample, Output::Rotations, PathSample::rotations).write()
        }
    }?;
    Ok(())
}

/// Writes the defaults. `size` is sizeof(TwsSampleDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_sample_def_init(def: Out<TwsSampleDef>, size: usize) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Writes a row for each entity. The order is the pool's own and changes as it does, so tell rows
/// apart by their tags or handles. `rows` gets their number, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tws_pool_sample(
    pool: In<TwsPool>,
    def: In<TwsSampleDef>,
    rows: Out<usize>,
) -> TwsStatus {
    call(|| {
        let (pool, def, rows) =
            (pool.object("pool")?, def.definition("def")?, rows.optional("rows")?);
        let count = with!(any, pool, |core| core.len());
        def.targets(pool.kind, count)?.write(|pass| write_pool(pool, def.at, pass))?;
        rows.put(count)
    })
}

/// Writes the defaults. `size` is sizeof(TwsPathSampleDef).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_path_sample_def_init(
    def: Out<TwsPathSampleDef>,
    size: usize,
) -> TwsStatus {
    // SAFETY: The size came with the pointer.
    call(|| unsafe { def.initialise(size) })
}

/// Writes a row for each of `count` distances, where NaN counts as 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tws_path_sample(
    path: In<TwsPath>,
    distances: In<f32>,
    count: usize,
    def: In<TwsPathSampleDef>,
) -> TwsStatus {
    call(|| {
        let (path, def) = (path.object("path")?, def.definition("def")?);
        // SAFETY: The count came with the pointer, and no output is let near it.
        let distances: &[f32] = unsafe { distances.array("distances", count, usize::MAX) }?;
        let targets = def.targets(path.value_type(), count)?;
        let Range { start, end } = distances.as_ptr_range();
        targets.keep_clear_of("distances", start.addr()..end.addr())?;
        targets.write(|pass| write_path(path, distances, pass))
    })
}
