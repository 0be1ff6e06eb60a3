//! Each execution is one run, which ends as the query did.

use std::sync::Arc;

use datafusion::arrow::util::pretty::pretty_format_batches;
use datafusion::execution::SessionStateBuilder;
use datafusion::physical_plan::execution_plan::reset_plan_states;
use datafusion::physical_plan::filter::FilterExec;
use datafusion::physical_plan::{collect, collect_partitioned, common::collect as drain};
use datafusion::prelude::SessionContext;
use flowgauge_datafusion::{Options, WithFlowgauge, unobserved};
use futures_util::StreamExt;
use futures_util::future::join_all;
use serde_json::Value;

use crate::common::{BATCH, add_function, operator};
use crate::stage::StageExec;
use crate::support::{Watched, builder, in_state, items, plan};

const EVENS: &str = "SELECT n FROM many WHERE n % 2 = 0";

/// How the run ended, and how many rows the caller got.
fn outcome(report: &Value) -> (&str, u64) {
    (
        report["run"]["state"].as_str().unwrap(),
        operator(report, "result")["recordsIn"].as_u64().unwrap(),
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn partitions_of_the_root_make_one_run() {
    let report = Watched::new(4).report_of(EVENS).await;
    assert_eq!(outcome(&report), ("completed", 3000));
    let filter = operator(&report, "FilterExec.1");
    assert_eq!(
        (&filter["kind"], &filter["workers"]),
        (&"filter".into(), &4.into())
    );
    assert_eq!(
        (
            &filter["recordsIn"],
            &filter["bytesIn"],
            &filter["bytesOut"]
        ),
        (&6000.into(), &48_000.into(), &24_000.into())
    );
    assert!(items(&report, "links").all(|link| link["channels"] == 4 && link["queued"] == 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn concurrent_queries_keep_their_own_counts() {
    let watched = Watched::new(2);
    let queries: Vec<_> = (1..=8)
        .map(|hundreds| format!("SELECT n FROM many WHERE n < {hundreds}00 GROUP BY n"))
        .collect();
    assert!(
        join_all(queries.iter().map(|sql| watched.collect(sql)))
            .await
            .iter()
            .all(Result::is_ok)
    );
    let reports = watched.reports();
    let mut outcomes: Vec<_> = reports.iter().map(outcome).collect();
    outcomes.sort();
    assert_eq!(
        outcomes,
        (1..=8)
            .map(|hundreds| ("completed", hundreds * 100))
            .collect::<Vec<_>>()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn plan_executed_twice_is_two_runs() {
    let watched = Watched::new(2);
    let (plan, context) = (
        plan(&watched.session, EVENS).await,
        watched.session.task_ctx(),
    );
    collect(Arc::clone(&plan), Arc::clone(&context))
        .await
        .unwrap();
    collect_partitioned(Arc::clone(&plan), Arc::clone(&context))
        .await
        .unwrap();
    collect(reset_plan_states(plan).unwrap(), context)
        .await
        .unwrap();
    assert_eq!(
        watched.reports().iter().map(outcome).collect::<Vec<_>>(),
        [("completed", 3000); 3]
    );
}

#[tokio::test]
async fn interleaved_executions_of_one_plan_stay_apart() {
    let watched = Watched::new(2);
    let plan = plan(&watched.session, EVENS).await;
    let (first, second) = (watched.session.task_ctx(), watched.session.task_ctx());
    let execute = |partition, context| plan.execute(partition, Arc::clone(context)).unwrap();
    drain(execute(0, &first)).await.unwrap();
    let abandoned = [execute(1, &second), execute(0, &second)];
    drain(execute(1, &first)).await.unwrap();
    drop(abandoned);
    assert_eq!(
        watched.reports().iter().map(outcome).collect::<Vec<_>>(),
        [("completed", 3000), ("killed", 0)]
    );
}

#[tokio::test]
async fn partitions_executed_in_turn_with_new_contexts_are_one_run() {
    let watched = Watched::new(3);
    let plan = plan(&watched.session, EVENS).await;
    for partition in 0..3 {
        drain(plan.execute(partition, watched.session.task_ctx()).unwrap())
            .await
            .unwrap();
    }
    assert_eq!(outcome(&watched.only_report()), ("completed", 3000));
}

#[tokio::test]
async fn run_of_some_partitions_ends_when_the_plan_is_executed_again_or_dropped() {
    let watched = Watched::new(2);
    let plan = plan(&watched.session, EVENS).await;
    for _ in 0..2 {
        drain(plan.execute(1, watched.session.task_ctx()).unwrap())
            .await
            .unwrap();
    }
    drop(plan);
    assert_eq!(
        watched.reports().iter().map(outcome).collect::<Vec<_>>(),
        [("completed", 1500); 2]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn limit_completes_though_it_drops_its_input() {
    let sql = "SELECT value FROM generate_series(1, 1000000000000) WHERE value % 2 = 0 LIMIT 5";
    let report = Watched::new(4).report_of(sql).await;
    assert_eq!(outcome(&report), ("completed", 5));
    assert_eq!(
        in_state(&report, "completed").len(),
        items(&report, "operators").count()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn dropped_result_is_killed() {
    for partitions in [1, 4] {
        let watched = Watched::new(partitions);
        let query = watched
            .session
            .sql("SELECT value + 1 FROM generate_series(1, 1000000000000)")
            .await
            .unwrap();
        let mut stream = query.execute_stream().await.unwrap();
        stream.next().await.unwrap().unwrap();
        drop(stream);
        let report = watched.reports().remove(0);
        assert_eq!(report["run"]["state"], "killed");
        assert_eq!(operator(&report, "ProjectionExec.1")["state"], "killed");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn error_fails_the_run_and_only_the_node_where_it_began() {
    let watched = Watched::new(2);
    watched
        .collect("SELECT n FROM many WHERE 7 / (n - 4321) > 0 ORDER BY n")
        .await
        .unwrap_err();
    let report = watched.only_report();
    assert_eq!(report["run"]["state"], "failed");
    assert_eq!(report["run"]["error"], "FilterExec.1 failed: DivideByZero");
    assert_eq!(in_state(&report, "failed"), ["FilterExec.1"]);
}

#[tokio::test]
async fn partition_that_starts_after_a_failure_makes_no_second_run() {
    let watched = Watched::new(2);
    let (plan, context) = (
        plan(&watched.session, "SELECT 1 / n FROM many").await,
        watched.session.task_ctx(),
    );
    drain(plan.execute(0, Arc::clone(&context)).unwrap())
        .await
        .unwrap_err();
    drain(plan.execute(1, context).unwrap()).await.unwrap();
    assert_eq!(watched.only_report()["run"]["state"], "failed");
}

#[tokio::test(flavor = "multi_thread")]
async fn panic_fails_the_run_and_leaves_the_next_alone() {
    for partitions in [1, 2] {
        let watched = Watched::new(partitions);
        add_function(&watched.session, "boom", || {
            std::panic::resume_unwind(Box::new("boom"))
        });
        let query = watched
            .session
            .sql("SELECT count(*) FROM many WHERE boom(n) > 0")
            .await
            .unwrap();
        assert!(tokio::spawn(query.collect()).await.unwrap_err().is_panic());
        let report = watched.only_report();
        assert_eq!(report["run"]["error"], "FilterExec.1 panicked");
        assert_eq!(in_state(&report, "failed"), ["FilterExec.1"]);
        assert_eq!(
            outcome(&watched.report_of(EVENS).await),
            ("completed", 3000)
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn rounds_of_a_recursive_query_add_up_in_one_run() {
    let sql = "WITH RECURSIVE up AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM up WHERE n < 200) SELECT n FROM up";
    let report = Watched::new(2).report_of(sql).await;
    assert_eq!(outcome(&report), ("completed", 200));
    assert_eq!(operator(&report, "WorkTableExec.1")["recordsOut"], 200);
    assert_eq!(operator(&report, "FilterExec.1")["recordsOut"], 199);
}

#[tokio::test(flavor = "multi_thread")]
async fn other_statements_give_the_same_rows_in_one_run() {
    let watched = Watched::new(2);
    let bare = SessionContext::new_with_state(builder(2, BATCH).build());
    for table in ["few", "many"] {
        bare.register_table(table, watched.session.table_provider(table).await.unwrap())
            .unwrap();
    }
    for sql in [
        "WITH big AS MATERIALIZED (SELECT n FROM many WHERE n > 9) SELECT count(*) FROM big JOIN big AS other USING (n)",
        "SELECT count(*) FROM many WHERE n > (SELECT avg(n) FROM few)",
        "SELECT n FROM few UNION SELECT n FROM many ORDER BY n DESC LIMIT 3",
        "SELECT sum(place) FROM (SELECT rank() OVER (PARTITION BY n % 7 ORDER BY n) AS place FROM few)",
        "SELECT count(*) FROM few JOIN many ON few.n > many.n + 1990",
        "SELECT n FROM few WHERE false",
        "INSERT INTO few SELECT n FROM many WHERE n < 10",
    ] {
        let rows = watched.collect(sql).await.unwrap();
        let expected = bare.sql(sql).await.unwrap().collect().await.unwrap();
        let text = |batches| pretty_format_batches(batches).unwrap().to_string();
        assert_eq!(text(&rows), text(&expected), "{sql}");
        let count = rows.iter().map(|batch| batch.num_rows() as u64).sum();
        assert_eq!(
            outcome(&watched.only_report()),
            ("completed", count),
            "{sql}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn explain_is_no_run_and_explain_analyze_is_one() {
    let watched = Watched::new(2);
    watched.collect(&format!("EXPLAIN {EVENS}")).await.unwrap();
    assert!(watched.reports().is_empty());
    let analyzed = watched
        .collect(&format!("EXPLAIN ANALYZE {EVENS}"))
        .await
        .unwrap();
    assert!(
        pretty_format_batches(&analyzed)
            .unwrap()
            .to_string()
            .contains("output_rows=3")
    );
    assert_eq!(outcome(&watched.only_report()), ("completed", 3000));
}

#[tokio::test]
async fn second_call_on_a_builder_replaces_the_first() {
    let first =
        builder(2, BATCH).with_flowgauge_options(Options::new().start_run(|_| panic!("replaced")));
    let watched = Watched::with(
        SessionStateBuilder::new_from_existing(first.build()),
        Options::new(),
        2,
    );
    assert_eq!(
        outcome(&watched.report_of(EVENS).await),
        ("completed", 3000)
    );
}

#[tokio::test]
async fn plan_downcasts_as_before_and_can_be_unwrapped() {
    let watched = Watched::new(1);
    let plan = plan(&watched.session, EVENS).await;
    assert!(plan.is::<FilterExec>());
    collect(unobserved(plan).unwrap(), watched.session.task_ctx())
        .await
        .unwrap();
    assert!(watched.reports().is_empty());
}

#[tokio::test]
async fn query_runs_though_its_run_cannot_start() {
    let options = Options::new().start_run(|query| {
        query
            .builder("bad")
            .interval(Default::default())
            .start()
            .map(Some)
    });
    let session =
        SessionContext::new_with_state(builder(1, BATCH).with_flowgauge_options(options).build());
    assert_eq!(
        session
            .sql("SELECT * FROM generate_series(1, 7)")
            .await
            .unwrap()
            .count()
            .await
            .unwrap(),
        7
    );
}

#[tokio::test]
async fn users_node_that_takes_no_new_children_runs_unobserved() {
    let watched = Watched::new(1);
    let mut stage = StageExec::new(
        unobserved(plan(&watched.session, EVENS).await).unwrap(),
        |rows| rows,
    );
    stage.takes_new_children = false;
    assert!(
        !collect(
            stage.observed_by(&watched.session),
            watched.session.task_ctx()
        )
        .await
        .unwrap()
        .is_empty()
    );
    assert!(watched.reports().is_empty());
}

#[tokio::test]
async fn nodes_below_one_that_makes_its_own_context_are_observed() {
    let watched = Watched::new(1);
    let mut stage = StageExec::new(plan(&watched.session, EVENS).await, |rows| rows);
    stage.passes_on_context = false;
    collect(
        stage.observed_by(&watched.session),
        watched.session.task_ctx(),
    )
    .await
    .unwrap();
    assert_eq!(
        operator(&watched.only_report(), "FilterExec.1")["recordsIn"],
        6000
    );
}
