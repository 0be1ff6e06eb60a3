//! Refused sends, and which of them are dropped messages.

use flowgauge_probe::fast_path;
use tokio::sync::Notify;

use super::*;
use crate::channel::crossbeam::{self, Select};
use crate::{Activity, Credit, Entered, Size, current};

/// Refused and dropped, over all channels.
fn counts(run: &ManualRun) -> (u64, u64) {
    let rows = sample(run).refusals.into_iter();
    rows.fold((0, 0), |sum, row| {
        (sum.0 + row.refused, sum.1 + row.dropped)
    })
}

/// The calling thread as the worker of `b`, with a full channel to `c`.
struct Full {
    run: ManualRun,
    operators: [Operator; 3],
    sender: crossbeam::Sender<()>,
    receiver: crossbeam::Receiver<()>,
    worker: Entered,
}

impl Full {
    fn new() -> Self {
        let (run, operators) = start();
        let (sender, receiver) = run.link(&operators[1], &operators[2]).crossbeam(1);
        let worker = operators[1].enter();
        sender.send(()).unwrap();
        Self {
            run,
            operators,
            sender,
            receiver,
            worker,
        }
    }

    fn refuse(&self, times: usize) {
        (0..times).for_each(|_| assert!(self.sender.try_send(()).is_err()));
    }

    fn make_room(&self) {
        let receiver = &self.receiver;
        on_thread(|| receiver.recv().unwrap());
    }
}

fn wait_for_input() {
    drop(current::during(Activity::OUTSIDE));
}

#[test]
fn a_sender_that_goes_back_to_its_input_has_dropped_each_message() {
    let full = Full::new();
    let (feed, input) = full
        .run
        .link(&full.operators[0], &full.operators[1])
        .crossbeam(8);
    on_thread(|| (0..8).for_each(|_| feed.send(()).unwrap()));
    input.recv().unwrap();
    let ways_back: [&dyn Fn(); 3] = [&wait_for_input, &|| input.recv().unwrap(), &|| {
        current::input(0, Size::RECORD)
    }];
    for (round, go_back) in (1..).zip(ways_back) {
        for _ in 0..3 {
            full.refuse(1);
            pass(&full.run, 1);
            go_back();
        }
        full.make_room();
        full.sender.try_send(()).unwrap();
        assert_eq!(counts(&full.run), (3 * round, 3 * round));
        assert!(!fast_path::is_disabled());
    }
}

#[test]
fn a_retry_or_a_blocking_send_that_gets_through_drops_nothing() {
    let full = Full::new();
    for pause in [0, 10] {
        for _ in 0..5 {
            full.refuse(1);
            pass(&full.run, pause);
        }
        full.make_room();
        full.sender.send(()).unwrap();
        wait_for_input();
    }
    assert_eq!(counts(&full.run), (10, 0));
}

#[test]
fn a_burst_is_many_messages_and_tries_with_a_back_off_are_one() {
    let full = Full::new();
    full.refuse(7);
    wait_for_input();
    assert_eq!(counts(&full.run), (7, 7));
    for _ in 0..5 {
        full.refuse(1);
        pass(&full.run, 1);
    }
    wait_for_input();
    assert_eq!(counts(&full.run), (12, 8));
    full.refuse(3);
    drop(full.worker);
    assert_eq!(counts(&full.run), (15, 11));
}

#[test]
fn a_spin_is_one_message_if_it_lasts_or_loses_its_receiver() {
    let full = Full::new();
    for _ in 0..5000 {
        full.refuse(1);
        full.run.advance(Duration::from_micros(40));
    }
    wait_for_input();
    assert_eq!(counts(&full.run), (5000, 1));
    full.refuse(10);
    drop(full.receiver);
    wait_for_input();
    assert_eq!(counts(&full.run), (5010, 2));
}

