use bevy::prelude::*;
use farstep_server::game::embed::Settings;
use farstep_shared::game::content::{Content, Source};

/// What the player brings to every session.
#[derive(Resource, Clone)]
pub struct Profile {
    /// Keys, known servers, preferences and the embedded server's save.
    pub data: std::path::PathBuf,
    /// For an embedded server, and to save fetching the files that another server shares with it.
    pub content: Content,
    pub source: Source,
    pub settings: Settings,
}
