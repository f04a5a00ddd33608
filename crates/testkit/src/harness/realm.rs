//! Several worlds and a modelled database, in place of the one server.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex, MutexGuard, mpsc::Receiver},
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::game::{
    ops::{
        runner::shut_down,
        settings::Settings,
        setup::{Setup, app},
    },
    realm::{Member, drain::Terminate, joining},
    store::clock::{Timestamp, WallClock},
};
use farstep_shared::{
    game::{
        address::ServerAddress,
        console::{ConsoleLine, Printer},
        content::{Content, SharedContent, Source},
        protocol::SILENCE_LIMIT,
        secret::Digest,
        stop::Stop,
    },
    teleport::{
        link::Link,
        testing::{self, Wire},
    },
};
use tempfile::TempDir;

use super::{
    Boot, CONTENT, ClientKind, FarEnd, Game, Player, STEP, ServerEntity, json, model, model::Model,
    wiring::Wiring,
};

/// The destinations that lie in one world of a realm, each with that world.
pub const PINNED: [(&str, &str); 3] =
    [("tidewatch", "west"), ("aurora_ridge", "west"), ("elderwood", "east")];

/// The island, with [`PINNED`] destinations.
pub static REALM_CONTENT: LazyLock<Content> = LazyLock::new(|| {
    let mut content = CONTENT.clone();
    for (destination, world) in PINNED {
        content.atlas.destinations.get_mut(destination).unwrap().world = Some(world.into());
    }
    content
});

pub struct Realm {
    model: Arc<Mutex<Model>>,
    pub hosts: Vec<Host>,
    /// The world that commands and logins go to.
    focus: usize,
    cables: Vec<Cable>,
    /// Since when each client's connection has been dialling.
    dials: BTreeMap<(usize, Entity), Duration>,
    runs: i64,
    seed: u64,
}

/// The machine that one world runs on.
pub struct Host {
    pub name: &'static str,
    pub app: Option<App>,
    pub wiring: Wiring,
    pub is_paused: bool,
    /// No client can dial it.
    pub is_walled_off: bool,
    /// For its next start.
    pub settings: Settings,
    pub content: Content,
    /// Stands for its protocol.
    pub build: Digest,
    pub folder: TempDir,
    output: Receiver<ConsoleLine>,
}

struct Cable {
    player: usize,
    host: usize,
    wire: Wire,
    /// For how long its server has said nothing. The client gives up on it as QUIC would.
    silence: Duration,
    is_dead: bool,
}

impl Realm {
    pub(super) fn focused(&mut self) -> &mut App {
        self.hosts[self.focus].app.as_mut().expect("that world is running")
    }

    /// Returns the server's entity for it, and the client's end.
    pub(super) fn lay_cable(&mut self, player: usize, host: Option<usize>) -> (Entity, Link) {
        let host = host.unwrap_or(self.focus);
        let world = self.hosts[host].app.as_mut().expect("that world is running").world_mut();
        self.seed += 1;
        let (wire, server_end, client_end) = Wire::new(world.resource(), self.seed);
        self.cables.push(Cable { player, host, wire, silence: Duration::ZERO, is_dead: false });
        (world.spawn(server_end.client()).id(), client_end)
    }

    pub(super) fn pull_cables(&mut self, player: usize) {
        self.cables.retain(|cable| cable.player != player);
    }

    fn dial(
        &mut self,
        caller: (usize, Entity),
        addresses: &[ServerAddress],
        now: Duration,
    ) -> Option<(Link, SharedContent, Option<FarEnd>)> {
        let answers = |address: &ServerAddress| {
            self.hosts.iter().position(|host| {
                let is_there = host.app.is_some() && !host.is_paused && !host.is_walled_off;
                is_there && address.to_string().starts_with(&format!("{}.", host.name))
            })
        };
        let (host, since) =
            (addresses.iter().find_map(answers), *self.dials.entry(caller).or_insert(now));
        let answer = match host {
            Some(host) => {
                let (entity, link) = self.lay_cable(caller.0, Some(host));
                let server = self.hosts[host].app.as_ref()?.world();
                let far_end = FarEnd(ServerEntity { boot: *server.resource(), entity });
                (link, server.resource::<SharedContent>().clone(), Some(far_end))
            }
            None if now - since >= SILENCE_LIMIT => {
                (Link::pair().0, SharedContent::new(self.hosts[0].content.clone()), None)
            }
            None => return None,
        };
        self.dials.remove(&caller);
        Some(answer)
    }
}

