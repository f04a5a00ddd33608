//! Content, by digest, on a two-way stream that yields to play.
//!
//! The client writes digests, and the server answers each with a length and that many bytes. It ends
//! the stream at a digest that it does not have, as after a reload.

use bytes::Bytes;
use quinn::{RecvStream, SendStream};
use tokio::time::timeout;
use web_transport_proto::{Frame, VarInt};

use super::{
    ending::{Breach, Ending},
    fetching::{BulkError, Wanted},
    session::Session,
    wire,
};
use crate::game::{content::SharedContent, protocol::SILENCE_LIMIT, secret::Digest};

/// What answering costs besides the file, so that empty answers are not free.
const REQUEST_COST: u64 = 64;
/// A stream costs as much as this many bytes.
const STREAM_COST: u64 = 16 << 10;

/// A connection may fetch each edition twice over, which is more than an honest client needs.
pub(super) async fn serve(session: Session, shared_content: SharedContent) -> Option<Ending> {
    let (mut served, mut allowance) = (None, 0);
    loop {
        let (mut send, mut receive) = session.connection.accept_bi().await.ok()?;
        let edition = shared_content.content().edition.clone();
        if served.replace(edition.digest) != Some(edition.digest) {
            allowance =
                2 * (edition.size + REQUEST_COST * edition.count() as u64 + 2 * STREAM_COST);
        }
        let mut spend = |cost| allowance.checked_sub(cost).map(|left| allowance = left).is_some();
        if !spend(STREAM_COST) {
            return Some(Breach::Flooding.into());
        }
        if session.expect_header(&mut receive, Frame::WEBTRANSPORT.0).await.is_none() {
            continue;
        }
        _ = send.set_priority(-1);
        let mut digest = [0; 32];
        while receive.read_exact(&mut digest).await.is_ok()
            && let Some(file) = edition.get(digest.into())
        {
            if !spend(file.len() as u64 + REQUEST_COST) {
                return Some(Breach::Flooding.into());
            }
            // QUIC keeps a reference to the file, and no copy.
            let answer = &mut [wire::encode(&[file.len() as u64], &[]), file];
            if send.write_all_chunks(answer).await.is_err() {
                break;
            }
        }
    }
}

/// Hands over each file in turn, once it has been checked. `count` is told of bytes as they come.
pub async fn fetch(
    session: &Session,
    wanted: &[Wanted],
    count: impl Fn(u64),
    mut keep: impl FnMut(Digest, Bytes),
) -> Result<(), BulkError> {
    let opened = patiently(session.open_two_way()).await?;
    let (send, mut receive) = opened.ok_or(BulkError::Gone)?;
    let read = async {
        for &(digest, largest) in wanted {
            let file = read_file(&mut receive, largest, &count).await?;
            if Digest::of(&file) != digest {
                return Err(BulkError::Forged);
            }
            keep(digest, file);
        }
        Ok(())
    };
    tokio::select! {
        read = read => read,
        never = ask(send, wanted) => never,
    }
}

/// It never ends: if it fails, reading does too.
async fn ask<T>(mut send: SendStream, wanted: &[Wanted]) -> T {
    _ = send.set_priority(-1);
    let digests: Vec<_> = wanted.iter().flat_map(|&(digest, _)| <[u8; 32]>::from(digest)).collect();
    _ = send.write_chunk(digests.into()).await;
    drop(send);
    std::future::pending().await
}

async fn read_file(
    stream: &mut RecvStream,
    largest: u64,
    count: impl Fn(u64),
) -> Result<Bytes, BulkError> {
    let length = patiently(VarInt::read(stream)).await?.map_err(|_| BulkError::Gone)?.into_inner();
    let length = usize::try_from(length).ok().filter(|_| length <= largest);
    let (length, mut file) = (length.ok_or(BulkError::Forged)?, Vec::new());
    while file.len() < length {
        let chunk = patiently(stream.read_chunk(length - file.len(), true)).await?;
        let chunk = chunk.ok().flatten().ok_or(BulkError::Gone)?.bytes;
        count(chunk.len() as u64);
        file.extend_from_slice(&chunk);
    }
    Ok(file.into())
}

async fn patiently<T>(step: impl Future<Output = T>) -> Result<T, BulkError> {
    timeout(SILENCE_LIMIT, step).await.map_err(|_| BulkError::Stalled)
}
