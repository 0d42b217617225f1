//! Many questions of one frame: a pool's entities, sorted by where they are.

mod cells;
mod found;
mod query;

use std::fmt;

use bytemuck::Pod;
use cells::Cells;
pub use found::{BeamHit, Found};

use crate::bound::Bound;
use crate::kernel::Output;
use crate::value::{coordinates, dims};
use crate::{Error, Handle, Hitbox, Motion, Pool, Spatial};

/// A pool's entities as they were at one moment, sorted so that asking what is near a place is quick.
///
/// [Write](Pool::write_index) it once a frame and ask it as often as you like. It does not borrow the pool, so
/// you can steer and remove what it finds. An entity counts as the circle or sphere of its
/// [hitbox](crate::Hitbox), whereas [the pool's own queries](Pool::find_within) look only at its center. One that is
/// in its delay is left out. A tie goes to the first in row order.
///
/// ```
/// use tweenswarm::{Follower, Followers, Index, Path};
///
/// let road = Path::polyline(&[[0.0, 0.0], [900.0, 0.0]]).build()?;
/// let (mut creeps, mut index) = (Followers::new(), Index::new());
/// for id in 0..9 {
///     creeps.spawn(Follower::new(&road).start_at(100.0 * id as f32).tag(id))?;
/// }
/// creeps.write_index(&mut index)?;
///
/// let leader = index.nearest_end([300.0, 50.0], 150.0, |creep| creep.tag() != 4)?;
/// assert_eq!(leader.map(|creep| creep.tag()), Some(3));
/// assert_eq!(index.within([300.0, 50.0], 150.0)?.count(), 3);
/// # Ok::<(), tweenswarm::Error>(())
/// ```
pub struct Index<M: Motion, P = ()> {
    // In row order.
    values: Vec<M::Value>,
    handles: Vec<Handle>,
    tags: Vec<u64>,
    payloads: Vec<P>,
    /// Negative for a row that is in its delay.
    fractions: Vec<f32>,
    /// Empty if every row has the pool's.
    hitboxes: Vec<Hitbox>,
    /// These two are empty unless the rows are followers.
    distances: Vec<f32>,
    remaining: Vec<f32>,

    default_hitbox: Hitbox,
    largest_radius: f32,
    cells: Cells,
}

impl<M: Motion<Value: Spatial>, P: Pod + Send + Sync> Pool<M, P> {
    /// Replaces the contents of `index` with the pool's entities as they are now. It costs a few samples.
    ///
    /// # Errors
    /// If there is no memory for it. It is then left empty.
    pub fn write_index(&self, index: &mut Index<M, P>) -> Result<(), Error> {
        index.cells.clear();
        let sample = self
            .sample()
            .values(&mut index.values)
            .handles(&mut index.handles)
            .tags(&mut index.tags);
        let mut sample = sample.fractions(&mut index.fractions);
        if size_of::<P>() > 0 {
            sample = sample.payloads(&mut index.payloads);
        }
        if M::IS_FOLLOWER {
            sample = (sample.with::<f32>(Output::Distances, (&mut index.distances).into()))
                .with::<f32>(Output::Remaining, (&mut index.remaining).into());
        }
        sample.write()?;
        index.default_hitbox = self.write_hitboxes(&mut index.hitboxes)?;
        let radii = index.hitboxes.iter().map(|hitbox| hitbox.radius);
        index.largest_radius = radii.reduce(Bound::at_least).unwrap_or(index.default_hitbox.radius);
        index.cells.fill(coordinates(&index.values), dims::<M::Value>(), &index.fractions)
    }
}

impl<M: Motion<Value: Spatial>, P: Pod> Index<M, P> {
    /// An empty index. It has not allocated yet.
    #[must_use]
    pub fn new() -> Self {
        Self {
            values: Vec::new(),
            handles: Vec::new(),
            tags: Vec::new(),
            payloads: Vec::new(),
            fractions: Vec::new(),
            hitboxes: Vec::new(),
            distances: Vec::new(),
            remaining: Vec::new(),
            default_hitbox: Hitbox::POINT,
            largest_radius: 0.0,
            cells: Cells::default(),
        }
    }
}

impl<M: Motion<Value: Spatial>, P: Pod> Default for Index<M, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Motion, P> fmt::Debug for Index<M, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("len", &self.cells.len()).finish_non_exhaustive()
    }
}
