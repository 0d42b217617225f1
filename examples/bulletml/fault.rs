//! What is wrong with a file, and where.

/// A byte offset in the file's text.
pub type Offset = usize;

pub struct Fault {
    at: Option<Offset>,
    cause: String,
}

impl Fault {
    pub fn at(offset: Offset, cause: impl Into<String>) -> Self {
        Self { at: Some(offset), cause: cause.into() }
    }

    /// For a cause that has no one place, or that names its own.
    pub fn anywhere(cause: impl Into<String>) -> Self {
        Self { at: None, cause: cause.into() }
    }

    /// `file:line:column: cause`, where `text` is the file's.
    pub fn describe(&self, file: &str, text: &str) -> String {
        let Some(offset) = self.at else { return format!("{file}: {}", self.cause) };
        let before = &text[..offset];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{file}:{line}:{column}: {}", self.cause)
    }
}

impl From<tweenswarm::Error> for Fault {
    fn from(error: tweenswarm::Error) -> Self {
        Self::anywhere(error.to_string())
    }
}
