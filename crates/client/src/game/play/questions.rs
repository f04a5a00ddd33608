//! Asks the server who is online, or has it run a command, and pairs each reply with its question.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::game::{
    console::ConsoleLine,
    moderation::{OwnRole, Question, QuestionId},
    protocol::{
        ServerMessage,
        orders::{Order, Social},
    },
};

use super::{frame::GameSystems, player::GiveOrder};
use crate::game::session::{Crossed, Screen};

/// A backup of a large save takes a while.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Questions>()
        .init_resource::<OwnRole>()
        .add_systems(Update, hear.in_set(GameSystems::Hear))
        .add_systems(OnExit(Screen::Playing), give_up)
        .add_systems(OnEnter(Screen::Entering), |mut role: ResMut<OwnRole>| *role = default())
        .add_observer(|_: On<Crossed>, mut commands: Commands| commands.queue(give_up));
}

type Asker = Box<dyn FnOnce(&mut World, Option<ConsoleLine>) + Send + Sync>;

#[derive(Resource, Default)]
struct Questions {
    latest: QuestionId,
    /// Each with its deadline.
    open: BTreeMap<QuestionId, (Duration, Asker)>,
}

/// `then` gets `None` if no reply will come.
pub fn ask(
    world: &mut World,
    question: Question,
    then: impl FnOnce(&mut World, Option<ConsoleLine>) + Send + Sync + 'static,
) {
    let deadline = world.resource::<Time<Real>>().elapsed() + PATIENCE;
    let mut questions = world.resource_mut::<Questions>();
    let id = QuestionId(questions.latest.0.wrapping_add(1));
    questions.latest = id;
    questions.open.insert(id, (deadline, Box::new(then)));
    world.trigger(GiveOrder(Order::Social(Social::Ask(id, question))));
}

fn hear(
    mut commands: Commands,
    mut server_messages: MessageReader<ServerMessage>,
    time: Res<Time<Real>>,
    (mut questions, mut role): (ResMut<Questions>, ResMut<OwnRole>),
) {
    for message in server_messages.read() {
        match message {
            ServerMessage::Role(own) => *role = *own,
            ServerMessage::Reply(id, reply) => {
                if let (Some((_, asker)), reply) = (questions.open.remove(id), reply.clone()) {
                    commands.queue(|world: &mut World| asker(world, Some(reply)));
                }
            }
            _ => (),
        }
    }
    for (_, (_, asker)) in
        questions.open.extract_if(.., |_, (deadline, _)| *deadline <= time.elapsed())
    {
        commands.queue(|world: &mut World| asker(world, None));
    }
}

fn give_up(world: &mut World) {
    for (_, asker) in std::mem::take(&mut world.resource_mut::<Questions>().open).into_values() {
        asker(world, None);
    }
}
