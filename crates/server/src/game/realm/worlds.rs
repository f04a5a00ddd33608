//! The realm's worlds as this one knows them, which teleports lead to another, and the route `world`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        protocol::Dispatch,
        realm::{WorldCard, WorldState, world_name},
        routes::{self, WORLD},
        secret::Digest,
        sheet::Sheet,
    },
    teleport::{Obstacle, Refusal, Registry, RouteId, WorldId},
};

use super::{database::WorldRow, member::Member, pinned};
use crate::{
    game::{net::publish, play::step::GameSystems},
    teleport::{Owner, PlanTeleport, Target, crossing::ChooseWorld},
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
        .add_systems(FixedUpdate, tell_players.in_set(GameSystems::Publish));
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

    /// What is known to stand in the way there. Whether it has room is for a seat to show.
    pub fn obstacle(&self, name: &WorldId) -> Option<Obstacle> {
        let row = self.rows.iter().find(|row| row.card.name == *name);
        match row.map(|row| (row.card.state, row.build == self.build)) {
            _ if self.is_cut_off => Some(Obstacle::NoDatabase),
            None | Some((WorldState::Down, _)) => Some(Obstacle::Down),
            Some((WorldState::Draining, _)) => Some(Obstacle::Draining),
            Some((WorldState::Up, is_compatible)) => {
                (!is_compatible).then_some(Obstacle::Incompatible)
            }
        }
    }
}

fn plan(mut plan: On<PlanTeleport>, worlds: Res<Worlds>, places: Query<&Transform>) -> Result {
    match routes::choice(&plan.request, &WORLD).map(|name| (worlds.card(name), world_name(name))) {
        Some((Some(_), _)) => plan.target = Some(Target::Point(places.get(plan.entity)?.into())),
        Some((None, Ok(name))) => {
            plan.refusals.push(Refusal::NoSuch(format!("There is no world called {name}.")))
        }
        _ => (),
    }
    Ok(())
}

/// A visit names a world only if the server has started it, since a client's own has no target.
fn choose(
    mut choice: On<ChooseWorld>,
    worlds: Res<Worlds>,
    registry: Res<Registry>,
    sheets: Query<&Sheet>,
) {
    let named = choice.request.as_ref().and_then(|request| {
        routes::choice(request, &WORLD).or_else(|| routes::choice(request, &RouteId::VISIT))
    });
    let way = choice.request.as_ref().map(|request| request.route()).zip(choice.point);
    let implied = way.zip(sheets.get(choice.entity).ok()).and_then(|(way, sheet)| {
        let is_listed = |name: &WorldId| worlds.card(name.as_str()).is_some();
        pinned::world_of(way, sheet, &registry, is_listed).filter(|&name| *name != worlds.here)
    });
    match named.map(WorldId::from).or(choice.world.take()).or(implied.cloned()) {
        Some(name) if name == worlds.here => choice.refusals.push(Refusal::AlreadyInWorld(name)),
        Some(name) => {
            let refusal =
                worlds.obstacle(&name).map(|why| Refusal::WorldUnavailable(name.clone(), why));
            choice.refusals.extend(refusal);
            choice.world = Some(name);
        }
        None => (),
    }
}

fn tell_players(
    time: Res<Time>,
    worlds: Res<Worlds>,
    owners: Query<Ref<Owner>>,
    mut told: Local<(Vec<WorldCard>, Duration)>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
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
        let list = Dispatch::Worlds(worlds.here.clone(), worlds.for_players().cloned().collect());
        dispatches.write(publish::to(owner.0, list));
    }
}
