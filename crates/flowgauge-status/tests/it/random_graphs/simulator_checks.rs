//! The simulator against what can be worked out by hand, and its samples against `sample.proto`.

use fastrand::Rng;
use flowgauge_proto::{Sample, Times};

use super::plant::{self, KINDS, Planted};
use super::workflow::{
    Arrivals, Ending, Gate, Host, Link, Operator, Probes, Service, Step, Wait, WhenFull, Workflow,
};
use super::{simulation, truth};

/// A source that takes 1 ms for a record, and four workers that do these steps.
fn pair(steps: &[Step]) -> Workflow {
    let operator = |workers, steps: &[Step]| Operator {
        workers,
        steps: steps.to_vec(),
        selectivity: 1.0,
        ..Operator::default()
    };
    Workflow {
        operators: vec![operator(1, &[Step::Compute(0.001)]), operator(4, steps)],
        links: vec![Link {
            target: 1,
            credit: 8,
            shared: true,
            ..Link::default()
        }],
        pool_threads: 8,
        seconds: 6.0,
        ending: Ending::Cut,
        probes: Probes::Full,
        ..Workflow::default()
    }
}

/// The pair with 19 ms of computing, changed.
fn computing(change: impl FnOnce(&mut Workflow)) -> Workflow {
    let mut workflow = pair(&[Step::Compute(0.019)]);
    change(&mut workflow);
    workflow
}

#[test]
fn each_limit_allows_the_throughput_that_it_should() {
    let call = |service| pair(&[Step::Call(0.02, service, Wait::Awaited)]);
    let host_all = |workflow: &mut Workflow, host| {
        workflow.operators.iter_mut().for_each(|it| it.host = host);
    };
    let gate = |permits| Gate {
        permits,
        released_by: 1,
    };
    let cases = [
        ("workers", computing(|_| {}), 4.0 / 0.019),
        ("cores", computing(|it| it.cores = Some(2)), 2.0 / 0.02),
        ("room", call(Service::Unlimited), 4.0 / 0.02),
        ("connections", call(Service::Connections(3)), 3.0 / 0.02),
        ("rate limit", call(Service::RateLimit(70.0)), 70.0),
        (
            "pool",
            computing(|it| {
                host_all(it, Host::Pool);
                it.pool_threads = 1;
            }),
            1.0 / 0.02,
        ),
        (
            "lanes",
            computing(|it| {
                let tells_runnable = true;
                host_all(it, Host::Lanes { tells_runnable });
                it.operators[0].workers = 4;
            }),
            4.0 / 0.02,
        ),
        (
            "lock",
            Workflow {
                gates: vec![gate(1)],
                ..pair(&[Step::Acquire(0), Step::Compute(0.01), Step::Release(0)])
            },
            1.0 / 0.01,
        ),
        (
            "window",
            computing(|it| {
                it.gates.push(gate(2));
                it.operators[0].steps.insert(0, Step::Acquire(0));
                it.operators[1].acknowledges = Some(0);
            }),
            2.0 / 0.02,
        ),
        (
            "sort",
            computing(|it| {
                it.ending = Ending::EndOfStream;
                it.operators[0].records = Some(400);
                it.operators[1].sort_cost = Some(0.021);
            }),
            4.0 / (0.019 + 0.021),
        ),
    ];
    for (limit, workflow, expected) in cases {
        let throughput = truth::throughput(&workflow, 0);
        let error = throughput / expected - 1.0;
        assert!(error.abs() < 0.04, "{limit}: {throughput}, not {expected}");
    }
}

#[test]
fn a_dropped_record_is_counted_once_and_a_retried_record_never() {
    for (when_full, dropped) in [(WhenFull::Drop, 1100..1150), (WhenFull::Retry(0.002), 0..1)] {
        let workflow = computing(|it| {
            it.links[0].when_full = when_full;
            it.operators[0].arrivals = Some(Arrivals {
                per_second: 400.0,
                random: false,
            });
        });
        let refusals = samples(&workflow, 0).pop().unwrap().refusals[0];
        assert!(refusals.refused >= 1100, "{refusals:?}");
        assert!(dropped.contains(&refusals.dropped), "{refusals:?}");
    }
}

#[test]
fn a_wrong_or_doubtful_cause_is_no_clear_truth() {
    let is_clear = |workflow: Workflow, limits: &[usize]| {
        let throughput = truth::throughput(&workflow, 0);
        let planted = Planted {
            workflow,
            blame: String::new(),
            limits: limits.to_vec(),
            may_lose_workers: false,
        };
        truth::is_clear(&planted, 0, throughput)
    };
    assert!(is_clear(computing(|_| {}), &[1]));
    assert!(!is_clear(computing(|_| {}), &[0]));
    assert!(!is_clear(computing(|_| {}), &[]));
    let nearly_even = computing(|it| {
        it.cores = Some(1);
        it.operators[0].steps = vec![Step::Compute(0.015)];
    });
    assert!(!is_clear(nearly_even, &[1]));
}

fn samples(workflow: &Workflow, seed: u64) -> Vec<Sample> {
    let mut samples = Vec::new();
    simulation::run(workflow, seed, Some(&mut |_, it| samples.push(it.clone())));
    samples
}

fn life(times: Times) -> u64 {
    let starved = times.starved_named_nanos + times.starved_any_nanos + times.starved_outside_nanos;
    times.data_nanos + starved + times.blocked_nanos + times.awaiting_nanos + times.runnable_nanos
}

#[test]
fn times_add_up_in_the_samples_of_every_kind() {
    for seed in 0..KINDS.len() as u64 {
        let (kind, plant) = plant::kind_of(seed);
        let workflow = plant(&mut Rng::with_seed(seed)).workflow;
        // At 0.25 s, no lasting worker has ended yet.
        let sample = samples(&workflow, seed).swap_remove(0);
        let mut rows = sample.workers.iter().map(|row| row.times.unwrap());
        for (operator, row) in workflow.operators.iter().zip(&sample.operators) {
            let times: Vec<_> = rows.by_ref().take(operator.workers).collect();
            assert!(
                times.iter().all(|&it| life(it) == sample.elapsed_nanos),
                "{kind}"
            );
            let Some(it) = row.thread_times else { continue };
            let parts =
                it.computing_nanos + it.core_wait_nanos + it.sleeping_nanos + it.network_nanos;
            assert_eq!(
                parts,
                times.iter().map(|it| it.data_nanos).sum::<u64>(),
                "{kind}"
            );
            let explained: u64 = row.waited_for.iter().map(|wait| wait.nanos).sum();
            let awaiting = times.iter().map(|it| it.awaiting_nanos).sum();
            assert!(explained + it.parked_nanos <= awaiting, "{kind}");
        }
        let cpu = sample.cpu.unwrap();
        let cores =
            (cpu.process_nanos.unwrap() + cpu.idle_nanos) as f64 / sample.elapsed_nanos as f64;
        assert!((cores - cpu.cores.unwrap()).abs() < 1e-3, "{kind}");
    }
}
