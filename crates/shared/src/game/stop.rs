//! Asking a program to stop, from any thread or by a signal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::prelude::*;
#[cfg(not(target_family = "wasm"))]
use signal_hook::consts;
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
    /// SIGINT and SIGTERM will request it. So will a hang-up, if the program is using a terminal;
    /// under `nohup` it is not.
    pub fn on_signals(&self) -> Result<(), SignalError> {
        self.on_signals_with(self)
    }

    /// The same, but SIGTERM requests `terminate` instead.
    pub fn on_signals_with(&self, terminate: &Self) -> Result<(), SignalError> {
        signal_hook::flag::register(consts::SIGINT, self.0.clone())?;
        signal_hook::flag::register(consts::SIGTERM, terminate.0.clone())?;
        #[cfg(unix)]
        {
            use io::IsTerminal;
            let on_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
            let flag = if on_terminal { self.0.clone() } else { default() };
            signal_hook::flag::register(consts::SIGHUP, flag)?;
        }
        Ok(())
    }
}
