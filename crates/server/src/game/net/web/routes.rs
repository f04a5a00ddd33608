//! What the page's port answers.

use std::{path::Path, sync::Arc};

use axum::{
    Router,
    extract::{self, Request, State},
    http::{
        HeaderMap, HeaderValue, StatusCode,
        header::{
            ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE, HOST, IF_MODIFIED_SINCE,
            ORIGIN, VARY, X_CONTENT_TYPE_OPTIONS,
        },
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use bevy::prelude::warn_once;
use farstep_shared::game::net::websocket::SOCKET_PATH;
use tower_http::services::{ServeDir, ServeFile};

use super::{accept::BUFFER, origins, site::Site, socket};

/// What lies under these is named by its hash, so a browser need never ask again.
const IMMUTABLE: [&str; 2] = ["/assets/", "/content/"];

pub(super) fn router(site: Arc<Site>, root: &Path) -> Router {
    let index = ServeFile::new(root.join("index.html")).precompressed_br();
    let assets = ServeDir::new(root.join("assets"))
        .precompressed_br()
        .append_index_html_on_directories(false)
        .with_buf_chunk_size(BUFFER);
    Router::new()
        .route_service("/", index.clone())
        .route_service("/index.html", index)
        .nest_service("/assets", assets)
        .route("/server.json", get(describe))
        .route("/content/{digest}", get(content))
        .route(SOCKET_PATH, get(socket::upgrade))
        .fallback((StatusCode::NOT_FOUND, "There is no such page.\n"))
        .layer(middleware::from_fn_with_state(site.clone(), screen))
        .with_state(site)
}

/// Refuses other sites' pages, and says how long an answer keeps.
async fn screen(State(site): State<Arc<Site>>, mut request: Request, next: Next) -> Response {
    let origin = request.headers().get(ORIGIN).cloned();
    let host = host(request.headers());
    if let Some(origin) = origin.as_ref().map(|it| it.to_str().unwrap_or_default())
        && !site.origins.may_request(origin, host)
    {
        warn_once!(
            origin,
            "refused another site's page; if it is this server's, name it with --web-advertise"
        );
        return (StatusCode::FORBIDDEN, "This server takes only its own pages.\n").into_response();
    }
    // Going back to an older release gives the page an older time.
    request.headers_mut().remove(IF_MODIFIED_SINCE);
    let is_immutable = IMMUTABLE.iter().any(|prefix| request.uri().path().starts_with(prefix));

    let mut response = next.run(request).await;
    let keeps = is_immutable && response.status().is_success();
    let lifetime = if keeps { "public, max-age=31536000, immutable" } else { "no-store" };
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static(lifetime));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(VARY, HeaderValue::from_static("accept-encoding, origin"));
    headers.extend(origin.map(|origin| (ACCESS_CONTROL_ALLOW_ORIGIN, origin)));
    response
}

fn host(headers: &HeaderMap) -> &str {
    headers.get(HOST).and_then(|it| it.to_str().ok()).unwrap_or_default()
}

async fn describe(State(site): State<Arc<Site>>, headers: HeaderMap) -> impl IntoResponse {
    let offer = site.offer.describe(site.proxies.is_empty() && origins::is_local(host(&headers)));
    ([(CONTENT_TYPE, "application/json")], offer.to_string())
}

async fn content(
    State(site): State<Arc<Site>>,
    extract::Path(digest): extract::Path<String>,
) -> impl IntoResponse {
    let file = digest.parse().ok().and_then(|digest| site.content.content().edition.get(digest));
    file.ok_or(StatusCode::NOT_FOUND)
}
