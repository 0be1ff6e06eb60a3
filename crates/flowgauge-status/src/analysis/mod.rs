//! The conclusions of a status: a verdict per part of the graph, then suggestions and hints.
//!
//! A part is first checked for being stuck ([`deadlock`], [`stall`]), and else for its [`limit`]. Then
//! the engine has its word ([`said`]).

mod cores;
mod deadlock;
pub(crate) mod demand;
mod evidence;
pub(crate) mod finding;
pub(crate) mod forecast;
mod hints;
mod hold;
mod limit;
mod load;
mod network;
mod phases;
mod said;
mod sentence;
mod stall;
pub(crate) mod suggestions;

use flowgauge_proto::Sample;

pub(crate) use self::hold::HOLD_NANOS;
use self::{
    demand::Demands,
    finding::{Cause, Finding},
    hold::{Held, Holds},
    limit::Search,
    load::Load,
    network::Network,
    phases::Phases,
    suggestions::Advice,
};
use crate::{
    fold::{history::Counters, times::seconds, view::View},
    model::*,
    settings::Settings,
};

/// Before this, a live run's queues are still filling for the first time.
const FIRST_VERDICT_NANOS: u64 = 200_000_000;
/// A run that was stuck this shortly before it was ended was stuck at its end.
const STUCK_AT_END_NANOS: u64 = 1_000_000_000;

/// All that the conclusions are drawn from.
pub(crate) struct Case<'a> {
    pub(crate) view: &'a View<'a>,
    /// A reading from the middle of the window, if there is one.
    pub(crate) middle: Option<&'a Counters>,
    pub(crate) status: &'a Status,
    pub(crate) network: &'a Network,
    pub(crate) settings: &'a Settings,
    pub(crate) demands: Demands,
    pub(crate) loads: Vec<Load>,
    /// Per part, the links that may be its limit.
    contested: Vec<Vec<usize>>,
}

/// What a live diagnosis needs beyond its view.
pub(crate) struct Moment<'a> {
    pub(crate) sample: &'a Sample,
    /// The time of the sample before.
    pub(crate) before: u64,
    pub(crate) middle: Option<&'a Counters>,
}

/// What the diagnosis carries from one sample to the next. All but the phases fades within seconds.
#[derive(Debug, Default)]
pub(crate) struct Diagnoser {
    network: Network,
    graph_version: u64,
    holds: Holds,
    phases: Phases,
    paused_at: Option<u64>,
    /// The time of the newest live sample.
    sampled_at: u64,
    /// The findings of the last sample at which anything was stuck, and its time.
    stuck: (Vec<Finding>, u64),
}

impl Diagnoser {
    pub(crate) fn follow(&mut self, graph: &Graph) {
        if self.graph_version != graph.version {
            (self.network, self.graph_version) = (Network::new(graph), graph.version);
        }
    }

    pub(crate) fn restore_phases(&mut self, phases: Vec<Phase>) {
        self.phases = Phases::restored(phases);
    }

    pub(crate) fn phases_until(&self, now: u64) -> Vec<Phase> {
        self.phases.until(seconds(now as f64), false)
    }

    pub(crate) fn conclude_live(
        &mut self,
        view: &View<'_>,
        moment: Moment<'_>,
        settings: &Settings,
        status: &mut Status,
    ) {
        let now = view.span.to.at;
        self.sampled_at = now;
        if view
            .reading
            .operators
            .iter()
            .any(|operator| operator.state == State::Paused)
            || view.state == State::Paused
        {
            self.paused_at = Some(now);
        }
        let stall_after = u64::try_from(settings.stall_after.as_nanos())
            .unwrap_or(u64::MAX)
            .max(1);
        // Time on hold is not time without progress.
        let may_stall = self
            .paused_at
            .is_none_or(|paused| now - paused >= stall_after);
        // Nor is time that a collector has missed.
        let missing = &view.reading.missing;
        let may_stall = may_stall && now - missing.jumped_at >= stall_after;
        let case = Case::new(view, moment.middle, status, &self.network, settings);
        let mut deadlocks = by_part(
            &self.network,
            deadlock::find(view, moment.sample, moment.before),
        );
        let mut marks = vec![false; status.operators.len()];

        let mut findings = Vec::with_capacity(self.network.parts.len());
        for (number, part) in self.network.parts.iter().enumerate() {
            let states = || {
                part.iter()
                    .map(|&operator| case.status.operators[operator].state)
            };
            findings.push(
                if view.state == State::Paused || states().any(|state| state == State::Paused) {
                    Finding::nothing(Cause::Paused)
                } else if part.iter().any(|&operator| missing.is_silent(operator)) {
                    Finding::nothing(Cause::Unheard)
                } else if states().all(State::has_ended) {
                    Finding::nothing(Cause::Finished)
                } else if let Some(deadlock) = deadlocks[number].take() {
                    deadlock
                } else if let Some(stall) =
                    stall::find(view, part, stall_after).filter(|_| may_stall)
                {
                    stall
                } else if now - missing.jumped_at < FIRST_VERDICT_NANOS {
                    Finding::nothing(Cause::TooEarly)
                } else {
                    let strict = Search {
                        case: &case,
                        part,
                        held: Held::default(),
                    }
                    .find(&mut marks);
                    self.holds.renew(&strict, now);
                    Search {
                        case: &case,
                        part,
                        held: self.holds.at(now),
                    }
                    .find(&mut marks)
                },
            );
        }
        let stall_after = may_stall.then_some(stall_after);
        let add_said = |(part, found)| said::add(&case, part, stall_after, found);
        let findings: Vec<_> = findings.into_iter().enumerate().map(add_said).collect();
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
        case.conclude(&findings).store_in(status);
        self.phases
            .note(&status.verdict, status.run.elapsed_seconds);
        status.phases = self.phases_until(now);
    }

