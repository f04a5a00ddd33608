//! The marks under the spells of the spellbook.

use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::{
        catalogue::Stacks,
        language::tr,
        marks::{LONGEST_MARK_NAME, MarkedSpot},
        protocol::orders::Order,
        routes::{self, LOCK_RADIUS},
        sheet::Sheet,
    },
    teleport::Arrival,
};

use super::page::Page;
use crate::{
    game::{
        play::player::GiveOrder,
        view::{
            icon::Icon,
            open::OpenChat,
            theme::{RECALL_COLOUR, on_activate, row, small_button},
            tooltip::Tooltip,
        },
    },
    teleport::{LocalTraveller, Transition},
};

pub(super) fn fill(list: &mut ChildSpawnerCommands, page: &Page) {
    let Page { sheet, catalogue, style, .. } = *page;
    let Some(price) = routes::point_price(catalogue) else { return };
    let tip = Tooltip(tr!("hud-marks-add-tip"));
    list.spawn((
        Node {
            justify_content: JustifyContent::SpaceBetween,
            margin: UiRect::top(px(3)),
            flex_shrink: 0.0,
            ..row(8.0)
        },
        children![
            style.bold(
                tr!(
                    "hud-marks-heading",
                    count = sheet.marks.iter().len(),
                    most = page.mark_limit.0
                ),
                14.0,
                style.faint
            ),
            (small_button(style, &tr!("hud-marks-add"), propose_name), tip),
        ],
    ));
    sheet.marks.iter().for_each(|mark| spawn_mark(list, page, mark, &price));
}

/// The chat line takes the name, and starts with that of the place.
fn propose_name(world: &mut World) {
    let mut players = world.query_filtered::<(&Transform, &Sheet), With<LocalTraveller>>();
    let Ok((at, sheet)) = players.single(world) else { return };
    let here = Arrival::from(at).in_space(world.resource::<Transition>().space().clone());
    let place = sheet.name_for(&here, world.resource(), world.resource());
    let mut names =
        [place].into_iter().chain((1_u32..).map(|number| tr!("hud-marks-default-name", number)));
    let name =
        names.find(|it| it.chars().count() <= LONGEST_MARK_NAME && sheet.marks.get(it).is_none());
    world.trigger(OpenChat(format!("/mark {}", name.unwrap_or_default())));
}

fn spawn_mark(list: &mut ChildSpawnerCommands, page: &Page, mark: &MarkedSpot, price: &Stacks) {
    let Page { sheet, catalogue, registry, glyphs, style, .. } = *page;
    let (name, point) = (&mark.name, &mark.spot);
    let unmet = registry.requirements_near(point.clone(), LOCK_RADIUS).into_iter();
    let unmet = unmet.filter(|wanted| !sheet.meets(wanted, catalogue)).map(|wanted| wanted.text);
    let lacking = unmet.chain(catalogue.describe(&sheet.shortfall(price))).next();
    let (note, colour) = match &lacking {
        Some(lacking) => (tr!("hud-needs", lacking), style.unmet),
        None => (sheet.name_for(point, catalogue, registry), style.faint),
    };
    let (request, order) = (routes::recall(name), Order::Unmark(name.clone()));
    list.spawn(Node { flex_shrink: 0.0, align_items: AlignItems::Stretch, ..row(4.0) })
        .with_children(|line| {
            let mut recall = line.spawn((
                style.button(Node {
                    padding: UiRect::axes(px(8), px(2)),
                    flex_grow: 1.0,
                    flex_basis: px(0),
                    flex_wrap: FlexWrap::Wrap,
                    min_width: px(0),
                    overflow: Overflow::clip(),
                    ..row(7.0)
                }),
                AccessibleLabel(tr!("hud-marks-recall", name)),
                Tooltip(tr!(
                    "hud-marks-recall-tip",
                    name,
                    price = catalogue.describe(price).join(", ")
                )),
                on_activate(move |world| world.trigger(request.clone())),
                children![
                    glyphs.icon(Icon::MapPin, 16.0, RECALL_COLOUR),
                    style.bold(name.to_string(), 14.0, style.text),
                    style.text(note, 11.5, colour),
                ],
            ));
            recall
                .insert(BorderColor::all(Color::NONE))
                .insert_if(InteractionDisabled, || lacking.is_some());
            line.spawn((
                style.button(Node {
                    padding: UiRect::horizontal(px(7)),
                    justify_content: JustifyContent::Center,
                    ..default()
                }),
                (
                    AccessibleLabel(tr!("hud-marks-forget", name)),
                    Tooltip(tr!("hud-marks-forget", name)),
                ),
                on_activate(move |world| world.trigger(GiveOrder(order.clone()))),
                children![glyphs.icon(Icon::Trash2, 14.0, style.faint)],
            ))
            .insert(BorderColor::all(Color::NONE));
        });
}
