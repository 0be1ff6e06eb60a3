//! Lays a workflow out as workers and channels, and declares them.

use std::collections::BinaryHeap;

use fastrand::Rng;
use flowgauge_proto::{self as proto, Activity, Sample, Topology};

use super::{
    OperatorState, Simulation,
    channels::{Channel, Output},
    executors::{Executor, POOL},
    processor::Processor,
    steps::GateState,
    workers::Worker,
};
use crate::random_graphs::workflow::{Host, Probes, WhenFull, Workflow, id};

impl<'a> Simulation<'a> {
    pub(super) fn new(workflow: &'a Workflow, seed: u64) -> Self {
        let mut simulation = Self {
            workflow,
            seed,
            random: Rng::with_seed(seed),
            now: 0,
            events: BinaryHeap::new(),
            woken: Vec::new(),
            operators: Vec::new(),
            workers: Vec::new(),
            channels: Vec::new(),
            gates: workflow.gates.iter().map(GateState::new).collect(),
            executors: vec![Executor::new(workflow.pool_threads)],
            processor: Processor::new(workflow.cores),
            topology: Topology::default(),
            sample: Sample::default(),
            delivered: 0,
        };
        (0..workflow.operators.len()).for_each(|position| simulation.add_operator(position));
        (0..workflow.links.len()).for_each(|position| simulation.add_link(position));
        for (position, operator) in workflow.operators.iter().enumerate() {
            for _ in 0..operator.workers {
                let worker = simulation.add_worker(position);
                simulation.start(worker);
                simulation.workers[worker].activity = Activity::StarvedAny;
                simulation.woken.push(worker);
            }
        }
        simulation
    }

    fn add_operator(&mut self, position: usize) {
        let operator = &self.workflow.operators[position];
        self.topology.operators.push(proto::Operator {
            id: id(position),
            sequential: operator.pairs,
            waits_scale: operator.waits_scale,
            ..Default::default()
        });
        let mut row = proto::OperatorSample::default();
        match operator.host {
            Host::Thread => {
                row.thread_times = (self.workflow.probes == Probes::Full).then(Default::default);
            }
            Host::Pool => {
                let threads = self.workflow.pool_threads as u32;
                self.sample.pools = vec![proto::PoolSample { threads }];
                row.pool = Some(0);
            }
            Host::Lanes { .. } => {
                while self.sample.lanes.len() < operator.workers {
                    self.executors.push(Executor::new(1));
                    self.sample.lanes.push(proto::LaneSample {
                        cpu_nanos: Some(0),
                        ..Default::default()
                    });
                }
            }
        }
        self.sample.operators.push(row);
        self.operators.push(OperatorState::default());
    }

    fn add_link(&mut self, position: usize) {
        let link = &self.workflow.links[position];
        let unbounded = link.when_full == WhenFull::Grow;
        self.topology.links.push(proto::Link {
            source: link.source as u32,
            target: link.target as u32,
            port: link.port as u32,
            source_port: Some(0),
            unbounded,
            acknowledged: link.latency > 0.0,
            ..Default::default()
        });
        let ends = |operator: usize| -> Vec<Option<usize>> {
            let workers = 0..self.workflow.operators[operator].workers;
            if link.shared {
                vec![None]
            } else {
                workers.map(Some).collect()
            }
        };
        let receivers = ends(link.target);
        for sender in ends(link.source) {
            for &receiver in &receivers {
                self.channels.push(Channel::new(position, sender, receiver));
                self.topology.channels.push(proto::Channel {
                    link: position as u32,
                    source_worker: sender.map(|index| index as u32),
                    target_worker: receiver.map(|index| index as u32),
                    ..Default::default()
                });
                self.sample.channels.push(proto::ChannelSample {
                    maximum: if unbounded { 0 } else { link.credit },
                    ..Default::default()
                });
            }
        }
    }

    /// Declares a further worker of the operator, which has not started yet, and returns its position.
    pub(super) fn add_worker(&mut self, operator: usize) -> usize {
        let (position, index) = (self.workers.len(), self.operators[operator].workers.len());
        let host = self.workflow.operators[operator].host;
        let lane = matches!(host, Host::Lanes { .. }).then_some(index);
        let mut worker = Worker {
            operator,
            executor: lane
                .map(|lane| POOL + 1 + lane)
                .or((host == Host::Pool).then_some(POOL)),
            // Input does not depend on the other draws, so a changed workflow gets the same input.
            arrival_random: Rng::with_seed(self.seed ^ ((operator * 64 + index + 1) as u64) << 40),
            ..Worker::default()
        };
        let is_mine = |end: Option<usize>| end.is_none_or(|end| end == index);
        for (position, channel) in self.channels.iter().enumerate() {
            let link = &self.workflow.links[channel.link];
            if link.target == operator && is_mine(channel.receiver) {
                worker.inputs.push(position);
            }
            if link.source == operator && is_mine(channel.sender) {
                match worker.outputs.last_mut() {
                    Some(output) if output.link == channel.link => output.channels.end += 1,
                    _ => worker.outputs.push(Output {
                        link: channel.link,
                        channels: position..position + 1,
                        turn: index,
                    }),
                }
            }
        }
        self.workers.push(worker);
        self.operators[operator].workers.push(position);
        self.topology.workers.push(proto::Worker {
            operator: operator as u32,
            index: index as u32,
        });
        let has_clock = self.sample.operators[operator].thread_times.is_some();
        self.sample.workers.push(proto::WorkerSample {
            inputs: vec![Default::default(); 2],
            lane: lane.map(|lane| lane as u32),
            cpu_nanos: has_clock.then_some(0),
            ..Default::default()
        });
        position
    }
}
