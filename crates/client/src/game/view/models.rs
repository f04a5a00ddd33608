//! Every static model, sculpted once at start and shared by all its instances.

mod buildings;
mod furniture;
pub mod hearths;
mod indoors;
mod landmarks;
mod nature;
mod palette;
mod ruins;
mod tokens;
mod towns;
mod waterfront;

use bevy::{
    camera::{
        primitives::{Aabb, MeshAabb},
        visibility::NoAutoAabb,
    },
    platform::collections::HashMap,
    prelude::*,
};
use farstep_shared::game::{
    catalogue::StationModel,
    secret::Digest,
    world::{Biome, Facet, Grounds, Land, Model, ModelIndex, PropKind},
};

use crate::{
    game::sculpt::{Sculpt, Tint},
    teleport::TeleportClientSystems,
};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_exists_and_changed::<Grounds>;
    app.init_resource::<Models>().add_systems(
        Update,
        sculpt_designers_models.run_if(is_due).before(TeleportClientSystems::Warm),
    );
}

/// Those of the player's world and of the far one.
fn sculpt_designers_models(
    grounds: Res<Grounds>,
    mut models: ResMut<Models>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let mut before = std::mem::take(&mut models.designers);
    // Every space has the same models.
    let far = grounds.far();
    for model in [&*grounds, &far].into_iter().flat_map(|it| &it.island().land.landscape().models) {
        models.designers.entry(model.digest).or_insert_with(|| {
            before.remove(&model.digest).unwrap_or_else(|| bounded(sculpt_of(model), &mut meshes))
        });
    }
}

fn sculpt_of(model: &Model) -> Sculpt {
    let mut sculpt = Sculpt::new(3);
    for &Facet { corners: [a, b, c], colour, glow, opacity, is_two_sided } in &*model.facets {
        let tint = Tint::from(colour);
        let tint = if opacity < 1.0 { tint.translucent(opacity) } else { tint.glowing(2.0 * glow) };
        for corners in [[a, b, c], [c, b, a]].iter().take(1 + usize::from(is_two_sided)) {
            sculpt.face(corners, tint);
        }
    }
    sculpt
}

#[derive(Resource)]
pub(super) struct Models {
    props: HashMap<PropKind, (Mesh3d, Aabb)>,
    /// By the digests of their files.
    designers: HashMap<Digest, (Mesh3d, Aabb)>,
    /// These two by biome.
    trees: [[Mesh3d; 2]; Biome::ALL.len()],
    hearths: [Mesh3d; Biome::ALL.len()],
    obelisk: [Mesh3d; 2],
    waystone: [Mesh3d; 2],
    pub halo: Mesh3d,
    pub banner_cloth: Mesh3d,
    pub gulls: Mesh3d,
    pub flame: Mesh3d,
    pub sails: Mesh3d,
    pub loot: Mesh3d,
    pub beacon: Mesh3d,
    /// Each as it flies, and as it lands.
    pub bolt: [Mesh3d; 2],
    pub fireball: [Mesh3d; 2],
    pub marker: Mesh3d,
    pub shadow: Mesh3d,
}

impl Models {
    /// With its bounds, which Bevy would work out from every vertex again for each tree.
    pub fn prop(&self, kind: PropKind, land: &Land) -> impl Bundle + use<> {
        let model = match kind {
            PropKind::Model(ModelIndex(index)) => {
                let model = land.landscape().models.get(usize::from(index));
                model.and_then(|model| self.designers.get(&model.digest))
            }
            built_in => self.props.get(&built_in),
        };
        (model.cloned().unwrap_or_default(), NoAutoAabb)
    }

    pub fn hearth(&self, biome: Biome) -> Mesh3d {
        self.hearths[biome as usize].clone()
    }

    /// The part that stands still, and the part that circles it.
    pub fn station(&self, model: StationModel, biome: Biome) -> [Mesh3d; 2] {
        match model {
            StationModel::Tree => self.trees[biome as usize].clone(),
            StationModel::Obelisk => self.obelisk.clone(),
            StationModel::Waystone => self.waystone.clone(),
        }
    }
}

/// Makes a shape into a mesh.
pub(super) fn sculpted(world: &mut World, shape: impl FnOnce(&mut Sculpt)) -> Mesh3d {
    let mut sculpt = Sculpt::new(3);
    shape(&mut sculpt);
    sculpt.into_model().map(|mesh| Mesh3d(world.add_asset(mesh))).unwrap_or_default()
}

/// A standing gate's frame, for an opening of this size.
pub(super) fn gateway(opening: Vec2, meshes: &mut Assets<Mesh>) -> Mesh3d {
    let mut sculpt = Sculpt::new(3);
    landmarks::gateway(&mut sculpt, opening);
    bounded(sculpt, meshes).0
}

