//! Why a computation is stuck, and that one which is idle is not.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use flowgauge_timely::{Attached, at};
use serde_json::Value;
use timely::dataflow::InputHandleVec;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::{Concat, Enter, Leave, Operator, Probe};
use timely::order::Product;
use timely::progress::Timestamp;

use crate::program::{Numbers, Program, Stage, list, operator, pass, verdict};

/// An operator that, on the workers which `holds` picks, keeps a capability until its input closes.
fn hold<'scope, T: Timestamp>(
    numbers: Numbers<'scope, T>,
    name: &str,
    time: T,
    holds: bool,
) -> Numbers<'scope, T> {
    numbers.unary_frontier(Pipeline, name, |first, _| {
        let mut kept = holds.then(|| first.delayed(&time));
        move |(input, frontier), output| {
            input.for_each(|time, data| output.session(&time).give_container(data));
            kept.take_if(|_| frontier.is_empty());
        }
    })
}

fn names(status: &Value, field: &str) -> Vec<String> {
    let name = |id: &Value| id.as_str().unwrap().split('@').next().unwrap().to_owned();
    list(&status["verdict"], field).iter().map(name).collect()
}

#[test]
fn an_input_that_one_worker_forgets_to_advance_is_named() {
    let program = Program::start(2, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = at(scope, "src/main.rs", 40, 0, || input.to_stream(scope));
            // It holds the same time as the cause, as an operator that waits for that time does.
            hold(numbers, "Waiting", 17, true).probe();
        });
        input.advance_to(if worker.index() == 1 { 17 } else { 18 });
        stage.idle_through(0, worker);
    });
    let status = program.until_verdict(
        "stalled",
        "The input at main.rs:40 on worker 1 holds the frontier at 17",
    );
    assert_eq!(names(&status, "operators"), ["Input"]);
    assert_eq!(names(&status, "victims"), ["Waiting", "Probe"]);
    program.report();
}

#[test]
fn only_a_capability_that_no_log_has_shown_is_named_with_a_doubt() {
    let holding_at = |time: u64| {
        Program::start(1, move |worker, computation, stage| {
            let _status = computation.attach(worker);
            let mut input = InputHandleVec::new();
            worker.dataflow::<u64, _, _>(|scope| {
                hold(input.to_stream(scope), "Holder", time, true).probe();
            });
            input.advance_to(18);
            stage.idle_through(0, worker);
        })
    };
    let [first, later] = [0, 17].map(holding_at);
    first.until_verdict("stalled", "at 0 (unless it is a hand-written `Operate`");
    later.until_verdict("stalled", "holds the frontier at 17, unchanged");
    first.report();
    later.report();
}

/// A holder in a loop's scope, on worker 1, while records go on passing through it.
fn holder_in_a_loop<Round: Timestamp + From<u8>>(set_up: fn(Attached) -> Attached) -> Program {
    Program::start(2, move |worker, computation, stage| {
        let _status = set_up(computation.attach(worker));
        let (mut input, holds) = (InputHandleVec::new(), worker.index() == 1);
        worker.dataflow::<u64, _, _>(|root| {
            let numbers = pass(input.to_stream(root), "Before", || {});
            let numbers = root.iterative::<Round, _, _>(|inner| {
                let time = Product::new(17, 3.into());
                at(inner, "rules.dl", 12, 0, || {
                    hold(numbers.enter(inner), "Holder", time, holds)
                })
                .leave(root)
            });
            hold(numbers, "Waiting", 17, true).probe();
        });
        while stage.is(0) {
            input.send(0);
            input.advance_to(input.time() + 10);
            while worker.activations().borrow().empty_for() == Some(Duration::ZERO) {
                worker.step();
            }
            worker.step_or_park(Some(Duration::from_millis(50)));
        }
    })
}

#[test]
fn a_planted_capability_holder_is_named_apart_from_its_victims() {
    let program = holder_in_a_loop::<u64>(|status| status);
    let status = program.until_verdict(
        "stalled",
        "Holder at rules.dl:12 on worker 1 holds the frontier at (17, 3)",
    );
    assert_eq!(names(&status, "operators"), ["Holder"]);
    assert_eq!(names(&status, "victims"), ["Waiting", "Probe"]);
    program.report();
}

#[test]
fn another_timestamp_type_takes_one_call_and_is_not_guessed_at_without_it() {
    let without = holder_in_a_loop::<u8>(|status| status);
    let with = holder_in_a_loop::<u8>(|status| status.inner_timestamp::<u64, Product<u64, u8>>());
    let status = with.until_verdict("stalled", "on worker 1 holds the frontier at (17, 3)");
    assert_eq!(names(&status, "operators"), ["Holder"]);
    without.until_verdict("stalled", "whose timestamp type is not followed");
    with.report();
    without.report();
}

#[test]
fn of_two_inputs_the_one_that_is_behind_is_named() {
    let program = Program::start(1, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let (mut ahead, mut behind) = (InputHandleVec::<u64, u64>::new(), InputHandleVec::new());
        worker.dataflow(|scope| {
            let first = ahead.to_stream(scope);
            first
                .concat(at(scope, "main.rs", 2, 0, || behind.to_stream(scope)))
                .probe();
        });
        ahead.advance_to(9);
        behind.advance_to(4);
        stage.idle_through(0, worker);
    });
    program.until_verdict(
        "stalled",
        "The input at main.rs:2 on worker 0 holds the frontier at 4",
    );
    program.report();
}

