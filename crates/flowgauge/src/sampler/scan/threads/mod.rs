//! Corrects the rows of workers that have a thread of their own, by what the kernel says of that thread.
//!
//! To its hooks a thread is busy whenever it is not in a probed wait, even while it sleeps on a mutex, on a
//! plain channel or on a socket. Each sample moves such sleep to the state that it really was, and says what
//! the rest of the busy time was made of. Only time that has passed since the sample before is moved, so no
//! total falls.

mod locks;
mod split;
#[cfg(test)]
mod tests;
mod thread;

use std::collections::{HashMap, HashSet};

use flowgauge_probe::WorkerCell;
use flowgauge_proto::{OperatorSample, Sample, State, Topology, WorkerSample};
use flowgauge_status::input::RowSet;

use self::locks::Locks;
use self::split::Split;
use self::thread::{Moved, Thread};
use super::wakers::add_waited_for;
use super::{Scan, awake_cells};
use crate::sampler::RunCore;
use crate::sampler::kernel::budget;
use crate::sampler::kernel::threads::{self, Schedstat, ThreadState};

/// The most thread ids that an operator lists.
const MAX_THREAD_IDS: usize = 64;
/// One look asks about this many threads at most, and visits this many rows to find them.
const THREADS_PER_LOOK: usize = 16;
const ROWS_PER_LOOK: usize = 1024;

/// The system, or a test's stand-in for it.
pub(super) trait Kernel {
    fn is_visible(&self) -> bool;
    fn thread_id(&self, cell: &WorkerCell) -> Option<u32>;
    fn cpu(&self, cell: &WorkerCell) -> Option<u64>;
    fn schedstat(&self, thread: u32) -> Option<Schedstat>;
    fn state(&self, thread: u32) -> Option<ThreadState>;
    /// Calls `ask` until it returns false or a sample's budget is spent.
    fn within_budget(&self, ask: impl FnMut() -> bool);
}

#[derive(Default)]
pub(super) struct System;

impl Kernel for System {
    fn is_visible(&self) -> bool {
        threads::are_visible()
    }

    fn thread_id(&self, cell: &WorkerCell) -> Option<u32> {
        cell.cpu.thread_id()
    }

    fn cpu(&self, cell: &WorkerCell) -> Option<u64> {
        cell.cpu.read()
    }

    fn schedstat(&self, thread: u32) -> Option<Schedstat> {
        threads::schedstat(thread)
    }

    fn state(&self, thread: u32) -> Option<ThreadState> {
        threads::state(thread)
    }

    fn within_budget(&self, mut ask: impl FnMut() -> bool) {
        let (began, allowance) = (budget::own_cpu(), budget::sample_allowance());
        let spent = || budget::own_cpu().saturating_sub(began);
        // Reading the cost has a cost too, so it is read after every few threads.
        while spent() < allowance && (0..8).all(|_| ask()) {}
        budget::charge_questions(spent());
    }
}

#[derive(Default)]
pub(super) struct ThreadScanner<K = System> {
    kernel: K,
    /// One for each row that has ever had a thread and is not dormant, and the positions of those rows.
    threads: Vec<Thread>,
    positions: HashSet<u32>,
    /// The corrections that are in dormant rows.
    dormant: HashMap<u32, Moved>,
    /// Where in `threads` the next look begins, and the next sample's questions.
    next_look: usize,
    next_question: usize,
    /// By worker: the position of its operator.
    operators: Vec<u32>,
    /// By operator: whether a link brings it data.
    has_input: Vec<bool>,
    locks: Locks,
    /// How many rows the last sample had. `None` before the first.
    scanned_rows: Option<usize>,
}

impl<K: Kernel> ThreadScanner<K> {
    pub(super) fn extend(&mut self, new: &Topology) {
        self.operators
            .extend(new.workers.iter().map(|worker| worker.operator));
        self.has_input
            .resize(self.has_input.len() + new.operators.len(), false);
        for link in new.links.iter().filter(|link| !link.control) {
            self.has_input[link.target as usize] = true;
        }
    }

    /// The dormant workers change from `before` to `now`.
    pub(super) fn set_dormant(&mut self, before: &RowSet, now: &RowSet, sample: &Sample) {
        for thread in self
            .threads
            .extract_if(.., |thread| now.contains(thread.position))
        {
            self.dormant
                .extend(thread.moved().map(|moved| (thread.position, moved)));
        }
        for position in before.iter().filter(|&position| !now.contains(position)) {
            let (row, moved) = (
                &sample.workers[position as usize],
                self.dormant.remove(&position),
            );
            if row.cpu_nanos.is_some() || moved.is_some() {
                self.threads
                    .push(Thread::resume(position, row, moved.unwrap_or_default()));
            }
        }
        self.threads.shrink_to_fit();
        self.positions = self.threads.iter().map(|thread| thread.position).collect();
    }

    /// Whether looks between samples would tell something.
    pub(super) fn wants_looks(&self) -> bool {
        self.threads.iter().any(|thread| thread.wants_looks)
    }

    /// `earlier` is the row, if earlier samples have shown it without a thread.
    fn add(&mut self, position: u32, earlier: Option<&WorkerSample>) {
        if self.positions.insert(position) {
            self.threads.push(Thread::new(position, earlier));
        }
    }

