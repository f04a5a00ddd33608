//! A player who does what the game advises and steps out of what it shows on the ground, at a person's pace.

use std::{f32::consts::TAU, time::Duration};

use farstep_server::game::play::parties::Parties;
use farstep_shared::{
    game::{
        advice::{Advice, Adviser, Goal, Leg},
        blink::{BLINK, Blink},
        blows::Warning,
        catalogue::Monster,
        world::{Ground, RUN_SPEED, walk_towards},
    },
    teleport::{Cooldowns, Registry, Space},
};

use super::*;

/// A person takes this long to read, choose and click.
const THINKING: Duration = Duration::from_secs(1);
/// And this long to answer a warning.
const REACTION: Duration = Duration::from_millis(350);
/// How far outside a ring they make for, in metres.
const BERTH: f32 = 0.45;
/// They start no fight with less of their health than this.
const RESTED: f32 = 0.85;

pub fn advice(game: &mut Game, player: Player) -> Option<Advice> {
    let (sheet, space, here) =
        (game.get(player), game.get(player), game.get::<Transform>(player).translation);
    let name = game.name(player).key();
    let server = game.server();
    let is_in_a_party =
        server.resource::<Parties>().of(&name).is_some_and(|it| it.1.members.len() > 1);
    let (catalogue, grounds, registry) =
        (&CONTENT.catalogue, &CONTENT.grounds, server.resource::<Registry>());
    Adviser { sheet: &sheet, space: &space, here, is_in_a_party, catalogue, registry, grounds }
        .advice()
}

pub struct Pilot {
    pub player: Player,
    /// They wait for this one at each gate of a private copy.
    pub fellow: Option<Player>,
    pub is_done: bool,
    next_thought: Duration,
    /// The warning underfoot, and when it will have been answered.
    noticed: Option<(Warning, Duration)>,
}

impl Pilot {
    pub fn new(player: Player) -> Self {
        Self { player, fellow: None, is_done: false, next_thought: default(), noticed: None }
    }

    /// For one step.
    pub fn play(&mut self, game: &mut Game) {
        if self.is_free_to_think(game) && !self.fights_back(game) {
            match advice(game, self.player) {
                Some(advice) => self.follow(game, advice),
                None => self.is_done = true,
            }
        }
    }

    /// For one step, against the nearest monster.
    pub fn fight(&mut self, game: &mut Game) {
        if self.is_free_to_think(game) {
            self.strike(game);
        }
    }

    fn is_free_to_think(&mut self, game: &mut Game) -> bool {
        let is_free = game.phase(self.player).is_none()
            && !self.dodges(game)
            && game.now() >= self.next_thought;
        if is_free {
            self.next_thought = game.now() + THINKING;
        }
        is_free
    }

    fn here(&self, game: &mut Game) -> (Vec3, &'static Ground) {
        (
            game.get::<Transform>(self.player).translation,
            CONTENT.grounds.of(&game.get::<Space>(self.player)),
        )
    }

    /// As its own client is shown them.
    fn monsters(&self, game: &mut Game) -> Vec<(&'static Monster, Body)> {
        let world = game.world(self.player);
        let mut things = world.query::<(&Identity, &Body)>();
        let monsters = things.iter(world).filter_map(|(identity, body)| match identity {
            Identity::Monster(kind, _) if !body.health.is_dead() => {
                Some((&CONTENT.catalogue.monsters[kind], *body))
            }
            _ => None,
        });
        monsters.collect()
    }

    fn dodges(&mut self, game: &mut Game) -> bool {
        let (here, ground) = self.here(game);
        let mut warnings = self.monsters(game).into_iter().filter_map(|(kind, body)| {
            body.warning.map(|warning| (warning, &kind.blows[usize::from(warning.blow)], kind))
        });
        let Some((warning, blow, kind)) =
            warnings.find(|(it, blow, _)| it.centre.distance(here) < blow.radius + BERTH / 2.0)
        else {
            self.noticed = None;
            return false;
        };
        self.noticed.take_if(|(known, _)| *known != warning);
        if self.noticed.get_or_insert((warning, game.now() + REACTION)).1 != game.now() {
            return true;
        }
        let run = RUN_SPEED * (blow.warning - REACTION - 4 * STEP).as_secs_f32();
        let has_blink = game.get::<Cooldowns>(self.player).remaining(&BLINK).is_zero()
            && game.get::<Afflictions>(self.player).teleblock.is_zero();
        // A monster that is led too far from its camp goes back, and heals.
        let camp = kind
            .camps
            .iter()
            .map(|it| it.centre)
            .min_by_key(|it| it.distance(here).to_bits())
            .unwrap();
        let ways_out = |metres: f32| {
            let ways = (0..24_u8).map(move |turn| Vec2::from_angle(TAU * f32::from(turn) / 24.0));
            let ends = ways.map(move |way| walk_towards(ground, here, here.xz() + way * metres));
            ends.filter(|end| end.distance(warning.centre) > blow.radius + BERTH)
                .min_by_key(|end| end.distance(camp).to_bits())
        };
        let nearest_first =
            |most: f32| (1..=(2.0 * most) as u8).flat_map(|it| ways_out(f32::from(it) / 2.0));
        let (verb, end) = match nearest_first(run).next() {
            None if has_blink => ("blink", nearest_first(Blink::RANGE).next()),
            end => ("walk", end),
        };
        if let Some(end) = end {
            game.say(self.player, &format!("{verb} {} {}", end.x, end.z));
        }
        self.next_thought = game.now() + blow.warning - REACTION;
        true
    }

