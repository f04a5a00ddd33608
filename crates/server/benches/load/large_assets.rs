//! Generated content, with ten times the spaces and the files of the built-in content.

use std::{fs, path::Path};

use farstep_shared::game::content::Source;
use fastrand::Rng;

/// The built-in content has five spaces, the island included, and about 160 files besides its icons.
const SPACES: u32 = 45;
/// Each is six files.
const VILLAGES_IN_A_SPACE: u32 = 6;

pub fn write(folder: &Path) {
    Source::BuiltIn.files().unwrap().export(folder).unwrap();
    let write = |kind: &str, id: &str, text: String| {
        fs::write(folder.join(format!("{kind}/{id}.toml")), format!("name = '{id}'\n{text}"))
            .unwrap()
    };
    let (mut rng, icon) = (Rng::with_seed(1), "icon = 'icons/air_rune.png'");
    let village = |space, number| format!("village_{space}_{}", number % VILLAGES_IN_A_SPACE);
    for space in 0..SPACES {
        write("spaces", &format!("land_{space}"), format!("seed = {}\nsize = 512", rng.u16(..)));
        for number in 0..VILLAGES_IN_A_SPACE {
            let (id, next) = (village(space, number), village(space, number + 1));
            let angle = std::f32::consts::TAU * number as f32 / VILLAGES_IN_A_SPACE as f32;
            let [x, z] =
                [angle.cos(), angle.sin()].map(|it| (it * (90.0 + 30.0 * rng.f32())).round());
            let at = |east: f32, south: f32| {
                format!("space = 'land_{space}', x = {}, z = {}", x + east, z + south)
            };
            let cottages =
                [-16, 0, 16].map(|x| format!("{{ kind = 'cottage', x = {x}, z = -18 }}"));
            let place = format!(
                "at = {{ {} }}\nclearing = 30\nroads = ['{next}']\nprops = [{}]\n\
                 earthworks = [{{ x = 0, z = 0, radius = 30, blend = 12, height = 6 }}]",
                at(0.0, 0.0),
                cottages.join(", ")
            );
            write("places", &id, place);
            write("destinations", &id, format!("{icon}\narrival = {{ {} }}", at(0.0, 0.0)));
            write("gates", &id, format!("destination = '{next}'\nat = {{ {} }}", at(12.0, 0.0)));
            write("items", &id, format!("{icon}\ndescription = 'A token.'\nhint = 'Hunt.'"));
            write(
                "spells",
                &id,
                format!("{icon}\ndestination = '{id}'\nrunes = {{ law_rune = 1 }}"),
            );
            let monster = format!(
                "model = 'wolf'\nhealth = 10\ndrops = [{{ item = '{id}' }}]\ncamps = [{{ count = 3, {} }}]",
                at(-10.0, 20.0)
            );
            write("monsters", &id, monster);
        }
    }
}
