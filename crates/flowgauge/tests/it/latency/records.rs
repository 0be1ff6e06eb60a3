//! The time of a record in an operator, and from end to end.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use flowgauge::{Activity, Credit, FutureExt, Size, current};
use serde_json::{Value, json};

use super::{Pipe, assert_near};

/// Is pending once, as for a call to a database.
async fn call() {
    let mut is_ready = false;
    poll_fn(|context| {
        std::mem::forget(context.waker().clone());
        match std::mem::replace(&mut is_ready, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        }
    })
    .await;
}

#[test]
fn a_tasks_record_takes_its_awaits_on_whichever_thread_and_not_its_wait_for_input() {
    let pipe = Pipe::new();
    let (sender, mut receiver) = pipe.link().tokio_mpsc(8);
    let task = async {
        while receiver.recv().await.is_some() {
            pipe.pass(1);
            call().await;
        }
    };
    let mut task = pin!(task.in_operator(&pipe.score));
    let mut poll = || _ = task.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    for _ in 0..5 {
        (0..2).for_each(|_| sender.try_send(()).unwrap());
        for _ in 0..2 {
            std::thread::scope(|scope| _ = scope.spawn(&mut poll));
            pipe.pass(49);
        }
        poll();
        pipe.pass(300);
    }
    let figures = &pipe.run.sample()["operators"][1]["recordTime"];
    assert_eq!(figures["count"], 10);
    assert_near(&figures["p50Seconds"], 50.0);
    assert_near(&figures["longestSeconds"], 50.0);
}

#[test]
fn a_sampled_record_ends_at_the_next_take_and_leaves_out_waits_for_room() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam_unbounded();
    (0..20_000).for_each(|_| sender.send(()).unwrap());
    let output = (pipe.run.link(&pipe.score, &pipe.read)).send_probe(Credit::messages(1));
    let _worker = pipe.score.enter();
    for () in receiver.try_iter() {
        pipe.pass(2);
        let _blocked = current::during(Activity::blocked_on(output.id()));
        pipe.pass(9);
    }
    let figures = &pipe.run.sample()["operators"][1]["recordTime"];
    assert!(
        (100..2048).contains(&figures["count"].as_u64().unwrap()),
        "{figures}"
    );
    assert_near(&figures["p50Seconds"], 2.0);
    assert_near(&figures["longestSeconds"], 2.0);
}

#[test]
fn a_task_per_request_takes_its_whole_life_and_a_lasting_worker_does_not() {
    let pipe = Pipe::new();
    let listener = pipe.read.worker();
    for _ in 0..10 {
        let mut task = pin!(call().in_operator(&pipe.score));
        let mut poll = || task.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        pipe.pass(5);
        assert!(poll().is_pending());
        pipe.pass(45);
        assert!(poll().is_ready());
    }
    drop(listener);
    let report = pipe.report();
    assert_eq!(report["operators"][0]["recordTime"], Value::Null);
    assert_near(&report["operators"][1]["recordTime"]["p90Seconds"], 50.0);
    assert_eq!(
        report["slowestPath"]["text"],
        "A record took an estimated 50 ms, nearly all of which was spent in score."
    );
}

#[test]
fn a_worker_that_is_not_current_has_only_a_mean() {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(1));
    let mut worker = pipe.score.worker();
    for _ in 0..10 {
        sender.sent(Size::records(100));
        pipe.pass(10);
        receiver.taken(Size::records(100));
        let _step = worker.step();
        pipe.pass(7);
    }
    let figures = &pipe.run.sample()["operators"][1]["recordTime"];
    assert_eq!(
        (&figures["count"], &figures["p50Seconds"]),
        (&json!(0), &Value::Null)
    );
    assert_near(&figures["meanSeconds"], 7.0);
}

#[test]
fn a_stamp_counts_once_through_batching_fan_out_and_reordering() {
    let pipe = Pipe::new();
    let stamp = |_| {
        pipe.pass(1);
        pipe.run.stamp()
    };
    let mut batch = Vec::from_iter((0..200).map(stamp));
    let (copies, filtered) = (batch.clone(), pipe.run.stamp());
    pipe.pass(100);
    copies.into_iter().for_each(flowgauge::Stamp::finish);
    assert_eq!(pipe.run.sample()["run"]["latency"], Value::Null);
    pipe.pass(701);
    batch.reverse();
    let unfinished = batch[0].clone();
    batch.into_iter().for_each(flowgauge::Stamp::finish);
    pipe.pass(5000);
    drop((filtered, unfinished));
    flowgauge::Stamp::default().finish();

    let latency = &pipe.report()["run"]["latency"];
    assert_eq!(
        (&latency["count"], &latency["longestSeconds"]),
        (&json!(200), &json!(1.0))
    );
    for (field, truth) in [
        ("p50Seconds", 0.9),
        ("p90Seconds", 0.98),
        ("p99Seconds", 0.998),
    ] {
        assert!(
            (latency[field].as_f64().unwrap() / truth - 1.0).abs() < 0.008,
            "{latency}"
        );
    }
}
