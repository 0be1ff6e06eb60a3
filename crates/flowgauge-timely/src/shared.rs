//! What the workers of one computation and its watcher share within a process.

use std::collections::HashSet;
use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, io};

use flowgauge::Run;

use crate::frontier::Tracker;
use crate::graph::GraphRegistry;
use crate::heartbeat::Heartbeat;
use crate::lock;

pub(crate) struct Shared {
    pub(crate) run: Run,
    /// Each worker's [`Locality`] by its index, or 0 while unknown. The first worker to attach sets the
    /// length.
    localities: OnceLock<Box<[AtomicU8]>>,
    pub(crate) heartbeats: Mutex<Vec<Arc<Heartbeat>>>,
    /// The trackers that workers have made and the watcher has not taken yet.
    pub(crate) new_trackers: Mutex<Vec<Box<dyn Tracker>>>,
    pub(crate) graphs: GraphRegistry,
    warned: Mutex<HashSet<&'static str>>,
}

/// Whether a worker is in this process. timely does not say, so a worker is local if it attaches, and
/// remote if a message or progress update from it arrives first. The answer never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Locality {
    Local = 1,
    Remote = 2,
}

impl Shared {
    pub(crate) fn new(run: &Run) -> Arc<Self> {
        Arc::new(Self {
            run: run.clone(),
            localities: OnceLock::new(),
            heartbeats: Mutex::default(),
            new_trackers: Mutex::default(),
            graphs: GraphRegistry::default(),
            warned: Mutex::default(),
        })
    }

    /// Adds a worker, and returns whether it is the first. `None` means that it belongs to another
    /// computation: its index is taken, or its number of peers differs.
    pub(crate) fn join(&self, heartbeat: &Arc<Heartbeat>, peers: usize) -> Option<bool> {
        let localities = self
            .localities
            .get_or_init(|| (0..peers).map(|_| AtomicU8::new(0)).collect());
        let mut heartbeats = lock(&self.heartbeats);
        if localities.len() != peers
            || heartbeats
                .iter()
                .any(|other| other.worker == heartbeat.worker)
        {
            return None;
        }
        self.set_locality(heartbeat.worker, Locality::Local);
        heartbeats.push(Arc::clone(heartbeat));
        Some(heartbeats.len() == 1)
    }

    /// False while flowgauge is off, and when a variable has switched it off.
    pub(crate) fn is_observed(&self) -> bool {
        !self.run.id().is_empty()
    }

    /// The number of workers in all processes.
    pub(crate) fn peers(&self) -> usize {
        self.localities
            .get()
            .map_or(0, |localities| localities.len())
    }

    pub(crate) fn locality(&self, worker: usize) -> Option<Locality> {
        // Relaxed is enough: the value guards no other data, and a local worker attaches before it
        // sends.
        match self.localities.get()?.get(worker)?.load(Ordering::Relaxed) {
            0 => None,
            1 => Some(Locality::Local),
            _ => Some(Locality::Remote),
        }
    }

    /// Sets the worker's locality, unless it is known already.
    #[inline]
    pub(crate) fn set_locality(&self, worker: usize, locality: Locality) {
        let known = self
            .localities
            .get()
            .and_then(|localities| localities.get(worker));
        if let Some(known) = known.filter(|known| known.load(Ordering::Relaxed) == 0) {
            let _ = known.compare_exchange(0, locality as u8, Ordering::Relaxed, Ordering::Relaxed);
        }
    }

    /// Reports a mistake in the set-up, once however many workers make it. It also goes to stderr,
    /// since a timely program often has no tracing subscriber and may have nothing else to show.
    pub(crate) fn warn(&self, text: &'static str) {
        if lock(&self.warned).insert(text) {
            self.run.warn(text);
            print_to_stderr(format_args!("warning: {text}"));
        }
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, this neither panics nor raises `SIGPIPE` if stderr is closed.
pub(crate) fn print_to_stderr(text: fmt::Arguments<'_>) {
    let _ = flowgauge::without_signals(|| writeln!(io::stderr(), "flowgauge: {text}"));
}
