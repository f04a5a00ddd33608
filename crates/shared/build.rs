//! Finds the assets to embed, and rebuilds when they change.

use std::path::Path;

fn main() {
    // `assets` links to the workspace's folder so that `cargo package` takes it along. A checkout
    // without symbolic links has a plain file there.
    let assets = if Path::new("assets").is_dir() { "assets" } else { "../../assets" };
    println!("cargo::rustc-env=BUILT_IN_ASSETS={assets}");
    println!("cargo::rerun-if-changed={assets}");
}
