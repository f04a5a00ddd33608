//! What a test can have its players do.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::FromClient;
use farstep_server::teleport::Owner;
use farstep_shared::{
    game::{
        console::Printer,
        content::{Content, SharedContent},
        headless_engine,
        name::PlayerName,
        protocol::orders::Order,
        secret::Secret,
    },
    teleport::protocol::TeleportClientMessage,
};
use serde_json::Value;

use super::{
    CONTENT, Client, ClientKind, FarEnd, Game, LinkConditions, PATIENCE, Player, REALM_CONTENT,
    ServerEntity,
};

impl<C: ClientKind> Game<C> {
    /// A client that has not connected. Clients of one name share their keys.
    pub fn client(&mut self, name: &str) -> Player {
        let content = if self.realm.is_some() { &REALM_CONTENT } else { &CONTENT };
        self.client_with(name, name, Content::clone(content))
    }

    pub fn client_with(&mut self, name: &str, data: &str, content: Content) -> Player {
        let mut app = App::new();
        app.add_plugins(headless_engine());
        self.client_in(app, name, data, content, |_| ())
    }

    /// `app` has an engine. The game's logic is added to it, and then whatever `more` adds.
    pub fn client_in(
        &mut self,
        mut app: App,
        name: &str,
        data: &str,
        content: Content,
        more: impl FnOnce(&mut App),
    ) -> Player {
        let (printer, output) = Printer::channel();
        let input = C::build(&mut app, self.folder.path().join(data), content, printer);
        more(&mut app);
        let (seat, name) = (self.stage.seat(app), name.parse().unwrap());
        self.clients.push(Client { seat, name, input, output, lines: Vec::new() });
        Player(self.clients.len() - 1)
    }

    /// Starts logging in. Returns the server's entity for the connection.
    pub fn connect(&mut self, player: Player, claim: Option<&str>) -> Entity {
        let (entity, link) = match &mut self.realm {
            Some(realm) => realm.lay_cable(player.0, None),
            None => self.stage.wire(self.clients[player.0].seat),
        };
        let name = self.name(player).clone();
        let shared_content = self.server().resource::<SharedContent>().clone();
        let far_end = FarEnd(ServerEntity { boot: *self.server().resource(), entity });
        let world = self.world(player);
        let connection =
            C::connect(world, link, shared_content, name, claim.map(Secret::from_code));
        world.entity_mut(connection).insert(far_end);
        entity
    }

    #[track_caller]
    pub fn join(&mut self, name: &str) -> Player {
        let player = self.client(name);
        self.rejoin(player);
        player
    }

    #[track_caller]
    pub fn rejoin(&mut self, player: Player) {
        self.forget_events(player);
        self.connect(player, None);
        self.expect(player, "joined");
    }

    /// Steps until the player is disconnected, and returns what it was told.
    #[track_caller]
    pub fn told(&mut self, player: Player) -> String {
        self.expect(player, "disconnected")["message"].as_str().unwrap().into()
    }

    /// Tries a login that must fail, and returns why.
    #[track_caller]
    pub fn turned_away(&mut self, player: Player, claim: Option<&str>) -> String {
        self.forget_events(player);
        self.connect(player, claim);
        self.told(player)
    }

    #[track_caller]
    pub fn join_at(&mut self, name: &str, place: Vec2) -> Player {
        let player = self.join(name);
        self.place(player, place);
        player
    }

    #[track_caller]
    pub fn place(&mut self, player: Player, place: Vec2) {
        self.op(&format!("place {} {} {}", self.name(player), place.x, place.y));
        self.settle(player);
        self.forget_events(player);
    }

    pub fn place_in(&mut self, player: Player, space: &str, place: Vec2) {
        self.op(&format!("place {} {} {} --space {space}", self.name(player), place.x, place.y));
        self.settle(player);
    }

    pub fn log_out(&mut self, player: Player) {
        C::log_out(self.world(player));
        self.world(player).flush();
    }

    pub fn disconnect(&mut self, player: Player) {
        self.stage.cut(self.clients[player.0].seat);
        if let Some(realm) = &mut self.realm {
            realm.pull_cables(player.0);
        }
    }

    pub fn name(&self, player: Player) -> &PlayerName {
        &self.clients[player.0].name
    }

