//! Choosing, from very many targets, those that are near one of a few entities.
//!
//! Entering a target in a [`Grid`] costs many times as much as looking up a point in one. So when the targets are far
//! the more, the entities are entered in a grid first, and each target looks up its center. Results never depend on
//! which targets are chosen beyond those that are touched.

use glam::{Vec3A, Vec4};

use super::aabb::Aabb;
use super::grid::{Grid, check_count};
use super::target::{Body, Core};
use crate::Error;
use crate::bound::Bound;
use crate::storage::make_room;

#[derive(Debug, Default)]
pub(crate) struct Shortlist {
    /// For each target, a center, and how far from that it can be touched along any axis.
    extents: Vec<Vec4>,
    /// The entities' boxes stand in it as its targets.
    entities: Grid,
    /// The indices of the chosen targets come first.
    indices: Vec<u32>,
}

impl Shortlist {
    /// Whether choosing costs less than it saves.
    pub fn pays(entities: usize, targets: usize) -> bool {
        targets >= 32 + 4 * entities
    }

    /// Checks the targets, and notes where they are.
    #[inline]
    pub fn measure<'a>(
        &mut self,
        bodies: impl ExactSizeIterator<Item = &'a Body>,
    ) -> Result<(), Error> {
        check_count(bodies.len())?;
        make_room(&mut self.extents, bodies.len())?;
        make_room(&mut self.indices, bodies.len())?;
        self.extents.resize(bodies.len(), Vec4::ZERO);
        self.indices.resize(bodies.len(), 0);
        for (index, (extent, body)) in self.extents.iter_mut().zip(bodies).enumerate() {
            body.check().map_err(|cause| cause.in_item("target", index))?;
            *extent = match body.core {
                Core::Point(center) => {
                    let moved = Vec3A::from(body.moved).abs().max_element();
                    center.extend(body.graze.unwrap_or(body.radius) + moved)
                }
                _ => body.ball(body.aabb()),
            };
        }
        Ok(())
    }

    /// An empty list with room for `count`, to be filled with a box round all that each entity can touch.
    pub fn aabbs(&mut self, count: usize) -> Result<&mut Vec<Aabb>, Error> {
        self.entities.aabbs.clear();
        make_room(&mut self.entities.aabbs, count)?;
        Ok(&mut self.entities.aabbs)
    }

    /// The indices of at least the targets that overlap one of the [boxes](Self::aabbs), in rising order.
    pub fn choose(&mut self, dims: usize) -> Result<&[u32], Error> {
        if self.entities.aabbs.is_empty() {
            return Ok(&[]);
        }
        self.entities.measure_aabbs();
        self.entities.fill(dims, self.extents.len(), self.usual_size())?;
        let len = if dims == 2 { self.choose_in::<2>() } else { self.choose_in::<3>() };
        Ok(&self.indices[..len])
    }

    /// Enough for most targets. Any that is larger is always chosen.
    fn usual_size(&self) -> f32 {
        const SAMPLES: usize = 15;
        let mut sizes: [f32; SAMPLES] = std::array::from_fn(|index| {
            let extent = self.extents.get((2 * index + 1) * self.extents.len() / (2 * SAMPLES));
            extent.map(|extent| extent.w).filter(|size| size.is_finite()).unwrap_or(0.0)
        });
        let (_, &mut median, larger) = sizes.select_nth_unstable_by(SAMPLES / 2, f32::total_cmp);
        let usual = larger.iter().copied().filter(|&size| size <= 3.0 * median);
        usual.fold(median, Bound::at_least) * 1.25
    }

    /// Returns how many it chose. Which are near cannot be predicted, so neither loop branches on that.
    #[inline(never)]
    fn choose_in<const D: usize>(&mut self) -> usize {
        let (entities, extents, indices) =
            (&self.entities, &self.extents[..], &mut self.indices[..]);
        let (margin, mut len) = (entities.margin, 0);
        // The grid wraps round, so those that are far from all the entities must go first.
        let all = entities.all.padded(margin * 1.001);
        for (index, &extent) in (0..).zip(extents) {
            let center = Vec3A::from_vec4(extent);
            indices[len] = index;
            len +=
                usize::from(all.overlaps(Aabb { low: center, high: center }) | (extent.w > margin));
        }
        let mut kept = 0;
        for rank in 0..len {
            let extent = extents[indices[rank] as usize];
            indices[kept] = indices[rank];
            kept += usize::from(
                entities.is_occupied_at::<D>(Vec3A::from_vec4(extent)) | (extent.w > margin),
            );
        }
        kept
    }
}
