//! Eases from the names that people type.

use std::str::FromStr;

use super::{Ease, EaseMode, Family, Jump};
use crate::Error;
use crate::error::in_range;
use crate::limits::MAX_NAME_BYTES;

/// The first match wins, so `quadratic` must come before `quad`, and so on.
const FAMILIES: [(&str, Family); 16] = [
    ("quadratic", Family::Quad),
    ("quad", Family::Quad),
    ("cubic", Family::Cubic),
    ("quartic", Family::Quart),
    ("quart", Family::Quart),
    ("quintic", Family::Quint),
    ("quint", Family::Quint),
    ("sinusoidal", Family::Sine),
    ("sine", Family::Sine),
    ("exponential", Family::Expo),
    ("expo", Family::Expo),
    ("circular", Family::Circ),
    ("circ", Family::Circ),
    ("bounce", Family::Bounce),
    ("back", Family::Back),
    ("elastic", Family::Elastic),
];

const MODES: [(&str, EaseMode); 4] = [
    ("inout", EaseMode::InOut),
    ("outin", EaseMode::OutIn),
    ("in", EaseMode::In),
    ("out", EaseMode::Out),
];

/// What code writes in front of a name, as in `TWEEN.Easing.Back.Out` or `Ease::BACK_OUT`.
const NAMESPACES: [&str; 6] = ["tweenswarm::", "tween.", "cc.", "easing.", "ease.", "ease::"];

const A_NAME: &str = "an ease such as linear, quadOut, easeInOutBack, Bounce.Out, ease-in, \
                      cubic-bezier(x1, y1, x2, y2) or steps(n)";
const A_MODE: &str = "in, out, in-out or out-in with the family's name, as in quad-out";

/// Reads the spellings of Cocos (`backOut`), easings.net (`easeOutBack`), tween.js (`Back.Out`,
/// `generatePow(2.5).In`) and CSS (`ease-in`, `cubic-bezier(.4, 0, .2, 1)`, `steps(4, start)`),
/// and the names of the constants (`BACK_OUT`, `back-out`).
///
/// Case, spacing, surrounding quotes and a closing semicolon do not matter. Only elastic differs
/// between libraries: `elasticOut` and `Elastic.Out` have the period 0.4 of Cocos and tween.js,
/// and every other spelling is the constant, which follows easings.net.
impl FromStr for Ease {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > MAX_NAME_BYTES {
            return Err(Error::parse(text, "a name of at most 256 bytes"));
        }
        let text = text.trim_matches(|c: char| is_blank(c) || "\"'`“”‘’;,".contains(c));
        let Some((name, call)) = text.split_once('(') else {
            return named(text);
        };
        let (arguments, after) =
            call.split_once(')').ok_or_else(|| Error::parse(text, "a closing parenthesis"))?;
        let list: Vec<&str> =
            arguments.split(',').map(|part| part.trim_matches(is_blank)).collect();
        match (letters(&unqualified(name)).as_str(), &list[..]) {
            ("generatepow", [exponent]) => {
                let mode = mode(&letters(after))
                    .ok_or_else(|| Error::parse(after, ".In, .Out or .InOut"))?;
                Ease::power(mode, if exponent.is_empty() { 4.0 } else { number(exponent)? })
            }
            ("generatepow", _) => Err(Error::parse(arguments, "one exponent, such as 2.5")),
            ("cubicbezier" | "steps", _) if !after.is_empty() => {
                Err(Error::parse(after, "nothing after the closing parenthesis"))
            }
            ("cubicbezier", [x1, y1, x2, y2]) => {
                Ease::cubic_bezier(number(x1)?, number(y1)?, number(x2)?, number(y2)?)
            }
            ("cubicbezier", _) => Err(Error::parse(
                arguments,
                "four numbers with commas between them and points for decimals, as in .4, 0, .2, 1",
            )),
            ("steps", [count]) => Ease::steps(whole_number(count)?, Jump::End),
            ("steps", [count, position]) => Ease::steps(whole_number(count)?, jump(position)?),
            ("steps", _) => Err(Error::parse(arguments, "a count and at most one jump position")),
            _ => {
                Err(Error::parse(text, "parentheses only after cubic-bezier, steps or generatePow"))
            }
        }
    }
}

