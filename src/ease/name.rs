//! The names that libraries give their eases, and the prefixes that code writes in front of them.

use super::text::{Call, dotted, letters};
use super::{Ease, EaseMode, Family, Jump};
use crate::Error;

/// A family prints as the first of its words.
pub(super) const FAMILIES: [(&str, Family); 25] = [
    ("quad", Family::Quad),
    ("quadratic", Family::Quad),
    ("power1", Family::Quad),
    ("cubic", Family::Cubic),
    ("power2", Family::Cubic),
    ("poly", Family::Cubic),
    ("quart", Family::Quart),
    ("quartic", Family::Quart),
    ("power3", Family::Quart),
    ("quint", Family::Quint),
    ("quintic", Family::Quint),
    ("power4", Family::Quint),
    ("strong", Family::Quint),
    ("sine", Family::Sine),
    ("sinusoidal", Family::Sine),
    ("sin", Family::Sine),
    ("expo", Family::Expo),
    ("exponential", Family::Expo),
    ("exp", Family::Expo),
    ("circ", Family::Circ),
    ("circular", Family::Circ),
    ("circle", Family::Circ),
    ("bounce", Family::Bounce),
    ("back", Family::Back),
    ("elastic", Family::Elastic),
];

/// The families in GSAP's manual. It takes each of them alone to mean its "out" curve.
const GSAP_FAMILIES: [&str; 11] = [
    "power1", "power2", "power3", "power4", "strong", "sine", "expo", "circ", "bounce", "back",
    "elastic",
];

/// The keywords of CSS that stand for a `cubic-bezier()`.
pub(super) const KEYWORDS: [(&str, [f32; 4]); 4] = [
    ("ease", [0.25, 0.1, 0.25, 1.0]),
    ("ease-in", [0.42, 0.0, 1.0, 1.0]),
    ("ease-out", [0.0, 0.0, 0.58, 1.0]),
    ("ease-in-out", [0.42, 0.0, 0.58, 1.0]),
];

const MODES: [(&str, EaseMode); 4] = [
    ("inout", EaseMode::InOut),
    ("outin", EaseMode::OutIn),
    ("in", EaseMode::In),
    ("out", EaseMode::Out),
];

/// The parts of a prefix that are sure not to be a misspelt family. Only these may stand before a
/// keyword of CSS, so that `Curves.easeIn` is `ease-in` and `Qaud.easeIn` is an error.
const NAMESPACES: [&str; 11] = [
    "tweenswarm",
    "tween",
    "cc",
    "easing",
    "easings",
    "ease",
    "curves",
    "dg",
    "tweening",
    "d3",
    "gsap",
];

const A_NAME: &str = "an ease such as linear, quadOut, easeInOutBack, power2.out, ease-in, \
                      cubic-bezier(x1, y1, x2, y2), linear(0, 1.2 40%, 1) or steps(n)";
const A_FAMILY: &str = "a family before the mode: quad, cubic, quart, quint, sine, expo, circ, \
                        bounce, back, elastic, or power0 to power4";
const A_FAMILY_OR_NO_PREFIX: &str = "a family before the mode, as in Quad.easeIn, or for the CSS \
                                     keyword, the name without this unknown prefix";
pub(super) const A_MODE: &str = "in, out, in-out or out-in with the family's name, as in quad-out";
const A_NAME_ALONE: &str = "the name of one ease with nothing after it, and with a dot or :: \
                            after any prefix, as in Ease.OutBack";
pub(super) const A_FUNCTION: &str = "parentheses only after cubic-bezier, linear, steps, back, \
                                     elastic, generatePow, slow or expoScale";

/// The library that a name's prefix gives, where that changes what the name means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    Gsap,
    D3,
    Other,
}

/// What a name stands for, before its arguments are read.
pub(super) enum Meaning {
    /// An ease that takes no arguments.
    Fixed(Ease),
    /// The mode is `None` if the name lacks one and its library has no default.
    Family(Family, Option<EaseMode>),
    CubicBezier,
    Stops,
    Steps,
    GeneratePow,
    Slow,
    ExpoScale,
}

pub(super) struct Name {
    pub meaning: Meaning,
    pub library: Library,
    /// The name after its prefix, as [`dotted`] gives it.
    pub spelling: String,
}

impl Name {
    /// `library` is the one that a name with no prefix is from.
    pub fn read(call: &Call<'_>, mut library: Library) -> Result<Self, Error> {
        let whole = dotted(call.name);
        // GSAP 2 passed arguments as in `Back.easeOut.config(2)`.
        let whole = whole.strip_suffix(".config").unwrap_or(&whole);
        let (mut spelling, mut is_namespace) = (whole, true);
        loop {
            let split = spelling.split_once('.').filter(|(_, rest)| !letters(rest).is_empty());
            // In `ease.in`, `ease` is part of the name.
            let namespace =
                split.filter(|(first, rest)| NAMESPACES.contains(first) && mode(rest).is_none());
            if namespace.is_none() {
                let name = letters(spelling);
                let is_gsap = name == "steppedease"
                    || spelling == whole && GSAP_FAMILIES.contains(&name.as_str());
                let library = if is_gsap { Library::Gsap } else { library };
                let keyword = keyword(&name).filter(|_| is_namespace).map(Meaning::Fixed);
                if let Some(meaning) = keyword.or_else(|| meaning(&name, library, call)) {
                    return Ok(Self { meaning, library, spelling: spelling.to_owned() });
                }
            }
            let Some((first, rest)) = split.filter(|(first, _)| is_prefix(first, call)) else {
                return Err(Error::parse(call.text, what_is_missing(spelling, whole, call)));
            };
            library = match first {
                "gsap" => Library::Gsap,
                "d3" => Library::D3,
                _ => library,
            };
            (spelling, is_namespace) = (rest, namespace.is_some());
        }
    }
}

