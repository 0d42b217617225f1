//! Saving chains and timelines, to roll back to.

use std::fmt;
use std::hash::Hasher;

use super::checksum::Checksum;
use super::{Chains, Error, Host};

/// The state of some [`Chains`] at one moment. It does not hold the host, which you save beside it.
///
/// ```
/// # use tweenswarm::chain::{ChainSnapshot, Chains, Property, tween};
/// # const X: Property<Vec<f32>, f32> = Property::field(&|xs: &mut Vec<f32>, id| xs.get_mut(id));
/// let (mut xs, mut tweens, mut saved) = (vec![0.0], Chains::new(), ChainSnapshot::new());
/// tween(0).by(1.0, X, 8.0).start(&mut tweens)?;
/// tweens.save(&mut saved)?;
/// let saved_xs = xs.clone();
/// tweens.step(5.0, &mut xs)?;
///
/// tweens.restore(&saved)?;
/// xs = saved_xs;
/// tweens.step(0.5, &mut xs)?;
/// assert_eq!(xs, [4.0]);
/// # Ok::<(), tweenswarm::chain::Error>(())
/// ```
pub struct ChainSnapshot<H: Host>(Chains<H>);

impl<H: Host> ChainSnapshot<H> {
    /// That of new chains.
    #[must_use]
    pub fn new() -> Self {
        Self(Chains::new())
    }
}

impl<H: Host> Chains<H> {
    /// Replaces the contents of `snapshot` with all that is playing, reusing its memory. Hooks are shared and not
    /// copied, so one that keeps state must keep it in the host.
    ///
    /// # Errors
    /// If a hook is calling.
    pub fn save(&self, snapshot: &mut ChainSnapshot<H>) -> Result<(), Error> {
        snapshot.0.copy_from(self)
    }

    /// Goes back to a snapshot. Handles from after it are stale, and may come to name other chains.
    ///
    /// # Errors
    /// If a hook is calling.
    pub fn restore(&mut self, snapshot: &ChainSnapshot<H>) -> Result<(), Error> {
        let backend = self.backend();
        self.copy_from(&snapshot.0)?;
        self.set_backend(backend)
    }

    /// A hash of what is playing and how far it has got, to find peers that have drifted apart. It is the same on
    /// every platform if the [`Hash`] of a target is. Hooks, and a chain's actions that are yet to begin, do not count.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        let mut checksum = Checksum::default();
        self.pools.add_to(&mut checksum);
        self.runs.add_to(&mut checksum);
        self.layers.add_to(&mut checksum);
        self.reels.add_to(&mut checksum);
        checksum.add(self.ending.len());
        checksum.finish()
    }

    fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        if self.in_hook || other.in_hook {
            return Err(Error::StepInHook);
        }
        macro_rules! copy {
            ($($field:ident),+) => { $(self.$field.clone_from(&other.$field);)+ };
        }
        copy!(
            runs, pools, tracks, layers, reels, agenda, deferred, watches, ended, ending, failures
        );
        (self.beat, self.last_checked) = (other.beat, other.last_checked);
        Ok(())
    }
}

impl<H: Host> Default for ChainSnapshot<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> fmt::Debug for ChainSnapshot<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChainSnapshot").field("len", &self.0.len()).finish_non_exhaustive()
    }
}
