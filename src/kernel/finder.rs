//! What one row hits in a step, once the lanes have found that it is near something.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Vec3, Vec3A};

use super::sieve::Sieve;
use super::source::Source;
use super::step_times::StepTimes;
use super::tile::{Reach, Span, lane_of};
use super::trace::Tracer;
use super::traceable::Subject;
use crate::bound::Bound;
use crate::hit::{Aabb, Body, Grid, Hitbox, Pair, Struck, Touch};
use crate::lanes::{BLOCK, ones};
use crate::limits::MAX_HITS;
use crate::{Error, Handle};

/// All that the rows of one pass are tested against.
#[derive(Clone, Copy)]
pub(crate) struct Arena<'a> {
    pub step: StepTimes,
    pub grid: &'a Grid,
    /// The targets, by index.
    pub bodies: &'a (dyn Fn(usize) -> &'a Body + Sync),
    /// For rows with none of their own.
    pub hitbox: Hitbox,
    pub tolerance: f32,
    pub struck: &'a Struck,
    /// What shots that only report have touched on earlier legs within the step, in order.
    pub reported: &'a [Pair],
    /// The clock times at which entities were fired part-way through their motion, in order of handle.
    pub births: &'a [(Handle, f64)],
    /// The contacts of the step so far, on all threads.
    pub count: &'a AtomicUsize,
}

/// What follows from a touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Grazes,
    Reports,
    Pierces,
    Ends,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub group: u32,
    pub row: u32,
    pub target: u64,
    pub touch: Touch,
    pub outcome: Outcome,
}

/// One thread's results and working memory.
#[derive(Debug, Default)]
pub(crate) struct Finder {
    /// In row order, and each row's in the order of time.
    pub contacts: Vec<Contact>,
    /// Once this is set, the contacts are incomplete.
    pub failure: Option<Error>,
    /// The sizes of a few rows' reaches, to choose the next step's margin by.
    pub sizes: Vec<f32>,
    /// The index of the group whose rows are being tested.
    pub group: u32,
    /// The contacts that are in the arena's count.
    counted: usize,
    sieve: Sieve,
    near: Vec<u32>,
    pub tracer: Tracer,
}

impl Finder {
    pub fn clear(&mut self) {
        self.contacts.clear();
        (self.failure, self.counted) = (None, 0);
    }

    /// Adds its new contacts to the arena's count, and fails if that is past the limit.
    pub(super) fn count_contacts(&mut self, arena: &Arena<'_>) {
        let new = self.contacts.len() - std::mem::replace(&mut self.counted, self.contacts.len());
        if arena.count.fetch_add(new, Ordering::Relaxed) + new > MAX_HITS {
            self.failure = Some(Error::TooManyHits);
        }
    }

    /// Tests the `chosen` rows of a span. The other two masks are as for [`Sieve::choose`].
    #[inline(never)]
    pub(super) fn test<const D: usize>(
        &mut self,
        arena: &Arena<'_>,
        span: Span<'_>,
        masks @ [chosen, ..]: [&[u16]; 3],
        reaches: &[Reach],
    ) {
        let (grid, reaches, mut sieve) =
            (arena.grid, &reaches[..span.count], std::mem::take(&mut self.sieve));
        for (reach, &lanes) in reaches.iter().zip(chosen).step_by(8) {
            self.sizes.extend(ones(lanes.into()).next().map(|lane| reach.size::<D>(lane)));
        }
        sieve.choose(grid, reaches, masks);
        while let Some(pairs) = sieve.next_pairs::<D>(grid, reaches) {
            for own in pairs.chunk_by(|one, next| one.index == next.index) {
                let (block, lane) = (own[0].index as usize / BLOCK, own[0].index as usize % BLOCK);
                if self.failure.is_some() {
                    break;
                }
                let (row, reach) = ((span.first + block) * BLOCK + lane, &reaches[block]);
                self.trace::<D>(arena, span.source, row, reach);
                // The sieve pairs a row that is too wide for one cell with a ball that is no target's.
                let is_wide = own[0].target as usize == grid.aabbs.len();
                if is_wide {
                    self.test_anywhere::<D>(arena, span.source, row, reach);
                } else {
                    let targets = own.iter().map(|pair| pair.target);
                    self.test_near(arena, (span.source, row), aabb_of::<D>(reach, lane), targets);
                }
            }
        }
        self.sieve = sieve;
    }

