//! The Undercroft, which has a copy for each party.

use bevy::prelude::*;
use farstep_shared::{
    game::character::{Health, Identity},
    teleport::{CopyId, Space},
};

use super::*;

/// What a warden always drops.
pub const WARDENS_DROP: &str = "haven_tablet";

/// Whether it is one of the three that wait in the first rooms, and start no fight.
pub fn is_a_warden(identity: &Identity) -> bool {
    matches!(identity, Identity::Monster(kind, _) if kind.as_str() == "crypt_warden")
}

impl<C: ClientKind> Game<C> {
    /// Joins at the Undercroft's gate, with its quest done and the strength for its wardens.
    pub fn join_as_delver(&mut self, name: &str) -> Player {
        let player = self.join_at(name, arrival_of("undercroft_stair"));
        self.op(&format!("quest {name} keepers_errand"));
        self.op(&format!("skill {name} magic 90"));
        player
    }

    /// From the stair. Returns the copy that the player has come to.
    #[track_caller]
    pub fn go_down(&mut self, player: Player) -> CopyId {
        self.travel(player, "enter undercroft_gate");
        self.copy_of(player).expect("the gate leads into a copy")
    }

    pub fn copy_of(&mut self, player: Player) -> Option<CopyId> {
        self.get::<Space>(player).copy
    }

    /// Slays the ossuary's warden, with these players beside it, and waits for the fight to be over.
    pub fn slay_warden(&mut self, players: &[Player]) {
        self.strike_warden_down(players);
        self.advance(seconds(7.0));
    }

    /// Slays the ossuary's warden, and returns in the step of the last blow.
    pub fn strike_warden_down(&mut self, players: &[Player]) {
        let before = self.wardens(players[0]);
        players
            .iter()
            .for_each(|&player| self.place_in(player, "undercroft", Vec2::new(13.0, 21.0)));
        self.advance(seconds(0.5));
        self.say(players[0], "attack");
        self.until("the warden's fall", |game| game.wardens(players[0]) < before);
    }

    /// How many stand in the space that the player is in.
    pub fn wardens(&mut self, player: Player) -> usize {
        let own = self.get::<Space>(player);
        let count = |app: &mut App| {
            let mut things = app.world_mut().query::<(&Identity, &Space, &Health)>();
            let here = things
                .iter(app.world())
                .filter(|(_, space, health)| **space == own && !health.is_dead());
            here.filter(|(identity, ..)| is_a_warden(identity)).count()
        };
        // A world from which someone looks through the gate has a level of it too.
        self.servers().map(count).filter(|&it| it > 0).min().unwrap_or(0)
    }
}
