//! The server's word on the player's teleports, kept running between reports.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Cooldown, Cooldowns, GateLifetime, Journey, OrderStamp, Phase, Price, Refusal, Registry, Route,
    RouteId, Routes, Sequence, TeleportCancelled, TeleportRefused, TeleportRequest,
    TeleportStarted, Teleported,
    protocol::{AtlasIssued, CharacterId, Report, TeleportClientMessage, TeleportOutcome},
};

use super::{
    presence::{LocalTraveller, Presence},
    sets::TeleportClientSystems,
    transition::{Step, Transition},
};

/// How long past the server's own deadline the client waits for its word.
const GRACE: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TeleportStatus>()
        .add_observer(send_request)
        .add_observer(stop_cast)
        .add_observer(send_dry_run)
        .add_observer(refuse_unanswered)
        .add_observer(expect_disconnection)
        .add_systems(OnExit(ClientState::Connected), forget_connection)
        .add_systems(
            Update,
            (
                install_atlas,
                read_reports,
                give_up_waiting,
                run_gates_down.run_if(in_state(ClientState::Connected)),
            )
                .chain()
                .in_set(TeleportClientSystems::Receive),
        );
}

/// Trigger this to stop the player's cast. It does nothing to a flight that is paid for.
#[derive(Event, Clone, Copy, Debug)]
pub struct StopCast;

/// Trigger this to ask how the server would answer a request, for instance to grey out a button.
/// [`DryRunAnswered`] follows, and nothing is started or paid.
#[derive(Event, Clone, Debug)]
pub struct DryRun(pub TeleportRequest);

/// The server's answer to a [`DryRun`].
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct DryRunAnswered {
    /// What was asked about.
    pub request: TeleportRequest,
    /// What it would cost.
    pub price: Price,
    /// Why it would be refused; `None` if it would start.
    pub refusal: Option<Refusal>,
}

/// Trigger this before you disconnect to follow the character to another server. The journey and the cover
/// then outlast that one disconnection. If no server reports in time, the journey is abandoned.
#[derive(Event, Clone, Copy, Debug)]
pub struct ChangingServer;

/// The old server will answer no more. [`ChangingServer`] triggers this. Trigger it yourself if your backend
/// changes servers while replicon stays connected.
#[derive(Event, Clone, Copy, Debug)]
pub struct ServerChanged;

/// The client has stopped waiting for the server, and is giving the view and the input back.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
pub enum TeleportAbandoned {
    /// The server's word is overdue. If it comes after all, the move is shown then.
    TimedOut,
    /// The connection dropped.
    Disconnected,
}

impl std::fmt::Display for TeleportAbandoned {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::TimedOut => "The server has not answered about your teleport.",
            Self::Disconnected => {
                "The connection dropped during your teleport. A paid one still arrives."
            }
        })
    }
}

/// The player's teleport as the server last described it, and any request still on its way.
#[derive(Resource, Default)]
pub struct TeleportStatus {
    inbox: VecDeque<Report>,
    sequence: Sequence,
    latest_request: Sequence,
    /// Oldest first.
    unanswered: VecDeque<Unanswered>,
    character: Option<CharacterId>,
    journey: Option<Journey>,
    /// How long the cast had been on screen when the server confirmed it.
    head_start: Duration,
    /// How far the server's clock has fallen behind in this flight. A stalled server earns no longer wait.
    stall: Duration,
    cooldowns: Cooldowns,
    is_changing_server: bool,
}

struct Unanswered {
    sequence: Sequence,
    route: RouteId,
    /// The route, if the request looks likely to start it.
    expected: Option<Route>,
    waited: Duration,
}

impl TeleportStatus {
    /// The journey that has yet to move. From the move on, [`Transition`] has it.
    pub fn journey(&self) -> Option<&Journey> {
        self.journey.as_ref()
    }

    /// Whether a teleport is under way, or has been asked for and looks likely.
    pub fn is_under_way(&self) -> bool {
        self.journey.is_some() || self.expected().is_some()
    }

