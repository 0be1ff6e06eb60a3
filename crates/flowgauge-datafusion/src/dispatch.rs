//! Decides which calls of the root's `execute` are one execution.
//!
//! DataFusion does not mark where an execution begins or ends. A caller executes each partition once,
//! usually with one context, in any order and at any time, and may then execute the whole plan again.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use datafusion::execution::TaskContext;

use crate::execution::Execution;
use crate::graph::Graph;
use crate::{Options, Query, lock, tasks};

/// How many executions of one plan may wait for the rest of their partitions.
const MAX_PARTLY_STARTED: usize = 64;

/// What the plans of one session share.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) options: Options,
    has_warned: AtomicBool,
}

impl Settings {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            options,
            has_warned: AtomicBool::new(false),
        }
    }

    /// Logs why a query runs unobserved, unless the session has done so before.
    pub(crate) fn warn_once(&self, cause: &dyn Display) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            log::warn!(target: "flowgauge", "a query runs unobserved: {cause}");
        }
    }
}

/// An execution, and the context that carries it to the nodes below the root.
type Observed = (Arc<Execution>, Arc<TaskContext>);

/// An execution of which some partitions have not been executed.
struct PartlyStarted {
    /// `None` if it runs unobserved.
    observed: Option<Observed>,
    /// The context of its first call.
    context: Weak<TaskContext>,
    claimed: Vec<bool>,
}

impl PartlyStarted {
    fn began_with(&self, context: &Arc<TaskContext>) -> bool {
        std::ptr::eq(self.context.as_ptr(), Arc::as_ptr(context))
    }

    /// Whether a call with `context` may come from the caller that began this execution. Either the
    /// context is the same, or the first context is gone, as when a caller makes a new context for each
    /// call.
    fn may_be_for(&self, context: &Arc<TaskContext>) -> bool {
        self.began_with(context) || self.context.strong_count() == 0
    }

    fn execution(&self) -> Option<&Execution> {
        self.observed
            .as_ref()
            .map(|(execution, _)| execution.as_ref())
    }

    fn takes(&self, partition: usize, context: &Arc<TaskContext>) -> bool {
        // A partition that starts after another has failed belongs to that run, and not to a new one.
        let has_ended = self.execution().is_some_and(Execution::has_ended);
        !self.claimed[partition]
            && self.may_be_for(context)
            && (!has_ended || self.began_with(context))
    }
}

impl Drop for PartlyStarted {
    fn drop(&mut self) {
        if let Some(execution) = self.execution() {
            execution.expect_no_more();
        }
    }
}

/// Assigns each call of the root's `execute` to an execution.
pub(crate) struct Dispatcher {
    settings: Arc<Settings>,
    /// Oldest first.
    partly_started: Mutex<Vec<PartlyStarted>>,
}

impl Dispatcher {
    pub(crate) fn new(settings: Arc<Settings>) -> Self {
        Self {
            settings,
            partly_started: Mutex::default(),
        }
    }

    /// Finds or begins the execution that this call belongs to, and counts one more open result stream.
    pub(crate) fn claim(
        &self,
        graph: &Arc<Graph>,
        partition: usize,
        partitions: usize,
        context: &Arc<TaskContext>,
    ) -> Option<Observed> {
        if partition >= partitions {
            return None;
        }
        let mut partly_started = lock(&self.partly_started);
        let fits = |other: &PartlyStarted| {
            other.claimed.len() == partitions && other.takes(partition, context)
        };
        let index = partly_started.iter().position(fits).unwrap_or_else(|| {
            // A caller that begins again will not execute the remaining partitions of its idle
            // executions.
            partly_started.retain(|other| {
                !(other.may_be_for(context) && other.execution().is_none_or(Execution::is_idle))
            });
            if partly_started.len() >= MAX_PARTLY_STARTED {
                partly_started.remove(0);
            }
            partly_started.push(PartlyStarted {
                observed: self.begin(graph, context),
                context: Arc::downgrade(context),
                claimed: vec![false; partitions],
            });
            partly_started.len() - 1
        });

        let entry = &mut partly_started[index];
        entry.claimed[partition] = true;
        let observed = entry.observed.as_ref().map(|(execution, first_context)| {
            execution.open_result();
            let context = match entry.began_with(context) {
                true => Arc::clone(first_context),
                false => execution.add_to(context),
            };
            (Arc::clone(execution), context)
        });
        if !entry.claimed.contains(&false) {
            partly_started.remove(index);
        }
        observed
    }

    fn begin(&self, graph: &Arc<Graph>, context: &TaskContext) -> Option<Observed> {
        let options = &self.settings.options;
        let started = (options.start)(&Query {
            name: &graph.name,
            context,
        });
        let run = started
            .inspect_err(|error| self.settings.warn_once(error))
            .ok()??;
        if run.id().is_empty() {
            // A variable has switched flowgauge off.
            return None;
        }
        if options.spawned_tasks {
            tasks::install();
        }
        if !tasks::are_traced() {
            run.warn(
                "The work of tasks that DataFusion spawns is not counted, so sorts, repartitions and \
                 writes look less busy than they are. Set your JoinSetTracer with \
                 flowgauge_datafusion::set_join_set_tracer to have it counted.",
            );
        }
        let execution = Execution::begin(run, Arc::clone(graph), options.literals);
        let context = execution.add_to(context);
        Some((execution, context))
    }
}
