//! More input is offered than an operator can take, and no backpressure holds the source back.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, between, pick};
use super::windows::start_tasks;
use crate::random_graphs::workflow::{Arrivals, Gate, Service, Step, Wait, WhenFull};

/// The offered rate over what the limit can take: in half of the draws, only a little more.
fn excess(random: &mut Rng, most: f64) -> f64 {
    match random.bool() {
        true => between(random, 1.1, 1.3),
        false => between(random, 1.3, most),
    }
}

/// Input that is `excess` times the flow, steady or random, and that flow. Random input comes at twice
/// the rate, or chance would hide a small excess.
fn offer(random: &mut Rng, excess: f64) -> (Arrivals, f64) {
    let is_random = random.u8(..3) == 0;
    let flow = if is_random { 2.0 * NOMINAL } else { NOMINAL };
    let arrivals = Arrivals {
        per_second: flow * excess,
        random: is_random,
    };
    (arrivals, flow)
}

/// One or two operators that keep up with `offered`, a link that does `when_full`, and then a graph
/// that can take `flow`. The limit is mostly the link's receiver, and else an operator behind it.
fn overflow(random: &mut Rng, offered: f64, flow: f64, when_full: WhenFull) -> Planted {
    let length = random.usize(1..=2);
    let mut draft = Draft::chain(random, offered, length);
    let tail = draft.add_tail(random, flow);
    draft.choose_engine(random);
    draft.input(tail[0]).when_full = when_full;
    let any = pick(random, &tail);
    let limit = pick(random, &[tail[0], any]);
    draft.set_load(limit, 1.0);
    draft.bottleneck(limit)
}

fn overflow_from_outside(random: &mut Rng, when_full: WhenFull) -> Planted {
    let excess = excess(random, 4.0);
    let (arrivals, flow) = offer(random, excess);
    let mut planted = overflow(random, arrivals.per_second, flow, when_full);
    planted.workflow.operators[0].arrivals = Some(arrivals);
    planted
}

pub(super) fn drops(random: &mut Rng) -> Planted {
    overflow_from_outside(random, WhenFull::Drop)
}

pub(super) fn queue_grows(random: &mut Rng) -> Planted {
    overflow_from_outside(random, WhenFull::Grow)
}

/// Input is always ready, and the sender backs off for a few milliseconds after each refusal.
pub(super) fn retries(random: &mut Rng) -> Planted {
    let back_off = between(random, 0.002, 0.008);
    overflow(random, NOMINAL, NOMINAL, WhenFull::Retry(back_off))
}

/// Each request gets a task, and the tasks queue for a backend: at a semaphore, or unseen.
pub(super) fn tasks_pile_up(random: &mut Rng) -> Planted {
    let excess = excess(random, 2.5);
    let (arrivals, flow) = offer(random, excess);
    let mut draft = Draft::chain(random, arrivals.per_second, 1);
    let handler = draft.add(random, flow);
    // Either the source starts the tasks, or a lasting task of the handler takes requests from a link.
    let starter = pick(random, &[0, handler]);
    if starter == handler {
        draft.connect(random, 0, handler);
    }
    let tail = random.bool().then(|| draft.add_tail(random, flow));
    draft.choose_engine(random);
    start_tasks(&mut draft, starter, handler);
    if starter == handler {
        draft.input(handler).shared = true;
    }
    if let Some(tail) = tail {
        draft.input(tail[0]).shared = true;
    }
    draft.set_load(0, between(random, 0.05, 0.5));
    draft.operator(0).arrivals = Some(arrivals);
    let permits = random.usize(1..=4);
    let call = |service| Step::Call(permits as f64 / flow, service, Wait::Awaited);
    let mut steps = vec![Step::Compute(between(random, 0.01, 0.1) / flow)];
    if random.bool() {
        draft.workflow.gates.push(Gate {
            permits,
            released_by: handler,
        });
        steps.extend([Step::Acquire(0), call(Service::Unlimited), Step::Release(0)]);
    } else {
        steps.push(call(Service::Connections(permits)));
    }
    draft.operator(handler).steps = steps;
    draft.bottleneck(handler)
}
