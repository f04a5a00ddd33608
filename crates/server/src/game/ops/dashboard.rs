//! A read-only page on the metrics address: each space with its players, the worlds, and the last hour.

use std::{
    collections::HashMap,
    io::Cursor,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::{
    Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderValue, StatusCode, header},
    response::{Html, IntoResponse},
    routing::get,
};
use bevy::prelude::*;
use farstep_shared::{
    game::{
        content::{Content, SharedContent},
        secret::Digest,
        spaces,
        world::Ground,
    },
    teleport::Registry,
};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};
use tokio::{sync::oneshot, task::spawn_blocking, time::timeout};
use tower_http::set_header::SetResponseHeaderLayer;

use super::{
    land_map,
    metrics::Metrics,
    trends,
    who::{self, Whereabouts},
};
use crate::game::{
    play::step::{GameSystems, between_snapshots},
    realm::worlds::Worlds,
};

const MAP_SIZE: u32 = 768;
/// However many are looking, the simulation answers twice a second at most.
const SNAPSHOTS_PER_LOOK: u32 = 5;
const PATIENCE: Duration = Duration::from_secs(3);
/// The page runs its own script and nothing else, whatever a name holds.
const POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

#[derive(Resource, Clone)]
pub(super) struct Dashboard {
    metrics: Metrics,
    content: SharedContent,
    waiting: Arc<Mutex<Vec<oneshot::Sender<Arc<Look>>>>>,
    /// The PNGs of one edition of the content, by space.
    maps: Arc<Mutex<(Digest, HashMap<String, Bytes>)>>,
}

/// What only the simulation knows.
struct Look {
    players: Vec<Whereabouts>,
    world: Value,
    worlds: Value,
}

impl Dashboard {
    pub fn install(app: &mut App) -> Self {
        let (metrics, content) =
            (app.world().resource::<Metrics>(), app.world().resource::<SharedContent>());
        let dashboard = Self {
            metrics: metrics.clone(),
            content: content.clone(),
            waiting: default(),
            maps: default(),
        };
        let look = look.run_if(between_snapshots(SNAPSHOTS_PER_LOOK));
        app.insert_resource(dashboard.clone())
            .add_systems(FixedUpdate, look.in_set(GameSystems::Publish));
        dashboard
    }

    pub fn routes(self) -> Router {
        let file = |kind: &'static str, text: &'static str| {
            get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
        };
        let set =
            |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
        Router::new()
            .route("/", get(Html(include_str!("../../../dashboard/index.html"))))
            .route(
                "/dashboard.css",
                file("text/css", include_str!("../../../dashboard/dashboard.css")),
            )
            .route(
                "/dashboard.js",
                file("text/javascript", include_str!("../../../dashboard/dashboard.js")),
            )
            .route("/state.json", get(state))
            .route("/maps/{space}", get(map))
            .route_layer(set(header::CONTENT_SECURITY_POLICY, POLICY))
            .route_layer(set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .route_layer(set(header::CACHE_CONTROL, "no-store"))
            .with_state(self)
    }
}

fn look(world: &World) {
    let waiting = &world.resource::<Dashboard>().waiting;
    let waiting = std::mem::take(&mut *waiting.lock().unwrap_or_else(PoisonError::into_inner));
    if !waiting.is_empty() {
        let cards: Vec<_> =
            world.get_resource::<Worlds>().into_iter().flat_map(Worlds::cards).cloned().collect();
        let here = world.resource::<Registry>().world();
        let worlds = farstep_shared::game::realm::list(&cards, here).fields()["worlds"].clone();
        let look = Arc::new(Look { players: who::everyone(world), world: json!(here), worlds });
        waiting.into_iter().for_each(|it| _ = it.send(look.clone()));
    }
}

async fn state(
    State(dashboard): State<Dashboard>,
) -> Result<impl IntoResponse, (StatusCode, &'static str)> {
    let (sender, look) = oneshot::channel();
    {
        let mut waiting = dashboard.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.retain(|it| !it.is_closed());
        waiting.push(sender);
    }
    let Ok(Ok(look)) = timeout(PATIENCE, look).await else {
        return Err((StatusCode::SERVICE_UNAVAILABLE, "the simulation does not answer\n"));
    };
    let content = dashboard.content.content();
    let state = json!({
        "world": look.world, "worlds": look.worlds, "players": look.players,
        "edition": content.edition.digest.to_string(),
        "spaces": content.grounds.iter().map(|ground| describe(&content, ground)).collect::<Vec<_>>(),
        "period_seconds": trends::PERIOD.as_secs(), "samples": dashboard.metrics.last_hour(),
    });
    Ok(([(header::CONTENT_TYPE, "application/json")], state.to_string()))
}

fn describe(content: &Content, ground: &Ground) -> Value {
    let (space, area) = (&ground.space, ground.land.landscape().map_area());
    let places = content
        .catalogue
        .places_in(space)
        .map(|it| json!({ "name": it.name, "x": it.centre.x, "z": it.centre.y }));
    let name =
        if space.is_main() { "The island".into() } else { content.catalogue.space_name(&space.id) };
    json!({
        "id": spaces::word(space), "name": name, "places": places.collect::<Vec<_>>(),
        "area": { "x": area.min.x, "z": area.min.y, "size": area.width() },
    })
}

async fn map(
    State(dashboard): State<Dashboard>,
    Path(space): Path<String>,
) -> Result<impl IntoResponse, StatusCode> {
    let draw = move || {
        let content = dashboard.content.content();
        let ground = content.grounds.iter().find(|it| spaces::word(&it.space) == space)?;
        // The lock is held while it draws, so that a crowd of requests takes one core, once.
        let (edition, maps) = &mut *dashboard.maps.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(edition, content.edition.digest) != content.edition.digest {
            maps.clear();
        }
        if !maps.contains_key(&space) {
            let (mut picture, mut png) =
                (RgbImage::new(MAP_SIZE, MAP_SIZE), Cursor::new(Vec::new()));
            land_map::paint(ground, &mut picture);
            picture.write_to(&mut png, ImageFormat::Png).ok()?;
            maps.insert(space.clone(), png.into_inner().into());
        }
        maps.get(&space).cloned()
    };
    let png = spawn_blocking(draw).await.ok().flatten().ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "image/png")], png))
}
