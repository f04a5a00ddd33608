//! How journeys ended, so that a path that is never reached shows.

use std::{collections::BTreeMap, fmt};

use farstep_shared::teleport::{MoveTrigger, Phase, RouteId};

use super::moment::{
    Entry, Fact, Moment, Operation, Scene, Server, Side, longest_flight, target_world,
};

const TO_A_POINT: &[&str] = &[
    "arrived",
    "cancelled: moved",
    "cancelled: in_combat",
    "cancelled: dead",
    "cancelled by its second check",
    "cut short by a crash",
    "refused: unknown",
    "refused: requirements",
    "refused: cost",
    "refused: already_there",
];

/// Every ending that the rules allow. Each has a row, even if it never came.
const PATHS: [(&str, &[&str]); 14] = [
    (
        "gate",
        &[
            "opened",
            "repaid",
            "arrived",
            "arrived with its player gone",
            "cancelled: dead",
            "cut short by a crash",
            "refused: unknown",
            "refused: out_of_range",
            "refused: in_combat",
            "refused: requirements",
            "refused: already_there",
            "refused: no_room",
        ],
    ),
    ("return", TO_A_POINT),
    ("recall", TO_A_POINT),
    (
        "visit",
        &[
            "arrived",
            "cancelled: moved",
            "refused: requirements",
            "refused: cost",
            "refused: already_there",
            "refused: no_entry",
        ],
    ),
    (
        "item",
        &[
            "arrived",
            "cancelled: moved",
            "cancelled: dead",
            "cut short by a crash",
            "refused: unknown",
            "refused: cost",
            "refused: already_there",
        ],
    ),
    (
        "home",
        &[
            "arrived",
            "cancelled: moved",
            "cancelled: in_combat",
            "cancelled: dead",
            "cancelled: teleblocked",
            "cancelled: cancelled",
            "cancelled by its second check",
            "cut short by a crash",
            "refused: dead",
            "refused: busy",
            "refused: cooldown",
            "refused: in_combat",
            "refused: teleblocked",
            "refused: restricted_zone",
        ],
    ),
    (
        "spell",
        &[
            "arrived",
            "arrived with its player gone",
            "arrived at a shutdown",
            "cancelled: dead",
            "cancelled: teleblocked",
            "cancelled: cancelled",
            "cut short by a crash",
            "refused: dead",
            "refused: busy",
            "refused: teleblocked",
            "refused: restricted_zone",
            "refused: unknown",
            "refused: requirements",
            "refused: cost",
            "refused: already_there",
        ],
    ),
    (
        "station",
        &[
            "arrived",
            "arrived at the limit",
            "arrived with its player gone",
            "arrived at a shutdown",
            "cancelled: dead",
            "cancelled: teleblocked",
            "cancelled: cancelled",
            "cut short by a crash",
            "refused: dead",
            "refused: busy",
            "refused: in_combat",
            "refused: teleblocked",
            "refused: restricted_zone",
            "refused: unknown",
            "refused: out_of_range",
            "refused: already_there",
            "refused: cost",
            "refused: requirements",
        ],
    ),
    (
        "respawn",
        &[
            "arrived",
            "arrived at the limit",
            "arrived with its player gone",
            "arrived at a shutdown",
            "cut short by a crash",
        ],
    ),
    (
        "lead",
        &[
            "arrived",
            "members taken along",
            "cancelled: moved",
            "cancelled: dead",
            "cut short by a crash",
            "refused: forbidden",
            "refused: busy",
            "refused: out_of_range",
            "refused: requirements",
            "refused: cost",
        ],
    ),
    ("parties", &["members joined", "members gone", "gifts begun", "gifts undone"]),
    ("forced", &["arrived", "arrived with its player gone"]),
    ("besides", &["blows struck by players", "piles of loot gone", "landings beside someone"]),
    (
        "the view",
        &[
            "revealed warm",
            "revealed cold, at the limit",
            "given back: no word",
            "given back: disconnected",
        ],
    ),
];

