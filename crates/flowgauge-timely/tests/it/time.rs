//! Where the time goes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use flowgauge_status::{Change, forecast};
use flowgauge_timely::here;
use serde_json::Value;
use timely::dataflow::operators::{Enter, Exchange, Leave, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};
use timely::logging::{StartStop, TimelyEvent};
use timely::worker::Worker;

use crate::program::{Program, list, operator, pass, verdict};

const SLOW_LINE: u32 = line!() + 12;

/// Runs rounds through a slow operator two scopes deep. `route` picks the worker for each record.
fn run_nested(worker: &mut Worker, route: fn(&u64) -> u64, mut go_on: impl FnMut(u64) -> bool) {
    let (mut input, probe) = (InputHandleVec::new(), ProbeHandle::new());
    let nap = || sleep(Duration::from_millis(20));
    worker.dataflow::<u64, _, _>(|root| {
        let numbers = pass(input.to_stream(root).exchange(route), "Before", || {});
        let numbers = root.region_named("Outer", |outer| {
            let numbers = pass(numbers.enter(outer), "Beside", || {});
            let numbers = outer.region_named("Inner", |inner| {
                let numbers = numbers.enter(inner);
                here(inner, || pass(numbers, "Slow", nap)).leave(outer)
            });
            numbers.leave(root)
        });
        pass(numbers, "After", || {}).probe_with(&probe);
    });
    while go_on(*input.time()) {
        input.send(worker.index() as u64);
        input.advance_to(input.time() + 1);
        worker.step_or_park_while(None, || probe.less_than(input.time()));
    }
}

fn nested(workers: usize, route: fn(&u64) -> u64) -> Program {
    Program::start(workers, move |worker, computation, stage| {
        let _status = computation.attach(worker);
        run_nested(worker, route, |_| stage.is(0));
    })
}

#[test]
fn a_slow_operator_in_nested_scopes_is_named_with_its_line() {
    let program = nested(2, |&number| number);
    let status = program.until_verdict("bottleneck", &format!("time.rs:{SLOW_LINE}"));
    let slow = operator(&status, "Slow");
    assert_eq!(
        list(&status["verdict"], "operators"),
        [slow["id"].clone()],
        "{}",
        verdict(&status)
    );
    assert_eq!(
        (&slow["id"], &slow["scope"]),
        (&"Slow@0.4.2.1".into(), &"Inner@0.4.2".into())
    );

    let report = program.report();
    assert_eq!(report["lines"][0]["line"], SLOW_LINE);
    assert_eq!(
        report["lines"][0]["busySeconds"],
        operator(&report, "Slow")["busySeconds"]
    );
    // An operator that waits for the thread that it shares is not idle by any fault of its own.
    assert!(
        list(&report, "hints")
            .iter()
            .all(|hint| hint["rule"] != "IDLE_HEAVY"),
        "{}",
        report["hints"]
    );
}

#[test]
fn a_forecast_is_for_the_whole_computation() {
    let speedup = |status: &Value, name| {
        let change = Change::default().workers(operator(status, name)["id"].as_str()?, 4);
        let status = serde_json::from_value(status.clone()).ok()?;
        Some(forecast(&status, &change).ok()?.speedup)
    };
    let program = nested(2, |&number| number);
    let status = program.until(|status| {
        status["suggestions"][0]["kind"] == "BUMP_WORKERS"
            && speedup(status, "Slow").is_some_and(|speedup| (1.8..2.2).contains(&speedup))
    });
    // timely has no workers for one operator alone, so it does not matter which one is named.
    assert_eq!(speedup(&status, "Before"), speedup(&status, "Slow"));
    program.report();
}

#[test]
fn all_records_on_one_worker_are_skew() {
    let program = nested(3, |_| 0);
    let status = program.until_verdict("skew", "Slow");
    assert_eq!(
        list(&status["verdict"], "operators"),
        [operator(&status, "Slow")["id"].clone()]
    );
    assert_eq!(operator(&status, "Slow")["workerBusy"][1], 0.0);
    program.report();
}

