//! Messages as bytes, with no I/O.
//!
//! ```text
//! datagram   session / 4 | channel | 0 | message              an unreliable channel
//! copy       session / 4 | channel | n | message              of a lane's nth message
//! lane       0x54 | session | channel + 1 | frame, frame…     a reliable one, on a one-way stream
//! farewell   0x54 | session | 0 | words
//! frame      length | message
//! ```
//!
//! Numbers are QUIC's variable-length integers. All before the channel is WebTransport's own.

use std::num::NonZeroU64;

use bytes::{Buf, Bytes, BytesMut};
use web_transport_proto::VarInt;

use super::ending::Breach;

/// A message, with replicon's number for its channel.
pub type Parcel = (usize, Bytes);

/// The number of the stream that asked for the session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SessionId(pub u64);

/// What a one-way stream carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Farewell,
    Channel(usize),
}

impl Lane {
    pub(super) fn number(self) -> u64 {
        match self {
            Self::Farewell => 0,
            Self::Channel(channel) => channel as u64 + 1,
        }
    }

    pub(super) fn numbered(number: u64) -> Self {
        number.checked_sub(1).map_or(Self::Farewell, |number| Self::Channel(channel(number)))
    }
}

fn channel(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// Some numbers, and then some bytes.
pub fn encode(numbers: &[u64], rest: &[u8]) -> Bytes {
    let mut bytes = Vec::with_capacity(numbers.len() * VarInt::MAX_SIZE + rest.len());
    for &number in numbers {
        VarInt::from_u64(number).unwrap_or(VarInt::MAX).encode(&mut bytes);
    }
    bytes.extend_from_slice(rest);
    // With room to spare, it would take a second allocation.
    bytes.into_boxed_slice().into()
}

/// A message's place in its lane, from 1.
pub type Ordinal = NonZeroU64;

/// With an ordinal, it is a copy.
pub fn datagram(
    session: SessionId,
    channel: usize,
    ordinal: Option<Ordinal>,
    message: &[u8],
) -> Bytes {
    encode(&[session.0 / 4, channel as u64, ordinal.map_or(0, Ordinal::get)], message)
}

pub fn read_datagram(
    session: SessionId,
    mut datagram: &[u8],
) -> Result<(Parcel, Option<Ordinal>), Breach> {
    let mut number = || VarInt::decode(&mut datagram).ok().map(VarInt::into_inner);
    match (number(), number(), number()) {
        // Its own bytes, or each message would keep alive the whole packet that it came in.
        (Some(quarter), Some(number), Some(ordinal)) if quarter == session.0 / 4 => {
            Ok(((channel(number), Bytes::copy_from_slice(datagram)), Ordinal::new(ordinal)))
        }
        _ => Err(Breach::Nonsense),
    }
}

pub fn frame(message: &[u8]) -> Bytes {
    encode(&[message.len() as u64], message)
}

/// Cuts a lane into messages. It holds only bytes that have come, whatever length they claim.
pub struct Deframer {
    held: BytesMut,
    largest: usize,
}

impl Deframer {
    pub fn new(largest: usize) -> Self {
        Self { held: BytesMut::new(), largest }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.held.extend_from_slice(bytes);
    }

    /// The next message, once all of it has come.
    pub fn pop(&mut self) -> Result<Option<Bytes>, Breach> {
        let mut rest = &self.held[..];
        let Ok(length) = VarInt::decode(&mut rest) else { return Ok(None) };
        let length = usize::try_from(length.into_inner()).ok();
        let length = length.filter(|&length| length <= self.largest).ok_or(Breach::Oversized)?;
        let Some(message) = rest.get(..length).map(Bytes::copy_from_slice) else { return Ok(None) };
        self.held.advance(self.held.len() - rest.len() + length);
        Ok(Some(message))
    }
}
