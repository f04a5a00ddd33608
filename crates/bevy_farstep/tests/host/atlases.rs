//! Atlases as assets.

use std::fs;

use bevy::state::app::StatesPlugin;
use bevy_farstep::shared::link::LinkPlugin;
use bevy_replicon::prelude::*;
use tempfile::TempDir;

use super::*;

const NORTH: &str = r#"(
    networks: { "ferry": (name: "Ferries", emblem: "boat") },
    icons: { "boat": "boat.png" },
    destinations: { "north": (name: "North", arrival: (position: (0, 0, -90)), networks: ["ferry"]) },
)"#;
const SOUTH: &str = r#"(
    destinations: { "south": (name: "South", arrival: (position: (0, 0, 90), facing: 180), networks: ["ferry"]) },
    stations: [(id: "pier", name: "Pier", network: "ferry", position: (1, 0, 0))],
)"#;

const INSTALLED: &str = "it is installed";

struct Maps {
    stage: Harness,
    seat: Seat,
    folder: TempDir,
    /// How each change has ended: [`INSTALLED`], or its faults.
    verdicts: Receiver<String>,
    files: [Entity; 2],
}

impl Maps {
    fn load(south: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let files =
            [("boat.png", "a boat"), ("north.atlas.ron", NORTH), ("south.atlas.ron", south)];
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
        let mut server = App::new();
        server.add_plugins((MinimalPlugins, StatesPlugin, assets, RepliconPlugins, LinkPlugin));
        let world = server.add_plugins((TeleportPlugin, TeleportServerPlugin)).world_mut();
        let (installed, verdicts) = mpsc::channel();
        let rejected = installed.clone();
        world.add_observer(move |_: On<AtlasesInstalled>| _ = installed.send(INSTALLED.into()));
        world.add_observer(move |it: On<AtlasRejected>| {
            _ = rejected.send(it.faults.iter().map(ToString::to_string).collect());
        });
        let files = ["south.atlas.ron", "north.atlas.ron"].map(|path| {
            let file = AtlasFile(world.resource::<AssetServer>().load(path));
            world.spawn(file).id()
        });
        let mut stage = Harness::new(server);
        let mut client = testing::app();
        client.add_plugins(TransitionPlugin);
        let seat = stage.seat(client);
        let connection = stage.connect(seat);
        stage.load_atlases();
        stage.server.world_mut().spawn(Owner(connection.into()));
        Self { stage, seat, folder, verdicts, files }
    }

    /// Saves a new south, as a designer would, and waits for a verdict that has these words.
    #[track_caller]
    fn edit(&mut self, south: &str, words: &str) {
        self.menu();
        self.verdicts.try_iter().for_each(drop);
        fs::write(self.folder.path().join("south.atlas.ron"), south).unwrap();
        self.stage.server.world().resource::<AssetServer>().reload("south.atlas.ron");
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        // Bevy tries a reload that fails twice, so a verdict on the last edit may still come.
        let mut verdicts = Vec::<String>::new();
        while !verdicts.iter().any(|verdict| verdict.contains(words)) {
            assert!(std::time::Instant::now() < deadline, "`{words}` is not in {verdicts:?}");
            self.stage.step();
            verdicts.extend(self.verdicts.try_iter());
        }
    }

    /// The ferry's destinations, as the client has them.
    fn menu(&mut self) -> Vec<String> {
        self.stage.advance(4 * STEP);
        let registry = self.stage.client(self.seat).world().resource::<Registry>();
        registry.destinations_of(&"ferry".into()).map(|(_, it)| it.name.clone()).collect()
    }
}

#[test]
fn files_add_up_follow_edits_and_leave_with_their_entities() {
    let mut maps = Maps::load(&format!("\u{feff}{}", SOUTH.replace('\n', "\r\n")));
    assert_eq!(maps.menu(), ["North", "South"]);
    let atlas = maps.stage.client(maps.seat).world().resource::<Registry>().atlas();
    assert_eq!((&atlas.icons["boat"][..], atlas.stations.len()), (&b"a boat"[..], 1));
    Registry::insert_network(maps.stage.server.world_mut(), "ferry".into(), Network::new("Barges"));

    maps.edit(&SOUTH.replace("South", "Cape"), INSTALLED);
    Registry::install(maps.stage.server.world_mut(), super::atlas());
    assert_eq!(maps.menu(), ["Cape", "North"]);

    maps.stage.server.world_mut().despawn(maps.files[0]);
    assert_eq!(maps.menu(), ["North"]);
    let stations = &maps.stage.server.world().resource::<Registry>().atlas().stations;
    assert_eq!(*stations, super::atlas().stations);
}

#[test]
fn a_faulty_edit_names_its_cause_and_changes_nothing() {
    let twice = r#"destinations: { "south": (name: "Twin", arrival: (position: (0, 0, 0))),"#;
    let faults = [
        ("(0, 0, 90)", "(0, NaN, 90)", "`south` needs a finite arrival"),
        ("\"south\"", "\"north\"", "`north` is defined twice"),
        ("network: \"ferry\"", "network: \"fery\"", "no atlas defines the network `fery`"),
        ("name: \"South\"", "name: \"South\", icon: \"gull\"", "the icon `gull`"),
        ("facing", "scatter: 3), facing: (a", "south.atlas.ron"),
        ("networks:", "netwroks:", "netwroks"),
        ("facing", "facng", "facng"),
        ("destinations: {", twice, "duplicate key"),
        ("stations:", r#"icons: { "gull": "gull.png" }, stations:"#, "gull.png"),
        ("networks:", "lock_radius: -1, networks:", "a lock radius of 0 or more"),
    ];
    let mut maps = Maps::load(SOUTH);
    for (right, wrong, cause) in faults {
        maps.edit(&SOUTH.replace(right, wrong).replace("\"South\"", "\"Cape\""), cause);
        assert_eq!(maps.menu(), ["North", "South"]);
    }
    maps.edit(&SOUTH.replace("South", "Cape"), INSTALLED);
    assert_eq!(maps.menu(), ["Cape", "North"]);
}

#[test]
fn nothing_is_installed_until_every_file_can_be_read() {
    let mut maps = Maps::load("(");
    assert_eq!(maps.menu(), [""; 0]);
    assert!(maps.verdicts.try_recv().is_ok_and(|verdict| verdict.contains("south.atlas.ron")));
    maps.edit(SOUTH, INSTALLED);
    assert_eq!(maps.menu(), ["North", "South"]);
}

#[test]
fn an_edit_to_a_destinations_asset_moves_it() {
    let mut game = Plain::new();
    let world = game.server();
    let far = world.resource::<Registry>().destination_handle(&"far".into()).unwrap().clone();
    world.resource_mut::<Assets<Destination>>().get_mut(&far).unwrap().arrival.position = -FAR;
    game.stage.advance(4 * STEP);
    let known = game.client().resource::<Registry>().destination(&"far".into()).unwrap();
    assert_eq!(known.arrival.position, -FAR);

    game.travel("far");
    game.stage.advance(seconds(3.0));
    assert_eq!(game.position(), -FAR);
}
