//! Keeps sheets in step with the content's ids and with other characters' names.

use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Catalogue, Renames},
    content::Shelf,
    inheritance::{former_ids, translate},
    sheet::Sheet,
};

use super::{rulings::Rulings, step::GameSystems};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_changed::<Catalogue>.or_eager(resource_changed::<Rulings>);
    app.init_resource::<Rulings>()
        .add_systems(FixedUpdate, update_sheets.run_if(is_due).in_set(GameSystems::Think));
}

pub(super) fn up_to_date(sheet: Sheet, shelf: &Shelf, rulings: &Rulings) -> Sheet {
    let sheet = translate(sheet, &shelf.content().catalogue, &shelf.content().atlas);
    Sheet { ignored: rulings.follow(&sheet.ignored), ..sheet }
}

/// A reload may take back a rename that the content `before` it had made.
fn update_sheets(
    (shelf, rulings): (Res<Shelf>, Res<Rulings>),
    mut before: Local<Renames>,
    sheets: Query<&mut Sheet>,
) {
    for mut sheet in sheets {
        let noted = Sheet { formerly: former_ids(&sheet, &before), ..sheet.clone() };
        sheet.set_if_neq(up_to_date(noted, &shelf, &rulings));
    }
    before.clone_from(&shelf.content().catalogue.former);
}
