//! What the handles of one operator share: its state, and the rows of its workers.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use arc_swap::ArcSwapOption;
use flowgauge_probe::{
    List, NamedWaits, OnceBox, Slab, SlotCell, ThreadSet, ThreadTable, WakerTotals, WorkerBit,
    WorkerWriter,
};
use flowgauge_proto as proto;

use super::state::SharedState;
use super::timings::OperatorTimings;
use super::{FirstWakeCell, RunCore};
use crate::switch::lock;

/// The threads of the process that poll the tasks of any run.
pub(crate) static POLL_THREADS: LazyLock<ThreadTable> = LazyLock::new(ThreadTable::default);

/// A worker's row in the sample. The row outlives the worker, and the next worker in it adds to its
/// totals.
pub(crate) struct WorkerRow {
    pub(crate) index: u32,
    /// `None` past a limit.
    bit: Option<WorkerBit>,
    pub(crate) is_helper: bool,
    /// Tells the thread that last entered it from all others. 0 if none has.
    pub(crate) entered_by: u64,
    pub(crate) writer: WorkerWriter,
}

impl WorkerRow {
    /// Tells the sampler that a worker starts in it.
    #[inline(always)]
    pub(crate) fn touch(&self) {
        if let Some(bit) = &self.bit {
            bit.set();
        }
    }
}

/// What a row is wanted for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// A worker, with the index that the engine has given it, if any.
    Worker(Option<u32>),
    /// A thread that works for the operator's workers. If the operator has had none, it is one itself.
    Helper,
}

/// The rows are boxed, since a map makes room for eleven at its first.
#[derive(Default)]
struct WorkerRows {
    /// By index and position, since an engine may start two live workers with one index.
    free: BTreeMap<(u32, u32), Box<WorkerRow>>,
    /// By index.
    free_helpers: BTreeMap<u32, Box<WorkerRow>>,
    /// Whether the engine has started a worker that is no helper.
    has_workers: bool,
    /// No index below this one is unused.
    lowest_unused: u32,
    /// The indexes above `lowest_unused` that are in use.
    higher: HashSet<u32>,
}

impl WorkerRows {
    fn add_index(&mut self, index: u32) {
        if index > self.lowest_unused {
            self.higher.insert(index);
        } else if index == self.lowest_unused {
            self.lowest_unused += 1;
            while self.higher.remove(&self.lowest_unused) {
                self.lowest_unused += 1;
            }
        }
    }
}

/// What few operators use, and is allocated when it is first written.
#[derive(Default)]
pub(crate) struct Rare<T>(OnceBox<T>);

impl<T: Default> Rare<T> {
    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        self.0.get()
    }

    #[inline]
    pub(crate) fn get_or_init(&self) -> &T {
        self.0.get_or_init(Box::default)
    }
}

pub(crate) struct OperatorCore {
    pub(crate) id: String,
    /// `None` past the limit.
    pub(crate) position: Option<u32>,
    pub(crate) state: SharedState,
    pub(crate) failures: AtomicU64,
    pub(crate) helper_nanos: AtomicU64,
    /// For whom its tasks have waited.
    pub(crate) wakers: Rare<WakerTotals>,
    pub(crate) first_wake: FirstWakeCell,
    pub(crate) named_waits: Rare<NamedWaits>,
    /// Set once a wait has found `named_waits` full.
    pub(crate) has_too_many_names: AtomicBool,
    pub(crate) slots: SlotCell,
    /// Whether threads enter it for one item at a time.
    pub(crate) is_per_item: AtomicBool,
    pub(crate) timings: OperatorTimings,
    pub(crate) advice: ArcSwapOption<String>,
    /// The threads, of [`POLL_THREADS`], to which one of its tasks has moved since the last scan.
    pub(crate) poll_threads: ThreadSet,
    /// The position of the operator that made its latest task, plus 1.
    started_by: AtomicU32,
    /// Only the engine's threads lock it.
    rows: Mutex<WorkerRows>,
}

impl OperatorCore {
    pub(crate) fn new(id: String, position: Option<u32>) -> Self {
        Self {
            id,
            position,
            state: SharedState::default(),
            failures: AtomicU64::new(0),
            helper_nanos: AtomicU64::new(0),
            wakers: Rare::default(),
            first_wake: FirstWakeCell::default(),
            named_waits: Rare::default(),
            has_too_many_names: AtomicBool::new(false),
            slots: SlotCell::default(),
            is_per_item: AtomicBool::new(false),
            timings: OperatorTimings::default(),
            advice: ArcSwapOption::empty(),
            poll_threads: ThreadSet::default(),
            started_by: AtomicU32::new(0),
            rows: Mutex::default(),
        }
    }

    /// A worker of the operator at `parent` has made a task of this one. Its own workers do not count.
    pub(crate) fn set_started_by(&self, parent: u32) {
        if Some(parent) != self.position && Some(parent) != self.started_by() {
            self.started_by.store(parent + 1, Ordering::Relaxed);
        }
    }

    /// Tells the sampler that the engine has changed its state.
    pub(crate) fn touch(&self, run: &RunCore) {
        if let Some(position) = self.position {
            run.touched.insert(List::Operators, position);
        }
    }

    pub(crate) fn started_by(&self) -> Option<u32> {
        self.started_by.load(Ordering::Relaxed).checked_sub(1)
    }

    pub(crate) fn add_helper_time(&self, time: Duration) {
        let add = |total: u64| Some(total.saturating_add(crate::types::nanos(time)));
        // It cannot fail, since `add` always gives a value.
        let _ = self
            .helper_nanos
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }

    /// The row for a new worker. With an index, it is a free or new row of that index. Without, it is the
    /// free row or the unused index that is lowest.
    pub(crate) fn acquire_row(&self, run: &RunCore, role: Role) -> WorkerRow {
        let mut rows = lock(&self.rows);
        let (index, is_helper) = match role {
            Role::Worker(index) => (index, false),
            Role::Helper => (None, rows.has_workers),
        };
        rows.has_workers |= matches!(role, Role::Worker(_));
        let free = if is_helper {
            rows.free_helpers.pop_first().map(|(_, row)| row)
        } else {
            let fitting = (index.unwrap_or(0), 0)..=(index.unwrap_or(rows.lowest_unused), u32::MAX);
            let key = rows.free.range(fitting).next().map(|(&key, _)| key);
            key.and_then(|key| rows.free.remove(&key))
        };
        if let Some(row) = free {
            return *row;
        }
        let index = index.unwrap_or(rows.lowest_unused);
        let position = self.position.and_then(|operator| {
            run.registry()?
                .add_worker(proto::Worker { operator, index }, is_helper, run)
        });
        let cell = if position.is_some() {
            rows.add_index(index);
            run.workers.slot(position)
        } else {
            // A writer keeps its state in its cell, so it cannot share the run's spare one.
            Arc::<Slab<_>>::default().slot(None)
        };
        WorkerRow {
            index,
            bit: position.map(|position| run.touched.worker(position)),
            is_helper,
            entered_by: 0,
            writer: WorkerWriter::new(cell),
        }
    }

    pub(crate) fn release_row(&self, run: &RunCore, row: WorkerRow) {
        if let Some(position) = row
            .bit
            .as_ref()
            .map(WorkerBit::position)
            .filter(|_| !run.is_inert())
        {
            let mut rows = lock(&self.rows);
            match row.is_helper {
                true => rows.free_helpers.insert(row.index, Box::new(row)),
                false => rows.free.insert((row.index, position), Box::new(row)),
            };
        }
    }
}
