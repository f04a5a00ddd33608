use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, protocol::Notice, sheet::Sheet},
    teleport::{Registry, RouteId, TeleportRequest, TeleportStarted},
};

use crate::{game::play::notices::Notify, teleport::PlanTeleport};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(warn_of_a_lost_home);
}

fn plan(
    mut plan: On<PlanTeleport>,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
) -> Result {
    if plan.request == TeleportRequest::Home {
        let (home, _) = sheets.get(plan.entity)?.home(&catalogue, &registry);
        plan.target = Some(home.into());
    }
    Ok(())
}

/// As the cast begins, so that the player can still stop it.
fn warn_of_a_lost_home(
    started: On<TeleportStarted>,
    mut commands: Commands,
    sheets: Query<&Sheet>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
) -> Result {
    if started.route == RouteId::HOME
        && let (_, Some(lost)) = sheets.get(started.entity)?.home(&catalogue, &registry)
    {
        commands.trigger(Notify { entity: started.entity, notice: Notice::HomeLost(lost) });
    }
    Ok(())
}
