//! STRAGGLERS: results are taken in order, so slots stay empty behind the slowest piece of work.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{figures::unit, thresholds::FULL},
    model::Rule,
    words::{amount, counted},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let held_up = context.timed_operators().filter_map(|(id, operator)| {
        let demand = context.demands.operators[id].slots?;
        let used = unit(
            operator
                .slots
                .as_ref()
                .filter(|slots| slots.in_order)?
                .utilization,
        );
        (demand.load >= FULL && used < FULL)
            .then_some((demand.load - used, (id, used, demand.limit)))
    });
    keep_best(held_up, |(id, used, limit)| {
        let text = format!(
            "{} has only {} of its {} at work on average. Results are taken in order, so one slow piece of work \
             keeps the others' slots empty. Take results as they finish, as with buffer_unordered, and sort them \
             later if need be.",
            context.label(id),
            amount(used * limit),
            counted(limit as u64, "slot"),
        );
        let hint = context.hint(Rule::Stragglers, id, text);
        hint.number("slots", limit).number("utilization", used)
    })
}
