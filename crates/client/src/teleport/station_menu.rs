//! Using a station: its prompt, its menu and the confirm dialog.
//!
//! [`StationMenu`] is the whole state. The other files draw it and feed it keys.

mod dialog;
mod keys;
mod list;
mod prompt;

use bevy::prelude::*;
use farstep_shared::teleport::{
    DestinationId, IconId, Refusal, Registry, Requirement, Station, StationId, TeleportRequest,
    WarmPoint,
};

pub use prompt::{StationExamined, StationPrompt};

use super::{LocalTraveller, TeleportClientSystems, TeleportStatus, Transition, widget};

/// A destination this near its station is where the player stands already.
const SAME_PLACE: f32 = 10.0;

/// The station prompt, menu and confirm dialog, by mouse and keyboard.
pub struct StationMenuPlugin;

impl Plugin for StationMenuPlugin {
    fn build(&self, app: &mut App) {
        widget::require(app);
        app.init_resource::<StationMenu>()
            .init_resource::<TravelAdvice>()
            .add_observer(open)
            .add_observer(choose)
            .add_observer(answer)
            .add_observer(prompt::build)
            .add_systems(
                Update,
                (
                    keys::read.in_set(TeleportClientSystems::Input),
                    (
                        refresh,
                        warm_ahead,
                        list::draw,
                        list::mark_selection,
                        list::hide_idle_scrollbar,
                        dialog::draw,
                        prompt::show,
                    )
                        .chain()
                        .in_set(TeleportClientSystems::Draw),
                ),
            );
    }
}

/// Opens a station's menu. It closes again at once if the player is out of reach.
#[derive(Event, Clone, Debug)]
pub struct OpenStationMenu(pub StationId);

/// Keep this set to what you expect the server to refuse a station for, such as combat. It
/// disables Yes and explains why. It is only advice: the server checks for itself.
#[derive(Resource, Default, PartialEq)]
pub struct TravelAdvice(pub Option<Refusal>);

/// The station menu's state.
#[derive(Resource, Default)]
pub struct StationMenu(Option<Visit>);

impl StationMenu {
    /// Whether it is open, and so has the arrow keys, Enter and Esc.
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

/// One opening of the menu. Nothing carries over to the next.
#[derive(PartialEq)]
struct Visit {
    station: StationId,
    rows: Vec<Row>,
    selected: Option<DestinationId>,
    /// The answer that Enter would give, while the dialog is up.
    asking: Option<Answer>,
}

impl Visit {
    fn selection(&self) -> Option<&Row> {
        self.rows.iter().find(|row| Some(&row.id) == self.selected.as_ref())
    }
}

#[derive(Clone, PartialEq)]
struct Row {
    id: DestinationId,
    name: String,
    icon: IconId,
    arrival: Vec3,
    is_here: bool,
    requirements: Vec<(Requirement, bool)>,
}

impl Row {
    fn is_open(&self) -> bool {
        !self.is_here && self.requirements.iter().all(|(_, met)| *met)
    }
}

#[derive(Event)]
struct Choose(DestinationId);

#[derive(Event, Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
}

fn open(open: On<OpenStationMenu>, mut menu: ResMut<StationMenu>) {
    menu.0 =
        Some(Visit { station: open.0.clone(), rows: Vec::new(), selected: None, asking: None });
}

fn choose(choose: On<Choose>, mut menu: ResMut<StationMenu>) {
    if let Some(visit) = &mut menu.0 {
        visit.selected = Some(choose.0.clone());
        visit.asking = visit.selection().is_some_and(Row::is_open).then_some(Answer::Yes);
    }
}

fn answer(
    answer: On<Answer>,
    mut commands: Commands,
    mut menu: ResMut<StationMenu>,
    advice: Res<TravelAdvice>,
) {
    let Some(visit) = menu.0.as_mut().filter(|visit| visit.asking.is_some()) else { return };
    match (*answer, visit.selected.clone()) {
        (Answer::Yes, _) if advice.0.is_some() => (),
        (Answer::Yes, Some(destination)) => {
            commands
                .trigger(TeleportRequest::Station { station: visit.station.clone(), destination });
            menu.0 = None;
        }
        _ => visit.asking = None,
    }
}

/// Closes the menu if it no longer applies, and otherwise reads its rows again: items, levels and
/// the server's content can all change while it is open.
fn refresh(
    world: &mut World,
    travellers: &mut QueryState<(Entity, &Transform), With<LocalTraveller>>,
) {
    let Some(visit) = &world.resource::<StationMenu>().0 else { return };
    let traveller = travellers.single(world).ok();
    let station = world.resource::<Registry>().station(&visit.station);
    let busy = is_teleporting(world.resource(), world.resource());
    let present = station
        .zip(traveller)
        .filter(|(station, (_, at))| station.reaches(at.translation) && !busy);
    let Some((station, player)) = present.map(|(station, (player, _))| (station.clone(), player))
    else {
        return world.resource_mut::<StationMenu>().0 = None;
    };

    let mut rows = rows_of(&station, world.resource());
    for (requirement, met) in rows.iter_mut().flat_map(|row| &mut row.requirements) {
        *met = requirement.is_met(world, player);
    }
    let mut menu = world.resource_mut::<StationMenu>();
    if menu.0.as_ref().is_some_and(|visit| visit.rows != rows)
        && let Some(visit) = &mut menu.0
    {
        visit.rows = rows;
        visit.asking = visit.asking.filter(|_| visit.selection().is_some_and(Row::is_open));
    }
}

fn is_teleporting(status: &TeleportStatus, transition: &Transition) -> bool {
    status.is_under_way() || transition.is_arriving()
}

fn rows_of(station: &Station, registry: &Registry) -> Vec<Row> {
    let distance = |position: Vec3| position.distance(station.position);
    let positions = registry
        .destinations_of(&station.network)
        .map(|(_, destination)| destination.arrival.position);
    let nearest = positions.map(distance).fold(SAME_PLACE, f32::min);
    registry
        .destinations_of(&station.network)
        .map(|(id, destination)| Row {
            id: id.clone(),
            name: destination.name.clone(),
            icon: destination.icon.clone(),
            arrival: destination.arrival.position,
            is_here: distance(destination.arrival.position) <= nearest,
            requirements: destination
                .requirements
                .iter()
                .map(|wanted| (wanted.clone(), false))
                .collect(),
        })
        .collect()
}

#[derive(Component)]
struct WarmedAhead;

/// Warming starts with the dialog, and lasts past Yes until the journey's own point takes over.
fn warm_ahead(
    mut commands: Commands,
    menu: Res<StationMenu>,
    status: Res<TeleportStatus>,
    point: Option<Single<(Entity, &mut WarmPoint), With<WarmedAhead>>>,
) {
    let asked = menu.0.as_ref().filter(|visit| visit.asking.is_some()).and_then(Visit::selection);
    match (asked, point) {
        (Some(row), Some(mut point)) => point.1.position = row.arrival,
        (Some(row), None) => _ = commands.spawn((WarmedAhead, WarmPoint::new(row.arrival))),
        (None, Some(point)) if !status.awaits_answer() => commands.entity(point.0).despawn(),
        (None, _) => (),
    }
}
