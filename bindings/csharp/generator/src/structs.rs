//! A public struct round each C struct, with a property for each field. The constructors and flags
//! are in the other, written part of each.

use heck::{ToPascalCase, ToSnakeCase};
use syn::{Field, Item, ItemStruct};

use crate::interface::{Interface, doc_line, parts};
use crate::names::{self, Glossary};

/// Structs whose place is taken by a host's own vectors, or by C# that is not generated.
const REPLACED: &str = "TwsVec2 TwsVec3 TwsVec4 TwsQuat TwsTransform TwsBuffer TwsSampleDef \
                        TwsPathSampleDef TwsPlace TwsHitbox";

/// The objects whose classes take the type of value as an argument.
const GENERIC_OBJECTS: &str = "TwsPath TwsPlan TwsPool";

/// Structs and fields whose setters also set a flag, to tell the library that they were set on purpose.
const GIVEN_BY: [(&str, &str, &str); 3] = [
    ("TwsFollowerDef", "laps", "TWS_LAPS_GIVEN"),
    ("TwsTweenDef", "laps", "TWS_LAPS_GIVEN"),
    ("TwsTweenDef", "wave_cycles", "TWS_CYCLES_GIVEN"),
];

/// What a field is to a user of C#.
enum Property {
    /// The struct's size, its flags, a count and so on.
    Hidden,
    /// A number or an enum of this type.
    Plain(String),
    /// A `T`, which is stored as this C type.
    Value(String),
    Rotation,
    Place,
    /// A struct of this type, round a C struct.
    Wrapped(String),
    /// An optional definition of this type, and its C type.
    Definition(String, String),
    /// A reference to this class.
    Object(String),
    Text,
    /// An array of this type, and the field that has its length.
    Array(String, String),
}

fn name_of(field: &Field) -> String {
    field.ident.as_ref().expect("C structs have named fields").to_string()
}

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn classify(interface: &Interface, field: &Field, next: Option<&Field>) -> Property {
    let (outer, inner) = parts(&field.ty);
    let name = inner.map_or(outer.clone(), |inner| parts(inner).0);
    let public = names::of_type(&name).to_owned();
    match (outer.as_str(), name.as_str()) {
        (_, "u32") if is_listed("size flags reserved", &name_of(field)) => Property::Hidden,
        (_, "usize" | "TwsType") => Property::Hidden,
        ("In", "c_char") => Property::Text,
        ("In", _) if is_listed(GENERIC_OBJECTS, &name) => Property::Object(public + "<T>"),
        ("In", _) if interface.objects.contains(&name) => Property::Object(public),
        ("In", _) if name.ends_with("Def") => Property::Definition(public, name),
        ("In", _) => {
            // A path's points are packed floats in C, but are counted as vectors.
            let element = if name_of(field) == "points" { "T".to_owned() } else { public };
            Property::Array(element, name_of(next.expect("a count follows each array")))
        }
        (_, "TwsValue" | "TwsVec3") => Property::Value(name),
        (_, "TwsQuat") => Property::Rotation,
        (_, "TwsPlace") => Property::Place,
        (_, "TwsHitbox" | "TwsPayload") => Property::Wrapped(public),
        _ => Property::Plain(public),
    }
}

/// One struct, as it is being written.
struct Wrapper {
    /// Its name in C.
    raw: String,
    /// Statements that come before any use of `raw`.
    init: &'static str,
    is_input: bool,
    is_generic: bool,
    members: Vec<String>,
    /// Statements that fill in the pointers of `def`.
    pointers: Vec<String>,
}

impl Wrapper {
    fn add(&mut self, field: &str, property: Property) {
        let name = field.to_pascal_case();
        let flag = GIVEN_BY.iter().find(|&&(raw, given, _)| raw == self.raw && given == field);
        let mark = flag.map_or(String::new(), |(.., flag)| format!("; Set(Native.{flag}, true)"));
        let field = format!("@{field}");
        self.is_generic |= matches!(&property, Property::Value(_))
            || matches!(&property, Property::Object(class) if class.ends_with("<T>"))
            || matches!(&property, Property::Array(element, _) if element == "T");
        let raw = format!("raw.{field}");
        let member = match property {
            Property::Hidden => return,
            Property::Plain(of) => {
                self.accessors(&of, &name, &raw, &format!("{raw} = value{mark}"))
            }
            Property::Value(stored) => {
                let set = format!("{raw} = Values<T>.Store<{stored}>(value)");
                self.accessors("T", &name, &format!("Values<T>.Load({raw})"), &set)
            }
            Property::Rotation => {
                let (get, set) = (format!("{raw}.Load()"), format!("{raw} = new TwsQuat(value)"));
                self.accessors("System.Numerics.Quaternion", &name, &get, &set)
            }
            Property::Place => {
                let (get, set) =
                    (format!("new Place<T>({raw})"), format!("{raw} = value.ToNative()"));
                self.accessors("Place<T>", &name, &get, &set)
            }
            Property::Wrapped(of) => {
                let (get, set) =
                    (format!("new {of} {{ raw = {raw} }}"), format!("{raw} = value.raw"));
                self.accessors(&of, &name, &get, &set)
            }
            Property::Definition(of, stored) => {
                let copy = format!("({stored}*)call.CopyOne({name}.Value.ToNative(call))");
                self.pointers.push(format!("if ({name}.HasValue) def.{field} = {copy};"));
                format!("public {of}<T>? {name} {{ get; set; }}")
            }
            Property::Object(class) => {
                self.pointers.push(format!("def.{field} = call.Read({name});"));
                format!("public {class} {name} {{ get; set; }}")
            }
            Property::Text => {
                self.pointers.push(format!("def.{field} = call.Copy({name});"));
                format!("public string {name} {{ get; set; }}")
            }
            Property::Array(element, count) => {
                let copy = format!("call.Copy({name}, out def.{count})");
                self.pointers.push(format!("*(void**)&def.{field} = {copy};"));
                format!("public {element}[] {name} {{ get; set; }}")
            }
        };
        self.members.push(member);
    }

