//! Films the real client for the manual, one step of the game to a frame, so that a software
//! renderer gives the same pictures as a GPU. `scripts/film` runs it.

#[path = "../tests/game"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod rig {
    pub mod client;
    pub mod harness;
    pub mod theatre;
}

use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;
use farstep_client::game::{play::player::GiveOrder, preferences::Quality, session::Leave};
use farstep_shared::{
    game::protocol::orders::Order,
    teleport::{Journey, MoveTrigger},
};
use rig::{harness::*, theatre::Theatre};

#[derive(Parser)]
struct Options {
    subject: Subject,
    /// Where the PNG files go
    folder: PathBuf,
    #[arg(default_value_t = 1280)]
    width: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// One picture of a home cast
    Portal,
    /// Every frame of a home teleport
    Teleport,
    /// Every frame of a walk through the gate in Haven
    Gate,
    /// Every frame of a gate that is opened, used by another player, and closes
    OpenedGate,
    /// Every frame of two players in two worlds who change places through a gate, as each sees it
    Worlds,
    /// Each town and each space
    Places,
    /// Each route at four moments, from its request to its cover
    Routes,
    /// Each panel, menu and map
    Panels,
}

struct Film {
    theatre: Theatre,
    folder: PathBuf,
    frames: u32,
}

impl Film {
    /// Shoots the next so many frames.
    fn roll(&mut self, name: &str, frames: u32) {
        self.theatre.draw(true);
        for _ in 0..frames {
            self.theatre.step();
            self.theatre
                .picture()
                .save(self.folder.join(format!("{name}-{:03}.png", self.frames)))
                .unwrap();
            self.frames += 1;
        }
    }

    fn shoot(&mut self, name: &str) {
        self.theatre.draw(true);
        self.theatre.advance(2 * STEP);
        self.theatre.picture().save(self.folder.join(name).with_extension("png")).unwrap();
        self.theatre.draw(false);
    }

    fn go(&mut self, destination: &str) {
        let ada = self.theatre.ada;
        self.theatre.op(&format!("send ada {destination}"));
        self.theatre.settle(ada);
    }
}

fn main() {
    let Options { subject, folder, width } = Options::parse();
    let size = UVec2::new(width, width * 9 / 16);
    if let Subject::Worlds = subject {
        return (0..2).for_each(|side| worlds(side, folder.clone(), size));
    }
    let settings: &[&str] = match subject {
        Subject::Teleport => &["home.cast=3s"],
        Subject::OpenedGate => &["gate.lifetime=4s"],
        Subject::Routes => &["home.cooldown=0s", "return.cooldown=0s", "world.cooldown=0s"],
        _ => &[],
    };
    let mut theatre = Theatre::new(settings, size, Quality::High);
    for line in [
        "skill ada magic 45",
        "give ada sun_sigil 1",
        "give ada fur_cloak 1",
        "quest ada keepers_errand",
        "give ada sky_key 1",
        "give ada warden_seal 3",
    ] {
        theatre.submit(line);
    }
    theatre.draw(false);
    let mut film = Film { theatre, folder, frames: 0 };
    match subject {
        Subject::Portal => portal(&mut film),
        Subject::Teleport => teleport(&mut film),
        Subject::Gate => gate(&mut film),
        Subject::OpenedGate => opened_gate(&mut film),
        Subject::Worlds => unreachable!("it has a game of its own"),
        Subject::Places => places(&mut film),
        Subject::Routes => routes(&mut film),
        Subject::Panels => panels(&mut film),
    }
}

fn portal(film: &mut Film) {
    let ada = film.theatre.ada;
    film.go("elderwood");
    // Particles start only in a frame that is drawn.
    film.theatre.draw(true);
    film.theatre.begin(ada, "home");
    film.theatre.advance(4 * STEP);
    film.theatre.draw(false);
    film.theatre.advance(seconds(7.5));
    film.shoot("portal");
}

fn teleport(film: &mut Film) {
    let ada = film.theatre.ada;
    film.go("tidewatch");
    film.theatre.draw(true);
    film.theatre.step();
    film.roll("teleport", 6);
    film.theatre.say(ada, "home");
    film.roll("teleport", 99);
}

