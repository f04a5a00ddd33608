//! Serves `/metrics` and `/health`, from a thread of their own.

use std::{io, net::SocketAddr, sync::Arc, thread};

use axum::{
    Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::any,
};
use thiserror::Error;
use tokio::{net::TcpListener, runtime};

use super::metrics::Metrics;
use crate::game::store::Backlog;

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
) -> Result<SocketAddr, CannotServe> {
    let cannot = |cause| CannotServe(address, cause);
    let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(cannot)?;
    let listener = runtime.block_on(TcpListener::bind(address)).map_err(cannot)?;
    let address = listener.local_addr().map_err(cannot)?;
    let routes = Router::new()
        .route("/metrics", any(page))
        .route("/health", any(health))
        .route("/healthz", any(health))
        .fallback((StatusCode::NOT_FOUND, "try /metrics or /health\n"))
        .with_state((metrics, backlog));
    thread::spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()));
    Ok(address)
}

async fn page(State((metrics, backlog)): Sources) -> impl IntoResponse {
    let page = metrics.page(&*backlog).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    ([(header::CONTENT_TYPE, OPEN_METRICS)], page)
}

async fn health(State((metrics, backlog)): Sources) -> impl IntoResponse {
    match metrics.health(&*backlog) {
        Ok(()) => (StatusCode::OK, "ok\n".into()),
        Err(why) => (StatusCode::SERVICE_UNAVAILABLE, format!("{why}\n")),
    }
}
