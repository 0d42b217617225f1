//! Writes the generated half of the C# binding, from the source of the C library.
//! From `bindings/csharp/generator`: `cargo run ../Tweenswarm/Generated`.

mod declarations;
mod interface;
mod names;
mod structs;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use interface::Interface;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("name the folder to write to")?);
    let interface = Interface::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../c/src"))?;
    fs::create_dir_all(&folder)?;
    declarations::write(&interface, &folder.join("Native.cs"))?;
    fs::write(folder.join("Structs.cs"), structs::all(&interface))?;
    Ok(())
}
