//! Hints and advice on real scans, filters and joins.

use datafusion::prelude::{CsvReadOptions, ParquetReadOptions};
use flowgauge_datafusion::Options;
use flowgauge_status::{Change, forecast};
use serde_json::Value;

use crate::common::{PLANTED, operator};
use crate::support::{Clocked, Watched, builder, items};

/// The operators for which `rule` fires.
fn hinted<'a>(report: &'a Value, rule: &str) -> Vec<&'a str> {
    let hints = items(report, "hints").filter(|hint| hint["rule"] == rule);
    hints
        .map(|hint| hint["operator"].as_str().unwrap())
        .collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn scan_is_unfiltered_only_with_no_predicate_in_it_or_after_it() {
    const RULE: &str = "SCAN_FULL_TABLE_NO_FILTER";
    let mut state = builder(2, 8192);
    let config = state.config().as_mut().unwrap();
    config.options_mut().execution.parquet.pushdown_filters = true;
    let (watched, folder) = (
        Watched::with(state, Options::new(), 1),
        tempfile::tempdir().unwrap(),
    );
    let path = |format: &str| format!("{}/big.{format}", folder.path().display());
    for format in ["parquet", "csv"] {
        let rows = "SELECT value % 7 AS n FROM generate_series(1, 1200000)";
        watched
            .report_of(&format!("COPY ({rows}) TO '{}'", path(format)))
            .await;
    }
    watched
        .session
        .register_parquet("columns", path("parquet"), ParquetReadOptions::new())
        .await
        .unwrap();
    watched
        .session
        .register_csv("lines", path("csv"), CsvReadOptions::new())
        .await
        .unwrap();

    let whole = watched.report_of("SELECT n FROM columns").await;
    assert_eq!(hinted(&whole, RULE), ["DataSourceExec.1"]);
    let summed = watched.report_of("SELECT sum(n * n) FROM columns").await;
    assert!(hinted(&summed, RULE).is_empty());

    let pushed_down = watched
        .report_of("SELECT sum(n) FROM columns WHERE n > 0")
        .await;
    assert!(items(&pushed_down, "operators").all(|operator| operator["kind"] != "filter"));
    assert!(operator(&pushed_down, "DataSourceExec.1")["recordsOut"].as_u64() > Some(1_000_000));
    assert!(hinted(&pushed_down, RULE).is_empty());

    let filtered = watched
        .report_of("SELECT sum(n) FROM lines WHERE n > 0")
        .await;
    assert!(hinted(&filtered, RULE).is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn join_that_drops_most_rows_is_hinted_at() {
    let report = Watched::new(2)
        .report_of("SELECT few.n FROM few JOIN many ON few.n * 100 = many.n")
        .await;
    assert_eq!(
        hinted(&report, "JOIN_HIGH_FANIN_LOW_FANOUT"),
        ["HashJoinExec.1"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_filter_is_told_that_it_keeps_few_rows() {
    const RULE: &str = "UPSTREAM_OVERPRODUCTION";
    let watched = Watched::new(2);
    let late = "SELECT * FROM (SELECT n, rank() OVER (ORDER BY n) AS place FROM many) WHERE place % 50 = 0";
    assert_eq!(
        hinted(&watched.report_of(late).await, RULE),
        ["FilterExec.1"]
    );
    for sql in [
        "SELECT n FROM many ORDER BY n % 7 LIMIT 3",
        "SELECT n FROM many LIMIT 1 OFFSET 5000",
        "WITH once AS MATERIALIZED (SELECT n FROM many) SELECT count(*) FROM once JOIN once AS other USING (n)",
    ] {
        assert!(
            hinted(&watched.report_of(sql).await, RULE).is_empty(),
            "{sql}"
        );
    }
}

#[tokio::test]
async fn advice_speaks_of_partitions() {
    let report = Clocked::new(1).report_of(PLANTED[0].1).await;
    let advice = items(&report, "hints")
        .chain(items(&report, "suggestions"))
        .chain([&report["verdict"]]);
    let texts: Vec<_> = advice
        .map(|advice| advice["text"].as_str().unwrap())
        .collect();
    assert!(
        texts.iter().any(|text| text.contains("4 partitions")),
        "{texts:#?}"
    );
    assert!(
        texts.iter().all(|text| !text.contains("worker")),
        "{texts:#?}"
    );
}

#[tokio::test]
async fn fused_nodes_add_up_on_their_thread() {
    let clocked = Clocked::new(1);
    let report = clocked
        .report_of("SELECT slow(n) FROM many WHERE slow(n) >= 0")
        .await;
    for id in ["FilterExec.1", "ProjectionExec.1"] {
        let operator = operator(&report, id);
        assert_eq!(
            [&operator["busy"], &operator["threadLoad"]],
            [0.5, 1.0],
            "{id}"
        );
    }
    // Side by side, each would have half of its time to spare, and twice the partitions would give 4×.
    let suggestion = items(&report, "suggestions")
        .find(|suggestion| suggestion["kind"] == "BUMP_WORKERS")
        .unwrap();
    assert_eq!(
        suggestion["speedup"].as_f64().unwrap().round(),
        suggestion["workers"].as_f64().unwrap()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn only_nodes_that_more_partitions_would_split_are_parallelizable() {
    for (sql, partitions, on_one) in [
        (
            "SELECT rank() OVER (ORDER BY n) AS place FROM many",
            1,
            "BoundedWindowAggExec.1 ProjectionExec.1",
        ),
        (
            "SELECT rank() OVER (ORDER BY n) AS place FROM many",
            2,
            "SortPreservingMergeExec.1 BoundedWindowAggExec.1 ProjectionExec.1",
        ),
        (
            "SELECT rank() OVER (PARTITION BY n % 7 ORDER BY n) AS place FROM many",
            1,
            "",
        ),
        ("SELECT sum(n) FROM many", 1, ""),
        (
            "SELECT sum(n) FROM many",
            2,
            "CoalescePartitionsExec.1 AggregateExec.1",
        ),
        ("SELECT n FROM many ORDER BY n % 7", 1, ""),
    ] {
        let report = Watched::new(partitions).report_of(sql).await;
        let sequential = items(&report, "operators").filter(|node| node["parallelizable"] == false);
        let ids = sequential.map(|node| node["id"].as_str().unwrap());
        let ids: Vec<_> = ids.filter(|&id| id != "result").collect();
        assert_eq!(ids.join(" "), on_one, "{sql} on {partitions}");
    }
}

#[tokio::test]
async fn a_window_over_all_rows_gains_nothing_from_more_partitions() {
    let sql = "SELECT sum(slow(n)) OVER (ORDER BY n) AS total FROM many";
    let report = Clocked::new(1).report_of(sql).await;
    assert_eq!(report["verdict"]["operators"][0], "BoundedWindowAggExec.1");
    let suggestions = &report["suggestions"];
    assert!(
        items(&report, "suggestions").all(|suggestion| suggestion["kind"] != "BUMP_WORKERS"),
        "{suggestions}"
    );
    let status = serde_json::from_value(report).unwrap();
    for id in ["BoundedWindowAggExec.1", "ProjectionExec.1", "SortExec.1"] {
        let forecast = forecast(&status, &Change::default().workers(id, 2)).unwrap();
        assert!(forecast.speedup < 1.01, "{id}: {}", forecast.text);
    }
}
