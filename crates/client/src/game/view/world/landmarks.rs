//! Draws what the server's content puts in the world: stations, gates, hearths and quest givers.

use bevy::{light::NotShadowCaster, prelude::*};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId},
        world::PropKind,
    },
    teleport::{Registry, Station},
};

use super::scenery::Uploaded;
use crate::{
    game::{
        play::streaming::Scenery,
        view::{
            avatar::{Figure, Look},
            frame::ViewSystems,
            models::Models,
            paint::{Paint, Paints},
        },
    },
    teleport::GateCamera,
};

/// The figure that gives this quest.
#[derive(Component)]
pub struct QuestGiver(pub QuestId);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            raise.run_if(resource_changed::<Catalogue>.or_eager(resource_changed::<Registry>)),
            hang_sails,
            stir,
            yield_from_behind,
        )
            .in_set(ViewSystems::Draw),
    );
}

#[derive(Component)]
struct Landmark;

#[derive(Component)]
struct Arch;

/// A part that never rests.
#[derive(Component)]
enum Restless {
    /// Radians a second about an axis.
    Turning(Vec3),
    Flickering,
}

fn raise(
    mut commands: Commands,
    old: Query<Entity, With<Landmark>>,
    stations: Query<&Station>,
    catalogue: Res<Catalogue>,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    for station in stations {
        let [still, circling] = models
            .station(catalogue.station_models.get(&station.network).copied().unwrap_or_default());
        let circling =
            (circling, paints.yielding.clone(), NotShadowCaster, Restless::Turning(Vec3::Y * 0.45));
        commands.spawn((
            Landmark,
            still,
            paints.yielding.clone(),
            Transform::from_translation(station.position),
            children![circling],
        ));
    }
    for gate in catalogue.gates.values() {
        commands.spawn((
            (Landmark, Arch),
            models.gateway.clone(),
            paints.solid.clone(),
            Transform::from(gate.at),
        ));
    }
    for hearth in catalogue.hearths.values() {
        let flame = (
            models.flame.clone(),
            paints.solid.clone(),
            NotShadowCaster,
            Restless::Flickering,
            Transform::from_xyz(0.0, 0.2, 0.0),
        );
        commands.spawn((
            Landmark,
            models.hearth.clone(),
            paints.solid.clone(),
            Transform::from_translation(hearth.position),
            children![flame],
        ));
    }
    for (index, (id, quest)) in catalogue.quests.iter().enumerate() {
        commands.spawn((
            Landmark,
            Figure::new(Look::villager(index)),
            QuestGiver(id.clone()),
            Transform::from(quest.giver_stands),
        ));
    }
}

fn hang_sails(
    mut commands: Commands,
    cells: Query<(Entity, &Scenery), Added<Uploaded>>,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    for (cell, scenery) in cells {
        for mill in scenery.props.iter().filter(|prop| prop.kind == PropKind::Windmill) {
            let sails =
                (models.sails.clone(), paints.yielding.clone(), Restless::Turning(Vec3::Z * 0.35));
            let hub = mill.transform * Transform::from_xyz(0.0, 8.6, -3.2);
            commands.spawn((hub, Visibility::default(), ChildOf(cell), children![sails]));
        }
    }
}

/// The camera follows a traveller out through the arch, and must see past it. On the way in, it stays whole.
fn yield_from_behind(
    camera: Single<&Transform, With<GateCamera>>,
    arches: Query<(&Transform, &mut MeshMaterial3d<Paint>), With<Arch>>,
    paints: Res<Paints>,
) {
    for (at, mut paint) in arches {
        let is_in_front = at.forward().dot(camera.translation - at.translation) > 0.0;
        paint.set_if_neq(if is_in_front { &paints.solid } else { &paints.yielding }.clone());
    }
}

fn stir(time: Res<Time>, parts: Query<(&Restless, &mut Transform)>) {
    let seconds = time.elapsed_secs_wrapped();
    for (restless, mut transform) in parts {
        match restless {
            Restless::Turning(speed) => {
                transform.rotation = Quat::from_scaled_axis(*speed * seconds)
            }
            Restless::Flickering => {
                transform.rotation = Quat::from_rotation_y(seconds * 1.7);
                transform.scale = Vec3::new(
                    1.2,
                    1.15 + 0.12 * (seconds * 11.0).sin() + 0.08 * (seconds * 6.3).sin(),
                    1.2,
                );
            }
        }
    }
}
