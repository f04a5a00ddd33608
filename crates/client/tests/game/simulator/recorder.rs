//! Makes a [`Moment`] of each step.

use std::{collections::VecDeque, mem::take, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_client::{
    game::{
        play::{companions::Companion, intro::Loading, streaming::Cells},
        session::Screen,
    },
    teleport::{LocalTraveller, Presence, TeleportClientSystems, TeleportStatus, Transition},
};
use farstep_server::teleport::Owner;
use farstep_shared::{
    game::{
        character::{Body, Identity},
        protocol::Dispatch,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{protocol::Report, *},
};

use super::{
    moment::*,
    tap::{Log, read_characters, tap_server},
};
use crate::harness::{Game, Player, STEP};

/// The longest that an operator's command waits behind others for the store or a reload.
const CONSOLE_LAG: usize = 12;

pub struct Recorder {
    boot: u32,
    /// From a server that has just been replaced.
    last_words: Vec<Entry>,
    operations: VecDeque<Vec<(usize, Operation)>>,
    devices: Vec<Device>,
}

struct Device {
    player: Player,
    line: Option<Id>,
    life: Option<Id>,
    heard: Duration,
    /// Each step that it may not have heard of, and by when it must have.
    in_transit: VecDeque<(Duration, Duration)>,
}

impl Recorder {
    pub fn new(game: &mut Game, players: &[Player]) -> Self {
        tap_server(&mut game.stage.server, 0);
        let device = |(index, &player): (usize, &Player)| {
            game.forget_events(player);
            game.app(player)
                .init_resource::<Mail>()
                .add_systems(Update, read_mail.in_set(TeleportClientSystems::Receive));
            let owner = (index < NAMES.len()).then(|| game.get::<Owner>(player));
            let line = owner.and_then(|owner| Some(Id { boot: 0, entity: owner.0.entity()? }));
            Device { player, line, life: None, heard: game.now(), in_transit: default() }
        };
        let devices = players.iter().enumerate().map(device).collect();
        Self { boot: 0, last_words: Vec::new(), operations: default(), devices }
    }

    pub fn connected(&mut self, device: usize, entity: Entity) {
        (self.devices[device].line, self.devices[device].life) =
            (Some(Id { boot: self.boot, entity }), None);
    }

    pub fn replace_server(&mut self, game: &mut Game) {
        self.last_words = take(&mut game.server().resource_mut::<Log>().entries);
        self.boot += 1;
        game.replace_server();
        tap_server(&mut game.stage.server, self.boot);
    }

    pub fn record(&mut self, game: &mut Game, deeds: Deeds) -> Moment {
        game.journal.clear();
        self.operations.push_front(deeds.operations.clone());
        self.operations.truncate(CONSOLE_LAG);
        let mut entries = take(&mut self.last_words);
        let settlements = take(&mut game.server().resource_mut::<Log>().settlements);
        let settlements =
            settlements.into_iter().map(|(after, it)| (entries.len() + after, it)).collect();
        entries.append(&mut game.server().resource_mut::<Log>().entries);
        let characters = game.server().run_system_cached(read_characters).unwrap();
        for device in &mut self.devices {
            let mut states =
                entries.iter().map(|entry| &entry.state).chain(characters.iter().flatten());
            let own = states.find(|state| state.owner.is_some() && state.owner == device.line);
            device.life = own.map(|state| state.life).or(device.life);
        }
        let server = game.server();
        let gates = server.query::<&Gate>().iter(server).cloned().collect();
        Moment {
            now: game.now(),
            deeds,
            recent_operations: self.operations.iter().flatten().copied().collect(),
            entries,
            settlements,
            spoils: take(&mut game.server().resource_mut::<Log>().spoils),
            characters,
            saves: NAMES.map(|name| game.disk.edit(name, |record| record.clone())),
            disk_is_full: game.disk.is_full(),
            atlas: game.server().resource::<Registry>().atlas().clone(),
            gates,
            ground: game.server().resource::<Ground>().clone(),
            frames: self
                .devices
                .iter_mut()
                .zip(DEVICES)
                .map(|(device, named)| device.frame(game, named))
                .collect(),
        }
    }
}

impl Device {
    fn frame(&mut self, game: &mut Game, (name, who): (&'static str, usize)) -> Frame {
        let (now, weather) = (game.now(), game.weather(self.player).clone());
        // At worst a message is lost once.
        self.in_transit.push_back((now, now + 3 * weather.delay + 2 * weather.jitter + STEP));
        let listening = !(weather.frozen || weather.downlink_blocked);
        while let Some((sent, _)) =
            self.in_transit.pop_front_if(|(_, due)| listening && *due <= now)
        {
            self.heard = sent;
        }
        let describe = |line: &serde_json::Value| {
            let words = ["event", "route", "reason"].map(|field| line[field].as_str());
            words[0].map(|_| words.into_iter().flatten().collect::<Vec<_>>().join(" "))
        };
        let events: Vec<_> = game.forget_events(self.player).iter().filter_map(describe).collect();
        let world = game.world(self.player);
        let (figures, journey_warm_points) = world.run_system_cached(read_view).unwrap();
        let loading = world.query::<&Loading>().iter(world).next().is_some();
        let companions = world.query::<&Companion>().iter(world).count();
        let Mail { reports, sheets } = take(&mut *world.resource_mut());
        let (status, transition) =
            (world.resource::<TeleportStatus>(), world.resource::<Transition>());
        let position = figures.iter().find(|figure| figure.is_own).map(|figure| figure.position);
        let revealed_at = position.filter(|_| events.iter().any(|event| event == "revealed"));
        Frame {
            name,
            who,
            ran: !weather.frozen,
            line: self.line,
            life: self.life,
            connected: *world.resource::<State<ClientState>>() == ClientState::Connected,
            playing: *world.resource::<State<Screen>>() == Screen::Playing,
            loading,
            heard: self.heard,
            position,
            jumps: transition.jumps(),
            cover: transition.cover(),
            locked: transition.is_locked(),
            journey: status.journey().cloned(),
            arriving: transition.is_arriving(),
            awaits_answer: status.awaits_answer(),
            cooldown: status
                .cooldown(world.resource(), &RouteId::HOME)
                .unwrap_or_default()
                .remaining,
            journey_warm_points,
            missing_cells: revealed_at
                .map_or(0, |here| world.resource::<Cells>().missing_around(here)),
            figures,
            companions,
            events,
            reports,
            sheets,
        }
    }
}

#[derive(Resource, Default)]
struct Mail {
    reports: Vec<Report>,
    sheets: Vec<Sheet>,
}

fn read_mail(
    mut mail: ResMut<Mail>,
    mut reports: MessageReader<Report>,
    mut dispatches: MessageReader<Dispatch>,
) {
    mail.reports.extend(reports.read().cloned());
    for dispatch in dispatches.read() {
        if let Dispatch::Sheet(sheet) = dispatch {
            mail.sheets.push(sheet.clone());
        }
    }
}

fn read_view(
    figures: Query<(EntityRef, &Identity, &Transform, &Presence)>,
    companions: Query<(&TravelsWith, &Transform, &Presence), With<Companion>>,
    points: Query<&WarmPoint>,
) -> (Vec<Figure>, usize) {
    let figure = |(entity, identity, at, presence): (EntityRef, _, &Transform, &Presence)| {
        Some(Figure {
            who: index_of(identity)?,
            entity: entity.id(),
            is_own: entity.contains::<LocalTraveller>(),
            position: at.translation,
            body: entity.get::<Body>().copied(),
            presence: presence.clone(),
            companions: (companions.iter().filter(|(owner, ..)| owner.0 == entity.id()))
                .map(|(_, at, presence)| (at.translation, presence.vanished()))
                .collect(),
            has_private_state: entity.contains::<Sheet>()
                || entity.contains::<Cooldowns>()
                || entity.contains::<Journey>(),
        })
    };
    (
        figures.iter().filter_map(figure).collect(),
        points.iter().filter(|point| point.attempt().is_some()).count(),
    )
}
