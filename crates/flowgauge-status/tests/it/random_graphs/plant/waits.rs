//! An operator's workers wait: for each other at a lock or a pool, or for a service that has no probe.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, Sources, between, pick};
use crate::random_graphs::workflow::{Gate, Host, Service, Step, Wait};

/// A graph, and an operator of it that is no source and now has a number of workers in this range.
fn graph(random: &mut Rng, workers: RangeInclusive<usize>) -> (Draft, usize) {
    loop {
        let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
        if let Some(limit) = random.choice(draft.parallel(&main[1..])) {
            draft.choose_engine(random);
            draft.operator(limit).workers = random.usize(workers);
            return (draft, limit);
        }
    }
}

/// A way in which a worker on this host may wait for a service.
pub(super) fn way_to_wait(random: &mut Rng, host: Host) -> Wait {
    match host {
        Host::Thread => pick(random, &[Wait::Awaited, Wait::Sleep, Wait::Network]),
        Host::Pool | Host::Lanes { .. } => Wait::Awaited,
    }
}

/// Every permit is always in use, and the workers wait for a permit for a fifth of their time or more.
/// `inside` makes the step, of a given length, that a worker does while it holds a permit.
fn contend(
    random: &mut Rng,
    (mut draft, limit): (Draft, usize),
    permits: usize,
    inside: impl FnOnce(f64) -> Step,
) -> Planted {
    draft.workflow.gates.push(Gate {
        permits,
        released_by: limit,
    });
    let (flow, operator) = (draft.flows[limit], draft.operator(limit));
    let working = between(random, 1.05 * permits as f64, 0.8 * operator.workers as f64);
    operator.steps = vec![
        Step::Compute((working - permits as f64) / flow),
        Step::Acquire(0),
        inside(permits as f64 / flow),
        Step::Release(0),
    ];
    draft.bottleneck(limit)
}

pub(super) fn lock(random: &mut Rng) -> Planted {
    let graph = graph(random, 2..=6);
    contend(random, graph, 1, Step::Compute).allow_fewer_workers()
}

/// A pool of two or three connections to a service with room, or of things to compute with.
pub(super) fn permits(random: &mut Rng) -> Planted {
    let permits = random.usize(2..=3);
    let (mut draft, limit) = graph(random, permits + 2..=8);
    let wait = way_to_wait(random, draft.operator(limit).host);
    let computes = random.u8(..3) == 0;
    contend(random, (draft, limit), permits, |seconds| match computes {
        true => Step::Compute(seconds),
        false => Step::Call(seconds, Service::Unlimited, wait),
    })
}

/// The workers compute a little, and spend the rest of their time on a service, which `service`
/// draws from their number and their flow.
fn call(random: &mut Rng, service: impl FnOnce(&mut Rng, usize, f64) -> Service) -> Planted {
    let (mut draft, limit) = graph(random, 1..=4);
    let (flow, operator) = (draft.flows[limit], draft.operator(limit));
    let (service, per_record) = (
        service(random, operator.workers, flow),
        operator.workers as f64 / flow,
    );
    let computing = per_record * between(random, 0.02, 0.2);
    let seconds = match service {
        Service::Connections(connections) if connections < operator.workers => {
            connections as f64 / flow
        }
        Service::RateLimit(_) => per_record * between(random, 0.05, 0.4),
        Service::Unlimited | Service::Connections(_) => per_record - computing,
    };
    let call = Step::Call(seconds, service, way_to_wait(random, operator.host));
    operator.steps = vec![Step::Compute(computing), call];
    draft.bottleneck(limit)
}

pub(super) fn service_with_room(random: &mut Rng) -> Planted {
    call(random, |_, _, _| Service::Unlimited)
}

pub(super) fn declared_to_scale(random: &mut Rng) -> Planted {
    let mut planted = service_with_room(random);
    planted.workflow.operators[planted.limits[0]].waits_scale = true;
    planted.allow_fewer_workers()
}

pub(super) fn few_connections(random: &mut Rng) -> Planted {
    call(random, |random, workers, _| {
        Service::Connections(random.usize(1..=workers + 1))
    })
}

pub(super) fn rate_limit(random: &mut Rng) -> Planted {
    call(random, |_, _, flow| Service::RateLimit(flow))
}
