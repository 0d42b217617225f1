//! Prints the header. From `bindings/c`: `cargo run -p header > include/tweenswarm.h`.

use std::error::Error;
use std::path::Path;
use std::{env, fs, io, process};

/// The modules that export something, in the order that a reader needs them.
const MODULES: &str = "status library choice value pool event buffer sample play tween_def tween \
                       entity ease curve path follower anchor shot_def shot plan pattern hitbox \
                       target sweep query index payload snapshot";

/// cbindgen would warn of this, which has no bearing on C.
const NOT_IN_JS: &str = r#"#[cfg(not(feature = "js"))]"#;

/// The transparent wrappers that keep the host's input from being used unchecked, and what C sees.
/// cbindgen would make a typedef of each use.
const WRAPPERS: [(&str, &str); 4] =
    [(": In<", ": *const "), (": Out<", ": *mut "), (": Mut<", ": *mut "), (": Raw<", ": ")];

fn unwrapped(line: &str) -> String {
    let mut line = line.to_owned();
    for (wrapper, plain) in WRAPPERS {
        while let Some((before, rest)) = line.split_once(wrapper) {
            line = format!("{before}{plain}{}", rest.replacen('>', "", 1));
        }
    }
    line
}

/// cbindgen types a constant by its literal's suffix. A signed flag makes `flags &= ~FLAG` a
/// conversion that compilers warn of.
fn unsigned(line: String) -> String {
    let is_unsigned = line.starts_with("pub const ") && line.contains(": u32 = ");
    if is_unsigned { line.replace(';', "u32;") } else { line }
}

fn main() -> Result<(), Box<dyn Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut source = String::new();
    for module in MODULES.split_whitespace() {
        let text = fs::read_to_string(here.join(format!("../src/{module}.rs")))?;
        let lines = text.lines().filter(|line| !line.starts_with("//!") && *line != NOT_IN_JS);
        source.extend(lines.map(|line| unsigned(unwrapped(line)) + "\n"));
    }

    let file = env::temp_dir().join(format!("tweenswarm-{}.rs", process::id()));
    let config = cbindgen::Config::from_file(here.join("cbindgen.toml"))?;
    fs::write(&file, source)?;
    let header = cbindgen::Builder::new().with_config(config).with_src(&file).generate();
    fs::remove_file(file)?;
    header?.write(io::stdout());
    Ok(())
}
