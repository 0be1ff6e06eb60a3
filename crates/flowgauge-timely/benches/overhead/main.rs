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
    /// flowgauge, following no timestamp type.
    WithoutFrontiers,
}

const VARIANTS: [Logging; 5] = [
    Logging::None,
    Logging::OneEmpty,
    Logging::AllEmpty,
    Logging::Flowgauge,
    Logging::WithoutFrontiers,
];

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
            let ratio = move |seconds: &[f64; 5]| seconds[over as usize] / seconds[under as usize];
            rounds.iter().map(ratio)
        };
        let bare = median(rounds.iter().map(|seconds| seconds[Logging::None as usize]));
        println!("{}: {bare:.2} s with no logger", workload.name);
        targets.at_most(
            "over an empty logger",
            median(ratios(Logging::Flowgauge, Logging::OneEmpty)),
            1.03,
        );
        let each: Vec<_> = ratios(Logging::Flowgauge, Logging::OneEmpty).collect();
        println!("     the same in each round: {each:.3?}");
        for (what, over, under) in [
            (
                "the same after forget_timestamps()",
                Logging::WithoutFrontiers,
                Logging::OneEmpty,
            ),
            (
                "over empty loggers on all of its logs",
                Logging::Flowgauge,
                Logging::AllEmpty,
            ),
            ("over no logger", Logging::Flowgauge, Logging::None),
        ] {
            println!("     {what}: {:.3}", median(ratios(over, under)));
        }
    }
    targets.exit_code()
}

/// Each variant's seconds, from building its dataflow to its closing report.
fn round(workload: &Workload) -> [f64; 5] {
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
    outcomes.map(|(seconds, run)| {
        let Some(run) = run else { return seconds };
        let ending = ProcessTime::now();
        run.finish();
        let ending = ending.elapsed().as_secs_f64();
        let report = run.status_json().unwrap_or_default();
        assert!(report.contains("Probe@"), "the dataflow was not observed");
        seconds * (1.0 + share) + ending
    })
}

/// The thread's seconds, and its run if it has one.
fn compute(workload: &Workload, logging: Logging, mut turn: Turn) -> (f64, Option<Run>) {
    turn.wait();
    let began = ThreadTime::now();
    let allocator = Allocator::Thread(Thread::default());
    let mut worker = Worker::new(WorkerConfig::default(), allocator, Some(Instant::now()));
    let run = matches!(logging, Logging::Flowgauge | Logging::WithoutFrontiers).then(|| {
        let builder = Run::builder("overhead").serve(false).record(false);
        builder.start().expect("the settings are valid")
    });
    let status = run
        .as_ref()
        .map(|run| Computation::new(run).attach(&worker));
    match logging {
        Logging::OneEmpty => loggers::ignore_timely(&worker),
        Logging::AllEmpty => loggers::ignore_all(&worker),
        Logging::WithoutFrontiers => drop(status.map(|status| status.forget_timestamps())),
        Logging::None | Logging::Flowgauge => drop(status),
    }
    (workload.run)(&mut worker, &mut turn);
    while worker.has_dataflows() {
        turn.step(&mut worker);
    }
    drop(worker);
    (began.elapsed().as_secs_f64(), run)
}
