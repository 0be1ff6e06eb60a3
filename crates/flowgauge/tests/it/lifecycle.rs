//! How workers, operators and runs begin and end.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Credit, OperatorSpec, Run, Size};
use serde_json::Value;

use crate::manual::{check, millis, pair, second, seconds, start};

#[test]
fn a_run_shorter_than_one_tick_has_exact_totals() {
    let run = Run::builder("short")
        .serve(false)
        .record(false)
        .interval(seconds(60))
        .end_timeout(seconds(60))
        .label("team", "data")
        .start()
        .unwrap();
    let (up, down) = (run.operator("up"), run.operator("down"));
    let (sender, receiver) = run.link(&up, &down).credit_channel(64);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            let (sender, up) = (sender.clone(), &up);
            scope.spawn(move || {
                let _worker = up.enter();
                (0..250).for_each(|number| sender.send(number, Size::new(2, 16)).unwrap());
            });
        }
        drop(sender);
        let _worker = down.enter();
        assert_eq!(receiver.count(), 1000);
    });
    run.finish();
    let report: Value = serde_json::from_str(&run.status_json().unwrap()).unwrap();
    check!(report["run"], { "id": run.id(), "name": "short", "state": "completed", "labels": { "team": "data" } });
    check!(report["operators"], [{ "recordsOut": 2000, "bytesOut": 16_000 }, { "recordsIn": 2000, "state": "completed" }]);
}

#[test]
fn operators_are_described_and_can_appear_and_retire_during_a_run() {
    let run = start();
    check!(second(&run)["operators"], []);
    let spec = OperatorSpec::new("keep").name("Keep").kind("filter");
    let (keep, line) = (run.operator(spec.parallelizable(false)), line!());
    let sql = run.operator(OperatorSpec::new("sql").location("query.sql", 7, 0));
    check!(second(&run)["operators"], [
        { "name": "Keep", "kind": "filter", "parallelizable": false, "state": "ready", "location": { "file": file!(), "line": line } },
        { "location": { "file": "query.sql", "line": 7, "column": null } },
    ]);
    let mut worker = keep.worker();
    worker.input(0, Size::records(3));
    sql.pause();
    check!(second(&run)["operators"], [{ "state": "running" }, { "state": "paused" }]);
    drop(worker);
    keep.kill();
    keep.resume();
    sql.complete();
    check!(second(&run)["operators"], [{ "state": "killed", "recordsIn": 3 }, { "state": "completed" }]);
    let _worker = run.operator("keep").worker();
    check!(second(&run)["operators"], [{ "name": "Keep", "state": "running", "recordsIn": 3 }, {}]);
}

#[test]
fn workers_that_leave_take_their_pressure_and_leave_their_totals() {
    let (run, up, down) = pair();
    let (sender, _receiver) = run.link(&up, &down).probes(Credit::messages(1));
    let mut workers: Vec<_> = (0..4).map(|_| up.worker()).collect();
    for (index, worker) in workers.iter_mut().enumerate() {
        worker.output(0, Size::records(10));
        worker.set(if index < 2 {
            Activity::DATA
        } else {
            Activity::blocked_on(sender.id())
        });
    }
    check!(second(&run)["links"], [{ "blocked": 0.5, "overloaded": true }]);
    workers.truncate(2);
    let status = second(&run);
    check!(status["operators"][0], { "workers": 2, "busy": 1, "blocked": 0, "recordsOut": 40 });
    check!(status["links"], [{ "blocked": 0, "overloaded": false }]);
}

#[test]
fn workers_and_channels_that_come_and_go_reuse_their_rows() {
    let (run, up, down) = pair();
    for _ in 0..10_000 {
        up.worker().output(0, Size::RECORD);
        run.link(&up, &down)
            .probes(Credit::messages(1))
            .0
            .sent(Size::RECORD);
        run.advance(millis(1));
    }
    run.finish();
    let report = run.sample();
    check!(report["operators"][0], { "workers": 1, "recordsOut": 10_000 });
    check!(report["links"], [{ "channels": 1, "messages": 10_000, "discarded": 10_000 }]);
}

#[test]
fn a_worker_takes_the_lowest_free_index() {
    let (run, up, _) = pair();
    let mut workers = vec![
        up.worker_at(1),
        up.worker(),
        up.worker_at(u32::MAX),
        up.worker(),
    ];
    drop(workers.remove(0));
    workers.push(up.worker());
    second(&run);
    let rows = run.snapshot().unwrap().workers("up").unwrap();
    assert!(rows.iter().map(|row| row.index).eq([0, 1, 2, u32::MAX]));
}

#[test]
fn the_first_end_holds_and_freezes_the_run() {
    let (run, up, _) = pair();
    let mut worker = up.worker();
    run.pause();
    check!(second(&run)["run"], { "state": "paused" });
    run.resume();
    check!(second(&run)["run"], { "state": "running" });
    run.complete();
    let report = run.sample();
    run.resume();
    run.kill();
    worker.output(0, Size::RECORD);
    assert_eq!(second(&run), report);
    check!(report["run"], { "state": "completed", "elapsedSeconds": 2 });
}