impl<C: ClientKind> Game<C> {
    /// Commands and logins go to the first of these worlds, until [`at`](Self::at) names another.
    pub fn realm(names: &[&'static str], settings: &[&str], seed: u64) -> Self {
        let mut game = Self::start(settings, Source::BuiltIn, seed);
        game.become_a_realm(names);
        game
    }

    /// Replaces the lone server of a game that has no clients yet.
    pub fn become_a_realm(&mut self, names: &[&'static str]) {
        let seed = self.seed;
        self.stage.server = App::empty();
        let model = Arc::<Mutex<Model>>::default();
        let host = |(&name, place)| Host {
            name,
            app: None,
            wiring: Wiring::new(model.clone(), seed ^ place),
            is_paused: false,
            is_walled_off: false,
            settings: self.settings.clone(),
            content: REALM_CONTENT.clone(),
            build: joining::build(),
            folder: TempDir::new().unwrap(),
            output: Printer::channel().1,
        };
        let (hosts, cables, dials) =
            (names.iter().zip(0..).map(host).collect(), default(), default());
        self.realm = Some(Realm { model, hosts, focus: 0, cables, dials, runs: 0, seed });
        names.iter().for_each(|name| assert!(self.start_world(name)));
        self.advance(2 * STEP);
    }

    pub fn hosts(&mut self) -> &mut [Host] {
        &mut self.the_realm().hosts
    }

    pub fn host(&mut self, name: &str) -> &mut Host {
        let place = self.place_of_world(name);
        &mut self.hosts()[place]
    }

    pub fn at(&mut self, name: &str) -> &mut Self {
        self.the_realm().focus = self.place_of_world(name);
        self
    }

    pub fn database(&self) -> MutexGuard<'_, Model> {
        self.realm.as_ref().expect("this is a realm").model.try_lock().expect("one look at a time")
    }

    /// In place of any that is running. It fails if the database is out of its reach.
    pub fn start_world(&mut self, name: &str) -> bool {
        self.kill_world(name, false);
        self.the_realm().runs += 1;
        let (run, seed, source) = (self.the_realm().runs, self.seed, self.source.clone());
        let host = self.host(name);
        let mut entry = model::entry(name, run, host.settings.limits.players, host.settings.lease);
        entry.build = host.build;
        let folder = (host.folder.path(), Timestamp::default());
        let Ok(custody) = joining::join_from(folder, &mut host.wiring, entry, |_| unreachable!())
        else {
            return false;
        };
        let (member, store) = Member::inline(custody, Box::new(host.wiring.clone()));
        member.leave_saves_in(host.folder.path().into());
        let (printer, output) = Printer::channel();
        let mut server = app(Setup {
            content: host.content.clone(),
            source,
            settings: host.settings.clone(),
            admin_actions: store.read_admin_actions(default()).unwrap(),
            store,
            member: Some(member),
            // The worlds' clocks are days apart, and stand still.
            clock: WallClock::new(move || {
                Timestamp(Duration::from_secs(200_000 * (run as u64 % 5)))
            }),
            seed,
            printer,
        });
        server.insert_resource(Boot(run));
        (host.app, host.output, host.is_paused) = (Some(testing::start(server)), output, false);
        true
    }

    /// Its clients notice at once or, if it dies `silently`, when they have heard nothing for too long.
    pub fn kill_world(&mut self, name: &str, silently: bool) {
        let place = self.place_of_world(name);
        let cables = self.the_realm().cables.iter_mut();
        cables.filter(|cable| cable.host == place).for_each(|cable| cable.is_dead |= silently);
        self.host(name).app = None;
    }

    /// Sends it SIGTERM.
    pub fn terminate_world(&mut self, name: &str) {
        self.at(name).server().resource::<Terminate>().0.request();
    }

    /// The world in which this player's character is being played.
    pub fn world_of(&mut self, player: Player) -> Option<&'static str> {
        let name = self.name(player).clone();
        let has_it = |host: &&Host| {
            host.app.as_ref().is_some_and(|app| super::inspection::is_played(app, &name))
        };
        self.hosts().iter().find(has_it).map(|host| host.name)
    }

    pub(super) fn step_realm(&mut self) {
        let now = self.stage.now() + STEP;
        let Some(realm) = &mut self.realm else { return };
        realm.model.lock().unwrap().now += STEP;
        for host in &mut realm.hosts {
            host.wiring.deliver_late_requests();
            let Some(app) = host.app.as_mut().filter(|_| !host.is_paused) else { continue };
            app.update();
            if let Some(mut app) =
                host.app.take_if(|app| app.world().resource::<Stop>().is_requested())
            {
                _ = shut_down(app.world_mut());
            }
            for mut line in host.output.try_iter().map(|line| json(&line)) {
                line["at"] = host.name.into();
                self.journal.push((now, line));
            }
        }
        for cable in &mut realm.cables {
            let is_silent = cable.is_dead || realm.hosts[cable.host].is_paused;
            cable.silence = if is_silent { cable.silence + STEP } else { Duration::ZERO };
        }
        self.relay(now);
        self.stage.step();
        self.relay(now);
        let Some(realm) = &mut self.realm else { return };
        for (player, client) in self.clients.iter().enumerate() {
            let world = self.stage.client(client.seat).world_mut();
            let mut far_ends = Vec::new();
            C::plug_in(world, |entity, addresses| {
                let (link, shared_content, far_end) =
                    realm.dial((player, entity), &addresses, now)?;
                far_ends.extend(far_end.map(|it| (entity, it)));
                Some((link, shared_content))
            });
            world.insert_batch(far_ends);
        }
    }

    fn relay(&mut self, now: Duration) {
        let Some(realm) = &mut self.realm else { return };
        realm.cables.retain_mut(|cable| {
            let weather = self.stage.weather(self.clients[cable.player].seat);
            cable.silence < SILENCE_LIMIT && (cable.is_dead || cable.wire.relay(weather, now))
        });
    }

    fn the_realm(&mut self) -> &mut Realm {
        self.realm.as_mut().expect("this is a realm")
    }

    fn place_of_world(&mut self, name: &str) -> usize {
        self.hosts().iter().position(|host| host.name == name).expect("there is such a world")
    }
}