    pub fn app(&mut self, player: Player) -> &mut App {
        self.stage.client(self.clients[player.0].seat)
    }

    pub fn world(&mut self, player: Player) -> &mut World {
        self.app(player).world_mut()
    }

    pub fn weather(&mut self, player: Player) -> &mut LinkConditions {
        self.stage.weather(self.clients[player.0].seat)
    }

    /// Types a line at the player's console. It is read in the client's next frame, and anything
    /// that it sends reaches the server in the step after that.
    pub fn say(&mut self, player: Player, line: &str) {
        self.clients[player.0].input.send(line.into()).unwrap();
    }

    /// Has an order to walk reach the server in its next step, as from a client that ignores its lock.
    pub fn force_walk(&mut self, player: Player, goal: Vec2) {
        let message =
            TeleportClientMessage::order(C::stamp(self.world(player)), &Order::Walk(vec![goal]));
        let client_id = self.get::<Owner>(player).0;
        self.server().write_message(FromClient { client_id, message });
    }

    /// Types a request, and steps to the very step in which the server starts it.
    #[track_caller]
    pub fn begin(&mut self, player: Player, line: &str) {
        self.say(player, line);
        self.until(line, |game| game.phase(player).is_some());
    }

    #[track_caller]
    pub fn refusal(&mut self, player: Player, line: &str) -> Value {
        self.forget_events(player);
        self.say(player, line);
        self.expect(player, "teleport_refused")
    }

    /// Types a line, and returns the words of the notice that answers it.
    #[track_caller]
    pub fn notice(&mut self, player: Player, line: &str) -> String {
        self.forget_events(player);
        self.say(player, line);
        self.expect(player, "notice")["message"].as_str().unwrap().into()
    }

    /// Types a request, and steps until its player stands at the other end.
    #[track_caller]
    pub fn travel(&mut self, player: Player, line: &str) {
        self.forget_events(player);
        self.say(player, line);
        self.expect(player, "teleported");
        self.settle(player);
    }

    /// Makes a `visit` or a `summon` offer, and steps until the other has been shown it.
    #[track_caller]
    pub fn offer(&mut self, from: Player, kind: &str, to: Player) {
        self.say(from, &format!("{kind} {}", self.name(to)));
        let shown = self.expect(to, "offer");
        assert_eq!([&shown["from"], &shown["kind"]], [self.name(from).as_str(), kind]);
    }

    /// The first invites each of the others, who accept. Steps until each has been told so.
    #[track_caller]
    pub fn form_party(&mut self, members: &[Player]) {
        let leader = self.name(members[0]).clone();
        for &member in &members[1..] {
            self.forget_events(member);
            self.say(members[0], &format!("invite {}", self.name(member)));
            assert_eq!(self.expect(member, "offer")["kind"], "party");
            let told = self.notice(member, &format!("accept {leader}"));
            assert!(told.starts_with("You are in a party with"), "{told}");
        }
        self.advance(Duration::from_millis(500));
        members.iter().for_each(|&member| _ = self.forget_events(member));
    }

    /// Steps until the client has printed this event, and drops those before it.
    #[track_caller]
    pub fn expect(&mut self, player: Player, event: &str) -> Value {
        self.expect_at(player, event).1
    }

    #[track_caller]
    pub fn expect_at(&mut self, player: Player, event: &str) -> (Duration, Value) {
        let deadline = self.now() + PATIENCE;
        loop {
            let lines = &mut self.clients[player.0].lines;
            if let Some(index) =
                lines.iter().position(|(_, line)| line["event"] == event || line["reply"] == event)
            {
                return lines.drain(..=index).next_back().unwrap();
            }
            assert!(self.stage.now() < deadline, "no {event} came, only {lines:?}");
            self.step();
        }
    }

    /// The names of the events that the client has printed and the test has not yet expected.
    pub fn events(&self, player: Player) -> Vec<&str> {
        self.clients[player.0].lines.iter().filter_map(|(_, line)| line["event"].as_str()).collect()
    }

    /// Returns them, with any replies.
    pub fn forget_events(&mut self, player: Player) -> Vec<Value> {
        self.clients[player.0].lines.drain(..).map(|(_, line)| line).collect()
    }
}
