//! Hints: things that stand out, one rule to a file.
//!
//! Each rule first lists where it fires and how much there is to gain. Text is written only for the few
//! hints that are kept, so that a large graph in which every operator is idle costs little.

mod amplification;
mod backlog_growing;
mod batch_on_timer;
mod engine_advice;
mod idle_heavy;
mod join_high_fanin_low_fanout;
mod link_credit_too_small;
mod long_poll;
mod low_parallelism_hot_op;
mod runtime_outlier;
mod scan_full_table_no_filter;
mod standing_queue;
mod stragglers;
mod upstream_overproduction;
mod worker_skew;

use std::ops::Deref;

use typed_index_collections::ti_vec;

use crate::{
    analysis::{
        Facts,
        figures::unit,
        finding::Finding,
        suggestions::Remedy,
        thresholds::{LEAST_GAIN, MOST_HINTS},
    },
    model::{
        ByOperator, ByPart, Hint, LinkId, Name, OperatorId, OperatorStatus, Parameter, Rule, State,
        VerdictKind,
    },
    words::Called,
};

fn find_by_rule(rule: Rule, context: &Context<'_>) -> Vec<LocatedHint> {
    match rule {
        Rule::Amplification => amplification::find(context),
        Rule::BacklogGrowing => backlog_growing::find(context),
        Rule::BatchOnTimer => batch_on_timer::find(context),
        Rule::EngineAdvice => engine_advice::find(context),
        Rule::IdleHeavy => idle_heavy::find(context),
        Rule::JoinHighFaninLowFanout => join_high_fanin_low_fanout::find(context),
        Rule::LinkCreditTooSmall => link_credit_too_small::find(context),
        Rule::LongPoll => long_poll::find(context),
        Rule::LowParallelismHotOp => low_parallelism_hot_op::find(context),
        Rule::RuntimeOutlier => runtime_outlier::find(context),
        Rule::ScanFullTableNoFilter => scan_full_table_no_filter::find(context),
        Rule::StandingQueue => standing_queue::find(context),
        Rule::Stragglers => stragglers::find(context),
        Rule::UpstreamOverproduction => upstream_overproduction::find(context),
        Rule::WorkerSkew => worker_skew::find(context),
        Rule::Other => Vec::new(),
    }
}

/// A hint with its operator's id.
pub(super) struct LocatedHint {
    pub(super) hint: Hint,
    pub(super) operator: OperatorId,
    pub(super) filter: Option<FilterPlace>,
}

/// Where a filter would help.
pub(super) struct FilterPlace {
    pub(super) link: LinkId,
    /// The operators that are known to get fewer rows then.
    pub(super) spared: Vec<OperatorId>,
}

/// All hints, by likely gain and then by rule.
pub(super) fn find(
    facts: &Facts<'_>,
    findings: &ByPart<Finding>,
    remedies: &ByPart<Remedy>,
) -> Vec<LocatedHint> {
    let mut named_by: ByOperator<_> = ti_vec![VerdictKind::None; facts.status.operators.len()];
    for finding in findings {
        finding
            .operators
            .iter()
            .for_each(|&operator| named_by[operator] = finding.kind());
    }
    let total_busy = facts
        .status
        .operators
        .iter()
        .filter_map(|operator| operator.busy_seconds)
        .sum();
    let context = Context {
        facts,
        findings,
        remedies,
        named_by,
        total_busy,
    };
    let mut hints: Vec<_> = Rule::ALL
        .iter()
        .flat_map(|&rule| find_by_rule(rule, &context))
        .collect();
    hints.sort_by(|first, second| {
        let rest = |located: &LocatedHint| (located.hint.rule, located.operator);
        second
            .hint
            .gain
            .total_cmp(&first.hint.gain)
            .then(rest(first).cmp(&rest(second)))
    });
    hints
}

struct Context<'a> {
    facts: &'a Facts<'a>,
    findings: &'a ByPart<Finding>,
    remedies: &'a ByPart<Remedy>,
    /// The kind of the verdict that names each operator.
    named_by: ByOperator<VerdictKind>,
    total_busy: f64,
}

