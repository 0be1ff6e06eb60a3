//! Operators and the scopes that group them.

#[cfg(feature = "enabled")]
use std::sync::Arc;

use crate::{Entered, Worker};
#[cfg(feature = "enabled")]
use crate::{
    hooks::{WorkerCore, spares, stack},
    sampler::{OperatorCore, Role, RunCore},
    types::clip,
};
#[cfg(feature = "enabled")]
use flowgauge_proto::{self as proto, State};

/// A named group of operators and of other scopes, from [`Run::scope`](crate::Run::scope).
#[derive(Clone)]
pub struct Scope {
    #[cfg(feature = "enabled")]
    pub(crate) run: Arc<RunCore>,
    #[cfg(feature = "enabled")]
    pub(crate) position: Option<u32>,
}
opaque_debug!(Scope);

impl Scope {
    /// A scope inside this one. See [`Run::scope`](crate::Run::scope).
    pub fn scope(&self, id: &str, name: &str) -> Scope {
        on!({
            Scope { run: Arc::clone(&self.run), position: self.run.add_scope(id, name, self.position) }
        } else {
            Scope {}
        })
    }

    /// An operator inside this scope. See [`Run::operator`](crate::Run::operator).
    #[track_caller]
    pub fn operator(&self, spec: impl Into<OperatorSpec>) -> Operator {
        on!({
            let mut operator = spec.into().operator;
            operator.scope = self.position;
            let caller = std::panic::Location::caller();
            let location = operator.location.take().unwrap_or_else(|| proto::SourceLocation {
                file: clip(caller.file()),
                line: caller.line(),
                column: caller.column(),
            });
            operator.location = (!location.file.is_empty()).then_some(location);
            Operator { core: self.run.add_operator(operator), run: Arc::clone(&self.run) }
        } else {
            Operator {}
        })
    }
}

/// What there is to say about an operator. Where an id is all, a string will do in its place.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// use flowgauge::OperatorSpec;
///
/// let keep = run.operator(OperatorSpec::new("keep").name("Keep paid orders").kind("filter"));
/// # Ok::<(), flowgauge::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct OperatorSpec {
    #[cfg(feature = "enabled")]
    operator: proto::Operator,
}

impl OperatorSpec {
    /// An operator whose id is unique in its run. Runs are compared by id, so keep it the same from
    /// run to run.
    pub fn new(id: &str) -> Self {
        on!({ Self { operator: proto::Operator { id: clip(id), ..Default::default() } } } else { Self {} })
    }

    /// What to show in place of the id.
    pub fn name(mut self, name: &str) -> Self {
        on!({ self.operator.name = clip(name) });
        self
    }

    /// Free text. The hints know `scan`, `filter`, `join`, `aggregate`, `limit`, `exchange`, `cte` and `subquery`.
    pub fn kind(mut self, kind: &str) -> Self {
        on!({ self.operator.kind = clip(kind) });
        self
    }

    /// Whether the engine could give it more workers. The default is that it could.
    pub fn parallelizable(mut self, parallelizable: bool) -> Self {
        on!({ self.operator.sequential = !parallelizable });
        self
    }

    /// Says that its sleeps and waits stand for work that each further worker does at the same speed, as
    /// with a database that has room to spare.
    ///
    /// Without this, a wait may be on a rate limit, and a forecast for more workers is a range.
    pub fn waits_scale(mut self) -> Self {
        on!({ self.operator.waits_scale = true });
        self
    }

    /// Whether it drops rows by a predicate of its own, as a scan with a pushed-down filter does.
    pub fn filters(mut self, filters: bool) -> Self {
        on!({ self.operator.filters = filters });
        self
    }

    /// What decides which of its workers gets a record, such as the name of a column. A verdict of skew
    /// names it.
    pub fn key(mut self, key: &str) -> Self {
        on!({ self.operator.key = clip(key) });
        self
    }

    /// Marks it as its scope's own work, such as scheduling the scope's operators. Its time is then
    /// the scope's self time.
    pub fn scope_self(mut self) -> Self {
        on!({ self.operator.scope_self = true });
        self
    }

    /// Where the user's program defines it, in any language. The default is the call that declares
    /// it. An empty `file`, or a 0, is unknown.
    pub fn location(mut self, file: &str, line: u32, column: u32) -> Self {
        on!({
            self.operator.location = Some(proto::SourceLocation {
                file: clip(file),
                line,
                column,
            })
        });
        self
    }
}

