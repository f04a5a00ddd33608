//! Content at the limit on icons.

use std::path::Path;

use farstep_shared::game::content::Source;

/// The built-in assets, with 7.8 MiB of icons that do not compress.
pub fn write(folder: &Path) {
    Source::BuiltIn.files().unwrap().export(folder).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for number in 0..8 {
        let mut noise = image::RgbaImage::new(505, 505);
        rng.fill(&mut noise);
        noise.save(folder.join(format!("icons/noise_{number}.png"))).unwrap();
        let item = format!(
            "name = 'Noise {number}'\nicon = 'icons/noise_{number}.png'\ndescription = 'Loud.'\nhint = 'None.'"
        );
        std::fs::write(folder.join(format!("items/noise_{number}.toml")), item).unwrap();
    }
}
