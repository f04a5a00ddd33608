//! Real worlds on loopback, with a real database.

use std::{collections::BTreeMap, fs, io::Write, net::SocketAddr, path::PathBuf, process::Command};

use bevy::math::Vec2;
use farstep_shared::game::content::Source;
use tempfile::TempDir;

use crate::{
    cluster::Cluster,
    harness::CONTENT,
    programs::{Program, get},
};

/// Open ground beside the shrine.
pub const HILL: Vec2 = Vec2::new(-140.0, 130.0);

/// A place's file that raises a hill of 6 m there, with a house on it.
pub fn hill() -> String {
    let height = CONTENT.grounds.island().land.terrain.height(HILL) + 6.0;
    format!(
        "name = 'Hill'\nat = {{ x = {}, z = {} }}\nclearing = 20\n\
         earthworks = [{{ x = 0, z = 0, radius = 20, blend = 12, height = {height} }}]\n\
         props = [{{ kind = 'cottage', x = 0, z = 0 }}]",
        HILL.x, HILL.y
    )
}

/// Unless told otherwise, its island has Tidewatch in the world `west`, and Elderwood in `east`.
pub struct RealmSite {
    pub worlds: BTreeMap<&'static str, World>,
    pub cluster: Cluster,
    pub folder: TempDir,
    /// What worlds are started with: the cluster's own, until a test changes it.
    pub url: String,
}

pub struct World {
    pub program: Program,
    pub address: SocketAddr,
    metrics: SocketAddr,
    arguments: String,
}

impl RealmSite {
    pub fn new(names: &[&'static str], arguments: &str) -> Self {
        let mut site = Self::pinning(&[("tidewatch", "west"), ("elderwood", "east")]);
        site.start_all(names, arguments);
        site
    }

    /// With no world started yet, and each of these destinations in its world.
    pub fn pinning(pins: &[(&str, &str)]) -> Self {
        let cluster = Cluster::start();
        let site = Self {
            worlds: BTreeMap::new(),
            url: cluster.url().into(),
            cluster,
            folder: TempDir::new().unwrap(),
        };
        Source::BuiltIn.files().unwrap().export(&site.path("assets")).unwrap();
        for (destination, world) in pins {
            let file = format!("destinations/{destination}.toml");
            site.add_to_assets(&file, &format!("world = '{world}'"));
        }
        site
    }

    pub fn start_all(&mut self, names: &[&'static str], arguments: &str) {
        names.iter().for_each(|name| self.start(name, "127.0.0.1:0".parse().unwrap(), arguments));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn add_to_assets(&self, file: &str, line: &str) {
        let path = self.path("assets").join(file);
        let mut file = fs::File::options().create(true).append(true).open(path).unwrap();
        writeln!(file, "{line}").unwrap();
    }

    /// Starts a server from the folder of this name, with the realm's key, and waits for nothing.
    pub fn launch(&self, folder: &str, arguments: &str) -> Program {
        let (data, key) = (self.path(folder), self.path("server.key"));
        fs::create_dir_all(&data).unwrap();
        if key.exists() && !data.join("server.key").exists() {
            fs::copy(key, data.join("server.key")).unwrap();
        }
        let arguments = format!("run --assets {} {arguments}", self.path("assets").display());
        Program::start_with(
            "farstep-server",
            &data,
            &arguments,
            &[("FARSTEP_DATABASE_URL", &self.url)],
        )
    }

    pub fn start(&mut self, name: &'static str, address: SocketAddr, arguments: &str) {
        let own = format!("--world {name} --bind {address} --metrics 127.0.0.1:0");
        let mut program = self.launch(name, &format!("{own} {arguments}"));
        let [address, metrics] = ["listening", "metrics"]
            .map(|it| program.expect(it)["address"].as_str().unwrap().parse().unwrap());
        fs::copy(self.path(name).join("server.key"), self.path("server.key")).unwrap();
        self.worlds.insert(name, World { program, address, metrics, arguments: arguments.into() });
    }

    /// From the same folder, at the same address. One that is still running is killed first.
    pub fn start_again(&mut self, name: &'static str) {
        let World { program, address, arguments, .. } = self.worlds.remove(name).unwrap();
        drop(program);
        self.start(name, address, &arguments);
    }

    pub fn at(&mut self, name: &str) -> &mut Program {
        &mut self.worlds.get_mut(name).unwrap().program
    }

    /// Until each world knows that all of them are up.
    pub fn await_worlds(&mut self) {
        let count = self.worlds.len();
        for world in self.worlds.values_mut() {
            world.program.poll("worlds", |reply| {
                reply["worlds"].as_array().unwrap().iter().filter(|it| it["state"] == "up").count()
                    == count
            });
        }
    }

    pub fn signal(&self, name: &str, signal: &str) {
        let pid = self.worlds[name].program.child.id().to_string();
        assert!(Command::new("kill").args(["-s", signal, &pid]).status().unwrap().success());
    }

    /// The whole response, with its status line.
    pub fn get(&self, name: &str, page: &str) -> String {
        get(self.worlds[name].metrics, page)
    }

    /// A headless client that dials this world. All share one data folder.
    pub fn client(&self, name: &str, world: &str) -> Program {
        let arguments =
            format!("--headless --connect {} --name {name}", self.worlds[world].address);
        Program::start("farstep", &self.path("players"), &arguments)
    }
}
