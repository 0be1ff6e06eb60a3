//! The sizes of differential's arrangements.

use differential_dataflow::input::Input;
use differential_dataflow::trace::TraceReader;
use serde_json::Value;
use timely::progress::Antichain;

use crate::program::{Program, link_into, list, operator};

fn gauge<'a>(status: &'a Value, name: &str) -> &'a Value {
    let gauges = list(operator(status, "ArrangeBySelf"), "gauges");
    gauges
        .iter()
        .find(|gauge| gauge["name"] == name)
        .unwrap_or(&Value::Null)
}

#[test]
fn records_shares_and_pending_follow_the_arrangement() {
    let program = Program::start(2, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let (mut input, mut trace) = worker.dataflow::<u64, _, _>(|scope| {
            let (input, numbers) = scope.new_collection::<u64, isize>();
            let arranged = numbers.arrange_by_self();
            let trace = arranged.trace.clone();
            arranged.as_collection(|number, _| *number);
            (input, trace)
        });
        trace.set_physical_compaction(Antichain::new().borrow());
        let own = |numbers: std::ops::Range<u64>, worker: &timely::worker::Worker| {
            numbers.skip(worker.index()).step_by(2)
        };
        // Batches of like sizes, so that they merge.
        for round in 0..10 {
            own(round * 100..(round + 1) * 100, worker).for_each(|number| input.insert(number));
            input.advance_to(round + 1);
            input.flush();
            worker.step();
        }
        stage.idle_through(0, worker);

        // The batcher logs whole chunks, so these are many.
        let second_handle = trace.clone();
        own(1000..101_000, worker).for_each(|number| input.insert(number));
        input.flush();
        stage.idle_through(1, worker);

        drop((input, second_handle));
        stage.idle_through(2, worker);
        drop(trace);
        stage.idle_through(3, worker);
    });
    let value = |status: &Value, name| gauge(status, name)["value"].as_u64();
    let status = program.until(|status| value(status, "arranged records") == Some(1000));
    assert_eq!(
        (value(&status, "shares"), value(&status, "pending records")),
        (Some(1), Some(0))
    );
    let batches = link_into(&status, "AsCollection");
    assert_eq!(batches["unit"], "messages");
    assert!(
        batches["records"].is_null() && batches["messages"].as_u64() > Some(0),
        "{batches}"
    );
    assert!(list(operator(&status, "AsCollection"), "gauges").is_empty());

    program.go_to(1);
    let status = program.until(|status| {
        value(status, "shares") == Some(2) && value(status, "pending records") > Some(90_000)
    });
    assert!(value(&status, "pending records") <= Some(100_000));
    assert_eq!(value(&status, "arranged records"), Some(1000));

    // The trace outlives its dataflow.
    program.go_to(2);
    let status = program.until(|status| {
        operator(status, "ArrangeBySelf")["state"] == "completed"
            && value(status, "arranged records") == Some(101_000)
    });
    assert_eq!(value(&status, "pending records"), Some(0));

    program.go_to(3);
    program.until(|status| value(status, "arranged records").unwrap_or(0) == 0);
    assert_eq!(
        gauge(&program.report(), "arranged records")["peak"],
        101_000
    );
}

#[test]
fn an_imported_trace_waits_for_the_dataflow_that_makes_it() {
    let program = Program::start(2, |worker, computation, stage| {
        let _status = computation.attach(worker);
        let mut arrange = || {
            worker.dataflow::<u64, _, _>(|scope| {
                let (input, pairs) = scope.new_collection::<(u64, u64), isize>();
                (input, pairs.arrange_by_key().trace)
            })
        };
        let ((_left_input, mut left), (_right_input, mut right)) = (arrange(), arrange());
        worker.dataflow::<u64, _, _>(|scope| {
            let right = right.import_named(scope, "Right");
            let left = left.import_named(scope, "Left");
            right.join_core(left, |&key, _, _| Some(key));
        });
        stage.idle_through(0, worker);
    });
    let status = program.until(|status| {
        !link_into(status, "Left").is_null()
            && operator(status, "Left")["starved"].as_f64() > Some(0.9)
    });
    for (import, dataflow) in [("Left", "@0."), ("Right", "@1.")] {
        let source = link_into(&status, import)["source"].as_str().unwrap();
        assert!(
            source.starts_with("Arrange") && source.contains(dataflow),
            "{import} from {source}"
        );
        assert_eq!(operator(&status, import)["starvedOutside"], 0.0);
    }
    program.report();
}
