//! Which hint is due, and its words. The first four lead on from each other: a walk to the gate by the start, a step
//! through it, and a spell from its far side to the town of the first errand.

use std::collections::BTreeSet;

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{advice::Leg, catalogue::Catalogue, character::Body, language::tr, sheet::Sheet},
    teleport::{Gate, Registry},
};

use crate::{
    game::{
        play::player::CharacterReport,
        preferences::Lesson,
        view::{
            guidance::Guidance,
            keys::{Control, Keys},
            open::Panel,
            theme::Style,
        },
    },
    teleport::{LocalTraveller, StationMenu, TeleportStatus, Transition},
};

/// A player who is farther than this from the first gate is not called back to it, in metres.
const WITHIN_CALL: f32 = 60.0;

#[derive(Clone, PartialEq)]
pub(super) struct Hint {
    pub lesson: Lesson,
    pub words: String,
    pub aid: Aid,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aid {
    None,
    RingTab(Panel),
    RingHome,
    PointTo(Vec3),
}

#[derive(SystemParam)]
pub(super) struct Situation<'w, 's> {
    player:
        Single<'w, 's, (&'static Transform, &'static Sheet, &'static Body), With<LocalTraveller>>,
    report: Res<'w, CharacterReport>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    guidance: Res<'w, Guidance>,
    panel: Res<'w, Panel>,
    menu: Res<'w, StationMenu>,
    status: Res<'w, TeleportStatus>,
    style: Res<'w, Style>,
    keys: Keys<'w>,
    transition: Res<'w, Transition>,
}

impl Situation<'_, '_> {
    pub fn hint(&self, learned: &BTreeSet<Lesson>) -> Option<Hint> {
        // The station menu and the map need the room.
        if self.menu.is_open() || self.is_on_the_map() {
            return None;
        }
        // Whoever has cast a spell, or has taken on an errand, is past the first five minutes.
        let is_a_newcomer = !learned.contains(&Lesson::Spell) && self.player.1.quests.is_empty();
        let is_due =
            |it: &Lesson| !learned.contains(it) && (is_a_newcomer || !Lesson::FIRST.contains(it));
        Lesson::ALL.into_iter().filter(is_due).find_map(|lesson| {
            let (words, aid) = match lesson {
                Lesson::Walk => Some(self.walk()),
                Lesson::Gate => self.gate(),
                Lesson::Look => Some(self.look()),
                Lesson::Spell => self.spell(),
                Lesson::Blink => self.blink(),
                Lesson::Home => self.home(),
                Lesson::Station => self.station(),
            }?;
            Some(Hint { lesson, words, aid })
        })
    }

    pub fn is_on_the_map(&self) -> bool {
        *self.panel == Panel::Map
    }

    /// Chooses between a message's words for a finger and those for a mouse and keys.
    fn touch(&self) -> u8 {
        self.style.touch.into()
    }

    fn first_gate(&self) -> Option<&Gate> {
        let (start, here) = (&self.catalogue.origins.start, self.player.0.translation);
        let gates = self.catalogue.gates.values().filter(|it| it.space == start.space);
        let gate = gates.min_by_key(|it| it.at.position.distance(start.position).to_bits())?;
        (gate.space.covers(self.transition.space())
            && gate.at.position.distance(here) < WITHIN_CALL)
            .then_some(gate)
    }

    fn leg(&self) -> Option<&Leg> {
        self.guidance.0.as_ref()?.leg.as_ref()
    }

    fn walk(&self) -> (String, Aid) {
        let keys = [Control::Forward, Control::Left, Control::Back, Control::Right]
            .map(|it| self.keys.label(it));
        let words = tr!("hud-hint-walk", touch = self.touch(), keys = keys.join(" "));
        (words, Aid::None)
    }

    fn gate(&self) -> Option<(String, Aid)> {
        let gate = self.first_gate()?;
        let beyond = &self.registry.destination(&gate.destination)?.name;
        let words = tr!("hud-hint-gate", touch = self.touch(), beyond);
        Some((words, Aid::PointTo(gate.at.position)))
    }

    fn look(&self) -> (String, Aid) {
        match *self.panel {
            Panel::Inventory => (tr!("hud-hint-look-open"), Aid::None),
            _ => (
                tr!(
                    "hud-hint-look",
                    touch = self.touch(),
                    key = self.keys.label(Control::Inventory)
                ),
                Aid::RingTab(Panel::Inventory),
            ),
        }
    }

    fn spell(&self) -> Option<(String, Aid)> {
        let (sheet, atlas) = (self.player.1, self.registry.atlas());
        let known =
            self.catalogue.spells.values().filter(|it| sheet.can_cast(it, atlas, &self.catalogue));
        let spell = known.min_by_key(|spell| spell.level.amount)?;
        Some(match *self.panel {
            Panel::Spellbook => {
                (tr!("hud-hint-spell-open", touch = self.touch(), spell = spell.name), Aid::None)
            }
            _ => (
                tr!(
                    "hud-hint-spell",
                    touch = self.touch(),
                    key = self.keys.label(Control::Spellbook)
                ),
                Aid::RingTab(Panel::Spellbook),
            ),
        })
    }

    fn blink(&self) -> Option<(String, Aid)> {
        let is_due = self.report.afflictions.in_combat() && !self.player.2.health.is_dead();
        let key = is_due.then(|| self.keys.label(Control::Blink))?;
        Some((tr!("hud-hint-blink", touch = self.touch(), key), Aid::None))
    }

    fn home(&self) -> Option<(String, Aid)> {
        self.leg().filter(|leg| **leg == Leg::Home && !self.report.afflictions.in_combat())?;
        Some(match self.status.cast() {
            Some(_) => (tr!("hud-hint-home-casting"), Aid::None),
            None => (
                tr!("hud-hint-home", touch = self.touch(), key = self.keys.label(Control::Home)),
                Aid::RingHome,
            ),
        })
    }

    fn station(&self) -> Option<(String, Aid)> {
        let Leg::Station(station, to) = self.leg()? else { return None };
        if !self.registry.reaches(station, self.transition.space(), self.player.0.translation) {
            return None;
        }
        let to = &self.registry.destination(to)?.name;
        let words = tr!(
            "hud-hint-station",
            touch = self.touch(),
            key = self.keys.label(Control::Station),
            station = station.name,
            to
        );
        Some((words, Aid::None))
    }
}
