//! Chooses what to hand to another player, and how many. It takes the place of that player's menu.

use bevy::{
    input_focus::{AutoFocus, tab_navigation::TabIndex},
    prelude::*,
    ui::{InteractionDisabled, Selected},
};
use farstep_shared::game::{
    catalogue::{Catalogue, ItemId},
    gift::Gift,
    language::tr,
    name::PlayerName,
    protocol::orders::{Order, Social},
    sheet::Sheet,
};

use crate::{
    game::{
        play::player::GiveOrder,
        view::{
            form_factor::OnPhone,
            frame::ViewSystems,
            open::Overlay,
            theme::{PARTY_COLOUR, Style, column, menu_button, on_activate, row, small_button},
            tooltip::Tooltip,
        },
    },
    teleport::{Icons, LocalTraveller},
};

const CELL: f32 = 46.0;

/// What each button does to the count.
fn steps() -> impl Iterator<Item = (String, i64)> {
    let by = [("−10", -10), ("−1", -1), ("+1", 1), ("+10", 10)]
        .map(|(word, step)| (word.to_owned(), step));
    by.into_iter().chain([(tr!("hud-gift-all"), i64::from(u32::MAX))])
}

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open)
        .add_systems(OnExit(Overlay::PlayerMenu), |mut commands: Commands| {
            commands.remove_resource::<Choice>()
        })
        .add_systems(
            Update,
            show_choice.run_if(resource_exists_and_changed::<Choice>).in_set(ViewSystems::Draw),
        );
}

/// The player's menu must be open. This is its backdrop.
#[derive(EntityEvent)]
pub(super) struct ChooseGift {
    pub entity: Entity,
    pub to: PlayerName,
}

#[derive(Resource)]
struct Choice(Option<Gift>);

#[derive(Component)]
struct ItemButton(ItemId);

#[derive(Component)]
struct Summary;

#[derive(Component)]
struct OfferButton;

fn open(
    open: On<ChooseGift>,
    mut commands: Commands,
    sheet: Single<&Sheet, With<LocalTraveller>>,
    (catalogue, icons, style): (Res<Catalogue>, Res<Icons>, Res<Style>),
) {
    commands.insert_resource(Choice(None));
    commands.entity(open.entity).despawn_children();
    let layout = Node {
        width: px(330),
        max_width: percent(96),
        max_height: percent(96),
        padding: px(10).all(),
        ..column(6.0)
    };
    let panel = commands.spawn((style.panel(layout), ChildOf(open.entity))).id();
    commands.spawn((
        style.bold(tr!("hud-gift-title", name = open.to), 15.0, style.highlight),
        ChildOf(panel),
    ));

    let list = style.spawn_scroll_area(&mut commands, panel, 0.0);
    let grid = Node {
        flex_wrap: FlexWrap::Wrap,
        row_gap: px(4),
        padding: px(3).all(),
        flex_shrink: 0.0,
        ..row(4.0)
    };
    commands.spawn((grid, ChildOf(list))).with_children(|grid| {
        let held = sheet
            .items
            .iter()
            .filter_map(|(id, &count)| Some((id, catalogue.items.get(id)?, count)));
        for (place, (id, item, count)) in held.enumerate() {
            let gift = Gift { item: id.clone(), count: 1 };
            let layout = Node {
                width: px(CELL),
                height: px(CELL),
                justify_content: JustifyContent::Center,
                ..default()
            };
            let label = format!("{}, {count}", item.name);
            grid.spawn((
                (style.button(layout), ItemButton(id.clone()), TabIndex(0)),
                (AccessibleLabel(tr!("hud-gift-choose", label)), Tooltip(label)),
                on_activate(move |world| world.insert_resource(Choice(Some(gift.clone())))),
                children![icons.node(&item.icon, 34.0)],
            ))
            .insert_if(AutoFocus, || place == 0);
        }
    });

    let line = || Node { flex_shrink: 0.0, ..row(4.0) };
    let wide = || (OnPhone::SHARE_ROW, TabIndex(0));
    commands.spawn((Summary, style.text("", 14.0, style.text), ChildOf(panel)));
    commands.spawn((line(), ChildOf(panel))).with_children(|line| {
        for (word, step) in steps() {
            line.spawn((small_button(&style, &word, move |world| count_on(world, step)), wide()));
        }
    });
    let to = open.to.clone();
    let offer = move |world: &mut World| {
        if let Some(gift) = world.get_resource::<Choice>().and_then(|choice| choice.0.clone()) {
            world.trigger(GiveOrder(Order::Social(Social::Hand(to.clone(), gift))));
            Overlay::close(world);
        }
    };
    commands.spawn((
        Node { justify_content: JustifyContent::End, ..line() },
        ChildOf(panel),
        children![
            menu_button(&style, &tr!("hud-gift-cancel"), Overlay::close),
            (menu_button(&style, &tr!("hud-gift-offer"), offer), OfferButton)
        ],
    ));
}

fn count_on(world: &mut World, step: i64) {
    let Some(Choice(Some(gift))) = world.get_resource() else { return };
    let mut gift = gift.clone();
    let mut sheets = world.query_filtered::<&Sheet, With<LocalTraveller>>();
    let held = sheets.single(world).map_or(0, |sheet| sheet.count(gift.item.as_str()));
    gift.count = (i64::from(gift.count) + step).min(held.into()).max(1) as u32;
    world.insert_resource(Choice(Some(gift)));
}

fn show_choice(
    mut commands: Commands,
    (choice, catalogue, style): (Res<Choice>, Res<Catalogue>, Res<Style>),
    sheet: Single<&Sheet, With<LocalTraveller>>,
    buttons: Query<(Entity, &ItemButton)>,
    (mut summary, offer): (Single<&mut Text, With<Summary>>, Single<Entity, With<OfferButton>>),
) {
    for (entity, button) in buttons {
        let mut entity = commands.entity(entity);
        match choice.0.as_ref().is_some_and(|gift| gift.item == button.0) {
            true => entity.insert((Selected, BorderColor::all(PARTY_COLOUR))),
            false => entity.remove::<Selected>().insert(BorderColor::all(style.border)),
        };
    }
    let Some(gift) = &choice.0 else {
        summary.0 = tr!("hud-gift-prompt", touch = u8::from(style.touch));
        commands.entity(*offer).insert(InteractionDisabled);
        return;
    };
    summary.0 = tr!(
        "hud-gift-summary",
        gift = gift.words(&catalogue),
        held = sheet.count(gift.item.as_str())
    );
    commands.entity(*offer).remove::<InteractionDisabled>();
}
