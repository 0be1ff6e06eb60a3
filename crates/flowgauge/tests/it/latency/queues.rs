//! What counts as a wait in a queue, and what does not.

use std::time::Duration;

use flowgauge::{Credit, Size};
use serde_json::{Value, json};

use super::{Pipe, assert_near};

const ONE: Size = Size::records(1);

#[test]
fn every_kind_of_channel_times_its_waits() {
    fn check<S, R>(
        open: impl Fn(flowgauge::Link) -> (S, R),
        send: impl Fn(&S),
        take: impl Fn(&mut R),
    ) {
        let pipe = Pipe::new();
        let (sender, mut receiver) = open(pipe.link());
        for _ in 0..5 {
            send(&sender);
            send(&sender);
            pipe.pass(30);
            take(&mut receiver);
            take(&mut receiver);
        }
        let expected = json!({
            "count": 10, "meanSeconds": 0.03, "p50Seconds": 0.03, "p90Seconds": 0.03, "p99Seconds": null,
            "longestSeconds": 0.03,
        });
        assert_eq!(pipe.queue_wait(), expected);
    }
    check(
        |link| link.crossbeam(4),
        |to| to.send(()).unwrap(),
        |from| from.recv().unwrap(),
    );
    check(
        |link| link.std_mpsc(4),
        |to| to.send(()).unwrap(),
        |from| from.recv().unwrap(),
    );
    check(
        |link| link.tokio_mpsc(4),
        |to| to.try_reserve().unwrap().send(()),
        |from| from.try_recv().unwrap(),
    );
    check(
        |link| link.tokio_mpsc(4),
        |to| to.try_send(()).unwrap(),
        |from| {
            if !from.is_empty() {
                from.blocking_recv_many(&mut Vec::new(), 4);
            }
        },
    );
    check(
        |link| link.weigh(|_: &()| Size::new(7, 70)).crossbeam(4),
        |to| to.send(()).unwrap(),
        |from| from.recv().unwrap(),
    );
    check(
        |link| link.credit_channel(100),
        |to| to.send((), Size::bytes(9)).unwrap(),
        |from| from.recv().unwrap(),
    );
}

#[test]
fn a_message_that_is_still_waiting_counts_and_the_window_forgets_it_later() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam(8);
    (0..8).for_each(|_| sender.send(()).unwrap());
    for seconds in 1..=30 {
        pipe.pass(1000);
        assert_near(&pipe.queue_wait()["p50Seconds"], f64::from(seconds) * 1e3);
    }
    assert_eq!(receiver.try_iter().count(), 8);
    for second in 1..=12 {
        sender.send(()).unwrap();
        pipe.pass(2);
        receiver.recv().unwrap();
        pipe.pass(998);
        match second {
            ..=7 => assert_near(&pipe.queue_wait()["longestSeconds"], 30e3),
            8..=10 => pipe.run.tick(),
            _ => assert_near(&pipe.queue_wait()["longestSeconds"], 2.0),
        }
    }
    let whole = &pipe.report()["links"][0]["queueWait"];
    assert_eq!(
        (&whole["count"], &whole["longestSeconds"]),
        (&json!(20), &json!(30.0))
    );
}

#[test]
fn quiet_messages_are_timed_again_soon_after_a_burst() {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(1));
    let mut timed_after = |messages: u32| {
        for _ in 0..messages {
            sender.sent(ONE);
            receiver.taken(ONE);
        }
        pipe.pass(250);
        pipe.queue_wait()["count"].as_u64().unwrap()
    };
    assert!(timed_after(200_000) < 2048);
    let before = timed_after(0);
    assert_eq!(timed_after(3), before + 3);
}

#[test]
fn the_wait_for_room_is_no_wait_in_the_queue() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam(1);
    sender.send(()).unwrap();
    std::thread::scope(|scope| {
        let blocked = scope.spawn(|| sender.send(()).unwrap());
        while pipe.run.sample()["links"][0]["blockedWaitCount"] != 1 {
            std::thread::yield_now();
        }
        pipe.pass(100);
        receiver.recv().unwrap();
        blocked.join().unwrap();
    });
    pipe.pass(10);
    receiver.recv().unwrap();
    assert_near(&pipe.queue_wait()["meanSeconds"], 55.0);
}

#[test]
fn a_send_that_fails_leaves_no_wait() {
    let pipe = Pipe::new();
    let (rendezvous, _receiver) = pipe.link().crossbeam(0);
    assert!(rendezvous.try_send(()).is_err());
    let (reserved, _receiver) = pipe.link().tokio_mpsc(1);
    let _permit = reserved.try_reserve().unwrap();
    assert!(reserved.try_send(()).is_err());
    let (closed, mut receiver) = pipe.link().tokio_mpsc(1);
    receiver.close();
    assert!(closed.try_send(()).is_err());
    pipe.pass(1000);
    assert_eq!(pipe.queue_wait(), Value::Null);
}

#[test]
fn discarded_messages_stop_waiting_and_do_not_shift_the_next_channel() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam(8);
    (0..3).for_each(|_| sender.send(()).unwrap());
    pipe.pass(4);
    drop((sender, receiver));
    pipe.pass(1000);
    let (sender, receiver) = pipe.link().crossbeam(8);
    for _ in 0..5 {
        sender.send(()).unwrap();
        pipe.pass(20);
        receiver.recv().unwrap();
    }
    pipe.pass(1000);
    let figures = pipe.queue_wait();
    assert_eq!(
        (&figures["count"], &figures["longestSeconds"]),
        (&json!(8), &json!(0.02))
    );
    assert_near(&figures["meanSeconds"], 14.0);
}

#[test]
fn a_clock_that_steps_back_gives_a_wait_of_0() {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(1));
    sender.sent(ONE);
    pipe.run.step_back(Duration::from_secs(1));
    receiver.taken(ONE);
    assert_eq!(pipe.queue_wait()["longestSeconds"], 0.0);
}

#[test]
fn what_cannot_be_timed_is_unknown() {
    for case in ["remote", "untimed", "too many channels"] {
        let (pipe, credit) = (Pipe::new(), Credit::messages(1));
        let (mut sender, _receiver) = match case {
            "remote" => (
                pipe.link().send_probe(credit),
                pipe.link().receive_probe(credit),
            ),
            "untimed" => pipe.link().untimed().probes(credit),
            _ => pipe.link().probes(credit),
        };
        sender.sent(ONE);
        pipe.run.tick();
        let more = if case == "too many channels" { 1024 } else { 0 };
        let _others = Vec::from_iter((0..more).map(|_| pipe.link().probes(credit)));
        pipe.pass(1000);
        let status = pipe.run.sample();
        assert_eq!(status["links"][0]["queueWait"], Value::Null);
        assert_eq!(
            (&status["slowestPath"], &status["run"]["latency"]),
            (&Value::Null, &Value::Null)
        );
    }
}
