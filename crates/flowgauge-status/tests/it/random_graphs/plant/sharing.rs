//! Threads or cores that all operators share are used up, and one operator takes most of them.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, Sources, between, pick};
use crate::random_graphs::workflow::{Host, Service, Step, Wait};

/// Each operator's share of some time, where `limit` has the share `most` and the others the rest.
fn shares(random: &mut Rng, operators: usize, limit: usize, most: f64) -> Vec<f64> {
    let mut weights: Vec<_> = (0..operators).map(|_| between(random, 0.3, 1.0)).collect();
    weights[limit] = 0.0;
    let sum: f64 = weights.iter().sum();
    let mut shares: Vec<_> = weights.iter().map(|it| it / sum * (1.0 - most)).collect();
    shares[limit] = most;
    shares
}

/// Makes the operators need `capacity` threads or cores together, with enough workers that no operator
/// is full by itself. Returns the operator that needs most.
fn fill(random: &mut Rng, draft: &mut Draft, main: &[usize], capacity: usize) -> usize {
    let (limit, most) = (
        pick(random, &draft.parallel(main)),
        between(random, 0.45, 0.7),
    );
    for (position, share) in (0..).zip(shares(random, draft.flows.len(), limit, most)) {
        let (needed, operator) = (share * capacity as f64, draft.operator(position));
        if !operator.pairs {
            let load = if position == limit { 0.7 } else { 0.4 };
            operator.workers = operator.workers.max((needed / load).ceil() as usize);
        }
        let load = needed / operator.workers as f64;
        draft.set_load(position, load);
    }
    limit
}

fn host_all(draft: &mut Draft, host: Host) {
    for operator in &mut draft.workflow.operators {
        operator.host = host;
    }
}

pub(super) fn pool(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
    draft.choose_engine(random);
    host_all(&mut draft, Host::Pool);
    let threads = random.usize(1..=3);
    draft.workflow.pool_threads = threads;
    let limit = fill(random, &mut draft, &main, threads);
    draft.bottleneck(limit)
}

/// For each batch, one task holds the runtime's only thread for 90 ms or more.
pub(super) fn long_polls(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::One);
    draft.choose_engine(random);
    host_all(&mut draft, Host::Pool);
    draft.workflow.pool_threads = 1;
    let (limit, held) = (pick(random, &main[1..]), between(random, 0.6, 0.85));
    // Either the others compute for the rest of the time, or the thread is idle while one of them awaits.
    let victim = Some(pick(random, &main[1..])).filter(|&victim| victim != limit);
    let computing = if victim.is_some() { 0.2 } else { 1.0 };
    for (position, share) in (0..).zip(shares(random, main.len(), limit, held)) {
        let load = computing * share / draft.operator(position).workers as f64;
        draft.set_load(position, load);
    }
    if let Some(victim) = victim {
        let seconds = (1.0 - held) * (1.0 - computing) / draft.flows[victim];
        let operator = draft.operator(victim);
        let call = Step::Call(seconds, Service::Unlimited, Wait::Awaited);
        operator.workers = 1;
        operator.steps.push(call);
    }
    let batch = (draft.flows[limit] * between(random, 0.15, 0.25)).ceil();
    let seconds = held * batch / draft.flows[limit];
    let blocking_call = Step::Call(seconds, Service::Unlimited, Wait::Sleep);
    let operator = draft.operator(limit);
    (operator.workers, operator.batch) = (1, Some(batch as u64));
    operator.steps = vec![pick(random, &[Step::Compute(seconds), blocking_call])];
    draft.bottleneck(limit)
}

/// Every operator has a worker on every lane.
pub(super) fn lanes(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::One);
    draft.choose_engine(random);
    let (lanes, tells_runnable) = (random.usize(1..=3), random.bool());
    host_all(&mut draft, Host::Lanes { tells_runnable });
    let (limit, most) = (pick(random, &main), between(random, 0.45, 0.7));
    for (position, share) in (0..).zip(shares(random, main.len(), limit, most)) {
        draft.operator(position).workers = lanes;
        draft.set_load(position, share);
    }
    draft.bottleneck(limit)
}

/// The runtime has a thread for each core, as tokio's has by default.
fn set_cores(draft: &mut Draft, cores: usize) {
    (draft.workflow.cores, draft.workflow.pool_threads) = (Some(cores), cores);
}

pub(super) fn cores(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
    draft.choose_engine(random);
    let cores = random.usize(1..=4);
    set_cores(&mut draft, cores);
    let limit = fill(random, &mut draft, &main, cores);
    draft.bottleneck(limit)
}

/// An operator's work is the limit, and there are too few cores for all that more workers could do.
pub(super) fn cores_next(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
    draft.choose_engine(random);
    let (limit, mut used) = (pick(random, &main), 0.0);
    for position in 0..draft.flows.len() {
        let light = between(random, 0.1, 0.4);
        let load = if position == limit { 1.0 } else { light };
        draft.set_load(position, load);
        used += load * draft.operator(position).workers as f64;
    }
    let cores = used * between(random, 1.15, 1.6);
    set_cores(&mut draft, cores.ceil() as usize);
    draft.bottleneck(limit)
}
