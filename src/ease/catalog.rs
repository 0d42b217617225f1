//! The eases that have a name.

use super::{Ease, EaseKind, EaseMode, Family};

pub(super) const CLASSIC_OVERSHOOT: f64 = 1.70158;
/// The period of elastic in easings.net and GSAP.
pub(super) const fn classic_period(mode: EaseMode) -> f32 {
    if matches!(mode, EaseMode::InOut) { 0.45 } else { 0.3 }
}

macro_rules! families {
    ($($doc:literal $family:ident: $in:ident, $out:ident, $in_out:ident, $out_in:ident;)*) => {$(
        #[doc = $doc]
        pub const $in: Self = Self::classic(Family::$family, EaseMode::In);
        #[doc = concat!("[`Self::", stringify!($in), "`] as [`EaseMode::Out`].")]
        pub const $out: Self = Self::classic(Family::$family, EaseMode::Out);
        #[doc = concat!("[`Self::", stringify!($in), "`] as [`EaseMode::InOut`].")]
        pub const $in_out: Self = Self::classic(Family::$family, EaseMode::InOut);
        #[doc = concat!("[`Self::", stringify!($in), "`] as [`EaseMode::OutIn`].")]
        pub const $out_in: Self = Self::classic(Family::$family, EaseMode::OutIn);
    )*};
}

impl Ease {
    /// `t`.
    pub const LINEAR: Self = Self::new(EaseKind::Linear, [0.0; 4]);
    /// `3t² - 2t³`, which Cocos calls `smooth`.
    pub const SMOOTHSTEP: Self = Self::new(EaseKind::Smoothstep, [0.0; 4]);
    /// `6t⁵ - 15t⁴ + 10t³`, which Cocos calls `fade`.
    pub const SMOOTHERSTEP: Self = Self::new(EaseKind::Smootherstep, [0.0; 4]);
    /// 0 throughout, even at the end, as in Cocos. To jump at the end, use [`Ease::steps`].
    pub const CONSTANT: Self = Self::new(EaseKind::Constant, [0.0; 4]);

    families! {
        "`t²`." Quad: QUAD_IN, QUAD_OUT, QUAD_IN_OUT, QUAD_OUT_IN;
        "`t³`." Cubic: CUBIC_IN, CUBIC_OUT, CUBIC_IN_OUT, CUBIC_OUT_IN;
        "`t⁴`." Quart: QUART_IN, QUART_OUT, QUART_IN_OUT, QUART_OUT_IN;
        "`t⁵`." Quint: QUINT_IN, QUINT_OUT, QUINT_IN_OUT, QUINT_OUT_IN;
        "`1 - cos(t π/2)`." Sine: SINE_IN, SINE_OUT, SINE_IN_OUT, SINE_OUT_IN;
        "`2^(10 (t - 1))`, and 0 at 0." Expo: EXPO_IN, EXPO_OUT, EXPO_IN_OUT, EXPO_OUT_IN;
        "`1 - √(1 - t²)`." Circ: CIRC_IN, CIRC_OUT, CIRC_IN_OUT, CIRC_OUT_IN;
        "Four growing bounces." Bounce: BOUNCE_IN, BOUNCE_OUT, BOUNCE_IN_OUT, BOUNCE_OUT_IN;
        "[`Ease::back`] with an overshoot of 1.70158." Back: BACK_IN, BACK_OUT, BACK_IN_OUT, BACK_OUT_IN;
        "[`Ease::elastic`] with a period of 0.3 (0.45 for in-out)." Elastic: ELASTIC_IN, ELASTIC_OUT, ELASTIC_IN_OUT, ELASTIC_OUT_IN;
    }

    /// A family's curve with the parameter that easings.net gives it.
    pub(super) const fn classic(family: Family, mode: EaseMode) -> Self {
        let parameter = match family {
            Family::Back => CLASSIC_OVERSHOOT as f32,
            Family::Elastic => classic_period(mode),
            _ => 0.0,
        };
        Self::family(family, mode, parameter)
    }
}
