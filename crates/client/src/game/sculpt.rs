//! Builds flat-shaded, vertex-coloured meshes from a few solids. Every model in the game is made
//! with it. A model's foot is at the origin, and its front faces −z.

use std::{f32::consts::TAU, sync::LazyLock};

use bevy::{
    asset::RenderAssetUsages,
    math::Affine3A,
    mesh::{PrimitiveTopology, VertexAttributeValues},
    prelude::*,
};
use farstep_shared::game::world::{Rolls, smoothstep};

/// A vertex's alpha carries its glow, as a share of this.
const BRIGHTEST_GLOW: f32 = 4.0;

/// `0xRRGGBB` in linear light.
pub fn linear(hex: u32) -> Vec3 {
    /// The ground asks for several colours at every vertex, and a power for each would be half of its cost.
    static CHANNELS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| Srgba::gamma_function(byte as f32 / 255.0)));
    let [_, channels @ ..] = hex.to_be_bytes();
    channels.map(|byte| CHANNELS[usize::from(byte)]).into()
}

#[derive(Clone, Copy)]
pub struct Tint {
    pub colour: Vec3,
    /// Light of its own: 1 shows the colour as it is, and more blooms.
    glow: f32,
}

impl Tint {
    pub fn times(self, brightness: f32) -> Self {
        Self { colour: self.colour * brightness, ..self }
    }

    /// As a vertex carries it.
    pub fn packed(self) -> Vec4 {
        self.colour.extend(1.0 - self.glow / BRIGHTEST_GLOW)
    }

    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// In place of any glow. It takes a vertex's alpha past 1, where yielding paint leaves out that share of pixels.
    pub fn translucent(self, opacity: f32) -> Self {
        self.glowing((opacity - 1.0) * BRIGHTEST_GLOW)
    }
}

impl From<Vec3> for Tint {
    fn from(colour: Vec3) -> Self {
        Self { colour, glow: 0.0 }
    }
}

impl From<u32> for Tint {
    fn from(hex: u32) -> Self {
        linear(hex).into()
    }
}

pub struct Sculpt {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<Vec4>,
    bones: Vec<u16>,
    /// The bone that what is added next moves with.
    pub bone: u16,
    frame: Affine3A,
    rolls: Rolls,
}

impl Sculpt {
    pub fn new(seed: u64) -> Self {
        let rolls = Rolls::new(seed);
        Self {
            positions: vec![],
            normals: vec![],
            colours: vec![],
            bones: vec![],
            bone: 0,
            frame: default(),
            rolls,
        }
    }

    /// A seeded number from 0 to 1.
    pub fn roll(&mut self) -> f32 {
        self.rolls.roll()
    }

    /// Adds whatever `parts` adds, moved and turned about the vertical axis.
    pub fn at(&mut self, position: impl Into<Vec3>, degrees: f32, parts: impl FnOnce(&mut Self)) {
        self.turned(position, [0.0, degrees, 0.0], parts);
    }

    /// The same, with degrees about each axis.
    pub fn turned(
        &mut self,
        position: impl Into<Vec3>,
        degrees: [f32; 3],
        parts: impl FnOnce(&mut Self),
    ) {
        let [x, y, z] = degrees.map(f32::to_radians);
        let outer = self.frame;
        self.frame = outer
            * Affine3A::from_rotation_translation(
                Quat::from_euler(EulerRot::YXZ, y, x, z),
                position.into(),
            );
        parts(self);
        self.frame = outer;
    }

    /// Adds `parts` this many times, evenly round the vertical axis.
    pub fn around(&mut self, count: u8, mut parts: impl FnMut(&mut Self, u8)) {
        for index in 0..count {
            self.at(Vec3::ZERO, 360.0 * f32::from(index) / f32::from(count), |sculpt| {
                parts(sculpt, index)
            });
        }
    }

    /// A convex polygon, anticlockwise as seen from outside. Each is a shade off its neighbours.
    pub fn face(&mut self, corners: &[Vec3], tint: impl Into<Tint>) {
        let tint = tint.into().times(0.955 + 0.09 * self.roll());
        for pair in corners[1..].windows(2) {
            let triangle =
                [corners[0], pair[0], pair[1]].map(|corner| self.frame.transform_point3(corner));
            if let Some(normal) =
                (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).try_normalize()
            {
                triangle.into_iter().for_each(|corner| self.vertex(corner, normal, tint));
            }
        }
    }

