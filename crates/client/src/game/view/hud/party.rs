//! A frame for each other member of the party, with their health and their place. It opens that player's menu.

use bevy::prelude::*;
use farstep_shared::{
    game::{language::tr, name::PlayerName},
    teleport::Registry,
};

use super::{
    player_menu::OpenPlayerMenu,
    vitals::{HEALTH_COLOUR, WIDTH},
};
use crate::game::{
    play::{party::Party, player::CharacterReport},
    session::Locale,
    view::{
        form_factor::{DesktopOnly, OnPhone},
        frame::ViewSystems,
        icon::Icon,
        theme::{self, Glyphs, PARTY_COLOUR, Style, column, on_activate, row},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (build, write)
            .chain()
            .run_if(resource_changed::<Party>.or_else(resource_changed::<Locale>))
            .in_set(ViewSystems::Draw),
    );
}

/// A column of frames, or on a phone a row of narrow ones.
#[derive(Component, Default)]
#[require(Node { display: Display::None, width: px(WIDTH), flex_shrink: 0.0, ..column(3.0) }, Pickable::IGNORE)]
#[require(OnPhone = OnPhone(|node, _| Node { width: percent(100), flex_direction: FlexDirection::Row, column_gap: px(3), ..node }))]
pub(super) struct PartyFrames {
    /// The members that it was built for, the leader first.
    names: Vec<PlayerName>,
}

#[derive(Component)]
struct MemberFrame {
    member: PlayerName,
    name: Entity,
    place: Entity,
    health: Entity,
}

/// Frames stay while their members do, so that none is replaced under a click.
fn build(
    mut commands: Commands,
    frames: Single<(Entity, &mut PartyFrames, &mut Node)>,
    (party, report): (Res<Party>, Res<CharacterReport>),
    (style, glyphs): (Res<Style>, Res<Glyphs>),
) {
    let (list, mut frames, node) = frames.into_inner();
    let names: Vec<_> = party.0.iter().flat_map(|party| party.names()).cloned().collect();
    if frames.names == names {
        return;
    }
    theme::show(node, !names.is_empty());
    commands.entity(list).despawn_children();
    for (place, member) in
        names.iter().enumerate().filter(|(_, it)| report.name.as_ref() != Some(it))
    {
        let frame = spawn_frame(&mut commands, member, place == 0, &style, &glyphs);
        commands.entity(list).add_child(frame);
    }
    frames.names = names;
}

fn spawn_frame(
    commands: &mut Commands,
    member: &PlayerName,
    is_leader: bool,
    style: &Style,
    glyphs: &Glyphs,
) -> Entity {
    let clipped = |node: Node| {
        (Node { min_width: px(0), overflow: Overflow::clip_x(), ..node }, Pickable::IGNORE)
    };
    let whole = || (Node { flex_shrink: 0.0, ..default() }, TextLayout::no_wrap());
    let name = commands.spawn((style.bold(member.to_string(), 13.0, PARTY_COLOUR), whole())).id();
    let place = commands.spawn((style.text("", 11.5, style.faint), whole())).id();
    let health = commands.spawn(theme::filling(0.0, HEALTH_COLOUR)).id();

    let heading = commands.spawn(clipped(Node { width: percent(100), ..row(4.0) })).id();
    if is_leader {
        commands.spawn((
            glyphs.icon(Icon::Crown, 12.0, style.highlight),
            whole(),
            ChildOf(heading),
        ));
    }
    let aside = clipped(Node { margin: UiRect::left(auto()), ..default() });
    let aside = commands.spawn((aside, DesktopOnly)).add_child(place).id();
    commands.entity(heading).add_children(&[name, aside]);
    let trough = commands.spawn(theme::trough(percent(100), 5.0)).add_child(health).id();

    let layout = Node {
        padding: UiRect { bottom: px(4), ..UiRect::axes(px(11), px(1)) },
        justify_content: JustifyContent::Center,
        ..column(1.0)
    };
    let narrow = OnPhone(|node, _| Node {
        flex_grow: 1.0,
        flex_basis: px(0),
        max_width: px(110),
        padding: UiRect::horizontal(px(4)),
        row_gap: px(3),
        ..node
    });
    let player = member.clone();
    let open = on_activate(move |world| world.trigger(OpenPlayerMenu(player.clone())));
    let frame = MemberFrame { member: member.clone(), name, place, health };
    commands
        .spawn((style.button(layout), narrow, open, frame))
        .add_children(&[heading, trough])
        .id()
}

fn write(
    mut commands: Commands,
    frames: Query<(Entity, &MemberFrame)>,
    (party, registry, style): (Res<Party>, Res<Registry>, Res<Style>),
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for member in party.0.iter().flat_map(|party| &party.members) {
        let Some((entity, frame)) = frames.iter().find(|(_, it)| it.member == member.name) else {
            continue;
        };
        let (health, place) =
            (member.vitals.as_ref().map(|it| it.health), member.whereabouts(registry.world()));
        let name = &member.name;
        let label = match health {
            Some(it) => {
                tr!("hud-party-member-health", name, place, health = it.current, full = it.full)
            }
            None => tr!("hud-party-member", name, place),
        };
        commands.entity(entity).insert(AccessibleLabel(label));
        texts.get_mut(frame.name)?.1.set_if_neq(TextColor(if health.is_some() {
            PARTY_COLOUR
        } else {
            style.faint
        }));
        texts.get_mut(frame.place)?.0.set_if_neq(Text(place));
        theme::fill_to(nodes.get_mut(frame.health)?, health.unwrap_or_default().fraction());
    }
    Ok(())
}
