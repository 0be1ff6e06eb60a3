//! loom models of the queue timer and the shared histogram, by the rules of `models.rs`.

use std::time::Duration;

use crate::models::{Seen, prove, race, slot};
use crate::sync::Site;
use crate::*;

/// A channel whose timer has room for 8 marks, on a clock that stands at 5 ns.
fn channel() -> (SendWriter, ReceiveWriter, Slot<ChannelCell>, ManualClock) {
    let (cell, (clock, manual)) = (slot::<ChannelCell>(), Clock::manual());
    manual.advance(Duration::from_nanos(5));
    cell.add_timer(|| QueueTimer::new(clock, 8));
    let (sender, receiver) = ChannelCell::open(cell.clone(), |counts| counts.messages, 8);
    (sender, receiver, cell, manual)
}

fn collect(cell: &ChannelCell) -> Vec<QueueWait> {
    let mut waits = Vec::new();
    cell.timer().unwrap().collect(cell, |wait| waits.push(wait));
    waits
}

/// How many of `waits` have ended.
fn ended(waits: &[QueueWait]) -> u64 {
    waits.iter().filter(|wait| wait.taken_at.is_some()).count() as u64
}

#[test]
fn a_mark_is_whole_when_it_is_collected() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell, _) = channel();
        sender.sent(1, 0);
        receiver.taken(1, 0);
        collect(&cell);
        let reader = loom::thread::spawn(move || collect(&cell));
        sender.sent(1, 0);
        let waits = reader.join().unwrap();
        let whole = QueueWait {
            sent_at: 5,
            taken_at: None,
            weight: 1,
        };
        assert!(waits.iter().all(|wait| *wait == whole), "broken: {waits:?}");
        Some(waits.len() as u64)
    }
    prove(model, &[0, 1], &[&[Site::MarkStore], &[Site::MarkLoad]]);
}

#[test]
fn a_receiver_that_goes_to_rest_misses_no_new_mark() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell, _) = channel();
        sender.sent(1, 0);
        race(move || _ = sender.sent(1, 0), || receiver.taken(1, 0));
        receiver.taken(1, 0);
        let waits = collect(&cell);
        assert!(ended(&waits) == 2, "broken: {waits:?}");
        Some(2)
    }
    prove(model, &[2], &[&[Site::MarkFence], &[Site::RestFence]]);
}

#[test]
fn one_of_two_receivers_notices_the_marked_take() {
    fn model() -> Seen {
        let (mut sender, _, cell, _) = channel();
        let first = Counter::new(cell.clone(), Side::Receiver, ());
        let second = first.clone();
        // Both stripes are there before the race.
        first.reserve(0);
        sender.sent(1, 0);
        sender.sent(1, 0);
        race(move || _ = second.count(1), || first.count(1));
        let waits = collect(&cell);
        assert!(ended(&waits) >= 1, "broken: {waits:?}");
        let last = cell.timer().unwrap().passed_marks();
        assert!(last == 2, "broken: {last} marks have passed");
        Some(ended(&waits))
    }
    prove(model, &[1, 2], &[&[Site::TakeFence]]);
}

/// The compare-and-swap needs no ordering for this, so there is nothing to weaken.
#[test]
fn a_take_that_races_with_its_mark_is_never_timed_by_a_later_take() {
    fn model() -> Seen {
        let (mut sender, mut receiver, cell, clock) = channel();
        sender.sent(1, 0);
        receiver.taken(1, 0);
        let other = loom::thread::spawn(move || (sender.sent(1, 0), sender).1);
        receiver.taken(1, 0);
        let mut sender = other.join().unwrap();
        clock.advance(Duration::from_nanos(100));
        sender.sent(1, 0);
        receiver.taken(1, 0);
        let waits = collect(&cell);
        let is_short = |wait: &QueueWait| wait.taken_at.is_some_and(|at| at <= wait.sent_at);
        assert!(waits.iter().all(is_short), "broken: {waits:?}");
        Some(waits.len() as u64)
    }
    prove(model, &[2, 3], &[]);
}

#[test]
fn a_duration_that_races_with_a_drain_comes_out_once() {
    fn model() -> Seen {
        let histogram = std::sync::Arc::new(SharedHistogram::<1>::default());
        histogram.add(1, 1, 1);
        let drain = |histogram: &SharedHistogram<1>| {
            let mut count = 0;
            histogram.drain(|durations| count += durations.count);
            count
        };
        let shared = histogram.clone();
        let reader = loom::thread::spawn(move || drain(&shared));
        histogram.add(0, 1, 1);
        let early = reader.join().unwrap();
        let all = early + drain(&histogram);
        assert!(all == 2, "broken: {all} of 2");
        Some(early)
    }
    prove(model, &[1, 2], &[&[Site::CountStore], &[Site::CountLoad]]);
}
