//! One execution of a plan: its run, and how that run ends.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use datafusion::common::DataFusionError;
use datafusion::execution::TaskContext;
use datafusion::physical_plan::ExecutionPlan;
use flowgauge::{Credit, Lane, Link, Run, Unit};

use crate::advice::Adviser;
use crate::graph::{Graph, Node};
use crate::partition::{Outcome, Partition};
use crate::{lock, text};

/// A batch goes straight from a node to its reader, so a link has no maximum and no utilization.
pub(crate) const NO_QUEUE: Credit = Credit::unbounded(Unit::Messages);

pub(crate) struct Execution {
    run: Run,
    graph: Arc<Graph>,
    /// In the graph's order.
    nodes: Vec<NodeRun>,
    adviser: Adviser,
    literals: bool,
    /// Set by a failure or a cancellation. Before that, a stream is dropped early only because its
    /// reader has all that it needs, as under a `LIMIT`.
    stopping: AtomicBool,
    results: Mutex<Results>,
}

struct NodeRun {
    partitions: Vec<Partition>,
    /// The link to the node's parent.
    link: Option<Link>,
    /// The first of its children to fail.
    failed_child: OnceLock<usize>,
    panicked: AtomicBool,
}

/// The streams that the caller reads.
#[derive(Default)]
struct Results {
    open: usize,
    all_opened: bool,
    cancelled: bool,
    ended: bool,
}

/// How a stream ended.
#[derive(Clone, Copy)]
pub(crate) enum End<'a> {
    Drained,
    Dropped,
    Error(&'a DataFusionError),
    Panic,
}

/// The session extension by which nodes find their execution. A plan may keep a context for as long
/// as it lives, so this is weak.
struct ExecutionExtension(Weak<Execution>);

impl Execution {
    pub(crate) fn begin(run: Run, graph: Arc<Graph>, literals: bool) -> Arc<Self> {
        let operators: Vec<_> = graph
            .nodes
            .iter()
            .map(|node| run.operator(node.spec.clone()))
            .collect();
        let nodes = graph
            .nodes
            .iter()
            .zip(&operators)
            .map(|(node, operator)| NodeRun {
                partitions: (0..node.partitions as u32)
                    .map(|index| Partition::new(operator.clone(), index, node.role))
                    .collect(),
                link: node
                    .parent
                    .map(|(parent, port)| run.link(operator, &operators[parent]).port(port)),
                failed_child: OnceLock::new(),
                panicked: AtomicBool::new(false),
            });
        let nodes: Vec<_> = nodes.collect();
        // The whole graph shows from the start, also the parts that execute late or never.
        for link in nodes.iter().filter_map(|node| node.link.as_ref()) {
            link.declare(NO_QUEUE);
        }
        Arc::new(Self {
            run,
            graph,
            nodes,
            adviser: Adviser::new(operators),
            literals,
            stopping: AtomicBool::new(false),
            results: Mutex::default(),
        })
    }

    /// A copy of `context` in which [`find`](Self::find) finds this execution.
    pub(crate) fn add_to(self: &Arc<Self>, context: &TaskContext) -> Arc<TaskContext> {
        let extension = Arc::new(ExecutionExtension(Arc::downgrade(self)));
        Arc::new(TaskContext::new(
            context.task_id(),
            context.session_id(),
            context.session_config().clone().with_extension(extension),
            context.scalar_functions().clone(),
            context.higher_order_functions().clone(),
            context.aggregate_functions().clone(),
            context.window_functions().clone(),
            context.runtime_env(),
        ))
    }

    /// The execution of `graph` that a node is asked to take part in. It is taken from `context`, or
    /// else from `on_this_thread`, which gives the execution of the node that is running on this
    /// thread.
    pub(crate) fn find(
        context: &TaskContext,
        graph: &Arc<Graph>,
        on_this_thread: impl FnOnce() -> Option<Arc<Self>>,
    ) -> Option<Arc<Self>> {
        let is_of_graph = |execution: &Arc<Self>| Arc::ptr_eq(&execution.graph, graph);
        let extension = context
            .session_config()
            .get_extension::<ExecutionExtension>();
        match extension.map(|extension| extension.0.upgrade()) {
            Some(None) => None,
            Some(Some(execution)) if is_of_graph(&execution) => Some(execution),
            // A user's node may give its children a context of its own making.
            _ => on_this_thread().filter(is_of_graph),
        }
    }

    pub(crate) fn node(&self, node: usize) -> &Node {
        &self.graph.nodes[node]
    }

