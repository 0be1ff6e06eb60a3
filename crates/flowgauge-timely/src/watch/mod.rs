//! The thread that says why a computation is stuck. A stuck worker cannot say so itself.

mod beacon;
mod held;
#[cfg(all(feature = "signal", target_os = "linux"))]
mod signal;
mod silent;

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub(crate) use self::beacon::Beacon;
use self::held::Held;
use self::silent::Silent;
use crate::computation::Shared;
use crate::frontier::Outlines;
use crate::lock;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// For how long something must stay as it is before it is worth a sentence.
const WORTH_SAYING: Duration = Duration::from_millis(500);

/// Stops the thread when it is dropped, and waits for it.
pub(crate) struct Watcher {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    pub(crate) fn start(shared: &Arc<Shared>) -> io::Result<Self> {
        let ((stop, stopped), shared) = (mpsc::channel(), Arc::clone(shared));
        let watch = move || {
            let (mut held, mut silent) = (Held::default(), Silent::default());
            while stopped.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                look(&shared, &mut held, &mut silent);
            }
            shared.run.set_holds([]);
        };
        let thread = std::thread::Builder::new()
            .name("flowgauge-timely".into())
            .spawn(watch)?;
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

fn look(shared: &Shared, held: &mut Held, silent: &mut Silent) {
    held.fetch(shared);
    let outlines = Outlines(
        lock(&shared.outlines)
            .values()
            .filter_map(Weak::upgrade)
            .collect(),
    );
    let beacons = lock(&shared.beacons).clone();
    let now = Instant::now();
    // The first worker follows progress. While it is silent, it knows only what it holds itself.
    let deaf = beacons.first().filter(|first| {
        first
            .silence(now)
            .is_some_and(|(_, age)| age >= WORTH_SAYING)
    });
    let frontiers = held.look(
        &outlines,
        shared.peers(),
        deaf.map(|first| first.worker as u32),
        now,
    );
    let silences = silent.look(shared, &beacons, &outlines, now);
    shared.run.set_holds(silences.into_iter().chain(frontiers));
}
