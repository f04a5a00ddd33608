//! The button beside Home, which names where the last trip began.

use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::{InWords, tr},
        routes::{self, RETURN},
        sheet::Sheet,
    },
    teleport::{Countdown, Registry, Routes},
};

use crate::{
    game::view::{
        form_factor::OnPhone,
        frame::ViewSystems,
        keys::Control,
        theme::{self, RETURN_COLOUR, Style, column, on_activate},
        tooltip::{Shortcut, Tooltip},
    },
    teleport::{HomeButton, InputLocks, LocalTraveller, TeleportStatus, widget::set_disabled},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, refresh.in_set(ViewSystems::Draw));
}

#[derive(Component)]
pub struct ReturnButton;

#[derive(Component)]
struct Parts {
    caption: Entity,
    place: Entity,
}

fn build(add: On<Add, ReturnButton>, mut commands: Commands, style: Res<Style>) {
    let parts = Parts {
        caption: commands
            .spawn(style.bold(tr!("hud-return"), HomeButton::TEXT_SIZE, style.text))
            .id(),
        place: commands
            .spawn((style.text("", HomeButton::COUNTDOWN_SIZE, style.faint), TextLayout::no_wrap()))
            .insert(OnPhone(|node, _| Node { max_width: percent(100), ..node }))
            .id(),
    };
    // Of a fixed width, so that Home does not move when the place changes.
    let layout = Node {
        width: px(150),
        height: px(52),
        justify_content: JustifyContent::Center,
        overflow: Overflow::clip(),
        ..column(0.0)
    };
    let go = on_activate(|world| world.trigger(routes::go_back()));
    commands.entity(add.entity).add_children(&[parts.caption, parts.place]).insert((
        (style.button(layout), go, parts),
        OnPhone(|node, _| Node { width: px(84), height: px(48), flex_grow: 2.0, ..node }),
        (AccessibleLabel::new(tr!("hud-return")), Tooltip(default()), Shortcut(Control::Return)),
    ));
}

fn refresh(
    mut commands: Commands,
    button: Single<(
        Entity,
        &Parts,
        &mut Node,
        &mut Tooltip,
        &AccessibleLabel,
        Has<InteractionDisabled>,
    )>,
    sheet: Single<Ref<Sheet>, With<LocalTraveller>>,
    (catalogue, registry, all_routes): (Res<Catalogue>, Res<Registry>, Res<Routes>),
    (status, locks, style): (Res<TeleportStatus>, InputLocks, Res<Style>),
    mut texts: Query<(&mut Text, &mut TextColor)>,
    mut shown_seconds: Local<Option<u64>>,
) -> Result {
    let (entity, parts, node, mut tooltip, label, is_disabled) = button.into_inner();
    let cooldown = status.cooldown(&all_routes, &RETURN);
    let is_ready = sheet.return_point.is_some() && cooldown.is_none();
    set_disabled(
        commands.entity(entity),
        is_disabled,
        !is_ready || status.is_under_way() || locks.any(),
    );

    let seconds = cooldown.map(|it| it.remaining.as_secs_f64().ceil() as u64);
    if !(std::mem::replace(&mut *shown_seconds, seconds) != seconds
        || sheet.is_changed()
        || catalogue.is_changed()
        || registry.is_changed()
        || style.is_changed())
    {
        return Ok(());
    }
    let price = routes::point_price(&catalogue);
    theme::show(node, price.is_some());
    let price = catalogue.describe(&price.unwrap_or_default());
    tooltip.0 = tr!("hud-return-tip", price = price.join(", "));

    let place = sheet.return_point.as_ref().map(|it| sheet.name_for(it, &catalogue, &registry));
    let spoken = place.as_ref().map_or(tr!("hud-return"), |place| tr!("hud-return-to", place));
    if label.0 != spoken {
        commands.entity(entity).insert(AccessibleLabel(spoken));
    }

    // A phone's button is narrow, so there the wait takes the place's line.
    let (caption, detail) = match cooldown.map(|it| Countdown(it.remaining)) {
        Some(wait) if style.touch => (tr!("hud-return"), Some(wait.in_words())),
        Some(wait) => (tr!("hud-return-in", wait), place),
        None => (tr!("hud-return"), place),
    };
    let nowhere =
        if style.touch { tr!("hud-return-nowhere-short") } else { tr!("hud-return-nowhere") };
    let lines = [
        (parts.caption, caption, style.text),
        (parts.place, detail.unwrap_or(nowhere), RETURN_COLOUR),
    ];
    for (part, words, lit) in lines {
        let (mut text, mut colour) = texts.get_mut(part)?;
        text.set_if_neq(Text(words));
        colour.set_if_neq(TextColor(if is_ready { lit } else { style.faint }));
    }
    Ok(())
}
