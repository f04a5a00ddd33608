//! All that the rules get to see of one step.

use std::{fmt, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_client::teleport::Presence;
use farstep_server::game::store::Record;
use farstep_shared::{
    game::{
        catalogue::ItemId,
        character::{Afflictions, Body, Identity, Swing},
        protocol::orders::Order,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{
        Arrival, Atlas, Cancellation, Gate, Journey, JumpCount, MoveTrigger, OfferId, OfferKind,
        OrderStamp, Phase, Refusal, Route, RouteId, SpellId, TeleportRequest, Timings,
        protocol::{Report, Signal},
    },
};

/// A character is known by its index in this.
pub const NAMES: [&str; 5] = ["ada", "bob", "cy", "dee", "eve"];
/// Each client, and the character that it plays.
pub const DEVICES: [(&str, usize); 6] =
    [("ada", 0), ("bob", 1), ("cy", 2), ("dee", 3), ("eve", 4), ("ada's spare", 0)];

pub fn index_of(identity: &Identity) -> Option<usize> {
    let Identity::Player(name) = identity else { return None };
    NAMES.iter().position(|known| *known == name.as_str())
}

pub type EachCharacter<T> = [T; NAMES.len()];
pub type EachDevice<T> = [T; DEVICES.len()];

pub struct Scene<'a> {
    pub before: &'a Moment,
    pub now: &'a Moment,
    pub timings: &'a Timings,
    pub offer_lifetime: Duration,
    pub gate_lifetime: Duration,
}

impl Scene<'_> {
    /// Each character that has been in the world throughout the step: before it, and after.
    pub fn characters(&self) -> impl Iterator<Item = (usize, &Character, &Character)> {
        (0..NAMES.len()).filter_map(|who| {
            let (before, now) =
                (self.before.characters[who].as_ref()?, self.now.characters[who].as_ref()?);
            (before.life == now.life).then_some((who, before, now))
        })
    }

    /// Each client that has run a frame: before it, and after.
    pub fn frames(&self) -> impl Iterator<Item = (usize, &Frame, &Frame)> {
        let pairs = self.before.frames.iter().zip(&self.now.frames).enumerate();
        pairs.filter(|(_, (_, now))| now.ran).map(|(device, (before, now))| (device, before, now))
    }

    pub fn facts(&self, who: usize) -> impl Iterator<Item = &Fact> {
        self.now.entries.iter().filter(move |entry| entry.who == who).map(|entry| &entry.fact)
    }

    pub fn moved(&self, who: usize) -> bool {
        self.facts(who).any(|fact| matches!(fact, Fact::Moved(..)))
    }

    /// Whether the operator's command may have run in this step. One can wait behind another.
    pub fn operated(&self, who: usize, operation: Operation) -> bool {
        self.now.recent_operations.contains(&(who, operation))
    }

    /// A reload may have a character step aside for a new station.
    pub fn reloaded(&self) -> bool {
        !Arc::ptr_eq(&self.before.atlas, &self.now.atlas)
    }
}

pub struct Moment {
    pub now: Duration,
    pub deeds: Deeds,
    pub recent_operations: Vec<(usize, Operation)>,
    /// What the server did, in order. If it was replaced, these came before that.
    pub entries: Vec<Entry>,
    /// Each character whose deposit was settled, after so many of the entries.
    pub settlements: Vec<(usize, Entry)>,
    pub spoils: Spoils,
    pub characters: EachCharacter<Option<Character>>,
    /// What a crash would leave.
    pub saves: EachCharacter<Record>,
    pub disk_is_full: bool,
    pub atlas: Arc<Atlas>,
    /// All that stand on the server.
    pub gates: Vec<Gate>,
    pub ground: Ground,
    pub frames: Vec<Frame>,
}

/// What fighting could have added to the purses in one step.
#[derive(Clone, Default)]
pub struct Spoils {
    /// The health that monsters lost.
    pub damage: u32,
    /// The piles of loot that went, picked up or not.
    pub piles: Vec<(ItemId, u32, Vec3)>,
}

/// What the script did just before a step.
#[derive(Default)]
pub struct Deeds {
    pub words: Vec<String>,
    pub operations: Vec<(usize, Operation)>,
    pub clock_stepped: bool,
    /// The server was shut down in good order.
    pub stopped: bool,
    pub rebooted: bool,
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

/// An entity of one run of the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub boot: u32,
    pub entity: Entity,
}

/// A character as the server has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// It changes each time that the character is fetched from the store.
    pub life: Id,
    /// The connection that plays it.
    pub owner: Option<Id>,
    pub stance: Arrival,
    pub jumps: JumpCount,
    pub health: u16,
    /// Counts its blows.
    pub swings: Swing,
    pub afflictions: Afflictions,
    pub sheet: Sheet,
    /// Of home.
    pub cooldown: Duration,
    pub return_cooldown: Duration,
    pub journey: Option<Journey>,
}

impl Character {
    pub fn in_phase(&self, phase: Phase) -> Option<&Journey> {
        self.journey.as_ref().filter(|journey| journey.phase() == phase)
    }

