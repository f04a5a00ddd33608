//! A group trip: the squire waits in the orchard, and comes along when the hero goes home from beside him.

use bevy::prelude::*;
use bevy_farstep::{prelude::*, server::GroupRules};
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{hero::Hero, places::SQUIRE};

/// Where the squire stands.
#[derive(Component, Default, Serialize, Deserialize)]
#[require(Replicated)]
pub struct Squire(pub Vec3);

pub fn shared(app: &mut App) {
    app.replicate::<Squire>();
}

pub fn server(app: &mut App) {
    app.world_mut().spawn((Squire(SQUIRE), Autonomous, Transform::from_translation(SQUIRE)));
    app.world_mut().resource_mut::<GroupRules>().range = 5.0;
    app.add_observer(bring).add_observer(step_aside);
}

/// The plugin checks him alone as the cast ends, and moves the two in one step.
fn bring(
    started: On<TeleportStarted>,
    mut commands: Commands,
    heroes: Query<(), With<Hero>>,
    squire: Single<Entity, With<Squire>>,
) {
    if started.route == RouteId::HOME && heroes.contains(started.entity) {
        commands.entity(started.entity).bring_along(*squire);
    }
}

fn step_aside(mut choice: On<ChooseLanding>, mut squires: Query<&mut Squire>) {
    if let Ok(mut squire) = squires.get_mut(choice.entity) {
        choice.landing.position.x -= 1.5;
        squire.0 = choice.landing.position;
    }
}
