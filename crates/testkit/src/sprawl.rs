//! Content with many more of the things that a menu and a map list.

use farstep_shared::game::content::Source;
use tempfile::TempDir;

/// The built-in assets, with so many more destinations on the spirit trees, called Town 0000 and so on, and a tenth as
/// many more restricted zones.
pub fn assets(destinations: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
    let write =
        |path: String, text: String| std::fs::write(folder.path().join(path), text).unwrap();
    for number in 0..destinations {
        // Every third row is higher than the others.
        let requires =
            if number % 3 == 2 { "requires = { equipped = ['warm_clothing'] }" } else { "" };
        write(
            format!("destinations/town_{number:04}.toml"),
            format!(
                "name = 'Town {number:04}'\nnetwork = 'spirit_tree'\nicon = 'icons/tidewatch.png'\n\
                 arrival = {{ x = 700, z = 520 }}\n{requires}"
            ),
        );
    }
    for number in 0..destinations / 10 {
        let (x, z) = (200 + number % 20 * 10, 100 + number / 20 * 10);
        write(
            format!("zones/plot_{number}.toml"),
            format!(
                "name = 'Plot {number}'\nfrom = {{ x = {x}, z = {z} }}\nto = {{ x = {}, z = {} }}",
                x + 5,
                z + 5
            ),
        );
    }
    folder
}
