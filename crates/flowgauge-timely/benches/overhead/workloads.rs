//! The programs that are measured.

#[path = "../../examples/reachability/dataflow.rs"]
mod dataflow;

use differential_dataflow::input::Input;
use timely::dataflow::operators::Probe;
use timely::dataflow::operators::vec::Map;
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use crate::turns::Turn;

pub(crate) struct Workload {
    pub(crate) name: &'static str,
    /// Enough for 20 to 200 ms, in which a cache that another turn has emptied counts for little.
    pub(crate) steps_in_a_turn: u64,
    /// Where `--check` fails: the present cost over an empty logger, with room for noise.
    pub(crate) guard: f64,
    pub(crate) run: fn(&mut Worker, &mut Turn),
}

pub(crate) const WORKLOADS: [Workload; 3] = [
    Workload {
        name: "bulk work",
        steps_in_a_turn: 1,
        guard: 1.08,
        run: |worker, turn| reachability(worker, turn, 500_000, 0),
    },
    Workload {
        name: "tiny rounds",
        steps_in_a_turn: 2000,
        guard: 1.18,
        run: |worker, turn| reachability(worker, turn, 1000, 5000),
    },
    Workload {
        name: "2,000 operators",
        steps_in_a_turn: 32,
        guard: 1.2,
        run: |worker, turn| chain(worker, turn, 2000, 700),
    },
];

/// Loads a graph with twice as many edges as nodes, and then changes one edge in each round.
fn reachability(worker: &mut Worker, turn: &mut Turn, nodes: u32, rounds: u64) {
    let probe = ProbeHandle::new();
    let (mut edges, mut roots) = worker.dataflow(|scope| {
        let ((edge_input, edges), (root_input, roots)) =
            (scope.new_collection(), scope.new_collection());
        dataflow::distances(edges, roots).probe_with(&probe);
        (edge_input, root_input)
    });
    let edge = |number| dataflow::random_edge(number, nodes);
    let size = 2 * u64::from(nodes);
    (0..size).for_each(|number| edges.insert(edge(number)));
    (0..10).for_each(|root| roots.insert(root));
    roots.close();
    for round in 0..=rounds {
        edges.insert(edge(size + round));
        edges.remove(edge(round));
        edges.advance_to(round + 1);
        edges.flush();
        while probe.less_than(edges.time()) {
            turn.step(worker);
        }
    }
}

/// Passes 100 records through a chain of maps in each round.
fn chain(worker: &mut Worker, turn: &mut Turn, operators: usize, rounds: u64) {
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
        while probe.less_than(input.time()) {
            turn.step(worker);
        }
    }
}
