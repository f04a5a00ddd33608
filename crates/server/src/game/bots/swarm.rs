//! Gives each bot a real connection of its own.

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc, time::Duration};

use aeronet_io::{Session, packet::PacketStats};
use aeronet_webtransport::client::{WebTransportClient, WebTransportClientPlugin};
use bevy::prelude::*;
use farstep_shared::{
    game::{
        net::{
            pin::Pin,
            transport::{self, Mailbox},
        },
        protocol::SILENCE_LIMIT,
        secret::Secret,
    },
    run_single_threaded,
    teleport::link::{HangUp, LinkClosed},
};

use super::{
    bot::Bot,
    playbook::{self, Playbook},
    tally::Tally,
};

/// Logins under way at once. It is below the server's default limit for one address.
const JOINING_AT_ONCE: usize = 16;

pub struct Swarm {
    app: App,
    playbook: Arc<Playbook>,
    server: SocketAddr,
    /// Sets this run's names apart from those of earlier runs, whose keys are gone.
    mark: u16,
    started: u32,
    /// The bots stand still until the storm.
    awaits_storm: bool,
}

#[derive(Component)]
struct Player {
    bot: Bot,
    dialled_at: Duration,
}

/// How many connections ended for each reason.
#[derive(Resource, Default)]
struct Losses(BTreeMap<String, u32>);

impl Swarm {
    pub fn new(playbook: Playbook, server: SocketAddr, awaits_storm: bool) -> Self {
        let mut app = playbook::protocol_app();
        app.add_plugins((transport::plugin, WebTransportClientPlugin))
            .init_resource::<Tally>()
            .init_resource::<Losses>()
            .add_observer(count_loss)
            .add_systems(Update, (play, give_up_on_stalled))
            .finish();
        run_single_threaded(&mut app);
        Self {
            app,
            playbook: playbook.into(),
            server,
            mark: fastrand::u16(..),
            started: 0,
            awaits_storm,
        }
    }

    /// Dials for more bots, a few at a time, until `count` have been started.
    pub fn grow_to(&mut self, count: u32) -> Result<(), Box<dyn std::error::Error>> {
        let joining = self.count(false);
        for _ in (self.started..count).take(JOINING_AT_ONCE.saturating_sub(joining)) {
            self.started += 1;
            let name = format!("bot-{:04x}-{}", self.mark, self.started);
            let name = name.parse()?;
            let key = Secret::generate()?;
            let mut bot = Bot::new(self.playbook.clone(), name, key, self.started.into());
            if self.awaits_storm {
                bot.stay();
            }
            let config = Pin::new(None).client_config(self.server)?;
            let world = self.app.world_mut();
            let player = Player { bot, dialled_at: world.resource::<Time<Real>>().elapsed() };
            WebTransportClient::connect(config, format!("https://{}", self.server))
                .apply(world.spawn((player, Mailbox::default())));
        }
        Ok(())
    }

    pub fn step(&mut self) {
        self.app.update();
    }

    pub fn playing(&mut self) -> u32 {
        self.count(true) as u32
    }

    pub fn losses(&self) -> &BTreeMap<String, u32> {
        &self.app.world().resource::<Losses>().0
    }

    /// Sends everyone home, within one second.
    pub fn storm(&mut self) {
        let world = self.app.world_mut();
        for mut player in world.query::<&mut Player>().iter_mut(world) {
            player.bot.go_home_in(Duration::from_secs(1).mul_f32(0.9 * fastrand::f32()));
        }
    }

    /// What has happened, and what has been carried, since the last call.
    pub fn take_tally(&mut self) -> (Tally, PacketStats) {
        let world = self.app.world_mut();
        let mut traffic = PacketStats::default();
        for mut session in world.query::<&mut Session>().iter_mut(world) {
            traffic += std::mem::take(&mut session.stats);
        }
        (std::mem::take(&mut world.resource_mut()), traffic)
    }

    pub fn log_out(&mut self) {
        let world = self.app.world_mut();
        for entity in world.query_filtered::<Entity, With<Player>>().iter(world).collect::<Vec<_>>()
        {
            world.trigger(HangUp { entity, reason: "logged out".into() });
        }
        self.step();
    }

    fn count(&mut self, joined: bool) -> usize {
        let world = self.app.world_mut();
        world
            .query::<&Player>()
            .iter(world)
            .filter(|player| player.bot.has_joined() == joined)
            .count()
    }
}

fn play(
    time: Res<Time<Real>>,
    players: Query<(&mut Player, &mut Mailbox), With<Session>>,
    mut tally: ResMut<Tally>,
) {
    for (mut player, mut mailbox) in players {
        for (channel, bytes) in mailbox.received.drain(..) {
            player.bot.hear(channel, bytes, &mut tally);
        }
        player.bot.play(time.delta(), &mut tally);
        mailbox.to_send.extend(player.bot.take_messages());
    }
}

fn give_up_on_stalled(
    mut commands: Commands,
    time: Res<Time<Real>>,
    players: Query<(Entity, &Player)>,
) {
    for (entity, player) in players {
        if !player.bot.has_joined() && time.elapsed() > player.dialled_at + 2 * SILENCE_LIMIT {
            commands.trigger(LinkClosed { entity, reason: Some("The login stalled.".into()) });
            commands.entity(entity).try_despawn();
        }
    }
}

fn count_loss(closed: On<LinkClosed>, mut losses: ResMut<Losses>) {
    *losses
        .0
        .entry(closed.reason.clone().unwrap_or("The server does not answer.".into()))
        .or_default() += 1;
}
