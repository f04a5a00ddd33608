//! The deposit of a gate whose caster has gone to another world.
//!
//! The gate's world writes when the deposit is spent. The caster's world repays it if the gate's world has
//! stopped, or has started again and so knows nothing of it.

use bevy::prelude::*;
use farstep_shared::{
    game::{name::PlayerName, sheet::Sheet},
    teleport::{Obstacle, Registry, WorldId},
};

use super::{
    post::{self, Asked, Subject},
    worlds::Worlds,
};
use crate::game::play::{
    account::Account,
    claim::{self, ClaimReason},
    step::{GameSystems, between_snapshots},
    travel::deposit::{self, DepositSettled, Deposits, SpentAbroad},
};

/// A second, which is time enough for a world's last messages to be read after it has stopped.
const SNAPSHOTS_PER_LOOK: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(report_spent).add_observer(answer).add_systems(
        FixedUpdate,
        watch.run_if(between_snapshots(SNAPSHOTS_PER_LOOK)).in_set(GameSystems::Think),
    );
}

fn report_spent(spent: On<SpentAbroad>, mut commands: Commands) {
    let (caster, there) = (spent.caster.clone(), spent.ask.clone());
    commands.queue(move |world: &mut World| {
        post::ask(world, there, Subject::GateSpent(caster.clone()), move |world, is_struck_off| {
            if matches!(is_struck_off, Ok(true)) {
                world.resource_mut::<Deposits>().forget_spent(&caster);
            }
        })
    });
}

fn answer(asked: On<Asked>, mut commands: Commands, deposits: Res<Deposits>) {
    match &asked.subject {
        Subject::GateKnown(caster) => asked.answer(&deposits.knows(caster)),
        Subject::GateSpent(caster) => {
            let (asked, caster) = (asked.clone(), caster.clone());
            commands.queue(move |world: &mut World| strike_off(world, &caster, asked));
        }
        _ => (),
    }
}

fn strike_off(world: &mut World, caster: &PlayerName, asked: Asked) {
    claim::claim(world, caster, ClaimReason::Editing, move |world, found| {
        if let Ok(Some(caster)) = found
            && deposit::strike_off(world, caster, Some(&asked.from))
        {
            world.trigger(DepositSettled(caster));
        }
        asked.answer(&found.is_ok());
    });
}

fn watch(
    mut commands: Commands,
    casters: Query<(Entity, &Account, &Sheet)>,
    (registry, worlds): (Res<Registry>, Res<Worlds>),
    mut orphans: Local<Vec<Entity>>,
) {
    let were_orphans = std::mem::take(&mut *orphans);
    for (caster, account, sheet) in casters {
        let Some(there) = deposit::other_world(sheet, &registry).cloned() else { continue };
        let question = Subject::GateKnown(account.name.clone());
        match worlds.obstacle(&there) {
            Some(Obstacle::NoDatabase) => (),
            Some(Obstacle::Down) if !were_orphans.contains(&caster) => orphans.push(caster),
            Some(Obstacle::Down) => {
                commands.queue(move |world: &mut World| repay(world, caster, &there))
            }
            _ => commands.queue(move |world: &mut World| {
                post::ask(world, there.clone(), question, move |world, is_known| {
                    if matches!(is_known, Ok(false)) {
                        repay(world, caster, &there);
                    }
                })
            }),
        }
    }
}

fn repay(world: &mut World, caster: Entity, there: &WorldId) {
    let sheet = world.get::<Sheet>(caster);
    if sheet.and_then(|sheet| deposit::other_world(sheet, world.resource())) == Some(there) {
        deposit::repay_now(world, caster);
    }
}
