//! Breaks each rule on purpose, to see that its checker notices.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_client::{
    game::play::offers::Offers,
    teleport::{CoverHold, LocalTraveller},
};
use farstep_server::{
    game::{
        net::looks::Vouches,
        play::{
            account::Account,
            copies::{eviction::Overstay, rewards},
            gifts::{Transfer, Transfers},
            parties::{self, Draft, OnFailure, Parties, Post},
            roster::Roster,
        },
    },
    teleport::{TeleportControl, TeleportGroups},
};
use farstep_shared::{
    game::{
        character::Health,
        name::PlayerName,
        protocol::orders::{Order, Social},
        routes,
        sheet::Sheet,
        world::Intent,
    },
    teleport::{Cooldowns, Copies, CopyId, Gate, Journey, Phase, Space},
};

use super::{
    moment::*,
    rules,
    run::{Run, Sabotage},
};
use crate::harness::{CONTENT, Game};

/// It has short durations and no fault that could excuse the sabotage. The tests of every rule run it too.
const GENTLE_SEED: u64 = 1;

/// Runs one checker alone, which must fail with these words. A rule that is checked at rest needs no play.
fn assert_caught(rule: &str, topology: Topology, seconds: u64, words: &str, sabotage: Sabotage) {
    let mut run = Run::new(topology, GENTLE_SEED);
    run.rules.retain(|(name, _)| *name == rule);
    run.sabotage = Some(sabotage);
    let report = run.play(Duration::from_secs(seconds)).expect_err("the sabotage went unnoticed");
    let verdict = report.split_once(&format!("rule {rule}: ")).map(|(_, verdict)| verdict);
    assert!(verdict.is_some_and(|it| it.contains(words)), "{report}");
}

/// Does something to every character on every server.
fn each_character(game: &mut Game, change: fn(EntityWorldMut)) {
    for server in game.servers().map(App::world_mut) {
        let mut characters = server.query_filtered::<Entity, With<Account>>();
        for entity in characters.iter(server).collect::<Vec<_>>() {
            change(server.entity_mut(entity));
        }
    }
}

/// In every copy, since a seed may have no fall of its own.
fn fell_a_warden(game: &mut Game) {
    let server = game.server();
    let copies: Vec<_> = server.resource::<Parties>().copies().map(|(_, it)| it.id).collect();
    for copy in copies {
        let post = Post { kind: "crypt_warden".into(), number: 0 };
        rewards::record_fall(server, copy, post, NAMES.map(|it| it.parse().unwrap()).into());
    }
}

fn entries(moment: &mut Moment) -> impl Iterator<Item = &mut Entry> {
    moment.servers.iter_mut().flat_map(|server| &mut server.entries)
}

macro_rules! sabotages {
    ($($rule:ident: $topology:ident, $seconds:literal, $words:literal, $sabotage:expr;)+) => {
        $(#[test]
        fn $rule() {
            assert_caught(stringify!($rule), Topology::$topology, $seconds, $words, $sabotage);
        })+

        #[test]
        fn every_checker_is_sabotaged() {
            let all: Vec<_> = rules::all().into_iter().map(|(name, _)| name).collect();
            assert_eq!(all, [$(stringify!($rule)),+]);
        }
    };
}

