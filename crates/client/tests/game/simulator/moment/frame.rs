//! What one client shows.

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::teleport::Presence;
use farstep_shared::{
    game::{character::Body, party::PartyView, sheet::Sheet},
    teleport::{Journey, JumpCount, Space, WorldId, protocol::Report},
};

use super::{Boot, ServerEntity};

#[derive(Clone, Default)]
pub struct Frame {
    pub name: &'static str,
    pub who: usize,
    /// False if it was frozen.
    pub ran: bool,
    /// The server's entity for its latest connection.
    pub connection: Option<ServerEntity>,
    /// It has changed to another world's connection, with no break.
    pub swapped: bool,
    /// Whether it gave up its old server, even if the new one hung up in the same frame.
    pub changed_server: bool,
    /// The lives that it has played since it logged in: one, and one more for each crossing.
    pub lives: Vec<ServerEntity>,
    pub connected: bool,
    /// It has a second connection, for a look or a crossing.
    pub has_standby: bool,
    /// Another world is being shown to it.
    pub is_looking: bool,
    /// That world has sent it who is there.
    pub glimpsed: bool,
    /// This and the next two are to that world what `connection`, `heard` and `figures` are to its own.
    pub far_connection: Option<ServerEntity>,
    pub far_heard: Duration,
    pub far_figures: Vec<Figure>,
    /// The world that it believes it is in.
    pub world: Option<WorldId>,
    /// It holds the cover down for its login.
    pub loading: bool,
    /// It is in control.
    pub playing: bool,
    /// Its connection has brought it every reliable message that the server sent up to this time, by the
    /// server's clock.
    pub heard: Duration,
    pub position: Option<Vec3>,
    pub space: Space,
    pub jumps: JumpCount,
    pub cover: f32,
    pub locked: bool,
    pub journey: Option<Journey>,
    pub arriving: bool,
    pub awaits_answer: bool,
    pub home_cooldown: Duration,
    pub journey_warm_points: usize,
    /// Counted only in the frame of a reveal.
    pub missing_cells: usize,
    /// The players that it draws, its own included.
    pub figures: Vec<Figure>,
    /// All that it draws in its own world, with an owner or not.
    pub companions: usize,
    /// How many teleports it has asked for.
    pub requests: usize,
    /// Its console events, each with its reason or route.
    pub events: Vec<String>,
    /// The lines of chat that it has shown.
    pub speech: Vec<String>,
    pub reports: Vec<Report>,
    pub sheets: Vec<Sheet>,
    /// The views of a party that it has been sent.
    pub party_views: Vec<PartyView>,
    /// The members that it shows, the leader first.
    pub party: Vec<usize>,
}

impl Frame {
    pub fn all_figures(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().chain(&self.far_figures)
    }

    /// Each other player whose position is news to it: with the server that has told of it, and a time by that server's
    /// clock before which nothing that it has just heard was sent.
    pub fn sightings<'a>(
        &'a self,
        before: &'a Self,
    ) -> impl Iterator<Item = (&'a Figure, Body, Option<Boot>, Duration)> {
        let sides = [
            (&self.figures, self.connection, before.heard.min(self.heard)),
            (&self.far_figures, self.far_connection, before.far_heard.min(self.far_heard)),
        ];
        sides.into_iter().flat_map(move |(figures, connection, since)| {
            figures.iter().filter(|it| it.who != self.who).filter_map(move |figure| {
                let known = before.all_figures().find(|it| it.entity == figure.entity);
                let known = known.and_then(|it| it.body).map(|it| it.position);
                let body = figure.body.filter(|it| known != Some(it.position))?;
                Some((figure, body, connection.map(|it| it.boot), since))
            })
        })
    }

    pub fn saw(&self, event: &str) -> bool {
        self.events.iter().any(|seen| seen.split(' ').next() == Some(event))
    }
}

#[derive(Clone)]
pub struct Figure {
    pub who: usize,
    pub entity: Entity,
    pub is_own: bool,
    pub space: Space,
    pub position: Vec3,
    /// `None` for a double that is finishing its vanish.
    pub body: Option<Body>,
    pub presence: Presence,
    pub has_private_state: bool,
    /// Each with where it stands, and how far it has vanished.
    pub companions: Vec<(Vec3, f32)>,
}
