//! Changes of verdict as tracing events, so that they reach the host's logs.

use std::sync::Mutex;
use std::time::Instant;

use flowgauge_status::{LinkRef, Name, Snapshot, VerdictKind};

use crate::sampler::{Log, Sink, Tick};
use crate::switch::lock;

pub(crate) struct VerdictLog {
    log: Log,
    /// Only the thread that samples locks it.
    last: Mutex<Logged>,
}

impl VerdictLog {
    pub(crate) fn new(log: Log) -> Self {
        let last = Mutex::default();
        Self { log, last }
    }
}

impl Sink for VerdictLog {
    fn accept(&self, tick: &Tick<'_>) {
        lock(&self.last).update(tick.snapshot, &self.log);
    }

    /// The end of a run flushes the log itself, after all sinks, since any of them may write to it.
    fn flush(&self, _deadline: Instant) {}
}

/// The last verdict that was logged. Its sentence changes with every figure, so only what it names counts.
#[derive(Default)]
struct Logged {
    kind: VerdictKind,
    operators: Vec<Name>,
    links: Vec<LinkRef>,
}

impl Logged {
    /// Logs the verdict if it has changed: as a warning if the run is stuck, and otherwise as information.
    fn update(&mut self, snapshot: &Snapshot, log: &Log) {
        let status = snapshot.status();
        let verdict = &status.verdict;
        if (self.kind, &self.operators, &self.links)
            == (verdict.kind, &verdict.operators, &verdict.links)
        {
            return;
        }
        *self = Self {
            kind: verdict.kind,
            operators: verdict.operators.clone(),
            links: verdict.links.clone(),
        };
        let (run, workflow, kind) = (status.run.id.clone(), status.run.name.clone(), verdict.kind);
        let operators = verdict.operators.clone();
        // A name must not be able to start a line of the log.
        let text = verdict.text.replace(char::is_control, " ");
        log.emit(move || {
            let (run, workflow, verdict) = (&*run, &*workflow, kind.as_str());
            if kind <= VerdictKind::Stalled {
                tracing::warn!(target: "flowgauge", run, workflow, verdict, ?operators, "{text}");
            } else {
                tracing::info!(target: "flowgauge", run, workflow, verdict, ?operators, "{text}");
            }
        });
    }
}