fn gate(film: &mut Film) {
    let ada = film.theatre.ada;
    let bob = film.theatre.join_at("Bob", Vec2::new(-797.0, -44.0));
    [ada, bob].into_iter().for_each(|player| film.theatre.say(player, "equip wolf_pup"));
    film.theatre.advance(seconds(2.0));
    film.theatre.say(bob, "walk -802 -46");
    film.roll("gate", 10);
    let way = CONTENT.catalogue.gates["haven_gate"].at.position.xz() - GROVE;
    film.theatre.client().trigger(GiveOrder(Order::Steer(way.normalize())));
    film.roll("gate", 62);
}

fn opened_gate(film: &mut Film) {
    let ada = film.theatre.ada;
    film.go("aurora_ridge");
    film.theatre.say(ada, "walk -800 -43");
    let bob = film.theatre.join_at("Bob", Vec2::new(-802.0, -43.0));
    film.theatre.say(bob, "equip wolf_pup");
    film.theatre.say(ada, "gate tidewatch");
    film.roll("opened", 40);
    film.theatre.say(bob, "enter opened/1");
    film.roll("opened", 60);
}

/// The player who is drawn for takes this side of the pair of gates, and another takes the other.
fn worlds(side: usize, folder: PathBuf, size: UVec2) {
    let sides = [("east", "haven_gate", "haven_gate"), ("west", "aurora_ridge", "aurora_gate")];
    let mut content = REALM_CONTENT.clone();
    content.atlas.destinations.get_mut("haven_gate").unwrap().world = Some("east".into());
    let mut game = Game::realm(&["east", "west"], &[], 1);
    for (world, ..) in sides {
        game.host(world).content = content.clone();
        game.start_world(world);
    }
    game.advance(seconds(2.0));
    let names = ["Ada", "Bob"];
    let mut theatre = Theatre::starring(names[side], game, content, size, Quality::High);
    theatre.draw(false);
    let mut players = [theatre.ada, theatre.at("east").join(names[1 - side])];
    players.rotate_left(side);
    let spot = |gate: &str, right: f32, ahead: f32| {
        let at = Transform::from(CONTENT.catalogue.gates[gate].at);
        at.transform_point(Vec3::new(right, 0.0, -ahead)).xz()
    };
    let looks = ["dress red tan plumed", "dress teal fair pointed"];
    for ((player, (world, _, gate)), look) in players.into_iter().zip(sides).zip(looks) {
        theatre.say(player, look);
        theatre.advance(seconds(0.5));
        if world == "west" {
            theatre.travel(player, "world west");
        }
        // A landing turns the camera the way that the character faces.
        theatre.at(world).place(player, spot(gate, 0.9, 8.0));
        let Vec2 { x, y } = spot(gate, 0.9, 6.0);
        theatre.say(player, &format!("walk {x} {y}"));
        theatre.advance(seconds(1.0));
        theatre.place(player, spot(gate, 0.9, 5.0));
    }
    theatre.advance(seconds(8.0));

    let (name, ada) = (sides[side].0, theatre.ada);
    let mut film = Film { theatre, folder, frames: 0 };
    for (right, ahead, frames) in [(-0.9, 4.0, 16), (0.9, 3.0, 20)] {
        for (player, (.., gate)) in players.into_iter().zip(sides) {
            let Vec2 { x, y } = spot(gate, right, ahead);
            film.theatre.say(player, &format!("walk {x} {y}"));
        }
        film.roll(name, frames);
    }
    for (player, (.., gate)) in players.into_iter().zip(sides) {
        film.theatre.say(player, &format!("enter {gate}"));
    }
    film.roll(name, 36);
    assert_eq!(film.theatre.world_of(ada), Some(sides[1 - side].0));
}

fn places(film: &mut Film) {
    let ada = film.theatre.ada;
    film.theatre.step();
    film.theatre.say(ada, "equip fur_cloak");
    film.theatre.advance(ticks(1));
    let towns = ["tidewatch", "elderwood", "frostpeak", "emberfall", "sunscar", "hollow_gate"];
    for id in towns.into_iter().chain(["aurora_ridge", "inn", "vault", "skyreach"]) {
        film.go(id);
        film.shoot(id);
    }
    film.theatre.say(ada, "home");
    film.theatre.settle(ada);
    film.shoot("home");
    film.theatre.op("place ada 0 -650");
    film.theatre.settle(ada);
    film.shoot("hollow");
    film.theatre.op("kill ada");
    film.theatre.settle(ada);
    film.shoot("shrine");
}

