//! Reading a path at many distances at once.

use glam::{Quat, Vec2, Vec3};

use super::Path;
use crate::kernel::{self, Output, Outputs};
use crate::lanes::Engine;
use crate::pool::Request;
use crate::{Buffer, Error, Spatial};

impl<V: Spatial> Path<V> {
    /// Begins a request for the path at many distances at once, in SIMD lanes.
    pub fn sample<'a>(&'a self, distances: &'a [f32]) -> PathSample<'a, V> {
        PathSample { path: self, distances, request: Request::default() }
    }
}

/// A request to write a path's poses at many distances into your buffers, with the bits that
/// reading them one at a time gives.
///
/// ```
/// use tweenswarm::{Path, Vec2};
///
/// let path = Path::polyline(&[[0.0, 0.0], [0.0, 8.0]]).build()?;
/// let mut posts = [Vec2::ZERO; 3];
/// path.sample(&[0.0, 2.0, 99.0]).positions(&mut posts).write()?;
/// assert_eq!(posts.map(|post| post.y), [0.0, 2.0, 8.0]);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is sampled until `write` is called"]
pub struct PathSample<'a, V> {
    path: &'a Path<V>,
    distances: &'a [f32],
    request: Request<'a>,
}

impl<'a, V: Spatial> PathSample<'a, V> {
    /// Asks for each [`Path::position`].
    pub fn positions(self, buffer: impl Into<Buffer<'a, V>>) -> Self {
        self.with(Output::Values, buffer.into())
    }

    /// Asks for each [`Path::direction`].
    pub fn directions(self, buffer: impl Into<Buffer<'a, V>>) -> Self {
        self.with(Output::Directions, buffer.into())
    }

    /// As [`Sample::instances`](crate::Sample::instances).
    pub fn instances<E: bytemuck::Pod>(mut self, memory: &'a mut [E], stride: usize) -> Self {
        self.request.set_instances(memory, stride);
        self
    }

    /// Writes what was asked for, on this thread, and returns the number of rows: one for each distance.
    ///
    /// # Errors
    /// If a buffer is refused, as by [`Sample::write`](crate::Sample::write). Nothing is written then.
    pub fn write(mut self) -> Result<usize, Error> {
        let mut outputs = Outputs::default();
        self.request.hand_over(0..self.distances.len(), &mut outputs)?;
        kernel::sample_distances(Engine::best(), &self.path.route, self.distances, &mut outputs);
        Ok(self.distances.len())
    }

    fn with<T>(mut self, output: Output, buffer: Buffer<'a, T>) -> Self {
        self.request.add(output, buffer);
        self
    }
}

impl<'a> PathSample<'a, Vec2> {
    /// Asks for each [`Path::angle`].
    pub fn angles(self, buffer: impl Into<Buffer<'a, f32>>) -> Self {
        self.with(Output::Angles, buffer.into())
    }
}

impl<'a> PathSample<'a, Vec3> {
    /// Asks for each [`Path::rotation`].
    pub fn rotations(self, buffer: impl Into<Buffer<'a, Quat>>) -> Self {
        self.with(Output::Rotations, buffer.into())
    }
}
