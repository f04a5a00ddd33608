//! Carries every player to other worlds, and then stops the server.

pub mod forecast;

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::{Afflictions, Health},
        name::NameKey,
        protocol::Notice,
        realm::WorldState,
        routes::WORLD,
        stop::Stop,
    },
    teleport::{CopyId, Crossing, Journey, Phase, Refusal, Route, Routes, Space, WorldId},
};

use super::{crossing::Crossings, member::Member, reservations, worlds::Worlds};
use crate::{
    game::{
        net::{admission::Admission, peer::Peer},
        play::{
            account::Account, location, notices::Notify, parties::Parties, roster::Roster,
            step::GameSystems,
        },
    },
    teleport::{Owner, TeleportControl, crossing},
};
use forecast::{Forecast, is_page};

/// After this long, a fight or a cast no longer keeps a player here.
const LONGEST_GRACE: Duration = Duration::from_secs(60);
/// How many cross to one world at once, and how many of them from one address. Each is a connection
/// that has yet to log in there, so these are half of the default limits on those.
const AT_ONCE: usize = 128;
const AT_ONCE_FROM_ONE_ADDRESS: usize = 16;
/// How long SIGTERM waits for a database that is away. Whoever sent it may not wait much longer, and a
/// stop keeps the saves in the data folder.
const OUTAGE_GRACE: Duration = Duration::from_secs(3);
/// How often one player is tried on one world.
const TRIES: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Terminate>().add_systems(
        FixedUpdate,
        (hear_signals, carry_on.run_if(resource_exists::<Drain>))
            .chain()
            .in_set(GameSystems::Settle),
    );
}

/// The longest that a drain may take.
#[derive(Resource)]
pub struct DrainTime(pub Duration);

/// For SIGTERM. The first request starts a drain, and the second stops the server.
#[derive(Resource, Default)]
pub struct Terminate(pub Stop);

#[derive(Resource, Default)]
struct Drain {
    elapsed: Duration,
    is_for_sigterm: bool,
    /// For how long the database has been away.
    outage: Duration,
    under_way: BTreeMap<NameKey, Move>,
    /// The worlds that each player has failed to get to.
    failures: BTreeMap<NameKey, Vec<WorldId>>,
    /// Where each private copy is going.
    copies: BTreeMap<CopyId, WorldId>,
    forecast: Forecast,
}

struct Move {
    to: WorldId,
    from: Option<IpAddr>,
    has_started: bool,
}

pub fn is_under_way(world: &World) -> bool {
    world.contains_resource::<Drain>()
}

/// It does nothing to a world that is draining already.
pub fn begin(world: &mut World, forecast: Forecast) {
    if !world.contains_resource::<Drain>() {
        info!("draining");
        world.resource::<Member>().with(|custody| custody.drain());
        world.insert_resource(Drain { forecast, ..default() });
    }
}

fn hear_signals(world: &mut World) {
    let has_come = world.get_resource::<Drain>().is_some_and(|drain| drain.is_for_sigterm);
    match world.resource::<Terminate>().0.take_request() {
        true if has_come => world.resource::<Stop>().request(),
        true => {
            // There is no time to ask, and worlds are meant to agree on it.
            let has_allow_list = world.resource::<Admission>().allow_list;
            begin(world, Forecast::new(world, |_| Some(has_allow_list)));
            world.resource_mut::<Drain>().is_for_sigterm = true;
        }
        false => (),
    }
}

fn carry_on(world: &mut World) {
    let (delta, is_cut_off) =
        (world.resource::<Time>().delta(), world.resource::<Worlds>().is_cut_off);
    let mut drain = world.resource_mut::<Drain>();
    drain.elapsed += delta;
    drain.outage = if is_cut_off { drain.outage + delta } else { Duration::ZERO };
    let is_hopeless = drain.is_for_sigterm && drain.outage >= OUTAGE_GRACE;
    world.resource_scope(|world, mut drain: Mut<Drain>| drain.note_endings(world));

    let mut is_anyone_left = !world.resource::<Crossings>().is_empty();
    let characters: Vec<_> = world.resource::<Roster>().characters().collect();
    let busy =
        characters.iter().filter(|&&it| world.get::<Owner>(it).is_some() && !is_free(world, it));
    let busy_copies: BTreeSet<_> = busy.filter_map(|&it| Space::of(world, it).copy).collect();
    for character in characters {
        is_anyone_left |= send_on(world, character, &busy_copies);
    }
    // A world that has only just started is in the list that shows this one as draining. And while the
    // database is away, nobody can be carried, but it may come back.
    let worlds = world.resource::<Worlds>();
    let is_informed =
        worlds.card(worlds.here.as_str()).is_some_and(|own| own.state != WorldState::Up);
    let is_done = !is_anyone_left && is_informed && !is_cut_off;
    if is_done
        || is_hopeless
        || world.resource::<Drain>().elapsed >= world.resource::<DrainTime>().0
    {
        world.resource::<Stop>().request();
    }
}

impl Drain {
    fn bound_for(&self, world: &WorldId) -> impl Iterator<Item = &Move> {
        self.under_way.values().filter(move |it| it.to == *world)
    }

