use bevy::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue, protocol::Notice, sheet::Sheet, skills::Experience,
};

use super::notices::Notify;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(train);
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
        commands.trigger(Notify { entity: train.entity, notice });
    }
    Ok(())
}
