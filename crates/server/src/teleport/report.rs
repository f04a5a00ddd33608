//! Tells the owner everything and bystanders little, both from the journey's state.

use std::{mem, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Cooldowns, Journey, Phase, Registry, Routes, TICK, Teleporting,
    protocol::{AtlasIssued, Report},
};

use super::{Owner, TeleportSystems, Traveller};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (issue_atlas, report_to_owners, show_bystanders).chain().in_set(TeleportSystems::Report),
    );
}

fn issue_atlas(
    registry: Res<Registry>,
    newcomers: Query<&Owner, Changed<Owner>>,
    mut issues: MessageWriter<ToClients<AtlasIssued>>,
) {
    let issue = |targets| ToClients { targets, message: AtlasIssued(registry.atlas().clone()) };
    if registry.is_changed() {
        issues.write(issue(SendTargets::CLIENTS_ONLY));
    } else {
        let clients = newcomers.iter().filter(|owner| owner.0 != ClientId::Server);
        issues.write_batch(clients.map(|owner| issue(SendTargets::Single(owner.0))));
    }
}

fn report_to_owners(
    routes: Res<Routes>,
    travellers: Query<(&mut Traveller, &Cooldowns, Option<&Journey>, Option<&Owner>)>,
    mut reports: MessageWriter<ToClients<Report>>,
) {
    for (mut traveller, cooldowns, journey, owner) in travellers {
        let greeted = traveller.line.greeted;
        let send_routes = routes.is_changed() || !greeted;
        if !(send_routes || traveller.line.report_due) {
            continue;
        }
        let news = mem::take(&mut traveller.line.news);
        traveller.line.report_due = false;
        traveller.line.greeted = true;
        let Some(owner) = owner else { continue };
        let report = Report {
            routes: send_routes.then(|| routes.clone()),
            answered: traveller.line.answered,
            journey: journey.cloned(),
            jumps: traveller.jumps,
            landed: traveller.landed.clone(),
            cooldowns: cooldowns.clone(),
            news,
        };
        reports.write(ToClients { targets: SendTargets::Single(owner.0), message: report });
    }
}

/// Until when bystanders are shown an arrival, however soon its owner could see. Without it a
/// quick arrival could fall between two snapshots.
#[derive(Component)]
struct ArrivalShownUntil(Duration);

fn show_bystanders(
    mut commands: Commands,
    time: Res<Time>,
    travellers: Query<
        (Entity, Option<&Journey>, Option<&Teleporting>, Option<&ArrivalShownUntil>),
        (With<Traveller>, Or<(With<Journey>, With<Teleporting>)>),
    >,
) {
    for (entity, journey, shown, until) in travellers {
        let mut entity = commands.entity(entity);
        match journey.map(Journey::outline) {
            Some(outline) if shown == Some(&outline) => (),
            Some(outline) => {
                let linger = if outline.phase == Phase::Arriving { TICK } else { Duration::ZERO };
                entity.insert((outline, ArrivalShownUntil(time.elapsed() + linger)));
            }
            None if until.is_some_and(|until| time.elapsed() < until.0) => (),
            None => _ = entity.remove::<(Teleporting, ArrivalShownUntil)>(),
        }
    }
}
