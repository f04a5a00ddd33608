//! Where a character comes to stand: after a move, at a login, and when the ground changes under it.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        blink::BLINK,
        catalogue::Catalogue,
        protocol::Notice,
        routes::{LANDING_RADIUS, LOCK_RADIUS},
        scatter,
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Journey, Location, Phase, Registry, RouteId, Space, Teleported},
};

use crate::{
    game::play::{
        activity::disengage,
        dice::Dice,
        nearby::{Kind, Nearby},
        notices::Notify,
    },
    teleport::{ChooseLanding, ScatterArrival, TeleportControl, Traveller},
};

/// How far apart a crowd lands: 0.6 m, and a little for the rounding of positions on the wire.
const ELBOW_ROOM: f32 = 0.62;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(choose_scattered).add_observer(choose_landing).add_observer(
        |moved: On<Teleported>, mut commands: Commands| {
            if !moved.is_in_view {
                commands.entity(moved.entity).queue(disengage);
            }
        },
    );
}

fn choose_scattered(
    mut choice: On<ScatterArrival>,
    grounds: Res<Grounds>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
    mut dice: ResMut<Dice>,
) {
    let circle = (choice.arrival.position, choice.radius);
    let is_locked = |spot: Vec3| {
        let spot = Location { space: choice.space.clone(), ..spot.into() };
        // Every destination in a space has that space's requirements.
        let common = catalogue.spaces.get(&spot.space.id).map_or(&[][..], |it| &it.requirements);
        registry.requirements_near(spot, LOCK_RADIUS).iter().any(|it| !common.contains(it))
    };
    if let Some(spot) =
        scatter::roll(circle, grounds.of(&choice.space), &catalogue, is_locked, &mut dice)
    {
        choice.arrival.position = spot;
    }
}

fn choose_landing(
    mut choice: On<ChooseLanding>,
    grounds: Res<Grounds>,
    nearby: Res<Nearby>,
    catalogue: Res<Catalogue>,
) {
    // To step aside could take a blink where a walk could not go.
    if choice.route == BLINK {
        return;
    }
    let (traveller, point) = (choice.entity, choice.landing.position);
    let (space, ground) = (&choice.space, grounds.of(&choice.space));
    let near = nearby.within(Kind::Player, space, point.xz(), LANDING_RADIUS + ELBOW_ROOM);
    // An operator's `place` means the very spot.
    let crowd = near.filter(|&(other, _)| other != traveller && choice.route != RouteId::FORCED);
    let is_no_trap = |spot| {
        catalogue.zone_at(space, spot).is_none() || catalogue.zone_at(space, point).is_some()
    };
    let room =
        ground.nearest_room(point, LANDING_RADIUS, crowd.map(|(_, at)| at), ELBOW_ROOM, is_no_trap);
    if let Some(position) = room.or_else(|| ground.nearest_footing(point, LANDING_RADIUS).ok()) {
        choice.landing.position = position;
    }
}

/// There is nowhere to stand close by, so the character goes to its own home.
pub struct Displacement {
    pub home: Location,
    pub notices: Vec<Notice>,
}

/// Where a character that was at `position` can stand now.
pub fn refuge(
    world: &World,
    space: &Space,
    position: Vec3,
    sheet: &Sheet,
) -> Result<Vec3, Displacement> {
    let ground = world.resource::<Grounds>().get(space);
    ground.and_then(|it| it.nearest_footing(position, LANDING_RADIUS).ok()).ok_or_else(|| {
        let (home, lost) = sheet.home(world.resource::<Catalogue>(), world.resource::<Registry>());
        let notices = [Notice::Displaced].into_iter().chain(lost.map(Notice::HomeLost)).collect();
        Displacement { home, notices }
    })
}

/// After new content, a station may stand where a player does.
pub fn step_aside(world: &mut World) {
    let mut characters =
        world.query_filtered::<(Entity, &Space, &Transform, &Sheet), With<Traveller>>();
    let refuges = characters
        .iter(world)
        .map(|(it, space, at, sheet)| (it, refuge(world, space, at.translation, sheet)));
    for (entity, refuge) in refuges.collect::<Vec<_>>() {
        let mut character = world.entity_mut(entity);
        let in_flight = character.get::<Journey>().is_some_and(|it| it.phase() == Phase::Departing);
        match refuge {
            Ok(position) => {
                if let Some(mut at) = character.get_mut::<Transform>() {
                    at.translation = position;
                }
            }
            // It is about to leave the spot, and has paid for that.
            Err(_) if in_flight => (),
            Err(Displacement { home, notices }) => {
                _ = world.force_teleport(entity, &RouteId::FORCED, home);
                notices.into_iter().for_each(|notice| world.trigger(Notify { entity, notice }));
            }
        }
    }
}