    fn note_endings(&mut self, world: &World) {
        self.under_way.retain(|name, it| match world.resource::<Roster>().find(name) {
            _ if !it.has_started => true,
            None => world.resource::<Crossings>().contains(name),
            Some(character) => {
                let journey = world.get::<Journey>(character).filter(|it| it.world().is_some());
                let is_departing = journey.is_some_and(|it| it.phase() == Phase::Departing);
                // A death on the way is no fault of the other world's.
                if journey.is_some() && !is_departing {
                    self.failures.entry(name.clone()).or_default().push(it.to.clone());
                }
                is_departing
            }
        });
    }
}

/// Returns whether there is still hope of carrying this character's player.
///
/// All who are in one copy set out together, for one world.
fn send_on(world: &mut World, character: Entity, busy_copies: &BTreeSet<CopyId>) -> bool {
    let Some(client) = world.get::<Owner>(character).and_then(|owner| owner.0.entity()) else {
        return false;
    };
    let (drain, worlds) = (world.resource::<Drain>(), world.resource::<Worlds>());
    let name = Account::of(world, character).name.key();
    if drain.under_way.contains_key(&name) {
        return true;
    }
    let from = world.get::<Peer>(client).and_then(|peer| peer.address());
    let failures = |to: &WorldId| {
        drain.failures.get(&name).into_iter().flatten().filter(|it| *it == to).count()
    };
    let open: Vec<_> = (worlds.others())
        .filter(|card| worlds.obstacle(&card.name).is_none() && failures(&card.name) < TRIES)
        .filter(|card| card.web.is_some() || !is_page(world, client))
        .collect();
    let copy = Space::of(world, character).copy;
    let bound = copy.and_then(|copy| {
        let saved = world.resource::<Parties>().copy(copy).and_then(|(_, it)| it.world.as_ref());
        let chosen = saved.filter(|&it| *it != worlds.here).or(drain.copies.get(&copy));
        chosen.filter(|&to| open.iter().any(|card| card.name == *to))
    });
    let mut open: Vec<_> =
        open.into_iter().filter(|card| bound.is_none_or(|to| card.name == *to)).collect();
    let is_awaited = bound.is_none() && copy.is_some_and(|it| busy_copies.contains(&it));
    if open.is_empty() || is_awaited || !is_free(world, character) {
        return !open.is_empty();
    }
    drain.forecast.narrow(&name, &mut open);
    let has_capacity = |to: &WorldId| {
        drain.bound_for(to).count() < AT_ONCE
            && drain.bound_for(to).filter(|it| it.from == from).count() < AT_ONCE_FROM_ONE_ADDRESS
    };
    let emptiest = open.into_iter().filter(|card| has_capacity(&card.name)).min_by_key(|card| {
        let expected = card.players as usize + drain.bound_for(&card.name).count();
        (failures(&card.name), 1000 * expected / card.capacity.max(1) as usize, expected)
    });
    if let Some((to, route)) = emptiest.map(|card| card.name.clone()).zip(route(world)) {
        _ = world.cancel_teleport(character);
        world.resource_mut::<Drain>().copies.extend(copy.map(|copy| (copy, to.clone())));
        world.resource_mut::<Drain>().forecast.allot(&name, &to);
        let under_way = Move { to: to.clone(), from, has_started: false };
        world.resource_mut::<Drain>().under_way.insert(name.clone(), under_way);
        reservations::when_known(
            world,
            character,
            to.clone(),
            route.clone(),
            move |world, reservation| start(world, character, name, (to, route), reservation),
        );
    }
    true
}

fn start(
    world: &mut World,
    character: Entity,
    name: NameKey,
    (to, route): (WorldId, Route),
    reservation: Result<(), Refusal>,
) {
    let has_started = reservation.is_ok() && is_free(world, character) && {
        let here = location::of(world, character);
        crossing::force(world, character, route, here, Crossing::to(to.clone()).falling_back())
            .is_ok()
    };
    let mut drain = world.resource_mut::<Drain>();
    if has_started {
        drain.under_way.entry(name).and_modify(|it| it.has_started = true);
        return world.trigger(Notify { entity: character, notice: Notice::Evacuated(to) });
    }
    drain.under_way.remove(&name);
    if matches!(reservation, Err(Refusal::WorldFull(_) | Refusal::WorldUnavailable(..))) {
        drain.failures.entry(name).or_default().push(to);
    }
}

/// Whether it can be taken now. A flight that is paid for, and a respawn, always finish first.
fn is_free(world: &World, character: Entity) -> bool {
    let Some((health, afflictions)) =
        world.get::<Health>(character).zip(world.get::<Afflictions>(character))
    else {
        return false;
    };
    let grace = LONGEST_GRACE.min(world.resource::<DrainTime>().0 * 4 / 5);
    let phase = world.get::<Journey>(character).map(Journey::phase);
    match world.resource::<Drain>().elapsed >= grace {
        _ if health.is_dead() => false,
        true => phase != Some(Phase::Departing),
        false => phase.is_none() && !afflictions.in_combat(),
    }
}

/// The route `world`, with no cast and no cooldown. Its flight is as long as the fade, and nothing
/// holds a character in a world that is closing.
pub(super) fn route(world: &World) -> Option<Route> {
    let route = world.resource::<Routes>().get(&WORLD)?.clone();
    let (cast, cooldown, flight) = (Duration::ZERO, Duration::ZERO, route.fade_out);
    let route = Route { cast, cooldown, flight, vanish: flight, ..route };
    Some(Route { allowed_in_combat: true, ignores_zones: true, ignores_teleblocks: true, ..route })
}
