use bevy::prelude::*;
use bevy_replicon::{
    bytes::Bytes, postcard_utils, prelude::*, shared::message::registry::RemoteMessageRegistry,
};
use farstep_shared::{
    game::{
        content::Content,
        net::Terms,
        protocol::{
            Heartbeat, Login, Look, ServerMessage, TurnBack,
            snapshot::{Changes, Walkers},
        },
    },
    teleport::protocol::{Report, TeleportClientMessage},
};
use serde::Serialize;

/// What every bot knows: the content, and which channel carries what.
pub struct Playbook {
    pub content: Content,
    /// Whether some trips lead to a fight with monsters.
    pub fights: bool,
    pub terms: Terms,
    pub(super) protocol: ProtocolHash,
    pub(super) login: Outlet<Login>,
    pub(super) heartbeat: Outlet<Heartbeat>,
    pub(super) turn_back: Outlet<TurnBack>,
    pub(super) look: Outlet<Look>,
    pub client_messages: Outlet<TeleportClientMessage>,
    pub reports: Option<usize>,
    pub server_messages: Option<usize>,
    pub(super) changes: Option<usize>,
    pub(super) walkers: Option<usize>,
}

impl Playbook {
    pub fn new(content: Content) -> Self {
        let mut app = protocol_app();
        app.finish();
        let channels = app.world().resource::<RemoteMessageRegistry>();
        Self {
            content,
            fights: true,
            terms: Terms::client(app.world().resource()),
            protocol: *app.world().resource(),
            login: Outlet::find(channels),
            heartbeat: Outlet::find(channels),
            turn_back: Outlet::find(channels),
            look: Outlet::find(channels),
            client_messages: Outlet::find(channels),
            reports: channels.server_message_channel::<Report>(),
            server_messages: channels.server_message_channel::<ServerMessage>(),
            changes: channels.server_message_channel::<Changes>(),
            walkers: channels.server_message_channel::<Walkers>(),
        }
    }
}

/// An `App` that knows the protocol, and is neither a server nor a client.
fn protocol_app() -> App {
    let mut app = App::new();
    app.add_plugins((
        farstep_shared::game::headless_engine(),
        RepliconSharedPlugin { auth_method: AuthMethod::Custom },
        farstep_shared::game::plugin,
    ));
    app
}

/// The channel for one kind of message to the server.
pub struct Outlet<M> {
    channel: usize,
    kind: std::marker::PhantomData<M>,
}

impl<M: Message + Serialize> Outlet<M> {
    fn find(channels: &RemoteMessageRegistry) -> Self {
        let channel = channels.client_message_channel::<M>();
        Self { channel: channel.expect("the protocol has this message"), kind: default() }
    }

    pub fn wrap(&self, message: &M) -> (usize, Bytes) {
        let mut bytes = Vec::new();
        postcard_utils::to_extend_mut(message, &mut bytes).expect("a `Vec` has room for it");
        (self.channel, bytes.into())
    }
}
