//! RUNTIME_OUTLIER: an operator takes far more time than the workflow's median.

use super::{Context, LocatedHint, keep_best};
use crate::{
    model::{Rule, VerdictKind},
    numbers::duration,
    words::amount,
};

/// Less time than this is too little to compare.
const LEAST_SECONDS: f64 = 0.05;

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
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
    let least = (median * context.settings.outlier_ratio * (1.0 - 1e-9)).max(LEAST_SECONDS);
    let outliers =
        runtimes()
            .filter(|&(_, runtime)| runtime >= least)
            .map(|(position, runtime)| {
                let weight = if context.limits_the_flow(position) {
                    1.0
                } else {
                    0.25
                };
                (
                    weight * context.share_of_work(position) * (1.0 - median / runtime),
                    (position, runtime),
                )
            });
    keep_best(outliers, |(position, runtime)| {
        let (label, ratio) = (context.label(position), runtime / median);
        let advice = match context.limits_the_flow(position) {
            true => "Making it faster would speed up the run",
            false if context.named_by[position] <= VerdictKind::Stalled => {
                "That includes the time for which it has been stuck"
            }
            false => "Making it faster would save work, though it is not what sets the pace",
        };
        let text = format!(
            "{label} has worked for {}, {}× as long as a typical operator here. {advice}.",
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