impl<S: AsRef<str>> From<S> for OperatorSpec {
    fn from(id: S) -> Self {
        Self::new(id.as_ref())
    }
}

/// A logical node of the workflow, from [`Run::operator`](crate::Run::operator).
///
/// Its state follows from its workers until the engine sets one. Dropping it changes nothing.
#[derive(Clone)]
pub struct Operator {
    #[cfg(feature = "enabled")]
    pub(crate) run: Arc<RunCore>,
    #[cfg(feature = "enabled")]
    pub(crate) core: Arc<OperatorCore>,
}
opaque_debug!(Operator);

impl Operator {
    /// Makes the calling thread a busy worker of this operator, until the guard is dropped.
    pub fn enter(&self) -> Entered {
        self.worker().enter()
    }

    /// Charges the calling thread's work to this operator, until the guard is dropped. It is for a pool's
    /// thread, such as rayon's or that of `spawn_blocking`, while it works for one of the operator's workers.
    ///
    /// That worker counts as busy while it waits for its helpers. A call costs over a microsecond, so make
    /// it once for a batch of small items, as in rayon's `map_init`.
    pub fn helper(&self) -> Entered {
        on!({
            // A pool may also run the work on the worker's own thread.
            let is_inside = stack::with_current(|core| core.belongs_to(&self.core)) == Some(true);
            if is_inside { Worker { core: None } } else { self.start(Role::Helper) }
        } else {
            Worker {}
        })
        .enter()
    }

    /// Starts a worker, as runnable, with the lowest index that no live worker has.
    ///
    /// A worker that takes over the index of one that has ended counts on from its totals, so
    /// workers can come and go without end.
    pub fn worker(&self) -> Worker {
        on!({ self.start(Role::Worker(None)) } else { Worker {} })
    }

    /// Starts a worker with the index by which [`Link::between`](crate::Link::between) names it.
    pub fn worker_at(&self, index: u32) -> Worker {
        on!({ self.start(Role::Worker(Some(index))) } else { Worker {} })
    }

    /// Counts work that a helper thread or task did while the worker that it helps was busy too. It
    /// adds to the operator's self time, and to no worker's share.
    #[inline]
    pub fn add_helper_time(&self, time: std::time::Duration) {
        on!({ self.core.add_helper_time(time) });
    }

    /// Says why the operator is costly and what would help, in whole sentences. They replace what was said
    /// before, and are a hint while the operator takes a noticeable part of the work.
    pub fn advise(&self, text: &str) {
        on!({ self.core.advice.store(Some(Arc::new(clip(text)))) });
    }

    /// Shows the operator as paused. Each worker still reports its own
    /// [`Activity::PAUSED`](crate::Activity::PAUSED).
    pub fn pause(&self) {
        on!({ self.set(State::Paused) });
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&self) {
        on!({ self.set(State::Unspecified) });
    }

    /// Retires the operator as completed. Its totals stay, and are in the report. Only the first end counts, until the operator is
    /// declared again.
    pub fn complete(&self) {
        on!({ self.set(State::Completed) });
    }

    /// Retires the operator as failed.
    pub fn fail(&self) {
        on!({
            self.run
                .record_failure(|| format!("{} failed", self.core.id));
            self.set(State::Failed);
        });
    }

    /// Retires the operator as killed.
    pub fn kill(&self) {
        on!({ self.set(State::Killed) });
    }

    /// Starts the worker of a task or a stream. Where those come and go quickly, it has any free index.
    pub(crate) fn task_worker(&self) -> Worker {
        on!({
            let core = (!self.run.is_inert()).then(|| WorkerCore::start_any(&self.run, &self.core));
            Worker { core }
        } else {
            Worker {}
        })
    }

    #[cfg(feature = "enabled")]
    fn start(&self, role: Role) -> Worker {
        let core = (!self.run.is_inert()).then(|| WorkerCore::start(&self.run, &self.core, role));
        Worker { core }
    }

    #[cfg(feature = "enabled")]
    fn set(&self, state: State) {
        self.core.state.set_unless_ended(state);
        spares::release_of_operator(&self.run, &self.core);
        self.core.touch(&self.run);
        self.run.sample_soon();
    }
}
