//! When each hint fires, and when it must not.

use flowgauge_status::testing::{Doing::*, Script};
use flowgauge_status::{Parameter, Rule, State, Status, SuggestionKind};

use crate::shapes::*;

fn parameter(status: &Status, rule: Rule, name: &str) -> Parameter {
    hints(status, rule)[0].parameters[name].clone()
}

fn word(text: &str) -> Parameter {
    Parameter::Text(text.into())
}

fn filter_places(status: &Status) -> Vec<String> {
    let filters = status
        .suggestions
        .iter()
        .filter(|suggestion| suggestion.kind == SuggestionKind::InsertFilter);
    filters
        .map(|filter| filter.link.as_ref().unwrap().to_string())
        .collect()
}

fn late_filter(kind: &str, kept: f64) -> Chain {
    let mut chain = Chain::new(&[
        ("read", 0.25),
        ("enrich", 1.0),
        ("keep", 0.1),
        ("write", 0.1),
    ]);
    chain.kind(2, kind).rates(&[1000.0, 1000.0, 1000.0 * kept]);
    chain
}

#[test]
fn hints_are_ordered_by_gain_and_then_by_rule_and_none_fires_early() {
    let mut chain = Chain::slow_middle();
    assert_eq!(chain.status_after(0.25).hints, []);
    let status = chain.status_after(2.0);
    let order: Vec<_> = status
        .hints
        .iter()
        .map(|hint| format!("{} {}", hint.rule, hint.operator))
        .collect();
    assert_eq!(
        order,
        [
            "LOW_PARALLELISM_HOT_OP score",
            "RUNTIME_OUTLIER score",
            "IDLE_HEAVY read",
            "IDLE_HEAVY parse",
            "IDLE_HEAVY write"
        ]
    );
}

#[test]
fn runtime_outlier_is_three_times_the_median_by_default() {
    let outliers = |others: f64, ratio: f64| {
        let mut chain = Chain::new(&[("a", others), ("b", 1.0), ("c", others)]);
        chain.script.settings.outlier_ratio = ratio;
        hinted(&chain.status_after(2.0), Rule::RuntimeOutlier).len()
    };
    assert_eq!(
        [
            outliers(0.33, 3.0),
            outliers(0.34, 3.0),
            outliers(0.34, 2.0)
        ],
        [1, 0, 1]
    );
    // Where the run keeps up, a faster operator would gain nothing.
    let status = Chain::new(&[("a", 0.1), ("b", 0.8), ("c", 0.1)]).status_after(2.0);
    assert_eq!(hints(&status, Rule::RuntimeOutlier).len(), 0);
}

#[test]
fn low_parallelism_advises_workers_only_where_they_can_help() {
    let advice = |chain: &mut Chain| {
        parameter(
            &chain.status_after(2.0),
            Rule::LowParallelismHotOp,
            "advice",
        )
    };
    assert_eq!(advice(&mut Chain::slow_middle()), word("add-workers"));
    let mut sequential = Chain::slow_middle();
    sequential.script.topology.operators[2].sequential = true;
    assert_eq!(advice(&mut sequential), word("not-parallelizable"));
    assert_eq!(more_workers(&sequential.status_after(1.0)), []);
    // The hottest operator of a workflow that keeps up is not named, and one with four workers is not low.
    for status in [
        Chain::new(&[("read", 0.2), ("write", 0.1)]).status_after(2.0),
        after(&mut fan_out([1.0; 4]), 2.0),
    ] {
        assert_eq!(hints(&status, Rule::LowParallelismHotOp).len(), 0);
    }
}

#[test]
fn idle_heavy_says_how_and_by_whom() {
    let status = Chain::new(&[
        ("read", 0.3),
        ("parse", 0.31),
        ("score", 1.0),
        ("write", 0.1),
    ])
    .status_after(2.0);
    let texts: Vec<_> = hints(&status, Rule::IdleHeavy)
        .iter()
        .map(|hint| &*hint.text)
        .collect();
    assert_eq!(
        texts,
        [
            "read is idle 70% of the time: it is blocked, waiting for parse to take its output.",
            "write is idle 90% of the time: it is starved, waiting for input from score."
        ]
    );
    assert_eq!(
        parameter(&status, Rule::IdleHeavy, "waitsFor"),
        word("parse")
    );
    // Its mean is idle, and yet it holds the flow back.
    assert_eq!(
        hinted(
            &after(&mut fan_out([1.0, 0.0, 0.0, 0.0]), 2.0),
            Rule::IdleHeavy
        ),
        ["read"]
    );
}

