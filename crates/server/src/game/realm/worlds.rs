//! The realm's worlds as this one knows them, which teleports lead to another, and the route `world`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        protocol::Dispatch,
        realm::{WorldCard, WorldState},
        routes::{self, WORLD},
        secret::Digest,
    },
    teleport::{Obstacle, Refusal, Registry, RouteId, WorldId},
};

use super::{database::WorldRow, member::Member};
use crate::{
    game::{net::publish, play::step::GameSystems},
    teleport::{Owner, PlanTeleport, Target, crossing::ChooseWorld},
};

/// How often players are told of a change that is only in the populations.
const CENSUS: Duration = Duration::from_secs(3);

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
    /// As of the latest heartbeat, by name.
    pub(super) rows: Vec<WorldRow>,
    pub(super) is_cut_off: bool,
}

impl Worlds {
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
    if routes::choice(&plan.request, &WORLD).is_some_and(|name| worlds.card(name).is_some()) {
        plan.target = Some(Target::Point(places.get(plan.entity)?.into()));
    }
    Ok(())
}

/// A visit names a world only if the server has started it, since a client's own has no target.
fn choose(mut choice: On<ChooseWorld>, worlds: Res<Worlds>) {
    let named = choice.request.as_ref().and_then(|request| {
        routes::choice(request, &WORLD).or_else(|| routes::choice(request, &RouteId::VISIT))
    });
    match named.map(WorldId::from).or(choice.world.take()) {
        Some(name) if name == worlds.here => {
            choice.refusals.push(Refusal::AlreadyThere(name.to_string()))
        }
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
    let has_news = !worlds.cards().eq(&*old)
        && (*told_at + CENSUS <= time.elapsed()
            || !worlds.cards().map(outline).eq(old.iter().map(outline)));
    if has_news {
        (*old, *told_at) = (worlds.cards().cloned().collect(), time.elapsed());
    }
    for owner in owners.iter().filter(|owner| has_news || owner.is_changed()) {
        let list = Dispatch::Worlds(worlds.here.clone(), worlds.cards().cloned().collect());
        dispatches.write(publish::to(owner.0, list));
    }
}
