//! Ctrl-C, and the polite request to end that `kill` sends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};

/// How often a loop that waits for something else looks for a signal.
pub(crate) const POLL: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
}

/// From its creation on, these signals no longer end the process.
pub(crate) struct Signals([(Signal, Arc<AtomicBool>); 2]);

impl Signals {
    pub(crate) fn catch() -> anyhow::Result<Self> {
        let flag = |number| {
            let raised = Arc::new(AtomicBool::new(false));
            signal_hook::flag::register(number, Arc::clone(&raised))
                .context("cannot catch Ctrl-C")
                .map(|_| raised)
        };
        Ok(Self([
            (Signal::Interrupt, flag(SIGINT)?),
            (Signal::Terminate, flag(SIGTERM)?),
        ]))
    }

    /// A signal that has come since the last call.
    pub(crate) fn take(&self) -> Option<Signal> {
        self.0
            .iter()
            .find(|(_, raised)| raised.swap(false, Ordering::Relaxed))
            .map(|(signal, _)| *signal)
    }
}
