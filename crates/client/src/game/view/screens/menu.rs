//! The Esc menu. The world does not pause for it.

use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabGroup},
    prelude::*,
};

use super::{LAYER, Overlay, quit};
use crate::game::{
    Profile,
    preferences::{Preferences, Quality},
    session::Leave,
    view::theme::{self, Style, column, menu_button, row},
};

const CONTROLS: [(&str, &str); 9] = [
    ("Click", "Walk, attack, or use"),
    ("W A S D", "Walk"),
    ("Right drag, arrows", "Turn the camera"),
    ("Wheel", "Zoom"),
    ("H", "Home teleport"),
    ("E, X", "Use or examine a station"),
    ("F", "Talk, or make a hearth home"),
    ("B, I, K, M", "Spells, inventory, skills, map"),
    ("Esc", "Stop a cast, or close"),
];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Overlay::Menu), spawn)
        .add_systems(Update, name_quality.run_if(in_state(Overlay::Menu)));
}

#[derive(Component)]
struct QualityButton;

fn spawn(mut commands: Commands, style: Res<Style>) {
    let resume = |world: &mut World| world.resource_mut::<NextState<Overlay>>().set(Overlay::None);
    let buttons = children![
        style.bold("Menu", 22.0, style.highlight),
        (menu_button(&style, "Resume", resume), AutoFocus),
        (menu_button(&style, "Quality", switch_quality), QualityButton),
        menu_button(&style, "Title screen", |world| world.trigger(Leave)),
        menu_button(&style, "Quit", quit),
    ];
    let keys = CONTROLS.map(|(keys, effect)| {
        let keys = (
            style.bold(keys, 13.5, style.text),
            Node { width: px(150), ..default() },
            TextLayout::no_wrap(),
        );
        (row(0.0), children![keys, style.text(effect, 13.5, style.faint)])
    });
    let controls = Children::spawn((
        Spawn(style.bold("Controls", 22.0, style.highlight)),
        SpawnIter(keys.into_iter()),
    ));
    commands.spawn((
        (theme::whole_screen(), BackgroundColor(Color::BLACK.with_alpha(0.6)), GlobalZIndex(LAYER)),
        (DespawnOnExit(Overlay::Menu), TabGroup::modal()),
        children![(
            style.panel(Node {
                padding: px(22).all(),
                align_items: AlignItems::Start,
                ..row(34.0)
            }),
            children![(Node { width: px(190), ..column(10.0) }, buttons), (column(5.0), controls)],
        )],
    ));
}

fn switch_quality(world: &mut World) {
    let quality =
        if *world.resource::<Quality>() == Quality::High { Quality::Low } else { Quality::High };
    world.insert_resource(quality);
    world.resource_mut::<Preferences>().quality = Some(quality);
    world.resource::<Preferences>().save(&world.resource::<Profile>().data);
}

fn name_quality(
    button: Single<&Children, With<QualityButton>>,
    quality: Res<Quality>,
    mut texts: Query<&mut Text>,
) -> Result {
    let words = if *quality == Quality::High { "Quality: high" } else { "Quality: low" };
    texts.get_mut(button[0])?.set_if_neq(Text::new(words));
    Ok(())
}
