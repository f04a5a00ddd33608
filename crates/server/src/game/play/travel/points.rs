//! What holds for every route to a point that a player chose. It is no way round a lock or into a zone.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        routes::{self, LANDING_RADIUS, LOCK_RADIUS, RECALL, RETURN, point_price},
        sheet::Sheet,
        text::one_line,
        world::Ground,
    },
    teleport::{Arrival, Refusal, Registry, RouteId, TeleportRequest},
};

use super::price::Purses;
use crate::teleport::{PayForTeleport, PlanTeleport, Target};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(pay);
}

#[derive(SystemParam)]
pub(super) struct Points<'w, 's> {
    purses: Purses<'w, 's>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    ground: Res<'w, Ground>,
}

impl Points<'_, '_> {
    /// Leads the plan to the point that is chosen from its character's sheet, with all that stands against it.
    pub fn lead_to(
        &self,
        plan: &mut PlanTeleport,
        choose: impl FnOnce(&Sheet) -> Option<Arrival>,
    ) -> Result {
        let way = choose(self.purses.sheet(plan.entity)?).zip(point_price(&self.catalogue));
        plan.target = way.as_ref().map(|&(point, _)| Target::Point(point));
        let Some((Arrival { position, .. }, price)) = way else {
            plan.refusals.push(Refusal::NoSuch(self.lack(&plan.request)));
            return Ok(());
        };

        plan.requirements.extend(self.registry.requirements_near(position, LOCK_RADIUS));
        let footing = self.ground.nearest_footing(position, LANDING_RADIUS).ok();
        let zone = [position].into_iter().chain(footing).find_map(|it| self.catalogue.zone_at(it));
        plan.refusals.extend(zone.map(|zone| Refusal::NoEntry(zone.name.clone())));
        plan.refusals.extend(footing.is_none().then_some(Refusal::NoRoom));
        self.purses.check(plan, &price)
    }

    /// Why a request leads to no point, in words.
    fn lack(&self, request: &TeleportRequest) -> String {
        match routes::choice(request, &RECALL) {
            _ if point_price(&self.catalogue).is_none() => {
                "This world has no such teleport.".into()
            }
            Some(mark) => format!("You have no mark called {}.", one_line(mark)),
            None => "You have made no trip to return from.".into(),
        }
    }
}

fn pay(mut payment: On<PayForTeleport>, mut purses: Purses, catalogue: Res<Catalogue>) -> Result {
    if ![RETURN, RECALL, RouteId::VISIT].contains(&payment.request.route()) {
        return Ok(());
    }
    purses.take(&mut payment, point_price(&catalogue).ok_or("a cast outlived its rune")?)
}