#[test]
fn an_idle_program_stays_idle() {
    let wakes = Arc::new(AtomicU32::new(0));
    let counted = Arc::clone(&wakes);
    let program = Program::start(2, move |worker, computation, stage| {
        let _status = computation.attach(worker);
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|scope| {
            drop(hold(input.to_stream(scope), "Delay", 1000, true).probe())
        });
        input.send(1);
        input.advance_to(5);
        while stage.is(0) {
            counted.fetch_add(1, Ordering::SeqCst);
            worker.step_or_park(None);
        }
    });
    let quiet_for = |seconds: f64| {
        move |status: &Value| operator(status, "Dataflow")["quietSeconds"].as_f64() > Some(seconds)
    };
    program.until_verdict("input-bound", "on every worker holds the frontier at 5");
    let (before, woken) = (program.until(quiet_for(1.0)), wakes.load(Ordering::SeqCst));
    let after = program.until(quiet_for(5.0));
    assert_eq!(
        after["verdict"]["kind"],
        "input-bound",
        "{}",
        verdict(&after)
    );
    assert_eq!(wakes.load(Ordering::SeqCst), woken);
    let (before, after) = (operator(&before, "Delay"), operator(&after, "Delay"));
    assert_eq!(after["steps"], before["steps"]);
    assert_eq!(after["starved"], 1.0);
    assert!(after["silentSeconds"].is_null());
    program.report();
}

/// Worker 1 is in an operator during stage 0, parked during stage 1, and in its own code during stage 2.
fn goes_silent(set_up: fn(Attached) -> Attached) -> Program {
    Program::start(2, move |worker, computation, stage| {
        let _status = set_up(computation.attach(worker));
        let (mut input, held): (_, Stage) = (InputHandleVec::new(), stage.clone());
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = input.to_stream(scope);
            at(scope, "bfs.rs", 16, 0, || {
                pass(numbers, "Reduce", move || held.block_through(0))
            })
            .probe();
        });
        if worker.index() == 1 {
            input.send(1);
        }
        input.advance_to(1);
        stage.idle_through(1, worker);
        if worker.index() == 1 {
            stage.block_through(2);
        }
        stage.idle_through(2, worker);
    })
}

#[test]
fn a_silent_worker_is_shown_with_its_age_and_its_time_counts_once_it_is_known() {
    let program = goes_silent(Attached::without_signal);
    let status = program.until_verdict("stalled", "has been silent for");
    assert!(
        verdict(&status).starts_with("Worker 1 "),
        "{}",
        verdict(&status)
    );
    let reduce = operator(&status, "Reduce");
    let silent = reduce["silentSeconds"].as_f64().unwrap();
    assert!(silent > 2.0);
    // Only worker 0 has a share.
    assert_eq!(list(reduce, "workerBusy").len(), 1);

    program.go_to(1);
    let status = program.until(|status| {
        status["verdict"]["kind"] != "stalled"
            && operator(status, "Reduce")["silentSeconds"].is_null()
    });
    assert!(operator(&status, "Reduce")["steps"]["longestSeconds"].as_f64() > Some(silent / 2.0));
    program.report();
}

#[cfg(target_os = "linux")]
#[test]
fn the_signal_names_the_operator_that_a_silent_worker_is_in_while_that_lasts() {
    let program = goes_silent(|status| status);
    let status = program.until_verdict("stalled", "Worker 1 has been in Reduce at bfs.rs:16 for");
    assert_eq!(names(&status, "operators"), ["Reduce"]);

    program.go_to(1);
    program.until(|status| !verdict(status).contains("has been in"));
    program.go_to(2);
    let status = program.until(|status| {
        verdict(status).contains("Worker 1 is outside its dataflows")
            && operator(status, "Reduce")["silentSeconds"].as_f64() > Some(4.0)
    });
    assert_ne!(status["verdict"]["kind"], "stalled", "{}", verdict(&status));
    program.report();
}

#[cfg(target_os = "linux")]
#[test]
fn a_silent_worker_that_computes_is_in_a_long_call_and_not_stalled() {
    let program = Program::start(1, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let (mut input, computing): (_, Stage) = (InputHandleVec::new(), stage.clone());
        worker.dataflow::<u64, _, _>(|scope| {
            let compute = move || {
                while computing.is(0) {
                    std::hint::spin_loop();
                }
            };
            pass(input.to_stream(scope), "Reduce", compute).probe();
        });
        input.send(1);
        input.advance_to(1);
        stage.idle_through(0, worker);
    });
    let status = program.until(|status| {
        operator(status, "Reduce")["silentSeconds"].as_f64() > Some(4.0)
            && status["verdict"]["kind"] != "stalled"
    });
    assert!(operator(&status, "Reduce")["threadCpu"].as_f64() > Some(0.0));
    assert_eq!(
        names(&status, "operators"),
        ["Reduce"],
        "{}",
        verdict(&status)
    );
    program.report();
}
