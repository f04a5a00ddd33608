//! The modelled database must answer as PostgreSQL does, or the simulators would prove nothing.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use farstep_server::game::{
    play::{admin_actions::ActionNumber, claim::HandoffState},
    realm::{database::*, postgres::Postgres},
    store::{Record, SaveNumber},
};
use farstep_shared::game::{
    name::{NameKey, PlayerName},
    realm::WorldState,
    secret::Digest,
};
use fastrand::Rng;

use crate::{
    cluster::Cluster,
    harness::model::{self, Model},
    save_file::zoe,
};

const WORLDS: [&str; 3] = ["east", "north", "west"];
/// The last two look alike.
const NAMES: [&str; 6] = ["ada", "Zoë", "旅人", "cy", "Bob", "B0b"];
const HOUR: Duration = Duration::from_secs(3600);

#[test]
fn the_model_answers_any_requests_as_postgresql_does() {
    let cluster = Cluster::start_in(tempfile::tempdir().unwrap(), &["-c", "fsync=off"]);
    let mut real = Postgres::open(cluster.url().parse().unwrap()).unwrap();
    let (mut model, mut rng, mut kinds) = (Model::default(), Rng::with_seed(1), BTreeSet::new());
    let mut runs = Vec::new();
    for step in 1..=6000 {
        let request = invent(&model, &mut rng, (step, &runs));
        runs.extend(matches!(request, Request::Join(_)).then_some(RunId(step)));
        let [ours, theirs] = [model.apply(&request), real.call(&request).unwrap()].map(describe);
        assert_eq!(ours, theirs, "step {step}: {request:?}");
        let word = |text: &str| text.split(['(', ' ']).next().unwrap().to_owned();
        let is_telling = ours.len() < 40 && !ours.contains('"');
        kinds.insert((word(&format!("{request:?}")), if is_telling { ours } else { word(&ours) }));
    }
    // Every answer that each kind of request can have.
    assert_eq!(kinds.len(), 25, "{kinds:#?}");
}

fn describe(mut reply: Reply) -> String {
    match &mut reply {
        Reply::Row(row) => row.age = Duration::ZERO,
        Reply::Lost(names) => names.sort(),
        _ => (),
    }
    format!("{reply:?}")
}