    pub(crate) fn conclude_whole_run(
        &self,
        view: &View<'_>,
        settings: &Settings,
        status: &mut Status,
    ) {
        status.phases = self
            .phases
            .until(status.run.elapsed_seconds, view.state.has_ended());
        let case = Case::new(view, None, status, &self.network, settings);
        let (stuck, stuck_at) = &self.stuck;
        let was_stuck =
            *stuck_at == self.sampled_at || view.span.to.at - stuck_at <= STUCK_AT_END_NANOS;
        let stuck = stuck
            .iter()
            .filter(|_| was_stuck && view.state != State::Completed);
        let mut stuck = by_part(&self.network, stuck.cloned());
        let mut longest = by_part(&self.network, phases::longest(status));
        let mut marks = vec![false; status.operators.len()];

        // A run that was over at once, with nothing sent, has only been starting and stopping.
        let was_empty = view.span.to.at < FIRST_VERDICT_NANOS
            && !status.links.is_empty()
            && status.links.iter().all(|link| link.messages == Some(0));

        let find = |(number, part): (usize, &Vec<usize>)| {
            let search = Search {
                case: &case,
                part,
                held: Held::default(),
            };
            if view.span.nanos() == 0.0 || was_empty {
                return Finding::nothing(Cause::TooEarly);
            }
            // Means over several phases can describe a state that the run was never in.
            let found = stuck[number].take().or_else(|| search.plain(&mut marks));
            found
                .or_else(|| longest[number].take())
                .unwrap_or_else(|| search.likeliest())
        };
        let findings: Vec<_> = self.network.parts.iter().enumerate().map(find).collect();
        case.conclude(&findings).store_in(status);
        if status.phases.is_empty() {
            status.phases = Phases::only(&status.verdict, status.run.elapsed_seconds);
        }
    }
}

/// Files each finding under its part. Those of one part, as two deadlocks may be, are joined.
fn by_part(network: &Network, findings: impl IntoIterator<Item = Finding>) -> Vec<Option<Finding>> {
    let mut parts: Vec<Option<Finding>> = vec![None; network.parts.len()];
    for finding in findings {
        let linked = finding
            .links
            .first()
            .map(|&link| network.links[link].source);
        let near = finding.said.as_ref().map(|said| said.near);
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

impl<'a> Case<'a> {
    fn new(
        view: &'a View<'a>,
        middle: Option<&'a Counters>,
        status: &'a Status,
        network: &'a Network,
        settings: &'a Settings,
    ) -> Self {
        let demands = Demands::new(status, network);
        let loads = load::measure(view, middle, status, network, &demands);
        Self {
            view,
            middle,
            status,
            network,
            settings,
            contested: limit::contested(view, status, network, &demands),
            demands,
            loads,
        }
    }

    /// `findings` has one per part.
    fn conclude(&self, findings: &[Finding]) -> Conclusions {
        let mut advice = Advice::new(self, findings);
        let mut verdicts = Vec::with_capacity(findings.len());
        for (number, (finding, part)) in findings.iter().zip(&self.network.parts).enumerate() {
            // A scope's own work is no part of the flow, unless there is something to say of it.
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
        // A hold that names no operator stalls every part, and is said once.
        verdicts.dedup_by(|later, first| later.kind == VerdictKind::Stalled && later == first);
        let hints = hints::find(self, findings, &advice.remedies);
        advice.suggest_filters(&hints);
        Conclusions {
            verdicts,
            hints: hints.into_iter().map(|placed| placed.hint).collect(),
            suggestions: advice.finish(),
        }
    }
}
