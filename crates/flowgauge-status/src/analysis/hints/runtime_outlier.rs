//! RUNTIME_OUTLIER: the operator that limits the flow takes far more time than the workflow's median.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{
        figures::unit,
        thresholds::{COMPARABLE_SECONDS, SOME},
    },
    model::{OperatorId, Rule},
    numbers::duration,
    words::amount,
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    if !context
        .named_by
        .keys()
        .any(|id| context.limits_the_flow(id))
    {
        return Vec::new();
    }
    let runtimes = || {
        let operators = context
            .timed_operators()
            .filter(|(_, operator)| !operator.scope_self);
        operators.filter_map(|(position, operator)| {
            Some((position, operator.busy_seconds.filter(|busy| *busy > 0.0)?))
        })
    };
    let Some(median) = median(runtimes().map(|(_, runtime)| runtime).collect()) else {
        return Vec::new();
    };
    let least = (median * context.settings.outlier_ratio * (1.0 - 1e-9)).max(COMPARABLE_SECONDS);
    // Making any other operator faster would not shorten the run, nor would less work in one that mostly awaits.
    let is_at_work = |id: OperatorId| {
        let row = &context.status.operators[id];
        unit(row.busy) >= SOME * unit(row.awaiting)
    };
    let outliers = runtimes()
        .filter(|&(id, runtime)| runtime >= least && context.limits_the_flow(id) && is_at_work(id));
    let outliers = outliers.map(|(id, runtime)| {
        (
            context.share_of_work(id) * (1.0 - median / runtime),
            (id, runtime),
        )
    });
    keep_best(outliers, |(position, runtime)| {
        let (label, ratio) = (context.label(position), runtime / median);
        let text = format!(
            "{label} has worked for {}, {}× as long as a typical operator here. Making it faster would speed up the run.",
            duration(Some(runtime)),
            amount(ratio)
        );
        context
            .hint(Rule::RuntimeOutlier, position, text)
            .number("busySeconds", runtime)
            .number("medianBusySeconds", median)
            .number("ratio", ratio)
    })
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    let (middle, is_even) = (values.len() / 2, values.len().is_multiple_of(2));
    values.first()?;
    let (lower, &mut upper, _) = values.select_nth_unstable_by(middle, f64::total_cmp);
    Some(if is_even {
        upper.midpoint(lower.iter().copied().fold(0.0, f64::max))
    } else {
        upper
    })
}