    fn accessors(&self, of: &str, name: &str, get: &str, set: &str) -> String {
        let init = self.init;
        if self.is_input {
            format!("public {of} {name} {{ get {{ {init}return {get}; }} set {{ {init}{set}; }} }}")
        } else {
            format!("public {of} {name} => {get};")
        }
    }
}

fn wrap(interface: &Interface, glossary: &Glossary, item: &ItemStruct) -> String {
    let raw = item.ident.to_string();
    let init = format!("{}_init", raw.to_snake_case());
    let has_defaults = interface.has_function(&init);
    let mut wrapper = Wrapper {
        raw: raw.to_string(),
        init: if has_defaults { "Init(); " } else { "" },
        is_input: !["Info", "Event", "Hit", "Found"].iter().any(|ending| raw.ends_with(ending)),
        is_generic: false,
        members: vec![format!("internal {raw} raw;")],
        pointers: Vec::new(),
    };

    let fields = Vec::from_iter(&item.fields);
    for (index, field) in fields.iter().enumerate() {
        let property = classify(interface, field, fields.get(index + 1).copied());
        if matches!(property, Property::Hidden) {
            continue;
        }
        wrapper.members.push(String::new());
        let doc = Vec::from_iter(field.attrs.iter().filter_map(doc_line)).join(" ");
        if !doc.is_empty() {
            let doc = glossary.translate(&doc).replace('&', "&amp;").replace('<', "&lt;");
            wrapper.members.push(format!("/// <summary>{doc}</summary>"));
        }
        wrapper.add(&name_of(field), property);
    }

    let Wrapper { init: first, is_input, is_generic, mut members, pointers, .. } = wrapper;
    if fields.iter().any(|field| name_of(field) == "flags") {
        members.push("\nbool Has(uint flag) => (raw.flags & flag) != 0;".to_owned());
        if is_input {
            let set = "raw.flags = on ? raw.flags | flag : raw.flags & ~flag;";
            members.push(format!("\nvoid Set(uint flag, bool on) {{ {first}{set} }}"));
        }
    }
    if has_defaults {
        let pointers = String::from_iter(pointers.iter().map(|line| format!("    {line}\n")));
        members.push(format!(
            "
// A struct starts as zeros, which stand for the defaults until it is first used.
void Init()
{{
    if (raw.size != 0) return;
    {raw} def;
    Library.Check(Native.{init}(&def, (UIntPtr)sizeof({raw})));
    raw = def;
}}

internal {raw} ToNative(Call call)
{{
    Init();
    var def = raw;
{pointers}    return def;
}}"
        ));
    }
    let indented = |line: &str| format!("        {line}").trim_end().to_owned() + "\n";
    let body = String::from_iter(members.join("\n").lines().map(indented));
    let generic = if is_generic { "<T> where T : struct" } else { "" };
    let name = names::of_type(&raw);
    format!("    public unsafe partial struct {name}{generic}\n    {{\n{body}    }}\n")
}

pub fn all(interface: &Interface) -> String {
    let glossary = Glossary::new(interface);
    let structs = interface.items.iter().filter_map(|item| match item {
        Item::Struct(item) if !is_listed(REPLACED, &item.ident.to_string()) => {
            Some(wrap(interface, &glossary, item))
        }
        _ => None,
    });
    format!(
        "// <auto-generated>
// To update this, in bindings/csharp/generator: cargo run ../Tweenswarm/Generated
// </auto-generated>
using System;

// The compiler cannot see that the library writes the events, the hits and so on.
#pragma warning disable 649

namespace Tweenswarm
{{
{}}}
",
        Vec::from_iter(structs).join("\n")
    )
}
