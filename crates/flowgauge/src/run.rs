//! One execution of a workflow.

use std::fmt::Display;
#[cfg(feature = "enabled")]
use std::sync::Arc;

use crate::{Lane, Link, Operator, OperatorSpec, Scope};
#[cfg(feature = "enabled")]
use crate::{hooks::LaneCore, lifecycle::RunOwner};
#[cfg(feature = "enabled")]
use flowgauge_proto::State;

/// One execution of a named workflow. A process can have many at once.
///
/// It ends when it is told to, or else when its last clone is dropped, as by
/// [`finish`](Self::finish). Only the first end counts. Hooks can still be called after it, and change
/// nothing that is shown.
///
/// A drop inside a tokio runtime does not wait for the final counts to go out. A run that is still live
/// when the process exits ends then, with exact totals.
#[derive(Clone)]
#[must_use = "the run ends when this is dropped"]
pub struct Run {
    #[cfg(feature = "enabled")]
    pub(crate) owner: Arc<RunOwner>,
}
opaque_debug!(Run);

impl Run {
    /// The id by which commands and routes know the run. It is empty while off, and when `FLOWGAUGE_ENABLED` has
    /// switched flowgauge off.
    pub fn id(&self) -> &str {
        on!({ self.owner.core.info.id.as_str() } else { "" })
    }

    /// Declares an operator at the top level. An id that the run already has gives that operator
    /// again, as it was first described.
    #[track_caller]
    pub fn operator(&self, spec: impl Into<OperatorSpec>) -> Operator {
        self.top_level().operator(spec)
    }

    /// Declares a scope at the top level, with a name to show. An id that the run already has, at
    /// any level, gives that scope again.
    pub fn scope(&self, id: &str, name: &str) -> Scope {
        self.top_level().scope(id, name)
    }

    /// Describes the way from `source` to `target`, which must be operators of this run.
    pub fn link(&self, source: &Operator, target: &Operator) -> Link {
        on!({
            let run = Arc::clone(&self.owner.core);
            if Arc::ptr_eq(&run, &source.run) && Arc::ptr_eq(&run, &target.run) {
                return Link::new(run, source.core.position, target.core.position);
            }
            run.warn(format!(
                "The link from {} to {} is left out, because it names an operator of another run.",
                source.core.id, target.core.id
            ));
            Link::new(run, None, None)
        } else {
            Link {}
        })
    }

    /// A lane that moves between threads, such as a task that drives several fused operators.
    pub fn lane(&self) -> Lane {
        on!({ Lane { core: LaneCore::open(&self.owner.core, false) } } else { Lane {} })
    }

    /// A lane for the calling thread, whose processor time is counted as the lane's. Drop it, and its
    /// workers, before the thread ends.
    pub fn thread_lane(&self) -> Lane {
        on!({ Lane { core: LaneCore::open(&self.owner.core, true) } } else { Lane {} })
    }

    /// Shows the run as paused, so that it is not called stuck. Each worker still reports its own
    /// [`Activity::PAUSED`](crate::Activity::PAUSED).
    pub fn pause(&self) {
        on!({ self.owner.set(State::Paused) });
    }

    /// Undoes [`pause`](Self::pause).
    pub fn resume(&self) {
        on!({ self.owner.set(State::Running) });
    }

    /// Ends the run: as failed if a worker or operator has failed or this thread is panicking, and
    /// otherwise as completed.
    ///
    /// Like every end, it waits for the final counts to be sent and stored, for at most the
    /// [`end_timeout`](crate::RunBuilder::end_timeout).
    pub fn finish(&self) {
        on!({ self.owner.finish() });
    }

    /// Ends the run by the outcome of its work, and gives `result` back. An error is the cause with
    /// which the run [fails](Self::fail). Otherwise this is [`finish`](Self::finish).
    ///
    /// ```no_run
    /// # fn load(_: &flowgauge::Run) -> Result<(), Box<dyn std::error::Error>> { Ok(()) }
    /// let run = flowgauge::Run::builder("etl").start()?;
    /// run.finish_with(load(&run))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn finish_with<T, E: Display>(&self, result: Result<T, E>) -> Result<T, E> {
        on!({
            match &result {
                // The alternate form of an `anyhow::Error` has its causes too.
                Err(error) => self.fail(&format!("{error:#}")),
                Ok(_) => self.finish(),
            }
        });
        result
    }

    /// Ends the run as completed even if a worker has failed, for an engine that recovered.
    pub fn complete(&self) {
        on!({ self.owner.end(State::Completed, "") });
    }

    /// Ends the run as failed. The cause is shown, and stored with the run.
    pub fn fail(&self, cause: &str) {
        on!({ self.owner.end(State::Failed, cause) });
    }

    /// Ends the run as killed or cancelled.
    pub fn kill(&self) {
        on!({ self.owner.end(State::Killed, "") });
    }

    /// The newest status as JSON, as `/api/status` gives it: the report once the run has ended.
    /// `None` before the first sample, in a child that was forked after the start, and while off.
    pub fn status_json(&self) -> Option<String> {
        on!({ Some(String::from_utf8_lossy(&self.snapshot()?.status_json()).into_owned()) } else { None })
    }

    /// For flowgauge's own crates. It is no part of the stable interface.
    #[cfg(feature = "enabled")]
    #[doc(hidden)]
    pub fn snapshot(&self) -> Option<Arc<flowgauge_status::Snapshot>> {
        let run = &self.owner.core;
        run.process.is_current().then(|| run.latest.load_full())?
    }

    fn top_level(&self) -> Scope {
        on!({ Scope { run: Arc::clone(&self.owner.core), position: None } } else { Scope {} })
    }
}
