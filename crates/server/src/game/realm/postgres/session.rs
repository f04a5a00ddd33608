//! One connection to the database, and the tables that it finds or makes there.

use std::{collections::HashMap, sync::Arc, time::Duration};

use tokio::{
    runtime::{self, Runtime},
    time::timeout,
};
use tokio_postgres::{Client, Row, Statement, error::SqlState, types::ToSql};

use super::{address::DatabaseUrl, dial::dial};
use crate::game::{realm::custody::NoAnswer, store::StoreError};

/// One entry for each schema version. Add to it, in ways that leave running worlds working; never edit
/// what has been released.
const MIGRATIONS: &[&str] = &[
    include_str!("schema_1.sql"),
    include_str!("schema_2.sql"),
    include_str!("schema_3.sql"),
    include_str!("schema_4.sql"),
    include_str!("schema_5.sql"),
];

/// The longest that a world waits for an answer, before it connects afresh.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// The longest that a job, such as a backup or a migration, waits for each statement.
const JOB_PATIENCE: Duration = Duration::from_secs(20);

/// A batch is always best joined by its keys, whatever size the table had when it was planned. And a
/// commit that is acknowledged must be on the disk.
const SETTINGS: &str = "
    SET search_path = farstep; SET tcp_user_timeout = '5s'; SET idle_in_transaction_session_timeout = '5s';
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

/// No call waits for longer than its patience.
pub struct Session {
    client: Client,
    statements: HashMap<&'static str, Statement>,
    patience: Duration,
    driver: Driver,
}

impl Session {
    /// `patience` defaults to [`JOB_PATIENCE`].
    pub fn open(url: &DatabaseUrl, patience: Option<Duration>) -> Result<Self, StoreError> {
        let (driver, patience) = (Driver::new()?, patience.unwrap_or(JOB_PATIENCE));
        let client = driver.block_on(dial(&url.0))?;
        let session = Self { client, statements: HashMap::new(), patience, driver };
        // So that a statement which has been given up on lets go of its locks.
        let limit = patience.as_millis();
        session.run(&format!("{SETTINGS}; SET statement_timeout = {limit}"))?;
        Ok(session)
    }

    /// Brings the tables up to date. It is one message and one transaction, under a lock.
    pub fn migrate(url: &DatabaseUrl) -> Result<Self, StoreError> {
        let mut session = Self::open(url, None)?;
        let encoding: String =
            session.one("SELECT current_setting('server_encoding')", &[])?.get(0);
        if !["UTF8", "SQL_ASCII"].contains(&encoding.as_str()) {
            return Err(StoreError::failed(format!(
                "its encoding is {encoding}, and names need UTF8"
            )));
        }
        let steps = MIGRATIONS.iter().zip(1..).map(|(step, version)| {
            format!(
                "IF NOT EXISTS (SELECT FROM migrations WHERE version >= {version}) THEN
                 {step} INSERT INTO migrations VALUES ({version}); END IF;"
            )
        });
        // The lock on a catalogue makes this session notice what the one before it has made. And
        // `CREATE SCHEMA IF NOT EXISTS` would need the right to make one even when it is there.
        session.run(&format!(
            "SELECT pg_advisory_xact_lock(hashtext('farstep'), 0);
             LOCK pg_catalog.pg_namespace IN ACCESS SHARE MODE;
             DO $$ BEGIN IF to_regnamespace('farstep') IS NULL THEN CREATE SCHEMA farstep; END IF;
             EXCEPTION WHEN insufficient_privilege THEN
                 RAISE 'the role % may not make the schema farstep. Have the database''s owner run: \
                        CREATE SCHEMA farstep AUTHORIZATION %', current_user, quote_ident(current_user);
             END $$;
             CREATE TABLE IF NOT EXISTS farstep.migrations (version integer PRIMARY KEY);
             DO $migration$ BEGIN {} END $migration$",
            steps.collect::<String>()
        ))?;
        let found: i32 = session.one("SELECT max(version) FROM migrations", &[])?.get(0);
        match (found.cast_unsigned() as usize, MIGRATIONS.len()) {
            (found, known) if found > known => Err(StoreError::Newer { found, known }),
            _ => Ok(session),
        }
    }

    pub fn query(
        &mut self,
        sql: &'static str,
        parameters: Parameters,
    ) -> Result<Vec<Row>, StoreError> {
        let Self { client, statements, patience, driver } = self;
        driver.wait(*patience, async {
            let statement = match statements.get(sql) {
                Some(statement) => statement.clone(),
                None => client.prepare(sql).await?,
            };
            let statement = statements.entry(sql).or_insert(statement);
            loop {
                match client.query(&*statement, parameters).await {
                    Err(error) if error.code() == Some(&SqlState::T_R_DEADLOCK_DETECTED) => (),
                    rows => return rows,
                }
            }
        })
    }

    pub fn one(&mut self, sql: &'static str, parameters: Parameters) -> Result<Row, StoreError> {
        self.query(sql, parameters)?.pop().ok_or_else(|| StoreError::failed("a row is missing"))
    }

    pub fn run(&self, sql: &str) -> Result<(), StoreError> {
        self.driver.wait(self.patience, self.client.batch_execute(sql))
    }
}

/// Runs a session's connection, whenever the session waits.
struct Driver(Option<Runtime>);

impl Driver {
    fn new() -> Result<Self, StoreError> {
        Ok(Self(Some(runtime::Builder::new_current_thread().enable_all().build()?)))
    }

    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("it has its runtime until it is dropped").block_on(work)
    }

    fn wait<T>(
        &self,
        patience: Duration,
        work: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, StoreError> {
        let outcome = self.block_on(async { timeout(patience, work).await });
        Ok(outcome.map_err(|_| StoreError::Away(Arc::new(NoAnswer)))??)
    }
}

/// To drop a runtime would wait for a name's lookup, which cannot be cut short.
impl Drop for Driver {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
