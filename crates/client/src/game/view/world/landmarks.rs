//! Draws what the server's content puts in the world: stations, gates, hearths and quest givers.

use bevy::{
    ecs::system::SystemParam, light::NotShadowCaster, platform::collections::HashMap, prelude::*,
};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, QuestId},
        world::Grounds,
    },
    teleport::{Atlas, Gate, Registry, Requirement, Space, StationId},
};

use super::{restless::Restless, trimmings::halo};
use crate::game::{
    session::Contents,
    view::{
        avatar::{Figure, Look},
        frame::ViewSystems,
        models::{Models, gateway, hearths},
        paint::Paints,
    },
};

/// The figure that gives this quest.
#[derive(Component)]
pub struct QuestGiver(pub QuestId);

/// The model of this station.
#[derive(Component)]
pub struct StationFigure(pub StationId);

/// The stone frame of this standing gate.
#[derive(Component)]
pub struct Arch(pub Gate);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, raise.in_set(ViewSystems::Draw));
}

#[derive(Component)]
struct Landmark;

/// The mesh of each size of gate that has been seen.
#[derive(SystemParam)]
struct Frames<'w, 's> {
    meshes: ResMut<'w, Assets<Mesh>>,
    by_size: Local<'s, HashMap<[u32; 2], Mesh3d>>,
}

impl Frames<'_, '_> {
    fn of(&mut self, size: Vec2) -> Mesh3d {
        let frame = self.by_size.entry(size.to_array().map(f32::to_bits));
        frame.or_insert_with(|| gateway(size, &mut self.meshes)).clone()
    }
}

fn raise(
    mut commands: Commands,
    old: Query<Entity, With<Landmark>>,
    (contents, registry, grounds): (Contents, Res<Registry>, Res<Grounds>),
    models: Res<Models>,
    paints: Res<Paints>,
    mut frames: Frames,
) {
    if !(contents.is_changed() || registry.is_changed()) {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    for (catalogue, atlas, side) in contents.sides() {
        let atlas = atlas.unwrap_or(registry.atlas());
        raise_side(
            &mut commands,
            (catalogue, atlas, &grounds),
            side,
            (&models, &paints),
            &mut frames,
        );
    }
}

fn raise_side(
    commands: &mut Commands,
    (catalogue, atlas, grounds): (&Catalogue, &Atlas, &Grounds),
    side: fn(Space) -> Space,
    (models, paints): (&Models, &Paints),
    frames: &mut Frames,
) {
    let biome_at = |space: &Space, point: Vec3| {
        grounds.of(&side(space.clone())).land.terrain.climate(point.xz()).main()
    };
    for station in &atlas.stations {
        let [still, circling] = models.station(
            catalogue.station_models.get(&station.network).copied().unwrap_or_default(),
            biome_at(&station.space, station.position),
        );
        let circling =
            (circling, paints.yielding.clone(), NotShadowCaster, Restless::Turning(Vec3::Y * 0.45));
        commands.spawn((
            (Landmark, StationFigure(station.id.clone()), side(station.space.clone())),
            still,
            paints.yielding.clone(),
            Transform::from_translation(station.position),
            children![circling],
        ));
    }
    let destinations = atlas.destinations.values();
    for place in destinations.filter(|it| it.requirements.iter().any(Requirement::is_discovery)) {
        let beacon = (models.beacon.clone(), paints.beacon.clone(), NotShadowCaster);
        commands.spawn((
            Landmark,
            side(place.space.clone()),
            beacon,
            Transform::from_translation(place.arrival.position),
        ));
    }
    for gate in catalogue.gates.values() {
        commands.spawn((
            (Landmark, Arch(gate.clone()), side(gate.space.clone())),
            frames.of(gate.size),
            paints.solid.clone(),
            Transform::from(gate.at),
        ));
    }
    for hearth in catalogue.hearths.values() {
        let biome = biome_at(&hearth.arrival.space, hearth.position);
        let (height, size) = hearths::flame_of(biome);
        let flame = (
            models.flame.clone(),
            paints.solid.clone(),
            NotShadowCaster,
            Restless::Flickering(size),
            Transform::from_xyz(0.0, height, 0.0),
        );
        commands.spawn((
            (Landmark, side(hearth.arrival.space.clone())),
            models.hearth(biome),
            paints.yielding.clone(),
            Transform::from_translation(hearth.position),
            children![flame, halo(models, paints, 5.0)],
        ));
    }
    for (index, (id, quest)) in catalogue.quests.iter().enumerate() {
        commands.spawn((
            (Landmark, side(quest.giver_stands.space.clone())),
            Figure::new(Look::villager(
                biome_at(&quest.giver_stands.space, quest.giver_stands.position),
                index,
            )),
            QuestGiver(id.clone()),
            Transform::from(quest.giver_stands.stance()),
        ));
    }
}
