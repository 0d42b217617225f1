//! Which files of the crate use each other's items, read from their text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The segments of a path such as `kernel::phase`.
type Segments = Vec<String>;

/// One file, without its comments and unit tests.
struct Module {
    /// Each name that a `use` brings in, with its path.
    imports: BTreeMap<String, Segments>,
    /// The paths in the rest of the code. A name that is only re-exported is not among them.
    mentions: BTreeSet<Segments>,
}

type Modules = BTreeMap<Segments, Module>;

fn segments(path: &str) -> Segments {
    path.split("::").map(str::trim).filter(|&name| name != "self").map(String::from).collect()
}

/// Writes out `a::{b, c::{d}}` as `a::b, a::c::d`.
fn without_braces(tree: &str) -> String {
    let Some(close) = tree.find('}') else { return tree.into() };
    let open = tree[..close].rfind('{').unwrap();
    let start = tree[..open].rfind(['{', ',']).map_or(0, |before| before + 1);
    let items = tree[open + 1..close].split(',').filter(|item| !item.trim().is_empty());
    let paths: Vec<_> = items.map(|item| format!("{}{item}", &tree[start..open])).collect();
    without_braces(&format!("{}{}{}", &tree[..start], paths.join(","), &tree[close + 1..]))
}

fn parse(text: &str) -> Module {
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let (mut imports, mut body, mut statement) = (BTreeMap::new(), String::new(), String::new());
    for line in text.lines().map(|line| line.split("//").next().unwrap().trim()) {
        let bare = if line.starts_with("pub") { line.split_once(' ').unwrap().1 } else { line };
        if let Some(start) = bare.strip_prefix("use ") {
            statement += start;
        } else if !statement.is_empty() {
            statement += line;
        } else if !bare.starts_with("mod ") {
            // Every second piece is a string.
            line.split('"').step_by(2).for_each(|code| body.extend([code, " "]));
        }
        if let Some(tree) = statement.strip_suffix(';') {
            for item in without_braces(tree).split(',') {
                let (path, alias) = item.split_once(" as ").unwrap_or((item, item));
                imports.insert(segments(alias).pop().unwrap(), segments(path));
            }
            statement.clear();
        }
    }
    let words = body.split(|c: char| !(c.is_alphanumeric() || "_:.".contains(c)));
    // What follows a single dot is a field or a method.
    let paths = words.flat_map(|word| word.split("..")).filter_map(|word| word.split('.').next());
    Module { imports, mentions: paths.map(segments).collect() }
}

fn read(folder: &Path, parent: &[String], modules: &mut Modules) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let mut module = parent.to_vec();
        match path.file_stem().unwrap().to_str().unwrap() {
            "lib" | "mod" => {}
            name => module.push(name.into()),
        }
        if path.is_dir() {
            read(&path, &module, modules);
        } else {
            modules.insert(module, parse(&fs::read_to_string(path).unwrap()));
        }
    }
}

/// The module that defines what `path` names in `module`, through any re-exports. A name that is from another crate,
/// or is not an item, counts as the module's own.
fn definer(modules: &Modules, module: &[String], path: &[String]) -> Segments {
    let [name, rest @ ..] = path else { return module.to_vec() };
    let child = [module, &path[..1]].concat();
    match (name.as_str(), modules[module].imports.get(name)) {
        _ if rest.is_empty() && ["crate", "super"].contains(&name.as_str()) => module.to_vec(),
        ("crate", _) => definer(modules, &[], rest),
        ("super", _) => definer(modules, &module[..module.len() - 1], rest),
        _ if !rest.is_empty() && modules.contains_key(&child) => definer(modules, &child, rest),
        (_, Some(import)) if import[0] != *name => {
            definer(modules, module, &[import, rest].concat())
        }
        _ => module.to_vec(),
    }
}

/// For each file under `root`, by its module's path, the others whose items its code names.
pub fn uses(root: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = Modules::new();
    read(root, &[], &mut modules);
    let of = |(name, module): (&Segments, &Module)| {
        // A lone word that is also the name of a module is a variable.
        let is_item = |path: &&Segments| match (&path[..], module.imports.get(&path[0])) {
            ([_], Some(import)) => !is_module(&modules, name, import),
            _ => true,
        };
        let paths = module.mentions.iter().filter(|path| !path.is_empty()).filter(is_item);
        let used = paths.map(|path| definer(&modules, name, path)).filter(|used| used != name);
        (name.join("::"), used.map(|used| used.join("::")).collect())
    };
    modules.iter().map(of).collect()
}

fn is_module(modules: &Modules, module: &[String], path: &[String]) -> bool {
    let mut whole = definer(modules, module, path);
    whole.extend(path.last().cloned());
    modules.contains_key(&whole)
}
