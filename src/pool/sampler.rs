//! Running the kernels that read a pool's rows, inline or in chunks on several threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::Threads;
use super::group::Group;
use super::store::Store;
use crate::kernel::{self, Filter, Outputs, Source};
use crate::lanes::Engine;
use crate::time::SampleTime;
use crate::{Error, Handle};

/// Blocks in a piece of work that one thread takes.
pub(super) const CHUNK_BLOCKS: usize = 1 << 9;

/// Some neighbouring blocks of a group.
type Chunk<'a> = (&'a Group, Range<usize>);

/// One look at a pool, at one clock time.
#[derive(Clone, Copy)]
pub(super) struct Sampler<'a> {
    pub store: &'a Store,
    pub engine: Engine,
    pub threads: &'a Threads,
    pub when: SampleTime,
    /// Whether rows in their delay are left out.
    pub only_started: bool,
    /// Whether the rows that finished in the last step are included.
    pub with_finished: bool,
}

impl<'a> Sampler<'a> {
    /// Counts the rows to be written, has `prepare` set up the outputs for that many, and writes them.
    #[inline]
    pub fn write<'o>(
        self,
        mut prepare: impl FnMut(usize, &mut Outputs<'o>) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let threads = self.thread_count();
        if threads == 1 {
            let mut outputs = Outputs::default();
            let rows = if self.only_started {
                kernel::count_started(self.engine, &mut self.strips(), self.when.time)
            } else {
                self.stored_rows()
            };
            prepare(rows, &mut outputs)?;
            self.sample(&mut self.strips(), &mut outputs);
            return Ok(rows);
        }
        self.write_in_chunks(threads, &mut prepare)
    }

    #[inline(never)]
    fn write_in_chunks<'o>(
        self,
        threads: usize,
        prepare: &mut dyn FnMut(usize, &mut Outputs<'o>) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let mut outputs = Outputs::default();
        let mut counts: Vec<usize> =
            self.chunks().map(|(group, blocks)| group.blocks.rows_in(blocks)).collect();
        if self.only_started {
            self.threads.share(threads, self.chunks().zip(&mut counts), |(chunk, count)| {
                *count =
                    kernel::count_started(self.engine, &mut self.strips_in(&chunk), self.when.time);
            });
        }
        let rows = counts.iter().sum();
        prepare(rows, &mut outputs)?;
        let chunks = self.chunks().zip(counts).map(|(chunk, count)| (outputs.take(count), chunk));
        self.threads.share(threads, chunks, |(mut outputs, chunk)| {
            self.sample(&mut self.strips_in(&chunk), &mut outputs);
        });
        Ok(rows)
    }

    /// Writes these strips of rows, on this thread.
    #[inline]
    pub fn sample(
        self,
        strips: &mut dyn Iterator<Item = (Source<'a>, Range<usize>)>,
        outputs: &mut Outputs<'_>,
    ) {
        kernel::sample(self.engine, strips, self.when, self.only_started, outputs);
    }

    /// Calls `found` with the handle of each row that passes `filter`, in row order. If the filter looks
    /// for the least distance remaining, only the last call counts: it is for the row that has it.
    pub fn search(self, mut filter: Filter, found: &mut dyn FnMut(Handle)) {
        let threads = self.thread_count();
        if threads == 1 {
            return kernel::search(self.engine, &mut self.strips(), self.when, &mut filter, found);
        }
        let results = Mutex::new(Vec::new());
        self.threads.share(threads, self.chunks().enumerate(), |(rank, chunk)| {
            let (mut own, mut handles, strips) = (filter, Vec::new(), &mut self.strips_in(&chunk));
            kernel::search(self.engine, strips, self.when, &mut own, &mut |one| handles.push(one));
            if !handles.is_empty() {
                let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
                results.push((rank, own.remaining, handles));
            }
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|&(rank, ..)| rank);
        for (_, remaining, handles) in results {
            if remaining.is_none() || remaining < filter.remaining {
                filter.remaining = remaining;
                handles.into_iter().for_each(&mut *found);
            }
        }
    }

    /// All the rows, as strips with no gaps.
    #[inline]
    pub fn strips(self) -> impl Iterator<Item = (Source<'a>, Range<usize>)> {
        let (mut groups, mut current) = (self.store.occupied(self.with_finished), None);
        // By hand, since `flat_map` costs a small pool with many groups a tenth of its frame.
        std::iter::from_fn(move || {
            loop {
                let (group, blocks): &mut (&Group, _) = match &mut current {
                    Some(current) => current,
                    None => current
                        .insert(groups.next().map(|group| (group, 0..group.blocks.extent()))?),
                };
                match group.blocks.take_strip(blocks) {
                    Some(strip) => return Some((self.source(group), strip)),
                    None => current = None,
                }
            }
        })
    }

    #[inline]
    fn source(self, group: &'a Group) -> Source<'a> {
        self.store.source(group).ago(-self.when.lead)
    }

    #[inline]
    fn stored_rows(self) -> usize {
        if self.with_finished {
            self.store.occupied(true).map(Group::len).sum()
        } else {
            self.store.slots.len()
        }
    }

    #[inline]
    fn thread_count(self) -> usize {
        // A transform costs several plain rows.
        let is_wide = self.store.groups.first().is_some_and(|group| group.rows.key.dims > 4);
        self.threads.count_for(self.stored_rows() * if is_wide { 4 } else { 1 })
    }

    fn chunks(self) -> impl Iterator<Item = Chunk<'a>> {
        self.store.occupied(self.with_finished).flat_map(|group| {
            let extent = group.blocks.extent();
            let starts = (0..extent).step_by(CHUNK_BLOCKS);
            starts.map(move |first| (group, first..extent.min(first + CHUNK_BLOCKS)))
        })
    }

    fn strips_in(
        self,
        (group, blocks): &Chunk<'a>,
    ) -> impl Iterator<Item = (Source<'a>, Range<usize>)> + use<'a> {
        let source = self.source(group);
        group.blocks.strips(blocks.clone()).map(move |strip| (source, strip))
    }
}
