//! A house that everyone shares, and under it a cellar of which each hero has a copy.

use bevy::prelude::*;
use bevy_farstep::prelude::*;
use bevy_replicon::prelude::*;

use crate::hero::Hero;

/// Each door's space, where it stands, and the destination that it leads to. The atlas has those.
pub const DOORS: [(&str, Vec3, &str); 4] = [
    ("", Vec3::new(-10.0, 0.0, -5.0), "house"),
    ("house", Vec3::new(-3.0, 0.0, -5.0), "camp"),
    ("house", Vec3::new(3.0, 0.0, -5.0), "cellar"),
    ("cellar", Vec3::new(0.0, 0.0, -5.0), "house"),
];

pub fn server(app: &mut App) {
    for (space, position, to) in DOORS {
        let (id, at) = (format!("{space} to {to}"), Arrival { position, facing: Facing(180.0) });
        app.world_mut()
            .spawn((Gate::new(id.into(), "Door", at, to.into()).in_space(space), Replicated));
    }
    app.add_observer(|add: On<Add, Hero>, mut commands: Commands| {
        let own = CopyId(add.entity.to_bits());
        commands.entity(add.entity).insert(Copies([("cellar".into(), own)].into()));
    });
}
