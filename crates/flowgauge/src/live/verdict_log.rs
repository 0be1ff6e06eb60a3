//! Changes of verdict as tracing events, so that they reach the host's logs.

use flowgauge_status::{LinkRef, Name, Snapshot, VerdictKind};

use super::log::Log;

/// The last verdict that was logged. Its sentence changes with every figure, so only what it names counts.
#[derive(Default)]
pub(super) struct VerdictLog {
    kind: VerdictKind,
    operators: Vec<Name>,
    links: Vec<LinkRef>,
}

impl VerdictLog {
    /// A run that is stuck is a warning, and any other change is information.
    pub(super) fn note(&mut self, snapshot: &Snapshot, log: &Log) {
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
