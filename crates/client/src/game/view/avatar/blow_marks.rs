//! Shows on the ground where a monster's blow will land: a ring, and a disc that fills it as the time runs out.

use std::{f32::consts::TAU, time::Duration};

use bevy::{light::NotShadowCaster, prelude::*};
use farstep_shared::{
    game::{
        blows::{WarnedBlow, Warning},
        character::{Body, Identity},
        world::{Ground, Grounds},
    },
    teleport::Space,
};

use crate::game::{
    sculpt::{Sculpt, Tint, linear},
    session::Contents,
    view::{frame::ViewSystems, models::sculpted, paint::Paints, theme::Style},
};

/// Clear of grass and cobbles, in metres.
const LIFT: f32 = 0.16;
/// It rises over bumps of up to this height, and passes through higher ones.
const HIGHEST_BUMP: f32 = 0.6;
const BURST: Duration = Duration::from_millis(300);

pub(super) fn plugin(app: &mut App) {
    let shapes = Harm::ALL.map(|harm| {
        [Harm::ring, Harm::disc, Harm::burst]
            .map(|shape| sculpted(app.world_mut(), |s| shape(harm, s)))
    });
    app.insert_resource(Shapes(shapes))
        .add_systems(Update, (mark, run_out).chain().in_set(ViewSystems::Draw));
}

/// Each has a colour and an outline of its own.
#[derive(Clone, Copy)]
enum Harm {
    Wound,
    Teleblock,
    Banishment,
}

impl Harm {
    const ALL: [Self; 3] = [Self::Wound, Self::Teleblock, Self::Banishment];

    fn of(blow: &WarnedBlow) -> Self {
        match blow {
            WarnedBlow { banish: Some(_), .. } => Self::Banishment,
            _ if !blow.teleblock.is_zero() => Self::Teleblock,
            _ => Self::Wound,
        }
    }

    fn colour(self) -> Vec3 {
        linear([0xff3420, 0xc050ff, 0xe4f4ff][self as usize])
    }

    /// All three shapes are a metre in radius.
    fn ring(self, s: &mut Sculpt) {
        const SIDES: u8 = 36;
        let (tint, (z, x)) =
            (Tint::from(self.colour()).glowing(1.8), (TAU / f32::from(SIDES)).sin_cos());
        s.around(SIDES, |s, side| {
            s.sheet(
                [[0.94, 0.0, 0.0], [1.0, 0.0, 0.0], [x, 0.0, z], [0.94 * x, 0.0, 0.94 * z]],
                tint,
            );
            s.sheet([[1.0, -0.4, 0.0], [1.0, 0.08, 0.0], [x, 0.08, z], [x, -0.4, z]], tint);
            match self {
                Self::Teleblock if side % 9 == 0 => {
                    s.block([0.5, 0.0, 0.0], [1.0, 0.01, 0.05], tint)
                }
                Self::Banishment if side % 3 == 0 => {
                    s.sheet([[0.95, 0.0, -0.06], [0.95, 0.0, 0.06], [0.72, 0.0, 0.0]], tint)
                }
                _ => (),
            }
        });
    }

    fn disc(self, s: &mut Sculpt) {
        s.gradient(24, &[(1.0, 0.0, self.colour() * 0.6), (0.0, 0.0, self.colour() * 0.15)]);
    }

    fn burst(self, s: &mut Sculpt) {
        s.gradient(24, &[(1.0, 0.0, self.colour()), (1.0, 2.4, Vec3::ZERO)]);
        self.disc(s);
    }
}

#[derive(Resource)]
struct Shapes([[Mesh3d; 3]; Harm::ALL.len()]);

#[derive(Component)]
struct Mark {
    monster: Entity,
    warning: Warning,
    harm: Harm,
    length: Duration,
    age: Duration,
    /// Its age when the blow landed.
    landed: Option<Duration>,
    disc: Entity,
}

fn mark(
    mut commands: Commands,
    monsters: Query<(Entity, &Identity, &Body, &Space), Changed<Body>>,
    marks: Query<&Mark>,
    (contents, grounds): (Contents, Res<Grounds>),
    (shapes, paints): (Res<Shapes>, Res<Paints>),
) {
    for (monster, identity, body, space) in monsters {
        let (Identity::Monster(kind, _), Some(warning)) = (identity, body.warning) else {
            continue;
        };
        let kind = contents.catalogue(space).monsters.get(kind);
        let blow = kind.and_then(|it| it.blows.get(usize::from(warning.blow)));
        let is_marked =
            marks.iter().any(|it| (it.monster, it.warning, it.landed) == (monster, warning, None));
        let Some(blow) = blow.filter(|_| !is_marked) else { continue };
        let harm = Harm::of(blow);
        let [ring, disc, _] = shapes.0[harm as usize].clone();
        let disc = commands.spawn((disc, paints.light.clone(), NotShadowCaster)).id();
        let mark = Mark {
            monster,
            warning,
            harm,
            length: blow.warning,
            age: default(),
            landed: None,
            disc,
        };
        let place = lie(grounds.of(space), warning.centre, blow.radius);
        commands
            .spawn((mark, ring, paints.solid.clone(), NotShadowCaster, place, space.clone()))
            .add_child(disc);
    }
}

/// Flat on the slope under a circle.
fn lie(ground: &Ground, centre: Vec3, radius: f32) -> Transform {
    let on_the_ground = |way: Vec3| {
        let point = centre + way * radius;
        point.with_y(ground.surface(point).map_or(centre.y, |it| it.height))
    };
    let [west, east, north, south] =
        [Vec3::NEG_X, Vec3::X, Vec3::NEG_Z, Vec3::Z].map(on_the_ground);
    let normal = (south - north).cross(east - west).normalize_or(Vec3::Y);
    let ways = (0..12_u8).map(|turn| Quat::from_rotation_y(TAU * f32::from(turn) / 12.0) * Vec3::X);
    let bumps = ways.map(|way| (on_the_ground(way) - centre).dot(normal));
    let height = centre.y + bumps.fold(0.0, f32::max).min(HIGHEST_BUMP);
    Transform::from_translation(centre.with_y(height + LIFT))
        .with_rotation(Quat::from_rotation_arc(Vec3::Y, normal))
        .with_scale(Vec3::new(radius, 1.0, radius))
}

fn run_out(
    mut commands: Commands,
    (time, style, shapes): (Res<Time>, Res<Style>, Res<Shapes>),
    marks: Query<(Entity, &mut Mark)>,
    bodies: Query<&Body>,
    mut discs: Query<(&mut Transform, &mut Mesh3d)>,
) -> Result {
    for (entity, mut mark) in marks {
        let (mut disc, mut mesh) = discs.get_mut(mark.disc)?;
        let body = bodies.get(mark.monster).ok().filter(|body| !body.health.is_dead());
        if body.is_none() || mark.landed.is_some_and(|landed| mark.age > landed + BURST) {
            commands.entity(entity).despawn();
        } else if mark.landed.is_none()
            && body.is_some_and(|body| body.warning != Some(mark.warning))
        {
            mark.landed = Some(mark.age);
            if !style.reduced_motion {
                *mesh = shapes.0[mark.harm as usize][2].clone();
            }
        }
        let filled = if mark.landed.is_some() {
            1.0
        } else {
            mark.age.div_duration_f32(mark.length).clamp(0.01, 1.0)
        };
        disc.scale = Vec3::new(filled, 1.0, filled);
        mark.age += time.delta();
    }
    Ok(())
}
