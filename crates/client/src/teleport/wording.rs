use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::teleport::{
    Cancellation, Countdown, Interruption, Refusal, Requirement, RouteId,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TeleportWording>().init_resource::<Phrasebook>();
}

/// Every word that the widgets show, other than the names in your atlas. Insert your own before the
/// `App` runs.
#[derive(Resource, Clone, Debug)]
pub struct TeleportWording {
    /// The Home button at rest.
    pub home: String,
    /// The Home button during the cast, from the percentage done.
    pub casting: fn(u8) -> String,
    /// What a screen reader calls the orb.
    pub home_orb: String,
    /// The time left of a cooldown.
    pub countdown: fn(Duration) -> String,
    /// The cast bar, from the route and the time left.
    pub cast_bar: fn(&RouteId, Duration) -> String,
    /// A station's first action.
    pub teleport: String,
    /// Its second.
    pub examine: String,
    /// Under the station's name in its menu.
    pub choose: String,
    /// The button that closes the menu.
    pub close: String,
    /// Under the destination where the player stands.
    pub here: String,
    /// A requirement, and whether it is met.
    pub requirement: fn(&Requirement, bool) -> String,
    /// The dialog's question, from the destination's name.
    pub confirm: fn(&str) -> String,
    /// The answer that travels.
    pub yes: String,
    /// The one that does not.
    pub no: String,
    /// Why [`TravelAdvice`](super::TravelAdvice) has disabled Yes.
    pub refusal: fn(&Refusal) -> String,
}

impl Default for TeleportWording {
    fn default() -> Self {
        Self {
            home: "Home".into(),
            casting: |percent| format!("Casting... {percent}%"),
            home_orb: "Minimap home orb".into(),
            countdown: |left| Countdown(left).to_string(),
            cast_bar: |route, left| {
                format!("{} teleport   {:.1}s", route.title(), left.as_secs_f32())
            },
            teleport: "Teleport".into(),
            examine: "Examine".into(),
            choose: "Choose a destination".into(),
            close: "Close".into(),
            here: "You are here".into(),
            requirement: |wanted, met| {
                format!("{}: {}", wanted.text, if met { "met" } else { "not met" })
            },
            confirm: |name| format!("Teleport to {name}?"),
            yes: "Yes".into(),
            no: "No".into(),
            refusal: Refusal::to_string,
        }
    }
}

/// Something that a player is told about a teleport.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Phrase<'a> {
    /// Why it did not start.
    Refusal(&'a Refusal),
    /// Why it ended before its move.
    Cancellation(Cancellation),
    /// What lay behind that.
    Interruption(&'a Interruption),
    /// A requirement, and whether it is met.
    Requirement(&'a Requirement, bool),
    /// How to meet a requirement.
    Hint(&'a Requirement),
    /// What a trip from a station costs.
    Fare(&'a Requirement),
    /// In place of the name of a destination that has yet to be found.
    Undiscovered,
    /// What a screen reader calls the star of the destination with this name.
    Favourite(&'a str),
    /// The line that explains the stars, at the foot of a station's menu.
    FavouritesHelp,
}

/// The one hook that words every [`Phrase`], for the widgets and for your own log. Where it answers
/// `None`, [`TeleportWording`] or the default English is used.
#[derive(Resource)]
pub struct Phrasebook(Box<dyn Fn(Phrase) -> Option<String> + Send + Sync>);

impl Phrasebook {
    /// A phrasebook that asks this function. Replace the resource to change language.
    pub fn new(word: impl Fn(Phrase) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Box::new(word))
    }
}

impl Default for Phrasebook {
    fn default() -> Self {
        Self::new(|_| None)
    }
}

/// Puts a [`Phrase`] into words, as the widgets do.
#[derive(SystemParam)]
pub struct Words<'w> {
    phrasebook: Res<'w, Phrasebook>,
    wording: Res<'w, TeleportWording>,
}

impl Words<'_> {
    /// The words for this phrase.
    pub fn say(&self, phrase: Phrase) -> String {
        (self.phrasebook.0)(phrase).unwrap_or_else(|| match phrase {
            Phrase::Refusal(refusal) => (self.wording.refusal)(refusal),
            Phrase::Cancellation(reason) => reason.to_string(),
            Phrase::Interruption(Interruption::Refused(why)) => self.say(Phrase::Refusal(why)),
            Phrase::Interruption(reason) => reason.to_string(),
            Phrase::Requirement(requirement, met) => (self.wording.requirement)(requirement, met),
            Phrase::Hint(requirement) => requirement.hint.clone(),
            Phrase::Fare(fare) => format!("Fare: {}", fare.text),
            Phrase::Undiscovered => "Undiscovered".into(),
            Phrase::Favourite(name) => format!("Favourite: {name}"),
            Phrase::FavouritesHelp => {
                "Click a star, or press F, to keep a place at the top.".into()
            }
        })
    }
}
