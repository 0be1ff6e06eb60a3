//! How a task's time splits, on the manual clock.

use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::time::Duration;

use flowgauge::{Activity, FutureExt};
use serde_json::Value;
use tokio::sync::Notify;

use super::{Pipe, runtime};
use crate::manual::check;

/// Polls once. The test is the executor, so nobody needs the wake.
fn poll(task: Pin<&mut impl Future>) {
    let _ = task.poll(&mut Context::from_waker(Waker::noop()));
}

/// Polls once inside tokio, where the task has a budget.
fn poll_in_tokio(mut task: Pin<&mut impl Future>, then: impl FnOnce() -> Value) -> Value {
    runtime().block_on(async {
        poll_fn(|context| task.as_mut().poll(context).is_pending().into()).await;
        then()
    })
}

#[test]
fn time_splits_into_busy_runnable_starved_blocked_and_awaiting() {
    let pipe = Pipe::new();
    let sink = pipe.run.operator("sink");
    let (input, mut from_source) = pipe.link().tokio_mpsc(1);
    let (output, mut from_target) = pipe.run.link(&pipe.target, &sink).tokio_mpsc(1);
    let database = Notify::new();
    let pass = |millis| pipe.run.advance(Duration::from_millis(millis));
    output.try_send(0).unwrap();
    let task = async {
        let row = from_source.recv().await.unwrap();
        pass(100);
        database.notified().await;
        output.send(row).await.unwrap();
        pending::<()>().await;
    };
    let mut task = pin!(task.in_operator(&pipe.target));
    pipe.run.tick();

    poll(task.as_mut());
    pass(150);
    input.try_send(1).unwrap();
    pass(20);
    poll(task.as_mut());
    pass(300);
    database.notify_one();
    pass(20);
    poll(task.as_mut());
    pass(400);
    from_target.try_recv().unwrap();
    pass(10);
    poll(task.as_mut());

    let status = pipe.run.sample();
    let shares = [
        ("starved", 0.15),
        ("busy", 0.1),
        ("awaiting", 0.3),
        ("blocked", 0.4),
        ("runnable", 0.05),
    ];
    for (state, share) in shares {
        check!(status["operators"][1][state], share);
    }
    check!(status["links"][0]["starved"], 0.15);
    check!(status["links"][1]["blocked"], 0.4);
}

#[test]
fn a_select_is_starved_on_each_of_its_links() {
    let pipe = Pipe::new();
    let [mut first, _unread, mut second] =
        [0, 1, 2].map(|port| pipe.link().port(port).tokio_mpsc::<()>(1));
    let task = async {
        tokio::select! {
            _ = first.1.recv() => {}
            _ = second.1.recv() => {}
        }
    };
    let mut task = pin!(task.in_operator(&pipe.target));
    poll(task.as_mut());
    let status = pipe.after(1000);
    for (port, starved) in [1.0, 0.0, 1.0].into_iter().enumerate() {
        check!(status["links"][port]["starved"], starved);
    }
}

#[test]
fn a_branch_that_lost_is_not_waited_on() {
    let pipe = Pipe::new();
    let (_sender, mut empty) = pipe.link().tokio_mpsc::<()>(1);
    let (full, _receiver) = pipe.link().port(1).tokio_mpsc(1);
    full.try_send(()).unwrap();
    let task = async {
        tokio::select! {
            biased;
            _ = empty.recv() => {}
            _ = full.send(()) => {}
            () = pending().waits_as(Activity::OUTSIDE) => {}
            () = async {} => pending().await,
        }
    };
    let mut task = pin!(task.in_operator(&pipe.target));
    poll(task.as_mut());
    check!(pipe.after(1000)["operators"][1]["awaiting"], 1.0);
}

#[test]
fn a_stream_that_lost_is_not_waited_on_but_the_other_half_of_a_zip_is() {
    for (then, state) in [
        ("timer", "awaiting"),
        ("named", "awaiting"),
        ("zip", "starved"),
    ] {
        let pipe = Pipe::new();
        let (_sender, mut commands) = pipe.link().untimed().tokio_mpsc::<()>(1);
        let (sender, mut rows) = pipe.link().port(1).untimed().tokio_mpsc(4);
        (0..2).for_each(|_| sender.try_send(()).unwrap());
        // After its first take, a thread counts on the fast path.
        rows.try_recv().unwrap();
        let database = Notify::new();
        let task = async {
            poll_fn(|context| commands.poll_recv(context).is_pending().into()).await;
            rows.recv().await;
            match then {
                "timer" => database.notified().await,
                "named" => pending().waits_as(Activity::awaiting("postgres")).await,
                _ => pending().await,
            }
        };
        let mut task = pin!(task.in_operator(&pipe.target));
        poll(task.as_mut());
        check!(pipe.after(1000)["operators"][1][state], 1.0);
    }
}

