//! Calls each [`Bus`] on a thread of its own.
//!
//! A run keeps only its newest snapshot for a bus, so a slow bus costs a bounded amount of memory,
//! and the sampler never waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use arc_swap::ArcSwapOption;
use crossbeam_channel::{Receiver, Sender};
use flowgauge_probe::PerProcess;
use flowgauge_status::{Feed, Snapshot};

use crate::sampler::{Log, RunCore, Sink, Tick};
use crate::switch::lock;
use crate::types::limits::{BUSES, RUNS_BEHIND_A_BUS};
use crate::{Bus, Event};

const PANICS_IN_A_ROW: u32 = 3;

/// This lock is never taken while a bus is called.
static THREADS: PerProcess<Mutex<Vec<Arc<BusThread>>>> = PerProcess::new(Mutex::default);

struct BusThread {
    /// The bus's address. The thread keeps the bus alive, so no other has it.
    bus: usize,
    /// Runs with something new. `None` asks the thread to see whether it is still needed.
    queue: Sender<Option<Arc<Subscription>>>,
    runs: AtomicUsize,
    /// Set while the bus has outlasted a flush, so that no later run waits for it.
    stuck: AtomicBool,
    /// Set from the first snapshot that finds no room until the queue is empty again.
    overflows: AtomicBool,
}

/// One run's subscription to one bus.
struct Subscription {
    newest: ArcSwapOption<Snapshot>,
    /// Only the bus's thread locks it.
    progress: Mutex<Progress>,
    log: Log,
}

struct Progress {
    feed: Feed,
    panics: u32,
    warned: bool,
    /// Dropped when the run's end has been delivered.
    delivering: Option<Sender<()>>,
}

struct BusSink {
    subscription: Arc<Subscription>,
    thread: Arc<BusThread>,
    delivered: Receiver<()>,
}

/// The sink for `bus`, or a warning if it cannot have a thread.
pub(super) fn subscribe(bus: &Arc<dyn Bus>, run: &RunCore) -> Option<Arc<dyn Sink>> {
    let thread = thread_for(bus)
        .inspect_err(|cause| run.warn(format!("A bus gets no events: {cause}.")))
        .ok()?;
    let (delivering, delivered) = crossbeam_channel::bounded(0);
    let progress = Mutex::new(Progress {
        feed: Feed::new(),
        panics: 0,
        warned: false,
        delivering: Some(delivering),
    });
    let subscription = Arc::new(Subscription {
        newest: ArcSwapOption::empty(),
        progress,
        log: run.log.clone(),
    });
    Some(Arc::new(BusSink {
        subscription,
        thread,
        delivered,
    }))
}

fn thread_for(bus: &Arc<dyn Bus>) -> Result<Arc<BusThread>, String> {
    let address = Arc::as_ptr(bus).addr();
    let mut threads = lock(&THREADS);
    if let Some(thread) = threads.iter().find(|thread| thread.bus == address) {
        thread.runs.fetch_add(1, Ordering::Relaxed);
        return Ok(Arc::clone(thread));
    }
    if threads.len() >= BUSES {
        return Err(format!(
            "{BUSES} others are in use. Give runs clones of one bus"
        ));
    }
    let (queue, queued) = crossbeam_channel::unbounded();
    let thread = Arc::new(BusThread {
        bus: address,
        queue,
        runs: AtomicUsize::new(1),
        stuck: AtomicBool::new(false),
        overflows: AtomicBool::new(false),
    });
    let (own, bus) = (Arc::clone(&thread), Arc::clone(bus));
    flowgauge_probe::spawn("flowgauge-bus", move || own.serve(&*bus, &queued))
        .map_err(|error| format!("its thread did not start ({error})"))?;
    threads.push(Arc::clone(&thread));
    Ok(thread)
}

impl BusThread {
    fn serve(&self, bus: &dyn Bus, queued: &Receiver<Option<Arc<Subscription>>>) {
        for subscription in queued {
            if let Some(subscription) = subscription {
                subscription.deliver(bus);
            }
            if !queued.is_empty() {
                continue;
            }
            self.stuck.store(false, Ordering::Relaxed);
            self.overflows.store(false, Ordering::Relaxed);
            let mut threads = lock(&THREADS);
            // Pairs with the decrement in `drop`, which comes after that run's last snapshot.
            if self.runs.load(Ordering::SeqCst) == 0 && queued.is_empty() {
                threads.retain(|thread| thread.bus != self.bus);
                return;
            }
        }
    }
}

impl Subscription {
    fn deliver(&self, bus: &dyn Bus) {
        let Some(snapshot) = self.newest.swap(None) else {
            return;
        };
        let mut progress = lock(&self.progress);
        for event in progress
            .feed
            .advance(&snapshot)
            .into_iter()
            .filter_map(Event::new)
        {
            if progress.panics == PANICS_IN_A_ROW {
                break;
            }
            let result = catch_unwind(AssertUnwindSafe(|| {
                bus.publish(&event).map_err(|error| error.to_string())
            }));
            progress.panics = if result.is_err() {
                progress.panics + 1
            } else {
                0
            };
            let Err(cause) = result.unwrap_or_else(|_| Err("it panicked".into())) else {
                continue;
            };
            progress.feed = Feed::new();
            if !std::mem::replace(&mut progress.warned, true) {
                let run = snapshot.run().id.clone();
                self.log.emit(move || tracing::warn!(target: "flowgauge", run, cause, "a bus did not take an event"));
            }
        }
        if snapshot.has_ended() {
            progress.delivering = None;
        }
    }
}

impl Sink for BusSink {
    fn accept(&self, tick: &Tick<'_>) {
        let newest = &self.subscription.newest;
        // A snapshot that is replaced was still waiting, so its run is in the queue already.
        if newest.swap(Some(Arc::clone(tick.snapshot))).is_some() {
            return;
        }
        if self.thread.queue.len() < RUNS_BEHIND_A_BUS {
            let _ = self.thread.queue.send(Some(Arc::clone(&self.subscription)));
            return;
        }
        newest.store(None);
        if !self.thread.overflows.swap(true, Ordering::Relaxed) {
            self.subscription.log.emit(|| {
                tracing::warn!(target: "flowgauge", "a bus skips samples, because {RUNS_BEHIND_A_BUS} runs wait for it");
            });
        }
    }

    fn flush(&self, deadline: Instant) {
        let stuck = &self.thread.stuck;
        if !stuck.load(Ordering::Relaxed)
            && self
                .delivered
                .recv_deadline(deadline)
                .is_err_and(|error| error.is_timeout())
        {
            stuck.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for BusSink {
    fn drop(&mut self) {
        // After whatever is still queued, the thread looks at `runs` by itself. Either it sees this
        // decrement or this sees the queue empty, since all four accesses are `SeqCst`.
        if self.thread.runs.fetch_sub(1, Ordering::SeqCst) == 1 && self.thread.queue.is_empty() {
            let _ = self.thread.queue.send(None);
        }
    }
}