fn routes(film: &mut Film) {
    let ada = film.theatre.ada;
    let bob = film.theatre.join_at("Bob", HOME);
    film.theatre.form_party(&[ada, bob]);
    for line in ["give ada haven_tablet 2", "give ada air_rune 99", "place ada 166 -142"] {
        film.theatre.op(line);
    }
    film.theatre.settle(ada);
    film.theatre.say(ada, "mark Here");
    film.theatre.advance(ticks(1));
    let ways = [
        ("home", "elderwood", "home"),
        ("spell", "elderwood", "cast tidewatch"),
        ("tree", "elderwood", "travel elderwood_tree tidewatch"),
        ("obelisk", "haven_obelisk", "travel haven_obelisk sunscar"),
        ("waystone", "haven_stone", "travel haven_stone lark_stone"),
        ("return", "elderwood", "back"),
        ("recall", "elderwood", "recall Here"),
        ("visit", "elderwood", "visit Bob"),
        ("item", "elderwood", "use haven_tablet"),
        ("lead", "elderwood", "lead tidewatch"),
        ("gate", "haven_gate", "enter haven_gate"),
        ("blink", "elderwood", "blink -660 564.5"),
        ("respawn", "elderwood", "stop"),
        ("world", "elderwood", "world west"),
    ];
    for (row, (name, from, command)) in ways.into_iter().enumerate() {
        if name == "world" {
            film.theatre.become_a_realm(&["east", "west"]);
            film.theatre.at("east").rejoin(ada);
        }
        film.theatre.advance(seconds(8.0));
        if name == "return" {
            film.go("tidewatch");
            film.theatre.say(ada, "cast elderwood");
            film.theatre.settle(ada);
        } else {
            film.go(from);
        }
        // The cover goes with the HUD, so that a departure shows as it does to a bystander.
        film.theatre.hide::<(With<Node>, Without<ChildOf>)>();
        let feet = film.theatre.get::<Transform>(ada).translation;
        let eye = Transform::from_translation(feet + Vec3::new(6.6, 4.6, 1.8));
        film.theatre.look_from(Some(eye.looking_at(feet + Vec3::Y * 1.3, Vec3::Y)));
        match name {
            "respawn" => _ = film.theatre.op("kill ada"),
            "visit" => {
                film.theatre.offer(ada, "visit", bob);
                film.theatre.say(bob, "accept ada");
            }
            _ => film.theatre.say(ada, command),
        }
        let length = match name {
            "blink" => 6 * STEP,
            _ => {
                film.theatre.until(name, |game| game.phase(ada).is_some());
                let route = film.theatre.get::<Journey>(ada).route().clone();
                match route.trigger {
                    MoveTrigger::Clock => route.cast + route.flight - 2 * STEP,
                    MoveTrigger::Ready => route.flight + route.fade_out,
                }
            }
        };
        let steps = length.div_duration_f32(STEP) as usize;
        let moments = [0.25, 0.5, 0.75, 0.97].map(|share| (share * steps as f32).round() as usize);
        for step in 1..=steps {
            // Particles move only in frames that are drawn.
            film.theatre.draw(step < 4 || moments.iter().any(|it| (step..step + 3).contains(it)));
            film.theatre.step();
            for (column, _) in moments.iter().enumerate().filter(|(_, it)| **it == step) {
                film.theatre
                    .picture()
                    .save(film.folder.join(format!("{row:02}-{column}-{name}.png")))
                    .unwrap();
            }
        }
        film.theatre.draw(false);
        film.theatre.look_from(None);
        film.theatre.settle(ada);
    }
}

fn panels(film: &mut Film) {
    use KeyCode::*;
    film.theatre.press(Escape, 2);
    film.shoot("controls");
    film.theatre.activate("Settings");
    film.theatre.activate("Hints: On");
    film.shoot("settings");
    film.theatre.activate("Resume");
    film.shoot("first-hint");
    for (key, name) in [
        (KeyB, "spellbook"),
        (KeyI, "inventory"),
        (KeyK, "skills"),
        (KeyM, "world-map"),
        (KeyE, "station"),
    ] {
        film.theatre.press(key, 2);
        film.shoot(name);
        film.theatre.press(Escape, 2);
    }
    film.theatre.press(Escape, 2);
    ["Settings", "UI scale: Large", "Resume"]
        .into_iter()
        .for_each(|button| film.theatre.activate(button));
    film.theatre.press(KeyB, 2);
    film.shoot("large-spellbook");
    film.theatre.press(Escape, 2);
    film.theatre.press(KeyE, 2);
    film.theatre.activate("Elderwood");
    film.shoot("large-confirm");
    film.theatre.client().trigger(Leave);
    film.theatre.advance(seconds(1.0));
    film.shoot("title");
}
