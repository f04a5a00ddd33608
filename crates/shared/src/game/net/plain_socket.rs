//! UDP on a system that refuses the options which quinn sets, such as `IP_PKTINFO` on WSL 1 and `IP_RECVECN` on Wine.
//!
//! Such a socket sends one datagram at a time, knows of no congestion marks, and answers from whichever address the
//! system picks.

use std::{
    fmt,
    io::{self, IoSliceMut},
    net::{self, SocketAddr},
    pin::Pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll, ready},
};

use quinn::{
    AsyncUdpSocket, UdpPoller,
    udp::{RecvMeta, Transmit, UdpSocketState},
};
use tokio::{io::ReadBuf, net::UdpSocket};

#[derive(Debug)]
pub(super) struct PlainSocket(UdpSocket);

impl PlainSocket {
    /// It tries the options once for each address family, and on another socket, since those that did hold would change
    /// what this one reads.
    pub fn is_needed_for(socket: &net::UdpSocket) -> io::Result<bool> {
        static VERDICTS: [OnceLock<bool>; 2] = [const { OnceLock::new() }; 2];
        let mut beside = socket.local_addr()?;
        let verdict = &VERDICTS[usize::from(beside.is_ipv6())];
        if let Some(&is_needed) = verdict.get() {
            return Ok(is_needed);
        }
        beside.set_port(0);
        let spare = net::UdpSocket::bind(beside)?;
        Ok(*verdict.get_or_init(|| UdpSocketState::new((&spare).into()).is_err()))
    }

    pub fn new(socket: net::UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        UdpSocket::from_std(socket).map(Self)
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        let addr = ready!(self.0.poll_recv_from(context, &mut buffer))?;
        let len = buffer.filled().len();
        metas[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(Poller { socket: self, wait: None })
    }

    /// A datagram that cannot be sent is lost, which QUIC copes with.
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        match self.0.try_send_to(transmit.contents, transmit.destination) {
            Err(full) if full.kind() == io::ErrorKind::WouldBlock => Err(full),
            _ => Ok(()),
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// Each connection has one. The socket's own `poll_send_ready` would wake only the last to wait.
struct Poller {
    socket: Arc<PlainSocket>,
    wait: Option<Pin<Box<dyn Future<Output = io::Result<()>> + Send + Sync>>>,
}

impl fmt::Debug for Poller {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.socket.fmt(formatter)
    }
}

impl UdpPoller for Poller {
    fn poll_writable(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let Self { socket, wait } = self.get_mut();
        let writable = wait.get_or_insert_with(|| {
            let socket = socket.clone();
            Box::pin(async move { socket.0.writable().await })
        });
        let outcome = ready!(writable.as_mut().poll(context));
        *wait = None;
        Poll::Ready(outcome)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use super::*;

    #[test]
    fn a_datagram_arrives_whole_with_its_sender() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
        runtime.block_on(async {
            let open = || PlainSocket::new(net::UdpSocket::bind("127.0.0.1:0").unwrap()).unwrap();
            let (sender, receiver) = (Arc::new(open()), open());
            let mut poller = sender.clone().create_io_poller();
            for contents in [&b"first"[..], &[7; 1200]] {
                poll_fn(|context| poller.as_mut().poll_writable(context)).await.unwrap();
                let destination = receiver.local_addr().unwrap();
                let transmit =
                    Transmit { destination, ecn: None, contents, segment_size: None, src_ip: None };
                sender.try_send(&transmit).unwrap();

                let (mut bytes, mut metas) = ([0; 1500], [RecvMeta::default()]);
                let read = poll_fn(|context| {
                    receiver.poll_recv(context, &mut [IoSliceMut::new(&mut bytes)], &mut metas)
                });
                assert_eq!(read.await.unwrap(), 1);
                let [RecvMeta { addr, len, stride, .. }] = metas;
                assert_eq!(
                    (addr, &bytes[..len], stride),
                    (sender.local_addr().unwrap(), contents, len)
                );
            }
        });
    }
}
