//! The answers for a supervisor: whether to restart the server, and whether to send it players.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use farstep_shared::game::{realm::WorldState, stop::Stop};
use thiserror::Error;

use super::metrics::Metrics;
use crate::{
    game::{
        net::{limits::Limits, login::LoginsClosed},
        play::step::GameSystems,
        realm::Member,
        store::{Backlog, MOST_WAITING, Store},
    },
    teleport::Travellers,
};

#[derive(Clone, Copy, Debug, Error)]
pub(super) enum Hindrance {
    #[error("the simulation has stalled")]
    Stalled,
    #[error("the server is stopping")]
    Stopping,
    #[error("the world is draining")]
    Draining,
    #[error("the database is away")]
    NoDatabase,
    #[error("too many saves are waiting to be written")]
    Backlogged,
    #[error("the server is full")]
    Full,
}

/// Answers `/live` and `/ready`, on any thread.
#[derive(Resource, Clone)]
pub(super) struct Probes {
    metrics: Metrics,
    stop: Stop,
    backlog: Arc<dyn Backlog>,
    /// What would have kept a login out in the latest step.
    latest: Arc<Mutex<Option<Hindrance>>>,
}

impl Probes {
    pub fn install(app: &mut App) -> Self {
        let world = app.world();
        let probes = Self {
            metrics: world.resource::<Metrics>().clone(),
            stop: world.resource::<Stop>().clone(),
            backlog: world.resource::<Store>().backlog(),
            latest: default(),
        };
        app.insert_resource(probes.clone())
            .add_systems(FixedUpdate, note_hindrance.in_set(GameSystems::Publish));
        probes
    }

    /// A restart mends no disk and no database, and would end the only copy of unsaved play. Nor does a
    /// server that is writing its last saves step any more.
    pub fn live(&self) -> Result<(), Hindrance> {
        let is_live = self.metrics.is_stepping() || self.stop.is_requested();
        is_live.then_some(()).ok_or(Hindrance::Stalled)
    }

    pub fn ready(&self) -> Result<(), Hindrance> {
        self.live()?;
        match *self.latest.lock().unwrap_or_else(PoisonError::into_inner) {
            _ if self.stop.is_requested() => Err(Hindrance::Stopping),
            Some(hindrance) => Err(hindrance),
            None if self.backlog.unwritten().len() >= MOST_WAITING => Err(Hindrance::Backlogged),
            None => Ok(()),
        }
    }
}

fn note_hindrance(
    probes: Res<Probes>,
    (member, closed): (Option<Res<Member>>, Option<Res<LoginsClosed>>),
    (players, limits): (Res<Travellers>, Res<Limits>),
) {
    let state = member.map(|member| member.with(|custody| custody.entry().card.state));
    let hindrances = [
        (state.is_some_and(|it| it != WorldState::Up), Hindrance::Draining),
        (closed.is_some(), Hindrance::NoDatabase),
        (players.count() >= limits.players as usize, Hindrance::Full),
    ];
    *probes.latest.lock().unwrap_or_else(PoisonError::into_inner) =
        hindrances.into_iter().find_map(|(holds, it)| holds.then_some(it));
}
