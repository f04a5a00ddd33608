//! Listens in on the worlds, and holds what happened in one step.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::{
    game::{net::login::Joined, play::account::Account},
    teleport::{
        CastFinished, Traveller,
        crossing::{Leaving, VisitFailed},
    },
};
use farstep_shared::{
    game::{
        character::{Afflictions, Health},
        sheet::Sheet,
    },
    teleport::*,
};
use serde_json::Value;

use crate::{counts::Counts, simulator::model::Purse};

/// A character is known by its index in this.
pub const NAMES: [&str; 5] = ["ada", "bob", "cy", "dee", "eve"];
pub const WORLDS: [&str; 3] = ["east", "north", "west"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Joined,
    Started,
    CastFinished,
    Refused,
    Cancelled,
    VisitFailed,
    Leaving,
    Moved,
}

/// One stay of a character in one run of a world.
pub type Life = (u32, Entity);

/// A fact, and its character as it stood then.
#[derive(Clone)]
pub struct Entry {
    pub world: usize,
    pub life: Life,
    pub who: usize,
    pub fact: Fact,
    pub purse: Purse,
    pub position: Vec3,
    pub health: u16,
    pub teleblock: Duration,
    pub home_cooldown: Duration,
    pub jumps: JumpCount,
    pub journey: Option<Journey>,
}

pub type Log = Arc<Mutex<Vec<Entry>>>;

type Character = (
    &'static Account,
    &'static Sheet,
    &'static Transform,
    (&'static Health, &'static Afflictions, &'static Cooldowns),
    (&'static Traveller, Option<&'static Journey>),
);

pub fn tap(app: &mut App, world: usize, boot: u32, log: &Log) {
    fn on<E: EntityEvent, B: Bundle>(
        app: &mut App,
        fact: Fact,
        (world, boot, log): (usize, u32, &Log),
    ) {
        let log = log.clone();
        app.add_observer(move |event: On<E, B>, characters: Query<Character>| {
            let entity = event.event_target();
            let (account, sheet, at, (health, afflictions, cooldowns), (traveller, journey)) =
                characters.get(entity).unwrap();
            log.lock().unwrap().push(Entry {
                world,
                life: (boot, entity),
                who: NAMES.iter().position(|name| *name == account.name.as_str()).unwrap(),
                fact,
                purse: Purse::of(sheet),
                position: at.translation,
                health: health.current,
                teleblock: afflictions.teleblock,
                home_cooldown: cooldowns.remaining(&RouteId::HOME),
                jumps: traveller.jumps(),
                journey: journey.cloned(),
            });
        });
    }
    let source = (world, boot, log);
    on::<Joined, ()>(app, Fact::Joined, source);
    on::<TeleportStarted, ()>(app, Fact::Started, source);
    on::<CastFinished, ()>(app, Fact::CastFinished, source);
    on::<TeleportRefused, ()>(app, Fact::Refused, source);
    on::<TeleportCancelled, ()>(app, Fact::Cancelled, source);
    on::<VisitFailed, ()>(app, Fact::VisitFailed, source);
    on::<Add, Leaving>(app, Fact::Leaving, source);
    on::<Teleported, ()>(app, Fact::Moved, source);
}

#[derive(Default)]
pub struct Moment {
    /// What the script did just before it.
    pub deeds: Vec<String>,
    pub faults: Vec<&'static str>,
    pub entries: Vec<Entry>,
    /// The worlds' console events.
    pub journal: Vec<Value>,
    /// Each client's.
    pub events: Vec<Vec<Value>>,
}

impl Moment {
    pub fn describe(&self) -> impl Iterator<Item = String> {
        let entries = self.entries.iter().map(|Entry { world, who, fact, journey, .. }| {
            let trip = journey
                .as_ref()
                .map(|it| (it.route().id.as_str(), it.world().map(WorldId::as_str)));
            format!("  {}, {}: {fact:?} {trip:?}", WORLDS[*world], NAMES[*who])
        });
        let events = self.events.iter().enumerate().flat_map(|(device, lines)| {
            let events = lines.iter().filter(|line| !line["event"].is_null());
            events.map(move |line| {
                format!("  client {device} sees {} {}", line["event"], line["message"])
            })
        });
        self.deeds.iter().cloned().chain(entries).chain(events)
    }

    pub fn count(&self, counts: &mut Counts) {
        self.faults.iter().for_each(|fault| counts.note(&format!("faults: {fault}")));
        for Entry { fact, journey, .. } in &self.entries {
            match (fact, journey) {
                (Fact::Started, _) => counts.note("journeys"),
                (Fact::VisitFailed, _) => counts.note("visits that failed"),
                (Fact::Leaving, Some(journey)) => {
                    let is_drain =
                        journey.request().is_none() && journey.route().id.as_str() == "world";
                    counts.note("crossings");
                    counts.note(&format!(
                        "crossings by {}",
                        if is_drain { "drain" } else { journey.route().id.as_str() }
                    ));
                }
                _ => (),
            }
        }
        for line in &self.journal {
            match ["event", "outcome", "reason"].map(|field| line[field].as_str()) {
                [Some("crossing"), Some(outcome), _] => {
                    counts.note(&format!("crossings: {outcome}"))
                }
                [_, Some("refused"), Some(reason)] if reason.starts_with("world") => {
                    counts.note(&format!("refused: {reason}"))
                }
                _ => (),
            }
        }
    }
}
