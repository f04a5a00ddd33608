//! How evenly a player hears the server's steps while others fetch its content.

use std::{
    net::{SocketAddr, UdpSocket},
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use farstep_server::game::bots::{Bot, Playbook, Tally, percentile};
use farstep_shared::{
    game::{
        STEP,
        content::{Manifest, Source},
        net::{Connection, bulk, dial, quic, session::Session},
        secret::Secret,
    },
    teleport::{TeleportRequest, protocol::TeleportClientMessage},
};
use serde_json::json;
use tokio::task::JoinSet;

use crate::{heavy_assets, process::Process, site::Site};

const FETCHERS: u8 = 50;
const ROUNDS: usize = 10;
const QUIET_TIME: Duration = Duration::from_secs(3);

/// The 99th percentile of the time from one step's answer to the next: in quiet, and during fetches.
pub fn run() -> [Duration; 2] {
    let assets = tempfile::tempdir().unwrap();
    heavy_assets::write(assets.path());
    let site =
        Site::start(&format!("--set limits.login_time=1m --assets {}", assets.path().display()));
    let playbook =
        Arc::new(Playbook::new(Source::Folder(assets.path().into()).load().ok().unwrap()));
    let mut bot = Bot::new(playbook.clone(), "ada".parse().unwrap(), Secret::from_code("ada"), 1);
    bot.stay();
    let connection = dial::dial(vec![site.address], None, playbook.terms.clone());
    let mut player = Player { bot, connection, playbook };
    player.gaps_until(|player| player.bot.has_joined());

    let (mut quiet, mut busy) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let began = Instant::now();
        quiet.extend(player.gaps_until(|_| began.elapsed() > QUIET_TIME));
        let fetchers =
            Process::helper(&format!("fetchers {} {}", site.address, assets.path().display()));
        let said = |_: &Player| {
            fetchers
                .lines
                .try_recv()
                .inspect_err(|&why| assert_eq!(why, std::sync::mpsc::TryRecvError::Empty))
                .is_ok()
        };
        player.gaps_until(said);
        busy.extend(player.gaps_until(said));
    }
    println!(
        "Fetching took {:.1?} a round; {} steps were timed during it, with a median of {:.1?} and a worst of {:.1?}",
        busy.iter().sum::<Duration>() / ROUNDS as u32,
        busy.len(),
        percentile(&busy, 0.5),
        percentile(&busy, 1.0)
    );
    [quiet, busy].map(|gaps| percentile(&gaps, 0.99))
}

struct Player {
    bot: Bot,
    connection: Connection,
    playbook: Arc<Playbook>,
}

impl Player {
    /// Asks a question more often than the server steps, so that each step has an answer.
    fn gaps_until(&mut self, done: impl Fn(&Self) -> bool) -> Vec<Duration> {
        let (mut answers, mut asked, mut tally) = (Vec::new(), Instant::now(), Tally::default());
        while !done(self) {
            let heard = self.connection.receive(|channel, bytes| {
                answers.extend((Some(channel) == self.playbook.reports).then(Instant::now));
                self.bot.hear(channel, bytes, &mut tally);
            });
            heard.unwrap();
            self.bot.log_in(|| self.connection.binding());
            if self.bot.has_joined() && asked.elapsed() > STEP / 4 {
                let (channel, question) = self
                    .playbook
                    .client_messages
                    .wrap(&TeleportClientMessage::DryRun(TeleportRequest::Home));
                self.connection.send(channel, &question);
                asked = Instant::now();
            }
            self.bot
                .take_messages()
                .for_each(|(channel, bytes)| self.connection.send(channel, &bytes));
            self.connection.flush();
            thread::sleep(Duration::from_millis(1));
        }
        answers.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

/// Each from an address of its own, all at once. It prints a line as they begin, and one as they end.
pub fn fetch(server: SocketAddr, assets: &Path) {
    let edition = Source::Folder(assets.into()).load().ok().unwrap().edition;
    let manifest = Manifest::decode(&edition.get(edition.digest).unwrap()).unwrap();
    let wanted: Vec<_> = manifest.0.iter().map(|entry| (entry.digest, entry.size)).collect();
    println!("{}", json!({ "event": "fetching" }));
    quic::runtime().block_on(async {
        let fetch = |number| {
            let socket = UdpSocket::bind(SocketAddr::from(([127, 0, 1, number], 0))).unwrap();
            quic::enlarge_buffers(&socket).unwrap();
            let (endpoint, wanted) = (quic::endpoint(socket, None).unwrap(), wanted.clone());
            async move {
                let session = Session::open(&dial::connect(&endpoint, server, None).await.unwrap())
                    .await
                    .unwrap();
                bulk::fetch(&session, &wanted, |_| (), |_, _| ()).await.unwrap();
            }
        };
        (1..=FETCHERS).map(fetch).collect::<JoinSet<_>>().join_all().await;
    });
    println!("{}", json!({ "event": "fetched" }));
}
