//! Another world, seen through a gate or at the end of a journey.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::teleport::{
    DestinationId, Gate, Journey, Location, Registry, Space, WarmPoint, WorldId,
};

use super::{presence::Presence, status::ServerChanged, transition::Transition};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(move_in);
}

/// Insert this while your client has a second connection, to a world that the player may look into.
///
/// Spawn what that world shows with [`Space::in_far_world`], and give [`Space::in_both_worlds`] to scenery that the two
/// have in common. Gates and casts then show it, and its gates are walked through with no black. Trigger [`ServerChanged`]
/// to make it the player's own world, with all that is in it. That removes this resource.
#[derive(Resource)]
pub struct FarWorld {
    /// Which world it is.
    pub id: WorldId,
    /// The destination that it shows through a gate, if it does.
    pub beyond_gate: Option<DestinationId>,
    /// Whether its creatures are here and up to date. If not, it is veiled.
    pub is_showing: bool,
    landfall: Option<Box<dyn Fn(Location) -> Location + Send + Sync>>,
}

impl FarWorld {
    /// A world that is not showing yet.
    pub fn new(id: WorldId) -> Self {
        Self { id, beyond_gate: None, is_showing: false, landfall: None }
    }

    /// For a world whose ground is not the same: says where it has each of this world's points.
    #[must_use]
    pub fn with_landfall(
        self,
        find: impl Fn(Location) -> Location + Send + Sync + 'static,
    ) -> Self {
        Self { landfall: Some(Box::new(find)), ..self }
    }

    pub(super) fn locate(&self, point: Location) -> Location {
        let point = if let Some(find) = &self.landfall { find(point) } else { point };
        Location { space: point.space.in_far_world(), ..point }
    }
}

/// Where journeys lead, as this client draws it.
#[derive(SystemParam)]
pub(super) struct Targets<'w> {
    pub far: Option<Res<'w, FarWorld>>,
    pub registry: Res<'w, Registry>,
}

impl Targets<'_> {
    /// `None` if it leads to another world than the far one.
    pub fn of(&self, journey: &Journey) -> Option<Location> {
        let target = journey.target().clone();
        match journey.world_ahead(self.registry.world()) {
            Some(world) => Some(self.far.as_ref().filter(|it| it.id == *world)?.locate(target)),
            None => Some(target),
        }
    }

    pub fn can_show(&self, space: &Space) -> bool {
        !space.is_in_far_world() || self.far.as_ref().is_some_and(|far| far.is_showing)
    }
}

pub(super) fn bring_home(space: &mut Space) {
    if space.is_in_far_world() {
        *space = space.clone().in_own_world();
    }
}

fn move_in(
    _: On<ServerChanged>,
    mut commands: Commands,
    (things, gates): (Query<(Entity, &Space)>, Query<(Entity, &Gate)>),
    (presences, points): (Query<&mut Presence>, Query<&mut WarmPoint>),
    transition: ResMut<Transition>,
) {
    commands.remove_resource::<FarWorld>();
    for (entity, space) in things.iter().filter(|it| it.1.is_in_far_world()) {
        commands.entity(entity).try_insert(space.clone().in_own_world());
    }
    for (entity, gate) in gates.iter().filter(|it| it.1.space.is_in_far_world()) {
        let space = gate.space.clone().in_own_world();
        commands.entity(entity).try_insert(gate.clone().in_space(space));
    }
    presences.into_iter().for_each(|mut presence| bring_home(&mut presence.space));
    points.into_iter().for_each(|mut point| bring_home(&mut point.space));
    let Transition { far_space, passage, .. } = transition.into_inner();
    far_space.iter_mut().chain(passage.as_mut().map(|it| &mut it.way.space)).for_each(bring_home);
}
