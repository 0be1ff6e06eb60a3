//! Workers' time, from the hooks to the status.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use flowgauge::{Activity, Credit, FutureExt, OperatorSpec, Size, current};

use crate::manual::{check, millis, pair, second, seconds, start};

#[test]
fn each_activity_has_its_share_and_they_sum_to_one() {
    let (run, up, _) = pair();
    let mut worker = up.worker();
    let day = [
        (Activity::DATA, 100),
        (Activity::CONTROL, 50),
        (Activity::STARVED, 200),
        (Activity::OUTSIDE, 25),
        (Activity::AWAITING, 300),
        (Activity::RUNNABLE, 75),
        (Activity::PAUSED, 250),
    ];
    for (activity, length) in day {
        worker.set(activity);
        run.advance(millis(length));
    }
    check!(run.sample()["operators"], [
        {
            "busy": 0.15, "starved": 0.225, "blocked": 0, "awaiting": 0.3, "runnable": 0.075, "paused": 0.25,
            "starvedOutside": 0.025, "dataSeconds": 0.1, "controlSeconds": 0.05, "idleSeconds": 0.85,
        },
        { "workers": 0, "busy": null },
    ]);
}

#[test]
fn the_victim_does_not_look_busy() {
    let (run, up, down) = pair();
    let (sender, _receiver) = run.link(&up, &down).probes(Credit::messages(1));
    let _worker = up.enter();
    for _ in 0..100 {
        let _step = current::step();
        run.advance(millis(1));
        let _wait = current::during(Activity::blocked_on(sender.id()));
        run.advance(millis(9));
    }
    check!(run.sample()["operators"][0], {
        "busy": 0.1, "blocked": 0.9,
        "steps": { "count": 100, "longestSeconds": 0.001 },
        "blockedWaits": { "count": 100, "longestSeconds": 0.009 },
    });
}

#[test]
fn the_longest_wait_tells_many_short_ones_from_one_long_one() {
    let (run, up, down) = pair();
    let (mut often, mut once) = (up.worker(), down.worker());
    once.set(Activity::STARVED);
    for _ in 0..10_000 {
        let _wait = often.during(Activity::STARVED);
        run.advance(millis(1));
    }
    let status = run.sample();
    check!(status["operators"], [
        { "starved": 1, "starvedWaits": { "count": 10_000, "longestSeconds": 0.001 } },
        { "starved": 1, "starvedWaits": { "longestSeconds": 10 } },
    ]);
    let median = status["operators"][0]["starvedWaits"]["p50Seconds"]
        .as_f64()
        .unwrap();
    assert!((0.000_87..=0.001).contains(&median), "{median}");
}

#[test]
fn an_open_step_counts_as_the_longest() {
    let (run, up, _) = pair();
    let mut worker = up.worker();
    let _step = worker.step();
    run.advance(seconds(9));
    check!(run.sample()["operators"][0], { "busy": 1, "steps": { "longestSeconds": 9 } });
}

#[test]
fn a_parent_is_not_charged_for_its_child() {
    let run = start();
    let scope = run.scope("loop", "Loop");
    let mut parent = scope
        .operator(OperatorSpec::new("parent").scope_self())
        .worker();
    let mut child = scope.scope("body", "Body").operator("child").worker();
    {
        let _step = parent.step();
        run.advance(millis(40));
        {
            let _step = child.step();
            current::input(3, Size::new(2, 20));
            run.advance(millis(900));
        }
        current::output(0, Size::RECORD);
        run.advance(millis(60));
    }
    let status = run.sample();
    check!(status["operators"], [
        { "busySeconds": 0.1, "recordsOut": 1, "steps": { "count": 1, "longestSeconds": 0.1 } },
        { "busySeconds": 0.9, "recordsIn": 2, "bytesIn": 20, "scope": "body" },
    ]);
    check!(status["scopes"], [
        { "id": "loop", "name": "Loop", "selfSeconds": 0.1, "inclusiveSeconds": 1 },
        { "id": "body", "parent": "loop", "inclusiveSeconds": 0.9 },
    ]);
}

#[test]
fn guards_that_are_dropped_out_of_order_or_leaked_do_no_harm() {
    let (run, up, down) = pair();
    let (outer, inner) = (up.enter(), down.enter());
    drop(outer);
    current::input(0, Size::RECORD);
    check!(second(&run)["operators"], [{ "state": "completed" }, { "busy": 1, "recordsIn": 1 }]);
    drop(inner);
    current::input(0, Size::RECORD);

    let mut leaked = up.worker();
    std::mem::forget(leaked.step());
    leaked.set(Activity::STARVED);
    drop(leaked.step());
    drop(leaked);
    check!(second(&run)["operators"], [{ "busy": 1 }, { "state": "completed", "recordsIn": 1 }]);
}

