use bevy::prelude::*;
use farstep_shared::{
    game::world::{CellId, Intent, Land, QUADS, RUN_SPEED, find_path},
    teleport::{Arrival, Space},
};

use super::*;

#[test]
fn every_place_can_be_reached_on_foot_from_home() {
    let Content { grounds, catalogue, atlas, .. } = content::read(&built_in()).unwrap();
    let ground = grounds.island();
    let arrivals = atlas
        .destinations
        .values()
        .filter(|it| it.space.is_main())
        .map(|it| (&it.name, it.arrival.position.xz()));
    let places = catalogue.places.values().filter(|it| it.space.is_main());
    for (name, goal) in places.map(|it| (&it.name, it.centre)).chain(arrivals) {
        let mut stance: Arrival = catalogue.origins.home.stance();
        // A player clicks again when a long walk stops short.
        for _ in 0..4 {
            let mut intent = Intent::Follow(find_path(ground, stance.position, goal).into());
            while intent != Intent::Stand {
                intent.stride(ground, &mut stance, RUN_SPEED);
                assert_eq!(
                    ground.footing(stance.position).map(|feet| feet.xz()),
                    Ok(stance.position.xz())
                );
            }
        }
        assert!(stance.position.xz().distance(goal) < 0.01, "{name} ends at {}", stance.position);
    }
}

#[test]
fn neighbouring_cells_meet_without_a_seam() {
    let island = content::read(&built_in()).unwrap().grounds.island().land.clone();
    let [west, east] = [-10, -9].map(|x| island.build(CellId { x, z: -11 }));
    assert!((0..=QUADS).all(|z| west.vertex(QUADS, z) == east.vertex(0, z)));
}

#[test]
fn monsters_keep_forty_metres_from_every_arrival_and_station() {
    let Content { atlas, catalogue, .. } = content::read(&built_in()).unwrap();
    // The gate in Haven is meant to show the wisps on the ridge, which attack nobody.
    let ridge = atlas.destinations["aurora_ridge"].arrival.position;
    let mut hunters =
        catalogue.monsters.values().filter(|it| it.aggressive).flat_map(|it| &it.camps);
    assert!(hunters.all(|camp| camp.centre.distance(ridge) > 32.0 + 42.0));
    let arrivals = atlas
        .destinations
        .values()
        .filter(|it| it.space.is_main())
        .map(|it| it.arrival.position)
        .filter(|&it| it != ridge);
    let points = arrivals
        .chain(atlas.stations.iter().map(|station| station.position))
        .chain([catalogue.origins.respawn.position]);
    for point in points {
        // With room for the stride or two that a monster takes before it turns back.
        let ring = (0..36)
            .map(|turn| point.xz() + Vec2::from_angle(turn as f32 * 10_f32.to_radians()) * 42.0);
        let mut camps = catalogue
            .monsters
            .values()
            .flat_map(|monster| &monster.camps)
            .filter(|it| it.space.is_main());
        // In the wilds there is no safe ground, but a monster gives up 32 m from its camp.
        let is_remote = camps.all(|camp| camp.centre.distance(point) > 32.0 + 42.0);
        assert!(
            is_remote || ring.into_iter().all(|edge| catalogue.is_safe(&Space::MAIN, edge)),
            "{point}"
        );
    }
}

/// Saves and other people's content stand on this ground, so only a new place may change it, and only
/// within its own reach.
#[test]
fn the_ground_and_its_wild_props_are_as_first_released() {
    let older = Source::Folder(
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../releases/31c3d93/assets").into(),
    );
    let [island, today] = [older.files().unwrap(), built_in()]
        .map(|files| content::read(&files).unwrap().grounds.island().land.clone());
    let mut text = String::new();
    for cell in CellId::covering(Rect::new(-1000.0, -1000.0, 1000.0, 1000.0)).step_by(7) {
        let corner = |island: &Land| island.cell(cell).unwrap().vertex(5, 9);
        assert!(
            corner(&today) == corner(&island) || cell.distance(Vec2::new(-800.0, -40.0)) < 340.0
        );
        let cell = island.cell(cell).unwrap();
        text += &format!("{:.1}", cell.vertex(5, 9));
        for prop in &cell.props {
            text += &format!(
                "{:?}{:.1}{:.1}",
                prop.kind, prop.transform.translation, prop.transform.scale.x
            );
        }
    }
    assert_eq!(
        farstep_shared::game::secret::Digest::of(text.as_bytes()).to_string(),
        "9b48b93f9e561cf1dbbc3581d8ae6ecb9066ea6711b6f8527788c158f2d9a52c"
    );
}
