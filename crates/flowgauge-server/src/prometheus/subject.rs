//! What a series is about within its workflow.

use flowgauge_status::{LinkRef, Name};

use super::text::Labels;

/// The same in every run of a workflow.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Run,
    Operator(Name),
    Link(LinkRef),
}

impl Subject {
    pub(super) fn labels(&self, workflow: &str) -> Labels {
        let labels = Labels::default().and("workflow", workflow);
        match self {
            Self::Run => labels,
            Self::Operator(id) => labels.and("operator", id),
            Self::Link(link) => labels
                .and("source", &link.source)
                .and("target", &link.target)
                .and("port", &link.port.to_string()),
        }
    }
}
