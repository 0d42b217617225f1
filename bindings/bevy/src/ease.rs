//! Bevy's easing functions as the core's eases.

use std::sync::{Mutex, PoisonError};

use bevy_math::curve::{Curve, EaseFunction, JumpAt};
use tweenswarm::{Ease, Error, Jump};

/// Bevy's [`EaseFunction`], or the core's [`Ease`], which also has springs, CSS curves and keyframes.
pub trait IntoEase {
    /// The core's ease with this shape.
    ///
    /// # Errors
    /// If one of its numbers is out of range.
    fn into_ease(self) -> Result<Ease, Error>;
}

impl IntoEase for Ease {
    fn into_ease(self) -> Result<Ease, Error> {
        Ok(self)
    }
}

impl IntoEase for EaseFunction {
    fn into_ease(self) -> Result<Ease, Error> {
        Ok(match self {
            Self::Linear => Ease::LINEAR,
            Self::QuadraticIn => Ease::QUAD_IN,
            Self::QuadraticOut => Ease::QUAD_OUT,
            Self::QuadraticInOut => Ease::QUAD_IN_OUT,
            Self::CubicIn => Ease::CUBIC_IN,
            Self::CubicOut => Ease::CUBIC_OUT,
            Self::CubicInOut => Ease::CUBIC_IN_OUT,
            Self::QuarticIn => Ease::QUART_IN,
            Self::QuarticOut => Ease::QUART_OUT,
            Self::QuarticInOut => Ease::QUART_IN_OUT,
            Self::QuinticIn => Ease::QUINT_IN,
            Self::QuinticOut => Ease::QUINT_OUT,
            Self::QuinticInOut => Ease::QUINT_IN_OUT,
            Self::SmoothStep => Ease::SMOOTHSTEP,
            Self::SmootherStep => Ease::SMOOTHERSTEP,
            Self::SineIn => Ease::SINE_IN,
            Self::SineOut => Ease::SINE_OUT,
            Self::SineInOut => Ease::SINE_IN_OUT,
            Self::CircularIn => Ease::CIRC_IN,
            Self::CircularOut => Ease::CIRC_OUT,
            Self::CircularInOut => Ease::CIRC_IN_OUT,
            Self::ExponentialIn => Ease::EXPO_IN,
            Self::ExponentialOut => Ease::EXPO_OUT,
            Self::ExponentialInOut => Ease::EXPO_IN_OUT,
            Self::ElasticIn => Ease::ELASTIC_IN,
            Self::ElasticOut => Ease::ELASTIC_OUT,
            Self::ElasticInOut => Ease::ELASTIC_IN_OUT,
            Self::BackIn => Ease::BACK_IN,
            Self::BackOut => Ease::BACK_OUT,
            Self::Steps(count, jump_at) => {
                let jump = match jump_at {
                    JumpAt::Start => Jump::Start,
                    JumpAt::End => Jump::End,
                    JumpAt::None => Jump::None,
                    JumpAt::Both => Jump::Both,
                };
                Ease::steps(count.try_into().unwrap_or(u32::MAX), jump)?
            }
            // The core lacks the rest, or has another curve by that name.
            _ => baked(self)?,
        })
    }
}

/// A table of Bevy's own curve. Baking is slow, so the latest tables are kept.
fn baked(function: EaseFunction) -> Result<Ease, Error> {
    const KEPT: usize = 64;
    static TABLES: Mutex<Vec<(EaseFunction, Ease)>> = Mutex::new(Vec::new());

    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, ease)) = tables.iter().find(|(known, _)| *known == function) {
        return Ok(ease.clone());
    }
    // Bevy's ends are off by a rounding, and a move must end exactly.
    let sample =
        |t: f64| if t <= 0.0 || t >= 1.0 { t } else { function.sample_unchecked(t as f32).into() };
    let ease = Ease::from_fn_within(1e-4, sample)?;
    tables.truncate(KEPT - 1);
    tables.insert(0, (function, ease.clone()));
    Ok(ease)
}
