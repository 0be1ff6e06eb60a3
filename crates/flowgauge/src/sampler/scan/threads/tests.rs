//! Real hooks on a manual clock, with a kernel that says what the test tells it to.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use flowgauge_probe::{ActivityKind, Clock, ManualClock, PackedActivity, WorkerCell, WorkerWriter};
use flowgauge_proto::{self as proto, Activity, Sample, ThreadTimes, Topology};
use flowgauge_status::input::RowSet;

use super::super::workers::WorkerScanner;
use super::{Kernel, Scan, ThreadScanner};
use crate::sampler::RunCore;
use crate::sampler::kernel::syscalls::Sleep;
use crate::sampler::kernel::threads::{Schedstat, ThreadState};

const MILLI: u64 = 1_000_000;
const SOURCE: u32 = 0;
const STAGE: u32 = 1;
const LOCK: Doing = Doing::Asleep(Sleep::Parked(Some(0x1000)));

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Computing,
    WaitingForCore,
    Asleep(Sleep),
}

#[derive(Default)]
struct Fake {
    /// By the address of a cell. A thread's id is the position of its row.
    ids: HashMap<usize, u32>,
    threads: RefCell<Vec<(Doing, Schedstat)>>,
    is_hidden: bool,
    /// How many threads a sample may ask about, if not all.
    budget: Option<usize>,
    reads: Cell<usize>,
}

impl Kernel for Fake {
    fn is_visible(&self) -> bool {
        !self.is_hidden
    }

    fn thread_id(&self, cell: &WorkerCell) -> Option<u32> {
        self.ids.get(&std::ptr::from_ref(cell).addr()).copied()
    }

    fn cpu(&self, cell: &WorkerCell) -> Option<u64> {
        Some(
            self.threads.borrow()[self.thread_id(cell)? as usize]
                .1
                .on_core,
        )
    }

    fn schedstat(&self, thread: u32) -> Option<Schedstat> {
        self.reads.set(self.reads.get() + 1);
        Some(self.threads.borrow()[thread as usize].1)
    }

    fn state(&self, thread: u32) -> Option<ThreadState> {
        self.reads.set(self.reads.get() + 1);
        Some(match self.threads.borrow()[thread as usize].0 {
            Doing::Asleep(sleep) => ThreadState::Asleep(sleep),
            _ => ThreadState::Running,
        })
    }

    fn within_budget(&self, mut ask: impl FnMut() -> bool) {
        let _ = (0..self.budget.unwrap_or(usize::MAX)).all(|_| ask());
    }
}

struct Test {
    run: Arc<RunCore>,
    clock: ManualClock,
    writers: Vec<WorkerWriter>,
    workers: WorkerScanner,
    threads: ThreadScanner<Fake>,
    sample: Sample,
}

impl Test {
    /// A source linked to a stage, with a busy worker in each of `operators`.
    fn new(operators: &[u32]) -> Self {
        let (clock, manual) = Clock::manual();
        let (run, _) = RunCore::new(Default::default(), clock, None);
        let topology = Topology {
            operators: vec![Default::default(); 2],
            links: vec![proto::Link {
                source: SOURCE,
                target: STAGE,
                ..Default::default()
            }],
            workers: operators
                .iter()
                .map(|&operator| proto::Worker { operator, index: 0 })
                .collect(),
            ..Default::default()
        };
        let (mut workers, mut threads) =
            (WorkerScanner::default(), ThreadScanner::<Fake>::default());
        workers.extend(&topology);
        threads.extend(&topology);
        let writers = (0..operators.len() as u32).map(|position| {
            let cell = run.workers.allocate(position).unwrap();
            threads
                .kernel
                .ids
                .insert(std::ptr::from_ref(cell).addr(), position);
            threads
                .kernel
                .threads
                .get_mut()
                .push((Doing::Computing, Schedstat::default()));
            let mut writer = WorkerWriter::new(run.workers.slot(Some(position)));
            writer.start(0);
            writer.begin_step(PackedActivity::plain(ActivityKind::Data), 0);
            writer
        });
        Self {
            writers: writers.collect(),
            sample: Sample {
                operators: vec![Default::default(); 2],
                workers: vec![Default::default(); operators.len()],
                ..Default::default()
            },
            run,
            clock: manual,
            workers,
            threads,
        }
    }

    fn mark(&mut self, worker: usize, kind: ActivityKind) {
        self.writers[worker].set(PackedActivity::plain(kind), self.run.clock.now());
    }