    pub fn place(&self) -> Vec2 {
        self.stance.position.xz()
    }
}

/// The longest that a route may spend departing.
pub fn longest_flight(route: &Route) -> Duration {
    match route.trigger {
        MoveTrigger::Clock => route.flight,
        MoveTrigger::Ready => route.flight.max(route.max_wait),
    }
}

pub struct Entry {
    pub who: usize,
    pub fact: Fact,
    /// As it stood then.
    pub state: Character,
}

pub enum Fact {
    Entered,
    Signalled(Signal),
    Ordered(OrderStamp, Order),
    /// An offer of its own is open, to this character.
    Offered(OfferId, usize, OfferKind),
    /// The server is about to decide this.
    Asked(Plea),
    /// It is about to decide on opening a gate by this spell.
    AskedForGate(OrderStamp, SpellId),
    OpenedGate(SpellId, Gate),
    /// It is about to check a cast again.
    Rechecked(Plea),
    /// A monster or the operator has set its teleblock.
    Teleblocked,
    Started(RouteId),
    /// Its cast has ended, and been paid for.
    CastFinished,
    Refused(RouteId, Refusal),
    Cancelled(RouteId, Cancellation),
    /// With where every other character stood then.
    Moved(RouteId, Arrival, Vec<Vec3>),
    Left,
    /// It comes amid another character's request, so it is kept out of the entries.
    DepositSettled,
}

/// A request as the server considers it.
pub struct Plea {
    pub request: TeleportRequest,
    /// Where an accepted offer leads. The checker of consent holds it to the Yes.
    pub meeting: Option<Arrival>,
    /// The gate that it names. The checker of gates holds that to its opening and its time.
    pub gate: Option<Gate>,
    /// Whether a wall stands before its gate or station. The model has no geometry of its own for this.
    pub is_walled_off: bool,
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Entered => write!(f, "enters the world"),
            Self::Signalled(Signal::Request(sequence, _)) => {
                write!(f, "request {sequence:?} comes")
            }
            Self::Signalled(signal) => write!(f, "{signal:?} comes"),
            Self::Ordered(_, Order::Social(social)) => write!(f, "{social:?} comes"),
            Self::Offered(id, to, kind) => write!(f, "{id:?} is a {kind:?} to {}", NAMES[*to]),
            Self::CastFinished => write!(f, "the cast is paid for"),
            Self::Ordered(stamp, _) => {
                write!(f, "order {:?} of {:?} comes", stamp.sequence, stamp.jumps)
            }
            Self::Asked(Plea { request, .. }) => write!(f, "considers {}", request.route()),
            Self::Rechecked(Plea { request, .. }) => write!(f, "checks {} again", request.route()),
            Self::AskedForGate(_, spell) => write!(f, "considers a gate by {spell}"),
            Self::OpenedGate(_, gate) => write!(f, "opens {}", gate.id),
            Self::Teleblocked => write!(f, "is teleblocked"),
            Self::Started(route) => write!(f, "{route} starts"),
            Self::Refused(route, refusal) => write!(f, "{route} is refused: {}", refusal.word()),
            Self::Cancelled(route, reason) => write!(f, "{route} is cancelled: {}", reason.word()),
            Self::Moved(route, landing, _) => {
                write!(f, "{route} moves to {:.1}", landing.position.xz())
            }
            Self::Left => write!(f, "leaves the world"),
            Self::DepositSettled => write!(f, "has its deposit settled"),
        }
    }
}

/// What one client shows.
pub struct Frame {
    pub name: &'static str,
    pub who: usize,
    /// False if it was frozen.
    pub ran: bool,
    /// Its latest connection, and the character that this reached.
    pub line: Option<Id>,
    pub life: Option<Id>,
    pub connected: bool,
    /// It holds the cover down for its login.
    pub loading: bool,
    /// It is in control.
    pub playing: bool,
    /// The network has brought it every reliable message that the server sent up to this time.
    pub heard: Duration,
    pub position: Option<Vec3>,
    pub jumps: JumpCount,
    pub cover: f32,
    pub locked: bool,
    pub journey: Option<Journey>,
    pub arriving: bool,
    pub awaits_answer: bool,
    pub cooldown: Duration,
    pub journey_warm_points: usize,
    /// Counted only in the frame of a reveal.
    pub missing_cells: usize,
    /// The players that it draws, its own included.
    pub figures: Vec<Figure>,
    /// All that it draws, with an owner or not.
    pub companions: usize,
    /// Its console events, each with its reason or route.
    pub events: Vec<String>,
    pub reports: Vec<Report>,
    pub sheets: Vec<Sheet>,
}

impl Frame {
    pub fn saw(&self, event: &str) -> bool {
        self.events.iter().any(|seen| seen.split(' ').next() == Some(event))
    }
}

pub struct Figure {
    pub who: usize,
    pub entity: Entity,
    pub is_own: bool,
    pub position: Vec3,
    /// `None` for a double that is finishing its vanish.
    pub body: Option<Body>,
    pub presence: Presence,
    pub has_private_state: bool,
    /// Each with where it stands, and how far it has vanished.
    pub companions: Vec<(Vec3, f32)>,
}
