//! All that the rules get to see of one step.

mod entry;
mod frame;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_server::game::{
    play::{
        copies::rules::CopyRules,
        parties::{PrivateCopy, Share},
    },
    store::Record,
};
use farstep_shared::{
    game::{
        catalogue::{ItemId, MonsterId},
        character::{Afflictions, Swing},
        gift::Gift,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{
        Atlas, CROSSING_TIME, CopyId, Gate, Journey, JumpCount, Location, MoveTrigger, Phase,
        Route, RouteId, Space, Timings, WorldId,
    },
};

pub use crate::harness::{Boot, ServerEntity};
pub use entry::{Entry, Fact, Leader, Request};
pub use frame::{Figure, Frame};

/// A character is known by its index in this.
pub const NAMES: [&str; 5] = ["ada", "bob", "cy", "dee", "eve"];
/// Each client, and the character that it plays.
pub const DEVICES: [(&str, usize); 6] =
    [("ada", 0), ("bob", 1), ("cy", 2), ("dee", 3), ("eve", 4), ("ada's spare", 0)];
pub const WORLDS: [&str; 3] = ["east", "north", "west"];
/// Where a reload may put a boulder.
pub const BOULDER: Vec2 = Vec2::new(701.0, 523.0);

/// How long a world may take to catch up after a fault: a heartbeat, and the requests that follow it.
pub const RECOVERY: Duration = Duration::from_secs(1);

pub type EachCharacter<T> = [T; NAMES.len()];
pub type EachDevice<T> = [T; DEVICES.len()];
/// By [`Character::life`].
pub type EachLife<T> = BTreeMap<ServerEntity, T>;

pub fn index_of(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| *known == name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topology {
    LoneDriver,
    Realm,
}

/// What a seed has chosen for the whole of its run.
pub struct Config {
    pub topology: Topology,
    /// The `--set` settings.
    pub settings: Vec<String>,
    pub timings: Timings,
    pub offer_lifetime: Duration,
    pub lead_cast: Duration,
    pub gate_lifetime: Duration,
    pub max_players: usize,
    pub copies: CopyRules,
    /// Nothing breaks. Messages are delayed and lost, and the operator moves and harms characters.
    pub is_gentle: bool,
}

/// One step, and how things stood before it.
pub struct Scene<'a> {
    pub before: &'a Moment,
    pub now: &'a Moment,
    pub config: &'a Config,
    /// Every journey so far, this step's included.
    pub starts: &'a [Start],
}

/// A journey as it started.
pub struct Start {
    pub who: usize,
    pub time: Duration,
    pub world: Option<&'static str>,
    pub stance: Location,
    pub journey: Journey,
}

impl Scene<'_> {
    /// Each character that has been on one server throughout the step: before it, and after.
    pub fn characters(&self) -> impl Iterator<Item = (&Server, usize, &Character, &Character)> {
        self.now.characters().filter_map(|(server, who, now)| {
            let before = self.character_before(server, who).filter(|it| it.life == now.life)?;
            Some((server, who, before, now))
        })
    }

    pub fn character_before(&self, server: &Server, who: usize) -> Option<&Character> {
        self.before.server(server.boot)?.characters[who].as_ref()
    }

    /// Each client that has run a frame: before it, and after.
    pub fn frames(&self) -> impl Iterator<Item = (usize, &Frame, &Frame)> {
        let pairs = self.before.frames.iter().zip(&self.now.frames).enumerate();
        pairs.filter(|(_, (_, now))| now.ran).map(|(device, (before, now))| (device, before, now))
    }

    /// How a journey started, on whichever server that was.
    pub fn start_of(&self, who: usize, journey: &Journey) -> Result<&Start, String> {
        let is_it = |start: &&Start| {
            start.who == who
                && start.journey.attempt() == journey.attempt()
                && start.journey.source() == journey.source()
                && start.journey.request() == journey.request()
        };
        let start = self.starts.iter().rfind(is_it);
        start.ok_or_else(|| format!("{} never started {journey:?}", NAMES[who]))
    }

    /// Whether the operator's command may have run in this step.
    pub fn operated(&self, who: usize, operation: Operation) -> bool {
        // A reload places whoever it leaves no room.
        self.now.operations.contains(&(who, operation))
            || (operation == Operation::Place
                && self.now.servers.iter().any(|it| self.reloaded(it)))
    }

    pub fn reloaded(&self, server: &Server) -> bool {
        self.before.server(server.boot).is_some_and(|it| !Arc::ptr_eq(&it.atlas, &server.atlas))
    }

    /// Whether this server may save the character. In a realm, one that is cut off can play on with a
    /// character that another has claimed, and any can look at a copy.
    pub fn owns(&self, server: &Server, who: usize) -> bool {
        let [before, now] = [self.before, self.now].map(|it| &it.saves[who]);
        // A world that stops can claim, save and release a character within one step.
        let has_passed_through = server.has_ended
            && !Arc::ptr_eq(&before.record, &now.record)
            && server.facts(who).any(|fact| matches!(fact, Fact::Entered));
        server.world.is_none()
            || [before, now].iter().any(|it| it.owner == Some(server.boot))
            || has_passed_through
    }

    /// Whether the character's latest play may never be saved.
    pub fn may_lose_play(&self, who: usize) -> bool {
        self.now.servers.iter().any(|server| server.is_at_risk() && self.owns(server, who))
    }

    /// Whether a fault, or the bound on copies, can account for this refusal of a way into one.
    pub fn excuses_no_copy(&self, refusal: &str, server: &Server, to: &Location) -> bool {
        let is_tight = self.config.copies.most < CopyRules::default().most;
        refusal == "no_copy"
            && to.space.copy.is_some()
            && (is_tight || server.fault_free_for < 5 * RECOVERY)
    }

    /// Whether a fault can account for this refusal of a trip from one world to another.
    pub fn excuses(&self, refusal: &str, from: &Server, to: &str) -> bool {
        let is_open =
            |server: &Server| server.fault_free_for >= 3 * RECOVERY && !server.is_draining;
        let target = self.now.servers.iter().find(|it| it.world == Some(to) && !it.has_ended);
        match refusal {
            "world_unavailable" => !(is_open(from) && target.is_some_and(is_open)),
            // Whoever is turned away is not among those who fill it.
            "world_full" => self.config.max_players < NAMES.len(),
            _ => false,
        }
    }
}