/// The endings that a realm adds.
const REALM_PATHS: [(&str, &[&str]); 2] = [
    (
        "world",
        &[
            "arrived",
            "cancelled: moved",
            "refused: cooldown",
            "refused: unknown",
            "refused: already_there",
            "refused: world_unavailable",
            "refused: world_full",
        ],
    ),
    (
        "crossings",
        &[
            "begun",
            "crossed",
            "turned back",
            "visits undone",
            "by home",
            "by spell",
            "by station",
            "by gate",
            "by return",
            "by recall",
            "by visit",
            "by lead",
            "by world",
            "by a drain",
        ],
    ),
];

#[derive(Default)]
pub struct Tally {
    pub journeys: u64,
    endings: BTreeMap<String, BTreeMap<String, u64>>,
}

impl Tally {
    pub fn observe(&mut self, scene: &Scene) {
        let swings = scene.characters().filter(|it| it.2.swings != it.3.swings).count();
        self.note("besides", "blows struck by players", swings as u64);
        let [before, now] =
            [scene.before, scene.now].map(|it| it.parties.iter().flatten().count() as u64);
        self.note("parties", "members joined", now.saturating_sub(before));
        self.note("parties", "members gone", before.saturating_sub(now));
        let absent = |from: &Moment, of: &Moment| {
            of.copies.iter().filter(|it| from.copy(it.1.id).is_none()).count() as u64
        };
        self.note("copies", "opened", absent(scene.before, scene.now));
        self.note("copies", "ended", absent(scene.now, scene.before));
        scene.now.actions.faults.iter().for_each(|fault| self.note("faults", fault, 1));
        for server in &scene.now.servers {
            self.note("besides", "piles of loot gone", server.spoils.piles.len() as u64);
            let mut previous = None;
            for entry in &server.entries {
                self.observe_crossing(server, entry);
                self.observe_entry(scene, entry, previous.replace(&entry.fact));
            }
            let before = scene.before.server(server.boot).filter(|_| server.has_crashed);
            let characters = before.into_iter().flat_map(|it| it.characters.iter().flatten());
            let journeys = characters.filter_map(|character| character.journey.as_ref());
            for journey in journeys.filter(|journey| journey.phase() != Phase::Arriving) {
                self.note(journey.route().id.as_str(), "cut short by a crash", 1);
            }
        }
        for (_, before, frame) in scene.frames() {
            let is_new = |entity: &_| before.all_figures().all(|old| old.entity != *entity);
            let glimpsed =
                frame.far_figures.iter().map(|it| it.entity).filter(is_new).count() as u64;
            self.note("besides", "players seen in other worlds", glimpsed);
            if frame.saw("revealed") {
                self.note(
                    "the view",
                    if frame.missing_cells == 0 {
                        "revealed warm"
                    } else {
                        "revealed cold, at the limit"
                    },
                    1,
                );
            }
            if frame.saw("teleport_abandoned") {
                self.note(
                    "the view",
                    if frame.connected {
                        "given back: no word"
                    } else {
                        "given back: disconnected"
                    },
                    1,
                );
            }
        }
    }

