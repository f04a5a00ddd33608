//! The round map in the corner, pieced together from the tiles of the cells around the player.

use bevy::{prelude::*, ui_widgets::observe};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::Identity,
        marks::MarkName,
        sheet::{QuestStage, Sheet},
        world::{CELL_SIZE, CellId},
    },
    teleport::{Registry, Station, WarmPoint},
};

use lucide_icons::Icon;

use super::symbols::{arrow, badge, flag, heading, pin, pointed_at, square_image};
use crate::{
    game::{
        play::{
            player::{Viewpoint, WalkTo},
            streaming::{Cells, Scenery, TILE_PIXELS},
        },
        view::{
            frame::ViewSystems,
            guidance::Guidance,
            keys::Control,
            theme::{GATE_COLOUR, Glyphs, Style, column},
            tooltip::{Shortcut, Tooltip},
        },
    },
    teleport::{HomeOrb, Icons, InputLocks, LocalTraveller},
};

/// Metres from the middle to the rim. Three tiles across always cover it.
const RANGE: f32 = 56.0;
const TILES: usize = 3;
const DIAMETER: f32 = 164.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build)
        .add_systems(Update, (scroll, place_symbols, name_place).in_set(ViewSystems::Draw));
}

#[derive(Component)]
pub(in crate::game::view) struct Minimap;

#[derive(Component, Default)]
struct Face {
    /// The cells that the image was made from.
    tiles: Vec<Option<Entity>>,
}

#[derive(Component)]
struct Symbols;