pub struct Moment {
    pub now: Duration,
    pub actions: Actions,
    /// The operator's commands that were under way in this step.
    pub operations: Vec<(usize, Operation)>,
    /// Those that are running or have ended in this step, in the order in which they ran.
    pub servers: Vec<Server>,
    /// What a crash would leave.
    pub saves: EachCharacter<Save>,
    /// The members of each party in the store, the leader first.
    pub parties: Vec<Vec<usize>>,
    /// Each private copy in the store, with those whose it is.
    pub copies: Vec<(Vec<usize>, PrivateCopy)>,
    /// The shares in the store.
    pub owed: Vec<Share>,
    /// The places that a realm's database holds for travellers.
    pub reservations: usize,
    pub frames: Vec<Frame>,
}

impl Moment {
    pub fn copy(&self, id: CopyId) -> Option<&(Vec<usize>, PrivateCopy)> {
        self.copies.iter().find(|(_, copy)| copy.id == id)
    }

    pub fn server(&self, boot: Boot) -> Option<&Server> {
        self.servers.iter().find(|server| server.boot == boot)
    }

    /// The server that a client is connected to, or was last.
    pub fn server_of(&self, frame: &Frame) -> Option<&Server> {
        self.server(frame.connection?.boot)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Server, &Entry)> {
        self.servers.iter().flat_map(|it| it.entries.iter().map(move |entry| (it, entry)))
    }

    pub fn characters(&self) -> impl Iterator<Item = (&Server, usize, &Character)> {
        self.servers.iter().flat_map(|server| {
            let slots = server.characters.iter().enumerate();
            slots.filter_map(move |(who, it)| Some((server, who, it.as_ref()?)))
        })
    }

    /// Each character that is between worlds, with the server that it has left.
    pub fn crossings(&self) -> impl Iterator<Item = (&Server, usize)> {
        self.servers.iter().flat_map(|server| {
            (0..NAMES.len()).filter(|&who| server.crossings[who]).map(move |who| (server, who))
        })
    }

    /// Each character as it stood at each of its facts, and then at the end of the step.
    pub fn states(&self) -> impl Iterator<Item = (&Server, usize, &Character)> {
        self.entries().map(|(server, it)| (server, it.who, &it.state)).chain(self.characters())
    }
}

/// One run of a lone server or of a world.
pub struct Server {
    pub boot: Boot,
    /// `None` for a lone server.
    pub world: Option<&'static str>,
    /// The time that it has simulated, which stands still while it is paused.
    pub clock: Duration,
    pub ran: bool,
    /// It has stopped or crashed, and so has no characters or gates.
    pub has_ended: bool,
    pub has_crashed: bool,
    pub is_draining: bool,
    /// For how long it has been running, and its store has answered.
    pub fault_free_for: Duration,
    /// What it did, in order.
    pub entries: Vec<Entry>,
    pub spoils: Spoils,
    pub characters: EachCharacter<Option<Character>>,
    /// Who has left it for another world, and is not known to have arrived.
    pub crossings: EachCharacter<bool>,
    pub gates: Vec<Gate>,
    /// The copy of each warden that stands.
    pub wardens: Vec<CopyId>,
    pub atlas: Arc<Atlas>,
    pub grounds: Grounds,
}

