//! From figures to conclusions: a verdict per part of the graph, then suggestions, hints and warnings.
//!
//! A part is first checked for being [`stuck`]. If it flows, its verdict is read off the model in
//! [`resources`], which also makes every [`forecast`].

mod figures;
mod finding;
pub(crate) mod forecast;
mod hints;
mod hysteresis;
mod latency;
mod network;
mod phases;
mod resources;
mod sentences;
mod stuck;
mod suggestions;
mod thresholds;
mod warnings;

use typed_index_collections::ti_vec;

pub(crate) use self::thresholds::HYSTERESIS_NANOS;
use self::{
    finding::{Cause, Finding},
    hysteresis::RecentVerdicts,
    network::{Network, Ties},
    phases::Phases,
    resources::{Demands, Model},
    suggestions::Advice,
    thresholds::{FIRST_VERDICT_NANOS, STUCK_AT_END_NANOS},
};
use crate::{model::*, settings::Settings};

/// All that the conclusions are drawn from.
struct Facts<'a> {
    measures: &'a Measures,
    status: &'a Status,
    network: &'a Network,
    settings: &'a Settings,
    demands: &'a Demands,
}

/// What the analysis carries from one sample to the next. Only the phases have an effect for more
/// than a few seconds.
#[derive(Debug, Default)]
pub(crate) struct Analyzer {
    network: Network,
    recent: RecentVerdicts,
    phases: Phases,
    /// The last time at which the run had a good reason not to move.
    excused_at: u64,
    /// The time of the newest live sample.
    sampled_at: u64,
    /// The findings of the last sample at which anything was stuck, and its time.
    stuck: (Vec<Finding>, u64),
}

impl Analyzer {
    pub(crate) fn restore_phases(&mut self, phases: Vec<Phase>) {
        self.phases = Phases::restored(phases);
    }

    pub(crate) fn renumber(&mut self, renumbering: &Renumbering) {
        self.recent.renumber(renumbering);
        (self.stuck.0).retain_mut(|finding| finding.renumber(renumbering).is_some());
    }

    pub(crate) fn phases_until(&self, seconds: f64) -> Vec<Phase> {
        self.phases.until(seconds, false)
    }

    pub(crate) fn conclude_live(
        &mut self,
        graph: &Graph,
        measures: &Measures,
        waits: &impl CurrentWaits,
        settings: &Settings,
        status: &mut Status,
    ) {
        let ties = Ties::of(status);
        if !self.network.is_current(graph, &ties) {
            self.network = Network::new(graph, ties);
        }
        let (now, network) = (measures.now, &self.network);
        let is_run_paused = status.run.state == State::Paused;
        // Time spent paused, in one long computation or missed by a collector is not time without progress.
        let is_excused =
            |row: &OperatorStatus| row.state == State::Paused || stuck::is_in_long_call(row);
        if is_run_paused || status.operators.iter().any(is_excused) {
            self.excused_at = now;
        }
        let watched = now - self.excused_at.max(measures.jumped_at);
        let stall_after = u64::try_from(settings.stall_after.as_nanos()).unwrap_or(u64::MAX);
        let stall_after = Some(stall_after.max(1)).filter(|&limit| watched >= limit);

        let mut is_outdated = false;
        conclude(measures, network, settings, status, |facts, model| {
            let mut deadlocks = by_part(network, stuck::deadlocks(facts, waits));
            self.recent.forget_before(now, measures.window_nanos);
            let mut findings = ByPart::with_capacity(network.parts.len());
            for (number, part) in network.parts.iter_enumerated() {
                let states = || part.iter().map(|&id| facts.status.operators[id].state);
                let found = if is_run_paused
                    || self.excused_at == now && states().any(|state| state == State::Paused)
                {
                    Finding::nothing(Cause::Paused)
                } else if part.iter().any(|&id| measures.operators[id].is_silent) {
                    Finding::nothing(Cause::Unheard)
                } else if states().all(State::has_ended) {
                    Finding::nothing(Cause::Finished)
                } else if let Some(deadlock) = deadlocks[number].take() {
                    deadlock
                } else if let Some(stall) =
                    stall_after.and_then(|limit| stuck::stall(facts, waits, part, limit))
                {
                    stall
                } else if now - measures.jumped_at < FIRST_VERDICT_NANOS {
                    Finding::nothing(Cause::TooEarly)
                } else {
                    Finding::of_limit(facts, self.recent.limit(model, number, part[0], now))
                };
                findings.push(stuck::add_hold(facts, number, stall_after, found));
            }
            if findings.iter().any(Finding::is_stuck) {
                let stuck = findings.iter().filter(|finding| finding.is_stuck());
                self.stuck = (stuck.cloned().collect(), now);
            }
            let first = findings.iter().min_by_key(|finding| finding.rank());
            is_outdated = first
                .is_some_and(|first| first.limit.as_ref().is_some_and(|limit| limit.is_outdated));
            findings
        });
        self.sampled_at = now;
        self.phases
            .note(&status.verdict, status.run.elapsed_seconds, is_outdated);
        status.phases = self.phases_until(status.run.elapsed_seconds);
    }

