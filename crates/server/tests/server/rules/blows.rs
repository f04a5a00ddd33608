//! The blows that are shown on the ground first.

use farstep_shared::game::{blows::Warning, content::Source};

use super::{pilot::Pilot, *};

const VAULT: Vec2 = Vec2::new(33.0, 112.0);
const CELL: Vec2 = Vec2::new(11.0, 91.0);

/// A character of the monster's own level, beside its first camp. Returns the monster too.
fn meet(kind: &str, seed: u64) -> (Game, Player, Identity) {
    let (mut game, monster) =
        (Game::start(&[], Source::BuiltIn, seed), &CONTENT.catalogue.monsters[kind]);
    let (ada, camp) = (game.join("ada"), &monster.camps[0]);
    game.op(&format!("skill ada magic {}", monster.level.0));
    game.place_in(ada, farstep_shared::game::spaces::word(&camp.space), camp.centre.xz());
    game.until("the monster", |game| !in_sight(game, ada, is_live_monster).is_empty());
    let mut near =
        in_sight(&mut game, ada, is_live_monster).into_iter().map(|(identity, _)| identity);
    let foe =
        near.find(|it| matches!(it, Identity::Monster(own, _) if own.as_str() == kind)).unwrap();
    // It is to be a fight of one against one.
    let server = game.server();
    let mut monsters = server.query::<(Entity, &Identity)>();
    let others =
        monsters.iter(server).filter(|(_, it)| matches!(it, Identity::Monster(..)) && **it != foe);
    for other in others.map(|(entity, _)| entity).collect::<Vec<_>>() {
        server.despawn(other);
    }
    (game, ada, foe)
}

fn stands(game: &mut Game, foe: &Identity) -> bool {
    let server = game.server();
    server
        .query::<(&Identity, &Health)>()
        .iter(server)
        .any(|(it, health)| it == foe && !health.is_dead())
}

/// Whether the monster falls before the character is killed or banished.
fn wins(kind: &str, seed: u64, mut play: impl FnMut(&mut Game, &mut Pilot)) -> bool {
    let (mut game, ada, foe) = meet(kind, seed);
    let mut pilot = Pilot::new(ada);
    while stands(&mut game, &foe) && game.phase(ada).is_none() {
        assert!(game.now() < seconds(600.0), "the fight with {kind} has no end");
        play(&mut game, &mut pilot);
        game.step_unwatched();
    }
    !stands(&mut game, &foe)
}

#[test]
fn a_fight_at_the_right_level_is_lost_by_standing_still_and_won_by_dodging() {
    let monsters = CONTENT.catalogue.monsters.iter();
    let fair = monsters.filter(|(id, it)| {
        it.level >= Level(31) && !it.blows.is_empty() && id.as_str() != "cell_shade"
    });
    let kinds: Vec<_> = fair.map(|(id, _)| id.as_str()).collect();
    assert_eq!(kinds.len(), 9);
    for (kind, seed) in kinds.into_iter().zip(0..) {
        let stand_and_cast = |game: &mut Game, pilot: &mut Pilot| {
            if game.now().subsec_millis() == 0 {
                game.say(pilot.player, "fireball");
            }
        };
        assert!(!wins(kind, seed, stand_and_cast), "{kind} was beaten by standing still");
        assert!(
            wins(kind, seed, |game, pilot| pilot.fight(game)),
            "{kind} was not beaten by dodging"
        );
    }
}

fn warning(game: &mut Game, player: Player) -> Option<Warning> {
    in_sight(game, player, is_live_monster).into_iter().find_map(|(_, body)| body.warning)
}

#[test]
fn a_blow_is_shown_for_its_whole_warning_and_spares_a_passer_by() {
    let (mut game, ada, _) = meet("cinder_brute", 1);
    let bob =
        game.join_at("bob", CONTENT.catalogue.monsters["cinder_brute"].camps[0].centre.xz() + 30.0);
    game.say(ada, "attack");
    game.until("a warning", |game| warning(game, ada).is_some());
    let (shown_at, health, centre) =
        (game.now(), game.get::<Health>(ada).current, warning(&mut game, ada).unwrap().centre);
    let character = game.character(bob).unwrap().id();
    game.server().get_mut::<Transform>(character).unwrap().translation = centre;

    game.until("the blow", |game| game.get::<Health>(ada).current < health - 1);

    assert!(game.now() - shown_at >= seconds(1.2) - 3 * STEP);
    assert!(
        (18..=19).contains(&(health - game.get::<Health>(ada).current)),
        "with one plain blow at most"
    );
    assert_eq!(game.get::<Health>(bob), Health::new(30));
}

#[test]
fn the_banished_stay_in_their_copy_and_a_friends_summons_brings_them_back() {
    let mut game = Game::new();
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_as_delver(name));
    game.form_party(&[ada, bob]);
    for (player, name, place) in [(bob, "bob", VAULT + Vec2::new(12.0, 10.0)), (ada, "ada", VAULT)]
    {
        game.op(&format!("give {name} warden_seal 3"));
        game.place_in(player, "undercroft", place);
    }
    let regent =
        |game: &mut Game| in_sight(game, bob, |_, body| body.health.full > 500)[0].1.health;
    game.say(ada, "attack");
    game.until("the banishment", |game| game.place_of(ada).distance(CELL) < 1.0);
    game.settle(ada);
    assert_eq!(
        (game.copy_of(ada), game.get::<Afflictions>(ada).teleblock),
        (game.copy_of(bob), default())
    );
    let wounds = regent(&mut game);

    game.say(bob, "attack");
    game.until("bob's fight", |game| game.get::<Afflictions>(bob).in_combat());
    game.offer(bob, "summon", ada);
    game.travel(ada, "accept bob");

    assert!(game.place_of(ada).distance(VAULT) < 20.0 && game.copy_of(ada) == game.copy_of(bob));
    assert!(regent(&mut game).current <= wounds.current && wounds.current < wounds.full);
}

#[test]
fn nothing_strikes_through_a_wall() {
    let (mut game, ada, _) = meet("hollow_regent", 2);
    game.say(ada, "attack");
    game.until("a warning", |game| warning(game, ada).is_some());
    let character = game.character(ada).unwrap().id();
    game.server().get_mut::<Transform>(character).unwrap().translation =
        Vec3::new(13.0, 0.0, 105.0);
    let health = game.get::<Health>(ada).current;
    game.advance(seconds(8.0));
    assert!(game.get::<Health>(ada).current >= health && !game.get::<Afflictions>(ada).in_combat());
}

#[test]
fn a_blow_never_shortens_a_teleblock() {
    let (mut game, ada, _) = meet("hollow_regent", 3);
    game.op("skill ada magic 99");
    game.op("teleblock ada 1h");
    game.say(ada, "attack");
    let blows = &CONTENT.catalogue.monsters["hollow_regent"].blows;
    let binding = blows.iter().position(|it| !it.teleblock.is_zero()).unwrap() as u8;
    let is_binding = |game: &mut Game| warning(game, ada).is_some_and(|it| it.blow == binding);
    game.until("the blow that binds", is_binding);
    let health = game.get::<Health>(ada).current;
    game.until("its landing", |game| game.get::<Health>(ada).current < health);
    assert!(game.get::<Afflictions>(ada).teleblock > seconds(3000.0));
}
