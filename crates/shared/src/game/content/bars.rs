//! Reads the `bars` of a space or a zone.

use std::collections::BTreeSet;

use super::{
    demands::Demand,
    fields::{Table, Value},
};
use crate::{
    game::{spaces::Bars, text::suggest},
    teleport::RouteId,
};

pub(super) fn read(table: &Table) -> Option<Bars> {
    let bars = table.optional("bars")?.table()?;
    let [leaving, entering] = ["leaving", "entering"].map(|key| routes(&bars, key, &Bars::ROUTES));
    Some(Bars { leaving, entering })
}

pub(super) fn routes(table: &Table, key: &'static str, known: &[&str]) -> BTreeSet<RouteId> {
    let route = |value: Value| {
        value.demand(|| Demand::Words(known.iter().map(|&it| it.into()).collect()));
        value.demand(|| Demand::NoOtherWord);
        let word = value.string()?;
        if !known.contains(&word) {
            value.fault_with(format!("`{key}` takes no route `{word}`"), || {
                suggest(word, known.iter().copied())
            });
        }
        Some(word.into())
    };
    table.one_or_more(key).into_iter().filter_map(route).collect()
}
