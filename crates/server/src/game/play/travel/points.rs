//! What holds for every route to a point that a player chose. It costs a rune, and is no way round a lock
//! or into a zone.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::tr,
        protocol::Notice,
        routes::{LANDING_RADIUS, LOCK_RADIUS, point_price},
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Location, Refusal, Registry},
};

use super::price;
use crate::{game::play::notices::Notify, teleport::PlanTeleport};

#[derive(SystemParam)]
pub(super) struct Points<'w> {
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    grounds: Res<'w, Grounds>,
}

impl Points<'_> {
    /// A saved point, or the character's home if the content no longer has the point's space.
    pub fn or_home(&self, point: &Location, sheet: &Sheet) -> Location {
        match self.grounds.get(&point.space) {
            Some(_) => point.clone(),
            None => sheet.home(&self.catalogue, &self.registry).0,
        }
    }

    /// As the cast begins, so that the player can still stop it.
    pub fn warn_if_gone(&self, mut commands: Commands, entity: Entity, point: Option<&Location>) {
        if point.is_some_and(|point| self.grounds.get(&point.space).is_none()) {
            commands.trigger(Notify { entity, notice: Notice::PointGone });
        }
    }

    /// Leads the plan to a point, unless it has a target already, and adds the price and all that stands
    /// against it. The error says why there is no point, in words.
    pub fn lead_to(&self, plan: &mut PlanTeleport, point: Result<Location, String>) {
        let runes = point_price(&self.catalogue).ok_or_else(|| tr!("server-no-such-teleport"));
        let (runes, point) = match runes.and_then(|runes| Ok((runes, point?))) {
            Ok(found) => found,
            Err(lack) => return plan.refusals.push(Refusal::NoSuch(lack)),
        };
        plan.target.get_or_insert(point.clone().into());
        plan.price = price::of(&runes, &self.catalogue);

        let (space, position) = (&point.space, point.position);
        plan.requirements.extend(self.registry.requirements_near(point.clone(), LOCK_RADIUS));
        let footing = self
            .grounds
            .get(space)
            .and_then(|it| it.nearest_footing(position, LANDING_RADIUS).ok());
        let zone = [position]
            .into_iter()
            .chain(footing)
            .find_map(|it| self.catalogue.sealed_zone_at(space, it));
        plan.refusals.extend(zone.map(|zone| Refusal::NoEntry(zone.name.clone())));
        plan.refusals.extend(footing.is_none().then_some(Refusal::NoRoom));
    }
}
