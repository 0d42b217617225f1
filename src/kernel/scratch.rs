//! The kernels' working memory.

use std::cell::RefCell;

use super::TILE;
use super::tile::{Pose, Tile};
use crate::lanes::BLOCK;

/// Numbers in the widest output: a matrix.
const WIDEST: usize = 16;

/// Each thread has one, since clearing it for every call would cost more than a small pool does.
/// Nothing that one call leaves in it can reach another's results.
pub(super) struct Scratch {
    tile: Tile<TILE>,
    /// Packed rows on their way to a buffer that cannot take them directly.
    staging: [f32; TILE * BLOCK * WIDEST],
    pose: Pose<TILE>,
    /// Whether the pose was last used for 2D values.
    flat: bool,
}

impl Scratch {
    /// `work` must not run the host's code, which could ask for it again.
    #[inline]
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = const {
                RefCell::new(Scratch { tile: Tile::new(), staging: [0.0; _], pose: Pose::new(), flat: false })
            };
        }
        SCRATCH.with_borrow_mut(work);
    }

    /// The tile, the pose and the staging. 2D values go through some stages as 3D ones, so their z is 0.
    #[inline]
    pub fn parts(&mut self, dims: usize) -> (&mut Tile<TILE>, &mut Pose<TILE>, &mut [f32]) {
        if !std::mem::replace(&mut self.flat, dims == 2) && dims == 2 {
            self.pose.position.iter_mut().for_each(|lines| lines[2] = Default::default());
            self.pose.direction.iter_mut().for_each(|lines| lines[2] = Default::default());
        }
        (&mut self.tile, &mut self.pose, &mut self.staging)
    }
}
