//! The wrapper around each node of a plan. Every method but `execute` is passed on to the node.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{Result, Statistics};
use datafusion::config::ConfigOptions;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::{
    Distribution, OrderingRequirements, PhysicalExpr, PhysicalSortExpr,
};
use datafusion::physical_plan::execution_plan::{
    CardinalityEffect, InvariantLevel, ReplaceChildrenOptions,
};
use datafusion::physical_plan::filter_pushdown::{
    ChildPushdownResult, FilterDescription, FilterPushdownPhase, FilterPushdownPropagation,
};
use datafusion::physical_plan::metrics::MetricsSet;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::{
    ChildStats, DisplayAs, DisplayFormatType, ExecutionPlan, InputDistributionRequirements,
    PlanProperties, SortOrderPushdownResult, StatisticsArgs,
};

use crate::dispatch::Dispatcher;
use crate::execution::Execution;
use crate::graph::Graph;
use crate::pollable;
use crate::stream::observe;

type Plan = Arc<dyn ExecutionPlan>;

pub(crate) struct ObservedExec {
    /// Its children are wrapped too, so the wrapper adds no level to the tree.
    inner: Plan,
    graph: Arc<Graph>,
    position: usize,
    /// `Some` only for the root.
    dispatcher: Option<Arc<Dispatcher>>,
}

impl ObservedExec {
    pub(crate) fn new(
        inner: Plan,
        graph: Arc<Graph>,
        position: usize,
        dispatcher: Option<Dispatcher>,
    ) -> Self {
        Self {
            inner,
            graph,
            position,
            dispatcher: dispatcher.map(Arc::new),
        }
    }

    pub(crate) fn inner(&self) -> &Plan {
        &self.inner
    }

    /// Wraps a copy of the node as the same operator. A recursive query makes a copy in each round.
    fn around(&self, inner: Plan) -> Plan {
        Arc::new(Self {
            inner,
            graph: Arc::clone(&self.graph),
            position: self.position,
            dispatcher: self.dispatcher.clone(),
        })
    }
}

impl fmt::Debug for ObservedExec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}

impl DisplayAs for ObservedExec {
    fn fmt_as(&self, format: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt_as(format, f)
    }
}

#[warn(
    clippy::missing_trait_methods,
    reason = "a default would hide the node's own answer"
)]
#[allow(deprecated, reason = "callers may still use these methods")]
impl ExecutionPlan for ObservedExec {
    fn execute(
        &self,
        partition: usize,
        context: Arc<TaskContext>,
    ) -> Result<SendableRecordBatchStream> {
        let run_in = |execution: &Arc<Execution>, context| {
            observe(execution, self.position, partition, || {
                let stream = self.inner.execute(partition, context);
                execution.follow_metrics(self.position, self.inner.as_ref(), partition);
                stream
            })
        };
        let Some(dispatcher) = &self.dispatcher else {
            let on_this_thread =
                || pollable::current().map(|caller| Arc::clone(caller.execution()));
            return match Execution::find(&context, &self.graph, on_this_thread) {
                Some(execution) => run_in(&execution, context),
                None => self.inner.execute(partition, context),
            };
        };
        let partitions = self.properties().partitioning.partition_count();
        match dispatcher.claim(&self.graph, partition, partitions, &context) {
            Some((execution, context)) => {
                observe(&execution, self.graph.caller(), partition, || {
                    run_in(&execution, context)
                })
            }
            None => self.inner.execute(partition, context),
        }
    }

    fn downcast_delegate(&self) -> Option<&dyn ExecutionPlan> {
        Some(self.inner.as_ref())
    }

