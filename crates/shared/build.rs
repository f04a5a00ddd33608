//! Finds the assets to embed, and rebuilds when they change.

use std::{env, path::PathBuf};

fn main() {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    // `assets` links to the workspace's folder so that `cargo package` takes it along. A checkout
    // without symbolic links has a plain file there.
    let linked = root.join("assets");
    let assets = if linked.is_dir() { linked } else { root.join("../../assets") };
    println!("cargo::rustc-env=FARSTEP_ASSETS={}", assets.display());
    println!("cargo::rerun-if-changed={}", assets.display());
}
