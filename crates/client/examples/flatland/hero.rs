//! The game itself: a hero who walks, regains mana and can pick up a key.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_server::teleport::Owner;
use farstep_shared::teleport::{JumpCount, OrderStamp};
use serde::{Deserialize, Serialize};

pub const FULL_MANA: f32 = 100.0;
pub const KEY: Vec3 = Vec3::new(6.0, 0.0, -7.0);
const SPEED: f32 = 6.0;
const MANA_PER_SECOND: f32 = 2.0;

pub fn protocol(app: &mut App) {
    app.replicate::<Hero>().add_client_message::<Walk>(Channel::Ordered);
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, live).add_observer(
        |joined: On<Add, AuthorizedClient>, mut commands: Commands| {
            commands.spawn(new(joined.entity.into()));
        },
    );
}

/// What clients are told.
#[derive(Component, Default, Serialize, Deserialize)]
#[require(Replicated, Heading)]
pub struct Hero {
    pub position: Vec3,
    pub jumps: JumpCount,
    pub mana: f32,
    pub has_key: bool,
    pub has_found_the_well: bool,
}

/// The way that a hero is walking.
#[derive(Component, Default)]
pub struct Heading(pub Vec3);

#[derive(Message, Clone, Serialize, Deserialize)]
pub struct Walk {
    pub heading: Vec3,
    pub stamp: OrderStamp,
}

pub fn new(player: ClientId) -> impl Bundle {
    (Hero { mana: FULL_MANA, ..default() }, Owner(player))
}

fn live(time: Res<Time>, heroes: Query<(&mut Hero, &Heading, &mut Transform)>) {
    for (mut hero, heading, mut transform) in heroes {
        if let Ok(direction) = Dir3::new(heading.0.with_y(0.0)) {
            transform.translation += direction * SPEED * time.delta_secs();
            transform.look_to(direction, Dir3::Y);
        }
        hero.mana = FULL_MANA.min(hero.mana + MANA_PER_SECOND * time.delta_secs());
        hero.has_key |= transform.translation.distance(KEY) < 1.5;
    }
}
