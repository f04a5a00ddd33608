//! Where a character comes to stand: after a move, and at a login.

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
    teleport::{Location, Registry, RouteId, Space, Teleported},
};

use crate::{
    game::play::{
        activity::disengage,
        dice::Dice,
        nearby::{Kind, Nearby},
    },
    teleport::{ChooseLanding, ScatterArrival},
};

/// Ground that has risen or sunk by no more than this takes what stands on it along in plain view, in metres.
pub const SETTLING: f32 = 0.5;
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
    // The ground may have been raised or lowered since the journey began.
    let point = ground.surface(point).map_or(point, |surface| point.with_y(surface.height));
    let near = nearby.within(Kind::Player, space, point.xz(), LANDING_RADIUS + ELBOW_ROOM);
    // An operator's `place` means the very spot.
    let crowd = near.filter(|&(other, _)| other != traveller && choice.route != RouteId::FORCED);
    let is_no_trap = |spot| catalogue.zones_at(space, spot).all(|zone| zone.contains(space, point));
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

/// Where a character that was at `position` can stand now, within `radius` of it.
pub fn refuge(
    world: &World,
    (space, position): (&Space, Vec3),
    radius: f32,
    sheet: &Sheet,
) -> Result<Vec3, Displacement> {
    let ground = world.resource::<Grounds>().get(space);
    ground.and_then(|it| it.nearest_footing(position, radius).ok()).ok_or_else(|| {
        let (home, lost) = sheet.home(world.resource::<Catalogue>(), world.resource::<Registry>());
        let notices = [Notice::Displaced].into_iter().chain(lost.map(Notice::HomeLost)).collect();
        Displacement { home, notices }
    })
}
