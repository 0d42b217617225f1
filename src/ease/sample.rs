//! Sampling one ease outside a pool.

use super::formula::apply;
use super::shared::View;
use super::{Ease, EaseKind};
use crate::bound::Bound;
use crate::lanes::{BLOCK, CacheLine, Engine, Job, Lanes, Scalar};

impl Ease {
    /// The ease at `t`, with the same bits that a pool computes. `t` is clamped to `0..=1`, and
    /// NaN counts as 0. A negative `t` is before a jump at the start of [`Ease::steps`] or of a
    /// CSS `linear()`.
    #[must_use]
    pub fn sample(&self, t: f32) -> f32 {
        sample(self, if t.is_nan() { 0.0 } else { t.at_most(1.0) })
    }

    /// Replaces each of `fractions` with its [sample](Ease::sample), many at a time.
    pub fn sample_batch(&self, fractions: &mut [f32]) {
        sample_batch(self, fractions);
    }

    /// The fraction of the lap at which the ease first reaches `way`, or `None` if it never does.
    ///
    /// An ease need not rise steadily, so this probes every 1/64 of the lap and then bisects before
    /// the first probe that has reached `way`. A greater `way` never gives an earlier time.
    pub(crate) fn first_reaches(&self, way: f64) -> Option<f64> {
        if self.kind == EaseKind::Linear {
            return Some(way);
        }
        let reached = |t: f64| f64::from(self.sample(t as f32)) >= way;
        let mut high = (0..=64).map(|probe| f64::from(probe) / 64.0).find(|&t| reached(t))?;
        let mut width = if high > 0.0 { 1.0 / 128.0 } else { 0.0 };
        while width > high * f64::from(f32::EPSILON) / 2.0 && width > 1e-12 {
            if reached(high - width) {
                high -= width;
            }
            width /= 2.0;
        }
        Some(high)
    }

    /// As [`Ease::first_reaches`], with the end of the lap for a `way` that is never reached.
    pub(crate) fn time_of(&self, way: f64) -> f64 {
        self.first_reaches(way).unwrap_or(1.0)
    }
}

/// Eases one fraction through [`apply`], so that it gets the bits that a pool would give.
fn sample(ease: &Ease, t: f32) -> f32 {
    let mut fractions = [CacheLine([t; BLOCK])];
    let parameters = ease.parameters.map(|parameter| CacheLine([parameter; BLOCK]));
    let parameters = &parameters[..ease.kind.columns()];
    apply(Scalar::of_row(0), ease.kind, parameters, View::of(&ease.table), &mut fractions);
    fractions[0].0[0]
}

fn sample_batch(ease: &Ease, fractions: &mut [f32]) {
    struct Easing<'a>(&'a Ease, &'a mut [f32]);

    impl Job for Easing<'_> {
        fn run<L: Lanes>(self, l: L) {
            const LINES: usize = 4;
            let (width, Self(ease, fractions)) = (self.0.kind.columns(), self);
            let mut parameters = [CacheLine::default(); LINES * 4];
            for (index, line) in parameters[..LINES * width].iter_mut().enumerate() {
                line.0 = [ease.parameters[index % width]; BLOCK];
            }
            for fractions in fractions.chunks_mut(LINES * BLOCK) {
                let (mut lines, count) =
                    ([CacheLine::default(); LINES], fractions.len().div_ceil(BLOCK));
                for (line, fractions) in lines.iter_mut().zip(fractions.chunks(BLOCK)) {
                    for (to, &t) in line.0.iter_mut().zip(fractions) {
                        *to = if t.is_nan() { 0.0 } else { t.at_most(1.0) };
                    }
                }
                apply(
                    l,
                    ease.kind,
                    &parameters[..count * width],
                    View::of(&ease.table),
                    &mut lines[..count],
                );
                for (line, fractions) in lines.iter().zip(fractions.chunks_mut(BLOCK)) {
                    fractions.iter_mut().zip(line.0).for_each(|(to, eased)| *to = eased);
                }
            }
        }
    }
    Engine::best().run(Easing(ease, fractions));
}
