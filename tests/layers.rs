//! Modules and files depend one way, and `chain`, which is compiled here too, only on the public API.

use std::fs;

pub use tweenswarm::{
    Backend, Ease, Effect, Error, Event, EventKind, Follower, Handle, IntoValue, Motion, Path,
    Pool, Quat, Repeat, Seconds, Spatial, TICKS_PER_SECOND, Transform, Tween, Tweens, Value, Vec2,
    Vec3, Vec4, Vector, limits,
};

#[path = "../src/chain/mod.rs"]
pub mod chain;
#[path = "layers/imports.rs"]
mod imports;

#[test]
fn chains_need_nothing_that_another_front_end_lacks() {
    let level = chain::Property::field(&|levels: &mut Vec<f32>, id| levels.get_mut(id));
    let (mut levels, mut tweens) = (vec![0.0], chain::Chains::new());
    chain::tween(0).by(1.0, level, 8.0).repeat_forever().start(&mut tweens).unwrap();
    tweens.step(2.5, &mut levels).unwrap();
    assert_eq!(levels, [20.0]);
}

/// The code of a module, without its comments.
fn code(module: &str) -> String {
    let path = format!("{}/src/{module}", env!("CARGO_MANIFEST_DIR"));
    let Ok(entries) = fs::read_dir(&path) else {
        let text = fs::read_to_string(path + ".rs").unwrap();
        return text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    };
    let stems = entries.map(|entry| entry.unwrap().path().file_stem().unwrap().to_owned());
    stems.map(|stem| code(&format!("{module}/{}", stem.display()))).collect()
}

/// The names that the paths after `prefix` start with.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let words = |text: &'a str| text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => words(list.split('}').next().unwrap()).collect(),
        None => vec![words(rest).next().unwrap()],
    };
    code.split(prefix).skip(1).flat_map(names).filter(|name| !name.is_empty()).collect()
}

#[test]
fn each_module_uses_only_those_that_the_root_lists_before_it() {
    let root = code("lib");
    let modules = names_after(&root, "mod ");
    assert!(modules.len() > 10);
    for (rank, module) in modules.iter().enumerate() {
        let code = code(module);
        for later in &modules[rank + 1..] {
            let exports = names_after(&root, &format!("pub use {later}::"));
            for name in names_after(&code, "crate::") {
                assert!(name != *later && !exports.contains(&name), "`{module}` uses `{name}`");
            }
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut uses = imports::uses(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref());
    // An item by way of a re-export, and a function by way of its module.
    assert!(uses["pool::step"].contains("pool::event"));
    assert!(uses["kernel::pose"].contains("kernel::wave"));

    // Files at either end of the chain of uses are dropped, until only those on a circle, or between two, are left.
    loop {
        let left = uses.clone();
        uses.retain(|file, used| {
            used.retain(|other| left.contains_key(other));
            !used.is_empty() && left.values().any(|used| used.contains(file))
        });
        if uses == left {
            break;
        }
    }
    assert!(uses.is_empty(), "{uses:#?}");
}
