//! The kernels' working memory.

use std::cell::Cell;

use bytemuck::Zeroable;

use super::TILE;
use super::tile::{Pose, Tile};
use crate::lanes::BLOCK;

/// Numbers in the widest output: a matrix.
const WIDEST: usize = 16;

/// Each thread has one, since clearing it for every call would cost more than a small pool does.
/// Nothing that one call leaves in it can reach another's results.
#[derive(Zeroable)]
pub(crate) struct Scratch {
    tile: Tile<TILE>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    staging: [f32; TILE * BLOCK * WIDEST],
    pose: Pose<TILE>,
    /// Whether the pose was last used for 2D values.
    flat: bool,
}

impl Scratch {
    #[inline]
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
        // On the heap, or it would come out of the stack of every thread in the process.
        static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
        }
        // A thread that is ending may have lost its own already.
        let mut scratch =
            SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_else(bytemuck::zeroed_box);
        work(&mut scratch);
        SCRATCH.try_with(|own| own.set(Some(scratch))).unwrap_or_default();
    }

    /// The tile, the pose and the staging. 2D values go through some stages as 3D ones, so their z is 0.
    #[inline]
    pub(super) fn parts(&mut self, dims: usize) -> (&mut Tile<TILE>, &mut Pose<TILE>, &mut [f32]) {
        if !std::mem::replace(&mut self.flat, dims == 2) && dims == 2 {
            self.pose.position.iter_mut().for_each(|lines| lines[2] = Default::default());
            self.pose.direction.iter_mut().for_each(|lines| lines[2] = Default::default());
        }
        (&mut self.tile, &mut self.pose, &mut self.staging)
    }
}
