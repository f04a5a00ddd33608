//! The tabs at the bottom right, and the drawer that opens above them.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        appearance::Appearance, catalogue::Catalogue, character::Identity, marks::MarkLimit,
        sheet::Sheet,
    },
    teleport::{Registry, Teleported},
};

use super::{
    inventory,
    page::{Casting, Page},
    skills, spellbook,
};
use crate::{
    game::{
        play::party::Party,
        session::Screen,
        view::{
            form_factor::{FormFactor, OnPhone, TOUCH_TARGET},
            frame::ViewSystems,
            map::Minimap,
            open::{Overlay, Panel},
            reword::{Caption, reworded},
            theme::{Glyphs, Style, close_button, column, key_cap, on_activate, row, tab_caption},
            tooltip::{KeptClear, Shortcut, Tooltip},
        },
    },
    teleport::{Icons, LocalTraveller},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Panel>()
        .init_resource::<Casting>()
        .add_observer(build_tabs)
        .add_observer(|moved: On<Teleported>, mut panel: ResMut<Panel>| {
            if !moved.is_in_view {
                *panel = Panel::None
            }
        })
        .add_systems(OnExit(Screen::Playing), |mut panel: ResMut<Panel>| *panel = Panel::None)
        .add_systems(
            Update,
            (fill_drawer, cover_minimap, mark_tab.run_if(resource_changed::<Panel>))
                .in_set(ViewSystems::Draw),
        );
}

#[derive(Component)]
#[require(Node { flex_shrink: 0.0, ..row(6.0) }, OnPhone(tabs_on_a_phone))]
pub(super) struct Tabs;

/// They share the bottom edge of an upright phone, and stand up the right edge of one on its side.
fn tabs_on_a_phone(node: Node, form: FormFactor) -> Node {
    match form {
        FormFactor::Sideways => {
            Node { flex_shrink: 0.0, align_self: AlignSelf::End, ..column(4.0) }
        }
        _ => Node { flex_grow: 1.0, column_gap: px(4), ..node },
    }
}

#[derive(Component)]
pub(super) struct Tab(pub Panel);

#[derive(Component, Default)]
#[require(Node { min_height: px(0), ..column(0.0) }, Pickable::IGNORE, KeptClear)]
pub(super) struct Drawer;

fn build_tabs(add: On<Add, Tabs>, mut commands: Commands, style: Res<Style>, glyphs: Res<Glyphs>) {
    for panel in Panel::ALL.into_iter().chain([Panel::None]) {
        let icon = panel.title().1;
        let open = move |world: &mut World| match panel {
            Panel::None => world.resource_mut::<NextState<Overlay>>().set(Overlay::Menu),
            panel => world.resource_mut::<Panel>().toggle(panel),
        };
        commands.spawn((
            (
                Tab(panel),
                reworded(move || (AccessibleLabel(panel.title().0), Tooltip(panel.title().0))),
                Shortcut(panel.control()),
                on_activate(open),
            ),
            style.button(Node {
                width: px(46),
                height: px(52),
                justify_content: JustifyContent::Center,
                ..column(0.0)
            }),
            OnPhone(|node, _| Node {
                width: px(TOUCH_TARGET),
                height: px(TOUCH_TARGET),
                flex_grow: 1.0,
                ..node
            }),
            children![
                glyphs.icon(icon, 22.0, style.text),
                key_cap(&style, panel.control(), 10.0),
                (tab_caption(&style), reworded(move || Caption(panel.short_title()))),
            ],
            ChildOf(add.entity),
        ));
    }
}

fn mark_tab(open: Res<Panel>, style: Res<Style>, tabs: Query<(&Tab, &mut BorderColor)>) {
    for (tab, mut border) in tabs {
        *border = BorderColor::all(if tab.0 == *open && *open != Panel::None {
            style.highlight
        } else {
            style.border
        });
    }
}

