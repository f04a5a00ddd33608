//! Each refusal and limit, met over a real loopback connection to a server that the test started.

use std::{
    net::SocketAddr,
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use aeronet_io::{Session, connection::Disconnected};
use aeronet_webtransport::client::WebTransportClient;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_client::game::session::transport_plugin;
use farstep_shared::{
    game::{
        headless_engine,
        net::pin::Pin,
        protocol::{Heartbeat, Login, orders::Order, snapshot::Changes},
        secret::{Digest, Secret},
    },
    run_single_threaded,
    teleport::{Sequence, TeleportRequest, link::LinkClosed, protocol::Signal},
};

use crate::{
    harness::{CONTENT, GROVE, HOME, point},
    programs::*,
};

/// A client with none of the game's manners.
struct Stranger(App);

#[derive(Resource)]
struct Told(String);

impl Stranger {
    fn connect(address: &str) -> Self {
        let mut app = App::new();
        let replicon = farstep_shared::game::replicon()
            .disable::<ServerPlugin>()
            .disable::<ServerMessagePlugin>();
        app.add_plugins((
            headless_engine(),
            replicon,
            farstep_shared::game::plugin,
            transport_plugin,
        ));
        app.add_observer(|closed: On<LinkClosed>, mut commands: Commands| {
            commands.insert_resource(Told(closed.reason.clone().unwrap_or_default()))
        });
        app.add_observer(|ended: On<Disconnected>| {
            println!("a stranger's session ended: {:?}", ended.reason)
        });
        app.finish();
        run_single_threaded(&mut app);
        let address: SocketAddr = address.parse().unwrap();
        WebTransportClient::connect(
            Pin::new(None).client_config(address).unwrap(),
            format!("https://{address}"),
        )
        .apply(app.world_mut().spawn_empty());
        let mut stranger = Self(app);
        stranger.until(|world| {
            assert!(!world.contains_resource::<Told>(), "the handshake failed");
            *world.resource::<State<ClientState>>() == ClientState::Connected
        });
        stranger
    }

    fn log_in(address: &str, name: &str, change: impl FnOnce(&mut Login)) -> Self {
        let mut stranger = Self::connect(address);
        let mut login = Login {
            protocol: *stranger.0.world().resource(),
            version: "9.9.9".into(),
            landscape: CONTENT.ground.island.fingerprint,
            name: name.into(),
            key: Secret::from_code(name),
            claim: None,
        };
        change(&mut login);
        stranger.0.world_mut().write_message(login);
        stranger
    }

    fn join(address: &str, name: &str) -> Self {
        let mut stranger = Self::log_in(address, name, |_| ());
        stranger.until(|world| !world.resource::<Messages<Changes>>().is_empty());
        stranger
    }

    fn until(&mut self, mut done: impl FnMut(&mut World) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !done(self.0.world_mut()) {
            assert!(Instant::now() < deadline);
            self.0.update();
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Does this in every frame until the server hangs up, and returns what the server said.
    fn told_while(mut self, mut mischief: impl FnMut(&mut World)) -> String {
        self.until(|world| {
            mischief(world);
            world.contains_resource::<Told>()
        });
        self.0.world().resource::<Told>().0.clone()
    }

    fn told(self) -> String {
        self.told_while(|_| ())
    }
}

fn send_bytes(world: &mut World, channel: usize, bytes: Vec<u8>) {
    world.resource_mut::<ClientMessages>().send(channel, bytes);
}

fn flood(world: &mut World) {
    world.write_message_batch(
        (0..100).map(|_| {
            Signal::Request(Sequence::default(), TeleportRequest::Spell("nothing".into()))
        }),
    );
}

#[track_caller]
fn assert_says(told: String, words: &str) {
    assert!(told.contains(words), "{told:?}");
}

#[test]
fn every_refusal_to_connect_comes_in_words() {
    let mut site = Site::new("--set max_players=2");
    let refused = |site: &Site, name, change: fn(&mut Login)| {
        Stranger::log_in(&site.address, name, change).told()
    };
    let ada = Stranger::join(&site.address, "ada");

    assert_says(
        refused(&site, "bob", |login| login.protocol = serde_json::from_str("1").unwrap()),
        "and you have 9.9.9",
    );
    assert_says(
        refused(&site, "bob", |login| login.landscape = Digest::of(b"elsewhere")),
        "terrain and props",
    );
    assert_says(refused(&site, "b\no", |_| ()), "A name is 2 to 20");
    assert_says(
        refused(&site, "ADA", |login| login.key = Secret::from_code("guess")),
        "belongs to someone with another key",
    );

    let bob = Stranger::join(&site.address, "bob");
    assert_says(refused(&site, "eve", |_| ()), "The server is full");
    let ada_again = Stranger::join(&site.address, "ada");
    assert_says(ada.told(), "logged in from somewhere else");
    site.server.say("kick ada");
    assert_says(ada_again.told(), "kicked");
    site.server.say("ban bob");
    assert_says(bob.told(), "banned");
    assert_says(refused(&site, "bob", |_| ()), "banned");
}

#[test]
fn every_limit_ends_the_connection_with_one_log_line() {
    let mut site = Site::new(
        "--set limits.login_time=3s --set limits.pending_per_address=1 --set limits.new_characters_per_hour=1 --set limits.exempt_loopback=false",
    );
    let ada = |site: &Site| Stranger::join(&site.address, "ada");
    let order =
        |order: Order| move |world: &mut World| _ = world.write_message(order.signal(default()));

    assert_says(ada(&site).told_while(flood), "too many messages");
    assert_says(ada(&site).told_while(|world| send_bytes(world, 3, vec![0; 3000])), "too large");
    for impossible in
        [Order::Steer(Vec2::X * 50.0), Order::Steer(Vec2::NAN), Order::Walk(vec![Vec2::INFINITY])]
    {
        assert_says(ada(&site).told_while(order(impossible)), "makes no sense");
    }
    assert_says(Stranger::log_in(&site.address, "bob", |_| ()).told(), "Too many new characters");

    let empty_packets = |world: &mut World| {
        for mut session in world.query::<&mut Session>().iter_mut(world) {
            session.send.extend((0..50).map(|_| vec![0].into()));
        }
    };
    assert_says(ada(&site).told_while(empty_packets), "too many messages");

    let (first, second) = (Stranger::connect(&site.address), Stranger::connect(&site.address));
    assert_says(first.told(), "waiting to log in");
    let mut frames = 0;
    let early = second.told_while(|world| {
        frames += 1;
        if frames % 20 == 0 {
            world.write_message(Signal::Request(Sequence::default(), TeleportRequest::Home));
            world.write_message(Heartbeat);
        }
    });
    assert_says(early, "too long to log in");

    assert_eq!(point(&site.server.say("status ada")["position"]), GROVE);
    let log = site.server.log();
    assert_eq!(log.matches("disconnected").count(), 9, "{log}");
    assert!(!log.contains("route=\"home\""), "nothing from before a login reaches the game");
}

#[test]
fn idlers_cannot_crowd_out_a_login() {
    let site = Site::new("--set limits.pending=2");
    let [oldest, _newer] = [(); 2].map(|()| Stranger::connect(&site.address));

    site.join("ada");

    assert_says(oldest.told(), "waiting to log in");
}

#[test]
fn an_honest_teleport_finishes_on_time_beside_a_flood_garbage_and_a_lurker() {
    let site = Site::new("--set home.cast=4s --set limits.login_time=5s");
    let mut ada = site.join("ada");
    let (address, arrived, ready) =
        (site.address.as_str(), AtomicBool::new(false), Barrier::new(4));
    // Each comes back whenever it is thrown out, and all give up after a bounded number of visits.
    let pester = |visit: fn(&str) -> Stranger, mischief: &mut dyn FnMut(&mut World)| {
        let first = visit(address);
        ready.wait();
        let visits = [first]
            .into_iter()
            .chain((0..200).take_while(|_| !arrived.load(Relaxed)).map(|_| visit(address)));
        visits.map(|stranger| stranger.told_while(&mut *mischief)).count()
    };

    thread::scope(|scope| {
        let floods =
            scope.spawn(|| pester(|address| Stranger::join(address, "flooder"), &mut flood));
        scope.spawn(|| {
            let mut rng = fastrand::Rng::with_seed(1);
            pester(|address| Stranger::join(address, "babbler"), &mut |world| {
                send_bytes(
                    world,
                    rng.usize(2..5),
                    (0..rng.usize(..200)).map(|_| rng.u8(..)).collect(),
                );
                send_bytes(world, 0, (0..rng.usize(..200)).map(|_| rng.u8(..)).collect());
            })
        });
        scope.spawn(|| pester(Stranger::connect, &mut |_| ()));
        ready.wait();

        ada.say("home");
        ada.expect("teleport_started");
        // The client's own clock has the black due at the move, so a late server shows as a long black.
        ada.expect("covered");
        let black = Instant::now();
        let landed = ada.expect("teleported");
        arrived.store(true, Relaxed);

        assert!(
            black.elapsed() < Duration::from_secs(2),
            "the server fell behind by {:?}",
            black.elapsed()
        );
        assert_eq!(point(&landed["position"]), HOME);
        assert!(floods.join().unwrap() > 1);
    });
}
