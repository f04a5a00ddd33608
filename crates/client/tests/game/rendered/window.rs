//! The real program in a real window, under a pointer and a keyboard that it cannot tell from a hand.

use bevy::prelude::*;
use farstep_testkit::display::Display;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    harness::*,
    programs::{Program, Site},
};

/// A display of the test's own, with the game filling it.
struct Desk {
    game: Program,
    display: Display,
    _data: TempDir,
}

impl Desk {
    fn new(arguments: &str) -> Self {
        let (display, data) = (Display::new(UVec2::new(640, 360)), TempDir::new().unwrap());
        Self { game: display.play(data.path(), arguments), display, _data: data }
    }

    /// Waits until a widget whose label starts so is on the screen, and enabled or not.
    #[track_caller]
    fn see(&mut self, label: &str, enabled: bool) -> Value {
        let find = |ui: &Value| labelled(ui, label).find(|it| it["enabled"] == enabled).cloned();
        find(&self.game.poll("ui", |ui| find(ui).is_some())).unwrap()
    }

    #[track_caller]
    fn point_at(&mut self, label: &str, enabled: bool) {
        let widget = self.see(label, enabled);
        self.point_at_widget(&widget);
    }

    fn point_at_widget(&mut self, widget: &Value) {
        let rect = &widget["rect"];
        let [x, y] =
            [0, 1].map(|axis| rect[axis].as_i64().unwrap() + rect[axis + 2].as_i64().unwrap() / 2);
        self.display.xdotool(&format!("mousemove {x} {y}"));
        self.next_frames();
    }

    #[track_caller]
    fn click(&mut self, label: &str, enabled: bool) {
        self.point_at(label, enabled);
        self.display.xdotool("click 1");
        self.next_frames();
    }

    /// For a button whose caption starts with the same word.
    #[track_caller]
    fn click_button(&mut self, label: &str) {
        let find = |ui: &Value| labelled(ui, label).find(|it| it["role"] == "button").cloned();
        let button = find(&self.game.poll("ui", |ui| find(ui).is_some())).unwrap();
        self.point_at_widget(&button);
        self.display.xdotool("click 1");
        self.next_frames();
    }

    /// Waits until the widgets whose labels start so are both on the screen, the first wholly above.
    #[track_caller]
    fn see_above(&mut self, upper: &str, lower: &str) {
        self.game.poll("ui", |ui| {
            let rows = |label| {
                let widget = labelled(ui, label).next()?;
                let [top, height] = [1, 3].map(|side| widget["rect"][side].as_i64().unwrap());
                Some(top..top + height)
            };
            rows(upper).zip(rows(lower)).is_some_and(|(upper, lower)| upper.end < lower.start)
        });
    }

    fn key(&mut self, key: &str) {
        self.display.xdotool(&format!("key {key}"));
        self.next_frames();
    }

    fn write(&mut self, text: &str) {
        self.display.xdotool(&format!("type {text}"));
        self.next_frames();
    }

    /// Each reply takes a frame.
    fn next_frames(&mut self) {
        (0..3).for_each(|_| _ = self.game.say("status"));
    }

    #[track_caller]
    fn arrive(&mut self, route: &str, place: Vec2) {
        let landed = self.game.expect("teleported");
        assert_eq!((landed["route"].as_str(), point(&landed["position"])), (Some(route), place));
        self.game.expect("released");
    }
}

/// The widgets in a reply to `ui` whose labels start so, from the top of the screen down.
fn labelled<'a>(ui: &'a Value, label: &str) -> impl Iterator<Item = &'a Value> {
    let widgets = ui["widgets"].as_array().unwrap().iter();
    widgets.filter(move |it| it["label"].as_str().unwrap().starts_with(label))
}

#[test]
fn the_button_casts_home_and_is_disabled_until_the_cooldown_ends() {
    let mut desk = Desk::new("--set home.cast=6s --set home.cooldown=12s");
    desk.click("Skip the hints", true);
    desk.point_at("Home", true);
    desk.see_above("Home teleport (H)", "Examine");
    desk.display.xdotool("click 1");
    desk.see("Casting... ", false);
    // The pointer is still on the button, whose tooltip leaves the cast bar in sight.
    desk.see_above("Home teleport (H)", "Teleporting to Central Haven");
    desk.arrive("home", HOME);
    desk.game.poll("ui", |ui| ui.to_string().contains("Free, but slow"));

    desk.see("Minimap home orb", false);
    desk.click("Home", false);
    assert_eq!(desk.game.expect("teleport_refused")["reason"], "cooldown");
    desk.see("Home teleport is on cooldown", true);
    desk.game.poll("status", |status| status["cooldown_ms"] == 0);
    desk.see("Minimap home orb", true);

    desk.key("h");
    desk.see("Casting... ", false);
    desk.key("Escape");
    assert_eq!(desk.game.expect("teleport_cancelled")["reason"], "cancelled");
    // The tooltip and the log also start with the button's word.
    desk.game.poll("ui", |ui| {
        labelled(ui, "Home").any(|it| it["role"] == "button" && it["enabled"] == true)
    });
}

