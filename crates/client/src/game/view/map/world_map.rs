//! The whole island, with its places, stations, restricted zones, home and the player.

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Place},
        marks::MarkedSpot,
        sheet::Sheet,
        world::{EXTENT, Ground, Terrain},
    },
    teleport::Registry,
};
use lucide_icons::Icon;

use super::{
    symbols::{arrow, flag, heading, pin, square_image},
    world_list::WorldList,
};
use crate::{
    game::{
        play::streaming::map_colour,
        session::IslandChanged,
        view::{
            frame::ViewSystems,
            open::Panel,
            theme::{self, Glyphs, Style, column, on_activate, row},
            tooltip::Tooltip,
        },
    },
    teleport::{Icons, LocalTraveller},
};

const PIXELS: usize = 640;
/// As a percentage of the window's height.
const SIDE: f32 = 88.0;
/// A place this near an undiscovered destination is left out with it, in metres.
const PLACE_RADIUS: f32 = 12.0;
const ZONE_COLOUR: Color = Color::srgb(1.0, 0.3, 0.28);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<IslandChanged>, mut commands: Commands| {
        commands.run_system_cached(start_painting)
    })
    .add_systems(Startup, start_painting)
    .add_systems(Update, (finish_painting, draw, follow_player).chain().in_set(ViewSystems::Draw));
}

#[derive(Resource)]
struct Chart {
    image: Handle<Image>,
    painting: Option<Task<Image>>,
}

#[derive(Component)]
struct WorldMap;

#[derive(Component)]
struct You;

/// Not on the pool that builds cells, which has more urgent work.
fn start_painting(mut commands: Commands, ground: Res<Ground>, mut images: ResMut<Assets<Image>>) {
    let island = ground.island.clone();
    let painting = IoTaskPool::get().spawn(async move { paint(&island.terrain).await });
    commands.insert_resource(Chart {
        image: images.add(square_image(1, vec![[31, 111, 174, 255]])),
        painting: Some(painting),
    });
}

async fn paint(terrain: &Terrain) -> Image {
    let spacing = 2.0 * EXTENT / PIXELS as f32;
    let row = |z: usize| -> Vec<_> {
        let points = (0..=PIXELS).map(|x| Vec2::new(x as f32, z as f32) * spacing - EXTENT);
        points.map(|point| Vec3::new(point.x, terrain.height(point), point.y)).collect()
    };
    let mut pixels = Vec::with_capacity(PIXELS * PIXELS);
    let mut north = row(0);
    for z in 1..=PIXELS {
        let south = row(z);
        let normal = |x: usize| (south[x] - north[x]).cross(north[x + 1] - north[x]).normalize();
        pixels.extend((0..PIXELS).map(|x| map_colour(terrain, north[x], normal(x))));
        north = south;
        // The pool also loads shaders and looks up servers.
        bevy::tasks::futures_lite::future::yield_now().await;
    }
    square_image(PIXELS, pixels)
}

fn finish_painting(mut chart: ResMut<Chart>, mut images: ResMut<Assets<Image>>) -> Result {
    if let Some(image) = chart.painting.as_mut().and_then(check_ready) {
        images.insert(&chart.image, image)?;
        chart.painting = None;
    }
    Ok(())
}

fn share(point: Vec2) -> Vec2 {
    point / (2.0 * EXTENT) + 0.5
}

