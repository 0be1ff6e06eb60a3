//! SCAN_FULL_TABLE_NO_FILTER: a large scan has no filter in it or right after it.

use typed_index_collections::ti_vec;

use super::{Context, FilterPlace, LocatedHint, is_kind, keep_best};
use crate::{
    model::{ByOperator, OperatorId, Rule},
    words::grouped,
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let operators = &context.status.operators;
    if !operators.iter().any(|operator| is_kind(operator, "scan")) {
        return Vec::new();
    }
    // An exchange only moves rows, so in scan → exchange → filter the filter counts as right after the scan.
    let mut filters: ByOperator<_> = ti_vec![false; operators.len()];
    // Rows that all go into an aggregate are all needed: a filter would change the result.
    let mut is_aggregated = filters.clone();
    for &position in context.network.parts.iter().flatten().rev() {
        let operator = &operators[position];
        let feeds_a_filter = is_kind(operator, "exchange")
            && context
                .network
                .successors(position)
                .any(|next| filters[next]);
        filters[position] = operator.filters || is_kind(operator, "filter") || feeds_a_filter;
        let mut next = context.network.successors(position).peekable();
        is_aggregated[position] = is_kind(operator, "aggregate")
            || !filters[position] && next.peek().is_some() && next.all(|next| is_aggregated[next]);
    }
    let filters = |position: OperatorId| filters[position];
    let scans = context
        .status
        .operators_by_id()
        .filter_map(|(position, operator)| {
            let records = operator
                .records_out
                .filter(|records| *records >= context.settings.scan_records)?;
            let is_unfiltered = is_kind(operator, "scan")
                && !filters(position)
                && !is_aggregated[position]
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
        LocatedHint {
            filter,
            ..context
                .hint(Rule::ScanFullTableNoFilter, position, text)
                .number("recordsOut", records as f64)
        }
    })
}
