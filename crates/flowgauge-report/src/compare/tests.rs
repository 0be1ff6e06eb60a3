use serde_json::{Value, json};

use super::*;

/// A chain of operators, each an id and its self time, through which `records` pass.
fn run(elapsed: f64, records: u64, operators: &[(&str, f64)]) -> Status {
    let rows = operators.iter().enumerate().map(|(position, (id, seconds))| {
        let taken = if position == 0 { 0 } else { records };
        json!({"id": id, "workers": 1, "busySeconds": seconds, "recordsIn": taken, "recordsOut": records})
    });
    let links = (operators.windows(2))
        .map(|pair| json!({"source": pair[0].0, "target": pair[1].0, "blocked": 0.5}));
    serde_json::from_value(json!({
        "run": {"name": "etl", "state": "completed", "elapsedSeconds": elapsed},
        "operators": rows.collect::<Vec<Value>>(),
        "links": links.collect::<Vec<Value>>(),
    }))
    .unwrap()
}

fn blamed(baseline: &Status, current: &Status, limit: f64) -> Vec<String> {
    let regressions = compare(baseline, current).gate(limit).into_iter();
    regressions
        .map(|found| found.operator.as_deref().unwrap_or("run").to_owned())
        .collect()
}

#[test]
fn an_operator_is_matched_with_its_partial_and_final_stages_together() {
    let single = run(10.0, 100, &[("read", 1.0), ("sum.1", 8.0)]);
    let pair = run(
        10.0,
        100,
        &[("read", 1.0), ("sum.partial.1", 9.5), ("sum.1", 0.5)],
    );
    let changes = |baseline, current| -> Vec<_> {
        let operators = compare(baseline, current).operators;
        operators
            .iter()
            .map(|row| (row.id.to_string(), row.change))
            .skip(1)
            .collect()
    };
    assert_eq!(changes(&single, &pair), [("sum.1".into(), Some(0.25))]);
    assert!(
        matches!(&changes(&pair, &single)[..], [(_, Some(change))] if (change + 0.2).abs() < 1e-9)
    );
    assert_eq!(changes(&pair, &pair).len(), 2);
}

#[test]
fn operators_and_links_are_matched_new_or_removed() {
    let baseline = run(10.0, 100, &[("read", 1.0), ("score", 5.0), ("old", 1.0)]);
    let mut current = run(20.0, 100, &[("read", 0.5), ("score", 20.0), ("new", 1.0)]);
    current.links[0].blocked = Some(0.9);
    let comparison = compare(&baseline, &current);
    let operators = comparison.operators.iter();
    assert!(
        operators
            .map(|row| (&*row.id, row.presence, row.trend, row.change))
            .eq([
                ("read", Presence::Matched, Some(Trend::Faster), Some(-0.5)),
                ("score", Presence::Matched, Some(Trend::Slower), Some(3.0)),
                ("new", Presence::New, None, None),
                ("old", Presence::Removed, None, None),
            ])
    );
    assert!(
        comparison
            .links
            .iter()
            .map(|link| (link.presence, link.trend))
            .eq([
                (Presence::Matched, Some(PressureTrend::Higher)),
                (Presence::New, None),
                (Presence::Removed, None),
            ])
    );
    assert_eq!(
        comparison.operators[1].records_read_per_second.change,
        Some(-0.5)
    );
    assert_eq!(
        comparison.text,
        "The run takes 100% more time: 20.0 s, against 10.0 s in the baseline. \
         Throughput went from 10/s to 5/s. score changed most, and takes 300% more."
    );
    assert!(comparison.basis == Basis::Time && comparison.notes.is_empty());
}

#[test]
fn under_five_percent_or_a_millisecond_is_unchanged() {
    for (before, after, trend) in [
        (1.0, 1.049, Trend::Unchanged),
        (1.0, 0.951, Trend::Unchanged),
        (1.0, 1.05, Trend::Slower),
        (1.0, 0.95, Trend::Faster),
        (0.0001, 0.001, Trend::Unchanged),
        (0.002, 0.003, Trend::Slower),
        (0.0, 0.0, Trend::Unchanged),
        (0.0, 1.0, Trend::Slower),
    ] {
        let [baseline, current] = [before, after].map(|time| run(time, 10, &[("a", time)]));
        let comparison = compare(&baseline, &current);
        assert_eq!(comparison.run.trend, Some(trend), "{before} to {after}");
        assert_eq!(comparison.operators[0].trend, Some(trend));
    }
}

