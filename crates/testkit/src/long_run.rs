//! Runs a simulator on every core, for `scripts/simulate`.

use std::{
    panic::{self, RefUnwindSafe},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
};

/// A run stops at this many.
const MOST_FAILURES: usize = 8;

/// Runs seeds from `FARSTEP_SEED` or a random one, until `run` returns a count of `FARSTEP_COUNT`, or else of
/// `usual`. It fails if any seed panics.
pub fn until(usual: u64, run: impl Fn(u64) -> u64 + Sync + RefUnwindSafe) {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    // Seeds that have been run before can only find what has been mended already.
    let first = setting("FARSTEP_SEED", fastrand::u64(..1_000_000_000_000));
    let goal = setting("FARSTEP_COUNT", usual);
    println!("Starting at seed {first}");
    let (next, count, failed) = (AtomicU64::new(first), AtomicU64::new(0), Mutex::new(Vec::new()));
    let work = || loop {
        let seed = next.fetch_add(1, Relaxed);
        match panic::catch_unwind(|| run(seed)) {
            Ok(so_far) => _ = count.fetch_max(so_far, Relaxed),
            Err(_) => failed.lock().unwrap().push(seed),
        }
        if goal <= 1 || count.load(Relaxed) >= goal || failed.lock().unwrap().len() >= MOST_FAILURES
        {
            return;
        }
    };
    let threads = if goal <= 1 { 1 } else { thread::available_parallelism().unwrap().get() };
    thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    println!("Seeds {first} to {}", next.into_inner() - 1);
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "these seeds broke a rule");
}