#[test]
fn a_log_of_past_events_is_timed_by_its_own_stamps() {
    let (run, up, _) = pair();
    let mut worker = up.worker();
    let began = worker.now();
    run.advance(seconds(1));
    worker.begin_step_at(began + millis(100));
    worker.set_at(Activity::CONTROL, began + millis(300));
    worker.end_step_at(Activity::STARVED, worker.now() - millis(600));
    check!(run.sample()["operators"][0], {
        "runnable": 0.1, "dataSeconds": 0.2, "controlSeconds": 0.1, "starved": 0.6, "steps": { "longestSeconds": 0.3 },
    });
}

#[test]
fn a_clock_that_steps_back_adds_nothing() {
    let (run, up, down) = pair();
    let (sender, receiver) = run.link(&up, &down).credit_channel(10);
    let mut worker = up.worker();
    worker.set(Activity::DATA);
    check!(second(&run)["operators"][0], { "busySeconds": 1 });
    run.step_back(seconds(1));
    drop(worker.during(Activity::STARVED));
    sender.send(7, Size::bytes(1)).unwrap();
    assert_eq!(receiver.recv(), Ok(7));
    let status = run.sample();
    check!(status["run"], { "elapsedSeconds": 1, "state": "running" });
    check!(status["operators"][0], { "busySeconds": 1, "idleSeconds": 0, "recordsOut": 1 });
}

#[test]
fn many_busy_workers_are_not_over_100_percent_and_one_hot_worker_shows() {
    let (run, up, down) = pair();
    let mut workers: Vec<_> = (0..8)
        .map(|_| up.worker())
        .chain((0..4).map(|_| down.worker()))
        .collect();
    workers
        .iter_mut()
        .for_each(|worker| worker.set(Activity::DATA));
    run.advance(millis(100));
    workers[9..]
        .iter_mut()
        .for_each(|worker| worker.set(Activity::STARVED));
    run.advance(millis(900));
    check!(run.sample()["operators"], [
        { "workers": 8, "busy": 1, "busySeconds": 8 },
        { "workers": 4, "busy": 0.325, "busiestWorker": 1 },
    ]);
}

#[test]
fn workers_of_one_lane_are_shown_as_sharing_a_thread() {
    let (run, up, down) = pair();
    let lane = run.thread_lane();
    let mut workers = [up.worker(), down.worker(), run.operator("alone").worker()];
    workers[..2]
        .iter_mut()
        .for_each(|worker| worker.join(&lane));
    check!(second(&run)["operators"], [{ "threadGroup": 0 }, { "threadGroup": 0 }, { "threadGroup": null }]);
}

#[test]
fn a_task_is_busy_then_waits_then_is_runnable_from_its_wake() {
    let (run, up, down) = pair();
    let (sender, receiver) = run.link(&up, &down).credit_channel(1);
    let database = Mutex::new(None);
    let task = async {
        run.advance(millis(100));
        receiver.recv_async().await.unwrap();
        poll_fn(
            |context| match database.lock().unwrap().replace(context.waker().clone()) {
                Some(_) => Poll::Ready(()),
                None => Poll::Pending,
            },
        )
        .await;
    };
    let mut task = pin!(task.in_operator(&down));
    let mut poll = || task.as_mut().poll(&mut Context::from_waker(Waker::noop()));

    assert!(poll().is_pending());
    run.advance(millis(600));
    sender.try_send((), Size::bytes(1)).unwrap();
    run.advance(millis(300));
    check!(run.sample()["operators"][1], { "busy": 0.1, "starved": 0.6, "runnable": 0.3 });

    assert!(poll().is_pending());
    run.advance(millis(800));
    database.lock().unwrap().as_ref().unwrap().wake_by_ref();
    run.advance(millis(200));
    assert!(poll().is_ready());
    check!(run.sample()["operators"][1], { "awaiting": 0.8, "runnable": 0.2, "state": "completed", "steps": { "count": 3 } });
}

#[test]
fn a_cancelled_task_ends_its_wait() {
    let (run, up, down) = pair();
    let (sender, _receiver) = run.link(&up, &down).credit_channel(1);
    let _other = up.worker();
    sender.try_send(1, Size::bytes(1)).unwrap();
    let mut task = Box::pin(sender.send_async(2, Size::bytes(1)).in_operator(&up));
    assert!(
        task.as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
            .is_pending()
    );
    check!(second(&run)["links"], [{ "overloaded": true }]);
    drop(task);
    check!(second(&run)["links"], [{ "blocked": 0, "overloaded": false, "messages": 1 }]);
}
