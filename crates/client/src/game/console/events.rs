//! Prints what happens, as it happens.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        chat::Voice,
        console::{self, Answer, Printer},
        duration::millis,
        protocol::{Notice, Offer},
        spaces,
    },
    teleport::{
        Registry, TeleportCancelled, TeleportRefused, TeleportStarted, Teleported, WarmPoint,
    },
};
use serde_json::json;

use crate::{
    game::{
        play::{
            log,
            offers::{OfferClosed, Offered},
            player::{CharacterReport, Heard, Noticed, Viewpoint},
            streaming::Cells,
        },
        session::{Delayed, Downloaded, Failed, Screen, wording},
    },
    teleport::{Covered, Phrase, Released, Revealed, TeleportAbandoned},
};

pub(super) fn plugin(app: &mut App) {
    print(app, "teleport_started", |TeleportStarted { route, .. }| {
        Answer::new(format!("{} teleport started.", route.title()), json!({ "route": route }))
    });
    print(app, "teleport_refused", |TeleportRefused { refusal, .. }| {
        let (message, remaining) =
            (wording().say(Phrase::Refusal(refusal)), millis(refusal.remaining()));
        Answer::new(
            &message,
            json!({ "reason": refusal.word(), "message": message, "remaining_ms": remaining }),
        )
    });
    print(app, "teleport_cancelled", |TeleportCancelled { reason, .. }| {
        let message = wording().say(Phrase::Cancellation(*reason));
        Answer::new(&message, json!({ "reason": reason.word(), "message": message }))
    });
    print(app, "notice", |why: &Delayed| message(why.to_string()));
    print(app, "teleport_abandoned", |why: &TeleportAbandoned| {
        message(wording().say(Phrase::Abandoned(*why)))
    });
    print(app, "covered", |Covered| Answer::words("The view is covered."));
    print(app, "released", |Released| Answer::words("You are in control."));
    print(app, "content", |Downloaded(progress)| {
        let (files, bytes) = (progress.files, progress.received);
        Answer::new(
            format!("The server's world is ready. Files fetched: {files}."),
            json!({ "files": files, "bytes": bytes }),
        )
    });
    print(app, "disconnected", |Failed(why)| message(why.to_string()));
    print(app, "offer_ended", |closed: &OfferClosed| {
        let (from, to) = (&closed.offer.from, &closed.offer.to);
        Answer::new(
            log::ending(closed),
            json!({ "from": from, "to": to, "reason": closed.reason.word() }),
        )
    });
    app.add_observer(teleported)
        .add_observer(offered)
        .add_observer(heard)
        .add_observer(revealed)
        .add_observer(noticed)
        .add_systems(OnEnter(Screen::Playing), joined);
}

fn print<E: Event>(app: &mut App, name: &'static str, describe: fn(&E) -> Answer) {
    app.add_observer(move |event: On<E>, printer: Res<Printer>| {
        printer.event(name, describe(&event))
    });
}

fn message(text: String) -> Answer {
    Answer::new(&text, json!({ "message": text }))
}

fn joined(report: Res<CharacterReport>, printer: Res<Printer>) {
    if let Some(name) = &report.name {
        printer
            .event("joined", Answer::new(format!("Playing as {name}."), json!({ "name": name })));
    }
}

fn teleported(moved: On<Teleported>, registry: Res<Registry>, printer: Res<Printer>) {
    let (position, world) = (console::position(moved.landing.position), registry.world());
    let in_world = world.map(|world| format!(" in {world}")).unwrap_or_default();
    let in_space =
        if moved.space.is_main() { String::new() } else { format!(" in {}", moved.space.id) };
    let fields = json!({ "route": moved.route, "space": spaces::word(&moved.space), "position": position, "world": world });
    printer.event(
        "teleported",
        Answer::new(format!("Teleported to {position}{in_space}{in_world}."), fields),
    );
}

fn revealed(
    _: On<Revealed>,
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    cells: Res<Cells>,
    printer: Res<Printer>,
) {
    let missing = cells.missing_around(&viewpoint.space, viewpoint.position);
    printer
        .event("revealed", Answer::new("The view is back.", json!({ "missing_cells": missing })));
}

fn noticed(noticed: On<Noticed>, catalogue: Res<Catalogue>, printer: Res<Printer>) {
    // A code is printed only as the reply to `link`, so one that is asked for in the window stays there.
    if !matches!(noticed.0, Notice::Link(_)) {
        let (_, words) =
            noticed.0.words_with(&catalogue, |it| wording().say(Phrase::Interruption(it)));
        printer.event("notice", message(words));
    }
}

fn offered(offered: On<Offered>, catalogue: Res<Catalogue>, printer: Res<Printer>) {
    if offered.is_incoming {
        let Offer { from, kind, place, gift, .. } = &offered.offer;
        let fields = json!({ "from": from, "kind": kind.word(), "place": place, "gift": gift });
        printer.event("offer", Answer::new(log::question(&offered.offer, &catalogue), fields));
    }
}

fn heard(heard: On<Heard>, printer: Res<Printer>) {
    let Heard(voice, speech) = &*heard;
    let (from, kind) = match voice {
        Voice::Say(from) => (Some(from), "say"),
        Voice::Whisper(from) => (Some(from), "whisper"),
        Voice::Party(from) => (Some(from), "party"),
        Voice::Announcement => (None, "announce"),
        Voice::Tell(from) => (from.as_ref(), "tell"),
        Voice::WhisperTo(_) => return,
    };
    let fields = json!({ "from": from, "kind": kind, "text": speech });
    printer.event("chat", Answer::new(format!("{}{speech}", log::heading(voice)), fields));
}
