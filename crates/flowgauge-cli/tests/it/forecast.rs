//! `flowgauge forecast`.

use serde_json::Value;

use crate::support::Sandbox;

/// `score` is always busy, and `read` for a fifth of the time.
const REPORT: &str = r#"{
    "schemaVersion": 1,
    "run": {"id": "r", "name": "etl", "state": "completed", "elapsedSeconds": 4, "recordsPerSecond": 100},
    "operators": [
        {"id": "read", "workers": 1, "recordsIn": 0, "recordsOut": 400, "busy": 0.2, "blocked": 0.8},
        {"id": "score", "workers": 1, "recordsIn": 400, "recordsOut": 0, "busy": 1.0}
    ],
    "links": [{"source": "read", "target": "score", "port": 0, "blocked": 0.8, "overloaded": true}]
}"#;

fn forecast(arguments: &[&str]) -> crate::support::Ended {
    Sandbox::new()
        .write("report.json", REPORT)
        .run(&[&["forecast", "report.json"], arguments].concat())
}

#[test]
fn a_json_report_is_enough_for_each_question() {
    let speedup = |arguments: &[&str]| {
        let ended = forecast(&[arguments, &["--json"]].concat());
        let answer: Value =
            serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{ended:?}"));
        answer["speedup"].as_f64().unwrap()
    };
    assert_eq!(speedup(&["--workers", "score=2"]), 2.0);
    assert_eq!(
        speedup(&["--workers", "score=2", "--faster", "score=2"]),
        4.0
    );
    assert_eq!(
        forecast(&["--target", "800"]).stdout,
        "With 2 workers for read and 8 workers for score, expect about 8× the throughput \
         (800 records a second); then score is still the limit.\n--workers read=2,score=8\n"
    );
}

#[test]
fn a_question_that_makes_no_sense_is_bad_input() {
    forecast(&[]).assert_bad_input("--workers");
    forecast(&["--workers", "scor=2"]).assert_bad_input("no operator \"scor\"; it has read, score");
    forecast(&["--workers", "score=2,score=3"]).assert_bad_input("names `score` twice");
    forecast(&["--target", "10", "--faster", "score=2"]).assert_bad_input("cannot be used with");
}

#[test]
fn a_target_out_of_reach_is_an_answer_and_not_bad_input() {
    let fixed = REPORT.replace(
        r#""id": "score","#,
        r#""id": "score", "parallelizable": false,"#,
    );
    let arguments = ["forecast", "report.json", "--target", "800"];
    let ended = Sandbox::new().write("report.json", fixed).run(&arguments);
    assert_eq!((ended.code, ended.stdout.as_str()), (Some(1), ""));
    let reason = "the most is about 100 records a second, since score is the limit";
    assert!(ended.stderr.contains(reason), "{ended:?}");
}

fn recorded(command: &str, run: &str, arguments: &[&str]) -> crate::support::Ended {
    let folder = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../flowgauge-store/tests/recorded"
    );
    let file = format!("{folder}/{run}.fgrun");
    Sandbox::new().run(&[&[command, &file], arguments].concat())
}

#[test]
fn an_operator_is_named_as_the_report_shows_it_or_by_words_of_its_own() {
    let arguments = [
        "--faster",
        "SortExec: amount, cust=2,orders.parquet=3",
        "--json",
    ];
    let ended = recorded("forecast", "sort-even", &arguments);
    let answer: Value = serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{ended:?}"));
    assert_eq!(
        answer["change"]["faster"],
        serde_json::json!({"SortExec.1": 2.0, "DataSourceExec.1": 3.0})
    );
    recorded("forecast", "hash-join", &["--workers", "RepartitionExec=4"])
        .assert_bad_input("name one of them: RepartitionExec: id (1), RepartitionExec: id (2)");
    forecast(&["--workers", "read=0,score=2"]).assert_bad_input("`0` is not a number of workers");
}

#[test]
fn a_count_alone_is_for_all_operators() {
    let text = recorded("forecast", "hash-join", &["--workers", "4"]).stdout;
    assert!(
        text.starts_with("With 4 partitions for all operators, expect"),
        "{text}"
    );
    assert!(text.contains("records read a second"), "{text}");
    assert!(
        forecast(&["--workers", "2"])
            .stdout
            .contains("about 2× the throughput")
    );
}

#[test]
fn the_report_of_thousands_of_operators_is_one_screen_unless_all_are_asked_for() {
    let brief = recorded("report", "thousands", &["--format", "text"]).stdout;
    assert!(brief.starts_with("Distinct (0.154."), "{brief}");
    assert!(
        brief.contains("TIME BY KIND") && brief.lines().count() <= 30,
        "{brief}"
    );
    assert!(brief.contains("Iterative, own work"), "{brief}");
    let query = recorded("report", "hash-join", &[]).stdout;
    assert!(query.contains("3,000,000 records read at"), "{query}");
    let all = recorded("report", "thousands", &["--all"]).stdout;
    assert!(all.lines().count() > 7000);
}

#[test]
fn a_link_is_told_its_credit_in_the_records_that_its_scenario_counts() {
    let run = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/fuzz/seeds/long-wire.fgrun"
    );
    let report = Sandbox::new().run(&["report", run]).stdout;
    assert!(
        report.contains("only 2,000 bytes (2 records) can be under way"),
        "{report}"
    );
}
