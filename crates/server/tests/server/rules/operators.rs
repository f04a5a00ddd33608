use super::*;

#[test]
fn take_and_give_say_how_many_they_moved() {
    let mut game = Game::new();
    game.join("ada");
    assert_eq!(game.op("take ada law_rune 5")["taken"], 5);
    let reply = game.submit("take ada law_rune 99");
    game.step();
    assert_eq!(reply.try_recv().unwrap().words, "Only 15 of 99 taken: no more was held.");
    assert_eq!(game.op("give ada air_rune 4294967295")["given"], u32::MAX - 60);
}

#[test]
fn on_a_full_disk_nobody_is_told_of_a_save() {
    let kept = [
        "wait in the data folder",
        "The server is stopping while it cannot save. Your latest play is kept, and is saved when it starts again.",
    ];
    let lost = [
        "could not be saved: database or disk is full",
        "The server is stopping, and cannot save. Your latest play may be lost.",
    ];
    for (takes_no_file, [reply, farewell]) in [(false, kept), (true, lost)] {
        let mut game = Game::new();
        let ada = game.join("ada");
        game.disk.set_full(true);
        game.disk.set_damaged(takes_no_file);
        game.op("give ada law_rune 1");
        let warning = &game.op("give ada law_rune 1")["warning"];
        assert!(warning.as_str().unwrap().contains("not saved yet"));

        let (stop, later) = (game.submit("stop"), game.submit("players"));
        game.step();
        let stopped = farstep_server::game::ops::runner::shut_down(game.server());
        assert_eq!(stopped.is_err(), takes_no_file);
        game.replace_server();
        assert!(stop.try_recv().unwrap().words.contains(reply));
        assert_eq!(later.try_recv().unwrap().words, "error: the server has stopped");
        assert_eq!(game.expect(ada, "disconnected")["message"], farewell);
    }
}
