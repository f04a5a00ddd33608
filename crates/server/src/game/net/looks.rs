//! Players of other worlds who look into this one. They have no character here, and are shown only what their own world
//! vouches for, for as long as it goes on doing so.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{name::PlayerName, protocol::Look, secret::Digest},
    teleport::{Attempt, LevelUser, Levels, Location, Space},
};
use serde::{Deserialize, Serialize};

use super::{
    admission::Admission,
    peer::{Migrated, Peer},
};
use crate::game::play::{admin_actions::AdminActions, step::GameSystems};

/// A vouch lasts this long unless it is made again.
pub const VOUCH_LIFE: Duration = Duration::from_millis(2500);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Vouches>()
        .add_observer(|add: On<Add, AuthorizedClient>, mut commands: Commands| {
            commands.entity(add.entity).try_remove::<(Pass, Looker)>();
        })
        .add_systems(
            FixedUpdate,
            (take_passes, admit, keep_levels).chain().in_set(GameSystems::Operate),
        );
}

/// The points whose surroundings one player may see.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoints<Point = Location> {
    pub player: PlayerName,
    pub beyond_gate: Option<Point>,
    pub journey: Option<(Attempt, Point)>,
}

impl<Point> Viewpoints<Point> {
    pub fn iter(&self) -> impl Iterator<Item = &Point> {
        self.beyond_gate.iter().chain(self.journey.as_ref().map(|(_, end)| end))
    }

    pub fn map<Other>(self, change: impl Fn(Point) -> Other) -> Viewpoints<Other> {
        let journey = self.journey.map(|(attempt, end)| (attempt, change(end)));
        Viewpoints { player: self.player, beyond_gate: self.beyond_gate.map(change), journey }
    }
}

/// What other worlds vouch for, by the digest of each pass, and until when.
#[derive(Resource, Default)]
pub struct Vouches(pub HashMap<Digest, (Viewpoints, Duration)>);

/// On a connection that has asked to look.
#[derive(Component)]
pub(super) struct Pass(Digest);

/// On a connection whose pass is vouched for. `None` if this world would not let that player in.
#[derive(Component)]
pub struct Looker(pub Option<Viewpoints>);

impl Looker {
    pub fn points(&self) -> impl Iterator<Item = &Location> {
        self.0.iter().flat_map(Viewpoints::iter)
    }
}

/// A pass serves one connection: the latest to show it.
fn take_passes(
    mut commands: Commands,
    mut looks: MessageReader<FromClient<Look>>,
    callers: Query<(), (With<ConnectedClient>, Without<AuthorizedClient>)>,
    holders: Query<(Entity, &Pass)>,
) {
    let shown = looks.read().filter_map(|it| Some((it.client_id.entity()?, it.0.digest())));
    let passes: BTreeMap<_, _> = shown.filter(|&(client, _)| callers.contains(client)).collect();
    let latest: HashMap<_, _> = passes.iter().map(|(&client, &pass)| (pass, client)).collect();
    if latest.is_empty() {
        return;
    }
    for (holder, pass) in holders {
        if latest.get(&pass.0).is_some_and(|&client| client != holder) {
            commands.entity(holder).try_remove::<(Pass, Looker)>();
        }
    }
    for (client, digest) in passes.into_iter().filter(|(client, pass)| latest[pass] == *client) {
        commands.entity(client).try_insert(Pass(digest));
    }
}

/// One whose vouch has run out is a caller like any other again, so that it can still show a ticket.
fn admit(
    mut commands: Commands,
    time: Res<Time>,
    mut vouches: ResMut<Vouches>,
    (admission, admin_actions): (Res<Admission>, Res<AdminActions>),
    callers: Query<(Entity, &Pass, (&Peer, Option<&Migrated>), Option<&Looker>)>,
) {
    let now = time.elapsed();
    vouches.0.retain(|_, (_, until)| *until > now);
    for (client, pass, (&peer, migrated), looker) in callers {
        let is_welcome = |points: &&Viewpoints| {
            admission.check((peer, migrated), &points.player, &admin_actions, now).is_ok()
        };
        match (vouches.0.get(&pass.0).map(|it| Some(&it.0).filter(is_welcome)), looker) {
            (Some(points), Some(looker)) if looker.0.as_ref() == points => (),
            (Some(points), _) => _ = commands.entity(client).try_insert(Looker(points.cloned())),
            (None, Some(_)) => _ = commands.entity(client).try_remove::<Looker>(),
            (None, None) => (),
        }
    }
}

/// So that a space has its monsters while it is looked into.
fn keep_levels(mut commands: Commands, lookers: Query<&Looker>, mut kept: Local<BTreeSet<Space>>) {
    let spaces = lookers.iter().flat_map(Looker::points).map(|point| &point.space);
    let needed: BTreeSet<_> = spaces.collect();
    if !needed.iter().copied().eq(&*kept) {
        *kept = needed.into_iter().cloned().collect();
        let needed = kept.clone();
        commands
            .queue(move |world: &mut World| Levels::require_only(world, LevelUser::Host, &needed));
    }
}
