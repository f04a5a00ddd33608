//! Bans of addresses.

use std::net::IpAddr;

use bevy::prelude::*;
use farstep_shared::game::{console::Answer, moderation::Role, name::PlayerName};
use serde_json::json;

use super::{
    access::{ban_with, done, record_action},
    authority,
    error::CommandError,
    lists,
    queue::Reply,
};
use crate::game::{
    ops::{
        commands::{AddressOrName, BanTerms},
        settings::Settings,
    },
    play::{
        account::Account,
        admin_actions::{AdminAction, AdminActions},
        ban::AddressRange,
        claim::{self, ClaimReason, Unavailable},
        happenings::Happening,
    },
    store::{
        Archive, Store, StoreError,
        history::{Entry, EntryNumber, MOST_ENTRIES},
    },
};

pub(super) fn ban(world: &mut World, target: AddressOrName, terms: BanTerms, reply: Reply) {
    let name = match target {
        AddressOrName::Address(range) => return ban_range(world, range, terms, reply),
        AddressOrName::Name(name) => name,
    };
    if let Err(why) = authority::check_rank(world, &reply.by, &name) {
        return reply.send(Err(why));
    }
    claim::claim(world, &name.clone(), ClaimReason::Reading, move |world, found| {
        let known = match found {
            Ok(Some(character)) => Account::of(world, character).last_address,
            Ok(None) => return reply.send(Err(CommandError::NoCharacter(name))),
            // Another world has it, and has saved its login.
            Err(Unavailable::Elsewhere(..)) => None,
            Err(why) => return reply.send(Err(CommandError::Unavailable(name, why.into()))),
        };
        let (archive, who) = (world.resource::<Store>().archive(), name.clone());
        let find = move || known.map_or_else(|| last_address(&*archive, &who), |it| Ok(Some(it)));
        world.resource_mut::<Store>().job(find, |world, address| match address {
            Ok(Some(it))
                if it.is_loopback() || world.resource::<Settings>().proxies.overlap(it.into()) =>
            {
                reply.send(Err(CommandError::SharedAddress(name, it)))
            }
            Ok(Some(address)) => ban_range(world, address.into(), terms, reply),
            Ok(None) => reply.send(Err(CommandError::NoAddress(name))),
            Err(why) => reply.send(Err(why.into())),
        });
    });
}

fn last_address(archive: &dyn Archive, name: &PlayerName) -> Result<Option<IpAddr>, StoreError> {
    let entries = archive.history(&name.key(), EntryNumber::ALL, MOST_ENTRIES)?;
    let login = |entry: &Entry| {
        if let Happening::Login { address } = entry.happening { Some(address) } else { None }
    };
    Ok(entries.iter().find_map(login).flatten())
}

/// A moderator may not ban the last address of anyone whose role is as high, their own included.
fn ban_range(world: &mut World, range: AddressRange, terms: BanTerms, reply: Reply) {
    // A wide range would also let a moderator find an admin's address, by halving it.
    if authority::role_of(world, &reply.by) == Some(Role::Moderator)
        && (range.is_wide()
            || range.is_loopback()
            || world.resource::<Settings>().proxies.overlap(range))
    {
        return reply.send(Err(CommandError::TooWide));
    }
    let staff = world.resource::<AdminActions>().roles();
    let protected = staff.filter_map(|(name, _)| {
        Some((name.clone(), authority::check_rank(world, &reply.by, name).err()?))
    });
    let (protected, archive): (Vec<_>, _) =
        (protected.collect(), world.resource::<Store>().archive());
    let check = move || {
        protected.into_iter().try_for_each(|(name, refusal)| {
            let theirs = last_address(&*archive, &name)?.map(AddressRange::from);
            if theirs.is_some_and(|it| range.covers(it) || it.covers(range)) {
                Err(refusal)
            } else {
                Ok(())
            }
        })
    };
    world.resource_mut::<Store>().job(check, move |world, checked| {
        record_action(world, reply, move |world| {
            checked?;
            let now = world.resource::<Time>().elapsed();
            let ban = ban_with(terms, world.resource::<AdminActions>().ban_of(range, now))?;
            let mut fields = lists::ban_fields(&ban);
            fields["address"] = json!(range);
            let answer = Answer::new(format!("{range} is banned{ban}"), fields);
            Ok((AdminAction::BanAddress(range, ban), answer))
        })
    });
}

pub(super) fn unban(world: &mut World, range: AddressRange, reply: Reply) {
    record_action(world, reply, move |world| {
        let (admin_actions, now) =
            (world.resource::<AdminActions>(), world.resource::<Time>().elapsed());
        let mut banned = admin_actions.address_bans(now).map(|(it, _)| it);
        let wider = banned.find(|it| *it != range && it.covers(range));
        admin_actions.ban_of(range, now).ok_or(CommandError::NotBanned(range, wider))?;
        let warning = wider.map(|wider| format!("it is still within {wider}, which is banned"));
        Ok((AdminAction::UnbanAddress(range), done(warning)))
    });
}
