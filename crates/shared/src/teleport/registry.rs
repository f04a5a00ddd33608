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
    atlas::Atlas,
    crossing::WorldId,
    destination::{Destination, DestinationId, IconId, NetworkId},
    extras::AtlasExtras,
    request::TeleportRequest,
    requirement::Requirement,
    station::{Station, StationId},
};

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<Destination>()
        .init_resource::<Registry>()
        .add_systems(PreUpdate, finish_loads);
}

/// The [`Atlas`] in force: its assets, its station entities, and indexes by network and by place.
#[derive(Resource, Default)]
pub struct Registry {
    atlas: Arc<Atlas>,
    extras: Arc<AtlasExtras>,
    destinations: BTreeMap<DestinationId, Handle<Destination>>,
    stations: BTreeMap<StationId, usize>,
    index: Index,
    here: Option<WorldId>,
}

#[derive(Default)]
struct Index {
    /// Each with its name in lower case, which is the order of a menu.
    by_network: BTreeMap<NetworkId, BTreeSet<(String, DestinationId)>>,
    /// Each with the metre of its arrival's x.
    west_to_east: BTreeSet<(i32, DestinationId)>,
}

impl Index {
    fn of(atlas: &Atlas, extras: &AtlasExtras) -> Self {
        let mut index = Self::default();
        atlas.destinations.iter().for_each(|(id, place)| index.insert(id, place, extras));
        index
    }

    fn insert(&mut self, id: &DestinationId, place: &Destination, extras: &AtlasExtras) {
        for network in extras.networks_of(id, place) {
            let row = (place.name.to_lowercase(), id.clone());
            self.by_network.entry(network.clone()).or_default().insert(row);
        }
        self.west_to_east.insert((place.arrival.position.x as i32, id.clone()));
    }

    fn remove(&mut self, id: &DestinationId, place: &Destination) {
        let row = (place.name.to_lowercase(), id.clone());
        self.by_network.values_mut().for_each(|rows| _ = rows.remove(&row));
        self.west_to_east.remove(&(place.arrival.position.x as i32, id.clone()));
    }
}

impl Registry {
    /// Replaces the atlas. Journeys under way keep their arrival points, and stations that have
    /// not changed keep their entities. The extras stay as they are.
    pub fn install(world: &mut World, atlas: impl Into<Arc<Atlas>>) {
        let atlas = atlas.into();
        sync_stations(world, &atlas.stations);

        let kept = world.get_resource::<Self>().map(|old| (old.extras.clone(), old.here.clone()));
        let (extras, here) = kept.unwrap_or_default();
        let stations = atlas.stations.iter().map(|station| station.id.clone());
        let registry = Self {
            destinations: add_assets(world, &atlas),
            stations: stations.zip(0..).collect(),
            index: Index::of(&atlas, &extras),
            atlas,
            extras,
            here,
        };
        world.insert_resource(registry);
    }

    /// Replaces the fares, the scatter and the further networks.
    pub fn install_extras(world: &mut World, extras: impl Into<Arc<AtlasExtras>>) {
        let mut registry = world.resource_mut::<Self>();
        registry.extras = extras.into();
        registry.index = Index::of(&registry.atlas, &registry.extras);
    }

    /// Adds one destination, or replaces the one with its id. The others keep their handles.
    pub fn insert_destination(world: &mut World, id: DestinationId, destination: Destination) {
        Self::remove_destination(world, &id);
        let handle = world.resource_mut::<Assets<Destination>>().add(destination.clone());
        let registry = world.resource_mut::<Self>().into_inner();
        registry.index.insert(&id, &destination, &registry.extras);
        registry.destinations.insert(id.clone(), handle);
        Arc::make_mut(&mut registry.atlas).destinations.insert(id, destination);
    }

    /// Removes one destination, and returns it. A journey that is bound for it still arrives.
    pub fn remove_destination(world: &mut World, id: &DestinationId) -> Option<Destination> {
        world.resource::<Self>().destination(id)?;
        let registry = world.resource_mut::<Self>().into_inner();
        registry.destinations.remove(id);
        let removed = Arc::make_mut(&mut registry.atlas).destinations.remove(id);
        removed.inspect(|destination| registry.index.remove(id, destination))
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

    /// The extras in force.
    pub fn extras(&self) -> &Arc<AtlasExtras> {
        &self.extras
    }

    /// Says which world of a realm this is; `None` on a lone server.
    #[doc(hidden)]
    pub fn set_world(&mut self, here: Option<WorldId>) {
        self.here = here;
    }

    #[doc(hidden)]
    pub fn world(&self) -> Option<&WorldId> {
        self.here.as_ref()
    }

    /// The world that a destination lies in, if that is another than this one.
    #[doc(hidden)]
    pub fn crossing_to(&self, destination: &DestinationId) -> Option<&WorldId> {
        let here = self.here.as_ref()?;
        self.extras.world(destination).filter(|&world| world != here)
    }

    /// Whether a station stands at a destination, and in the same world.
    #[doc(hidden)]
    pub fn is_at(&self, station: &Station, destination: &DestinationId) -> bool {
        self.extras.stands_at(station, destination, &self.atlas)
            && self.crossing_to(destination).is_none()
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
        let rows = self.index.by_network.get(network).into_iter().flatten();
        rows.map(|(_, id)| (id, &self.atlas.destinations[id]))
    }

    /// The destinations whose arrival is within `radius` of a point on the map, whatever the height.
    pub fn destinations_near(
        &self,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = (&DestinationId, &Destination)> {
        let [west, east] = [point.x - radius, point.x + radius].map(|x| x as i32);
        let from_west = self.index.west_to_east.range((west, DestinationId::from_static(""))..);
        let strip = from_west.take_while(move |(x, _)| *x <= east);
        strip
            .map(|(_, id)| (id, &self.atlas.destinations[id]))
            .filter(move |(_, place)| place.arrival.position.xz().distance(point.xz()) <= radius)
    }

    /// What the destinations within `radius` of a bare point demand, each once. Add these to a plan, and
    /// the point is no way round a lock. Discovery is left out, and so are destinations that scatter.
    pub fn requirements_near(&self, point: Vec3, radius: f32) -> Vec<Requirement> {
        let near = self.destinations_near(point, radius);
        let fixed = near.filter(|(id, _)| self.extras.scatter(id).is_none());
        let mut seen = BTreeSet::new();
        fixed
            .flat_map(|(_, place)| &place.requirements)
            .filter(|it| !it.is_discovery() && seen.insert((&it.kind, &it.key, it.amount)))
            .cloned()
            .collect()
    }

    /// The fare for a request to a station, from there to the destination's arrival; `None` if it is free.
    pub fn fare(&self, request: &TeleportRequest) -> Option<Requirement> {
        let TeleportRequest::Station { station, destination } = request else { return None };
        let (station, destination) = (self.station(station)?, self.destination(destination)?);
        self.extras.fare(&station.network)?.between(station.position, destination.arrival.position)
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
