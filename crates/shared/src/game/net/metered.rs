//! A limit on the bytes that a socket brings, whatever they turn out to mean.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    time::Instant,
};

use super::{ending::Breach, quic_task::PACKET_WINDOW};

/// Reading fails with [`Breach::Flooding`] once too much has come.
pub(super) struct Metered<S> {
    socket: S,
    per_window: u64,
    count: u64,
    since: Instant,
}

impl<S> Metered<S> {
    pub fn new(socket: S, per_second: u64) -> Self {
        let per_window = per_second.saturating_mul(PACKET_WINDOW.as_secs());
        Self { socket, per_window, count: 0, since: Instant::now() }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.count > self.per_window {
            if self.since.elapsed() <= PACKET_WINDOW {
                return Poll::Ready(Err(io::Error::other(Breach::Flooding)));
            }
            (self.count, self.since) = (0, Instant::now());
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(context, buffer))?;
        self.count += (buffer.filled().len() - before) as u64;
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(context)
    }
}
