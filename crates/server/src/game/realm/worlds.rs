//! The realm's worlds as this one knows them, which teleports lead to another, and the route `world`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        language::tr,
        protocol::ServerMessage,
        realm::{WorldCard, WorldState, world_name},
        routes::ChangeWorld,
        secret::Digest,
        sheet::Sheet,
    },
    teleport::{Arrival, Crossing, Obstacle, Refusal, Registry, Space, TeleportRequest, WorldId},
};

use super::{database::WorldRow, member::Member, pinned};
use crate::{
    game::{
        net::{publish, web::Origins},
        play::{
            parties::{Parties, PrivateCopy},
            step::GameSystems,
        },
    },
    teleport::{Owner, Plan, Target, crossing::ChooseWorld},
};

/// How often players are told of a change that is only in the populations.
const CENSUS: Duration = Duration::from_secs(3);
/// How many of the worlds that are down players are told of.
const MOST_DOWN: usize = 16;

pub(super) fn plugin(app: &mut App) {
    let entry = app.world().resource::<Member>().with(|custody| custody.entry().clone());
    let here = entry.card.name;
    app.world_mut().resource_mut::<Registry>().set_world(Some(here.clone()));
    app.insert_resource(Worlds { here, build: entry.build, rows: Vec::new(), is_cut_off: false })
        .add_observer(plan)
        .add_observer(choose)
        .add_systems(
            FixedUpdate,
            (tell_players, admit_pages.run_if(resource_changed::<Worlds>))
                .in_set(GameSystems::Publish),
        );
}

#[derive(Resource)]
pub struct Worlds {
    pub here: WorldId,
    build: Digest,
    /// As of the latest heartbeat: those that are running, by name, and then the rest.
    rows: Vec<WorldRow>,
    pub(super) is_cut_off: bool,
}

impl Worlds {
    pub(super) fn set_rows(&mut self, mut rows: Vec<WorldRow>) {
        rows.sort_by_key(|row| row.card.state == WorldState::Down);
        rows.iter_mut().for_each(|row| row.card.compatible = row.build == self.build);
        self.rows = rows;
    }

    fn for_players(&self) -> impl Iterator<Item = &WorldCard> {
        let running = self.rows.partition_point(|row| row.card.state != WorldState::Down);
        self.cards().take(running + MOST_DOWN)
    }

    pub fn cards(&self) -> impl Iterator<Item = &WorldCard> {
        self.rows.iter().map(|row| &row.card)
    }

    /// The others that are running.
    pub fn others(&self) -> impl Iterator<Item = &WorldCard> {
        self.cards().filter(|card| card.name != self.here && card.state != WorldState::Down)
    }

    pub fn card(&self, name: &str) -> Option<&WorldCard> {
        self.cards().find(|card| card.name.as_str() == name)
    }

    /// The other world that one who enters this copy must cross to. A world that is down has nobody in its copies, and
    /// an empty copy need not wait for a world that takes no travellers.
    pub(super) fn host_of<'a>(&self, copy: &'a PrivateCopy) -> Option<&'a WorldId> {
        let there = copy.world.as_ref().filter(|&there| *there != self.here)?;
        match self.obstacle(there) {
            Some(Obstacle::Down) => None,
            Some(Obstacle::Draining | Obstacle::Incompatible) if copy.empty_since.is_some() => None,
            _ => Some(there),
        }
    }

    /// What is known to stand in the way there. Whether it has room is for a reservation to show.
    pub fn obstacle(&self, name: &WorldId) -> Option<Obstacle> {
        match self.card(name.as_str()).map(|card| (card.state, card.compatible)) {
            _ if self.is_cut_off => Some(Obstacle::NoDatabase),
            None | Some((WorldState::Down, _)) => Some(Obstacle::Down),
            Some((WorldState::Draining, _)) => Some(Obstacle::Draining),
            Some((WorldState::Up, is_compatible)) => {
                (!is_compatible).then_some(Obstacle::Incompatible)
            }
        }
    }

    /// A world's [`obstacle`](Self::obstacle), or that it was full at its latest heartbeat.
    pub(super) fn obstacle_or_full(&self, name: &WorldId) -> Option<Obstacle> {
        let is_full = self.card(name.as_str()).is_some_and(|it| it.players >= it.capacity);
        self.obstacle(name).or(is_full.then_some(Obstacle::Full))
    }
}

