//! JOIN_HIGH_FANIN_LOW_FANOUT: a join emits little of its input.

use super::{Context, FilterPlace, LocatedHint, is_kind, keep_best};
use crate::{
    model::Rule,
    words::{grouped, percent},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let joins = context
        .status
        .operators_by_id()
        .filter(|(_, operator)| is_kind(operator, "join"));
    let wasteful = joins.filter_map(|(position, _)| {
        let kept = context
            .selectivity(position)
            .filter(|kept| *kept < context.settings.join_yield)?;
        Some((
            context.share_of_work(position) * (1.0 - kept),
            (position, kept),
        ))
    });
    keep_best(wasteful, |(position, kept)| {
        let operator = &context.status.operators[position];
        let (taken, sent) = (
            operator.records_in.unwrap_or_default(),
            operator.records_out.unwrap_or_default(),
        );
        let text = format!(
            "{} takes {} rows and emits {}, which is {}. Drop the rows that cannot match before they reach it.",
            operator.called(),
            grouped(taken),
            grouped(sent),
            percent(kept),
        );
        let largest = context
            .network
            .feeds(position)
            .max_by_key(|&link| context.status.links[link].records);
        let located = context
            .hint(Rule::JoinHighFaninLowFanout, position, text)
            .number("kept", kept);
        let located = located
            .number("recordsIn", taken as f64)
            .number("recordsOut", sent as f64);
        LocatedHint {
            filter: largest.map(|link| FilterPlace {
                link,
                spared: Vec::new(),
            }),
            ..located
        }
    })
}
