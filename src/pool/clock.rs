//! Reading, scaling and pausing a pool's clock.

use bytemuck::Pod;

use super::{Motion, Pool};
use crate::Error;
use crate::time::SECOND;

impl<M: Motion, P: Pod> Pool<M, P> {
    /// Seconds on the pool's clock: the sum of the steps, as scaled and paused.
    #[must_use]
    pub fn time(&self) -> f64 {
        self.clock.now() / SECOND
    }

    /// What each step's `dt` is multiplied by.
    #[must_use]
    pub fn time_scale(&self) -> f32 {
        self.clock.scale()
    }

    /// Speeds up or slows down the whole pool, from the next step on.
    ///
    /// # Errors
    /// If `scale` is not from 0 to [`MAX_FACTOR`](crate::limits::MAX_FACTOR).
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), Error> {
        self.clock.set_scale(scale)
    }

    /// Stops the pool's clock: steps move nothing and finish nothing. Each entity's own pause is
    /// separate, and stays as it is.
    pub fn pause_clock(&mut self) {
        self.clock.paused = true;
    }

    /// Undoes [`Pool::pause_clock`].
    pub fn resume_clock(&mut self) {
        self.clock.paused = false;
    }

    /// Whether the pool's clock is paused.
    #[must_use]
    pub fn is_clock_paused(&self) -> bool {
        self.clock.paused
    }
}
