//! Changes that would help, each checked against the model.

use super::{
    Facts,
    finding::{Cause, Finding},
    hints::LocatedHint,
    resources::{Constraint, Kind, Model, Outcome, Plan},
    sentences::{describe_gain, describe_limit, describe_next},
    stuck::is_overdue,
    thresholds::{MOST_GROWTH, MOST_SUGGESTIONS, MOST_TRIES, NO_PAUSE},
};
use crate::{
    model::{ByPart, OperatorId, Parameter, PartId, Rule, Suggestion, SuggestionKind},
    words::{self, counted, is_no_gain, labels},
};

/// With this many times the workers, something else is the limit.
const FAR_GROWTH: u32 = 1024;

/// What more workers would do for the operators that limit a part.
#[derive(Clone, Debug, Default)]
pub(super) struct Remedy {
    /// The forecast speed-up, if more workers are advised.
    pub(super) speedup: Option<f64>,
    /// Why they are not, if the forecast says so.
    pub(super) obstacle: Option<Kind>,
    /// What the verdict adds about it.
    pub(super) sentence: Option<String>,
}

impl Remedy {
    fn saying(sentence: String) -> Self {
        Self {
            sentence: Some(sentence),
            ..Self::default()
        }
    }
}

pub(super) struct Advice<'a> {
    facts: &'a Facts<'a>,
    model: Model<'a>,
    pub(super) remedies: ByPart<Remedy>,
    suggestions: Vec<Suggestion>,
}

impl<'a> Advice<'a> {
    pub(super) fn new(facts: &'a Facts<'a>, model: Model<'a>, findings: &ByPart<Finding>) -> Self {
        let mut advice = Self {
            facts,
            model,
            remedies: ByPart::with_capacity(findings.len()),
            suggestions: Vec::new(),
        };
        let is_old_enough =
            facts.status.run.elapsed_seconds >= facts.settings.hints_after.as_secs_f64();
        let mut forecasts = 0;
        for (part, finding) in findings.iter_enumerated() {
            let limit = finding.limit.as_ref().filter(|limit| {
                finding.cause == Cause::Work
                    && is_old_enough
                    && !limit.is_outdated
                    && forecasts < MOST_SUGGESTIONS
            });
            forecasts += usize::from(limit.is_some());
            let remedy = limit.map(|limit| match limit.shown {
                Kind::Slots => advice.more_slots(part, limit),
                _ => advice.more_workers(part, limit),
            });
            advice.remedies.push(remedy.unwrap_or_default());
        }
        advice
    }

    pub(super) fn finish(mut self) -> Vec<Suggestion> {
        let speedup = |suggestion: &Suggestion| suggestion.speedup.unwrap_or_default();
        (self.suggestions).sort_by(|first, second| speedup(second).total_cmp(&speedup(first)));
        self.suggestions
    }

    fn more_workers(&mut self, part: PartId, limit: &Constraint) -> Remedy {
        let (status, demands) = (self.facts.status, self.facts.demands);
        let noun = words::worker_noun(status);
        // More threads that wait for each other may well wait for longer. And more tasks for the operator
        // that holds a thread would only hold it more.
        let group = demands.threads.group_of(&status.operators[limit.user]);
        let pauses = limit.is_inferred && group.is_some_and(|group| group.input_wait.is_some());
        // A source may only be waiting for its input, and what an operator is awaited at may be a lock.
        let is_doubtful = limit.is_supposed
            && (limit.shown == Kind::Window || self.facts.network.is_root(limit.user));
        if pauses || is_doubtful || limit.shown == Kind::HeldThread {
            return Remedy::default();
        }
        let watched =
            (limit.operators.iter().copied()).filter(|&id| status.operators[id].workers > 0);
        if let Some(operator) = watched
            .clone()
            .map(|id| &status.operators[id])
            .find(|row| is_overdue(row))
        {
            return Remedy::saying(format!(
                "{} has not moved for {}, so what more {noun}s would gain is unknown.",
                operator.called(),
                words::duration(operator.quiet_seconds.unwrap_or_default())
            ));
        }
        let (mut growing, fixed): (Vec<_>, Vec<_>) =
            watched.partition(|&id| status.operators[id].parallelizable != Some(false));
        let cannot_grow = || match fixed.len() {
            0 => Remedy::default(),
            count => Remedy::saying(format!(
                "{} cannot be given more {noun}s, so only making {} faster would help.",
                labels(status, &fixed),
                if count == 1 { "it" } else { "them" }
            )),
        };
        if growing.is_empty() {
            return cannot_grow();
        }
        let worthwhile = self.facts.settings.worthwhile_speedup;
        let mut reach = self.grown(part, &growing, FAR_GROWTH.into()).1;
        if reach.speedup < worthwhile && self.add_close_followers(part, &mut growing) {
            reach = self.grown(part, &growing, FAR_GROWTH.into()).1;
        }
        // The last few percent are not worth another worker.
        let growth = (reach.speedup * NO_PAUSE).min(MOST_GROWTH.into());
        let planned = (reach.speedup >= worthwhile).then(|| self.grown(part, &growing, growth));
        match planned.filter(|(_, outcome)| outcome.speedup >= worthwhile) {
            Some((plan, outcome)) => self.suggest_workers(part, limit, &plan, &outcome),
            None if !fixed.is_empty() => cannot_grow(),
            None => self.gains_little(&format!("More {noun}s"), &reach),
        }
    }

