//! What holds for every route to a point that a player chose. It costs a rune, and is no way round a lock
//! or into a zone.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        routes::{LANDING_RADIUS, LOCK_RADIUS, point_price},
        world::Ground,
    },
    teleport::{Arrival, Refusal, Registry},
};

use super::price;
use crate::teleport::{PlanTeleport, Target};

#[derive(SystemParam)]
pub(super) struct Points<'w> {
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    ground: Res<'w, Ground>,
}

impl Points<'_> {
    /// Leads the plan to a point, unless it has a target already, and adds the price and all that stands
    /// against it. The error says why there is no point, in words.
    pub fn lead_to(&self, plan: &mut PlanTeleport, point: Result<Arrival, String>) {
        let runes = point_price(&self.catalogue).ok_or("This world has no such teleport.".into());
        let (runes, point) = match runes.and_then(|runes| Ok((runes, point?))) {
            Ok(found) => found,
            Err(lack) => return plan.refusals.push(Refusal::NoSuch(lack)),
        };
        plan.target.get_or_insert(Target::Point(point));
        plan.price = price::of(&runes, &self.catalogue);

        let position = point.position;
        plan.requirements.extend(self.registry.requirements_near(position, LOCK_RADIUS));
        let footing = self.ground.nearest_footing(position, LANDING_RADIUS).ok();
        let zone = [position].into_iter().chain(footing).find_map(|it| self.catalogue.zone_at(it));
        plan.refusals.extend(zone.map(|zone| Refusal::NoEntry(zone.name.clone())));
        plan.refusals.extend(footing.is_none().then_some(Refusal::NoRoom));
    }
}
