//! The run that an application installs, into which its libraries report.

#[cfg(feature = "enabled")]
use std::sync::{Arc, Weak};

#[cfg(feature = "enabled")]
use arc_swap::ArcSwap;
#[cfg(feature = "enabled")]
use flowgauge_probe::PerProcess;

#[cfg(feature = "enabled")]
use crate::sampler::RunCore;
use crate::{Link, Operator, OperatorSpec, Run, Scope};

/// Weak, so that a run ends when the application drops it, and is then freed.
#[cfg(feature = "enabled")]
static INSTALLED: PerProcess<ArcSwap<Weak<RunCore>>> = PerProcess::new(ArcSwap::default);

impl Run {
    /// Makes this the run of [`operator`] and [`link`], until it ends or another is installed.
    ///
    /// ```
    /// let _run = flowgauge::Run::builder("app").serve(false).record(false).start()?.install();
    ///
    /// // Anywhere in the program, or in a library that it uses:
    /// let _worker = flowgauge::operator("parse").enter();
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    pub fn install(self) -> Self {
        on!({ INSTALLED.store(Arc::new(Arc::downgrade(&self.owner.core))) });
        self
    }
}

/// [`Run::operator`] of the [installed](Run::install) run. With none, the operator observes nothing, and
/// no thread starts.
#[track_caller]
pub fn operator(spec: impl Into<OperatorSpec>) -> Operator {
    top_level().operator(spec)
}

/// [`Run::link`] of the [installed](Run::install) run, between the operators with these ids.
///
/// Looking the ids up takes a lock, so keep the link if it carries many messages.
#[track_caller]
pub fn link(source: impl Into<OperatorSpec>, target: impl Into<OperatorSpec>) -> Link {
    let top = top_level();
    let (source, target) = (top.operator(source), top.operator(target));
    on!({ Link::new(top.run, source.core.position, target.core.position) } else { Link {} })
}

fn top_level() -> Scope {
    on!({
        static INERT: PerProcess<Arc<RunCore>> = PerProcess::new(RunCore::inert);
        let live = INSTALLED.load().upgrade().filter(|run| run.end.get().is_none());
        Scope { run: live.unwrap_or_else(|| Arc::clone(&INERT)), position: None }
    } else {
        Scope {}
    })
}