    /// Notes what some of the threads sleep in.
    pub(super) fn look(&mut self, run: &RunCore) {
        if !self.kernel.is_visible() {
            return;
        }
        if self.scanned_rows.is_none() {
            // The first sample needs looks too, and no rows have been announced before it.
            for (position, cell) in (0..).zip(run.workers.iter().take(ROWS_PER_LOOK)) {
                if self.kernel.thread_id(cell).is_some() {
                    self.add(position, None);
                }
            }
        }
        let (now, mut left) = (run.clock.now(), THREADS_PER_LOOK);
        for _ in 0..self.threads.len().min(ROWS_PER_LOOK) {
            self.next_look = (self.next_look + 1) % self.threads.len();
            let thread = &mut self.threads[self.next_look];
            if let Some(cell) = run
                .workers
                .get(thread.position)
                .filter(|_| thread.wants_looks)
            {
                thread.look(cell, &self.kernel, now);
                left -= 1;
                if left == 0 {
                    break;
                }
            }
        }
    }

    /// Takes the corrections back. Call it before the workers are scanned.
    pub(super) fn restore(&self, sample: &mut Sample) {
        for thread in &self.threads {
            if let Some(row) = sample.workers.get_mut(thread.position as usize) {
                thread.restore(row);
            }
        }
    }

    /// Call it once the rows have their times and their processor times.
    pub(super) fn scan(&mut self, run: &RunCore, scan: Scan<'_>, sample: &mut Sample) {
        self.list_threads(run, scan, sample);
        if self.threads.is_empty() {
            return;
        }
        let is_visible = self.kernel.is_visible();
        if is_visible {
            self.ask(run, scan, sample);
        }
        self.locks.forget_old(scan.now);
        for thread in &self.threads {
            if let Some(&operator) = self.operators.get(thread.position as usize) {
                thread.note_futexes(operator, &mut self.locks, scan.now);
            }
        }
        for thread in &mut self.threads {
            let position = thread.position as usize;
            let (Some(row), Some(cell)) = (
                sample.workers.get_mut(position),
                run.workers.get(thread.position),
            ) else {
                continue;
            };
            let operator = self.operators[position] as usize;
            // A task can take over the row of a thread that has ended.
            let has_thread = row.state() != State::Running || self.kernel.thread_id(cell).is_some();
            let is_known = is_visible && has_thread && row.cpu_nanos.is_some();
            let is_source = !self.has_input[operator];
            if let Some(split) = thread.end_interval(row, is_known, is_source, &self.locks, scan) {
                add(&mut sample.operators[operator], split);
            }
        }
    }

    /// Fills in each operator's thread ids, and starts to follow the rows that have a thread for the first time.
    fn list_threads(&mut self, run: &RunCore, scan: Scan<'_>, sample: &mut Sample) {
        for position in scan.dormant.operators.others(sample.operators.len()) {
            sample.operators[position].thread_ids.clear();
        }
        let shown = self.scanned_rows.replace(sample.workers.len()).unwrap_or(0);
        let lanes: Vec<_> = run
            .lanes
            .iter()
            .take(sample.lanes.len())
            .map(|lane| lane.cpu.thread_id())
            .collect();
        for (position, cell) in
            awake_cells(&run.workers, &scan.dormant.workers, sample.workers.len())
        {
            let row = &sample.workers[position];
            let own = row.cpu_nanos.and_then(|_| {
                self.add(position as u32, (position < shown).then_some(row));
                self.kernel.thread_id(cell)
            });
            let id = own.or_else(|| lanes[row.lane? as usize]);
            if let Some(id) = id.filter(|_| row.state() == State::Running) {
                let ids = &mut sample.operators[self.operators[position] as usize].thread_ids;
                if ids.len() < MAX_THREAD_IDS && !ids.contains(&id) {
                    ids.push(id);
                }
            }
        }
    }

    /// Asks about as many threads as the budget allows, beginning where the last sample stopped.
    fn ask(&mut self, run: &RunCore, scan: Scan<'_>, sample: &Sample) {
        let mut left = self.threads.len();
        self.kernel.within_budget(|| {
            self.next_question = (self.next_question + 1) % self.threads.len();
            let thread = &mut self.threads[self.next_question];
            let position = thread.position as usize;
            if let (Some(row), Some(cell)) = (
                sample.workers.get(position),
                run.workers.get(thread.position),
            ) {
                thread.ask(row, cell, &self.kernel, scan.now);
            }
            left -= 1;
            left > 0
        });
    }
}

fn add(row: &mut OperatorSample, split: Split) {
    let (total, parts) = (row.thread_times.get_or_insert_default(), split.parts);
    total.computing_nanos += parts.computing_nanos;
    total.core_wait_nanos += parts.core_wait_nanos;
    total.sleeping_nanos += parts.sleeping_nanos;
    total.disk_nanos += parts.disk_nanos;
    total.network_nanos += parts.network_nanos;
    total.parked_nanos += parts.parked_nanos;
    for (operator, nanos) in split.waited_for {
        add_waited_for(row, operator, nanos);
    }
}
