//! What observing a timely program costs, in processor time.
//!
//! Each variant of a workload is a computation of its own with one worker. They take turns of a few
//! steps, so that a slow spell of the machine falls on all of them. Arguments are `--check`,
//! `--rounds=N` and parts of the names of the workloads to run.

mod loggers;
mod turns;
mod workloads;

use std::process::ExitCode;
use std::time::Instant;

use cpu_time::{ProcessTime, ThreadTime};
use flowgauge::Run;
use flowgauge_benches::{Targets, median};
use flowgauge_timely::Computation;
use timely::WorkerConfig;
use timely::communication::{Allocator, allocator::Thread};
use timely::worker::Worker;

use self::turns::Turn;
use self::workloads::{WORKLOADS, Workload};

#[derive(Clone, Copy)]
enum Logging {
    None,
    /// An empty logger on the `"timely"` log alone.
    OneEmpty,
    /// An empty logger on each log that flowgauge listens to.
    AllEmpty,
    Flowgauge,
    /// flowgauge, following only the timestamp type that the workloads use.
    OneTimestamp,
}

/// The most that flowgauge should take over an empty logger.
const TARGET: f64 = 1.08;

const VARIANTS: [Logging; 5] = [
    Logging::None,
    Logging::OneEmpty,
    Logging::AllEmpty,
    Logging::Flowgauge,
    Logging::OneTimestamp,
];

/// A variant's seconds, from building its dataflow to its closing report.
struct Cost {
    on_worker: f64,
    /// With flowgauge's own threads and its report.
    all: f64,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let rounds = arguments
        .iter()
        .find_map(|argument| argument.strip_prefix("--rounds=")?.parse().ok());
    let wanted: Vec<_> = arguments
        .iter()
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let mut targets = Targets::default();
    for workload in &WORKLOADS {
        if !wanted.is_empty() && !wanted.iter().any(|part| workload.name.contains(*part)) {
            continue;
        }
        let rounds: Vec<_> = (0..rounds.unwrap_or(5)).map(|_| round(workload)).collect();
        let ratios = |over: Logging, under: Logging| {
            let ratio =
                move |costs: &[Cost; 5]| costs[over as usize].all / costs[under as usize].all;
            rounds.iter().map(ratio)
        };
        let bare = median(rounds.iter().map(|costs| costs[Logging::None as usize].all));
        println!("{}: {bare:.2} s with no logger", workload.name);
        let each: Vec<_> = ratios(Logging::Flowgauge, Logging::OneEmpty).collect();
        targets.guarded(
            "over an empty logger",
            median(each.iter().copied()),
            TARGET,
            workload.guard,
        );
        println!("     the same in each round: {each:.3?}");
        let on_worker = median(rounds.iter().map(|costs| {
            costs[Logging::Flowgauge as usize].on_worker / costs[Logging::OneEmpty as usize].all
        }));
        println!("     the same on the worker's thread alone: {on_worker:.3}");
        for (what, over, under) in [
            (
                "the same with only its own timestamp type",
                Logging::OneTimestamp,
                Logging::OneEmpty,
            ),
            (
                "the same for empty loggers on all of flowgauge's logs",
                Logging::AllEmpty,
                Logging::OneEmpty,
            ),
            ("over no logger", Logging::Flowgauge, Logging::None),
        ] {
            println!("     {what}: {:.3}", median(ratios(over, under)));
        }
    }
    targets.exit_code()
}

fn round(workload: &Workload) -> [Cost; 5] {
    let (began, process) = (Instant::now(), ProcessTime::now());
    let mut turns = Turn::ring(VARIANTS.len(), workload.steps_in_a_turn).into_iter();
    let outcomes = std::thread::scope(|threads| {
        VARIANTS
            .map(|logging| {
                let turn = turns.next().expect("there is one for each variant");
                threads.spawn(move || compute(workload, logging, turn))
            })
            .map(|thread| thread.join().expect("the workload does not panic"))
    });
    // The sampler and the watcher work by the clock, also during the others' turns. So a variant is
    // charged for their share of a core, for as long as it has worked itself.
    let on_workers: f64 = outcomes.iter().map(|(seconds, _)| seconds).sum();
    let observed = outcomes.iter().filter(|(_, run)| run.is_some()).count();
    let share = (process.elapsed().as_secs_f64() - on_workers)
        / began.elapsed().as_secs_f64()
        / observed as f64;
    outcomes.map(|(on_worker, run)| {
        let Some(run) = run else {
            return Cost {
                on_worker,
                all: on_worker,
            };
        };
        let ending = ProcessTime::now();
        run.finish();
        let ending = ending.elapsed().as_secs_f64();
        let report = run.status_json().unwrap_or_default();
        assert!(report.contains("Probe@"), "the dataflow was not observed");
        Cost {
            on_worker,
            all: on_worker * (1.0 + share) + ending,
        }
    })
}

/// The thread's seconds, and its run if it has one.
fn compute(workload: &Workload, logging: Logging, mut turn: Turn) -> (f64, Option<Run>) {
    turn.wait();
    let began = ThreadTime::now();
    let allocator = Allocator::Thread(Thread::default());
    let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
    let run = matches!(logging, Logging::Flowgauge | Logging::OneTimestamp).then(|| {
        let builder = Run::builder("overhead").serve(false).record(false);
        // The runs share the limit on the sampler, and samples that were put off would flatter them.
        builder
            .cpu_limit(0.5)
            .start()
            .expect("the settings are valid")
    });
    let status = run
        .as_ref()
        .map(|run| Computation::new(run).attach(&worker));
    match logging {
        Logging::OneEmpty => loggers::ignore_timely(&worker),
        Logging::AllEmpty => loggers::ignore_all(&worker),
        Logging::OneTimestamp => {
            drop(status.map(|status| status.forget_timestamps().timestamp::<u64>()))
        }
        Logging::None | Logging::Flowgauge => drop(status),
    }
    (workload.run)(&mut worker, &mut turn);
    while worker.has_dataflows() {
        turn.step(&mut worker);
    }
    drop(worker);
    (began.elapsed().as_secs_f64(), run)
}