impl Server {
    /// Whether its saves must be on time.
    pub fn is_healthy(&self) -> bool {
        self.fault_free_for > if self.world.is_some() { RECOVERY } else { Duration::ZERO }
    }

    /// Whether it has crashed, or may lose its characters to another world.
    pub fn is_at_risk(&self) -> bool {
        self.has_crashed || (self.world.is_some() && !self.is_healthy())
    }

    pub fn facts(&self, who: usize) -> impl Iterator<Item = &Fact> {
        self.entries.iter().filter(move |entry| entry.who == who).map(|entry| &entry.fact)
    }

    pub fn moved(&self, who: usize) -> bool {
        self.facts(who).any(|fact| matches!(fact, Fact::Moved(..)))
    }
}

pub struct Save {
    pub record: Arc<Record>,
    /// The world that has claimed it, in a realm.
    pub owner: Option<Boot>,
}

/// What fighting could have added to the purses in one step.
#[derive(Clone, Default)]
pub struct Spoils {
    /// The health that monsters lost.
    pub damage: u32,
    /// The piles of loot that went, picked up or not.
    pub piles: Vec<(ItemId, u32, Vec3)>,
    /// Where monsters were struck.
    pub struck: Vec<(Space, Vec3)>,
    /// The monsters that fell.
    pub fallen: Vec<(MonsterId, (Space, Vec3))>,
}

/// What the script did just before a step.
#[derive(Default)]
pub struct Actions {
    pub words: Vec<String>,
    /// The names of the faults that struck a server.
    pub faults: Vec<&'static str>,
    pub clock_stepped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Damage,
    Kill,
    Teleblock,
    Cancel,
    Place,
    Send,
    Kick,
}

/// A character as a server has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// It changes each time that the character is fetched from the store.
    pub life: ServerEntity,
    /// The connection that plays it.
    pub owner: Option<ServerEntity>,
    pub stance: Location,
    pub jumps: JumpCount,
    pub health: u16,
    /// Counts its blows.
    pub swings: Swing,
    pub afflictions: Afflictions,
    pub sheet: Arc<Sheet>,
    pub home_cooldown: Duration,
    pub return_cooldown: Duration,
    pub world_cooldown: Duration,
    pub blink_cooldown: Duration,
    pub journey: Option<Journey>,
    /// Who else is in its party, as far as its server knows.
    pub fellows: EachCharacter<bool>,
    /// Its own copy of the Undercroft, as far as its server knows.
    pub copy: CopyId,
    /// The other world that has that copy, and is to keep it.
    pub copy_world: Option<&'static str>,
    /// A gift that waits for the store, and is in neither bag meanwhile.
    pub pending: Option<(Side, Gift)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Giver,
    Receiver,
}

impl Character {
    pub fn is_blinking(&self) -> bool {
        self.journey.as_ref().is_some_and(|journey| journey.route().id.as_str() == "blink")
    }

    pub fn in_phase(&self, phase: Phase) -> Option<&Journey> {
        self.journey.as_ref().filter(|journey| journey.phase() == phase)
    }

    pub fn place(&self) -> Vec2 {
        self.stance.position.xz()
    }

    pub fn space(&self) -> &Space {
        &self.stance.space
    }

    /// Infinite to a point in another space.
    pub fn metres_to(&self, space: &Space, point: Vec3) -> f32 {
        metres(&self.stance, space, point)
    }
}

/// From where a character is to something. Infinite if that is in another space.
pub fn metres(from: &Location, space: &Space, point: Vec3) -> f32 {
    let is_there =
        space.id == from.space.id && (space.copy.is_none() || space.copy == from.space.copy);
    if is_there { from.position.distance(point) } else { f32::INFINITY }
}

/// The longest that a route may spend departing.
pub fn longest_flight(route: &Route) -> Duration {
    match route.trigger {
        MoveTrigger::Clock => route.flight,
        MoveTrigger::Ready => route.flight.max(route.max_wait),
    }
}

/// The other world that a journey set out for.
pub fn target_world(journey: &Journey) -> Option<&str> {
    journey.world().map(WorldId::as_str)
}

/// What a journey adds to every limit by leading to another world.
pub fn crossing_time(journey: &Journey) -> Duration {
    target_world(journey).map_or(Duration::ZERO, |_| CROSSING_TIME)
}

/// Whether it is to a friend or into a copy in another world, and so is made there or not at all.
pub fn is_visit_abroad(journey: &Journey) -> bool {
    let enters_a_copy = journey.space().copy.is_some() && journey.request().is_some();
    (journey.route().id == RouteId::VISIT || enters_a_copy) && target_world(journey).is_some()
}

/// The law runes that such a journey costs.
pub fn fare_abroad(journey: &Journey) -> u32 {
    (is_visit_abroad(journey) && journey.route().id != RouteId::GATE).into()
}
