//! A shown value that chases a tween's.

use super::playhead::{SECOND, ticks};
use super::{Tween, rigid};
use crate::tween::Form;
use crate::value::coordinates;
use crate::{Error, EventKind, Seconds, Smoothing, Value};

/// A tween and its [smoothing](crate::Smoothing).
#[derive(Clone, Debug)]
pub struct Smoothed {
    /// What is chased. Steer it here, but step it only through [`Smoothed::step`].
    pub tween: Tween,
    smoothing: Smoothing,
    shown: Vec<f64>,
}

impl Smoothed {
    /// A tween that has just been spawned.
    ///
    /// # Errors
    /// If a pool would refuse `tween`, or it is not smoothed.
    pub fn new<V: Value>(tween: &crate::Tween<V>) -> Result<Self, Error> {
        let is_some = |smoothing: &Smoothing| match smoothing.form {
            Form::Speed(speed) => speed > 0.0,
            Form::HalfLife(seconds) => seconds * SECOND > 0.5,
        };
        let unsmoothed = Error::Incompatible { what: "a shown value", needs: "smoothing" };
        let (smoothing, model) =
            (tween.smoothing.filter(is_some).ok_or(unsmoothed)?, Tween::new(tween)?);
        let shown = tween.shown.map_or(model.value(), |shown| {
            let shown = model.widened(coordinates(&[shown]));
            if model.blend().is_some() { shown } else { model.short_way(&shown, &model.ends()[0]) }
        });
        Ok(Self { tween: model, smoothing, shown })
    }

    /// The shown value now.
    #[must_use]
    pub fn value(&self) -> &[f64] {
        &self.shown
    }

    /// The largest difference between a coordinate of the shown value and the tween's own.
    #[must_use]
    pub fn gap(&self) -> f64 {
        let target = self.tween.nearest(&self.tween.value(), &self.shown);
        target.iter().zip(&self.shown).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }

    /// Advances by `dt`, and returns the final value if that finishes it.
    ///
    /// # Errors
    /// If `dt` is out of range.
    pub fn step(&mut self, dt: impl Seconds) -> Result<Option<Vec<f64>>, Error> {
        // One that holds is chased through the whole of the step in which it arrives.
        let (mut ticks, mut playhead) = (ticks("the step", dt, 0.0)?, self.tween.playhead.clone());
        if playhead.paused {
            return Ok(None);
        }
        let (holds, rested) = (std::mem::take(&mut playhead.holds), playhead.resting);
        let stays = holds || self.smoothing.tolerance.is_some();
        let never_starts = !playhead.is_forward() && playhead.phase().fraction < 0.0;
        let end = playhead.step(dt)?.into_iter().find(|event| event.kind == EventKind::Finished);
        self.tween.playhead.step(dt)?;
        let mut since_start = match (never_starts, rested) {
            (true, _) => 0.0,
            (_, true) => f64::INFINITY,
            _ => playhead.since_start(),
        };
        let (share, lag) = match self.smoothing.form {
            Form::Speed(speed) => {
                ((ticks.min(since_start) / SECOND * f64::from(speed)).min(1.0), 0.0)
            }
            Form::HalfLife(seconds) => {
                let over = end.filter(|_| !stays).map_or(0.0, |end| end.left_over * SECOND);
                (ticks, since_start) = (ticks - over, since_start - over);
                let (ticks, life) =
                    (ticks.min(since_start), seconds * SECOND / std::f64::consts::LN_2);
                let centre =
                    if ticks > 0.0 { life - ticks / libm::expm1(ticks / life) } else { 0.0 };
                (-libm::expm1(-ticks.max(0.0) / life), over + centre)
            }
        };
        let phase = playhead.phase_before(if rested { 0.0 } else { lag });
        let target = self.tween.nearest(&self.tween.value_at(phase), &self.shown);
        self.shown = match self.tween.blend() {
            Some(kind) => rigid::blend(kind, &self.shown, &target, share),
            None => self.shown.iter().zip(target).map(|(a, b)| a + (b - a) * share).collect(),
        };
        let Some(tolerance) = self.smoothing.tolerance else {
            return Ok(end.filter(|_| !holds).map(|_| self.shown.clone()));
        };
        let at_end = rested || end.is_some() && matches!(self.smoothing.form, Form::Speed(_));
        Ok((at_end && self.gap() <= tolerance.into()).then(|| self.tween.value()))
    }
}
