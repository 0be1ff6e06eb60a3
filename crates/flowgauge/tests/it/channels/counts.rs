//! Counts and depths, with no worker at either end.

use std::sync::Barrier;
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use flowgauge::Size;

use super::flavours::{FLAVOURS, Flavour, Receiver, Refusal, Sender, all_kinds};
use super::{Pipe, runtime};
use crate::manual::check;

#[test]
fn a_channel_with_no_worker_reports_depth_and_rates() {
    for (flavour, capacity) in all_kinds(8) {
        let pipe = Pipe::new();
        let (sender, mut receiver) = flavour.open(&pipe, capacity);
        pipe.run.tick();
        (0..6).for_each(|message| assert!(sender.put(message)));
        (0..2).for_each(|message| assert_eq!(receiver.take(), Some(message)));
        let status = pipe.after(500);
        let link = &status["links"][0];
        assert_eq!((&link["queued"], &link["records"]), (&4.into(), &6.into()));
        check!(link["recordsPerSecond"], 12.0);
        assert_eq!(link["utilization"].as_f64(), capacity.map(|_| 0.5));
        assert!(
            link["bytes"].is_null() && link["blocked"].is_null(),
            "{link}"
        );
        assert_eq!(status["operators"][1]["recordsIn"], 2);
    }
}

#[test]
fn a_refused_send_does_not_count() {
    for flavour in FLAVOURS {
        let pipe = Pipe::new();
        let (sender, receiver) = flavour.open(&pipe, Some(4));
        assert_eq!(
            (0..14)
                .filter(|&message| sender.attempt(message).is_ok())
                .count(),
            4
        );
        drop(receiver);
        assert_eq!(
            (sender.attempt(0), sender.put(0)),
            (Err(Refusal::Gone), false)
        );
        assert_eq!(pipe.counts(["messages"]), [4]);
    }
}

#[test]
fn a_cancelled_send_does_not_count() {
    let (pipe, soon) = (Pipe::new(), Duration::from_micros(1));
    let (sender, _receiver) = pipe.link().crossbeam(4);
    assert_eq!(
        (0..14)
            .filter(|_| sender.send_timeout((), soon).is_ok())
            .count(),
        4
    );
    assert_eq!(pipe.counts(["messages", "queued"]), [4, 4]);

    let pipe = Pipe::new();
    let (sender, _receiver) = pipe.link().tokio_mpsc(4);
    runtime().block_on(async {
        for _ in 0..7 {
            let _ = tokio::time::timeout(soon, sender.send(())).await;
            let _ = sender.send_timeout((), soon).await;
        }
    });
    assert_eq!(
        pipe.counts(["messages", "queued", "blockedWaitCount"]),
        [4, 4, 10]
    );
}

#[test]
fn a_dropped_receiver_discards_what_was_queued() {
    for (flavour, capacity) in all_kinds(8) {
        let pipe = Pipe::new();
        let (sender, receiver) = flavour.open(&pipe, capacity);
        (0..7).for_each(|message| assert!(sender.put(message)));
        drop(receiver);
        assert_eq!(pipe.counts(["queued", "discarded"]), [0, 7]);
    }
}

#[test]
fn only_the_last_receiver_discards() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam(8);
    sender.send(()).unwrap();
    drop((receiver.clone(), sender));
    assert_eq!(pipe.counts(["queued", "discarded"]), [1, 0]);
}

#[test]
fn a_closed_receiver_still_drains() {
    let pipe = Pipe::new();
    let (sender, mut receiver) = pipe.link().tokio_mpsc(8);
    (0..3).for_each(|message| sender.try_send(message).unwrap());
    receiver.close();
    assert_eq!(pipe.counts(["queued", "discarded"]), [3, 0]);
    assert_eq!(receiver.blocking_recv_many(&mut vec![9], 8), 3);
    drop(receiver);
    assert_eq!(pipe.counts(["queued", "discarded"]), [0, 0]);
}

#[test]
fn depth_stays_within_the_capacity() {
    for flavour in FLAVOURS {
        let pipe = Pipe::new();
        let (sender, mut receiver) = flavour.open(&pipe, Some(1));
        let taken = thread::scope(|scope| {
            for sender in (0..8).map(|_| sender.another()) {
                scope.spawn(move || {
                    for message in 0..50 {
                        let _ = sender.attempt(message);
                        sender.put(message);
                    }
                });
            }
            drop(sender);
            let taker = scope.spawn(|| std::iter::from_fn(|| receiver.take()).count());
            while !taker.is_finished() {
                assert!(pipe.counts(["queued"])[0] <= 1);
                thread::yield_now();
            }
            taker.join().unwrap() as u64
        });
        assert_eq!((receiver.take(), receiver.attempt()), (None, None));
        assert_eq!(
            pipe.counts(["messages", "queued", "discarded"]),
            [taken, 0, 0]
        );
    }
}

#[test]
fn depth_stays_within_the_capacity_through_cancelled_sends_and_a_close() {
    let pipe = Pipe::new();
    let (sender, mut receiver) = pipe.link().tokio_mpsc(1);
    let mut sends = Vec::from_iter((0..8).map(|message| Box::pin(sender.send(message))));
    let context = &mut Context::from_waker(Waker::noop());
    for round in 0..3 {
        sends.retain_mut(|send| send.as_mut().poll(context).is_pending());
        assert_eq!(
            pipe.counts(["messages", "queued", "inFlight"]),
            [round + 1, 1, 0]
        );
        assert_eq!(receiver.try_recv(), Ok(2 * round));
        // The first in line has been given the room, which goes on to the next.
        drop(sends.remove(0));
        assert_eq!(pipe.counts(["queued", "inFlight"]), [0, 0]);
    }
    sends.retain_mut(|send| send.as_mut().poll(context).is_pending());
    receiver.close();
    sends.retain_mut(|send| send.as_mut().poll(context).is_pending());
    assert_eq!((sends.len(), pipe.counts(["queued"])), (0, [1]));
    assert_eq!(
        [(); 3].map(|()| receiver.try_recv().ok()),
        [Some(6), None, None]
    );
    assert_eq!(pipe.counts(["messages", "queued", "discarded"]), [4, 0, 0]);
}

