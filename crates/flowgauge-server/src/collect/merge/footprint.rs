//! What a process has declared, reduced to what shows whether it shares a graph with another.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use flowgauge_proto::Topology;

/// What the declarations of two processes say about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
    /// Each has a part of the graph that fits the other's.
    Parts,
    /// They claim the same place, as two copies of one job do.
    Rivals,
    /// Nothing yet.
    Unknown,
}

/// Every set holds hashes, so that ids are not copied.
#[derive(Debug, Default)]
pub(super) struct Footprint {
    /// By operator and number.
    workers: HashSet<u64>,
    /// The operators that have a worker here.
    operators: HashSet<u64>,
    senders: Halves,
    receivers: Halves,
    /// How many workers and channels of the topology have been noted.
    noted: (usize, usize),
}

/// The channels of which only one end is observed.
#[derive(Debug, Default)]
struct Halves {
    channels: HashSet<u64>,
    links: HashSet<u64>,
}

fn hash(key: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

fn meet(first: &HashSet<u64>, second: &HashSet<u64>) -> bool {
    !first.is_disjoint(second)
}

impl Footprint {
    /// Notes what is new in `topology`, which has been validated.
    pub(super) fn note(&mut self, topology: &Topology) {
        let id = |operator: u32| &topology.operators[operator as usize].id;
        for worker in &topology.workers[self.noted.0..] {
            self.workers
                .insert(hash((id(worker.operator), worker.index)));
            self.operators.insert(hash(id(worker.operator)));
        }
        for channel in &topology.channels[self.noted.1..] {
            let halves = match (channel.sender_remote, channel.receiver_remote) {
                (false, true) => &mut self.senders,
                (true, false) => &mut self.receivers,
                _ => continue,
            };
            let link = &topology.links[channel.link as usize];
            let link = hash((id(link.source), id(link.target), link.port));
            halves.links.insert(link);
            (halves.channels).insert(hash((link, channel.source_worker, channel.target_worker)));
        }
        self.noted = (topology.workers.len(), topology.channels.len());
    }

    pub(super) fn kinship(&self, other: &Self) -> Kinship {
        let has_same_halves = || {
            meet(&self.senders.channels, &other.senders.channels)
                || meet(&self.receivers.channels, &other.receivers.channels)
        };
        let lacks_workers = self.workers.is_empty() || other.workers.is_empty();
        if self.feeds(other) || other.feeds(self) {
            Kinship::Parts
        } else if meet(&self.workers, &other.workers) || lacks_workers && has_same_halves() {
            Kinship::Rivals
        } else if meet(&self.operators, &other.operators)
            || meet(&self.senders.links, &other.receivers.links)
            || meet(&self.receivers.links, &other.senders.links)
        {
            Kinship::Parts
        } else {
            Kinship::Unknown
        }
    }

    /// Whether a channel has its sending end only here, and its receiving end only in `other`.
    fn feeds(&self, other: &Self) -> bool {
        let mut joined = (self.senders.channels).intersection(&other.receivers.channels);
        joined.any(|channel| {
            !self.receivers.channels.contains(channel) && !other.senders.channels.contains(channel)
        })
    }
}
