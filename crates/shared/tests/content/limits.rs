//! The limits on all the content together, and what a file that nothing uses costs.

use std::{fs, io::Cursor};

use serde_json::Value;
use tempfile::TempDir;

use super::{
    glb::{Glb, YARD, block},
    *,
};

/// A yard with one model for each of these counts of blocks.
fn with_models(blocks: &[usize]) -> Result<Content, Faults> {
    let mut files = built_in();
    let mut props = String::new();
    for (number, &count) in blocks.iter().enumerate() {
        let objects: Value = vec![block("decor", [0.0; 3], [1.0; 3]); count].into();
        files.insert(&format!("models/m{number}.glb"), Glb::of(objects).bytes());
        props += &format!("{{ kind = 'm{number}', x = 0, z = 0 }},");
    }
    files.insert(
        "models/thing.glb",
        Glb::of(vec![block("decor", [0.0; 3], [1.0; 3])].into()).bytes(),
    );
    files.insert("places/yard.toml", YARD.replace("props = [", &format!("props = [{props}")));
    content::read(&files)
}

#[test]
fn the_limits_on_the_models_in_use_hold_exactly() {
    // With the yard's own, these are 41,666 blocks of 12 triangles: 8 short of the limit.
    let most = [vec![1666; 25], vec![15]].concat();
    assert!(with_models(&most).is_ok());
    let one_more = [vec![1666; 25], vec![16]].concat();
    assert!(only_fault(with_models(&one_more)).message.contains("500000 triangles"));

    assert!(with_models(&[1; 255]).is_ok());
    for count in [256, 260] {
        assert!(only_fault(with_models(&vec![1; count])).message.contains("256 files"));
    }
}

#[test]
fn the_limit_on_the_icons_pixels_holds_exactly() {
    let png = |width, height| {
        let mut bytes = Cursor::new(Vec::new());
        image::GrayImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let pixels = |icon: &Vec<u8>| image::load_from_memory(icon).map(|it| it.width() * it.height());
    let icons = content::read(&built_in()).unwrap().atlas.icons;
    let spare = (1 << 20) - icons.values().map(|icon| pixels(icon).unwrap()).sum::<u32>();
    let (mut files, large) = (built_in(), png(1024, 1024));
    let mut add = |name: &str, png: Vec<u8>| {
        files.insert(&format!("icons/{name}.png"), png);
        let skill = format!("name = '{name}'\nicon = 'icons/{name}.png'");
        files.insert(&format!("skills/{name}.toml"), skill);
        files.clone()
    };
    (0..255).for_each(|number| _ = add(&format!("large{number}"), large.clone()));
    add("rest", png(1024, spare / 1024 - 1));

    assert!(content::read(&add("last", png(1024, 1))).is_ok());
    let fault = only_fault(content::read(&add("last", png(1024, 2))));
    assert!(fault.file == "icons" && fault.message.contains("256 megapixels"), "{fault}");
}

#[test]
fn a_file_that_nothing_uses_is_not_read() {
    let folder = TempDir::new().unwrap();
    built_in().export(folder.path()).unwrap();
    fs::create_dir(folder.path().join("models")).unwrap();
    let unused = ["icons/spare.png", "models/spare.glb"];
    unused.iter().for_each(|path| fs::write(folder.path().join(path), "before").unwrap());
    let source = Source::Folder(folder.path().into());
    assert!(source.load().unwrap().warnings.is_empty());

    let files = source.files().unwrap();
    assert!(content::survey(&files).faults.to_string().contains("models/spare.glb"));

    // Had their bytes been kept, these would not be the ones that are seen now.
    unused.iter().for_each(|path| fs::write(folder.path().join(path), "after").unwrap());
    let seen = files.iter().filter(|(path, _)| unused.contains(path)).map(|(_, bytes)| bytes);
    assert_eq!(seen.collect::<Vec<_>>(), [b"after"; 2]);
}
