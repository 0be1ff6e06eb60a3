//! UPSTREAM_OVERPRODUCTION: an operator is fed far more than it keeps.

use super::{Context, FilterPlace, LocatedHint, is_kind, keep_best};
use crate::{
    model::{OperatorId, Rule, ids},
    words::percent,
};

/// An aggregate and a limit are meant to keep little, an exchange drops nothing, a common table
/// expression and a subquery keep an input for others to read, and a join has its own rule.
const EXEMPT: [&str; 6] = ["aggregate", "limit", "exchange", "cte", "subquery", "join"];
/// A filter gives other results if it moves past one of these.
const BARRIERS: [&str; 3] = ["aggregate", "limit", "join"];

/// The share that an operator keeps, if that is little.
fn keeps_little(context: &Context<'_>, position: OperatorId) -> Option<f64> {
    let kept = context
        .selectivity(position)
        .filter(|kept| kept * context.settings.overproduction_ratio <= 1.0 + 1e-9)?;
    let operator = &context.status.operators[position];
    (!EXEMPT.iter().any(|kind| is_kind(operator, kind))).then_some(kept)
}

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let candidates = ids(context.status.operators.len()).filter_map(|position| {
        let kept = keeps_little(context, position)?;
        let place = earliest_place(context, position);
        let spared: f64 = place
            .iter()
            .flat_map(|place| &place.spared)
            .map(|&spared| context.share_of_work(spared))
            .sum();
        Some((spared * (1.0 - kept), (position, kept, place)))
    });
    keep_best(candidates, |(position, kept, filter)| {
        let operator = &context.status.operators[position];
        let into = match context.network.inputs[position][..] {
            [link] if context.network.is_root(context.network.links[link].source) => {
                format!(
                    ", into {} if it can filter",
                    context.label(context.network.links[link].source)
                )
            }
            _ => String::new(),
        };
        let text = format!(
            "{} passes {} of rows: move it upstream{into}, so that the rest are dropped before they cost work.",
            operator.called(),
            percent(kept)
        );
        let located = context
            .hint(Rule::UpstreamOverproduction, position, text)
            .number("kept", kept);
        let located = located.number("recordsIn", operator.records_in.unwrap_or_default() as f64);
        LocatedHint {
            filter,
            ..located.number(
                "recordsOut",
                operator.records_out.unwrap_or_default() as f64,
            )
        }
    })
}

/// The earliest link that carries only rows for this operator. A filter cannot move past a fork, whose
/// other branch needs the rows, nor past an operator that combines rows.
fn earliest_place(context: &Context<'_>, position: OperatorId) -> Option<FilterPlace> {
    let network = context.network;
    let only_input = |operator: OperatorId| {
        network
            .feeds(operator)
            .next()
            .filter(|_| network.inputs[operator].len() == 1)
    };
    let mut place = FilterPlace {
        link: only_input(position)?,
        spared: Vec::new(),
    };
    loop {
        let before = network.links[place.link].source;
        let operator = &context.status.operators[before];
        let can_pass = network.outputs[before].len() == 1
            && !BARRIERS.iter().any(|kind| is_kind(operator, kind))
            && keeps_little(context, before).is_none();
        let Some(link) = only_input(before).filter(|_| can_pass) else {
            break;
        };
        place.link = link;
        place.spared.push(before);
    }
    place.spared.reverse();
    (!place.spared.is_empty()).then_some(place)
}
