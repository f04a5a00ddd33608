//! The game itself: a hero who walks, regains mana and can pick up a key.

use bevy::prelude::*;
use bevy_farstep::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

pub const FULL_MANA: f32 = 100.0;
pub const KEY: Vec3 = Vec3::new(6.0, 0.0, -7.0);
const SPEED: f32 = 6.0;
const MANA_PER_SECOND: f32 = 2.0;

pub fn protocol(app: &mut App) {
    app.replicate::<Hero>();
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

/// The player wants to walk this way, or to stop.
#[derive(Serialize, Deserialize)]
pub struct Walk(pub Vec3);

impl PlayerOrder for Walk {
    const ID: OrderId = OrderId::from_static("walk");

    /// Letting go of a key ends no cast.
    fn kind(&self) -> OrderKind {
        if self.0 == Vec3::ZERO { OrderKind::Free } else { OrderKind::Movement }
    }
}

pub fn mana(amount: u32) -> Price {
    Price::of(Requirement::new("mana", "", "mana"), amount)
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
