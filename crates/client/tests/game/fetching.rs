//! The real client, fetching content from real servers and from hostile ones.

use std::{fs, net::UdpSocket, path::Path};

use bevy::prelude::*;
use bevy_replicon::{bytes::Bytes, postcard};
use farstep_server::game::{bots::Playbook, net::identity::Identity};
use farstep_shared::game::{
    content::{Entry, Manifest, Source},
    net::{
        quic,
        session::Session,
        wire::{self, Lane},
    },
    protocol::ServerMessage,
    secret::Digest,
};
use serde_json::json;
use tempfile::TempDir;

use crate::{
    glb::{Glb, YARD},
    harness::{CONTENT, point},
    heavy_assets,
    programs::*,
};

#[test]
fn a_stock_client_fetches_other_terrain_and_heavy_icons_once() {
    let assets = TempDir::new().unwrap();
    heavy_assets::write(assets.path());
    let write = |path: &str, text: &str| fs::write(assets.path().join(path), text).unwrap();
    write("places/islet.toml", "name = 'Islet'\nat = { x = 300, z = 300 }\nclearing = 30");
    let mut site = Site::new(&format!("--assets {}", assets.path().display()));

    let mut ada = site.client("ada", "--name ada");
    let fetched = ada.expect("content");
    assert_eq!(
        fetched["files"],
        1 + 1 + 2 * 8,
        "the manifest, the islet, and the items with their icons"
    );
    assert!(fetched["bytes"].as_f64().unwrap() > 7.75 * 1024.0 * 1024.0);
    ada.expect("joined");

    write(
        "destinations/islet.toml",
        "name = 'Islet'\nnetwork = 'spirit_tree'\nicon = 'icons/noise_0.png'\narrival = { x = 300, z = 300 }",
    );
    site.server.say("reload");
    assert_eq!(ada.expect("content")["files"], 2);
    ada.say("travel haven_tree islet");
    assert_eq!(ada.expect("revealed")["missing_cells"], 0);
    let there =
        |view: &serde_json::Value| point(&view["position"]).distance(Vec2::new(310.0, 304.0)) < 0.1;
    ada.expect("released");
    ada.say("walk 310 304");
    let on_server = site.server.poll("status ada", there)["position"].clone();
    ada.poll("status", |view| view["position"] == on_server);
    assert_eq!(ada.finish(), 0);

    let mut ada = site.client("ada", "--name ada");
    assert_eq!(ada.expect("content")["bytes"], 0);
    ada.expect("joined");
    assert_eq!(ada.finish(), 0);

    let cached = fs::read_dir(site.folder.path().join("ada/content")).unwrap().flatten();
    fs::write(cached.max_by_key(|it| it.metadata().unwrap().len()).unwrap().path(), "damaged")
        .unwrap();
    let mut ada = site.client("ada", "--name ada");
    assert_eq!(ada.expect("content")["files"], 1);
    ada.expect("joined");
}

#[test]
fn a_cache_that_cannot_be_written_does_not_keep_a_player_out() {
    let assets = TempDir::new().unwrap();
    heavy_assets::write(assets.path());
    let site = Site::new(&format!("--assets {}", assets.path().display()));
    fs::create_dir(site.folder.path().join("ada")).unwrap();
    fs::write(site.folder.path().join("ada/content"), "a file in the folder's place").unwrap();

    let mut ada = site.join("ada");

    assert_eq!(ada.finish(), 0);
    assert!(ada.log().contains("cannot keep the server's files"), "{}", ada.log());
}

