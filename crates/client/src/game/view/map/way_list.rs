//! Lists the ways to the place that was clicked on the world map, and takes the one that is chosen.

use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::game::{
    catalogue::{Place, PlaceId},
    language::tr,
};

use crate::game::{
    play::ways::{Way, Wayfinder},
    view::{
        open::Panel,
        theme::{Style, column, on_activate},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chosen>().add_systems(
        PostUpdate,
        (|mut chosen: ResMut<Chosen>| chosen.set_if_neq(Chosen(None)))
            .map(drop)
            .run_if(resource_changed::<Panel>),
    );
}

/// The place whose ways are shown in place of the legend.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Chosen(pub Option<PlaceId>);

pub(super) fn fill(
    side: &mut ChildSpawnerCommands,
    place: &Place,
    finder: &Wayfinder,
    style: &Style,
) {
    side.spawn(style.bold(&place.name, 20.0, style.highlight));
    let parent = side.target_entity();
    let list = style.spawn_scroll_area(&mut side.commands(), parent, 5.0);
    for Way { name, price, lacking, start, .. } in finder.ways_to(place) {
        let layout = Node {
            padding: UiRect::axes(px(9), px(5)),
            align_items: AlignItems::Start,
            flex_shrink: 0.0,
            ..column(0.0)
        };
        let mut commands = side.commands();
        let mut button = commands.spawn((
            (style.button(layout), AccessibleLabel(format!("{name}: {price}")), ChildOf(list)),
            children![style.bold(name, 14.0, style.text), style.text(price, 12.0, style.faint)],
        ));
        if lacking.is_empty() {
            button.insert(on_activate(move |world| {
                world.insert_resource(Panel::None);
                start.take(world);
            }));
        } else {
            let needs =
                style.text(tr!("map-way-needs", lacking = lacking.join(", ")), 12.0, style.unmet);
            button.insert(InteractionDisabled).with_child(needs);
        }
    }
    side.spawn(Node { flex_grow: 1.0, ..default() });
    side.spawn((
        style.text_button(&tr!("map-back")),
        on_activate(|world| world.insert_resource(Chosen(None))),
    ));
}
