//! What the engine says holds a run up, where no wait shows it: a frontier, a lock, a silent worker.

use flowgauge_proto::Hold;

use super::{
    Case,
    finding::{Cause, Finding, Said},
};
use crate::{analysis::demand::unit, fold::times::seconds};

/// A cause that moves, and works for this share of the time, is slow and not stuck.
const AT_WORK: f64 = 0.2;

/// Adds the engine's first word on `part` to what was found there. A hold that work has waited on for
/// `stall_after` nanoseconds makes a stall.
pub(super) fn add(
    case: &Case<'_>,
    part: usize,
    stall_after: Option<u64>,
    found: Finding,
) -> Finding {
    let holds = || {
        let all = case.view.reading.holds.iter();
        all.filter(move |hold| is_about(case, hold, part))
    };
    if holds().next().is_none() || matches!(found.cause, Cause::Deadlock | Cause::Paused) {
        return found;
    }
    let mut stuck = holds().filter(|hold| hold.stuck && !is_at_work(case, hold));
    let first_stuck = stuck.clone().next();
    if let Some(hold) = stuck.find(|hold| stall_after.is_some_and(|limit| hold.age_nanos >= limit))
    {
        return Finding {
            still_for: seconds(hold.age_nanos as f64),
            said: Some(said(case, hold, part)),
            ..Finding::new(Cause::Held, cause_of(case, hold).into_iter().collect())
        };
    }
    let is_idle = matches!(found.cause, Cause::Input | Cause::Unclear);
    let Some(hold) = first_stuck.or_else(|| holds().next().filter(|_| is_idle)) else {
        return found;
    };
    // Those that report may keep up while a silent one does not.
    let is_silent = |&operator: &usize| case.status.operators[operator].silent_seconds.is_some();
    let is_in_doubt = is_idle && hold.stuck && case.network.parts[part].iter().any(is_silent);
    Finding {
        said: Some(said(case, hold, part)),
        ..if is_in_doubt {
            Finding::nothing(Cause::Unclear)
        } else {
            found
        }
    }
}

fn cause_of(case: &Case<'_>, hold: &Hold) -> Option<usize> {
    let position = hold.cause? as usize;
    (position < case.status.operators.len()).then_some(position)
}

/// A hold that names no operator is about every part that has work of its own.
fn is_about(case: &Case<'_>, hold: &Hold, part: usize) -> bool {
    match cause_of(case, hold) {
        Some(cause) => case.network.part_of[cause] == part,
        None => case.network.parts[part].iter().any(|&operator| {
            let operator = &case.status.operators[operator];
            !operator.scope_self && !operator.state.has_ended()
        }),
    }
}

fn is_at_work(case: &Case<'_>, hold: &Hold) -> bool {
    cause_of(case, hold).is_some_and(|cause| {
        let operator = &case.status.operators[cause];
        let has_moved = operator.quiet_seconds < Some(case.settings.stall_after.as_secs_f64());
        has_moved && operator.silent_seconds.is_none() && unit(operator.load) >= AT_WORK
    })
}

fn said(case: &Case<'_>, hold: &Hold, part: usize) -> Said {
    let victims = hold.victims.iter().map(|&victim| victim as usize);
    Said {
        text: hold.text.clone(),
        seconds: seconds(hold.age_nanos as f64),
        victims: victims
            .filter(|&victim| victim < case.status.operators.len())
            .collect(),
        near: case.network.parts[part][0],
    }
}
