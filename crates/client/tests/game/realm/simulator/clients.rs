//! What every player must see of a realm. The harness itself checks that none sees a cut.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::{
    game::session::Screen,
    teleport::{LocalTraveller, ServerChanged, Transition},
};
use farstep_shared::{game::character::Body, teleport::link::Standby};

use super::{
    script::{DEVICES, Script},
    tap::{Moment, NAMES},
};
use crate::{client::is_at_rest, verdict::Verdict};

/// The longest wait for a move, a crossing's 5 s, the client's 5 s of grace, and a second for fades.
const LONGEST_BLACK: Duration = Duration::from_secs(3 + 5 + 5 + 1);

#[derive(Default)]
pub struct Checker([Device; DEVICES.len()]);

#[derive(Default)]
struct Device {
    is_tapped: bool,
    /// Since when it has been black, with no news of a teleport.
    black_since: Duration,
    answers: u32,
    /// In its latest teleport.
    has_crossed: bool,
}

/// The cover when the connection was last swapped.
#[derive(Resource)]
struct Swapped(f32);

impl Checker {
    pub fn check(&mut self, script: &mut Script, moment: &Moment, at_rest: bool) -> Verdict {
        for (index, (device, lines)) in self.0.iter_mut().zip(&moment.events).enumerate() {
            let (now, player) = (script.game.now(), script.players[index]);
            let is_frozen = script.game.weather(player).frozen;
            let world = script.game.world(player);
            if !std::mem::replace(&mut device.is_tapped, true) {
                world.add_observer(
                    |_: On<ServerChanged>, mut commands: Commands, view: Res<Transition>| {
                        commands.insert_resource(Swapped(view.cover()))
                    },
                );
            }
            let find = |event: &str| lines.iter().find(|line| line["event"] == event);
            let (cover, jumps) =
                (world.resource::<Transition>().cover(), world.resource::<Transition>().jumps());
            let is_playing = *world.resource::<State<Screen>>() == Screen::Playing;

            let swap = world.remove_resource::<Swapped>().filter(|_| script.is_gentle);
            device.has_crossed |= swap.is_some();
            device.has_crossed &= find("teleport_started").is_none();
            require!(
                swap.is_none_or(|swap| swap.0 == 1.0),
                "rule 6: client {index} changed worlds in plain view"
            );
            if let Some(reveal) = find("revealed") {
                require!(reveal["missing_cells"] == 0, "rule 7: client {index} was shown a hole");
                let body = world.query_filtered::<&Body, With<LocalTraveller>>().single(world).ok();
                let is_informed =
                    body.is_some_and(|body| body.jumps == jumps || body.jumps == jumps.next());
                let has_crossed = std::mem::take(&mut device.has_crossed);
                require!(
                    is_informed || !has_crossed,
                    "rule 7: client {index} has not seen its new world"
                );
            }
            if cover < 1.0
                || !is_playing
                || is_frozen
                || find("teleport_started").or(find("teleported")).is_some()
            {
                device.black_since = now;
            }
            require!(
                now - device.black_since < LONGEST_BLACK,
                "rule 8: client {index} is stranded in the dark"
            );

            let is_answer = |line: &&serde_json::Value| {
                line["event"] == "teleport_refused"
                    || (line["event"] == "teleport_started"
                        && line["route"] != "respawn"
                        && line["route"] != "forced")
            };
            device.answers += lines.iter().filter(is_answer).count() as u32;
            if script.is_gentle {
                let upset = find("disconnected").or(find("teleport_abandoned")).or(find("joined"));
                require!(
                    upset.is_none(),
                    "client {index} was let down with no fault to blame: {upset:?}"
                );
                let (asked, answers) = (script.requests[index], device.answers);
                require!(
                    answers <= asked && (!at_rest || answers == asked),
                    "rule 2: {asked} requests had {answers} answers"
                );
            }
            if at_rest {
                let has_standby = world.query::<&Standby>().iter(world).next().is_some();
                require!(
                    !has_standby && (index >= NAMES.len() || is_at_rest(world)),
                    "rule 5: client {index} has not settled"
                );
            }
        }
        Ok(())
    }
}
