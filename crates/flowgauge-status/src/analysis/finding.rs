//! A verdict by ids, before it is put into words.

use super::{
    Facts,
    figures::{is_parked, main_named_wait, positive, ratio, share_waiting_for, unit},
    resources::{Constraint, Kind},
    thresholds::{ABANDONED_SECONDS, DOMINANT_RATIO, FEW_CALLERS, FIRST_VERDICT_NANOS},
};
use crate::model::{
    ByLink, ByPart, GraphLink, Hold, LinkId, OperatorId, OperatorStatus, Renumbering, VerdictKind,
};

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
    /// A worker that reports nothing for now is computing.
    LongCall,
    Input,
    /// The pace is set by something that has no probe, at or beyond the operator.
    Unseen,
    /// The operator goes on, although all that it sends to have ended.
    Abandoned,
    Failed,
    TooEarly,
    Paused,
    Finished,
    Unclear,
    /// No core is free, and another part takes more of them.
    Crowded,
    /// A process that runs some of the part has stopped reporting.
    Unheard,
}

/// What the operator that everyone waits for is doing. The most telling sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stall {
    Working,
    Awaiting,
    /// Workers wait for each other on locks or channels that have no probe.
    Entangled,
    WithoutThread,
    /// A sender waits for room in an empty queue.
    HoldsRoom,
    NotTaking,
}

/// One operator's wait on a link, in a deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Waiting {
    pub(crate) link: LinkId,
    pub(crate) awaits: Awaits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Awaits {
    /// The link's target waits for a message.
    Input,
    /// Its source waits to send.
    Room,
    /// Its source waits for the answer to what it has sent.
    Reply,
}

impl Waiting {
    /// The operator that waits, and the operator that it waits for.
    pub(crate) fn ends(&self, links: &ByLink<GraphLink>) -> (OperatorId, OperatorId) {
        let GraphLink { source, target, .. } = links[self.link];
        match self.awaits {
            Awaits::Input => (target, source),
            Awaits::Room | Awaits::Reply => (source, target),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) cause: Cause,
    pub(crate) operators: Vec<OperatorId>,
    pub(crate) cycle: Vec<Waiting>,
    /// For how many seconds nothing has moved, in a deadlock or a stall.
    pub(crate) quiet_seconds: f64,
    /// The engine's hold on the part, with an operator of the part, since a hold may name none.
    pub(crate) hold: Option<(Hold, OperatorId)>,
    /// What the model says limits a part that flows.
    pub(crate) limit: Option<Constraint>,
}

impl Finding {
    pub(crate) fn new(cause: Cause, mut operators: Vec<OperatorId>) -> Self {
        operators.sort_unstable();
        Self {
            cause,
            operators,
            cycle: Vec::new(),
            quiet_seconds: 0.0,
            hold: None,
            limit: None,
        }
    }

    pub(crate) fn nothing(cause: Cause) -> Self {
        Self::new(cause, Vec::new())
    }

    /// For a finding that is stuck. `None` if something that it names has no row any more.
    pub(super) fn renumber(&mut self, renumbering: &Renumbering) -> Option<()> {
        self.limit = None;
        for wait in &mut self.cycle {
            wait.link = renumbering.link(wait.link)?;
        }
        let held = (self.hold.iter_mut())
            .flat_map(|(hold, near)| hold.cause.iter_mut().chain(&mut hold.victims).chain([near]));
        for operator in self.operators.iter_mut().chain(held) {
            *operator = renumbering.operator(*operator)?;
        }
        Some(())
    }

    pub(super) fn of_limit(facts: &Facts<'_>, limit: Option<Constraint>) -> Self {
        // An operator that is only supposed to be at work, and takes nothing, is idle.
        let is_idle = |limit: &Constraint| {
            let user = &facts.status.operators[limit.user];
            limit.is_supposed
                && !facts.network.is_root(limit.user)
                && !facts.demands.operators[limit.user].is_pressed
                && user.records_in_per_second == Some(0.0)
                && !facts.network.inputs[limit.user].is_empty()
        };
        let Some(limit) = limit.filter(|limit| !is_idle(limit)) else {
            return Self::nothing(Cause::Unclear);
        };
        // While the queues first fill, each operator has waited for some time.
        let is_filling = !facts.measures.whole_run && facts.measures.now < 2 * FIRST_VERDICT_NANOS;
        if is_filling && limit.is_inferred && limit.shown == Kind::Work {
            return Self::nothing(Cause::TooEarly);
        }
        if limit.is_input()
            && let Some(sender) = abandoned(facts, limit.user)
        {
            return Self::new(Cause::Abandoned, vec![sender]);
        }
        let cause = match limit.shown {
            Kind::Input => Cause::Input,
            Kind::Link => Cause::Link,
            Kind::Slots if limit.is_supposed => Cause::Unseen,
            Kind::Work if limit.is_supposed && is_unseen_source(facts, limit.user) => Cause::Unseen,
            _ if limit.is_skewed => Cause::Skew,
            _ => Cause::Work,
        };
        let operators = limit.operators.clone();
        Self {
            limit: Some(limit),
            ..Self::new(cause, operators)
        }
    }

    /// The links that limit the flow.
    pub(crate) fn links(&self) -> &[LinkId] {
        self.limit.as_ref().map_or(&[], |limit| &limit.links)
    }

