//! Eases without their numbers.

/// Which end of the lap a family's curve is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EaseMode {
    /// The curve as it is: `f(t)`.
    In,
    /// The curve turned round: `1 - f(1 - t)`.
    Out,
    /// In for the first half of the lap and out for the second.
    InOut,
    /// Out for the first half of the lap and in for the second.
    OutIn,
}

/// What the classic back curve multiplies its overshoot by for in-out.
pub(super) const IN_OUT_WIDENING: f64 = 1.525;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Quad,
    Cubic,
    Quart,
    Quint,
    Sine,
    Expo,
    Circ,
    Bounce,
    /// Parameter: the overshoot.
    Back,
    /// Parameter: the period.
    Elastic,
    /// Parameter: the exponent.
    Power,
}

/// An ease without its numbers: all that a kernel branches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum EaseKind {
    Linear,
    Smoothstep,
    Smootherstep,
    Constant,
    /// Parameters: x1, y1, x2, y2.
    Bezier,
    /// Parameters: the count, then 1 or 0 for a jump at the start, then likewise for the end.
    Steps,
    /// In a pool, the parameter is the table's number there.
    Table {
        small: bool,
    },
    /// Parameters: the decay and the rate, per lap. An `Ease` has a third, the ticks that the spring
    /// takes to come to rest, which rows do not store.
    Spring {
        rings: bool,
    },
    Family(Family, EaseMode),
}

impl EaseKind {
    /// How many parameters each row stores.
    pub const fn columns(self) -> usize {
        match self {
            Self::Bezier => 4,
            Self::Steps => 3,
            Self::Spring { .. } => 2,
            Self::Table { .. }
            | Self::Family(Family::Back | Family::Elastic | Family::Power, _) => 1,
            _ => 0,
        }
    }

    /// A small number that no other kind has.
    #[inline]
    pub fn code(self) -> u8 {
        match self {
            Self::Linear => 0,
            Self::Smoothstep => 1,
            Self::Smootherstep => 2,
            Self::Constant => 3,
            Self::Bezier => 4,
            Self::Steps => 5,
            Self::Table { small } => 6 + u8::from(small),
            Self::Spring { rings } => 8 + u8::from(rings),
            Self::Family(family, mode) => 10 + family as u8 * 4 + mode as u8,
        }
    }

    /// About how many times an ease with these parameters can swing back and forth in a lap, or speed up and slow
    /// down. A half of one is short enough to be judged by its ends and its middle. A table knows its own.
    #[cfg(feature = "hits")]
    pub fn wiggles(self, mut parameters: impl Iterator<Item = f32>) -> f32 {
        let [first, second] = [(); 2].map(|()| parameters.next().unwrap_or(0.0));
        let of_family = |family| match family {
            Family::Elastic => 1.0 / first.abs() + 1.0,
            Family::Bounce => 8.0,
            Family::Expo | Family::Circ | Family::Power => 2.0,
            _ => 1.0,
        };
        match self {
            Self::Linear | Self::Constant | Self::Table { .. } => 0.0,
            Self::Smoothstep | Self::Smootherstep => 1.0,
            Self::Bezier => 2.0,
            Self::Steps => first,
            Self::Spring { .. } => (first + second) / std::f32::consts::TAU,
            Self::Family(family, EaseMode::In | EaseMode::Out) => of_family(family),
            Self::Family(family, _) => 2.0 * of_family(family),
        }
    }

    /// Whether it is sure never to turn back.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn only_rises(self) -> bool {
        use Family::{Back, Bounce, Elastic};
        !matches!(
            self,
            Self::Bezier
                | Self::Table { .. }
                | Self::Spring { .. }
                | Self::Family(Back | Bounce | Elastic, _)
        )
    }

    /// Whether it is made of pieces, which can meet at corners.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn has_pieces(self) -> bool {
        matches!(self, Self::Table { .. } | Self::Family(Family::Bounce, _))
    }

    /// Whether it is a bounce that lands between two fractions of a lap.
    #[cfg(feature = "hits")]
    #[inline]
    pub fn lands_between(self, fractions: [f32; 2]) -> bool {
        let Self::Family(Family::Bounce, mode) = self else { return false };
        let [from, to] = fractions.map(|fraction| match mode {
            EaseMode::In => 1.0 - fraction,
            EaseMode::Out => fraction,
            EaseMode::InOut => (2.0 * fraction - 1.0).abs(),
            EaseMode::OutIn => 1.0 - (2.0 * fraction - 1.0).abs(),
        });
        [1.0, 2.0, 2.5].iter().any(|&landing| (from * 2.75 < landing) != (to * 2.75 < landing))
    }

    #[inline]
    pub fn always_ends_at_one(self) -> bool {
        !matches!(self, Self::Constant | Self::Table { .. })
    }
}
