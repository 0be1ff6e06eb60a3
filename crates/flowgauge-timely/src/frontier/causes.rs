//! Tells the holders that cause a frontier from those that only wait behind them.
//!
//! Holders are sorted by their time in the dataflow's root scope, and then by the order in which they
//! were built, which puts upstream first. A holder is a cause if no earlier holder is upstream of it.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::VecDeque;

use super::time::Time;
use super::{Holder, Progress};
use crate::plan::Plan;

/// The most victims that a cause lists.
const MAX_VICTIMS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Cause {
    pub(crate) node: usize,
    /// The workers with a capability at `time`. Empty if unread messages hold the frontier.
    pub(crate) workers: Vec<u32>,
    pub(crate) time: String,
    /// The operators downstream, the nearest first.
    pub(crate) victims: Vec<usize>,
    /// The latest time of a source that is ahead of this cause: the same operator on another worker, or
    /// another source that feeds one of its victims.
    pub(crate) ahead: Option<String>,
    /// Whether a victim is known to have work at that time.
    pub(crate) has_waiting_work: bool,
    /// An upstream scope whose progress is unknown. The true cause may be inside that scope.
    pub(crate) behind: Option<usize>,
    /// Whether its capability may be only the one that each output is taken to start with. No log shows that one.
    pub(crate) is_assumed: bool,
}

/// The causes, the earliest first, and the first scope whose holders are unknown.
pub(crate) fn causes(plan: &Plan, progress: Progress) -> (Vec<Cause>, Option<usize>) {
    let Progress {
        mut holders,
        mut scopes,
    } = progress;
    // A scope whose times cannot be converted to the root's timestamp type counts as unknown.
    let own_type = holders
        .iter()
        .min_by_key(|holder| plan.nodes[holder.node].address.len())
        .map(|holder| type_of(outermost(holder)));
    holders.retain(|holder| {
        let fits = Some(type_of(outermost(holder))) == own_type;
        if let Some(scope) = plan.nodes[holder.node].parent.filter(|_| !fits) {
            scopes.remove(&scope);
        }
        fits
    });
    holders.sort_by(|first, second| order(plan, first, second));

    let mut causes: Vec<(Cause, &Holder)> = Vec::new();
    // By node: the first cause that reaches it.
    let mut reached = vec![None; plan.nodes.len()];
    let mut caused = vec![None; plan.nodes.len()];
    for holder in &holders {
        let is_source = !plan.nodes[holder.node].has_inputs;
        if let Some(known) = caused[holder.node].or(reached[holder.node]) {
            let (cause, first): &mut (Cause, &Holder) = &mut causes[known];
            if cause.node != holder.node {
                cause.has_waiting_work |= !holder.is_initial && !is_later(holder, first);
            } else if holder.times[0].compare(&*first.times[0]) == Some(Ordering::Equal) {
                cause
                    .workers
                    .extend(holder.worker.filter(|_| first.worker.is_some()));
            } else if is_source {
                cause.ahead = Some(format!("{:?}", outermost(holder)));
            }
            // A cause's other outputs may reach further.
            if cause.node != holder.node {
                continue;
            }
        }
        let number = *caused[holder.node].get_or_insert(causes.len());
        if number == causes.len() {
            let time = format!("{:?}", holder.times[0]);
            let workers = holder.worker.into_iter().collect();
            let is_input = plan.nodes[holder.node].kind() == "input";
            causes.push((
                Cause {
                    node: holder.node,
                    is_assumed: holder.is_initial && holder.worker.is_some() && !is_input,
                    workers,
                    time,
                    ..Cause::default()
                },
                holder,
            ));
        }
        let port = holder.worker.map(|_| holder.port as usize);
        walk(plan, holder.node, port, |node| match reached[node] {
            Some(earlier) => {
                let (cause, first): &mut (Cause, &Holder) = &mut causes[earlier];
                if is_source && is_later(holder, first) {
                    cause.ahead = Some(format!("{:?}", outermost(holder)));
                }
                false
            }
            None => {
                reached[node] = Some(number);
                let victims = &mut causes[number].0.victims;
                if node != holder.node && victims.len() < MAX_VICTIMS {
                    victims.push(node);
                }
                true
            }
        });
    }

    // A scope sends no updates until its inputs leave the minimum time, so until then it is not
    // unknown.
    let at_start =
        |node: usize| reached[node].is_some_and(|cause: usize| causes[cause].1.is_initial);
    let (mut behind, mut unknown) = (vec![None; plan.nodes.len()], None);
    for (position, node) in plan
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| !node.outputs.is_empty())
    {
        if let Some(scope) = node
            .parent
            .filter(|scope| !scopes.contains(scope) && !at_start(position))
        {
            unknown.get_or_insert(scope);
            walk(plan, position, None, |node| {
                behind[node].replace(scope).is_none()
            });
        }
    }
    let finish = |(mut cause, _): (Cause, _)| {
        cause.workers.sort_unstable();
        cause.workers.dedup();
        Cause {
            behind: behind[cause.node],
            ..cause
        }
    };
    (causes.into_iter().map(finish).collect(), unknown)
}

fn outermost(holder: &Holder) -> &dyn Time {
    &*holder.times[holder.times.len() - 1]
}

fn type_of(time: &dyn Time) -> std::any::TypeId {
    (time as &dyn Any).type_id()
}

fn is_later(holder: &Holder, than: &Holder) -> bool {
    outermost(holder).compare(outermost(than)) == Some(Ordering::Greater)
}

/// Sorts holders. Within a loop the round counts before the operator's position, since the end of one
/// round is upstream of the start of the next.
fn order(plan: &Plan, first: &Holder, second: &Holder) -> Ordering {
    // The operator or scope at the dataflow's top level that holds it.
    let top = |holder: &Holder| plan.nodes[holder.node].address.get(1);
    // The time in the outermost loop, if the holder is in a loop. Types are compared only to keep the
    // order total.
    fn round(holder: &Holder) -> Option<&dyn Time> {
        holder.times.iter().rev().nth(1).map(|time| &**time)
    }
    let rounds = || match (round(first), round(second)) {
        (Some(first), Some(second)) => first
            .compare(second)
            .unwrap_or_else(|| type_of(first).cmp(&type_of(second))),
        (first, second) => first.is_some().cmp(&second.is_some()),
    };
    // Unread messages are upstream of their operator's own capabilities.
    let place = |holder: &Holder| (holder.node, holder.worker);
    outermost(first)
        .compare(outermost(second))
        .unwrap_or(Ordering::Equal)
        .then_with(|| top(first).cmp(&top(second)))
        .then_with(rounds)
        .then_with(|| place(first).cmp(&place(second)))
}

/// Visits the nodes downstream of `start`, or of one of its outputs, breadth first. The search
/// continues past a node if `visit` returns true, which it may do only once per node.
fn walk(plan: &Plan, start: usize, port: Option<usize>, mut visit: impl FnMut(usize) -> bool) {
    let mut queue = VecDeque::from([(start, port)]);
    while let Some((node, port)) = queue.pop_front() {
        for edge in plan.nodes[node]
            .outputs
            .iter()
            .map(|&edge| &plan.edges[edge])
        {
            if port.is_none_or(|port| port == edge.source_port) && visit(edge.target) {
                queue.push_back((edge.target, None));
            }
        }
    }
}
