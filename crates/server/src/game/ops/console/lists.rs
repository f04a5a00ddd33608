//! The commands that list characters, whether they are in the world or not.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{
    console::Answer,
    duration::{self, millis},
    name::PlayerName,
};
use serde_json::{Value, json};

use super::queue::Reply;
use crate::game::{
    net::admission::Admission,
    play::{admin_actions::AdminActions, ban::Ban},
    store::{Store, StoreError, admin_log, clock::WallClock},
};

/// A longer list of characters is cut short.
const MOST_LISTED: usize = 1000;

struct Entry {
    name: PlayerName,
    ban: Option<Ban>,
    /// Since it was last saved.
    age: Duration,
}

pub(super) fn characters(world: &mut World, prefix: String, reply: Reply) {
    let is_wanted = move |entry: &Entry| entry.name.key().starts_with(&prefix);
    find(world, is_wanted, MOST_LISTED, |_, found| reply.send(found.map(list).map_err(Into::into)));
}

fn list((entries, count): Found) -> Answer {
    let row = |Entry { name, ban, age }: &Entry| {
        let banned = if ban.is_some() { ", banned" } else { "" };
        let words = format!("{name:<20} saved {} ago{banned}", duration::words(*age));
        (words, json!({ "name": name, "banned": ban.is_some(), "saved_ago_ms": millis(*age) }))
    };
    let (mut lines, rows): (Vec<_>, Vec<_>) = entries.iter().map(row).unzip();
    lines.push(match count {
        count if count > MOST_LISTED => {
            format!("These are the first {MOST_LISTED} of {count}; give a prefix.")
        }
        count => format!("Characters: {count}."),
    });
    Answer::new(lines.join("\n"), json!({ "characters": rows, "count": count }))
}

pub(super) fn bans(world: &mut World, reply: Reply) {
    let answer = |world: &World, (banned, _): Found| {
        let now = world.resource::<Time>().elapsed();
        let names =
            banned.into_iter().filter_map(|it| Some(("name", it.name.to_string(), it.ban?)));
        let deleted = world.resource::<AdminActions>().name_bans(now);
        let names = names.chain(deleted.map(|(name, ban)| ("name", name.to_string(), ban)));
        let addresses = world.resource::<AdminActions>().address_bans(now);
        let row = |(kind, subject, ban): (&str, String, Ban)| {
            let mut fields = ban_fields(&ban);
            fields[kind] = json!(subject);
            (format!("{subject} is banned{ban}"), fields)
        };
        let all = names.chain(addresses.map(|(range, ban)| ("address", range.to_string(), ban)));
        let (mut lines, rows): (Vec<_>, Vec<_>) = all.map(row).unzip();
        lines.push(format!("Bans: {}.", rows.len()));
        Answer::new(lines.join("\n"), json!({ "bans": rows }))
    };
    admin_log::catch_up(world, move |world, caught_up| {
        find(
            world,
            |entry| entry.ban.is_some(),
            usize::MAX,
            move |world, found| {
                reply.send(
                    caught_up.and(found).map(|found| answer(world, found)).map_err(Into::into),
                )
            },
        );
    });
}

pub(super) fn ban_fields(Ban { reason, left }: &Ban) -> Value {
    json!({ "reason": reason, "remaining_ms": left.map(millis) })
}

pub(super) fn allowed(world: &World) -> Answer {
    let names: Vec<_> =
        world.resource::<AdminActions>().allowed().map(PlayerName::as_str).collect();
    let is_in_force = world.resource::<Admission>().allow_list;
    let state = if is_in_force { "in force" } else { "not in force" };
    let words = format!("The allow-list is {state}. Names: {}. {}", names.len(), names.join(" "));
    Answer::new(words.trim_end(), json!({ "allowed": names, "allow_list": is_in_force }))
}

/// The first entries in order of name, and how many there are in all.
type Found = (Vec<Entry>, usize);

fn find(
    world: &mut World,
    is_wanted: impl Fn(&Entry) -> bool + Send + 'static,
    most: usize,
    then: impl FnOnce(&mut World, Result<Found, StoreError>) + Send + 'static,
) {
    let census = world.resource::<Store>().census(world.resource::<WallClock>().now());
    let work = move || {
        let (mut entries, mut count) = (BTreeMap::new(), 0);
        census.visit(|record, age| {
            let ban = record.account.ban.and_then(|ban| ban.after(age));
            let entry = Entry { name: record.account.name, ban, age };
            if is_wanted(&entry) {
                count += 1;
                entries.insert(entry.name.key(), entry);
                if count > most {
                    entries.pop_last();
                }
            }
        })?;
        Ok((entries.into_values().collect(), count))
    };
    world.resource_mut::<Store>().job(work, then);
}
