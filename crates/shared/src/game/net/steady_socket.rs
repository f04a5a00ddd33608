//! Windows fails a UDP socket's next read for the fate of one datagram, and quinn would end every connection on it.

use std::{
    io::{self, IoSliceMut},
    net::SocketAddr,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use quinn::{
    AsyncUdpSocket, UdpPoller,
    udp::{RecvMeta, Transmit},
};

/// A datagram was larger than the buffer.
const WSAEMSGSIZE: i32 = 10040;
/// A router has said that one of ours ran out of hops.
const WSAENETRESET: i32 = 10052;

/// A socket that reads on after those errors. quinn itself does after `WSAECONNRESET`.
#[derive(Debug)]
pub(super) struct SteadySocket(pub Arc<dyn AsyncUdpSocket>);

impl AsyncUdpSocket for SteadySocket {
    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(match ready!(self.0.poll_recv(context, buffers, metas)) {
            Err(why) if matches!(why.raw_os_error(), Some(WSAEMSGSIZE | WSAENETRESET)) => Ok(0),
            read => read,
        })
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.0.clone().create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.0.try_send(transmit)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.0.max_transmit_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.0.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.0.may_fragment()
    }
}

#[cfg(test)]
mod tests {
    use std::task::Waker;

    use super::*;

    /// Every read fails with this code.
    #[derive(Debug)]
    struct Failing(i32);

    impl AsyncUdpSocket for Failing {
        fn poll_recv(
            &self,
            _: &mut Context,
            _: &mut [IoSliceMut<'_>],
            _: &mut [RecvMeta],
        ) -> Poll<io::Result<usize>> {
            Poll::Ready(Err(io::Error::from_raw_os_error(self.0)))
        }

        fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
            unreachable!()
        }

        fn try_send(&self, _: &Transmit) -> io::Result<()> {
            unreachable!()
        }

        fn local_addr(&self) -> io::Result<SocketAddr> {
            unreachable!()
        }
    }

    #[test]
    fn a_read_fails_for_the_socket_and_not_for_one_datagram() {
        const WSAENOTSOCK: i32 = 10038;
        let read = |code| {
            let socket = SteadySocket(Arc::new(Failing(code)));
            let read = socket.poll_recv(&mut Context::from_waker(Waker::noop()), &mut [], &mut []);
            read.map_err(|why| why.raw_os_error())
        };
        assert_eq!([WSAEMSGSIZE, WSAENETRESET].map(read), [Poll::Ready(Ok(0)); 2]);
        assert_eq!(read(WSAENOTSOCK), Poll::Ready(Err(Some(WSAENOTSOCK))));
    }
}