#[test]
fn overproduction_names_the_filter_and_a_place_for_it() {
    let status = late_filter("filter", 0.02).status_after(2.0);
    assert!(
        hints(&status, Rule::UpstreamOverproduction)[0]
            .text
            .starts_with("keep passes 2% of rows: move it upstream")
    );
    assert_eq!(filter_places(&status), ["read → enrich"]);
    assert_near(
        status
            .suggestions
            .iter()
            .find(|found| found.link.is_some())
            .unwrap()
            .speedup,
        4.0,
    );
    assert_eq!(
        hinted(
            &late_filter("", 0.1).status_after(2.0),
            Rule::UpstreamOverproduction
        ),
        ["keep"]
    );
}

#[test]
fn overproduction_spares_aggregates_sorts_sinks_and_short_runs() {
    let fires = |chain: &mut Chain, seconds| {
        !hints(&chain.status_after(seconds), Rule::UpstreamOverproduction).is_empty()
    };
    assert!(!fires(&mut late_filter("filter", 0.11), 2.0));
    assert!(!fires(&mut late_filter("aggregate", 0.02), 2.0));
    assert!(!fires(
        late_filter("filter", 0.02).rates(&[40.0, 40.0, 1.0]),
        2.0
    ));
    let mut sort = late_filter("", 0.0);
    assert!(!fires(&mut sort, 2.0));
    sort.rates(&[0.0; 3]).status_after(2.0);
    assert!(!fires(sort.rates(&[0.0, 0.0, 20.0]), 1.0));
    // A filter that ends having kept nothing is no sort.
    let mut nothing = late_filter("filter", 0.0);
    nothing.status_after(1.0);
    assert_eq!(
        hinted(
            nothing.script.finish(State::Completed).status(),
            Rule::UpstreamOverproduction
        ),
        ["keep"]
    );
}

#[test]
fn on_a_join_the_join_rule_replaces_overproduction() {
    let status = late_filter("join", 0.02).status_after(2.0);
    assert_eq!(hinted(&status, Rule::JoinHighFaninLowFanout), ["keep"]);
    assert_eq!(hints(&status, Rule::UpstreamOverproduction).len(), 0);
    assert_eq!(
        hints(
            &late_filter("join", 0.05).status_after(2.0),
            Rule::JoinHighFaninLowFanout
        )
        .len(),
        0
    );
}

#[test]
fn a_large_scan_needs_a_filter_in_or_right_after_it() {
    let status = |rows: f64, kinds: [&str; 2], pushed_down: bool| {
        let mut chain = late_filter(kinds[1], 1.0);
        chain.script.topology.operators[0].filters = pushed_down;
        chain
            .kind(0, "scan")
            .kind(1, kinds[0])
            .rates(&[rows; 3])
            .status_after(1.0)
    };
    let fires = |rows, kinds, pushed_down| {
        hints(
            &status(rows, kinds, pushed_down),
            Rule::ScanFullTableNoFilter,
        )
        .len()
    };
    assert_eq!(
        [
            fires(1e6, ["", "filter"], false),
            fires(999_999.0, ["", ""], false)
        ],
        [1, 0]
    );
    assert_eq!(
        [
            fires(1e6, ["filter", ""], false),
            fires(1e6, ["exchange", "filter"], false),
            fires(1e6, ["", ""], true),
            fires(1e6, ["join", "aggregate"], false),
        ],
        [0; 4]
    );
    assert_eq!(
        filter_places(&status(1e6, ["", ""], false)),
        ["read → enrich"]
    );
}