#[test]
fn a_join_under_a_timeout_is_starved_on_its_empty_input() {
    let pipe = Pipe::new();
    let (_sender, mut prices) = pipe.link().tokio_mpsc::<()>(1);
    let (sender, mut orders) = pipe.link().port(1).tokio_mpsc(1);
    sender.try_send(()).unwrap();
    let timeout = Notify::new();
    let task = async { tokio::join!(prices.recv(), orders.recv(), timeout.notified()) };
    let mut task = pin!(task.in_operator(&pipe.target));
    poll(task.as_mut());
    check!(pipe.after(1000)["links"][0]["starved"], 1.0);
}

#[test]
fn a_sender_that_is_only_out_of_budget_is_runnable() {
    // With 129 the send that yields gets the last permit.
    for capacity in [1000, 129] {
        let pipe = Pipe::new();
        let (sender, _receiver) = pipe.link().tokio_mpsc(capacity);
        let task = async { while sender.send(()).await.is_ok() {} };
        let status = poll_in_tokio(pin!(task.in_operator(&pipe.source)), || pipe.after(1000));
        assert_eq!(status["links"][0]["messages"], 128);
        check!(status["operators"][0]["runnable"], 1.0);
    }
}

#[test]
fn a_sender_that_is_out_of_budget_and_of_room_is_blocked() {
    let pipe = Pipe::new();
    let (sender, _receiver) = pipe.link().tokio_mpsc(128);
    let task = async { while sender.send(()).await.is_ok() {} };
    let status = poll_in_tokio(pin!(task.in_operator(&pipe.source)), || pipe.after(1000));
    check!(status["operators"][0]["blocked"], 1.0);
}

#[test]
fn a_receiver_that_is_only_out_of_budget_is_runnable() {
    for selects in [false, true] {
        let pipe = Pipe::new();
        let (sender, mut receiver) = pipe.link().tokio_mpsc_unbounded();
        (0..1000).for_each(|message| sender.send(message).unwrap());
        let task = async {
            loop {
                match selects {
                    true => tokio::select! { _ = receiver.recv() => {} },
                    false => _ = receiver.recv().await,
                }
            }
        };
        let status = poll_in_tokio(pin!(task.in_operator(&pipe.target)), || pipe.after(1000));
        check!(status["operators"][1]["runnable"], 1.0);
    }
}

#[test]
fn a_source_that_is_only_out_of_budget_does_not_wait_for_the_outside() {
    let pipe = Pipe::new();
    // Stands for a socket that always has data.
    let (_sender, mut socket) = tokio::sync::watch::channel(());
    let task = async {
        loop {
            socket.mark_changed();
            let _ = socket.changed().waits_as(Activity::OUTSIDE).await;
        }
    };
    let status = poll_in_tokio(pin!(task.in_operator(&pipe.source)), || pipe.after(1000));
    check!(status["operators"][0]["runnable"], 1.0);
}

#[test]
fn a_poll_that_panics_fails_its_worker_and_leaves_the_thread_to_the_next() {
    let pipe = Pipe::new();
    let mut task = Box::pin(async { panic!("on purpose") }.in_operator(&pipe.source));
    assert!(catch_unwind(AssertUnwindSafe(|| poll(task.as_mut()))).is_err());
    flowgauge::current::output(0, flowgauge::Size::RECORD);
    drop(task);
    let source = &pipe.after(1000)["operators"][0];
    assert_eq!(source["state"], "failed");
    assert_ne!(source["recordsOut"], 1);
}

#[test]
fn a_task_that_is_no_worker_still_reports_its_wait() {
    let pipe = Pipe::new();
    let (sender, _receiver) = pipe.link().tokio_mpsc(1);
    sender.try_send(()).unwrap();
    let mut send = Box::pin(sender.send(()));
    poll(send.as_mut());
    pipe.after(1000);
    poll(send.as_mut());
    check!(pipe.after(1000)["links"][0]["longestBlockedSeconds"], 2.0);
    drop(send);
    let link = &pipe.after(1000)["links"][0];
    assert_eq!(link["blockedWaitCount"], 1);
    check!(link["longestBlockedSeconds"], 2.0);
}

