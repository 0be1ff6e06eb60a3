//! What the user can choose.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use datafusion::execution::TaskContext;
use flowgauge::{Run, RunBuilder};

type Start = dyn Fn(&Query<'_>) -> Result<Option<Run>, flowgauge::Error> + Send + Sync;

/// The settings for [`with_flowgauge_options`](crate::WithFlowgauge::with_flowgauge_options).
///
/// ```
/// use flowgauge_datafusion::Options;
///
/// let options = Options::new().start_run(|query| {
///     let session = query.context().session_id();
///     query.builder("reports").label("session", &session).start().map(Some)
/// });
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) literals: bool,
    pub(crate) spawned_tasks: bool,
    pub(crate) start: Arc<Start>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            literals: false,
            spawned_tasks: true,
            start: Arc::new(|query| query.builder(query.name()).start().map(Some)),
        }
    }

    /// Whether operators are named by their lines of `EXPLAIN`, and a failed run keeps its error's
    /// message. Both can hold literals, paths and values from the data, so the default is no.
    ///
    /// Operator ids and the run's name are the same either way.
    pub fn literals(mut self, literals: bool) -> Self {
        self.literals = literals;
        self
    }

    /// Whether the first query installs DataFusion's one, global `JoinSetTracer`, through which
    /// spawned tasks are charged to their nodes. The default is yes.
    ///
    /// To keep a tracer of your own as well, see [`set_join_set_tracer`](crate::set_join_set_tracer).
    pub fn spawned_tasks(mut self, spawned_tasks: bool) -> Self {
        self.spawned_tasks = spawned_tasks;
        self
    }

    /// Starts each query's run, to name it, label it, give it a bus or keep a clone of it.
    ///
    /// With `None` the query runs unobserved. So it does after an error, the first of which is
    /// logged. The function is called when a plan begins to execute, and must not execute that plan.
    pub fn start_run(
        mut self,
        start: impl Fn(&Query<'_>) -> Result<Option<Run>, flowgauge::Error> + Send + Sync + 'static,
    ) -> Self {
        self.start = Arc::new(start);
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("literals", &self.literals)
            .field("spawned_tasks", &self.spawned_tasks)
            .finish_non_exhaustive()
    }
}

/// A query that is about to execute. See [`Options::start_run`].
#[derive(Debug)]
pub struct Query<'a> {
    pub(crate) name: &'a str,
    pub(crate) context: &'a TaskContext,
}

impl Query<'_> {
    /// The default name of its run: `query-` and a checksum of the plan without its literals.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The context in which it executes, with the session's id and configuration.
    pub fn context(&self) -> &TaskContext {
        self.context
    }

    /// The settings for a run called `name`, whose advice speaks of partitions and whose end does
    /// not block the async thread on which the query ends.
    ///
    /// It has a random [`run_key`](RunBuilder::run_key), so that a collector keeps it apart from the
    /// same query in other processes. Give the parts of a distributed query a key in common.
    pub fn builder(&self, name: &str) -> RunBuilder {
        Run::builder(name)
            .run_key(&format!("{:016x}", RandomState::new().hash_one(name)))
            .label("engine", "datafusion")
            .worker_noun("partition")
            .end_timeout(Duration::ZERO)
    }
}
