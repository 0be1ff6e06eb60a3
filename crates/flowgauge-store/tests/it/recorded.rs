//! What is said of real runs of differential's examples and of SQL queries.
//!
//! The differential runs were recorded while other processes took the machine's two cores.

use std::path::Path;
use std::time::Duration;

use flowgauge_status::{Change, Status, VerdictKind, forecast};
use flowgauge_store::Replay;

fn replay(name: &str) -> Replay {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded");
    Replay::open(folder.join(name).with_extension("fgrun")).unwrap()
}

#[track_caller]
fn assert_bottleneck(report: &Status, operators: &[&str], words: &str) {
    let verdict = &report.verdict;
    assert_eq!(verdict.kind, VerdictKind::Bottleneck, "{}", verdict.text);
    assert!(
        verdict
            .operators
            .iter()
            .map(|id| &**id)
            .eq(operators.iter().copied()),
        "{}",
        verdict.text
    );
    assert!(verdict.text.contains(words), "{}", verdict.text);
}

#[test]
fn with_no_idle_core_no_gain_is_promised() {
    for (name, cause, share) in [
        ("bfs-crowded", "Reduce@0.4.12", "got only 0.33 of a core"),
        ("thousands", "Distinct@0.154.935", "got only 0.41 of a core"),
    ] {
        let report = replay(name).report().unwrap();
        assert_bottleneck(&report, &[cause], share);
        assert_eq!((report.verdicts.len(), report.suggestions.len()), (1, 0));
        let doubled = forecast(&report, &Change::default().workers(cause, 2)).unwrap();
        assert!((doubled.speedup - 1.0).abs() < 0.01, "{}", doubled.text);
    }
}

#[test]
fn an_operator_that_takes_turns_on_threads_is_told_apart_from_their_load() {
    let words =
        "it alone took 52% of a thread's time. All operators together kept the threads 95% busy.";
    assert_bottleneck(
        &replay("bfs-crowded").report().unwrap(),
        &["Reduce@0.4.12"],
        words,
    );
}

#[test]
fn on_a_quiet_machine_twice_the_workers_give_at_most_twice_the_speed() {
    let mut report = replay("bfs-crowded").report().unwrap();
    (report.cpu.used_cores, report.cpu.idle_cores) = (Some(0.95), Some(1.05));
    let doubled = forecast(&report, &Change::default().workers("Reduce@0.4.12", 2)).unwrap();
    assert!((1.7..=2.0).contains(&doubled.speedup), "{}", doubled.text);
}

#[test]
fn a_worker_that_computes_is_in_a_long_call_and_never_stalled() {
    let (mut replay, mut long_calls) = (replay("bfs-long-calls"), 0);
    for quarter in 6..124 {
        let snapshot = replay.at(Duration::from_millis(250 * quarter)).unwrap();
        let (status, verdict) = (snapshot.status(), &snapshot.status().verdict);
        assert_eq!(
            verdict.kind,
            VerdictKind::Bottleneck,
            "{quarter}: {}",
            verdict.text
        );
        long_calls += usize::from(verdict.text.starts_with("A long computation"));
        for id in &verdict.operators {
            assert!(
                status.operator(id).unwrap().load > Some(0.1),
                "{quarter}: {}",
                verdict.text
            );
        }
    }
    assert!(long_calls >= 29, "{long_calls}");
}

#[test]
fn nearly_even_partitions_are_no_skew() {
    assert_bottleneck(
        &replay("sort-even").report().unwrap(),
        &["SortExec.1"],
        "no core was free",
    );
}

#[test]
fn where_no_node_dominates_the_kind_that_takes_most_is_named() {
    let (report, scans) = (
        replay("hash-join").report().unwrap(),
        ["DataSourceExec.1", "DataSourceExec.2"],
    );
    assert_bottleneck(&report, &scans, "No single operator dominated");
    assert_bottleneck(&report, &scans, "about half");
}

#[test]
fn phases_that_an_earlier_release_drew_give_way_to_what_a_replay_shows() {
    // These files say that the join was the limit, and that three long calls were stalls.
    let report = replay("hash-join").report().unwrap();
    let named: Vec<_> = report.phases.iter().map(|phase| &phase.operators).collect();
    assert_eq!(named, [&report.verdict.operators]);

    let mut long_calls = replay("bfs-long-calls");
    let early = long_calls.at(Duration::from_secs(22)).unwrap();
    for phases in [&long_calls.report().unwrap().phases, &early.status().phases] {
        assert!(phases.len() > 3);
        assert!(
            phases
                .iter()
                .all(|phase| phase.kind != VerdictKind::Stalled),
            "{phases:?}"
        );
    }
}
