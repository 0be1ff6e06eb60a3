//! A verdict by ids, before it is put into words.

use crate::model::{ByLink, GraphLink, Hold, LinkId, OperatorId, VerdictKind};

/// Why a part of the graph flows as it does. Several causes share a kind and differ in their sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    Deadlock,
    Stalled(Stall),
    /// Stalled by a hold that the engine reports.
    Held,
    Link,
    Skew,
    Work,
    Input,
    TooEarly,
    Paused,
    Finished,
    Unclear,
    /// A process that runs some of the part has stopped reporting.
    Unheard,
}

/// What the operator that everyone waits for is doing. The most telling sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stall {
    Working,
    Awaiting,
    WithoutThread,
    NotTaking,
}

/// One operator's wait on a link, in a deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Waiting {
    pub(crate) link: LinkId,
    /// Whether the link's source waits for room. Otherwise its target waits for input.
    pub(crate) blocked: bool,
}

impl Waiting {
    /// The operator that waits, and the operator that it waits for.
    pub(crate) fn ends(&self, links: &ByLink<GraphLink>) -> (OperatorId, OperatorId) {
        let GraphLink { source, target, .. } = links[self.link];
        if self.blocked {
            (source, target)
        } else {
            (target, source)
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) cause: Cause,
    pub(crate) operators: Vec<OperatorId>,
    pub(crate) links: Vec<LinkId>,
    pub(crate) cycle: Vec<Waiting>,
    /// For how many seconds nothing has moved, in a deadlock or a stall.
    pub(crate) quiet_seconds: f64,
    /// In a report that goes by the run's longest phase, that phase's share of the run.
    pub(crate) phase_share: Option<f64>,
    /// The engine's hold on the part, with an operator of the part, since a hold may name none.
    pub(crate) hold: Option<(Hold, OperatorId)>,
    /// Whether the operators' threads have time to spare only because they wait for each other.
    pub(crate) takes_turns: bool,
}

impl Finding {
    pub(crate) fn new(cause: Cause, mut operators: Vec<OperatorId>) -> Self {
        operators.sort_unstable();
        Self {
            cause,
            operators,
            links: Vec::new(),
            cycle: Vec::new(),
            quiet_seconds: 0.0,
            phase_share: None,
            hold: None,
            takes_turns: false,
        }
    }

    pub(crate) fn nothing(cause: Cause) -> Self {
        Self::new(cause, Vec::new())
    }

    pub(crate) fn of_links(mut links: Vec<LinkId>) -> Self {
        links.sort_unstable();
        Self {
            links,
            ..Self::nothing(Cause::Link)
        }
    }

    pub(crate) fn kind(&self) -> VerdictKind {
        match self.cause {
            Cause::Deadlock => VerdictKind::Deadlock,
            Cause::Stalled(_) | Cause::Held => VerdictKind::Stalled,
            Cause::Link => VerdictKind::LinkBound,
            Cause::Skew => VerdictKind::Skew,
            Cause::Work => VerdictKind::Bottleneck,
            Cause::Input => VerdictKind::InputBound,
            Cause::TooEarly | Cause::Paused | Cause::Finished | Cause::Unclear | Cause::Unheard => {
                VerdictKind::None
            }
        }
    }

    pub(crate) fn is_stuck(&self) -> bool {
        self.kind() <= VerdictKind::Stalled
    }
}