    /// The threads do these things for `millis`, and one look finds them at it.
    fn pass(&mut self, millis: u64, doing: &[Doing]) {
        for ((was, totals), &now) in self.threads.kernel.threads.get_mut().iter_mut().zip(doing) {
            // No thread goes from one sleep to another without running.
            totals.on_core +=
                u64::from(std::mem::replace(was, now) != now && now != Doing::WaitingForCore);
            totals.on_core += u64::from(now == Doing::Computing) * millis * MILLI;
            totals.core_wait += u64::from(now == Doing::WaitingForCore) * millis * MILLI;
        }
        self.threads.look(&self.run);
        self.clock.advance(Duration::from_millis(millis));
    }

    /// It also checks that no time falls, and that each worker's times sum to its life.
    fn sample(&mut self) -> &Sample {
        let (now, before) = (self.run.clock.now(), self.sample.clone());
        let scan = Scan {
            now,
            since_last: now - before.elapsed_nanos,
            is_last: false,
            dormant: &Default::default(),
        };
        self.sample.elapsed_nanos = now;
        self.threads.restore(&mut self.sample);
        self.workers
            .scan(&self.run, scan, &mut self.sample, &mut [false; 2]);
        for (row, cell) in self.sample.workers.iter_mut().zip(self.run.workers.iter()) {
            row.cpu_nanos = self.threads.kernel.cpu(cell);
        }
        self.threads.scan(&self.run, scan, &mut self.sample);
        for (before, after) in before.workers.iter().zip(&self.sample.workers) {
            let [before, after] = [before, after].map(super::super::workers::times_of);
            assert!(
                before
                    .iter()
                    .zip(after)
                    .all(|(&before, after)| before <= after)
            );
            assert_eq!(after.iter().sum::<u64>(), now);
        }
        &self.sample
    }
}

fn millis<const N: usize>(nanos: [u64; N]) -> [u64; N] {
    nanos.map(|nanos| (nanos + MILLI / 2) / MILLI)
}

/// Busy, awaiting, and starved on the outside world.
fn states(sample: &Sample, worker: usize) -> [u64; 3] {
    let times = sample.workers[worker].times.unwrap();
    millis([
        times.data_nanos,
        times.awaiting_nanos,
        times.starved_outside_nanos,
    ])
}

fn parts(sample: &Sample, operator: u32) -> [u64; 6] {
    let ThreadTimes {
        computing_nanos,
        core_wait_nanos,
        sleeping_nanos,
        disk_nanos,
        network_nanos,
        parked_nanos,
    } = sample.operators[operator as usize].thread_times.unwrap();
    millis([
        computing_nanos,
        core_wait_nanos,
        sleeping_nanos,
        disk_nanos,
        network_nanos,
        parked_nanos,
    ])
}

fn waited_for(sample: &Sample, operator: u32) -> Vec<(u32, u64)> {
    let list = sample.operators[operator as usize].waited_for.iter();
    list.map(|entry| (entry.operator, millis([entry.nanos])[0]))
        .collect()
}

#[test]
fn busy_time_is_split_by_what_it_was_made_of() {
    let mut test = Test::new(&[STAGE]);
    test.pass(70, &[Doing::Computing]);
    test.pass(30, &[Doing::WaitingForCore]);
    for sleep in [
        Sleep::Timer,
        Sleep::Timer,
        Sleep::Disk,
        Sleep::Receive,
        Sleep::Send,
        Sleep::Other,
    ] {
        test.pass(25, &[Doing::Asleep(sleep)]);
    }
    let sample = test.sample();
    assert_eq!(states(sample, 0), [250, 0, 0]);
    assert_eq!(parts(sample, STAGE), [70, 30, 50, 25, 50, 0]);
    assert_eq!(sample.operators[STAGE as usize].thread_ids, [0]);
}

#[test]
fn time_that_was_moved_stays_so_in_a_row_that_has_been_dormant() {
    let mut test = Test::new(&[STAGE]);
    test.pass(250, &[Doing::Asleep(Sleep::Parked(None))]);
    test.sample();
    let (none, row) = (RowSet::default(), RowSet::from_iter([0]));
    test.threads.set_dormant(&none, &row, &test.sample);
    test.threads.set_dormant(&row, &none, &test.sample);
    test.pass(100, &[Doing::Computing]);
    test.pass(150, &[Doing::Asleep(Sleep::Parked(None))]);
    assert_eq!(states(test.sample(), 0), [100, 400, 0]);
}