/// Whether `word` could be the name of a module, class or variable, and is not that of a family or one of its eases.
fn is_prefix(word: &str, call: &Call<'_>) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
        && FAMILIES.iter().all(|(family, _)| *family != word)
        && !is_family_with_mode(word, call)
}

fn is_family_with_mode(word: &str, call: &Call<'_>) -> bool {
    matches!(meaning(&letters(word), Library::Other, call), Some(Meaning::Family(_, Some(_))))
}

pub(super) fn mode(text: &str) -> Option<EaseMode> {
    let letters = letters(text);
    MODES.iter().find(|(word, _)| *word == letters).map(|&(_, mode)| mode)
}

fn without_ease(name: &str) -> &str {
    name.strip_prefix("ease").unwrap_or(name)
}

fn keyword(name: &str) -> Option<Ease> {
    let &(_, [x1, y1, x2, y2]) = KEYWORDS.iter().find(|(word, _)| letters(word) == name)?;
    Ease::cubic_bezier(x1, y1, x2, y2).ok()
}

/// `name` has only [`letters`].
fn meaning(name: &str, library: Library, call: &Call<'_>) -> Option<Meaning> {
    let bare = without_ease(name);
    let is_linear = ["linear", "power0"].iter().any(|word| {
        let rest = bare.strip_prefix(word).map(without_ease);
        rest.is_some_and(|rest| matches!(rest, "" | "none") || mode(rest).is_some())
    });
    Some(match (name, bare) {
        ("linear", _) if call.arguments.is_some() => Meaning::Stops,
        ("cubicbezier", _) => Meaning::CubicBezier,
        ("steps" | "steppedease", _) => Meaning::Steps,
        ("generatepow", _) => Meaning::GeneratePow,
        ("slow" | "slowmo" | "slowmoease", _) => Meaning::Slow,
        ("exposcale" | "exposcaleease", _) => Meaning::ExpoScale,
        ("stepstart", _) => Meaning::Fixed(Ease::steps(1, Jump::Start).ok()?),
        ("stepend", _) => Meaning::Fixed(Ease::steps(1, Jump::End).ok()?),
        _ if is_linear || bare == "none" => Meaning::Fixed(Ease::LINEAR),
        (_, "smooth" | "smoothstep") => Meaning::Fixed(Ease::SMOOTHSTEP),
        (_, "fade" | "smootherstep") => Meaning::Fixed(Ease::SMOOTHERSTEP),
        (_, "constant") => Meaning::Fixed(Ease::CONSTANT),
        _ => FAMILIES.iter().find_map(|&(word, family)| {
            let mode = match bare.strip_prefix(word).or(bare.strip_suffix(word))? {
                "" => default_mode(family, library),
                rest => Some(mode(without_ease(rest))?),
            };
            Some(Meaning::Family(family, mode))
        })?,
    })
}

/// What a library means by a family's name alone.
fn default_mode(family: Family, library: Library) -> Option<EaseMode> {
    match (library, family) {
        (Library::Gsap, _) | (Library::D3, Family::Bounce | Family::Elastic) => Some(EaseMode::Out),
        (Library::D3, _) => Some(EaseMode::InOut),
        (Library::Other, _) => None,
    }
}

/// Why a name was not understood. `spelling` is what is left of the `whole` after its prefix.
fn what_is_missing(spelling: &str, whole: &str, call: &Call<'_>) -> &'static str {
    let name = letters(spelling);
    let holds = |[first, second]: [&str; 2]| name.contains(&format!("{first}{second}"));
    let holds_an_ease = FAMILIES.iter().any(|&(family, _)| {
        MODES.iter().any(|&(mode, _)| holds([family, mode]) || holds([mode, family]))
    });
    let starts_whole = spelling.split_once(' ').is_some_and(|(first, _)| {
        let first = letters(first);
        let meaning = meaning(&first, Library::Other, call);
        keyword(&first).is_some() && first != "ease" || matches!(meaning, Some(Meaning::Fixed(_)))
    });
    let first_word = spelling.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    if whole == "var" {
        "the variable's value: var() is not looked up"
    } else if whole.starts_with("rough") {
        "an ease that is the same every time, which GSAP's rough is not"
    } else if spelling.split_once('.').is_some_and(|(first, _)| is_family_with_mode(first, call)) {
        A_NAME_ALONE
    } else if call.arguments.is_some() {
        A_FUNCTION
    } else if spelling != whole && keyword(&name).is_some() {
        A_FAMILY_OR_NO_PREFIX
    } else if holds_an_ease || starts_whole {
        A_NAME_ALONE
    } else if FAMILIES.iter().any(|(family, _)| *family == first_word) {
        A_MODE
    } else if mode(without_ease(&name)).is_some() || name.starts_with("power") {
        A_FAMILY
    } else {
        A_NAME
    }
}
