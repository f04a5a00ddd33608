//! Prometheus metrics and a health check.

use std::{
    fmt,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::{
    game::console::{STDERR, STDOUT, Spool},
    teleport::{Journey, MoveTrigger, Teleported},
};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use thiserror::Error;

use super::trends::{Sample, Trends};
use crate::{
    game::{
        play::step::GameSystems,
        realm::{DatabaseFailed, Member, crossing::CrossingEnded},
        store::{
            Backlog,
            acks::{Fenced, Written},
        },
    },
    teleport::Owner,
};

/// A server whose last step, or oldest unwritten save, is older than this is not healthy.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    let is_in_a_realm = app.world().contains_resource::<Member>();
    app.insert_resource(Metrics { is_in_a_realm, ..default() })
        .add_observer(count_crossing)
        .add_observer(|_: On<DatabaseFailed>, it: Res<Metrics>| _ = it.realm.database_errors.inc())
        .add_observer(|_: On<Fenced>, it: Res<Metrics>| _ = it.realm.fenced_saves.inc())
        .add_observer(measure_warm_wait)
        .add_observer(|written: On<Written>, metrics: Res<Metrics>| {
            _ = metrics.saves.inc_by(written.0 as u64)
        })
        .add_systems(FixedUpdate, count_players.in_set(GameSystems::Snapshot));
}

#[derive(Resource, Clone)]
pub(super) struct Metrics {
    players: Gauge,
    step_time: Histogram,
    last_step: Arc<Mutex<Instant>>,
    teleports: Family<[(&'static str, String); 2], Counter>,
    warm_wait: Histogram,
    warm_timeouts: Counter,
    saves: Counter,
    realm: RealmMetrics,
    is_in_a_realm: bool,
    /// What the latest backup found of the save.
    is_damaged: Arc<AtomicBool>,
    started: Instant,
    trends: Arc<Mutex<Trends>>,
}

#[derive(Clone)]
struct RealmMetrics {
    crossings: Family<[(&'static str, &'static str); 1], Counter>,
    crossing_time: Histogram,
    database_errors: Counter,
    fenced_saves: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            players: default(),
            step_time: Histogram::new(exponential_buckets(0.000_781_25, 2.0, 10)),
            last_step: Arc::new(Instant::now().into()),
            teleports: default(),
            warm_wait: Histogram::new(exponential_buckets(0.125, 2.0, 8)),
            warm_timeouts: default(),
            saves: default(),
            realm: RealmMetrics {
                crossings: default(),
                crossing_time: Histogram::new(exponential_buckets(0.1, 2.0, 8)),
                database_errors: default(),
                fenced_saves: default(),
            },
            is_in_a_realm: false,
            is_damaged: default(),
            started: Instant::now(),
            trends: default(),
        }
    }
}

impl Metrics {
    pub fn count_teleport(&self, route: &str, outcome: &str) {
        self.teleports.get_or_create(&[("route", route.into()), ("outcome", outcome.into())]).inc();
        self.sample(|it| match outcome {
            "arrived" => it.teleports += 1,
            "refused" => it.refusals += 1,
            _ => (),
        });
    }

    fn sample(&self, change: impl FnOnce(&mut Sample)) {
        change(
            self.trends
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .sample(self.started.elapsed()),
        );
    }

    pub fn last_hour(&self) -> Vec<Sample> {
        self.trends.lock().unwrap_or_else(PoisonError::into_inner).samples()
    }

    pub fn count_step(&self, time: Duration) {
        self.step_time.observe(time.as_secs_f64());
        self.sample(|it| it.count_step(time));
        if let Ok(mut last_step) = self.last_step.lock() {
            *last_step = Instant::now();
        }
    }

    pub fn note_damage(&self, is_damaged: bool) {
        self.is_damaged.store(is_damaged, Relaxed);
    }

    pub fn is_stepping(&self) -> bool {
        self.last_step.lock().is_ok_and(|last| last.elapsed() < PATIENCE)
    }

    /// The answer for `/health`.
    pub fn health(&self, backlog: &dyn Backlog) -> Result<(), Unhealthy> {
        match self.is_stepping() {
            false => Err(Unhealthy::Stalled),
            true if self.is_in_a_realm && backlog.failure().is_some() => Err(Unhealthy::NoDatabase),
            true if backlog.lag() > PATIENCE => Err(Unhealthy::SavingFails),
            true if self.is_damaged.load(Relaxed) => Err(Unhealthy::Damaged),
            true => Ok(()),
        }
    }

    /// The answer for `/metrics`.
    pub fn page(&self, backlog: &dyn Backlog) -> Result<String, fmt::Error> {
        let dropped = |spool: &Spool| ConstCounter::new(spool.dropped());
        let mut registry = Registry::with_prefix("farstep");
        registry.register("players", "Players online", self.players.clone());
        registry.register("step_seconds", "Time taken by one 50 ms step", self.step_time.clone());
        registry.register("teleports", "Ended teleport requests", self.teleports.clone());
        let (wait, timeouts) = (self.warm_wait.clone(), self.warm_timeouts.clone());
        registry.register("warm_wait_seconds", "Time a move waited for its client to load", wait);
        registry.register("warm_timeouts", "Moves whose client did not load in time", timeouts);
        registry.register("saves", "Saves of a character that were written", self.saves.clone());
        let lag = ConstGauge::new(backlog.lag().as_secs_f64());
        registry.register("save_lag_seconds", "Age of the oldest unwritten save", lag);
        registry.register("log_lines_dropped", "Lines lost to standard error", dropped(&STDERR));
        registry.register(
            "output_lines_dropped",
            "Lines lost to standard output",
            dropped(&STDOUT),
        );
        if self.is_in_a_realm {
            let RealmMetrics { crossings, crossing_time, database_errors, fenced_saves } =
                self.realm.clone();
            registry.register("crossings", "Ended crossings from this world", crossings);
            registry.register(
                "crossing_seconds",
                "From a crossing's move to its end",
                crossing_time,
            );
            registry.register(
                "database_errors",
                "Requests that the database failed",
                database_errors,
            );
            registry.register(
                "fenced_saves",
                "Characters dropped for another world's claim",
                fenced_saves,
            );
        }
        let mut page = String::new();
        encode(&mut page, &registry).map(|()| page)
    }
}

#[derive(Debug, Error)]
pub(super) enum Unhealthy {
    #[error("the simulation has stalled")]
    Stalled,
    #[error("saving is failing")]
    SavingFails,
    #[error("the database is away")]
    NoDatabase,
    #[error("the save is damaged")]
    Damaged,
}

fn count_crossing(ended: On<CrossingEnded>, metrics: Res<Metrics>) {
    metrics.realm.crossings.get_or_create(&[("outcome", ended.word())]).inc();
    metrics.realm.crossing_time.observe(ended.time.as_secs_f64());
}

fn count_players(metrics: Res<Metrics>, players: Query<(), With<Owner>>) {
    metrics.players.set(players.count() as i64);
}

fn measure_warm_wait(
    moved: On<Teleported>,
    journeys: Query<&Journey>,
    metrics: Res<Metrics>,
) -> Result {
    let journey = journeys.get(moved.entity)?;
    let route = journey.route();
    if route.trigger == MoveTrigger::Ready {
        metrics
            .warm_wait
            .observe(journey.elapsed().saturating_sub(route.cast + route.flight).as_secs_f64());
        if journey.elapsed() >= journey.move_deadline() {
            metrics.warm_timeouts.inc();
        }
    }
    Ok(())
}
