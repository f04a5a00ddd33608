//! A character's history. New entries ride in its [`Record`](super::Record) until a save has written them, in the
//! transaction that writes the character. Each store files them apart from the document, by number.

use std::{collections::BTreeMap, ops::Range, sync::Arc, time::Duration};

use farstep_shared::game::{catalogue::ItemId, name::NameKey, sheet::Sheet, skills::SkillId};
use serde::{Deserialize, Serialize};

use super::clock::Timestamp;
use crate::game::play::happenings::{Actor, Happening};

/// The most entries that are kept of one character, however young they are.
pub const MOST_ENTRIES: usize = 20_000;
/// The most that wait in memory for one character while saving fails. The oldest go first.
const MOST_UNWRITTEN: usize = 2000;

/// Orders one character's entries. It is the time in microseconds, unless an earlier entry had as high a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryNumber(pub i64);

impl EntryNumber {
    pub const ALL: Range<Self> = Self(0)..Self(i64::MAX);

    /// The lowest of an entry that is made `age` before `now`.
    pub fn at(now: Timestamp, age: Duration) -> Self {
        Self(now.0.saturating_sub(age).as_micros().try_into().unwrap_or(i64::MAX))
    }
}

/// It is stored as JSON, so add to it and change nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub number: EntryNumber,
    pub at: Timestamp,
    #[serde(flatten)]
    pub happening: Happening,
    pub by: Actor,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub items: BTreeMap<ItemId, Change>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<SkillId, Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub delta: i64,
    /// How many there are after it.
    pub balance: i64,
}

/// The end of a character's history, as its record holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HistoryTail {
    pub latest: EntryNumber,
    /// The entries that a store may lack. Writing one twice does no harm.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unwritten: Arc<Vec<Entry>>,
}

impl HistoryTail {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds an entry with all that differs between two sheets.
    pub fn add(&mut self, at: Timestamp, happening: Happening, by: Actor, [old, new]: [&Sheet; 2]) {
        let items = changes([&old.items, &new.items], |&count| count);
        let levels = changes([&old.skills, &new.skills], |experience| experience.level().0);
        if happening.needs_a_change() && items.is_empty() && levels.is_empty() {
            return;
        }
        self.latest =
            EntryNumber::at(at, Duration::ZERO).max(EntryNumber(self.latest.0.saturating_add(1)));
        let unwritten = Arc::make_mut(&mut self.unwritten);
        unwritten.drain(..unwritten.len().saturating_sub(MOST_UNWRITTEN - 1));
        unwritten.push(Entry { number: self.latest, at, happening, by, items, levels });
    }

    /// Takes out the latest gift, which will never be written. Returns what it had changed.
    pub fn strike_gift(&mut self) -> BTreeMap<ItemId, Change> {
        let Some(place) = self.unwritten.iter().rposition(|it| it.happening == Happening::Gift)
        else {
            return BTreeMap::new();
        };
        let unwritten = Arc::make_mut(&mut self.unwritten);
        let gift = unwritten.remove(place).items;
        for (item, later) in unwritten[place..].iter_mut().flat_map(|it| &mut it.items) {
            later.balance -= gift.get(item).map_or(0, |it| it.delta);
        }
        gift
    }

    pub fn rows(&self, name: &NameKey) -> impl Iterator<Item = HistoryRow> {
        self.unwritten.iter().map(|entry| HistoryRow::of(name, entry))
    }
}

fn changes<Id: Ord + Clone, T>(
    [old, new]: [&BTreeMap<Id, T>; 2],
    amount: impl Fn(&T) -> u32,
) -> BTreeMap<Id, Change> {
    let change = |id: &Id| {
        let [before, balance] =
            [old, new].map(|it| it.get(id).map_or(0, |it| i64::from(amount(it))));
        (before != balance).then(|| (id.clone(), Change { delta: balance - before, balance }))
    };
    old.keys().chain(new.keys()).filter_map(change).collect()
}

/// An entry as a store files it. Copies carry it along unread.
#[derive(Clone, Debug, PartialEq)]
pub struct HistoryRow {
    /// The key of its character's name.
    pub key: String,
    pub number: EntryNumber,
    /// The key of the other player's name, so that a deletion finds it.
    pub other: Option<String>,
    /// That of a login.
    pub address: Option<String>,
    pub entry: String,
}

impl HistoryRow {
    fn of(name: &NameKey, entry: &Entry) -> Self {
        let address =
            if let Happening::Login { address } = entry.happening { address } else { None };
        Self {
            key: name.as_str().into(),
            number: entry.number,
            other: entry.by.player().map(|name| name.key().as_str().into()),
            address: address.map(|it| it.to_string()),
            entry: serde_json::to_string(entry).expect("its maps have text for keys"),
        }
    }
}

impl Entry {
    /// `None` for a row that is damaged.
    pub fn decode(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}