fn bounded(sculpt: Sculpt, meshes: &mut Assets<Mesh>) -> (Mesh3d, Aabb) {
    let Some(mesh) = sculpt.into_model() else { return default() };
    let bounds = mesh.compute_aabb().unwrap_or_default();
    (Mesh3d(meshes.add(mesh)), bounds)
}

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let prop = |&kind: &PropKind| {
            let mut sculpt = Sculpt::new(3);
            shape_of(kind)(&mut sculpt);
            if !(kind.is_floor()
                || matches!(kind, PropKind::Boat | PropKind::Cloud | PropKind::FloatingRock))
            {
                sculpt.shade_foot();
            }
            (kind, bounded(sculpt, &mut world.resource_mut()))
        };
        let props = PropKind::BUILT_IN.iter().map(prop).collect();
        let lights = sculpted(world, landmarks::spirit_lights);
        let trees = Biome::ALL
            .map(|biome| [sculpted(world, |it| landmarks::spirit_tree(it, biome)), lights.clone()]);
        let hearths = Biome::ALL.map(|biome| sculpted(world, |it| hearths::hearth(it, biome)));
        let mut model = |shape: fn(&mut Sculpt)| sculpted(world, shape);
        Self {
            props,
            designers: default(),
            trees,
            hearths,
            obelisk: [model(landmarks::obelisk), model(landmarks::obelisk_shards)],
            waystone: [model(landmarks::waystone), model(landmarks::waystone_pebbles)],
            halo: model(tokens::halo),
            banner_cloth: model(furniture::banner_cloth),
            gulls: model(waterfront::gulls),
            flame: model(furniture::flame),
            sails: model(buildings::sails),
            loot: model(tokens::loot),
            beacon: model(tokens::beacon),
            bolt: [model(tokens::bolt), model(|it| tokens::burst(it, 0x8cc4ff))],
            fireball: [model(tokens::fireball), model(|it| tokens::burst(it, 0xff8a24))],
            marker: model(tokens::marker),
            shadow: model(tokens::shadow),
        }
    }
}

fn shape_of(kind: PropKind) -> fn(&mut Sculpt) {
    use PropKind::*;
    match kind {
        Oak => |sculpt| nature::broadleaf(sculpt, [0x4f9440, 0x68ac48]),
        Blossom => |sculpt| nature::broadleaf(sculpt, [0xec92b4, 0xf8bcd0]),
        Birch => nature::birch,
        Pine => |sculpt| nature::conifer(sculpt, false),
        SnowPine => |sculpt| nature::conifer(sculpt, true),
        ElderTree => nature::elder_tree,
        DeadTree => nature::dead_tree,
        Palm => nature::palm,
        Cactus => nature::cactus,
        Bush => nature::bush,
        Fern => nature::fern,
        Mushroom => nature::mushrooms,
        Boulder => nature::boulder,
        Sandstone => nature::sandstone,
        Basalt => nature::basalt,
        IceCrystal => nature::ice_crystal,
        EmberVent => nature::ember_vent,
        Cottage => buildings::cottage,
        Townhouse => buildings::townhouse,
        Cabin => buildings::cabin,
        Lodge => buildings::lodge,
        Forge => buildings::forge,
        Tower => buildings::tower,
        Windmill => buildings::windmill,
        Lighthouse => waterfront::lighthouse,
        Pier => waterfront::pier,
        Bridge => waterfront::bridge,
        Boat => waterfront::boat,
        Stall => furniture::stall,
        Tent => furniture::tent,
        Well => furniture::well,
        Lamp => furniture::lamp,
        Banner => furniture::banner,
        Brazier => furniture::brazier,
        Barrels => furniture::barrels,
        Cart => furniture::cart,
        Bench => furniture::bench,
        Fence => furniture::fence,
        Stairs => ruins::stairs,
        Terrace => ruins::terrace,
        Column => ruins::column,
        BrokenColumn => ruins::broken_column,
        Arch => ruins::arch,
        RuinWall => ruins::wall,
        Pyramid => ruins::pyramid,
        Gravestone => ruins::gravestone,
        Gate => ruins::gate,
        Shrine => ruins::shrine,
        Treehouse => towns::treehouse,
        Warehouse => towns::warehouse,
        Crane => towns::crane,
        NetRack => towns::net_rack,
        Longhouse => towns::longhouse,
        Beacon => towns::beacon,
        Totem => towns::totem,
        Smelter => towns::smelter,
        Anvil => towns::anvil,
        Adobe => towns::adobe,
        Colossus => towns::colossus,
        Observatory => towns::observatory,
        Bunting => towns::bunting,
        Inn => indoors::inn,
        Table => indoors::table,
        Counter => indoors::counter,
        Casks => indoors::casks,
        Bookcase => indoors::bookcase,
        Fireplace => indoors::fireplace,
        Chandelier => indoors::chandelier,
        Post => indoors::post,
        Pillar => indoors::pillar,
        Tomb => indoors::tomb,
        Cloud => nature::cloud,
        FloatingRock => nature::floating_rock,
        Model(_) => |_| (),
    }
}
