//! Eases from the text that people type and paste.

use std::str::FromStr;

use super::catalog::{CLASSIC_OVERSHOOT, classic_period};
use super::name::{A_FUNCTION, A_MODE, Library, Meaning, Name, mode};
use super::text::{Call, boolean, dotted, letters, number, unwrapped, without_comments};
use super::{Ease, EaseMode, Family, Jump, MAX_STEPS, gsap, stops};
use crate::Error;
use crate::error::in_range;
use crate::limits::{MAX_LINEAR_BYTES, MAX_NAME_BYTES};

const SHORTER: &str = "a name of at most 256 bytes, or a linear() of at most 8 MiB";

/// Reads the spellings of Cocos (`backOut`), easings.net (`easeOutBack`), tween.js (`Back.Out`,
/// `generatePow(2.5).In`), GSAP (`power2.out`, `back.out(1.7)`, `elastic.out(1, 0.3)`) and CSS
/// (`ease-in`, `cubic-bezier(.4, 0, .2, 1)`, `steps(4, start)`, `linear(0, 1.2 40%, 1)`), and the
/// names of the constants (`BACK_OUT`, `back-out`).
///
/// Case, spacing, quotes, `/* comments */`, a library's prefix (`DG.Tweening.Ease.OutBack`) and the
/// rest of a declaration (`--pop: ease-in;`) do not matter.
///
/// A few spellings mean different curves in different libraries. `elasticOut` and `Elastic.Out`
/// have the period 0.4 of Cocos and tween.js, `back.inOut` and `expo.out` are the constants, and
/// `steps(4)` is that of CSS. With `gsap.` in front, each is GSAP's.
impl FromStr for Ease {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_LINEAR_BYTES {
            return Err(Error::parse(text, SHORTER));
        }
        let plain = without_comments(text)?;
        let call = Call::new(&plain)?;
        let has_stops = call.arguments.is_some()
            && call.name.len() <= MAX_NAME_BYTES
            && letters(call.name).ends_with("linear");
        if text.len() > MAX_NAME_BYTES && !has_stops {
            return Err(Error::parse(text, SHORTER));
        }
        read(&call, Library::Other)
    }
}

/// `library` is the one that a name with no prefix is from.
fn read(call: &Call<'_>, library: Library) -> Result<Ease, Error> {
    let name = Name::read(call, library)?;
    if !matches!(name.meaning, Meaning::GeneratePow) {
        call.check_nothing_follows()?;
    }
    // One more than any but `linear()` takes is enough to tell that there are too many.
    let list: Vec<&str> = call.list().take(5).collect();
    match (&name.meaning, &list[..]) {
        (Meaning::Stops, _) => stops::read(call),
        (Meaning::Fixed(ease), []) => Ok(ease.clone()),
        (Meaning::Fixed(_), _) => Err(Error::parse(call.text, A_FUNCTION)),
        (Meaning::Family(_, None), _) => Err(Error::parse(call.text, A_MODE)),
        (&Meaning::Family(family, Some(mode)), []) => plain_family(family, mode, &name),
        (&Meaning::Family(family, Some(mode)), _) => tuned_family(family, mode, &name, call, &list),
        (Meaning::Slow, [_, _, _, _, ..]) => {
            Err(call.expected("at most a ratio, a power, and true or false"))
        }
        (Meaning::Slow, _) => {
            let given = |index: usize| list.get(index).copied().map_or(Ok(0.7), number);
            gsap::slow(given(0)?, given(1)?, list.get(2).copied().map_or(Ok(false), boolean)?)
        }
        _ if call.arguments.is_none() => {
            Err(Error::parse(call.text, "its numbers in parentheses after it"))
        }
        (Meaning::GeneratePow, [] | [_]) => {
            let mode =
                mode(call.after).ok_or_else(|| Error::parse(call.after, ".In, .Out or .InOut"))?;
            Ease::power(mode, list.first().copied().map_or(Ok(4.0), number)?)
        }
        (Meaning::GeneratePow, _) => Err(call.expected("one exponent, such as 2.5")),
        (Meaning::CubicBezier, [x1, y1, x2, y2]) => {
            Ease::cubic_bezier(number(x1)?, number(y1)?, number(x2)?, number(y2)?)
        }
        (Meaning::CubicBezier, _) => Err(call.expected(
            "four numbers with commas between them and points for decimals, as in .4, 0, .2, 1",
        )),
        (Meaning::Steps, [count]) if name.library == Library::Gsap => steps(count, "false"),
        (Meaning::Steps, [count]) => steps(count, "end"),
        (Meaning::Steps, [count, position]) => steps(count, position),
        (Meaning::Steps, _) => Err(call.expected("a count and at most one jump position")),
        (Meaning::ExpoScale, [from, to] | [from, to, _]) => {
            let pace = list.get(2).copied().map_or("none", unwrapped);
            let ease = read(&Call::new(pace)?, Library::Gsap)?;
            gsap::expo_scale(number(from)?, number(to)?, &dotted(pace), &ease)
        }
        (Meaning::ExpoScale, _) => Err(call.expected("two scales and at most one ease")),
    }
}

