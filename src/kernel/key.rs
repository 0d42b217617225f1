//! How rows are sorted by the loops that they need.

use super::section::{Detail, Section, Sections, Stage};
use super::timing::Timing;
use crate::Blend;
use crate::ease::EaseKind;
use crate::time::{Playhead, Repeat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Shape {
    Line,
    Quadratic,
    Cubic,
    /// Its one column is the number of a shared route.
    Path,
    /// The ease's output is the value. The columns are that at the start and at the end of a lap.
    Keyframes,
    /// A rotation or a transform.
    Rigid(Blend),
    /// A [flight](super::Flight). The columns are its origin, its heading and its speed.
    Shot,
}

impl Shape {
    #[inline]
    pub fn is_bezier(self) -> bool {
        matches!(self, Self::Line | Self::Quadratic | Self::Cubic)
    }

    /// A Bézier's control points, or the two ends of anything else.
    #[inline]
    pub fn points(self) -> usize {
        match self {
            Self::Quadratic => 3,
            Self::Cubic => 4,
            _ => 2,
        }
    }

    #[inline]
    pub fn columns(self, dims: usize) -> usize {
        match self {
            Self::Path => 1,
            Self::Shot => 2 * dims + 1,
            Self::Rigid(Blend::Slerp) => 2 * dims + 3,
            _ => self.points() * dims,
        }
    }

    #[inline(always)]
    pub fn code(self) -> u8 {
        match self {
            Self::Line => 0,
            Self::Quadratic => 1,
            Self::Cubic => 2,
            Self::Path => 3,
            Self::Keyframes => 4,
            Self::Rigid(blend) => 5 + blend as u8,
            Self::Shot => 8,
        }
    }
}

/// Rows with the same key have the same columns and run the same loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key {
    pub timing: Timing,
    pub repeat: Repeat,
    pub ease: EaseKind,
    pub shape: Shape,
    pub sections: Sections,
    /// Coordinates in a value. The same throughout a pool.
    pub dims: u8,
    /// Whether the rows stay at their end. Only stepping and control read this and the next.
    pub holds: bool,
    /// Whether the rows [need notes](Timing::needs_notes).
    pub has_notes: bool,
    /// Whether the rows finished in the last step, and are only kept to be sampled.
    pub finished: bool,
}

impl Key {
    /// The key of a row that has `playhead`, whose epoch must be the present.
    #[inline(always)]
    pub fn new(
        playhead: &Playhead,
        ease: EaseKind,
        shape: Shape,
        sections: Sections,
        dims: u8,
    ) -> Self {
        let timing = Timing::of(playhead, sections.has(Stage::Smooth));
        Self {
            timing,
            repeat: playhead.repeat,
            ease,
            shape,
            sections,
            dims,
            holds: playhead.notes.holds,
            has_notes: timing.needs_notes(playhead),
            finished: false,
        }
    }

    /// The key of such a row once it has `playhead`.
    #[inline]
    pub fn with_playhead(self, playhead: &Playhead) -> Self {
        Self::new(playhead, self.ease, self.shape, self.sections, self.dims)
    }

    /// Differs between any two keys of one pool, and orders its groups: those that have finished last.
    #[inline(always)]
    pub fn code(self) -> u64 {
        let fields = [
            (u64::from(self.finished), 1),
            (self.sections.bits(), Section::MOST),
            (self.shape.code().into(), 4),
            (self.timing.code().into(), 4),
            (self.repeat as u64, 3),
            (self.holds.into(), 1),
            (self.has_notes.into(), 1),
            (self.ease.code().into(), 8),
        ];
        fields.into_iter().fold(0, |code, (field, bits)| code << bits | field)
    }

    #[inline(always)]
    pub fn has(self, section: impl Into<Section>) -> bool {
        self.sections.has(section)
    }

    /// The stage of the rows' effect, if they have one.
    #[inline(always)]
    pub fn effect(self) -> Option<Stage> {
        Stage::EFFECTS.into_iter().find(|&stage| self.has(stage))
    }

    /// Whether the value is a Bézier's or a track's, and nothing more.
    #[inline]
    pub fn is_plain(self) -> bool {
        !self.sections.has_stages() && (self.shape.is_bezier() || self.shape == Shape::Keyframes)
    }

    /// Whether the value at the end of the first lap is the end point in the shape's columns, so
    /// that an event can copy it and run no stage.
    #[inline]
    pub fn ends_on_its_end(self) -> bool {
        !self.sections.has_stages() && self.shape != Shape::Path && self.ease.always_ends_at_one()
    }

    /// Whether the rows are shots that may get another row when these end: for the next leg, or for
    /// the rest of this one.
    #[inline(always)]
    pub fn may_fly_on(self) -> bool {
        !self.finished && (self.has(Detail::Renews) || self.has(Detail::Plan))
    }

    /// Whether a row can be moving towards the start of its shape.
    #[inline]
    pub fn may_head_back(self) -> bool {
        self.timing == Timing::General && self.shape != Shape::Shot
            || self.repeat.turns_back()
            || self.has(Stage::Backwards)
    }
}
