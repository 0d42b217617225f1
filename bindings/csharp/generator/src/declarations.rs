//! The functions, structs, enums and constants of the C library, as csbindgen declares them.

use std::path::Path;
use std::{env, fs, process};

use quote::{ToTokens, format_ident};
use regex::Regex;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, Type, parse_quote};

use crate::Result;
use crate::interface::{Interface, doc_line, parts};
use crate::names::{self, Glossary};

/// Rewrites items in the plain Rust that csbindgen reads.
struct Simplify<'a> {
    objects: &'a [String],
    enums: Vec<String>,
    glossary: Glossary,
}

impl VisitMut for Simplify<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        // An enum keeps each kind of handle apart from other numbers, and is passed as a number is.
        if let Some(name) = handle_name(item) {
            let Item::Type(alias) = &item else { return };
            let attrs = &alias.attrs;
            *item =
                parse_quote!(#(#attrs)* #[repr(u64)] pub enum #name { #[doc = "Null."] None = 0 });
        }
        if let Item::Enum(item) = item {
            item.ident = format_ident!("{}", names::of_type(&item.ident.to_string()));
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn visit_type_mut(&mut self, of: &mut Type) {
        visit_mut::visit_type_mut(self, of);
        let (name, argument) = parts(of);
        *of = match (name.as_str(), argument) {
            ("In", Some(target)) => parse_quote!(*const #target),
            ("Out" | "Mut", Some(target)) => parse_quote!(*mut #target),
            ("Raw", Some(choice)) => choice.clone(),
            _ if self.objects.contains(&name) => parse_quote!(c_void),
            _ if self.enums.contains(&name) => {
                Type::Verbatim(format_ident!("{}", names::of_type(&name)).into_token_stream())
            }
            _ => return,
        };
    }

    fn visit_attribute_mut(&mut self, attr: &mut Attribute) {
        if let Some(line) = doc_line(attr).map(|line| self.glossary.translate(&line)) {
            *attr = parse_quote!(#[doc = #line]);
        }
    }
}

fn handle_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Type(alias) if parts(&alias.ty).0 == "u64" => Some(&alias.ident),
        _ => None,
    }
}

pub fn write(interface: &Interface, to: &Path) -> Result<()> {
    let enums = interface.items.iter().filter_map(|item| match item {
        Item::Enum(item) => Some(item.ident.to_string()),
        _ => handle_name(item).map(ToString::to_string),
    });
    let mut simplify = Simplify {
        objects: &interface.objects,
        enums: enums.collect(),
        glossary: Glossary::new(interface),
    };
    let mut source = syn::File { shebang: None, attrs: Vec::new(), items: interface.items.clone() };
    simplify.visit_file_mut(&mut source);

    let file = env::temp_dir().join(format!("tweenswarm-{}.rs", process::id()));
    fs::write(&file, source.into_token_stream().to_string())?;
    let written = csbindgen::Builder::default()
        .input_extern_file(&file)
        .csharp_namespace("Tweenswarm")
        .csharp_class_name("Native")
        .csharp_dll_name("tweenswarm")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(false)
        .csharp_use_nint_types(false)
        .csharp_generate_const_filter(|_| true)
        .generate_csharp_file(to);
    fs::remove_file(file)?;
    written?;
    Ok(fs::write(to, publish_enums(&fs::read_to_string(to)?)?)?)
}

/// csbindgen gives everything one accessibility. Only the enums are safe to use as they are, so they
/// become public, and only they keep their comments.
fn publish_enums(code: &str) -> Result<String> {
    let enums = code.find("    internal enum ").ok_or("csbindgen wrote no enum")?;
    let enums = code[..enums].rfind("\n\n").ok_or("nothing comes before the enums")?;
    let internals = Regex::new(r"(?m)^ *///.*\n")?.replace_all(&code[..enums], "");
    let enums = code[enums..].replace("internal enum", "public enum");
    let code = internals.into_owned() + &enums.replace("public enum Tws", "internal enum Tws");
    // mcs warns of the numbers of warnings that it does not know.
    Ok(Regex::new(r"(?m)^#pragma .*\n")?.replace_all(&code, "").into_owned())
}
