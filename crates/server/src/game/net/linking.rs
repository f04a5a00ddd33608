//! Gives a player the code that lets another device play their character too.
//!
//! A code is sent only once its digest is saved. One that cannot be saved in time is never shown, so nobody can
//! use it.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::ClientId;
use farstep_shared::game::{
    linking::{LinkCode, LinkRefusal},
    protocol::Notice,
    secret::OneTimeCode,
};

use super::peer::Peer;
use crate::{
    game::play::{
        account::{Account, LinkAsked, LinkMade, LinkSaved},
        devices::{MOST_DEVICES, PendingLink},
        notices::Notify,
        recent::{Rate, Recent},
        step::GameSystems,
    },
    teleport::Owner,
};

const CODE_LIFETIME: Duration = Duration::from_secs(600);
/// Each code costs a save.
const CODES: Rate = Rate { most: 5, within: Duration::from_secs(60) };
/// How long a player waits for the code to be saved.
const SAVE_TIME: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Account, RecentCodes>()
        .add_observer(make_code)
        .add_observer(send_code)
        .add_systems(FixedUpdate, (run_codes_down, give_up).in_set(GameSystems::Settle));
}

#[derive(Component, Default)]
struct RecentCodes(Recent);

/// A code that waits for its save. It is for the connection that asked, and not for one that has taken over since.
#[derive(Component)]
struct Unsent {
    link: LinkCode,
    asker: ClientId,
    made_at: Duration,
}

fn answer(entity: Entity, answer: Result<LinkCode, LinkRefusal>) -> Notify {
    Notify { entity, notice: Notice::Link(answer) }
}

fn make_code(
    asked: On<LinkAsked>,
    mut commands: Commands,
    time: Res<Time>,
    mut characters: Query<(&mut Account, &mut RecentCodes, &Owner)>,
    peers: Query<&Peer>,
) {
    let (character, now) = (asked.0, time.elapsed());
    let Ok((mut account, mut recent, owner)) = characters.get_mut(character) else { return };
    let is_host =
        owner.0.entity().is_some_and(|client| matches!(peers.get(client), Ok(Peer::Host)));
    let made = match is_host {
        true => Err(LinkRefusal::OwnServer),
        false => (recent.0.count(now, CODES).map_err(LinkRefusal::TooMany))
            .and_then(|()| replace_code(&mut account)),
    };
    match made {
        Ok(link) => {
            commands.entity(character).try_insert(Unsent { link, asker: owner.0, made_at: now });
            commands.trigger(LinkMade(character));
        }
        Err(why) => commands.trigger(answer(character, Err(why))),
    }
}

fn replace_code(account: &mut Account) -> Result<LinkCode, LinkRefusal> {
    let devices = account.credential.devices_mut().ok_or(LinkRefusal::KeysReset)?;
    let code = OneTimeCode::generate().map_err(|cause| {
        error!(%cause, "cannot make a code to link a device");
        LinkRefusal::NoRandomness
    })?;
    devices.link = Some(PendingLink { code: code.secret().digest(), left: CODE_LIFETIME });
    let devices = devices.keys().count();
    Ok(LinkCode { code, left: CODE_LIFETIME, devices, most_devices: MOST_DEVICES })
}

fn send_code(
    saved: On<LinkSaved>,
    mut commands: Commands,
    time: Res<Time>,
    characters: Query<(&Account, &Unsent, Option<&Owner>)>,
) {
    let Ok((account, unsent, owner)) = characters.get(saved.0) else { return };
    commands.entity(saved.0).try_remove::<Unsent>();
    if owner.is_some_and(|owner| owner.0 == unsent.asker) {
        info!(name = %account.name, "gave a code to link a device");
        let left = unsent.link.left.saturating_sub(time.elapsed() - unsent.made_at);
        commands.trigger(answer(saved.0, Ok(LinkCode { left, ..unsent.link.clone() })));
    }
}

fn give_up(
    mut commands: Commands,
    time: Res<Time>,
    characters: Query<(Entity, &Unsent, Option<&Owner>)>,
) {
    for (character, unsent, owner) in characters {
        if time.elapsed() >= unsent.made_at + SAVE_TIME {
            commands.entity(character).try_remove::<Unsent>();
            if owner.is_some_and(|owner| owner.0 == unsent.asker) {
                commands.trigger(answer(character, Err(LinkRefusal::NotSaved)));
            }
        }
    }
}

/// This is no change to save, since a save's own age runs its code down.
fn run_codes_down(time: Res<Time>, accounts: Query<&mut Account>) {
    for mut account in accounts {
        if let Some(devices) = account.bypass_change_detection().credential.devices_mut() {
            devices.age(time.delta());
        }
    }
}
