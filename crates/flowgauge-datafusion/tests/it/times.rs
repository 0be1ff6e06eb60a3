//! Where time goes, on a manual clock. One thread runs all tasks, so the figures are exact.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use datafusion::physical_plan::repartition::RepartitionExec;
use datafusion::physical_plan::stream::{RecordBatchReceiverStream, RecordBatchStreamAdapter};
use datafusion::physical_plan::{Partitioning, collect, execute_stream};
use datafusion::prelude::col;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use serde_json::{Value, json};

use crate::common::{PLANTED, operator};
use crate::stage::StageExec;
use crate::support::{Clocked, assert_near, items, plan};

const SECOND: Duration = Duration::from_secs(1);

#[track_caller]
fn assert_all_time_is(status: &Value, id: &str, share: &str) {
    assert_eq!(operator(status, id)[share], 1.0, "{}", operator(status, id));
}

#[tokio::test]
async fn fused_chain_is_starved_above_the_slow_node_and_blocked_below_it() {
    let clocked = Clocked::new(1);
    clocked.report_of(PLANTED[0].1).await;
    let live = &clocked.statuses.lock().unwrap()[30];
    assert_all_time_is(live, "DataSourceExec.1", "blocked");
    assert_all_time_is(live, "FilterExec.1", "busy");
    assert_all_time_is(live, "AggregateExec.1", "starved");
    assert_all_time_is(live, "result", "starved");
    assert_eq!(operator(live, "DataSourceExec.1")["recordsOut"], 3100);
    assert!(items(live, "operators").all(|operator| operator["threadGroup"] == 0));
}

#[tokio::test]
async fn slow_function_is_charged_to_its_node_alone_and_named_as_the_cause() {
    for partitions in [1, 2] {
        for (place, sql, cause) in PLANTED {
            let clocked = Clocked::new(partitions);
            let report = clocked.report_of(sql).await;
            let statuses = clocked.statuses.lock().unwrap();
            for operator in items(&report, "operators") {
                let calls = if operator["id"] == cause {
                    statuses.len()
                } else {
                    0
                };
                assert_near(&operator["busySeconds"], calls as f64 * 0.1);
            }
            // On one thread, a partition may run to its end before the other starts.
            for status in [&statuses[statuses.len() - 2], &report] {
                assert_eq!(
                    status["verdict"]["operators"],
                    json!([cause]),
                    "{place}, {partitions}: {}",
                    status["verdict"]
                );
            }
        }
    }
}

#[tokio::test]
async fn join_waits_on_its_build_side_while_its_probe_side_is_blocked() {
    let clocked = Clocked::new(1);
    clocked.report_of(PLANTED[1].1).await;
    let live = &clocked.statuses.lock().unwrap()[15];
    let into_join = |port: u32| {
        items(live, "links")
            .find(|link| link["target"] == "HashJoinExec.1" && link["port"] == port)
            .unwrap()
    };
    assert_eq!(
        (&into_join(0)["starved"], &into_join(0)["blocked"]),
        (&json!(1.0), &json!(0.0))
    );
    assert_eq!(
        (&into_join(1)["starved"], &into_join(1)["blocked"]),
        (&json!(0.0), &json!(1.0))
    );
}

#[tokio::test]
async fn spawned_task_is_charged_to_its_node_on_the_thread_of_its_input() {
    let clocked = Clocked::new(2);
    let scan = plan(&clocked.session, "SELECT n FROM many").await;
    let key = clocked.session.state().scalar_functions()["slow"].call(vec![col("n")]);
    let key = clocked
        .session
        .create_physical_expr(key, &scan.schema().try_into().unwrap())
        .unwrap();
    let hashed = RepartitionExec::try_new(scan, Partitioning::Hash(vec![key], 2)).unwrap();
    let plan = StageExec::new(Arc::new(hashed), |rows| rows).observed_by(&clocked.session);
    collect(plan, clocked.session.task_ctx()).await.unwrap();
    let report = clocked.run.sample();
    let repartition = operator(&report, "RepartitionExec.1");
    assert_near(&repartition["busySeconds"], 6.0);
    assert_eq!(repartition["workers"], 2);
    assert!(
        repartition["busiestWorker"].as_f64().unwrap() < 0.6,
        "each partition has one task: {repartition}"
    );
    assert_eq!(
        repartition["threadGroup"],
        operator(&report, "DataSourceExec.1")["threadGroup"]
    );
    assert_ne!(
        repartition["threadGroup"],
        operator(&report, "result")["threadGroup"]
    );
}

