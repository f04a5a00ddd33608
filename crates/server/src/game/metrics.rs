//! Prometheus metrics and a health check, served over HTTP from a thread of their own.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex, atomic::AtomicU64},
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::teleport::{Journey, MoveTrigger, Teleported};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use tiny_http::{Header, Response, Server};

use super::{GameSystems, store::Backlog};
use crate::teleport::Owner;

/// A server whose last step, or oldest unwritten save, is older than this is not healthy.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Metrics>()
        .add_observer(measure_warm_wait)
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
        }
    }
}

impl Metrics {
    pub fn count_teleport(&self, route: &str, outcome: &str) {
        self.teleports.get_or_create(&[("route", route.into()), ("outcome", outcome.into())]).inc();
    }

    pub fn count_step(&self, time: Duration) {
        self.step_time.observe(time.as_secs_f64());
        if let Ok(mut last_step) = self.last_step.lock() {
            *last_step = Instant::now();
        }
    }

    /// Serves `/metrics` and `/health` until the process ends. Returns the address in use.
    pub fn serve(&self, address: SocketAddr, backlog: Arc<Backlog>) -> Result<SocketAddr, String> {
        let server = Server::http(address)
            .map_err(|why| format!("cannot serve metrics on {address}: {why}"))?;
        let address = server.server_addr().to_ip().unwrap_or(address);

        let save_lag = Gauge::<f64, AtomicU64>::default();
        let mut registry = Registry::with_prefix("farstep");
        registry.register("players", "Players online", self.players.clone());
        registry.register("step_seconds", "Time taken by one 50 ms step", self.step_time.clone());
        registry.register("teleports", "Ended teleport requests", self.teleports.clone());
        registry.register(
            "warm_wait_seconds",
            "Time that a move waited for its client",
            self.warm_wait.clone(),
        );
        registry.register(
            "warm_timeouts",
            "Moves made without the client's word",
            self.warm_timeouts.clone(),
        );
        registry.register("save_lag_seconds", "Age of the oldest unwritten save", save_lag.clone());

        let last_step = self.last_step.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let stepping = last_step.lock().is_ok_and(|last| last.elapsed() < PATIENCE);
                let (status, body) = match request.url().split('?').next().unwrap_or_default() {
                    "/metrics" => {
                        save_lag.set(backlog.lag().as_secs_f64());
                        let mut body = String::new();
                        (if encode(&mut body, &registry).is_ok() { 200 } else { 500 }, body)
                    }
                    "/health" | "/healthz" if !stepping => {
                        (503, "the simulation has stalled\n".into())
                    }
                    "/health" | "/healthz" if backlog.lag() > PATIENCE => {
                        (503, "saving is failing\n".into())
                    }
                    "/health" | "/healthz" => (200, "ok\n".into()),
                    _ => (404, "try /metrics or /health\n".into()),
                };
                let mut response = Response::from_string(body).with_status_code(status);
                if request.url().starts_with("/metrics") {
                    let kind =
                        "Content-Type: application/openmetrics-text; version=1.0.0; charset=utf-8";
                    kind.parse::<Header>()
                        .into_iter()
                        .for_each(|header| response.add_header(header));
                }
                _ = request.respond(response);
            }
        });
        Ok(address)
    }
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
