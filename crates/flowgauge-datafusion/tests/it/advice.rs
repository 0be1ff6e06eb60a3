//! What is said of a node in DataFusion's own terms.

use datafusion::prelude::ParquetReadOptions;
use flowgauge_datafusion::Options;
use serde_json::Value;

use crate::common::operator;
use crate::support::{Clocked, Watched, builder, items};

fn advice<'a>(report: &'a Value, id: &str) -> &'a str {
    operator(report, id)["advice"].as_str().unwrap_or_default()
}

fn peak(report: &Value, id: &str, gauge: &str) -> Option<u64> {
    items(operator(report, id), "gauges").find(|it| it["name"] == gauge)?["peak"].as_u64()
}

#[tokio::test(flavor = "multi_thread")]
async fn join_of_all_pairs_is_told_why_unless_one_side_is_a_single_row() {
    let watched = Watched::new(2);
    let crossed = watched
        .report_of("SELECT max(a.n + b.n) FROM few a, few b")
        .await;
    let said = advice(&crossed, "CrossJoinExec.1");
    assert!(
        said.contains("no condition, so it pairs each of 2.00 K rows with each of 2.00 K"),
        "{said}"
    );

    let scalar = watched
        .report_of("SELECT n - m FROM many, (SELECT sum(n) AS m FROM few)")
        .await;
    assert_eq!(advice(&scalar, "CrossJoinExec.1"), "");
}

#[tokio::test]
async fn advice_is_a_hint_only_for_a_node_that_has_done_much_of_the_work() {
    for (sql, is_hinted) in [
        (
            "SELECT count(*) FROM few a JOIN few b ON slow(a.n + b.n) < 9 WHERE a.n < 5 AND b.n < 5",
            true,
        ),
        (
            "SELECT slow(count(*)) FROM few a JOIN few b ON a.n + b.n < 9 WHERE a.n < 5 AND b.n < 5",
            false,
        ),
    ] {
        let report = Clocked::new(1).report_of(sql).await;
        assert!(advice(&report, "NestedLoopJoinExec.1").contains("no equality"));
        let hint = items(&report, "hints").find(|hint| hint["rule"] == "ENGINE_ADVICE");
        let said = "has done 100% of the work. The join's condition has no equality";
        assert_eq!(
            hint.map(|hint| hint["text"].as_str().unwrap().contains(said)),
            is_hinted.then_some(true),
            "{hint:?}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn hash_join_gives_its_build_against_its_probe() {
    let report = Watched::new(2)
        .report_of("SELECT few.n FROM few JOIN many ON few.n + 1 = many.n + 1")
        .await;
    let gauge = |name| peak(&report, "HashJoinExec.1", name);
    assert_eq!(
        [gauge("build rows"), gauge("probe rows")],
        [Some(2000), Some(6000)]
    );
    assert!(gauge("peak bytes in memory") >= Some(16_000));
    assert_eq!(advice(&report, "HashJoinExec.1"), "");
    assert!(items(&report, "hints").all(|hint| hint["rule"] != "ENGINE_ADVICE"));
}

#[tokio::test(flavor = "multi_thread")]
async fn hash_join_is_advised_only_if_its_build_is_large_and_outweighs_its_whole_probe() {
    for partitions in [1, 2] {
        let watched = Watched::new(partitions);
        // The planner now takes every filter to keep all rows, so it builds on `few`.
        watched
            .collect("SET datafusion.optimizer.default_filter_selectivity = 100")
            .await
            .unwrap();
        let advised =
            async |sql| advice(&watched.report_of(sql).await, "HashJoinExec.1").to_owned();

        let said = advised(
            "SELECT few.n FROM few JOIN many ON few.n = many.n + 1 WHERE many.n % 1000 < 1",
        )
        .await;
        assert!(
            said.contains("table of 2.00 K rows")
                && said.contains("with 6 rows")
                && said.contains("The build side is the larger"),
            "{said}"
        );
        let small_build = "SELECT few.n FROM few JOIN many ON few.n = many.n + 1 WHERE many.n % 1000 < 1 AND few.n % 10 < 1";
        assert_eq!(advised(small_build).await, "");
        let stopped_early = "SELECT few.n FROM few JOIN many ON few.n = many.n + 1 LIMIT 1";
        assert_eq!(advised(stopped_early).await, "");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sort_that_spills_says_so_in_the_execution_that_spilled() {
    let watched = Watched::with(builder(1, 1024), Options::new(), 1);
    let sort = "SELECT value FROM generate_series(1, 600000) ORDER BY -value";
    assert_eq!(advice(&watched.report_of(sort).await, "SortExec.1"), "");
    let settings = [
        "runtime.memory_limit = '6M'",
        "execution.sort_spill_reservation_bytes = 2000000",
    ];
    for setting in settings {
        watched
            .collect(&format!("SET datafusion.{setting}"))
            .await
            .unwrap();
    }
    let plan = crate::support::plan(&watched.session, sort).await;
    let mut spills = Vec::new();
    for _ in 0..2 {
        datafusion::physical_plan::collect(plan.clone(), watched.session.task_ctx())
            .await
            .unwrap();
        let report = watched.only_report();
        assert!(advice(&report, "SortExec.1").contains("memory_limit"));
        spills.push(peak(&report, "SortExec.1", "spills").unwrap());
    }
    // The plan's own metrics add up over its executions.
    assert_eq!(
        plan.metrics().unwrap().spill_count(),
        Some((spills[0] + spills[1]) as usize)
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn pushdown_is_advised_only_where_it_would_skip_decoding() {
    let (watched, folder) = (Watched::new(2), tempfile::tempdir().unwrap());
    let path = format!("{}/wide.parquet", folder.path().display());
    watched
        .report_of(&format!(
            "COPY (SELECT n % 100 AS k, n FROM many) TO '{path}'"
        ))
        .await;
    watched
        .session
        .register_parquet("wide", &path, ParquetReadOptions::new())
        .await
        .unwrap();
    let is_advised = async |sql| {
        advice(&watched.report_of(sql).await, "DataSourceExec.1").contains("pushdown_filters")
    };
    assert!(is_advised("SELECT n FROM wide WHERE k = 7").await);
    assert!(!is_advised("SELECT k FROM wide WHERE k = 7").await);
    assert!(!is_advised("SELECT n FROM wide WHERE k > 7").await);
    watched
        .collect("SET datafusion.execution.parquet.pushdown_filters = true")
        .await
        .unwrap();
    assert!(!is_advised("SELECT n FROM wide WHERE k = 7").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn node_behind_a_hash_repartition_has_its_key() {
    let report = Watched::new(2)
        .report_of("SELECT n, rank() OVER (PARTITION BY n % 7 ORDER BY n) FROM many")
        .await;
    assert_eq!(operator(&report, "SortExec.1")["key"], "n % ?");
    assert!(operator(&report, "RepartitionExec.1")["key"].is_null());
}