fn named(text: &str) -> Result<Ease, Error> {
    let spelling = unqualified(text);
    let name = letters(&spelling);
    let bare = name.strip_prefix("ease").unwrap_or(&name);
    match (name.as_str(), bare) {
        ("ease", _) => Ease::cubic_bezier(0.25, 0.1, 0.25, 1.0),
        ("easein", _) => Ease::cubic_bezier(0.42, 0.0, 1.0, 1.0),
        ("easeout", _) => Ease::cubic_bezier(0.0, 0.0, 0.58, 1.0),
        ("easeinout", _) => Ease::cubic_bezier(0.42, 0.0, 0.58, 1.0),
        ("cubicbezier" | "steps", _) => {
            Err(Error::parse(text, "its numbers in parentheses after it"))
        }
        ("stepstart", _) => Ease::steps(1, Jump::Start),
        ("stepend", _) => Ease::steps(1, Jump::End),
        (_, "linear" | "linearnone" | "linearin" | "linearout" | "linearinout") => Ok(Ease::LINEAR),
        (_, "smooth" | "smoothstep") => Ok(Ease::SMOOTHSTEP),
        (_, "fade" | "smootherstep") => Ok(Ease::SMOOTHERSTEP),
        (_, "constant") => Ok(Ease::CONSTANT),
        _ => {
            let (family, rest) = FAMILIES
                .iter()
                .find_map(|&(word, family)| {
                    Some((family, bare.strip_prefix(word).or(bare.strip_suffix(word))?))
                })
                .ok_or_else(|| Error::parse(text, A_NAME))?;
            let mode = mode(rest.strip_prefix("ease").unwrap_or(rest))
                .ok_or_else(|| Error::parse(text, A_MODE))?;
            let after_family =
                spelling.strip_prefix("elastic").map(|rest| rest.trim_start_matches('.'));
            if after_family.is_some_and(|rest| rest.starts_with(['i', 'o'])) {
                Ease::elastic(mode, 0.4)
            } else {
                Ok(Ease::classic(family, mode))
            }
        }
    }
}

/// White space, and the invisible characters that come along when text is pasted or saved.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}')
}

/// The hyphen, and what word processors turn it into.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// `name` in lower case, without namespaces.
fn unqualified(name: &str) -> String {
    // A space separates words, except beside punctuation that already does.
    let visible = name.to_lowercase().replace(|c: char| is_blank(c) && !c.is_whitespace(), "");
    let words: Vec<&str> = visible.split_whitespace().collect();
    let lower = words
        .join(" ")
        .replace(" .", ".")
        .replace(". ", ".")
        .replace(" ::", "::")
        .replace(":: ", "::");
    let strip = |rest, namespace| match str::strip_prefix(rest, namespace) {
        // In `ease.in`, `ease` is part of the name and not a namespace.
        Some(shorter) if mode(&letters(shorter)).is_none() => shorter,
        _ => rest,
    };
    NAMESPACES.into_iter().fold(lower.as_str(), strip).to_owned()
}

/// `name` in lower case, without separators.
fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c| is_blank(c) || is_dash(c) || c == '_' || c == '.', "")
}

fn mode(letters: &str) -> Option<EaseMode> {
    MODES.iter().find(|(word, _)| *word == letters).map(|&(_, mode)| mode)
}

fn jump(text: &str) -> Result<Jump, Error> {
    match letters(text).as_str() {
        "jumpstart" | "start" => Ok(Jump::Start),
        "jumpend" | "end" => Ok(Jump::End),
        "jumpnone" => Ok(Jump::None),
        "jumpboth" => Ok(Jump::Both),
        _ => Err(Error::parse(text, "jump-start, jump-end, jump-none, jump-both, start or end")),
    }
}

fn number(text: &str) -> Result<f32, Error> {
    text.replace(is_dash, "-").parse().map_err(|_| Error::parse(text, "a number"))
}

fn whole_number(text: &str) -> Result<u32, Error> {
    let count = number(text).ok().filter(|&count| count % 1.0 == 0.0);
    let count = count.ok_or_else(|| Error::parse(text, "a whole number"))?;
    Ok(in_range("the number of steps", count, 1.0, super::MAX_STEPS as f32)? as u32)
}
