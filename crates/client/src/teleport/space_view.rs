//! Shows each camera the space that it is in, and no other.

use bevy::{
    app::{HierarchyPropagatePlugin, Propagate, PropagateSet},
    camera::visibility::{RenderLayers, VisibilitySystems},
    prelude::*,
};
use farstep_shared::teleport::{Level, Space};

use super::{presence::Presence, transition::Transition};

/// For a game with several spaces. It sets the `RenderLayers` of every entity that has a `Space` or a
/// [`Presence`], and of their descendants other than cameras.
///
/// What is in the view's space is on the layer [`NEAR`](Self::NEAR). What is in the space beyond the live
/// gate is on [`FAR`](Self::FAR), and so is the gate's camera, unless you give it layers of your own. Spawn each
/// level's lights as children of its `Level`, and each side of a gate has its own.
pub struct SpaceViewPlugin;

impl SpaceViewPlugin {
    /// The layer of the space in view. It is Bevy's default.
    pub const NEAR: usize = 0;
    /// The layer of the space beyond the live gate.
    pub const FAR: usize = 1;
}

impl Plugin for SpaceViewPlugin {
    fn build(&self, app: &mut App) {
        let propagation = PropagateSet::<RenderLayers>::default;
        #[cfg(feature = "effects")]
        app.add_observer(|add: On<Add, super::gate_view::FarCamera>, mut commands: Commands| {
            commands.entity(add.entity).insert_if_new(RenderLayers::layer(Self::FAR));
        });
        app.register_required_components::<Level, Visibility>()
            .add_plugins(HierarchyPropagatePlugin::<RenderLayers, Without<Camera>>::new(PostUpdate))
            .configure_sets(
                PostUpdate,
                propagation().before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(PostUpdate, choose_layers.before(propagation()));
    }
}

fn choose_layers(
    mut commands: Commands,
    transition: Res<Transition>,
    things: Query<(
        Entity,
        AnyOf<(&Presence, &Space)>,
        Has<Level>,
        Option<&Propagate<RenderLayers>>,
    )>,
) {
    let sides = [
        (SpaceViewPlugin::NEAR, transition.space()),
        (SpaceViewPlugin::FAR, transition.far_space()),
    ];
    for (entity, (presence, space), is_level, current) in things {
        let Some(space) = presence.map(Presence::space).or(space) else { continue };
        // A far world has no levels of its own.
        let shared = is_level.then(|| space.clone().in_both_worlds());
        let space = shared.as_ref().unwrap_or(space);
        let seen_from = sides.iter().filter(|(_, side)| space.covers(side));
        let layers = Propagate(seen_from.map(|&(layer, _)| layer).collect::<RenderLayers>());
        if current != Some(&layers) {
            commands.entity(entity).try_insert(layers);
        }
    }
}