    /// For a row that reaches past the margin. The results are the same as if it did not.
    #[inline(never)]
    fn test_anywhere<const D: usize>(
        &mut self,
        arena: &Arena<'_>,
        source: Source<'_>,
        row: usize,
        reach: &Reach,
    ) {
        let (grid, lane, mut near) = (arena.grid, row % BLOCK, std::mem::take(&mut self.near));
        let radius = source.rows.hitbox(row).unwrap_or(arena.hitbox).radius;
        near.clone_from(&grid.outsides);
        for chord in &self.tracer.chords {
            grid.near_line::<D>(chord.points.map(|point| point.as_vec3()), radius, |target| {
                if near.last() != Some(&target)
                    && reach.may_touch::<D>(lane, grid.balls[target as usize])
                {
                    near.push(target);
                }
            });
            if near.len() > 2 * grid.aabbs.len() {
                near.sort_unstable();
                near.dedup();
            }
        }
        near.sort_unstable();
        near.dedup();
        self.test_near(arena, (source, row), aabb_of::<D>(reach, lane), near.iter().copied());
        self.near = near;
    }

    #[inline(always)]
    fn trace<const D: usize>(
        &mut self,
        arena: &Arena<'_>,
        source: Source<'_>,
        row: usize,
        reach: &Reach,
    ) {
        let window = [birth(arena.births, source, row, arena.step), arena.step.now];
        self.tracer.chords.clear();
        self.tracer.trace::<D>(
            Subject { source, row, window, reach: Some(reach) },
            arena.step,
            arena.tolerance,
        );
    }

