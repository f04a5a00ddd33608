//! Vouches for this world's players to the worlds that they may look into, and takes other worlds' word for theirs.
//!
//! A player gets a pass, and the other world gets its digest, with the points that it may show for it. Changes are posted at
//! once. Everything is posted again each second, since a message can be lost, and a vouch that is not made again runs out.

use std::{collections::BTreeMap, mem::take};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        landfall,
        protocol::ServerMessage,
        realm::Outlook,
        secret::{Digest, Secret},
        world::Grounds,
    },
    teleport::{Journey, Obstacle, Registry, WorldId},
};

use super::{
    post::{self, Asked, Subject},
    worlds::Worlds,
};
use crate::{
    game::{
        net::{
            interest::{CopyHosts, GateAbroad},
            looks::{VOUCH_LIFE, Viewpoints, Vouches},
            publish,
        },
        play::{
            account::Account,
            parties::Parties,
            step::{GameSystems, every},
        },
    },
    teleport::Owner,
};

/// A second.
const STEPS_PER_RENEWAL: u32 = 20;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Unposted>().add_observer(hear).add_observer(withdraw).add_systems(
        FixedUpdate,
        (
            note_hosts
                .run_if(resource_changed::<Parties>.or_eager(resource_changed::<Worlds>))
                .in_set(GameSystems::Settle),
            (vouch, renew, post_news)
                .chain()
                .after(GameSystems::Snapshot)
                .before(GameSystems::Depart),
        ),
    );
}

/// On a player's connection. It stays as it is while the character is between worlds.
#[derive(Component)]
struct Vouched {
    outlook: Outlook,
    viewpoints: Viewpoints,
}

/// For each world, the passes that are vouched for, and those that are no more.
#[derive(Resource, Default)]
struct Unposted(BTreeMap<WorldId, Vec<(Digest, Option<Viewpoints>)>>);

impl Unposted {
    fn note(&mut self, outlook: &Outlook, viewpoints: Option<&Viewpoints>) {
        if let Ok(pass) = &outlook.pass {
            let news = self.0.entry(outlook.world.clone()).or_default();
            news.push((pass.digest(), viewpoints.cloned()));
        }
    }
}

fn note_hosts(parties: Res<Parties>, worlds: Res<Worlds>, mut hosts: ResMut<CopyHosts>) {
    hosts.0 = parties.copies().map(|(_, it)| (it.id, worlds.host_of(it).cloned())).collect();
}

/// A client has one second connection, so a journey's world comes before a gate's.
fn vouch(
    mut commands: Commands,
    worlds: Res<Worlds>,
    players: Query<(&Account, &Owner, Option<&Journey>)>,
    clients: Query<(Entity, &GateAbroad, Option<&Vouched>)>,
    mut unposted: ResMut<Unposted>,
    mut server_messages: MessageWriter<ToClients<ServerMessage>>,
) {
    for (account, owner, journey) in players {
        let Some(Ok((client, gate, before))) = owner.0.entity().map(|it| clients.get(it)) else {
            continue;
        };
        let journey = journey.and_then(|it| Some((it.world_ahead(Some(&worlds.here))?, it)));
        let gate = gate.0.as_ref();
        let Some(world) = journey.map(|it| it.0).or(gate.map(|it| &it.0)) else {
            if before.is_some() {
                commands.entity(client).try_remove::<Vouched>();
                server_messages.write(publish::to(owner.0, ServerMessage::Outlook(None)));
            }
            continue;
        };
        let gate = gate.filter(|it| it.0 == *world).map(|it| &it.1);
        let viewpoints = Viewpoints {
            player: account.name.clone(),
            beyond_gate: gate.map(|it| it.arrival.clone()),
            journey: journey.map(|(_, it)| (it.attempt(), it.target().clone())),
        };
        let old = before.map(|it| &it.outlook);
        let kept = old.filter(|it| it.world == *world).and_then(|it| it.pass.clone().ok());
        // A journey has its reservation already.
        let pass = match worlds.obstacle_or_full(world).filter(|_| journey.is_none()) {
            Some(obstacle) => Err(obstacle),
            None => kept.or_else(|| Secret::generate().ok()).ok_or(Obstacle::Unreached),
        };
        let beyond_gate = gate.map(|it| it.destination.clone());
        let outlook = Outlook { world: world.clone(), beyond_gate, pass };
        if old != Some(&outlook) {
            let message = ServerMessage::Outlook(Some(outlook.clone()));
            server_messages.write(publish::to(owner.0, message));
        } else if before.is_some_and(|it| it.viewpoints == viewpoints) {
            continue;
        }
        if let Some(old) = old.filter(|it| it.pass != outlook.pass) {
            unposted.note(old, None);
        }
        unposted.note(&outlook, Some(&viewpoints));
        commands.entity(client).try_insert(Vouched { outlook, viewpoints });
    }
}

fn withdraw(gone: On<Remove, Vouched>, vouched: Query<&Vouched>, mut unposted: ResMut<Unposted>) {
    if let Ok(vouched) = vouched.get(gone.entity) {
        unposted.note(&vouched.outlook, None);
    }
}

fn renew(time: Res<Time<Fixed>>, all: Query<&Vouched>, mut unposted: ResMut<Unposted>) {
    if every(&time, STEPS_PER_RENEWAL) {
        all.iter().for_each(|it| unposted.note(&it.outlook, Some(&it.viewpoints)));
    }
}

fn post_news(world: &mut World) {
    for (to, news) in take(&mut world.resource_mut::<Unposted>().0) {
        let atlas = world.resource::<Registry>().atlas();
        let named = |point| {
            let destination = landfall::destination_at(atlas, &point).cloned();
            (point, destination)
        };
        let news = news.into_iter().map(|(pass, points)| (pass, points.map(|it| it.map(named))));
        post::tell(world, to, Subject::Vouches(news.collect()));
    }
}

fn hear(
    asked: On<Asked>,
    time: Res<Time>,
    (registry, catalogue, grounds): (Res<Registry>, Res<Catalogue>, Res<Grounds>),
    mut vouches: ResMut<Vouches>,
) {
    let Subject::Vouches(news) = &asked.subject else { return };
    let find = |(point, destination): (_, Option<_>)| {
        landfall::find(point, || destination.as_ref(), (registry.atlas(), &catalogue, &grounds))
    };
    for (pass, viewpoints) in news.iter().cloned() {
        match viewpoints.map(|it| it.map(find)) {
            Some(points) => vouches.0.insert(pass, (points, time.elapsed() + VOUCH_LIFE)),
            None => vouches.0.remove(&pass),
        };
    }
}
