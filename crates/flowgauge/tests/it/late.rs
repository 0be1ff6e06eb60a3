//! Workers that report from a log, some time after the fact.

use std::time::Duration;

use flowgauge::{Activity, Credit, Lane, Run, Worker, testing::ManualRun};

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn two_workers_on_a_lane() -> (ManualRun, Lane, [Worker; 2]) {
    let run = ManualRun::start(Run::builder("late")).unwrap();
    let lane = run.lane();
    let workers = ["slow", "other"].map(|id| {
        let mut worker = run.operator(id).worker();
        worker.join(&lane);
        worker.set(Activity::STARVED);
        worker
    });
    (run, lane, workers)
}

#[test]
fn time_past_the_mark_is_unknown_until_it_is_reported() {
    let (run, lane, [mut slow, _other]) = two_workers_on_a_lane();
    run.advance(ms(1000));
    lane.known_until(lane.now());
    for _ in 0..9 {
        run.tick();
        run.advance(ms(1000));
    }
    let silent = &run.sample()["operators"][0];
    assert_eq!(silent["silentSeconds"], 9.0);
    assert_eq!(silent["idleSeconds"], 1.0);
    for figure in ["busy", "starved", "load", "threadLoad"] {
        assert!(silent[figure].is_null(), "{figure} is {}", silent[figure]);
    }

    run.advance(ms(1000));
    slow.worked(ms(5000), lane.now() - ms(2000));
    lane.known_until(lane.now());
    let heard = &run.sample()["operators"][0];
    assert!(heard["silentSeconds"].is_null());
    assert_eq!(heard["busySeconds"], 5.0);
    assert_eq!(heard["idleSeconds"], 6.0);
    assert_eq!(heard["steps"]["longestSeconds"], 5.0);
    for figure in ["busy", "load", "threadLoad"] {
        assert_eq!(heard[figure], 0.5, "{figure}");
    }
}

#[test]
fn a_lane_that_is_up_to_date_is_idle_and_not_silent() {
    let (run, lane, _workers) = two_workers_on_a_lane();
    lane.known_until(lane.now());
    lane.up_to_date();
    run.advance(ms(9000));
    let idle = &run.sample()["operators"][0];
    assert_eq!(idle["starved"], 1.0);
    assert!(idle["silentSeconds"].is_null());
}

#[test]
fn work_in_an_open_step_is_part_of_that_step() {
    let (run, lane, [mut worker, _other]) = two_workers_on_a_lane();
    worker.begin_step_at(lane.now());
    worker.set(Activity::STARVED);
    for _ in 0..2 {
        run.advance(ms(500));
        worker.worked(ms(100), lane.now());
    }
    worker.end_step_at(Activity::STARVED, lane.now());
    let steps = &run.sample()["operators"][0]["steps"];
    assert_eq!(steps["count"], 1);
    assert_eq!(steps["longestSeconds"], 0.2);
}

#[test]
fn work_amid_a_named_wait_is_not_charged_to_the_channel() {
    let run = ManualRun::start(Run::builder("late")).unwrap();
    let (source, target) = (run.operator("source"), run.operator("target"));
    let (sender, _receiver) = run.link(&source, &target).probes(Credit::messages(1));
    let mut worker = source.worker();
    worker.set(Activity::blocked_on(sender.id()));
    run.advance(ms(1000));
    worker.worked(ms(250), worker.now() - ms(500));
    let status = run.sample();
    assert_eq!(status["operators"][0]["busy"], 0.25);
    assert_eq!(status["operators"][0]["blocked"], 0.75);
    assert_eq!(status["links"][0]["blocked"], 0.75);
}
