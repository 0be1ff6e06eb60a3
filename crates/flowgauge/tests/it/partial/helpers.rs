//! Threads that work for an operator for a moment at a time.

use std::sync::Barrier;
use std::thread;

use flowgauge::{Activity, testing::ManualRun};
use serde_json::Value;

use super::{assert_near, millis, operator, start};

/// Calls `round`, which takes 100 ms, for two seconds.
fn rounds(run: &ManualRun, mut round: impl FnMut()) -> Value {
    for _ in 0..20 {
        round();
        run.tick();
    }
    run.sample()
}

#[test]
fn a_worker_is_busy_while_its_helpers_are_and_their_time_is_its_self_time() {
    let run = start();
    let (resize, barrier) = (run.operator("resize"), Barrier::new(3));
    let mut worker = resize.worker();
    let status = rounds(&run, || {
        worker.set(Activity::AWAITING);
        thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    let (_helper, _nested) = (resize.helper(), resize.helper());
                    barrier.wait();
                    barrier.wait();
                });
            }
            barrier.wait();
            run.advance(millis(40));
            barrier.wait();
        });
        // It awaits something else too, which is not the helpers' doing.
        run.advance(millis(30));
        worker.set(Activity::STARVED);
        run.advance(millis(30));
    });
    let row = operator(&status, "resize");
    assert_eq!([&row["workers"], &row["helpers"]], [1, 2]);
    for (figure, expected) in [
        ("busy", 0.4),
        ("helped", 0.4),
        ("load", 0.4),
        ("awaiting", 0.3),
        ("starved", 0.3),
        ("busySeconds", 1.6),
    ] {
        assert_near(&row[figure], expected);
    }
}

#[test]
fn a_thread_that_enters_per_item_is_idle_between_items() {
    for is_helper in [false, true] {
        let run = start();
        let parse = run.operator("parse");
        let status = rounds(&run, || {
            let worker = if is_helper {
                parse.helper()
            } else {
                parse.enter()
            };
            run.advance(millis(10));
            drop(worker);
            run.advance(millis(90));
        });
        run.finish();
        for status in [status, run.sample()] {
            let row = operator(&status, "parse");
            assert!(row["perItem"] == true && row["workers"] == 1, "{row}");
            for (figure, expected) in [("busy", 0.1), ("busiestWorker", 0.1), ("starved", 0.9)] {
                assert_near(&row[figure], expected);
            }
            // Nothing shows that the thread waits for input, or that parse holds anything back.
            assert_eq!(status["verdict"]["kind"], "none", "{}", status["verdict"]);
            assert!(super::text(&status).contains("90% of the time between its items"));
        }
    }
}

#[test]
fn a_wait_for_room_between_items_is_blocked() {
    let run = start();
    let parse = run.operator("parse");
    let link = run.link(&parse, &run.operator("store"));
    let status = rounds(&run, || {
        let worker = parse.enter();
        run.advance(millis(20));
        drop(worker);
        link.send(|| run.advance(millis(80)));
    });
    assert_near(&operator(&status, "parse")["blocked"], 0.8);
    assert_near(&status["links"][0]["blocked"], 0.8);
}

#[test]
fn a_thread_per_request_is_judged_by_its_own_life() {
    let run = start();
    let handle = run.operator("handle");
    let status = rounds(&run, || {
        let work = || {
            let _worker = handle.enter();
            run.advance(millis(10));
        };
        thread::scope(|scope| drop(scope.spawn(work)));
        run.advance(millis(90));
    });
    let row = operator(&status, "handle");
    assert!(
        row["perItem"] == false && row["shortLived"] == true,
        "{row}"
    );
}
