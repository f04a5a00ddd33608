//! Puts one character back as a backup has it, while the server runs.

use std::path::PathBuf;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue, character::Health, console::Answer, fighting::full_health,
        moderation::ModerationNews, name::PlayerName, protocol::Notice, routes::LANDING_RADIUS,
        sheet::Sheet,
    },
    teleport::{Journey, Location, Phase, RouteId},
};
use serde_json::json;

use super::{
    error::{BackupFault, CommandError},
    forwarding, history,
    queue::Reply,
};
use crate::{
    game::{
        ops::backups::BackupFolder,
        play::{
            account::Account,
            admin_actions::{ActionNumber, AdminAction, AdminActions},
            claim::{self, ClaimReason},
            gifts::Transfers,
            happenings::{Happened, Happening},
            inheritance,
            notices::Notify,
            travel::{deposit, landing},
        },
        realm::post::{EarlierSave, Subject},
        store::{
            Record, Store,
            clock::WallClock,
            history::{EntryNumber, MOST_ENTRIES},
            saving::SaveNow,
            sqlite,
        },
    },
    teleport::TeleportControl,
};

/// Reads the character off the simulation's thread. The backup may have it under a former name.
pub(super) fn read(world: &mut World, name: PlayerName, file: PathBuf, reply: Reply) {
    let name = world.resource::<AdminActions>().today(&name).clone();
    let key = world.get_resource::<BackupFolder>().and_then(BackupFolder::key_digest);
    let former = world.resource::<AdminActions>().former_names(&name).iter().rev();
    let names: Vec<_> = [&name].into_iter().chain(former).cloned().collect();
    let (archive, now) = (world.resource::<Store>().archive(), world.resource::<WallClock>().now());
    let work = move || {
        let found = sqlite::character_in(&file, &names);
        let found = found.map_err(|why| CommandError::BadBackup(file.clone(), BackupFault(why)))?;
        let (mut record, origin) =
            found.ok_or_else(|| CommandError::NotInBackup(file, name.clone()))?;
        let log = archive.admin_actions(ActionNumber::default(), now)?;
        let mut later = log.iter().filter(|it| it.age < now.since(record.saved_at));
        if later.any(|it| matches!(&it.action, AdminAction::Deleted(them) if them.covers(&record.account.name.key()))) {
            return Err(CommandError::DeletedSince(name));
        }
        record.account.name = name;
        let is_foreign = key.zip(origin.key).is_some_and(|(ours, theirs)| ours != theirs);
        Ok(EarlierSave { record, is_foreign })
    };
    world.resource_mut::<Store>().job(work, |world, backup| match backup {
        Ok(backup) => carry_out(world, backup, reply),
        Err(why) => reply.send(Err(why)),
    });
}

pub(super) fn carry_out(world: &mut World, backup: EarlierSave, mut reply: Reply) {
    reply.is_action = true;
    let name = backup.record.account.name.clone();
    claim::claim(world, &name.clone(), ClaimReason::Editing, move |world, found| match found {
        Ok(Some(character)) => match apply(world, character, &backup, &reply) {
            Ok(()) => answer(world, character, backup.record, reply),
            Err(why) => reply.send(Err(why)),
        },
        Ok(None) => reply.send(Err(CommandError::NoCharacter(name))),
        Err(why) => {
            let subject = Subject::Rollback(reply.line.clone(), reply.hops + 1, backup.into());
            forwarding::pass_on(world, name, why, subject, reply);
        }
    });
}

fn apply(
    world: &mut World,
    entity: Entity,
    EarlierSave { record: backup, is_foreign }: &EarlierSave,
    reply: &Reply,
) -> Result<(), CommandError> {
    let (account, now, journey) =
        world.entity(entity).components::<(&Account, &Sheet, Option<&Journey>)>();
    // Players keep their keys when a server's is replaced.
    if *is_foreign && !account.credential.has_a_key_of(&backup.account.credential) {
        return Err(CommandError::AnotherServers(account.name.clone()));
    }
    if journey.is_some_and(|it| it.phase() == Phase::Departing)
        || world.entity(entity).components::<&Health>().is_dead()
        || world.resource::<Transfers>().of(&account.name).is_some()
    {
        return Err(CommandError::Occupied(account.name.clone()));
    }
    let mut then =
        inheritance::up_to_date(Sheet::clone(&backup.sheet), world.resource(), world.resource());
    let catalogue = world.resource::<Catalogue>();
    deposit::repay(&mut then, catalogue);
    // These are the player's own choices, or say what the server has settled with the character.
    let Sheet { ignored, refuses_offers, rewarded, .. } = now.clone();
    let sheet = Sheet {
        ignored,
        refuses_offers,
        rewarded,
        untold_refund: None,
        overstay: None,
        recent: None,
        ..then
    };

    let stance = catalogue.today(backup.stance.clone());
    // The copy that it stood in has ended, most likely, so it goes home.
    let place =
        match landing::refuge(world, (&stance.space, stance.position), LANDING_RADIUS, &sheet) {
            Ok(position) if !catalogue.is_private(&stance.space) => Location { position, ..stance },
            _ => sheet.home(catalogue, world.resource()).0,
        };
    let full = full_health(sheet.magic(catalogue));
    _ = world.cancel_teleport(entity);
    world.force_teleport(entity, &RouteId::FORCED, place)?;
    // The trip has its entry first, or the whole change would be put down to it.
    world.flush();
    world
        .entity_mut(entity)
        .insert((sheet, Health { current: backup.health.clamp(1, full), full }));
    let happening = Happening::Rollback { to: backup.saved_at.rfc_3339() };
    world.trigger(Happened { entity, happening, by: reply.by.clone() });
    world.trigger(Notify { entity, notice: Notice::Moderation(ModerationNews::RolledBack) });
    world.flush();
    world.trigger(SaveNow(entity));
    Ok(())
}

/// The other side of a gift keeps what it has, so the operator is told of each one since the backup.
fn answer(world: &mut World, character: Entity, backup: Record, reply: Reply) {
    let since = EntryNumber(backup.history.latest.0.saturating_add(1))..EntryNumber::ALL.end;
    let name = Account::of(world, character).name.clone();
    history::read(world, character, since, MOST_ENTRIES, move |world, entries| {
        let (name, to) = (&name, backup.saved_at.rfc_3339());
        let gifts = entries.iter().flatten().filter(|it| it.happening == Happening::Gift);
        let (mut lines, gifts): (Vec<_>, Vec<_>) = gifts.map(|it| history::row(name, it)).unzip();
        if !lines.is_empty() {
            lines.insert(0, "The other players keep their side of these gifts:".into());
        }
        lines.insert(0, format!("{name} is back as saved at {to}."));
        let answer =
            Answer::new(lines.join("\n"), json!({ "name": name, "to": to, "gifts": gifts }));
        reply.send(Ok(match (entries, world.resource::<Store>().backlog().failure()) {
            (_, Some(cause)) => answer.with_warning(format!("this is not saved yet: {cause}")),
            (Err(why), _) => {
                answer.with_warning(format!("the gifts since then cannot be listed: {why}"))
            }
            (Ok(_), None) => answer,
        }));
    });
}
