//! All that joins this game to the plugin.

use bevy::prelude::*;
use bevy_farstep::prelude::*;

use crate::{hero::*, places::*, view::*};

/// The server enforces requirements and prices, and the client's menu shows them.
pub fn shared(app: &mut App) {
    app.add_observer(|mut check: On<CheckRequirement>, hero: Single<&Hero>| {
        match check.requirement.kind.as_str() {
            "keys" => check.met |= hero.has_key,
            "mana" => check.holds(hero.mana as u32),
            _ => (),
        }
    });
}

pub fn server(app: &mut App) {
    app.insert_resource(routes()).add_order::<Walk>();
    app.add_observer(plan).add_observer(pay).add_observer(walk).add_observer(stop);
    app.add_systems(FixedUpdate, publish.after(TeleportSystems::Relocate));
    app.add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
        commands.spawn(AtlasFile(assets.load("flatland.atlas.ron")));
    });
}

pub fn client(app: &mut App) {
    app.add_systems(Update, follow.in_set(TeleportClientSystems::Input));
    app.world_mut().spawn((Avatar, LocalTraveller));
}

fn plan(mut plan: On<PlanTeleport>) {
    match plan.request {
        TeleportRequest::Home => plan.target = Some(Target::Point(Arrival::at(CAMP))),
        TeleportRequest::Spell(_) => {
            plan.target = Some(Target::Destination("orchard".into()));
            plan.price = mana(40);
        }
        TeleportRequest::Visit => plan.price = mana(10),
        _ => (),
    }
}

/// Takes whatever a plan costs, on every route.
fn pay(mut payment: On<PayForTeleport>) {
    payment.charge("mana", |hero: &mut Hero, part| hero.mana -= part.amount as f32);
}

/// The plugin has dropped the orders that a teleport made void, and ended any cast.
fn walk(walk: On<Ordered<Walk>>, mut commands: Commands) {
    commands.entity(walk.entity).insert(Heading(walk.order.0));
}

fn stop(started: On<TeleportStarted>, mut commands: Commands) {
    commands.entity(started.entity).insert(Heading::default());
}

fn publish(heroes: Query<(&mut Hero, &Transform, &Traveller)>) {
    for (mut hero, at, traveller) in heroes {
        (hero.position, hero.jumps) = (at.translation, traveller.jumps());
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
