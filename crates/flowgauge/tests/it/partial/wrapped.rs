//! Calls around a channel that the user keeps.

use std::time::Duration;

use flowgauge::{Link, testing::ManualRun};
use flowgauge_status::Change;
use serde_json::json;
use tokio::sync::oneshot;

use super::{Runtime, assert_blames, assert_near, millis, operator, start, text};

fn link(run: &ManualRun, source: &str, target: &str) -> Link {
    run.link(&run.operator(source), &run.operator(target))
}

#[test]
fn two_ends_that_share_no_handle_count_on_one_link_and_a_failure_is_no_message() {
    let run = start();
    let (sender, receiver) = flume::bounded(3);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                (0..3).for_each(|_| _ = link(&run, "a", "b").send(|| sender.try_send(1)))
            });
        }
    });
    assert_eq!(link(&run, "a", "b").recv(|| receiver.recv()), Ok(1));
    run.advance(millis(1000));
    let status = run.sample();
    let row = &status["links"][0];
    assert_eq!(
        [&row["messages"], &row["queued"], &row["channels"]],
        [3, 2, 1]
    );
    assert!(row["wrapped"] == true && row["unbounded"] == false);
    assert!(
        ["maximum", "utilization", "refused"]
            .iter()
            .all(|unknown| row[unknown].is_null())
    );

    drop(sender);
    assert_eq!(link(&run, "a", "b").iter(receiver).count(), 2);
    let status = run.sample();
    assert_eq!(
        [
            &status["links"][0]["queued"],
            &operator(&status, "b")["recordsIn"]
        ],
        [0, 3]
    );
}

#[test]
fn an_end_that_is_not_wrapped_is_unknown_and_no_backlog() {
    let run = start();
    let _workers = ["a", "b", "c"].map(|id| run.operator(id).worker());
    let (sends, takes) = (link(&run, "a", "b"), link(&run, "b", "c"));
    for _ in 0..20 {
        (0..1000).for_each(|_| (sends.send(|| ()), takes.recv(|| ())).0);
        run.advance(millis(250));
        run.tick();
    }
    let status = run.sample();
    let (sent, taken) = (&status["links"][0], &status["links"][1]);
    assert_eq!(
        [&sent["messages"], &operator(&status, "c")["recordsIn"]],
        [20_000; 2]
    );
    for unknown in [
        &sent["queued"],
        &sent["starved"],
        &sent["backlogTrendPerSecond"],
        &sent["queueWait"],
    ] {
        assert!(unknown.is_null(), "{sent}");
    }
    for unknown in [
        &taken["queued"],
        &taken["blocked"],
        &taken["messages"],
        &taken["queueWait"],
    ] {
        assert!(unknown.is_null(), "{taken}");
    }
    assert!(operator(&status, "b")["recordsIn"].is_null());
    assert!(!status["hints"].to_string().contains("BACKLOG"));
}

#[test]
fn a_call_is_a_wait_while_it_lasts_unless_it_returns_at_once() {
    let run = start();
    let (link, _worker) = (link(&run, "a", "b"), run.operator("a").enter());
    for _ in 0..1000 {
        link.send(|| run.advance(Duration::from_micros(1)));
    }
    let status = run.sample();
    assert_eq!(
        [
            &operator(&status, "a")["busy"],
            &status["links"][0]["blocked"]
        ],
        [1.0, 0.0]
    );
    assert_eq!(status["links"][0]["blockedWaitCount"], 0);

    link.send(|| {
        for _ in 0..8 {
            run.advance(millis(250));
            run.tick();
        }
        assert_eq!(run.sample()["links"][0]["blocked"], 1.0);
    });
    let row = &run.sample()["links"][0];
    assert!(
        row["blockedWaitCount"] == 1 && row["longestBlockedSeconds"] == 2.0,
        "{row}"
    );
}

#[test]
fn waking_the_other_end_is_work_and_not_a_wait() {
    let run = start();
    let (link, _worker) = (link(&run, "a", "b"), run.operator("a").enter());
    // The receiver is in its call for as long as the send lasts.
    let mut receive = Box::pin(link.recv_async(std::future::pending::<()>()));
    assert!(
        receive
            .as_mut()
            .poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
            .is_pending()
    );
    link.send(|| run.advance(Duration::from_micros(30)));
    drop(receive);
    link.send(|| run.advance(Duration::from_micros(10)));
    assert_eq!(operator(&run.sample(), "a")["blocked"], 0.25);
}

#[test]
fn a_short_wait_counts_although_the_other_end_has_begun_to_wait_by_its_end() {
    let run = start();
    let (link, _worker) = (link(&run, "a", "b"), run.operator("a").enter());
    link.send(|| run.advance(Duration::from_micros(10)));
    link.send(|| ());
    let mut receive = Box::pin(link.recv_async(std::future::pending::<()>()));
    link.send(|| {
        run.advance(Duration::from_micros(20));
        let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
        assert!(receive.as_mut().poll(context).is_pending());
        run.advance(Duration::from_micros(10));
    });
    drop(receive);
    assert_eq!(operator(&run.sample(), "a")["blocked"], 1.0);
}

