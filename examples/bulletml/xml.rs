//! From a file to a tree of elements.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, ParsingOptions};

use crate::fault::Fault;

const MAX_BYTES: u64 = 1 << 20;

/// A byte order mark decides the encoding, or else the XML declaration, or else it is UTF-8.
pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {MAX_BYTES} bytes")));
    }
    Ok(declared_encoding(&bytes).unwrap_or(UTF_8).decode(&bytes).0.into_owned())
}

fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let label =
        str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

pub fn parse(text: &str) -> Result<Document<'_>, Fault> {
    // One long entity that is used often expands to gigabytes.
    if let Some(offset) = text.find("<!ENTITY") {
        return Err(Fault::at(offset, "entity declarations are not supported"));
    }
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    Document::parse_with_options(text, options)
        .map_err(|error| Fault::anywhere(format!("malformed XML: {error}")))
}
