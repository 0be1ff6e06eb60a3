//! What the handles of one operator share: its state, and the seats of its workers.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flowgauge_probe::{Slab, WorkerWriter};
use flowgauge_proto as proto;

use super::RunCore;
use super::state::SharedState;
use crate::switch::lock;

/// A worker's row in the sample. It outlives the worker, and the next one counts on from it.
pub(super) struct Seat {
    pub(super) index: u32,
    /// `None` past a limit.
    position: Option<u32>,
    pub(super) writer: WorkerWriter,
}

#[derive(Default)]
struct Seats {
    /// By index and position, since an engine may start two live workers with one index.
    vacant: BTreeMap<(u32, u32), Seat>,
    indexes: HashSet<u32>,
    /// No index below this one is missing from `indexes`.
    lowest_unused: u32,
}

pub(crate) struct OperatorCore {
    pub(crate) id: String,
    /// `None` past the limit.
    pub(crate) position: Option<u32>,
    pub(crate) state: SharedState,
    pub(super) failures: AtomicU64,
    pub(super) helper_nanos: AtomicU64,
    /// Only the engine's threads lock it.
    seats: Mutex<Seats>,
}

impl OperatorCore {
    pub(super) fn new(id: String, position: Option<u32>) -> Self {
        Self {
            id,
            position,
            state: SharedState::default(),
            failures: AtomicU64::new(0),
            helper_nanos: AtomicU64::new(0),
            seats: Mutex::default(),
        }
    }

    pub(crate) fn add_helper_time(&self, time: Duration) {
        let add = |total: u64| Some(total.saturating_add(crate::units::nanos(time)));
        // It cannot fail, since `add` always gives a value.
        let _ = self
            .helper_nanos
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }

    /// A vacant or new seat with this index, or else the lowest vacant seat or unused index.
    pub(super) fn take_seat(&self, run: &RunCore, index: Option<u32>) -> Seat {
        let mut seats = lock(&self.seats);
        while seats.indexes.contains(&seats.lowest_unused) {
            seats.lowest_unused += 1;
        }
        let fitting = (index.unwrap_or(0), 0)..=(index.unwrap_or(seats.lowest_unused), u32::MAX);
        let vacant = seats.vacant.range(fitting).next().map(|(&key, _)| key);
        if let Some(seat) = vacant.and_then(|key| seats.vacant.remove(&key)) {
            return seat;
        }
        let index = index.unwrap_or(seats.lowest_unused);
        let position = self.position.and_then(|operator| {
            lock(&run.registry).add_worker(proto::Worker { operator, index }, &run.workers)
        });
        let cell = if position.is_some() {
            seats.indexes.insert(index);
            run.workers.slot(position)
        } else {
            // A writer keeps its state in its cell, so it cannot share the run's spare one.
            Arc::<Slab<_>>::default().slot(None)
        };
        Seat {
            index,
            position,
            writer: WorkerWriter::new(cell),
        }
    }

    pub(super) fn vacate(&self, seat: Seat) {
        if let Some(position) = seat.position {
            lock(&self.seats)
                .vacant
                .insert((seat.index, position), seat);
        }
    }
}
