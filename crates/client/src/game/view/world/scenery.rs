//! Puts built cells on the GPU.

use bevy::{diagnostic::FrameCount, light::NotShadowCaster, prelude::*};
use farstep_shared::game::world::{Ground, PropKind};

use super::fog_culling::Fogged;
use crate::{
    game::{
        play::streaming::{self, PartOf, Scenery},
        session::Screen,
        view::{models::Models, paint::Paints},
    },
    teleport::{GroundProbe, TeleportClientSystems, Transition},
};

/// While the world is in view, no frame uploads more cells than this.
const CELLS_PER_FRAME: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            upload.after(streaming::hold_cold_points),
            probe_ground.run_if(resource_changed::<Ground>),
        )
            .in_set(TeleportClientSystems::Warm),
    );
}

/// The frame in which a cell's meshes were handed to the renderer.
#[derive(Component)]
pub struct Uploaded(pub u32);

/// The model of a prop of this kind.
#[derive(Component)]
pub struct PropFigure(pub PropKind);

fn upload(
    mut commands: Commands,
    time: Res<Time<Real>>,
    frame: Res<FrameCount>,
    (transition, screen): (Res<Transition>, Res<State<Screen>>),
    mut cells: Query<(Entity, &PartOf, &mut Scenery), Without<Uploaded>>,
    mut meshes: ResMut<Assets<Mesh>>,
    models: Res<Models>,
    paints: Res<Paints>,
) {
    let budget = if cfg!(target_family = "wasm") && *screen == Screen::Playing {
        // A page's one thread does the uploading too, and must stay free for input.
        CELLS_PER_FRAME
    } else if transition.cover() == 1.0 {
        usize::MAX
    } else {
        // A slow machine takes more in each frame, or warming would take it many seconds.
        CELLS_PER_FRAME.max((time.delta_secs() * 60.0) as usize)
    };
    for (entity, PartOf(land), mut scenery) in cells.iter_mut().take(budget) {
        let sheets = [
            (scenery.land.take(), &paints.land),
            (scenery.water.take(), &paints.water),
            (scenery.lava.take(), &paints.lava),
        ];
        commands.entity(entity).insert((Uploaded(frame.0), Transform::default())).with_children(
            |cell| {
                for (mesh, paint) in
                    sheets.into_iter().filter_map(|(mesh, paint)| Some((mesh?, paint)))
                {
                    cell.spawn((Mesh3d(meshes.add(mesh)), paint.clone(), NotShadowCaster, Fogged));
                }
                for prop in &scenery.props {
                    let paint = if prop.kind.is_floor() { &paints.solid } else { &paints.yielding };
                    let model = (models.prop(prop.kind, land), paint.clone(), prop.transform);
                    cell.spawn((PropFigure(prop.kind), model, Fogged));
                }
            },
        );
    }
}

fn probe_ground(mut commands: Commands, ground: Res<Ground>) {
    let ground = ground.clone();
    commands.insert_resource(GroundProbe::new(move |point| {
        let surface = ground.surface(point)?;
        Some((surface.height, Dir3::new(surface.normal).ok()?))
    }));
}
