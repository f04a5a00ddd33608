use std::{
    net::IpAddr,
    ops::Range,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use farstep_shared::game::name::{NameKey, PlayerName};

use super::{
    address::DatabaseUrl,
    history_rows, party_rows,
    requests::{duration, likenesses, ms},
    session::{PATIENCE, Session},
};
use crate::game::{
    play::{
        admin_actions::{ActionNumber, AdminAction, LoggedAction},
        parties::{PartyRow, PartyWrite, Revision},
    },
    store::{
        ActionError, Archive, Deletion, Export, Exported, HistoryVisitor, StoreError, Visitor,
        clock::Timestamp,
        history::{Entry, EntryNumber},
    },
};

/// Worlds read admin actions twice a second, and save at once what a deletion changes.
const PROPAGATION_TIME: Duration = Duration::from_secs(1);
/// After this long, a world that has begun a backup is taken to have died, and the turn is free.
const LONGEST_BACKUP: Duration = Duration::from_secs(600);

pub struct RealmArchive {
    url: DatabaseUrl,
    /// For admin actions and parties, which are asked for often. Longer jobs have connections of their own.
    session: Mutex<Option<Session>>,
}

impl RealmArchive {
    pub fn new(url: DatabaseUrl) -> Self {
        Self { url, session: Mutex::default() }
    }

    fn briefly<T>(
        &self,
        job: impl FnOnce(&mut Session) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let kept = || self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let session = kept().take();
        let mut session = session.map_or_else(|| Session::open(&self.url, Some(PATIENCE)), Ok)?;
        job(&mut session).inspect(|_| *kept() = Some(session))
    }
}

impl Export for RealmArchive {
    fn export(&self, _: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        let mut session = Session::open(&self.url, None)?;
        // So that no rename falls between the admin actions and the characters. The visitor's disk may be slow.
        session.run("SET idle_in_transaction_session_timeout = '5min'; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")?;
        let log = session.query(
            "SELECT ruling, (1000 * extract(epoch FROM made_at))::bigint FROM rulings ORDER BY number",
            &[],
        )?;
        for row in log {
            if let Ok(action) = serde_json::from_str(row.get(0)) {
                visit(Exported::AdminAction(action, Timestamp(duration(row.get(1)))))?;
            }
        }
        let parties = party_rows::since(&mut session, Revision::default())?;
        parties.into_iter().filter_map(Exported::of_party).try_for_each(&mut *visit)?;
        let mut after = String::new();
        loop {
            let page = session.query(
                "SELECT name_key, record, (1000 * extract(epoch FROM saved_at))::bigint,
                     (1000 * extract(epoch FROM clock_timestamp() - saved_at))::bigint
                 FROM characters WHERE record IS NOT NULL AND name_key > $1 ORDER BY name_key LIMIT 1000",
                &[&after],
            )?;
            let Some(last) = page.last() else { return Ok(()) };
            after = last.try_get(0)?;
            page.iter().try_for_each(|row| visit(character(row)))?;
        }
    }

    fn export_history(&self, visit: HistoryVisitor) -> Result<(), StoreError> {
        history_rows::export(&mut Session::open(&self.url, None)?, visit)
    }
}

fn character(row: &tokio_postgres::Row) -> Exported {
    Exported::of_row(row.get(0), row.get(1), Timestamp(duration(row.get(2))), duration(row.get(3)))
}

impl Archive for RealmArchive {
    fn admin_actions(
        &self,
        after: ActionNumber,
        _: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        self.briefly(|session| admin_actions(session, after))
    }

    fn record_action(&self, action: &AdminAction, _: Timestamp) -> Result<(), ActionError> {
        let text = serde_json::to_string(action).map_err(StoreError::failed)?;
        let new = if let AdminAction::Rename { new, .. } = action { Some(new) } else { None };
        let [who, new_key] =
            [action.character(), new].map(|name| Some(name?.key().as_str().to_owned()));
        let (new_name, alike) = (new.map(PlayerName::as_str), new.map(likenesses));
        let row = self.briefly(|session| {
            session
                .one("SELECT rule($1, $2, $3, $4, $5)", &[&text, &who, &new_key, &new_name, &alike])
        })?;
        match row.get(0) {
            "done" => Ok(()),
            "taken" => Err(ActionError::NameTaken),
            _ => Err(ActionError::InUse),
        }
    }

    fn delete(&self, deletion: &Deletion, _: Timestamp) -> Result<(), ActionError> {
        let erased: Vec<_> = deletion.erased.iter().map(|number| number.0).collect();
        let (stand_in, admin_actions) =
            (encode(&[AdminAction::Erased])?.remove(0), encode(&deletion.admin_actions)?);
        let mut session = Session::open(&self.url, None)?;
        let row = session.one(
            "SELECT delete_character($1, $2, $3, $4)",
            &[&deletion.name.as_str(), &erased, &stand_in, &admin_actions],
        )?;
        if !row.get::<_, bool>(0) {
            return Err(ActionError::InUse);
        }
        // It reads every row, so it is kept out of the transaction that locks the admin actions. `scrub` repeats it.
        _ = clear_names(&mut session, deletion);
        Ok(())
    }

    fn scrub(&self, deletion: &Deletion) -> Result<(), StoreError> {
        clear_names(&mut Session::open(&self.url, None)?, deletion)
    }

    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
        self.briefly(|session| party_rows::since(session, after))
    }

    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError> {
        self.briefly(|session| party_rows::write(session, Some(seen), writes))
    }

    fn history(
        &self,
        name: &NameKey,
        numbers: Range<EntryNumber>,
        most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        self.briefly(|session| history_rows::latest(session, name, numbers, most))
    }

    fn logged_in_from(
        &self,
        address: IpAddr,
        since: EntryNumber,
        most: usize,
    ) -> Result<Vec<PlayerName>, StoreError> {
        self.briefly(|session| history_rows::logged_in_from(session, address, since, most))
    }

    fn prune_history(
        &self,
        after: &str,
        count: usize,
        horizon: EntryNumber,
    ) -> Result<Option<String>, StoreError> {
        self.briefly(|session| history_rows::prune(session, after, count, horizon))
    }

    fn propagation_time(&self) -> Duration {
        PROPAGATION_TIME
    }

    fn take_backup_turn(
        &self,
        interval: Duration,
        back_up: &mut dyn FnMut() -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        // A time in the future is from before the database's clock was set back.
        let taken = self.briefly(|session| {
            session.query(
                "UPDATE realm SET backup_begun = clock_timestamp()
                 WHERE (clock_timestamp() - backup_made BETWEEN '0' AND $1::bigint * interval '1 ms') IS NOT TRUE
                     AND (clock_timestamp() - backup_begun BETWEEN '0' AND $2::bigint * interval '1 ms') IS NOT TRUE
                 RETURNING 1",
                &[&ms(interval), &ms(LONGEST_BACKUP)],
            )
        })?;
        if taken.is_empty() {
            return Ok(());
        }
        let made = back_up();
        let ended = self.briefly(|session| {
            session.query(
                "UPDATE realm SET backup_made = CASE WHEN $1 THEN backup_begun ELSE backup_made END, backup_begun = NULL",
                &[&made.is_ok()],
            )
        });
        made.and(ended.map(drop))
    }
}

