//! The part of the inventory where a player chooses their colours and their hat.

use bevy::prelude::*;
use clap::ValueEnum;
use farstep_shared::game::{
    appearance::{Appearance, Complexion, Dye, Hat},
    language::tr,
    protocol::orders::Order,
};

use super::page::Page;
use crate::game::{
    play::player::GiveOrder,
    view::{
        avatar::{robe_colours, skin_colours},
        theme::{on_activate, row},
        tooltip::Tooltip,
    },
};

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    let (style, worn) = (page.style, page.appearance);
    let line = || Node { flex_wrap: FlexWrap::Wrap, row_gap: px(4), flex_shrink: 0.0, ..row(4.0) };
    let choice = |label: String, look: Appearance| {
        let layout = Node {
            min_width: px(33),
            height: px(28),
            padding: UiRect::horizontal(px(6)),
            justify_content: JustifyContent::Center,
            ..default()
        };
        let ring =
            Outline::new(px(2), px(0), if look == worn { style.highlight } else { Color::NONE });
        let dress = on_activate(move |world| world.trigger(GiveOrder(Order::Dress(look))));
        (style.button(layout), ring, AccessibleLabel::new(&label), Tooltip(label), dress)
    };
    let swatch = |[hex, _]: [u32; 2]| {
        let [_, red, green, blue] = hex.to_be_bytes();
        let dot =
            Node { width: px(17), height: px(17), border_radius: BorderRadius::MAX, ..default() };
        children![(dot, BackgroundColor(Color::srgb_u8(red, green, blue)), Pickable::IGNORE)]
    };
    list.spawn(style.bold(tr!("hud-look"), 14.0, style.faint));
    list.spawn(line()).with_children(|line| {
        for &robe in Dye::value_variants() {
            line.spawn((
                choice(robe_name(robe), Appearance { robe, ..worn }),
                swatch(robe_colours(robe)),
            ));
        }
    });
    list.spawn(line()).with_children(|line| {
        for &skin in Complexion::value_variants() {
            line.spawn((
                choice(skin_name(skin), Appearance { skin, ..worn }),
                swatch(skin_colours(skin)),
            ));
        }
    });
    list.spawn(Node { margin: UiRect::bottom(px(3)), ..line() }).with_children(|line| {
        for &hat in Hat::value_variants() {
            let word = style.text(hat_name(hat), 12.0, style.text);
            line.spawn((
                choice(tr!("hud-look-hat", hat = hat_name(hat)), Appearance { hat, ..worn }),
                children![word],
            ));
        }
    });
}

fn robe_name(robe: Dye) -> String {
    match robe {
        Dye::Green => tr!("hud-look-robe-green"),
        Dye::Gold => tr!("hud-look-robe-gold"),
        Dye::Teal => tr!("hud-look-robe-teal"),
        Dye::Violet => tr!("hud-look-robe-violet"),
        Dye::White => tr!("hud-look-robe-white"),
        Dye::Red => tr!("hud-look-robe-red"),
        Dye::Blue => tr!("hud-look-robe-blue"),
        Dye::Black => tr!("hud-look-robe-black"),
    }
}

fn skin_name(skin: Complexion) -> String {
    match skin {
        Complexion::Fair => tr!("hud-look-skin-fair"),
        Complexion::Golden => tr!("hud-look-skin-golden"),
        Complexion::Tan => tr!("hud-look-skin-tan"),
        Complexion::Dark => tr!("hud-look-skin-dark"),
    }
}

fn hat_name(hat: Hat) -> String {
    match hat {
        Hat::Pointed => tr!("hud-look-hat-pointed"),
        Hat::Hood => tr!("hud-look-hat-hood"),
        Hat::Plumed => tr!("hud-look-hat-plumed"),
        Hat::Turban => tr!("hud-look-hat-turban"),
        Hat::Bare => tr!("hud-look-hat-bare"),
    }
}
