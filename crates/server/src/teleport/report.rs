//! Tells the owner everything and bystanders little, both from the journey's state.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_replicon::{prelude::*, shared::message::registry::RemoteMessageRegistry};
use farstep_shared::teleport::{
    Cooldowns, Copies, Journey, Phase, Registry, Routes, Space, TICK, Teleporting,
    protocol::{AtlasIssued, Report},
};

use super::{
    sets::TeleportSystems,
    traveller::{Owner, Traveller, Travellers},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (
            issue_atlas.run_if(not(resource_exists::<HostSendsAtlas>)),
            report_to_owners,
            show_bystanders,
        )
            .chain()
            .in_set(TeleportSystems::Report),
    )
    .add_systems(
        PostUpdate,
        withhold_atlas_from_strangers.after(ServerSystems::Send).before(ServerSystems::SendPackets),
    );
}

/// Insert this if your game gets the atlas to its clients in a way of its own, such as a cached download.
/// The plugin then sends none, and each client calls `Registry::install` itself.
#[derive(Resource, Debug, Default)]
pub struct HostSendsAtlas;

fn issue_atlas(
    registry: Res<Registry>,
    players: Query<(&Owner, &Copies)>,
    newcomers: Query<(&Owner, &Copies), Or<(Changed<Owner>, Changed<Copies>)>>,
    mut issues: MessageWriter<ToClients<AtlasIssued>>,
) {
    let mut recipients: Vec<_> =
        if registry.is_changed() { players.iter().collect() } else { newcomers.iter().collect() };
    if recipients.is_empty() && !registry.is_changed() {
        return;
    }
    let (atlas, plane) = (registry.atlas(), registry.ground_plane());
    let is_private = atlas.has_private_places();
    if registry.is_changed() && !is_private {
        let message = AtlasIssued(atlas.clone(), plane);
        issues.write(ToClients { targets: SendTargets::CLIENTS_ONLY, message });
        return;
    }
    recipients.retain(|(owner, _)| owner.0 != ClientId::Server);
    issues.write_batch(recipients.into_iter().map(|(owner, copies)| {
        let atlas = if is_private { atlas.open_to(copies).into() } else { atlas.clone() };
        ToClients { targets: SendTargets::Single(owner.0), message: AtlasIssued(atlas, plane) }
    }));
}

/// A broadcast is encoded once for all, but replicon sends it to unauthorized connections too.
fn withhold_atlas_from_strangers(
    strangers: Populated<(), (With<ConnectedClient>, Without<AuthorizedClient>)>,
    travellers: Res<Travellers>,
    channels: Res<RemoteMessageRegistry>,
    mut messages: ResMut<ServerMessages>,
) {
    let atlas = channels.server_message_channel::<AtlasIssued>();
    messages.retain_sent(|&(client, channel, _)| {
        Some(channel) != atlas
            || !strangers.contains(client)
            || travellers.of(client.into()).is_some()
    });
}

fn report_to_owners(
    routes: Res<Routes>,
    players: Res<Travellers>,
    travellers: Query<(
        Entity,
        &mut Traveller,
        (&Space, Ref<Copies>),
        &Cooldowns,
        Option<&Journey>,
        Option<&Owner>,
    )>,
    mut reports: MessageWriter<ToClients<Report>>,
) {
    for (entity, mut traveller, (space, copies), cooldowns, journey, owner) in travellers {
        let session = &traveller.session;
        let sends_routes = routes.is_changed() || !session.greeted;
        if !(sends_routes
            || session.report_due
            || copies.is_changed()
            || session.cooldowns != *cooldowns)
        {
            continue;
        }
        let session = &mut traveller.session;
        let outcomes = mem::take(&mut session.outcomes);
        (session.report_due, session.greeted, session.cooldowns) = (false, true, cooldowns.clone());
        let Some(&Owner(client)) = owner.filter(|owner| players.of(owner.0) == Some(entity)) else {
            continue;
        };
        let report = Report {
            character: traveller.id(entity),
            routes: sends_routes.then(|| routes.clone()),
            answered: players.answered(client),
            journey: journey.cloned(),
            jumps: traveller.jumps,
            space: space.clone(),
            copies: Copies::clone(&copies),
            landed: traveller.landed.clone(),
            cooldowns: cooldowns.clone(),
            outcomes,
        };
        reports.write(ToClients { targets: SendTargets::Single(client), message: report });
    }
}

/// Until when bystanders are shown an arrival, however soon its owner could see. Without it a
/// quick arrival could fall between two snapshots.
#[derive(Component)]
struct ArrivalShownUntil(Duration);

/// For a journey that ends in the step of its move, before [`show_bystanders`] could see it.
pub(super) fn show_arrival(world: &mut World, character: Entity) {
    let until = ArrivalShownUntil(world.resource::<Time>().elapsed() + TICK);
    if let Some(outline) = world.get(character).map(Journey::outline) {
        world.entity_mut(character).insert((outline, until));
    }
}

fn show_bystanders(
    mut commands: Commands,
    time: Res<Time>,
    travellers: Query<
        (Entity, Option<&Journey>, Option<&Teleporting>, Option<&ArrivalShownUntil>),
        (With<Traveller>, Or<(With<Journey>, With<Teleporting>)>),
    >,
) {
    for (entity, journey, shown, until) in travellers {
        let mut entity = commands.entity(entity);
        match journey.map(Journey::outline) {
            Some(outline) if shown == Some(&outline) => (),
            Some(outline) => {
                let linger = if outline.phase == Phase::Arriving { TICK } else { Duration::ZERO };
                entity.insert((outline, ArrivalShownUntil(time.elapsed() + linger)));
            }
            None if until.is_some_and(|until| time.elapsed() < until.0) => (),
            None => _ = entity.remove::<(Teleporting, ArrivalShownUntil)>(),
        }
    }
}
