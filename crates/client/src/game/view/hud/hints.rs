//! Leads a newcomer through a spell, home and a station. Each hint ends when it has been done.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::{
    game::{catalogue::Catalogue, protocol::Tone, sheet::Sheet},
    teleport::{Registry, RouteId, Station, Teleported},
};

use super::{panels::Tab, tracker::Compass};
use crate::game::view::icon::Icon;
use crate::teleport::Transition;
use crate::{
    game::{
        play::log::MessageLog,
        preferences::{Lesson, Preferences},
        view::{
            form_factor::{DesktopOnly, OnPhone},
            frame::ViewSystems,
            keys::{Control, Keys},
            open::Panel,
            theme::{Glyphs, Style, click_or_tap, column, on_activate, row},
        },
    },
    teleport::{HomeButton, LocalTraveller, StationMenu, TeleportStatus},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(learn).add_systems(Update, draw.in_set(ViewSystems::Draw));
}

#[derive(Component, Default)]
#[require(Node { max_width: percent(100), flex_shrink: 0.0, ..default() }, Pickable::IGNORE)]
pub(super) struct HintView;

#[derive(Clone, PartialEq)]
struct Hint {
    lesson: Lesson,
    words: String,
    aid: Aid,
}

#[derive(Clone, Copy, PartialEq)]
enum Aid {
    None,
    RingSpellbook,
    RingHome,
    PointTo(Vec3),
}

fn learn(moved: On<Teleported>, mut preferences: ResMut<Preferences>, mut log: ResMut<MessageLog>) {
    let routes = [RouteId::SPELL, RouteId::HOME, RouteId::STATION];
    let lesson = Lesson::ALL.into_iter().zip(routes).find(|(_, route)| *route == moved.route);
    if let Some((lesson, _)) = lesson.filter(|(lesson, _)| !preferences.learned.contains(lesson)) {
        preferences.learned.insert(lesson);
        if preferences.learned.len() == Lesson::ALL.len() {
            log.add(Tone::Good, "Now follow the arrow under your health. The errands that it leads to open the far towns.");
        }
    }
}

#[derive(SystemParam)]
struct Situation<'w, 's> {
    player: Single<'w, 's, (&'static Transform, &'static Sheet), With<LocalTraveller>>,
    stations: Query<'w, 's, &'static Station>,
    catalogue: Res<'w, Catalogue>,
    registry: Res<'w, Registry>,
    panel: Res<'w, Panel>,
    menu: Res<'w, StationMenu>,
    status: Res<'w, TeleportStatus>,
    style: Res<'w, Style>,
    keys: Keys<'w>,
    transition: Res<'w, Transition>,
}

impl Situation<'_, '_> {
    /// `None` if the lesson cannot be done now, for want of runes or of a station.
    fn hint(&self, lesson: Lesson) -> Option<Hint> {
        let (here, sheet) = (self.player.0.translation, self.player.1);
        let key = |control| self.keys.label(control);
        let (words, aid) = match lesson {
            Lesson::Spell => {
                let spells = self.catalogue.spells.values();
                let atlas = self.registry.atlas();
                let known = spells.filter(|spell| sheet.can_cast(spell, atlas, &self.catalogue));
                let spell = known.min_by_key(|spell| spell.level.amount)?;
                match *self.panel {
                    Panel::Spellbook => (
                        format!(
                            "{} {}. It spends a few runes, and works even in a fight.",
                            click_or_tap(&self.style),
                            spell.name
                        ),
                        Aid::None,
                    ),
                    _ if self.style.touch => {
                        ("Tap the book to open your spellbook.".into(), Aid::RingSpellbook)
                    }
                    _ => (
                        format!(
                            "Press {}, or click the book, to open your spellbook.",
                            key(Control::Spellbook)
                        ),
                        Aid::RingSpellbook,
                    ),
                }
            }
            Lesson::Home if self.status.cast().is_some() => (
                "Stand still until the portal takes you. Walking would end the cast.".into(),
                Aid::None,
            ),
            Lesson::Home if self.style.touch => {
                ("Tap Home. It is free from anywhere, but slow.".into(), Aid::RingHome)
            }
            Lesson::Home => (
                format!(
                    "Press {}, or click Home. It is free from anywhere, but slow.",
                    key(Control::Home)
                ),
                Aid::RingHome,
            ),
            Lesson::Station => {
                let space = self.transition.space();
                // The one beside the start needs nothing of a newcomer.
                let network =
                    &nearest(self.stations.iter(), self.catalogue.origins.start.position)?.network;
                let station = nearest(
                    self.stations.iter().filter(|station| {
                        station.network == *network && station.space.covers(space)
                    }),
                    here,
                )?;
                match self.registry.reaches(station, space, here) {
                    true if self.style.touch => (
                        format!("Tap Teleport to travel by the {}, for free.", station.name),
                        Aid::None,
                    ),
                    false if self.style.touch => (
                        format!(
                            "Follow the arrow to the {}. Tap the ground to walk.",
                            station.name
                        ),
                        Aid::PointTo(station.position),
                    ),
                    true => (
                        format!(
                            "Press {} to travel by the {}, for free.",
                            key(Control::Station),
                            station.name
                        ),
                        Aid::None,
                    ),
                    false => (
                        format!(
                            "Follow the arrow to the {}. Click the ground or use {} to walk.",
                            station.name,
                            [Control::Forward, Control::Left, Control::Back, Control::Right]
                                .map(key)
                                .join(" ")
                        ),
                        Aid::PointTo(station.position),
                    ),
                }
            }
        };
        Some(Hint { lesson, words, aid })
    }
}

