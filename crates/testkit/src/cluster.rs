//! A real PostgreSQL, private to one test.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

/// Stopped when dropped.
pub struct Cluster {
    pub folder: TempDir,
    url: String,
}

impl Cluster {
    pub fn start() -> Self {
        Self::start_in(TempDir::new().unwrap(), &[])
    }

    /// With these options for `postgres`.
    pub fn start_in(folder: TempDir, options: &[&str]) -> Self {
        Self { url: script("start", folder.path(), options).unwrap(), folder }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn password(&self) -> String {
        fs::read_to_string(self.folder.path().join("password")).unwrap()
    }

    pub fn port(&self) -> u16 {
        fs::read_to_string(self.folder.path().join("port")).unwrap().trim().parse().unwrap()
    }

    pub fn stop(&self) {
        script("stop", self.folder.path(), &[]).unwrap();
    }

    pub fn kill(&self) {
        script("kill", self.folder.path(), &[]).unwrap();
    }

    pub fn start_again(&self) {
        script("start", self.folder.path(), &[]).unwrap();
    }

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

    pub fn postmaster(&self) -> u32 {
        let lock = fs::read_to_string(self.folder.path().join("data/postmaster.pid")).unwrap();
        lock.lines().next().unwrap().parse().unwrap()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        _ = script("stop", self.folder.path(), &[]);
    }
}

fn script(command: &str, folder: &Path, options: &[&str]) -> Result<String, String> {
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/postgres"));
    let output =
        script.arg(command).arg(folder).args(options).output().map_err(|why| why.to_string())?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
