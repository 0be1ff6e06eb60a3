//! What is true of a workflow, as the simulation alone shows it.

use super::plant::Planted;
use super::simulation;
use super::workflow::{Ending, Service, Step, WhenFull, Workflow};

/// The limit, made twice as fast, must gain at least this share of the throughput.
const CLEAR_GAIN: f64 = 0.08;
/// It must also gain this many times as much as any other operator does.
const CLEAR_LEAD: f64 = 2.0;
/// A workflow keeps up if all of its operators, made twice as fast, gain less than this together.
const NO_GAIN: f64 = 0.03;

/// The records a second that the workflow delivers. Its queues are always drained for this, since work
/// on records that are left in a queue would otherwise count as lost.
pub(super) fn throughput(workflow: &Workflow, seed: u64) -> f64 {
    let mut workflow = workflow.clone();
    if workflow.ending == Ending::Cut {
        workflow.ending = Ending::SourcesEnd;
    }
    simulation::run(&workflow, seed, None)
}

/// Whether the planted limit clearly is the limit. `before` is its [`throughput`] with this seed.
pub(super) fn is_clear(planted: &Planted, seed: u64, before: f64) -> bool {
    let gain = |faster: &[usize]| {
        let mut workflow = planted.workflow.clone();
        for &position in faster {
            workflow.operators[position].speed_up(2.0);
        }
        throughput(&workflow, seed) / before - 1.0
    };
    let others: Vec<_> = (0..planted.workflow.operators.len())
        .filter(|position| !planted.limits.contains(position))
        .collect();
    if planted.limits.is_empty() {
        return gain(&others) < NO_GAIN;
    }
    let best = gain(&planted.limits);
    let is_behind = |faster: &[usize]| gain(faster) * CLEAR_LEAD <= best;
    // If all others together gain too little, that saves a run for each.
    best >= CLEAR_GAIN && (is_behind(&others) || others.chunks(1).all(is_behind))
}

/// The waits of a workflow whose cause no probe can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unseen {
    Nothing,
    /// All are for services that serve any number of workers as fast as one.
    Scales,
    /// Some are for a service that has a limit, or are a sender's back-off.
    DoesNotScale,
}

pub(super) fn unseen(workflow: &Workflow) -> Unseen {
    let undeclared = workflow.operators.iter().filter(|it| !it.waits_scale);
    let calls = undeclared.flat_map(|it| &it.steps).map(|step| match step {
        Step::Call(_, Service::Unlimited, _) => Unseen::Scales,
        Step::Call(..) => Unseen::DoesNotScale,
        _ => Unseen::Nothing,
    });
    let back_offs = workflow.links.iter().map(|link| match link.when_full {
        WhenFull::Retry(_) => Unseen::DoesNotScale,
        _ => Unseen::Nothing,
    });
    calls.chain(back_offs).max().unwrap_or(Unseen::Nothing)
}
