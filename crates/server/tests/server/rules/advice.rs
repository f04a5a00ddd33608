//! A newcomer who does what the game advises, and nothing else. No operator helps.

use std::time::Duration;

use farstep_shared::{
    game::{
        advice::{Advice, Adviser, Goal, Leg},
        catalogue::Camp,
        content::Source,
        sheet::QuestStage,
    },
    teleport::{Registry, Space},
};

use super::*;

/// A person takes this long to read, choose and click.
const THINKING: Duration = Duration::from_secs(1);

fn advice(game: &mut Game, ada: Player) -> Option<Advice> {
    let (sheet, here) = (game.get::<Sheet>(ada), game.get::<Transform>(ada).translation);
    let registry = game.server().resource::<Registry>();
    Adviser { sheet: &sheet, space: &Space::MAIN, here, catalogue: &CONTENT.catalogue, registry }
        .advice()
}

fn walk(game: &mut Game, ada: Player, to: Vec3) {
    game.say(ada, &format!("walk {} {}", to.x, to.z));
    game.advance(4 * STEP);
    let look_up = game.now() + seconds(10.0);
    game.until("the walk", |game| !game.get::<Body>(ada).progress.walking || game.now() > look_up);
}

/// Opens with a fireball, as the tracker says to, and gathers what falls.
fn fight(game: &mut Game, ada: Player) {
    let Some((prey, _)) = in_sight(game, ada, is_live_monster).into_iter().next() else { return };
    game.say(ada, "fireball");
    let give_up = game.now() + seconds(25.0);
    game.until("the kill", |game| {
        game.now() > give_up
            || in_sight(game, ada, is_live_monster).iter().all(|(it, _)| *it != prey)
    });
    game.advance(THINKING);
    let here = game.place_of(ada);
    if let Some((_, pile)) =
        in_sight(game, ada, is_loot).first().filter(|it| it.1.position.xz().distance(here) < 18.0)
    {
        walk(game, ada, pile.position);
    }
}

/// The low-health warning says to get away, and to let the wounds heal.
fn rest(game: &mut Game, ada: Player) {
    let here = game.get::<Transform>(ada).translation;
    let town = CONTENT.catalogue.places.values().filter(|it| it.safe_radius > 0.0);
    let town = town.min_by_key(|it| it.centre.distance(here.xz()).to_bits()).unwrap().centre;
    let safety = here.xz().move_towards(town, 45.0);
    walk(game, ada, Vec3::new(safety.x, 0.0, safety.y));
    game.until("health", |game| game.get::<Health>(ada).fraction() > 0.9);
}

fn follow(game: &mut Game, ada: Player, Advice { goal, spot, leg }: Advice) {
    let is_a_hunt = matches!(goal, Goal::Gather(..) | Goal::Train(..)) && leg.is_none();
    let near_enough = if is_a_hunt { 2.0 * Camp::ROAMING_RADIUS } else { 3.5 };
    match (spot.filter(|it| it.xz().distance(game.place_of(ada)) > near_enough), leg, goal) {
        (Some(spot), ..) => walk(game, ada, spot),
        (_, Some(_), _) if game.get::<Afflictions>(ada).in_combat() => (),
        (_, Some(Leg::Station(station, to)), _) => {
            game.travel(ada, &format!("travel {} {to}", station.id))
        }
        (_, Some(Leg::Home), _) => {
            game.say(ada, "home");
            game.settle(ada);
        }
        (.., Goal::Wear(item)) => game.say(ada, &format!("equip {item}")),
        (.., Goal::Meet(quest) | Goal::HandIn(quest)) => game.say(ada, &format!("talk {quest}")),
        (.., Goal::Gather(..) | Goal::Train(..)) => fight(game, ada),
    }
}

#[test]
fn the_games_advice_leads_through_every_quest_to_magic_58_within_an_hour() {
    let mut game = Game::start(&[], Source::BuiltIn, 7);
    let ada = game.join("ada");
    let minutes = |game: &Game| game.now().as_secs_f32() / 60.0;
    let mut to_40 = None;

    while let Some(next) = advice(&mut game, ada) {
        assert!(
            minutes(&game) < 60.0,
            "still at {next:?}, with {:?}",
            game.get::<Sheet>(ada).skills
        );
        if game.get::<Health>(ada).is_low() {
            rest(&mut game, ada)
        } else {
            follow(&mut game, ada, next)
        }
        game.advance(THINKING);
        if game.get::<Sheet>(ada).level("magic") >= Level(40) {
            to_40.get_or_insert(minutes(&game));
        }
    }

    let sheet = game.get::<Sheet>(ada);
    println!("Magic 40 after {to_40:?} minutes, and 58 after {}", minutes(&game));
    assert!((12.0..18.0).contains(&to_40.unwrap()), "{to_40:?}");
    assert_eq!(sheet.level("magic"), Level(58));
    assert!(CONTENT.catalogue.quests.keys().all(|id| sheet.quests[id] == QuestStage::Done));
    assert!(sheet.equipped.contains("fur_cloak"));
    assert_eq!(game.outcomes("respawn"), [""; 0]);
}

#[test]
fn the_cloak_is_advised_beside_the_furrier_and_never_to_a_player_who_has_finished() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let furrier = CONTENT.catalogue.quests["furriers_order"].giver_stands.position.xz() + Vec2::Y;
    let goal_at = |game: &mut Game, place| {
        game.place(ada, place);
        advice(game, ada).map(|advice| advice.goal)
    };
    game.op("give ada fur_cloak 1");
    assert_eq!(goal_at(&mut game, furrier), Some(Goal::Wear("fur_cloak".into())));
    assert!(matches!(goal_at(&mut game, GROVE), Some(Goal::Meet(_))));

    game.op("skill ada magic 58");
    let character = game.character(ada).unwrap().id();
    let done = CONTENT.catalogue.quests.keys().map(|id| (id.clone(), QuestStage::Done));
    game.server().get_mut::<Sheet>(character).unwrap().quests.extend(done);
    assert_eq!([furrier, GROVE].map(|place| goal_at(&mut game, place)), [None, None]);
}
