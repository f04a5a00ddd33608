//! What shows on the minimap: creatures, loot, stations, marks, the party and the next thing to do.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue, character::Identity, language::tr, marks::MarkName, name::PlayerName,
        sheet::Sheet,
    },
    teleport::{Registry, Station},
};

use super::{
    members::{self, Members},
    minimap::{Arrow, RANGE, Symbols, diameter},
    symbols::{badge, flag, heading, pin},
};
use crate::{
    game::{
        play::spaces::Elsewhere,
        view::{
            form_factor::FormFactor,
            frame::ViewSystems,
            guidance::{Guidance, Teaching},
            icon::Icon,
            theme::{GATE_COLOUR, Glyphs, Style},
            tooltip::Tooltip,
        },
    },
    teleport::{Icons, LocalTraveller, Transition},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, place_symbols.in_set(ViewSystems::Draw));
}

#[derive(Component, Clone, PartialEq)]
enum Symbol {
    Dot(Color),
    Station(Station),
    Mark(MarkName),
    Member(PlayerName),
    Errand,
}

impl Symbol {
    fn size(&self) -> f32 {
        match self {
            Self::Dot(_) => 5.0,
            Self::Errand => 15.0,
            Self::Member(_) => members::SIZE,
            Self::Station(_) | Self::Mark(_) => 20.0,
        }
    }
}

fn labels(name: String) -> impl Bundle {
    (AccessibleLabel(tr!("map-on-minimap", name)), Tooltip(name))
}

/// Each symbol is laid out in the middle and moved by its transform, so that a walk lays nothing out again.
fn place_symbols(
    mut commands: Commands,
    player: Single<(&Transform, &Sheet), With<LocalTraveller>>,
    (glyphs, guidance, teaching, transition): (
        Res<Glyphs>,
        Res<Guidance>,
        Res<Teaching>,
        Res<Transition>,
    ),
    mut arrow: Single<&mut UiTransform, With<Arrow>>,
    layer: Single<(Entity, &ComputedNode), With<Symbols>>,
    symbols: Query<(Entity, &Symbol, &mut UiTransform, &mut ZIndex), Without<Arrow>>,
    form: Res<FormFactor>,
    others: Query<(&Identity, &Transform), (Without<LocalTraveller>, Without<Elsewhere>)>,
    stations: Query<&Station, Without<Elsewhere>>,
    members: Members,
    (catalogue, registry, icons, style): (Res<Catalogue>, Res<Registry>, Res<Icons>, Res<Style>),
) {
    let (player, sheet) = *player;
    arrow.set_if_neq(heading(player));
    let dots = others.iter().map(|(identity, at)| {
        let colour = match identity {
            Identity::Player(_) => Color::WHITE,
            Identity::Monster(..) => Color::srgb(1.0, 0.3, 0.25),
            Identity::Loot(..) => Color::srgb(1.0, 0.65, 0.2),
            Identity::Gate(..) => GATE_COLOUR,
        };
        (Symbol::Dot(colour), at.translation)
    });
    let givers = sheet
        .open_quests(&catalogue)
        .map(|(_, quest)| quest)
        .filter(|quest| quest.giver_stands.space.covers(transition.space()))
        .map(|quest| (Symbol::Dot(style.highlight), quest.giver_stands.position));
    let share = |position: Vec3| (position - player.translation).xz() / (2.0 * RANGE);
    let in_range = |position: Vec3| share(position).length() < 0.47;
    let stations = stations
        .iter()
        .filter(|station| in_range(station.position) && sheet.knows_station(station, &registry))
        .map(|station| (Symbol::Station(station.clone()), station.position));
    let marks = sheet
        .marks
        .iter()
        .filter(|mark| mark.spot.space.covers(transition.space()))
        .map(|mark| (Symbol::Mark(mark.name.clone()), mark.spot.position));
    // One that is out of range waits at the rim.
    let within_rim = |spot: Vec3| {
        player.translation + (spot - player.translation).with_y(0.0).clamp_length_max(0.88 * RANGE)
    };
    let next = guidance
        .0
        .iter()
        .filter_map(|step| step.spot.filter(|_| !teaching.0))
        .map(|spot| (Symbol::Errand, within_rim(spot)));
    let members = members.here().map(|(name, at)| (Symbol::Member(name.clone()), within_rim(at)));
    let wanted = dots.chain(givers).chain(next).chain(stations).chain(marks).chain(members);

    let (layer, pixel) = (layer.0, layer.1.inverse_scale_factor);
    let mut unused: Vec<_> = symbols.into_iter().collect();
    for (order, (symbol, position)) in (0..).zip(wanted.filter(|it| in_range(it.1))) {
        let offset = (share(position) * diameter(*form) / pixel).round() * pixel;
        let place = UiTransform::from_translation(Val2::px(offset.x, offset.y));
        let same = unused.iter().position(|it| *it.1 == symbol);
        if let Some(index) = same.filter(|_| !icons.is_changed()) {
            let (_, _, mut transform, mut z_index) = unused.swap_remove(index);
            transform.set_if_neq(place);
            z_index.set_if_neq(ZIndex(order));
            continue;
        }
        let node = pin(Vec2::splat(0.5), symbol.size());
        let mut entity =
            commands.spawn((node, place, ZIndex(order), symbol.clone(), ChildOf(layer)));
        match symbol {
            Symbol::Dot(colour) => {
                entity.insert((BackgroundColor(colour), Outline::new(px(1), px(0), Color::BLACK)))
            }
            Symbol::Errand => entity.insert(badge(&glyphs, Icon::Star, style.highlight)),
            Symbol::Member(name) => {
                entity.insert((members::mark(&glyphs), labels(name.to_string())))
            }
            Symbol::Mark(name) => entity.insert((flag(&glyphs), labels(name.to_string()))),
            Symbol::Station(station) => {
                let emblem = registry.emblem(&station.network);
                entity.insert((icons.node(&emblem, 20.0).0, labels(station.name)))
            }
        };
    }
    for (entity, ..) in unused {
        commands.entity(entity).despawn();
    }
}
