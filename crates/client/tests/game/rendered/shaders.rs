//! What lavapipe forgives, and a real GPU does not.

use std::{fs, path::Path};

use farstep_client::game::preferences::Quality;

/// Each shader under this folder, with its text.
fn shaders(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match path.extension() {
            None if path.is_dir() => shaders(&path),
            Some(it) if it == "wgsl" => {
                vec![(path.display().to_string(), fs::read_to_string(path).unwrap())]
            }
            _ => vec![],
        })
        .collect()
}

/// A base that rounds below zero gives NaN, which bloom spreads over the screen.
#[test]
fn every_pow_in_a_shader_has_a_base_that_cannot_be_negative() {
    let shaders = shaders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(shaders.iter().any(|(_, text)| text.contains("pow(")));
    for (path, text) in shaders {
        for call in text.split("pow(").skip(1) {
            assert!(call.starts_with("saturate("), "{path}: pow({}", call.lines().next().unwrap());
        }
    }
}

#[test]
fn only_a_discrete_gpu_starts_at_high_quality() {
    let devices = ["DiscreteGpu", "IntegratedGpu", "VirtualGpu", "Cpu", "Other"];
    let [discrete, others @ ..] = devices.map(Quality::for_device);
    assert_eq!((discrete, others), (Quality::High, [Quality::Low; 4]));
}
