//! What a test can find out, on either side.

use bevy::prelude::*;
use farstep_server::{game::play::roster::Roster, teleport::Owner};
use farstep_shared::{
    game::{name::PlayerName, sheet::Sheet, spaces},
    teleport::{Journey, Phase, Space},
};
use serde_json::Value;

use super::{ClientKind, Game, Player, STEP, point};

fn find<'a>(server: &'a App, name: &PlayerName) -> Option<EntityRef<'a>> {
    Some(server.world().entity(server.world().get_resource::<Roster>()?.get(name)?))
}

pub(super) fn is_played(server: &App, name: &PlayerName) -> bool {
    find(server, name).is_some_and(|character| character.contains::<Owner>())
}

impl<C: ClientKind> Game<C> {
    /// The client's `status`, without a step passing.
    pub fn view(&mut self, player: Player) -> Value {
        C::status(self.world(player))
    }

    /// Steps until the player stands normally, with a clear view and free input, on both sides.
    #[track_caller]
    pub fn settle(&mut self, player: Player) {
        let delay = self.weather(player).delay;
        self.advance(2 * (STEP + delay));
        self.until("the player to stand normally", |game| {
            game.phase(player).is_none() && C::is_at_rest(game.world(player))
        });
    }

    /// In a realm, wherever it is being played, or else wherever it is.
    pub fn character(&mut self, player: Player) -> Option<EntityRef<'_>> {
        let worlds =
            self.realm.iter().flat_map(|realm| &realm.hosts).filter_map(|it| it.app.as_ref());
        let name = &self.clients[player.0].name;
        let found = worlds.chain([&self.stage.server]).filter_map(|app| find(app, name));
        found.min_by_key(|character| !character.contains::<Owner>())
    }

    #[track_caller]
    pub fn get<T: Component + Clone>(&mut self, player: Player) -> T {
        self.character(player).expect("the character is in the world").get::<T>().unwrap().clone()
    }

    pub fn phase(&mut self, player: Player) -> Option<Phase> {
        self.character(player)?.get::<Journey>().map(Journey::phase)
    }

    #[track_caller]
    pub fn place_of(&mut self, player: Player) -> Vec2 {
        self.get::<Transform>(player).translation.xz()
    }

    /// As consoles call it.
    #[track_caller]
    pub fn space_of(&mut self, player: Player) -> String {
        spaces::word(&self.get::<Space>(player)).into()
    }

    #[track_caller]
    pub fn count(&mut self, player: Player, item: &str) -> u32 {
        self.get::<Sheet>(player).count(item)
    }

    /// The server and the player's own client both have the character here.
    #[track_caller]
    pub fn assert_at(&mut self, player: Player, place: Vec2) {
        for (side, found) in
            [("server", self.place_of(player)), ("client", point(&self.view(player)["position"]))]
        {
            assert!(
                found.distance(place) < 0.05,
                "the {side} has {} at {found}, not {place}",
                self.name(player)
            );
        }
    }

    /// The outcomes that the server has logged for a route.
    pub fn outcomes(&self, route: &str) -> Vec<&str> {
        let of_route = self
            .journal
            .iter()
            .filter(|(_, event)| event["event"] == "teleport" && event["route"] == route);
        of_route.filter_map(|(_, event)| event["outcome"].as_str()).collect()
    }
}
