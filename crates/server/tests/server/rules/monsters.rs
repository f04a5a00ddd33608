use std::time::Duration;

use cpu_time::ThreadTime;

use super::*;

/// The processor time of the steps in which so many monsters are replaced by their edited kind.
fn time_to_replace(count: usize) -> Duration {
    let (mut game, write) = Game::editable(&[]);
    let camps = "{ x = 300, z = 300, count = 20 },".repeat(count / 20);
    let edit = |health: u32| {
        let text = format!("name = 'Rat'\nmodel = 'wolf'\nhealth = {health}\ncamps = [{camps}]");
        write("monsters/rat.toml", &text);
    };
    let rats = |game: &mut Game, full: u16| {
        let world = game.server();
        world.query::<&Health>().iter(world).filter(|health| health.full == full).count()
    };
    edit(901);
    game.op("reload");
    game.advance(seconds(0.5));
    assert_eq!(rats(&mut game, 901), count);

    edit(902);
    let start = ThreadTime::now();
    game.op("reload");
    game.advance(seconds(0.5));
    let time = start.elapsed();
    assert_eq!((rats(&mut game, 901), rats(&mut game, 902)), (0, count));
    time
}

#[test]
fn replacing_an_edited_kind_takes_time_in_proportion_to_its_numbers() {
    let [few, many] = [2000, 20_000].map(time_to_replace);
    assert!(many < 20 * few, "{few:?} for 2,000 and {many:?} for 20,000");
}
