//! A group's columns: all that a sample can read.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::key::{Key, Shape};
use super::layout::Layout;
use super::section::{Detail, Section, SectionNumbers, Sections, Stage};
use super::timetables::Timetables;
use crate::ease::EaseKind;
use crate::hit::Hitbox;
use crate::lanes::BLOCK;
use crate::storage::{Columns, Records, lengthen, shorten};
use crate::time::{PathUnits, Playhead, RateUnits};
use crate::value::{Value, coordinates_mut, dims};
use crate::{Error, Handle};

/// Each stage reads a stream of columns of its own, which is empty if the key does not need it. The
/// rows do not know which of their lanes are in use.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub key: Key,
    pub layout: Layout,
    pub timetables: Timetables,
    pub ease: Columns<f32>,
    /// The coordinates of each of the shape's vectors in turn.
    pub shape: Columns<f32>,
    pub stages: Columns<f32>,
    /// For smoothed rows, the only columns that change as time passes.
    pub state: Columns<f32>,
    // The rest are read only when they are asked for.
    pub details: Columns<f32>,
    pub tags: Vec<u64>,
    pub handles: Vec<Handle>,
    pub payloads: Records,
}

impl Rows {
    pub fn new(key: Key, payload_size: usize) -> Self {
        let layout = Layout::of(key);
        Self {
            key,
            layout,
            timetables: Timetables::new(key.timing),
            ease: Columns::new(key.ease.columns()),
            shape: Columns::new(key.shape.columns(key.dims.into())),
            stages: Columns::new(layout.stage_columns),
            state: Columns::new(layout.state_columns),
            details: Columns::new(layout.detail_columns),
            tags: Vec::new(),
            handles: Vec::new(),
            payloads: Records::new(payload_size),
        }
    }

    #[inline(always)]
    fn numbers(&self) -> [&Columns<f32>; 5] {
        [&self.ease, &self.shape, &self.stages, &self.state, &self.details]
    }

    #[inline(always)]
    fn numbers_mut(&mut self) -> [&mut Columns<f32>; 5] {
        [&mut self.ease, &mut self.shape, &mut self.stages, &mut self.state, &mut self.details]
    }

    /// Grows all but the tags, handles and payloads.
    pub(super) fn grow_motion(&mut self, blocks: usize) -> Result<(), Error> {
        self.timetables.grow(blocks)?;
        self.numbers_mut().into_iter().try_for_each(|columns| columns.grow(blocks))
    }

    /// Takes those columns of one row, or of `N = BLOCK` rows that are a block, from rows with the same key.
    #[inline]
    pub(super) fn copy_motion<const N: usize>(&mut self, to: usize, other: &Self, from: usize) {
        self.timetables.copy_across::<N>(to, &other.timetables, from);
        for (own, theirs) in self.numbers_mut().into_iter().zip(other.numbers()) {
            own.copy_across::<N>(to, theirs, from);
        }
    }

    pub fn grow(&mut self, blocks: usize) -> Result<(), Error> {
        self.grow_motion(blocks)?;
        lengthen(&mut self.tags, blocks * BLOCK, 0)?;
        lengthen(&mut self.handles, blocks * BLOCK, Handle::NULL)?;
        self.payloads.grow(blocks)
    }

    pub fn shrink(&mut self, blocks: usize) {
        self.timetables.shrink(blocks);
        for columns in self.numbers_mut() {
            columns.shrink(blocks);
        }
        shorten(&mut self.tags, blocks * BLOCK);
        shorten(&mut self.handles, blocks * BLOCK);
        self.payloads.shrink(blocks);
    }

    /// Takes the first `blocks` from rows with the same key.
    pub fn copy_from(&mut self, other: &Self, blocks: usize) {
        self.timetables.copy_from(&other.timetables, blocks);
        for (to, from) in self.numbers_mut().into_iter().zip(other.numbers()) {
            to.copy_from(from, blocks);
        }
        self.tags[..blocks * BLOCK].copy_from_slice(&other.tags[..blocks * BLOCK]);
        self.handles[..blocks * BLOCK].copy_from_slice(&other.handles[..blocks * BLOCK]);
        self.payloads.copy_from(&other.payloads, blocks);
    }

