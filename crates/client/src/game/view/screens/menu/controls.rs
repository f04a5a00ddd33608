use bevy::prelude::*;

use crate::game::view::theme::{Style, row};

const CONTROLS: [(&str, &str); 12] = [
    ("Click", "Walk, attack, or use"),
    ("W A S D", "Walk"),
    ("Right drag, arrows", "Turn the camera"),
    ("Wheel", "Zoom"),
    ("H, R", "Teleport home, or return"),
    ("Enter, /", "Chat, or give a command"),
    ("Click a name", "Visit, summon, whisper or ignore"),
    ("E, X", "Use or examine a station"),
    ("Arrows, Enter", "Choose in a station's menu"),
    ("F", "Talk, or make a hearth home"),
    ("B, I, K, M", "Spells, inventory, skills, map"),
    ("Esc", "Stop a cast, close, or open this menu"),
];

pub(super) fn page(style: &Style) -> impl Bundle + use<> {
    let rows = CONTROLS.map(|(keys, effect)| {
        let keys = (
            style.bold(keys, 14.0, style.text),
            Node { width: px(160), ..default() },
            TextLayout::no_wrap(),
        );
        (row(0.0), children![keys, style.text(effect, 14.0, style.faint)])
    });
    Children::spawn((
        Spawn(style.bold("Controls", 22.0, style.highlight)),
        SpawnIter(rows.into_iter()),
    ))
}
