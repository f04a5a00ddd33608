//! The parts of props that move or shine: sails, flags, smoke, birds and lamplight.

use bevy::{light::NotShadowCaster, prelude::*};
use farstep_shared::game::world::{Prop, PropKind};

use super::{drift::Smoke, restless::Restless, scenery::Uploaded};
use crate::game::{
    play::streaming::Scenery,
    view::{frame::ViewSystems, models::Models, paint::Paints},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, trim.in_set(ViewSystems::Draw));
}

#[derive(Clone, Copy)]
enum Trimming {
    Sails,
    Cloth,
    Gulls,
    Smoke,
    Halo,
}

/// Each with its place on the prop, and its size.
fn trimmings(kind: PropKind) -> &'static [(Trimming, [f32; 3], f32)] {
    use {PropKind::*, Trimming::*};
    match kind {
        Windmill => &[(Sails, [0.0, 8.6, -3.2], 1.0)],
        Banner => &[(Cloth, [0.0, 4.8, -0.13], 1.0)],
        Crane => &[(Gulls, [0.0, 6.5, -4.0], 1.0)],
        Cottage => &[(Smoke, [2.0, 6.7, 0.9], 0.8)],
        Cabin => &[(Smoke, [-2.0, 6.9, 0.8], 1.0), (Halo, [0.0, 0.0, -3.6], 4.0)],
        Longhouse => &[(Smoke, [0.0, 7.9, -2.0], 1.2), (Halo, [0.0, 0.0, -8.0], 5.5)],
        Forge => &[(Smoke, [2.0, 7.9, 0.4], 1.1), (Halo, [0.0, 0.0, -3.5], 5.5)],
        Smelter => &[(Smoke, [0.0, 9.8, 0.0], 1.6), (Halo, [0.0; 3], 9.0)],
        Inn => &[(Smoke, [-1.9, 9.2, 1.2], 1.0)],
        Fireplace => &[(Halo, [0.0, 0.0, -1.5], 6.0)],
        Treehouse => &[(Halo, [0.0; 3], 8.5)],
        Lamp | Brazier => &[(Halo, [0.0; 3], 4.2)],
        _ => &[],
    }
}

/// A pool of firelight, for level ground.
pub(super) fn halo(models: &Models, paints: &Paints, radius: f32) -> impl Bundle {
    let lying = Transform::from_xyz(0.0, 0.09, 0.0).with_scale(Vec3::splat(radius));
    (models.halo.clone(), paints.halo.clone(), NotShadowCaster, lying)
}

fn trim(
    mut commands: Commands,
    cells: Query<(Entity, &Scenery), Added<Uploaded>>,
    (models, paints, smoke): (Res<Models>, Res<Paints>, Res<Smoke>),
) {
    for (cell, scenery) in cells {
        for Prop { kind, transform } in &scenery.props {
            for &(trimming, offset, size) in trimmings(*kind) {
                let at = *transform * Transform::from_translation(offset.into());
                let mut part = commands.spawn((at, Visibility::default(), ChildOf(cell)));
                let moving = |mesh: &Mesh3d, how| (mesh.clone(), paints.yielding.clone(), how);
                match trimming {
                    Trimming::Sails => {
                        part.with_child(moving(&models.sails, Restless::Turning(Vec3::Z * 0.35)))
                    }
                    Trimming::Cloth => part.with_child(moving(
                        &models.banner_cloth,
                        Restless::Waving(at.translation.x),
                    )),
                    Trimming::Gulls => {
                        part.with_child(moving(&models.gulls, Restless::Turning(Vec3::Y * 0.4)))
                    }
                    Trimming::Smoke => part.insert((smoke.plume(), at.with_scale(at.scale * size))),
                    Trimming::Halo => part.with_child(halo(&models, &paints, size)),
                };
            }
        }
    }
}
