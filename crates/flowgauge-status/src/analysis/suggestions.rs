//! Changes that would help, each checked against the forecast.

use super::{
    Facts,
    finding::{Cause, Finding},
};
use crate::{
    analysis::{
        demand::is_overdue,
        forecast::{LimitKind, Model, Named, Outcome, Plan, describe_limit},
        hints::LocatedHint,
    },
    model::{ByPart, OperatorId, Parameter, PartId, Rule, Suggestion, SuggestionKind},
    words::{self, amount, counted, labels},
};

/// A suggestion multiplies workers by this at most: the further a forecast reaches, the less it holds.
const MOST_GROWTH: u32 = 4;
/// With this many times the workers, something else is the limit.
const FAR_GROWTH: u32 = 1024;
/// The most suggestions of one kind.
const MOST_OF_A_KIND: usize = 16;
/// How many times the next limit may join those that are given workers. Each costs a forecast.
const MOST_FOLLOWERS: usize = 3;
/// Each of these costs a forecast.
const MOST_FILTERS: usize = 3;

/// What more workers would do for the operators that limit a part.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remedy {
    /// The forecast speed-up, if more workers are advised.
    pub(crate) speedup: Option<f64>,
    /// Why they are not, if the forecast says so.
    pub(crate) obstacle: Option<LimitKind>,
    /// What the verdict adds about it.
    pub(crate) sentence: Option<String>,
}

pub(crate) struct Advice<'a> {
    facts: &'a Facts<'a>,
    model: Model<'a>,
    pub(crate) remedies: ByPart<Remedy>,
    suggestions: Vec<Suggestion>,
}

impl<'a> Advice<'a> {
    pub(crate) fn new(facts: &'a Facts<'a>, findings: &ByPart<Finding>) -> Self {
        let mut named = Named::new(facts.status);
        findings
            .iter()
            .for_each(|finding| named.add(finding.kind(), &finding.operators, &finding.links));
        let model = Model::new(facts.status, facts.network, &facts.demands, named);
        let mut advice = Self {
            facts,
            model,
            remedies: ByPart::with_capacity(findings.len()),
            suggestions: Vec::new(),
        };
        let has_enough_data =
            facts.status.run.elapsed_seconds >= facts.settings.hints_after.as_secs_f64();
        let mut forecasts = 0;
        for (part, finding) in findings.iter_enumerated() {
            // More threads may well wait for each other for longer, so none are advised.
            let applies = !finding.takes_turns
                && finding.cause == Cause::Work
                && has_enough_data
                && forecasts < MOST_OF_A_KIND;
            forecasts += usize::from(applies);
            let remedy = if applies {
                advice.more_workers(part, &finding.operators)
            } else {
                Remedy::default()
            };
            advice.remedies.push(remedy);
        }
        advice
    }

    pub(crate) fn finish(mut self) -> Vec<Suggestion> {
        let speedup = |suggestion: &Suggestion| suggestion.speedup.unwrap_or_default();
        self.suggestions
            .sort_by(|first, second| speedup(second).total_cmp(&speedup(first)));
        self.suggestions
    }

