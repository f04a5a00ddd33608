//! Keeps the station menu's favourites in the preferences.

use bevy::prelude::*;
use farstep_shared::game::catalogue::Catalogue;

use super::frame::ViewSystems;
use crate::{game::preferences::Preferences, teleport::FavouriteDestinations};

pub(super) fn plugin(app: &mut App) {
    let saved = app.world().resource::<Preferences>().favourites.clone();
    app.insert_resource(FavouriteDestinations(saved)).add_systems(
        Update,
        (
            follow_renames.run_if(resource_changed::<Catalogue>),
            save.run_if(resource_changed::<FavouriteDestinations>),
        )
            .chain()
            .in_set(ViewSystems::Draw),
    );
}

fn follow_renames(catalogue: Res<Catalogue>, mut favourites: ResMut<FavouriteDestinations>) {
    let today = favourites.0.iter().map(|id| catalogue.former.destinations.today(id.clone()));
    let today = FavouriteDestinations(today.collect());
    favourites.set_if_neq(today);
}

fn save(favourites: Res<FavouriteDestinations>, preferences: ResMut<Preferences>) {
    preferences.map_unchanged(|it| &mut it.favourites).set_if_neq(favourites.0.clone());
}
