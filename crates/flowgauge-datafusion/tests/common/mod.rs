//! What the tests and the benchmark share.

pub(crate) mod tpch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use datafusion::arrow::array::{Int64Array, RecordBatch};
use datafusion::arrow::datatypes::DataType;
use datafusion::datasource::MemTable;
use datafusion::logical_expr::{ColumnarValue, Volatility, create_udf};
use datafusion::prelude::SessionContext;
use flowgauge::Run;
use serde_json::Value;

/// Rows in a batch of [`add_numbers`], and the batch size that sessions over such tables use.
pub(crate) const BATCH: usize = 100;

/// Queries over the tables `few` and `many` in which `slow` is the cause, with the id of its node.
pub(crate) const PLANTED: [(&str, &str, &str); 3] = [
    (
        "in a filter",
        "SELECT sum(n) FROM many WHERE slow(n) >= 0",
        "FilterExec.1",
    ),
    (
        "under a join's build side",
        "SELECT count(*) FROM (SELECT n FROM few WHERE slow(n) >= 0) AS build JOIN many ON build.n = many.n",
        "FilterExec.1",
    ),
    (
        "behind a repartition",
        "SELECT slow(total) FROM (SELECT sum(n) AS total FROM many GROUP BY n)",
        "ProjectionExec.1",
    ),
];

/// Adds a table whose column `n` counts from 0, with its batches dealt out over `partitions`.
pub(crate) fn add_numbers(session: &SessionContext, name: &str, batches: usize, partitions: usize) {
    let mut dealt = vec![Vec::new(); partitions];
    for batch in 0..batches {
        let numbers =
            Int64Array::from_iter_values((batch * BATCH..(batch + 1) * BATCH).map(|n| n as i64));
        dealt[batch % partitions]
            .push(RecordBatch::try_from_iter([("n", Arc::new(numbers) as _)]).unwrap());
    }
    let table = MemTable::try_new(dealt[0][0].schema(), dealt).unwrap();
    session.register_table(name, Arc::new(table)).unwrap();
}

/// Adds a function that returns its argument, after it has called `effect` once for the batch.
pub(crate) fn add_function(
    session: &SessionContext,
    name: &str,
    effect: impl Fn() + Send + Sync + 'static,
) {
    let body = Arc::new(move |arguments: &[ColumnarValue]| {
        effect();
        Ok(arguments[0].clone())
    });
    session.register_udf(create_udf(
        name,
        vec![DataType::Int64],
        DataType::Int64,
        Volatility::Volatile,
        body,
    ));
}

/// Waits for the run to end, and gives its report.
pub(crate) fn report(run: &Run) -> Value {
    let began = Instant::now();
    loop {
        let status: Value = run
            .status_json()
            .map_or(Value::Null, |json| serde_json::from_str(&json).unwrap());
        if status["run"]["state"]
            .as_str()
            .is_some_and(|state| state != "running")
        {
            return status;
        }
        assert!(
            began.elapsed() < Duration::from_secs(60),
            "the run has not ended: {status}"
        );
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub(crate) fn operator<'a>(status: &'a Value, id: &str) -> &'a Value {
    let operators = status["operators"].as_array().unwrap();
    let ids = || {
        operators
            .iter()
            .map(|operator| &operator["id"])
            .collect::<Vec<_>>()
    };
    operators
        .iter()
        .find(|operator| operator["id"] == id)
        .unwrap_or_else(|| panic!("no {id} in {:?}", ids()))
}
