//! What a server did to one character.

use std::fmt;

use bevy::prelude::*;
use farstep_shared::{
    game::{gift::Gift, protocol::orders::Order},
    teleport::{
        Arrival, Cancellation, Gate, Location, OfferId, OfferKind, OrderStamp, Refusal, RouteId,
        SpellId, TeleportRequest, WorldId, protocol::TeleportClientMessage,
    },
};

use super::{Character, NAMES, target_world};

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
