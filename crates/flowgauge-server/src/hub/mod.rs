//! The runs of this process, each with its newest snapshot.

mod counting;
mod follower;

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::{Arc, Mutex, OnceLock},
    time::{Instant, SystemTime},
};

use flowgauge_status::Snapshot;
use tokio::sync::watch;

use self::counting::Uncounted;
pub(crate) use self::follower::{Follower, Wanted};
use crate::{lock, prometheus::Ledger};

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
    /// Whoever needs both locks takes this one first.
    ledger: Mutex<Ledger>,
}

/// Runs are numbered as they arrive, so the newest has the highest number.
#[derive(Default)]
struct Runs {
    by_number: BTreeMap<u64, Slot>,
    numbers: HashMap<String, u64>,
    /// Other ids of collected runs, each with the run's own, and the order in which they came.
    aliases: HashMap<String, Alias>,
    aliased: VecDeque<String>,
    /// In the order in which they ended.
    ended: VecDeque<u64>,
    /// What the ledger has yet to learn, in order.
    uncounted: Vec<Uncounted>,
    arrived: u64,
    warned_of_limit: bool,
}

struct Alias {
    run: String,
    /// Whether the alias is the id of a run that `run` has absorbed. Any other was chosen by a process.
    is_absorbed: bool,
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

    /// How many aliases are remembered. The oldest leaves first.
    const ALIASES_KEPT: usize = 20_000;

    /// A hub with no runs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `snapshot` its run's newest, and wakes that run's clients.
    ///
    /// A snapshot of a run that has ended is ignored, and so is one older than the newest.
    pub fn publish(&self, snapshot: Arc<Snapshot>) {
        let has_ended = snapshot.has_ended();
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
        if has_ended {
            self.count_ends();
        }
    }

    /// Lets `alias` find the run with the id `run`, unless a run has `alias` as its own id.
    pub(crate) fn alias(&self, alias: &str, run: &str) {
        self.add_alias(alias, run, false);
    }

    /// Notes that the run `part` has become a part of the run `whole`.
    pub(crate) fn absorb(&self, part: &str, whole: &str) {
        self.add_alias(part, whole, true);
    }

    fn add_alias(&self, alias: &str, run: &str, is_absorbed: bool) {
        // That word means the newest run, whatever a process calls itself.
        if alias == "latest" {
            return;
        }
        let mut runs = lock(&self.0.runs);
        if !is_absorbed
            && runs
                .aliases
                .get(alias)
                .is_some_and(|known| known.is_absorbed)
        {
            return;
        }
        let run = run.to_owned();
        if is_absorbed {
            let (part, whole) = (alias.to_owned(), run.clone());
            runs.uncounted.push(Uncounted::Absorbed { part, whole });
        }
        if runs
            .aliases
            .insert(alias.to_owned(), Alias { run, is_absorbed })
            .is_none()
        {
            runs.aliased.push_back(alias.to_owned());
        }
        if runs.aliased.len() > Self::ALIASES_KEPT
            && let Some(oldest) = runs.aliased.pop_front()
        {
            runs.aliases.remove(&oldest);
        }
    }

    /// The id of the run that has absorbed the run `part`, if one has.
    pub(crate) fn whole_of(&self, part: &str) -> Option<String> {
        let runs = lock(&self.0.runs);
        let alias = runs.aliases.get(part).filter(|alias| alias.is_absorbed)?;
        Some(alias.run.clone())
    }

    /// Gives a run's clients its `end`, and keeps nothing of the run.
    pub(crate) fn withdraw(&self, end: Arc<Snapshot>) {
        let mut runs = lock(&self.0.runs);
        let number = runs.numbers.remove(&end.run().id);
        let slot = number.and_then(|number| runs.by_number.remove(&number));
        runs.ended.retain(|ended| Some(*ended) != number);
        drop(runs);
        if let Some(slot) = slot {
            slot.send_replace(Published::new(end));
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

    pub(crate) fn newest(&self, wanted: &Wanted) -> Option<Arc<Published>> {
        let runs = lock(&self.0.runs);
        runs.newest(wanted)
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
    /// By its id or an alias.
    fn find(&self, run: &str) -> Option<(u64, &Slot)> {
        if let Some(found) = self.by_id(run) {
            return Some(found);
        }
        // A run that has absorbed others may have been absorbed in its turn.
        let mut alias = self.aliases.get(run)?;
        while let Some(next) = self.aliases.get(&alias.run).filter(|next| next.is_absorbed) {
            alias = next;
        }
        self.by_id(&alias.run)
    }

    fn newest(&self, wanted: &Wanted) -> Option<(u64, &Slot)> {
        let mut runs = self.by_number.iter().map(|(number, slot)| (*number, slot));
        runs.rfind(|(_, slot)| wanted.has(slot.borrow().snapshot.run()))
    }

    fn by_id(&self, run: &str) -> Option<(u64, &Slot)> {
        let number = *self.numbers.get(run)?;
        Some((number, self.by_number.get(&number)?))
    }

    fn store(&mut self, published: Arc<Published>) -> Outcome {
        let snapshot = Arc::clone(&published.snapshot);
        let (number, replaced) = if let Some((number, slot)) = self.by_id(&snapshot.run().id) {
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
            self.uncounted
                .push(Uncounted::End(snapshot, SystemTime::now()));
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
