//! Keeps sheets in step with the content's ids and with other characters' names.

use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::{Catalogue, Renames},
    content::SharedContent,
    inheritance::{former_ids, translate},
    sheet::Sheet,
};

use super::{admin_actions::AdminActions, step::GameSystems};

pub(super) fn plugin(app: &mut App) {
    let updates = (
        update_sheets.run_if(resource_changed::<Catalogue>),
        follow_names.run_if(resource_changed::<AdminActions>),
    );
    app.init_resource::<AdminActions>()
        .add_systems(FixedUpdate, updates.chain().in_set(GameSystems::Think));
}

pub fn up_to_date(
    sheet: Sheet,
    shared_content: &SharedContent,
    admin_actions: &AdminActions,
) -> Sheet {
    let sheet =
        translate(sheet, &shared_content.content().catalogue, &shared_content.content().atlas);
    Sheet { ignored: admin_actions.follow(&sheet.ignored), ..sheet }
}

/// A reload may take back a rename that the content `before` it had made.
fn update_sheets(
    (shared_content, admin_actions): (Res<SharedContent>, Res<AdminActions>),
    mut before: Local<Renames>,
    sheets: Query<&mut Sheet>,
) {
    for mut sheet in sheets {
        let noted = Sheet { formerly: former_ids(&sheet, &before), ..sheet.clone() };
        sheet.set_if_neq(up_to_date(noted, &shared_content, &admin_actions));
    }
    before.clone_from(&shared_content.content().catalogue.former);
}

fn follow_names(admin_actions: Res<AdminActions>, sheets: Query<&mut Sheet>) {
    for sheet in sheets {
        let ignored = admin_actions.follow(&sheet.ignored);
        sheet.map_unchanged(|it| &mut it.ignored).set_if_neq(ignored);
    }
}
