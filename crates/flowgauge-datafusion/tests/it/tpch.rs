//! The 22 queries of TPC-H, with and without flowgauge.

use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::util::pretty::pretty_format_batches;
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties, collect, displayable};
use datafusion::prelude::{ParquetReadOptions, SessionContext};
use flowgauge_datafusion::Options;
use serde_json::Value;

use crate::common::tpch;
use crate::support::{Watched, builder, items, plan};

const PARTITIONS: usize = 3;
const SCALE: f64 = 0.01;

fn children_first(plan: &Arc<dyn ExecutionPlan>) -> Vec<Arc<dyn ExecutionPlan>> {
    plan.children()
        .into_iter()
        .flat_map(children_first)
        .chain([Arc::clone(plan)])
        .collect()
}

/// Rows that tie in a query's order may come either way.
fn sorted_rows(batches: &[RecordBatch]) -> Vec<String> {
    let table = pretty_format_batches(batches).unwrap().to_string();
    let mut rows: Vec<_> = table.lines().map(str::to_owned).collect();
    rows.sort();
    rows
}

fn check_figures(plan: &Arc<dyn ExecutionPlan>, report: &Value, number: usize) {
    let (nodes, operators) = (
        children_first(plan),
        report["operators"].as_array().unwrap(),
    );
    assert_eq!(
        (operators.len(), items(report, "links").count()),
        (nodes.len() + 1, nodes.len()),
        "Q{number}"
    );
    let mut compared = 0;
    for (node, operator) in nodes.iter().zip(operators) {
        let place = format!("Q{number}: {operator}");
        assert!(
            node.name()
                .starts_with(operator["id"].as_str().unwrap().split('.').next().unwrap()),
            "{place}"
        );
        if let Some(rows) = node.metrics().and_then(|metrics| metrics.output_rows()) {
            assert_eq!(operator["recordsOut"], rows, "{place}");
            compared += 1;
        }
        let links = items(report, "links").filter(|link| link["target"] == operator["id"]);
        assert_eq!(
            operator["recordsIn"],
            links
                .map(|link| link["records"].as_u64().unwrap())
                .sum::<u64>(),
            "{place}"
        );
        assert_eq!(operator["state"], "completed", "{place}");
        // A node is never executed if its reader can tell that it needs no rows.
        if operator["workers"] != 0 {
            assert_eq!(
                operator["workers"],
                node.output_partitioning().partition_count(),
                "{place}"
            );
            let shares = ["busy", "starved", "blocked", "awaiting", "runnable"]
                .map(|share| operator[share].as_f64().unwrap());
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-3, "{place}");
        }
    }
    assert!(compared >= 3, "Q{number}");
    assert!(
        items(report, "links").all(|link| link["utilization"].is_null()),
        "Q{number}"
    );
}

async fn compare(bare: &SessionContext, watched: &Watched) {
    for number in 1..=22 {
        let sql = tpch::query(number);
        let (expected, observed) = (plan(bare, &sql).await, plan(&watched.session, &sql).await);
        let text = |plan: &Arc<dyn ExecutionPlan>| {
            let shown = displayable(plan.as_ref())
                .set_show_statistics(true)
                .set_show_schema(true);
            format!("{}\n{}", shown.indent(true), shown.tree_render())
        };
        assert_eq!(text(&observed), text(&expected), "Q{number}");

        let expected = collect(expected, bare.task_ctx()).await.unwrap();
        let rows = collect(Arc::clone(&observed), watched.session.task_ctx())
            .await
            .unwrap();
        assert_eq!(sorted_rows(&rows), sorted_rows(&expected), "Q{number}");
        let report = watched.only_report();
        assert_eq!(report["run"]["state"], "completed", "Q{number}");
        check_figures(&observed, &report, number);
    }
}

fn sessions() -> (SessionContext, Watched) {
    let bare = SessionContext::new_with_state(builder(PARTITIONS, 8192).build());
    (
        bare,
        Watched::with(builder(PARTITIONS, 8192), Options::new(), 1),
    )
}

#[tokio::test(flavor = "multi_thread", worker_threads = 3)]
async fn plans_results_and_row_counts_match_in_memory() {
    let (bare, watched) = sessions();
    for (name, table) in tpch::tables(SCALE, PARTITIONS) {
        bare.register_table(name, Arc::clone(&table) as _).unwrap();
        watched.session.register_table(name, table).unwrap();
    }
    compare(&bare, &watched).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 3)]
async fn plans_results_and_row_counts_match_over_parquet() {
    let ((bare, watched), folder) = (sessions(), tempfile::tempdir().unwrap());
    for (name, table) in tpch::tables(SCALE, 1) {
        let path = format!("{}/{name}.parquet", folder.path().display());
        bare.read_table(table)
            .unwrap()
            .write_parquet(&path, Default::default(), None)
            .await
            .unwrap();
        for session in [&bare, &watched.session] {
            session
                .register_parquet(name, &path, ParquetReadOptions::new())
                .await
                .unwrap();
        }
    }
    compare(&bare, &watched).await;
}
