use std::{
    path::Path,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use farstep_shared::game::name::PlayerName;

use super::{
    address::DatabaseUrl,
    document,
    requests::{duration, likenesses},
    session::{PATIENCE, Session},
};
use crate::game::{
    play::rulings::{LoggedRuling, Ruling, RulingNumber, Rulings},
    store::{Archive, Overruled, Record, Save, StoreError, clock::Timestamp, sqlite},
};

pub struct RealmArchive {
    url: DatabaseUrl,
    /// For rulings, which are asked for often. Longer jobs have connections of their own.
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

impl Archive for RealmArchive {
    fn copy(&self, path: &Path, newer: &[&Record]) -> Result<(), StoreError> {
        let mut session = Session::open(&self.url, None)?;
        // So that no rename falls between the characters and the rulings.
        session.run("SET idle_in_transaction_session_timeout = 0; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")?;
        let rulings = in_force(&mut session)?.summary(Duration::ZERO);
        let rows = session.query(
            "SELECT name_key, record, (1000 * extract(epoch FROM saved_at))::bigint
             FROM characters WHERE record IS NOT NULL",
            &[],
        )?;
        drop(session);
        let read = |row: &tokio_postgres::Row| {
            let record = document::decode(row.get(1)).map_err(|cause| {
                StoreError::failed(format!("cannot read {}: {cause}", row.get::<_, &str>(0)))
            })?;
            Ok(Record { saved_at: Timestamp(duration(row.get(2))), ..record })
        };
        let records = rows.iter().map(read).chain(newer.iter().map(|&it| Ok(it.clone())));
        sqlite::write_new(
            path,
            &Save { records: records.collect::<Result<_, StoreError>>()?, rulings },
        )
    }

    fn scan(
        &self,
        _: Timestamp,
        visit: &mut dyn FnMut(Record, Duration),
    ) -> Result<(), StoreError> {
        let (mut session, mut after) = (Session::open(&self.url, Some(PATIENCE))?, String::new());
        loop {
            let page = session.query(
                "SELECT name_key, record, (1000 * extract(epoch FROM clock_timestamp() - saved_at))::bigint
                 FROM characters WHERE record IS NOT NULL AND name_key > $1 ORDER BY name_key LIMIT 2000",
                &[&after],
            )?;
            let Some(last) = page.last() else { return Ok(()) };
            after = last.try_get(0)?;
            for row in page {
                document::decode(row.get(1))
                    .into_iter()
                    .for_each(|it| visit(it, duration(row.get(2))));
            }
        }
    }

    fn rulings(&self, after: RulingNumber, _: Timestamp) -> Result<Vec<LoggedRuling>, StoreError> {
        self.briefly(|session| rulings(session, after))
    }

    fn rule(&self, ruling: &Ruling, _: Timestamp) -> Result<(), Overruled> {
        let text = serde_json::to_string(ruling).map_err(StoreError::failed)?;
        let new = if let Ruling::Rename { new, .. } = ruling { Some(new) } else { None };
        let [who, new_key] =
            [ruling.character(), new].map(|name| Some(name?.key().as_str().to_owned()));
        let (new_name, alike) = (new.map(PlayerName::as_str), new.map(likenesses));
        let row = self.briefly(|session| {
            session
                .one("SELECT rule($1, $2, $3, $4, $5)", &[&text, &who, &new_key, &new_name, &alike])
        })?;
        match row.get(0) {
            "done" => Ok(()),
            "taken" => Err(Overruled::NameTaken),
            _ => Err(Overruled::InUse),
        }
    }
}

pub fn in_force(session: &mut Session) -> Result<Rulings, StoreError> {
    rulings(session, RulingNumber::default()).map(Rulings::from_log)
}

/// One of a kind that only a newer world knows is left out.
fn rulings(session: &mut Session, after: RulingNumber) -> Result<Vec<LoggedRuling>, StoreError> {
    let rows = session.query(
        "SELECT number, ruling, (1000 * extract(epoch FROM clock_timestamp() - made_at))::bigint
         FROM rulings WHERE number > $1 ORDER BY number",
        &[&after.0],
    )?;
    let logged = |row: &tokio_postgres::Row| {
        let ruling = serde_json::from_str(row.get(1)).ok()?;
        Some(LoggedRuling { number: RulingNumber(row.get(0)), ruling, age: duration(row.get(2)) })
    };
    Ok(rows.iter().filter_map(logged).collect())
}