    fn static_name() -> &'static str {
        "ObservedExec"
    }

    fn replace_children(
        self: Arc<Self>,
        children: Vec<Plan>,
        options: ReplaceChildrenOptions,
    ) -> Result<Plan> {
        Ok(self.around(Arc::clone(&self.inner).replace_children(children, options)?))
    }

    fn with_new_children(self: Arc<Self>, children: Vec<Plan>) -> Result<Plan> {
        Ok(self.around(Arc::clone(&self.inner).with_new_children(children)?))
    }

    fn with_new_children_and_same_properties(self: Arc<Self>, children: Vec<Plan>) -> Result<Plan> {
        Ok(self.around(Arc::clone(&self.inner).with_new_children_and_same_properties(children)?))
    }

    fn reset_state(self: Arc<Self>) -> Result<Plan> {
        Ok(self.around(Arc::clone(&self.inner).reset_state()?))
    }

    fn with_new_state(&self, state: Arc<dyn Any + Send + Sync>) -> Option<Plan> {
        Some(self.around(self.inner.with_new_state(state)?))
    }

    fn repartitioned(&self, partitions: usize, config: &ConfigOptions) -> Result<Option<Plan>> {
        Ok(self
            .inner
            .repartitioned(partitions, config)?
            .map(|plan| self.around(plan)))
    }

    fn with_fetch(&self, limit: Option<usize>) -> Option<Plan> {
        Some(self.around(self.inner.with_fetch(limit)?))
    }

    fn with_preserve_order(&self, preserve_order: bool) -> Option<Plan> {
        Some(self.around(self.inner.with_preserve_order(preserve_order)?))
    }

    fn name(&self) -> &str {
        self.inner.name()
    }

    fn schema(&self) -> SchemaRef {
        self.inner.schema()
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.inner.properties()
    }

    fn children(&self) -> Vec<&Plan> {
        self.inner.children()
    }

    fn metrics(&self) -> Option<MetricsSet> {
        self.inner.metrics()
    }

    fn fetch(&self) -> Option<usize> {
        self.inner.fetch()
    }

    fn check_invariants(&self, check: InvariantLevel) -> Result<()> {
        self.inner.check_invariants(check)
    }

    fn dynamic_expressions_produced(&self) -> Vec<Arc<dyn PhysicalExpr>> {
        self.inner.dynamic_expressions_produced()
    }

    fn required_input_distribution(&self) -> Vec<Distribution> {
        self.inner.required_input_distribution()
    }

    fn input_distribution_requirements(&self) -> InputDistributionRequirements {
        self.inner.input_distribution_requirements()
    }

    fn required_input_ordering(&self) -> Vec<Option<OrderingRequirements>> {
        self.inner.required_input_ordering()
    }

    fn maintains_input_order(&self) -> Vec<bool> {
        self.inner.maintains_input_order()
    }

    fn benefits_from_input_partitioning(&self) -> Vec<bool> {
        self.inner.benefits_from_input_partitioning()
    }

    fn apply_expressions(
        &self,
        visit: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        self.inner.apply_expressions(visit)
    }

    fn partition_statistics(&self, partition: Option<usize>) -> Result<Arc<Statistics>> {
        self.inner.partition_statistics(partition)
    }

    fn statistics_from_inputs(
        &self,
        inputs: &[Arc<Statistics>],
        args: &StatisticsArgs,
    ) -> Result<Arc<Statistics>> {
        self.inner.statistics_from_inputs(inputs, args)
    }

    fn child_stats_requests(&self, partition: Option<usize>) -> Vec<ChildStats> {
        self.inner.child_stats_requests(partition)
    }

    fn supports_limit_pushdown(&self) -> bool {
        self.inner.supports_limit_pushdown()
    }

    #[cfg(not(datafusion_55))]
    fn limit_behavior(&self) -> datafusion::physical_plan::execution_plan::LimitBehavior {
        self.inner.limit_behavior()
    }

    fn cardinality_effect(&self) -> CardinalityEffect {
        self.inner.cardinality_effect()
    }

    fn try_swapping_with_projection(&self, projection: &ProjectionExec) -> Result<Option<Plan>> {
        self.inner.try_swapping_with_projection(projection)
    }

    fn gather_filters_for_pushdown(
        &self,
        phase: FilterPushdownPhase,
        filters: Vec<Arc<dyn PhysicalExpr>>,
        config: &ConfigOptions,
    ) -> Result<FilterDescription> {
        self.inner
            .gather_filters_for_pushdown(phase, filters, config)
    }

    fn handle_child_pushdown_result(
        &self,
        phase: FilterPushdownPhase,
        result: ChildPushdownResult,
        config: &ConfigOptions,
    ) -> Result<FilterPushdownPropagation<Plan>> {
        self.inner
            .handle_child_pushdown_result(phase, result, config)
    }

    fn try_pushdown_sort(
        &self,
        order: &[PhysicalSortExpr],
    ) -> Result<SortOrderPushdownResult<Plan>> {
        self.inner.try_pushdown_sort(order)
    }
}