    /// Tests the traced row, which stays within `aabb`, against some targets.
    #[inline(always)]
    fn test_near(
        &mut self,
        arena: &Arena<'_>,
        (source, row): (Source<'_>, usize),
        aabb: Aabb,
        targets: impl ExactSizeIterator<Item = u32>,
    ) {
        let (hitbox, first) =
            (source.rows.hitbox(row).unwrap_or(arena.hitbox), self.contacts.len());
        if self.contacts.try_reserve(2 * targets.len()).is_err() {
            self.failure = Some(Error::OutOfMemory);
            return;
        }
        let usual = if hitbox.pierces().is_some() { Outcome::Pierces } else { Outcome::Reports };
        for target in targets.map(|target| target as usize) {
            let body = (arena.bodies)(target);
            if body.mask & hitbox.layers == 0 || !arena.grid.aabbs[target].overlaps(aabb) {
                continue;
            }
            let usual = if body.culls() { Outcome::Ends } else { usual };
            let mut surface =
                body.graze.map_or((body.radius, usual), |graze| (graze, Outcome::Grazes));
            while let Some(touch) = body.first_touch(&self.tracer.chords, hitbox.radius, surface.0)
            {
                self.contacts.push(Contact {
                    group: self.group,
                    row: row as u32,
                    target: body.id,
                    touch,
                    outcome: surface.1,
                });
                if surface.1 == usual {
                    break;
                }
                surface = (body.radius, usual);
            }
        }
        let has_no_past = arena.struck.len() + arena.reported.len() == 0;
        match &mut self.contacts[first..] {
            [] => return,
            [only] if has_no_past => {
                if only.outcome == Outcome::Pierces && hitbox.pierces() == Some(0) {
                    only.outcome = Outcome::Ends;
                }
            }
            _ => self.sift(arena, first, source.rows.handles[row], hitbox),
        }
        if self.contacts.len() - self.counted > 1 << 10 {
            self.count_contacts(arena);
        }
    }

    /// Of one entity's contacts, from `first` on, keeps those that happen: its first with each target that it
    /// has not touched before, until one ends it.
    #[inline(never)]
    fn sift(&mut self, arena: &Arena<'_>, first: usize, handle: Handle, hitbox: Hitbox) {
        // Being culled is new even to one that has pierced a target with the same id.
        let what = |&Contact { target, outcome, .. }: &Contact| {
            (target, outcome != Outcome::Grazes, outcome == Outcome::Ends)
        };
        let own = &mut self.contacts[first..];
        // The sorts are not stable, and so go by all that could tell two contacts apart.
        let place = |contact: &Contact| {
            [contact.touch.point, contact.touch.normal].map(|v| v.to_array().map(f32::to_bits))
        };
        let when = |one: &Contact, other: &Contact| one.touch.share.total_cmp(&other.touch.share);
        own.sort_unstable_by(|one, other| {
            what(one)
                .cmp(&what(other))
                .then(when(one, other))
                .then_with(|| place(one).cmp(&place(other)))
        });
        // Of the contacts that are alike, only the earliest is kept.
        let mut len = 0;
        for index in 0..own.len() {
            if len == 0 || what(&own[len - 1]) != what(&own[index]) {
                own[len] = own[index];
                len += 1;
            }
        }
        let own = &mut own[..len];

        let mut left = hitbox.pierces().unwrap_or(0);
        let reported =
            &arena.reported[arena.reported.partition_point(|pair| pair.handle < handle)..];
        let reported = reported.iter().copied().take_while(|pair| pair.handle == handle);
        // Those that it has had before are given an endless time, which sorts them last. One leg of
        // a shot may pierce and another only report, and neither kind remembers the other's hits.
        let only_reports = hitbox.pierces().is_none();
        let struck = arena.struck.of(handle).filter(|pair| pair.is_graze || !only_reports);
        for pair in struck.chain(reported.filter(|_| only_reports)) {
            left = left.saturating_sub((!pair.is_graze).into());
            if let Ok(index) = own.binary_search_by_key(&(pair.target, !pair.is_graze, false), what)
            {
                own[index].touch.share = f64::INFINITY;
            }
        }
        let is_hit = |contact: &Contact| contact.outcome != Outcome::Grazes;
        own.sort_unstable_by(|one, other| {
            when(one, other).then((is_hit(one), what(one)).cmp(&(is_hit(other), what(other))))
        });

        // It gets no further than a target that culls it, or than one more than it can pierce.
        let mut len = own.partition_point(|contact| contact.touch.share < f64::INFINITY);
        if let Some(index) = own[..len].iter().position(|one| one.outcome == Outcome::Ends) {
            len = index + 1;
        }
        let mut pierced = own[..len]
            .iter_mut()
            .enumerate()
            .filter(|(_, contact)| contact.outcome == Outcome::Pierces);
        if let Some((index, last)) = pierced.nth(left as usize) {
            (last.outcome, len) = (Outcome::Ends, index + 1);
        }
        self.contacts.truncate(first + len);
    }
}

/// The clock time from which a row is in the step. `births` are as [`Arena::births`].
#[inline(always)]
pub(crate) fn birth(
    births: &[(Handle, f64)],
    source: Source<'_>,
    row: usize,
    step: StepTimes,
) -> f64 {
    if !births.is_empty()
        && let Ok(index) = births.binary_search_by_key(&source.rows.handles[row], |birth| birth.0)
    {
        return births[index].1.at_least(step.before);
    }
    step.before
}

#[inline(always)]
pub(super) fn aabb_of<const D: usize>(reach: &Reach, lane: usize) -> Aabb {
    let center = lane_of::<D>(&reach.center, lane);
    let center =
        Vec3A::from(Vec3::new(center[0], center[1], if D == 3 { center[D - 1] } else { 0.0 }));
    Aabb { low: center, high: center }.widened(Vec3A::splat(reach.size::<D>(lane)))
}