    pub(crate) fn conclude_whole_run(
        &self,
        graph: &Graph,
        measures: &Measures,
        settings: &Settings,
        status: &mut Status,
    ) {
        let run = &status.run;
        status.phases = self
            .phases
            .until(run.elapsed_seconds, run.state.has_ended());
        let ties = Ties::of(status);
        let rebuilt = (!self.network.is_current(graph, &ties)).then(|| Network::new(graph, ties));
        let network = rebuilt.as_ref().unwrap_or(&self.network);
        // A run that was over at once, with nothing sent, has only been starting and stopping.
        let was_empty = measures.now < FIRST_VERDICT_NANOS
            && !status.links.is_empty()
            && status.links.iter().all(|link| link.messages == Some(0));
        conclude(measures, network, settings, status, |facts, model| {
            let stuck = self
                .stuck
                .0
                .iter()
                .filter(|stuck| self.is_still_stuck(facts, stuck));
            let mut stuck = by_part(network, stuck.cloned());

            let find = |part: PartId| match stuck[part].take() {
                Some(stuck) => stuck,
                None if facts.status.run.state == State::Failed => Finding::nothing(Cause::Failed),
                None if measures.window_nanos == 0.0 || was_empty => {
                    Finding::nothing(Cause::TooEarly)
                }
                None => Finding::of_limit(facts, model.limit(part, &())),
            };
            network.parts.keys().map(find).collect()
        });
        // In a short run, the only phase is what its first moments showed. The report knows better.
        let flows = |kind| VerdictKind::Stalled < kind && kind < VerdictKind::None;
        let is_premature = matches!(&status.phases[..], [only] if flows(only.kind))
            && flows(status.verdict.kind)
            && status.run.state.has_ended()
            && measures.now < HYSTERESIS_NANOS;
        if status.phases.is_empty() || is_premature {
            status.phases = Phases::only(&status.verdict, status.run.elapsed_seconds);
        }
    }

    /// Whether what was found stuck in a live sample was still so when the run ended.
    fn is_still_stuck(&self, facts: &Facts<'_>, stuck: &Finding) -> bool {
        let since = facts.measures.now - self.stuck.1;
        let was_lately = self.stuck.1 == self.sampled_at || since <= STUCK_AT_END_NANOS;
        if !was_lately || facts.status.run.state != State::Completed {
            return was_lately;
        }
        // A host may well call a run complete that it has given up on.
        let has_not_moved = |&id: &OperatorId| {
            facts.measures.operators[id].quiet_nanos > since
                || facts.status.operators[id].state == State::Killed
        };
        !stuck.operators.is_empty() && stuck.operators.iter().all(has_not_moved)
    }
}

