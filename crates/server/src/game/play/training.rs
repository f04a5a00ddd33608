use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue, character::Health, fighting::full_health, protocol::Notice, sheet::Sheet,
    skills::Experience,
};

use super::{
    happenings::{Happened, Happening},
    notices::Notify,
    step::GameSystems,
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(train).add_systems(FixedUpdate, grow.in_set(GameSystems::Think));
}

/// Gives Magic experience.
#[derive(EntityEvent)]
pub struct Train {
    pub entity: Entity,
    pub experience: Experience,
}

fn train(
    train: On<Train>,
    mut commands: Commands,
    catalogue: Res<Catalogue>,
    mut sheets: Query<&mut Sheet>,
) -> Result {
    if let Some(level) = sheets.get_mut(train.entity)?.train(&catalogue.magic(), train.experience) {
        let notice = Notice::LevelReached(catalogue.magic(), level);
        commands.trigger(Happened::to(train.entity, Happening::Level));
        commands.trigger(Notify { entity: train.entity, notice });
    }
    Ok(())
}

/// A wound stays as deep as it was.
fn grow(catalogue: Res<Catalogue>, characters: Query<(&Sheet, &mut Health), Changed<Sheet>>) {
    for (sheet, mut health) in characters {
        let full = full_health(sheet.magic(&catalogue));
        let current = full.saturating_sub(health.full - health.current).max(1);
        let current = if health.is_dead() { 0 } else { current };
        health.set_if_neq(Health { current, full });
    }
}
