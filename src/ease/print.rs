//! Eases as text that parses back to them.

use std::fmt;

use super::gsap::{self, suffix};
use super::name::{FAMILIES, KEYWORDS};
use super::text::Short;
use super::{Ease, EaseKind, EaseMode, Family};

/// Prints text that [parses](#impl-FromStr-for-Ease) back to an equal ease.
///
/// A spring, a keyframe curve and your own function have no such text. They print as `<spring>`,
/// `<curve>` and `<function>`, which do not parse.
///
/// ```
/// use tweenswarm::{Ease, EaseMode};
///
/// assert_eq!(Ease::QUAD_IN_OUT.to_string(), "quad-in-out");
/// assert_eq!(Ease::back(EaseMode::Out, 3.0)?.to_string(), "back.out(3)");
/// # Ok::<(), tweenswarm::Error>(())
/// ```
impl fmt::Display for Ease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            EaseKind::Linear => f.pad("linear"),
            EaseKind::Smoothstep => f.pad("smoothstep"),
            EaseKind::Smootherstep => f.pad("smootherstep"),
            EaseKind::Constant => f.pad("constant"),
            EaseKind::Bezier => f.pad(&cubic_bezier(self.parameters)),
            EaseKind::Steps => f.pad(&steps(self.parameters)),
            EaseKind::Family(family, mode) => f.pad(&of_family(self, family, mode)),
            EaseKind::Spring { .. } => f.pad("<spring>"),
            EaseKind::Table { .. } if self.spline().is_some() => f.pad("<curve>"),
            EaseKind::Table { .. } => {
                f.pad(self.table.as_ref().and_then(|it| it.name.as_deref()).unwrap_or("<function>"))
            }
        }
    }
}

fn cubic_bezier(points: [f32; 4]) -> String {
    let [x1, y1, x2, y2] = points.map(Short);
    match KEYWORDS.iter().find(|(_, keyword)| *keyword == points) {
        Some(&(word, _)) => word.to_owned(),
        None => format!("cubic-bezier({x1}, {y1}, {x2}, {y2})"),
    }
}

fn steps([count, at_start, at_end, _]: [f32; 4]) -> String {
    let position = match (at_start > 0.0, at_end > 0.0) {
        (false, true) => "",
        (true, false) => ", jump-start",
        (false, false) => ", jump-none",
        (true, true) => ", jump-both",
    };
    format!("steps({count}{position})")
}

fn of_family(ease: &Ease, family: Family, mode: EaseMode) -> String {
    let [parameter, ..] = ease.parameters;
    match FAMILIES.iter().find(|&&(_, named)| named == family) {
        None => format!("generatePow({parameter}).{mode:?}"),
        Some((word, _)) if *ease == Ease::classic(family, mode) => {
            let mode = match mode {
                EaseMode::InOut => "in-out",
                EaseMode::OutIn => "out-in",
                _ => suffix(mode),
            };
            format!("{word}-{mode}")
        }
        Some((_, Family::Elastic)) => format!("elastic.{}(1, {parameter})", suffix(mode)),
        Some(_) => format!("back.{}({})", suffix(mode), Short(overshoot(ease, mode))),
    }
}

/// The shortest overshoot that gives a back `ease` when it is read as GSAP's.
fn overshoot(ease: &Ease, mode: EaseMode) -> f64 {
    let exact = f64::from(ease.parameters[0]) * gsap::overshoot_scale(mode);
    let mut rounded = (0..12).filter_map(|digits| format!("{exact:.digits$e}").parse().ok());
    rounded.find(|&overshoot| gsap::back(mode, overshoot).as_ref() == Ok(ease)).unwrap_or(exact)
}
