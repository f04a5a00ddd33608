//! What the client asks of its speakers. The mixer has tests of its own.

use farstep_client::{
    game::view::{Cue, Footing, RouteStyle, Soundscape},
    teleport::Transition,
};
use farstep_shared::game::world::Biome;

use crate::{harness::*, theatre::Theatre};

fn gain(theatre: &mut Theatre, cue: Cue) -> f32 {
    theatre.client().resource::<Soundscape>().loops().filter(|it| it.0 == cue).map(|it| it.1).sum()
}

#[test]
fn a_casts_loop_ends_with_the_cast_however_that_ends() {
    let endings: [fn(&mut Game, Player); 4] = [
        |game, ada| game.say(ada, "stop"),
        |game, ada| game.say(ada, "walk 18 12"),
        |game, _| _ = game.op("kill ada"),
        |game, _| _ = game.op("kick ada"),
    ];
    let mut theatre = Theatre::unlit(&["home.cast=10s"]);
    let ada = theatre.ada;
    for end in endings {
        theatre.settle(ada);
        theatre.say(ada, "home");
        theatre.advance(seconds(0.5));
        assert_eq!(gain(&mut theatre, Cue::Cast(RouteStyle::Home)), 1.0);
        end(&mut theatre, ada);
        theatre.advance(seconds(0.5));
        assert_eq!(gain(&mut theatre, Cue::Cast(RouteStyle::Home)), 0.0);
    }
}

#[test]
fn a_spell_departs_and_arrives_once_and_the_ambience_changes_under_the_cover() {
    let mut theatre = Theatre::unlit(&[
        "spell.flight=1s",
        "transition.fade_out=300ms",
        "transition.fade_in=300ms",
    ]);
    let ada = theatre.ada;
    assert!(
        gain(&mut theatre, Cue::GateHum) > 0.0
            && gain(&mut theatre, Cue::Ambience(Biome::Aurora)) > 0.0
    );

    theatre.say(ada, "cast tidewatch");
    let mut strokes = Vec::new();
    for _ in 0..80 {
        theatre.step();
        strokes.extend(theatre.client().resource::<Soundscape>().strokes());
        let around = [Biome::Meadow, Biome::Coast].map(|it| gain(&mut theatre, Cue::Ambience(it)));
        let open = 1.0 - theatre.client().resource::<Transition>().cover();
        assert!((around[0] + around[1] - open).abs() < 0.03, "{around:?} with {open} of the view");
    }
    strokes.retain(|it| matches!(it, Cue::Departure(_) | Cue::Arrival(_)));
    assert_eq!(strokes, [Cue::Departure(RouteStyle::Spell), Cue::Arrival(RouteStyle::Spell)]);
    let loops: Vec<_> = theatre.client().resource::<Soundscape>().loops().map(|it| it.0).collect();
    assert_eq!(loops, [Cue::Ambience(Biome::Coast), Cue::Hearth]);
}

#[test]
fn a_towns_paving_sounds_as_it_looks() {
    let mut theatre = Theatre::unlit(&[]);
    let ada = theatre.ada;
    for (town, footing) in [("tidewatch", Footing::Planks), ("emberfall", Footing::Stone)] {
        let centre = arrival_of(town);
        theatre.place(ada, centre);
        theatre.say(ada, &format!("walk {} {}", centre.x + 3.0, centre.y));
        let mut steps = Vec::new();
        for _ in 0..30 {
            theatre.step();
            let strokes = theatre.client().resource::<Soundscape>().strokes();
            steps.extend(strokes.filter(|it| matches!(it, Cue::Step(_))));
        }
        assert!(steps.contains(&Cue::Step(footing)), "{town}: {steps:?}");
    }
}
