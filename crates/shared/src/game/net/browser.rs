//! A page's way to a server. The page's `network.js` calls the browser, and all that the bytes mean is here.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use js_sys::Uint8Array;
use tokio::select;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{
    browser_session::Session,
    connection::{Connection, ConnectionInfo, Inbox, Outbox, Transport},
    connection_task::{ConnectionTask, Terms},
    ending::{Breach, Ending},
    fetching::{BulkError, Wanted},
    send_queue::Batch,
    turns::Turns,
    wire::{self, Challenge, Lane},
};
use crate::game::{address::PageAddress, secret::Digest};

/// As many as a browser makes to one server at once.
const FETCHES_AT_ONCE: usize = 6;

#[wasm_bindgen(raw_module = "./network.js")]
extern "C" {
    #[derive(Clone)]
    type Socket;
    type Reader;
    type Writer;

    /// Rejects with a server's words, if there are any.
    #[wasm_bindgen(catch, js_name = dial)]
    async fn dial_first(addresses: Vec<String>) -> Result<JsValue, JsValue>;
    /// Resolves to the bytes, which stop soon after `largest`, or to nothing if the server lacks the file.
    #[wasm_bindgen(catch, js_name = fetchFile)]
    async fn fetch_file(address: &str, digest: &str, largest: f64) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn address(this: &Socket) -> String;
    #[wasm_bindgen(method, getter)]
    fn challenge(this: &Socket) -> Vec<u8>;
    #[wasm_bindgen(method, getter = isWebSocket)]
    fn is_websocket(this: &Socket) -> bool;
    /// Of datagrams or, on a WebSocket, of bundles.
    #[wasm_bindgen(method, getter)]
    fn messages(this: &Socket) -> Reader;
    #[wasm_bindgen(method)]
    fn send(this: &Socket, message: Vec<u8>);
    #[wasm_bindgen(method, js_name = acceptLane)]
    async fn accept_lane(this: &Socket) -> JsValue;
    #[wasm_bindgen(method, js_name = openLane)]
    fn open_lane(this: &Socket) -> Writer;
    /// Resolves to the server's farewell, or to nothing.
    #[wasm_bindgen(method)]
    async fn ended(this: &Socket) -> JsValue;
    #[wasm_bindgen(method)]
    fn close(this: &Socket);

    #[wasm_bindgen(method)]
    async fn read(this: &Reader) -> JsValue;
    #[wasm_bindgen(method)]
    fn write(this: &Writer, bytes: Vec<u8>);
}

impl Reader {
    async fn next(&self) -> Option<Vec<u8>> {
        bytes_of(self.read().await)
    }
}

fn bytes_of(value: JsValue) -> Option<Vec<u8>> {
    Some(value.dyn_into::<Uint8Array>().ok()?.to_vec())
}

fn ending_of(words: JsValue) -> Ending {
    words.as_string().map_or(Ending::Lost, Ending::Said)
}

/// Tries the first address, and the others too if it does not answer soon.
pub fn dial(addresses: Vec<PageAddress>, terms: Terms) -> Connection {
    let (ConnectionTask { terms, inbox, outbox, farewell }, connection) =
        ConnectionTask::new(terms);
    spawn_local(async move {
        let socket: Socket =
            match dial_first(addresses.into_iter().map(String::from).collect()).await {
                Ok(socket) => socket.unchecked_into(),
                Err(words) => return inbox.end(ending_of(words)),
            };
        select! {
            biased;
            ending = carry(&socket, &terms, &inbox, &outbox) => inbox.end(ending),
            _ = farewell => (),
        }
        socket.close();
    });
    connection
}

async fn carry(socket: &Socket, terms: &Terms, inbox: &Inbox, outbox: &Outbox) -> Ending {
    let transport =
        if socket.is_websocket() { Transport::WebSocket } else { Transport::WebTransport };
    let session = Some(Session(socket.address()));
    match Challenge::decode(&socket.challenge()) {
        Ok(challenge) => inbox.open(ConnectionInfo::challenged(transport, challenge, session)),
        Err(breach) => return breach.into(),
    }
    let (turns, largest) = (Turns::default(), terms.largest_message);
    let read = async {
        let messages = read_messages(socket, largest, inbox, &turns);
        match tokio::try_join!(messages, read_lanes(socket, largest, inbox, &turns)) {
            Ok(_) => ending_of(socket.ended().await),
            Err(breach) => breach.into(),
        }
    };
    select! {
        ending = read => ending,
        never = write(socket, terms, outbox) => never,
    }
}

