//! A user's own plan node, which does to its input's stream whatever a test says.

use std::fmt;
use std::sync::Arc;

use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::config::ConfigOptions;
use datafusion::error::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_optimizer::PhysicalOptimizerRule;
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, PhysicalExpr, PlanProperties,
};
use datafusion::prelude::SessionContext;

type Plan = Arc<dyn ExecutionPlan>;
type Body = dyn Fn(SendableRecordBatchStream) -> SendableRecordBatchStream + Send + Sync;

#[derive(Clone)]
pub(crate) struct StageExec {
    input: Plan,
    body: Arc<Body>,
    pub(crate) takes_new_children: bool,
    pub(crate) passes_on_context: bool,
}

impl StageExec {
    pub(crate) fn new(
        input: Plan,
        body: impl Fn(SendableRecordBatchStream) -> SendableRecordBatchStream + Send + Sync + 'static,
    ) -> Self {
        Self {
            input,
            body: Arc::new(body),
            takes_new_children: true,
            passes_on_context: true,
        }
    }

    /// The plan as the session's last rule, which is flowgauge's, leaves it.
    pub(crate) fn observed_by(self, session: &SessionContext) -> Plan {
        let state = session.state();
        let rule: &dyn PhysicalOptimizerRule = state.physical_optimizers().last().unwrap().as_ref();
        rule.optimize(Arc::new(self), &ConfigOptions::new())
            .unwrap()
    }
}

impl fmt::Debug for StageExec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("StageExec")
    }
}

impl DisplayAs for StageExec {
    fn fmt_as(&self, _: DisplayFormatType, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("StageExec")
    }
}

impl ExecutionPlan for StageExec {
    fn name(&self) -> &str {
        "StageExec('hunter2')"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        self.input.properties()
    }

    fn children(&self) -> Vec<&Plan> {
        vec![&self.input]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Plan>) -> Result<Plan> {
        assert!(self.takes_new_children, "not implemented");
        Ok(Arc::new(Self {
            input: children.remove(0),
            ..Self::clone(&self)
        }))
    }

    fn execute(
        &self,
        partition: usize,
        context: Arc<TaskContext>,
    ) -> Result<SendableRecordBatchStream> {
        let context = if self.passes_on_context {
            context
        } else {
            Arc::default()
        };
        Ok((self.body)(self.input.execute(partition, context)?))
    }
}