#[derive(Component)]
struct Arrow;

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
    let whole = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        ..default()
    };
    let face = (
        (Face::default(), ImageNode::new(image), Outline::new(px(3), px(0), style.border)),
        (AccessibleLabel::new("Minimap"), observe(walk)),
        Node {
            width: px(DIAMETER),
            height: px(DIAMETER),
            border_radius: BorderRadius::MAX,
            ..default()
        },
        children![
            (Symbols, whole, Pickable::IGNORE),
            (Arrow, pin(Vec2::splat(0.5), 15.0), arrow(&glyphs)),
            (
                pin(Vec2::new(0.5, 0.0), 18.0),
                BackgroundColor(style.panel),
                children![style.bold("N", 11.0, style.highlight)]
            ),
            (
                HomeOrb,
                Node {
                    position_type: PositionType::Absolute,
                    left: px(-26),
                    bottom: px(2),
                    ..default()
                },
                (Tooltip("Home teleport".into()), Shortcut(Control::Home))
            ),
        ],
    );
    let caption = (
        style.panel(Node { padding: UiRect::axes(px(10), px(2)), ..default() }),
        children![(PlaceName, style.bold("", 12.5, style.text))],
    );
    commands.entity(add.entity).insert((
        Node { align_items: AlignItems::Center, flex_shrink: 0.0, ..column(7.0) },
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
        commands.trigger(WalkTo(player.translation.xz() + share * 2.0 * RANGE));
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
        cells.get(CellId {
            x: corner.x + (index % TILES) as i32,
            z: corner.z + (index / TILES) as i32,
        })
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
    face.1.reborrow().map_unchanged(|image| &mut image.rect).set_if_neq(Some(view));
    Ok(())
}

#[derive(Component, Clone, PartialEq)]
enum Symbol {
    Dot(Color),
    Station(Station),
    Mark(MarkName),
    Errand,
}

fn place_symbols(
    mut commands: Commands,
    player: Single<(&Transform, &Sheet), With<LocalTraveller>>,
    (glyphs, guidance): (Res<Glyphs>, Res<Guidance>),
    mut arrow: Single<&mut UiTransform, With<Arrow>>,
    layer: Single<(Entity, Option<&Children>), With<Symbols>>,
    mut symbols: Query<(&Symbol, &mut Node)>,
    others: Query<(&Identity, &Transform), Without<LocalTraveller>>,
    stations: Query<&Station>,
    (catalogue, registry, icons, style): (Res<Catalogue>, Res<Registry>, Res<Icons>, Res<Style>),
) {
    let (player, sheet) = *player;
    arrow.set_if_neq(heading(player));
    let dots = others.iter().map(|(identity, at)| {
        let colour = match identity {
            Identity::Player(_) => Color::WHITE,
            Identity::Monster(..) => Color::srgb(1.0, 0.3, 0.25),
            Identity::Loot(..) => Color::srgb(1.0, 0.65, 0.2),
            Identity::Gate(..) => GATE_COLOUR,
        };
        (Symbol::Dot(colour), at.translation)
    });
    let givers = catalogue
        .quests
        .iter()
        .filter(|(id, _)| sheet.quests.get(*id) != Some(&QuestStage::Done))
        .map(|(_, quest)| (Symbol::Dot(style.highlight), quest.giver_stands.position));
    let share = |position: Vec3| (position - player.translation).xz() / (2.0 * RANGE);
    let in_range = |position: Vec3| share(position).length() < 0.47;
    let stations = stations
        .iter()
        .filter(|station| in_range(station.position) && sheet.knows_station(station, &registry))
        .map(|station| (Symbol::Station(station.clone()), station.position));
    let marks =
        sheet.marks.iter().map(|mark| (Symbol::Mark(mark.name.clone()), mark.spot.position));
    // One that is out of range waits at the rim.
    let next = guidance.0.iter().filter_map(|step| step.spot).map(|spot| {
        (
            Symbol::Errand,
            player.translation
                + (spot - player.translation).with_y(0.0).clamp_length_max(0.88 * RANGE),
        )
    });
    let wanted = dots.chain(givers).chain(next).chain(stations).chain(marks);
    let wanted: Vec<_> = wanted.filter(|(_, position)| in_range(*position)).collect();

    let (layer, shown) = (layer.0, layer.1.map_or(&[][..], |children| children));
    let node = |symbol: &Symbol, position| {
        let size = match symbol {
            Symbol::Dot(_) => 5.0,
            Symbol::Errand => 15.0,
            Symbol::Station(_) | Symbol::Mark(_) => 20.0,
        };
        pin(share(position) + 0.5, size)
    };
    if !icons.is_changed()
        && symbols
            .iter_many(shown)
            .map(|(symbol, _)| symbol)
            .eq(wanted.iter().map(|(symbol, _)| symbol))
    {
        for (&entity, (symbol, position)) in shown.iter().zip(&wanted) {
            symbols
                .get_mut(entity)
                .into_iter()
                .for_each(|(_, mut current)| _ = current.set_if_neq(node(symbol, *position)));
        }
        return;
    }
    commands.entity(layer).despawn_children();
    for (symbol, position) in wanted {
        let mut entity = commands.spawn((node(&symbol, position), symbol.clone(), ChildOf(layer)));
        match symbol {
            Symbol::Dot(colour) => {
                entity.insert((BackgroundColor(colour), Outline::new(px(1), px(0), Color::BLACK)))
            }
            Symbol::Errand => entity.insert(badge(&glyphs, Icon::Star, style.highlight)),
            Symbol::Mark(name) => {
                let labels =
                    (AccessibleLabel(format!("{name} on the minimap")), Tooltip(name.to_string()));
                entity.insert((flag(&glyphs), labels))
            }
            Symbol::Station(station) => {
                let emblem = registry.emblem(&station.network);
                entity.insert((
                    icons.node(&emblem, 20.0).0,
                    AccessibleLabel(format!("{} on the minimap", station.name)),
                    Tooltip(station.name),
                ))
            }
        };
    }
}

fn name_place(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
    sheet: Option<Single<&Sheet, With<LocalTraveller>>>,
    mut name: Single<&mut Text, With<PlaceName>>,
) {
    let zone = catalogue.zone_at(viewpoint.position).map(|zone| zone.name.as_str());
    let place = || catalogue.place_at(viewpoint.position).map(|place| place.name.as_str());
    let landmark = || sheet?.landmark_at(viewpoint.position, &registry);
    name.set_if_neq(Text::new(zone.or_else(place).or_else(landmark).unwrap_or("The wilds")));
}
