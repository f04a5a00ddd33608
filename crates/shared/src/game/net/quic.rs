//! QUIC as both ends run it.

use std::{
    io,
    net::UdpSocket,
    sync::{Arc, LazyLock},
    thread::available_parallelism,
    time::Duration,
};

use quinn::{
    AckFrequencyConfig, Endpoint, EndpointConfig, Runtime as _, ServerConfig, Side, TokioRuntime,
    TransportConfig, crypto::rustls::QuicServerConfig,
};
use quinn_proto::RandomConnectionIdGenerator;
use rustls::crypto::{CryptoProvider, ring};
use socket2::SockRef;
use tokio::runtime::{Builder, Runtime};

use super::{congestion::CubicWithFloor, plain_socket::PlainSocket, wire::MOST_STREAMS};
use crate::game::protocol::SILENCE_LIMIT;

/// WebTransport is a part of HTTP/3.
pub const ALPN: &[u8] = b"h3";

/// With Linux's default, a thousand clients lose a quarter of their packets.
pub const SOCKET_BUFFER: usize = 4 << 20;

/// First packets that may wait to be looked at, and the bytes that may follow each meanwhile.
const MOST_INCOMING: usize = 1024;
const INCOMING_BYTES: u64 = 4 << 10;

/// What a client takes on one stream ahead of reading it.
const CLIENT_WINDOW: u32 = 256 << 10;

#[expect(deprecated, reason = "the other provider needs more than a C compiler to build")]
pub fn crypto() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

/// Each of QUIC's buffers has a bound, and a server's are small.
pub fn config(side: Side) -> TransportConfig {
    let mut quic = TransportConfig::default();
    quic.max_idle_timeout(SILENCE_LIMIT.try_into().ok())
        .initial_rtt(Duration::from_millis(100))
        .congestion_controller_factory(Arc::new(CubicWithFloor))
        // Play fits the smallest packet that QUIC allows.
        .mtu_discovery_config(None)
        // One more than is allowed, so that a peer who takes it can be told why it is closed.
        .max_concurrent_uni_streams((MOST_STREAMS + 1).into())
        // More than one stream can take, so that content on its way never holds up play.
        .send_window((2 * CLIENT_WINDOW).into())
        .datagram_send_buffer_size(16 << 10);
    match side {
        Side::Server => quic
            .ack_frequency_config(Some(acknowledge_at_once()))
            // It would keep room for ten packets on every connection, and play sends one or two at a time.
            .enable_segmentation_offload(false)
            .max_concurrent_bidi_streams(3_u32.into())
            .stream_receive_window((8_u32 << 10).into())
            .receive_window((12_u32 << 10).into())
            .datagram_receive_buffer_size(Some(4 << 10)),
        Side::Client => quic
            .keep_alive_interval(Some(SILENCE_LIMIT / 4))
            .max_concurrent_bidi_streams(0_u32.into())
            .stream_receive_window(CLIENT_WINDOW.into())
            .receive_window((4 * CLIENT_WINDOW).into())
            .datagram_receive_buffer_size(Some(64 << 10)),
    };
    quic
}

/// Snapshots are too far apart to share an acknowledgement, so delaying one only wakes the client a second time.
fn acknowledge_at_once() -> AckFrequencyConfig {
    let mut frequency = AckFrequencyConfig::default();
    frequency.ack_eliciting_threshold(0_u32.into());
    frequency
}

pub fn server_config(tls: rustls::ServerConfig) -> io::Result<ServerConfig> {
    let crypto = QuicServerConfig::try_from(tls).map_err(io::Error::other)?;
    let mut server = ServerConfig::with_crypto(Arc::new(crypto));
    server
        .transport_config(config(Side::Server).into())
        .max_incoming(MOST_INCOMING)
        .incoming_buffer_size(INCOMING_BYTES);
    Ok(server)
}

/// The network's threads, which leave one core to the simulation. They start when first needed.
pub fn runtime() -> &'static Runtime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let threads = available_parallelism().map_or(1, |cores| cores.get().max(2) - 1);
        let mut builder = Builder::new_multi_thread();
        let built = builder.worker_threads(threads).thread_name("network").enable_all().build();
        built.expect("a process that has just started can start a thread")
    });
    &RUNTIME
}

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Buffers {
    pub receive: usize,
    pub send: usize,
}

/// Asks for [`SOCKET_BUFFER`] each way, and returns what the system granted.
pub fn enlarge_buffers(socket: &UdpSocket) -> io::Result<Buffers> {
    let socket = SockRef::from(socket);
    // Some systems refuse what others cut down in silence, and reading back tells of both.
    _ = socket.set_recv_buffer_size(SOCKET_BUFFER);
    _ = socket.set_send_buffer_size(SOCKET_BUFFER);
    // Linux reports twice what it granted, to cover its own bookkeeping.
    let scale = if cfg!(target_os = "linux") { 2 } else { 1 };
    Ok(Buffers {
        receive: socket.recv_buffer_size()? / scale,
        send: socket.send_buffer_size()? / scale,
    })
}

/// Runs QUIC on a socket, on the network's threads.
pub fn endpoint(socket: UdpSocket, server: Option<ServerConfig>) -> io::Result<Endpoint> {
    let _inside = runtime().enter();
    let mut config = EndpointConfig::default();
    // The default has 24 random bits, and a retry's id is not checked against those in use. So among
    // thousands of connections, a newcomer would now and then be taken for another, and never answered.
    config.cid_generator(|| Box::<RandomConnectionIdGenerator>::default());
    let socket = match PlainSocket::is_needed_for(&socket)? {
        true => Arc::new(PlainSocket::new(socket)?),
        false => TokioRuntime.wrap_udp_socket(socket)?,
    };
    #[cfg(windows)]
    let socket = Arc::new(super::steady_socket::SteadySocket(socket));
    Endpoint::new_with_abstract_socket(config, server, socket, Arc::new(TokioRuntime))
}
