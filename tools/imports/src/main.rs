//! Fails if the crates have a cycle of imports, an import that points up, or a way for the game to use
//! more of the plugin than a host can. Run it from the workspace's root; `docs/architecture.md` has the rules.

mod paths;
mod rules;

use std::{error::Error, fs, path::Path, process::ExitCode};

use paths::{Module, Sources};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut sources = Sources::new();
    for name in ["shared", "server", "client"] {
        let root = Path::new("crates").join(name).join("src");
        read(&root, &vec![format!("farstep_{name}")], &mut sources)?;
    }
    let imports = paths::imports(&sources)?;
    let mut faults = rules::unknown_layers(&sources);
    faults.extend(rules::back_doors(&sources));
    faults.extend(rules::faults(&imports));
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    println!("{} modules, {} imports, {} faults", sources.len(), imports.len(), faults.len());
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read(folder: &Path, module: &Module, sources: &mut Sources) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let inner = [&module[..], &[stem]].concat();
        if path.is_dir() {
            read(&path, &inner, sources)?;
        } else if path.ends_with("lib.rs") {
            sources.insert(module.clone(), fs::read_to_string(path)?);
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("main.rs") {
            sources.insert(inner, fs::read_to_string(path)?);
        }
    }
    Ok(())
}