    /// A later optimizer rule may have given the node more partitions than the graph has. The extra
    /// partitions share workers with the others.
    pub(crate) fn partition(&self, node: usize, partition: usize) -> &Partition {
        let partitions = &self.nodes[node].partitions;
        &partitions[partition % partitions.len()]
    }

    /// `plan`, which is the node at `node`, has just begun to execute `partition`.
    pub(crate) fn follow_metrics(&self, node: usize, plan: &dyn ExecutionPlan, partition: usize) {
        if self.node(node).keeps_rows() {
            self.adviser.follow(node, plan, partition);
        }
    }

    pub(crate) fn count_rows(&self, node: usize, rows: usize) {
        self.adviser.count(&self.graph, node, rows);
    }

    pub(crate) fn count_drained(&self, node: usize) {
        self.adviser.count_drained(node);
    }

    pub(crate) fn link(&self, node: usize) -> Option<Link> {
        self.nodes[node].link.clone()
    }

    /// The lane of the task whose topmost stream is this partition's. The caller has a lane per result
    /// stream.
    pub(crate) fn lane(&self, node: usize, partition: usize) -> &Lane {
        let partition = self.partition(node.min(self.graph.root()), partition);
        partition.lane.get_or_init(|| self.run.lane())
    }

    /// Records the end of one of `node`'s streams or tasks, and returns the outcome for its worker.
    pub(crate) fn record_end(&self, node: usize, end: End<'_>) -> Outcome {
        let parent = self.node(node).parent;
        match end {
            End::Drained => Outcome::Completed,
            End::Dropped if parent.is_some() && !self.stopping.load(Ordering::Relaxed) => {
                Outcome::Completed
            }
            End::Dropped => {
                self.stopping.store(true, Ordering::Relaxed);
                Outcome::Killed
            }
            End::Error(_) | End::Panic => {
                self.stopping.store(true, Ordering::Relaxed);
                self.nodes[node]
                    .panicked
                    .fetch_or(matches!(end, End::Panic), Ordering::Relaxed);
                if let Some((parent, _)) = parent {
                    self.nodes[parent].failed_child.get_or_init(|| node);
                }
                // A node that only passes a failure on has not failed itself.
                match self.nodes[node].failed_child.get() {
                    Some(_) => Outcome::Killed,
                    None => Outcome::Failed,
                }
            }
        }
    }

    pub(crate) fn open_result(&self) {
        lock(&self.results).open += 1;
    }

    pub(crate) fn close_result(&self, end: End<'_>) {
        self.update_results(|results| {
            results.open -= 1;
            results.cancelled |= matches!(end, End::Dropped);
            match end {
                End::Drained | End::Dropped => None,
                End::Error(error) => Some(self.cause(Some(error))),
                End::Panic => Some(self.cause(None)),
            }
        });
    }

    /// No more of the root's partitions will be executed.
    pub(crate) fn expect_no_more(&self) {
        self.update_results(|results| {
            results.all_opened = true;
            None
        });
    }

    pub(crate) fn has_ended(&self) -> bool {
        lock(&self.results).ended
    }

    /// Whether the caller holds none of its streams.
    pub(crate) fn is_idle(&self) -> bool {
        lock(&self.results).open == 0
    }

    /// Applies `change`, and ends the run if the query is over. `change` returns the cause if the query
    /// has failed.
    fn update_results(&self, change: impl FnOnce(&mut Results) -> Option<String>) {
        let mut results = lock(&self.results);
        let failure = change(&mut results);
        let cancelled = results.cancelled;
        let is_over = failure.is_some() || (results.open == 0 && (results.all_opened || cancelled));
        if !is_over || std::mem::replace(&mut results.ended, true) {
            return;
        }
        // Ending the run can block, if the user has set an `end_timeout`.
        drop(results);
        self.adviser.finish(&self.graph);
        match failure {
            Some(cause) => self.run.fail(&cause),
            None if cancelled => self.run.kill(),
            None => self.run.complete(),
        }
    }

    fn cause(&self, error: Option<&DataFusionError>) -> String {
        let mut origin = self.graph.caller();
        while let Some(&child) = self.nodes[origin].failed_child.get() {
            origin = child;
        }
        let id = &self.node(origin).id;
        match error.filter(|_| !self.nodes[origin].panicked.load(Ordering::Relaxed)) {
            Some(error) => format!("{id} failed: {}", text::error(error, self.literals)),
            None => format!("{id} panicked"),
        }
    }
}
