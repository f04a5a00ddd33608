//! The command `history`.

use std::{ops::Range, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{console::Answer, name::PlayerName};
use serde_json::{Value, json};

use super::{authority, queue::Reply};
use crate::game::{
    play::{
        account::Account,
        happenings::{Actor, Happening},
    },
    store::{
        Store, StoreError,
        chronicle::Chronicle,
        clock::WallClock,
        history::{Change, Entry, EntryNumber},
        pruning::HistoryLife,
    },
};

/// The most entries in a reply to the operator, and in one that a moderator reads in the game.
const MOST_LISTED: usize = 1000;
const MOST_IN_THE_GAME: usize = 40;

/// Calls `then` with a character's latest entries with these numbers, written or not. The oldest is first.
pub(super) fn read(
    world: &mut World,
    character: Entity,
    numbers: Range<EntryNumber>,
    most: usize,
    then: impl FnOnce(&mut World, Result<Vec<Entry>, StoreError>) + Send + 'static,
) {
    let (account, chronicle) = world.entity(character).components::<(&Account, &Chronicle)>();
    let (name, mut entries) = (account.name.key(), chronicle.unwritten().to_vec());
    let archive = world.resource::<Store>().archive();
    let work = move || {
        entries.retain(|it| numbers.contains(&it.number));
        entries.extend(archive.history(&name, numbers, most)?);
        entries.sort_by_key(|it| it.number);
        entries.dedup_by_key(|it| it.number);
        entries.drain(..entries.len().saturating_sub(most));
        Ok(entries)
    };
    world.resource_mut::<Store>().job(work, then);
}

/// `since` and `until` count back from now.
pub(super) fn list(
    world: &mut World,
    character: Entity,
    [since, until]: [Option<Duration>; 2],
    reply: Reply,
) {
    let (now, horizon) = (world.resource::<WallClock>().now(), HistoryLife::horizon(world));
    let [since, until] = [since, until].map(|age| age.map(|age| EntryNumber::at(now, age)));
    let numbers = since.unwrap_or(horizon).max(horizon)..until.unwrap_or(EntryNumber::ALL.end);
    let name = Account::of(world, character).name.clone();
    let shows_addresses = authority::check_rank(world, &reply.by, &name).is_ok();
    let is_in_game = reply.by != Actor::Operator;
    let most = if is_in_game { MOST_IN_THE_GAME } else { MOST_LISTED };
    read(world, character, numbers, most + 1, move |_, entries| {
        let list = |mut entries: Vec<Entry>| {
            let is_cut = entries.drain(..entries.len().saturating_sub(most)).count() > 0;
            for entry in entries.iter_mut().filter(|_| !shows_addresses) {
                if let Happening::Login { address } = &mut entry.happening {
                    *address = None;
                }
            }
            let (mut lines, rows): (Vec<_>, Vec<_>) =
                entries.iter().map(|it| row(&name, it)).unzip();
            // A terminal shows the end of a long reply, and the game its start.
            if is_in_game {
                lines.reverse();
            }
            lines.push(match is_cut {
                true => format!("These are the latest {most}. For earlier ones, add --until and how long ago, such as 2h."),
                false => format!("Entries: {}.", rows.len()),
            });
            Answer::new(lines.join("\n"), json!({ "name": name, "entries": rows, "more": is_cut }))
        };
        reply.send(entries.map(list).map_err(Into::into));
    });
}

/// An entry in this character's history, in words and as JSON.
pub(super) fn row(name: &PlayerName, entry: &Entry) -> (String, Value) {
    // By way of text, since `json!` would give a position the digits of an `f64`.
    let text = serde_json::to_string(&entry.happening).unwrap_or_default();
    let mut change: serde_json::Map<String, Value> =
        serde_json::from_str(&text).unwrap_or_default();
    change.retain(|_, value| !value.is_null());
    let kind = change.remove("kind").unwrap_or_default();
    // No name has a bracket.
    let mut by = match &entry.by {
        Actor::Itself => name.as_str(),
        Actor::Operator => "(operator)",
        Actor::Player(other) => other.as_str(),
        Actor::Server => "(server)",
        Actor::Deleted => "(deleted)",
    };
    if entry.happening == Happening::Gift {
        let is_given = entry.items.values().any(|it| it.delta < 0);
        change.insert(if is_given { "to" } else { "from" }.into(), by.into());
        by = if is_given { name.as_str() } else { by };
    }
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let counted = |id: &str, it: &Change| format!("{id} {:+} = {}", it.delta, it.balance);
    let details = (change.iter().map(|(key, value)| format!("{key} {}", plain(value))))
        .chain(entry.items.iter().map(|(id, it)| counted(id.as_str(), it)))
        .chain(entry.levels.iter().map(|(id, it)| counted(&format!("{id} level"), it)))
        .chain(
            (by != name.as_str() && entry.happening != Happening::Gift).then(|| format!("by {by}")),
        );
    let at = entry.at.rfc_3339();
    let words = format!("{at} {:<8} {}", plain(&kind), details.collect::<Vec<_>>().join(", "));
    change.extend((!entry.items.is_empty()).then(|| ("items".into(), json!(entry.items))));
    change.extend((!entry.levels.is_empty()).then(|| ("levels".into(), json!(entry.levels))));
    (words.trim_end().into(), json!({ "at": at, "kind": kind, "by": by, "change": change }))
}
