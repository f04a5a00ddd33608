//! `history`, `who` and `rollback` on a large save, and on one with a tenth of its characters and entries.

use std::{fs, time::Duration};

use farstep_server::game::{bots::percentile, store::SAVE_FILE};
use fastrand::Rng;
use tempfile::TempDir;

use crate::{
    database::veteran,
    gauges::ms,
    saves,
    scorecard::Scorecard,
    site::{self, Site},
};

const CHARACTERS: usize = 100_000;
const ENTRIES_EACH: usize = 100;
const ONLINE: u32 = 100;
const TURNS: usize = 40;

pub fn score(card: &mut Scorecard) {
    let sizes = [CHARACTERS, CHARACTERS / 10];
    let folders = sizes.map(fill);
    let backups = folders.each_ref().map(|it| it.path().join("backup.db"));
    let sites = folders.map(|folder| Site::start_in(folder, "--set backup.every=0s"));
    let _bots = sites.each_ref().map(|site| {
        let bots = site::bots(site.address, ONLINE, "--duration 10m");
        bots.expect("playing");
        bots
    });
    let mut rng = Rng::with_seed(1);
    for verb in ["history", "who", "rollback"] {
        let mut times = [Vec::new(), Vec::new()];
        for size in (0..2 * TURNS).map(|turn| turn % 2) {
            let name = veteran(rng.usize(..sizes[size])).account.name;
            // Anywhere within a step, as an operator's would be.
            std::thread::sleep(Duration::from_millis(rng.u64(..50)));
            times[size].push(sites[size].server.time(&match verb {
                "history" => format!("history {name}"),
                "rollback" => format!("rollback {name} '{}'", backups[size].display()),
                _ => verb.into(),
            }));
        }
        let [large, small] = times.map(|mut times| {
            times.sort();
            ms(percentile(&times, 0.5))
        });
        card.ratio(
            &format!("Median `{verb}` (ms), to with a tenth of the save"),
            large,
            small,
            1.5,
        );
    }
    card.limit("Longest step with the large save (ms)", sites[0].longest_step(), 50.0);
}

/// A folder with a save, and a backup of it.
fn fill(characters: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("server");
    saves::write(&data, characters, ENTRIES_EACH);
    fs::copy(data.join(SAVE_FILE), folder.path().join("backup.db")).unwrap();
    folder
}