#[test]
fn another_channel_of_the_link_is_a_second_try_and_another_link_is_not() {
    let full = Full::new();
    let [a, b, c] = &full.operators;
    let (spare, _receiver) = full.run.link(b, c).crossbeam(1);
    let (elsewhere, _receiver) = full.run.link(b, a).crossbeam_unbounded();
    full.refuse(1);
    spare.try_send(()).unwrap();
    wait_for_input();
    assert_eq!(counts(&full.run), (1, 0));

    full.refuse(1);
    spare.try_send(()).unwrap_err();
    elsewhere.send(()).unwrap();
    wait_for_input();
    assert_eq!(counts(&full.run), (3, 1));

    full.refuse(1);
    (0..1000).for_each(|_| elsewhere.send(()).unwrap());
    assert!(!fast_path::is_disabled());
}

#[test]
fn a_task_keeps_its_streak_while_others_use_its_thread() {
    let (run, [source, sink, _]) = start();
    let (sender, mut receiver) = run.link(&source, &sink).tokio_mpsc(1);
    let timer = Notify::new();
    let mut source = spawn(&source, async {
        // The first send puts the handle on the fast path.
        for _ in 0..2 {
            while sender.try_send(()).is_err() {
                timer.notified().await;
            }
        }
        async {}.waits_as(Activity::OUTSIDE).await;
        sender.try_send(()).unwrap_err();
        async {}.waits_as(Activity::OUTSIDE).await;
        std::future::pending().await
    });
    finish(&sink, async { receiver.recv().await.unwrap() });
    assert_eq!(counts(&run), (1, 0));
    timer.notify_one();
    poll(&mut source);
    assert_eq!(counts(&run), (2, 1));
}

#[test]
fn every_way_to_be_refused_counts_and_one_who_is_no_worker_drops_nothing() {
    let (run, [source, sink, _]) = start();
    let (link, now) = (run.link(&source, &sink), Duration::ZERO);
    let mut expected = 0;
    let mut check = |is_refused: bool| {
        expected += 1;
        assert_eq!((is_refused, counts(&run)), (true, (expected, 0)));
    };

    let (sender, receiver) = link.crossbeam(0);
    check(sender.try_send(()).is_err());
    check(sender.send_timeout((), now).is_err());
    check(sender.send_deadline((), std::time::Instant::now()).is_err());
    check(crossbeam::select! { send(sender, ()) -> _ => false, default => true });
    check(crossbeam::select! { send(sender, ()) -> _ => false, default(now) => true });
    let mut select = Select::new();
    select.send(&sender);
    check(select.try_select().is_err());
    check(select.select_timeout(now).is_err());
    drop(receiver);
    assert!(sender.try_send(()).unwrap_err().is_disconnected());

    let (sender, _receiver) = link.std_mpsc(0);
    check(sender.try_send(()).is_err());

    let (sender, _receiver) = link.credit_channel(1);
    sender.send((), Size::bytes(1)).unwrap();
    check(sender.try_send((), Size::bytes(1)).is_err());

    let (sender, _receiver) = link.tokio_mpsc(1);
    sender.try_send(()).unwrap();
    check(sender.try_send(()).is_err());
    check(sender.try_reserve().is_err());
    check(sender.try_reserve_many(1).is_err());
    check(runtime().block_on(sender.send_timeout((), now)).is_err());
    check(sender.try_reserve_owned().is_err());
}

#[test]
fn a_credit_channel_tells_a_retry_from_a_drop() {
    let (run, [source, sink, _]) = start();
    let (sender, receiver) = run.link(&source, &sink).credit_channel(1);
    let (_worker, size) = (source.enter(), Size::bytes(1));
    sender.send((), size).unwrap();
    sender.try_send((), size).unwrap_err();
    on_thread(|| receiver.recv().unwrap());
    sender.send((), size).unwrap();
    wait_for_input();
    sender.try_send((), size).unwrap_err();
    wait_for_input();
    assert_eq!(counts(&run), (2, 1));
}

#[test]
fn an_engine_reports_its_own_refusals_and_drops() {
    let (run, [source, sink, _]) = start();
    let _quiet = run.link(&source, &sink).send_probe(Credit::messages(1));
    let mut probe = run.link(&source, &sink).send_probe(Credit::messages(1));
    (0..3).for_each(|_| probe.refused());
    probe.dropped();
    let [row] = sample(&run).refusals[..] else {
        panic!("one row is expected")
    };
    assert_eq!((row.channel, row.refused, row.dropped), (1, 3, 1));
}