/// A family's curve with no arguments. Libraries differ on three of them.
fn plain_family(family: Family, mode: EaseMode, name: &Name) -> Result<Ease, Error> {
    let after_elastic = name.spelling.strip_prefix("elastic").unwrap_or_default();
    let is_cocos_elastic = after_elastic.trim_start_matches('.').starts_with(['i', 'o']);
    match (family, name.library) {
        (Family::Back, Library::Gsap | Library::D3) => gsap::back(mode, CLASSIC_OVERSHOOT),
        (Family::Expo, Library::Gsap) => gsap::expo(mode),
        (Family::Elastic, Library::D3) => Ease::elastic(mode, 0.3),
        (Family::Elastic, Library::Other) if is_cocos_elastic => Ease::elastic(mode, 0.4),
        _ => Ok(Ease::classic(family, mode)),
    }
}

/// A family's curve with a `list` of arguments, which mean what they do in GSAP.
fn tuned_family(
    family: Family,
    mode: EaseMode,
    name: &Name,
    call: &Call<'_>,
    list: &[&str],
) -> Result<Ease, Error> {
    // Elsewhere a lone number can be the period, as in Cocos's `easeElasticOut(0.3)`.
    let is_gsap = name.library == Library::Gsap || name.spelling.starts_with("elastic.");
    match (family, list) {
        (Family::Back, [overshoot]) => gsap::back(mode, number(overshoot)?),
        (Family::Back, _) => Err(call.expected("one overshoot, with a point for decimals")),
        (Family::Elastic, [amplitude]) if is_gsap => {
            gsap::elastic(mode, number(amplitude)?, classic_period(mode))
        }
        (Family::Elastic, [amplitude, period]) => {
            gsap::elastic(mode, number(amplitude)?, number(period)?)
        }
        (Family::Elastic, _) => {
            Err(call.expected("an amplitude and a period, with points for decimals, as in 1, 0.3"))
        }
        _ => Err(Error::parse(call.text, A_FUNCTION)),
    }
}

/// `position` is that of CSS, or GSAP's `true` or `false` for whether it jumps at once.
fn steps(count: &str, position: &str) -> Result<Ease, Error> {
    let whole = number::<f32>(count).ok().filter(|&count| count % 1.0 == 0.0);
    let whole = whole.ok_or_else(|| Error::parse(count, "a whole number"))?;
    let count = in_range("the number of steps", whole, 1.0, MAX_STEPS as f32)? as u32;
    match letters(position).as_str() {
        "jumpstart" | "start" | "true" => Ease::steps(count, Jump::Start),
        "jumpend" | "end" => Ease::steps(count, Jump::End),
        "jumpnone" => Ease::steps(count, Jump::None),
        "jumpboth" => Ease::steps(count, Jump::Both),
        // GSAP counts the jumps, and CSS the level stretches.
        "false" => Ease::steps(count + 1, Jump::None),
        _ => {
            Err(Error::parse(position, "jump-start, jump-end, jump-none, jump-both, start or end"))
        }
    }
}
