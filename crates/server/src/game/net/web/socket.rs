//! From a request for a WebSocket to a caller like any other.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    body::Body,
    extract::{Request, State},
    http::StatusCode,
    response::Response,
};
use farstep_shared::game::{net::websocket, protocol::Crowded};
use hyper_util::rt::TokioIo;
use tokio::{sync::Semaphore, time::timeout};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{accept::Visitor, site::Site};
use crate::game::net::peer::Peer;

/// For the caller to take the answer to its request.
const UPGRADE_TIME: Duration = Duration::from_secs(10);

/// This many at once are told that there is no place. Any more are dropped.
static TURNING_AWAY: Semaphore = Semaphore::const_new(256);

pub(super) async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
) -> Result<Response, (StatusCode, &'static str)> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|_| (StatusCode::BAD_REQUEST, "This takes only a WebSocket.\n"))?;
    let lists = request.headers().get_all("x-forwarded-for");
    // Bytes that are no text must not hide the entry that a proxy has put after them.
    let lists: Vec<_> = lists.iter().map(|it| String::from_utf8_lossy(it.as_bytes())).collect();
    let peer = Peer::Remote(
        site.proxies.caller(visitor.socket, lists.iter().flat_map(|it| it.split(','))),
    );

    let upgrading = hyper::upgrade::on(request);
    tokio::spawn(async move {
        let Ok(Ok(socket)) = timeout(UPGRADE_TIME, upgrading).await else { return };
        let (socket, reception) = (TokioIo::new(socket), &site.reception);
        match reception.admit(peer) {
            Some(place) => {
                reception.announce(peer, &place).serve_websocket(socket, site.key).await;
            }
            None => {
                if let Ok(_permit) = TURNING_AWAY.try_acquire() {
                    websocket::turn_away(socket, &reception.terms, Crowded.to_string()).await;
                }
            }
        }
    });
    Ok(response)
}
