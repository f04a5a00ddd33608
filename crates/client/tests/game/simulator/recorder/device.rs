//! Makes a [`Frame`] of each of a client's steps.

use std::{collections::VecDeque, mem::take, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_client::{
    game::{
        play::{companions::Companion, intro::Loading, party::Party},
        session::{CurrentConnection, Glimpsed, Remote, Screen},
    },
    teleport::{
        FarWorld, LocalTraveller, Presence, ServerChanged, TeleportClientSystems, TeleportStatus,
        Transition,
    },
};
use farstep_shared::{
    game::{
        character::{Body, Identity},
        protocol::{ServerMessage, snapshot::Changes},
        sheet::Sheet,
    },
    teleport::{
        protocol::{Report, TeleportClientMessage},
        testing::LinkConditions,
        *,
    },
};

use crate::{
    harness::{FarEnd, Game, Player, STEP},
    simulator::moment::*,
};

pub struct Device {
    player: Player,
    /// Its latest frame, less what happened in it.
    last: Frame,
    in_transit: InTransit,
    from_afar: InTransit,
}

/// Each step of a server that a client may not have heard of, and by when it must have.
#[derive(Default)]
struct InTransit(VecDeque<(Duration, Duration)>);

impl InTransit {
    fn send(&mut self, server: &Server, now: Duration, link: &LinkConditions) {
        // At worst a message is lost once.
        self.0.push_back((server.clock, now + 3 * link.delay + 2 * link.jitter + STEP));
    }

    fn deliver(&mut self, heard: &mut Duration, now: Duration, link: &LinkConditions) {
        let is_listening = !(link.frozen || link.downlink_blocked);
        while let Some((sent, _)) = self.0.pop_front_if(|(_, due)| is_listening && *due <= now) {
            *heard = sent;
        }
    }
}

/// What the client's own systems have noted of the frame under way.
#[derive(Resource, Default)]
struct Draft(Frame);

impl Device {
    pub fn new(game: &mut Game, player: Player, (name, who): (&'static str, usize)) -> Self {
        game.forget_events(player);
        game.app(player)
            .init_resource::<Draft>()
            .add_systems(Update, read_messages.in_set(TeleportClientSystems::Receive))
            .add_systems(PostUpdate, count_requests.before(ClientSystems::Send))
            .add_systems(Last, read_view)
            .add_observer(|seen: On<Glimpsed>, mut draft: ResMut<Draft>| {
                draft.0.glimpsed |= matches!(*seen, Glimpsed::Changes(_))
            })
            .add_observer(|_: On<ServerChanged>, mut draft: ResMut<Draft>| {
                draft.0.changed_server = true
            });
        let world = game.world(player);
        world.run_system_cached(read_view).unwrap();
        let connection = world
            .query_filtered::<&FarEnd, With<CurrentConnection>>()
            .iter(world)
            .next()
            .map(|it| it.0);
        let last = Frame { name, who, connection, ..take(&mut world.resource_mut::<Draft>().0) };
        Self {
            player,
            last: Frame { ran: false, ..last },
            in_transit: default(),
            from_afar: default(),
        }
    }

    pub fn record(&mut self, game: &mut Game, servers: &[Server]) -> Frame {
        let mut frame = take(&mut game.world(self.player).resource_mut::<Draft>().0);
        if frame.ran {
            let Frame { name, who, connection, connected, heard, .. } = self.last;
            (frame.name, frame.who, frame.heard) = (name, who, heard);
            frame.connection = frame.connection.or(connection);
            frame.lives = take(&mut self.last.lives);
            if frame.connection != connection {
                (frame.swapped, frame.heard) = (connected && frame.connected, Duration::ZERO);
                frame.lives.retain(|_| frame.swapped);
                // What the new world has sent already comes first, however the link has changed since.
                let earlier = self.from_afar.0.iter().filter(|_| frame.swapped);
                self.in_transit =
                    InTransit(earlier.map(|&(_, due)| (Duration::ZERO, due)).collect());
            }
        } else {
            frame = self.last.clone();
        }
        let server = servers.iter().find(|it| Some(it.boot) == frame.connection.map(|it| it.boot));
        if let Some((server, connection)) = server.zip(frame.connection) {
            // A server shows nothing to a client with no character, and its first snapshot may take a step.
            let own =
                server.characters[frame.who].as_ref().filter(|it| it.owner == Some(connection));
            let is_served = own.is_some_and(|it| frame.lives.contains(&it.life));
            let entered = server.entries.iter().map(|entry| &entry.state);
            for state in entered.chain(&server.characters[frame.who]) {
                if state.owner == Some(connection) && !frame.lives.contains(&state.life) {
                    frame.lives.push(state.life);
                }
            }
            if server.ran && is_served {
                self.in_transit.send(server, game.now(), game.weather(self.player));
            }
        } else {
            // A server that has been killed sends no lost message again.
            self.in_transit = default();
        }
        let (now, link) = (game.now(), game.weather(self.player));
        self.in_transit.deliver(&mut frame.heard, now, link);
        frame.far_heard = self.last.far_heard;
        if frame.far_connection != self.last.far_connection {
            (frame.far_heard, self.from_afar) = default();
        }
        match servers.iter().find(|it| Some(it.boot) == frame.far_connection.map(|it| it.boot)) {
            Some(server) if server.ran => self.from_afar.send(server, now, link),
            Some(_) => (),
            None => self.from_afar = default(),
        }
        self.from_afar.deliver(&mut frame.far_heard, now, link);

        let (requests, reports, sheets) =
            (take(&mut frame.requests), take(&mut frame.reports), take(&mut frame.sheets));
        let party_views = take(&mut frame.party_views);
        self.last = Frame { ran: false, swapped: false, changed_server: false, ..frame.clone() };
        for line in game.forget_events(self.player) {
            let words = ["event", "route", "reason"].map(|field| line[field].as_str());
            match words[0] {
                Some("revealed") => {
                    frame.missing_cells = line["missing_cells"].as_u64().unwrap() as usize
                }
                Some("chat") => frame.speech.push(line["text"].as_str().unwrap().into()),
                Some(_) => (),
                None => continue,
            }
            frame.events.push(words.into_iter().flatten().collect::<Vec<_>>().join(" "));
        }
        Frame { requests, reports, sheets, party_views, ..frame }
    }
}

fn read_messages(
    mut draft: ResMut<Draft>,
    connections: Query<(&FarEnd, Has<CurrentConnection>)>,
    mut reports: MessageReader<Report>,
    mut server_messages: MessageReader<ServerMessage>,
    mut changes: MessageReader<Changes>,
) {
    // The end of a look can be overtaken by that world's welcome.
    draft.0.glimpsed |= changes.read().filter(|it| it.glimpse.is_some()).count() > 0;
    [draft.0.connection, draft.0.far_connection] = [true, false]
        .map(|is_current| connections.iter().find(|it| it.1 == is_current).map(|it| it.0.0));
    draft.0.reports.extend(reports.read().cloned());
    for message in server_messages.read() {
        match message {
            ServerMessage::Sheet(sheet) => draft.0.sheets.push(sheet.clone()),
            ServerMessage::Party(view) => draft.0.party_views.extend(view.clone()),
            _ => (),
        }
    }
}

fn count_requests(
    mut draft: ResMut<Draft>,
    mut client_messages: MessageReader<TeleportClientMessage>,
) {
    draft.0.requests = client_messages
        .read()
        .filter(|it| matches!(it, TeleportClientMessage::Request(..)))
        .count();
}

fn read_view(
    mut draft: ResMut<Draft>,
    (status, transition): (Res<TeleportStatus>, Res<Transition>),
    (routes, registry): (Res<Routes>, Res<Registry>),
    (state, screen): (Res<State<ClientState>>, Res<State<Screen>>),
    figures: Query<(
        (Entity, &Identity, &Transform, &Presence, Option<&Body>, Has<LocalTraveller>),
        (Has<Sheet>, Has<Cooldowns>, Has<Journey>),
    )>,
    companions: Query<(Option<&TravelsWith>, &Transform, &Presence), With<Companion>>,
    points: Query<&WarmPoint>,
    (party, far): (Res<Party>, Option<Res<FarWorld>>),
    (loading, standbys): (
        Query<(), With<Loading>>,
        Query<(), (With<Remote>, Without<CurrentConnection>)>,
    ),
) {
    let frame = &mut draft.0;
    for ((entity, identity, at, presence, body, is_own), private) in figures {
        let Identity::Player(name) = identity else { continue };
        let own_companions = companions.iter().filter(|it| it.0.is_some_and(|it| it.0 == entity));
        let side = if presence.space().is_in_far_world() {
            &mut frame.far_figures
        } else {
            &mut frame.figures
        };
        side.push(Figure {
            who: index_of(name.as_str()).unwrap(),
            entity,
            is_own,
            space: presence.space().clone(),
            position: at.translation,
            body: body.copied(),
            presence: presence.clone(),
            companions: own_companions.map(|it| (it.1.translation, it.2.vanished())).collect(),
            has_private_state: private != (false, false, false),
        });
    }
    *frame = Frame {
        ran: true,
        connected: *state == ClientState::Connected,
        has_standby: !standbys.is_empty(),
        is_looking: far.is_some_and(|far| far.is_showing),
        world: registry.world().cloned(),
        playing: *screen == Screen::Playing,
        loading: !loading.is_empty(),
        position: frame.figures.iter().find(|it| it.is_own).map(|it| it.position),
        space: transition.space().clone(),
        jumps: transition.jumps(),
        cover: transition.cover(),
        locked: transition.is_locked(),
        journey: status.journey().cloned(),
        arriving: transition.is_arriving(),
        awaits_answer: status.awaits_answer(),
        home_cooldown: status.cooldown(&routes, &RouteId::HOME).unwrap_or_default().remaining,
        journey_warm_points: points.iter().filter(|point| point.attempt().is_some()).count(),
        companions: companions.iter().filter(|it| !it.2.space().is_in_far_world()).count(),
        party: party
            .0
            .iter()
            .flat_map(|it| it.names())
            .filter_map(|it| index_of(it.as_str()))
            .collect(),
        ..take(frame)
    };
}