    pub(crate) fn kind(&self) -> VerdictKind {
        match self.cause {
            Cause::Deadlock => VerdictKind::Deadlock,
            Cause::Stalled(_) | Cause::Held => VerdictKind::Stalled,
            Cause::Link => VerdictKind::LinkBound,
            Cause::Skew => VerdictKind::Skew,
            Cause::Work | Cause::LongCall => VerdictKind::Bottleneck,
            Cause::Input => VerdictKind::InputBound,
            Cause::Unseen
            | Cause::Abandoned
            | Cause::Failed
            | Cause::TooEarly
            | Cause::Paused
            | Cause::Finished
            | Cause::Unclear
            | Cause::Crowded
            | Cause::Unheard => VerdictKind::None,
        }
    }

    /// The most severe sorts first. Within a kind, the best founded does.
    pub(crate) fn rank(&self) -> (VerdictKind, bool, bool) {
        (self.kind(), self.operators.is_empty(), self.is_supposed())
    }

    pub(crate) fn is_stuck(&self) -> bool {
        self.kind() <= VerdictKind::Stalled
    }

    fn is_supposed(&self) -> bool {
        self.limit.as_ref().is_some_and(|limit| limit.is_supposed)
    }
}

/// An operator in the part of `source` that has gone on for a while since all that it sends to have ended.
fn abandoned(facts: &Facts<'_>, source: OperatorId) -> Option<OperatorId> {
    let (status, network) = (facts.status, facts.network);
    let lived = |row: &OperatorStatus| {
        ratio(
            positive(row.busy_seconds) + positive(row.idle_seconds),
            row.workers.into(),
        )
    };
    let is_abandoned = |&id: &OperatorId| {
        let (sender, outputs) = (&status.operators[id], &network.outputs[id]);
        let has_left = |&link: &LinkId| {
            let target = &status.operators[network.links[link].target];
            let gone = positive(target.quiet_seconds);
            target.state.has_ended()
                && target.workers > 0
                && !target.short_lived
                && !target.per_item
                && target.thread_group.is_none()
                && gone >= ABANDONED_SECONDS
                && (!facts.measures.whole_run
                    || lived(sender) > 2.0 * lived(target) && gone > lived(sender) / 2.0)
        };
        // A sender with many targets may start an operator for each request.
        (1..=FEW_CALLERS as usize).contains(&outputs.len())
            && (facts.measures.whole_run || sender.live_workers > 0)
            && outputs.iter().all(has_left)
    };
    let mut part = network.parts[network.part_of[source]].iter().copied();
    part.find(is_abandoned)
}

/// Whether a source shows no sign of being the limit itself, so that the limit lies before it.
fn is_unseen_source(facts: &Facts<'_>, id: OperatorId) -> bool {
    let source = &facts.status.operators[id];
    let is_silent = positive(source.records_out_per_second) == 0.0;
    let only_waits =
        unit(source.awaiting) > unit(source.busy) && (is_silent || source.workers > FEW_CALLERS);
    let queues_for_jobs =
        share_waiting_for(source, source) > 0.0 && facts.demands.operators[id].contending == 0.0;
    facts.network.is_root(id)
        && main_named_wait(source).is_none()
        && (source.workers == 0
            || source.short_lived
            || is_parked(source)
            || only_waits
            || queues_for_jobs)
}

/// Takes the blame from operators that are only supposed to be at work, where another part of the graph
/// explains their time better. Parts may be joined by channels that have no probe.
pub(super) fn weigh_across_parts(facts: &Facts<'_>, findings: &mut ByPart<Finding>) {
    let user = |finding: &Finding| finding.limit.as_ref().map(|limit| limit.user);
    let is_parked = |finding: &Finding| {
        finding.is_supposed()
            && user(finding).is_some_and(|id| is_parked(&facts.status.operators[id]))
    };
    // A lone operator that sleeps may be a timer, unless the flow waits for an unknown thread.
    let is_lone = |finding: &Finding| {
        let part = |id: OperatorId| &facts.network.parts[facts.network.part_of[id]];
        finding.is_supposed() && user(finding).is_some_and(|id| part(id).len() == 1)
    };
    // Full cores are the doing of the part that takes most of them.
    if let Some(cores) = &facts.demands.cores {
        let is_minor = |limit: &Constraint| {
            let top = cores.set(limit.machine).map_or(0.0, |set| set.largest_use);
            let part = &facts.network.parts[facts.network.part_of[limit.user]];
            limit.shown == Kind::Cores
                && part.iter().all(|&id| cores.uses[id] * DOMINANT_RATIO < top)
        };
        for finding in findings.iter_mut() {
            if finding.limit.as_ref().is_some_and(is_minor) {
                *finding = Finding::nothing(Cause::Crowded);
            }
        }
    }
    let has_limit = |finding: &&Finding| finding.kind() <= VerdictKind::InputBound;
    let others = || {
        findings
            .iter()
            .filter(has_limit)
            .filter(|finding| !is_parked(finding))
    };
    let is_flow_explained = others().any(|finding| !is_lone(finding));
    let is_someone_at_work = others().any(|finding| finding.cause != Cause::Input);
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.cause == Cause::Work)
    {
        if is_parked(finding) && is_someone_at_work || is_lone(finding) && is_flow_explained {
            finding.cause = Cause::Unseen;
        }
    }
}
