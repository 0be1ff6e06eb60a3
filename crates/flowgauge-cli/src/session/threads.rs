//! The threads of one run, and the flags that stop them.
//!
//! A thread that waits does so by parking, and looks at its [`Control`] whenever it wakes.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender};

use crate::output::one_line;

/// Workers keep their data on the heap. Small stacks let thousands of them fit.
const STACK_BYTES: usize = 1 << 20;

/// What a worker returns once its run has been given up.
#[derive(Debug)]
pub(crate) struct Aborted;

/// The run's clock, and whether it is to end.
#[derive(Debug)]
pub(crate) struct Control {
    started: Instant,
    // Both flags only ever rise, and `unpark` makes them visible to a thread that it wakes.
    stopping: AtomicBool,
    aborted: AtomicBool,
}

impl Control {
    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// True once sources should deliver what they have in hand, and end.
    pub(crate) fn stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Aborted> {
        if self.aborted.load(Ordering::Relaxed) {
            Err(Aborted)
        } else {
            Ok(())
        }
    }

    /// Parks until a time since the start, or until something wakes the thread sooner.
    /// `Duration::MAX` is never.
    pub(crate) fn park_until(&self, time: Duration) -> Result<(), Aborted> {
        // Some platforms cannot wait for centuries.
        const LONGEST_PARK: Duration = Duration::from_secs(3600);
        self.check()?;
        thread::park_timeout(time.saturating_sub(self.elapsed()).min(LONGEST_PARK));
        self.check()
    }

    /// Sleeps for a short while, and until `time` at the latest. A sleep counts as work, where a parked
    /// thread counts as waiting for another.
    pub(crate) fn nap_until(&self, time: Duration) -> Result<(), Aborted> {
        // Nothing cuts a sleep short, so an abort can take this long to be seen.
        const LONGEST_NAP: Duration = Duration::from_millis(50);
        thread::sleep(time.saturating_sub(self.elapsed()).min(LONGEST_NAP));
        self.check()
    }

    pub(crate) fn sleep_until(&self, time: Duration) -> Result<(), Aborted> {
        while self.elapsed() < time {
            self.nap_until(time)?;
        }
        self.check()
    }
}

/// Dropping this aborts the threads. They are not joined, as a thread may be stuck in a system
/// call.
pub(crate) struct Threads {
    control: Arc<Control>,
    threads: Vec<JoinHandle<()>>,
    /// Each worker holds a clone, so the channel disconnects when the last of them has ended.
    alive: Option<Sender<String>>,
    failures: Receiver<String>,
}

impl Threads {
    pub(crate) fn new() -> Self {
        let (alive, failures) = crossbeam_channel::bounded(1);
        let control = Control {
            started: Instant::now(),
            stopping: false.into(),
            aborted: false.into(),
        };
        Self {
            control: Arc::new(control),
            threads: Vec::new(),
            alive: Some(alive),
            failures,
        }
    }

    pub(crate) fn control(&self) -> &Control {
        &self.control
    }

    /// Starts a thread that works as `worker`, and that the run waits for. If it panics, the run fails.
    pub(crate) fn spawn(
        &mut self,
        name: &str,
        worker: flowgauge::Worker,
        work: impl FnOnce(&Control) -> Result<(), Aborted> + Send + 'static,
    ) -> anyhow::Result<()> {
        let (control, alive) = (Arc::clone(&self.control), self.alive.clone());
        let name = one_line(name).into_owned();
        let builder = thread::Builder::new()
            .name(name.clone())
            .stack_size(STACK_BYTES);
        let body = move || {
            let as_worker = || {
                let _entered = worker.enter();
                work(&control)
            };
            if let Err(panic) = catch_unwind(AssertUnwindSafe(as_worker))
                && let Some(alive) = &alive
            {
                // The first failure is the one to report.
                let _ = alive.try_send(format!("{name} panicked: {}", panic_message(&*panic)));
            }
        };
        let count = self.threads.len() + 1;
        let thread = builder
            .spawn(body)
            .with_context(|| format!("the system refuses thread number {count}"))?;
        self.threads.push(thread);
        Ok(())
    }

    /// Says that all threads have been started. The channel gives the first failure, and
    /// disconnects when all of them have ended.
    pub(crate) fn seal(&mut self) -> Receiver<String> {
        self.alive = None;
        self.failures.clone()
    }

    pub(crate) fn stop_sources(&self) {
        self.raise(&self.control.stopping);
    }

    pub(crate) fn abort(&self) {
        self.raise(&self.control.aborted);
        self.raise(&self.control.stopping);
    }

    fn raise(&self, flag: &AtomicBool) {
        flag.store(true, Ordering::Relaxed);
        self.threads
            .iter()
            .for_each(|handle| handle.thread().unpark());
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.abort();
    }
}

fn panic_message(panic: &dyn Any) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}
