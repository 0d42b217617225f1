//! The optional columns of a row. Only the groups that need a section have its columns.

use crate::value::MAX_DIMS;

/// An optional stage of the pipeline: something that changes a sampled value or direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Evens out a Bézier's speed. Columns: its arc length, as a polynomial.
    Even,
    /// Columns: the cycles, the phase in turns, the two amplitudes, and the axis.
    Wave,
    /// Fades out the jump that a new end would cause. Columns: the lap and fraction at which the end
    /// was moved, and the offset that hides the jump. With a wave, a second offset hides the wave's.
    Homing,
    /// Wraps an ease that overshoots a closed path. No columns.
    Wrap,
    /// Column: the distance to the left of the path.
    Offset,
    /// Columns: the scale, the translation, and then a cosine and sine or a quaternion.
    Placement,
    /// Columns: a spring's velocity at the start, per lap.
    Velocity,
    /// Columns: the rate per second at which the shown value chases, and 1 unless the row is paused.
    Smooth,
    /// Makes that chase an exponential decay. No columns.
    HalfLife,
}

/// Optional numbers that sampling values and directions does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// A follower's [`PathUnits`](crate::time::PathUnits).
    Units,
    /// A follower's [`AgeScale`](crate::time::AgeScale).
    Age,
    /// The size of a whole turn, for an angle that goes the short way.
    Turn,
    /// How near its end the shown value must get to finish.
    Settle,
}

/// A stage's columns or a detail's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Stage(Stage),
    Detail(Detail),
}

impl From<Stage> for Section {
    #[inline(always)]
    fn from(stage: Stage) -> Self {
        Self::Stage(stage)
    }
}

impl From<Detail> for Section {
    #[inline(always)]
    fn from(detail: Detail) -> Self {
        Self::Detail(detail)
    }
}

/// The most stages, and the most details, that a key has room for.
const MOST_STAGES: usize = 28;
const MOST_DETAILS: usize = 12;

impl Section {
    /// Their [indices](Self::index) are below this.
    pub const MOST: usize = MOST_STAGES + MOST_DETAILS;

    /// In the order of their columns.
    pub const ALL: [Self; 13] = [
        Self::Stage(Stage::Even),
        Self::Stage(Stage::Wave),
        Self::Stage(Stage::Homing),
        Self::Stage(Stage::Wrap),
        Self::Stage(Stage::Offset),
        Self::Stage(Stage::Placement),
        Self::Stage(Stage::Velocity),
        Self::Stage(Stage::Smooth),
        Self::Stage(Stage::HalfLife),
        Self::Detail(Detail::Units),
        Self::Detail(Detail::Age),
        Self::Detail(Detail::Turn),
        Self::Detail(Detail::Settle),
    ];

    #[inline(always)]
    pub const fn index(self) -> usize {
        match self {
            Self::Stage(stage) => stage as usize,
            Self::Detail(detail) => MOST_STAGES + detail as usize,
        }
    }

    /// Its columns, for a value of `dims` coordinates that `waves` or not.
    pub const fn width(self, dims: usize, waves: bool) -> usize {
        match self {
            Self::Stage(Stage::Wrap | Stage::HalfLife) => 0,
            Self::Stage(Stage::Offset) | Self::Detail(Detail::Turn | Detail::Settle) => 1,
            Self::Stage(Stage::Smooth) | Self::Detail(Detail::Units | Detail::Age) => 2,
            Self::Stage(Stage::Even) => 6,
            Self::Stage(Stage::Wave) => 7,
            Self::Stage(Stage::Homing) => 2 + if waves { 2 * dims } else { dims },
            Self::Stage(Stage::Velocity) => dims,
            Self::Stage(Stage::Placement) => 3 * dims - 1,
        }
    }
}

/// A set of sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sections(u64);

impl Sections {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn has(self, section: impl Into<Section>) -> bool {
        self.0 >> section.into().index() & 1 == 1
    }

    #[inline(always)]
    pub fn with(self, section: impl Into<Section>, present: bool) -> Self {
        let index = section.into().index();
        Self(self.0 & !(1 << index) | u64::from(present) << index)
    }

    #[inline(always)]
    pub fn has_stages(self) -> bool {
        !self.0.is_multiple_of(1 << MOST_STAGES)
    }

    /// Below 2 to the power of [`Section::MOST`].
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }
}

/// Room for every section at once, of the widest vector. Wider values have few of them.
const MOST_NUMBERS: usize = {
    let (mut sum, mut index) = (0, 0);
    while index < Section::ALL.len() {
        sum += Section::ALL[index].width(MAX_DIMS, true);
        index += 1;
    }
    sum
};

/// The sections of a row that is about to be stored, and their numbers.
#[derive(Debug)]
pub(crate) struct SectionNumbers {
    pub sections: Sections,
    numbers: [f32; MOST_NUMBERS],
    len: usize,
}

impl SectionNumbers {
    pub const NONE: Self = Self { sections: Sections::NONE, numbers: [0.0; MOST_NUMBERS], len: 0 };

    /// Sections must be added in the order of [`Section::ALL`], each in one call or several.
    #[inline]
    pub fn add(&mut self, section: impl Into<Section>, numbers: &[f32]) {
        let section = section.into();
        debug_assert!(self.sections.0 >> section.index() <= 1, "{section:?} is out of order");
        self.sections = self.sections.with(section, true);
        self.numbers[self.len..][..numbers.len()].copy_from_slice(numbers);
        self.len += numbers.len();
    }

    /// The stages' numbers, and then the details'.
    #[inline]
    pub fn numbers(&self) -> &[f32] {
        &self.numbers[..self.len]
    }
}