#[tokio::test]
async fn tasks_side_by_side_add_to_self_time_and_keep_the_partition_at_its_whole() {
    let clocked = Clocked::new(1);
    let is_pending = Arc::new(Barrier::new(2));
    let (pending, clock) = (Arc::clone(&is_pending), Arc::clone(&clocked.run));
    let stage = StageExec::new(
        plan(&clocked.session, "SELECT n FROM few").await,
        move |rows| {
            let mut tasks = RecordBatchReceiverStream::builder(rows.schema(), 1);
            let together = Arc::new(Barrier::new(3));
            for _ in 0..3 {
                let (together, pending, clock) = (
                    Arc::clone(&together),
                    Arc::clone(&pending),
                    Arc::clone(&clock),
                );
                tasks.spawn_blocking(move || {
                    if together.wait().is_leader() {
                        pending.wait();
                        clock.advance(SECOND);
                    }
                    together.wait();
                    Ok(())
                });
            }
            tasks.build()
        },
    );
    let mut rows = execute_stream(
        stage.observed_by(&clocked.session),
        clocked.session.task_ctx(),
    )
    .unwrap();
    assert!(rows.next().now_or_never().is_none());
    is_pending.wait();
    assert!(rows.next().await.is_none());
    let report = clocked.run.sample();
    let stage = operator(&report, "StageExec.1");
    assert_eq!(
        (&stage["workers"], &stage["busy"], &stage["busiestWorker"]),
        (&json!(1), &json!(1.0), &json!(1.0))
    );
    assert_near(&stage["busySeconds"], 3.0);
}

#[tokio::test]
async fn pending_node_awaits_until_its_wake_and_is_runnable_until_its_poll() {
    let clocked = Clocked::new(1);
    let reply = Arc::new(tokio::sync::Notify::new());
    let awaited = Arc::clone(&reply);
    let stage = StageExec::new(
        plan(&clocked.session, "SELECT n FROM few").await,
        move |rows| {
            let (schema, reply) = (rows.schema(), Arc::clone(&awaited));
            let rows =
                rows.and_then(move |batch| Arc::clone(&reply).notified_owned().map(|()| Ok(batch)));
            Box::pin(RecordBatchStreamAdapter::new(schema, rows))
        },
    );
    let mut rows = execute_stream(
        stage.observed_by(&clocked.session),
        clocked.session.task_ctx(),
    )
    .unwrap();
    assert!(rows.next().now_or_never().is_none());
    let after_a_second = || {
        clocked.run.advance(SECOND);
        clocked.run.sample()
    };
    let waiting = after_a_second();
    assert_all_time_is(&waiting, "StageExec.1", "awaiting");
    assert_all_time_is(&waiting, "result", "starved");
    assert_all_time_is(&waiting, "DataSourceExec.1", "blocked");

    reply.notify_one();
    let woken = after_a_second();
    assert_all_time_is(&woken, "StageExec.1", "runnable");
    assert_all_time_is(&woken, "result", "runnable");
}

#[tokio::test]
async fn slow_reader_is_the_cause_and_no_node_of_the_plan() {
    let clocked = Clocked::new(1);
    let mut rows = clocked
        .session
        .sql("SELECT n + 1 FROM few")
        .await
        .unwrap()
        .execute_stream()
        .await
        .unwrap();
    while rows.try_next().await.unwrap().is_some() {
        clocked.run.advance(SECOND / 4);
        clocked.run.tick();
    }
    let report = clocked.run.sample();
    assert_all_time_is(&report, "ProjectionExec.1", "blocked");
    assert_eq!(
        report["verdict"]["operators"],
        json!(["result"]),
        "{}",
        report["verdict"]
    );
}
