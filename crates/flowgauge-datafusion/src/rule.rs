//! The optimizer rule that wraps each node of a finished plan.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use datafusion::common::Result;
use datafusion::common::tree_node::{Transformed, TransformedResult, TreeNode};
use datafusion::config::ConfigOptions;
use datafusion::execution::SessionStateBuilder;
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::empty::EmptyExec;

use crate::Options;
use crate::dispatch::{Dispatcher, Settings};
use crate::graph::Graph;
use crate::node::ObservedExec;

/// Adds flowgauge to a session.
pub trait WithFlowgauge: Sized + sealed::Sealed {
    /// Makes each execution of a query a run. Call it after adding physical optimizer rules of your
    /// own, so that it sees the plan that runs.
    ///
    /// The first query takes DataFusion's one `JoinSetTracer`, after which setting another fails. If you
    /// have your own, give it to [`set_join_set_tracer`](crate::set_join_set_tracer) before that.
    ///
    /// Without flowgauge's `enabled` feature it does nothing.
    #[must_use]
    fn with_flowgauge(self) -> Self {
        self.with_flowgauge_options(Options::new())
    }

    /// [`with_flowgauge`](Self::with_flowgauge), with other settings. The last call holds.
    #[must_use]
    fn with_flowgauge_options(self, options: Options) -> Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::SessionStateBuilder {}
}

impl WithFlowgauge for SessionStateBuilder {
    fn with_flowgauge_options(self, options: Options) -> Self {
        if !flowgauge::ENABLED {
            return self;
        }
        self.with_physical_optimizer_rule(Arc::new(Observe(Arc::new(Settings::new(options)))))
    }
}

/// The plan as it was before flowgauge wrapped its nodes.
pub fn unobserved(plan: Arc<dyn ExecutionPlan>) -> Result<Arc<dyn ExecutionPlan>> {
    plan.transform_down(|node| {
        Ok(
            match (node.as_ref() as &dyn Any).downcast_ref::<ObservedExec>() {
                Some(wrapper) => Transformed::yes(Arc::clone(wrapper.inner())),
                None => Transformed::no(node),
            },
        )
    })
    .data()
}

#[derive(Debug)]
struct Observe(Arc<Settings>);

impl Observe {
    fn wrap(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &ConfigOptions,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        // A statement such as `SET` or `CREATE TABLE` has done its work, and this stands for its result.
        if plan.is::<EmptyExec>() && plan.schema().fields().is_empty() {
            return Ok(plan);
        }
        // A table provider that plans a query of its own hands back nodes that are wrapped already.
        let plan = unobserved(plan)?;
        let graph = Arc::new(Graph::of(&plan, self.0.options.literals, config));
        let mut next = 0;
        // This visits the nodes in the graph's order.
        plan.transform_up(|inner| {
            let dispatcher = (next == graph.root()).then(|| Dispatcher::new(Arc::clone(&self.0)));
            let wrapper = ObservedExec::new(inner, Arc::clone(&graph), next, dispatcher);
            next += 1;
            Ok(Transformed::yes(Arc::new(wrapper) as _))
        })
        .data()
    }
}

impl PhysicalOptimizerRule for Observe {
    fn optimize(
        &self,
        plan: Arc<dyn ExecutionPlan>,
        config: &ConfigOptions,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        // Wrapping asks a user's node to take new children, which nothing else may ever have asked of
        // it. So an error or a panic here must not fail the query.
        match catch_unwind(AssertUnwindSafe(|| self.wrap(Arc::clone(&plan), config))) {
            Ok(Ok(wrapped)) => return Ok(wrapped),
            Ok(Err(error)) => self.0.warn_once(&error),
            Err(_) => self
                .0
                .warn_once(&"a node panicked while its plan was being wrapped"),
        }
        Ok(plan)
    }

    fn name(&self) -> &str {
        "flowgauge"
    }

    fn schema_check(&self) -> bool {
        true
    }
}