sabotages! {
    server_decides: LoneDriver, 5, "jumped", Sabotage::Game(|game, _| {
        each_character(game, |mut it| it.get_mut::<Transform>().unwrap().translation.x += 2.0)
    });
    one_answer: LoneDriver, 30, "left unanswered", Sabotage::Record(|moment| {
        for server in &mut moment.servers {
            server.entries.retain(|it| !matches!(it.fact, Fact::Refused(..)));
        }
    });
    paid_means_delivered: Realm, 30, "should have", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            if it.contains::<Journey>() {
                it.get_mut::<Sheet>().unwrap().take(&"fire_rune".into(), 1);
            }
        })
    });
    death_outranks: LoneDriver, 60, "due to respawn", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            let mut health = it.get_mut::<Health>().unwrap();
            health.current = health.current.max(1);
        })
    });
    one_exit: LoneDriver, 5, "cover stays", Sabotage::Game(|game, players| {
        game.world(players[0]).spawn(CoverHold::new(Duration::ZERO));
    });
    unseen_cut: Realm, 30, "saw a cut", Sabotage::Record(|moment| {
        moment.frames.iter_mut().filter(|it| it.arriving).for_each(|it| it.cover *= 0.9)
    });
    finished_world: Realm, 60, "revealed a world without", Sabotage::Record(|moment| {
        moment.frames.iter_mut().for_each(|frame| frame.figures.retain(|it| it.is_own))
    });
    never_stranded: LoneDriver, 30, "is still held", Sabotage::Game(|game, players| {
        game.world(players[0]).spawn(CoverHold::new(Duration::ZERO));
    });
    nothing_from_before: LoneDriver, 30, "on an old order", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            if it.get::<Journey>().is_some_and(|it| it.phase() == Phase::Arriving) {
                it.insert(Intent::Steer(Vec2::X));
            }
        })
    });
    safe_arrival: Realm, 30, "harmed unseeing", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            if it.get::<Journey>().is_some_and(|it| it.phase() == Phase::Arriving) {
                it.get_mut::<Health>().unwrap().current -= 1;
            }
        })
    });
    cooldowns: LoneDriver, 60, "to wait", Sabotage::Game(|game, _| {
        each_character(game, |mut it| _ = it.insert(Cooldowns::default()))
    });
    crashes: LoneDriver, 5, "never were together", Sabotage::Record(|moment| {
        Arc::make_mut(&mut moment.saves[0].record).stance.position.x += 50.0
    });
    privacy: LoneDriver, 30, "private state", Sabotage::Game(|game, players| {
        let client = game.world(players[0]);
        let mut others = client.query_filtered::<Entity, (With<Transform>, Without<LocalTraveller>)>();
        let sheets: Vec<_> = others.iter(client).map(|it| (it, Sheet::default())).collect();
        client.insert_batch(sheets);
    });
    one_writer: Realm, 5, "plays on with", Sabotage::Record(|moment| {
        moment.saves.iter_mut().for_each(|save| save.owner = None)
    });
    exactly_once: Realm, 30, "arrived twice", Sabotage::Record(|moment| {
        for server in &mut moment.servers {
            let arrival = server.entries.iter().find(|it| it.ends_crossing);
            let again = arrival.map(|it| Entry {
                fact: Fact::Moved("world".into(), it.state.stance.stance(), Vec::new()),
                state: it.state.clone(),
                answers: None,
                ..*it
            });
            server.entries.extend(again);
        }
    });
    crossings_end: Realm, 0, "still reserved", Sabotage::Record(|moment| moment.reservations = 1);
    never_locked_out: LoneDriver, 0, "is played in []", Sabotage::Game(|game, players| {
        game.disconnect(players[0])
    });
    play_is_saved: LoneDriver, 0, "not in the store", Sabotage::Game(|game, _| game.disk.set_full(true));
    consent: Realm, 100, "no Yes", Sabotage::Record(|moment| {
        for entry in entries(moment) {
            if let Fact::Ordered(_, Order::Social(Social::Answer { yes, .. })) = &mut entry.fact {
                *yes = false;
            }
        }
    });
    no_way_round: LoneDriver, 5, "and knows", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            it.get_mut::<Sheet>().unwrap().discovered.insert("lark_stone".into());
        })
    });
    return_point: LoneDriver, 5, "would return to", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            it.get_mut::<Sheet>().unwrap().return_point = Some(default())
        })
    });
    gates: Realm, 5, "the gates are", Sabotage::Game(|game, _| {
        let server = game.server();
        let gate = server.query_filtered::<Entity, With<Gate>>().iter(server).next();
        server.despawn(gate.unwrap());
    });
    deposits: LoneDriver, 100, "deposit is None", Sabotage::Game(|game, _| {
        each_character(game, |mut it| it.get_mut::<Sheet>().unwrap().gate_deposit = None)
    });
    one_companion: LoneDriver, 60, "with []", Sabotage::Record(|moment| {
        let figures = moment.frames.iter_mut().flat_map(|frame| &mut frame.figures);
        figures.for_each(|figure| figure.companions.clear())
    });
    parties: Realm, 60, "out of the party for no reason", Sabotage::Record(|moment| {
        if moment.now.as_secs() % 10 == 0 { moment.parties.clear() }
    });
    led_trips: LoneDriver, 60, "taken along with no Yes", Sabotage::Game(|game, players| {
        // Now and then no client is heard, so nobody says Yes or stops a cast. A member of a party then leads the others away.
        let phase = game.now().as_millis() % 8000;
        players.iter().for_each(|&player| game.weather(player).uplink_blocked = phase < 6000);
        // A seed may have no party of its own.
        match phase {
            6200 => NAMES[1..].iter().for_each(|name| game.say(players[0], &format!("invite {name}"))),
            7000 => players[1..].iter().for_each(|&player| game.say(player, "accept ada")),
            _ => (),
        }
        if !(1000..6000).contains(&phase) {
            return;
        }
        let server = game.server();
        let (roster, parties) = (server.resource::<Roster>(), server.resource::<Parties>());
        let party_of = |name: &str| parties.of(&name.parse::<PlayerName>().unwrap().key());
        let party = NAMES.into_iter().filter_map(party_of).max_by_key(|it| it.1.members.len());
        let members: Vec<_> = party.iter().flat_map(|it| &it.1.members).filter_map(|it| roster.get(it)).collect();
        let Some((&leader, others)) = members.split_first() else { return };
        let place = (*server.get::<Transform>(leader).unwrap(), Space::of(server, leader).clone());
        // Gathering them breaks the rule too, unless a step has recorded it.
        let is_near = |&it: &Entity| *Space::of(server, it) == place.1 && server.get::<Transform>(it).unwrap().translation.distance(place.0.translation) < 5.0;
        let is_gathered = others.iter().all(is_near);
        for &member in &members {
            server.entity_mut(member).insert(place.clone());
            let mut sheet = server.get_mut::<Sheet>(member).unwrap();
            ["law_rune", "air_rune", "earth_rune", "water_rune"].iter().for_each(|&it| _ = sheet.give(&it.into(), 5));
        }
        if !is_gathered {
            return;
        }
        _ = server.request_teleport(leader, routes::lead(&"elderwood".into()));
        if server.get::<Journey>(leader).is_some_and(|it| it.route().id == routes::LEAD) {
            others.iter().for_each(|&member| _ = server.bring_along(leader, member));
        }
    });
    items_add_up: LoneDriver, 10, "do not add up", Sabotage::Game(|game, players| {
        // A seed may have no gift of its own. Everyone starts side by side.
        let offers = &game.world(players[0]).resource::<Offers>().open;
        match offers.iter().any(|it| it.offer.gift.is_some()) {
            true => game.say(players[0], "accept bob"),
            false => game.say(players[1], "hand ada sun_sigil 1"),
        }
        // The giver keeps what it has given.
        each_character(game, |mut it| {
            let name = it.get::<Account>().unwrap().name.clone();
            let transfer = it.resource::<Transfers>().of(&name).filter(|it| it.from == name);
            if let Some(Transfer { gift, .. }) = transfer.cloned() {
                it.get_mut::<Sheet>().unwrap().give(&gift.item, gift.count);
            }
        })
    });
    party_meets: Realm, 100, "not given the party's copy", Sabotage::Game(|game, _| {
        // A seed may open no copy of its own.
        if game.now().as_millis() % 10_000 == 0 {
            _ = NAMES.map(|name| game.submit(&format!("place {name} 13 21 --space undercroft")));
        }
        each_character(game, |mut it| {
            let own = CopyId(it.id().to_bits() + it.resource::<Time>().elapsed().as_secs());
            it.insert(Copies([("undercroft".into(), own)].into()));
        })
    });
    progress_is_kept: LoneDriver, 100, "has lost progress", Sabotage::Game(|game, _| {
        let forget = |draft: &mut Draft| {
            let copies: Vec<_> = draft.copies().map(|it| it.id).collect();
            copies.into_iter().for_each(|id| draft.copy_mut(id).unwrap().fallen.clear());
            Ok(())
        };
        match game.now().subsec_millis() {
            0 => fell_a_warden(game),
            500 => parties::change(game.server(), OnFailure::GiveUp, forget, |_, _| ()),
            _ => (),
        }
    });
    waking: LoneDriver, 100, "has overstayed", Sabotage::Game(|game, _| {
        each_character(game, |mut it| {
            if it.get::<Space>().unwrap().copy.is_some() {
                it.insert((Space::new("undercroft").with_copy(CopyId(1)), Overstay(Duration::MAX)));
            }
        })
    });
    one_reward: LoneDriver, 100, "forgotten a reward", Sabotage::Game(|game, _| {
        fell_a_warden(game);
        each_character(game, |mut it| it.get_mut::<Sheet>().unwrap().rewarded.clear())
    });
    nothing_across: LoneDriver, 100, "in another copy", Sabotage::Record(|moment| {
        // Each is in a copy of its own, and the server shows them to each other.
        for Server { characters, entries, spoils, .. } in &mut moment.servers {
            let slots = characters.iter_mut().enumerate();
            let states = slots.filter_map(|(who, it)| Some((who, it.as_mut()?)));
            for (who, state) in states.chain(entries.iter_mut().map(|it| (it.who, &mut it.state))) {
                state.stance.space.copy.iter_mut().for_each(|it| *it = CopyId(who as u64 + 1));
            }
            spoils.struck.clear();
        }
    });
    blinks: LoneDriver, 60, "where a walk cannot go", Sabotage::Record(|moment| {
        // It lands on top of something.
        entries(moment).filter(|it| it.state.is_blinking()).for_each(|it| it.state.stance.position.y += 3.0)
    });
    legible_text: LoneDriver, 60, "was shown", Sabotage::Record(|moment| {
        let lines = moment.frames.iter_mut().flat_map(|frame| &mut frame.speech);
        lines.for_each(|line| *line = "\u{200b}".into())
    });
    undisturbed: LoneDriver, 5, "no fault to blame", Sabotage::Game(|game, players| {
        game.disconnect(players[0])
    });
}

#[test]
fn privacy_across_worlds() {
    // Every pass comes to show Haven, wherever its bearer stands.
    let sabotage = Sabotage::Game(|game, _| {
        for server in game.servers().map(App::world_mut) {
            for (points, _) in server.resource_mut::<Vouches>().0.values_mut() {
                points.beyond_gate = Some(CONTENT.catalogue.origins.home.clone());
            }
        }
    });
    assert_caught("privacy", Topology::Realm, 100, "out of sight", sabotage);
}
