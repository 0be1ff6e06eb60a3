//! Source lines, by label and by allocator.

use flowgauge_timely::{at, here};
use serde_json::{Value, json};
use timely::dataflow::InputHandleVec;
use timely::dataflow::operators::{Exchange, Probe};

use crate::program::{Numbers, Program, list, operator, pass, report_of};

fn line_of(report: &Value, name: &str) -> u32 {
    let location = &operator(report, name)["location"];
    assert!(
        location["file"]
            .as_str()
            .is_some_and(|file| file.ends_with("lines.rs")),
        "{name} is at {location}"
    );
    location["line"].as_u64().unwrap() as u32
}

#[test]
fn the_innermost_label_counts_and_a_line_sums_its_operators() {
    #[track_caller]
    fn library(numbers: Numbers<'_>) -> Numbers<'_> {
        here(numbers.scope(), || pass(numbers, "Library", || {}))
    }

    let line = line!();
    let report = report_of(2, |worker| {
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = library(InputHandleVec::new().to_stream(scope));
            at(scope, "rules.dl", 7, 3, || {
                let numbers = pass(numbers, "First", || {});
                let numbers = at(scope, "other.dl", 0, 0, || pass(numbers, "Nested", || {}));
                pass(numbers, "Last", || {})
            });
        });
    });
    assert_eq!(line_of(&report, "Library"), line + 3);
    let rule = json!({"file": "rules.dl", "line": 7, "column": 3});
    assert_eq!(operator(&report, "First")["location"], rule);
    assert_eq!(operator(&report, "Last")["location"], rule);
    assert_eq!(operator(&report, "Nested")["location"]["file"], "other.dl");

    let row = list(&report, "lines")
        .iter()
        .find(|row| row["file"] == "rules.dl")
        .unwrap();
    let seconds = |row: &Value| row["busySeconds"].as_f64().unwrap();
    assert_eq!(row["operators"], 2);
    assert!(
        (seconds(row) - seconds(operator(&report, "First")) - seconds(operator(&report, "Last")))
            .abs()
            < 1e-9
    );
}

/// The allocator reads the debug information that the tests were built with, if there is any.
#[test]
fn the_allocator_finds_lines_with_no_edits_or_says_why_not() {
    let line = line!();
    let report = report_of(2, |worker| {
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers: Numbers<'_> = InputHandleVec::new().to_stream(scope);
            let numbers = numbers.exchange(|&number| number);
            numbers.probe();
        });
    });
    if std::backtrace::Backtrace::force_capture()
        .to_string()
        .contains("lines.rs:")
    {
        let lines =
            ["Dataflow", "Input", "Exchange", "Probe"].map(|name| line_of(&report, name) - line);
        assert_eq!(lines, [2, 3, 4, 5]);
        assert_eq!(report["warnings"], json!([]));
    } else {
        assert!(operator(&report, "Exchange")["location"].is_null());
        assert!(
            report["warnings"][0]
                .as_str()
                .unwrap()
                .contains("line-tables-only")
        );
    }
}

#[test]
fn a_worker_whose_handle_was_dropped_is_observed_without_lines() {
    let program = Program::start(1, |worker, computation, _| {
        computation.attach(worker);
        worker.dataflow::<u64, _, _>(|scope| {
            drop(pass(InputHandleVec::new().to_stream(scope), "Seen", || {}))
        });
    });
    let report = program.report();
    assert_eq!(operator(&report, "Seen")["state"], "completed");
    assert!(operator(&report, "Seen")["location"].is_null());
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("let _status = attach(worker)")
    );
}
