//! `/metrics`.

use std::{collections::BTreeMap, time::Duration};

use flowgauge_status::testing::Script;

use crate::support::{Run, Served};

/// Each series with its value. No series may come twice.
fn scrape(served: &Served, query: &str) -> BTreeMap<String, f64> {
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
        .filter(|name| name.contains("run=\""))
        .collect()
}

#[test]
fn the_figures_are_those_of_the_status() {
    let served = Served::new();
    served.hub.publish(Run::new("a").tick());
    let series = scrape(&served, "");
    let run = r#"workflow="etl",run="a""#;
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
fn series_do_not_grow_with_workers_and_ended_runs_leave_none() {
    let series_at = |workers| {
        let (served, mut run) = (Served::new(), Run::long("a", 100, workers));
        served.hub.publish(run.tick());
        let live = of_runs(&served, "");
        served.hub.publish(run.complete());
        assert_eq!(of_runs(&served, ""), [""; 0]);
        live
    };
    let few = series_at(1);
    assert!(few.len() > 1000);
    assert_eq!(few, series_at(64));
}

#[test]
fn every_live_run_shows_unless_one_is_picked() {
    let served = Served::new();
    served.hub.publish(Run::new("a").tick());
    served.hub.publish(Run::new("b").tick());
    let picked = of_runs(&served, "?run=a");
    assert!(!picked.is_empty() && picked.iter().all(|name| name.contains(r#"run="a""#)));
    assert_eq!(of_runs(&served, "").len(), 2 * picked.len());
    let headings = served
        .get("/metrics")
        .body
        .matches("# TYPE flowgauge_link_channels ")
        .count();
    assert_eq!(headings, 1);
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
