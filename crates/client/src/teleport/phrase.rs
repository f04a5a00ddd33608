//! Everything that a player is told about a teleport, with a message id and arguments for each.

// Clippy reports a refusal or other reason that is added without a message id here.
#![warn(clippy::wildcard_enum_match_arm)]

use std::time::Duration;

#[cfg(feature = "widgets")]
use bevy::input::gamepad::GamepadButton;
use farstep_shared::teleport::{
    Cancellation, DestinationId, Interruption, Obstacle, Refusal, Requirement, RouteId, StationId,
};

use super::status::TeleportAbandoned;

/// Something that a widget shows or speaks, or that your log may tell the player.
/// [`TeleportWording`](super::TeleportWording) puts it into words.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Phrase<'a> {
    /// The Home button at rest.
    Home,
    /// The Home button during its cast, with the percentage done.
    Casting(u8),
    /// What a screen reader calls the orb.
    HomeOrb,
    /// The time left of a cooldown.
    Countdown(Duration),
    /// The cast bar, with the route and the time left.
    CastBar(&'a RouteId, Duration),
    /// The cast bar, with the route, the name of the place that it leads to, and the time left.
    CastBarTo(&'a RouteId, &'a str, Duration),
    /// A station's name, with the name that its atlas gives.
    StationName(&'a StationId, &'a str),
    /// A destination's name, with the name that its atlas gives.
    DestinationName(&'a DestinationId, &'a str),
    /// The station prompt's button that opens the menu.
    Teleport,
    /// The station prompt's button that asks for a description.
    Examine,
    /// A key on the station prompt, with what is printed on it.
    Key(&'a str),
    /// A gamepad's button. English names it as on an Xbox controller.
    #[cfg(feature = "widgets")]
    GamepadButton(GamepadButton),
    /// The line under the station's name in its menu.
    Choose,
    /// The button that closes the station menu.
    Close,
    /// The line under the destination where the player stands.
    Here,
    /// A requirement, and whether it is met.
    Requirement(&'a Requirement, bool),
    /// How to meet a requirement. The menu leaves out a hint that is empty.
    Hint(&'a Requirement),
    /// What a trip from a station costs.
    Fare(&'a Requirement),
    /// What the menu calls a destination that has yet to be found.
    Undiscovered,
    /// What a screen reader calls the star of the destination with this name.
    Favourite(&'a str),
    /// The line that explains the stars, at the foot of the station menu.
    FavouritesHelp,
    /// The line that explains the stars, at the foot of the station menu on a touch screen.
    TouchHelp,
    /// The line that explains the buttons, at the foot of the station menu while a gamepad is in use.
    #[cfg(feature = "widgets")]
    GamepadHelp,
    /// The confirm dialog's question, with the destination's name.
    Confirm(&'a str),
    /// The confirm dialog's button that travels.
    Yes,
    /// The confirm dialog's button that goes back to the list.
    No,
    /// Why a teleport did not start.
    Refusal(&'a Refusal),
    /// Why a teleport ended before its move.
    Cancellation(Cancellation),
    /// The cause of a cancellation that the player did not ask for.
    Interruption(&'a Interruption),
    /// Why the client stopped waiting for the server.
    Abandoned(TeleportAbandoned),
}

/// The value of one of a [`Phrase`]'s arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum PhraseArg {
    /// A name to show, or an id to select by.
    Text(String),
    /// A number to show, or to choose a plural by.
    Number(f64),
}

type Args = Vec<(&'static str, PhraseArg)>;
type Message = (&'static str, Args);

impl Phrase<'_> {
    /// The phrase's message id, which is a valid Fluent identifier and stays the same between versions.
    ///
    /// | Id, after `teleport-` | [Arguments](Self::args) |
    /// |---|---|
    /// | `home`, `home-orb`, `teleport`, `examine`, `choose`, `close`, `here`, `undiscovered`, `favourites-help`, `touch-help`, `gamepad-help`, `yes`, `no` | |
    /// | `casting` | `percent` |
    /// | `countdown` | `minutes` and `seconds`, rounded up to a second |
    /// | `cast-bar` | `route`, and `seconds` to a tenth |
    /// | `cast-bar-to` | those of `cast-bar`, and `place` |
    /// | `station-name`, `destination-name` | `id`, `name` |
    /// | `key`, `gamepad-button`, `favourite`, `confirm` | `name` |
    /// | `requirement-met`, `requirement-unmet`, `hint`, `fare` | `kind`, `key`, `amount`, `text`, `hint` |
    /// | `refusal-` and the [`Refusal`] in kebab case, such as `refusal-out-of-range` | `name` for a place, gate or world; `text` for the host's own words; `list` and `count` for what is missing; `minutes` and `seconds` for a wait; `route` for a cooldown; `obstacle`, such as `no-database` |
    /// | `cancellation-` and the [`Cancellation`] in kebab case | |
    /// | `interruption-` and the [`Interruption`] in kebab case. `Refused` has its refusal's id | `text` for the host's own words |
    /// | `abandoned-timed-out`, `abandoned-disconnected` | |
    pub fn id(self) -> &'static str {
        self.message().0
    }

    /// The phrase's arguments by name, which [`id`](Self::id) lists.
    pub fn args(self) -> Vec<(&'static str, PhraseArg)> {
        self.message().1
    }

    fn message(self) -> Message {
        match self {
            Self::Home => ("teleport-home", vec![]),
            Self::Casting(percent) => ("teleport-casting", number("percent", percent)),
            Self::HomeOrb => ("teleport-home-orb", vec![]),
            Self::Countdown(left) => ("teleport-countdown", wait(left)),
            Self::CastBar(route, left) => {
                let seconds = number("seconds", (left.as_secs_f64() * 10.0).round() / 10.0);
                ("teleport-cast-bar", [text("route", route), seconds].concat())
            }
            Self::CastBarTo(route, place, left) => (
                "teleport-cast-bar-to",
                [Phrase::CastBar(route, left).args(), text("place", place)].concat(),
            ),
            Self::StationName(id, name) => {
                ("teleport-station-name", [text("id", id), text("name", name)].concat())
            }
            Self::DestinationName(id, name) => {
                ("teleport-destination-name", [text("id", id), text("name", name)].concat())
            }
            Self::Teleport => ("teleport-teleport", vec![]),
            Self::Examine => ("teleport-examine", vec![]),
            Self::Key(name) => ("teleport-key", text("name", name)),
            #[cfg(feature = "widgets")]
            Self::GamepadButton(button) => {
                ("teleport-gamepad-button", text("name", format!("{button:?}")))
            }
            Self::Choose => ("teleport-choose", vec![]),
            Self::Close => ("teleport-close", vec![]),
            Self::Here => ("teleport-here", vec![]),
            Self::Requirement(it, true) => ("teleport-requirement-met", requirement(it)),
            Self::Requirement(it, false) => ("teleport-requirement-unmet", requirement(it)),
            Self::Hint(it) => ("teleport-hint", requirement(it)),
            Self::Fare(it) => ("teleport-fare", requirement(it)),
            Self::Undiscovered => ("teleport-undiscovered", vec![]),
            Self::Favourite(name) => ("teleport-favourite", text("name", name)),
            Self::FavouritesHelp => ("teleport-favourites-help", vec![]),
            Self::TouchHelp => ("teleport-touch-help", vec![]),
            #[cfg(feature = "widgets")]
            Self::GamepadHelp => ("teleport-gamepad-help", vec![]),
            Self::Confirm(name) => ("teleport-confirm", text("name", name)),
            Self::Yes => ("teleport-yes", vec![]),
            Self::No => ("teleport-no", vec![]),
            Self::Refusal(why) => refusal(why),
            Self::Cancellation(why) => (cancellation(why), vec![]),
            Self::Interruption(cause) => interruption(cause),
            Self::Abandoned(TeleportAbandoned::TimedOut) => {
                ("teleport-abandoned-timed-out", vec![])
            }
            Self::Abandoned(TeleportAbandoned::Disconnected) => {
                ("teleport-abandoned-disconnected", vec![])
            }
        }
    }
}

fn refusal(refusal: &Refusal) -> Message {
    use Refusal::*;
    match refusal {
        NotATraveller => ("teleport-refusal-not-a-traveller", vec![]),
        Dead => ("teleport-refusal-dead", vec![]),
        Busy => ("teleport-refusal-busy", vec![]),
        Moved => ("teleport-refusal-moved", vec![]),
        GateStillOpen => ("teleport-refusal-gate-still-open", vec![]),
        Cooldown { route, remaining } => {
            ("teleport-refusal-cooldown", [text("route", route), wait(*remaining)].concat())
        }
        InCombat => ("teleport-refusal-in-combat", vec![]),
        Teleblocked(remaining) => ("teleport-refusal-teleblocked", wait(*remaining)),
        RestrictedZone(name) => ("teleport-refusal-restricted-zone", text("name", name)),
        Forbidden(words) => ("teleport-refusal-forbidden", text("text", words)),
        HookFailed => ("teleport-refusal-hook-failed", vec![]),
        NotFinite => ("teleport-refusal-not-finite", vec![]),
        NoSuch(words) => ("teleport-refusal-no-such", text("text", words)),
        Unknown => ("teleport-refusal-unknown", vec![]),
        BehindGate(name) => ("teleport-refusal-behind-gate", text("name", name)),
        OutOfRange(name) => ("teleport-refusal-out-of-range", text("name", name)),
        Requirements(unmet) => ("teleport-refusal-requirements", list(unmet)),
        Cost(missing) => ("teleport-refusal-cost", list(missing)),
        AlreadyThere(name) => ("teleport-refusal-already-there", text("name", name)),
        AlreadyInWorld(world) => ("teleport-refusal-already-in-world", text("name", world)),
        NoEntry(name) => ("teleport-refusal-no-entry", text("name", name)),
        NoCopy(name) => ("teleport-refusal-no-copy", text("name", name)),
        NoRoom => ("teleport-refusal-no-room", vec![]),
        NoRoomForGate => ("teleport-refusal-no-room-for-gate", vec![]),
        NearAnotherGate(name) => ("teleport-refusal-near-another-gate", text("name", name)),
        WorldUnavailable(world, why) => (
            "teleport-refusal-world-unavailable",
            [text("name", world), text("obstacle", obstacle(*why))].concat(),
        ),
        WorldFull(world) => ("teleport-refusal-world-full", text("name", world)),
        Declined => ("teleport-refusal-declined", vec![]),
        Other(words) => ("teleport-refusal-other", text("text", words)),
        _ => ("teleport-refusal-other", text("text", refusal)),
    }
}

fn obstacle(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Down => "down",
        Obstacle::Draining => "draining",
        Obstacle::Incompatible => "incompatible",
        Obstacle::Full => "full",
        Obstacle::NoDatabase => "no-database",
        Obstacle::Unreached => "unreached",
        Obstacle::Refused => "refused",
        _ => "other",
    }
}

fn cancellation(reason: Cancellation) -> &'static str {
    match reason {
        Cancellation::Dead => "teleport-cancellation-dead",
        Cancellation::Teleblocked => "teleport-cancellation-teleblocked",
        Cancellation::InCombat => "teleport-cancellation-in-combat",
        Cancellation::Moved => "teleport-cancellation-moved",
        Cancellation::Cancelled => "teleport-cancellation-cancelled",
        _ => "teleport-cancellation-other",
    }
}

fn interruption(cause: &Interruption) -> Message {
    match cause {
        Interruption::Refused(why) => refusal(why),
        Interruption::LeadsElsewhere => ("teleport-interruption-leads-elsewhere", vec![]),
        Interruption::NotReady => ("teleport-interruption-not-ready", vec![]),
        Interruption::TurnedBack => ("teleport-interruption-turned-back", vec![]),
        Interruption::Other(words) => ("teleport-interruption-other", text("text", words)),
        _ => ("teleport-interruption-other", text("text", cause)),
    }
}

fn text(name: &'static str, value: impl ToString) -> Args {
    vec![(name, PhraseArg::Text(value.to_string()))]
}

fn number(name: &'static str, value: impl Into<f64>) -> Args {
    vec![(name, PhraseArg::Number(value.into()))]
}

/// Fluent cannot divide, so a wait is given as minutes and the seconds that are left over.
fn wait(time: Duration) -> Args {
    let seconds = time.as_secs_f64().ceil();
    [number("minutes", (seconds / 60.0).floor()), number("seconds", seconds % 60.0)].concat()
}

fn list(items: &[String]) -> Args {
    [text("list", items.join(", ")), number("count", items.len() as f64)].concat()
}

fn requirement(requirement: &Requirement) -> Args {
    [
        text("kind", &requirement.kind),
        text("key", &requirement.key),
        number("amount", requirement.amount),
        text("text", &requirement.text),
        text("hint", &requirement.hint),
    ]
    .concat()
}