/// async-task frees a detached task when its last waker is gone, so flowgauge must hold none of its own.
#[test]
fn a_task_that_nothing_can_wake_gives_its_waker_back() {
    struct Executor;
    impl Wake for Executor {
        fn wake(self: Arc<Self>) {}
    }
    let pipe = Pipe::new();
    for (end, keeps_waker) in [
        (drop as fn(Waker), false),
        (drop, true),
        (Waker::wake, true),
    ] {
        let (executor, kept) = (Arc::new(Executor), std::cell::Cell::new(None));
        let wait = poll_fn(|context| {
            kept.set(keeps_waker.then(|| context.waker().clone()));
            std::task::Poll::<()>::Pending
        });
        let mut task = pin!(wait.in_operator(&pipe.source));
        let waker = Waker::from(Arc::clone(&executor));
        let _ = task.as_mut().poll(&mut Context::from_waker(&waker));
        drop(waker);
        assert_eq!(Arc::strong_count(&executor), 1 + usize::from(keeps_waker));
        kept.take().into_iter().for_each(end);
        assert_eq!(Arc::strong_count(&executor), 1);
    }
}

/// Some futures, such as flume's, wake themselves if they find another waker than the one that they kept.
#[test]
fn a_clone_of_the_waker_is_the_same_waker_in_each_later_poll() {
    let pipe = Pipe::new();
    let compare = || {
        let (mut kept, mut same) = (None, Vec::new());
        poll_fn(move |context| {
            let kept: &Waker = kept.get_or_insert_with(|| context.waker().clone());
            same.push(kept.will_wake(context.waker()));
            if same.len() == 3 {
                return std::task::Poll::Ready(same.clone());
            }
            kept.wake_by_ref();
            std::task::Poll::Pending
        })
    };
    let (runtime, target) = (runtime(), &pipe.target);
    for task in [
        runtime.spawn(compare().in_operator(target)),
        runtime.spawn(compare().in_slot(target, 1)),
        runtime.spawn(compare().in_slot(target, 1).in_operator(target)),
        runtime.spawn(
            compare()
                .in_operator(target)
                .in_operator(&pipe.run.operator("outer")),
        ),
    ] {
        assert_eq!(runtime.block_on(task).unwrap(), [true; 3]);
    }
}

#[test]
fn short_tasks_take_over_each_others_rows() {
    let pipe = Pipe::new();
    (0..1000).for_each(|_| poll(pin!(async {}.in_operator(&pipe.source))));
    assert_eq!(pipe.run.sample()["operators"][0]["workers"], 1);
}

/// The verdict on a source that feeds a target, after three seconds in rounds of 100 ms. In each
/// round the target takes one row and then awaits for the rest of it. The source waits for the
/// outside world before each row if `is_paced`, and otherwise always has one.
fn verdict(is_paced: bool) -> Value {
    let pipe = Pipe::new();
    let (sender, mut receiver) = pipe.link().tokio_mpsc(2);
    let (arrival, answer) = (Notify::new(), Notify::new());
    let source = async {
        while sender.send(()).await.is_ok() {
            if is_paced {
                arrival.notified().waits_as(Activity::OUTSIDE).await;
            }
        }
    };
    let target = async {
        while receiver.recv().await.is_some() {
            answer.notified().await;
        }
    };
    let mut source = pin!(source.in_operator(&pipe.source));
    let mut target = pin!(target.in_operator(&pipe.target));
    for _ in 0..30 {
        poll(source.as_mut());
        poll(target.as_mut());
        poll(source.as_mut());
        pipe.after(100);
        arrival.notify_waiters();
        answer.notify_waiters();
    }
    let status = pipe.run.sample();
    check!(status["operators"][1]["awaiting"], 1.0);
    status["verdict"].clone()
}

#[test]
fn a_stage_that_awaits_a_slow_database_is_named() {
    let verdict = verdict(false);
    assert_eq!(verdict["kind"], "bottleneck", "{verdict}");
    assert_eq!(verdict["operators"], serde_json::json!(["target"]));
}

#[test]
fn a_stage_that_idles_on_a_timer_is_not_named() {
    let verdict = verdict(true);
    assert_eq!(verdict["kind"], "input-bound", "{verdict}");
    assert_eq!(verdict["operators"], serde_json::json!(["source"]));
}