#[test]
fn self_times_add_up_to_the_time_that_timely_spent_in_their_scope() {
    let inclusive = Arc::<Mutex<HashMap<String, (Duration, u64)>>>::default();
    let sums = Arc::clone(&inclusive);
    let program = Program::start(2, move |worker, computation, _| {
        let (sums, mut names, mut starts) = (Arc::clone(&sums), HashMap::new(), HashMap::new());
        let _status = computation.attach(worker).tee(move |_, events| {
            for (at, event) in events.iter().flatten() {
                match event {
                    TimelyEvent::Operates(operator) => {
                        drop(names.insert(operator.id, operator.name.clone()))
                    }
                    TimelyEvent::Schedule(call) if call.start_stop == StartStop::Start => {
                        starts.insert(call.id, *at);
                    }
                    TimelyEvent::Schedule(call) => {
                        let mut sums = sums.lock().unwrap();
                        let (time, calls) = sums.entry(names[&call.id].clone()).or_default();
                        (*time, *calls) = (*time + (*at - starts[&call.id]), *calls + 1);
                    }
                    _ => {}
                }
            }
        });
        // The log also arrives in the middle of calls, as it does when an operator sends much.
        let logger = worker.logging().unwrap();
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|root| {
            let numbers = root.region_named("Flushing", |region| {
                pass(input.to_stream(root).enter(region), "Flushes", move || {
                    logger.flush()
                })
                .leave(root)
            });
            numbers.probe();
        });
        input.send(1);
        drop(input);
        run_nested(worker, |&number| number, |round| round < 10);
    });
    let (report, inclusive) = (program.report(), inclusive.lock().unwrap());

    let mut totals = HashMap::<&str, f64>::new();
    for scope in list(&report, "scopes") {
        *totals.entry(scope["name"].as_str().unwrap()).or_default() +=
            scope["inclusiveSeconds"].as_f64().unwrap();
    }
    for name in ["Slow", "Flushes"] {
        totals.insert(
            name,
            operator(&report, name)["busySeconds"].as_f64().unwrap(),
        );
    }
    assert_eq!(totals.len(), 6);
    for (name, seconds) in totals {
        assert!(
            (seconds - inclusive[name].0.as_secs_f64()).abs() < 1e-8,
            "{name}: {seconds} against {:?}",
            inclusive[name]
        );
    }
    for name in ["Slow", "Inner", "Flushes", "Flushing"] {
        assert_eq!(
            operator(&report, name)["steps"]["count"],
            inclusive[name].1,
            "{name}"
        );
    }
}

#[test]
fn workers_that_wait_for_each_other_are_not_waiting_for_input() {
    // Each round's records go to another worker, which the rest then wait for.
    let program = Program::start(3, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let (mut input, probe) = (InputHandleVec::new(), ProbeHandle::new());
        worker.dataflow::<u64, _, _>(|root| {
            let numbers = input.to_stream(root).exchange(|&round| round);
            pass(numbers, "Slow", || sleep(Duration::from_millis(10))).probe_with(&probe);
        });
        while stage.is(1) {
            if worker.index() == 0 && !stage.is(0) {
                sleep(Duration::from_millis(60));
            }
            input.send(*input.time());
            input.advance_to(input.time() + 1);
            worker.step_or_park_while(None, || probe.less_than(input.time()));
        }
    });
    let status = program.until_verdict("bottleneck", "wait for each other");
    assert_eq!(
        list(&status["verdict"], "operators"),
        [operator(&status, "Slow")["id"].clone()]
    );
    program.go_to(1);
    program.until_verdict("input-bound", "");
    program.report();
}

#[test]
fn a_closed_loop_that_never_waits_is_a_full_worker() {
    let program = Program::start(1, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let (mut input, probe) = (InputHandleVec::<u64, u64>::new(), ProbeHandle::new());
        worker.dataflow::<u64, _, _>(|root| drop(input.to_stream(root).probe_with(&probe)));
        while stage.is(0) {
            input.advance_to(input.time() + 1);
            worker.step_while(|| probe.less_than(input.time()));
        }
    });
    let status = program.until_verdict("bottleneck", "");
    assert_eq!(
        list(&status["verdict"], "operators"),
        [operator(&status, "Dataflow")["id"].clone()]
    );
    program.report();
}
