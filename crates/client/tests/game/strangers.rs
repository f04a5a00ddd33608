//! The real client, on a server that others are abusing.

use std::{
    sync::{
        Barrier,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use crate::{
    harness::{HOME, point},
    programs::*,
    stranger::*,
};

#[test]
fn idlers_cannot_crowd_out_a_login() {
    let site = Site::new("--set limits.pending=2");
    let [oldest, _newer] = [(); 2].map(|()| Stranger::connect(&site.address));

    site.join("ada");

    assert_says(oldest.told(), "waiting to log in");
}

#[test]
fn an_honest_teleport_finishes_on_time_beside_a_flood_garbage_and_a_lurker() {
    let site = Site::new("--set home.cast=4s --set limits.login_time=5s");
    let mut ada = site.join("ada");
    let (address, arrived, ready) =
        (site.address.as_str(), AtomicBool::new(false), Barrier::new(4));
    // Each comes back whenever it is thrown out, and all give up after a bounded number of visits.
    let pester = |visit: fn(&str) -> Stranger, mischief: &mut dyn FnMut(&mut World)| {
        let first = visit(address);
        ready.wait();
        let visits = [first]
            .into_iter()
            .chain((0..200).take_while(|_| !arrived.load(Relaxed)).map(|_| visit(address)));
        visits.map(|stranger| stranger.told_while(&mut *mischief)).count()
    };

    thread::scope(|scope| {
        let floods =
            scope.spawn(|| pester(|address| Stranger::join(address, "flooder"), &mut flood));
        scope.spawn(|| {
            let mut rng = fastrand::Rng::with_seed(1);
            pester(|address| Stranger::join(address, "babbler"), &mut |world| {
                send_bytes(
                    world,
                    rng.usize(2..5),
                    (0..rng.usize(..200)).map(|_| rng.u8(..)).collect(),
                );
                send_bytes(world, 0, (0..rng.usize(..200)).map(|_| rng.u8(..)).collect());
            })
        });
        scope.spawn(|| pester(Stranger::connect, &mut |_| ()));
        ready.wait();

        ada.say("home");
        ada.expect("teleport_started");
        // The client's own clock has the black due at the move, so a late server shows as a long black.
        ada.expect("covered");
        let black = Instant::now();
        let landed = ada.expect("teleported");
        arrived.store(true, Relaxed);

        assert!(
            black.elapsed() < Duration::from_secs(2),
            "the server fell behind by {:?}",
            black.elapsed()
        );
        assert_eq!(point(&landed["position"]), HOME);
        assert!(floods.join().unwrap() > 1);
    });
}
