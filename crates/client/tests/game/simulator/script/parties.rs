//! What the players type to form parties, to lead them and to hand things over.

use bevy::prelude::*;
use farstep_client::game::play::{offers::Offers, party::Party};
use farstep_shared::{
    game::{
        character::{Body, Identity},
        sheet::Sheet,
    },
    teleport::OfferKind,
};

use super::Script;
use crate::{
    client::whereabouts,
    harness::*,
    simulator::moment::{DEVICES, NAMES, Operation},
};

/// The one who comes to an outing by a visit.
const VISITOR: usize = 2;

/// Whether a led trip's ask, or a gift, waits for this client's answer. Even a busy player looks at that.
pub(super) fn is_asked(client: &World) -> bool {
    client
        .resource::<Offers>()
        .open
        .iter()
        .any(|it| matches!(it.offer.kind, OfferKind::Lead | OfferKind::Gift))
}

impl Script {
    /// Parties would seldom stand together by chance, and nor would a visit be left to finish. So now and then the operator
    /// gathers all but one at Tidewatch. They mostly keep still while that one visits, they hand things over, and one leads.
    pub(super) fn go_on_outings(&mut self) {
        let Some(since) = self.game.now().checked_sub(self.outing) else { return };
        if since == seconds(1.0) {
            for device in 0..NAMES.len() {
                let place = if device == VISITOR { "elderwood" } else { "tidewatch" };
                self.operate(device, Operation::Send, place);
            }
        } else if since == seconds(3.5) {
            for device in 0..NAMES.len() {
                if device == VISITOR {
                    self.type_line(device, format!("visit {}", NAMES[VISITOR + 1]));
                } else if self.has_a_sigil(device) {
                    let other = NAMES[(device + self.rng.usize(1..NAMES.len())) % NAMES.len()];
                    self.type_line(device, format!("hand {other} sun_sigil 1"));
                }
            }
        } else if since == seconds(5.0) {
            let mut devices: Vec<_> = (0..NAMES.len()).collect();
            self.rng.shuffle(&mut devices);
            if let Some(device) =
                devices.into_iter().find(|&it| self.neighbour(it, 4.0, true).is_some())
            {
                self.type_line(device, "lead elderwood".into());
            }
        } else if since == seconds(3.9) || since == seconds(5.4) {
            (0..NAMES.len()).for_each(|device| self.take_up_offer(device));
        } else if since >= seconds(5.5) + self.config.lead_cast {
            self.outing = self.game.now() + STEP * self.rng.u32(400..900);
        }
    }

    pub(super) fn type_line(&mut self, device: usize, line: String) {
        self.game.say(self.players[device], &line);
        self.note(device, line);
    }

    fn has_a_sigil(&mut self, device: usize) -> bool {
        let world = self.game.world(self.players[device]);
        world.query::<&Sheet>().iter(world).any(|sheet| sheet.count("sun_sigil") > 0)
    }

    /// Says Yes to a gift, a visit or a led trip that still waits for its answer.
    fn take_up_offer(&mut self, device: usize) {
        let offers = self.game.world(self.players[device]).resource::<Offers>().open.iter();
        let mut own =
            offers.map(|it| &it.offer).filter(|it| it.to.as_str() == NAMES[DEVICES[device].1]);
        if let Some(offer) = own.find(|it| !matches!(it.kind, OfferKind::Party | OfferKind::Summon))
        {
            let line = format!("accept {}", offer.from);
            self.type_line(device, line);
        }
    }

    pub(super) fn keeps_still(&mut self, device: usize) -> bool {
        self.outing <= self.game.now()
            && !is_asked(self.game.world(self.players[device]))
            && self.rng.u8(..100) > 0
    }

    /// The first by name of the other players whom a client shows within so many metres.
    fn neighbour(&mut self, device: usize, metres: f32, must_be_member: bool) -> Option<String> {
        let (player, own) = (self.players[device], NAMES[DEVICES[device].1]);
        let world = self.game.world(player);
        let here = whereabouts(world)?;
        let mut bodies = world.query::<(&Identity, &Body)>();
        let party = world.resource::<Party>().0.as_ref();
        let names = bodies.iter(world).filter_map(|(identity, body)| match identity {
            Identity::Player(name) if body.position.distance(here) < metres => Some(name),
            _ => None,
        });
        let counts = |name: &&_| !must_be_member || party.is_some_and(|party| party.has(name));
        names.filter(counts).map(ToString::to_string).filter(|name| name != own).min()
    }

    /// A line for a player who has company, or now and then for one who has none.
    pub(super) fn party_line(&mut self, device: usize) -> Option<String> {
        let (neighbour, has_fellow_near) =
            (self.neighbour(device, 5.0, false), self.neighbour(device, 11.0, true).is_some());
        let world = self.game.world(self.players[device]);
        let is_in_party = world.resource::<Party>().0.is_some();
        let ask =
            world.resource::<Offers>().open.iter().find(|it| it.offer.kind == OfferKind::Lead);
        let ask = ask.map(|it| (it.offer.from.clone(), it.lifetime));
        let other = self.pick(&NAMES);
        Some(match (self.rng.u8(..120), ask, neighbour) {
            (..100, Some((caster, cast)), _) => {
                self.hunts[device] = self.game.now() + cast;
                format!("accept {caster}")
            }
            (..20, ..) if has_fellow_near => {
                format!("lead {}", self.pick(&["tidewatch", "elderwood", "emberfall", "sunscar"]))
            }
            (36..42, _, Some(neighbour)) => {
                // The other may need a moment to answer.
                self.hunts[device] = self.game.now() + seconds(0.6);
                let item =
                    self.pick(&["sun_sigil", "sun_sigil", "sun_sigil", "law_rune", "wolf_pup"]);
                format!("hand {neighbour} {item} {}", self.pick(&["1", "1", "1", "2", "0"]))
            }
            (42, ..) => format!("invite {other}"),
            (43..47, ..) if !is_in_party => format!("invite {other}"),
            (47 | 48, ..) => match self.rng.u8(..8) {
                0 => "leave".into(),
                1 => format!("dismiss {other}"),
                2 | 3 => format!("promote {other}"),
                4 => format!("hand {other} sun_sigil 1"),
                5 => format!("lead {}", self.pick(&["tidewatch", "nowhere"])),
                _ => "party hello".into(),
            },
            _ => return None,
        })
    }
}
