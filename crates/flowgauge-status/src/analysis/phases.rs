//! When which verdict held.

use super::thresholds::{MOST_NAMES, MOST_PHASES, OUTDATED_SECONDS, SHORTEST_PHASE_SECONDS};
use crate::model::{Phase, Verdict, VerdictKind};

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
    ///
    /// The time in which an outdated verdict only stands in belongs to the phase that follows. At most a
    /// brief phase's worth is left to that, so that it is not shown for a moment that is past, and
    /// none is taken from a phase that would then be brief, which a replay could not know.
    pub(crate) fn note(&mut self, verdict: &Verdict, now: f64, is_outdated: bool) {
        let start_seconds = self.0.last().map_or(0.0, |last| last.end_seconds);
        let mut phase = Phase {
            start_seconds,
            end_seconds: now.max(start_seconds),
            kind: verdict.kind,
            operators: verdict.operators.iter().take(MOST_NAMES).cloned().collect(),
            links: verdict.links.iter().take(MOST_NAMES).cloned().collect(),
        };
        if let Some(brief) = self
            .0
            .pop_if(|last| !is_same(last, &phase) && length(last) < SHORTEST_PHASE_SECONDS)
        {
            phase.start_seconds = brief.start_seconds;
        }
        self.push(phase);
        let earlier = (now - OUTDATED_SECONDS).max(start_seconds);
        if let Some(last) = self.0.last_mut()
            && is_outdated
            && earlier - last.start_seconds >= SHORTEST_PHASE_SECONDS
        {
            last.end_seconds = earlier;
        }
    }

    /// The one phase of a run that was over before any verdict had lasted.
    pub(crate) fn only(verdict: &Verdict, now: f64) -> Vec<Phase> {
        let mut only = Self::default();
        only.note(verdict, now, false);
        only.0
    }

    /// The phases of a run that is now this old. A last one that is still brief may yet be given to the
    /// next, so it is left out: a phase that was once shown stays, and a replay shows the same.
    pub(crate) fn until(&self, now: f64, has_ended: bool) -> Vec<Phase> {
        let mut phases = self.0.clone();
        let ends_stuck = |last: &Phase| has_ended && last.kind <= VerdictKind::Stalled;
        phases.pop_if(|last| length(last) < SHORTEST_PHASE_SECONDS && !ends_stuck(last));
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
        if self.0.len() > MOST_PHASES {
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

fn length(phase: &Phase) -> f64 {
    phase.end_seconds - phase.start_seconds
}

fn is_same(first: &Phase, second: &Phase) -> bool {
    (first.kind, &first.operators, &first.links) == (second.kind, &second.operators, &second.links)
}
