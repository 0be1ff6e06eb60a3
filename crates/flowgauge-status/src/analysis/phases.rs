//! When which verdict held.

use std::collections::{BTreeMap, HashMap};

use super::finding::{Cause, Finding};
use crate::model::{LinkId, OperatorId, Phase, Status, Verdict, VerdictKind};

/// Past this many, the shortest phase is given to its neighbour.
const MAX_PHASES: usize = 64;
/// The most operators, and the most links, that a phase names.
const MAX_NAMES: usize = 16;
/// A verdict that held for less was a step on the way to the next.
const SHORTEST_SECONDS: f64 = 0.4;

/// Phases that follow each other without a gap, from the start of the run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phases(Vec<Phase>);

impl Phases {
    pub(crate) fn restored(phases: Vec<Phase>) -> Self {
        let mut restored = Self::default();
        phases.into_iter().for_each(|phase| restored.push(phase));
        restored
    }

    /// Notes that `verdict` has held since the last call.
    pub(crate) fn note(&mut self, verdict: &Verdict, now: f64) {
        let mut phase = Phase {
            start_seconds: self.0.last().map_or(0.0, |last| last.end_seconds),
            end_seconds: now,
            kind: verdict.kind,
            operators: verdict.operators.iter().take(MAX_NAMES).cloned().collect(),
            links: verdict.links.iter().take(MAX_NAMES).cloned().collect(),
        };
        if let Some(brief) = self
            .0
            .pop_if(|last| !is_same(last, &phase) && length(last) < SHORTEST_SECONDS)
        {
            phase.start_seconds = brief.start_seconds;
        }
        self.push(phase);
    }

    /// The one phase of a run that was over before any verdict had lasted.
    pub(crate) fn only(verdict: &Verdict, now: f64) -> Vec<Phase> {
        let mut only = Self::default();
        only.note(verdict, now);
        only.0
    }

    /// The phases of a run that is now this old. A last one that is still brief may yet be given to the
    /// next, so it is left out: a phase that was once shown stays, and a replay shows the same.
    pub(crate) fn until(&self, now: f64, has_ended: bool) -> Vec<Phase> {
        let mut phases = self.0.clone();
        let ends_stuck = |last: &Phase| has_ended && last.kind <= VerdictKind::Stalled;
        phases.pop_if(|last| length(last) < SHORTEST_SECONDS && !ends_stuck(last));
        if let Some(last) = phases.last_mut() {
            last.end_seconds = last.end_seconds.max(now);
        }
        phases
    }

    fn push(&mut self, phase: Phase) {
        match self.0.last_mut() {
            Some(last) if is_same(last, &phase) => last.end_seconds = phase.end_seconds,
            _ => self.0.push(phase),
        }
        if self.0.len() > MAX_PHASES {
            self.drop_the_shortest();
        }
    }

    fn drop_the_shortest(&mut self) {
        let inner = 1..self.0.len() - 1;
        let Some(shortest) =
            inner.min_by(|&a, &b| length(&self.0[a]).total_cmp(&length(&self.0[b])))
        else {
            return;
        };
        self.0[shortest - 1].end_seconds = self.0.remove(shortest).end_seconds;
        if is_same(&self.0[shortest - 1], &self.0[shortest]) {
            self.0[shortest - 1].end_seconds = self.0.remove(shortest).end_seconds;
        }
    }
}

/// The limit that held for longest in all, if that was for a good part of the run.
pub(crate) fn longest(status: &Status) -> Option<Finding> {
    let mut totals = BTreeMap::new();
    for phase in &status.phases {
        *totals
            .entry((phase.kind, &phase.operators, &phase.links))
            .or_insert(0.0) += length(phase);
    }
    totals
        .retain(|(kind, ..), _| (VerdictKind::LinkBound..=VerdictKind::InputBound).contains(kind));
    let ((kind, operators, links), seconds) =
        totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let share = Some(seconds / status.run.elapsed_seconds).filter(|share| *share >= 0.25)?;

    let positions: HashMap<_, _> = status
        .operators_by_id()
        .map(|(id, operator)| (&operator.id, id))
        .collect();
    let operators = operators
        .iter()
        .map(|id| positions.get(id).copied())
        .collect::<Option<Vec<OperatorId>>>()?;
    let links = links.iter().map(|named| {
        status
            .links
            .iter()
            .position(|link| link.to_ref() == *named)
            .map(LinkId::from)
    });
    let has_several = |&operator: &OperatorId| status.operators[operator].workers > 1;
    let finding = match kind {
        VerdictKind::LinkBound => Finding::of_links(links.collect::<Option<_>>()?),
        // Phases may come from a file, which can be at odds with its own operators.
        VerdictKind::Skew if !operators.iter().all(has_several) => return None,
        VerdictKind::Skew => Finding::new(Cause::Skew, operators),
        VerdictKind::Bottleneck => Finding::new(Cause::Work, operators),
        _ => Finding::new(Cause::Input, operators),
    };
    Some(Finding {
        phase_share: Some(share.min(1.0)),
        ..finding
    })
}

fn length(phase: &Phase) -> f64 {
    phase.end_seconds - phase.start_seconds
}

fn is_same(first: &Phase, second: &Phase) -> bool {
    (first.kind, &first.operators, &first.links) == (second.kind, &second.operators, &second.links)
}
