//! Brings a lone server's save into a realm.

use std::{
    collections::{BTreeSet, HashMap},
    mem::take,
    time::Duration,
};

use farstep_shared::game::{name::PlayerName, secret::Digest};
use thiserror::Error;

use super::{
    address::DatabaseUrl,
    archive, history_rows, party_rows,
    requests::{likenesses, ms},
    session::Session,
};
use crate::game::{
    play::admin_actions::{ActionNumber, AdminAction, AdminActions, LoggedAction, Tombstone},
    store::{
        DamagedRow, Export, Exported, Record, StoreError,
        clock::{Timestamp, WallClock},
        history::Entry,
        sqlite::CheckedCopy,
    },
};

/// How many characters are held in memory, and sent in one statement.
const BATCH: usize = 1000;

#[derive(Debug, Error)]
pub enum ImportError {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error(
        "the realm has {count} of these names already, such as {first}, so nothing was imported"
    )]
    Taken { first: String, count: usize },
}

#[derive(Debug, Default)]
pub struct Imported {
    pub characters: usize,
    /// They are imported as they are.
    pub damaged: Vec<DamagedRow>,
    /// The characters of a partial save that the realm has saved or deleted since, or that a world has.
    pub passed_over: usize,
}

/// Adds all of it to the realm, in one transaction, or nothing. Former names count as names. The characters of a
/// partial save take the place of the realm's, where they are newer.
pub fn import(url: &DatabaseUrl, save: &CheckedCopy) -> Result<Imported, ImportError> {
    let (mut session, now) = (Session::migrate(url)?, WallClock::system().now());
    session.run("SET idle_in_transaction_session_timeout = '5min'; BEGIN")?;
    let log = archive::admin_actions(&mut session, ActionNumber::default())?;
    let deletions = deletions(&log);
    let in_force = AdminActions::from_log(log);
    let (batch, taken, passed_over, imported) = Default::default();
    let is_partial = save.origin.is_partial;
    let mut import = Import { session, in_force, is_partial, batch, taken, passed_over, imported };
    let (mut admin_actions, mut parties) = (AdminActions::default(), Vec::new());
    save.export(now, &mut |item| match item {
        Exported::Character(record, age) if is_partial && is_deleted(&record, age, &deletions) => {
            import.passed_over.insert(record.account.name.key().as_str().into());
            Ok(())
        }
        Exported::Character(record, _) => {
            import.add(&record.account.name, record.encode()?, record.saved_at)
        }
        Exported::Damaged(row) => {
            import.imported.damaged.push(row.clone());
            row.key.parse().map_or(Ok(()), |name| import.add(&name, row.remains, row.saved_at))
        }
        Exported::AdminAction(action, made_at) => {
            let (number, age) = (ActionNumber(admin_actions.latest().0 + 1), now.since(made_at));
            admin_actions.apply(LoggedAction { number, action, age }, Duration::ZERO);
            Ok(())
        }
        Exported::Party(id, party) => {
            parties.push((id, Some(party)));
            Ok(())
        }
        Exported::Lineage(_) | Exported::History(_) => Ok(()),
    })?;
    import.send()?;
    import.add_history(save)?;
    party_rows::write(&mut import.session, None, &parties)?;
    import.finish(&admin_actions.summary(Duration::ZERO))
}

/// How long ago each name was last deleted, by its digest.
fn deletions(log: &[LoggedAction]) -> HashMap<Digest, Duration> {
    let mut ages = HashMap::new();
    for logged in log {
        if let AdminAction::Deleted(names) = &logged.action {
            ages.extend(names.digests().iter().map(|&name| (name, logged.age)));
        }
    }
    ages
}

/// Whether the realm has deleted a character since this save of it, which is `age` old.
fn is_deleted(record: &Record, age: Duration, deletions: &HashMap<Digest, Duration>) -> bool {
    deletions.get(&Tombstone::digest(&record.account.name.key())).is_some_and(|&it| it < age)
}

