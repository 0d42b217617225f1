//! Has the linker write each call and address in as few bytes as it needs, and not always in five.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("wasm") {
        println!("cargo::rustc-link-arg=--compress-relocations");
        println!("cargo::rustc-link-arg=--strip-debug");
    }
}
