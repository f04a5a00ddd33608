//! Takes changes of parties to the store, one batch at a time, and brings back what has been written.

use std::{collections::BTreeSet, mem::take, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{duration::millis, name::NameKey, party::PartyError};

use super::{admin_log, archive::Archive, clock::WallClock, handle::Store, record::StoreError};
use crate::game::play::{
    admin_actions::{AdminAction, AdminActions, LoggedAction},
    parties::{
        self, Change, Changes, Draft, OnFailure, Parties, Party, PartyRow, PartyWrite, Revision,
    },
    step::GameSystems,
};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How often a write that cannot wait for a later step is tried against other worlds' writes.
const MOST_TRIES: usize = 20;

pub(in crate::game) fn plugin(app: &mut App) {
    let world = app.world_mut();
    let rows = world.resource::<Store>().archive().parties(Revision::default());
    world.insert_resource(Exchange { is_behind: rows.is_err(), ..default() });
    parties::install(world, rows.unwrap_or_default());
    app.add_observer(|action: On<AdminAction>, mut exchange: ResMut<Exchange>| {
        exchange.is_behind |= matches!(*action, AdminAction::Deleted(_));
    })
    .add_systems(FixedUpdate, send.in_set(GameSystems::Settle));
}

/// This world has written to the parties.
#[derive(Event)]
pub struct PartiesWritten;

#[derive(Resource, Default)]
struct Exchange {
    /// The changes that are with the store, each with what its edit returned. `None` while nothing is asked.
    sent: Option<Vec<(Change, Result<(), PartyError>)>>,
    is_behind: bool,
    retry_at: Duration,
}

/// What the store has answered to a batch.
struct Answer {
    /// Whether the batch was made from the newest parties, and so is written.
    is_taken: bool,
    has_written: bool,
    rows: Rows,
    /// A row may have a name that only these explain.
    admin_actions: Vec<LoggedAction>,
}

enum Rows {
    Newer(Vec<PartyRow>),
    /// For a world that is so far behind that rows which it has not seen may have been pruned.
    All(Vec<PartyRow>),
}

impl Rows {
    fn install(self, world: &mut World) {
        match self {
            Self::Newer(rows) => parties::install(world, rows),
            Self::All(rows) => parties::install_all(world, rows),
        }
    }
}

/// Has this world read what others have written.
pub fn refresh(world: &mut World) {
    world.resource_mut::<Exchange>().is_behind = true;
}

fn send(world: &mut World) {
    let (now, exchange) = (world.resource::<Time>().elapsed(), world.resource::<Exchange>());
    let has_work = exchange.is_behind || !world.resource::<Changes>().0.is_empty();
    if !has_work || exchange.sent.is_some() || now < exchange.retry_at {
        return;
    }
    let changes = take(&mut world.resource_mut::<Changes>().0);
    let (outcomes, ask) = prepare(world, &changes);
    let mut exchange = world.resource_mut::<Exchange>();
    (exchange.sent, exchange.is_behind) =
        (Some(changes.into_iter().zip(outcomes).collect()), false);
    world.resource_mut::<Store>().job(ask, receive);
}

/// Runs the edits. Returns what each has returned, and the job that takes their writes to the store.
fn prepare(
    world: &World,
    changes: &[Change],
) -> (Vec<Result<(), PartyError>>, impl FnOnce() -> Result<Answer, StoreError> + Send + use<>) {
    let (parties, now) = (world.resource::<Parties>(), world.resource::<WallClock>().now());
    let mut draft = Draft::new(world, millis(now.0));
    let run = |change: &Change| {
        let mut edited = draft.clone();
        (change.edit)(&mut edited).map(|()| draft = edited)
    };
    let outcomes = changes.iter().map(run).collect();
    let (seen, writes) = (parties.revision(), draft.into_writes());
    let (archive, latest) =
        (world.resource::<Store>().archive(), world.resource::<AdminActions>().latest());
    let ask = move || {
        let has_written = !writes.is_empty() && archive.write_parties(seen, &writes)?;
        let rows = archive.parties(seen)?;
        let is_current = rows.is_empty();
        let rows = match rows.iter().any(|row| seen.is_forgotten_by(row.revision)) {
            true => Rows::All(archive.parties(Revision::default())?),
            false => Rows::Newer(rows),
        };
        let admin_actions =
            if is_current { Vec::new() } else { archive.admin_actions(latest, now)? };
        let is_taken = has_written || (writes.is_empty() && is_current);
        Ok(Answer { is_taken, has_written, rows, admin_actions })
    };
    (outcomes, ask)
}

fn receive(world: &mut World, answer: Result<Answer, StoreError>) {
    let now = world.resource::<Time>().elapsed();
    let sent = world.resource_mut::<Exchange>().sent.take().unwrap_or_default();
    let has_failed = answer.is_err();
    let is_taken = answer.as_ref().is_ok_and(|answer| answer.is_taken);
    match answer {
        Ok(Answer { has_written, rows, admin_actions, .. }) => {
            admin_log::enact(world, admin_actions);
            rows.install(world);
            if has_written {
                world.trigger(PartiesWritten);
            }
        }
        Err(cause) => {
            debug!(%cause, "the parties cannot be read or written");
            let mut exchange = world.resource_mut::<Exchange>();
            (exchange.is_behind, exchange.retry_at) = (true, now + RETRY_INTERVAL);
        }
    }
    let mut again = Vec::new();
    for (change, outcome) in sent {
        match is_taken {
            true => (change.then)(world, outcome),
            false if has_failed && change.on_failure == OnFailure::GiveUp => {
                (change.then)(world, Err(PartyError::Unsaved))
            }
            false => again.push(change),
        }
    }
    world.resource_mut::<Changes>().0.splice(..0, again);
    world.flush();
}

/// Writes the changes that still wait, for a server that is stopping. It blocks, and gives up on a store that fails.
pub fn flush(world: &mut World) {
    let sent = world.resource_mut::<Exchange>().sent.take().into_iter().flatten();
    let waiting = take(&mut world.resource_mut::<Changes>().0);
    // Those that were sent are being written, so only one that is safe to repeat is run again.
    let sent =
        sent.map(|(change, _)| change).filter(|change| change.on_failure == OnFailure::Retry);
    let changes: Vec<_> = sent.chain(waiting).collect();
    if changes.is_empty() || world.resource::<Store>().backlog().failure().is_some() {
        return;
    }
    for _ in 0..MOST_TRIES {
        match prepare(world, &changes).1() {
            Ok(Answer { is_taken: false, rows, admin_actions, .. }) => {
                admin_log::enact(world, admin_actions);
                rows.install(world);
            }
            Ok(_) => return,
            Err(cause) => return warn!(%cause, "the last changes to parties could not be saved"),
        }
    }
}

/// The writes that take the character with these names out of its party.
pub(super) fn without(rows: Vec<PartyRow>, names: &BTreeSet<NameKey>) -> Vec<PartyWrite> {
    let strip = |row: PartyRow| {
        let mut party = row.party.filter(|party| names.iter().any(|name| party.has(name)))?;
        names.iter().for_each(|name| _ = party.remove(name));
        Some((row.id, party.kept()))
    };
    rows.into_iter().filter_map(strip).collect()
}

/// For a character that is about to be deleted, so that the next one of its name inherits no party. It blocks.
pub(super) fn expel(
    archive: &Arc<dyn Archive>,
    names: &BTreeSet<NameKey>,
) -> Result<(), StoreError> {
    for _ in 0..MOST_TRIES {
        let rows = archive.parties(Revision::default())?;
        let seen = rows.iter().map(|row| row.revision).max().unwrap_or_default();
        let writes = without(rows, names);
        if writes.is_empty() || archive.write_parties(seen, &writes)? {
            return Ok(());
        }
    }
    Err(StoreError::failed("other worlds keep changing the parties"))
}

pub fn encode(party: Option<&Party>) -> Result<Option<String>, StoreError> {
    party.map(serde_json::to_string).transpose().map_err(StoreError::failed)
}

/// A party whose document is damaged has ended. Its members lose nothing else.
pub fn decode(document: Option<&str>) -> Option<Party> {
    serde_json::from_str(document?)
        .inspect_err(|cause| error!(%cause, "a party cannot be read, and has ended"))
        .ok()
}
