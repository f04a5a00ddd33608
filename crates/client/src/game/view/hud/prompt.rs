//! Offers what is in reach besides a station: a quest giver, a hearth, or the gate of a copy that can be reset.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId, TALKING_REACH},
        language::tr,
        protocol::orders::{Order, Social},
        reach::nearest_in_reach,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{Registry, SpaceId},
};

use crate::{
    game::{
        play::{party::Resettable, player::GiveOrder},
        view::{
            frame::ViewSystems,
            keys::{Control, Keys},
            open::Dialogue,
            theme::{Style, key_cap, on_activate, row},
        },
    },
    teleport::{InputLocks, LocalTraveller, StationMenu, TeleportStatus},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Considered>().add_systems(Update, offer.in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node)]
pub(super) struct Prompt;

#[derive(Clone, PartialEq)]
enum Offer {
    Talk(QuestId),
    Bind,
    /// Asks whether the player is sure.
    ConsiderReset(SpaceId),
    Reset(SpaceId),
}

/// The space that the player has been asked about, for as long as its gate is in reach.
#[derive(Resource, Default)]
struct Considered(Option<SpaceId>);

impl Offer {
    fn accept(&self, world: &mut World) {
        match self {
            Self::Talk(quest) => world.resource_mut::<Dialogue>().0 = Some(quest.clone()),
            Self::Bind => world.trigger(GiveOrder(Order::Bind)),
            Self::ConsiderReset(space) => {
                world.resource_mut::<Considered>().0 = Some(space.clone())
            }
            Self::Reset(space) => {
                world.trigger(GiveOrder(Order::Social(Social::Reset(space.clone()))))
            }
        }
    }
}

fn offer(
    mut commands: Commands,
    prompt: Single<Entity, With<Prompt>>,
    player: Single<(&Transform, &Sheet), With<LocalTraveller>>,
    (catalogue, ground): (Res<Catalogue>, Res<Ground>),
    (dialogue, menu, status, locks): (
        Res<Dialogue>,
        Res<StationMenu>,
        Res<TeleportStatus>,
        InputLocks,
    ),
    (resettable, registry, mut considered): (Res<Resettable>, Res<Registry>, ResMut<Considered>),
    keys: Keys,
    style: Res<Style>,
    mut shown: Local<Option<Option<(Offer, String)>>>,
) {
    let (here, sheet) = (player.0.translation, player.1);
    let giver = catalogue.quest_in_reach(&ground.space, here).map(|(id, quest)| {
        (
            Offer::Talk(id.clone()),
            tr!("hud-prompt-talk", giver = quest.giver),
            quest.giver_stands.position,
        )
    });
    let hearth =
        catalogue.hearth_in_reach(&ground.space, here).filter(|(id, hearth)| match &sheet.home {
            Some(home) => home != *id,
            None => {
                hearth.arrival.position != catalogue.origins.home.position
                    || hearth.arrival.space != catalogue.origins.home.space
            }
        });
    let hearth = hearth.map(|(_, hearth)| (Offer::Bind, tr!("hud-prompt-bind"), hearth.position));
    let reset =
        catalogue.gates.values().filter(|it| it.space.covers(&ground.space)).filter_map(|gate| {
            let space = &registry.destination(&gate.destination)?.space.id;
            let name = &catalogue.spaces.get(space).filter(|_| resettable.0.contains(space))?.name;
            let (offer, words) = match considered.0.as_ref() == Some(space) {
                true => (Offer::Reset(space.clone()), tr!("hud-prompt-reset-sure")),
                false => (Offer::ConsiderReset(space.clone()), tr!("hud-prompt-reset", name)),
            };
            Some((offer, words, gate.at.position + gate.at.facing.rotation() * Vec3::NEG_Z))
        });
    let busy = dialogue.0.is_some() || menu.is_open() || status.is_under_way() || locks.any();
    let open =
        giver.into_iter().chain(hearth).chain(reset).filter(|it| !ground.is_walled_off(here, it.2));
    let nearest = nearest_in_reach(here, TALKING_REACH, open, |it| it.2);
    let current = nearest.map(|(offer, name, _)| (offer, name)).filter(|_| !busy);

    if !matches!(current, Some((Offer::Reset(_), _))) {
        considered.0 = None;
    }

    if let Some((offer, _)) = current.clone().filter(|_| keys.just_pressed(Control::Use)) {
        commands.queue(move |world: &mut World| offer.accept(world));
    }
    if shown.replace(current.clone()).as_ref() == Some(&current) {
        return;
    }
    let mut prompt = commands.entity(*prompt);
    prompt.despawn_children().insert(Node { display: Display::None, ..default() });
    let Some((offer, name)) = current else { return };
    // A bare button, so that it fits beside a station's prompt.
    let button = (
        style.button(Node { padding: UiRect::axes(px(12), px(6)), ..row(8.0) }),
        (AccessibleLabel::new(&name), on_activate(move |world| offer.accept(world))),
        children![style.bold(name, 15.0, style.text), key_cap(&style, Control::Use, 12.0)],
    );
    let padding = px(if style.touch { 3 } else { 8 }).all();
    prompt.insert((style.panel(Node { padding, ..default() }), children![button]));
}
