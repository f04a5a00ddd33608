//! Notices when a character finds a destination that has to be found on foot.

use bevy::{ecs::system::SystemState, prelude::*};
use farstep_shared::teleport::{DestinationId, Registry, Requirement, Space};

use super::{sets::TeleportSystems, traveller::Traveller};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        discover.after(TeleportSystems::Relocate).before(TeleportSystems::Report),
    );
}

/// A character is within [`RADIUS`](Self::RADIUS) of a destination whose
/// [`discovery`](Requirement::discovery) it does not meet. It comes again with each step that the
/// character takes there, until you answer that requirement as met.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Discovered {
    /// The character.
    pub entity: Entity,
    /// What it has found.
    pub destination: DestinationId,
}

impl Discovered {
    /// How near the arrival a character must come, in metres on the map.
    pub const RADIUS: f32 = 12.0;
}

fn discover(
    world: &mut World,
    state: &mut SystemState<(
        Res<Registry>,
        Query<(Entity, Ref<Transform>, &Space), With<Traveller>>,
    )>,
) -> Result {
    let (registry, travellers) = state.get(world)?;
    let mut in_reach = Vec::<(Entity, DestinationId, Requirement)>::new();
    for (entity, at, space) in
        travellers.iter().filter(|(_, at, _)| at.is_changed() || registry.is_changed())
    {
        for (id, place) in registry.destinations_near(space, at.translation, Discovered::RADIUS) {
            let own =
                |wanted: &&Requirement| wanted.is_discovery() && wanted.key.as_str() == id.as_str();
            in_reach.extend(
                place.requirements.iter().find(own).map(|it| (entity, id.clone(), it.clone())),
            );
        }
    }
    for (entity, destination, requirement) in in_reach {
        if !requirement.is_met(world, entity) {
            world.trigger(Discovered { entity, destination });
        }
    }
    Ok(())
}
