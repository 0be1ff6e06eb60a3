//! The topology of the whole run, and where each item of a process is in it.
//!
//! Scopes and operators are the same if their ids are. Every process has workers of its own. Two
//! halves make one channel if they name the same operators, port and workers.

use std::collections::{HashMap, HashSet, VecDeque};

use flowgauge_proto::{Channel, Link, Topology, Worker};

use super::{
    ends::{Ends, RECEIVER, SENDER},
    totals::Totals,
};

/// For each item of a process, by its own position, the position in the whole run.
#[derive(Debug, Default)]
pub(super) struct Positions {
    scopes: Vec<u32>,
    pub(super) operators: Vec<u32>,
    /// By operator, whether the process has a worker of it or the end of one of its channels.
    pub(super) hosts: Vec<bool>,
    pub(super) workers: Vec<u32>,
    links: Vec<u32>,
    pub(super) channels: Vec<(u32, Role)>,
    pub(super) lanes: Vec<u32>,
    /// The workers' numbers, by the operator's position in the run and the process's own number.
    pub(super) numbers: HashMap<(u32, u32), u32>,
}

/// The ends of a channel that a process has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Both,
    Sender,
    Receiver,
}

impl Role {
    fn of(channel: &Channel) -> Self {
        match (channel.sender_remote, channel.receiver_remote) {
            (false, false) => Self::Both,
            (false, true) => Self::Sender,
            (true, _) => Self::Receiver,
        }
    }

    pub(super) fn sides(self) -> &'static [usize] {
        match self {
            Self::Both => &[SENDER, RECEIVER],
            Self::Sender => &[SENDER],
            Self::Receiver => &[RECEIVER],
        }
    }
}

/// The key by which the two halves of a channel are matched. Workers are numbered as declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Route {
    operators: [u32; 2],
    workers: [Option<u32>; 2],
    port: u32,
    control: bool,
}

#[derive(Debug, Default)]
pub(super) struct Directory {
    /// What has been added since it was last taken.
    pub(super) new: Topology,
    scopes: HashMap<String, u32>,
    operators: HashMap<String, u32>,
    links: HashMap<Link, u32>,
    /// The pairs of an operator and a worker's number that are in use.
    numbers: HashSet<(u32, u32)>,
    /// By operator, a number below which all are in use.
    lowest_free: HashMap<u32, u32>,
    /// The first channel between processes on each route.
    routes: HashMap<Route, u32>,
    vacant_numbers: HashMap<(u32, u32), Vec<u32>>,
    vacant_workers: HashMap<(u32, u32), Vec<u32>>,
    vacant_ends: HashMap<(Route, Role), VecDeque<u32>>,
    vacant_lanes: Vec<u32>,
}

impl Directory {
    pub(super) fn scopes_and_links(&self) -> usize {
        self.scopes.len() + self.links.len()
    }

    /// A worker's number in the merged run: its own, unless a worker of another process has that.
    pub(super) fn number(&mut self, positions: &mut Positions, operator: u32, own: u32) -> u32 {
        *positions.numbers.entry((operator, own)).or_insert_with(|| {
            let vacant = self.vacant_numbers.get_mut(&(operator, own));
            vacant.and_then(Vec::pop).unwrap_or_else(|| {
                let mut number = own;
                while !self.numbers.insert((operator, number)) {
                    let lowest = self.lowest_free.entry(operator).or_default();
                    number = std::mem::replace(lowest, *lowest + 1);
                }
                number
            })
        })
    }

    fn add_names(&mut self, topology: &Topology, positions: &mut Positions) {
        for scope in &topology.scopes[positions.scopes.len()..] {
            let next = self.scopes.len() as u32;
            let position = *self.scopes.entry(scope.id.clone()).or_insert(next);
            if position == next {
                let mut scope = scope.clone();
                scope.parent = scope.parent.map(|own| positions.scopes[own as usize]);
                self.new.scopes.push(scope);
            }
            positions.scopes.push(position);
        }
        for operator in &topology.operators[positions.operators.len()..] {
            let next = self.operators.len() as u32;
            let position = *self.operators.entry(operator.id.clone()).or_insert(next);
            if position == next {
                let mut operator = operator.clone();
                operator.scope = operator.scope.map(|own| positions.scopes[own as usize]);
                self.new.operators.push(operator);
            }
            positions.operators.push(position);
        }
        positions.hosts.resize(positions.operators.len(), false);
        for link in &topology.links[positions.links.len()..] {
            let link = Link {
                source: positions.operators[link.source as usize],
                target: positions.operators[link.target as usize],
                ..*link
            };
            let next = self.links.len() as u32;
            let position = *self.links.entry(link).or_insert(next);
            if position == next {
                self.new.links.push(link);
            }
            positions.links.push(position);
        }
    }
}

impl Positions {
    fn route(&self, topology: &Topology, channel: &Channel) -> Route {
        let link = &topology.links[channel.link as usize];
        Route {
            operators: [link.source, link.target].map(|own| self.operators[own as usize]),
            workers: [channel.source_worker, channel.target_worker],
            port: link.port,
            control: link.control,
        }
    }
}

