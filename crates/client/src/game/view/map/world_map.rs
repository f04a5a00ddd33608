//! The world map's screen: the whole of the space in view, between the list of worlds and the legend.

use bevy::prelude::*;
use farstep_shared::game::{language::tr, sheet::Sheet, world::Ground};

use super::{
    cartographer::Cartographer,
    chart::{Charts, share},
    close_up::CloseUp,
    lens::{self, COLUMN_ON_A_PHONE, MapSheet, SIDE},
    symbols::{arrow, heading, named, pin},
    way_list::{self, Chosen},
    world_list::WorldList,
};
use crate::{
    game::{
        play::ways::Wayfinder,
        view::{
            form_factor::FormFactor,
            frame::ViewSystems,
            open::Panel,
            theme::{self, column, row},
        },
    },
    teleport::LocalTraveller,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (draw, follow_player).chain().in_set(ViewSystems::Draw));
}

#[derive(Component)]
struct WorldMap;

#[derive(Component)]
struct You;

fn draw(
    mut commands: Commands,
    panel: Res<Panel>,
    open: Option<Single<Entity, With<WorldMap>>>,
    player: Option<Single<(Ref<Sheet>, &Transform), With<LocalTraveller>>>,
    (chart, form, chosen): (Res<Charts>, Res<FormFactor>, Res<Chosen>),
    maker: Cartographer,
) {
    let has_news = player.as_ref().is_some_and(|it| it.0.is_changed())
        || chosen.is_changed()
        || maker.guidance.is_changed();
    if !(*panel == Panel::Map && has_news
        || panel.is_changed()
        || form.is_changed()
        || maker.ground.is_changed()
        || maker.catalogue.is_changed()
        || maker.icons.is_changed())
    {
        return;
    }
    if let Some(open) = open {
        commands.entity(*open).despawn();
    }
    let Some((sheet, at)) = player.filter(|_| *panel == Panel::Map).map(Single::into_inner) else {
        return;
    };

    let screen = (
        WorldMap,
        theme::whole_screen(),
        GlobalZIndex(10),
        BackgroundColor(Color::BLACK.with_alpha(0.7)),
    );
    let screen = commands.spawn(screen).id();
    let square = |side| Node { width: side, height: side, flex_shrink: 0.0, ..default() };
    let size = match *form {
        FormFactor::Upright => Node { max_width: vh(54), max_height: vh(54), ..square(vw(92)) },
        FormFactor::Sideways => Node { max_width: vw(56), max_height: vw(56), ..square(vh(SIDE)) },
        FormFactor::Desktop => Node { flex_shrink: 1.0, ..square(vh(SIDE)) },
    };
    let picture = ImageNode::new(chart.image()).with_mode(NodeImageMode::Stretch);
    let map = commands
        .spawn((MapSheet, picture))
        .with_children(|map| {
            map.spawn(CloseUp);
            maker.zones(map);
            maker.pins(map, &sheet);
            maker.names(map, &sheet);
            map.spawn((You, pin(Vec2::ZERO, 15.0), arrow(&maker.glyphs), named(tr!("map-you"))));
        })
        .id();
    let frame = commands.spawn(lens::frame(size)).add_child(map).id();
    let worlds = commands.spawn(WorldList).id();
    let legend = commands
        .spawn((Node { width: px(172), height: vh(SIDE), ..column(10.0) }, COLUMN_ON_A_PHONE))
        .with_children(|side| {
            match chosen.0.as_ref().and_then(|id| maker.catalogue.places.get(id)) {
                Some(place) => {
                    let Cartographer { catalogue, registry, ground, style, .. } = &maker;
                    let finder = Wayfinder {
                        sheet: &sheet,
                        here: at.translation,
                        ground,
                        catalogue,
                        registry,
                    };
                    way_list::fill(side, place, &finder, style)
                }
                None => maker.legend(side),
            }
        })
        .id();

    let columns = |gap| Node { align_items: AlignItems::Stretch, ..row(gap) };
    let (layout, contents) = match *form {
        FormFactor::Upright => {
            let rest =
                Node { width: percent(100), min_height: px(0), flex_grow: 1.0, ..columns(12.0) };
            let rest = commands.spawn(rest).add_children(&[worlds, legend]).id();
            let layout = Node {
                width: percent(100),
                height: percent(100),
                padding: px(12).all(),
                align_items: AlignItems::Center,
                ..column(10.0)
            };
            (layout, vec![frame, rest])
        }
        FormFactor::Sideways => (
            Node { max_width: percent(100), padding: px(10).all(), ..columns(10.0) },
            vec![worlds, frame, legend],
        ),
        FormFactor::Desktop => {
            (Node { padding: px(12).all(), ..columns(14.0) }, vec![worlds, frame, legend])
        }
    };
    commands.spawn((maker.style.panel(layout), ChildOf(screen))).add_children(&contents);
}

fn follow_player(
    ground: Res<Ground>,
    player: Single<&Transform, With<LocalTraveller>>,
    mut you: Single<(&mut Node, &mut UiTransform), With<You>>,
) {
    you.0.set_if_neq(pin(share(&ground, player.translation.xz()), 15.0));
    you.1.set_if_neq(heading(&player));
}
