//! A card for each offer that waits for an answer, the player's own too. It keeps to the edge, and never takes the keyboard.

use std::time::Duration;

use bevy::{prelude::*, ui::InteractionDisabled};
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::tr,
        protocol::{
            Offer,
            orders::{Order, Social},
        },
        routes::point_price,
    },
    teleport::{OfferId, OfferKind},
};

use crate::game::{
    play::{
        log::{question, request},
        offers::{Offers, OpenOffer},
        player::GiveOrder,
    },
    session::Locale,
    view::{
        form_factor::{FormFactor, OnPhone},
        frame::ViewSystems,
        theme::{self, PARTY_COLOUR, Style, VISIT_COLOUR, column, row, small_button},
        tooltip::{KeptClear, Tooltip},
    },
};

const MOST_CARDS: usize = 2;
const MOST_CARDS_ON_A_PHONE: usize = 1;
/// A card that has just come to a place ignores clicks for this long, since they were aimed at what was
/// there before.
const SETTLING: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            deal.run_if(
                resource_changed::<Offers>
                    .or_else(resource_changed::<FormFactor>)
                    .or_else(resource_changed::<Locale>),
            ),
            run_down,
            settle,
        )
            .chain()
            .in_set(ViewSystems::Draw),
    );
}

#[derive(Component, Default)]
#[require(Node { display: Display::None, width: px(super::vitals::WIDTH), ..column(6.0) }, Pickable::IGNORE, KeptClear, OnPhone = OnPhone::FULL_WIDTH)]
pub(super) struct OfferCards {
    /// The offer in each place, and since when.
    dealt: Vec<(OfferId, Duration)>,
}

/// The bar of the time that this offer has left.
#[derive(Component)]
struct TimeLeft(OfferId);

/// A button that works from this real time on.
#[derive(Component)]
struct Settling(Duration);

fn deal(
    mut commands: Commands,
    time: Res<Time<Real>>,
    cards: Single<(Entity, &mut OfferCards, &mut Node)>,
    offers: Res<Offers>,
    catalogue: Res<Catalogue>,
    (style, form): (Res<Style>, Res<FormFactor>),
) {
    let most = if form.is_phone() { MOST_CARDS_ON_A_PHONE } else { MOST_CARDS };
    let (entity, mut cards, node) = cards.into_inner();
    theme::show(node, !offers.is_empty());
    let before = std::mem::take(&mut cards.dealt);
    commands.entity(entity).despawn_children().with_children(|list| {
        for (place, OpenOffer { offer, .. }) in offers.iter().take(most).enumerate() {
            let since = before
                .get(place)
                .filter(|(id, _)| *id == offer.id)
                .map_or(time.elapsed(), |it| it.1);
            cards.dealt.push((offer.id, since));
            let is_own = place >= offers.open.len();
            spawn_card(list, (offer, is_own), since + SETTLING, &catalogue, &style);
        }
        if let waiting @ 1.. = offers.iter().count().saturating_sub(most) {
            list.spawn((
                style.text(tr!("hud-offer-more", waiting), 13.0, style.text),
                theme::shadow(),
            ));
        }
    });
}

fn spawn_card(
    list: &mut ChildSpawnerCommands,
    (offer, is_own): (&Offer, bool),
    settled: Duration,
    catalogue: &Catalogue,
    style: &Style,
) {
    let other = if is_own { &offer.to } else { &offer.from };
    let button = |word: String, label: String, command: &str, social: Social| {
        let send = move |world: &mut World| world.trigger(GiveOrder(Order::Social(social.clone())));
        let command = format!("/{command} {other}");
        let labels = (AccessibleLabel(label), Tooltip(tr!("hud-offer-command-tip", command)));
        (
            (small_button(style, &word, send), OnPhone::SHARE_ROW),
            labels,
            InteractionDisabled,
            Settling(settled),
        )
    };
    let answer = |yes| Social::Answer { from: other.clone(), offer: Some(offer.id), yes };
    let colour = if offer.kind.is_meeting() { VISIT_COLOUR } else { PARTY_COLOUR };
    let layout = Node { padding: px(9).all(), flex_shrink: 0.0, ..column(5.0) };
    list.spawn(style.panel(layout)).insert(BorderColor::all(colour)).with_children(|card| {
        if is_own {
            card.spawn(style.text(request(offer, catalogue), 13.0, style.text));
            card.spawn((
                row(5.0),
                children![button(
                    tr!("hud-offer-withdraw"),
                    tr!("hud-offer-withdraw-label", name = other),
                    "withdraw",
                    Social::Withdraw(other.clone())
                )],
            ));
        } else {
            card.spawn(style.bold(question(offer, catalogue), 14.0, style.text));
            card.spawn(style.text(terms(offer.kind, catalogue), 12.0, style.faint));
            card.spawn((
                row(5.0),
                children![
                    button(
                        tr!("hud-offer-accept"),
                        tr!("hud-offer-accept-label", name = other),
                        "accept",
                        answer(true)
                    ),
                    button(
                        tr!("hud-offer-decline"),
                        tr!("hud-offer-decline-label", name = other),
                        "decline",
                        answer(false)
                    ),
                    button(
                        tr!("hud-offer-ignore"),
                        tr!("hud-offer-ignore-label", name = other),
                        "ignore",
                        Social::Ignore(other.clone())
                    ),
                ],
            ));
        }
        card.spawn((
            theme::trough(percent(100), 4.0),
            children![(TimeLeft(offer.id), theme::filling(1.0, colour))],
        ));
    });
}

/// What a Yes means.
fn terms(kind: OfferKind, catalogue: &Catalogue) -> String {
    let price = catalogue.describe(&point_price(catalogue).unwrap_or_default()).join(", ");
    match kind {
        OfferKind::Summon => tr!("hud-offer-summon-terms", price),
        OfferKind::Lead => tr!("hud-offer-lead-terms", price),
        OfferKind::Party => tr!("hud-offer-party-terms"),
        OfferKind::Gift => tr!("hud-offer-gift-terms"),
        _ => tr!("hud-offer-visit-terms"),
    }
}

fn run_down(time: Res<Time<Real>>, offers: Res<Offers>, bars: Query<(&TimeLeft, &mut Node)>) {
    for (bar, node) in bars {
        if let Some(open) = offers.iter().find(|open| open.offer.id == bar.0) {
            let spent = (time.elapsed() - open.shown_at).div_duration_f32(open.lifetime);
            theme::fill_to(node, 1.0 - spent.min(1.0));
        }
    }
}

fn settle(mut commands: Commands, time: Res<Time<Real>>, buttons: Query<(Entity, &Settling)>) {
    for (button, _) in buttons.iter().filter(|(_, settling)| settling.0 <= time.elapsed()) {
        commands.entity(button).remove::<(Settling, InteractionDisabled)>();
    }
}
