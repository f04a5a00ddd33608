//! Moves the cover, makes the cut behind it, and reveals the destination.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Journey, Phase, Teleported, WarmPoint, protocol::TeleportClientMessage,
};

use super::{
    far_world::Targets,
    input_lock::InputLock,
    passage::Passage,
    presence::LocalTraveller,
    sets::TeleportClientSystems,
    status::TeleportStatus,
    transition::{CoverHold, Covered, Landing, Released, Revealed, Step, Transition},
    warming::is_warm,
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<CoverHold>().init_resource::<Transition>().add_systems(
        Update,
        (move_cover, signal_ready, cut_or_reveal, hold_input)
            .chain()
            .in_set(TeleportClientSystems::Advance),
    );
}

fn move_cover(
    mut commands: Commands,
    time: Res<Time<Real>>,
    status: Res<TeleportStatus>,
    (holds, targets): (Query<&CoverHold>, Targets),
    transition: ResMut<Transition>,
) {
    let transition = transition.into_inner();
    let hiding =
        transition.unrevealed().or(status.journey().filter(|it| it.wants_cover())).cloned();
    let for_hold = holds.iter().map(|hold| (Duration::ZERO, hold.fade_in)).max();
    if transition.passage.is_none() && transition.cover == 0.0 {
        transition.passage = hiding
            .as_ref()
            .and_then(|it| Passage::begin(it, targets.of(it)?, &transition.clear_gates));
    }
    // A far world that falls silent in the middle of a glide leaves the rest to the cover.
    let passage = transition.passage.as_ref().filter(|it| targets.can_show(&it.way.space));
    let attempt = passage.map(|passage| passage.attempt);
    let fades = |journey: &Journey| (journey.route().fade_out, journey.route().fade_in);
    let glides = hiding.as_ref().filter(|it| Some(it.attempt()) == attempt && for_hold.is_none());
    let covers = for_hold.or(hiding.as_ref().filter(|_| glides.is_none()).map(fades));

    if let Some((_, fade_in)) = covers.or(glides.map(fades)) {
        transition.fade_in = fade_in;
    }
    let towards = |share: f32, wanted: Option<(Duration, Duration)>| {
        let (direction, fade) = wanted.map_or((-1.0, transition.fade_in), |(fade, _)| (1.0, fade));
        let change = if fade.is_zero() { 1.0 } else { time.delta().div_duration_f32(fade) };
        match share + direction * change {
            // Rounding must not cost a frame at either end.
            share if share > 0.9999 => 1.0,
            share if share < 0.0001 => 0.0,
            share => share,
        }
    };
    let (cover, depth) =
        (towards(transition.cover, covers), towards(transition.glide(), glides.map(fades)));
    transition.cover = cover;
    if let Some(passage) = &mut transition.passage {
        passage.depth = depth;
    }
    transition.passage.take_if(|_| glides.is_none() && (depth == 0.0 || cover == 1.0));

    let is_hidden = if glides.is_some() { depth == 1.0 } else { cover == 1.0 && hiding.is_some() };
    transition.black_for = match transition.black_for {
        _ if !is_hidden => None,
        Some(so_far) => Some(so_far + time.delta()),
        None => {
            commands.trigger(Covered);
            Some(Duration::ZERO)
        }
    };
}

fn signal_ready(
    status: Res<TeleportStatus>,
    points: Query<&WarmPoint>,
    mut transition: ResMut<Transition>,
    mut client_messages: MessageWriter<TeleportClientMessage>,
) {
    if let Some(journey) = status.journey()
        && let Some(black_for) = transition.black_for
        && let Some(ready) =
            transition.handshake.poll(journey, black_for, is_warm(&points, journey))
    {
        client_messages.write(ready);
    }
}

/// One step a frame, so that the frames on both sides of the cut are hidden.
fn cut_or_reveal(
    mut commands: Commands,
    transition: ResMut<Transition>,
    status: Res<TeleportStatus>,
    points: Query<&WarmPoint>,
    traveller: Single<Entity, With<LocalTraveller>>,
    connection: Res<State<ClientState>>,
    mut client_messages: MessageWriter<TeleportClientMessage>,
) {
    let transition = transition.into_inner();
    let (is_black, black_for) = (transition.is_black(), transition.black_for.unwrap_or_default());
    let next_is_covering = status.journey().is_some_and(Journey::wants_cover);
    let Some(Landing { journey, step }) = &mut transition.landing else { return };
    match step {
        Step::Holding if is_black => {
            *step = Step::Cut;
            if let Some(passage) = &mut transition.passage {
                passage.is_through = true;
            }
            transition.shown_jumps = transition.server_jumps.unwrap_or_default();
            transition.shown_landing = Some(journey.arrival());
            transition.shown_space = journey.space().clone();
            if *connection == ClientState::Connected {
                let route = journey.route().id.clone();
                commands.trigger(Teleported::new(*traveller, route, journey.target().clone()));
            }
        }
        Step::Cut | Step::Revealed if next_is_covering => transition.landing = None,
        Step::Cut => {
            let is_warm = is_warm(&points, journey);
            if let Some(revealed) = transition.handshake.poll(journey, black_for, is_warm) {
                *step = Step::Revealed;
                client_messages.write(revealed);
                commands.trigger(Revealed);
            }
        }
        Step::Revealed if transition.cover == 0.0 && transition.passage.is_none() => {
            transition.landing = None
        }
        Step::Holding | Step::Revealed => (),
    }
}

#[derive(Component)]
#[require(InputLock)]
struct TeleportLock;

fn hold_input(
    mut commands: Commands,
    status: Res<TeleportStatus>,
    mut transition: ResMut<Transition>,
    lock: Option<Single<Entity, With<TeleportLock>>>,
) {
    let departing = status.journey().is_some_and(|journey| journey.phase() == Phase::Departing);
    transition.locked = departing || transition.is_arriving();
    match lock {
        None if transition.locked => _ = commands.spawn(TeleportLock),
        Some(lock) if !transition.locked => {
            commands.entity(*lock).despawn();
            commands.trigger(Released);
        }
        _ => (),
    }
}
