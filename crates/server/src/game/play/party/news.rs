//! Tells the members in this world how their party has changed.

use bevy::prelude::*;
use farstep_shared::game::{name::PlayerName, party::PartyNews, protocol::Notice};

use crate::{
    game::play::{
        notices::Notify,
        parties::{Party, PartyChanged},
        roster::Roster,
    },
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(tell);
}

fn tell(
    changed: On<PartyChanged>,
    mut commands: Commands,
    roster: Res<Roster>,
    played: Query<(), With<Owner>>,
) {
    let PartyChanged { before, after, .. } = &*changed;
    for name in before.members.iter().chain(missing_from(before, after)) {
        let Some(entity) = roster.get(name).filter(|&it| played.contains(it)) else { continue };
        for news in news_for(name, before, after) {
            commands.trigger(Notify { entity, notice: Notice::Party(news) });
        }
    }
}

/// The members of `other` whom `party` lacks.
fn missing_from<'a>(party: &'a Party, other: &'a Party) -> impl Iterator<Item = &'a PlayerName> {
    other.members.iter().filter(|name| !party.has(&name.key()))
}

fn news_for(hearer: &PlayerName, before: &Party, after: &Party) -> Vec<PartyNews> {
    let own = hearer.key();
    match [before, after].map(|party| party.has_company() && party.has(&own)) {
        [false, false] => Vec::new(),
        [false, true] => {
            let others = after.members.iter().filter(|name| name.key() != own);
            vec![PartyNews::YouJoined(others.cloned().collect())]
        }
        [true, false] if after.has_company() => vec![PartyNews::YouLeft],
        [true, false] => vec![PartyNews::Disbanded],
        [true, true] => {
            let leader = after.leader().filter(|leader| !before.is_led_by(&leader.key()));
            let leads = |leader: &PlayerName| match leader.key() == own {
                true => PartyNews::YouLead,
                false => PartyNews::Leads(leader.clone()),
            };
            (missing_from(after, before).cloned().map(PartyNews::Left))
                .chain(missing_from(before, after).cloned().map(PartyNews::Joined))
                .chain(leader.map(leads))
                .collect()
        }
    }
}
