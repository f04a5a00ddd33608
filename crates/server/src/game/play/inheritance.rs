//! Keeps sheets in step with the content's ids and with other characters' names.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::Catalogue, inheritance::follow_renames, sheet::Sheet};

use super::{rulings::Rulings, step::GameSystems};

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_changed::<Catalogue>.or_eager(resource_changed::<Rulings>);
    app.init_resource::<Rulings>()
        .add_systems(FixedUpdate, update_sheets.run_if(is_due).in_set(GameSystems::Think));
}

pub(super) fn up_to_date(sheet: Sheet, catalogue: &Catalogue, rulings: &Rulings) -> Sheet {
    Sheet { ignored: rulings.follow(&sheet.ignored), ..follow_renames(sheet, catalogue) }
}

fn update_sheets(catalogue: Res<Catalogue>, rulings: Res<Rulings>, sheets: Query<&mut Sheet>) {
    for mut sheet in sheets {
        sheet.set_if_neq(up_to_date(sheet.clone(), &catalogue, &rulings));
    }
}
