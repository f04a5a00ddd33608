//! A host that uses every documented name of the plugin at 31c3d93, as it was then declared: each
//! function's arguments and result, each field, variant and derived trait. It has only to compile.

#![allow(unused, deprecated, clippy::all, reason = "it is frozen, and nothing calls it")]

use std::{
    collections::BTreeMap,
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_client::teleport::{
    CastBar, CastBarPlugin, CoverPlugin, Covered, Departed, GroundProbe, HomeButton,
    HomeButtonPlugin, HomeOrb, HomeOrbPlugin, Icons, InputLock, InputLocks, LocalTraveller,
    OpenStationMenu, PortalPlugin, Presence, Released, Revealed, Stage, StationExamined,
    StationMenu, StationMenuPlugin, StationPrompt, StopCast, TeleportAbandoned,
    TeleportClientPlugins, TeleportClientSystems, TeleportStatus, TeleportStyle, TeleportWording,
    Transition, TransitionPlugin, TravelAdvice,
};
use farstep_server::teleport::{
    CannotCancel, CheckConditions, ChooseLanding, Owner, PayForTeleport, PlanTeleport, Target,
    TeleportControl, TeleportServerPlugin, TeleportSystems, Traveller, Travellers,
};
use farstep_shared::teleport::link::{HangUp, Link, LinkClosed, LinkPlugin};
use farstep_shared::teleport::testing::{STEP, Seat, Stage as TestStage, Weather, app};
use farstep_shared::teleport::{
    Arrival, Atlas, Attempt, Cancellation, CheckRequirement, Cooldown, Cooldowns, Countdown,
    Destination, DestinationId, Facing, IconId, Journey, JumpCount, MoveTrigger, Network,
    NetworkId, OrderStamp, Phase, Refusal, Registry, Requirement, RequirementKey, RequirementKind,
    Route, RouteId, Routes, Sequence, SpellId, Station, StationId, TICK, TeleportCancelled,
    TeleportPlugin, TeleportRefused, TeleportRequest, TeleportStarted, Teleported, Teleporting,
    Timings, WarmPoint,
};
use serde::{Serialize, de::DeserializeOwned};

fn teleport_plugin(it: TeleportPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = TeleportPlugin;
}
fn arrival(it: Arrival) {
    fn is(_: &(impl Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &Vec3 = &it.position;
    let _: &Facing = &it.facing;
    _ = Arrival { position: it.position, facing: it.facing };
}
fn facing(it: Facing) {
    fn is(_: &(impl Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &f32 = &it.0;
    _ = Facing(it.0);
}
fn arrival_at(position: Vec3) {
    let _: Arrival = Arrival::at(position);
}
fn facing_towards(direction: Vec2) {
    let _: Facing = Facing::towards(direction);
}
fn facing_rotation(it: Facing) {
    let _: Quat = Facing::rotation(it);
}
fn cooldown(it: Cooldown) {
    fn is(_: &(impl Clone + Copy + Debug + Default + PartialEq + Eq)) {}
    is(&it);
    let _: &Duration = &it.remaining;
    let _: &Duration = &it.length;
    _ = Cooldown { remaining: it.remaining, length: it.length };
}
fn cooldowns(it: Cooldowns) {
    fn is(
        _: &(impl Component + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned),
    ) {
    }
    is(&it);
}
fn countdown(it: Countdown) {
    fn is(_: &(impl Clone + Copy + Debug + Display)) {}
    is(&it);
    let _: &Duration = &it.0;
    _ = Countdown(it.0);
}
fn cooldown_progress(it: Cooldown) {
    let _: f32 = Cooldown::progress(it);
}
fn cooldowns_remaining(it: &Cooldowns, route: &RouteId) {
    let _: Duration = Cooldowns::remaining(it, route);
}
fn cooldowns_get(it: &Cooldowns, route: &Route) {
    let _: Option<Cooldown> = Cooldowns::get(it, route);
}
fn cooldowns_start(it: &mut Cooldowns, route: &Route) {
    let _: () = Cooldowns::start(it, route);
}
fn cooldowns_resume(it: &mut Cooldowns, offline: Duration, routes: &Routes) {
    let _: () = Cooldowns::resume(it, offline, routes);
}
fn destination(it: Destination) {
    fn is(_: &(impl Asset + TypePath + Clone + Debug + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &String = &it.name;
    let _: &IconId = &it.icon;
    let _: &Arrival = &it.arrival;
    let _: &Option<NetworkId> = &it.network;
    let _: &Vec<Requirement> = &it.requirements;
    _ = Destination {
        name: it.name,
        icon: it.icon,
        arrival: it.arrival,
        network: it.network,
        requirements: it.requirements,
    };
}
fn network(it: Network) {
    fn is(_: &(impl Clone + Debug + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &String = &it.name;
    let _: &IconId = &it.emblem;
    _ = Network { name: it.name, emblem: it.emblem };
}
fn atlas(it: Atlas) {
    fn is(_: &(impl Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &BTreeMap<DestinationId, Destination> = &it.destinations;
    let _: &BTreeMap<NetworkId, Network> = &it.networks;
    let _: &Vec<Station> = &it.stations;
    let _: &BTreeMap<IconId, Vec<u8>> = &it.icons;
    _ = Atlas {
        destinations: it.destinations,
        networks: it.networks,
        stations: it.stations,
        icons: it.icons,
    };
}
fn teleport_started(it: TeleportStarted) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &RouteId = &it.route;
    _ = TeleportStarted { entity: it.entity, route: it.route };
}
fn teleport_refused(it: TeleportRefused) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &RouteId = &it.route;
    let _: &Refusal = &it.refusal;
    _ = TeleportRefused { entity: it.entity, route: it.route, refusal: it.refusal };
}
fn teleport_cancelled(it: TeleportCancelled) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &RouteId = &it.route;
    let _: &Cancellation = &it.reason;
    _ = TeleportCancelled { entity: it.entity, route: it.route, reason: it.reason };
}
fn teleported(it: Teleported) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &RouteId = &it.route;
    let _: &Arrival = &it.landing;
    _ = Teleported { entity: it.entity, route: it.route, landing: it.landing };
}
fn attempt(it: Attempt) {
    fn is(
        _: &(impl Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned),
    ) {
    }
    is(&it);
}
fn phase(it: Phase) {
    fn is(_: &(impl Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned)) {}
    is(&it);
    match it {
        Phase::Casting => (),
        Phase::Departing => (),
        Phase::Arriving => (),
    }
}
fn journey(it: Journey) {
    fn is(_: &(impl Component + Clone + Debug + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
}
fn teleporting(it: Teleporting) {
    fn is(_: &(impl Component + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &Attempt = &it.attempt;
    let _: &RouteId = &it.route;
    let _: &Phase = &it.phase;
    let _: &bool = &it.vanishing;
    _ = Teleporting {
        attempt: it.attempt,
        route: it.route,
        phase: it.phase,
        vanishing: it.vanishing,
    };
}
fn journey_attempt(it: &Journey) {
    let _: Attempt = Journey::attempt(it);
}
fn journey_route(it: &Journey) {
    let _: &Route = Journey::route(it);
}
fn journey_request(it: &Journey) {
    let _: Option<&TeleportRequest> = Journey::request(it);
}
fn journey_arrival(it: &Journey) {
    let _: Arrival = Journey::arrival(it);
}
fn journey_elapsed(it: &Journey) {
    let _: Duration = Journey::elapsed(it);
}
fn journey_phase(it: &Journey) {
    let _: Phase = Journey::phase(it);
}
fn journey_new(attempt: Attempt, route: Route, request: Option<TeleportRequest>, arrival: Arrival) {
    let _: Journey = Journey::new(attempt, route, request, arrival);
}
fn journey_tick(it: &mut Journey, delta: Duration) {
    let _: () = Journey::tick(it, delta);
}
fn journey_cast_is_over(it: &Journey) {
    let _: bool = Journey::cast_is_over(it);
}
fn journey_depart(it: &mut Journey) {
    let _: () = Journey::depart(it);
}
fn journey_mark_ready(it: &mut Journey, attempt: Attempt) {
    let _: () = Journey::mark_ready(it, attempt);
}
fn journey_move_is_due(it: &Journey) {
    let _: bool = Journey::move_is_due(it);
}
fn journey_land(it: &mut Journey, landing: Arrival) {
    let _: () = Journey::land(it, landing);
}
fn journey_protection_has_lapsed(it: &Journey) {
    let _: bool = Journey::protection_has_lapsed(it);
}
fn journey_move_deadline(it: &Journey) {
    let _: Duration = Journey::move_deadline(it);
}
fn journey_wants_cover(it: &Journey) {
    let _: bool = Journey::wants_cover(it);
}
fn journey_has_waited_enough_for_warmth(it: &Journey) {
    let _: bool = Journey::has_waited_enough_for_warmth(it);
}
fn journey_outline(it: &Journey) {
    let _: Teleporting = Journey::outline(it);
}
fn link_plugin(it: LinkPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = LinkPlugin;
}
fn link(it: Link) {
    fn is(_: &impl Component) {}
    is(&it);
}
fn hang_up(it: HangUp) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &String = &it.reason;
    _ = HangUp { entity: it.entity, reason: it.reason };
}
fn link_closed(it: LinkClosed) {
    fn is(_: &(impl EntityEvent + Clone + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &Option<String> = &it.reason;
    _ = LinkClosed { entity: it.entity, reason: it.reason };
}
fn link_pair() {
    let _: (Link, Link) = Link::pair();
}
fn link_client(it: Link) {
    _ = Link::client(it);
}
fn refusal(it: Refusal) {
    fn is(
        _: &(
             impl Clone
             + Debug
             + Error
             + PartialEq
             + Eq
             + PartialOrd
             + Ord
             + Serialize
             + DeserializeOwned
         ),
    ) {
    }
    is(&it);
    match it {
        Refusal::Dead => (),
        Refusal::Busy => (),
        Refusal::Cooldown { route, remaining } => {
            let _: RouteId = route;
            let _: Duration = remaining;
        }
        Refusal::InCombat => (),
        Refusal::Teleblocked(a) => {
            let _: Duration = a;
        }
        Refusal::RestrictedZone(a) => {
            let _: String = a;
        }
        Refusal::Unknown => (),
        Refusal::OutOfRange(a) => {
            let _: String = a;
        }
        Refusal::Requirements(a) => {
            let _: Vec<String> = a;
        }
        Refusal::Cost(a) => {
            let _: Vec<String> = a;
        }
        Refusal::Other(a) => {
            let _: String = a;
        }
        _ => (),
    }
}
fn cancellation(it: Cancellation) {
    fn is(
        _: &(
             impl Clone
             + Copy
             + Debug
             + Error
             + PartialEq
             + Eq
             + PartialOrd
             + Ord
             + Serialize
             + DeserializeOwned
         ),
    ) {
    }
    is(&it);
    match it {
        Cancellation::Dead => (),
        Cancellation::Teleblocked => (),
        Cancellation::InCombat => (),
        Cancellation::Moved => (),
        Cancellation::Cancelled => (),
        _ => (),
    }
}
fn refusal_word(it: &Refusal) {
    let _: &'static str = Refusal::word(it);
}
fn refusal_remaining(it: &Refusal) {
    let _: Duration = Refusal::remaining(it);
}
fn cancellation_word(it: Cancellation) {
    let _: &'static str = Cancellation::word(it);
}
fn registry(it: Registry) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn registry_install(world: &mut World, atlas: impl Into<Arc<Atlas>>) {
    let _: () = Registry::install(world, atlas);
}
fn registry_load<T: Send + 'static>(
    world: &mut World,
    read: impl FnOnce() -> Result<(Atlas, T), String> + Send + 'static,
    answer: impl FnOnce(&mut World, Result<T, String>) + Send + 'static,
) {
    let _: () = Registry::load(world, read, answer);
}
fn registry_atlas(it: &Registry) {
    let _: &Arc<Atlas> = Registry::atlas(it);
}
fn registry_destination(it: &Registry, id: &DestinationId) {
    let _: Option<&Destination> = Registry::destination(it, id);
}
fn registry_destination_handle(it: &Registry, id: &DestinationId) {
    let _: Option<&Handle<Destination>> = Registry::destination_handle(it, id);
}
fn registry_station(it: &Registry, id: &StationId) {
    let _: Option<&Station> = Registry::station(it, id);
}
fn registry_destinations_of(it: &Registry, network: &NetworkId) {
    let _: Vec<(&DestinationId, &Destination)> = Registry::destinations_of(it, network).collect();
}
fn teleport_request(it: TeleportRequest) {
    fn is(_: &(impl Event + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned)) {}
    is(&it);
    match it {
        TeleportRequest::Home => (),
        TeleportRequest::Spell(a) => {
            let _: SpellId = a;
        }
        TeleportRequest::Station { station, destination } => {
            let _: StationId = station;
            let _: DestinationId = destination;
        }
        TeleportRequest::Custom { route, destination } => {
            let _: RouteId = route;
            let _: Option<DestinationId> = destination;
        }
    }
}
fn sequence(it: Sequence) {
    fn is(
        _: &(
             impl Clone
             + Copy
             + Debug
             + Default
             + PartialEq
             + Eq
             + PartialOrd
             + Ord
             + Serialize
             + DeserializeOwned
         ),
    ) {
    }
    is(&it);
}
fn jump_count(it: JumpCount) {
    fn is(
        _: &(impl Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned),
    ) {
    }
    is(&it);
}
fn order_stamp(it: OrderStamp) {
    fn is(
        _: &(impl Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned),
    ) {
    }
    is(&it);
    let _: &Sequence = &it.sequence;
    let _: &JumpCount = &it.jumps;
    _ = OrderStamp { sequence: it.sequence, jumps: it.jumps };
}
fn teleport_request_route(it: &TeleportRequest) {
    let _: RouteId = TeleportRequest::route(it);
}
fn requirement(it: Requirement) {
    fn is(_: &(impl Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &RequirementKind = &it.kind;
    let _: &RequirementKey = &it.key;
    let _: &u32 = &it.amount;
    let _: &String = &it.text;
    let _: &String = &it.hint;
    _ = Requirement { kind: it.kind, key: it.key, amount: it.amount, text: it.text, hint: it.hint };
}
fn check_requirement(it: CheckRequirement) {
    fn is(_: &(impl EntityEvent + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &Requirement = &it.requirement;
    let _: &bool = &it.met;
    _ = CheckRequirement { entity: it.entity, requirement: it.requirement, met: it.met };
}
fn requirement_is_met(it: &Requirement, world: &mut World, character: Entity) {
    let _: bool = Requirement::is_met(it, world, character);
}
fn move_trigger(it: MoveTrigger) {
    fn is(_: &(impl Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned)) {}
    is(&it);
    match it {
        MoveTrigger::Clock => (),
        MoveTrigger::Ready => (),
    }
}
fn route(it: Route) {
    fn is(_: &(impl Clone + Debug + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &RouteId = &it.id;
    let _: &Duration = &it.cast;
    let _: &Duration = &it.flight;
    let _: &MoveTrigger = &it.trigger;
    let _: &Duration = &it.vanish;
    let _: &Duration = &it.cooldown;
    let _: &Duration = &it.min_black;
    let _: &Duration = &it.fade_out;
    let _: &Duration = &it.fade_in;
    let _: &Duration = &it.max_wait;
    let _: &bool = &it.allowed_in_combat;
    let _: &bool = &it.unstoppable;
    _ = Route {
        id: it.id,
        cast: it.cast,
        flight: it.flight,
        trigger: it.trigger,
        vanish: it.vanish,
        cooldown: it.cooldown,
        min_black: it.min_black,
        fade_out: it.fade_out,
        fade_in: it.fade_in,
        max_wait: it.max_wait,
        allowed_in_combat: it.allowed_in_combat,
        unstoppable: it.unstoppable,
    };
}
fn timings(it: Timings) {
    fn is(_: &(impl Clone + Debug + PartialEq + Default)) {}
    is(&it);
    let _: &Duration = &it.home_cast;
    let _: &Duration = &it.home_cooldown;
    let _: &Duration = &it.spell_flight;
    let _: &Duration = &it.death_pose;
    let _: &Duration = &it.fade_out;
    let _: &Duration = &it.fade_in;
    let _: &Duration = &it.min_black;
    let _: &Duration = &it.max_wait;
    _ = Timings {
        home_cast: it.home_cast,
        home_cooldown: it.home_cooldown,
        spell_flight: it.spell_flight,
        death_pose: it.death_pose,
        fade_out: it.fade_out,
        fade_in: it.fade_in,
        min_black: it.min_black,
        max_wait: it.max_wait,
    };
}
fn routes(it: Routes) {
    fn is(
        _: &(impl Resource + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Default),
    ) {
    }
    is(&it);
}
const _: RouteId = RouteId::HOME;
const _: RouteId = RouteId::SPELL;
const _: RouteId = RouteId::STATION;
const _: RouteId = RouteId::RESPAWN;
const _: RouteId = RouteId::FORCED;
fn route_instant(id: RouteId, timings: &Timings) {
    let _: Route = Route::instant(id, timings);
}
fn routes_new(timings: &Timings) {
    let _: Routes = Routes::new(timings);
}
fn routes_insert(it: &mut Routes, route: Route) {
    let _: () = Routes::insert(it, route);
}
fn routes_get(it: &Routes, id: &RouteId) {
    let _: Option<&Route> = Routes::get(it, id);
}
fn station(it: Station) {
    fn is(_: &(impl Component + Clone + Debug + PartialEq + Serialize + DeserializeOwned)) {}
    is(&it);
    let _: &StationId = &it.id;
    let _: &String = &it.name;
    let _: &String = &it.description;
    let _: &NetworkId = &it.network;
    let _: &Vec3 = &it.position;
    _ = Station {
        id: it.id,
        name: it.name,
        description: it.description,
        network: it.network,
        position: it.position,
    };
}
const _: f32 = Station::REACH;
fn station_reaches(it: &Station, position: Vec3) {
    let _: bool = Station::reaches(it, position);
}
fn seat(it: Seat) {
    fn is(_: &(impl Clone + Copy + Debug + PartialEq + Eq)) {}
    is(&it);
}
fn test_stage(it: TestStage) {
    let _: &App = &it.server;
}
fn test_stage_new(server: App) {
    let _: TestStage = TestStage::new(server);
}
fn test_stage_replace_server(it: &mut TestStage, server: App) {
    let _: () = TestStage::replace_server(it, server);
}
fn test_stage_seat(it: &mut TestStage, app: App) {
    let _: Seat = TestStage::seat(it, app);
}
fn test_stage_wire(it: &mut TestStage, seat: Seat) {
    let _: (Entity, Link) = TestStage::wire(it, seat);
}
fn test_stage_connect(it: &mut TestStage, seat: Seat) {
    let _: Entity = TestStage::connect(it, seat);
}
fn test_stage_cut(it: &mut TestStage, seat: Seat) {
    let _: () = TestStage::cut(it, seat);
}
fn test_stage_client(it: &mut TestStage, seat: Seat) {
    let _: &mut App = TestStage::client(it, seat);
}
fn test_stage_weather(it: &mut TestStage, seat: Seat) {
    let _: &mut Weather = TestStage::weather(it, seat);
}
fn test_stage_now(it: &TestStage) {
    let _: Duration = TestStage::now(it);
}
fn test_stage_step(it: &mut TestStage) {
    let _: () = TestStage::step(it);
}
fn test_stage_advance(it: &mut TestStage, time: Duration) {
    let _: () = TestStage::advance(it, time);
}
fn weather(it: Weather) {
    fn is(_: &(impl Clone + Debug + Default)) {}
    is(&it);
    let _: &Duration = &it.delay;
    let _: &Duration = &it.jitter;
    let _: &f32 = &it.loss;
    let _: &bool = &it.uplink_blocked;
    let _: &bool = &it.downlink_blocked;
    let _: &bool = &it.frozen;
    _ = Weather {
        delay: it.delay,
        jitter: it.jitter,
        loss: it.loss,
        uplink_blocked: it.uplink_blocked,
        downlink_blocked: it.downlink_blocked,
        frozen: it.frozen,
    };
}
fn warm_point(it: WarmPoint) {
    fn is(_: &(impl Component + Clone + Debug)) {}
    is(&it);
    let _: &Vec3 = &it.position;
}
fn warm_point_new(position: Vec3) {
    let _: WarmPoint = WarmPoint::new(position);
}
fn warm_point_attempt(it: &WarmPoint) {
    let _: Option<Attempt> = WarmPoint::attempt(it);
}
fn warm_point_hold(it: &mut WarmPoint) {
    let _: () = WarmPoint::hold(it);
}
fn warm_point_is_warm(it: &WarmPoint) {
    let _: bool = WarmPoint::is_warm(it);
}
fn teleport_server_plugin(it: TeleportServerPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = TeleportServerPlugin;
}
fn teleport_systems(it: TeleportSystems) {
    fn is(_: &(impl SystemSet + Clone + Copy + Debug + PartialEq + Eq + Hash)) {}
    is(&it);
    match it {
        TeleportSystems::Tick => (),
        TeleportSystems::Affect => (),
        TeleportSystems::Interrupt => (),
        TeleportSystems::Orders => (),
        TeleportSystems::Admit => (),
        TeleportSystems::Relocate => (),
        TeleportSystems::Report => (),
    }
}
fn cannot_cancel(it: CannotCancel) {
    fn is(_: &(impl Clone + Copy + Debug + PartialEq + Eq + Display)) {}
    is(&it);
    match it {
        CannotCancel::Idle => (),
        CannotCancel::Arrived => (),
        CannotCancel::Unstoppable => (),
    }
}
fn teleport_control_start_teleport(
    it: &mut World,
    character: Entity,
    route: &RouteId,
    target: Target,
) {
    let _: Result<(), Refusal> = TeleportControl::start_teleport(it, character, route, target);
}
fn teleport_control_force_teleport(
    it: &mut World,
    character: Entity,
    route: &RouteId,
    arrival: Arrival,
) {
    let _: Result<(), Refusal> = TeleportControl::force_teleport(it, character, route, arrival);
}
fn teleport_control_cancel_teleport(it: &mut World, character: Entity) {
    let _: Result<(), CannotCancel> = TeleportControl::cancel_teleport(it, character);
}
fn teleport_control_settle_teleport(it: &mut World, character: Entity) {
    let _: () = TeleportControl::settle_teleport(it, character);
}
fn teleport_control_accept_order(it: &mut World, character: Entity, stamp: OrderStamp) {
    let _: bool = TeleportControl::accept_order(it, character, stamp);
}
fn teleport_control_accept_movement(it: &mut World, character: Entity, stamp: OrderStamp) {
    let _: bool = TeleportControl::accept_movement(it, character, stamp);
}
fn target(it: Target) {
    fn is(_: &(impl Clone + Debug + PartialEq)) {}
    is(&it);
    match it {
        Target::Destination(a) => {
            let _: DestinationId = a;
        }
        Target::Point(a) => {
            let _: Arrival = a;
        }
    }
}
fn plan_teleport(it: PlanTeleport) {
    fn is(_: &(impl EntityEvent + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &TeleportRequest = &it.request;
    let _: &Option<Target> = &it.target;
    let _: &Vec<Requirement> = &it.requirements;
    let _: &Vec<Refusal> = &it.refusals;
    _ = PlanTeleport {
        entity: it.entity,
        request: it.request,
        target: it.target,
        requirements: it.requirements,
        refusals: it.refusals,
    };
}
fn check_conditions(it: CheckConditions) {
    fn is(_: &(impl EntityEvent + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &Vec<Refusal> = &it.refusals;
    _ = CheckConditions { entity: it.entity, refusals: it.refusals };
}
fn pay_for_teleport(it: PayForTeleport) {
    fn is(_: &(impl EntityEvent + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &TeleportRequest = &it.request;
    let _: &bool = &it.declined;
    _ = PayForTeleport { entity: it.entity, request: it.request, declined: it.declined };
}
fn choose_landing(it: ChooseLanding) {
    fn is(_: &(impl EntityEvent + Debug)) {}
    is(&it);
    let _: &Entity = &it.entity;
    let _: &RouteId = &it.route;
    let _: &Arrival = &it.landing;
    _ = ChooseLanding { entity: it.entity, route: it.route, landing: it.landing };
}
fn traveller(it: Traveller) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
}
fn owner(it: Owner) {
    fn is(_: &(impl Component + Clone + Copy + Debug + PartialEq + Eq)) {}
    is(&it);
    let _: &ClientId = &it.0;
    _ = Owner(it.0);
}
fn travellers(it: Travellers) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn traveller_jumps(it: &Traveller) {
    let _: JumpCount = Traveller::jumps(it);
}
fn traveller_is_current(it: &Traveller, stamp: OrderStamp) {
    let _: bool = Traveller::is_current(it, stamp);
}
fn travellers_of(it: &Travellers, client: ClientId) {
    let _: Option<Entity> = Travellers::of(it, client);
}
fn travellers_count(it: &Travellers) {
    let _: usize = Travellers::count(it);
}
fn teleport_client_plugins(it: TeleportClientPlugins) {
    fn is(_: &impl PluginGroup) {}
    is(&it);
    _ = TeleportClientPlugins;
}
fn transition_plugin(it: TransitionPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = TransitionPlugin;
}
fn teleport_client_systems(it: TeleportClientSystems) {
    fn is(_: &(impl SystemSet + Clone + Copy + Debug + PartialEq + Eq + Hash)) {}
    is(&it);
    match it {
        TeleportClientSystems::Receive => (),
        TeleportClientSystems::Warm => (),
        TeleportClientSystems::Advance => (),
        TeleportClientSystems::Input => (),
        TeleportClientSystems::Present => (),
        TeleportClientSystems::Draw => (),
    }
}
fn cast_bar_plugin(it: CastBarPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = CastBarPlugin;
}
fn cast_bar(it: CastBar) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = CastBar;
}
fn cover_plugin(it: CoverPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = CoverPlugin;
}
const _: i32 = CoverPlugin::LAYER;
fn home_button_plugin(it: HomeButtonPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = HomeButtonPlugin;
}
fn home_button(it: HomeButton) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = HomeButton;
}
fn home_orb_plugin(it: HomeOrbPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = HomeOrbPlugin;
}
fn home_orb(it: HomeOrb) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = HomeOrb;
}
fn icons(it: Icons) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn icons_node(it: &Icons, id: &IconId, size: f32) {
    let _: (ImageNode, Node, Pickable) = Icons::node(it, id, size);
}
fn input_lock(it: InputLock) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = InputLock;
}
fn input_locks_any(it: &InputLocks) {
    let _: bool = InputLocks::any(it);
}
fn portal_plugin(it: PortalPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = PortalPlugin;
}
fn portal_plugin_rehearsal() {
    _ = PortalPlugin::rehearsal();
}
fn ground_probe(it: GroundProbe) {
    fn is(_: &impl Resource) {}
    is(&it);
}
fn ground_probe_new(probe: impl Fn(Vec3) -> Option<(f32, Dir3)> + Send + Sync + 'static) {
    let _: GroundProbe = GroundProbe::new(probe);
}
fn presence(it: Presence) {
    fn is(_: &(impl Component + Clone + Debug + Default)) {}
    is(&it);
}
fn stage(it: Stage) {
    fn is(_: &(impl Clone + Copy + Debug + Default + PartialEq + Eq)) {}
    is(&it);
    match it {
        Stage::Standing => (),
        Stage::Casting => (),
        Stage::Vanishing => (),
        Stage::Arriving => (),
    }
}
fn departed(it: Departed) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = Departed;
}
fn presence_stage(it: &Presence) {
    let _: Stage = Presence::stage(it);
}
fn presence_vanished(it: &Presence) {
    let _: f32 = Presence::vanished(it);
}
fn presence_has_portal(it: &Presence) {
    let _: bool = Presence::has_portal(it);
}
fn presence_holds_its_place(it: &Presence) {
    let _: bool = Presence::holds_its_place(it);
}
fn station_menu_plugin(it: StationMenuPlugin) {
    fn is(_: &impl Plugin) {}
    is(&it);
    _ = StationMenuPlugin;
}
fn open_station_menu(it: OpenStationMenu) {
    fn is(_: &(impl Event + Clone + Debug)) {}
    is(&it);
    let _: &StationId = &it.0;
    _ = OpenStationMenu(it.0);
}
fn travel_advice(it: TravelAdvice) {
    fn is(_: &(impl Resource + Default + PartialEq)) {}
    is(&it);
    let _: &Option<Refusal> = &it.0;
    _ = TravelAdvice(it.0);
}
fn station_menu(it: StationMenu) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn station_menu_is_open(it: &StationMenu) {
    let _: bool = StationMenu::is_open(it);
}
fn station_prompt(it: StationPrompt) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    let _: &KeyCode = &it.teleport_key;
    let _: &KeyCode = &it.examine_key;
    _ = StationPrompt { teleport_key: it.teleport_key, examine_key: it.examine_key };
}
fn station_examined(it: StationExamined) {
    fn is(_: &(impl Event + Clone + Debug)) {}
    is(&it);
    let _: &Station = &it.0;
    _ = StationExamined(it.0);
}
fn local_traveller(it: LocalTraveller) {
    fn is(_: &(impl Component + Default)) {}
    is(&it);
    _ = LocalTraveller;
}
fn stop_cast(it: StopCast) {
    fn is(_: &(impl Event + Clone + Copy + Debug)) {}
    is(&it);
    _ = StopCast;
}
fn teleport_abandoned(it: TeleportAbandoned) {
    fn is(_: &(impl Event + Clone + Copy + Debug + PartialEq + Eq)) {}
    is(&it);
    match it {
        TeleportAbandoned::TimedOut => (),
        TeleportAbandoned::Disconnected => (),
    }
}
fn teleport_status(it: TeleportStatus) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn teleport_status_journey(it: &TeleportStatus) {
    let _: Option<&Journey> = TeleportStatus::journey(it);
}
fn teleport_status_is_under_way(it: &TeleportStatus) {
    let _: bool = TeleportStatus::is_under_way(it);
}
fn teleport_status_awaits_answer(it: &TeleportStatus) {
    let _: bool = TeleportStatus::awaits_answer(it);
}
fn teleport_status_cast(it: &TeleportStatus) {
    let _: Option<(&Route, f32)> = TeleportStatus::cast(it);
}
fn teleport_status_cooldown(it: &TeleportStatus, routes: &Routes, route: &RouteId) {
    let _: Option<Cooldown> = TeleportStatus::cooldown(it, routes, route);
}
fn teleport_status_stamp(it: &mut TeleportStatus, transition: &Transition) {
    let _: OrderStamp = TeleportStatus::stamp(it, transition);
}
fn teleport_status_supersedes(it: &TeleportStatus, order: Sequence) {
    let _: bool = TeleportStatus::supersedes(it, order);
}
fn teleport_style(it: TeleportStyle) {
    fn is(_: &(impl Resource + Clone + Debug + Default)) {}
    is(&it);
    let _: &Handle<Font> = &it.font;
    let _: &Handle<Font> = &it.bold_font;
    let _: &Color = &it.panel;
    let _: &Color = &it.border;
    let _: &Color = &it.button;
    let _: &Color = &it.text;
    let _: &Color = &it.faint;
    let _: &Color = &it.highlight;
    let _: &Color = &it.magic;
    let _: &Color = &it.met;
    let _: &Color = &it.unmet;
    let _: &Color = &it.portal;
    let _: &Color = &it.cover;
    let _: &bool = &it.reduced_motion;
    _ = TeleportStyle {
        font: it.font,
        bold_font: it.bold_font,
        panel: it.panel,
        border: it.border,
        button: it.button,
        text: it.text,
        faint: it.faint,
        highlight: it.highlight,
        magic: it.magic,
        met: it.met,
        unmet: it.unmet,
        portal: it.portal,
        cover: it.cover,
        reduced_motion: it.reduced_motion,
    };
}
fn covered(it: Covered) {
    fn is(_: &(impl Event + Clone + Copy + Debug)) {}
    is(&it);
    _ = Covered;
}
fn revealed(it: Revealed) {
    fn is(_: &(impl Event + Clone + Copy + Debug)) {}
    is(&it);
    _ = Revealed;
}
fn released(it: Released) {
    fn is(_: &(impl Event + Clone + Copy + Debug)) {}
    is(&it);
    _ = Released;
}
fn transition(it: Transition) {
    fn is(_: &(impl Resource + Default)) {}
    is(&it);
}
fn transition_cover(it: &Transition) {
    let _: f32 = Transition::cover(it);
}
fn transition_jumps(it: &Transition) {
    let _: JumpCount = Transition::jumps(it);
}
fn transition_landing(it: &Transition) {
    let _: Option<Arrival> = Transition::landing(it);
}
fn transition_locate(it: &Transition, position: Vec3, jumps: JumpCount) {
    let _: Option<Vec3> = Transition::locate(it, position, jumps);
}
fn transition_is_informed(it: &Transition) {
    let _: bool = Transition::is_informed(it);
}
fn transition_is_locked(it: &Transition) {
    let _: bool = Transition::is_locked(it);
}
fn transition_is_arriving(it: &Transition) {
    let _: bool = Transition::is_arriving(it);
}
fn teleport_wording(it: TeleportWording) {
    fn is(_: &(impl Resource + Clone + Debug + Default)) {}
    is(&it);
    let _: &String = &it.home;
    let _: &fn(u8) -> String = &it.casting;
    let _: &String = &it.home_orb;
    let _: &fn(Duration) -> String = &it.countdown;
    let _: &fn(&RouteId, Duration) -> String = &it.cast_bar;
    let _: &String = &it.teleport;
    let _: &String = &it.examine;
    let _: &String = &it.choose;
    let _: &String = &it.close;
    let _: &String = &it.here;
    let _: &fn(&Requirement, bool) -> String = &it.requirement;
    let _: &fn(&str) -> String = &it.confirm;
    let _: &String = &it.yes;
    let _: &String = &it.no;
    let _: &fn(&Refusal) -> String = &it.refusal;
    _ = TeleportWording {
        home: it.home,
        casting: it.casting,
        home_orb: it.home_orb,
        countdown: it.countdown,
        cast_bar: it.cast_bar,
        teleport: it.teleport,
        examine: it.examine,
        choose: it.choose,
        close: it.close,
        here: it.here,
        requirement: it.requirement,
        confirm: it.confirm,
        yes: it.yes,
        no: it.no,
        refusal: it.refusal,
    };
}
