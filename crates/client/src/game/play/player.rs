//! The player's own character: finding it, hearing about it, and giving it orders.

mod prediction;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::{Afflictions, Body, Identity},
        chat::{Speech, Voice},
        name::PlayerName,
        protocol::{Notice, ServerMessage, orders::Order},
        sheet::Sheet,
        world::{Ground, find_path, find_path_to},
    },
    teleport::{Sequence, WarmPoint},
};
pub use prediction::Prediction;

use super::{frame::GameSystems, sight::Abroad};
use crate::teleport::{InputLocks, LocalTraveller, Orders, Transition};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CharacterReport>()
        .add_plugins(prediction::plugin)
        .add_observer(give_order)
        .add_observer(walk_to)
        .add_systems(OnExit(ClientState::Connected), forget)
        .add_systems(
            Update,
            (
                (read_messages, recognise_player).chain().in_set(GameSystems::Hear),
                follow_player.in_set(GameSystems::Predict).after(prediction::predict),
            ),
        );
    app.world_mut().spawn((Viewpoint, WarmPoint::new(Vec3::ZERO)));
}

/// The warm point that the camera looks at. It follows the player, and stays put with no player.
#[derive(Component)]
pub struct Viewpoint;

/// Asks for an order to be sent. It is dropped while input is locked, unless it is for other players
/// or asks for a gate.
#[derive(Event, Clone, Debug)]
pub struct GiveOrder(pub Order);

#[derive(Event)]
pub(super) struct OrderSent(pub Sequence, pub Order);

/// Finds a way to this point and orders the walk.
#[derive(Event, Clone, Copy, Debug)]
pub struct WalkTo {
    pub point: Vec2,
    /// Chooses between the floors of a model.
    pub height: Option<f32>,
}

impl WalkTo {
    pub fn any_floor(point: Vec2) -> Self {
        Self { point, height: None }
    }

    pub fn spot(spot: Vec3) -> Self {
        Self { point: spot.xz(), height: Some(spot.y) }
    }
}

/// The server has something for the message log.
#[derive(Event)]
pub struct Noticed(pub Notice);

/// Someone has spoken.
#[derive(Event)]
pub struct Heard(pub Voice, pub Speech);

/// What the server has said in private. It can come before the character is in sight.
#[derive(Resource, Default)]
pub struct CharacterReport {
    pub name: Option<PlayerName>,
    pub afflictions: Afflictions,
    sheet: Option<Sheet>,
}

fn forget(
    mut report: ResMut<CharacterReport>,
    mut server_messages: ResMut<Messages<ServerMessage>>,
) {
    *report = default();
    server_messages.clear();
}

fn read_messages(
    mut commands: Commands,
    time: Res<Time<Real>>,
    mut server_messages: MessageReader<ServerMessage>,
    mut report: ResMut<CharacterReport>,
) {
    report.afflictions.tick(time.delta());
    for message in server_messages.read().cloned() {
        match message {
            ServerMessage::Welcome(name) => report.name = Some(name),
            ServerMessage::Chat(voice, speech) => commands.trigger(Heard(voice, speech)),
            ServerMessage::Sheet(sheet) => report.sheet = Some(sheet),
            ServerMessage::MarkLimit(limit) => commands.insert_resource(limit),
            ServerMessage::Afflictions(afflictions) => report.afflictions = afflictions,
            ServerMessage::Notice(notice) => commands.trigger(Noticed(notice)),
            _ => (),
        }
    }
}

fn recognise_player(
    mut commands: Commands,
    mut report: ResMut<CharacterReport>,
    player: Option<Single<Entity, With<LocalTraveller>>>,
    characters: Query<(Entity, &Identity, &Body), Without<Abroad>>,
) {
    let is_mine = |identity: &Identity| matches!(identity, Identity::Player(name) if report.name.as_ref() == Some(name));
    let player = player.map(Single::into_inner).or_else(|| {
        let (entity, _, body) = characters.iter().find(|(_, identity, _)| is_mine(identity))?;
        Some(
            commands
                .entity(entity)
                .insert((LocalTraveller, Prediction::new(body), Transform::from(body.stance())))
                .id(),
        )
    });
    if let Some(player) = player
        && let Some(sheet) = report.sheet.take()
    {
        commands.entity(player).insert(sheet);
    }
}

fn follow_player(
    player: Single<&Transform, With<LocalTraveller>>,
    transition: Res<Transition>,
    mut viewpoint: Single<&mut WarmPoint, With<Viewpoint>>,
) {
    viewpoint.position = player.translation;
    viewpoint.space.clone_from(transition.space());
}

fn give_order(
    command: On<GiveOrder>,
    mut commands: Commands,
    locks: InputLocks,
    mut orders: Orders,
    mut prediction: Single<&mut Prediction>,
) {
    // Without its halt, a key that is held as a text field opens would walk the character on for ever.
    let passes_locks = matches!(command.0, Order::Social(_) | Order::OpenGate(_) | Order::Halt);
    if (passes_locks || !locks.any())
        && let Some(sequence) = orders.send(&command.0)
    {
        prediction.obey(sequence, &command.0);
        commands.trigger(OrderSent(sequence, command.0.clone()));
    }
}

fn walk_to(
    goal: On<WalkTo>,
    mut commands: Commands,
    ground: Res<Ground>,
    prediction: Single<&Prediction>,
) {
    let (from, WalkTo { point, height }) = (prediction.position(), goal.event());
    let path = match *height {
        Some(height) => find_path_to(&ground, from, Vec3::new(point.x, height, point.y)),
        None => find_path(&ground, from, *point),
    };
    commands.trigger(GiveOrder(Order::Walk(path)));
}
