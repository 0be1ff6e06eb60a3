//! Laying out a scenario's channels, and declaring them to flowgauge.

use std::sync::Mutex;

use crossbeam_channel::Sender;
use flowgauge::{Activity, ChannelId, Credit, Operator, Run};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::inbox::{Inbox, RECORD_BYTES};
use super::network::{Address, Cycle, Delivery, Network};
use crate::scenario::{Link, Scenario};

/// One worker's inputs and outputs.
#[derive(Clone, Default)]
pub(super) struct Endpoints {
    /// For each group of its inputs, in the order of reading: what a wait for it is called.
    pub(super) inputs: Vec<Activity<'static>>,
    pub(super) outputs: Vec<Output>,
}

/// One worker's channels on one link.
#[derive(Clone)]
pub(super) struct Output {
    /// A position in the scenario's links.
    pub(super) link: usize,
    /// By target worker.
    pub(super) channels: Vec<(Address, ChannelId)>,
}

/// Gives the network, and each worker's endpoints, operator by operator.
pub(super) fn lay_out(
    scenario: &Scenario,
    run: &Run,
    operators: &[Operator],
    wire: Sender<Delivery>,
) -> (Network, Vec<Endpoints>) {
    let (mut cycles, cycle_of_operator) = find_cycles(scenario);
    let (mut first_worker, mut cycle_of) = (Vec::new(), Vec::new());
    for (operator, &cycle) in scenario.operators.iter().zip(&cycle_of_operator) {
        first_worker.push(cycle_of.len());
        cycle_of.extend(std::iter::repeat_n(cycle, operator.workers as usize));
    }
    let ports = ports_in_order(scenario);
    let mut inboxes: Vec<_> = cycle_of.iter().map(|_| Inbox::default()).collect();
    let mut incoming: Vec<Vec<ChannelId>> = vec![Vec::new(); inboxes.len()];
    let mut worker_ports = vec![Endpoints::default(); inboxes.len()];

    for (position, link) in scenario.links.iter().enumerate() {
        let declared = run
            .link(&operators[link.from], &operators[link.to])
            .port(link.port)
            .source_port(0);
        let group = ports[link.to].binary_search(&link.port).unwrap_or(0);
        for sender in 0..scenario.operators[link.from].workers {
            let mut channels = Vec::new();
            for receiver in 0..scenario.operators[link.to].workers {
                let worker = first_worker[link.to] + receiver as usize;
                let address = Address {
                    worker,
                    channel: incoming[worker].len(),
                };
                let probes = declared
                    .clone()
                    .between(sender, receiver)
                    .probes(credit(link));
                incoming[worker].push(probes.0.id());
                channels.push((address, probes.0.id()));
                inboxes[worker].add(group, link, probes);
                match cycle_of[worker] {
                    Some(cycle) if cycle_of_operator[link.from] == Some(cycle) => {
                        cycles[cycle].inner_channels.push(address)
                    }
                    Some(cycle) => *cycles[cycle].outstanding.get_mut() += 1,
                    None => {}
                }
            }
            worker_ports[first_worker[link.from] + sender as usize]
                .outputs
                .push(Output {
                    link: position,
                    channels,
                });
        }
    }
    for (position, operator) in scenario.operators.iter().enumerate() {
        for worker in (first_worker[position]..).take(operator.workers as usize) {
            worker_ports[worker].inputs = match incoming[worker][..] {
                [] => Vec::new(),
                [only] => vec![Activity::starved_on(only)],
                _ if operator.in_order => ports[position]
                    .iter()
                    .copied()
                    .map(Activity::starved_on_port)
                    .collect(),
                _ => vec![Activity::STARVED],
            };
        }
    }
    let network = Network {
        inboxes: inboxes.into_iter().map(Mutex::new).collect(),
        cycles,
        cycle_of,
        wire,
    };
    network.close_unfed_cycles();
    (network, worker_ports)
}

/// With latency, a sender knows only what it has been told.
fn credit(link: &Link) -> Credit {
    let credit = Credit::bytes(link.credit * RECORD_BYTES);
    if link.latency.is_zero() {
        credit
    } else {
        credit.acknowledged()
    }
}

/// By operator: its input ports, rising, if it reads them in order.
fn ports_in_order(scenario: &Scenario) -> Vec<Vec<u32>> {
    let mut ports = vec![Vec::new(); scenario.operators.len()];
    for link in scenario
        .links
        .iter()
        .filter(|link| scenario.operators[link.to].in_order)
    {
        if let Err(place) = ports[link.to].binary_search(&link.port) {
            ports[link.to].insert(place, link.port);
        }
    }
    ports
}

/// Gives the cycles, still without channels, and for each operator the one that it is in.
fn find_cycles(scenario: &Scenario) -> (Vec<Cycle>, Vec<Option<usize>>) {
    let graph = DiGraph::<(), (), usize>::from_edges(
        scenario.links.iter().map(|link| (link.from, link.to)),
    );
    let (mut cycles, mut cycle_of) = (Vec::new(), vec![None; scenario.operators.len()]);
    // Unlike Tarjan's in petgraph, this one does not recurse.
    for component in kosaraju_scc(&graph) {
        if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
            component
                .iter()
                .for_each(|node| cycle_of[node.index()] = Some(cycles.len()));
            cycles.push(Cycle::default());
        }
    }
    (cycles, cycle_of)
}