#[test]
fn a_button_that_is_held_into_its_cast_acts_every_time() {
    let mut desk = Desk::new("--set home.cast=60s");
    desk.point_at("Minimap home orb", true);
    for _ in 0..3 {
        desk.see("Minimap home orb", true);
        desk.display.xdotool("mousedown 1");
        desk.game.expect("teleport_started");
        desk.see("Minimap home orb", false);
        desk.display.xdotool("mouseup 1");
        desk.key("Escape");
        desk.game.expect("teleport_cancelled");
    }
}

#[test]
fn the_title_screen_lists_the_characters_and_makes_another_only_on_purpose() {
    let mut desk = Desk::new("--name Ada");
    let leave = |desk: &mut Desk| {
        desk.key("Escape");
        desk.click("Title screen", true);
    };
    leave(&mut desk);
    desk.click("New character", true);
    desk.write("Adda");
    desk.click("Play", true);
    desk.see("You have not played as Adda in your own world.", true);
    desk.click("Create a new character", true);
    assert_eq!(desk.game.expect("joined")["name"], "Adda");

    leave(&mut desk);
    desk.see("Adda, in your own world", true);
    desk.click("Ada, in your own world", true);
    desk.click("Play", true);
    assert_eq!(desk.game.expect("joined")["name"], "Ada");
}

#[test]
fn the_title_screen_takes_a_code_from_another_device() {
    let site = Site::new("");
    let mut first = site.join("Ada");
    let code = first.say("link")["code"].as_str().unwrap().to_owned();
    let mut desk = Desk::new(&format!("--name Bob --connect {}", site.address));
    desk.key("Escape");
    desk.click("Title screen", true);
    desk.click("New character", true);
    desk.write("Ada");
    desk.click("One-time code", true);
    desk.write(&code[..20]);
    desk.click("Play", true);
    desk.see("A code is for a server.", true);
    desk.click_button("Join");
    desk.see("A code is four groups of five", true);

    desk.click("One-time code", true);
    desk.key("End");
    desk.write(&code[20..]);
    desk.click_button("Join");

    assert_eq!(desk.game.expect("joined")["name"], "Ada");
    first.expect("disconnected");
}

#[test]
fn the_menu_a_spell_and_the_orb_each_travel() {
    let mut desk = Desk::new("--set home.cast=1s --set transition.min_black=0s");
    desk.click("Skip the hints", true);
    desk.key("e");
    desk.click("Elderwood", true);
    desk.see("Teleport to Elderwood?", true);
    desk.click("Yes", true);
    desk.arrive("station", ELDERWOOD);

    desk.click("Teleport", true);
    desk.see("Choose a destination", true);
    for key in ["Down", "Return", "Return"] {
        desk.key(key);
    }
    desk.arrive("station", GROVE);

    desk.key("b");
    desk.click("Tidewatch Teleport", true);
    desk.arrive("spell", TIDEWATCH);
    assert_eq!(desk.game.say("status")["items"]["law_rune"], 19);

    desk.click("Minimap home orb", true);
    desk.arrive("home", HOME);
}

#[test]
fn a_friend_is_visited_whispered_to_and_summoned_by_hand() {
    let mut site = Site::new("--set visit.cast=1s --set return.cast=1s --set recall.cast=1s");
    let mut bob = site.join("Bob");
    site.server.say("place Bob 19 21");
    let mut desk = Desk::new(&format!("--name Ada --connect {}", site.address));
    let start = point(&desk.game.say("status")["position"]);

    desk.key("b");
    desk.click("Mark this spot", true);
    desk.key("Return");
    desk.see("Recall to Central Haven", true);
    desk.key("b");

    desk.click("Bob", true);
    desk.click("Visit", true);
    assert_eq!(bob.expect("offer")["from"], "Ada");
    bob.say("accept Ada");
    assert_eq!(desk.game.expect("teleported")["route"], "visit");
    desk.game.expect("released");
    desk.click("Return to Central Haven", true);
    desk.arrive("return", start);

    // The card is up, and the keyboard is still the player's.
    bob.say("summon Ada");
    desk.see("Accept Bob", true);
    desk.key("Return");
    for part in ["/whi", "B"] {
        desk.write(part);
        desk.key("Tab");
    }
    desk.write("<later>");
    desk.key("Return");
    let line = bob.expect("chat");
    assert_eq!([&line["kind"], &line["text"]], ["whisper", "<later>"]);
    desk.click("Decline Bob", true);
    assert_eq!(bob.expect("offer_ended")["reason"], "declined");
}

#[test]
fn a_gate_is_entered_by_a_click_and_by_keys_and_opened_from_the_spellbook() {
    let mut desk = Desk::new("");
    let plate = desk.see("Gate to Aurora Ridge", true)["rect"].clone();
    let [x, y, width] = [0, 1, 2].map(|index| plate[index].as_i64().unwrap());
    desk.display.xdotool(&format!("mousemove {} {}", x + width / 2, y + 70));
    desk.next_frames();
    desk.display.xdotool("click 1");
    desk.arrive("gate", arrival_of("aurora_ridge"));

    desk.display.xdotool("keydown s");
    desk.arrive("gate", arrival_of("haven_gate"));
    desk.display.xdotool("keyup s");

    desk.key("b");
    desk.click("Cast as a gate", true);
    desk.click("Gate to Tidewatch", true);
    desk.see("Gate to Tidewatch  ·  ", true);
    desk.display.xdotool("keydown w");
    desk.arrive("gate", TIDEWATCH);
    assert_eq!(desk.game.say("status")["items"]["law_rune"], 17);
}
