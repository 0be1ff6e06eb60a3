//! The watcher: a thread that says why a computation is stuck, since a stuck worker cannot.

mod frontiers;
mod silent_workers;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use flowgauge::Run;

use self::frontiers::FrontierMonitor;
use self::silent_workers::SilentWorkers;
use crate::lock;
use crate::shared::Shared;

const CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// A silence or an unchanged frontier is reported once it has lasted this long.
const MIN_REPORTED_AGE: Duration = Duration::from_millis(500);

/// A computation's shared state, together with its watcher.
///
/// Only the program and its workers own this, never the watcher's thread. The last owner joins that
/// thread before it drops the state, so the run never ends on the watcher's thread.
pub(crate) struct Watched {
    _watcher: Option<Watcher>,
    shared: Arc<Shared>,
}

impl Watched {
    pub(crate) fn start(run: &Run) -> Arc<Self> {
        let shared = Shared::new(run);
        let watcher = shared.is_observed().then(|| Watcher::start(&shared));
        let watcher = watcher.transpose().unwrap_or_else(|error| {
            run.warn(&format!(
                "Who holds the frontier is unknown, because the system would not start a thread: {error}."
            ));
            None
        });
        Arc::new(Self {
            _watcher: watcher,
            shared,
        })
    }

    pub(crate) fn shared(&self) -> &Shared {
        &self.shared
    }
}

/// Stops the thread when it is dropped, and waits for it.
struct Watcher {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    fn start(shared: &Arc<Shared>) -> io::Result<Self> {
        let ((stop, stopped), shared) = (mpsc::channel(), Arc::clone(shared));
        let watch = move || {
            let (mut frontiers, mut silent) =
                (FrontierMonitor::default(), SilentWorkers::default());
            while stopped.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                check(&shared, &mut frontiers, &mut silent);
            }
            shared.run.set_holds([]);
        };
        let thread = std::thread::Builder::new().name("flowgauge-timely".into());
        let thread = flowgauge::without_signals(|| thread.spawn(watch))?;
        Ok(Self {
            stop,
            thread: Some(thread),
        })
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn check(shared: &Shared, frontiers: &mut FrontierMonitor, silent: &mut SilentWorkers) {
    frontiers.fetch(shared);
    let graphs = shared.graphs.live();
    let heartbeats = lock(&shared.heartbeats).clone();
    let now = Instant::now();
    // Progress updates come through the first worker. While that worker is silent, updates from the
    // others do not arrive, so only its own capabilities are reported.
    let silent_follower = heartbeats.first().filter(|first| {
        first
            .silence(now)
            .is_some_and(|(_, age)| age >= MIN_REPORTED_AGE)
    });
    let held = frontiers.check(
        &graphs,
        shared.peers(),
        silent_follower.map(|first| first.worker as u32),
        now,
    );
    let silences = silent.check(shared, &heartbeats, &graphs, now);
    shared.run.set_holds(silences.into_iter().chain(held));
}
