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
    let regressions = compare(baseline, current).regressions(limit).into_iter();
    regressions
        .map(|found| found.operator.as_deref().unwrap_or("run").to_owned())
        .collect()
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
         score changed most, and takes 300% more."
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
    assert!(comparison.notes[0].contains("1,000 records read, against 100"));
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
    (live.run.state, live.run.window_seconds) = (flowgauge_status::State::Running, Some(1.0));
    let comparison = compare(&bare, &live);
    let seconds = comparison.operators[0].seconds;
    assert_eq!((seconds.before, seconds.after), (Some(5.0), None));
    assert_eq!(
        (comparison.links[0].blocked.after, comparison.links[0].trend),
        (None, None)
    );
    assert_eq!(comparison.notes.len(), 2);
}
