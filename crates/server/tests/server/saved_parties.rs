//! A party's way from one store to another.

#![cfg(unix)]

use std::path::{Path, PathBuf};

use farstep_server::game::{
    play::parties::{Party, PartyId, Revision},
    store::{Archive, Backend, Export, Exported, JsonSave, sqlite::CheckedCopy},
};
use rusqlite::Connection;
use serde_json::{from_value, json};
use tempfile::TempDir;

use crate::{backups::citizen, cli::run, programs::Site, realm_site::RealmSite};

/// That of Zoë, Ada and Cy in the dump.
const ID: PartyId = PartyId(1_800_000_000_100);

fn dump_in(folder: &Path) -> PathBuf {
    let file = folder.join("old.db");
    Connection::open(&file).unwrap().execute_batch(include_str!("schema_5_save.sql")).unwrap();
    file
}

fn party(members: &[&str]) -> Party {
    from_value(json!({ "members": members })).unwrap()
}

fn parties(save: &impl Export) -> Vec<(PartyId, Party)> {
    let mut parties = Vec::new();
    let note = &mut |item| {
        if let Exported::Party(id, party) = item {
            parties.push((id, party));
        }
        Ok(())
    };
    save.export(Default::default(), note).unwrap();
    parties
}

#[test]
fn a_restore_brings_a_party_back_without_a_member_who_has_been_deleted_since() {
    let mut site = Site::new("");
    let restore = |site: &mut Site, file: &str| {
        site.kill();
        let (status, _, err) = run(site.folder.path(), &format!("restore {file} --data server"));
        assert_eq!(status, 0, "{err}");
        site.start_again();
        site.server.say("status ada")["party"]["members"].clone()
    };
    dump_in(site.folder.path());
    assert_eq!(restore(&mut site, "old.db --exactly"), json!(["Zoë", "Ada", "Cy"]));
    let backup = site.server.say("backup")["file"].as_str().unwrap().to_owned();
    site.server.say("delete zoë");
    assert_eq!(restore(&mut site, &backup), json!(["Ada", "Cy"]));
}

#[test]
fn a_party_goes_into_a_realm_holds_in_every_world_and_comes_back_in_a_backup() {
    let mut site = RealmSite::new(&[], "");
    let (old, copy) = (dump_in(&site.path("")), site.path("copy.db"));
    let import = format!("import {} --database {}", old.display(), site.cluster.url());
    let (status, _, err) = run(&site.path(""), &import);
    assert_eq!(status, 0, "{err}");
    ["east", "west"].into_iter().for_each(|it| site.start(it, "127.0.0.1:0".parse().unwrap(), ""));
    assert_eq!(site.at("west").say("status cy")["party"]["members"], json!(["Zoë", "Ada", "Cy"]));

    site.at("east").say("delete zoë");
    site.at("west").poll("status cy", |it| it["party"]["members"] == json!(["Ada", "Cy"]));
    site.at("west").say(&format!("backup {}", copy.display()));
    assert_eq!(parties(&CheckedCopy::of(&copy).unwrap()), [(ID, party(&["Ada", "Cy"]))]);
}

#[test]
fn characters_imported_into_a_browsers_save_bring_their_party_and_leave_the_one_they_had() {
    let folders = [(); 2].map(|()| TempDir::new().unwrap());
    let save = |place: usize, members: &[&str]| {
        let mut save = JsonSave::open(folders[place].path()).unwrap();
        members.iter().for_each(|name| save.save(&[&citizen(name)]).unwrap());
        let writes = [(PartyId(place as _), Some(party(members)))];
        assert!(save.write_parties(Revision(0), &writes).unwrap());
        JsonSave::open(folders[place].path()).unwrap()
    };
    let (mut here, other) = (save(0, &["Ada", "Bob", "Cy"]), save(1, &["Dee", "Ada"]));
    here.merge(other.characters().clone()).unwrap();
    let expected = [(PartyId(0), party(&["Bob", "Cy"])), (PartyId(1), party(&["Dee", "Ada"]))];
    assert_eq!(parties(&here), expected);
}