#[test]
fn runs_of_different_sizes_are_compared_per_record_and_say_so() {
    let baseline = run(10.0, 100, &[("read", 1.0), ("score", 10.0)]);
    let larger = run(100.0, 1000, &[("read", 5.0), ("score", 100.0)]);
    let comparison = compare(&baseline, &larger);
    assert_eq!(
        (comparison.basis, comparison.run.trend),
        (Basis::TimePerRecord, Some(Trend::Unchanged))
    );
    assert_eq!(comparison.operators[0].change, Some(-0.5));
    assert_eq!(comparison.operators[1].seconds.change, Some(9.0));
    assert!(comparison.notes[0].contains("1,000 records finished, against 100"));
    assert!(
        comparison
            .document()
            .to_text()
            .contains("time per record is compared")
    );
    assert!(blamed(&baseline, &larger, 0.1).is_empty());

    let smaller_and_slower = run(2.0, 10, &[("read", 0.1), ("score", 2.0)]);
    assert_eq!(
        blamed(&baseline, &smaller_and_slower, 0.1),
        ["run", "score"]
    );
}

#[test]
fn the_gate_minds_the_run_and_hot_operators_only() {
    let times = |elapsed, read, score| run(elapsed, 100, &[("read", read), ("score", score)]);
    let baseline = times(10.0, 1.0, 5.0);
    assert!(blamed(&baseline, &times(11.0, 3.0, 5.5), 0.1).is_empty());
    assert_eq!(blamed(&baseline, &times(11.1, 1.0, 5.0), 0.1), ["run"]);
    assert_eq!(blamed(&baseline, &times(10.0, 1.0, 5.6), 0.1), ["score"]);
    assert_eq!(blamed(&baseline, &times(10.0, 4.5, 5.0), 0.1), ["read"]);
    assert_eq!(blamed(&baseline, &times(10.3, 1.0, 5.0), 0.02), ["run"]);
    assert!(
        blamed(
            &times(0.0002, 0.0, 0.0001),
            &times(0.0009, 0.0, 0.0008),
            0.1
        )
        .is_empty()
    );
}

#[test]
fn a_run_that_moves_nothing_fails_the_gate_and_one_without_counts_goes_by_time() {
    let baseline = run(10.0, 100, &[("a", 1.0)]);
    let stuck = run(1.0, 0, &[("a", 0.0)]);
    assert_eq!(compare(&baseline, &stuck).run.trend, None);
    assert_eq!(blamed(&baseline, &stuck, 0.1), ["run"]);

    let mut uncounted = run(20.0, 0, &[("a", 1.0)]);
    uncounted.operators[0].records_out = None;
    assert_eq!(blamed(&baseline, &uncounted, 0.1), ["run"]);
    assert!(compare(&baseline, &uncounted).notes[0].contains("size of a run is unknown"));
}

#[test]
fn shares_of_a_window_are_not_taken_for_those_of_a_run() {
    let mut bare = run(10.0, 100, &[("a", 0.0), ("b", 1.0)]);
    (bare.operators[0].busy_seconds, bare.operators[0].busy) = (None, Some(0.25));
    bare.operators[0].workers = 2;
    let mut live = bare.clone();
    (live.run.state, live.run.window_seconds) = (State::Running, Some(1.0));
    let comparison = compare(&bare, &live);
    let seconds = comparison.operators[0].seconds;
    assert_eq!((seconds.before, seconds.after), (Some(5.0), None));
    assert_eq!(
        (comparison.links[0].blocked.after, comparison.links[0].trend),
        (None, None)
    );
    assert_eq!(comparison.notes.len(), 2);
}