    fn more_workers(&mut self, part: PartId, named: &[OperatorId]) -> Remedy {
        let (status, noun) = (self.facts.status, words::worker_noun(self.facts.status));
        let watched = named
            .iter()
            .copied()
            .filter(|&operator| status.operators[operator].workers > 0);
        if let Some(operator) = watched
            .clone()
            .find(|&named| is_overdue(&status.operators[named]))
        {
            let operator = &status.operators[operator];
            let sentence = format!(
                "{} has not moved for {}, so what more {noun}s would gain is unknown.",
                operator.called(),
                words::duration(operator.quiet_seconds.unwrap_or_default())
            );
            return Remedy {
                sentence: Some(sentence),
                ..Remedy::default()
            };
        }
        let (mut growable, fixed): (Vec<OperatorId>, Vec<OperatorId>) =
            watched.partition(|&operator| status.operators[operator].parallelizable != Some(false));
        let cannot_grow = || Remedy {
            sentence: (!fixed.is_empty()).then(|| {
                let it = if fixed.len() == 1 { "it" } else { "them" };
                format!(
                    "{} cannot be given more {noun}s, so only making {it} faster would help.",
                    labels(status, &fixed)
                )
            }),
            ..Remedy::default()
        };
        if growable.is_empty() {
            return cannot_grow();
        }
        let mut reach = self.with_times_the_workers(part, &growable, FAR_GROWTH);
        if reach.speedup < self.facts.settings.worthwhile_speedup
            && self.add_close_followers(part, &mut growable)
        {
            reach = self.with_times_the_workers(part, &growable, FAR_GROWTH);
        }
        let workers_for = |operator: OperatorId, growth: f64| {
            let workers = status.operators[operator].workers;
            ((f64::from(workers) * growth).ceil() as u32).max(workers.saturating_add(1))
        };
        let plan = |growth: f64| {
            Plan::with_workers(
                growable
                    .iter()
                    .map(|&operator| (operator, workers_for(operator, growth))),
            )
        };
        let growth = (reach.speedup * 0.97).min(MOST_GROWTH.into());
        let speedup = self.model.predict_part(part, &plan(growth)).speedup;
        if speedup < self.facts.settings.worthwhile_speedup {
            if !fixed.is_empty() {
                return cannot_grow();
            }
            let sentence = format!(
                "More {noun}s would gain little: with them, {}.",
                describe_limit(status, &reach.limit)
            );
            return Remedy {
                speedup: None,
                obstacle: Some(reach.limit.kind),
                sentence: Some(sentence),
            };
        }

        let counts: Vec<_> = growable
            .iter()
            .map(|&operator| (operator, workers_for(operator, growth)))
            .collect();
        let each = counts.iter().map(|&(operator, workers)| {
            format!(
                "{} for {}",
                counted(workers.into(), noun),
                status.operators[operator].called()
            )
        });
        let with = match counts[..] {
            [(operator, workers)] if status.operators[operator].thread_group.is_some() => {
                format!(
                    "{} for it and for those on its threads",
                    counted(workers.into(), noun)
                )
            }
            [(_, workers)] if named.len() == 1 => counted(workers.into(), noun),
            _ => words::list(each.clone()),
        };
        let of_part = if self.has_other_flows(part) {
            " of this part"
        } else {
            ""
        };
        let gain = format!("about {}× the throughput{of_part}", amount(speedup));
        // Operators that tie must grow together, and each suggestion would list all the others.
        if counts.len() <= MOST_OF_A_KIND {
            let text = format!("Use {}: expect {gain}.", words::list(each));
            for &(operator, workers) in &counts {
                let id = |operator: OperatorId| status.operators[operator].id.clone();
                let others = counts.iter().filter(|other| other.0 != operator);
                self.suggestions.push(Suggestion {
                    id: format!("{}:{}", SuggestionKind::BumpWorkers, id(operator)),
                    kind: SuggestionKind::BumpWorkers,
                    operator: id(operator),
                    workers: Some(workers),
                    together_with: others
                        .map(|&(other, workers)| (id(other), workers))
                        .collect(),
                    speedup: Some(speedup),
                    speedup_at_least: None,
                    link: None,
                    text: text.clone(),
                });
            }
        }
        let is_own_limit = reach
            .limit
            .operators
            .iter()
            .any(|operator| growable.binary_search(operator).is_ok());
        let is_far_off = reach.speedup > speedup * f64::from(MOST_GROWTH);
        let next = match is_far_off || is_own_limit && reach.limit.kind != LimitKind::Cpu {
            true => String::new(),
            false => format!("; after that, {}", describe_limit(status, &reach.limit)),
        };
        Remedy {
            speedup: Some(speedup),
            obstacle: None,
            sentence: Some(format!("With {with}, expect {gain}{next}.")),
        }
    }

