use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use bevy::{
    ecs::world::CommandQueue,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use super::{
    atlas::Atlas,
    destination::{Destination, DestinationId, IconId, NetworkId},
    station::{Station, StationId},
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Destination>()
        .init_resource::<Registry>()
        .add_systems(PreUpdate, finish_loads);
}

/// The [`Atlas`] in force: its assets, its station entities and an index by network.
#[derive(Resource, Default)]
pub struct Registry {
    atlas: Arc<Atlas>,
    destinations: BTreeMap<DestinationId, Handle<Destination>>,

    by_network: BTreeMap<NetworkId, Vec<DestinationId>>,
    stations: BTreeMap<StationId, usize>,
}

impl Registry {
    /// Replaces the atlas. Journeys under way keep their arrival points, and stations that have
    /// not changed keep their entities.
    pub fn install(world: &mut World, atlas: impl Into<Arc<Atlas>>) {
        let atlas = atlas.into();
        sync_stations(world, &atlas.stations);

        let mut by_network = BTreeMap::<_, Vec<_>>::new();
        for (id, destination) in &atlas.destinations {
            if let Some(network) = &destination.network {
                by_network.entry(network.clone()).or_default().push(id.clone());
            }
        }
        for ids in by_network.values_mut() {
            ids.sort_by_cached_key(|id| menu_rank(id, &atlas.destinations[id]));
        }

        let stations = atlas.stations.iter().map(|station| station.id.clone());
        let registry = Self {
            destinations: add_assets(world, &atlas),

            stations: stations.zip(0..).collect(),
            by_network,
            atlas,
        };
        world.insert_resource(registry);
    }

    /// Adds one destination, or replaces the one with its id. The others keep their handles.
    pub fn insert_destination(world: &mut World, id: DestinationId, destination: Destination) {
        Self::remove_destination(world, &id);
        let handle = world.resource_mut::<Assets<Destination>>().add(destination.clone());
        let registry = world.resource_mut::<Self>().into_inner();
        if let Some(network) = &destination.network {
            let ids = registry.by_network.entry(network.clone()).or_default();
            let rank = |id: &DestinationId| menu_rank(id, &registry.atlas.destinations[id]);
            let index = ids.partition_point(|other| rank(other) < menu_rank(&id, &destination));
            ids.insert(index, id.clone());
        }
        registry.destinations.insert(id.clone(), handle);
        Arc::make_mut(&mut registry.atlas).destinations.insert(id, destination);
    }

    /// Removes one destination, and returns it. A journey that is bound for it still arrives.
    pub fn remove_destination(world: &mut World, id: &DestinationId) -> Option<Destination> {
        world.resource::<Self>().destination(id)?;
        let registry = world.resource_mut::<Self>().into_inner();
        registry.destinations.remove(id);
        registry.by_network.values_mut().for_each(|ids| ids.retain(|other| other != id));
        Arc::make_mut(&mut registry.atlas).destinations.remove(id)
    }

    /// Runs `read` off the main thread and installs its atlas if it succeeds.
    ///
    /// `answer` is always called, in the same frame as the installation: with whatever else
    /// `read` returned, or with its error. A panic in `read` counts as an error.
    pub fn load<T: Send + 'static>(
        world: &mut World,
        read: impl FnOnce() -> Result<(Atlas, T), String> + Send + 'static,
        answer: impl FnOnce(&mut World, Result<T, String>) + Send + 'static,
    ) {
        let task = IoTaskPool::get().spawn(async move {
            let result = catch_unwind(AssertUnwindSafe(read))
                .unwrap_or_else(|_| Err("the content reader panicked".into()));
            let mut queue = CommandQueue::default();
            queue.push(move |world: &mut World| {
                let result = result.map(|(atlas, rest)| {
                    Self::install(world, atlas);
                    rest
                });
                answer(world, result);
            });
            queue
        });
        world.spawn(Loading(task));
    }

    /// The atlas in force.
    pub fn atlas(&self) -> &Arc<Atlas> {
        &self.atlas
    }

    /// The destination with this id.
    pub fn destination(&self, id: &DestinationId) -> Option<&Destination> {
        self.atlas.destinations.get(id)
    }

    /// The destination's handle in `Assets<Destination>`.
    pub fn destination_handle(&self, id: &DestinationId) -> Option<&Handle<Destination>> {
        self.destinations.get(id)
    }

    /// The network's emblem; an id of no picture if there is no such network.
    #[doc(hidden)]
    pub fn emblem(&self, id: &NetworkId) -> IconId {
        self.atlas.networks.get(id).map_or("".into(), |network| network.emblem.clone())
    }

    /// The station with this id.
    pub fn station(&self, id: &StationId) -> Option<&Station> {
        self.stations.get(id).map(|&index| &self.atlas.stations[index])
    }

    /// A network's destinations, sorted by name.
    pub fn destinations_of(
        &self,
        network: &NetworkId,
    ) -> impl Iterator<Item = (&DestinationId, &Destination)> {
        let ids = self.by_network.get(network).into_iter().flatten();
        ids.map(|id| (id, &self.atlas.destinations[id]))
    }
}

fn menu_rank(id: &DestinationId, destination: &Destination) -> (String, DestinationId) {
    (destination.name.to_lowercase(), id.clone())
}

#[derive(Component)]
pub(super) struct Loading(Task<CommandQueue>);

fn finish_loads(mut commands: Commands, loads: Query<(Entity, &mut Loading)>) {
    for (entity, mut load) in loads {
        if let Some(mut queue) = check_ready(&mut load.0) {
            commands.entity(entity).despawn();
            commands.append(&mut queue);
        }
    }
}

/// Blocks until every load has been read, so that a test's next step installs it.
pub(super) fn await_loads(loads: Query<&Loading>) {
    while !loads.iter().all(|load| load.0.is_finished()) {
        std::thread::yield_now();
    }
}

fn add_assets(world: &mut World, atlas: &Atlas) -> BTreeMap<DestinationId, Handle<Destination>> {
    let mut assets = world.resource_mut::<Assets<Destination>>();
    atlas.destinations.iter().map(|(id, place)| (id.clone(), assets.add(place.clone()))).collect()
}

fn sync_stations(world: &mut World, stations: &[Station]) {
    let mut missing: BTreeMap<_, _> =
        stations.iter().map(|station| (&station.id, station)).collect();
    let mut outdated = Vec::new();
    for (entity, station) in world.query::<(Entity, &Station)>().iter(world) {
        if missing.get(&station.id) == Some(&station) {
            missing.remove(&station.id);
        } else {
            outdated.push(entity);
        }
    }
    for entity in outdated {
        world.despawn(entity);
    }
    for station in missing.into_values() {
        world.spawn((station.clone(), Transform::from_translation(station.position)));
    }
}