fn draw(
    mut commands: Commands,
    panel: Res<Panel>,
    open: Option<Single<Entity, With<WorldMap>>>,
    sheet: Option<Single<Ref<Sheet>, With<LocalTraveller>>>,
    (chart, catalogue, registry): (Res<Chart>, Res<Catalogue>, Res<Registry>),
    (icons, glyphs, style): (Res<Icons>, Res<Glyphs>, Res<Style>),
) {
    let has_news = *panel == Panel::Map && sheet.as_ref().is_some_and(|sheet| sheet.is_changed());
    if !(has_news || panel.is_changed() || catalogue.is_changed() || icons.is_changed()) {
        return;
    }
    open.into_iter().for_each(|open| commands.entity(*open).despawn());
    let Some(sheet) = sheet.filter(|_| *panel == Panel::Map) else { return };

    let home = || {
        (BackgroundColor(style.panel), children![glyphs.icon(Icon::House, 13.0, style.highlight)])
    };
    let zone = || {
        (BackgroundColor(ZONE_COLOUR.with_alpha(0.3)), Outline::new(px(1.5), px(0), ZONE_COLOUR))
    };
    let sheet_node = Node {
        width: vh(SIDE),
        height: vh(SIDE),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    let mut map = commands.spawn((ImageNode::new(chart.image.clone()), sheet_node));
    map.with_children(|map| {
        for restricted in catalogue.zones.values() {
            let (corner, size) = (
                100.0 * share(restricted.area.min),
                100.0 * restricted.area.size() / (2.0 * EXTENT),
            );
            let (left, top, width, height) =
                (percent(corner.x), percent(corner.y), percent(size.x), percent(size.y));
            let label = format!("{}: no teleport leaves it", restricted.name);
            map.spawn((
                Node {
                    position_type: PositionType::Absolute,
                    left,
                    top,
                    width,
                    height,
                    ..default()
                },
                zone(),
                AccessibleLabel::new(&label),
                Tooltip(label),
            ));
        }
        // In a town the station, home and the player all but coincide, so each stands a little aside.
        let aside = |x: f32, y: f32| UiTransform::from_translation(Val2::px(x, y));
        for station in
            registry.atlas().stations.iter().filter(|it| sheet.knows_station(it, &registry))
        {
            let emblem = icons.node(&registry.emblem(&station.network), 20.0).0;
            let label = AccessibleLabel(format!("{} on the map", station.name));
            map.spawn((
                pin(share(station.position.xz()), 20.0),
                emblem,
                label,
                Tooltip(station.name.clone()),
            ));
        }
        let home_at = share(sheet.home(&catalogue, &registry).0.position.xz());
        map.spawn((
            pin(home_at, 19.0),
            aside(15.0, -14.0),
            home(),
            AccessibleLabel::new("Your home"),
            Tooltip("Your home".into()),
        ));
        for MarkedSpot { name, spot } in sheet.marks.iter() {
            let labels = (AccessibleLabel(format!("{name} on the map")), Tooltip(name.to_string()));
            map.spawn((
                pin(share(spot.position.xz()), 19.0),
                aside(0.0, -12.0),
                flag(&glyphs),
                labels,
            ));
        }
        let is_known = |place: &&Place| {
            let centre = Vec3::new(place.centre.x, 0.0, place.centre.y);
            registry.destinations_near(centre, PLACE_RADIUS).all(|(id, it)| sheet.knows(id, it))
        };
        for place in catalogue.places.values().filter(is_known) {
            // A name goes under its place, unless another place is there.
            let crowded = catalogue.places.values().any(|other| {
                (other.centre - place.centre - Vec2::Y * 90.0)
                    .abs()
                    .cmplt(Vec2::new(200.0, 50.0))
                    .all()
            });
            let name = (style.bold(&place.name, 13.0, Color::WHITE), TextLayout::no_wrap());
            let tag = Node {
                padding: UiRect::horizontal(px(5)),
                border_radius: BorderRadius::all(px(5)),
                flex_shrink: 0.0,
                ..default()
            };
            let tag = (
                tag,
                BackgroundColor(style.panel.with_alpha(0.8)),
                Pickable::IGNORE,
                children![name],
            );
            map.spawn((
                pin(share(place.centre), 0.0),
                aside(0.0, if crowded { -33.0 } else { 22.0 }),
                children![tag],
            ));
        }
        map.spawn((
            You,
            pin(Vec2::ZERO, 15.0),
            arrow(&glyphs),
            AccessibleLabel::new("You"),
            Tooltip("You".into()),
        ));
    });
    let map = map.id();

    let mut legend = commands.spawn(Node { width: px(160), ..column(10.0) });
    legend.with_children(|legend| {
        legend.spawn(style.bold("World map", 20.0, style.highlight));
        let swatch = |radius| Node {
            width: px(18),
            height: px(18),
            flex_shrink: 0.0,
            justify_content: JustifyContent::Center,
            align_items: AlignItems::Center,
            border_radius: BorderRadius::all(px(radius)),
            ..default()
        };
        let words = |text: &str| style.text(text.to_owned(), 14.0, style.text);
        legend.spawn((row(9.0), children![(swatch(9), arrow(&glyphs)), words("You")]));
        legend.spawn((row(9.0), children![(swatch(9), home()), words("Home")]));
        legend.spawn((row(9.0), children![(swatch(9), flag(&glyphs)), words("Your marks")]));
        for network in registry.atlas().networks.values().take(10) {
            legend.spawn((
                row(7.0),
                children![icons.node(&network.emblem, 20.0), words(&network.name)],
            ));
        }
        legend.spawn((row(9.0), children![(swatch(0), zone()), words("No teleports out")]));
        legend.spawn(Node { flex_grow: 1.0, ..default() });
        legend.spawn((
            style.text_button("Close"),
            on_activate(|world| *world.resource_mut() = Panel::None),
        ));
    });
    let legend = legend.id();

    let frame =
        style.panel(Node { padding: px(12).all(), align_items: AlignItems::Stretch, ..row(14.0) });
    let worlds = commands.spawn(WorldList).id();
    let frame = commands.spawn(frame).add_children(&[worlds, map, legend]).id();
    commands
        .spawn((
            WorldMap,
            theme::whole_screen(),
            GlobalZIndex(10),
            BackgroundColor(Color::BLACK.with_alpha(0.7)),
        ))
        .add_child(frame);
}

fn follow_player(
    player: Single<&Transform, With<LocalTraveller>>,
    mut you: Single<(&mut Node, &mut UiTransform), With<You>>,
) {
    you.0.set_if_neq(pin(share(player.translation.xz()), 15.0));
    you.1.set_if_neq(heading(&player));
}
