//! One log line and console event for each player who comes, goes, speaks, opens a gate or hands something over,
//! and for the end of every teleport request.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::console::{self, Answer, Printer},
    teleport::{Gate, RouteId, Routes, TeleportCancelled, TeleportRefused, Teleported},
};
use serde_json::json;

use super::metrics::Metrics;
use crate::game::{
    net::login::Joined,
    play::{
        account::Account,
        chat::Spoke,
        gifts::{Transfer, TransferEnded},
        roster::Played,
        travel::{gate::GateOpened, price::Paid},
    },
    realm::crossing::CrossingEnded,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|event: On<Teleported>, mut journal: Journal| {
        journal.record(event.entity, &event.route, Outcome::Arrived)
    })
    .add_observer(|event: On<TeleportCancelled>, mut journal: Journal| {
        journal.record(event.entity, &event.route, Outcome::Cancelled(event.reason.word()))
    })
    .add_observer(|event: On<TeleportRefused>, mut journal: Journal| {
        journal.record(event.entity, &event.route, Outcome::Refused(event.refusal.word()))
    })
    .add_observer(joined)
    .add_observer(left)
    .add_observer(spoke)
    .add_observer(opened_gate)
    .add_observer(handed)
    .add_observer(crossed);
}

fn joined(joined: On<Joined>, accounts: Query<&Account>, printer: Res<Printer>) -> Result {
    let name = &accounts.get(joined.entity)?.name;
    info!(%name, peer = %joined.peer, "joined");
    printer.event("joined", Answer::new(format!("{name} has joined."), json!({ "name": name })));
    Ok(())
}

fn left(gone: On<Despawn, Played>, accounts: Query<&Account>, printer: Res<Printer>) -> Result {
    let name = &accounts.get(gone.entity)?.name;
    info!(%name, "left");
    printer.event("left", Answer::new(format!("{name} has left."), json!({ "name": name })));
    Ok(())
}

/// Whispers are not recorded.
fn spoke(spoke: On<Spoke>, accounts: Query<&Account>, printer: Res<Printer>) -> Result {
    let (name, text) = (&accounts.get(spoke.entity)?.name, spoke.speech.as_str());
    info!(%name, text, "said");
    printer.event(
        "said",
        Answer::new(format!("{name}: {text}"), json!({ "name": name, "text": text })),
    );
    Ok(())
}

fn opened_gate(opened: On<GateOpened>, accounts: Query<&Account>, printer: Res<Printer>) -> Result {
    let (name, Gate { id, destination, at, .. }) =
        (&accounts.get(opened.entity)?.name, &opened.gate);
    let (position, paid) = (console::position(at.position), json!(opened.paid));
    info!(%name, gate = %id, %destination, %position, %paid, "gate opened");
    let fields = json!({ "name": name, "gate": id, "destination": destination, "position": position, "paid": paid });
    printer.event(
        "gate_opened",
        Answer::new(format!("{name} has opened a gate to {destination}."), fields),
    );
    Ok(())
}

fn handed(ended: On<TransferEnded>, printer: Res<Printer>) {
    let TransferEnded { transfer: Transfer { from, to, gift }, is_saved: true, .. } = &*ended
    else {
        return;
    };
    let (item, count) = (&gift.item, gift.count);
    info!(%from, %to, %item, count, "gift");
    let fields = json!({ "from": from, "to": to, "item": item, "count": count });
    printer.event("gift", Answer::new(format!("{from} has handed {to} {count} × {item}."), fields));
}

fn crossed(ended: On<CrossingEnded>, printer: Res<Printer>) {
    let (CrossingEnded { name, to, .. }, outcome) = (&*ended, ended.word());
    let reason = ended.turned_back.map(|why| why.to_string());
    info!(%name, world = %to, outcome, reason, "crossing");
    let because = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    let fields = json!({ "name": name, "world": to, "outcome": outcome, "reason": reason });
    let words = format!("{name}'s crossing to {to}: {outcome}{because}.");
    printer.event("crossing", Answer::new(words, fields));
}

enum Outcome {
    Arrived,
    Cancelled(&'static str),
    Refused(&'static str),
}

#[derive(SystemParam)]
struct Journal<'w, 's> {
    characters: Query<'w, 's, (&'static Account, &'static Transform, &'static mut Paid)>,
    routes: Res<'w, Routes>,
    printer: Res<'w, Printer>,
    metrics: Res<'w, Metrics>,
}

impl Journal<'_, '_> {
    fn record(&mut self, character: Entity, route: &RouteId, outcome: Outcome) -> Result {
        let (Account { name, .. }, transform, mut paid) = self.characters.get_mut(character)?;
        // A refusal ends no journey, and leaves the payment for the one under way.
        let is_refused = matches!(outcome, Outcome::Refused(_));
        let paid = json!(if is_refused { default() } else { std::mem::take(&mut paid.0) });
        // A client can name any route, and must not be able to make up labels.
        let route = self.routes.get(route).map_or("unknown", |route| route.id.as_str());
        let (outcome, reason) = match outcome {
            Outcome::Arrived => ("arrived", None),
            Outcome::Cancelled(reason) => ("cancelled", Some(reason)),
            Outcome::Refused(reason) => ("refused", Some(reason)),
        };
        let position = console::position(transform.translation);

        info!(%name, route, outcome, reason, %position, %paid, "teleport");
        self.metrics.count_teleport(route, outcome);
        let because = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let words = format!("{name}'s {route} teleport: {outcome}{because}.");
        let fields = json!({
            "name": name, "route": route, "outcome": outcome, "reason": reason,
            "position": position, "paid": paid,
        });
        self.printer.event("teleport", Answer::new(words, fields));
        Ok(())
    }
}
