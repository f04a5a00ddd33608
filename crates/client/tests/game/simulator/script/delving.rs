//! What the players do in and at the Undercroft.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::teleport::Transition;

use super::Script;
use crate::{
    harness::*,
    simulator::moment::{NAMES, Operation},
};

impl Script {
    /// Now and then the operator gathers everyone at the stair. They all try the gate at once, and later are put before a
    /// warden, where some leave their party.
    pub(super) fn go_delving(&mut self) {
        let Some(since) = self.game.now().checked_sub(self.delve) else { return };
        for device in 0..NAMES.len() {
            let player = self.players[device];
            if since == seconds(0.5) {
                self.hunts[device] = self.game.now() + seconds(3.0);
                self.operate(device, Operation::Place, "12 -615");
            } else if let Some(line) = fellowship(device, since)
                && !self.game.weather(player).frozen
            {
                self.type_line(device, line);
            } else if since == seconds(6.0) && self.rng.u8(..4) > 0 {
                self.hunts[device] = self.game.now() + seconds(12.0);
                self.operate(device, Operation::Place, "13 19 --space undercroft");
            } else if [3.0, 8.0, 10.0, 12.0].map(seconds).contains(&since)
                && !self.game.weather(player).frozen
            {
                let line = match since.as_secs() {
                    3 => "enter undercroft_gate",
                    // The copy is no longer theirs, so they are taken out.
                    12 if self.rng.u8(..3) == 0 => "leave",
                    _ => "attack",
                };
                self.type_line(device, line.into());
            }
        }
        if since >= seconds(18.0) {
            self.delve = self.game.now() + STEP * self.rng.u32(400..1200);
        }
    }

    pub(super) fn delving_line(&mut self, device: usize, here: Vec3) -> Option<String> {
        let is_inside =
            self.game.world(self.players[device]).resource::<Transition>().space().copy.is_some();
        let other = self.pick(&NAMES);
        Some(match self.rng.u8(..60) {
            0 => "reset undercroft".into(),
            ..20 if is_inside && here.xz().distance(Vec2::new(13.0, 15.0)) < 12.0 => {
                "attack".into()
            }
            20..24 if is_inside => {
                format!("{} {other}", self.pick(&["summon", "summon", "invite"]))
            }
            24 if is_inside => self.pick(&["leave", "mark a"]).into(),
            _ => return None,
        })
    }
}

/// Two go in as a party, and one leaves it before any warden can kill them.
fn fellowship(device: usize, since: Duration) -> Option<String> {
    match (device, since.as_millis()) {
        (0, 1000) => Some(format!("invite {}", NAMES[1])),
        (1, 2000) => Some(format!("accept {}", NAMES[0])),
        (1, 5500) => Some("leave".into()),
        _ => None,
    }
}
