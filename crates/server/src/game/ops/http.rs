//! Serves the dashboard, `/metrics`, `/health`, `/live` and `/ready`, from a thread of their own.

use std::{fmt::Display, io, net::SocketAddr, sync::Arc, thread};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::any,
};
use thiserror::Error;
use tokio::{net::TcpListener, runtime};

use super::{dashboard::Dashboard, metrics::Metrics, probes::Probes};
use crate::game::{net::ports, store::Backlog};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Debug, Error)]
#[error("cannot serve metrics on {0}: {1}")]
pub(super) struct CannotServe(SocketAddr, io::Error);

type Sources = State<(Metrics, Arc<dyn Backlog>)>;

/// It goes on until the process ends. Returns the address in use.
pub(super) fn serve(
    address: SocketAddr,
    metrics: Metrics,
    backlog: Arc<dyn Backlog>,
    probes: Probes,
    dashboard: Dashboard,
) -> Result<SocketAddr, CannotServe> {
    let cannot = |cause| CannotServe(address, cause);
    let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(cannot)?;
    let listener =
        runtime.block_on(async { TcpListener::from_std(ports::tcp(address)?) }).map_err(cannot)?;
    let address = listener.local_addr().map_err(cannot)?;
    let probe = |ask: fn(&Probes) -> Result<(), _>| {
        let probes = probes.clone();
        any(move || std::future::ready(verdict(ask(&probes))))
    };
    let routes = Router::new()
        .route("/metrics", any(page))
        .route("/health", any(health))
        .route("/healthz", any(health))
        .route("/live", probe(Probes::live))
        .route("/ready", probe(Probes::ready))
        .fallback((StatusCode::NOT_FOUND, "try /, /metrics, /health, /live or /ready\n"))
        .with_state((metrics, backlog))
        .merge(dashboard.routes());
    thread::spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()));
    Ok(address)
}

async fn page(State((metrics, backlog)): Sources) -> impl IntoResponse {
    let page = metrics.page(&*backlog).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    ([(header::CONTENT_TYPE, OPEN_METRICS)], page)
}

async fn health(State((metrics, backlog)): Sources) -> impl IntoResponse {
    verdict(metrics.health(&*backlog))
}

fn verdict(answer: Result<(), impl Display>) -> (StatusCode, String) {
    match answer {
        Ok(()) => (StatusCode::OK, "ok\n".into()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
    }
}
