//! Records runs on a thread of its own.
//!
//! A run hands over its topology and samples under a lock that is never held while the disk is
//! touched. If the disk falls behind, old samples are dropped. If it fails, there is one warning,
//! and each new sample tries again.

mod backlog;
mod quota;
mod thread;
mod writer;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, io};

use flowgauge_proto::{RunInfo, Sample, Topology};
use flowgauge_status::{Settings, Snapshot, State};

use self::backlog::{Backlog, Item};
use crate::Store;

/// The memory that waiting samples may hold, over all runs. Each run's newest is always kept.
const BACKLOG_BYTES: usize = 128 << 20;

/// The most runs that are under way or waiting to be written. Further ones are not recorded.
const MOST_RUNS: usize = 10_000;

/// The most stores that are remembered as having been warned about.
const MOST_WARNED: usize = 1000;

/// A run to record, and where.
pub struct Plan {
    /// The store that takes it.
    pub store: Store,
    /// The most bytes for the runs of this workflow, and of the recorder's others with the same limit.
    pub limit: Option<u64>,
    /// The run.
    pub info: RunInfo,
    /// The settings of its fold, so that a replay judges by the same thresholds.
    pub settings: Settings,
    /// Called on the recorder's thread when the store fails. A store that keeps failing warns only
    /// once, until a run has again been stored whole.
    pub warn: Box<dyn Fn(String) + Send + Sync>,
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Plan({:?})", self.info.id)
    }
}

/// One thread that writes any number of runs. It ends once this and all its recordings are dropped.
#[derive(Debug)]
pub struct Recorder {
    shared: Arc<Shared>,
}

/// One run on its way into a store. If it is dropped before its last sample, it reads as interrupted.
#[derive(Debug)]
pub struct Recording {
    shared: Arc<Shared>,
    key: u64,
}

#[derive(Debug, Default)]
struct Shared {
    queue: Mutex<Queue>,
    /// Wakes the thread.
    work: Condvar,
    /// Wakes those who wait for the disk.
    progress: Condvar,
}

#[derive(Debug, Default)]
struct Queue {
    runs: HashMap<u64, Waiting>,
    /// The runs that have something new, each at most once.
    ready: VecDeque<u64>,
    next_key: u64,
    backlog_bytes: usize,
    /// The run that the thread is writing, and since when.
    writing: Option<(u64, Instant)>,
    /// The stores that have had their warning, and have not taken a whole run since.
    warned: HashSet<PathBuf>,
    /// Set when a wait for the disk times out, and cleared when the thread has caught up.
    is_behind: bool,
    closed: bool,
}

#[derive(Debug)]
struct Waiting {
    plan: Arc<Plan>,
    backlog: Backlog,
    ready: bool,
    ended: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn_once(&self, plan: &Plan, cause: impl fmt::Display) {
        let warned = |queue: &mut Queue| {
            queue.warned.len() >= MOST_WARNED || !queue.warned.insert(plan.store.folder().into())
        };
        if !warned(&mut self.lock()) {
            let id = &plan.info.id;
            (plan.warn)(format!(
                "run {id} goes on, but may not be stored in full: {cause}"
            ));
        }
    }
}

impl Queue {
    /// Changes a run's backlog, and keeps all backlogs within the bound on memory.
    fn edit<T>(&mut self, key: u64, edit: impl FnOnce(&mut Waiting) -> T) -> Option<T> {
        let run = self.runs.get_mut(&key)?;
        let others = self.backlog_bytes - run.backlog.bytes();
        let result = edit(run);
        run.backlog.shrink_to(BACKLOG_BYTES.saturating_sub(others));
        self.backlog_bytes = others + run.backlog.bytes();
        Some(result)
    }

    fn is_written(&self, key: u64) -> bool {
        self.runs.get(&key).is_none_or(|run| !run.ready)
            && self.writing.is_none_or(|(writing, _)| writing != key)
    }
}

impl Recorder {
    /// Starts the thread.
    pub fn start() -> io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let for_thread = shared.clone();
        flowgauge_probe::spawn("flowgauge-record", move || thread::run(&for_thread))?;
        Ok(Self { shared })
    }

    /// Begins to record a run. This does not touch the disk.
    pub fn begin(&self, plan: Plan) -> Recording {
        let plan = Arc::new(plan);
        let mut queue = self.shared.lock();
        queue.next_key += 1;
        let recording = Recording {
            shared: self.shared.clone(),
            key: queue.next_key,
        };
        if queue.runs.len() >= MOST_RUNS {
            drop(queue);
            let cause = format_args!("{MOST_RUNS} runs are already waiting for the disk");
            self.shared.warn_once(&plan, cause);
            return recording;
        }
        let waiting = Waiting {
            plan,
            backlog: Backlog::default(),
            ready: false,
            ended: false,
        };
        queue.runs.insert(recording.key, waiting);
        drop(queue);
        recording.hand_over(|_| {});
        recording
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.work.notify_one();
    }
}

impl Recording {
    /// Adds what is new in the topology. It never waits for the disk.
    pub fn extend(&self, topology: Topology) {
        self.hand_over(|run| run.backlog.push(Item::Topology(topology)));
    }

    /// Adds a sample that the fold has taken, with the snapshot that it gave. Sequence numbers count
    /// the samples of that fold from 1. It never waits for the disk.
    pub fn push(&self, sample: Arc<Sample>, snapshot: Arc<Snapshot>) {
        self.hand_over(|run| {
            run.ended = snapshot.has_ended();
            // A fold that was interrupted has not taken the sample, and the file just stops.
            if run.ended == State::from(sample.state()).has_ended() {
                let (slow, dormant) = (snapshot.slow_figures(), snapshot.dormant());
                run.backlog
                    .push(Item::Sample(sample, slow.clone(), dormant.clone()));
                run.backlog.snapshot = Some(snapshot);
            }
        });
    }

    /// Waits until everything pushed so far is written or has failed. Returns false after
    /// `timeout`. The time for which the current write has already hung is deducted, so a stuck
    /// disk delays only the first run that ends.
    pub fn wait(&self, timeout: Duration) -> bool {
        let queue = self.shared.lock();
        let hung = queue.writing.map(|(_, since)| since.elapsed());
        let left = timeout.saturating_sub(hung.unwrap_or_default());
        let (queue, _) = (self.shared.progress)
            .wait_timeout_while(queue, left, |queue| !queue.is_written(self.key))
            .unwrap_or_else(PoisonError::into_inner);
        queue.is_written(self.key)
    }

    /// Like [`wait`](Self::wait), but once a wait of a second or more has timed out, later calls
    /// return at once until the disk has caught up.
    pub fn wait_unless_behind(&self, timeout: Duration) -> bool {
        let is_behind = self.shared.lock().is_behind;
        self.wait(if is_behind { Duration::ZERO } else { timeout });
        let mut queue = self.shared.lock();
        let is_written = queue.is_written(self.key);
        queue.is_behind |= !is_written && timeout >= Duration::from_secs(1);
        is_written
    }

    fn hand_over(&self, edit: impl FnOnce(&mut Waiting)) {
        let mut queue = self.shared.lock();
        let became_ready = queue.edit(self.key, |run| {
            if run.ended {
                return false;
            }
            edit(run);
            !std::mem::replace(&mut run.ready, true)
        });
        if became_ready == Some(true) {
            queue.ready.push_back(self.key);
            drop(queue);
            self.shared.work.notify_one();
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.hand_over(|run| run.ended = true);
    }
}
