use bevy::prelude::*;
use farstep_shared::{
    game::{protocol::Notice, sheet::Sheet},
    teleport::Registry,
};

use crate::{game::play::notices::Notify, teleport::Discovered};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(remember);
}

fn remember(
    found: On<Discovered>,
    mut commands: Commands,
    mut sheets: Query<&mut Sheet>,
    registry: Res<Registry>,
) -> Result {
    let place =
        registry.destination(&found.destination).ok_or("no such place can be discovered")?;
    sheets.get_mut(found.entity)?.discovered.insert(found.destination.clone());
    commands
        .trigger(Notify { entity: found.entity, notice: Notice::Discovered(place.name.clone()) });
    Ok(())
}
