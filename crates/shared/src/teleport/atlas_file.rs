//! Atlases that come through the `AssetServer`.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{
    asset::{
        AssetLoadFailedEvent, AssetLoader, AssetTrackingSystems, LoadContext, ParseAssetPathError,
        ReadAssetBytesError, io::Reader,
    },
    prelude::*,
};
use ron::extensions::Extensions;
use serde::Deserialize;
use serde_with::rust::maps_duplicate_key_is_error;
use thiserror::Error;

use super::{
    atlas::{Atlas, AtlasFault},
    destination::{Destination, DestinationId, IconId, Network, NetworkId},
    registry::Registry,
    station::Station,
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Atlas>()
        .register_asset_loader(AtlasLoader)
        .register_type::<AtlasFile>()
        .add_systems(PreUpdate, (report_failures, install_changes).after(AssetTrackingSystems));
}

/// Adds an [`Atlas`] to the [`Registry`] for as long as this component exists, and follows its changes.
/// Spawn any number on the server.
///
/// Once all have loaded, they are checked together. [`AtlasesInstalled`] or [`AtlasRejected`] follows.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
pub struct AtlasFile(pub Handle<Atlas>);

/// The registry has taken up a change to the [`AtlasFile`]s.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AtlasesInstalled;

/// A change to the [`AtlasFile`]s is faulty, and the registry stays as it was. Each fault is logged too.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct AtlasRejected {
    /// What is wrong.
    pub faults: Vec<AtlasFault>,
}

#[derive(TypePath)]
struct AtlasLoader;

/// An [`Atlas`] as it is written, with a path for each icon.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Atlas")]
struct AtlasSource {
    #[serde(with = "maps_duplicate_key_is_error")]
    destinations: BTreeMap<DestinationId, Destination>,
    #[serde(with = "maps_duplicate_key_is_error")]
    networks: BTreeMap<NetworkId, Network>,
    stations: Vec<Station>,
    #[serde(with = "maps_duplicate_key_is_error")]
    icons: BTreeMap<IconId, String>,
}

#[derive(Debug, Error)]
enum LoadError {
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error(transparent)]
    Syntax(#[from] ron::error::SpannedError),
    #[error("an icon's path is malformed: {0}")]
    IconPath(#[from] ParseAssetPathError),
    #[error("an icon cannot be read: {0}")]
    Icon(#[from] ReadAssetBytesError),
}

impl AssetLoader for AtlasLoader {
    type Asset = Atlas;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Atlas, LoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let AtlasSource { destinations, networks, stations, icons: paths } =
            ron::Options::default()
                .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES)
                .from_bytes(text)?;
        let mut icons = BTreeMap::new();
        for (id, path) in paths {
            let path = context.path().resolve_embed_str(&path)?;
            icons.insert(id, context.read_asset_bytes(path).await?);
        }
        Ok(Atlas { destinations, networks, stations, icons })
    }

    fn extensions(&self) -> &[&str] {
        &["atlas.ron"]
    }
}

/// The asset server has logged these already.
fn report_failures(
    mut commands: Commands,
    mut failures: MessageReader<AssetLoadFailedEvent<Atlas>>,
) {
    for failure in failures.read() {
        let fault = AtlasFault::Unreadable(failure.error.to_string());
        commands.trigger(AtlasRejected { faults: vec![fault] });
    }
}

/// Whether any [`AtlasFile`] has yet to load or to fail.
pub(super) fn is_loading(files: Query<&AtlasFile>, server: Res<AssetServer>) -> bool {
    files.iter().any(|file| server.load_state(&file.0).is_loading())
}

fn install_changes(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<Atlas>>,
    files: Query<&AtlasFile>,
    (atlases, server, registry): (Res<Assets<Atlas>>, Res<AssetServer>, Res<Registry>),
    (mut seen, mut is_stale): (Local<BTreeSet<AssetId<Atlas>>>, Local<bool>),
) {
    let loaded: BTreeSet<_> =
        files.iter().map(|file| file.0.id()).filter(|&id| atlases.contains(id)).collect();
    let is_incomplete = files.iter().any(|file| !atlases.contains(&file.0));
    *is_stale |= events.read().filter(|it| matches!(it, AssetEvent::Modified { .. })).count() > 0;
    if !(*is_stale || *seen != loaded) || is_incomplete || is_loading(files, server) {
        return;
    }
    (*seen, *is_stale) = (loaded, false);

    let wanted: BTreeMap<_, _> =
        seen.iter().filter_map(|&id| Some((id, atlases.get(id)?.clone()))).collect();
    match combine(registry.atlas(), &registry.files, &wanted) {
        Ok(atlas) => commands.queue(move |world: &mut World| {
            world.resource_mut::<Registry>().files = wanted;
            Registry::replace(world, atlas.into());
            world.trigger(AtlasesInstalled);
        }),
        Err(faults) => {
            for fault in &faults {
                error!("the atlas files are not installed: {fault}");
            }
            commands.trigger(AtlasRejected { faults });
        }
    }
}

/// Swaps only the files that have changed, so that edits to the others' destinations last.
fn combine(
    current: &Atlas,
    old: &BTreeMap<AssetId<Atlas>, Atlas>,
    new: &BTreeMap<AssetId<Atlas>, Atlas>,
) -> Result<Atlas, Vec<AtlasFault>> {
    let mut together = Atlas::default();
    let mut faults: Vec<_> = new.values().flat_map(|file| together.merge(file)).collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let mut whole = current.clone();
    for (_, gone) in old.iter().filter(|(id, file)| new.get(id) != Some(file)) {
        whole.subtract(gone);
    }
    for (_, changed) in new.iter().filter(|(id, file)| old.get(id) != Some(file)) {
        faults.extend(whole.merge(changed));
    }
    // A file that has gone may have shared a network or an icon with one that stays.
    whole.fill_in(&together);
    faults.extend(new.values().flat_map(|file| file.faults(&whole)));
    if faults.is_empty() { Ok(whole) } else { Err(faults) }
}
