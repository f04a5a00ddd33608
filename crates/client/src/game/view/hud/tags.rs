//! Keeps a piece of UI over a figure's head, or a gate.

use bevy::prelude::*;
use farstep_shared::{
    game::{character::Identity, world::Ground},
    teleport::Gate,
};

use crate::{
    game::{
        play::spaces::Elsewhere,
        view::{avatar::Figure, frame::ViewSystems, theme::column, world::occluders::Opacity},
    },
    teleport::{GateCamera, LocalTraveller, Presence},
};

/// Wide enough for any name. It is centred over its owner.
const WIDTH: f32 = 260.0;
/// What rises above a gate's opening, in metres.
const KEYSTONE: f32 = 1.2;
const HALO: f32 = 0.25;
/// A name moves up by so many rows to clear nearer ones. With no room even there, it is not shown.
const MOST_ROWS: u8 = 3;
const ROW: f32 = 21.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, position.in_set(ViewSystems::Draw));
}

#[derive(Component)]
#[relationship(relationship_target = Tags)]
pub(super) struct TagOf(pub Entity);

/// The UI nodes that follow an entity about, and go when it does.
#[derive(Component)]
#[relationship_target(relationship = TagOf, linked_spawn)]
pub(super) struct Tags(Vec<Entity>);

/// How far to the right of the name and above it a tag floats, in pixels. A name has none, and gives way to a nearer one.
#[derive(Component)]
pub(super) struct Lift(pub Vec2);

impl Lift {
    pub const CLEAR_OF_THE_NAME: Self = Self(Vec2::new(0.0, 24.0));
}

pub(super) fn tag(owner: Entity) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        width: px(WIDTH),
        height: px(40),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::End,
        ..column(2.0)
    };
    (TagOf(owner), node, GlobalZIndex(-1), Visibility::Hidden, Pickable::IGNORE)
}

pub(super) fn position(
    camera: Single<(&Camera, &Transform), With<GateCamera>>,
    scale: Res<UiScale>,
    gates: Query<(&Gate, &Opacity), Without<Elsewhere>>,
    tags: Query<(&TagOf, Option<&Lift>, &Children, &mut UiTransform, &mut Visibility)>,
    nodes: Query<&ComputedNode>,
    owners: Query<
        (&Transform, Option<&Figure>, Option<&Presence>, Option<&Identity>, Has<LocalTraveller>),
        Without<Elsewhere>,
    >,
    ground: Res<Ground>,
) {
    // The camera's own `GlobalTransform` is a frame old.
    let (camera, eye) = (camera.0, GlobalTransform::from(*camera.1));
    let distance = |owner: &TagOf| {
        owners.get(owner.0).map_or(f32::MAX, |(at, ..)| at.translation.distance(eye.translation()))
    };
    let is_behind_a_gate = |point: Vec3| {
        let Ok((way, length)) = Dir3::new_and_length(point - eye.translation()) else {
            return false;
        };
        let mut drawn = gates.iter().filter(|(_, opacity)| !opacity.has_faded());
        drawn.any(|(gate, _)| {
            gate.hit(Ray3d::new(eye.translation(), way)).is_some_and(|it| it < length)
        })
    };
    let is_behind_a_wall = |point: Vec3| {
        let plan = ground.land.floor_plan();
        plan.is_some_and(|plan| plan.first_wall(eye.translation().xz(), point.xz()).is_some())
    };
    let mut tags: Vec<_> = tags.into_iter().collect();
    tags.sort_by_cached_key(|it| distance(it.0).to_bits());
    let mut taken = Vec::<Rect>::new();
    for (owner, lift, parts, mut transform, mut visibility) in tags {
        let pixel =
            owners.get(owner.0).ok().and_then(|(at, figure, presence, identity, is_player)| {
                let (range, height) = match identity {
                    Some(Identity::Gate(gate, None)) => (Gate::SIGHT, gate.size.y + KEYSTONE),
                    Some(Identity::Gate(gate, _)) => (Gate::SIGHT, gate.size.y + HALO),
                    Some(Identity::Loot(..)) => (26.0, 1.2),
                    Some(Identity::Monster(..)) => (28.0, figure?.look.height() * at.scale.y),
                    _ => (45.0, figure?.look.height()),
                };
                let head = at.translation + Vec3::Y * height;
                let shown = distance(owner) < range
                    && !is_behind_a_gate(head)
                    && !is_behind_a_wall(head)
                    && !gates.get(owner.0).is_ok_and(|(_, opacity)| opacity.has_faded())
                    && presence.is_none_or(|presence| presence.vanished() < 0.5);
                let pixel = camera.world_to_viewport(&eye, head).ok().filter(|_| shown)?;
                let words = nodes.iter_many(parts).next()?;
                let words = words.size * words.inverse_scale_factor;
                let row = words.y.max(ROW);
                let size = Vec2::new(words.x + 3.0, row - 1.0) * scale.0;
                if lift.is_some() || is_player {
                    // Speech stays whole while its speaker is in view.
                    let width = camera.logical_viewport_size()?.x;
                    let inside = pixel.x.max(size.x / 2.0).min(width - size.x / 2.0);
                    return Some(pixel.with_x(inside)).filter(|_| (0.0..width).contains(&pixel.x));
                }
                let mut rows = (0..MOST_ROWS).map(|index| {
                    let rise = f32::from(index) * row * scale.0 + size.y / 2.0;
                    Rect::from_center_size(pixel - Vec2::Y * rise, size)
                });
                let room =
                    rows.find(|room| taken.iter().all(|other| other.intersect(*room).is_empty()))?;
                taken.push(room);
                Some(room.center().with_y(room.max.y))
            });
        visibility.set_if_neq(if pixel.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        if let Some(pixel) = pixel {
            let lift = lift.map_or(Vec2::ZERO, |lift| lift.0);
            let corner = (pixel - Vec2::new(WIDTH / 2.0 - lift.x, 40.0 + lift.y) * scale.0).round()
                / scale.0;
            transform.translation = Val2::px(corner.x, corner.y);
        }
    }
}
