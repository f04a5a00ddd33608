//! What the puppet makes of the server's messages.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::{Body, Identity},
        chat::Voice,
        console::{Answer, Printer},
        duration::millis,
        name::{NameKey, PlayerName},
        party::PartyView,
        protocol::{
            ServerMessage,
            snapshot::{Changes, NetEntityId, Walkers},
        },
    },
    teleport::{
        Journey, JumpCount, OfferId, OrderStamp, Phase, Sequence,
        link::LinkClosed,
        protocol::{Report, TeleportClientMessage, TeleportOutcome},
    },
};
use serde_json::{Value, json};

use crate::harness::CONTENT;

pub fn plugin(app: &mut App) {
    app.init_resource::<Knowledge>()
        .add_observer(|closed: On<LinkClosed>, printer: Res<Printer>| {
            print(&printer, "disconnected", json!({ "message": closed.reason }));
        })
        .add_systems(OnExit(ClientState::Connected), forget)
        .add_systems(
            PreUpdate,
            (hear_messages, hear_reports, hear_snapshots).chain().after(ClientSystems::Receive),
        );
}

#[derive(Resource, Default)]
pub struct Knowledge {
    name: Option<PlayerName>,
    things: HashMap<NetEntityId, Entity>,
    sequence: Sequence,
    report: Option<Report>,
    /// The latest from each player.
    pub offers: HashMap<NameKey, OfferId>,
    pub party: Option<PartyView>,
}

impl Knowledge {
    pub fn stamp(&mut self) -> OrderStamp {
        self.sequence = self.sequence.next();
        OrderStamp { sequence: self.sequence, jumps: self.jumps() }
    }

    pub fn jumps(&self) -> JumpCount {
        self.report.as_ref().map(|report| report.jumps).unwrap_or_default()
    }

    /// The report of a move can overtake its position.
    pub fn locate(&self, body: Body) -> Vec3 {
        let landed = self.report.as_ref().and_then(|report| report.landed.as_ref());
        landed
            .filter(|_| body.jumps != self.jumps())
            .map_or(body.position, |it| it.arrival().position)
    }

    pub fn is_idle(&self) -> bool {
        self.report.as_ref().is_some_and(|report| report.journey.is_none())
    }
}

pub fn own_body(world: &mut World) -> Option<Body> {
    let own = Identity::Player(world.resource::<Knowledge>().name.clone()?);
    let mut things = world.query::<(&Identity, &Body)>();
    things.iter(world).find(|(identity, _)| **identity == own).map(|(_, body)| *body)
}

fn print(printer: &Printer, event: &str, fields: Value) {
    printer.event(event, Answer::new("", fields));
}

fn forget(mut commands: Commands, mut knowledge: ResMut<Knowledge>) {
    std::mem::take(&mut *knowledge).things.values().for_each(|&it| commands.entity(it).despawn());
}

fn hear_messages(
    mut server_messages: MessageReader<ServerMessage>,
    mut knowledge: ResMut<Knowledge>,
    printer: Res<Printer>,
) {
    for message in server_messages.read() {
        match message {
            ServerMessage::Welcome(name) => knowledge.name = Some(name.clone()),
            ServerMessage::Notice(notice) => {
                print(&printer, "notice", json!({ "message": notice.words(&CONTENT.catalogue).1 }));
            }
            ServerMessage::OfferMade(offer, _) if knowledge.name.as_ref() == Some(&offer.to) => {
                knowledge.offers.insert(offer.from.key(), offer.id);
                print(
                    &printer,
                    "offer",
                    json!({ "from": offer.from, "kind": offer.kind.word(), "place": offer.place }),
                );
            }
            ServerMessage::OfferEnded(offer, reason) => {
                print(
                    &printer,
                    "offer_ended",
                    json!({ "from": offer.from, "to": offer.to, "reason": reason.word() }),
                );
            }
            ServerMessage::Party(party) => knowledge.party.clone_from(party),
            ServerMessage::Chat(Voice::WhisperTo(_), _) => (),
            ServerMessage::Chat(voice, text) => {
                print(&printer, "chat", json!({ "voice": voice, "text": text }))
            }
            _ => (),
        }
    }
}

fn hear_reports(
    mut reports: MessageReader<Report>,
    mut knowledge: ResMut<Knowledge>,
    mut client_messages: MessageWriter<TeleportClientMessage>,
    printer: Res<Printer>,
) {
    for report in reports.read() {
        for outcome in &report.outcomes {
            match outcome {
                TeleportOutcome::Started(route) => {
                    print(&printer, "teleport_started", json!({ "route": route }))
                }
                TeleportOutcome::Cancelled(_, reason, _) => {
                    print(&printer, "teleport_cancelled", json!({ "reason": reason.word() }))
                }
                TeleportOutcome::Refused(_, why) => {
                    let (message, remaining) = (why.to_string(), millis(why.remaining()));
                    let fields = json!({ "reason": why.word(), "message": message, "remaining_ms": remaining });
                    print(&printer, "teleport_refused", fields);
                }
                TeleportOutcome::MovedInView(route, _) => {
                    print(&printer, "teleported", json!({ "route": route }))
                }
                TeleportOutcome::DryRun(..) => (),
            }
        }
        if let Some(landed) = report.landed.as_ref().filter(|_| report.jumps != knowledge.jumps()) {
            print(&printer, "teleported", json!({ "route": landed.route().id }));
        }
        let message = |journey: &Journey| match journey.phase() {
            Phase::Casting => None,
            Phase::Departing => Some(TeleportClientMessage::Ready(journey.attempt())),
            Phase::Arriving => Some(TeleportClientMessage::Revealed(journey.attempt())),
        };
        client_messages.write_batch(report.journey.as_ref().and_then(message));
        knowledge.report = Some(report.clone());
    }
}

fn hear_snapshots(
    mut commands: Commands,
    mut changes: MessageReader<Changes>,
    mut walkers: MessageReader<Walkers>,
    mut knowledge: ResMut<Knowledge>,
    printer: Res<Printer>,
) {
    let Knowledge { name, things, .. } = &mut *knowledge;
    let mut entity_snapshots = Vec::new();
    for changes in changes.read() {
        for entity in changes.left.iter().filter_map(|id| things.remove(id)) {
            commands.entity(entity).despawn();
        }
        for (identity, entity_snapshot) in changes.entered.iter() {
            things.insert(
                entity_snapshot.id,
                commands.spawn((identity.clone(), entity_snapshot.body)).id(),
            );
            if matches!(identity, Identity::Player(it) if Some(&it) == name.as_ref()) {
                print(&printer, "joined", json!({ "name": name }));
            }
        }
        entity_snapshots.extend(changes.changed.iter());
    }
    for entity_snapshot in
        entity_snapshots.into_iter().chain(walkers.read().flat_map(|it| it.entity_snapshots.iter()))
    {
        things
            .get(&entity_snapshot.id)
            .into_iter()
            .for_each(|&it| _ = commands.entity(it).insert(entity_snapshot.body));
    }
}