/// Builds the model of `status`, asks `find` for each part's finding, and stores in `status` the
/// verdicts, hints, suggestions and warnings that follow.
fn conclude(
    measures: &Measures,
    network: &Network,
    settings: &Settings,
    status: &mut Status,
    find: impl FnOnce(&Facts<'_>, &mut Model<'_>) -> ByPart<Finding>,
) {
    let demands = Demands::new(status, network);
    let facts = Facts {
        measures,
        status,
        network,
        settings,
        demands: &demands,
    };
    let mut model = Model::new(status, network, &demands);
    let findings = find(&facts, &mut model);
    facts.conclude(model, findings).store_in(status);
}

/// Sorts findings by part. Findings of one cause in one part, such as two deadlocks, are joined.
fn by_part(
    network: &Network,
    findings: impl IntoIterator<Item = Finding>,
) -> ByPart<Option<Finding>> {
    let mut parts: ByPart<Option<Finding>> = ti_vec![None; network.parts.len()];
    for finding in findings {
        let near = finding.hold.as_ref().map(|&(_, operator)| operator);
        let Some(operator) = finding.operators.first().copied().or(near) else {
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
        (finding.cycle).retain(|wait| seen.insert((wait.link, wait.awaits)));
    }
    parts
}

struct Conclusions {
    verdicts: Vec<Verdict>,
    hints: Vec<Hint>,
    suggestions: Vec<Suggestion>,
    slowest_path: Option<SlowestPath>,
    warnings: Vec<String>,
}

impl Conclusions {
    fn store_in(self, status: &mut Status) {
        let unknown = || Verdict {
            text: sentences::TOO_EARLY.to_owned(),
            ..Verdict::default()
        };
        status.verdict = self.verdicts.first().cloned().unwrap_or_else(unknown);
        status.slowest_path = self.slowest_path;
        status.warnings.extend(self.warnings);
        (status.verdicts, status.hints, status.suggestions) =
            (self.verdicts, self.hints, self.suggestions);
    }
}

impl<'a> Facts<'a> {
    fn conclude(&'a self, model: Model<'a>, mut findings: ByPart<Finding>) -> Conclusions {
        finding::weigh_across_parts(self, &mut findings);
        let mut advice = Advice::new(self, model, &findings);
        let slowest = latency::slowest_path(self.status, self.network);
        let unseen = findings.iter().filter(|it| it.cause == Cause::Unseen);
        let unseen: Vec<_> = unseen.flat_map(|it| it.operators.iter().copied()).collect();
        let mut verdicts = Vec::with_capacity(findings.len());
        for (number, finding) in findings.iter_enumerated() {
            // A scope's own work is no part of the flow, unless there is something to say of it.
            let part = &self.network.parts[number];
            let is_bookkeeping =
                matches!(part[..], [only] if self.status.operators[only].scope_self);
            let is_silent = is_bookkeeping && finding.kind() >= VerdictKind::InputBound;
            if !is_silent && finding.cause != Cause::Failed {
                let remedy = &advice.remedies[number];
                let mut verdict = sentences::verdict(self, part, finding, remedy, &unseen);
                if let Some((path, last)) = &slowest
                    && self.network.part_of[*last] == number
                    && !finding.is_stuck()
                    && verdict.kind != VerdictKind::None
                {
                    verdict.text = format!("{} {}", verdict.text, path.text);
                }
                verdicts.push((finding.rank(), verdict));
            }
        }
        verdicts.sort_by_key(|(rank, _)| *rank);
        let mut verdicts: Vec<_> = verdicts.into_iter().map(|(_, verdict)| verdict).collect();
        // What holds for every part, such as a hold that names no operator, is said once.
        verdicts.dedup_by(|later, first| later == first);
        if self.status.run.state == State::Failed {
            sentences::lead_with_failure(self.status, &mut verdicts);
        }
        let hints = hints::find(self, &findings, &advice.remedies);
        advice.suggest_filters(&hints);
        Conclusions {
            verdicts,
            hints: hints.into_iter().map(|located| located.hint).collect(),
            suggestions: advice.finish(),
            slowest_path: slowest.map(|(path, _)| path),
            warnings: warnings::find(self),
        }
    }
}