#[test]
fn worker_skew_gives_the_hot_workers_share() {
    let status = after(&mut fan_out([1.0, 1.0 / 7.0, 1.0 / 7.0, 1.0 / 7.0]), 2.0);
    assert!(
        hints(&status, Rule::WorkerSkew)[0]
            .text
            .starts_with("The busiest of score's 4 workers does 70% of its work")
    );
    assert_eq!(
        hints(
            &after(&mut fan_out([1.0, 0.8, 0.8, 0.8]), 2.0),
            Rule::WorkerSkew
        )
        .len(),
        0
    );
}

#[test]
fn skew_names_the_key_that_the_engine_has_declared() {
    let mut script = fan_out([1.0, 0.1, 0.1, 0.1]);
    script.topology.operators[1].key = "city".into();
    let status = after(&mut script, 2.0);
    assert!(status.verdict.text.contains("spread unevenly by city:"));
    let hint = &hints(&status, Rule::WorkerSkew)[0];
    assert!(hint.text.contains("Look for a value of city that"));
}

#[test]
fn a_small_link_is_told_the_credit_that_would_do() {
    let status = after(&mut long_wire(0.1), 2.0);
    assert_eq!(hinted(&status, Rule::LinkCreditTooSmall), ["write"]);
    // A round trip takes 40 ms, in which the operators could handle 20.
    assert_eq!(
        parameter(&status, Rule::LinkCreditTooSmall, "neededCredit"),
        Parameter::Number(25.0)
    );
    assert_eq!(
        hints(
            &Chain::slow_middle().status_after(2.0),
            Rule::LinkCreditTooSmall
        )
        .len(),
        0
    );
}

#[test]
fn a_backlog_must_be_unbounded_and_keep_growing() {
    let script = |credit: u64| {
        let mut script = Script::new("backlog");
        let (read, write) = (script.stage("read"), script.stage("write"));
        let channel = script.connect(read, write, credit);
        script
            .spend(read, &[(Busy, 0.1), (Outside, 0.9)])
            .flow_unevenly(channel, 300.0, 100.0);
        script
    };
    let mut growing = script(0);
    assert_eq!(
        parameter(
            &after(&mut growing, 2.0),
            Rule::BacklogGrowing,
            "growthPerSecond"
        ),
        Parameter::Number(200.0)
    );
    assert_eq!(
        hints(&after(growing.flow(0, 100.0), 1.25), Rule::BacklogGrowing).len(),
        0
    );
    assert_eq!(
        hints(&after(&mut script(1_000_000), 2.0), Rule::BacklogGrowing).len(),
        0
    );
}

#[test]
fn amplification_needs_a_later_operator_that_the_rows_saturate() {
    let status = |busy: [f64; 4], rates: [f64; 3]| {
        let mut chain = Chain::new(&[
            ("read", busy[0]),
            ("split", busy[1]),
            ("map", busy[2]),
            ("count", busy[3]),
        ]);
        chain.rates(&rates).status_after(2.0)
    };
    let saturated = status([0.1, 0.1, 0.1, 1.0], [100.0, 800.0, 800.0]);
    assert_eq!(hinted(&saturated, Rule::Amplification), ["split"]);
    assert_eq!(
        parameter(&saturated, Rule::Amplification, "saturates"),
        word("count")
    );
    for harmless in [
        status([1.0, 0.1, 0.1, 0.5], [100.0, 800.0, 800.0]),
        status([0.1, 0.1, 0.1, 1.0], [100.0, 800.0, 100.0]),
    ] {
        assert_eq!(hints(&harmless, Rule::Amplification).len(), 0);
    }
}

#[test]
fn an_engine_can_have_its_own_word_for_a_worker() {
    let mut chain = Chain::slow_middle();
    chain
        .script
        .info
        .labels
        .insert("worker_noun".into(), "partition".into());
    let status = chain.status_after(2.0);
    assert_eq!(
        status.suggestions[0].text,
        "Use 4 partitions for score: expect about 4× the throughput."
    );
    assert!(
        status
            .hints
            .iter()
            .map(|hint| &hint.text)
            .chain([&status.verdict.text])
            .all(|text| !text.contains("worker"))
    );
}
