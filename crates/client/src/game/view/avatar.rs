//! Gives every character a skinned body, and moves its bones.

mod animation;
mod beasts;
mod blow_marks;
mod emblems;
mod figure;
mod flourish;
mod garb;
mod look;
mod mage;
mod missiles;
mod people;
mod rig;
mod rigs;
mod streaks;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    light::NotShadowCaster,
    prelude::*,
};
use farstep_shared::game::{
    appearance::Appearance,
    catalogue::MonsterModel,
    character::{Attire, Body, Identity},
};
use farstep_shared::teleport::Space;

use super::{frame::ViewSystems, models::Models, paint::Paints};
use crate::{
    game::{
        play::{companions::Companion, spaces::Elsewhere},
        session::Contents,
    },
    teleport::{GateCamera, LocalTraveller, Transition},
};
use animation::Motion;
pub(super) use animation::{Hurt, Stepped, Swung};
pub(super) use figure::Figure;
pub(super) use look::Look;
pub(super) use mage::{robe_colours, skin_colours};
use rig::RigAssets;
use rigs::Rigs;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Figure, Motion>()
        .init_resource::<Rigs>()
        .add_plugins((flourish::plugin, missiles::plugin, streaks::plugin, blow_marks::plugin))
        .add_systems(Startup, rigs::make_ahead)
        .add_observer(embody)
        .add_systems(
            Update,
            (
                dress,
                dress_players,
                dress_companions,
                animation::track,
                animation::pose,
                clear_the_lens,
            )
                .chain()
                .in_set(ViewSystems::Draw),
        );
}

fn dress(
    mut commands: Commands,
    bare: Query<(Entity, &Identity, &Space, &mut Transform), (Without<Figure>, Without<Mesh3d>)>,
    contents: Contents,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    for (entity, identity, space, mut transform) in bare {
        let mut entity = commands.entity(entity);
        match identity {
            Identity::Loot(..) => _ = entity.insert((models.loot.clone(), paints.solid.clone())),
            Identity::Player(_) | Identity::Gate(..) => (),
            Identity::Monster(kind, _) => {
                if let Some(monster) = contents.catalogue(space).monsters.get(kind) {
                    transform.scale = Vec3::splat(monster.size);
                    entity.insert(Figure::new(Look::Monster(monster.model)));
                }
            }
        }
    }
}

/// A double that is finishing a vanish has an attire, and no body.
fn dress_players(
    mut commands: Commands,
    players: Query<
        (Entity, &Identity, AnyOf<(&Body, &Attire)>, Option<&Figure>),
        (With<Transform>, Or<(Changed<Body>, Without<Figure>)>),
    >,
) {
    for (entity, identity, (body, attire), figure) in players {
        let Identity::Player(name) = identity else { continue };
        let chosen = body.map(|body| &body.attire).or(attire).and_then(|it| it.appearance);
        let look = Look::Mage(chosen.unwrap_or_else(|| Appearance::of_name(name)));
        if figure.is_none_or(|figure| figure.look != look) {
            figure
                .iter()
                .flat_map(|it| [it.root, it.shadow])
                .for_each(|it| commands.entity(it).despawn());
            commands.entity(entity).remove::<Figure>().insert(Figure::new(look));
        }
    }
}

/// A monster's model is drawn small, so that nobody takes it for the real thing.
fn dress_companions(
    mut commands: Commands,
    bare: Query<(Entity, &Companion, &mut Transform), Without<Figure>>,
) {
    for (entity, &Companion(model), mut transform) in bare {
        transform.scale = Vec3::splat(if model == MonsterModel::Pup { 1.0 } else { 0.55 });
        commands.entity(entity).insert(Figure::new(Look::Monster(model)));
    }
}

/// Hides anyone who stands so near the camera that they would fill the view.
fn clear_the_lens(
    camera: Single<&Transform, With<GateCamera>>,
    transition: Res<Transition>,
    figures: Query<(&Figure, &Transform, Has<Elsewhere>), Without<LocalTraveller>>,
    mut bodies: Query<&mut Visibility>,
) -> Result {
    const NEAREST: f32 = 2.5;
    for (figure, at, is_elsewhere) in figures {
        let offset = camera.translation - at.translation;
        let distance = offset.distance(Vec3::Y * offset.y.clamp(0.0, figure.look.height()));
        // Both sides of a gate's cut must show the same people.
        let is_shown = is_elsewhere || distance > NEAREST || transition.glide() == 1.0;
        bodies.get_mut(figure.root)?.set_if_neq(match is_shown {
            true => Visibility::Inherited,
            false => Visibility::Hidden,
        });
    }
    Ok(())
}

fn embody(
    add: On<Add, Figure>,
    mut commands: Commands,
    mut figures: Query<&mut Figure>,
    (mut rigs, mut stores): (ResMut<Rigs>, RigAssets),
    models: Res<Models>,
    paints: Res<Paints>,
) -> Result {
    let mut figure = figures.get_mut(add.entity)?;
    let rig = rigs.get(figure.look, &mut stores);
    figure.root =
        commands.spawn((Transform::default(), Visibility::default(), ChildOf(add.entity))).id();
    figure.shadow = commands
        .spawn((models.shadow.clone(), paints.shadow.clone(), NotShadowCaster, ChildOf(add.entity)))
        .id();
    for bone in &rig.bones {
        let parent = bone.parent.map_or(figure.root, |parent| figure.bones[parent].0);
        let entity =
            commands.spawn((Transform::from_translation(bone.offset), ChildOf(parent))).id();
        figure.bones.push((entity, bone.limb, bone.offset));
    }
    let skin = rig.skin(figure.bones.iter().map(|bone| bone.0).collect());
    // Room for any pose, and not just the one that it was sculpted in.
    let bounds =
        (Aabb::from_min_max(Vec3::new(-2.5, -1.0, -2.5), Vec3::new(2.5, 4.5, 2.5)), NoAutoAabb);
    commands.spawn((skin, paints.solid.clone(), bounds, ChildOf(figure.root)));
    Ok(())
}
