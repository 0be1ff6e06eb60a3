//! `/metrics`.

use std::{collections::BTreeMap, time::Duration};

use flowgauge_status::{State, testing::Script};

use crate::support::{Run, Served};

/// Each series with its value. No series may come twice.
pub(crate) fn scrape(served: &Served, query: &str) -> BTreeMap<String, f64> {
    let mut series = BTreeMap::new();
    let body = served.get(&format!("/metrics{query}")).body;
    for line in body.lines().filter(|line| !line.starts_with('#')) {
        let (name, value) = line.rsplit_once(' ').unwrap();
        assert!(
            series
                .insert(name.to_owned(), value.parse().unwrap())
                .is_none(),
            "{line}"
        );
    }
    series
}

fn of_runs(served: &Served, query: &str) -> Vec<String> {
    scrape(served, query)
        .into_keys()
        .filter(|name| name.contains("workflow=\""))
        .collect()
}

#[test]
fn the_figures_are_those_of_the_status() {
    let served = Served::new();
    served.hub.publish(Run::new("a").tick());
    let series = scrape(&served, "");
    let run = r#"workflow="etl""#;
    let link = format!(r#"{run},source="read",target="write",port="0""#);
    for (name, value) in [
        (
            format!(r#"flowgauge_operator_busy_ratio{{{run},operator="read"}}"#),
            0.25,
        ),
        (
            format!(r#"flowgauge_operator_records_in_total{{{run},operator="write"}}"#),
            20.0,
        ),
        (format!("flowgauge_link_blocked_ratio{{{link}}}"), 0.75),
        (
            format!("flowgauge_link_blocked_seconds_total{{{link}}}"),
            1.5,
        ),
        (
            format!(
                r#"flowgauge_operator_state_seconds_total{{{run},operator="read",state="blocked"}}"#
            ),
            1.5,
        ),
        (
            format!(
                r#"flowgauge_operator_state_seconds_total{{{run},operator="read",state="busy"}}"#
            ),
            0.5,
        ),
        (
            format!(
                r#"flowgauge_operator_state_seconds_total{{{run},operator="read",state="paused"}}"#
            ),
            0.0,
        ),
        (format!(r#"flowgauge_run_info{{{run},run="a"}}"#), 1.0),
        (
            format!(r#"flowgauge_run_verdict{{{run},kind="bottleneck",operator="write"}}"#),
            1.0,
        ),
        (format!("flowgauge_link_overloaded{{{link}}}"), 1.0),
        (
            format!(r#"flowgauge_link_credit_queued{{{link},unit="bytes"}}"#),
            1200.0,
        ),
    ] {
        assert_eq!(series.get(&name), Some(&value), "{name}");
    }
    let verdicts = series
        .iter()
        .filter(|(name, _)| name.starts_with("flowgauge_run_verdict"));
    assert_eq!(verdicts.map(|(_, value)| value).sum::<f64>(), 1.0);
}

#[test]
fn series_do_not_grow_with_workers_and_ended_runs_leave_only_totals() {
    let series_at = |workers| {
        let (served, mut run) = (Served::new(), Run::long("a", 100, workers));
        served.hub.publish(run.tick());
        let live = of_runs(&served, "");
        served.hub.publish(run.complete());
        for name in of_runs(&served, "") {
            assert!(
                name.contains("_total{") || name.contains("_timestamp_"),
                "{name}"
            );
        }
        assert_eq!(of_runs(&served, "?run=a"), [""; 0]);
        live
    };
    let few = series_at(1);
    assert!(few.len() > 1000);
    assert_eq!(few, series_at(64));
}

const TAKEN: &str = r#"flowgauge_operator_records_in_total{workflow="etl",operator="write"}"#;

#[test]
fn live_runs_share_their_workflows_series_unless_one_is_picked() {
    let served = Served::new();
    served.hub.publish(Run::new("a").tick());
    let alone = of_runs(&served, "");
    served.hub.publish(Run::new("b").tick());
    assert_eq!(of_runs(&served, "").len(), alone.len() + 1);
    let workers = r#"flowgauge_operator_workers{workflow="etl",operator="read"}"#;
    let busy = r#"flowgauge_operator_busy_ratio{workflow="etl",operator="read"}"#;
    let figures = |query| [TAKEN, workers, busy].map(|name| scrape(&served, query)[name]);
    assert_eq!(figures(""), [40.0, 4.0, 0.25]);
    assert_eq!(figures("?run=a"), [20.0, 2.0, 0.25]);
    let body = served.get("/metrics").body;
    for family in ["link_channels", "operator_state_seconds_total"] {
        assert_eq!(
            body.matches(&format!("# TYPE flowgauge_{family} ")).count(),
            1
        );
    }
}

#[test]
fn runs_between_two_scrapes_are_counted_once_each() {
    let (served, mut first) = (Served::new(), Run::new("first"));
    let ended = |state| format!(r#"flowgauge_runs_total{{workflow="etl",state="{state}"}}"#);
    let failed_at = r#"flowgauge_run_ended_timestamp_seconds{workflow="etl",state="failed"}"#;
    served.hub.publish(first.tick());
    let before = scrape(&served, "");
    assert_eq!((before[TAKEN], before[&ended("failed")]), (20.0, 0.0));
    assert!(!before.contains_key(failed_at));

    let end = first.sample(flowgauge_proto::State::Failed);
    served.hub.publish(end.clone());
    served.hub.publish(end);
    for number in 0..100 {
        served.hub.publish(Run::new(&number.to_string()).complete());
    }
    let after = scrape(&served, "");
    assert_eq!(
        (after[&ended("failed")], after[&ended("completed")]),
        (1.0, 100.0)
    );
    assert_eq!(after[TAKEN], 40.0 + 100.0 * 20.0);
    assert!(after[failed_at] > 1.7e9);
    assert!(!after.keys().any(|name| name.contains("run=")));
}

#[test]
fn no_run_is_lost_or_counted_twice_while_scrapes_go_on() {
    let served = Served::new();
    served.hub.publish(Run::new("first").complete());
    std::thread::scope(|scope| {
        let engine = scope.spawn(|| {
            for number in 0..499 {
                let mut run = Run::new(&number.to_string());
                served.hub.publish(run.tick());
                served.hub.publish(run.complete());
            }
        });
        let mut last = 0.0;
        for _ in (0..200).take_while(|_| !engine.is_finished()) {
            let now = scrape(&served, "")[TAKEN];
            assert!(now >= last);
            last = now;
        }
    });
    assert_eq!(scrape(&served, "")[TAKEN], 20.0 + 499.0 * 40.0);
}

#[test]
fn records_delivered_keep_rising_when_a_sink_gains_an_output() {
    let (served, mut script) = (Served::new(), Script::new("etl"));
    let delivered = |script: &mut Script| {
        served.hub.publish(script.tick(1.0));
        scrape(&served, "")[r#"flowgauge_run_records_total{workflow="etl"}"#]
    };
    let (read, sort) = (script.stage("read"), script.stage("sort"));
    let into_sort = script.connect(read, sort, 8);
    script.flow(into_sort, 1000.0);
    assert_eq!(delivered(&mut script), 1000.0);
    let write = script.stage("write");
    let into_write = script.connect(sort, write, 8);
    script.flow(into_write, 900.0);
    assert_eq!(delivered(&mut script), 1900.0);
    assert_eq!(delivered(&mut script), 2800.0);
}

#[test]
fn past_the_bound_the_workflows_that_ran_longest_ago_go_and_live_ones_stay() {
    let (served, mut live) = (Served::new(), Run::new("live"));
    served.hub.publish(live.tick());
    assert_eq!(scrape(&served, "")[TAKEN], 20.0);
    let end = |name: &str, operators: usize| {
        let mut script = Script::new(name);
        for number in 0..operators {
            script.stage_of(&number.to_string(), 0);
        }
        served.hub.publish(script.finish(State::Failed));
    };
    let failed = |name| format!(r#"flowgauge_runs_total{{workflow="{name}",state="failed"}}"#);
    (0..60).for_each(|number| end(&format!("query-{number}"), 99));
    served.hub.publish(live.tick());
    let series = scrape(&served, "");
    assert_eq!(series[TAKEN], 40.0);
    assert!(!series.contains_key(&failed("query-0")) && series.contains_key(&failed("query-59")));
    let rows = series.keys().filter(|name| name.contains("failures_total"));
    assert!((3000..=5000).contains(&rows.count()));

    end("huge", 6000);
    let series = scrape(&served, "");
    assert_eq!((series[&failed("huge")], series[TAKEN]), (1.0, 40.0));
    assert!(series.len() < 5000);
}

#[test]
fn an_unknown_value_has_no_series() {
    let served = Served::new();
    served
        .hub
        .publish(Run::chain("a", &["read", "write"], 1, |link| link.unbounded = true).tick());
    let body = served.get("/metrics").body;
    assert!(body.contains("flowgauge_link_credit_queued{"));
    for absent in [
        "utilization",
        "credit_maximum",
        "cpu_seconds",
        "sampler_tick",
        "NaN",
    ] {
        assert!(!body.contains(absent), "{absent}");
    }
}

#[test]
fn names_stay_text() {
    let served = Served::new();
    let names = ["a\"} 1\nforged{x=\"\\", "\u{1b}[2J", "\u{7}[2J"];
    served
        .hub
        .publish(Run::chain("a", &names, 1, |_| {}).tick());
    let series = scrape(&served, "");
    assert!(
        series
            .keys()
            .all(|name| name.starts_with("flowgauge_") && !name.contains('\u{1b}'))
    );
    for escaped in [
        r#"operator="a\"} 1\nforged{x=\"\\"}"#,
        r#"operator="\\u{1b}[2J"}"#,
    ] {
        assert!(
            series.keys().any(|name| name.ends_with(escaped)),
            "{escaped}"
        );
    }
}

#[test]
fn the_server_and_the_sampler_report_their_own_cost() {
    let served = Served::new();
    served.app.observe_sampler_tick(Duration::from_millis(2));
    served.app.observe_sampler_tick(Duration::from_secs(5));
    for target in ["/api/status", "/api/status?run=x", "/made-up"] {
        served.get(target);
    }
    served.get_with("/metrics", &[("Origin", "null")]);
    let _socket = served.socket("/ws");
    let series = scrape(&served, "");
    for (name, value) in [
        (r#"flowgauge_sampler_tick_seconds_bucket{le="0.001"}"#, 0.0),
        (r#"flowgauge_sampler_tick_seconds_bucket{le="0.003"}"#, 1.0),
        (r#"flowgauge_sampler_tick_seconds_bucket{le="+Inf"}"#, 2.0),
        ("flowgauge_sampler_tick_seconds_sum", 5.002),
        (
            r#"flowgauge_server_request_seconds_count{route="/api/status"}"#,
            2.0,
        ),
        (r#"flowgauge_server_refusals_total{reason="origin"}"#, 1.0),
        ("flowgauge_server_websockets", 1.0),
    ] {
        assert_eq!(series.get(name), Some(&value), "{name}");
    }
    assert!(!series.keys().any(|name| name.contains("made-up")));
}

#[test]
fn refused_and_dropped_sends_are_counters() {
    let mut script = Script::new("feed");
    let (listen, store) = (script.stage("listen"), script.stage("store"));
    let channel = script.connect(listen, store, 8);
    script.refuse(channel, 40.0, 10.0);
    let served = Served::new();
    served.hub.publish(script.tick(1.0));
    let series = scrape(&served, "");
    let value = |name: &str| {
        series
            .iter()
            .find(|(key, _)| key.starts_with(name))
            .map(|(_, value)| *value)
    };
    assert_eq!(value("flowgauge_link_refused_total{"), Some(40.0));
    assert_eq!(value("flowgauge_link_dropped_total{"), Some(10.0));
}

#[test]
fn inferred_links_and_the_time_between_items_are_counted_as_the_status_shows_them() {
    use flowgauge_proto::Link;
    use flowgauge_status::testing::Doing::{AwaitingOperator, Busy};
    let mut script = Script::new("etl");
    let (read, score) = (script.stage("read"), script.stage("score"));
    script.topology.links.push(Link {
        source: 0,
        target: 1,
        inferred: true,
        ..Default::default()
    });
    script.spend(read, &[(AwaitingOperator(1), 0.75), (Busy, 0.25)]);
    script.spend(score, &[(Busy, 0.25)]);
    script.sample.operators[1].per_item = true;
    script.sample.workers[1].starts = 100;
    let (served, snapshot) = (Served::new(), script.tick(1.0));
    let status = snapshot.status();
    assert_eq!(
        (status.links[0].blocked, status.operators[1].starved),
        (Some(0.75), Some(0.75))
    );
    served.hub.publish(snapshot);
    let series = scrape(&served, "");
    for name in [
        r#"flowgauge_link_blocked_seconds_total{workflow="etl",source="read",target="score",port="0"}"#,
        r#"flowgauge_operator_state_seconds_total{workflow="etl",operator="score",state="starved"}"#,
    ] {
        assert_eq!(series[name], 0.75, "{name}");
    }
}
