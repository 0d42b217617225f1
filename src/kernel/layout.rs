//! Where a group's optional columns are, worked out once from its key.

use std::ops::Range;

use super::key::Key;
use super::section::{Detail, Section, Stage};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// By a section's index: its first column and the one after its last, among the stages' columns
    /// or the details'.
    bounds: [[u8; 2]; Section::MOST],
    pub stage_columns: usize,
    pub detail_columns: usize,
    /// The columns of the [state](super::smooth) that a step writes.
    pub state_columns: usize,
}

impl Layout {
    pub fn of(key: Key) -> Self {
        let (dims, waves) = (usize::from(key.dims), key.has(Stage::Wave));
        let mut layout = Self {
            bounds: [[0; 2]; Section::MOST],
            stage_columns: 0,
            detail_columns: 0,
            state_columns: usize::from(key.has(Stage::Smooth)) * 2 * dims
                + usize::from(key.has(Detail::Settle)),
        };
        for section in key.sections.iter() {
            let next = match section {
                Section::Stage(_) => &mut layout.stage_columns,
                Section::Detail(_) => &mut layout.detail_columns,
            };
            let first = *next;
            *next += section.width(dims, waves);
            layout.bounds[section.index()] = [first as u8, *next as u8];
        }
        layout
    }

    /// Empty if the rows lack the section.
    #[inline(always)]
    pub fn columns(&self, section: Section) -> Range<usize> {
        let [first, end] = self.bounds[section.index()];
        first.into()..end.into()
    }
}
