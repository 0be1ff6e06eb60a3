//! AMPLIFICATION: an operator multiplies the rows that saturate a later one.

use typed_index_collections::ti_vec;

use super::{Context, LocatedHint, keep_best};
use crate::{
    model::{ByOperator, OperatorId, Rule},
    words::amount,
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let (network, operators, least) = (
        context.network,
        &context.status.operators,
        context.settings.amplification_ratio,
    );
    // Per operator, the nearest later operator that limits the flow.
    let mut victims: ByOperator<_> = ti_vec![None; operators.len()];
    for &operator in network.parts.iter().flatten().rev() {
        let victim = |next: OperatorId| {
            if context.limits_the_flow(next) {
                Some(next)
            } else {
                victims[next]
            }
        };
        victims[operator] = network.successors(operator).find_map(victim);
    }
    let amplifiers = context
        .timed_operators()
        .filter_map(|(position, operator)| {
            let victim = victims[position]?;
            let ratio = context
                .selectivity(position)
                .filter(|ratio| *ratio >= least)?;
            // If the rows are dropped again on the way, they are not what saturates the later operator.
            let arriving = operators[victim].records_in? as f64 / operator.records_in? as f64;
            (arriving >= least * 0.9)
                .then_some((1.0 - 1.0 / ratio.min(arriving), (position, victim, ratio)))
        });
    // Fewer rows may not be possible at all, so the gain counts for half.
    keep_best(
        amplifiers.map(|(gain, found)| (gain / 2.0, found)),
        |(position, victim, ratio)| {
            let (label, later) = (context.label(position), context.label(victim));
            let text = format!(
                "{label} turns each row into {}, and {later} cannot keep up with them. Have it make fewer, or do {later}'s work before it.",
                amount(ratio),
            );
            context
                .hint(Rule::Amplification, position, text)
                .number("ratio", ratio)
                .word("saturates", context.id(victim))
        },
    )
}
