//! Says where the picture is partial, and what to add to complete it.

use super::{
    Facts,
    figures::{awaiting_by_name, awaiting_unknown, hides_work, positive, ratio, unit},
    thresholds::{UNSEEN_PROCESSOR, WORTH_NAMING},
};
use crate::{
    model::{OperatorId, OperatorStatus},
    words::{labels, percent},
};

pub(super) fn find(facts: &Facts<'_>) -> Vec<String> {
    let (status, network) = (facts.status, facts.network);
    if status.run.elapsed_seconds < facts.settings.hints_after.as_secs_f64() {
        return Vec::new();
    }
    let (mut waiting, mut unlinked, mut unwatched) = (Vec::new(), Vec::new(), Vec::new());
    // An engine that puts its operators on lanes sees to their probes, so there is nothing to add.
    let is_users = |row: &OperatorStatus| row.thread_group.is_none() && !row.scope_self;
    for (id, row) in status.operators_by_id().filter(|(_, row)| is_users(row)) {
        let is_alone = network.parts[network.part_of[id]].len() == 1 && status.operators.len() > 1;
        let has_moved = row.records_in.max(row.records_out) > Some(0);
        if row.workers == 0 && has_moved && !is_elsewhere(facts, id) {
            unwatched.push(id);
        } else if row.workers > 0 && is_alone && !has_moved {
            unlinked.push(id);
        }
        let is_in_slots = row.slots.is_some() && facts.demands.operators[id].maybe_others == 0.0;
        let unnamed = awaiting_unknown(row) - awaiting_by_name(row);
        let is_explained =
            || row.waits_scale || is_in_slots || facts.demands.threads.crowds_itself(row);
        if unnamed >= WORTH_NAMING && !is_explained() {
            waiting.push(id);
        }
    }
    let mut warnings = Vec::new();
    let mut warn = |operators: &[OperatorId], [one, several]: [&str; 2], rest: &str| {
        if !operators.is_empty() {
            let verb = if operators.len() == 1 { one } else { several };
            warnings.push(format!("{} {verb} {rest}", labels(status, operators)));
        }
    };
    warn(
        &waiting,
        ["waits", "wait"],
        "on something that has no probe. If that is a channel, put link.send(…) or link.recv(…) around the call. \
         If it is input from outside, mark the wait as Activity::OUTSIDE. If it is a thread pool, add helper() \
         there. To name a database or a service, use Activity::awaiting(…).",
    );
    warn(
        &unlinked,
        ["has", "have"],
        "no link, so what flows in and out is not seen. Put link.send(…) and link.recv(…) around the calls.",
    );
    warn(
        &unwatched,
        ["has", "have"],
        "no worker, so where the time goes there is not seen. Add enter() to each thread and keep its guard, or add \
         in_operator(…) to each task.",
    );
    let mut overfull = status
        .links_by_id()
        .filter(|&(id, _)| hides_work(status, network, id));
    warnings.extend(overfull.next().map(|(id, _)| {
        let ends = network.links[id];
        format!(
            "{} and {} both seem to wait on their link, although it is empty. A wrapped call probably holds work too: \
             leave only the send or the receive inside it.",
            status.operators[ends.source].called(),
            status.operators[ends.target].called(),
        )
    }));
    warnings.extend(unseen_processor_time(facts));
    warnings
}

/// Whether an operator's end of its links is in another process.
fn is_elsewhere(facts: &Facts<'_>, id: OperatorId) -> bool {
    let mut links = facts.network.inputs[id]
        .iter()
        .chain(&facts.network.outputs[id]);
    links.any(|&link| facts.status.links[link].has_delay)
}

fn unseen_processor_time(facts: &Facts<'_>) -> Option<String> {
    let (status, cores) = (facts.status, facts.demands.cores.as_ref()?);
    let process = positive(status.cpu.used_cores);
    let unseen = process - cores.uses.iter().sum::<f64>();
    // An engine's threads also run the program's own code, and a silent worker's time is not in yet.
    let is_complete =
        |row: &OperatorStatus| row.thread_group.is_none() && row.silent_seconds.is_none();
    let share = unit(Some(ratio(unseen, process)));
    let is_much = unseen >= UNSEEN_PROCESSOR && share >= UNSEEN_PROCESSOR;
    (is_much && status.operators.iter().all(is_complete)).then(|| {
        format!(
            "{} of the process's processor time belongs to no operator. If it is the workflow's, as on a thread \
             pool, add helper() or enter() to those threads, or in_operator(…) to those tasks.",
            percent(share)
        )
    })
}