impl<'a> Deref for Context<'a> {
    type Target = Facts<'a>;

    fn deref(&self) -> &Self::Target {
        self.facts
    }
}

impl Context<'_> {
    /// The operators, or none while the run is too young for its times to mean anything.
    fn timed_operators(&self) -> impl Iterator<Item = (OperatorId, &OperatorStatus)> {
        let count = if self.is_old_enough() {
            self.status.operators.len()
        } else {
            0
        };
        self.status.operators_by_id().take(count)
    }

    fn is_old_enough(&self) -> bool {
        self.status.run.elapsed_seconds >= self.settings.hints_after.as_secs_f64()
    }

    fn limits_the_flow(&self, operator: OperatorId) -> bool {
        matches!(
            self.named_by[operator],
            VerdictKind::Bottleneck | VerdictKind::Skew
        )
    }

    fn label(&self, operator: OperatorId) -> Called<'_> {
        self.status.operators[operator].called()
    }

    fn id(&self, operator: OperatorId) -> Name {
        self.status.operators[operator].id.clone()
    }

    /// An operator's share of all the work of the run.
    fn share_of_work(&self, operator: OperatorId) -> f64 {
        let busy = self.status.operators[operator]
            .busy_seconds
            .unwrap_or_default();
        if self.total_busy > 0.0 {
            busy / self.total_busy
        } else {
            0.0
        }
    }

    /// Records out per record in, once that can be judged. `None` for an operator that may be
    /// buffering its rows, as a sort does: it has sent no row yet, or is only now sending them.
    fn selectivity(&self, position: OperatorId) -> Option<f64> {
        let operator = &self.status.operators[position];
        let (taken, sent) = (operator.records_in?, operator.records_out?);
        let is_emptying = operator.records_in_per_second == Some(0.0)
            && operator.records_out_per_second > Some(0.0);
        let is_settled = operator.state == State::Completed || sent > 0 && !is_emptying;
        let has_outputs = !self.network.outputs[position].is_empty() || sent > 0;
        let is_enough = taken > 0 && taken.max(sent) >= self.settings.hint_records;
        (has_outputs && is_settled && is_enough).then(|| sent as f64 / taken as f64)
    }

    fn hint(&self, rule: Rule, operator: OperatorId, text: String) -> LocatedHint {
        LocatedHint {
            hint: Hint {
                rule,
                operator: self.id(operator),
                text,
                ..Hint::default()
            },
            operator,
            filter: None,
        }
    }

    fn link_hint(&self, rule: Rule, link: LinkId, text: String) -> LocatedHint {
        let mut located = self.hint(rule, self.network.links[link].target, text);
        located.hint.link = Some(self.status.links[link].to_ref());
        located
    }
}

impl LocatedHint {
    fn number(mut self, name: &str, value: f64) -> Self {
        self.hint
            .parameters
            .insert(name.to_owned(), Parameter::Number(value));
        self
    }

    fn word(mut self, name: &str, value: impl Into<Name>) -> Self {
        self.hint
            .parameters
            .insert(name.to_owned(), Parameter::Text(value.into()));
        self
    }
}

/// Puts into words those of `candidates` that have most to gain, and enough. A gain is rounded to a twentieth, so
/// that noise does not reorder the hints from one update to the next.
fn keep_best<T>(
    candidates: impl Iterator<Item = (f64, T)>,
    describe: impl Fn(T) -> LocatedHint,
) -> Vec<LocatedHint> {
    let mut candidates: Vec<_> = candidates.filter(|(gain, _)| *gain >= LEAST_GAIN).collect();
    if candidates.len() > MOST_HINTS {
        candidates.sort_by(|first, second| second.0.total_cmp(&first.0));
        candidates.truncate(MOST_HINTS);
    }
    let place = |(gain, candidate): (f64, T)| {
        let mut located = describe(candidate);
        located.hint.gain = (unit(Some(gain)) * 20.0).round() / 20.0;
        located
    };
    candidates.into_iter().map(place).collect()
}

fn is_kind(operator: &OperatorStatus, kind: &str) -> bool {
    operator.kind.eq_ignore_ascii_case(kind)
}