#[test]
fn only_a_completed_run_that_can_be_compared_passes_the_gate() {
    let good = run(10.0, 100, &[("a", 1.0)]);
    let refusal = |baseline: &Status, current: &Status| {
        let failures = compare(baseline, current).gate(100.0);
        failures
            .into_iter()
            .map(|failure| failure.text)
            .collect::<String>()
    };
    assert_eq!(refusal(&good, &good), "");
    for state in State::SPELLINGS
        .iter()
        .filter(|state| **state != "completed")
    {
        let mut current = good.clone();
        current.run.state = serde_json::from_value(json!(state)).unwrap();
        assert!(refusal(&good, &current).ends_with(&format!("its state is {state}")));
    }
    let (empty, idle) = (run(0.0, 0, &[("a", 0.0)]), run(10.0, 0, &[("a", 1.0)]));
    assert!(refusal(&good, &empty).ends_with("it has no sample"));
    assert!(refusal(&empty, &good).ends_with("its baseline has no sample"));
    assert!(refusal(&idle, &good).ends_with("one has finished no record"));
    assert!(refusal(&good, &run(10.0, 100, &[("b", 1.0)])).contains("no operator in common"));
}

/// `read` has put all of its 1,200 records in a deep queue, and `score` has taken some of them.
fn deep_queue(state: State, cost: f64, workers: u32, taken: u64) -> Status {
    let busy = cost * taken as f64;
    let stages = [
        ("read", 1.2),
        ("score", busy),
        ("write", 0.001 * taken as f64),
    ];
    let mut status = run(busy / f64::from(workers), taken, &stages);
    (status.run.state, status.run.records) = (state, Some(taken));
    (status.operators[0].records_out, status.operators[1].workers) = (Some(1200), workers);
    for (link, sent) in status.links.iter_mut().zip([1200, taken]) {
        (link.records, link.messages) = (Some(sent), Some(sent));
        (link.unit, link.queued) = (Some(flowgauge_status::Unit::Messages), Some(sent - taken));
    }
    status
}

fn trends(comparison: &Comparison) -> Vec<Option<Trend>> {
    comparison.operators.iter().map(|row| row.trend).collect()
}

#[test]
fn queued_records_are_not_finished_whatever_state_either_run_is_in() {
    let ends = [
        (State::Completed, 1200),
        (State::Completed, 300),
        (State::Running, 200),
        (State::Killed, 400),
        (State::Failed, 200),
        (State::Interrupted, 700),
    ];
    for (before, after) in ends
        .into_iter()
        .flat_map(|end| ends.map(|other| (end, other)))
    {
        let baseline = deep_queue(before.0, 0.010, 1, before.1);
        let mut current = deep_queue(after.0, 0.015, 1, after.1);
        // Between processes a queue's depth may be unknown, and then the counts tell.
        for queued in [current.links[0].queued, None] {
            current.links[0].queued = queued;
            let comparison = compare(&baseline, &current);
            let text = &comparison.text;
            assert!(text.starts_with("The run takes 50% more time"), "{text}");
            assert_eq!(comparison.run.records_finished.after, Some(after.1));
            let [same, slower] = [Trend::Unchanged, Trend::Slower].map(Some);
            assert_eq!(trends(&comparison), [same, slower, same]);
            assert_eq!(comparison.operators[0].throughput_trend, slower);
        }
    }
}

#[test]
fn more_workers_show_with_the_throughput_that_they_gained() {
    let baseline = deep_queue(State::Completed, 0.01, 1, 1200);
    let comparison = compare(&baseline, &deep_queue(State::Running, 0.01, 4, 400));
    assert_eq!(
        comparison.text,
        "The run takes 75% less time per record: 2.50 ms, against 10.0 ms in the baseline. \
         Throughput went from 100/s to 400/s. Workers: score 1 → 4."
    );
    let score = &comparison.operators[1];
    assert_eq!(
        (score.trend, score.throughput_trend, score.workers.after),
        (Some(Trend::Unchanged), Some(Trend::Faster), Some(4))
    );
    let text = comparison.document().to_text();
    let row = text
        .lines()
        .find(|line| line.contains("score (hot)"))
        .unwrap();
    assert!(
        row.contains(" 1 → 4 ") && row.ends_with("100/s → 400/s"),
        "{row}"
    );

    let in_vain = compare(&baseline, &deep_queue(State::Running, 0.04, 4, 400));
    assert_eq!(in_vain.run.trend, Some(Trend::Unchanged));
}

