//! Warns the players before a stop or a drain.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{
    console::Answer,
    duration::{self, millis},
    moderation::ModerationNews,
    protocol::Notice,
    stop::Stop,
};
use serde_json::json;

use super::settings::Settings;
use crate::{
    game::{
        net::login::Joined,
        play::{notices::Notify, step::GameSystems},
    },
    teleport::Owner,
};

/// The times left at which players are told again, in seconds.
const WARNINGS: [u64; 10] = [3600, 1800, 900, 600, 300, 120, 60, 30, 10, 5];

pub(super) fn plugin(app: &mut App) {
    let systems = (
        hear_signals.run_if(resource_exists::<Sigterm>),
        count.run_if(resource_exists::<Countdown>),
    );
    app.add_systems(FixedUpdate, systems.chain().in_set(GameSystems::Operate)).add_observer(
        |joined: On<Joined>, mut commands: Commands, countdown: Option<Res<Countdown>>| {
            if let Some(countdown) = countdown {
                commands.trigger(Notify {
                    entity: joined.entity,
                    notice: Notice::Moderation(countdown.news()),
                });
            }
        },
    );
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Stop,
    Drain,
}

/// The countdown of a drain has run out.
#[derive(Event)]
pub(super) struct DrainDue;

/// A lone server's SIGTERM. The first starts the countdown of `stop.countdown`, and the second stops the server.
#[derive(Resource, Default)]
pub(super) struct Sigterm(pub Stop);

#[derive(Resource, Clone, Copy)]
struct Countdown {
    ending: Ending,
    left: Duration,
}

impl Countdown {
    fn news(self) -> ModerationNews {
        match self.ending {
            Ending::Stop => ModerationNews::Stopping(self.left),
            Ending::Drain => ModerationNews::Draining(self.left),
        }
    }
}

/// It takes the place of any other countdown.
pub(super) fn start(world: &mut World, ending: Ending, left: Duration) -> Answer {
    let countdown = Countdown { ending, left };
    world.insert_resource(countdown);
    tell_everyone(world, countdown.news());
    let verb = if let Ending::Stop = ending { "Stopping" } else { "Draining" };
    let words = format!("{verb} in {}. `cancel-stop` calls that off.", duration::words(left));
    Answer::new(words, json!({ "remaining_ms": millis(left) }))
}

/// Returns whether there was a countdown.
pub(super) fn call_off(world: &mut World) -> bool {
    let countdown = world.remove_resource::<Countdown>();
    countdown.inspect(|_| tell_everyone(world, ModerationNews::StopCalledOff)).is_some()
}

pub(super) fn tell_everyone(world: &mut World, news: ModerationNews) {
    for entity in world.query_filtered::<Entity, With<Owner>>().iter(world).collect::<Vec<_>>() {
        world.trigger(Notify { entity, notice: Notice::Moderation(news.clone()) });
    }
}

fn hear_signals(world: &mut World) {
    if world.resource::<Sigterm>().0.take_request() {
        let delay = world.resource::<Settings>().stop_countdown;
        let is_empty = world.query::<&Owner>().iter(world).next().is_none();
        if delay.is_zero() || is_empty || world.contains_resource::<Countdown>() {
            world.resource::<Stop>().request();
        } else {
            info!(seconds = delay.as_secs_f32(), "counting down to a stop");
            start(world, Ending::Stop, delay);
        }
    }
}

fn count(world: &mut World) {
    let (before, delta) = (*world.resource::<Countdown>(), world.resource::<Time>().delta());
    let now = Countdown { left: before.left.saturating_sub(delta), ..before };
    world.insert_resource(now);
    if now.left.is_zero() {
        world.remove_resource::<Countdown>();
        match now.ending {
            Ending::Stop => world.resource::<Stop>().request(),
            Ending::Drain => world.trigger(DrainDue),
        }
    } else if WARNINGS.iter().any(|&it| (now.left..before.left).contains(&Duration::from_secs(it)))
    {
        tell_everyone(world, now.news());
    }
}
