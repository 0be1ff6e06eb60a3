//! Draws a change to a workflow, to be both forecast and simulated.

use fastrand::Rng;
use flowgauge_status::Change;

use super::plant::Planted;
use super::workflow::{Host, Workflow, id};

/// Mostly a change to the limit, and else to any operator. In about `faster_share` of the draws the
/// operator becomes twice as fast, and in the others it gets another number of workers.
pub(super) fn draw(planted: &Planted, faster_share: f64, random: &mut Rng) -> (Change, Workflow) {
    let (mut change, mut workflow) = (Change::default(), planted.workflow.clone());
    let at_the_limit = !planted.limits.is_empty() && random.f64() < 0.8;
    let targets = if at_the_limit {
        planted.limits.clone()
    } else {
        vec![random.usize(..workflow.operators.len())]
    };
    for position in targets {
        let operator = &mut workflow.operators[position];
        // Nobody chooses the number of workers where each record gets a task.
        let has_fixed_workers =
            operator.pairs || operator.spawns.is_some() || operator.workers == 0;
        if has_fixed_workers || random.f64() < faster_share {
            operator.speed_up(2.0);
            change = change.faster(id(position), 2.0);
            continue;
        }
        let workers = if planted.may_lose_workers && operator.workers > 1 && random.f64() < 0.15 {
            1
        } else {
            operator.workers * random.usize(2..=3)
        };
        // Operators on lanes get more workers only together.
        let on_lanes = matches!(operator.host, Host::Lanes { .. });
        for (other, operator) in workflow.operators.iter_mut().enumerate() {
            if other == position || on_lanes {
                operator.workers = workers;
                change = change.workers(id(other), workers as u32);
            }
        }
    }
    (change, workflow)
}