    fn more_slots(&mut self, part: PartId, limit: &Constraint) -> Remedy {
        let (status, demands, id) = (self.facts.status, self.facts.demands, limit.user);
        let operator = &status.operators[id];
        let now = operator.slots.as_ref().map_or(1, |slots| slots.limit);
        if is_overdue(operator) {
            return Remedy::default();
        }
        let mut grown = |growth: f64| {
            let slots = ((f64::from(now) * growth).ceil() as u32).max(now.saturating_add(1));
            let plan = Plan {
                slots: vec![(id, slots)],
                ..Plan::default()
            };
            let outcome = self.model.predict_part(part, &plan);
            (slots, plan, outcome)
        };
        let reach = grown(FAR_GROWTH.into()).2;
        let (slots, plan, outcome) = grown((reach.speedup * NO_PAUSE).min(MOST_GROWTH.into()));
        if outcome.speedup < self.facts.settings.worthwhile_speedup {
            return self.gains_little("More at once", &reach);
        }
        let gain = describe_gain(status, demands, &plan, &outcome, "");
        let raise = format!(
            "Raise {} from {now} to {slots} at once: expect {gain}",
            operator.called()
        );
        self.suggestions.push(Suggestion {
            id: format!("{}:{}", SuggestionKind::RaiseSlots, operator.id),
            kind: SuggestionKind::RaiseSlots,
            operator: operator.id.clone(),
            slots: Some(slots),
            speedup: Some(outcome.speedup),
            speedup_at_least: Some(outcome.at_least),
            text: format!("{raise}."),
            ..Suggestion::default()
        });
        Remedy {
            speedup: Some(outcome.speedup),
            ..Remedy::saying(format!(
                "{raise}; then {}.",
                describe_next(status, demands, &outcome)
            ))
        }
    }

    /// Says why a `change` is not advised. `reach` is its outcome if it is taken as far as it goes.
    fn gains_little(&self, change: &str, reach: &Outcome) -> Remedy {
        let obstacle = reach.limit.as_ref().map(|limit| limit.kind);
        let then = if obstacle == Some(Kind::Cores) {
            ""
        } else {
            "then "
        };
        let limit = describe_limit(self.facts.status, self.facts.demands, reach.limit.as_ref());
        Remedy {
            obstacle,
            ..Remedy::saying(format!(
                "{change} would gain little, because {then}{limit}."
            ))
        }
    }

    /// The plan that gives each of `operators` this many times its workers, and its outcome.
    fn grown(&mut self, part: PartId, operators: &[OperatorId], growth: f64) -> (Plan, Outcome) {
        let more = |&id: &OperatorId| {
            let now = self.facts.demands.operators[id].workers;
            let least = self.facts.status.operators[id].workers.saturating_add(1);
            (id, ((now * growth).ceil() as u32).max(least))
        };
        let plan = Plan {
            workers: operators.iter().map(more).collect(),
            ..Plan::default()
        };
        let outcome = self.model.predict_part(part, &plan);
        (plan, outcome)
    }

    /// Adds the operators that are so nearly as busy that, without them, more workers would gain little.
    /// Returns whether that helps.
    fn add_close_followers(&mut self, part: PartId, growing: &mut Vec<OperatorId>) -> bool {
        let (operators, mut joined) = (&self.facts.status.operators, growing.clone());
        for _ in 0..=MOST_TRIES {
            let (_, reach) = self.grown(part, &joined, MOST_GROWTH.into());
            if reach.speedup >= self.facts.settings.worthwhile_speedup {
                *growing = joined;
                return true;
            }
            let can_join = |&id: &OperatorId| {
                let row = &operators[id];
                row.workers > 0 && row.parallelizable != Some(false) && !joined.contains(&id)
            };
            let next = reach
                .limit
                .filter(|limit| limit.kind == Kind::Work && !limit.is_skewed);
            let next = next
                .into_iter()
                .flat_map(|limit| limit.operators)
                .take(MOST_SUGGESTIONS);
            let followers: Vec<_> = next.filter(can_join).collect();
            if followers.is_empty() {
                return false;
            }
            joined.extend(followers);
            joined.sort_unstable();
        }
        false
    }

