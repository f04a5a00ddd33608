#![cfg(unix)]

use crate::cluster::Cluster;

impl Cluster {
    /// Runs one statement as the superuser, and returns the first value that it gives.
    pub fn sql(&self, statement: &str) -> Option<String> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let rows = runtime.block_on(async {
            let (client, connection) =
                tokio_postgres::connect(self.url(), tokio_postgres::NoTls).await?;
            tokio::spawn(connection);
            client.query(statement, &[]).await
        });
        rows.unwrap().first().map(|row| row.get(0))
    }
}
