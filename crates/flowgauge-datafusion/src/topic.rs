//! What the plan alone says that a node could be told.

use datafusion::config::ConfigOptions;
use datafusion::physical_expr::utils::collect_columns;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::joins::{CrossJoinExec, HashJoinExec, NestedLoopJoinExec};

use crate::downcast::file_scan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    JoinWithoutCondition,
    JoinWithoutEquality,
    HashJoin,
    /// A Parquet scan that knows a predicate, and also reads columns that the predicate does not need.
    Pushdown,
    Other,
}

impl Topic {
    pub(crate) fn of(plan: &dyn ExecutionPlan, config: &ConfigOptions) -> Self {
        let could_skip_rows = file_scan(plan).is_some_and(|scan| {
            let predicate = scan.file_source.filter();
            scan.file_source.file_type() == "parquet"
                && !config.execution.parquet.pushdown_filters
                && predicate
                    .is_some_and(|it| collect_columns(&it).len() < plan.schema().fields().len())
        });
        match plan.downcast_ref::<NestedLoopJoinExec>() {
            Some(join) if join.filter().is_some() => Self::JoinWithoutEquality,
            Some(_) => Self::JoinWithoutCondition,
            None if plan.is::<CrossJoinExec>() => Self::JoinWithoutCondition,
            None if plan.is::<HashJoinExec>() => Self::HashJoin,
            None if could_skip_rows => Self::Pushdown,
            None => Self::Other,
        }
    }
}
