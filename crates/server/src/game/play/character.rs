//! Puts a character into the world.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Afflictions, Body, Health, Identity, Progress, Swing},
        fighting::full_health,
        protocol::ServerMessage,
        recent::RecentActs,
        routes::LANDING_RADIUS,
        sheet::Sheet,
        world::{Intent, RUN_SPEED},
    },
    teleport::{Cooldowns, Facing, Location},
};

use super::{
    account::Account,
    chat::Mute,
    combat::Fighter,
    copies::{eviction::Overstay, ownership},
    gifts, inheritance,
    movement::Speed,
    notices::Unread,
    travel::{deposit, landing, price::Paid, visit::PastOffers},
};
use crate::teleport::Traveller;

/// What a character brings into the world.
pub struct Belongings {
    pub stance: Location,
    pub health: u16,
    pub sheet: Sheet,
    pub teleblock: Duration,
    pub cooldowns: Cooldowns,
    pub mute: Mute,
}

impl Belongings {
    /// Those of a character that has never played.
    pub fn of_newcomer(catalogue: &Catalogue) -> Self {
        let mut sheet = Sheet::default();
        for (id, item) in &catalogue.items {
            sheet.give(id, item.starting_count);
        }
        for (id, skill) in &catalogue.skills {
            sheet.train(id, skill.starting_level.threshold());
        }
        let (stance, health) =
            (catalogue.origins.start.clone(), full_health(sheet.magic(catalogue)));
        Self { stance, health, sheet, teleblock: default(), cooldowns: default(), mute: default() }
    }
}

pub fn spawn(world: &mut World, account: Account, belongings: Belongings) -> Entity {
    let Belongings { stance, health, sheet, teleblock, cooldowns, mute } = belongings;
    let mut sheet = inheritance::up_to_date(sheet, world.resource(), world.resource());
    deposit::settle(world, &account.name, &mut sheet);
    gifts::hold_back(world, &account.name, &mut sheet);
    let RecentActs { speech, offers } = sheet.recent.take().unwrap_or_default();
    let overstay = sheet.overstay.take();
    let facing = if stance.facing.0.is_finite() { stance.facing } else { Facing::default() };
    let stance = world.resource::<Catalogue>().today(stance);
    // The world may have changed under a save.
    let (stance, notices) =
        match landing::refuge(world, (&stance.space, stance.position), LANDING_RADIUS, &sheet) {
            Ok(position) => (Location { position, facing, ..stance }, Vec::new()),
            Err(displacement) => (displacement.home, displacement.notices),
        };
    let full = full_health(sheet.magic(world.resource()));
    let health = Health { current: health.clamp(1, full), full };
    let public = (Identity::Player(account.name.clone()), Body::default());
    let motion = (
        Transform::from(stance.stance()),
        stance.space,
        Intent::Stand,
        Speed(RUN_SPEED),
        Progress::default(),
    );
    let travel = (Traveller::default(), cooldowns, Paid::default());
    let combat =
        (health, Swing::default(), Fighter::default(), Afflictions { teleblock, ..default() });
    let unread = Unread(notices.into_iter().map(ServerMessage::Notice).collect());
    let social = (unread, speech, offers, PastOffers::default(), mute);
    let character = world.spawn((account, sheet, social, public, motion, travel, combat)).id();
    if let Some(left) = overstay {
        world.entity_mut(character).insert(Overstay(left));
    }
    ownership::assign(world, character);
    character
}
