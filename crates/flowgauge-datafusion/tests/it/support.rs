//! Sessions whose runs a test can look at.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use datafusion::arrow::array::RecordBatch;
use datafusion::error::Result;
use datafusion::execution::SessionStateBuilder;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::{SessionConfig, SessionContext};
use flowgauge::Run;
use flowgauge::testing::ManualRun;
use flowgauge_datafusion::{Options, WithFlowgauge};
use serde_json::Value;

use crate::common::{self, BATCH, add_function, add_numbers};

pub(crate) fn builder(partitions: usize, batch: usize) -> SessionStateBuilder {
    let config = SessionConfig::new()
        .with_target_partitions(partitions)
        .with_batch_size(batch)
        // It is the dialect that has `AS MATERIALIZED`.
        .set_str("datafusion.sql_parser.dialect", "PostgreSQL");
    SessionStateBuilder::new()
        .with_config(config)
        .with_default_features()
}

pub(crate) fn with_numbers(builder: SessionStateBuilder, partitions: usize) -> SessionContext {
    let session = SessionContext::new_with_state(builder.build());
    add_numbers(&session, "few", 20, partitions);
    add_numbers(&session, "many", 60, partitions);
    session
}

pub(crate) async fn plan(session: &SessionContext, sql: &str) -> Arc<dyn ExecutionPlan> {
    session
        .sql(sql)
        .await
        .unwrap()
        .create_physical_plan()
        .await
        .unwrap()
}

/// A session on the real clock, with the tables `few` (2,000 rows) and `many` (6,000).
pub(crate) struct Watched {
    pub(crate) session: SessionContext,
    runs: Arc<Mutex<Vec<Run>>>,
}

impl Watched {
    pub(crate) fn new(partitions: usize) -> Self {
        Self::with(builder(partitions, BATCH), Options::new(), partitions)
    }

    pub(crate) fn with(builder: SessionStateBuilder, options: Options, partitions: usize) -> Self {
        let runs = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&runs);
        let options = options.start_run(move |query| {
            let run = query
                .builder(query.name())
                .serve(false)
                .record(false)
                .start()?;
            kept.lock().unwrap().push(run.clone());
            Ok(Some(run))
        });
        Self {
            session: with_numbers(builder.with_flowgauge_options(options), partitions),
            runs,
        }
    }

    pub(crate) async fn collect(&self, sql: &str) -> Result<Vec<RecordBatch>> {
        self.session.sql(sql).await?.collect().await
    }

    /// The reports of the runs that have begun since the last call.
    pub(crate) fn reports(&self) -> Vec<Value> {
        let runs = std::mem::take(&mut *self.runs.lock().unwrap());
        runs.iter().map(common::report).collect()
    }

    pub(crate) fn only_report(&self) -> Value {
        let mut reports = self.reports();
        assert_eq!(reports.len(), 1);
        reports.remove(0)
    }

    pub(crate) async fn report_of(&self, sql: &str) -> Value {
        self.collect(sql).await.unwrap();
        self.only_report()
    }
}

/// A session for one query, in which time passes only in the function `slow`: 100 ms for a batch.
pub(crate) struct Clocked {
    pub(crate) session: SessionContext,
    pub(crate) run: Arc<ManualRun>,
    /// The status at the end of each call of `slow`.
    pub(crate) statuses: Arc<Mutex<Vec<Value>>>,
}

impl Clocked {
    pub(crate) fn new(partitions: usize) -> Self {
        let settings = Run::builder("test").worker_noun("partition");
        let run = Arc::new(ManualRun::start(settings).unwrap());
        let given = Run::clone(&run);
        let options = Options::new().start_run(move |_| Ok(Some(given.clone())));
        let session = with_numbers(
            builder(partitions, BATCH).with_flowgauge_options(options),
            partitions,
        );
        let statuses = Arc::new(Mutex::new(Vec::new()));
        let (clock, seen) = (Arc::clone(&run), Arc::clone(&statuses));
        add_function(&session, "slow", move || {
            clock.advance(Duration::from_millis(100));
            seen.lock().unwrap().push(clock.sample());
        });
        Self {
            session,
            run,
            statuses,
        }
    }

    pub(crate) async fn report_of(&self, sql: &str) -> Value {
        self.session
            .sql(sql)
            .await
            .unwrap()
            .collect()
            .await
            .unwrap();
        self.run.sample()
    }
}

pub(crate) fn items<'a>(status: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    status[list].as_array().unwrap().iter()
}

/// The ids of the operators in this state.
pub(crate) fn in_state<'a>(report: &'a Value, state: &str) -> Vec<&'a str> {
    let operators = items(report, "operators").filter(|operator| operator["state"] == state);
    operators
        .map(|operator| operator["id"].as_str().unwrap())
        .collect()
}

#[track_caller]
pub(crate) fn assert_near(figure: &Value, expected: f64) {
    assert!(
        figure
            .as_f64()
            .is_some_and(|figure| (figure - expected).abs() < 1e-6),
        "{figure} is not {expected}"
    );
}