    fn observe_entry(&mut self, scene: &Scene, entry: &Entry, previous: Option<&Fact>) {
        if let Fact::Moved(_, landing, others) = &entry.fact {
            let is_beside = others.iter().any(|other| other.distance(landing.position) < 1.0);
            self.note("besides", "landings beside someone", is_beside.into());
        }
        if entry.state.space().copy.is_some() {
            match &entry.fact {
                Fact::Joined => self.note("copies", "logins and arrivals inside", 1),
                Fact::Started(route) if *route == RouteId::RESPAWN => {
                    self.note("copies", "deaths inside", 1)
                }
                Fact::Started(route)
                    if *route == RouteId::FORCED
                        && !scene.operated(entry.who, Operation::Place) =>
                {
                    self.note("copies", "taken out", 1)
                }
                _ => (),
            }
        }
        let timed_out = entry.state.journey.as_ref().is_some_and(|journey| {
            journey.route().trigger == MoveTrigger::Ready
                && journey.elapsed() >= longest_flight(journey.route())
        });
        let (route, ending) = match &entry.fact {
            Fact::Started(_) => return self.journeys += 1,
            Fact::Led(members) => {
                return self.note("lead", "members taken along", members.len() as u64);
            }
            Fact::Rewarded => return self.note("copies", "rewards", 1),
            Fact::Gave(..) => return self.note("parties", "gifts begun", 1),
            Fact::Got(_) => {
                let before = scene.before.characters().filter(|it| it.2.life == entry.state.life);
                let givers = before.filter(|it| matches!(it.2.pending, Some((Side::Giver, _))));
                return self.note("parties", "gifts undone", givers.count() as u64);
            }
            Fact::OpenedGate(..) => (&RouteId::GATE, "opened".into()),
            Fact::Joined | Fact::DepositSettled
                if entry.state.sheet.untold_refund.is_some()
                    && scene.before.saves[entry.who].record.sheet.gate_deposit.is_some() =>
            {
                (&RouteId::GATE, "repaid".into())
            }
            Fact::Refused(route, refusal) => (route, format!("refused: {}", refusal.word())),
            Fact::Cancelled(route, _) if matches!(previous, Some(Fact::Rechecked(_))) => {
                (route, "cancelled by its second check".into())
            }
            Fact::Cancelled(route, reason) => (route, format!("cancelled: {}", reason.word())),
            Fact::Moved(route, ..) if entry.at_shutdown => (route, "arrived at a shutdown".into()),
            Fact::Moved(route, ..) if entry.state.owner.is_none() => {
                (route, "arrived with its player gone".into())
            }
            Fact::Moved(route, ..) if timed_out => (route, "arrived at the limit".into()),
            Fact::Moved(route, ..) => (route, "arrived".into()),
            _ => return,
        };
        self.note(route.as_str(), &ending, 1);
    }

    fn observe_crossing(&mut self, server: &Server, entry: &Entry) {
        let ending = match (&entry.fact, &entry.state.journey) {
            (Fact::HandedOver, Some(journey)) => {
                let route = match journey.route().id.as_str() {
                    "world" if journey.request().is_none() => "a drain",
                    route => route,
                };
                self.note("crossings", &format!("by {route}"), 1);
                "begun"
            }
            _ if !entry.ends_crossing => return,
            (_, Some(journey)) if target_world(journey) == server.world => "crossed",
            (_, Some(_)) => "turned back",
            (_, None) => "visits undone",
        };
        self.note("crossings", ending, 1);
    }

    pub fn add(&mut self, other: &Self) {
        self.journeys += other.journeys;
        for (route, endings) in &other.endings {
            endings.iter().for_each(|(ending, &count)| self.note(route, ending, count));
        }
    }

    pub fn count(&self, route: &str, ending: &str) -> u64 {
        self.endings.get(route).and_then(|endings| endings.get(ending)).copied().unwrap_or(0)
    }

    fn note(&mut self, route: &str, ending: &str, count: u64) {
        if count > 0 {
            *self.endings.entry(route.into()).or_default().entry(ending.into()).or_default() +=
                count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} journeys", self.journeys)?;
        let for_realms = REALM_PATHS.into_iter().filter(|_| self.endings.contains_key("crossings"));
        for (route, expected) in
            PATHS.into_iter().chain(for_realms).chain([("copies", &[][..]), ("faults", &[][..])])
        {
            write!(f, "\n{route}")?;
            let seen =
                self.endings.get(route).into_iter().flat_map(BTreeMap::keys).map(String::as_str);
            for ending in
                expected.iter().copied().chain(seen.filter(|ending| !expected.contains(ending)))
            {
                let count = self.count(route, ending);
                write!(
                    f,
                    "\n  {count:>7}  {ending}{}",
                    if count == 0 { "  (never reached)" } else { "" }
                )?;
            }
        }
        Ok(())
    }
}
