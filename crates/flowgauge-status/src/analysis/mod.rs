//! The conclusions of a status: a verdict per part of the graph, then suggestions and hints.
//!
//! A part is first checked for being stuck ([`deadlock`], [`stall`]), and else for its [`limit`]. Last,
//! the [`holds`] that the engine reports are added.

mod cores;
mod deadlock;
pub(crate) mod demand;
mod evidence;
pub(crate) mod finding;
pub(crate) mod forecast;
mod hints;
mod holds;
mod hysteresis;
mod limit;
mod load;
mod network;
mod phases;
mod sentence;
mod stall;
pub(crate) mod suggestions;

use typed_index_collections::ti_vec;

pub(crate) use self::hysteresis::HYSTERESIS_NANOS;
use self::{
    demand::Demands,
    finding::{Cause, Finding},
    hysteresis::{Hysteresis, Thresholds},
    limit::Search,
    load::Load,
    network::Network,
    phases::Phases,
    suggestions::Advice,
};
use crate::{model::*, settings::Settings};

/// A live run gets no verdict before this age, as its queues are still filling for the first time.
const FIRST_VERDICT_NANOS: u64 = 200_000_000;
/// A run that was stuck within this time before its end is reported as stuck.
const STUCK_AT_END_NANOS: u64 = 1_000_000_000;

/// All that the conclusions are drawn from.
pub(crate) struct Facts<'a> {
    pub(crate) measures: &'a Measures,
    pub(crate) status: &'a Status,
    pub(crate) network: &'a Network,
    pub(crate) settings: &'a Settings,
    pub(crate) demands: Demands,
    pub(crate) loads: ByOperator<Load>,
    /// The links that may be a part's limit.
    contested: ByPart<Vec<LinkId>>,
}

/// What the diagnosis carries from one sample to the next. Only the phases have an
/// effect for more than a few seconds.
#[derive(Debug, Default)]
pub(crate) struct Analyzer {
    network: Network,
    graph_version: u64,
    hysteresis: Hysteresis,
    phases: Phases,
    paused_at: Option<u64>,
    /// The time of the newest live sample.
    sampled_at: u64,
    /// The findings of the last sample at which anything was stuck, and its time.
    stuck: (Vec<Finding>, u64),
}

impl Analyzer {
    pub(crate) fn follow(&mut self, graph: &Graph) {
        if self.graph_version != graph.version {
            (self.network, self.graph_version) = (Network::new(graph), graph.version);
        }
    }

    pub(crate) fn restore_phases(&mut self, phases: Vec<Phase>) {
        self.phases = Phases::restored(phases);
    }

    pub(crate) fn phases_until(&self, seconds: f64) -> Vec<Phase> {
        self.phases.until(seconds, false)
    }

    pub(crate) fn conclude_live(
        &mut self,
        measures: &Measures,
        waits: &impl CurrentWaits,
        settings: &Settings,
        status: &mut Status,
    ) {
        let now = measures.now;
        self.sampled_at = now;
        let is_run_paused = status.run.state == State::Paused;
        if is_run_paused
            || status
                .operators
                .iter()
                .any(|row| row.state == State::Paused)
        {
            self.paused_at = Some(now);
        }
        let stall_after = u64::try_from(settings.stall_after.as_nanos())
            .unwrap_or(u64::MAX)
            .max(1);
        // Time spent paused is not time without progress.
        let may_stall = self
            .paused_at
            .is_none_or(|paused| now - paused >= stall_after);
        // Nor is time that a collector has missed.

        let may_stall = may_stall && now - measures.jumped_at >= stall_after;
        let facts = Facts::new(measures, status, &self.network, settings);
        let mut deadlocks = by_part(&self.network, deadlock::find(&facts, waits));
        let mut scratch = ti_vec![false; status.operators.len()];

        let mut findings = ByPart::with_capacity(self.network.parts.len());
        for (number, part) in self.network.parts.iter_enumerated() {
            let states = || {
                part.iter()
                    .map(|&operator| facts.status.operators[operator].state)
            };
            findings.push(
                if is_run_paused || states().any(|state| state == State::Paused) {
                    Finding::nothing(Cause::Paused)
                } else if part
                    .iter()
                    .any(|&operator| measures.operators[operator].is_silent)
                {
                    Finding::nothing(Cause::Unheard)
                } else if states().all(State::has_ended) {
                    Finding::nothing(Cause::Finished)
                } else if let Some(deadlock) = deadlocks[number].take() {
                    deadlock
                } else if let Some(stall) =
                    stall::find(&facts, waits, part, stall_after).filter(|_| may_stall)
                {
                    stall
                } else if now - measures.jumped_at < FIRST_VERDICT_NANOS {
                    Finding::nothing(Cause::TooEarly)
                } else {
                    let strict = Search {
                        facts: &facts,
                        part,
                        thresholds: Thresholds::default(),
                    }
                    .find(&mut scratch);
                    self.hysteresis.renew(&strict, now);
                    Search {
                        facts: &facts,
                        part,
                        thresholds: self.hysteresis.at(now),
                    }
                    .find(&mut scratch)
                },
            );
        }
        let stall_after = may_stall.then_some(stall_after);
        let add_hold = |(part, found)| holds::add(&facts, part, stall_after, found);
        let findings: ByPart<_> = findings.into_iter_enumerated().map(add_hold).collect();
        if findings.iter().any(Finding::is_stuck) {
            self.stuck = (
                findings
                    .iter()
                    .filter(|finding| finding.is_stuck())
                    .cloned()
                    .collect(),
                now,
            );
        }
        facts.conclude(&findings).store_in(status);
        self.phases
            .note(&status.verdict, status.run.elapsed_seconds);
        status.phases = self.phases_until(status.run.elapsed_seconds);
    }