/// More threads live at once than there are stripes of counters.
#[test]
fn counts_stay_exact_through_clones_and_references() {
    const THREADS: usize = 80;
    for (flavour, capacity) in all_kinds(1 << 16) {
        let pipe = Pipe::new();
        let (sender, _receiver) = flavour.open(&pipe, capacity);
        let together = Barrier::new(THREADS);
        thread::scope(|scope| {
            for index in 0..THREADS {
                let (shared, together) = (&sender, &together);
                scope.spawn(move || {
                    let own = (index % 2 == 0).then(|| shared.another());
                    together.wait();
                    (0..500)
                        .for_each(|message| assert!(own.as_ref().unwrap_or(shared).put(message)));
                    together.wait();
                });
            }
        });
        assert_eq!(pipe.counts(["messages", "queued"]), [40_000, 40_000]);
    }
}

#[test]
fn a_weigher_gives_records_and_bytes() {
    for (flavour, capacity) in all_kinds(4) {
        let pipe = Pipe::new();
        let weigher = |&rows: &u64| Size::new(rows, 100 * rows);
        let (sender, mut receiver) = flavour.weighed(pipe.link().weigh(weigher), capacity);
        assert!(sender.put(3) && sender.attempt(4).is_ok());
        assert_eq!(receiver.take(), Some(3));
        assert_eq!(
            pipe.counts(["messages", "records", "bytes", "queued"]),
            [2, 7, 700, 1]
        );
        assert_eq!(pipe.run.sample()["operators"][1]["bytesIn"], 300);
    }
}

/// The two channels have one place in the run, and so the same counters.
#[test]
fn a_weigher_is_used_after_a_channel_that_had_none() {
    for (flavour, capacity) in all_kinds(64) {
        let pipe = Pipe::new();
        let pass = |(sender, mut receiver): (Sender, Receiver)| {
            (0..40).for_each(|_| assert!(sender.put(3) && receiver.take().is_some()));
        };
        pass(flavour.open(&pipe, capacity));
        pass(flavour.weighed(pipe.link().weigh(|&rows| Size::records(rows)), capacity));
        assert_eq!(
            pipe.counts(["messages", "records", "channels"]),
            [80, 160, 1]
        );
        assert_eq!(pipe.run.sample()["operators"][1]["recordsIn"], 160);
    }
}

#[test]
fn a_weigher_that_panics_loses_no_message() {
    for flavour in FLAVOURS {
        let pipe = Pipe::new();
        let weigher = |&rows: &u64| Size::records(10 / rows);
        let (sender, mut receiver) = flavour.weighed(pipe.link().weigh(weigher), Some(4));
        assert!(sender.put(0) && sender.put(2));
        assert_eq!((receiver.take(), receiver.take()), (Some(0), Some(2)));
        assert_eq!(pipe.counts(["messages", "records"]), [2, 5]);
        assert!(
            pipe.run
                .sample()
                .to_string()
                .contains("A weigher has panicked")
        );
    }
}

#[test]
fn reserved_room_is_in_flight_until_it_is_used_or_given_back() {
    let pipe = Pipe::new();
    let (sender, _receiver) = pipe.link().tokio_mpsc(8);
    let credit = || pipe.counts(["inFlight", "queued", "available"]);
    let mut three = sender.try_reserve_many(3).unwrap();
    let owned = sender.clone().try_reserve_owned().unwrap();
    assert_eq!(credit(), [4, 0, 4]);
    three.next().unwrap().send(());
    assert_eq!(credit(), [3, 1, 4]);
    drop(three);
    assert_eq!(credit(), [1, 1, 6]);
    thread::spawn(|| owned.send(())).join().unwrap();
    assert_eq!(credit(), [0, 2, 6]);
}

#[test]
fn a_successor_counts_on_and_inherits_neither_depth_nor_permits() {
    let pipe = Pipe::new();
    for _ in 0..100 {
        let (sender, _receiver) = pipe.link().tokio_mpsc(8);
        sender.try_send(()).unwrap();
        std::mem::forget(sender.try_reserve().unwrap());
    }
    let (mut probe, _receiving) = pipe.link().probes(flowgauge::Credit::messages(8));
    probe.sent(Size::RECORD);
    let fields = ["messages", "discarded", "queued", "inFlight", "channels"];
    assert_eq!(pipe.counts(fields), [101, 100, 1, 0, 1]);
}

#[test]
fn a_rendezvous_has_no_depth_and_counts_both_ends() {
    for flavour in [Flavour::Crossbeam, Flavour::Std] {
        let pipe = Pipe::new();
        let (sender, receiver) = flavour.open(&pipe, Some(0));
        assert_eq!(sender.attempt(0), Err(Refusal::Full));
        thread::scope(|scope| {
            // A failure drops it, which frees the sender.
            let mut receiver = receiver;
            scope.spawn(|| assert!(sender.put(1)));
            pipe.until("/links/0/blockedWaitCount", 1);
            let link = &pipe.after(1000)["links"][0];
            assert!(link["utilization"].is_null(), "{link}");
            check!(link["longestBlockedSeconds"], 1.0);
            assert_eq!(pipe.counts(["messages", "queued"]), [0, 0]);
            assert_eq!(receiver.take(), Some(1));
        });
        assert_eq!(pipe.counts(["messages", "queued"]), [1, 0]);
    }
}
