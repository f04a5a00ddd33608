//! All that joins this game to the plugin.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_client::prelude::*;
use farstep_server::prelude::*;

use crate::{hero::*, places::*, view::*};

/// The server enforces the requirement, and the client's menu shows it.
pub fn shared(app: &mut App) {
    app.add_observer(|mut check: On<CheckRequirement>, hero: Single<&Hero>| {
        check.met |= check.requirement.key.as_str() == "brass" && hero.has_key;
    });
}

pub fn server(app: &mut App) {
    app.add_plugins(TeleportServerPlugin).insert_resource(routes());
    app.add_observer(plan).add_observer(pay).add_observer(stop);
    app.add_systems(FixedUpdate, obey.in_set(TeleportSystems::Orders));
    app.add_systems(FixedUpdate, publish.after(TeleportSystems::Relocate));
    Registry::install(app.world_mut(), atlas());
}

pub fn client(app: &mut App) {
    app.add_observer(order).add_systems(Update, follow.in_set(TeleportClientSystems::Input));
    app.world_mut().spawn((Avatar, LocalTraveller));
}

fn plan(
    mut plan: On<PlanTeleport>,
    heroes: Query<(&Hero, &Transform)>,
    map: Res<Registry>,
) -> Result {
    let (hero, at) = heroes.get(plan.entity)?;
    let ahead = Arrival { position: at.translation + at.forward() * 12.0, ..at.into() };
    match &plan.request {
        TeleportRequest::Home => plan.target = Some(Target::Point(Arrival::at(CAMP))),
        TeleportRequest::Spell(_) => plan.target = Some(Target::Destination("orchard".into())),
        request if request.route() == BLINK => plan.target = Some(Target::Point(ahead)),
        _ => (),
    }
    if hero.mana < price(&plan.request, &map) {
        plan.refusals.push(Refusal::Cost(vec!["mana".into()]));
    }
    Ok(())
}

fn pay(payment: On<PayForTeleport>, mut heroes: Query<&mut Hero>, map: Res<Registry>) -> Result {
    heroes.get_mut(payment.entity)?.mana -= price(&payment.request, &map);
    Ok(())
}

fn stop(started: On<TeleportStarted>, mut commands: Commands) {
    commands.entity(started.entity).insert(Heading::default());
}

/// The plugin says which orders still count, and ends a cast for those that do.
fn obey(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Walk>>>) {
    for walk in cursor.read(world.resource()).cloned().collect::<Vec<_>>() {
        let Some(hero) = world.resource::<Travellers>().of(walk.client_id) else { continue };
        if walk.heading == Vec3::ZERO || world.accept_movement(hero, walk.stamp) {
            world.entity_mut(hero).insert(Heading(walk.heading));
        }
    }
}

fn publish(heroes: Query<(&mut Hero, &Transform, &Traveller)>) {
    for (mut hero, at, traveller) in heroes {
        (hero.position, hero.jumps) = (at.translation, traveller.jumps());
    }
}

fn order(
    steer: On<Steer>,
    mut status: ResMut<TeleportStatus>,
    transition: Res<Transition>,
    locks: InputLocks,
    mut walks: MessageWriter<Walk>,
) {
    if !locks.any() {
        walks.write(Walk { heading: steer.0, stamp: status.stamp(&transition) });
    }
}

/// The avatar, and so the camera, follows the hero across a move only when the view is black.
fn follow(
    hero: Single<&Hero>,
    view: Res<Transition>,
    mut at: Single<&mut Transform, With<Avatar>>,
) {
    at.translation = view.locate(hero.position, hero.jumps).unwrap_or(at.translation);
}
