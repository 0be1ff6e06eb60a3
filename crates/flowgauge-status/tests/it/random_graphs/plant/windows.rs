//! Only so many records may be in flight, and one operator takes most of their round trip.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, between};
use super::waits::way_to_wait;
use crate::random_graphs::workflow::{Ending, Gate, Host, Service, Step, Wait};

/// Makes the source, which is one task, wait for a permit that `released_by` returns.
fn add_window(draft: &mut Draft, permits: usize, released_by: usize) {
    draft.workflow.gates.push(Gate {
        permits,
        released_by,
    });
    draft.operator(released_by).acknowledges = Some(0);
    let source = draft.operator(0);
    (source.workers, source.host) = (1, Host::Pool);
    source.steps.insert(0, Step::Acquire(0));
}

/// The source awaits acknowledgements from the last operator of a row.
pub(super) fn acknowledgements(random: &mut Rng) -> Planted {
    let (length, permits) = (random.usize(2..=4), random.usize(1..=4));
    let mut draft = Draft::chain(random, NOMINAL, length);
    if random.bool() {
        draft.add_tail(random, NOMINAL);
    }
    draft.choose_engine(random);
    let round_trip = permits as f64 / NOMINAL;
    let (limit, source_share) = (random.usize(1..length), between(random, 0.01, 0.08));
    let most = match length {
        2 => 1.0 - source_share,
        _ => between(random, 0.6, 0.85),
    };
    for position in 0..length {
        let share = match position {
            0 => source_share,
            _ if position == limit => most,
            _ => (1.0 - most - source_share) / (length - 2) as f64,
        };
        let operator = draft.operator(position);
        operator.steps = vec![Step::Compute(share * round_trip)];
        // The operator has a worker for each record that it has in hand on average.
        let in_hand = (share * permits as f64).ceil() as usize;
        operator.workers = operator.workers.max(in_hand);
    }
    if random.bool() {
        let operator = draft.operator(limit);
        let wait = way_to_wait(random, operator.host);
        operator.steps = vec![Step::Call(most * round_trip, Service::Unlimited, wait)];
    }
    add_window(&mut draft, permits, length - 1);
    draft.bottleneck(limit)
}

/// The source takes a permit, and starts a task that handles one request and returns the permit.
pub(super) fn semaphore(random: &mut Rng) -> Planted {
    let mut draft = Draft::chain(random, NOMINAL, 1);
    let handler = draft.add(random, NOMINAL);
    let tail = draft.add_tail(random, NOMINAL);
    draft.choose_engine(random);
    start_tasks(&mut draft, 0, handler);
    draft.input(tail[0]).shared = true;
    draft.set_load(0, between(random, 0.01, 0.1));
    let permits = random.usize(1..=8);
    let (round_trip, computing) = (permits as f64 / NOMINAL, between(random, 0.02, 0.2));
    let call = Step::Call(
        round_trip * (1.0 - computing),
        Service::Unlimited,
        Wait::Awaited,
    );
    draft.operator(handler).steps = match random.u8(..4) {
        0 => vec![Step::Compute(round_trip)],
        _ => vec![Step::Compute(round_trip * computing), call],
    };
    add_window(&mut draft, permits, handler);
    draft.bottleneck(handler)
}

/// Makes the one task of `starter` start a task of `handler` for each record. They may be the same.
pub(super) fn start_tasks(draft: &mut Draft, starter: usize, handler: usize) {
    let operator = draft.operator(handler);
    (operator.workers, operator.host) = (0, Host::Pool);
    let operator = draft.operator(starter);
    (operator.workers, operator.host, operator.spawns) = (1, Host::Pool, Some(handler));
    draft.workflow.ending = Ending::Cut;
}
