//! Offers what is in reach besides a station: a quest giver, or a hearth.

use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Catalogue, QuestId, TALKING_REACH},
    orders::Order,
    sheet::Sheet,
};

use super::Dialogue;
use crate::{
    game::{
        player::Command,
        view::{
            ViewSystems,
            theme::{Style, on_activate, row},
        },
    },
    teleport::{InputLocks, LocalTraveller, StationMenu, TeleportStatus},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, offer.in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node)]
pub(super) struct Prompt;

#[derive(Clone, PartialEq)]
enum Offer {
    Talk(QuestId),
    Bind,
}

impl Offer {
    fn accept(&self, world: &mut World) {
        match self {
            Self::Talk(quest) => world.resource_mut::<Dialogue>().0 = Some(quest.clone()),
            Self::Bind => world.trigger(Command(Order::Bind)),
        }
    }
}

fn offer(
    mut commands: Commands,
    prompt: Single<Entity, With<Prompt>>,
    player: Single<(&Transform, &Sheet), With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    (dialogue, menu, status, locks): (
        Res<Dialogue>,
        Res<StationMenu>,
        Res<TeleportStatus>,
        InputLocks,
    ),
    keys: Res<ButtonInput<KeyCode>>,
    style: Res<Style>,
    mut shown: Local<Option<Option<(Offer, String)>>>,
) {
    let (here, sheet) = (player.0.translation, player.1);
    let giver = catalogue
        .quests
        .iter()
        .find(|(_, quest)| quest.giver_stands.position.distance(here) <= TALKING_REACH);
    let giver = giver.map(|(id, quest)| (Offer::Talk(id.clone()), quest.giver.clone()));
    let hearth = catalogue.hearth_in_reach(here).filter(|(id, hearth)| match &sheet.home {
        Some(home) => home != *id,
        None => hearth.arrival.position != catalogue.origins.home.position,
    });
    let hearth = hearth.map(|_| (Offer::Bind, "Hearth".to_owned()));
    let busy = dialogue.0.is_some() || menu.is_open() || status.is_under_way() || locks.any();
    let current = giver.or(hearth).filter(|_| !busy);

    if let Some((offer, _)) = current.clone().filter(|_| keys.just_pressed(KeyCode::KeyF)) {
        commands.queue(move |world: &mut World| offer.accept(world));
    }
    if shown.replace(current.clone()).as_ref() == Some(&current) {
        return;
    }
    let mut prompt = commands.entity(*prompt);
    prompt.despawn_children().insert(Node { display: Display::None, ..default() });
    let Some((offer, name)) = current else { return };
    let word = if offer == Offer::Bind { "Make home" } else { "Talk" };
    let button = (
        style.button(Node { padding: UiRect::axes(px(12), px(6)), ..row(8.0) }),
        (AccessibleLabel::new(word), on_activate(move |world| offer.accept(world))),
        children![style.bold(word, 15.0, style.text), style.bold("F", 12.0, style.highlight)],
    );
    prompt.insert((
        style.panel(Node { padding: UiRect::axes(px(14), px(8)), ..row(10.0) }),
        children![style.bold(name, 17.0, style.highlight), button],
    ));
}
