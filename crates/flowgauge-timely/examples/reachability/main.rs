//! A differential computation under flowgauge. Run it with `--help` for its flags, timely's included.

mod dataflow;
mod options;

use std::cell::Cell;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;
use std::rc::Rc;

use differential_dataflow::input::Input;
use flowgauge::{Run, ServeError};
use flowgauge_timely::{Computation, here};
use options::Options;
use timely::dataflow::ProbeHandle;
use timely::worker::Worker;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let Some((options, config)) = options::parse()? else {
        return Ok(ExitCode::SUCCESS);
    };
    let run = Run::builder("reachability")
        .label("edges", &options.graph.edges().to_string())
        .start()?;
    match run.server() {
        Ok(server) => eprintln!("workflow status: {}", server.url()),
        Err(ServeError::Collected(page)) => eprintln!("workflow status: {page}"),
        Err(reason) => eprintln!("no workflow status: {reason}"),
    }

    let (computation, json) = (Computation::new(&run), options.json);
    let workers = timely::execute(config, move |worker| {
        let _status = computation.attach(worker);
        compute(worker, &options)
    })?;
    let reached: Result<isize, String> = workers.join().into_iter().sum();
    run.finish();

    if let Ok(reached) = reached {
        eprintln!("{reached} nodes of this process can be reached");
    }
    let report = run.status_json().unwrap_or_default();
    // A reader that has gone away is no failure of the run.
    let _ = writeln!(
        std::io::stdout(),
        "{}",
        if json { report } else { summary(&report)? }
    );
    Ok(if reached.is_ok() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Returns how many of this worker's nodes can be reached in the whole graph.
fn compute(worker: &mut Worker, options: &Options) -> isize {
    let (probe, reached) = (ProbeHandle::new(), Rc::new(Cell::new(0)));
    let (mut edges, mut roots) = worker.dataflow(|scope| {
        let (edge_input, edges) = here(scope, || scope.new_collection());
        let (root_input, roots) = here(scope, || scope.new_collection());
        let (distances, reached) = (dataflow::distances(edges, roots), Rc::clone(&reached));
        let count = move |(_, _, change): &(_, _, isize)| reached.set(reached.get() + change);
        here(scope, || distances.inspect(count).probe_with(&probe));
        (edge_input, root_input)
    });
    if worker.index() == 0 {
        roots.insert(options.root);
    }
    roots.close();

    let (
        Options {
            graph,
            rounds,
            batch,
            ..
        },
        index,
        peers,
    ) = (options, worker.index(), worker.peers());
    let own_part = |numbers: std::ops::Range<u64>| {
        numbers
            .skip(index)
            .step_by(peers)
            .map(|number| graph.edge(number))
    };
    let batch = (*batch).min(graph.edges());
    // Each round puts back the edges that are missing and takes the next ones out. The last takes none.
    let mut missing = 0..graph.edges();
    for round in 0..=*rounds {
        own_part(missing).for_each(|edge| edges.insert(edge));
        missing = if round < *rounds {
            round * batch..(round + 1) * batch
        } else {
            0..0
        };
        own_part(missing.clone()).for_each(|edge| edges.remove(edge));
        edges.advance_to(round + 1);
        edges.flush();
        worker.step_or_park_while(None, || probe.less_than(edges.time()));
    }
    reached.get()
}

/// The verdict, and where the time went.
fn summary(report: &str) -> Result<String, serde_json::Error> {
    let report: serde_json::Value = serde_json::from_str(report)?;
    let mut text = format!(
        "{}\n",
        report["verdict"]["text"].as_str().unwrap_or_default()
    );
    for line in report["lines"].as_array().into_iter().flatten().take(5) {
        let file = line["file"].as_str().unwrap_or_default();
        let seconds = line["busySeconds"].as_f64().unwrap_or_default();
        text += &format!("\n{seconds:8.3} s  {file}:{}", line["line"]);
    }
    Ok(text)
}
