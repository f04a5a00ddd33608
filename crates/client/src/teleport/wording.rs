//! Puts each [`Phrase`] into words: the host game's, or else English.

use bevy::prelude::*;
use farstep_shared::teleport::{Countdown, Interruption};

use super::phrase::Phrase;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TeleportWording>();
}

/// Words every [`Phrase`], for the widgets and for your own log. The default is English.
///
/// Replace the resource at any time, and the open widgets follow.
#[derive(Resource)]
pub struct TeleportWording(Box<dyn Fn(Phrase) -> Option<String> + Send + Sync>);

impl Default for TeleportWording {
    fn default() -> Self {
        Self::new(|_| None)
    }
}

impl TeleportWording {
    /// Asks `word` for each phrase, and uses English where it answers `None`.
    pub fn new(word: impl Fn(Phrase) -> Option<String> + Send + Sync + 'static) -> Self {
        Self(Box::new(word))
    }

    /// The words for this phrase.
    pub fn say(&self, phrase: Phrase) -> String {
        self.0(phrase).unwrap_or_else(|| self.english(phrase))
    }

    fn english(&self, phrase: Phrase) -> String {
        match phrase {
            Phrase::Home => "Home".into(),
            Phrase::Casting(percent) => format!("Casting... {percent}%"),
            Phrase::HomeOrb => "Minimap home orb".into(),
            Phrase::Countdown(left) => Countdown(left).to_string(),
            Phrase::CastBar(route, left) => {
                format!("{} teleport   {:.1}s", route.title(), left.as_secs_f32())
            }
            Phrase::CastBarTo(_, place, left) => {
                format!("Teleporting to {place}   {:.1}s", left.as_secs_f32())
            }
            Phrase::StationName(_, name) | Phrase::DestinationName(_, name) => name.into(),
            Phrase::Teleport => "Teleport".into(),
            Phrase::Examine => "Examine".into(),
            Phrase::Key(label) => label.into(),
            #[cfg(feature = "widgets")]
            Phrase::GamepadButton(button) => xbox_label(button),
            Phrase::Choose => "Choose a destination".into(),
            Phrase::Close => "Close".into(),
            Phrase::Here => "You are here".into(),
            Phrase::Requirement(requirement, true) => format!("{}: met", requirement.text),
            Phrase::Requirement(requirement, false) => format!("{}: not met", requirement.text),
            Phrase::Hint(requirement) => requirement.hint.clone(),
            Phrase::Fare(fare) => format!("Fare: {}", fare.text),
            Phrase::Undiscovered => "Undiscovered".into(),
            Phrase::Favourite(name) => format!("Favourite: {name}"),
            Phrase::FavouritesHelp => {
                "Click a star, or press F, to keep a place at the top.".into()
            }
            Phrase::TouchHelp => "Tap a star to keep a place at the top.".into(),
            #[cfg(feature = "widgets")]
            Phrase::GamepadHelp => {
                let [choose, star, close] =
                    [GamepadButton::South, GamepadButton::North, GamepadButton::East]
                        .map(|button| self.say(Phrase::GamepadButton(button)));
                format!("{choose} chooses, {star} keeps a place at the top, and {close} closes.")
            }
            Phrase::Confirm(name) => format!("Teleport to {name}?"),
            Phrase::Yes => "Yes".into(),
            Phrase::No => "No".into(),
            Phrase::Refusal(refusal) => refusal.to_string(),
            Phrase::Cancellation(reason) => reason.to_string(),
            Phrase::Interruption(Interruption::Refused(why)) => self.say(Phrase::Refusal(why)),
            Phrase::Interruption(cause) => cause.to_string(),
            Phrase::Abandoned(reason) => reason.to_string(),
        }
    }
}

#[cfg(feature = "widgets")]
fn xbox_label(button: GamepadButton) -> String {
    match button {
        GamepadButton::South => "A".into(),
        GamepadButton::East => "B".into(),
        GamepadButton::West => "X".into(),
        GamepadButton::North => "Y".into(),
        GamepadButton::LeftTrigger => "LB".into(),
        GamepadButton::RightTrigger => "RB".into(),
        GamepadButton::LeftTrigger2 => "LT".into(),
        GamepadButton::RightTrigger2 => "RT".into(),
        other => format!("{other:?}"),
    }
}