struct Import {
    session: Session,
    in_force: AdminActions,
    is_partial: bool,
    batch: Vec<(PlayerName, String, Timestamp)>,
    /// The first name that the realm has, and how many there are.
    taken: Option<(String, usize)>,
    /// The keys of the names that [`Imported::passed_over`] counts.
    passed_over: BTreeSet<String>,
    imported: Imported,
}

impl Import {
    fn add(&mut self, name: &PlayerName, text: String, at: Timestamp) -> Result<(), StoreError> {
        if self.in_force.successor(&name.key()).is_some() {
            self.note_taken(name.as_str());
        } else {
            // PostgreSQL's text cannot hold NUL, which only a damaged row has.
            self.batch.push((name.clone(), text.replace('\0', "\u{fffd}"), at));
        }
        if self.batch.len() < BATCH { Ok(()) } else { self.send() }
    }

    fn add_history(&mut self, save: &CheckedCopy) -> Result<(), StoreError> {
        let mut rows = history_rows::Columns::default();
        save.export_history(&mut |row| {
            if !self.passed_over.contains(&row.key) && Entry::decode(&row.entry).is_some() {
                rows.push(row);
            }
            if rows.keys.len() < BATCH {
                Ok(())
            } else {
                history_rows::write(&mut self.session, take(&mut rows))
            }
        })?;
        history_rows::write(&mut self.session, rows)
    }

    fn note_taken(&mut self, name: &str) {
        self.taken.get_or_insert_with(|| (name.into(), 0)).1 += 1;
    }

    fn send(&mut self) -> Result<(), StoreError> {
        let batch = take(&mut self.batch);
        let keys: Vec<_> = batch.iter().map(|it| it.0.key().as_str().to_owned()).collect();
        let [one_way, other_way] = [0, 1].map(|way| {
            batch.iter().map(|it| likenesses(&it.0).swap_remove(way)).collect::<Vec<_>>()
        });
        let (documents, times): (Vec<_>, Vec<_>) =
            batch.iter().map(|(_, text, at)| (text.as_str(), ms(at.0))).unzip();
        let unwritten = self.session.query(
            "WITH new AS (
                 SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[])
                     WITH ORDINALITY AS new (who, one_way, other_way, document, time_ms, place)),
             written AS (
                 INSERT INTO characters AS old (name_key, likenesses, record, saved_at)
                 SELECT who, ARRAY[one_way, other_way], document, to_timestamp(time_ms / 1000.0) FROM new
                 ON CONFLICT (name_key) DO UPDATE
                 SET record = excluded.record, saved_at = excluded.saved_at, owner = NULL, epoch = old.epoch + 1,
                     ticket = NULL, ticket_world = NULL, luggage = NULL
                 WHERE $6 AND old.saved_at < excluded.saved_at
                     AND NOT EXISTS (SELECT FROM worlds WHERE run = old.owner AND state <> 'down')
                 RETURNING name_key)
             SELECT place FROM new WHERE who NOT IN (SELECT name_key FROM written) ORDER BY place",
            &[&keys, &one_way, &other_way, &documents, &times, &self.is_partial],
        )?;
        self.imported.characters += batch.len() - unwritten.len();
        for row in unwritten {
            if self.is_partial {
                self.passed_over.insert(keys[row.get::<_, i64>(0) as usize - 1].clone());
            } else {
                self.note_taken(batch[row.get::<_, i64>(0) as usize - 1].0.as_str());
            }
        }
        Ok(())
    }

    fn finish(mut self, admin_actions: &[AdminAction]) -> Result<Imported, ImportError> {
        for former in admin_actions.iter().filter_map(AdminAction::character) {
            let held = "SELECT FROM characters WHERE name_key = $1";
            if self.in_force.successor(&former.key()).is_some()
                || !self.session.query(held, &[&former.key().as_str()])?.is_empty()
            {
                self.note_taken(former.as_str());
            }
        }
        if let Some((first, count)) = self.taken {
            return Err(ImportError::Taken { first, count });
        }
        self.session.query("SELECT log_rulings($1)", &[&archive::encode(admin_actions)?])?;
        self.session.run("COMMIT")?;
        Ok(Imported { passed_over: self.passed_over.len(), ..self.imported })
    }
}
