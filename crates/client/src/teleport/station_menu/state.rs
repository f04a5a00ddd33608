//! The menu's whole state, and what changes it.

use bevy::prelude::*;
use farstep_shared::teleport::{
    DestinationId, IconId, Location, Refusal, Registry, Requirement, Station, StationId,
    TeleportRequest, WarmPoint,
};

use super::favourites::FavouriteDestinations;
use crate::teleport::{
    phrase::Phrase, presence::LocalTraveller, status::TeleportStatus, transition::Transition,
    wording::TeleportWording,
};

/// Opens a station's menu. It closes again at once if the player is out of reach.
#[derive(Event, Clone, Debug)]
pub struct OpenStationMenu(pub StationId);

/// Keep this set to what you expect the server to refuse a station for, such as combat. It
/// disables Yes and explains why. It is only advice: the server checks for itself.
#[derive(Resource, Default, PartialEq)]
pub struct TravelAdvice(pub Option<Refusal>);

/// The station menu's state.
#[derive(Resource, Default)]
pub struct StationMenu(pub(super) Option<Visit>);

impl StationMenu {
    /// Whether it is open, and so has the arrow keys, Enter, Esc and the gamepad.
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

/// The state of the open menu, which starts afresh each time that the menu opens.
#[derive(PartialEq)]
pub(super) struct Visit {
    pub station: StationId,
    pub rows: Vec<Row>,
    pub selected: Option<DestinationId>,
    /// The answer that Enter would give, while the dialog is up.
    pub asking: Option<Answer>,
}

impl Visit {
    pub fn selection(&self) -> Option<&Row> {
        self.rows.iter().find(|row| Some(&row.id) == self.selected.as_ref())
    }

