//! loom models of the cells. `tests/suites/loom` runs them.
//!
//! Each model runs once as it is, and must then hold and have seen both an early and a late state.
//! It then runs once for each ordering that it rests on, with that one weakened, and must fail.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crate::sync::{Ordering, Site, WEAKENED};
use crate::*;

/// What the reader saw: a number for the state, or `None` if it gave up.
pub(crate) type Seen = Option<u64>;

pub(crate) fn prove(model: fn() -> Seen, states: &[u64], rests_on: &[&'static [Site]]) {
    let explore = |weakened| {
        WEAKENED.set(weakened);
        let seen = Arc::new(Mutex::new(BTreeSet::new()));
        let record = Arc::clone(&seen);
        let mut builder = loom::model::Builder::new();
        (
            builder.preemption_bound,
            builder.max_duration,
            builder.max_permutations,
        ) = (None, None, None);
        builder.check(move || {
            let state = model();
            record.lock().unwrap().extend(state);
        });
        Vec::from_iter(seen.lock().unwrap().iter().copied())
    };
    assert_eq!(explore(&[]), states, "the states that the reader saw");
    for &site in rests_on {
        let panic = catch_unwind(AssertUnwindSafe(|| explore(site)))
            .expect_err(&format!("the model still holds with {site:?} weakened"));
        let message = panic.downcast_ref::<String>().map_or("", String::as_str);
        // The second is loom's own finding that memory was used before its initialization was visible.
        assert!(
            message.contains("broken:") || message.contains("Causality violation"),
            "{site:?} failed for another reason: {message}"
        );
    }
}

/// Runs `write` on another thread while `read` runs on this one.
pub(crate) fn race<T>(write: impl FnOnce() + 'static, read: impl FnOnce() -> T) -> T {
    let writer = loom::thread::spawn(write);
    let seen = read();
    writer.join().unwrap();
    seen
}

pub(crate) fn slot<T: Default>() -> Slot<T> {
    Arc::<Slab<T>>::default().slot(None)
}

/// A worker that has been runnable since time 0.
fn worker() -> (WorkerWriter, Slot<WorkerCell>) {
    let cell = slot::<WorkerCell>();
    let mut writer = WorkerWriter::new(cell.clone());
    writer.start(0);
    (writer, cell)
}

fn channel(maximum: u64) -> (SendWriter, ReceiveWriter, Slot<ChannelCell>) {
    let cell = slot::<ChannelCell>();
    let (sender, receiver) = ChannelCell::open(cell.clone(), |counts| counts.bytes, maximum);
    (sender, receiver, cell)
}

pub(crate) const SEQLOCK: &[&[Site]] = &[
    &[Site::WriteBegin],
    &[Site::WriteEnd],
    &[Site::ReadBegin],
    &[Site::ReadEnd],
];
const RUNNABLE: usize = ActivityKind::Runnable as usize;

#[test]
fn a_snapshot_is_never_torn() {
    fn model() -> Seen {
        let (mut writer, cell) = worker();
        let write = move || writer.begin_step(PackedActivity::plain(ActivityKind::Data), 4);
        let reading = race(write, || cell.read(10, &Times::default()))?;
        let seen = (
            reading.activity.kind(),
            reading.activity_nanos,
            reading.step_nanos,
            reading.times[RUNNABLE],
        );
        let whole = [
            (ActivityKind::Runnable, 10, None, 10),
            (ActivityKind::Data, 6, Some(6), 4),
        ];
        assert!(whole.contains(&seen), "broken: {seen:?}");
        Some(reading.activity_nanos)
    }
    prove(model, &[6, 10], SEQLOCK);
}

#[test]
fn a_wake_is_never_forgotten_before_its_poll_shows() {
    fn model() -> Seen {
        let (mut writer, cell) = worker();
        writer.set(PackedActivity::plain(ActivityKind::Awaiting), 0);
        writer.expect_wakes();
        cell.wake(|| 0);
        let times = race(
            move || writer.begin_poll(0),
            || cell.read(10, &Times::default()),
        )?
        .times;
        let seen = [
            ActivityKind::Awaiting,
            ActivityKind::Runnable,
            ActivityKind::Data,
        ]
        .map(|activity| times[activity as usize]);
        assert!([[0, 10, 0], [0, 0, 10]].contains(&seen), "broken: {seen:?}");
        Some(times[RUNNABLE])
    }
    prove(model, &[0, 10], SEQLOCK);
}

#[test]
fn no_time_is_counted_twice() {
    fn model() -> Seen {
        let (mut writer, cell) = worker();
        // The change is stamped 4 and may be published after the reading at 10.
        let write = move || writer.set(PackedActivity::plain(ActivityKind::Data), 4);
        let first = race(write, || cell.read(10, &Times::default()))?.times;
        let second = cell.read(20, &first).unwrap().times;
        let sums: (u64, u64) = (first.iter().sum(), second.iter().sum());
        assert!(sums == (10, 20), "broken: {first:?} and then {second:?}");
        assert!(
            first
                .iter()
                .zip(second)
                .all(|(first, second)| *first <= second),
            "broken: a time fell"
        );
        Some(first[RUNNABLE])
    }
    prove(model, &[4, 10], SEQLOCK);
}

#[test]
fn a_retired_worker_loses_no_count() {
    fn model() -> Seen {
        let (mut writer, cell) = worker();
        let write = move || {
            writer.count(Direction::Output, 0, 3, 30);
            writer.end(Lifecycle::Completed, 4);
        };
        let (lifecycle, counts) = race(write, || {
            let lifecycle = cell.read(10, &Times::default())?.lifecycle;
            Some((lifecycle, cell.ports(Direction::Output).next()?.counts()))
        })?;
        assert!(
            lifecycle == Lifecycle::Running || counts == (3, 30),
            "broken: ended with {counts:?}"
        );
        Some((lifecycle == Lifecycle::Completed).into())
    }
    // Either ordering of each pair is enough by itself.
    prove(
        model,
        &[0, 1],
        &[
            &[Site::WriteBegin, Site::WriteEnd],
            &[Site::ReadBegin, Site::ReadEnd],
        ],
    );
}

#[test]
fn a_retired_channel_loses_no_count() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell) = channel(8);
        sender.sent(1, 5);
        let write = move || {
            receiver.taken(1, 5);
            receiver.close();
        };
        let reading = race(write, || cell.read(|counts| counts.bytes, false))?;
        assert!(
            reading.discarded == 0,
            "broken: what was taken shows as discarded: {reading:?}"
        );
        Some(reading.receiver_closed.into())
    }
    prove(model, &[0, 1], &[&[Site::CloseStore], &[Site::CloseLoad]]);
}

