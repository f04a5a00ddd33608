use bevy::prelude::*;
use farstep_server::game::embed::Settings;
use farstep_shared::game::content::{Content, Source};

/// What the player brings to every session.
#[derive(Resource, Clone)]
pub struct Profile {
    /// Keys, known servers, preferences and the embedded server's save.
    pub data: std::path::PathBuf,
    /// Its terrain and props are what this client draws. The rest is for an embedded server.
    pub content: Content,
    pub source: Source,
    pub settings: Settings,
}