#[test]
fn an_unfinished_run_is_not_called_faster_on_what_cannot_be_seen() {
    let baseline = deep_queue(State::Completed, 0.01, 1, 1200);
    // `score` is a sort: it has taken everything quickly, and has sent nothing yet.
    let mut sorting = deep_queue(State::Running, 0.001, 1, 1200);
    (sorting.run.records, sorting.links[1].records) = (Some(0), Some(0));
    sorting.operators[2].records_in = Some(0);
    let comparison = compare(&baseline, &sorting);
    assert_eq!(
        (
            comparison.run.trend,
            comparison.operators[0].throughput_trend
        ),
        (None, None)
    );
    assert!(comparison.text.contains("has delivered less"));

    // Its workers have only begun their first records.
    let begun = compare(&baseline, &deep_queue(State::Running, 0.001, 4, 4));
    assert_eq!((begun.run.trend, begun.operators[1].trend), (None, None));

    let mut uncounted = [run(10.0, 0, &[("a", 10.0)]), run(1.0, 0, &[("a", 1.0)])];
    for status in &mut uncounted {
        status.operators[0].records_out = None;
    }
    uncounted[1].run.state = State::Killed;
    let comparison = compare(&uncounted[0], &uncounted[1]);
    assert_eq!(
        (comparison.run.trend, trends(&comparison)),
        (None, vec![None])
    );
}

#[test]
fn filters_and_loops_leave_finished_records_finished() {
    let mut status = deep_queue(State::Running, 0.01, 1, 600);
    // `score` passes one record in ten, of which `write` has taken half.
    (status.links[1].records, status.links[1].messages) = (Some(60), Some(60));
    (status.links[1].queued, status.operators[2].records_in) = (Some(30), Some(30));
    let back = json!({"source": "write", "target": "score", "records": 0});
    status.links.push(serde_json::from_value(back).unwrap());
    assert_eq!(
        compare(&status, &status).run.records_finished.after,
        Some(300)
    );
}

#[test]
fn latency_is_gated_by_its_stamps_or_else_by_the_estimate_and_never_passes_unknown() {
    let timed = |stamps: Option<[f64; 2]>, estimate: Option<f64>| {
        let mut status = run(10.0, 100, &[("read", 1.0), ("score", 5.0)]);
        let latency = stamps.map(|[p50, p99]| json!({"p50Seconds": p50, "p99Seconds": p99}));
        let path = estimate.map(|seconds| json!({"estimatedSeconds": seconds}));
        status.run.latency = serde_json::from_value(json!(latency)).unwrap();
        status.slowest_path = serde_json::from_value(json!(path)).unwrap();
        status
    };
    let baseline = timed(Some([0.002, 0.1]), Some(0.5));
    let failures = |current: &Status| {
        let failures = compare(&baseline, current).latency_gate(0.2).into_iter();
        Vec::from_iter(failures.map(|failure| failure.text.replace("the whole run: ", "")))
    };
    // The median grows by under 1 ms, and p99 by exactly the limit.
    assert_eq!(failures(&timed(Some([0.0029, 0.12]), Some(9.0))), [""; 0]);
    let slower = timed(Some([0.002, 0.15]), None);
    assert_eq!(
        failures(&slower),
        ["p99 latency grew by 50.0%, from 100 ms to 150 ms"]
    );
    let comparison = compare(&baseline, &slower);
    assert!(
        comparison
            .text
            .ends_with("The p99 latency went from 100 ms to 150 ms.")
    );
    assert_eq!(comparison.gate(0.2), []);
    assert_eq!(
        failures(&timed(None, Some(1.0))),
        ["estimated latency grew by 100.0%, from 500 ms to 1.00 s"]
    );
    assert_eq!(
        failures(&timed(None, None)),
        ["latency cannot be compared: one of the runs has timed nothing"]
    );
    let mut killed = baseline.clone();
    killed.run.state = State::Killed;
    assert_eq!(
        failures(&killed),
        ["it has not completed: its state is killed"]
    );
}