    /// A polygon that shows from both sides.
    pub fn sheet<const N: usize>(&mut self, corners: [[f32; 3]; N], tint: impl Into<Tint>) {
        let (mut corners, tint) = (corners.map(Vec3::from), tint.into());
        self.face(&corners, tint);
        corners.reverse();
        self.face(&corners, tint);
    }

    /// A two-sided triangle that is lit like the ground, so that grass does not sparkle.
    pub fn leaf(&mut self, corners: [Vec3; 3], tint: Tint) {
        for index in [0, 1, 2, 2, 1, 0] {
            self.vertex(self.frame.transform_point3(corners[index]), Vec3::Y, tint);
        }
    }

    /// A flat triangle with a tint at each corner.
    pub fn shaded_triangle(&mut self, corners: [(Vec3, Tint); 3]) {
        let [a, b, c] = corners.map(|(corner, _)| corner);
        let normal = (b - a).cross(c - a).normalize();
        corners.into_iter().for_each(|(corner, tint)| self.vertex(corner, normal, tint));
    }

    /// An open surface of revolution that shades from one (radius, height, colour) to the next. It faces
    /// outward as it rises, and upward as it narrows.
    pub fn gradient(&mut self, sides: u8, profile: &[(f32, f32, Vec3)]) {
        let ways: Vec<_> = circle(sides, 0.0).collect();
        for (pair, side) in
            profile.windows(2).flat_map(|pair| (0..ways.len()).map(move |side| (pair, side)))
        {
            for (level, step) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
                let (radius, y, colour) = pair[level];
                let corner = ways[(side + step) % ways.len()] * radius + Vec3::Y * y;
                self.vertex(self.frame.transform_point3(corner), Vec3::Y, colour.into());
            }
        }
    }

    /// Darkens all that is near the ground, where little of the sky's light reaches.
    pub fn shade_foot(&mut self) {
        for (position, colour) in
            self.positions.iter().zip(&mut self.colours).filter(|(_, it)| it.w == 1.0)
        {
            *colour =
                (colour.truncate() * (0.58 + 0.42 * smoothstep(-0.6, 1.8, position.y))).extend(1.0);
        }
    }

    /// A box that stands on `foot`.
    pub fn block(
        &mut self,
        foot: [f32; 3],
        [width, height, depth]: [f32; 3],
        tint: impl Into<Tint>,
    ) {
        self.taper(foot, [width, height, depth], [width, depth], tint);
    }

    /// A box whose top has its own width and depth. With a depth of zero it is a roof.
    pub fn taper(
        &mut self,
        foot: [f32; 3],
        [width, height, depth]: [f32; 3],
        top: [f32; 2],
        tint: impl Into<Tint>,
    ) {
        let ring = |[width, depth]: [f32; 2], y| {
            [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                .map(|(x, z)| Vec3::from(foot) + Vec3::new(x * width / 2.0, y, z * depth / 2.0))
                .to_vec()
        };
        self.loft(&[ring([width, depth], 0.0), ring(top, height)], tint.into());
    }

    /// A solid of revolution, from (radius, height) pairs that run from bottom to top.
    pub fn lathe(
        &mut self,
        foot: impl Into<Vec3>,
        sides: u8,
        profile: &[(f32, f32)],
        tint: impl Into<Tint>,
    ) {
        let foot = foot.into();
        let ring = |&(radius, y): &(f32, f32)| {
            circle(sides, 0.5).map(|way| foot + way * radius + Vec3::Y * y).collect()
        };
        self.loft(&profile.iter().map(ring).collect::<Vec<_>>(), tint.into());
    }

    /// A tapering rod between two points, each with its radius.
    pub fn rod(
        &mut self,
        (from, start): ([f32; 3], f32),
        (to, end): ([f32; 3], f32),
        tint: impl Into<Tint>,
    ) {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
        let sides = if start.max(end) < 0.12 { 4 } else { 6 };
        let ring = |centre: Vec3, radius: f32| {
            circle(sides, 0.5).map(|way| centre + turn * way * radius).collect()
        };
        self.loft(&[ring(from, start), ring(to, end)], tint.into());
    }

    /// A rough ball.
    pub fn blob(&mut self, centre: [f32; 3], radii: [f32; 3], tint: impl Into<Tint>) {
        self.ellipsoid(centre, radii, 0.22, tint.into());
    }

    /// An even one.
    pub fn ball(&mut self, centre: [f32; 3], radii: [f32; 3], tint: impl Into<Tint>) {
        self.ellipsoid(centre, radii, 0.0, tint.into());
    }

    fn ellipsoid(&mut self, centre: [f32; 3], radii: [f32; 3], roughness: f32, tint: Tint) {
        const SIDES: u8 = 7;
        let rings: Vec<Vec<_>> = [(0.0, -1.0), (0.72, -0.66), (1.0, 0.0), (0.72, 0.66), (0.0, 1.0)]
            .into_iter()
            .zip([0.0, 0.5, 1.0, 1.5, 2.0])
            .map(|((radius, y), twist)| {
                let mut point = |way: Vec3| {
                    let bump =
                        if radius > 0.0 { 1.0 + roughness * (self.roll() - 0.5) } else { 0.92 };
                    Vec3::from(centre) + (way * radius + Vec3::Y * y) * bump * Vec3::from(radii)
                };
                circle(SIDES, twist).map(&mut point).collect()
            })
            .collect();
        for pair in rings.windows(2) {
            for (side, next) in (0..SIDES.into()).zip((0..SIDES.into()).cycle().skip(1)) {
                self.face(&[pair[0][side], pair[0][next], pair[1][side]], tint);
                self.face(&[pair[0][next], pair[1][next], pair[1][side]], tint);
            }
        }
    }

    /// Skins over rings of equal length, anticlockwise as seen from the last, and caps both ends.
    fn loft(&mut self, rings: &[Vec<Vec3>], tint: Tint) {
        for pair in rings.windows(2) {
            let sides = pair[0].len();
            for (side, next) in (0..sides).map(|side| (side, (side + 1) % sides)) {
                self.face(&[pair[0][side], pair[0][next], pair[1][next], pair[1][side]], tint);
            }
        }
        if let [first, .., last] = rings {
            self.face(&first.iter().rev().copied().collect::<Vec<_>>(), tint);
            self.face(last, tint);
        }
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, tint: Tint) {
        self.positions.push(position);
        self.normals.push(normal);
        self.colours.push(tint.packed());
        self.bones.push(self.bone);
    }

    /// `None` if nothing was added.
    pub fn into_mesh(self) -> Option<Mesh> {
        (!self.positions.is_empty()).then(|| {
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
                .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
        })
    }

    /// Gives all that has been sculpted this colour, in linear light. What was paler or dimmer stays so.
    pub fn dye(&mut self, dye: Vec3) {
        for colour in &mut self.colours {
            let (white, brightest) = (colour.xyz().min_element(), colour.xyz().max_element());
            *colour = (dye * (brightest - white / 2.0) + white / 2.0).extend(colour.w);
        }
    }

    /// A mesh whose triangles stay in the main world, where rays can be cast at them.
    pub fn into_model(self) -> Option<Mesh> {
        let mut mesh = self.into_mesh()?;
        mesh.asset_usage = RenderAssetUsages::default();
        Some(mesh)
    }

    /// A model in which each vertex follows its one bone.
    pub fn into_skinned_mesh(self) -> Option<Mesh> {
        let joints = VertexAttributeValues::Uint16x4(
            self.bones.iter().map(|&bone| [bone, 0, 0, 0]).collect(),
        );
        let weights = vec![Vec4::X; self.bones.len()];
        let mesh = self.into_model()?.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
        Some(mesh.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights))
    }
}

/// Level unit vectors, anticlockwise as seen from above, starting `twist` of a side round.
fn circle(sides: u8, twist: f32) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| {
        Quat::from_rotation_y((f32::from(side) + twist) * TAU / f32::from(sides)) * Vec3::X
    })
}
