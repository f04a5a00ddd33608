use std::{
    collections::{BTreeMap, BTreeSet},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use bevy::{
    ecs::world::CommandQueue,
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};

use super::{
    arrival::GroundPlane,
    atlas::Atlas,
    crossing::WorldId,
    destination::{Destination, DestinationId, IconId, Network, NetworkId},
    price::Price,
    requirement::Requirement,
    space::{Location, Space},
    station::{Station, StationId},
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Destination>()
        .init_resource::<Registry>()
        .add_systems(PreUpdate, (follow_edits, finish_loads).chain());
}

/// The [`Atlas`] in force: its assets, its station entities, and indexes by network and by place.
#[derive(Resource, Default)]
pub struct Registry {
    atlas: Arc<Atlas>,
    /// What each atlas file has put into `atlas`.
    pub(super) files: BTreeMap<AssetId<Atlas>, Atlas>,
    handles: BTreeMap<DestinationId, Handle<Destination>>,
    stations: BTreeMap<StationId, usize>,
    index: Index,
    plane: GroundPlane,
    here: Option<WorldId>,
}

#[derive(Default)]
struct Index {
    /// Each network's destinations, by their names in lower case, which is the order of a menu.
    by_network: BTreeMap<NetworkId, BTreeSet<(String, DestinationId)>>,
    /// Every destination, by its arrival's x in whole metres.
    west_to_east: BTreeSet<(i32, DestinationId)>,
    with_lock_radius: BTreeSet<DestinationId>,
}

impl Index {
    fn insert(&mut self, id: &DestinationId, place: &Destination) {
        for network in &place.networks {
            let row = (place.name.to_lowercase(), id.clone());
            self.by_network.entry(network.clone()).or_default().insert(row);
        }
        self.west_to_east.insert((place.arrival.position.x as i32, id.clone()));
        self.with_lock_radius.extend(place.lock_radius.map(|_| id.clone()));
    }

    fn remove(&mut self, id: &DestinationId, place: &Destination) {
        let row = (place.name.to_lowercase(), id.clone());
        for rows in self.by_network.values_mut() {
            rows.remove(&row);
        }
        self.with_lock_radius.remove(id);
        self.west_to_east.remove(&(place.arrival.position.x as i32, id.clone()));
    }
}

impl Registry {
    /// Replaces all but what the [`AtlasFile`](super::AtlasFile)s hold. Journeys under way keep their
    /// arrival points, destinations keep their handles, and stations that have not changed keep their
    /// entities.
    pub fn install(world: &mut World, atlas: impl Into<Arc<Atlas>>) {
        let mut atlas = atlas.into();
        for file in world.get_resource_or_init::<Self>().files.values() {
            for clash in Arc::make_mut(&mut atlas).merge(file) {
                warn!("{clash}, and the atlas file's is used");
            }
        }
        Self::replace(world, atlas);
    }

    pub(super) fn replace(world: &mut World, atlas: Arc<Atlas>) {
        sync_stations(world, &atlas.stations);
        world.resource_scope(|world, registry: Mut<Self>| {
            let registry = registry.into_inner();
            registry.handles.retain(|id, _| atlas.destinations.contains_key(id));
            registry.index = Index::default();
            for (id, place) in &atlas.destinations {
                registry.index.insert(id, place);
                registry.sync_asset(world, id, place);
            }
            registry.stations = atlas.stations.iter().map(|it| it.id.clone()).zip(0..).collect();
            registry.atlas = atlas;
        });
    }

    fn sync_asset(&mut self, world: &mut World, id: &DestinationId, place: &Destination) {
        let mut assets = world.resource_mut::<Assets<Destination>>();
        let handle = self.handles.entry(id.clone()).or_insert_with(|| assets.add(place.clone()));
        if assets.get(&*handle) != Some(place) {
            // A strong handle's id is always valid.
            _ = assets.insert(&*handle, place.clone());
        }
    }

    /// Adds one destination, or replaces the one with its id.
    pub fn insert_destination(world: &mut World, id: DestinationId, destination: Destination) {
        world.resource_scope(|world, registry: Mut<Self>| {
            let registry = registry.into_inner();
            registry.sync_asset(world, &id, &destination);
            registry.set_destination(id, destination);
        });
    }

    fn set_destination(&mut self, id: DestinationId, destination: Destination) {
        if let Some(old) = self.atlas.destinations.get(&id) {
            self.index.remove(&id, old);
        }
        self.index.insert(&id, &destination);
        Arc::make_mut(&mut self.atlas).destinations.insert(id, destination);
    }

    /// Removes one destination, and returns it. A flight that is bound for it still arrives.
    pub fn remove_destination(world: &mut World, id: &DestinationId) -> Option<Destination> {
        world.resource::<Self>().destination(id)?;
        let registry = world.resource_mut::<Self>().into_inner();
        registry.handles.remove(id);
        let removed = Arc::make_mut(&mut registry.atlas).destinations.remove(id);
        removed.inspect(|destination| registry.index.remove(id, destination))
    }

    /// Adds one network, or replaces the one with its id.
    pub fn insert_network(world: &mut World, id: NetworkId, network: Network) {
        Arc::make_mut(&mut world.resource_mut::<Self>().atlas).networks.insert(id, network);
    }

    /// Says which plane is the ground. A 2D game calls this on its server, and clients are told.
    pub fn set_ground_plane(world: &mut World, plane: GroundPlane) {
        world.resource_mut::<Self>().plane = plane;
    }

    /// Says which of several worlds this server is, or this client is playing in.
    pub fn set_world(&mut self, here: Option<WorldId>) {
        self.here = here;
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

    /// The plane that characters walk on.
    pub fn ground_plane(&self) -> GroundPlane {
        self.plane
    }

    /// The world that this is; `None` on a lone server.
    pub fn world(&self) -> Option<&WorldId> {
        self.here.as_ref()
    }

    /// The world that a destination lies in, if that is another than this one.
    pub fn crossing_to(&self, destination: &DestinationId) -> Option<&WorldId> {
        let here = self.here.as_ref()?;
        self.destination(destination)?.world.as_ref().filter(|&world| world != here)
    }

    /// Whether a station stands at a destination, and in the same world.
    pub fn is_at(&self, station: &Station, destination: &DestinationId) -> bool {
        self.atlas.stands_at(station, destination) && self.crossing_to(destination).is_none()
    }

    /// Whether a character at this position is near enough to use a station.
    pub fn reaches(&self, station: &Station, space: &Space, position: Vec3) -> bool {
        let reach = self.atlas.networks.get(&station.network).map_or(Network::REACH, |it| it.reach);
        station.space.covers(space)
            && self.plane.offset(station.position, position).length() <= reach
    }

    /// The destination with this id.
    pub fn destination(&self, id: &DestinationId) -> Option<&Destination> {
        self.atlas.destinations.get(id)
    }

    /// The destination's handle in `Assets<Destination>`. Edit that asset on the server, and the registry
    /// and the clients follow.
    pub fn destination_handle(&self, id: &DestinationId) -> Option<&Handle<Destination>> {
        self.handles.get(id)
    }

    /// The network's emblem; [`IconId::NONE`] if there is no such network.
    pub fn emblem(&self, id: &NetworkId) -> IconId {
        self.atlas.networks.get(id).map_or(IconId::NONE, |network| network.emblem.clone())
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
        let rows = self.index.by_network.get(network).into_iter().flatten();
        rows.map(|(_, id)| (id, &self.atlas.destinations[id]))
    }

    /// The destinations whose arrival is within `radius` of a point on the map, whatever the height.
    pub fn destinations_near<'a>(
        &'a self,
        space: &Space,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = (&'a DestinationId, &'a Destination)> {
        let [west, east] = [point.x - radius, point.x + radius].map(|x| x as i32);
        let from_west = self.index.west_to_east.range((west, DestinationId::from_static(""))..);
        let strip = from_west.take_while(move |(x, _)| *x <= east);
        strip
            .map(|(_, id)| (id, &self.atlas.destinations[id]))
            .filter(move |(_, place)| place.space.covers(space))
            .filter(move |(_, place)| self.plane.distance(place.arrival.position, point) <= radius)
    }

    /// The destinations whose requirements hold at a bare point: each that has it within its own
    /// [`lock_radius`](Destination::lock_radius), or else within `radius`. Those that scatter are left out.
    pub fn locks_around<'a>(
        &'a self,
        point: &Location,
        radius: f32,
    ) -> impl Iterator<Item = (&'a DestinationId, &'a Destination)> {
        let usual = self.destinations_near(&point.space, point.position, radius);
        let own = self.index.with_lock_radius.iter().map(|id| (id, &self.atlas.destinations[id]));
        let own = own.filter(|(_, place)| {
            let distance = self.plane.distance(place.arrival.position, point.position);
            place.space.covers(&point.space) && place.lock_radius.is_some_and(|it| distance <= it)
        });
        let usual = usual.filter(|(_, place)| place.lock_radius.is_none());
        usual.chain(own).filter(|(_, place)| place.scatter.is_none())
    }

    /// What the [locks around](Self::locks_around) a bare point demand, each once. Add these to a plan, and
    /// the point is no way round a lock. Discovery is left out.
    pub fn requirements_near(&self, point: impl Into<Location>, radius: f32) -> Vec<Requirement> {
        let point = point.into();
        let mut seen = BTreeSet::new();
        self.locks_around(&point, radius)
            .flat_map(|(_, place)| &place.requirements)
            .filter(|it| !it.is_discovery() && seen.insert((&it.kind, &it.key, it.amount)))
            .cloned()
            .collect()
    }

    /// What a station charges for a trip to a destination. A trip to another level has no length.
    pub fn price_between(&self, station: &Station, destination: &Destination) -> Price {
        let fare = self.atlas.networks.get(&station.network).and_then(|it| it.fare.as_ref());
        let metres = self.plane.distance(station.position, destination.arrival.position);
        let metres = if station.space.id == destination.space.id { metres } else { 0.0 };
        fare.map(|fare| fare.for_distance(metres)).unwrap_or_default()
    }

    /// A station's fare to a destination, as a requirement to show; `None` if the trip is free.
    pub fn fare_between(
        &self,
        station: &Station,
        destination: &Destination,
    ) -> Option<Requirement> {
        self.price_between(station, destination).parts().next()
    }
}

fn follow_edits(
    mut events: MessageReader<AssetEvent<Destination>>,
    assets: Res<Assets<Destination>>,
    mut registry: ResMut<Registry>,
) {
    if events.read().filter(|it| matches!(it, AssetEvent::Modified { .. })).count() == 0 {
        return;
    }
    let edits = registry.handles.iter().filter_map(|(id, handle)| {
        let edited = assets.get(handle).filter(|&it| Some(it) != registry.destination(id))?;
        Some((id.clone(), edited.clone()))
    });
    for (id, edited) in edits.collect::<Vec<_>>() {
        registry.set_destination(id, edited);
    }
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
        let at = Transform::from_translation(station.position);
        world.spawn((station.clone(), station.space.clone(), at));
    }
}
