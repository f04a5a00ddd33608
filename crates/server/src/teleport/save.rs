//! What to store of a character, at any moment of a journey.

use std::{mem::take, time::Duration};

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::teleport::{
    Arrival, Cooldowns, Journey, Phase, Price, RecentOffers, Registry, Routes, Space,
};
use serde::{Deserialize, Serialize};

use super::{payment::RefundTeleport, relocate, sets::TeleportSystems, traveller::Traveller};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, give_refunds.in_set(TeleportSystems::Tick));
}

/// All that the plugin has of a character that must outlast a logout or a crash. Store it in the same
/// transaction as whatever the character pays with.
///
/// A paid flight is saved as arrived, with its cooldowns started. A cast is saved as not begun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TeleportSave {
    /// Where the character is to wake.
    pub stance: Arrival,
    /// The space that it is to wake in.
    #[serde(default)]
    pub space: Space,
    /// The cooldowns that are running.
    pub cooldowns: Cooldowns,
    /// The offers that count against its limit.
    pub recent_offers: RecentOffers,
    /// The price of a flight that can land only in another world, and so is saved as not begun.
    pub refund: Price,
}

impl TeleportSave {
    /// Makes an entity the traveller that was saved, `offline` later. If a refund is due,
    /// [`RefundTeleport`] comes in the next step, unless the flight has [`arrive`](super::crossing::arrive)d by then.
    pub fn restore(self, world: &mut World, character: Entity, offline: Duration) {
        let Self { stance, space, mut cooldowns, mut recent_offers, refund } = self;
        cooldowns.tick(offline);
        recent_offers.resume(offline);
        let Ok(mut entity) = world.get_entity_mut(character) else { return };
        entity.insert((cooldowns, recent_offers)).insert_if_new(Traveller::default());
        if let Some(mut traveller) = entity.get_mut::<Traveller>() {
            traveller.owed = refund;
        }
        relocate::place(world, character, stance.in_space(space));
    }
}

fn give_refunds(mut commands: Commands, travellers: Query<(Entity, &mut Traveller)>) {
    for (entity, mut traveller) in travellers {
        if !traveller.owed.is_free() {
            commands.trigger(RefundTeleport { entity, price: take(&mut traveller.owed) });
        }
    }
}

/// Says what to save of any [`Traveller`].
#[derive(SystemParam)]
pub struct TeleportSaves<'w, 's> {
    routes: Res<'w, Routes>,
    registry: Res<'w, Registry>,
    travellers: Query<
        'w,
        's,
        (
            &'static Traveller,
            &'static Transform,
            &'static Space,
            &'static Cooldowns,
            Option<&'static RecentOffers>,
            Option<&'static Journey>,
        ),
    >,
}

impl TeleportSaves<'_, '_> {
    /// What to save of a character now; `None` if it is no traveller.
    pub fn of(&self, character: Entity) -> Option<TeleportSave> {
        let (traveller, at, space, cooldowns, offers, journey) =
            self.travellers.get(character).ok()?;
        let mut save = TeleportSave {
            stance: self.registry.ground_plane().stance(at),
            space: space.clone(),
            cooldowns: cooldowns.clone(),
            recent_offers: offers.cloned().unwrap_or_default(),
            refund: traveller.owed.clone(),
        };
        match journey.filter(|journey| journey.phase() == Phase::Departing) {
            Some(flight) if relocate::is_astray(flight, &self.registry) => {
                save.refund = traveller.paid.clone()
            }
            Some(flight) => {
                (save.stance, save.space) = (flight.arrival(), flight.space().clone());
                save.cooldowns.start_with_group(flight.route(), &self.routes);
            }
            None => (),
        }
        Some(save)
    }
}