    /// Asks for the cache lines that a row's event, removal or replacement touches.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        self.prefetch_labels(row);
        self.timetables.prefetch(row);
        self.shape.prefetch::<12>(row);
        self.ease.prefetch::<1>(row);
    }

    /// Asks for a row's handle, tag and payload.
    #[inline(always)]
    pub fn prefetch_labels(&self, row: usize) {
        prefetch_index(&self.handles, row);
        prefetch_index(&self.tags, row);
        self.payloads.prefetch(row);
    }

    #[inline(always)]
    pub fn copy_row(&mut self, from: usize, to: usize) {
        self.timetables.copy_row(from, to);
        self.ease.copy_row(from, to);
        self.shape.copy_row(from, to);
        if self.key.sections != Sections::NONE {
            self.copy_sections(from, to);
        }
        self.tags[to] = self.tags[from];
        self.handles[to] = self.handles[from];
        self.payloads.copy_row(from, to);
    }

    fn copy_sections(&mut self, from: usize, to: usize) {
        for columns in [&mut self.stages, &mut self.state, &mut self.details] {
            columns.copy_row(from, to);
        }
    }

    /// Copies all but the timetable from a row of another group, which has the same ease and shape.
    /// Sections that it lacks are set to zeros.
    pub fn adopt(&mut self, row: usize, other: &Self, from: usize) {
        self.ease.set(row, other.ease.row(from));
        self.shape.set(row, other.shape.row(from));
        self.state.set(row, other.state.row(from));
        let key = self.key;
        for section in key.sections.iter() {
            let (old, new) = (other.layout.columns(section), self.layout.columns(section));
            let numbers = other.stream(section).row(from).take(old.end).skip(old.start);
            let numbers = numbers.chain(std::iter::repeat(0.0)).take(new.len());
            self.stream_mut(section).set_from(row, new.start, numbers);
        }
        (self.tags[row], self.handles[row]) = (other.tags[from], other.handles[from]);
        self.payloads.set(row, other.payloads.get(from..from + 1));
    }

    /// `key` is their own, from a caller that may know parts of it as constants. `playhead` must suit it.
    #[inline(always)]
    pub fn set_playhead(&mut self, key: Key, row: usize, playhead: &Playhead) {
        self.timetables.set(key.timing, row, playhead);
        if key.has(Stage::Smooth) {
            let column = self.layout.columns(Stage::Smooth.into()).start + 1;
            self.stages.set_from(row, column, [f32::from(!playhead.notes.paused)]);
        }
    }

    /// A tween's start, which is vector 0 of its shape, or its end, which is vector 1.
    #[inline(always)]
    pub fn point<V: Value>(&self, row: usize, vector: usize) -> V {
        let (mut point, block) = (V::zeroed(), row / BLOCK);
        let lines = &self.shape.blocks(block..block + 1)[vector * dims::<V>()..][..dims::<V>()];
        for (to, line) in coordinates_mut(&mut point).iter_mut().zip(lines) {
            *to = line.0[row % BLOCK];
        }
        point
    }

    /// The stream that holds a section's columns.
    #[inline(always)]
    pub(super) fn stream(&self, section: Section) -> &Columns<f32> {
        match section {
            Section::Stage(_) => &self.stages,
            Section::Detail(_) => &self.details,
        }
    }

    #[inline(always)]
    fn stream_mut(&mut self, section: Section) -> &mut Columns<f32> {
        match section {
            Section::Stage(_) => &mut self.stages,
            Section::Detail(_) => &mut self.details,
        }
    }

    /// The first `N` columns of a section that the rows have.
    #[inline]
    pub fn section<const N: usize>(&self, row: usize, section: impl Into<Section>) -> [f32; N] {
        let section = section.into();
        self.stream(section).get(row, self.layout.columns(section).start)
    }

    pub fn set_section(&mut self, row: usize, section: impl Into<Section>, numbers: &[f32]) {
        let section = section.into();
        let first = self.layout.columns(section).start;
        self.stream_mut(section).set_from(row, first, numbers.iter().copied());
    }

    /// Gives the same to some rows of one block. `all` must have the key's sections.
    #[inline(always)]
    pub fn set_sections(&mut self, rows: Range<usize>, all: &SectionNumbers) {
        let (stages, details) = all.numbers().split_at(self.layout.stage_columns);
        self.stages.fill(rows.clone(), stages);
        self.details.fill(rows, details);
    }

    /// Whether a row that settles was within its tolerance after the latest step.
    #[inline]
    pub fn is_near_target(&self, row: usize) -> bool {
        self.state.get::<1>(row, 2 * usize::from(self.key.dims))[0] <= 0.0
    }

    /// The shares of its wave and of its effect that a tween plays.
    pub fn remnants(&self, row: usize) -> [f32; 2] {
        if self.key.has(Stage::Remnant) { self.section(row, Stage::Remnant) } else { [1.0; 2] }
    }

    /// The rows must be followers.
    pub fn units(&self, row: usize) -> PathUnits {
        let [length, base_speed] = self.section(row, Detail::Units);
        PathUnits { length, base_speed }
    }

    pub fn rate_units(&self, row: usize) -> RateUnits {
        if self.key.has(Detail::Units) {
            RateUnits::Follower(self.units(row))
        } else {
            RateUnits::Tween
        }
    }

    /// The number of the row's route, if it is a follower.
    #[inline]
    pub fn route(&self, row: usize) -> Option<u32> {
        (self.key.shape == Shape::Path).then(|| self.shape.get::<1>(row, 0)[0].to_bits())
    }

    /// The number of the row's ease table, if it has one.
    #[inline]
    pub fn ease_table(&self, row: usize) -> Option<u32> {
        matches!(self.key.ease, EaseKind::Table { .. })
            .then(|| self.ease.get::<1>(row, 0)[0].to_bits())
    }

    /// The number of the row's anchor, if it has one.
    #[inline]
    pub fn anchor(&self, row: usize) -> Option<u32> {
        self.key.has(Stage::Anchor).then(|| self.section::<1>(row, Stage::Anchor)[0].to_bits())
    }

    /// The number of the row's orders, if it is a shot with more to do.
    #[inline]
    pub fn orders(&self, row: usize) -> Option<u32> {
        self.key.has(Detail::Plan).then(|| self.section::<1>(row, Detail::Plan)[0].to_bits())
    }

    /// The row's own hitbox, if it has one.
    #[inline]
    pub fn hitbox(&self, row: usize) -> Option<Hitbox> {
        self.key
            .has(Detail::Hitbox)
            .then(|| Hitbox::from_columns(self.section(row, Detail::Hitbox)))
    }

    /// The ticks from the start of a shot's row to the end of its leg, or infinity.
    #[cfg(feature = "shots")]
    #[inline]
    pub fn leg_ticks(&self, row: usize) -> f64 {
        if !self.key.has(Detail::LegTicks) {
            return f64::INFINITY;
        }
        self.section::<2>(row, Detail::LegTicks).map(f64::from).into_iter().sum()
    }

    /// Whether the rows refer to tables, which must be told when a row goes.
    #[inline]
    pub fn uses_tables(&self) -> bool {
        self.key.shape == Shape::Path
            || matches!(self.key.ease, EaseKind::Table { .. })
            || self.key.has(Stage::Anchor)
            || self.key.has(Detail::Plan)
    }
}
