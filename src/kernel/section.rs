//! The optional columns of a row. Only the groups that need a section have its columns.

use bytemuck::Contiguous;

use crate::lanes::ones;

/// An optional stage of the pipeline: something that changes a sampled value or direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Contiguous)]
#[repr(u8)]
#[cfg_attr(not(feature = "shots"), expect(dead_code, reason = "some are only for shots"))]
pub(crate) enum Stage {
    /// Evens out a Bézier's speed. Columns: its arc length, as a polynomial.
    Even,
    /// Columns: the cycles, the phase in turns, the two amplitudes, and the axis.
    Wave,
    /// Columns: the swings in a lap, the strength, and the [seed](super::noise_seed) of its noise. A rotation's
    /// strength is a rotation vector and a 0.
    Shake,
    /// For a shake that a pattern has turned. Columns: where each of its axes points.
    ShakeAxes,
    /// Columns: the swings and the strength, as for a shake.
    Punch,
    /// Columns: the hops in a lap, and the height.
    Jump,
    /// Hides the jump that giving a tween a new end would cause, with an offset that fades.
    ///
    /// Columns: the lap and the fraction at which the end was moved, and the offset. A row with a
    /// wave has two more offsets, which hide the wave's own jump after that moment and before it:
    /// the curve has a corner there, so they differ. The last column is what rounding to an `f32`
    /// took from the lap.
    Correction,
    /// Lets a tween that starts again play only what was left of its wave and its effect. Columns:
    /// those two shares. They apply to its first lap, and the wave's is 1 unless it is a spring
    /// with one lap.
    Remnant,
    /// Takes a follower from the end of its path to the start. No columns.
    Backwards,
    /// Wraps an ease that overshoots a closed path. No columns.
    Wrap,
    /// Column: the distance to the left of the path.
    Sidestep,
    /// Columns: the scale, the translation, and then a cosine and sine or a quaternion.
    Placement,
    /// Columns: a spring's velocity at the start, per lap.
    Kick,
    /// Columns: the rate per second at which the shown value chases, and 1 unless the row is paused.
    Smooth,
    /// Makes that chase an exponential decay. No columns.
    HalfLife,
    /// Column: the number of the anchor that a tween ends on, or that a shot homes on.
    Anchor,
    // The rest are a shot's. Their columns are the fields of a [`Flight`](super::Flight).
    Residue,
    Acceleration,
    Drag,
    Limit,
    Turning,
    /// In 3D, for turning and weaving. Without it the axis is +Z.
    Axis,
    Gravity,
    Jerk,
    Weave,
    Homing,
}

impl Stage {
    /// A row has at most one of these.
    pub const EFFECTS: [Self; 3] = [Self::Shake, Self::Punch, Self::Jump];
}

/// Optional numbers that sampling values and directions does not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Contiguous)]
#[repr(u8)]
#[cfg_attr(not(feature = "shots"), expect(dead_code, reason = "some are only for shots"))]
pub(crate) enum Detail {
    /// A follower's [`PathUnits`](crate::time::PathUnits).
    Units,
    /// A follower's [`AgeScale`](crate::time::AgeScale).
    Age,
    /// Marks a follower that has a speed and a path of no length, which it covers at once. No
    /// columns.
    PointPath,
    /// The size of a whole turn, for an angle that goes the short way.
    FullTurn,
    /// How near its end the shown value must get to finish.
    Settle,
    /// The seconds that a shot had flown when its row began.
    Flown,
    /// The ticks from the start of a shot's row to the end of its leg, as the sum of two `f32`s. An
    /// endless leg has no such columns.
    LegTicks,
    /// What follows a shot's leg: the number of its shared orders, the index of the next, and the ticks
    /// of the legs to come.
    Plan,
    /// Says that a shot's row ends before its leg does, and that another will carry it on. No columns.
    Renews,
    /// The [columns](crate::Hitbox::columns) of an entity's own hitbox.
    Hitbox,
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
const _: () = assert!(
    (Stage::MAX_VALUE as usize) < MOST_STAGES && (Detail::MAX_VALUE as usize) < MOST_DETAILS
);

impl Section {
    /// Their [indices](Self::index) are below this.
    pub const MOST: usize = MOST_STAGES + MOST_DETAILS;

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
            Self::Stage(Stage::Backwards | Stage::Wrap | Stage::HalfLife) => 0,
            Self::Stage(Stage::Sidestep) | Self::Detail(Detail::FullTurn | Detail::Settle) => 1,
            Self::Stage(Stage::Smooth | Stage::Remnant)
            | Self::Detail(Detail::Units | Detail::Age) => 2,
            Self::Stage(Stage::Even) => 6,
            Self::Stage(Stage::Wave) => 7,
            Self::Stage(Stage::Shake) => 2 + dims,
            Self::Stage(Stage::ShakeAxes) => dims * dims,
            Self::Stage(Stage::Punch | Stage::Jump) => 1 + dims,
            Self::Stage(Stage::Correction) => 3 + if waves { 3 * dims } else { dims },
            Self::Stage(Stage::Kick) => dims,
            Self::Stage(Stage::Placement) => 3 * dims - 1,
            Self::Detail(Detail::Renews | Detail::PointPath) => 0,
            Self::Stage(Stage::Anchor | Stage::Acceleration | Stage::Drag | Stage::Turning)
            | Self::Detail(Detail::Flown) => 1,
            Self::Stage(Stage::Homing) | Self::Detail(Detail::LegTicks) => 2,
            Self::Stage(Stage::Axis) | Self::Detail(Detail::Plan | Detail::Hitbox) => 3,
            Self::Stage(Stage::Limit) => 4,
            Self::Stage(Stage::Residue | Stage::Jerk) => dims,
            Self::Stage(Stage::Gravity) => 2 * dims,
            Self::Stage(Stage::Weave) => 4 + dims,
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

    #[cfg(feature = "shots")]
    pub const fn with_stage(self, stage: Stage) -> Self {
        Self(self.0 | 1 << stage as u8)
    }

    /// Without the details.
    #[inline(always)]
    pub fn stages(self) -> Self {
        Self(self.0 % (1 << MOST_STAGES))
    }

    /// The sections in it, in the order of their columns.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Section> {
        let stages = ones(self.stages().0 as u32).filter_map(|bit| Stage::from_integer(bit as u8));
        let details =
            ones((self.0 >> MOST_STAGES) as u32).filter_map(|bit| Detail::from_integer(bit as u8));
        stages.map(Section::Stage).chain(details.map(Section::Detail))
    }

    #[inline(always)]
    pub fn has_stages(self) -> bool {
        !self.0.is_multiple_of(1 << MOST_STAGES)
    }

    /// Below 2 to the power of [`Section::MOST`].
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }
}

/// Room for all the sections that one row can have. A 3D shot or tween with every option has the most, 37.
const MOST_NUMBERS: usize = 40;

/// The sections of a row that is about to be stored, and their numbers.
#[derive(Clone, Debug)]
pub(crate) struct SectionNumbers {
    pub sections: Sections,
    numbers: [f32; MOST_NUMBERS],
    len: usize,
}

impl SectionNumbers {
    pub const NONE: Self = Self { sections: Sections::NONE, numbers: [0.0; MOST_NUMBERS], len: 0 };

    /// Sections must be added in the order of their [indices](Section::index), each in one call or several.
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