/// Names `manifest` as its content, and answers each request with whatever `answer` gives. Returns
/// what the client says as it gives up.
fn meet_hostile_server(data: &Path, manifest: Manifest, answer: fn(&[u8]) -> Bytes) -> String {
    let identity = Identity::load(TempDir::new().unwrap().path(), &default()).unwrap();
    let config = quic::server_config(identity.tls).unwrap();
    let endpoint = quic::endpoint(UdpSocket::bind("127.0.0.1:0").unwrap(), Some(config)).unwrap();
    let address = endpoint.local_addr().unwrap();
    let (manifest, server_messages) =
        (manifest.encode(), Playbook::new(CONTENT.clone()).server_messages.unwrap());
    quic::runtime().spawn(async move {
        let session = Session::open(&endpoint.accept().await?.await.ok()?).await.ok()?;
        let mut lane = session.open_lane(Lane::Channel(server_messages)).await?;
        let fetch =
            postcard::to_extend(&ServerMessage::FetchFirst(Digest::of(&manifest)), Vec::new())
                .ok()?;
        lane.write_all(&wire::frame(&fetch)).await.ok()?;
        for reply in [wire::frame(&manifest), answer(FILE)] {
            let (mut send, mut receive) = session.connection.accept_bi().await.ok()?;
            receive.read_to_end(1 << 20).await.ok()?;
            send.write_all(&reply).await.ok()?;
        }
        Some(session.connection.closed().await)
    });
    let mut client = Program::start("farstep", data, &format!("--headless --connect {address}"));
    let said = client.expect("disconnected")["message"].as_str().unwrap().to_owned();
    assert_eq!(client.finish(), 1);
    said
}

const FILE: &[u8] = b"seed = 1";

#[test]
fn a_hostile_server_writes_only_in_the_cache_and_cannot_boast_its_way_into_memory() {
    let folder = TempDir::new().unwrap();
    let outside = folder.path().join("outside");
    let listing = |paths: &[&str], size: u64| {
        Manifest(
            paths
                .iter()
                .map(|&path| Entry { path: path.into(), digest: Digest::of(FILE), size })
                .collect(),
        )
    };
    let escapes = ["../../../outside", "../keys/local/player-ada.key", outside.to_str().unwrap()];
    let cases: [(_, fn(&[u8]) -> Bytes, _); 5] = [
        (listing(&escapes, 8), wire::frame, "cannot read it"),
        (listing(&["world.toml"], 8), |_| wire::frame(b"seed = 2"), "not what the server said"),
        (
            listing(&["world.toml"], 8),
            |_| wire::encode(&[1 << 40], &[]),
            "not what the server said",
        ),
        (listing(&["world.toml"], 1 << 40), wire::frame, "more than 64 MiB"),
        (listing(&["a"; 50_001], 8), wire::frame, "more than 50000 files"),
    ];

    for (number, (manifest, answer, words)) in cases.into_iter().enumerate() {
        let data = folder.path().join(format!("clients/{number}"));
        let said = meet_hostile_server(&data, manifest, answer);

        assert!(said.contains(words), "{number}: {said}");
        assert!(!data.join("keys/local").exists());
        for file in fs::read_dir(data.join("content")).unwrap().flatten() {
            assert_eq!(file.file_name(), *Digest::of(&fs::read(file.path()).unwrap()).to_string());
        }
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_stock_client_fetches_a_designers_model_and_walks_round_it() {
    let assets = TempDir::new().unwrap();
    Source::BuiltIn.files().unwrap().export(assets.path()).unwrap();
    fs::create_dir(assets.path().join("models")).unwrap();
    let mut model = Glb::arch().painted(json!({ "uri": "../icons/inn.png" }));
    model.json["buffers"][0]["uri"] = json!("thing.bin");
    fs::write(assets.path().join("models/thing.gltf"), model.json.to_string()).unwrap();
    fs::write(assets.path().join("models/thing.bin"), model.data).unwrap();
    fs::write(assets.path().join("places/yard.toml"), YARD).unwrap();
    let mut site = Site::new(&format!("--assets {}", assets.path().display()));

    let mut ada = site.client("ada", "--name ada");
    assert_eq!(
        ada.expect("content")["files"],
        4,
        "the manifest, the yard, the model and its buffer"
    );
    ada.expect("joined");
    site.server.say("place ada 302 303");
    ada.expect("released");
    // A pillar is in the way, so a client that had no collider would be stopped by the server's.
    ada.say("walk 302 297");
    site.server
        .poll("status ada", |it| point(&it["position"]).distance(Vec2::new(302.0, 297.0)) < 0.1);
}
