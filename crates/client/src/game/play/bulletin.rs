//! Text that is too long for the log: a reply from the server's console, or the faults in the content.

use bevy::prelude::*;
use farstep_shared::game::protocol::Tone;

/// It is on screen for as long as it is a resource.
#[derive(Resource, Clone, Debug)]
pub struct Bulletin {
    pub title: String,
    pub text: String,
    pub tone: Tone,
}