fn nearest<'a>(stations: impl Iterator<Item = &'a Station>, point: Vec3) -> Option<&'a Station> {
    stations.min_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)))
}

fn draw(
    mut commands: Commands,
    view: Single<Entity, With<HintView>>,
    situation: Situation,
    preferences: Res<Preferences>,
    buttons: Query<(Entity, Option<&Tab>), Or<(With<Tab>, With<HomeButton>)>>,
    style: Res<Style>,
    glyphs: Res<Glyphs>,
    mut shown: Local<(Option<Hint>, usize)>,
) {
    let mut lessons =
        Lesson::ALL.into_iter().filter(|lesson| !preferences.learned.contains(lesson));
    // The station menu and the map need the room.
    let hint = lessons
        .find_map(|lesson| situation.hint(lesson))
        .filter(|_| !situation.menu.is_open() && *situation.panel != Panel::Map);
    let number = preferences.learned.len() + 1;
    if std::mem::replace(&mut *shown, (hint.clone(), number)) == *shown {
        return;
    }
    for (button, tab) in buttons {
        let ringed = match hint.as_ref().map(|hint| hint.aid) {
            Some(Aid::RingSpellbook) => tab.is_some_and(|tab| tab.0 == Panel::Spellbook),
            Some(Aid::RingHome) => tab.is_none(),
            _ => false,
        };
        commands.entity(button).insert(Outline::new(
            px(3),
            px(2),
            if ringed { style.highlight } else { Color::NONE },
        ));
    }
    commands.entity(*view).despawn_children();
    let Some(Hint { lesson, words, aid }) = hint else { return };

    let (title, icon) = match lesson {
        Lesson::Spell => ("Cast a spell", Icon::Sparkles),
        Lesson::Home => ("Go home", Icon::House),
        Lesson::Station => ("Travel by station", Icon::TreeDeciduous),
    };
    let title = format!("{title}  ·  {number} of {}", Lesson::ALL.len());
    let skip = |world: &mut World| world.resource_mut::<Preferences>().learned = Lesson::ALL.into();
    let card =
        style.panel(Node { width: px(396), padding: UiRect::axes(px(14), px(9)), ..row(12.0) });
    let narrow = OnPhone(|node, _| Node {
        width: percent(100),
        column_gap: px(4),
        padding: UiRect { left: px(10), ..px(6).all() },
        ..node
    });
    commands.spawn((card, narrow, ChildOf(*view))).with_children(|card| {
        match aid {
            Aid::PointTo(spot) => {
                card.spawn((glyphs.icon(Icon::ArrowBigUp, 28.0, style.highlight), Compass(spot)))
            }
            _ => card.spawn((glyphs.icon(icon, 28.0, style.highlight), DesktopOnly)),
        };
        card.spawn((
            Node { flex_grow: 1.0, flex_basis: px(0), ..column(1.0) },
            children![
                style.bold(title, 15.0, style.highlight),
                style.text(words, 13.5, style.text)
            ],
        ));
        card.spawn((
            style.button(Node {
                padding: UiRect::axes(px(8), px(4)),
                justify_content: JustifyContent::Center,
                ..default()
            }),
            (AccessibleLabel::new("Skip the hints"), on_activate(skip)),
            children![style.text("Skip", 12.0, style.faint)],
        ));
    });
}
