//! Programs whose source waits for its input, and that do not keep up for all that.

use flowgauge::{Activity, FutureExt, channel::tokio_mpsc::Receiver};
use flowgauge_status::Change;
use serde_json::{Value, json};

use super::{Runtime, assert_blames, assert_near, operator, text};

/// `read` gets a line every 10 ms, and ignores the sends that fail.
fn read(runtime: &mut Runtime) -> Receiver<()> {
    let (run, timers) = (&runtime.run, runtime.timers.clone());
    let link = run.link(&run.operator("read"), &run.operator("ship"));
    let (sender, receiver) = link.tokio_mpsc(8);
    runtime.spawn("read", async move {
        loop {
            timers.sleep(10).waits_as(Activity::OUTSIDE).await;
            let _ = sender.send(()).await;
        }
    });
    receiver
}

async fn ship(timers: super::Timers, mut lines: Receiver<()>, count: u32, cost: u64) {
    for _ in 0..count {
        lines.recv().await;
        timers.sleep(cost).await;
    }
}

#[test]
fn a_source_that_outlives_its_only_consumer_does_not_keep_up() {
    let mut runtime = Runtime::new();
    let lines = read(&mut runtime);
    runtime.spawn("ship", ship(runtime.timers.clone(), lines, 50, 2));
    let status = runtime.run_for(4);
    assert_eq!(status["verdict"]["kind"], "none");
    assert_eq!(
        text(&status),
        "ship has ended, but read goes on, with nothing to take its records."
    );
    runtime.run.finish();
    assert!(text(&runtime.run.sample()).starts_with("ship had ended, but read went on"));
}

#[test]
fn a_guard_that_is_dropped_at_once_makes_no_worker() {
    let mut runtime = Runtime::new();
    let lines = read(&mut runtime);
    drop(runtime.run.operator("ship").enter());
    runtime.spawn_unnamed(ship(runtime.timers.clone(), lines, u32::MAX, 25));
    let live = runtime.run_for(3);
    runtime.run.finish();
    for status in [live, runtime.run.sample()] {
        assert_blames(&status, "ship");
        let ship = operator(&status, "ship");
        assert_eq!((&ship["workers"], &ship["busy"]), (&json!(0), &Value::Null));
        assert!(status["warnings"].to_string().contains("keep its guard"));
    }
}

#[test]
fn an_operator_that_is_linked_to_nothing_is_not_said_to_keep_up() {
    let mut runtime = Runtime::new();
    let (lines, timers) = (read(&mut runtime), runtime.timers.clone());
    runtime.spawn("ship", ship(timers.clone(), lines, u32::MAX, 2));
    runtime.spawn("archive", async move {
        loop {
            timers.sleep(20).await;
        }
    });
    let status = runtime.run_for(3);
    assert!(text(&status).starts_with("This part of the workflow keeps up"));
    assert!(text(&status).contains("Whether archive does is not seen."));
}

#[test]
fn work_that_is_marked_as_a_wait_for_input_is_called_that() {
    let mut runtime = Runtime::new();
    let (mut lines, timers) = (read(&mut runtime), runtime.timers.clone());
    runtime.spawn("ship", async move {
        while lines.recv().await.is_some() {
            timers.sleep(25).waits_as(Activity::OUTSIDE).await;
        }
    });
    let status = runtime.run_for(3);
    assert_blames(&status, "ship");
    assert!(text(&status).contains("100% of the time in a wait that is marked"));
}

#[test]
fn a_backlog_that_began_in_mid_run_is_what_more_workers_gain() {
    let mut runtime = Runtime::new();
    let (run, timers) = (&runtime.run, runtime.timers.clone());
    let link = run.link(&run.operator("read"), &run.operator("ship"));
    let (sender, mut lines) = link.tokio_mpsc_unbounded();
    let pace = timers.clone();
    runtime.spawn("read", async move {
        for gap in [40; 50].into_iter().chain(std::iter::repeat(4)) {
            pace.sleep(gap).waits_as(Activity::OUTSIDE).await;
            sender.send(()).unwrap();
        }
    });
    runtime.spawn("ship", async move {
        while lines.recv().await.is_some() {
            timers.sleep(10).await;
        }
    });
    runtime.run_for(6);
    runtime.run.finish();
    // 1,050 lines came, and 450 were shipped.
    let gain = runtime.forecast(&Change::default().workers("ship", 8)).1;
    assert_near(&json!(gain), 1050.0 / 450.0);
}
