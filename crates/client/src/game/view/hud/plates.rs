//! What floats over heads: names, health bars and the numbers of hits.

use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Catalogue, QuestId},
    character::{Body, Identity},
    sheet::{QuestStage, Sheet},
};

use super::vitals::HEALTH_COLOUR;
use crate::{
    game::view::{
        avatar::Figure,
        frame::ViewSystems,
        theme::{self, Style, column},
        world::landmarks::QuestGiver,
    },
    teleport::{LocalTraveller, Presence},
};

/// Wide enough for any name. It is centred over its owner.
const WIDTH: f32 = 260.0;
const NAME_SIZE: Vec2 = Vec2::new(84.0, 16.0);
pub const HIT_TEXT_SIZE: f32 = 22.0;
const HIT_SECONDS: f32 = 1.1;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(issue_to_giver).add_observer(build).add_systems(
        Update,
        (issue, write, count_hits, position).chain().in_set(ViewSystems::Draw),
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
#[relationship(relationship_target = Tags)]
struct TagOf(Entity);

/// The UI nodes that follow an entity about, and go when it does.
#[derive(Component)]
#[relationship_target(relationship = TagOf, linked_spawn)]
struct Tags(Vec<Entity>);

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

fn tag(owner: Entity) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        width: px(WIDTH),
        height: px(40),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::End,
        ..column(2.0)
    };
    (TagOf(owner), node, GlobalZIndex(-1), Visibility::Hidden, Pickable::IGNORE)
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

fn build(add: On<Add, Plate>, mut commands: Commands, style: Res<Style>) {
    let backing = Node {
        padding: UiRect::horizontal(px(5)),
        border_radius: BorderRadius::all(px(5)),
        ..default()
    };
    let name =
        (style.bold("", 13.0, style.text), backing, BackgroundColor(style.panel.with_alpha(0.8)));
    let name = commands.spawn(name).id();
    let filling = commands.spawn(theme::filling(1.0, HEALTH_COLOUR)).id();
    let trough = commands.spawn(theme::trough(px(52), 6.0)).add_child(filling).id();
    commands
        .spawn((tag(add.entity), Parts { name, trough, filling }))
        .add_children(&[name, trough]);
}

fn write(
    plates: Query<(&TagOf, &Parts)>,
    owners: Query<(&Plate, Option<(&Identity, &Body)>, Has<LocalTraveller>)>,
    sheet: Single<&Sheet, With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    style: Res<Style>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut nodes: Query<&mut Node>,
) -> Result {
    for (owner, parts) in plates {
        let (plate, seen, is_player) = owners.get(owner.0)?;
        let (name, colour) = match (plate, seen.map(|(identity, _)| identity)) {
            (Plate::Giver(id), _) => {
                let giver = catalogue.quests.get(id).map_or("", |quest| &quest.giver);
                let has_errand = sheet.quests.get(id) != Some(&QuestStage::Done);
                (if has_errand { format!("! {giver}") } else { giver.into() }, style.highlight)
            }
            (_, Some(Identity::Player(name))) if !is_player => {
                (name.to_string(), Color::srgb(0.7, 0.88, 1.0))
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
    hits: Query<(Entity, &mut Hit)>,
    style: Res<Style>,
) {
    for (entity, mut hit) in hits {
        hit.age += time.delta_secs();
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
        Hit::default(),
        children![(style.bold(format!("-{damage}"), HIT_TEXT_SIZE, colour), theme::shadow())],
    )
}

fn position(
    camera: Single<(&Camera, &Transform)>,
    scale: Res<UiScale>,
    style: Res<Style>,
    tags: Query<(&TagOf, Option<&Hit>, &mut UiTransform, &mut Visibility)>,
    owners: Query<(&Transform, &Figure, Option<&Presence>, Option<&Identity>, Has<LocalTraveller>)>,
) {
    // The camera's own `GlobalTransform` is a frame old.
    let (camera, eye) = (camera.0, GlobalTransform::from(*camera.1));
    let distance = |owner: &TagOf| {
        owners.get(owner.0).map_or(f32::MAX, |(at, ..)| at.translation.distance(eye.translation()))
    };
    let mut tags: Vec<_> = tags.into_iter().collect();
    tags.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
    let mut taken = Vec::<Vec2>::new();
    for (owner, hit, mut transform, mut visibility) in tags {
        let pixel =
            owners.get(owner.0).ok().and_then(|(at, figure, presence, identity, is_player)| {
                let range =
                    if matches!(identity, Some(Identity::Monster(..))) { 28.0 } else { 45.0 };
                let shown = distance(owner) < range
                    && presence.is_none_or(|presence| presence.vanished() < 0.5);
                let pixel = camera
                    .world_to_viewport(&eye, at.translation + Vec3::Y * figure.look.height())
                    .ok()
                    .filter(|_| shown)?;
                // Of two names that would overlap, the nearer shows.
                if hit.is_none() && !is_player {
                    if taken
                        .iter()
                        .any(|&other| (other - pixel).abs().cmplt(NAME_SIZE * scale.0).all())
                    {
                        return None;
                    }
                    taken.push(pixel);
                }
                Some(pixel)
            });
        visibility.set_if_neq(if pixel.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        if let Some(pixel) = pixel {
            let rise =
                hit.map_or(0.0, |hit| 24.0 + 34.0 * hit.age * f32::from(!style.reduced_motion));
            let corner = (pixel - Vec2::new(WIDTH / 2.0, 40.0 + rise) * scale.0).round() / scale.0;
            transform.translation = Val2::px(corner.x, corner.y);
        }
    }
}