#[test]
fn a_reopened_channel_discards_nothing_new() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell) = channel(8);
        sender.sent(1, 5);
        sender.close();
        receiver.close();
        let again = cell.clone();
        let write = move || {
            ChannelCell::open(again, |counts| counts.bytes, 8)
                .0
                .sent(1, 2);
        };
        let reading = race(write, || cell.read(|counts| counts.bytes, false))?;
        assert!(reading.discarded == 5, "broken: {reading:?}");
        Some(reading.queued)
    }
    // The counts are loaded with `Acquire`, which does the work of the last fence here.
    prove(model, &[0, 2], &SEQLOCK[..3]);
}

#[test]
fn acknowledged_credit_is_conserved() {
    fn model() -> Seen {
        let (mut sender, _receiver, cell) = channel(8);
        sender.sent(1, 5);
        let reading = race(
            move || sender.acknowledged(5, 5),
            || cell.read(|counts| counts.bytes, true),
        )?;
        assert!(
            reading.in_flight + reading.queued == 5,
            "broken: {reading:?}"
        );
        Some(reading.queued)
    }
    prove(model, &[0, 5], SEQLOCK);
}

#[test]
fn a_queue_never_shows_more_than_its_permits() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell) = channel(5);
        sender.sent(1, 5);
        let permit = loom::sync::Arc::new(loom::sync::atomic::AtomicBool::new(false));
        let released = permit.clone();
        let taker = loom::thread::spawn(move || {
            receiver.taken(1, 5);
            released.store(true, Ordering::Release);
        });
        let write = move || {
            if permit.load(Ordering::Acquire) {
                sender.sent(1, 5);
            }
        };
        let reading = race(write, || cell.read(|counts| counts.bytes, false));
        taker.join().unwrap();
        assert!(reading?.queued <= 5, "broken: {reading:?}");
        Some(reading?.sent.bytes)
    }
    prove(model, &[5, 10], &[&[Site::CountStore], &[Site::CountLoad]]);
}

