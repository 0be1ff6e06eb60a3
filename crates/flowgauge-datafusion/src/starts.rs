//! Decides which calls of the root's `execute` are one execution.
//!
//! DataFusion has no word for that. A caller executes each partition once, usually with one
//! context, in any order and at any time, and may then do it all again.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use datafusion::execution::TaskContext;

use crate::execution::Execution;
use crate::outline::Outline;
use crate::{Options, Query, lock, tasks};

/// How many executions of one plan may wait for the rest of their partitions.
const WAITING: usize = 64;

/// What the plans of one session share.
#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) options: Options,
    has_complained: AtomicBool,
}

impl Settings {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            options,
            has_complained: AtomicBool::new(false),
        }
    }

    /// Logs why a query runs unobserved, unless the session has done so before.
    pub(crate) fn complain(&self, cause: &dyn Display) {
        if !self.has_complained.swap(true, Ordering::Relaxed) {
            log::warn!(target: "flowgauge", "a query runs unobserved: {cause}");
        }
    }
}

/// An execution, and the context that carries it to the nodes below the root.
type Observed = (Arc<Execution>, Arc<TaskContext>);

/// An execution of which some partitions have not been executed.
struct Waiting {
    /// `None` if it runs unobserved.
    observed: Option<Observed>,
    /// The context of its first call.
    context: Weak<TaskContext>,
    claimed: Vec<bool>,
}

impl Waiting {
    fn began_with(&self, context: &Arc<TaskContext>) -> bool {
        std::ptr::eq(self.context.as_ptr(), Arc::as_ptr(context))
    }

    /// Whether a call with `context` may come from the caller that began it: one who has only one
    /// context, or one who makes a new context for each call.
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

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(execution) = self.execution() {
            execution.expect_no_more();
        }
    }
}

/// The root's account of its executions.
pub(crate) struct Starts {
    settings: Arc<Settings>,
    /// Oldest first.
    waiting: Mutex<Vec<Waiting>>,
}

impl Starts {
    pub(crate) fn new(settings: Arc<Settings>) -> Self {
        Self {
            settings,
            waiting: Mutex::default(),
        }
    }

    /// The execution to which this call belongs, begun if need be, with one more open result.
    pub(crate) fn claim(
        &self,
        outline: &Arc<Outline>,
        partition: usize,
        partitions: usize,
        context: &Arc<TaskContext>,
    ) -> Option<Observed> {
        if partition >= partitions {
            return None;
        }
        let mut waiting = lock(&self.waiting);
        let fits =
            |other: &Waiting| other.claimed.len() == partitions && other.takes(partition, context);
        let index = waiting.iter().position(fits).unwrap_or_else(|| {
            // A caller who begins again has left the rest of an idle execution for good.
            waiting.retain(|other| {
                !(other.may_be_for(context) && other.execution().is_none_or(Execution::is_idle))
            });
            if waiting.len() >= WAITING {
                waiting.remove(0);
            }
            waiting.push(Waiting {
                observed: self.begin(outline, context),
                context: Arc::downgrade(context),
                claimed: vec![false; partitions],
            });
            waiting.len() - 1
        });

        let entry = &mut waiting[index];
        entry.claimed[partition] = true;
        let observed = entry.observed.as_ref().map(|(execution, first_context)| {
            execution.open_result();
            let context = match entry.began_with(context) {
                true => Arc::clone(first_context),
                false => execution.carried_by(context),
            };
            (Arc::clone(execution), context)
        });
        if !entry.claimed.contains(&false) {
            waiting.remove(index);
        }
        observed
    }

    fn begin(&self, outline: &Arc<Outline>, context: &TaskContext) -> Option<Observed> {
        let options = &self.settings.options;
        let started = (options.start)(&Query {
            name: &outline.name,
            context,
        });
        let run = started
            .inspect_err(|error| self.settings.complain(error))
            .ok()??;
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
        let execution = Execution::begin(run, Arc::clone(outline), options.literals);
        let context = execution.carried_by(context);
        Some((execution, context))
    }
}
