//! Finding SVG path data in text as it was copied from a document, a style sheet or a program.
//!
//! Every offset here is in bytes of the whole text, so that an error can point into that.

use std::ops::Range;

use crate::Error;

/// Each opening quote with its closing one.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
/// Line breaks and tabs as XML and string literals spell them, in either case.
const ESCAPED_SPACES: [&str; 9] =
    ["&#9;", "&#10;", "&#13;", "&#x9;", "&#xA;", "&#xD;", "\\t", "\\n", "\\r"];
/// A backslash at the end of a line joins it to the next, in CSS and in most languages.
const LINE_JOINS: [&str; 2] = ["\\\r\n", "\\\n"];

pub(super) fn error_at(text: &str, offset: usize, expected: &'static str) -> Error {
    let (before, after) = text.split_at(offset);
    let found = after.chars().take(12).collect();
    Error::Svg { position: before.chars().count() + 1, found, expected }
}

/// Where the path data is: all of `text`, or what is between the quotes of `"…"` or of CSS's
/// `path(evenodd, "…")`, which a program may have put in quotes again. Any of those can be the value
/// of an attribute, `d=`, or a property, `offset-path:` or `"d":`.
pub(super) fn data_range(text: &str) -> Result<Range<usize>, Error> {
    if after(text, "<").is_some() {
        let start = text.len() - skip_spaces(text).len();
        return Err(error_at(
            text,
            start,
            "only the `d` attribute of a <path>, and not a whole element",
        ));
    }
    let value = after_name(text);
    let start = text.len() - value.unwrap_or(text).len();
    if value.is_none() && after_path(text).is_none() && after_quote(text).is_none() {
        return Ok(0..text.len());
    }
    let inside = quoted_range(text, start..text.len())?;
    if after_path(&text[inside.clone()]).is_some() {
        quoted_range(text, inside)
    } else {
        Ok(inside)
    }
}

/// What is between the quotes of the `"…"` or `path("…")` that fills `range`.
fn quoted_range(text: &str, range: Range<usize>) -> Result<Range<usize>, Error> {
    let error =
        |rest: &str, expected| error_at(text, range.end - skip_spaces(rest).len(), expected);
    let arguments = after_path(&text[range.clone()]);
    let quoted = arguments.map_or(&text[range.clone()], skip_fill_rule);
    let (inside, close) =
        after_quote(quoted).ok_or_else(|| error(quoted, "path data in quotes"))?;
    let (data, mut rest) = inside.split_once(close).ok_or_else(|| error("", "a closing quote"))?;
    if arguments.is_some() {
        rest = after(rest, ")").ok_or_else(|| error(rest, "the `)` that closes `path(`"))?;
    }
    let rest = after(rest, "!").and_then(|rest| after(rest, "important")).unwrap_or(rest);
    let rest = after(rest, ";").or_else(|| after(rest, ",")).unwrap_or(rest);
    if !skip_spaces(rest).is_empty() {
        return Err(error(rest, "nothing more after the quoted path data"));
    }
    let start = range.end - inside.len();
    Ok(start..start + data.len())
}

/// The characters of the data in `range` as `svgtypes` needs them, each with its offset.
///
/// A run of spaces of any kind becomes one plain space. Before a comma it becomes nothing, since
/// `svgtypes` refuses a space between an arc's flag and its comma, which SVG allows.
pub(super) fn plain_characters(
    text: &str,
    range: Range<usize>,
) -> impl Iterator<Item = (usize, char)> {
    let mut rest = &text[range.clone()];
    std::iter::from_fn(move || {
        let (start, mut spaced) = (range.end - rest.len(), false);
        loop {
            if let Some(next) = after_space(rest) {
                (rest, spaced) = (next, true);
            } else if let Some(next) = LINE_JOINS.iter().find_map(|join| rest.strip_prefix(join)) {
                rest = next;
            } else {
                break;
            }
        }
        if spaced && !rest.starts_with(',') {
            return Some((start, ' '));
        }
        let (offset, character) = (range.end - rest.len(), rest.chars().next()?);
        rest = &rest[character.len_utf8()..];
        // Typesetting turns a hyphen into a minus sign or an en dash.
        Some((offset, if matches!(character, '\u{2212}' | '\u{2013}') { '-' } else { character }))
    })
}

/// White space, a byte order mark or a zero-width space.
fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(is_space)
}

/// What follows one space, plain or escaped, at the start of `text`.
fn after_space(text: &str) -> Option<&str> {
    if text.starts_with(['&', '\\']) {
        ESCAPED_SPACES.iter().find_map(|space| after(text, space))
    } else {
        text.strip_prefix(is_space)
    }
}

/// What follows `word`, in either case, if only spaces come before it.
fn after<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = skip_spaces(text).split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// What follows `path(`.
fn after_path(text: &str) -> Option<&str> {
    after(after(text, "path")?, "(")
}

/// What follows an opening quote, and the quote that closes it.
fn after_quote(text: &str) -> Option<(&str, char)> {
    QUOTES.iter().find_map(|&(open, close)| Some((skip_spaces(text).strip_prefix(open)?, close)))
}

/// What follows a name such as `d=`, `android:pathData=`, `offset-path:` or `"d":`.
fn after_name(text: &str) -> Option<&str> {
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    if let Some((inside, close)) = after_quote(text) {
        return after(inside.trim_start_matches(is_in_name).strip_prefix(close)?, ":");
    }
    let rest = skip_spaces(text).trim_start_matches(is_in_name);
    let after_colon = after(rest, ":");
    after(after_colon.map_or(rest, |rest| rest.trim_start_matches(is_in_name)), "=").or(after_colon)
}

/// The fill rule says what is inside a shape, and has no bearing on its outline.
fn skip_fill_rule(arguments: &str) -> &str {
    ["nonzero", "evenodd"]
        .iter()
        .find_map(|rule| after(after(arguments, rule)?, ","))
        .unwrap_or(arguments)
}