async fn read_messages(
    socket: &Socket,
    largest: usize,
    inbox: &Inbox,
    turns: &Turns,
) -> Result<(), Breach> {
    let messages = socket.messages();
    while let Some(bytes) = messages.next().await {
        if socket.is_websocket() {
            inbox.deliver_bundle(&bytes, largest).await?;
        } else {
            let (parcel, ordinal) = wire::read_payload(&bytes)?;
            turns.deliver(inbox, parcel, ordinal).await;
        }
    }
    Ok(())
}

async fn read_lanes(
    socket: &Socket,
    largest: usize,
    inbox: &Inbox,
    turns: &Turns,
) -> Result<(), Breach> {
    use futures_util::TryStreamExt;
    let accept = |()| async {
        Some((Ok(socket.accept_lane().await), ())).filter(|it| it.0 != Ok(JsValue::UNDEFINED))
    };
    let read = |lane: JsValue| read_lane(lane.unchecked_into(), largest, inbox, turns);
    stream::unfold((), accept).try_for_each_concurrent(wire::MOST_STREAMS as usize, read).await
}

async fn read_lane(
    reader: Reader,
    largest: usize,
    inbox: &Inbox,
    turns: &Turns,
) -> Result<(), Breach> {
    // A lane's number is one byte, since there are few channels.
    let Some(first) = reader.next().await else { return Ok(()) };
    let mut rest = &first[..];
    let Lane::Channel(channel) = Lane::numbered(wire::take_number(&mut rest)?) else {
        return Err(Breach::Nonsense);
    };
    let mut lane = turns.open(channel, largest).await;
    lane.deliver(inbox, rest).await?;
    while let Some(bytes) = reader.next().await {
        lane.deliver(inbox, &bytes).await?;
    }
    Ok(())
}

/// It never ends: if the connection does, reading says how.
async fn write<T>(socket: &Socket, terms: &Terms, outbox: &Outbox) -> T {
    let (mut batch, mut lanes) = (Batch::default(), std::collections::BTreeMap::new());
    loop {
        outbox.send_queue().exchange(&mut batch).await;
        for (channel, message) in batch.iter() {
            if socket.is_websocket() {
                let mut bundle = Vec::new();
                wire::add_to_bundle(&mut bundle, channel, message);
                socket.send(bundle);
            } else if terms.is_unreliable(channel) {
                socket.send(wire::encode(&[channel as u64, 0], message).into());
            } else {
                let open = || {
                    let lane = socket.open_lane();
                    lane.write(wire::encode(&[Lane::Channel(channel).number()], &[]).into());
                    lane
                };
                lanes.entry(channel).or_insert_with(open).write(wire::frame(message).into());
            }
            outbox.send_queue().count_sent(message);
        }
    }
}

/// Hands over each file, once it has been checked. `count` is told of its bytes.
///
/// The files come over HTTP, so the browser's own cache keeps them.
pub async fn fetch(
    session: &Session,
    wanted: &[Wanted],
    count: impl Fn(u64),
    mut keep: impl FnMut(Digest, Bytes),
) -> Result<(), BulkError> {
    let get = |&(digest, largest): &Wanted| async move {
        let answer = fetch_file(&session.0, &digest.to_string(), largest as f64).await;
        let file = bytes_of(answer.map_err(|_| BulkError::Stalled)?).ok_or(BulkError::Gone)?;
        (Digest::of(&file) == digest).then_some((digest, file)).ok_or(BulkError::Forged)
    };
    let mut files = stream::iter(wanted).map(get).buffer_unordered(FETCHES_AT_ONCE);
    while let Some((digest, file)) = files.next().await.transpose()? {
        count(file.len() as u64);
        keep(digest, file.into());
    }
    Ok(())
}
