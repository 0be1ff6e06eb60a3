//! Holds: what the engine reports as holding a run up where no wait shows it, such as a frontier, a
//! lock or a silent worker.

use crate::{
    analysis::{
        Facts,
        figures::unit,
        finding::{Cause, Finding},
        thresholds::{AT_WORK, COMPUTES},
    },
    model::{Hold, OperatorStatus, PartId, seconds},
};

/// Adds the first hold that concerns `part` to what was `found` there. If work has waited on a hold
/// for `stall_after` nanoseconds, the finding becomes a stall.
pub(in crate::analysis) fn add_hold(
    facts: &Facts<'_>,
    part: PartId,
    stall_after: Option<u64>,
    found: Finding,
) -> Finding {
    let holds = || {
        let all = facts.measures.holds.iter();
        all.filter(move |hold| is_about(facts, hold, part))
    };
    if holds().next().is_none() || matches!(found.cause, Cause::Deadlock | Cause::Paused) {
        return found;
    }
    let operators = &facts.network.parts[part];
    let with_hold = |hold: &Hold, finding: Finding| Finding {
        hold: Some((hold.clone(), operators[0])),
        ..finding
    };
    let mut stuck = holds().filter(|hold| hold.stuck && !is_at_work(facts, hold));
    let first_stuck = stuck.clone().next();
    // A silent worker's figures are of a time that is past. Only its thread's clock tells of the present.
    let rows = || operators.iter().map(|&id| &facts.status.operators[id]);
    let is_silent = |row: &OperatorStatus| row.silent_seconds.is_some();
    let computes = rows().any(is_in_long_call);
    if let Some(hold) = first_stuck.filter(|_| computes) {
        let call = Finding::new(Cause::LongCall, hold.cause.into_iter().collect());
        return with_hold(hold, call);
    }
    if let Some(hold) = stuck.find(|hold| stall_after.is_some_and(|limit| hold.age_nanos >= limit))
    {
        let mut stall = Finding::new(Cause::Held, hold.cause.into_iter().collect());
        stall.quiet_seconds = seconds(hold.age_nanos as f64);
        return with_hold(hold, stall);
    }
    let is_idle = matches!(found.cause, Cause::Input | Cause::Unclear);
    let Some(hold) = first_stuck.or_else(|| holds().next().filter(|_| is_idle)) else {
        return found;
    };
    match hold.stuck && rows().any(is_silent) {
        true => with_hold(hold, Finding::nothing(Cause::Unclear)),
        false => with_hold(hold, found),
    }
}

/// Whether one of an operator's workers reports nothing, although its thread computes.
pub(in crate::analysis) fn is_in_long_call(operator: &OperatorStatus) -> bool {
    operator.silent_seconds.is_some() && operator.thread_cpu >= Some(COMPUTES)
}

/// A hold that names no operator is about every part that has work of its own.
fn is_about(facts: &Facts<'_>, hold: &Hold, part: PartId) -> bool {
    match hold.cause {
        Some(cause) => facts.network.part_of[cause] == part,
        None => facts.network.parts[part].iter().any(|&operator| {
            let operator = &facts.status.operators[operator];
            !operator.scope_self && !operator.state.has_ended()
        }),
    }
}

fn is_at_work(facts: &Facts<'_>, hold: &Hold) -> bool {
    hold.cause.is_some_and(|cause| {
        let operator = &facts.status.operators[cause];
        let has_moved = operator.quiet_seconds < Some(facts.settings.stall_after.as_secs_f64());
        has_moved && operator.silent_seconds.is_none() && unit(operator.load) >= AT_WORK
    })
}
