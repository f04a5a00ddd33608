//! QUIC as both ends run it.

use std::sync::{Arc, LazyLock};

use aeronet_webtransport::WebTransportRuntime;
use tokio::runtime::{self, Runtime};
use wtransport::{
    config::QuicTransportConfig,
    tls::rustls::crypto::{CryptoProvider, ring},
};

use crate::game::protocol::SILENCE_LIMIT;

#[expect(
    deprecated,
    reason = "wtransport builds QUIC on ring, so the other provider would add a second library"
)]
pub fn crypto() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

/// The game uses datagrams alone, so streams get just enough room for WebTransport's own handshake.
pub fn config() -> QuicTransportConfig {
    let mut quic = QuicTransportConfig::default();
    quic.max_idle_timeout(SILENCE_LIMIT.try_into().ok())
        .keep_alive_interval(Some(SILENCE_LIMIT / 4))
        .max_concurrent_bidi_streams(2_u32.into())
        .max_concurrent_uni_streams(6_u32.into())
        .stream_receive_window(16_384_u32.into());
    quic
}

/// The one thread that runs every connection.
///
/// With more, QUIC can send half of a frame that wtransport is still writing. wtransport 0.6 forgets
/// a half-read frame, so that handshake then fails or stalls.
pub fn network_thread() -> WebTransportRuntime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let mut builder = runtime::Builder::new_multi_thread();
        let built = builder.worker_threads(1).thread_name("network").enable_all().build();
        built.expect("a process that has just started can start a thread")
    });
    RUNTIME.handle().clone().into()
}
