//! What observing a timely program costs, as the processor time of the whole process.
//!
//! That includes the sampler, the watcher, building the dataflow and the closing report. Arguments
//! are `--check`, `--workers=N`, `--rounds=N` and parts of the names of the workloads to run.

#[path = "../examples/reachability/dataflow.rs"]
mod dataflow;

use std::any::type_name;
use std::process::ExitCode;
use std::time::Duration;

use differential_dataflow::input::Input;
use differential_dataflow::logging::DifferentialEvent;
use flowgauge::Run;
use flowgauge_benches::{Targets, best_of};
use flowgauge_timely::Computation;
use timely::container::CapacityContainerBuilder;
use timely::dataflow::operators::Probe;
use timely::dataflow::operators::vec::Map;
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::logging::{TimelyEvent, TimelyProgressEvent};
use timely::order::Product;
use timely::worker::Worker;

type Workload = fn(&mut Worker);

const WORKLOADS: [(&str, Workload); 3] = [
    ("bulk work", |worker| reachability(worker, 1_000_000, 0)),
    ("tiny rounds", |worker| reachability(worker, 1000, 5000)),
    ("2,000 operators", |worker| chain(worker, 2000, 700)),
];

#[derive(Clone, Copy, PartialEq)]
enum Logging {
    None,
    /// An empty logger on the `"timely"` log alone.
    OneEmpty,
    /// An empty logger on each log that flowgauge listens to.
    Empty,
    Flowgauge,
    /// flowgauge, following no timestamp type.
    WithoutFrontiers,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |flag: &str| {
        arguments
            .iter()
            .find_map(|argument| argument.strip_prefix(flag)?.parse::<u32>().ok())
    };
    let (workers, rounds) = (
        number("--workers=").unwrap_or(1),
        number("--rounds=").unwrap_or(7),
    );
    let wanted: Vec<_> = arguments
        .iter()
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let mut targets = Targets::default();
    for (name, workload) in WORKLOADS {
        if !wanted.is_empty() && !wanted.iter().any(|part| name.contains(*part)) {
            continue;
        }
        let variant = |logging| move || measure(workload, logging, workers as usize);
        let [none, one_empty, empty, observed, without_frontiers] = best_of(
            rounds,
            [
                &mut variant(Logging::None),
                &mut variant(Logging::OneEmpty),
                &mut variant(Logging::Empty),
                &mut variant(Logging::Flowgauge),
                &mut variant(Logging::WithoutFrontiers),
            ],
        );
        println!("{name}, {workers} worker(s): {none:.3} s with no logger");
        targets.at_most(
            "over empty loggers on the same logs",
            observed / empty,
            1.03,
        );
        println!("     over no logger: {:.3}", observed / none);
        println!(
            "     over an empty \"timely\" logger alone: {:.3}",
            observed / one_empty
        );
        println!(
            "     the same after forget_timestamps(): {:.3}",
            without_frontiers / one_empty
        );
    }
    targets.exit_code()
}

fn measure(workload: Workload, logging: Logging, workers: usize) -> f64 {
    let began = processor_seconds();
    let builder = Run::builder("overhead").serve(false).record(false);
    let is_observed = matches!(logging, Logging::Flowgauge | Logging::WithoutFrontiers);
    let run = is_observed.then(|| builder.start().expect("the settings are valid"));
    let computation = run.as_ref().map(Computation::new);
    let guards = timely::execute(timely::Config::process(workers), move |worker| {
        let status = computation
            .as_ref()
            .map(|computation| computation.attach(worker));
        match logging {
            Logging::OneEmpty => ignore::<TimelyEvent>(worker, "timely"),
            Logging::Empty => ignore_all(worker),
            Logging::WithoutFrontiers => drop(status.map(|status| status.forget_timestamps())),
            Logging::None | Logging::Flowgauge => {}
        }
        workload(worker);
    });
    assert!(
        guards
            .expect("timely starts")
            .join()
            .iter()
            .all(Result::is_ok)
    );
    run.iter().for_each(Run::finish);
    let seconds = processor_seconds() - began;
    if let Some(report) = run.and_then(|run| run.status_json()) {
        assert!(report.contains("Probe@"), "the dataflow was not observed");
    }
    seconds
}

fn ignore<Event: 'static>(worker: &Worker, log: &str) {
    let mut registry = worker.log_register().expect("the worker has a timer");
    registry.insert::<CapacityContainerBuilder<Vec<(Duration, Event)>>, _>(log, |_, _| {});
}

fn ignore_all(worker: &Worker) {
    fn ignore_progress<T: 'static>(worker: &Worker) {
        let log = |time: &str| format!("timely/progress/{time}");
        ignore::<TimelyProgressEvent<T>>(worker, &log(type_name::<T>()));
        ignore::<TimelyProgressEvent<Product<T, u64>>>(
            worker,
            &log(type_name::<Product<T, u64>>()),
        );
    }

    ignore::<TimelyEvent>(worker, "timely");
    ignore::<DifferentialEvent>(worker, "differential/arrange");
    if worker.index() == 0 {
        ignore_progress::<u64>(worker);
        ignore_progress::<usize>(worker);
        ignore_progress::<u32>(worker);
        ignore_progress::<i32>(worker);
    }
}

/// Loads a graph with twice as many edges as nodes, and then changes one edge in each round.
fn reachability(worker: &mut Worker, nodes: u32, rounds: u64) {
    let probe = ProbeHandle::new();
    let (mut edges, mut roots) = worker.dataflow(|scope| {
        let ((edge_input, edges), (root_input, roots)) =
            (scope.new_collection(), scope.new_collection());
        dataflow::distances(edges, roots).probe_with(&probe);
        (edge_input, root_input)
    });
    let (edge, size) = (
        |number| dataflow::random_edge(number, nodes),
        2 * u64::from(nodes),
    );
    (0..size)
        .skip(worker.index())
        .step_by(worker.peers())
        .for_each(|number| edges.insert(edge(number)));
    (0..10).for_each(|root| roots.insert(root));
    roots.close();
    for round in 0..=rounds {
        if worker.index() == 0 {
            edges.insert(edge(size + round));
            edges.remove(edge(round));
        }
        edges.advance_to(round + 1);
        edges.flush();
        worker.step_or_park_while(None, || probe.less_than(edges.time()));
    }
}

/// Passes 100 records through a chain of maps in each round.
fn chain(worker: &mut Worker, operators: usize, rounds: u64) {
    let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
    worker.dataflow(|scope| {
        let numbers = input.to_stream(scope);
        (0..operators)
            .fold(numbers, |numbers, _| numbers.map(|number: u64| number + 1))
            .probe_with(&probe);
    });
    for round in 0..rounds {
        (0..100).for_each(|number| input.send(number));
        input.advance_to(round + 1);
        worker.step_or_park_while(None, || probe.less_than(input.time()));
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn processor_seconds() -> f64 {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: The pointer is to a `timespec` that outlives the call.
    let outcome = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    assert_eq!(outcome, 0);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[cfg(not(unix))]
fn processor_seconds() -> f64 {
    panic!("this benchmark reads the processor time of a Unix process")
}
