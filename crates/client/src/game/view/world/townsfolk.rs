//! Fills the towns with people. Each comes and goes with the cell that they stand in.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Villager,
        world::{CellId, Grounds},
    },
    teleport::{Facing, Space},
};

use super::scenery::Uploaded;
use crate::{
    game::{
        play::streaming::Cells,
        session::Contents,
        view::{
            avatar::{Figure, Look},
            frame::ViewSystems,
        },
    },
    teleport::Presence,
};

/// Metres a second.
const PACE: f32 = 1.2;
/// Seconds at each end of a stroll.
const PAUSE: f32 = 3.0;
const TURNING: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (populate, stroll).in_set(ViewSystems::Draw));
}

#[derive(Component)]
pub struct Townsperson(pub Villager);

fn populate(
    mut commands: Commands,
    contents: Contents,
    (cells, grounds): (Res<Cells>, Res<Grounds>),
    uploads: Query<Ref<Uploaded>>,
    present: Query<Entity, With<Townsperson>>,
) {
    if contents.is_changed() {
        present.iter().for_each(|person| commands.entity(person).despawn());
    }
    let is_new = |cell: &Entity| {
        uploads.get(*cell).is_ok_and(|upload| upload.is_added() || contents.is_changed())
    };
    for (catalogue, _, side) in contents.sides() {
        for (index, villager) in catalogue.townsfolk.values().flatten().enumerate() {
            let space = side(villager.stands.space.clone());
            let cell = cells.get(&space, CellId::at(villager.stands.position.xz()));
            let Some(cell) = cell.filter(is_new) else { continue };
            let size = Vec3::splat([1.0, 0.93, 1.05, 0.97, 0.74][index % 5]);
            let at = Transform::from(villager.stands.stance()).with_scale(size);
            let biome = grounds.of(&space).land.terrain.climate(at.translation.xz()).main();
            let figure = (Figure::new(Look::villager(biome, index)), Presence::default());
            commands.spawn((Townsperson(villager.clone()), figure, space, at, ChildOf(cell)));
        }
    }
}

/// Where each is follows from the clock alone, so nothing is left to settle after a reveal.
fn stroll(
    time: Res<Time>,
    grounds: Res<Grounds>,
    people: Query<(Ref<Townsperson>, &Space, &mut Transform)>,
) {
    for (person, space, mut transform) in people {
        let Villager { ref stands, strolls_to: Some(end), .. } = person.0 else { continue };
        let ground = grounds.of(space);
        let walk = (stands.position.distance(end) / PACE).max(1.0);
        let legs = time.elapsed_secs() / (walk + PAUSE) + stands.position.x.abs();
        let [from, to] =
            if legs % 2.0 < 1.0 { [stands.position, end] } else { [end, stands.position] };
        let feet = from.lerp(to, (legs.fract() * (walk + PAUSE) / walk).min(1.0));
        transform.translation =
            feet.with_y(ground.surface(feet).map_or(feet.y, |surface| surface.height));
        let heading = Facing::towards((to - from).xz()).rotation();
        if person.is_added() {
            transform.rotation = heading;
        }
        transform.rotation.smooth_nudge(&heading, TURNING, time.delta_secs());
    }
}
