use std::{fs, path::Path, sync::atomic::Ordering};

use farstep_server::game::ops::backups::BackupFolder;
use tempfile::TempDir;

use super::*;
use crate::save_file::contents;

fn files(data: &Path) -> Vec<String> {
    let entries = fs::read_dir(data.join("backups")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Each is a restart, so the server knows of earlier backups only by its folder.
fn hours_later(game: &mut Game, data: &Path, hours: i64) {
    game.clock.fetch_add((hours * 3_600_000).cast_unsigned(), Ordering::Relaxed);
    game.restart();
    game.server().insert_resource(BackupFolder::within(data, &default()));
    game.advance(seconds(2.0));
}

#[test]
fn backups_follow_the_clock_and_only_the_oldest_scheduled_ones_go() {
    let (mut game, data) = (Game::with(&["backup.keep=2"]), TempDir::new().unwrap());
    let data = data.path();
    game.join("Ada");
    hours_later(&mut game, data, 0);
    game.op("backup");
    fs::write(data.join("backups/farstep-before-the-update.db"), "mine").unwrap();
    let hours = |names: Vec<String>| names.iter().map(|it| it[..21].to_owned()).collect::<Vec<_>>();

    hours_later(&mut game, data, 5);
    let (own, manual) = ("farstep-before-the-up", "manual-2027-01-15T080");
    assert_eq!(hours(files(data)), ["farstep-2027-01-15T08", own, manual]);
    hours_later(&mut game, data, 1);
    game.op("give ada sun_sigil 3");
    hours_later(&mut game, data, 6);
    assert_eq!(hours(files(data)), ["farstep-2027-01-15T14", "farstep-2027-01-15T20", own, manual]);
    let latest = contents(&data.join("backups").join(&files(data)[1])).0;
    assert_eq!(latest[0].sheet.count("sun_sigil"), 3);

    let before = files(data);
    game.disk.set_damaged(true);
    hours_later(&mut game, data, 6);
    assert_eq!(files(data), before, "one that fails costs none");
    game.disk.set_damaged(false);
    game.advance(seconds(61.0));
    assert_eq!(hours(files(data))[..2], ["farstep-2027-01-15T20", "farstep-2027-01-16T02"]);

    hours_later(&mut game, data, -48);
    assert_eq!(files(data).len(), 5, "a clock that is set back stops none");
}