    fn strike(&self, game: &mut Game) {
        let is_ready = game.get::<Afflictions>(self.player).fireball < THINKING;
        game.say(self.player, if is_ready { "fireball" } else { "attack" });
    }

    fn fights_back(&self, game: &mut Game) -> bool {
        let (here, ground) = self.here(game);
        let is_a_foe = |(_, body): &(_, Body)| {
            let range = if body.health.current < body.health.full { 20.0 } else { 4.0 };
            body.position.distance(here) < range && !ground.is_parted(here, body.position)
        };
        let is_beset = game.get::<Afflictions>(self.player).in_combat()
            && self.monsters(game).iter().any(is_a_foe);
        let must_flee = ground.space.is_main() && game.get::<Health>(self.player).fraction() < 0.45;
        if must_flee {
            self.flee(game, here);
        } else if is_beset {
            self.strike(game);
        }
        is_beset || must_flee
    }

    fn walk(&self, game: &mut Game, to: Vec2) {
        game.say(self.player, &format!("walk {} {}", to.x, to.y));
    }

    /// Towards the nearest town, until no monster is near.
    fn flee(&self, game: &mut Game, here: Vec3) {
        let is_safe =
            self.monsters(game).iter().all(|(_, body)| body.position.distance(here) > 25.0);
        self.rest(game, if is_safe { Vec3::INFINITY } else { here });
    }

    /// Out of the camp's reach, if there is room for that.
    fn rest(&self, game: &mut Game, camp: Vec3) {
        let (here, ground) = self.here(game);
        let towns = CONTENT.catalogue.places_in(&ground.space).filter(|it| it.safe_radius > 0.0);
        match towns.min_by_key(|it| it.centre.distance(here.xz()).to_bits()) {
            Some(town) if camp.distance(here) < 26.0 => {
                self.walk(game, camp.xz().move_towards(town.centre, 30.0))
            }
            _ => game.say(self.player, "stop"),
        }
    }

    fn is_rested(game: &mut Game, player: Player) -> bool {
        game.get::<Health>(player).fraction() >= RESTED
    }

    fn has_company(&self, game: &mut Game) -> bool {
        let Some(fellow) = self.fellow else { return true };
        let [(here, ground), (there, far)] =
            [self.player, fellow].map(|it| Self::new(it).here(game));
        let room = |ground: &Ground, at: Vec3| {
            ground.land.floor_plan().and_then(|plan| plan.room_at(at.xz()))
        };
        let is_ahead =
            CONTENT.catalogue.is_private(&far.space) && room(far, there) != room(ground, here);
        is_ahead
            || (far.space == ground.space
                && there.distance(here) < 5.0
                && Self::is_rested(game, fellow))
    }

    fn follow(&self, game: &mut Game, Advice { goal, spot, leg }: Advice) {
        let (player, (here, _)) = (self.player, self.here(game));
        let is_a_hunt = matches!(goal, Goal::Gather(..) | Goal::Defeat(..) | Goal::Train(..));
        let is_a_delve =
            matches!(&goal, Goal::Defeat(_, kind) if CONTENT.catalogue.monsters[kind].once);
        let is_in_combat = game.get::<Afflictions>(player).in_combat();
        let near_enough = if is_a_hunt && leg.is_none() { 14.0 } else { 2.8 };
        let loot =
            in_sight(game, player, is_loot).into_iter().map(|(_, pile)| pile.position).next();
        if let Some(pile) = loot.filter(|it| it.distance(here) < 12.0) {
            return self.walk(game, pile.xz());
        }
        match (spot.filter(|it| it.xz().distance(here.xz()) > near_enough), leg, goal) {
            (_, None, _) if is_a_hunt && !Self::is_rested(game, player) => {
                self.rest(game, spot.unwrap())
            }
            (Some(spot), ..) => self.walk(game, spot.xz()),
            (_, Some(_), _) if is_in_combat => (),
            (_, Some(Leg::Gate(_)), _) if is_a_hunt && !Self::is_rested(game, player) => (),
            (_, Some(Leg::Gate(_)), _) if is_a_delve && !self.has_company(game) => (),
            (_, Some(Leg::Gate(gate)), _) => game.say(player, &format!("enter {gate}")),
            (_, Some(Leg::Station(station, to)), _) => {
                game.say(player, &format!("travel {} {to}", station.id))
            }
            (_, Some(Leg::Home), _) => game.say(player, "home"),
            (.., Goal::Wear(item)) => game.say(player, &format!("equip {item}")),
            (.., Goal::Meet(quest) | Goal::HandIn(quest)) => {
                game.say(player, &format!("talk {quest}"))
            }
            (.., Goal::Reach(..)) => (),
            (.., Goal::Gather(..) | Goal::Defeat(..) | Goal::Train(..)) => self.strike(game),
        }
    }
}
