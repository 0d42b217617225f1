//! What the names of the C library are in C#.

use std::collections::HashMap;

use heck::{ToPascalCase, ToShoutySnakeCase};
use regex::{Captures, Regex};
use syn::Item;

use crate::interface::Interface;

/// The public name of a C type.
pub fn of_type(name: &str) -> &str {
    match name {
        // UnityEngine has these names, so a script that uses both namespaces would be ambiguous.
        "TwsColorSpace" => "ColorModel",
        "TwsKeyframe" => "CurveKey",
        // Not public: a type argument says the same.
        "TwsType" => name,
        "f32" => "float",
        "f64" => "double",
        "u32" => "uint",
        "u64" => "ulong",
        "i32" => "int",
        "i64" => "long",
        _ => name.strip_prefix("Tws").unwrap_or(name),
    }
}

/// Mentions in comments that no rule translates.
const IRREGULAR: &[(&str, &str)] = &[
    ("TWS_UNSET", "Library.Unset"),
    ("TWS_ENDLESS", "Library.Endless"),
    ("TWS_ALL_LAYERS", "Library.AllLayers"),
    ("TWS_KEYFRAME_TANGENTS", "HasTangents"),
    ("TWS_HIT_GRAZE", "IsGraze"),
    ("TWS_POOL_PAYLOADS", "payloads"),
    ("`scalar`", "first coordinate"),
    ("tws_ease_duration()", "the Duration of its Ease"),
    ("UINT32_MAX", "uint.MaxValue"),
    ("UINT64_MAX", "ulong.MaxValue"),
];

/// Rewrites the C names in documentation comments.
pub struct Glossary {
    constants: HashMap<String, String>,
    mention: Regex,
}

impl Glossary {
    pub fn new(interface: &Interface) -> Self {
        let irregular = IRREGULAR.iter().map(|&(in_c, name)| (in_c.to_owned(), name.to_owned()));
        let mut constants = HashMap::from_iter(irregular);
        for item in &interface.items {
            let Item::Enum(item) = item else { continue };
            let name = item.ident.to_string();
            for variant in item.variants.iter().map(|variant| &variant.ident) {
                let in_c = format!("{name}{variant}").to_shouty_snake_case();
                constants.insert(in_c, format!("{}.{variant}", of_type(&name)));
            }
        }
        let mention = r"TWS_(?<constant>\w+)|tws_[a-z]+_(?<function>\w+)\(\)|`(?<field>[a-z_]+)`|Tws\w+|UINT\d+_MAX";
        Self { constants, mention: Regex::new(mention).expect("the pattern is valid") }
    }

    pub fn translate(&self, line: &str) -> String {
        let in_csharp = |found: &Captures| {
            let member = ["constant", "function", "field"].iter().find_map(|kind| found.name(kind));
            match (self.constants.get(&found[0]), member) {
                (Some(constant), _) => constant.clone(),
                (None, Some(member)) => member.as_str().to_pascal_case(),
                (None, None) => of_type(&found[0]).to_owned(),
            }
        };
        self.mention.replace_all(line, in_csharp).into_owned()
    }
}