fn plan(
    mut plan: On<Plan<ChangeWorld>>,
    worlds: Res<Worlds>,
    places: Query<(&Space, &Transform)>,
) -> Result {
    let name = plan.request.0.clone();
    if worlds.card(name.as_str()).is_some() {
        let (space, at) = places.get(plan.entity)?;
        plan.target = Some(Target::InWorld(name, Arrival::from(at).in_space(space.clone())));
    } else if world_name(name.as_str()).is_ok() {
        plan.refusals.push(Refusal::NoSuch(tr!("server-no-such-world", name)));
    }
    Ok(())
}

fn choose(
    mut choice: On<ChooseWorld>,
    worlds: Res<Worlds>,
    registry: Res<Registry>,
    (sheets, spaces, parties): (Query<&Sheet>, Query<&Space>, Res<Parties>),
) {
    let copy = choice.space.copy.and_then(|id| parties.copy(id)).map(|(_, copy)| copy);
    let is_inside = spaces.get(choice.entity).is_ok_and(|here| *here == choice.space);
    if copy.is_some() {
        choice.crossing = None;
    }
    let name = match (&choice.target, &choice.request, sheets.get(choice.entity)) {
        _ if let Some(copy) = copy => worlds.host_of(copy).filter(|_| !is_inside),
        (Target::InWorld(name, _), ..) => Some(name),
        (target, Some(request), Ok(sheet)) if let Some(point) = target.point() => {
            let is_listed = |name: &WorldId| worlds.card(name.as_str()).is_some();
            pinned::world_of((request.route(), &point), sheet, &registry, is_listed)
                .filter(|&name| *name != worlds.here)
        }
        _ => choice.crossing.as_ref().map(|crossing| &crossing.world),
    };
    let Some(name) = name.cloned() else { return };
    if name == worlds.here {
        return choice.refusals.push(Refusal::AlreadyInWorld(name));
    }
    let obstacle = worlds.obstacle(&name);
    choice.refusals.extend(obstacle.map(|why| Refusal::WorldUnavailable(name.clone(), why)));
    // Every world has the place, but only one has the friend, or the copy.
    let is_visit = choice.request == Some(TeleportRequest::Visit);
    let crossing = Crossing::to(name);
    choice.crossing = Some(if is_visit || choice.space.copy.is_some() {
        crossing
    } else {
        crossing.falling_back()
    });
}

fn tell_players(
    time: Res<Time>,
    worlds: Res<Worlds>,
    owners: Query<Ref<Owner>>,
    mut told: Local<(Vec<WorldCard>, Duration)>,
    mut server_messages: MessageWriter<ToClients<ServerMessage>>,
) {
    let (old, told_at) = &mut *told;
    let outline = |card: &WorldCard| WorldCard { players: 0, ..card.clone() };
    let has_news = !worlds.for_players().eq(&*old)
        && (*told_at + CENSUS <= time.elapsed()
            || !worlds.for_players().map(outline).eq(old.iter().map(outline)));
    if has_news {
        (*old, *told_at) = (worlds.for_players().cloned().collect(), time.elapsed());
    }
    for owner in owners.iter().filter(|owner| has_news || owner.is_changed()) {
        let list =
            ServerMessage::Worlds(worlds.here.clone(), worlds.for_players().cloned().collect());
        server_messages.write(publish::to(owner.0, list));
    }
}

/// A world that is down counts too, since the players of its page are looking for another.
fn admit_pages(worlds: Res<Worlds>, origins: If<Res<Origins>>) {
    origins.set_realm(worlds.cards().filter_map(|card| card.web.as_ref()));
}