fn fill_drawer(
    mut commands: Commands,
    drawer: Single<Entity, With<Drawer>>,
    (open, casting, mark_limit): (Res<Panel>, Res<Casting>, Res<MarkLimit>),
    player: Single<(Ref<Sheet>, &Identity), With<LocalTraveller>>,
    catalogue: Res<Catalogue>,
    registry: Res<Registry>,
    icons: Res<Icons>,
    glyphs: Res<Glyphs>,
    style: Res<Style>,
    scrolled: Query<(&ScrollPosition, &Leaf)>,
    (party, mut was_in_party): (Res<Party>, Local<bool>),
) {
    let (sheet, Identity::Player(name)) = player.into_inner() else { return };
    let is_in_party = party.0.is_some();
    if !(std::mem::replace(&mut *was_in_party, is_in_party) != is_in_party
        || open.is_changed()
        || casting.is_changed()
        || mark_limit.is_changed()
        || sheet.is_changed()
        || catalogue.is_changed()
        || icons.is_changed()
        || style.is_changed())
    {
        return;
    }
    commands.entity(*drawer).despawn_children();
    let fill = match *open {
        Panel::Spellbook => spellbook::fill,
        Panel::Inventory => inventory::fill,
        Panel::Skills => skills::fill,
        Panel::None | Panel::Map => return,
    };
    let page = Page {
        sheet: &sheet,
        appearance: sheet.appearance.unwrap_or_else(|| Appearance::of_name(name)),
        catalogue: &catalogue,
        registry: &registry,
        icons: &icons,
        glyphs: &glyphs,
        style: &style,
        casting: Some(*casting)
            .filter(|&it| is_in_party || it != Casting::Lead)
            .unwrap_or_default(),
        is_in_party,
        mark_limit: *mark_limit,
    };
    let scroll = scrolled
        .iter()
        .find(|(_, leaf)| leaf.0 == *open)
        .map(|(scroll, _)| scroll.clone())
        .unwrap_or_default();
    let layout = Node { width: px(330), min_height: px(0), padding: px(10).all(), ..column(6.0) };
    let panel = commands.spawn((style.panel(layout), OnPhone::FULL_WIDTH, ChildOf(*drawer))).id();
    let heading = Node {
        flex_shrink: 0.0,
        flex_wrap: FlexWrap::Wrap,
        justify_content: JustifyContent::End,
        row_gap: px(4),
        ..row(4.0)
    };
    commands.spawn((heading, ChildOf(panel))).with_children(|line| {
        let title = style.bold(open.title().0, 17.0, style.highlight);
        line.spawn((title, Node { flex_grow: 1.0, ..default() }));
        if *open == Panel::Spellbook {
            spellbook::spawn_switch(line, &page);
        }
        line.spawn(close_button(&style, &glyphs, |world| world.insert_resource(Panel::None)));
    });
    let list = style.spawn_scroll_area(&mut commands, panel, 3.0);
    commands.entity(list).insert((Leaf(*open), scroll)).with_children(|list| fill(list, &page));
}

/// The drawer may take the window's whole height. The minimap then gives way, rather than show in part.
/// On a phone, the layout sees to that.
fn cover_minimap(
    drawer: Single<(&ComputedNode, &UiGlobalTransform), With<Drawer>>,
    minimap: Single<(&ComputedNode, &UiGlobalTransform, &mut Visibility), With<Minimap>>,
    form: Res<FormFactor>,
) {
    let (map, map_at, mut visibility) = minimap.into_inner();
    let top = drawer.1.translation.y - drawer.0.size.y / 2.0;
    let is_covered = !form.is_phone() && top < map_at.translation.y + map.size.y / 2.0;
    visibility.set_if_neq(if is_covered { Visibility::Hidden } else { Visibility::Inherited });
}

/// The scrolling part of a panel, which keeps its place when it is drawn again.
#[derive(Component)]
struct Leaf(Panel);