    pub(crate) fn conclude_whole_run(
        &self,
        measures: &Measures,
        settings: &Settings,
        status: &mut Status,
    ) {
        status.phases = self
            .phases
            .until(status.run.elapsed_seconds, status.run.state.has_ended());
        let facts = Facts::new(measures, status, &self.network, settings);
        let (stuck, stuck_at) = &self.stuck;
        let was_stuck =
            *stuck_at == self.sampled_at || measures.now - stuck_at <= STUCK_AT_END_NANOS;
        let stuck = stuck
            .iter()
            .filter(|_| was_stuck && status.run.state != State::Completed);
        let mut stuck = by_part(&self.network, stuck.cloned());
        let mut longest = by_part(&self.network, phases::longest(status));
        let mut scratch = ti_vec![false; status.operators.len()];

        // A run that was over at once, with nothing sent, has only been starting and stopping.
        let was_empty = measures.now < FIRST_VERDICT_NANOS
            && !status.links.is_empty()
            && status.links.iter().all(|link| link.messages == Some(0));

        let find = |(number, part): (PartId, &Vec<OperatorId>)| {
            let search = Search {
                facts: &facts,
                part,
                thresholds: Thresholds::default(),
            };
            if measures.window_nanos == 0.0 || was_empty {
                return Finding::nothing(Cause::TooEarly);
            }
            // Means over several phases can describe a state that the run was never in.
            let found = stuck[number].take().or_else(|| search.plain(&mut scratch));
            found
                .or_else(|| longest[number].take())
                .unwrap_or_else(|| search.likeliest())
        };
        let findings: ByPart<_> = self.network.parts.iter_enumerated().map(find).collect();
        facts.conclude(&findings).store_in(status);
        if status.phases.is_empty() {
            status.phases = Phases::only(&status.verdict, status.run.elapsed_seconds);
        }
    }
}

/// Sorts findings by part. Findings of one cause in one part, such as two deadlocks, are joined.
fn by_part(
    network: &Network,
    findings: impl IntoIterator<Item = Finding>,
) -> ByPart<Option<Finding>> {
    let mut parts: ByPart<Option<Finding>> = ti_vec![None; network.parts.len()];
    for finding in findings {
        let linked = finding
            .links
            .first()
            .map(|&link| network.links[link].source);
        let near = finding.hold.as_ref().map(|&(_, operator)| operator);
        let Some(operator) = finding.operators.first().copied().or(linked).or(near) else {
            continue;
        };
        match &mut parts[network.part_of[operator]] {
            Some(first) if first.cause == finding.cause => {
                first.operators.extend(finding.operators);
                first.cycle.extend(finding.cycle);
            }
            Some(_) => {}
            empty => *empty = Some(finding),
        }
    }
    for finding in parts.iter_mut().flatten() {
        finding.operators.sort_unstable();
        finding.operators.dedup();
        let mut seen = std::collections::HashSet::new();
        finding
            .cycle
            .retain(|wait| seen.insert((wait.link, wait.blocked)));
    }
    parts
}

struct Conclusions {
    verdicts: Vec<Verdict>,
    hints: Vec<Hint>,
    suggestions: Vec<Suggestion>,
}

impl Conclusions {
    fn store_in(self, status: &mut Status) {
        let unknown = || Verdict {
            text: sentence::TOO_EARLY.to_owned(),
            ..Verdict::default()
        };
        status.verdict = self.verdicts.first().cloned().unwrap_or_else(unknown);
        (status.verdicts, status.hints, status.suggestions) =
            (self.verdicts, self.hints, self.suggestions);
    }
}

impl<'a> Facts<'a> {
    fn new(
        measures: &'a Measures,
        status: &'a Status,
        network: &'a Network,
        settings: &'a Settings,
    ) -> Self {
        let demands = Demands::new(status, network);
        let loads = load::measure(measures, status, network, &demands);
        Self {
            measures,
            status,
            network,
            settings,
            contested: limit::contested(measures, status, network, &demands),
            demands,
            loads,
        }
    }

    fn conclude(&self, findings: &ByPart<Finding>) -> Conclusions {
        let mut advice = Advice::new(self, findings);
        let mut verdicts = Vec::with_capacity(findings.len());
        for (number, (finding, part)) in findings
            .keys()
            .zip(findings.iter().zip(&self.network.parts))
        {
            // A scope's own work is no part of the flow, so it gets a verdict only if it is stuck or a limit.
            let is_bookkeeping =
                matches!(part[..], [only] if self.status.operators[only].scope_self);
            if !is_bookkeeping || finding.kind() < VerdictKind::InputBound {
                verdicts.push(sentence::verdict(
                    self,
                    part,
                    finding,
                    &advice.remedies[number],
                ));
            }
        }
        verdicts.sort_by_key(|verdict| verdict.kind);
        // A hold that names no operator stalls every part, and gets one verdict.
        verdicts.dedup_by(|later, first| later.kind == VerdictKind::Stalled && later == first);
        let hints = hints::find(self, findings, &advice.remedies);
        advice.suggest_filters(&hints);
        Conclusions {
            verdicts,
            hints: hints.into_iter().map(|located| located.hint).collect(),
            suggestions: advice.finish(),
        }
    }
}
