//! Newcomers who do what the game advises, and nothing else. No operator helps.

use farstep_shared::game::{advice::Goal, content::Source, sheet::QuestStage};

use super::{
    pilot::{Pilot, advice},
    *,
};

/// In minutes from the start.
#[derive(Debug, Default)]
struct Milestones {
    magic_40: Option<f32>,
    undercroft: Option<f32>,
    skyreach: Option<f32>,
    /// On the way down.
    magic: Option<Level>,
}

fn play_to_the_end(game: &mut Game, pilots: &mut [Pilot]) -> Milestones {
    let (mut passed, first) = (Milestones::default(), pilots[0].player);
    while pilots.iter().any(|pilot| !pilot.is_done) {
        pilots.iter_mut().for_each(|pilot| pilot.play(game));
        game.step_unwatched();
        for &Pilot { player, .. } in pilots.iter() {
            assert!(!game.get::<Health>(player).is_dead(), "one fell at {}", game.place_of(player));
        }
        if game.now().subsec_millis() != 0 {
            continue;
        }
        let (minutes, magic) =
            (game.now().as_secs_f32() / 60.0, game.get::<Sheet>(first).level("magic"));
        if magic >= Level(40) {
            passed.magic_40.get_or_insert(minutes);
        }
        match game.space_of(first).as_str() {
            "undercroft" => {
                _ = (passed.undercroft.get_or_insert(minutes), passed.magic.get_or_insert(magic))
            }
            "skyreach" => _ = passed.skyreach.get_or_insert(minutes),
            _ => (),
        }
        let limit = passed.undercroft.map_or(60.0, |it| it + 25.0);
        for &Pilot { player, .. } in pilots.iter().filter(|_| minutes > limit) {
            let (place, next) = (game.place_of(player), advice(game, player));
            assert_eq!(next, None, "still at {place}, at {magic:?}, with {passed:?}");
        }
    }
    println!("{passed:?}");
    for pilot in pilots {
        let sheet = game.get::<Sheet>(pilot.player);
        assert!(CONTENT.catalogue.quests.keys().all(|id| sheet.quests[id] == QuestStage::Done));
        assert!(
            ["fur_cloak", "regents_crown", "dawn_amulet"]
                .iter()
                .all(|it| sheet.equipped.contains(*it))
        );
    }
    passed
}

#[test]
fn the_games_advice_leads_to_magic_58_within_an_hour_and_then_alone_to_skyreach() {
    let mut game = Game::start(&[], Source::BuiltIn, 7);
    let ada = game.join("ada");

    let passed = play_to_the_end(&mut game, &mut [Pilot::new(ada)]);

    assert!((12.0..18.0).contains(&passed.magic_40.unwrap()), "{passed:?}");
    assert_eq!((passed.magic, game.space_of(ada).as_str()), (Some(Level(58)), "skyreach"));
}

#[test]
fn the_games_advice_leads_a_party_of_two_to_skyreach_before_magic_58() {
    let mut game = Game::start(&[], Source::BuiltIn, 8);
    let party = ["ada", "bob"].map(|name| game.join(name));
    game.form_party(&party);
    let mut pilots = party.map(Pilot::new);
    (pilots[0].fellow, pilots[1].fellow) = (Some(party[1]), Some(party[0]));

    let passed = play_to_the_end(&mut game, &mut pilots);

    assert!((Level(50)..Level(54)).contains(&passed.magic.unwrap()), "{passed:?}");
    assert!(passed.skyreach.is_some());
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