    fn with_times_the_workers(
        &mut self,
        part: PartId,
        operators: &[OperatorId],
        times: u32,
    ) -> Outcome {
        let rows = &self.facts.status.operators;
        let more =
            |&operator: &OperatorId| (operator, rows[operator].workers.saturating_mul(times));
        let plan = Plan::with_workers(operators.iter().map(more));
        self.model.predict_part(part, &plan)
    }

    /// Adds the operators that are so nearly as busy that, without them, more workers would gain little.
    /// Returns whether that helps.
    fn add_close_followers(&mut self, part: PartId, growable: &mut Vec<OperatorId>) -> bool {
        let (operators, mut joined) = (&self.facts.status.operators, growable.clone());
        for _ in 0..=MOST_FOLLOWERS {
            let reach = self.with_times_the_workers(part, &joined, MOST_GROWTH);
            if reach.speedup >= self.facts.settings.worthwhile_speedup {
                *growable = joined;
                return true;
            }
            let can_join = |operator: &OperatorId| {
                let row = &operators[*operator];
                row.workers > 0 && row.parallelizable != Some(false) && !joined.contains(operator)
            };
            let next = reach.limit.operators.into_iter().take(MOST_OF_A_KIND);
            let followers: Vec<_> = next.filter(can_join).collect();
            if reach.limit.kind != LimitKind::Work || followers.is_empty() {
                return false;
            }
            joined.extend(followers);
            joined.sort_unstable();
        }
        false
    }

    fn has_other_flows(&self, part: PartId) -> bool {
        let mut parts = self.facts.network.parts.iter_enumerated();
        parts.any(|(number, operators)| number != part && operators.len() > 1)
    }

    /// Suggests a filter for each hint that knows a place for one.
    pub(crate) fn suggest_filters(&mut self, hints: &[LocatedHint]) {
        let (status, network) = (self.facts.status, self.facts.network);
        let places = hints
            .iter()
            .filter_map(|located| Some((located, located.filter.as_ref()?)));
        for (LocatedHint { hint, operator, .. }, place) in places.take(MOST_FILTERS) {
            let ends = network.links[place.link];
            let between = format!(
                "between {} and {}",
                status.operators[ends.source].called(),
                status.operators[ends.target].called()
            );
            let label = status.operators[*operator].called();
            let speedup = match hint.parameters.get("kept") {
                Some(&Parameter::Number(kept)) if !place.spared.is_empty() => {
                    let plan = Plan::with_speeds(
                        place
                            .spared
                            .iter()
                            .map(|&spared| (spared, 1.0 / kept.max(1e-6))),
                    );
                    Some(
                        self.model
                            .predict_part(network.part_of[*operator], &plan)
                            .speedup,
                    )
                }
                _ => None,
            };
            let mut text = match hint.rule {
                Rule::UpstreamOverproduction => {
                    let spared = labels(status, &place.spared);
                    format!(
                        "If you can, apply {label}'s test {between}, so that fewer rows go through {spared}."
                    )
                }
                Rule::JoinHighFaninLowFanout => {
                    format!("Add a filter {between} for the rows that cannot match.")
                }
                _ => format!("Add a filter {between}, if not all rows are needed."),
            };
            if let Some(speedup) =
                speedup.filter(|speedup| *speedup >= self.facts.settings.worthwhile_speedup)
            {
                text += &format!(" Expect about {}× the throughput.", amount(speedup));
            }
            self.suggestions.push(Suggestion {
                id: format!("{}:{}", SuggestionKind::InsertFilter, hint.operator),
                kind: SuggestionKind::InsertFilter,
                operator: hint.operator.clone(),
                speedup,
                link: Some(status.links[place.link].to_ref()),
                text,
                ..Suggestion::default()
            });
        }
    }
}
