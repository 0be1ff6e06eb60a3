//! What a change is expected to bring, in words. A verdict and a forecast say it alike.

use crate::{
    analysis::figures::main_named_wait,
    analysis::resources::{Constraint, Demands, Kind, Outcome, Plan},
    analysis::thresholds::NOTICEABLE,
    model::{CpuStatus, LinkId, LinkRef, LinkStatus, OperatorId, Status},
    words::{self, amount, is_no_gain, labels},
};

/// `about 4× the throughput`, or where waits are unseen, `up to 4× the throughput, if …`. `detail`
/// follows the word "throughput".
pub(in crate::analysis) fn describe_gain(
    status: &Status,
    demands: &Demands,
    plan: &Plan,
    outcome: &Outcome,
    detail: &str,
) -> String {
    let (most, least) = (amount(outcome.speedup), amount(outcome.at_least));
    if is_no_gain(outcome.speedup / outcome.at_least) {
        return format!("about {most}× the throughput{detail}");
    }
    let otherwise = match is_no_gain(outcome.at_least) {
        true => "no gain".to_owned(),
        false => format!("{least}×"),
    };
    let demand = |id: OperatorId| &demands.operators[id];
    let workers = plan
        .workers
        .iter()
        .filter(|&&(id, _)| demand(id).unseen > 0.0);
    let slots = (plan.slots.iter())
        .filter(|&&(id, _)| demand(id).slots.is_some_and(|slots| slots.unseen > 0.0));
    let condition = match workers.chain(slots).collect::<Vec<_>>()[..] {
        [&(id, count)] => match main_named_wait(&status.operators[id]) {
            Some(wait) => format!("{} can serve {count} at once", wait.name),
            None if status.operators[id].helped >= Some(NOTICEABLE) => {
                format!(
                    "the helpers of {} can serve {count} at once",
                    status.operators[id].called()
                )
            }
            None => format!(
                "what {} waits on can serve {count} at once",
                status.operators[id].called()
            ),
        },
        [] => "the waits that are not seen shrink with it".to_owned(),
        _ => "what they wait on can serve that many at once".to_owned(),
    };
    format!("up to {most}× the throughput{detail} if {condition}, and {otherwise} if not")
}

/// A clause such as `read is the limit`, or `score is still the limit`.
pub(in crate::analysis) fn describe_next(
    status: &Status,
    demands: &Demands,
    outcome: &Outcome,
) -> String {
    let clause = describe_limit(status, demands, outcome.limit.as_ref());
    let is_work = outcome
        .limit
        .as_ref()
        .is_some_and(|limit| matches!(limit.kind, Kind::Work | Kind::Slots));
    match clause.strip_suffix(" the limit") {
        Some(subject) if is_work && outcome.is_same_limit => format!("{subject} still the limit"),
        _ => clause,
    }
}

pub(in crate::analysis) fn describe_limit(
    status: &Status,
    demands: &Demands,
    limit: Option<&Constraint>,
) -> String {
    let Some(limit) = limit else {
        return "nothing that was measured is the limit".to_owned();
    };
    let (names, noun) = (labels(status, &limit.operators), words::worker_noun(status));
    let number = |one, several| {
        if limit.operators.len() == 1 {
            one
        } else {
            several
        }
    };
    match limit.kind {
        Kind::Cores => describe_cores(status, demands, limit.machine),
        Kind::Input => format!("the limit is the rate at which input reaches {names}"),
        Kind::Link => {
            let label = |id| status.operator(id).map_or("", |row| row.label());
            let ends = |&link: &LinkId| {
                let LinkStatus {
                    source,
                    target,
                    port,
                    ..
                } = &status.links[link];
                LinkRef::new(label(source), label(target), *port)
            };
            format!(
                "the limit is the credit of {}",
                words::list(limit.links.iter().map(ends))
            )
        }
        _ if limit.is_skewed => {
            format!("the busiest {noun} of {names} is the limit, as the load is uneven")
        }
        Kind::Lock => format!("the limit is the lock or pool that the {noun}s of {names} share"),
        Kind::Slots => format!(
            "the slots of {} are the limit",
            status.operators[limit.user].called()
        ),
        Kind::Window => {
            let waiter = status.operators[limit.user].called();
            format!("the limit is how many requests {waiter} keeps in flight at once")
        }
        Kind::HeldThread | Kind::Pool | Kind::Group => format!(
            "the limit is the threads on which {names} {} turns with others",
            number("takes", "take")
        ),
        Kind::Work => format!("{names} {} the limit", number("is", "are")),
    }
}

/// The processor figures of a machine, and words that name it, such as ` on node-3`. Without a
/// machine, those of the whole run and no words.
pub(super) fn processor_of(status: &Status, machine: Option<usize>) -> (&CpuStatus, String) {
    match machine.map(|machine| &status.machines[machine]) {
        Some(machine) => (&machine.cpu, format!(" on {}", machine.name)),
        None => (&status.cpu, String::new()),
    }
}

fn describe_cores(status: &Status, demands: &Demands, machine: Option<usize>) -> String {
    let (cpu, place) = processor_of(status, machine);
    let cores = demands.cores.as_ref();
    let are_shared = (cores.and_then(|cores| cores.set(machine))).is_some_and(|set| set.are_shared);
    let how = match (cpu.used_cores.filter(|_| are_shared), cpu.cores) {
        (Some(used), _) => format!(
            " (other processes use it too, and this one got only {} {})",
            amount(used),
            if used < 1.0 {
                "of a core"
            } else {
                "of its cores"
            }
        ),
        (None, Some(cores)) if cores > 1.0 => format!(", with all {} cores in use", amount(cores)),
        _ => ", with no core to spare".to_owned(),
    };
    let way_out = match cores.zip(machine) {
        Some((cores, machine)) if cores.are_free_elsewhere(machine) => {
            ", unless work moves to a machine that has cores free"
        }
        _ => "",
    };
    format!("the processor{place} is the limit{how}{way_out}")
}
