//! Takes connections at the page's port, each with a bound on its time and its memory.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use axum::{Extension, Router};
use bevy::prelude::*;
use farstep_shared::game::net::websocket::Socket;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::TcpListener,
    time::{sleep, timeout},
};
use tokio_rustls::TlsAcceptor;
use tower_layer::Layer;

use super::{site::Site, visits::Visits};
use crate::game::net::peer::Peer;

/// For TLS's handshake, for each request's headers, and between requests.
const PATIENCE: Duration = Duration::from_secs(10);
/// For all of a connection's requests. It is enough for the game at 10 kB a second.
const LONGEST_VISIT: Duration = Duration::from_secs(600);
/// For a request's headers, and for what waits to be sent.
pub(super) const BUFFER: usize = 16 << 10;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

/// The connection that a request came on.
#[derive(Clone)]
pub(super) struct Visitor {
    pub socket: SocketAddr,
}

pub(super) async fn run(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    mut visits: Visits,
    site: Arc<Site>,
    router: Router,
) {
    loop {
        let (stream, socket) = tokio::select! {
            () = site.reception.callers.closed() => return,
            accepted = listener.accept() => match accepted {
                Ok(accepted) => accepted,
                Err(cause) => {
                    warn_once!(%cause, "cannot accept a connection at the page's port");
                    sleep(PAUSE_AFTER_FAILURE).await;
                    continue;
                }
            },
        };
        let address =
            Peer::Remote(socket).address().filter(|_| !site.proxies.contains(socket.ip()));
        _ = stream.set_nodelay(true);
        let (visitor, tls, router) = (Visitor { socket }, tls.clone(), router.clone());
        let task = tokio::spawn(timeout(LONGEST_VISIT, async move {
            let Some(tls) = tls else { return serve(stream, visitor, router).await };
            let handshake = tls.accept_with(stream, |it| it.set_buffer_limit(Some(BUFFER)));
            if let Ok(Ok(stream)) = timeout(PATIENCE, handshake).await {
                serve(stream, visitor, router).await;
            }
        }));
        visits.add(address, task.abort_handle());
    }
}

async fn serve(stream: impl Socket + Send + 'static, visitor: Visitor, router: Router) {
    let service = TowerToHyperService::new(Extension(visitor).layer(router));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(BUFFER);
    _ = http.serve_connection(TokioIo::new(stream), service).with_upgrades().await;
}
