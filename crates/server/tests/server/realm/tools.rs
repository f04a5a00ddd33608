//! What the tests on a real database share.

#![cfg(unix)]

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{cluster::Cluster, programs::PATIENCE};

/// Runs one statement as the superuser, and returns the first value that it gives.
pub fn sql(cluster: &Cluster, statement: &str) -> Option<String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let rows = runtime.block_on(async {
        let (client, connection) =
            tokio_postgres::connect(cluster.url(), tokio_postgres::NoTls).await?;
        tokio::spawn(connection);
        client.query(statement, &[]).await
    });
    rows.unwrap().first().map(|row| row.get(0))
}

#[track_caller]
pub fn until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
