//! Finding the contacts of one round of a step.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, PoisonError};

use crate::Error;
use crate::bound::Bound;
use crate::hit::{Body, Grid, Pair, Shortlist};
use crate::kernel::{self, Arena, Finder, Source, StepTimes, Survey};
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
    shortlist: Shortlist,
    /// How many more rounds may fill the grid from a shortlist of their own. It is `None` once the grid has every target.
    shortlists_left: Option<u32>,
    pub(super) finder: Finder,
    /// As [`Arena::reported`].
    pub(super) reported: Vec<Pair>,
    /// The rows that have come since the round before, each with its group.
    newcomers: Vec<(u32, Selection)>,
}

impl Sweeper {
    /// Checks the targets. Unless they are far more than the entities, it also enters them in the grid.
    #[inline]
    pub(super) fn prepare<'a>(
        &mut self,
        bodies: impl ExactSizeIterator<Item = &'a Body>,
        dims: usize,
        entities: usize,
    ) -> Result<(), Error> {
        /// About as many cost what entering every target does.
        const MOST_SHORTLISTS: u32 = 8;
        self.reported.clear();
        self.learn_margin();
        self.shortlists_left = Shortlist::pays(entities, bodies.len()).then_some(MOST_SHORTLISTS);
        if self.shortlists_left.is_some() {
            return self.shortlist.measure(bodies);
        }
        self.grid.measure(bodies)?;
        self.grid.fill(dims, entities, self.margin)
    }

    /// Enough for the rows of the step before to speed up a little, apart from a few that were far faster.
    fn learn_margin(&mut self) {
        let sizes = &mut self.finder.sizes;
        sizes.retain(|size| *size <= MAX_COORDINATE);
        let Some(last) = sizes.len().checked_sub(1) else { return };
        let (_, &mut usual, larger) =
            sizes.select_nth_unstable_by(last - last / 10, f32::total_cmp);
        let most =
            larger.iter().copied().filter(|&size| size <= 3.0 * usual).fold(usual, Bound::at_least);
        sizes.clear();
        // A small pool's sample can miss its fastest rows, so the margin shrinks only by degrees.
        self.margin = (most * 1.15).at_least(self.margin * 0.98).at_most(most * 3.0);
    }
}

/// A step's targets, whatever their type.
#[derive(Clone, Copy)]
pub(super) struct Targets<'a, 'b> {
    pub len: usize,
    pub dims: usize,
    /// Each one's, by its index.
    pub body: &'a (dyn Fn(usize) -> &'b Body + Sync),
}

/// The rows that one round sweeps.
#[derive(Clone, Copy)]
struct Swept<'a> {
    store: &'a Store,
    /// As [`Sweeper::newcomers`], or `None` for all the rows.
    newcomers: Option<&'a [(u32, Selection)]>,
}

impl Swept<'_> {
    fn len(self) -> usize {
        let count = |(_, rows): &(_, Selection)| rows.lanes.count_ones() as usize;
        self.newcomers.map_or(self.store.slots.len(), |rows| rows.iter().map(count).sum())
    }

    /// Each group that has rows in the pool, with the blocks that they lie within.
    fn groups(self) -> impl Iterator<Item = (u32, usize)> {
        let groups = self.store.occupied.iter().zip(self.store.occupied(false));
        groups.map(|(&index, group)| (index, group.blocks.extent()))
    }

    fn source(&self, group: u32) -> Source<'_> {
        self.store.source(&self.store.groups[group as usize])
    }

    /// All the rows in some blocks of a group.
    fn whole(self, group: u32, blocks: Range<usize>) -> impl Iterator<Item = (Range<usize>, u16)> {
        self.store.groups[group as usize].blocks.strips(blocks).map(|strip| (strip, u16::MAX))
    }

    /// Calls `visit` with each group's index and its rows, in row order.
    fn each(self, visit: &mut dyn FnMut(u32, kernel::Chosen<'_>)) {
        let Some(newcomers) = self.newcomers else {
            for (group, extent) in self.groups() {
                visit(group, &mut self.whole(group, 0..extent));
            }
            return;
        };
        for rows in newcomers.chunk_by(|one, next| one.0 == next.0) {
            let strip = |&(_, Selection { block, lanes }): &(_, _)| {
                let first = block as usize * BLOCK;
                (first..first + lanes.ilog2() as usize + 1, lanes)
            };
            visit(rows[0].0, &mut rows.iter().map(strip));
        }
    }
}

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
        Targets { len, dims, body }: Targets<'_, '_>,
        found: usize,
    ) -> Result<(), Error> {
        let Self { grid, margin, shortlist, shortlists_left, finder, reported, newcomers } = self;
        let swept = Swept { store, newcomers: (!is_first_round).then_some(newcomers) };
        let (&HitRules { hitbox, tolerance, ref struck }, births) =
            (rules, &store.newcomers.births);
        finder.clear();

        // The index in the host's list of each target in the grid, unless all are there.
        let (mut shortlisted, needs_targets) = (None, shortlists_left.is_some());
        let rows = if needs_targets { swept.len() } else { 0 };
        *shortlists_left = shortlists_left
            .and_then(|left| left.checked_sub(1))
            .filter(|_| Shortlist::pays(rows, len));
        if shortlists_left.is_some() {
            let (aabbs, tracer) = (shortlist.aabbs(rows)?, &mut finder.tracer);
            let survey = &mut Survey { step, hitbox, tolerance, births, aabbs, tracer };
            swept
                .each(&mut |group, rows| kernel::survey(engine, swept.source(group), rows, survey));
            match shortlist.choose(dims)? {
                [] => return Ok(()),
                some => shortlisted = Some(some),
            }
        }
        let bodies = &|index: usize| body(shortlisted.map_or(index, |list| list[index] as usize));
        if needs_targets {
            grid.measure((0..shortlisted.map_or(len, <[u32]>::len)).map(bodies))?;
            grid.fill(dims, rows, *margin)?;
        }

        let count = &AtomicUsize::new(found);
        let arena =
            &Arena { step, grid, bodies, hitbox, tolerance, struck, reported, births, count };
        let sweep = |group: u32, rows: kernel::Chosen<'_>, finder: &mut Finder| {
            finder.group = group;
            kernel::sweep(engine, swept.source(group), rows, arena, finder);
        };
        let count = threads.count_for(store.slots.len());
        if count == 1 || !is_first_round {
            swept.each(&mut |group, rows| sweep(group, rows, finder));
        } else {
            let chunks = swept.groups().flat_map(|(index, extent)| {
                (0..extent)
                    .step_by(CHUNK_BLOCKS)
                    .map(move |first| (index, first..extent.min(first + CHUNK_BLOCKS)))
            });
            let results = Mutex::new(Vec::new());
            threads.share(count, chunks.enumerate(), |(rank, (index, blocks))| {
                let mut own = Finder::default();
                sweep(index, &mut swept.whole(index, blocks), &mut own);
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
