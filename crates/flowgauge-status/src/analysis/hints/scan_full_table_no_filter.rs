//! SCAN_FULL_TABLE_NO_FILTER: a large scan has no filter in it or right after it.

use super::{Context, FilterPlace, Placed, is_kind, keep_best};
use crate::{model::Rule, words::grouped};

pub(super) fn find(context: &Context<'_>) -> Vec<Placed> {
    let operators = &context.status.operators;
    if !operators.iter().any(|operator| is_kind(operator, "scan")) {
        return Vec::new();
    }
    // An exchange only moves rows, so a filter right after it is right after what feeds it.
    let mut filters = vec![false; operators.len()];
    for &position in context.network.parts.iter().flatten().rev() {
        let operator = &operators[position];
        let passes_to_one = is_kind(operator, "exchange")
            && context
                .network
                .successors(position)
                .any(|next| filters[next]);
        filters[position] = operator.filters || is_kind(operator, "filter") || passes_to_one;
    }
    let filters = |position: usize| filters[position];
    let scans = operators
        .iter()
        .enumerate()
        .filter_map(|(position, operator)| {
            let records = operator
                .records_out
                .filter(|records| *records >= context.settings.scan_records)?;
            let is_unfiltered = is_kind(operator, "scan")
                && !filters(position)
                && !context.network.successors(position).any(filters);
            // Every row may be needed, so the gain is in doubt.
            is_unfiltered.then(|| (context.share_of_work(position) / 2.0, (position, records)))
        });
    keep_best(scans, |(position, records)| {
        let text = format!(
            "{} has read {} rows with no filter in it or right after it. If not all are needed, filter them there.",
            context.label(position),
            grouped(records),
        );
        let filter = context.network.outputs[position]
            .first()
            .map(|&link| FilterPlace {
                link,
                spared: Vec::new(),
            });
        Placed {
            filter,
            ..context
                .hint(Rule::ScanFullTableNoFilter, position, text)
                .number("recordsOut", records as f64)
        }
    })
}