#[test]
fn a_parked_thread_is_awaiting_from_the_first_sample_on() {
    let mut test = Test::new(&[STAGE]);
    for elapsed in [250, 500] {
        test.pass(250, &[Doing::Asleep(Sleep::Parked(None))]);
        let sample = test.sample();
        assert_eq!(
            (states(sample, 0), parts(sample, STAGE)[5]),
            ([0, elapsed, 0], elapsed)
        );
        let row = &sample.workers[0];
        assert_eq!(row.activity(), Activity::Awaiting);
        assert_eq!(
            millis([row.activity_nanos, row.step_nanos.unwrap()]),
            [elapsed, 0]
        );
    }
    test.pass(250, &[Doing::Computing]);
    let sample = test.sample();
    let row = &sample.workers[0];
    assert_eq!(
        (states(sample, 0), row.activity()),
        ([250, 500, 0], Activity::Data)
    );
    assert_eq!(
        millis([row.activity_nanos, row.step_nanos.unwrap()]),
        [250, 250]
    );
    assert!(!test.threads.wants_looks());
}

#[test]
fn only_a_source_that_receives_waits_for_the_outside() {
    let mut test = Test::new(&[SOURCE, SOURCE, STAGE]);
    test.pass(
        250,
        &[Sleep::Receive, Sleep::Send, Sleep::Receive].map(Doing::Asleep),
    );
    let sample = test.sample();
    assert_eq!(
        [0, 1, 2].map(|worker| states(sample, worker)),
        [[0, 0, 250], [250, 0, 0], [250, 0, 0]]
    );
    assert_eq!(sample.workers[0].activity(), Activity::StarvedOutside);
}

#[test]
fn workers_on_one_futex_contend_even_at_different_times() {
    let (mut test, working) = (Test::new(&[STAGE, STAGE]), Doing::Asleep(Sleep::Timer));
    test.mark(1, ActivityKind::Awaiting);
    test.pass(125, &[working, LOCK]);
    test.mark(1, ActivityKind::Data);
    test.pass(125, &[LOCK, working]);
    let sample = test.sample();
    assert_eq!(
        [0, 1].map(|worker| states(sample, worker)),
        [[125, 125, 0]; 2]
    );
    assert_eq!(waited_for(sample, STAGE), [(STAGE, 250)]);
    assert_eq!(parts(sample, STAGE), [0, 0, 250, 0, 0, 0]);
}

#[test]
fn a_lock_names_the_other_operator_until_that_is_forgotten() {
    let mut test = Test::new(&[SOURCE, STAGE]);
    test.pass(250, &[LOCK, LOCK]);
    let sample = test.sample();
    assert_eq!(
        [SOURCE, STAGE].map(|operator| waited_for(sample, operator)),
        [[(STAGE, 250)], [(SOURCE, 250)]]
    );
    test.pass(20_000, &[Doing::Computing, LOCK]);
    assert_eq!(parts(test.sample(), STAGE)[5], 20_000);
}

#[test]
fn the_sleep_of_a_probed_wait_is_not_asked_about() {
    let mut test = Test::new(&[STAGE, STAGE]);
    (0..2).for_each(|worker| test.mark(worker, ActivityKind::StarvedAny));
    test.pass(250, &[LOCK, LOCK]);
    test.sample();
    test.threads.kernel.reads.set(0);
    test.pass(250, &[LOCK, LOCK]);
    let sample = test.sample();
    assert_eq!(
        (parts(sample, STAGE), waited_for(sample, STAGE)),
        ([0; 6], vec![])
    );
    assert_eq!(
        (test.threads.kernel.reads.get(), test.threads.wants_looks()),
        (0, false)
    );
}

#[test]
fn where_the_kernel_does_not_tell_busy_stays_busy_and_its_parts_are_unknown() {
    let mut test = Test::new(&[STAGE]);
    test.threads.kernel.is_hidden = true;
    test.pass(250, &[LOCK]);
    let sample = test.sample();
    assert_eq!(
        (states(sample, 0), sample.operators[1].thread_times),
        ([250, 0, 0], None)
    );
    assert!(!test.threads.wants_looks());
}

#[test]
fn threads_beyond_the_budget_are_asked_in_turn() {
    let mut test = Test::new(&[STAGE; 200]);
    test.threads.kernel.budget = Some(50);
    for _ in 0..4 {
        test.threads.kernel.reads.set(0);
        test.pass(250, &[LOCK; 200]);
        assert_eq!(test.sample().operators[1].thread_ids.len(), 64);
        assert!(test.threads.kernel.reads.get() <= 2 * 50 + super::THREADS_PER_LOOK);
    }
    assert!((0..200).all(|worker| states(&test.sample, worker)[1] >= 250));
}

#[test]
fn time_from_before_a_row_had_a_thread_is_not_moved() {
    let mut test = Test::new(&[STAGE]);
    let ids = std::mem::take(&mut test.threads.kernel.ids);
    test.pass(250, &[LOCK]);
    assert_eq!(test.sample().operators[1].thread_times, None);
    test.threads.kernel.ids = ids;
    for _ in 0..2 {
        test.pass(250, &[LOCK]);
        test.sample();
    }
    assert_eq!(states(&test.sample, 0), [500, 250, 0]);
}
