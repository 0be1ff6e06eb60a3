//! LONG_POLL: a task works for long inside its polls, and keeps other tasks from the runtime's threads.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{figures::unit, resources::threads_held, thresholds::SOME},
    model::{OperatorId, Rule},
    numbers::duration,
    words::percent,
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let (status, threads) = (context.status, &context.demands.threads);
    if !threads.has_pools() {
        return Vec::new();
    }
    // The most time that a task of another operator loses on the holder's threads.
    let lost = |holder: OperatorId| {
        let pool = status.operators[holder].pool;
        let others = status
            .operators_by_id()
            .filter(|(id, row)| *id != holder && row.pool == pool);
        let lost = others.map(|(id, row)| {
            context.demands.operators[id]
                .threadless
                .max(unit(row.runnable))
        });
        lost.fold(0.0, f64::max)
    };
    let holders = context.timed_operators().filter_map(|(id, operator)| {
        let pool = threads
            .pool_of(operator)
            .filter(|pool| pool.holder() == Some(id))?;
        let lost = Some(lost(id)).filter(|lost| *lost >= SOME)?;
        Some((lost.min(threads_held(operator) / pool.threads), id))
    });
    keep_best(holders, |id| {
        let operator = &status.operators[id];
        let longest = operator.steps.map_or(0.0, |steps| steps.longest_seconds);
        let text = format!(
            "{} is busy {} of the time, in polls of up to {}, and no other task can use its thread meanwhile. \
             Move that work off the runtime's threads, as with spawn_blocking.",
            operator.called(),
            percent(unit(operator.busy)),
            duration(Some(longest)),
        );
        let hint = context.hint(Rule::LongPoll, id, text);
        hint.number("busy", unit(operator.busy))
            .number("longestSeconds", longest)
    })
}
