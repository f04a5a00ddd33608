//! An order to open a gate gets one answer: a gate 3 m ahead and 6 m from any other, or the first reason against it. The gate
//! stands for its time, and goes with its server. No other stands but those of the content.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::protocol::orders::Order,
    teleport::{Gate, SpellId, TeleportRequest},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, PINNED},
    simulator::{
        model::{Purse, decide, in_front},
        moment::*,
    },
};

const ORDER_OF_REASONS: [&str; 9] = [
    "dead",
    "busy",
    "in_combat",
    "teleblocked",
    "restricted_zone",
    "unknown",
    "requirements",
    "cost",
    "already_there",
];

#[derive(Default)]
pub struct Checker {
    servers: BTreeMap<Boot, Gates>,
}

#[derive(Default)]
struct Gates {
    /// Each with its caster, and the time at which it closes.
    opened: Vec<(Gate, usize, Duration)>,
}

fn objection(
    spell: &SpellId,
    state: &Character,
    busy: bool,
    server: &Server,
) -> Option<&'static str> {
    let request = Request {
        request: TeleportRequest::Spell(spell.clone()),
        meeting: None,
        meeting_world: None,
        gate: None,
        is_walled_off: false,
        is_hemmed_in: false,
        leader: None,
    };
    let mut purse = Purse::of(&state.sheet);
    if CONTENT.catalogue.spells.contains_key(spell) {
        purse.pay_for_a_gate(spell);
    }
    let reasons = [
        decide(&request, state, server, busy).err(),
        (!state.afflictions.combat.is_zero()).then_some("in_combat"),
        purse.items.values().any(|&count| count < 0).then_some("cost"),
    ];
    ORDER_OF_REASONS.into_iter().find(|&reason| reasons.contains(&Some(reason)))
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let mut servers = scene.now.servers.iter().filter(|server| server.ran);
        servers.try_for_each(|it| self.servers.entry(it.boot).or_default().check(scene, it))
    }
}

/// Whether a fault in the realm can account for this refusal of a gate.
fn is_excused(scene: &Scene, server: &Server, spell: &SpellId, refusal: &str) -> bool {
    let destination = CONTENT.catalogue.spells.get(spell).map(|it| it.destination.as_str());
    let pin = PINNED.into_iter().find(|&(id, _)| Some(id) == destination);
    pin.zip(server.world)
        .is_some_and(|((_, to), from)| to != from && scene.excuses(refusal, server, to))
}

impl Gates {
    fn check(&mut self, scene: &Scene, server: &Server) -> Verdict {
        let now = server.clock;
        self.opened.retain(|&(.., closes)| now < closes);
        let (mut unanswered, mut asked) = (0, None);
        for Entry { who, fact, state, .. } in &server.entries {
            let name = NAMES[*who];
            match (fact, asked.take()) {
                (Fact::Ordered(_, Order::OpenGate(_)), _) => unanswered += 1,
                (Fact::AskedForGate(stamp, spell), _) => {
                    // A deposit stands for a gate in any world.
                    let has_one = state.sheet.gate_deposit.is_some()
                        || self.opened.iter().any(|(_, caster, _)| caster == who);
                    let busy = has_one || state.journey.is_some() || stamp.jumps != state.jumps;
                    asked = Some((objection(spell, state, busy, server), state, spell));
                }
                (Fact::Refused(_, refusal), Some((due, before, spell))) => {
                    unanswered -= 1;
                    // The model knows nothing of walls.
                    let is_right = refusal.word() == due.unwrap_or("no_room")
                        || (due.is_none() && is_excused(scene, server, spell, refusal.word()));
                    require!(
                        is_right && state == before,
                        "{name}'s gate was refused as {refusal:?}, and the model has {due:?}"
                    );
                }
                (Fact::OpenedGate(spell, gate), due) => {
                    unanswered -= 1;
                    let due = due.map(|(due, ..)| due);
                    require!(due == Some(None), "{name} opened a gate, and the model has {due:?}");
                    let ahead = [
                        in_front(gate, state.stance.position),
                        gate.at.position.xz().distance(state.place()),
                    ];
                    require!(
                        ahead.iter().all(|metres| (metres - 3.0).abs() < 0.01)
                            && gate.space == *state.space()
                            && gate.destination == CONTENT.catalogue.spells[spell].destination,
                        "{name} stands at {:?}, and opened {gate:?}",
                        state.stance
                    );
                    let mut others =
                        CONTENT.catalogue.gates.values().chain(self.opened.iter().map(|it| &it.0));
                    let crowded = others.find(|other| {
                        metres(
                            &gate.at.in_space(gate.space.clone()),
                            &other.space,
                            other.at.position,
                        ) < 6.0
                    });
                    require!(crowded.is_none(), "{name} opened {gate:?} beside {crowded:?}");
                    self.opened.push((gate.clone(), *who, now + scene.config.gate_lifetime));
                }
                _ => (),
            }
        }
        require!(unanswered == 0, "{unanswered} orders for a gate got no answer");
        let due: Vec<_> = CONTENT
            .catalogue
            .gates
            .values()
            .chain(self.opened.iter().map(|(gate, ..)| gate))
            .collect();
        let standing = &server.gates;
        require!(
            server.has_ended
                || (standing.len() == due.len() && standing.iter().all(|gate| due.contains(&gate))),
            "the gates are {standing:?}, and should be {due:?}"
        );
        Ok(())
    }
}