    /// Operators that must grow together make one suggestion, which is listed under the first.
    fn suggest_workers(
        &mut self,
        part: PartId,
        limit: &Constraint,
        plan: &Plan,
        outcome: &Outcome,
    ) -> Remedy {
        let (status, demands) = (self.facts.status, self.facts.demands);
        let count = |workers: u32| counted(workers.into(), words::worker_noun(status));
        let each = plan.workers.iter().map(|&(id, workers)| {
            format!("{} for {}", count(workers), status.operators[id].called())
        });
        let with = match plan.workers[..] {
            [(id, workers)] if status.operators[id].thread_group.is_some() => {
                format!("{} for it and for those on its threads", count(workers))
            }
            [(_, workers)] if limit.operators.len() == 1 => count(workers),
            _ => words::list(each.clone()),
        };
        let mut parts = self.facts.network.parts.iter_enumerated();
        let has_other_flows = parts.any(|(other, operators)| other != part && operators.len() > 1);
        let gain = describe_gain(
            status,
            demands,
            plan,
            outcome,
            if has_other_flows { " of this part" } else { "" },
        );
        if let Some((&(first, workers), others)) = plan.workers.split_first()
            && others.len() < MOST_SUGGESTIONS
        {
            let name = |id: OperatorId| status.operators[id].id.clone();
            self.suggestions.push(Suggestion {
                id: format!("{}:{}", SuggestionKind::BumpWorkers, name(first)),
                kind: SuggestionKind::BumpWorkers,
                operator: name(first),
                workers: Some(workers),
                together_with: others
                    .iter()
                    .map(|&(id, workers)| (name(id), workers))
                    .collect(),
                speedup: Some(outcome.speedup),
                speedup_at_least: Some(outcome.at_least),
                link: None,
                slots: None,
                text: format!("Use {}: expect {gain}.", words::list(each)),
            });
        }
        let next = describe_next(status, demands, outcome);
        Remedy {
            speedup: Some(outcome.speedup),
            ..Remedy::saying(format!("With {with}, expect {gain}; then {next}."))
        }
    }

    /// Suggests a filter for each hint that knows a place for one, unless it is known to gain nothing.
    pub(super) fn suggest_filters(&mut self, hints: &[LocatedHint]) {
        let (status, network) = (self.facts.status, self.facts.network);
        let places = hints
            .iter()
            .filter_map(|located| Some((located, located.filter.as_ref()?)));
        for (LocatedHint { hint, operator, .. }, place) in places.take(MOST_TRIES) {
            let (link, ends) = (status.links[place.link].to_ref(), network.links[place.link]);
            let forecast = match hint.parameters.get("kept") {
                Some(&Parameter::Number(kept)) if !place.spared.is_empty() => {
                    let plan = Plan {
                        speeds: place
                            .spared
                            .iter()
                            .map(|&id| (id, 1.0 / kept.max(1e-6)))
                            .collect(),
                        ..Plan::default()
                    };
                    Some((
                        self.model.predict_part(network.part_of[*operator], &plan),
                        plan,
                    ))
                }
                _ => None,
            };
            let is_listed = self
                .suggestions
                .iter()
                .any(|other| other.link.as_ref() == Some(&link));
            if is_listed
                || forecast.as_ref().is_some_and(|(outcome, _)| {
                    outcome.speedup < 1.0 || is_no_gain(outcome.speedup)
                })
            {
                continue;
            }
            let (source, target) = (
                status.operators[ends.source].called(),
                status.operators[ends.target].called(),
            );
            let between = format!("between {source} and {target}");
            let mut text = match hint.rule {
                Rule::UpstreamOverproduction => format!(
                    "If you can, apply {}'s test {between}, so that fewer rows go through {}.",
                    status.operators[*operator].called(),
                    labels(status, &place.spared)
                ),
                Rule::JoinHighFaninLowFanout => {
                    format!("Add a filter {between} for the rows that cannot match.")
                }
                _ => format!("Add a filter {between}, if not all rows are needed."),
            };
            if let Some((outcome, plan)) = &forecast {
                text += &format!(
                    " Expect {}.",
                    describe_gain(status, self.facts.demands, plan, outcome, "")
                );
            }
            self.suggestions.push(Suggestion {
                id: format!("{}:{}", SuggestionKind::InsertFilter, hint.operator),
                kind: SuggestionKind::InsertFilter,
                operator: hint.operator.clone(),
                speedup: forecast.as_ref().map(|(outcome, _)| outcome.speedup),
                speedup_at_least: forecast.as_ref().map(|(outcome, _)| outcome.at_least),
                link: Some(link),
                text,
                ..Suggestion::default()
            });
        }
    }
}