/// Takes a deleted character's names out of what is kept of others.
fn clear_names(session: &mut Session, deletion: &Deletion) -> Result<(), StoreError> {
    let names: Vec<_> = deletion.names.iter().map(NameKey::as_str).collect();
    history_rows::forget(session, &names)?;
    session.query("SELECT clear_ignore_lists($1)", &[&names]).map(drop)
}

pub fn encode(admin_actions: &[AdminAction]) -> Result<Vec<String>, StoreError> {
    admin_actions.iter().map(|it| serde_json::to_string(it).map_err(StoreError::failed)).collect()
}

/// An admin action of a kind that only a newer world knows is left out.
pub fn admin_actions(
    session: &mut Session,
    after: ActionNumber,
) -> Result<Vec<LoggedAction>, StoreError> {
    let rows = session.query(
        "SELECT number, ruling, (1000 * extract(epoch FROM clock_timestamp() - made_at))::bigint
         FROM rulings WHERE number > $1 ORDER BY number",
        &[&after.0],
    )?;
    let logged = |row: &tokio_postgres::Row| {
        let action = serde_json::from_str(row.get(1)).ok()?;
        Some(LoggedAction { number: ActionNumber(row.get(0)), action, age: duration(row.get(2)) })
    };
    Ok(rows.iter().filter_map(logged).collect())
}
