//! What floats over heads: names, health bars and the numbers of hits.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId},
        character::{Body, Identity},
        sheet::{QuestStage, Sheet},
    },
    teleport::{Countdown, GateLifetime},
};

use super::{
    log::NAME_COLOUR,
    player_menu,
    tags::{self, Lift, TagOf, tag},
    vitals::HEALTH_COLOUR,
};
use crate::{
    game::view::{
        frame::ViewSystems,
        theme::{self, Style},
        world::landmarks::QuestGiver,
    },
    teleport::LocalTraveller,
};

pub const HIT_TEXT_SIZE: f32 = 22.0;
const HIT_SECONDS: f32 = 1.1;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(issue_to_giver).add_observer(build).add_systems(
        Update,
        (issue, write, count_hits).chain().before(tags::position).in_set(ViewSystems::Draw),
    );
}

/// Gives an entity a plate.
#[derive(Component)]
enum Plate {
    /// For something that the server shows, with its health as last seen.
    Body(u16),
    Giver(QuestId),
}

#[derive(Component)]
struct Parts {
    name: Entity,
    trough: Entity,
    filling: Entity,
}

#[derive(Component, Default)]
pub(in crate::game::view) struct Hit {
    age: f32,
}

fn issue(mut commands: Commands, bodies: Query<(Entity, &Body), Without<Plate>>) {
    for (entity, body) in bodies {
        commands.entity(entity).insert(Plate::Body(body.health.current));
    }
}

fn issue_to_giver(
    add: On<Add, QuestGiver>,
    mut commands: Commands,
    givers: Query<&QuestGiver>,
) -> Result {
    commands.entity(add.entity).insert(Plate::Giver(givers.get(add.entity)?.0.clone()));
    Ok(())
}

fn build(
    add: On<Add, Plate>,
    mut commands: Commands,
    style: Res<Style>,
    identities: Query<&Identity>,
) {
    let backing = Node {
        padding: UiRect::horizontal(px(5)),
        border_radius: BorderRadius::all(px(5)),
        ..default()
    };
    let name =
        (style.bold("", 13.0, style.text), backing, BackgroundColor(style.panel.with_alpha(0.8)));
    let name = commands.spawn(name).id();
    if let Ok(Identity::Player(player)) = identities.get(add.entity) {
        commands.entity(name).insert(player_menu::opener(player.clone()));
    }
    let filling = commands.spawn(theme::filling(1.0, HEALTH_COLOUR)).id();
    let trough = commands.spawn(theme::trough(px(52), 6.0)).add_child(filling).id();
    commands
        .spawn((tag(add.entity), Parts { name, trough, filling }))
        .add_children(&[name, trough]);
}

fn write(
    plates: Query<(&TagOf, &Parts)>,
    owners: Query<(&Plate, Option<(&Identity, &Body)>, Option<&GateLifetime>, Has<LocalTraveller>)>,
    sheet: Single<&Sheet, With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    style: Res<Style>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (owner, parts) in plates {
        let (plate, seen, lifetime, is_player) = owners.get(owner.0)?;
        let (name, colour) = match (plate, seen.map(|(identity, _)| identity)) {
            (Plate::Giver(id), _) => {
                let giver = catalogue.quests.get(id).map_or("", |quest| &quest.giver);
                let has_errand = sheet.quests.get(id) != Some(&QuestStage::Done);
                (if has_errand { format!("! {giver}") } else { giver.into() }, style.highlight)
            }
            (_, Some(Identity::Player(name))) if !is_player => (name.to_string(), NAME_COLOUR),
            (_, Some(Identity::Gate(gate, _))) => {
                let left = lifetime.map(|it| format!("  ·  {}", Countdown(it.remaining)));
                (gate.name.clone() + &left.unwrap_or_default(), theme::GATE_COLOUR)
            }
            (_, Some(Identity::Monster(kind, _))) => match catalogue.monsters.get(kind) {
                Some(monster) => (
                    monster.name.clone(),
                    if monster.aggressive { style.unmet } else { style.text },
                ),
                None => default(),
            },
            _ => default(),
        };
        let (mut text, mut tint) = texts.get_mut(parts.name)?;
        theme::show(nodes.get_mut(parts.name)?, !name.is_empty());
        text.set_if_neq(Text(name));
        tint.set_if_neq(TextColor(colour));

        let health = seen.map(|(_, body)| body.health).unwrap_or_default();
        theme::show(nodes.get_mut(parts.trough)?, (1..health.full).contains(&health.current));
        nodes
            .get_mut(parts.filling)?
            .map_unchanged(|node| &mut node.width)
            .set_if_neq(percent(100.0 * health.fraction()));
    }
    Ok(())
}

/// A hit is any fall in health, so no message has to announce one.
fn count_hits(
    mut commands: Commands,
    time: Res<Time>,
    bodies: Query<(Entity, &Body, &mut Plate, Has<LocalTraveller>), Changed<Body>>,
    hits: Query<(Entity, &mut Hit, &mut Lift)>,
    style: Res<Style>,
) {
    for (entity, mut hit, mut lift) in hits {
        hit.age += time.delta_secs();
        lift.0 += 34.0 * time.delta_secs() * f32::from(!style.reduced_motion);
        if hit.age > HIT_SECONDS {
            commands.entity(entity).despawn();
        }
    }
    for (entity, body, mut plate, is_player) in bodies {
        if let Plate::Body(seen) = &mut *plate
            && let damage @ 1.. =
                std::mem::replace(seen, body.health.current).saturating_sub(body.health.current)
        {
            let colour =
                if is_player { Color::srgb(1.0, 0.35, 0.3) } else { Color::srgb(1.0, 0.92, 0.5) };
            commands.spawn(hit(entity, damage, colour, &style));
        }
    }
}

/// A number that rises from its owner's head for a moment.
pub(in crate::game::view) fn hit(
    owner: Entity,
    damage: u16,
    colour: Color,
    style: &Style,
) -> impl Bundle + use<> {
    (
        tag(owner),
        (Hit::default(), Lift::CLEAR_OF_THE_NAME),
        children![(style.bold(format!("-{damage}"), HIT_TEXT_SIZE, colour), theme::shadow())],
    )
}
