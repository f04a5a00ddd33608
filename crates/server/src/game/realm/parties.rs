//! Parties whose members are in several worlds: word of a change, their chat, and how each member is.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{name::NameKey, party::Vitals, protocol::Notice},
    teleport::WorldId,
};

use super::{
    post::{self, Asked, Subject},
    worlds::Worlds,
};
use crate::{
    game::{
        play::{
            account::Account,
            notices::Notify,
            parties::Parties,
            party::{
                chat::{self, ToldParty},
                frames::{LocalVitals, VitalsAbroad},
            },
            step::{GameSystems, between_snapshots},
        },
        store::parties::{self, PartiesWritten},
    },
    teleport::Owner,
};

/// Once a second.
const SNAPSHOTS_PER_REPORT: u32 = 10;
/// A member of whom nothing has been heard for this long is shown as offline. It outlasts a lost report, or a crossing.
const REPORT_LIFE: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HeardAt>()
        .add_observer(|_: On<PartiesWritten>, mut commands: Commands| {
            commands.queue(|world: &mut World| tell_others(world, Subject::PartiesWritten));
        })
        .add_observer(pass_on_chat)
        .add_observer(hear)
        .add_systems(
            FixedUpdate,
            (report, forget)
                .run_if(between_snapshots(SNAPSHOTS_PER_REPORT))
                .in_set(GameSystems::Think),
        );
}

/// When each of the [`VitalsAbroad`] was last reported.
#[derive(Resource, Default)]
struct HeardAt(BTreeMap<NameKey, Duration>);

fn tell_others(world: &mut World, subject: Subject) {
    let others: Vec<WorldId> =
        world.resource::<Worlds>().others().map(|card| card.name.clone()).collect();
    others.into_iter().for_each(|other| post::tell(world, other, subject.clone()));
}

fn pass_on_chat(
    told: On<ToldParty>,
    mut commands: Commands,
    (parties, local, worlds): (Res<Parties>, LocalVitals, Res<Worlds>),
) {
    if parties.get(told.party).is_none_or(|party| party.members.iter().all(|it| local.has(it))) {
        return;
    }
    if worlds.is_cut_off {
        return commands.trigger(Notify { entity: told.entity, notice: Notice::RealmOutOfReach });
    }
    let subject = Subject::PartyChat {
        party: told.party,
        from: told.from.clone(),
        speech: told.speech.clone(),
    };
    commands.queue(|world: &mut World| tell_others(world, subject));
}

fn hear(
    asked: On<Asked>,
    mut commands: Commands,
    time: Res<Time<Fixed>>,
    (mut abroad, mut heard_at): (ResMut<VitalsAbroad>, ResMut<HeardAt>),
) {
    match &asked.subject {
        Subject::PartiesWritten => commands.queue(parties::refresh),
        Subject::PartyChat { party, from, speech } => {
            let (party, from, speech) = (*party, from.clone(), speech.clone());
            commands.queue(move |world: &mut World| chat::hear(world, party, &from, &speech));
        }
        Subject::Vitals(members) => {
            heard_at.0.extend(members.iter().map(|(name, _)| (name.clone(), time.elapsed())));
            abroad.0.extend(members.iter().cloned());
        }
        _ => (),
    }
}

/// Tells the other worlds of each player here whose party is not all here.
fn report(
    mut commands: Commands,
    parties: Res<Parties>,
    local: LocalVitals,
    players: Query<&Account, With<Owner>>,
) {
    let vitals = |Account { name, .. }: &Account| -> Option<(NameKey, Vitals)> {
        let (_, party) = parties.of(&name.key())?;
        party.members.iter().find(|member| !local.has(member))?;
        Some((name.key(), local.of(name)?))
    };
    let members: Vec<_> = players.iter().filter_map(vitals).collect();
    if !members.is_empty() {
        commands.queue(|world: &mut World| tell_others(world, Subject::Vitals(members)));
    }
}

fn forget(time: Res<Time>, mut abroad: ResMut<VitalsAbroad>, mut heard_at: ResMut<HeardAt>) {
    for (name, _) in heard_at.0.extract_if(.., |_, at| *at + REPORT_LIFE <= time.elapsed()) {
        abroad.0.remove(&name);
    }
}
