//! Tasks that come and go so often that each takes over the whole worker of an earlier one.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::task::Poll;

use flowgauge_proto::{Activity, State, TimingKind};

use super::*;
use crate::{Size, current};

/// After this many tasks, the operator has a spare worker.
const MANY: u64 = 40;

fn serve_many(operator: &Operator) {
    (0..MANY).for_each(|_| finish(operator, async {}));
}

#[test]
fn every_task_counts_also_where_threads_make_and_end_each_others() {
    let (run, [operator, ..]) = start();
    let request = || async { current::output(0, Size::RECORD) }.in_operator(&operator);
    let (sender, receiver) = mpsc::sync_channel(4);
    std::thread::scope(|scope| {
        scope.spawn(move || (0..2000).for_each(|_| sender.send(request()).unwrap()));
        scope.spawn(|| {
            receiver
                .into_iter()
                .for_each(|task| poll(&mut (Box::pin(task) as _)))
        });
        (0..2000).for_each(|_| poll(&mut (Box::pin(request()) as _)));
    });
    let sample = sample(&run);
    let rows = || sample.workers.iter();
    assert!(rows().all(|row| row.state() == State::Completed));
    let starts = rows().map(|row| row.starts).sum::<u64>();
    let records = rows().flat_map(|row| &row.outputs).map(|port| port.records);
    let steps = &sample.operators[0].steps.as_ref().unwrap().counts;
    assert_eq!([starts, records.sum(), steps.iter().sum()], [4000; 3]);
    let lives = sample
        .timings
        .iter()
        .find(|row| row.kind() == TimingKind::Life);
    assert_eq!(lives.unwrap().ended.as_ref().unwrap().count, 4000);
}

#[test]
fn a_sample_stands_for_very_many_lives_and_the_longest_is_in_it() {
    let (run, [operator, ..]) = start();
    let serve = |tasks: u64, millis: &dyn Fn(u64) -> u64| {
        for task in 0..tasks {
            finish(&operator, async { pass(&run, millis(task)) });
        }
        let timings = sample(&run).timings;
        let lives = timings.iter().find(|row| row.kind() == TimingKind::Life);
        lives.unwrap().ended.clone().unwrap()
    };
    let mostly_short = |task| if task % 4 == 0 { 9 } else { 1 };
    assert_eq!(serve(20_000, &mostly_short).count, 20_000);
    let lives = serve(20_000, &mostly_short);
    let (timed, stood_for) = (lives.count, lives.weights.iter().sum::<u64>());
    assert!((24_500..25_500).contains(&timed), "{timed}");
    assert!((39_000..41_000).contains(&stood_for), "{stood_for}");
    // Each is the longest so far.
    assert_eq!(serve(20, &|task| 100 + task).count, timed + 20);
    assert_eq!(serve(20, &|_| 1).count, timed + 40);
    run.complete();
    let report: serde_json::Value = serde_json::from_str(&run.status_json().unwrap()).unwrap();
    let lives = &report["operators"][0]["recordTime"];
    let mean = lives["meanSeconds"].as_f64().unwrap();
    assert_eq!(lives["longestSeconds"], 0.119);
    assert!((0.00295..0.00315).contains(&mean), "{mean}");
}

#[test]
fn a_spare_worker_shows_a_hang_in_its_first_poll_and_tasks_that_pile_up() {
    let (run, [operator, ..]) = start();
    serve_many(&operator);
    finish(&operator, async {
        pass(&run, 3000);
        let row = &sample(&run).workers[0];
        assert_eq!(
            (row.state(), row.step_nanos),
            (State::Running, Some(3000 * MILLI))
        );
    });
    let _stuck = [(); 3].map(|()| spawn(&operator, pending()));
    pass(&run, 10);
    let waits = sample(&run)
        .workers
        .into_iter()
        .map(|row| (row.activity(), row.activity_nanos));
    assert!(waits.eq([(Activity::Awaiting, 10 * MILLI); 3]));
}

#[test]
fn a_task_inherits_neither_the_end_nor_the_wakes_of_the_one_before() {
    let (run, [operator, ..]) = start();
    let state = || sample(&run).workers[0].state();
    serve_many(&operator);
    let panics = || finish(&operator, async { std::panic::resume_unwind(Box::new(())) });
    assert!(catch_unwind(AssertUnwindSafe(panics)).is_err());
    assert_eq!(state(), State::Failed);
    drop(async {}.in_operator(&operator));
    assert_eq!(state(), State::Killed);

    let kept = Cell::new(None);
    let keep_waker = || {
        poll_fn(|context| {
            kept.set(Some(context.waker().clone()));
            Poll::Pending
        })
    };
    finish(&operator, keep_waker());
    let old_waker = kept.take().unwrap();
    let _next = spawn(&operator, keep_waker());
    old_waker.wake();
    assert_eq!(sample(&run).workers[0].activity(), Activity::Awaiting);
    kept.take().unwrap().wake();
    let sample = sample(&run);
    assert_eq!(sample.workers[0].activity(), Activity::Runnable);
    assert_eq!((sample.workers.len(), sample.operators[0].failures), (1, 1));
}

#[test]
fn a_worker_gets_its_index_also_if_a_spare_has_it() {
    let (run, [operator, ..]) = start();
    let three_spares = || {
        for _ in 0..MANY {
            drop([(); 3].map(|()| async {}.in_operator(&operator)));
        }
    };
    let live = || {
        Vec::from_iter(
            sample(&run)
                .workers
                .iter()
                .map(|row| row.state() == State::Running),
        )
    };
    for _ in 0..2 {
        three_spares();
        let _lowest = operator.worker();
        assert_eq!(live(), [true, false, false]);
    }
    three_spares();
    let _named = operator.worker_at(1);
    assert_eq!(live(), [false, true, false]);
}

#[test]
fn a_worker_that_is_made_for_each_item_keeps_nothing_of_the_one_before() {
    let (run, [operator, ..]) = start();
    (0..MANY).for_each(|_| operator.worker().kill());
    operator.worker().join(&run.lane());
    operator.worker().kill();
    drop(operator.enter());
    let rows = sample(&run).workers;
    let rows = rows.iter().map(|row| (row.starts, row.state(), row.lane));
    assert!(rows.eq([(MANY + 3, State::Completed, None)]));
}

#[test]
fn no_spare_outlives_its_operator_or_its_run() {
    let (run, [ends, lasts, third]) = start();
    let holders = |operator: &Operator| Arc::strong_count(&operator.core);
    sample(&run);
    let before = holders(&ends);
    serve_many(&ends);
    assert!(holders(&ends) > before, "there is a spare");
    ends.complete();
    serve_many(&ends);
    assert!(holders(&ends) <= before);

    serve_many(&lasts);
    let (late, core) = (spawn(&lasts, pending()), Arc::downgrade(&lasts.run));
    serve_many(&lasts);
    drop((run, late, ends, lasts, third));
    assert_eq!(core.strong_count(), 0);
}
