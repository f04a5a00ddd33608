//! Asking a program to stop, from any thread or by a signal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::prelude::*;
use thiserror::Error;

#[derive(Resource, Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

#[derive(Debug, Error)]
#[error("cannot handle signals: {0}")]
pub struct SignalError(#[from] io::Error);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Whether it has been requested since the last call.
    pub fn take_request(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}

#[cfg(not(target_family = "wasm"))]
impl Stop {
    /// Every signal that asks a program to end will request it.
    pub fn on_signals(&self) -> Result<(), SignalError> {
        self.on_signals_with(self)
    }

    /// SIGINT will request it, and SIGTERM `terminate`. A hang-up requests it too, if the program is using a
    /// terminal; under `nohup` it is not.
    #[cfg(unix)]
    pub fn on_signals_with(&self, terminate: &Self) -> Result<(), SignalError> {
        use io::IsTerminal;
        use signal_hook::{consts, flag};

        flag::register(consts::SIGINT, self.0.clone())?;
        flag::register(consts::SIGTERM, terminate.0.clone())?;
        let on_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
        flag::register(consts::SIGHUP, if on_terminal { self.0.clone() } else { default() })?;
        Ok(())
    }

    /// Ctrl-C will request it, and Ctrl-Break, which a supervisor can send, `terminate`. Closing the console, a log-off
    /// and a shutdown request it too, and Windows then gives the program about five seconds to end by itself.
    #[cfg(windows)]
    pub fn on_signals_with(&self, terminate: &Self) -> Result<(), SignalError> {
        use tokio::signal::windows;

        macro_rules! request_on {
            ($($event:ident => $stop:expr,)*) => {$(
                let (mut events, stop) = (windows::$event()?, $stop.clone());
                super::net::quic::runtime().spawn(async move {
                    while events.recv().await.is_some() {
                        stop.request();
                    }
                });
            )*};
        }
        request_on! {
            ctrl_c => self,
            ctrl_break => terminate,
            ctrl_close => self,
            ctrl_logoff => self,
            ctrl_shutdown => self,
        }
        Ok(())
    }
}
