//! All that the rules get to see of one step.

use std::{collections::BTreeMap, fmt, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_client::teleport::Presence;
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
        character::{Afflictions, Body, Swing},
        gift::Gift,
        party::PartyView,
        protocol::orders::Order,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{
        Arrival, Atlas, CROSSING_TIME, Cancellation, CopyId, Gate, Journey, JumpCount, Location,
        MoveTrigger, OfferId, OfferKind, OrderStamp, Phase, Refusal, Route, RouteId, Space,
        SpellId, TeleportRequest, Timings, WorldId,
        protocol::{Report, TeleportClientMessage},
    },
};

pub use crate::harness::{Boot, ServerEntity};

/// A character is known by its index in this.
pub const NAMES: [&str; 5] = ["ada", "bob", "cy", "dee", "eve"];
/// Each client, and the character that it plays.
pub const DEVICES: [(&str, usize); 6] =
    [("ada", 0), ("bob", 1), ("cy", 2), ("dee", 3), ("eve", 4), ("ada's spare", 0)];
pub const WORLDS: [&str; 3] = ["east", "north", "west"];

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
        self.now.operations.contains(&(who, operation))
    }

    /// A reload may have a character step aside for a new station.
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

pub struct Entry {
    pub who: usize,
    pub fact: Fact,
    /// As it stood then.
    pub state: Character,
    /// The request that this start or refusal answers, and the character as it stood before that.
    pub answers: Option<Box<(Request, Character)>>,
    /// This move or cancellation ends a journey that the server has just taken over with its character.
    pub ends_crossing: bool,
    /// The server was shutting down in good order.
    pub at_shutdown: bool,
}

pub enum Fact {
    /// It has been fetched from the store, whether to be played, edited or looked at.
    Entered,
    /// A player has taken control of it.
    Joined,
    Signalled(TeleportClientMessage),
    /// An order has come, whether or not it counts. Any cast that it ends has been cancelled just before.
    Ordered(OrderStamp, Order),
    /// An offer of its own is open, to this character.
    Offered(OfferId, usize, OfferKind),
    /// An offer is open to it from this character, who is in another world.
    OfferedFromAbroad(OfferId, usize, OfferKind),
    /// The server has considered this request, and has put off its answer.
    Deferred(Request),
    /// The server is about to decide on opening a gate by this spell.
    AskedForGate(OrderStamp, SpellId),
    OpenedGate(SpellId, Gate),
    /// The server is about to check a cast again.
    Rechecked(Request),
    /// A monster or the operator has set its teleblock.
    Teleblocked,
    /// It is being saved out of turn, as after an operator's edit.
    SavedAtOnce,
    Started(RouteId),
    /// Its cast has ended, and been paid for.
    CastFinished,
    Refused(RouteId, Refusal),
    Cancelled(RouteId, Cancellation),
    /// With where every other character in that space stood then.
    Moved(RouteId, Arrival, Vec<Vec3>),
    /// A gift has left its bag, for this character.
    Gave(usize, Gift),
    /// A gift is on its way to it.
    Awaits,
    /// The store has answered, and a gift has come to its bag, or come back.
    Got(Gift),
    /// Its led trip's cast has ended, and these have set out with it.
    Led(Vec<usize>),
    /// It has taken its share of what has fallen in a copy.
    Rewarded,
    /// Its deposit has been struck off or repaid.
    DepositSettled,
    /// It has left, for its move to be made in another world.
    HandedOver,
    Left,
}

/// A request as the server considers it.
pub struct Request {
    pub request: TeleportRequest,
    /// Where an accepted offer leads. The checker of consent holds it to the Yes.
    pub meeting: Option<Location>,
    /// The world of that meeting, if it is another.
    pub meeting_world: Option<WorldId>,
    /// The gate that it names. The checker of gates holds that to its opening and its time.
    pub gate: Option<Gate>,
    /// Whether a wall stands before its gate or station. The model has no geometry of its own for this.
    pub is_walled_off: bool,
    /// Likewise, whether it is a blink that would get nowhere.
    pub is_hemmed_in: bool,
    /// Set if it is another's request, on which the character is being taken along.
    pub leader: Option<Leader>,
}

pub struct Leader {
    pub who: usize,
    /// Where the cast was made.
    pub origin: Location,
}

