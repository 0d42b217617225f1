//! Pasted text, taken apart into a name and its arguments.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A name, with or without arguments in parentheses.
pub(super) struct Call<'t> {
    /// All of it, for errors to quote.
    pub text: &'t str,
    pub name: &'t str,
    /// What is between the parentheses, if there are any.
    pub arguments: Option<&'t str>,
    /// What follows the closing parenthesis.
    pub after: &'t str,
}

impl<'t> Call<'t> {
    /// `text` may be a whole declaration, such as `--pop: ease-in !important;` or `ease: "none",`.
    pub fn new(text: &'t str) -> Result<Self, Error> {
        let text = declared_value(text);
        let Some((name, rest)) = text.split_once('(') else {
            return Ok(Self { text, name: text, arguments: None, after: "" });
        };
        let (arguments, after) =
            rest.split_once(')').ok_or_else(|| Error::parse(text, "a closing parenthesis"))?;
        if let Some(inner) = arguments.find('(') {
            let argument = arguments[..inner].rfind(',').map_or(0, |comma| comma + 1);
            return Err(Error::parse(
                unwrapped(&rest[argument..=arguments.len()]),
                "a plain value: calc(), var() and other calls are not worked out",
            ));
        }
        Ok(Self { text, name, arguments: Some(arguments), after })
    }

    /// Each argument. Empty parentheses hold none.
    pub fn list(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let arguments = self.arguments.filter(|all| !all.chars().all(is_blank));
        arguments.into_iter().flat_map(|all| all.split(',')).map(|it| it.trim_matches(is_blank))
    }

    /// An error about the arguments as a whole.
    pub fn expected(&self, expected: &'static str) -> Error {
        Error::parse(self.arguments.unwrap_or(self.text), expected)
    }

    pub fn check_nothing_follows(&self) -> Result<(), Error> {
        match self.after {
            "" => Ok(()),
            after => Err(Error::parse(after, "nothing after the closing parenthesis")),
        }
    }
}

/// `text` with a space in place of each `/* comment */`.
pub(super) fn without_comments(mut text: &str) -> Result<String, Error> {
    let mut kept = String::new();
    while let Some((before, comment)) = text.split_once("/*") {
        let unclosed = || Error::parse(&text[before.len()..], "*/ at the end of the comment");
        kept.extend([before, " "]);
        text = comment.split_once("*/").ok_or_else(unclosed)?.1;
    }
    Ok(kept + text)
}

/// `text` without the blanks, quotes and closing punctuation round it.
pub(super) fn unwrapped(text: &str) -> &str {
    text.trim_matches(|c: char| is_blank(c) || "\"'`“”‘’;,".contains(c))
}

/// `text` without a `property:` before it or an `!important` after it.
fn declared_value(text: &str) -> &str {
    let is_property = |name| unwrapped(name).chars().all(|c| c.is_alphanumeric() || is_joiner(c));
    let value = match text.split_once(':') {
        Some((name, value)) if !value.starts_with(':') && is_property(name) => value,
        _ => text,
    };
    unwrapped(match value.rsplit_once('!') {
        Some((value, flag)) if unwrapped(flag).eq_ignore_ascii_case("important") => value,
        _ => value,
    })
}

/// White space, and the invisible characters that come along when text is pasted or saved.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}')
}

/// The hyphen, and what word processors turn it into.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn is_joiner(c: char) -> bool {
    is_dash(c) || c == '_'
}

/// `name` in lower case, with a bare dot in place of each `.` or `::` and the spaces beside it.
pub(super) fn dotted(name: &str) -> String {
    let visible = name.to_lowercase().replace(|c: char| is_blank(c) && !c.is_whitespace(), "");
    visible.replace("::", ".").split('.').map(str::trim).collect::<Vec<_>>().join(".")
}

/// `name` in lower case, without separators.
pub(super) fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c| is_blank(c) || is_joiner(c) || c == '.', "")
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, Error> {
    text.replace(is_dash, "-").parse().map_err(|_| Error::parse(text, "a number"))
}

pub(super) fn boolean(text: &str) -> Result<bool, Error> {
    letters(text).parse().map_err(|_| Error::parse(text, "true or false"))
}

/// Prints a number in the fewest digits that read back as it, with an exponent if it is tiny.
pub(super) struct Short<T>(pub T);

impl<T: Copy + Into<f64> + fmt::Display + fmt::LowerExp> fmt::Display for Short<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.into().abs();
        if size > 0.0 && size < 1e-5 { write!(f, "{:e}", self.0) } else { write!(f, "{}", self.0) }
    }
}