    /// Whether a request has been sent and not yet answered.
    pub fn awaits_answer(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// The route being cast and its progress from 0 to 1, from the frame of the request.
    pub fn cast(&self) -> Option<(&Route, f32)> {
        let (route, head_start, elapsed) = match &self.journey {
            Some(journey) if journey.phase() != Phase::Casting => return None,
            Some(journey) => (journey.route(), self.head_start, journey.elapsed()),
            None => self.expected().map(|(route, waited)| (route, waited, Duration::ZERO))?,
        };
        // Stretching the bar by its head start keeps it from ever moving backwards.
        let progress = || (head_start + elapsed).div_duration_f32(head_start + route.cast).min(1.0);
        (!route.cast.is_zero()).then(|| (route, progress()))
    }

    /// The route's cooldown, if it is running.
    pub fn cooldown(&self, routes: &Routes, route: &RouteId) -> Option<Cooldown> {
        self.cooldowns.get(routes.get(route)?)
    }

    /// The stamp for an order that is to go on a channel of your own.
    pub fn stamp(&mut self, transition: &Transition) -> OrderStamp {
        self.sequence = self.sequence.next();
        OrderStamp { sequence: self.sequence, jumps: transition.jumps() }
    }

    /// Whether a teleport asked for since this order has stopped it, or is about to.
    pub fn supersedes(&self, order: Sequence) -> bool {
        self.is_under_way() && order < self.latest_request
    }

    /// The route that an unanswered request looks likely to start, and how long that has waited.
    fn expected(&self) -> Option<(&Route, Duration)> {
        self.unanswered
            .iter()
            .find_map(|request| Some((request.expected.as_ref()?, request.waited)))
    }
}

/// Whether the route's move is shown as it is asked for.
fn is_a_blink(route: &Route) -> bool {
    route.is_in_view && route.cast.is_zero()
}

fn send_request(
    request: On<TeleportRequest>,
    mut status: ResMut<TeleportStatus>,
    transition: Res<Transition>,
    routes: Res<Routes>,
    mut client_messages: MessageWriter<TeleportClientMessage>,
    player: Option<Single<&mut Presence, With<LocalTraveller>>>,
) {
    let route = request.route();
    let likely = status.journey.is_none()
        && !transition.is_locked()
        && status.cooldown(&routes, &route).is_none();
    status.latest_request = status.stamp(&transition).sequence;
    client_messages.write(TeleportClientMessage::Request(status.latest_request, request.clone()));

    let (sequence, mut expected) =
        (status.latest_request, routes.get(&route).filter(|_| likely).cloned());
    // A blink is never under way, so it pauses nothing.
    if let Some((_, mut presence)) = expected.take_if(|it| is_a_blink(it)).zip(player) {
        presence.begin_flash();
    }
    status.unanswered.push_back(Unanswered { sequence, route, expected, waited: Duration::ZERO });
}

fn expect_disconnection(
    _: On<ChangingServer>,
    mut commands: Commands,
    mut status: ResMut<TeleportStatus>,
) {
    status.is_changing_server = status.journey.is_some();
    commands.trigger(ServerChanged);
}

/// Refuses the requests that the old server can no longer answer. They were made in flight.
fn refuse_unanswered(
    _: On<ServerChanged>,
    mut commands: Commands,
    mut status: ResMut<TeleportStatus>,
    traveller: Single<Entity, With<LocalTraveller>>,
) {
    for Unanswered { route, .. } in status.unanswered.drain(..) {
        commands.trigger(TeleportRefused::new(*traveller, route, Refusal::Busy));
    }
}

fn send_dry_run(dry_run: On<DryRun>, mut client_messages: MessageWriter<TeleportClientMessage>) {
    client_messages.write(TeleportClientMessage::DryRun(dry_run.0.clone()));
}

fn stop_cast(_: On<StopCast>, mut client_messages: MessageWriter<TeleportClientMessage>) {
    client_messages.write(TeleportClientMessage::StopCast);
}

fn install_atlas(mut commands: Commands, mut issues: MessageReader<AtlasIssued>) {
    if let Some(AtlasIssued(atlas, plane)) = issues.read().last().cloned() {
        commands.queue(move |world: &mut World| {
            Registry::install(world, atlas);
            Registry::set_ground_plane(world, plane);
        });
    }
}

fn read_reports(
    mut commands: Commands,
    mut reports: MessageReader<Report>,
    time: Res<Time<Real>>,
    connection: Res<State<ClientState>>,
    traveller: Option<Single<Entity, With<LocalTraveller>>>,
    status: ResMut<TeleportStatus>,
    mut transition: ResMut<Transition>,
    mut routes: ResMut<Routes>,
) {
    let status = status.into_inner();
    // Time passes before the reports are read, since each is fresh as of now.
    transition.tick(time.delta());
    status.cooldowns.tick(time.delta());
    let waiting = status.inbox.iter_mut().map(|report| &mut report.journey);
    for journey in waiting.chain([&mut status.journey]).flatten() {
        journey.tick(time.delta());
    }
    for report in &mut status.inbox {
        report.cooldowns.tick(time.delta());
    }
    for request in &mut status.unanswered {
        request.waited += time.delta();
    }
    status.inbox.extend(reports.read().cloned());
    let Some(entity) = traveller.map(Single::into_inner) else { return };

    while let Some(report) = status.inbox.pop_front() {
        if let Some(new_routes) = report.routes {
            routes.set_if_neq(new_routes);
        }
        // Another character's counters say nothing about this one's, so it starts as a login does.
        if status.character.replace(report.character).is_some_and(|old| old != report.character) {
            transition.let_go();
            commands.entity(entity).insert(Presence::default());
        }
        let waited = status.expected().map(|(_, waited)| waited);
        status.unanswered.retain(|request| request.sequence > report.answered);
        if report.journey.as_ref().map(Journey::attempt)
            != status.journey.as_ref().map(Journey::attempt)
        {
            status.head_start = waited.unwrap_or_default();
        }
        status.stall = match (&status.journey, &report.journey) {
            (Some(old), Some(new))
                if old.attempt() == new.attempt() && old.phase() == Phase::Departing =>
            {
                (old.elapsed() + status.stall).saturating_sub(new.elapsed())
            }
            _ => Duration::ZERO,
        };
        let arriving =
            report.journey.as_ref().is_some_and(|journey| journey.phase() == Phase::Arriving);
        status.journey = report.journey.filter(|_| !arriving);
        status.cooldowns = report.cooldowns;
        transition.copies = report.copies;
        transition.hear(report.jumps, report.space, report.landed, arriving);

        for outcome in report.outcomes {
            if let TeleportOutcome::MovedInView(route, _) = &outcome
                && !routes.get(route).is_some_and(is_a_blink)
            {
                commands.entity(entity).entry::<Presence>().and_modify(|mut it| it.begin_flash());
            }
            let is_remote = *connection == ClientState::Connected;
            tell_listeners(&mut commands, entity, outcome, &routes, is_remote);
        }
    }
}

fn tell_listeners(
    commands: &mut Commands,
    entity: Entity,
    outcome: TeleportOutcome,
    routes: &Routes,
    is_remote: bool,
) {
    match outcome {
        TeleportOutcome::DryRun(request, price, refusal) => {
            commands.trigger(DryRunAnswered { request, price, refusal });
        }
        // In a listen server's own `App`, the server's plugin has triggered the rest already.
        _ if !is_remote => (),
        TeleportOutcome::Started(route) => {
            let is_in_view = routes.is_in_view(&route);
            commands.trigger(TeleportStarted::new(entity, route).in_view(is_in_view));
        }
        TeleportOutcome::MovedInView(route, landing) => {
            commands.trigger(Teleported::new(entity, route, landing).in_view(true));
        }
        TeleportOutcome::Refused(route, refusal) => {
            commands.trigger(TeleportRefused::new(entity, route, refusal));
        }
        TeleportOutcome::Cancelled(route, reason, cause) => {
            commands.trigger(TeleportCancelled::new(entity, route, reason, cause));
        }
    }
}

fn give_up_waiting(mut commands: Commands, mut status: ResMut<TeleportStatus>) {
    let stall = status.stall;
    let journey = status
        .journey
        .take_if(|journey| journey.elapsed() + stall > journey.report_deadline() + GRACE);
    let overdue = status.unanswered.front().is_some_and(|request| request.waited > GRACE);
    if overdue {
        // Answers come in order, so the later ones are held up too.
        status.unanswered.clear();
    }
    if journey.is_some() || (overdue && status.journey.is_none()) {
        commands.trigger(TeleportAbandoned::TimedOut);
    }
}

/// Counts gates' lifetimes down. In a listen server's own `App`, the server's plugin does that.
fn run_gates_down(time: Res<Time<Real>>, lifetimes: Query<&mut GateLifetime>) {
    lifetimes.into_iter().for_each(|mut lifetime| *lifetime = lifetime.after(time.delta()));
}

fn forget_connection(
    mut reports: ResMut<Messages<Report>>,
    mut commands: Commands,
    mut status: ResMut<TeleportStatus>,
    mut transition: ResMut<Transition>,
) {
    // Discard the old connection's last reports, or they would be read as the next one's first.
    reports.clear();
    if std::mem::take(&mut status.is_changing_server) && status.journey.is_some() {
        return;
    }
    let is_unseen = transition.landing.as_ref().is_some_and(|it| it.step == Step::Holding);
    if std::mem::take(&mut *status).journey.is_some() || is_unseen {
        commands.trigger(TeleportAbandoned::Disconnected);
    }
    transition.let_go();
}