#[test]
fn a_thread_that_is_no_worker_shows_its_waits_on_the_link() {
    let run = start();
    let link = link(&run, "a", "b");
    link.send(|| ());
    link.send(|| run.advance(millis(900)));
    run.advance(millis(100));
    let row = &run.sample()["links"][0];
    assert!(
        row["overloaded"] == true && row["blockedWaitCount"] == 1 && row["blocked"].is_null(),
        "{row}"
    );
}

#[test]
fn tasks_on_flume_are_blocked_and_starved_as_on_a_drop_in_channel() {
    let mut runtime = Runtime::new();
    let ((sender, receiver), timers) = (flume::bounded(4), runtime.timers.clone());
    let (output, input, slow) = (
        link(&runtime.run, "a", "b"),
        link(&runtime.run, "a", "b"),
        timers.clone(),
    );
    runtime.spawn("a", async move {
        loop {
            timers.sleep(2).await;
            output.send_async(sender.send_async(())).await.unwrap();
        }
    });
    runtime.spawn("b", async move {
        while input.recv_async(receiver.recv_async()).await.is_ok() {
            slow.sleep(10).await;
        }
    });
    let status = runtime.run_for(3);
    assert_blames(&status, "b");
    assert_near(&status["links"][0]["blocked"], 0.8);
    assert_near(&status["links"][0]["messagesPerSecond"], 100.0);
    assert_eq!(status["links"].as_array().unwrap().len(), 1);
    assert_near(
        &json!(runtime.forecast(&Change::default().workers("b", 16)).1),
        5.0,
    );
}

/// Two actors that each ask the other before they read their own requests.
fn actors(
    wait: impl AsyncFn(&Link, &Link, oneshot::Receiver<()>) + Copy + 'static,
) -> serde_json::Value {
    let mut runtime = Runtime::new();
    for (own, other) in [("a", "b"), ("b", "a")] {
        let (out, back) = (
            link(&runtime.run, own, other),
            link(&runtime.run, other, own),
        );
        runtime.spawn(own, async move {
            let ((requests, _inbox), (reply_to, answer)) = (flume::unbounded(), oneshot::channel());
            out.send_async(requests.send_async(reply_to)).await.unwrap();
            wait(&out, &back, answer).await;
        });
    }
    runtime.run_for(2)
}

#[test]
fn a_cycle_through_replies_is_a_deadlock() {
    let status = actors(async |out, _, answer| drop(out.reply_async(answer).await));
    assert_eq!(status["verdict"]["kind"], "deadlock");
    assert!(
        text(&status).contains("a waits for a reply from b, b waits for a reply from a"),
        "{}",
        text(&status)
    );
    assert_eq!(status["verdict"]["cycle"][0]["reply"], true);
}

#[test]
fn so_is_one_whose_replies_are_wrapped_as_receives() {
    let status = actors(async |_, back, answer| drop(back.recv_async(answer).await));
    assert_eq!(status["verdict"]["kind"], "deadlock");
}

/// A client that waits for each answer, and a server that takes `cost` for it or leaves it to another task.
fn client_and_server(cost: u64, defers: bool, as_receive: bool) -> (Runtime, serde_json::Value) {
    let mut runtime = Runtime::new();
    runtime.run.operator("server");
    let (requests, inbox) = flume::bounded::<oneshot::Sender<()>>(8);
    let (calls, timers) = (
        link(&runtime.run, "client", "server"),
        runtime.timers.clone(),
    );
    let (input, own) = (calls.clone(), timers.clone());
    let answers = link(&runtime.run, "server", "client");
    runtime.spawn("client", async move {
        loop {
            own.sleep(1).await;
            let (reply_to, answer) = oneshot::channel();
            calls
                .send_async(requests.send_async(reply_to))
                .await
                .unwrap();
            match as_receive {
                true => answers.recv_async(answer).await.unwrap(),
                false => calls.reply_async(answer).await.unwrap(),
            }
        }
    });
    runtime.spawn("server", async move {
        let mut deferred = Vec::new();
        while let Ok(reply_to) = input.recv_async(inbox.recv_async()).await {
            timers.sleep(cost).await;
            match defers {
                true => deferred.push(reply_to),
                false => reply_to.send(()).unwrap(),
            }
        }
    });
    let status = runtime.run_for(2);
    (runtime, status)
}

#[test]
fn more_workers_do_not_help_a_server_whose_client_waits_for_each_reply() {
    for as_receive in [false, true] {
        let (runtime, status) = client_and_server(19, false, as_receive);
        assert_blames(&status, "server");
        let waits = &operator(&status, "client")["waitsFor"];
        assert_eq!(waits[0]["operator"], "server");
        assert_near(&waits[0]["share"], 0.95);
        assert_near(
            &json!(runtime.forecast(&Change::default().workers("server", 4)).1),
            1.0,
        );
    }
}

#[test]
fn a_reply_that_the_server_has_left_to_another_is_no_deadlock() {
    assert_ne!(
        client_and_server(1, true, false).1["verdict"]["kind"],
        "deadlock"
    );
}
