//! The second connection, which replicon does not use, over either backend.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_replicon::{bytes::Bytes, postcard_utils};
use farstep_shared::{
    game::{
        net::{Connection, Ending},
        secret::Binding,
    },
    teleport::link::Link,
};
use serde::Serialize;

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Line {
    connection: Option<&'static mut Connection>,
    link: Option<&'static mut Link>,
}

impl LineItem<'_, '_> {
    /// `None` until the handshake is done.
    pub fn binding(&self) -> Option<Binding> {
        match &self.connection {
            Some(connection) => connection.binding(),
            None => self.link.as_ref().map(|_| Binding::IN_PROCESS),
        }
    }

    pub fn send(&mut self, channel: usize, message: &impl Serialize) -> Result {
        let mut bytes = Vec::new();
        postcard_utils::to_extend_mut(message, &mut bytes)?;
        match (&mut self.connection, &self.link) {
            (Some(connection), _) => {
                connection.send(channel, &bytes);
                connection.flush();
            }
            (_, link) => link.iter().for_each(|link| link.post(channel, bytes.clone().into())),
        }
        Ok(())
    }

    /// The next message, which it leaves there.
    pub fn peek(&mut self) -> Result<Option<(usize, Bytes)>, Ending> {
        match (&mut self.connection, &mut self.link) {
            (Some(connection), _) => connection.peek(),
            (_, Some(link)) => {
                link.peek().map_err(|words| words.map_or(Ending::Lost, Ending::Said))
            }
            (None, None) => Ok(None),
        }
    }

    pub fn skip(&mut self) {
        self.connection.iter_mut().for_each(|connection| connection.skip());
        self.link.iter_mut().for_each(|link| link.skip());
    }
}
