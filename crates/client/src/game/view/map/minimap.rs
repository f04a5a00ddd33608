//! The round map in the corner, pieced together from the tiles of the cells around the player.

use bevy::{prelude::*, ui_widgets::observe};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::tr,
        sheet::Sheet,
        world::{CELL_SIZE, CellId},
    },
    teleport::{Registry, WarmPoint},
};

use super::symbols::{arrow, pin, square_image};
use crate::{
    game::{
        play::{
            player::{Viewpoint, WalkTo},
            streaming::{Cells, Scenery, TILE_PIXELS},
        },
        view::{
            form_factor::{DesktopOnly, FormFactor, OnPhone},
            frame::ViewSystems,
            keys::Control,
            reword::{Caption, reworded},
            theme::{Glyphs, Style, column, pointed_at},
            tooltip::{Shortcut, Tooltip},
        },
    },
    teleport::{HomeOrb, InputLocks, LocalTraveller},
};

/// Metres from the middle to the rim. Three tiles across always cover it.
pub(super) const RANGE: f32 = 56.0;
const TILES: usize = 3;
const DIAMETER: f32 = 164.0;
const DIAMETER_ON_A_PHONE: f32 = 98.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, (scroll, name_place).in_set(ViewSystems::Draw));
}

/// In the UI's pixels.
pub(super) fn diameter(form: FormFactor) -> f32 {
    if form.is_phone() { DIAMETER_ON_A_PHONE } else { DIAMETER }
}

#[derive(Component)]
pub(in crate::game::view) struct Minimap;

#[derive(Component, Default)]
struct Face {
    /// The cells that the image was made from.
    tiles: Vec<Option<Entity>>,
}

#[derive(Component)]
pub(super) struct Symbols;

#[derive(Component)]
pub(super) struct Arrow;

#[derive(Component)]
struct PlaceName;

fn build(
    add: On<Add, Minimap>,
    mut commands: Commands,
    style: Res<Style>,
    glyphs: Res<Glyphs>,
    mut images: ResMut<Assets<Image>>,
) {
    let side = TILES * TILE_PIXELS;
    let image = images.add(square_image(side, vec![[0, 0, 0, 255]; side * side]));
    let picture = ImageNode::new(image).with_mode(NodeImageMode::Stretch);
    let whole = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    let face = (
        (Face::default(), picture, Outline::new(px(3), px(0), style.border)),
        (reworded(|| AccessibleLabel(tr!("map-minimap"))), observe(walk)),
        Node {
            width: px(DIAMETER),
            height: px(DIAMETER),
            border_radius: BorderRadius::MAX,
            ..default()
        },
        OnPhone(|node, _| {
            let side = px(DIAMETER_ON_A_PHONE);
            Node { width: side, height: side, margin: px(3).top(), ..node }
        }),
        children![
            (Symbols, whole, Pickable::IGNORE),
            (Arrow, pin(Vec2::splat(0.5), 15.0), arrow(&glyphs)),
            (
                pin(Vec2::new(0.5, 0.0), 18.0),
                BackgroundColor(style.panel),
                children![(
                    style.bold("", 11.0, style.highlight),
                    reworded(|| Caption(tr!("map-north")))
                )]
            ),
            (
                (HomeOrb, DesktopOnly),
                Node {
                    position_type: PositionType::Absolute,
                    left: px(-26),
                    bottom: px(2),
                    ..default()
                },
                (reworded(|| Tooltip(tr!("map-home-orb-tip"))), Shortcut(Control::Home))
            ),
        ],
    );
    let caption = (
        style.panel(Node { padding: UiRect::axes(px(10), px(2)), ..default() }),
        OnPhone(|node, _| Node {
            max_width: px(DIAMETER_ON_A_PHONE + 6.0),
            padding: UiRect::axes(px(4), px(2)),
            ..node
        }),
        children![(
            PlaceName,
            style.bold("", 12.5, style.text),
            TextLayout::justify(Justify::Center)
        )],
    );
    commands.entity(add.entity).insert((
        Node { align_items: AlignItems::Center, flex_shrink: 0.0, ..column(7.0) },
        OnPhone(|node, _| Node { width: px(DIAMETER_ON_A_PHONE + 6.0), ..node }),
        Pickable::IGNORE,
        children![face, caption],
    ));
}

fn walk(
    press: On<Pointer<Press>>,
    mut commands: Commands,
    face: Single<(&ComputedNode, &UiGlobalTransform), With<Face>>,
    player: Single<&Transform, With<LocalTraveller>>,
    (scale, locks): (Res<UiScale>, InputLocks),
) {
    if press.button == PointerButton::Primary && !locks.any() {
        let share = pointed_at(press.pointer_location.position, *face, &scale);
        commands.trigger(WalkTo::any_floor(player.translation.xz() + share * 2.0 * RANGE));
    }
}

fn scroll(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    mut face: Single<(&mut Face, &mut ImageNode)>,
    cells: Res<Cells>,
    sceneries: Query<&Scenery>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let centre = viewpoint.position.xz();
    let corner = CellId::at(centre - CELL_SIZE);
    let cell = |index: usize| {
        cells.get(
            &viewpoint.space,
            CellId { x: corner.x + (index % TILES) as i32, z: corner.z + (index / TILES) as i32 },
        )
    };
    let tiles: Vec<_> = (0..TILES * TILES).map(cell).collect();
    if face.0.tiles != tiles {
        let side = TILES * TILE_PIXELS;
        let mut pixels = vec![[0, 0, 0, 255]; side * side];
        for (index, scenery) in tiles
            .iter()
            .enumerate()
            .filter_map(|(index, tile)| Some((index, sceneries.get((*tile)?).ok()?)))
        {
            for (row, line) in scenery.tile.chunks(TILE_PIXELS).enumerate() {
                let start =
                    (index / TILES * TILE_PIXELS + row) * side + index % TILES * TILE_PIXELS;
                pixels[start..start + TILE_PIXELS].copy_from_slice(line);
            }
        }
        images.insert(&face.1.image, square_image(side, pixels))?;
        face.0.tiles = tiles;
    }
    let per_metre = TILE_PIXELS as f32 / CELL_SIZE;
    let view = Rect::from_center_half_size(
        (centre - corner.area().min) * per_metre,
        Vec2::splat(RANGE * per_metre),
    );
    // Bevy would lay the HUD out again for a changed image. Its renderer reads the rectangle in every frame.
    face.1.bypass_change_detection().rect = Some(view);
    Ok(())
}

fn name_place(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
    sheet: Option<Single<&Sheet, With<LocalTraveller>>>,
    mut name: Single<&mut Text, With<PlaceName>>,
) {
    let (space, here) = (&viewpoint.space, viewpoint.position);
    let zone = catalogue.zone_at(space, here).map(|zone| zone.name.as_str());
    let place = || catalogue.place_at(space, here).map(|place| place.name.as_str());
    let landmark = || match catalogue.spaces.get(&space.id) {
        Some(rules) => Some(rules.name.as_str()),
        None => sheet?.landmark_at(space, here, &registry),
    };
    let known = zone.or_else(place).or_else(landmark);
    name.set_if_neq(Text(known.map_or_else(|| tr!("map-wilds"), String::from)));
}