impl Totals {
    /// Finds rows for a process's first `workers` workers, `channels` channels and `lanes` lanes, and
    /// for all else that it has declared.
    pub(super) fn assign_rows(
        &mut self,
        topology: &Topology,
        positions: &mut Positions,
        [workers, channels, lanes]: [usize; 3],
    ) {
        self.directory.add_names(topology, positions);
        let operators = self.directory.operators.len();
        let sample = std::sync::Arc::make_mut(&mut self.sample);
        sample.operators.resize_with(operators, Default::default);
        while positions.lanes.len() < lanes {
            let vacant = self.directory.vacant_lanes.pop();
            positions.lanes.push(row(vacant, &mut sample.lanes));
        }
        for worker in topology.workers[..workers]
            .iter()
            .skip(positions.workers.len())
        {
            let operator = positions.operators[worker.operator as usize];
            let index = self.directory.number(positions, operator, worker.index);
            let vacant = self.directory.vacant_workers.get_mut(&(operator, index));
            let vacant = vacant.and_then(Vec::pop);
            if vacant.is_none() {
                self.directory.new.workers.push(Worker { operator, index });
            }
            positions.workers.push(row(vacant, &mut sample.workers));
            positions.hosts[worker.operator as usize] = true;
        }
        for channel in topology.channels[..channels]
            .iter()
            .skip(positions.channels.len())
        {
            self.assign_channel(topology, positions, channel);
        }
    }

    fn assign_channel(
        &mut self,
        topology: &Topology,
        positions: &mut Positions,
        channel: &Channel,
    ) {
        let (route, role) = (positions.route(topology, channel), Role::of(channel));
        let (link, mut workers) = (&topology.links[channel.link as usize], route.workers);
        for &side in role.sides() {
            let operator = route.operators[side];
            workers[side] =
                workers[side].map(|own| self.directory.number(positions, operator, own));
            positions.hosts[[link.source, link.target][side] as usize] = true;
        }
        let vacant = self.directory.vacant_ends.get_mut(&(route, role));
        let position = vacant.and_then(VecDeque::pop_front).unwrap_or_else(|| {
            self.add_channel(
                positions.links[channel.link as usize],
                link,
                route,
                role,
                workers,
            )
        });
        let ends = &mut self.ends[position as usize];
        ends.unnamed |= (role.sides().iter()).any(|&side| ends.workers[side] != workers[side]);
        if role != Role::Receiver {
            ends.count_as(link);
        }
        positions.channels.push((position, role));
    }

    fn add_channel(
        &mut self,
        position_of_link: u32,
        link: &Link,
        route: Route,
        role: Role,
        workers: [Option<u32>; 2],
    ) -> u32 {
        let position = row(None, &mut self.sample_mut().channels);
        self.directory.new.channels.push(Channel {
            link: position_of_link,
            source_worker: workers[SENDER],
            target_worker: workers[RECEIVER],
            ..Channel::default()
        });
        let ends = Ends::new(position_of_link, link, role != Role::Both, workers);
        self.ends.push(ends);
        let other = match role {
            Role::Both => return position,
            Role::Sender => Role::Receiver,
            Role::Receiver => Role::Sender,
        };
        let vacant = self.directory.vacant_ends.entry((route, other));
        vacant.or_default().push_back(position);
        let first = *self.directory.routes.entry(route).or_insert(position);
        if first != position {
            // Several halves have one key, so they cannot be paired. The link's totals are still
            // right.
            self.ends[first as usize].mismatched = true;
            self.ends[position as usize].mismatched = true;
        }
        position
    }

    /// Leaves the rows of a process to the next that declares the same workers and channels.
    pub(super) fn vacate(&mut self, topology: &Topology, positions: Positions) {
        let directory = &mut self.directory;
        for (worker, &position) in topology.workers.iter().zip(&positions.workers) {
            let operator = positions.operators[worker.operator as usize];
            let key = (operator, positions.numbers[&(operator, worker.index)]);
            directory
                .vacant_workers
                .entry(key)
                .or_default()
                .push(position);
        }
        for (channel, &(position, role)) in topology.channels.iter().zip(&positions.channels) {
            let key = (positions.route(topology, channel), role);
            directory
                .vacant_ends
                .entry(key)
                .or_default()
                .push_back(position);
            // Messages in flight, and those after the process's last sample, were never counted.
            self.ends[position as usize].mismatched = true;
        }
        for (key, number) in positions.numbers {
            directory
                .vacant_numbers
                .entry(key)
                .or_default()
                .push(number);
        }
        directory.vacant_lanes.extend(positions.lanes);
    }
}

/// The `vacant` row, or else a new one.
fn row<T: Default>(vacant: Option<u32>, rows: &mut Vec<T>) -> u32 {
    vacant.unwrap_or_else(|| {
        rows.push(T::default());
        rows.len() as u32 - 1
    })
}
