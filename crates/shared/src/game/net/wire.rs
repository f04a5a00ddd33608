//! Messages as bytes, with no I/O.
//!
//! ```text
//! datagram   session / 4 | channel | 0 | message              an unreliable channel
//! copy       session / 4 | channel | n | message              of a lane's nth message
//! lane       0x54 | session | channel + 1 | frame, frame…     a reliable one, on a one-way stream
//! farewell   0x54 | session | 0 | words
//! frame      length | message
//! bundle     channel | frame, channel | frame…                one binary message of a WebSocket
//! challenge  server's fingerprint | nonce                     32 bytes each: a server's first words to a page
//! ```
//!
//! Numbers are QUIC's variable-length integers. All before the channel is WebTransport's own.

use std::num::NonZeroU64;

use bytes::{Buf, Bytes, BytesMut};
use web_transport_proto::VarInt;

use super::ending::Breach;
use crate::game::secret::Digest;

/// The one-way streams that an end may open in a connection's life: three for HTTP/3, one for each
/// reliable channel, and one to say farewell.
pub const MOST_STREAMS: u32 = 12;
/// More than any honest farewell, such as a ban's with a full reason in four-byte letters.
pub const LONGEST_FAREWELL: usize = 2048;
/// The most that a bundle adds to a message.
pub const BUNDLE_OVERHEAD: usize = 2 * VarInt::MAX_SIZE;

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

    pub fn numbered(number: u64) -> Self {
        number.checked_sub(1).map_or(Self::Farewell, |number| Self::Channel(channel(number)))
    }
}

fn channel(number: u64) -> usize {
    number.try_into().unwrap_or(usize::MAX)
}

/// Some numbers, and then some bytes.
pub fn encode(numbers: &[u64], rest: &[u8]) -> Bytes {
    let mut bytes = Vec::with_capacity(numbers.len() * VarInt::MAX_SIZE + rest.len());
    append(&mut bytes, numbers, rest);
    // With room to spare, it would take a second allocation.
    bytes.into_boxed_slice().into()
}

fn append(bytes: &mut Vec<u8>, numbers: &[u64], rest: &[u8]) {
    for &number in numbers {
        VarInt::from_u64(number).unwrap_or(VarInt::MAX).encode(bytes);
    }
    bytes.extend_from_slice(rest);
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
    match take_number(&mut datagram)? == session.0 / 4 {
        true => read_payload(datagram),
        false => Err(Breach::Nonsense),
    }
}

/// Reads a datagram as a browser hands it over, without its session.
pub fn read_payload(mut payload: &[u8]) -> Result<(Parcel, Option<Ordinal>), Breach> {
    let (number, ordinal) = (take_number(&mut payload)?, take_number(&mut payload)?);
    // Its own bytes, or each message would keep alive the whole packet that it came in.
    Ok(((channel(number), Bytes::copy_from_slice(payload)), Ordinal::new(ordinal)))
}

pub fn take_number(bytes: &mut &[u8]) -> Result<u64, Breach> {
    VarInt::decode(bytes).map(VarInt::into_inner).map_err(|_| Breach::Nonsense)
}

pub fn add_to_bundle(bundle: &mut Vec<u8>, channel: usize, message: &[u8]) {
    append(bundle, &[channel as u64, message.len() as u64], message);
}

/// Takes the first message off a bundle.
pub fn take_from_bundle(bundle: &mut &[u8], largest: usize) -> Result<Parcel, Breach> {
    let (number, length) = (take_number(bundle)?, take_number(bundle)?);
    let length = usize::try_from(length).ok().filter(|&length| length <= largest);
    let message = bundle.split_off(..length.ok_or(Breach::Oversized)?).ok_or(Breach::Nonsense)?;
    Ok((channel(number), Bytes::copy_from_slice(message)))
}

/// A page can see neither its server's key nor TLS's keying material, so the server sends what a login is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Challenge {
    pub server_key: Digest,
    pub nonce: [u8; 32],
}

impl Challenge {
    pub fn generate(server_key: Digest) -> Option<Self> {
        let mut nonce = [0; 32];
        getrandom::fill(&mut nonce).ok()?;
        Some(Self { server_key, nonce })
    }

    pub fn encode(self) -> Vec<u8> {
        [self.server_key.into(), self.nonce].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Breach> {
        match bytes.as_chunks::<32>() {
            (&[server_key, nonce], []) => Ok(Self { server_key: server_key.into(), nonce }),
            _ => Err(Breach::Nonsense),
        }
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
