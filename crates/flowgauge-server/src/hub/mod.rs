//! The runs of this process, each with its newest snapshot.

mod follower;

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::{Arc, Mutex, OnceLock},
    time::Instant,
};

use flowgauge_status::Snapshot;
use tokio::sync::watch;

pub(crate) use self::follower::Follower;
use crate::lock;

/// Where the sampler leaves snapshots and clients find them. Clones share the same runs.
///
/// The latest wins: there is one snapshot per run and no queue. The lock is held to move pointers
/// only, never while anything is encoded or written, so no client can hold up [`Hub::publish`].
#[derive(Clone, Default)]
pub struct Hub(Arc<Shared>);

#[derive(Default)]
struct Shared {
    runs: Mutex<Runs>,
    published: watch::Sender<()>,
}

/// Runs are numbered as they arrive, so the newest has the highest number.
#[derive(Default)]
struct Runs {
    by_number: BTreeMap<u64, Slot>,
    numbers: HashMap<String, u64>,
    /// In the order in which they ended.
    ended: VecDeque<u64>,
    arrived: u64,
    warned_of_limit: bool,
}

/// A client keeps its receiver, so it gets a run's end even after the hub has let go of the run.
type Slot = watch::Sender<Arc<Published>>;

/// A snapshot, with the encodings that only the server makes. Each is made once, on first use.
pub(crate) struct Published {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) at: Instant,
    pub(crate) texera: OnceLock<crate::texera::Frames>,
}

impl Published {
    pub(crate) fn new(snapshot: Arc<Snapshot>) -> Arc<Self> {
        Arc::new(Self {
            snapshot,
            at: Instant::now(),
            texera: OnceLock::new(),
        })
    }
}

impl Hub {
    /// How many ended runs stay available. The one that ended first leaves first.
    pub const ENDED_RUNS_KEPT: usize = 16;
    /// How many live runs are served. A further one shows once there is room, or when it ends.
    pub const LIVE_RUNS_KEPT: usize = 10_000;

    /// A hub with no runs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `snapshot` its run's newest, and wakes that run's clients.
    ///
    /// A snapshot of a run that has ended is ignored, and so is one older than the newest.
    pub fn publish(&self, snapshot: Arc<Snapshot>) {
        let published = Published::new(snapshot);
        let mut runs = lock(&self.0.runs);
        let outcome = runs.store(published);
        drop(runs);
        match outcome {
            // What was displaced may be large, and is freed here, outside the lock.
            Outcome::Stored { _displaced } => self.0.published.send_replace(()),
            Outcome::Ignored => {}
            Outcome::FirstPastLimit => tracing::warn!(
                "more than {} runs are live: the status server leaves further ones out",
                Self::LIVE_RUNS_KEPT
            ),
        }
    }

    /// The newest snapshot of each run in the hub, the newest run first.
    pub fn snapshots(&self) -> Vec<Arc<Snapshot>> {
        let runs = lock(&self.0.runs);
        runs.by_number
            .values()
            .rev()
            .map(|slot| Arc::clone(&slot.borrow().snapshot))
            .collect()
    }

    pub(crate) fn latest(&self, run: &str) -> Option<Arc<Published>> {
        let runs = lock(&self.0.runs);
        runs.find(run).map(|(_, slot)| Arc::clone(&slot.borrow()))
    }

    pub(crate) fn newest(&self) -> Option<Arc<Published>> {
        let runs = lock(&self.0.runs);
        runs.by_number
            .last_key_value()
            .map(|(_, slot)| Arc::clone(&slot.borrow()))
    }

    /// Whether this is the last handle, so that nobody can see what is published.
    pub(crate) fn is_abandoned(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// Changes whenever any run has a new snapshot.
    pub(crate) fn subscribe(&self) -> watch::Receiver<()> {
        self.0.published.subscribe()
    }
}

enum Outcome {
    Stored {
        _displaced: (Option<Arc<Published>>, Option<Slot>),
    },
    Ignored,
    FirstPastLimit,
}

impl Runs {
    fn find(&self, run: &str) -> Option<(u64, &Slot)> {
        let number = *self.numbers.get(run)?;
        Some((number, self.by_number.get(&number)?))
    }

    fn store(&mut self, published: Arc<Published>) -> Outcome {
        let snapshot = Arc::clone(&published.snapshot);
        let (number, replaced) = if let Some((number, slot)) = self.find(&snapshot.run().id) {
            let current = Arc::clone(&slot.borrow().snapshot);
            if current.has_ended() || snapshot.sequence() < current.sequence() {
                return Outcome::Ignored;
            }
            (number, Some(slot.send_replace(published)))
        } else {
            let live = self.by_number.len() - self.ended.len();
            if live >= Hub::LIVE_RUNS_KEPT && !snapshot.has_ended() {
                let warned = std::mem::replace(&mut self.warned_of_limit, true);
                return if warned {
                    Outcome::Ignored
                } else {
                    Outcome::FirstPastLimit
                };
            }
            self.arrived += 1;
            self.numbers.insert(snapshot.run().id.clone(), self.arrived);
            self.by_number.insert(self.arrived, Slot::new(published));
            (self.arrived, None)
        };
        let evicted = if snapshot.has_ended() {
            self.note_end(number)
        } else {
            None
        };
        Outcome::Stored {
            _displaced: (replaced, evicted),
        }
    }

    /// Gives the run that had to leave to make room, if any did.
    fn note_end(&mut self, number: u64) -> Option<Slot> {
        self.ended.push_back(number);
        if self.ended.len() <= Hub::ENDED_RUNS_KEPT {
            return None;
        }
        let slot = self.by_number.remove(&self.ended.pop_front()?)?;
        self.numbers.remove(&slot.borrow().snapshot.run().id);
        Some(slot)
    }
}
