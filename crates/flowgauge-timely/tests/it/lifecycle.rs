//! Dataflows that come and go, and runs that begin and end.

use std::process::Command;

use serde_json::json;
use timely::dataflow::InputHandleVec;
use timely::dataflow::operators::Probe;
use timely::worker::Worker;

use crate::program::{Program, list, operator, pass, report_of};

#[test]
fn dataflows_end_one_by_one_and_keep_their_totals() {
    let program = Program::start(2, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let [closed, dropped, mut kept] = ["Closed", "Dropped", "Kept"].map(|name| {
            let mut input = InputHandleVec::new();
            worker.dataflow::<u64, _, _>(|scope| drop(pass(input.to_stream(scope), name, || {})));
            input.send(1);
            input.advance_to(1);
            input
        });
        stage.idle_through(0, worker);
        worker.drop_dataflow(1);
        drop((closed, dropped));
        kept.send(2);
        kept.advance_to(2);
        stage.idle_through(1, worker);
    });
    let shows = |wanted: [(&'static str, &'static str, u64); 3]| {
        program.until(|status| {
            wanted.iter().all(|&(name, state, records)| {
                operator(status, name)["state"] == state
                    && operator(status, name)["recordsIn"] == records
            })
        })
    };
    shows([
        ("Closed", "running", 2),
        ("Dropped", "running", 2),
        ("Kept", "running", 2),
    ]);
    program.go_to(1);
    shows([
        ("Closed", "completed", 2),
        ("Dropped", "completed", 2),
        ("Kept", "running", 4),
    ]);
    program.report();
}

#[test]
fn endless_dataflows_of_one_shape_share_rows_and_lose_no_count() {
    let program = Program::start(1, |worker, computation, _| {
        // Without the allocator's backtraces, which would take most of the time.
        drop(computation.attach(worker));
        for _ in 0..120 {
            let mut input = InputHandleVec::new();
            worker.dataflow::<u64, _, _>(|scope| {
                let numbers = (0..97).fold(input.to_stream(scope), |numbers, _| {
                    pass(numbers, "Pass", || {})
                });
                pass(numbers, "Last", || {});
            });
            input.send(1);
            drop(input);
            while worker.step() {}
        }
    });
    let report = program.report();
    assert_eq!(list(&report, "operators").len(), 10_000);
    let last = list(&report, "operators")
        .iter()
        .filter(|operator| operator["name"] == "Last");
    assert_eq!(
        last.map(|operator| operator["recordsIn"].as_u64().unwrap())
            .sum::<u64>(),
        120
    );
}

/// Uses up the operators that get ids of their own.
fn use_up_ids(worker: &mut Worker) {
    for _ in 0..100 {
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = InputHandleVec::new().to_stream(scope);
            (0..98).fold(numbers, |numbers, _| pass(numbers, "Pass", || {}));
        });
        while worker.step() {}
    }
}

fn standing(worker: &mut Worker, work: fn()) -> InputHandleVec<u64, u64> {
    let mut input = InputHandleVec::new();
    worker.dataflow(|scope| drop(pass(input.to_stream(scope), "Standing", work)));
    input.send(1);
    input
}

#[test]
fn live_dataflows_that_share_rows_are_one_worker_on_each_thread() {
    let program = Program::start(2, |worker, computation, stage| {
        drop(computation.attach(worker));
        use_up_ids(worker);
        let mut inputs = [(); 5].map(|()| standing(worker, || {}));
        inputs.iter_mut().for_each(|input| input.advance_to(1));
        stage.idle_through(0, worker);
        let [.., mut last] = inputs;
        (0..4).for_each(|older| worker.drop_dataflow(100 + older));
        last.send(2);
        last.advance_to(2);
        stage.idle_through(1, worker);
    });
    for (stage, records) in [(0, 10), (1, 12)] {
        program.go_to(stage);
        let status = program.until(|status| operator(status, "Standing")["recordsIn"] == records);
        let row = operator(&status, "Standing");
        assert_eq!(json!([row["state"], row["workers"]]), json!(["running", 2]));
    }
    assert_eq!(
        operator(&program.report(), "Standing")["state"],
        "completed"
    );
}

#[test]
fn a_panic_fails_a_row_that_other_dataflows_share() {
    let program = Program::start(1, |worker, computation, _| {
        drop(computation.attach(worker));
        use_up_ids(worker);
        let mut inputs = [|| {}, || panic!("planted"), || {}].map(|work| standing(worker, work));
        inputs.iter_mut().for_each(|input| input.advance_to(1));
        worker.step();
    });
    assert_eq!(operator(&program.report(), "Standing")["state"], "failed");
}

#[test]
fn a_dataflow_built_in_the_middle_of_another_is_kept_apart() {
    let report = report_of(1, |worker| {
        let (mut outer, mut inner, mut same_worker) =
            (InputHandleVec::new(), InputHandleVec::new(), worker.clone());
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = outer.to_stream(scope);
            same_worker
                .dataflow::<u64, _, _>(|scope| drop(pass(inner.to_stream(scope), "Inner", || {})));
            pass(numbers, "Outer", || {});
        });
        (0..3).for_each(|number| outer.send(number));
        inner.send(0);
    });
    assert_eq!(operator(&report, "Outer")["recordsIn"], 3);
    assert_eq!(operator(&report, "Inner")["recordsIn"], 1);
}

#[test]
fn a_panic_fails_its_operator_and_the_run() {
    let report = report_of(1, |worker| {
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|scope| {
            drop(pass(input.to_stream(scope), "Faulty", || panic!("planted")).probe())
        });
        input.send(1);
    });
    assert_eq!(report["run"]["error"], "worker 0 of Faulty@0.2 panicked");
    assert_eq!(operator(&report, "Faulty")["state"], "failed");
    assert_eq!(operator(&report, "Probe")["state"], "killed");
}

/// It runs in a process of its own, since `attach` takes its settings from the environment.
#[test]
fn one_line_per_worker_makes_one_run_that_ends_with_the_last_worker() {
    const CHILD: &str = "TIMELY_TEST_CHILD";
    if std::env::var_os(CHILD).is_none() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["one_line_per_worker", "--nocapture"])
            .env(CHILD, "1");
        let output = child
            .env("FLOWGAUGE_STORE", "off")
            .env("FLOWGAUGE_LISTEN", "127.0.0.1:0")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
        assert_eq!(
            said.matches("workflow status at http://127.0.0.1:").count(),
            2,
            "{said}"
        );
        return;
    }
    let run_ids = || {
        let workers = timely::execute(timely::Config::process(3), |worker| {
            let status = flowgauge_timely::attach(worker);
            worker.dataflow::<u64, _, _>(|scope| {
                drop(pass(InputHandleVec::new().to_stream(scope), "Pass", || {}))
            });
            status.run().unwrap().id().to_owned()
        });
        let mut ids: Vec<_> = workers
            .unwrap()
            .join()
            .into_iter()
            .map(Result::unwrap)
            .collect();
        ids.dedup();
        ids
    };
    let (first, second) = (run_ids(), run_ids());
    assert_eq!((first.len(), second.len()), (1, 1));
    assert_ne!(first, second);
}