/// One word needs no ordering, so there is nothing to weaken.
#[test]
fn a_wait_is_open_or_ended_and_never_both() {
    fn model() -> Seen {
        let (_sender, _receiver, cell) = channel(8);
        cell.begin_wait(Side::Receiver, 1000);
        let other = cell.clone();
        let waited = race(
            move || other.end_wait(Side::Receiver, 1000, 4000),
            || {
                cell.begin_wait(Side::Receiver, 8000);
                cell.waits(Side::Receiver).read(10_000, 0)
            },
        );
        assert!(
            [(11_000, 2), (5000, 1)].contains(&(waited.nanos, waited.waiters)),
            "broken: {waited:?}"
        );
        Some(waited.waiters.into())
    }
    prove(model, &[1, 2], &[]);
}

/// Each word is changed only by read-modify-writes, so there is nothing to weaken.
#[test]
fn wakers_that_race_for_an_entry_are_each_counted_once() {
    fn model() -> Seen {
        let totals = Arc::<WakerTotals>::default();
        let other = Arc::clone(&totals);
        race(
            move || other.add(7, 1),
            || [7, 9].map(|operator| totals.add(operator, 10)),
        );
        let seen = Vec::from_iter(totals.iter());
        assert!(seen == [(7, 11), (9, 10)], "broken: {seen:?}");
        Some(seen.len() as u64)
    }
    prove(model, &[2], &[]);
}

#[test]
fn a_thread_in_a_set_is_in_its_slot_and_is_never_lost() {
    fn model() -> Seen {
        let shared = Arc::new((ThreadTable::default(), ThreadSet::default()));
        let look = |(table, set): &(ThreadTable, ThreadSet)| {
            let mut threads = 0;
            set.drain(|slot| {
                let thread = table.read(slot);
                assert!(
                    thread.is_some_and(|thread| thread.runtime_threads == 4),
                    "broken: {thread:?}"
                );
                threads += 1;
            });
            threads
        };
        // The reader is the second thread, since a writer's own load would hide an earlier reader.
        let other = Arc::clone(&shared);
        let reader = loom::thread::spawn(move || look(&other));
        shared.1.insert(shared.0.claim(4));
        let early = reader.join().unwrap();
        let late = look(&shared);
        assert!(early + late == 1, "broken: seen {early} and {late} times");
        Some(early)
    }
    prove(model, &[0, 1], &[&[Site::CountStore], &[Site::CountLoad]]);
}

#[test]
fn a_touched_row_is_never_lost() {
    fn model() -> Seen {
        let rows = Arc::new(crate::TouchedRows::default());
        rows.add_row(0);
        let look = |rows: &crate::TouchedRows| {
            let mut seen = 0;
            rows.drain(crate::List::Workers, |row| seen += 1 << (4 * row));
            seen
        };
        rows.insert(crate::List::Workers, 0);
        let other = Arc::clone(&rows);
        let reader = loom::thread::spawn(move || look(&other));
        rows.insert(crate::List::Workers, 1);
        let early = reader.join().unwrap();
        let late = look(&rows);
        assert!(early + late == 0x11, "broken: {early:#x}, then {late:#x}");
        Some(early)
    }
    prove(model, &[0x01, 0x11], &[]);
}

/// The reader's own arithmetic keeps this, whatever the order.
#[test]
fn no_more_is_dropped_than_was_refused() {
    fn model() -> Seen {
        let (_sender, _receiver, cell) = channel(8);
        cell.count_refused();
        cell.count_dropped(1);
        let other = cell.clone();
        let write = move || {
            other.count_refused();
            other.count_dropped(1);
        };
        let (refused, dropped) = race(write, || cell.refusals())?;
        assert!(dropped <= refused, "broken: {dropped} of {refused}");
        Some(dropped)
    }
    prove(model, &[1, 2], &[]);
}
