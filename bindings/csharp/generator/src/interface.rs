//! The items that the C library exports, picked out of its source.

use std::fs;
use std::path::Path;

use syn::{Attribute, Expr, GenericArgument, Item, Lit, PathArguments, Type};

use crate::Result;

/// Exported items, in the order of their files' names.
pub struct Interface {
    pub items: Vec<Item>,
    /// The types that a host sees only as pointers.
    pub objects: Vec<String>,
}

impl Interface {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            files.push(entry?.path());
        }
        files.retain(|file| file.is_file());
        files.sort();

        let mut interface = Self { items: Vec::new(), objects: Vec::new() };
        for file in files {
            for item in syn::parse_file(&fs::read_to_string(file)?)?.items {
                interface.add(item);
            }
        }
        Ok(interface)
    }

    fn add(&mut self, item: Item) {
        let has_repr = |attrs: &[Attribute]| attrs.iter().any(|attr| attr.path().is_ident("repr"));
        let (name, is_object) = match &item {
            Item::Fn(item) => (&item.sig.ident, false),
            Item::Const(item) => (&item.ident, false),
            Item::Type(item) => (&item.ident, false),
            Item::Union(item) => (&item.ident, false),
            Item::Struct(item) => (&item.ident, !has_repr(&item.attrs)),
            Item::Enum(item) => (&item.ident, !has_repr(&item.attrs)),
            _ => return,
        };
        let name = name.to_string();
        if !name.to_lowercase().starts_with("tws") {
            return;
        }
        if is_object { self.objects.push(name) } else { self.items.push(item) }
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Fn(item) if item.sig.ident == name))
    }
}

/// The name of a type such as `In<f32>`, and its argument.
pub fn parts(of: &Type) -> (String, Option<&Type>) {
    let Type::Path(path) = of else { return (String::new(), None) };
    let last = path.path.segments.last().expect("a path is not empty");
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    };
    match argument {
        Some(GenericArgument::Type(argument)) => (last.ident.to_string(), Some(argument)),
        _ => (last.ident.to_string(), None),
    }
}

/// The text of a line of a documentation comment.
pub fn doc_line(attr: &Attribute) -> Option<String> {
    let pair = attr.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("doc"))?;
    let Expr::Lit(literal) = &pair.value else { return None };
    let Lit::Str(text) = &literal.lit else { return None };
    Some(text.value().trim().to_owned())
}