impl Request {
    /// Whether the character's own client sent it. A Yes stands in for any other.
    pub fn is_own(&self) -> bool {
        self.meeting.is_none() && self.leader.is_none()
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", NAMES[self.who])?;
        match &self.fact {
            Fact::Entered => write!(f, "is fetched"),
            Fact::Joined => write!(f, "is played"),
            Fact::Signalled(TeleportClientMessage::Request(sequence, _)) => {
                write!(f, "request {sequence:?} comes")
            }
            Fact::Signalled(message) => write!(f, "{message:?} comes"),
            Fact::Ordered(_, Order::Social(social)) => write!(f, "{social:?} comes"),
            Fact::Ordered(stamp, _) => {
                write!(f, "order {:?} of {:?} comes", stamp.sequence, stamp.jumps)
            }
            Fact::Offered(id, to, kind) => write!(f, "{id:?} is a {kind:?} to {}", NAMES[*to]),
            Fact::OfferedFromAbroad(id, from, kind) => {
                write!(f, "{id:?} is a {kind:?} from {}", NAMES[*from])
            }
            Fact::CastFinished => write!(f, "the cast is paid for"),
            Fact::Deferred(it) => write!(f, "{} waits", it.request.route()),
            Fact::Rechecked(it) => write!(f, "{} is checked again", it.request.route()),
            Fact::AskedForGate(_, spell) => write!(f, "asks for a gate by {spell}"),
            Fact::OpenedGate(_, gate) => write!(f, "opens {}", gate.id),
            Fact::SavedAtOnce => write!(f, "is saved at once"),
            Fact::Teleblocked => write!(f, "is teleblocked"),
            Fact::Started(route) => match self.state.journey.as_ref().and_then(target_world) {
                Some(world) => write!(f, "{route} starts, for {world}"),
                None => write!(f, "{route} starts"),
            },
            Fact::Refused(route, refusal) => write!(f, "{route} is refused: {}", refusal.word()),
            Fact::Cancelled(route, reason) => write!(f, "{route} is cancelled: {}", reason.word()),
            Fact::Moved(route, landing, _) => {
                write!(f, "{route} moves to {:.1}", landing.position.xz())
            }
            Fact::DepositSettled => write!(f, "has its deposit settled"),
            Fact::Gave(to, gift) => write!(f, "gives {} {} {}", NAMES[*to], gift.count, gift.item),
            Fact::Rewarded => write!(f, "is rewarded"),
            Fact::Awaits => write!(f, "awaits a gift"),
            Fact::Got(gift) => write!(f, "gets {} {}", gift.count, gift.item),
            Fact::Led(members) => write!(
                f,
                "takes along {:?}",
                members.iter().map(|&it| NAMES[it]).collect::<Vec<_>>()
            ),
            Fact::HandedOver => write!(f, "is handed over"),
            Fact::Left => write!(f, "leaves the world"),
        }
    }
}

/// What one client shows.
#[derive(Clone, Default)]
pub struct Frame {
    pub name: &'static str,
    pub who: usize,
    /// False if it was frozen.
    pub ran: bool,
    /// The server's entity for its latest connection.
    pub connection: Option<ServerEntity>,
    /// It has changed to another world's connection, with no break.
    pub swapped: bool,
    /// Whether it gave up its old server, even if the new one hung up in the same frame.
    pub changed_server: bool,
    /// The lives that it has played since it logged in: one, and one more for each crossing.
    pub lives: Vec<ServerEntity>,
    pub connected: bool,
    /// It has a second connection, ready for a crossing.
    pub has_standby: bool,
    /// The world that it believes it is in.
    pub world: Option<WorldId>,
    /// It holds the cover down for its login.
    pub loading: bool,
    /// It is in control.
    pub playing: bool,
    /// Its connection has brought it every reliable message that the server sent up to this time, by the
    /// server's clock.
    pub heard: Duration,
    pub position: Option<Vec3>,
    pub space: Space,
    pub jumps: JumpCount,
    pub cover: f32,
    pub locked: bool,
    pub journey: Option<Journey>,
    pub arriving: bool,
    pub awaits_answer: bool,
    pub home_cooldown: Duration,
    pub journey_warm_points: usize,
    /// Counted only in the frame of a reveal.
    pub missing_cells: usize,
    /// The players that it draws, its own included.
    pub figures: Vec<Figure>,
    /// All that it draws, with an owner or not.
    pub companions: usize,
    /// How many teleports it has asked for.
    pub requests: usize,
    /// Its console events, each with its reason or route.
    pub events: Vec<String>,
    /// The lines of chat that it has shown.
    pub speech: Vec<String>,
    pub reports: Vec<Report>,
    pub sheets: Vec<Sheet>,
    /// The views of a party that it has been sent.
    pub party_views: Vec<PartyView>,
    /// The members that it shows, the leader first.
    pub party: Vec<usize>,
}

impl Frame {
    pub fn saw(&self, event: &str) -> bool {
        self.events.iter().any(|seen| seen.split(' ').next() == Some(event))
    }
}

#[derive(Clone)]
pub struct Figure {
    pub who: usize,
    pub entity: Entity,
    pub is_own: bool,
    pub space: Space,
    pub position: Vec3,
    /// `None` for a double that is finishing its vanish.
    pub body: Option<Body>,
    pub presence: Presence,
    pub has_private_state: bool,
    /// Each with where it stands, and how far it has vanished.
    pub companions: Vec<(Vec3, f32)>,
}
