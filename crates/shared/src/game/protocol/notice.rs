//! Lines for the player's message log, and their words.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    game::{
        catalogue::{Catalogue, HearthId, ItemId, QuestId},
        sheet::LostHome,
        skills::{Level, SkillId},
    },
    teleport::{Countdown, Interruption},
};

/// Something for the message log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Received(ItemId, u32),
    LevelReached(SkillId, Level),
    QuestStarted(QuestId),
    QuestDone(QuestId),
    Bound(HearthId),
    NoHearthInReach,
    TooBusyToBind,
    BindRequires(Vec<String>),
    CannotEquip(ItemId),
    Teleblocked(Duration),
    Died,
    /// Home leads to everyone's home instead.
    HomeLost(LostHome),
    /// A cast has failed its second check. If it was for home, that may be because home is lost.
    CastFailed(Interruption, Option<LostHome>),
    /// The spot where the character stood can no longer be stood on, so it has been moved home.
    Displaced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl Notice {
    pub fn words(&self, catalogue: &Catalogue) -> (Tone, String) {
        let quest = |id| catalogue.quests.get(id).map_or("an errand", |quest| &quest.name);
        match self {
            Self::Received(item, count) => {
                (Tone::Plain, format!("You receive {count} × {}.", catalogue.item_name(item)))
            }
            Self::LevelReached(skill, level) => {
                let skill = catalogue.skills.get(skill).map_or(skill.as_str(), |skill| &skill.name);
                (Tone::Good, format!("Your {skill} level is now {}.", level.0))
            }
            Self::QuestStarted(id) => (Tone::Good, format!("Quest started: {}.", quest(id))),
            Self::QuestDone(id) => (Tone::Good, format!("Quest completed: {}.", quest(id))),
            Self::Bound(id) => {
                let hearth = catalogue.hearths.get(id).map_or("here", |hearth| &hearth.name);
                (Tone::Good, format!("Your home is now {hearth}."))
            }
            Self::NoHearthInReach => (Tone::Bad, "There is no hearth within reach.".into()),
            Self::TooBusyToBind => {
                (Tone::Bad, "You can't bind your home while fighting or teleporting.".into())
            }
            Self::BindRequires(unmet) => {
                (Tone::Bad, format!("To make your home here you need: {}.", unmet.join(", ")))
            }
            Self::CannotEquip(item) => {
                (Tone::Bad, format!("You have no {} to wear.", catalogue.item_name(item)))
            }
            Self::Teleblocked(length) => {
                (Tone::Bad, format!("A spell blocks your teleports for {}.", Countdown(*length)))
            }
            Self::Died => (Tone::Bad, "You have died.".into()),
            Self::HomeLost(lost) => {
                let fallback = catalogue.place_at(catalogue.origins.home.position);
                let fallback = fallback.map_or("where everyone's does", |place| &place.name);
                (Tone::Bad, format!("{lost} Home leads to {fallback} instead."))
            }
            Self::CastFailed(reason, None) => (Tone::Bad, reason.to_string()),
            Self::CastFailed(reason, Some(lost)) => (Tone::Bad, format!("{lost} {reason}")),
            Self::Displaced => (
                Tone::Bad,
                "The world has changed where you stood, so you have been sent home.".into(),
            ),
        }
    }
}
