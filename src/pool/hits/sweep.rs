//! Finding the contacts of one round of a step.

use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, PoisonError};

use crate::Error;
use crate::bound::Bound;
use crate::hit::{Body, Grid, Pair};
use crate::kernel::{self, Arena, Finder, StepTimes};
use crate::lanes::BLOCK;
use crate::limits::MAX_COORDINATE;
use crate::pool::sampler::{CHUNK_BLOCKS, Sampler};
use crate::pool::{HitRules, Picking, Store};
use crate::storage::{Selection, make_room};

/// Working memory. No result depends on what an earlier step has left in it.
#[derive(Debug, Default)]
pub(crate) struct Sweeper {
    grid: Grid,
    margin: f32,
    pub(super) finder: Finder,
    /// As [`Arena::reported`].
    pub(super) reported: Vec<Pair>,
    /// The rows that have come since the round before, each with its group.
    newcomers: Vec<(u32, Selection)>,
}

impl Sweeper {
    /// Checks the targets, and enters them in the grid.
    #[inline]
    pub(super) fn prepare<'a>(
        &mut self,
        bodies: impl ExactSizeIterator<Item = &'a Body>,
        dims: usize,
        entities: usize,
    ) -> Result<(), Error> {
        self.grid.measure(bodies)?;
        self.reported.clear();
        let margin = self.margin();
        self.grid.fill(dims, entities, margin)
    }

    /// Enough for the rows of the step before to speed up a little, apart from a few that were far faster.
    fn margin(&mut self) -> f32 {
        let sizes = &mut self.finder.sizes;
        sizes.retain(|size| *size <= MAX_COORDINATE);
        let Some(last) = sizes.len().checked_sub(1) else { return self.margin };
        let (_, &mut usual, larger) =
            sizes.select_nth_unstable_by(last - last / 10, f32::total_cmp);
        let most =
            larger.iter().copied().filter(|&size| size <= 3.0 * usual).fold(usual, Bound::at_least);
        sizes.clear();
        // A small pool's sample can miss its fastest rows, so the margin shrinks only by degrees.
        self.margin = (most * 1.15).at_least(self.margin * 0.98).at_most(most * 3.0);
        self.margin
    }
}

/// Each target's body, by its index.
pub(super) type Bodies<'a, 'b> = &'a (dyn Fn(usize) -> &'b Body + Sync);

impl Sweeper {
    pub(super) fn list_newcomers(&mut self, store: &mut Store, picking: &mut Picking) {
        self.newcomers.clear();
        let handles = std::mem::take(&mut store.newcomers.handles);
        store.by_group(&handles, picking, &mut |_, group, rows| {
            self.newcomers.extend(rows.iter().map(|&rows| (group as u32, rows)))
        });
        store.newcomers.handles = handles;
        store.newcomers.births.sort_unstable_by_key(|&(handle, _)| handle);
        self.reported.sort_unstable();
    }

    /// Fills the finder. None of this depends on the type of the pool, so it is compiled once.
    #[inline(never)]
    pub(super) fn sweep(
        &mut self,
        Sampler { store, engine, threads, .. }: Sampler<'_>,
        rules: &HitRules,
        (step, is_first_round): (StepTimes, bool),
        bodies: Bodies<'_, '_>,
        found: usize,
    ) -> Result<(), Error> {
        let Self { grid, finder, reported, newcomers, .. } = self;
        let arena = &Arena {
            step,
            grid,
            bodies: &|index| bodies(index),
            hitbox: rules.hitbox,
            tolerance: rules.tolerance,
            struck: &rules.struck,
            reported,
            births: &store.newcomers.births,
            count: &AtomicUsize::new(found),
        };
        let sweep = |index: u32, rows: kernel::Chosen<'_>, finder: &mut Finder| {
            finder.group = index;
            kernel::sweep(engine, store.source(&store.groups[index as usize]), rows, arena, finder);
        };
        let sweep_blocks = |index: u32, blocks, finder: &mut Finder| {
            sweep(
                index,
                &mut store.groups[index as usize].blocks.runs(blocks).map(|run| (run, u16::MAX)),
                finder,
            );
        };
        let groups = store
            .occupied
            .iter()
            .zip(store.occupied(false))
            .map(|(&index, group)| (index, group.blocks.extent()));
        let count = threads.count_for(store.slots.len());
        finder.clear();
        if !is_first_round {
            for rows in newcomers.chunk_by(|one, next| one.0 == next.0) {
                let run = |&(_, Selection { block, lanes }): &(_, _)| {
                    let first = block as usize * BLOCK;
                    (first..first + lanes.ilog2() as usize + 1, lanes)
                };
                sweep(rows[0].0, &mut rows.iter().map(run), finder);
            }
        } else if count == 1 {
            groups.for_each(|(index, extent)| sweep_blocks(index, 0..extent, finder));
        } else {
            let chunks = groups.flat_map(|(index, extent)| {
                (0..extent)
                    .step_by(CHUNK_BLOCKS)
                    .map(move |first| (index, first..extent.min(first + CHUNK_BLOCKS)))
            });
            let results = Mutex::new(Vec::new());
            threads.share(count, chunks.enumerate(), |(rank, (index, blocks))| {
                let mut own = Finder::default();
                sweep_blocks(index, blocks, &mut own);
                results.lock().unwrap_or_else(PoisonError::into_inner).push((rank, own));
            });
            let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
            results.sort_unstable_by_key(|&(rank, _)| rank);
            if let Some(failure) = results.iter_mut().find_map(|(_, own)| own.failure.take()) {
                return Err(failure);
            }
            make_room(
                &mut finder.contacts,
                results.iter().map(|(_, own)| own.contacts.len()).sum(),
            )?;
            for (_, own) in results {
                finder.contacts.extend(own.contacts);
                finder.sizes.extend(own.sizes.into_iter().step_by(8));
            }
        }
        finder.failure.take().map_or(Ok(()), Err)
    }
}