    /// Moves the selection down the list, passing over the row where the player stands.
    pub fn step(&mut self, by: isize) {
        let rows: Vec<_> = self.rows.iter().filter(|row| !row.is_here).map(|row| &row.id).collect();
        let last = rows.len().saturating_sub(1);
        let index = match rows.iter().position(|&id| Some(id) == self.selected.as_ref()) {
            Some(index) => index.saturating_add_signed(by).min(last),
            None if by > 0 => 0,
            None => last,
        };
        self.selected = rows.get(index).map(|&id| id.clone());
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Row {
    pub id: DestinationId,
    name: String,
    pub icon: IconId,
    /// Where the trip lands; `None` for a destination that scatters.
    pub arrival: Option<Location>,
    pub is_here: bool,
    pub is_favourite: bool,
    pub requirements: Vec<(Requirement, bool)>,
    /// The fare, and whether the player can afford it. A row that is too dear can still be chosen.
    pub fare: Option<(Requirement, bool)>,
}

impl Row {
    pub fn is_open(&self) -> bool {
        !self.is_here && self.requirements.iter().all(|(_, met)| *met)
    }

    pub fn name(&self, wording: &TeleportWording) -> String {
        wording.say(Phrase::DestinationName(&self.id, &self.name))
    }

    /// The destination's discovery requirement, if that is unmet.
    pub fn undiscovered(&self) -> Option<&Requirement> {
        self.requirements.iter().find(|(it, met)| it.is_discovery() && !met).map(|(it, _)| it)
    }
}

/// Whether the player last used a gamepad, and not the keyboard or the mouse.
#[derive(Resource, Default, PartialEq)]
pub(super) struct GamepadInUse(pub bool);

#[derive(Event)]
pub(super) struct Choose(pub DestinationId);

#[derive(Event, Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Yes,
    No,
}

pub(super) fn open(open: On<OpenStationMenu>, mut menu: ResMut<StationMenu>) {
    menu.0 =
        Some(Visit { station: open.0.clone(), rows: Vec::new(), selected: None, asking: None });
}

pub(super) fn choose(choose: On<Choose>, mut menu: ResMut<StationMenu>) {
    if let Some(visit) = &mut menu.0 {
        visit.selected = Some(choose.0.clone());
        visit.asking = visit.selection().is_some_and(Row::is_open).then_some(Answer::Yes);
    }
}

pub(super) fn answer(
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
pub(super) fn refresh(
    world: &mut World,
    travellers: &mut QueryState<(Entity, &Transform), With<LocalTraveller>>,
) {
    let Some(visit) = &world.resource::<StationMenu>().0 else { return };
    let traveller = travellers.single(world).ok();
    let registry = world.resource::<Registry>();
    let station = registry.station(&visit.station);
    let transition = world.resource::<Transition>();
    let busy = is_teleporting(world.resource(), transition);
    let present = station.zip(traveller).filter(|(station, (_, at))| {
        registry.reaches(station, transition.space(), at.translation) && !busy
    });
    let Some((station, player)) = present.map(|(station, (player, _))| (station.clone(), player))
    else {
        return world.resource_mut::<StationMenu>().0 = None;
    };

    let mut rows = rows_of(&station, world.resource(), world.resource());
    for (requirement, met) in
        rows.iter_mut().flat_map(|row| row.requirements.iter_mut().chain(&mut row.fare))
    {
        *met = requirement.is_met(world, player);
    }
    // The undiscovered go last, since their place among the others would hint at their names.
    rows.sort_by_key(|row| (row.undiscovered().is_some(), !row.is_favourite));
    let has_gamepad = world.resource::<GamepadInUse>().0;
    let mut menu = world.resource_mut::<StationMenu>();
    if menu.0.as_ref().is_some_and(|visit| visit.rows != rows)
        && let Some(visit) = &mut menu.0
    {
        let has_just_opened = std::mem::replace(&mut visit.rows, rows).is_empty();
        // A gamepad has no pointer, so its player starts with a row selected.
        if has_just_opened && has_gamepad {
            visit.step(1);
        }
        visit.asking = visit.asking.filter(|_| visit.selection().is_some_and(Row::is_open));
    }
}

pub(super) fn is_teleporting(status: &TeleportStatus, transition: &Transition) -> bool {
    status.is_under_way() || transition.is_arriving()
}

fn rows_of(station: &Station, registry: &Registry, favourites: &FavouriteDestinations) -> Vec<Row> {
    registry
        .destinations_of(&station.network)
        .map(|(id, destination)| Row {
            id: id.clone(),
            name: destination.name.clone(),
            icon: destination.icon.clone(),
            arrival: destination.scatter.is_none().then(|| destination.location()),
            is_here: registry.is_at(station, id),
            is_favourite: favourites.0.contains(id),
            fare: registry.fare_between(station, destination).map(|price| (price, false)),
            requirements: destination
                .requirements
                .iter()
                .map(|wanted| (wanted.clone(), false))
                .collect(),
        })
        .collect()
}

#[derive(Component)]
pub(super) struct WarmedAhead;

/// Warms the destination while the dialog is up, and after Yes until the journey has a warm point of its own.
pub(super) fn warm_ahead(
    mut commands: Commands,
    menu: Res<StationMenu>,
    status: Res<TeleportStatus>,
    transition: Res<Transition>,
    point: Option<Single<(Entity, &mut WarmPoint), With<WarmedAhead>>>,
) {
    let asked = menu.0.as_ref().filter(|visit| visit.asking.is_some()).and_then(Visit::selection);
    let arrival = asked.and_then(|row| row.arrival.as_ref());
    let arrival =
        arrival.and_then(|at| Some(at.stance().in_space(transition.own_copy(&at.space)?)));
    match (arrival, point) {
        (Some(arrival), Some(mut point)) => point.1.move_to(arrival),
        (Some(arrival), None) => _ = commands.spawn((WarmedAhead, WarmPoint::new(arrival))),
        (None, Some(point)) if !status.awaits_answer() => commands.entity(point.0).despawn(),
        (None, _) => (),
    }
}