#[test]
fn a_panic_fails_its_own_run_and_not_the_next_on_that_thread() {
    let (first, up, _) = pair();
    let work = AssertUnwindSafe(|| {
        let _worker = up.enter();
        first.advance(seconds(1));
        std::panic::resume_unwind(Box::new(()));
    });
    assert!(catch_unwind(work).is_err());
    first.finish();
    let report = first.sample();
    check!(report["run"], { "state": "failed", "error": "worker 0 of up panicked" });
    check!(report["operators"][0], { "state": "failed", "failures": 1, "busySeconds": 1 });

    let (next, up, _) = pair();
    let worker = up.enter();
    flowgauge::current::input(0, Size::RECORD);
    check!(next.sample()["operators"][0], { "busySeconds": 0, "failures": 0, "recordsIn": 1 });
    drop(worker);
    next.finish();
    check!(next.sample()["run"], { "state": "completed", "error": null });
    assert_eq!(second(&first), report);
}

#[test]
fn a_worker_fails_if_its_last_step_panicked_and_an_engine_may_still_complete() {
    let (run, up, down) = pair();
    let mut workers = [up.worker(), down.worker()];
    for worker in &mut workers {
        let step = AssertUnwindSafe(|| {
            let _step = worker.step();
            std::panic::resume_unwind(Box::new(()));
        });
        assert!(catch_unwind(step).is_err());
    }
    drop(workers[1].step());
    drop(workers);
    run.complete();
    check!(run.sample(), { "run": { "state": "completed" }, "operators": [{ "failures": 1 }, { "failures": 0 }] });
}

#[test]
fn a_run_says_why_it_failed() {
    let (run, up, _) = pair();
    let _hung = up.worker();
    run.fail("out of disk");
    check!(run.sample()["run"], { "state": "failed", "error": "out of disk" });

    let (run, up, _) = pair();
    up.worker_at(3).enter().fail();
    run.finish();
    check!(run.sample()["run"], { "state": "failed", "error": "worker 3 of up failed" });
}

#[test]
fn a_result_ends_the_run_and_comes_back() {
    let run = start();
    assert_eq!(run.finish_with(Err::<(), _>("no input")), Err("no input"));
    check!(run.sample()["run"], { "state": "failed", "error": "no input" });

    let run = start();
    assert_eq!(run.finish_with(Ok::<_, &str>(7)), Ok(7));
    check!(run.sample()["run"], { "state": "completed", "error": null });
}

#[test]
fn a_wrong_setting_is_an_error_that_names_it() {
    let error = |builder| ManualRun::start(builder).unwrap_err().to_string();
    assert_eq!(
        error(Run::builder("x").interval(millis(9))),
        "interval: 9ms is out of range: it must be from 10ms to 60s"
    );
    assert!(error(Run::builder("x").interval(seconds(61))).contains("61s"));
    assert!(error(Run::builder("x").window(millis(0))).starts_with("window"));
    let labelled = (0..65).fold(Run::builder("x"), |builder, label| {
        builder.label(&label.to_string(), "")
    });
    assert!(error(labelled).contains("65 labels"));
}

#[test]
fn going_past_a_limit_warns_and_the_engine_goes_on() {
    let run = start();
    let deepest = (1..300).fold(run.scope("0", ""), |scope, depth| {
        scope.scope(&depth.to_string(), "")
    });
    let long = "é".repeat(5000);
    let (up, down) = (
        deepest.operator(format!("{long}a")),
        deepest.operator(format!("{long}b")),
    );
    let (sender, receiver) = run.link(&up, &down).credit_channel(8);
    sender.send(1, Size::bytes(1)).unwrap();
    assert_eq!(receiver.recv(), Ok(1));
    let status = second(&run);
    check!(status["operators"], [{ "scope": "255", "recordsOut": 1 }, { "scope": "255", "recordsIn": 1 }]);
    assert!(status["operators"][0]["id"].as_str().unwrap().len() <= 1024);
    assert!(status["warnings"][0].as_str().unwrap().contains("256 deep"));
}

#[test]
fn a_killed_runs_report_keeps_the_wait_and_the_step_that_were_open() {
    let run = ManualRun::start(Run::builder("hang")).unwrap();
    let (read, score) = (run.operator("read"), run.operator("score"));
    let (sender, _receiver) = run.link(&read, &score).probes(Credit::messages(1));
    let (mut reader, mut scorer) = (read.worker(), score.worker());
    reader.set(Activity::blocked_on(sender.id()));
    let _step = scorer.step();
    run.advance(seconds(5));
    run.kill();
    let report = run.sample();
    assert_eq!(report["run"]["state"], "killed");
    assert_eq!(report["links"][0]["longestBlockedSeconds"], 5.0);
    assert_eq!(
        report["operators"][0]["blockedWaits"]["longestSeconds"],
        5.0
    );
    assert_eq!(report["operators"][1]["steps"]["longestSeconds"], 5.0);
}
