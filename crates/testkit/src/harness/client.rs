//! What the harness needs of a client.

use std::{path::PathBuf, sync::mpsc::Sender};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        address::ServerAddress,
        console::Printer,
        content::{Content, SharedContent},
        name::PlayerName,
        secret::Secret,
    },
    teleport::{OrderStamp, link::Link},
};
use serde_json::Value;

/// A kind of client: the real one in the client's tests, or a puppet in the server's.
pub trait ClientKind {
    /// Adds the client to an `App` that has an engine. Returns its console's input.
    fn build(app: &mut App, data: PathBuf, content: Content, printer: Printer) -> Sender<String>;

    /// Starts logging in over this link, to a server with this content. Returns the link's entity.
    fn connect(
        world: &mut World,
        link: Link,
        shared_content: SharedContent,
        name: PlayerName,
        claim: Option<Secret>,
    ) -> Entity;

    fn log_out(world: &mut World);

    /// The stamp for the client's next order.
    fn stamp(world: &mut World) -> OrderStamp;

    /// The reply to the console's `status`.
    fn status(world: &mut World) -> Value;

    /// Whether the player stands normally, with a clear view and free input.
    fn is_at_rest(world: &mut World) -> bool;

    /// Runs after each step, and panics if the player has seen a cut.
    fn watch(world: &mut World, name: &PlayerName);

    /// Connects whatever the client is dialling, if `dial` has an answer for those addresses.
    fn plug_in(
        world: &mut World,
        dial: impl FnMut(Entity, Vec<ServerAddress>) -> Option<(Link, SharedContent)>,
    );
}