/// Mostly a request that could succeed, with now and then one detail wrong.
fn invent(model: &Model, rng: &mut Rng, (step, runs): (i64, &[RunId])) -> Request {
    let world = rng.choice(WORLDS).unwrap();
    let own = model.worlds.get(world).map(|(row, _)| row);
    let run = own.map_or(RunId(0), |own| own.run);
    let name: PlayerName = match rng.u8(..10) {
        0 => format!("{}{}", rng.choice(["new", "nevv"]).unwrap(), rng.choice(["O", "0"]).unwrap()),
        _ => rng.choice(NAMES).unwrap().into(),
    }
    .parse()
    .unwrap();
    let slip = |rng: &mut Rng| i64::from(rng.u8(..6) == 0);
    // The new names are never saved, so that a release deletes them.
    let holds = |rng: &mut Rng, lasting_only: bool| -> Vec<Hold> {
        let all =
            model.characters.iter().filter(|it| !(lasting_only && it.0.as_str().starts_with("ne")));
        let hold = |(name, it): (&NameKey, &model::Saved)| {
            rng.bool().then(|| (name.clone(), Epoch(it.version.epoch.0 - slip(rng))))
        };
        all.filter_map(hold).collect()
    };
    let number = Serial(step - 40 * slip(rng));
    // Now and then, what the database has lost.
    let lost = rng.usize(..40);
    let ahead = |kind: usize| i64::from(lost == kind);
    let known = Watermark {
        heartbeat: Serial(own.map_or(0, |it| it.heartbeat.0) + ahead(0)),
        save: Serial(if lost == 1 { step - rng.i64(0..30) } else { 0 }),
        action: ActionNumber(ahead(2)),
    };
    // Now and then, a run whose name has gone to another.
    let run = if lost == 3 { *rng.choice(runs).unwrap_or(&run) } else { run };
    match rng.u8(..30) {
        0 => {
            let mut entry = model::entry(world, step, rng.u32(1..5), HOUR);
            for digest in [&mut entry.folder, &mut entry.key, &mut entry.build] {
                *digest =
                    if slip(rng) == 1 && step > 100 { Digest::of(b"another") } else { *digest };
            }
            Request::Join(entry)
        }
        1..4 => {
            let state = [WorldState::Draining, WorldState::Down].get(rng.usize(..8)).copied();
            Request::Beat {
                run,
                heartbeat: number,
                state: state.unwrap_or(WorldState::Up),
                players: rng.u32(..9),
                known,
            }
        }
        4 => Request::Mourn {
            run,
            heartbeat: Serial(own.map_or(0, |it| it.heartbeat.0) - slip(rng)),
        },
        5..10 => Request::Read(name),
        10..16 => {
            let version =
                model.characters.get(&name.key()).map(|it| it.version).filter(|_| slip(rng) == 0);
            let from = version.map(|it| Version { save: Serial(it.save.0 + slip(rng)), ..it });
            let epoch = version.filter(|_| slip(rng) == 1).map_or(Epoch(step), |it| it.epoch);
            let reach = rng.choice([Reach::Nobody, Reach::TheLapsed, Reach::Anyone]).unwrap();
            Request::Claim(Claim { run, name, from, epoch, reach })
        }
        16..20 => {
            let save = |(hold, pact): (Hold, Option<Pact>)| {
                let mut record = Record { health: step as u16, ..zoe() };
                record.account.name = hold.0.as_str().parse().unwrap();
                let (digest, handoff) =
                    (Digest::of(&step.to_le_bytes()), HandoffState(r#"'"\u0000"#.into()));
                let ticket =
                    (step % 2 == 0).then(|| Ticket { digest, world: world.into(), handoff });
                Save {
                    hold,
                    record: Arc::new(record),
                    age: Duration::ZERO,
                    ticket,
                    pact,
                    label: SaveNumber::default(),
                }
            };
            let holds = holds(rng, true);
            // Some pairs have a gift between them. The pacts have dice of their own, and leave the rest as it would be.
            let mut dice = Rng::with_seed(step.cast_unsigned());
            let pacts = holds.chunks(2).flat_map(|pair| {
                let since = dice.bool().then(|| Serial(step - dice.i64(0..60)));
                let pact =
                    move |partner: &Hold| Some(Pact { partner: partner.clone(), since: since? });
                pair.iter().rev().map(pact)
            });
            let saves = holds.iter().cloned().zip(pacts).map(save).collect();
            Request::Save(Batch { run, number, known, saves })
        }
        20..23 => Request::Release { run, holds: holds(rng, false) },
        23 => Request::Verify { run, holds: holds(rng, false) },
        24..27 => {
            let (world, build) = (rng.choice(WORLDS).unwrap().into(), Digest::of(b"build"));
            let lifetime = if slip(rng) == 1 { Duration::ZERO } else { HOUR };
            Request::Reserve(Reservation { run, number, name: name.key(), world, build, lifetime })
        }
        27 | 28 => Request::Unreserve { run, reservations: vec![(name.key(), number)] },
        // Messages expire by the real clock, so they have a test of their own.
        _ => Request::Mail { here: world.into(), messages: Vec::new() },
    }
}

#[test]
fn messages_come_once_and_in_order() {
    let cluster = Cluster::start();
    let mut database = Postgres::open(cluster.url().parse().unwrap()).unwrap();
    let mut mail = |here: &str, messages: &[(&str, &str)]| {
        let messages = messages.iter().map(|&(to, text)| (to.into(), text.into())).collect();
        describe(database.call(&Request::Mail { here: here.into(), messages }).unwrap())
    };
    mail("west", &[]);
    assert_eq!(mail("east", &[("west", "b'"), ("north", "c"), ("west", "a")]), "Messages([])");
    assert_eq!(mail("west", &[]), r#"Messages(["b'", "a"])"#);
    assert_eq!(mail("west", &[]), "Messages([])");
}
