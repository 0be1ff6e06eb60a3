//! What one run has handed over and the disk has not taken yet.

use std::collections::VecDeque;
use std::sync::Arc;

use flowgauge_proto::{
    ChannelSample, OperatorSample, Sample, SlowFigure, SlowFigures, Topology, WorkerSample,
};
use flowgauge_status::{Snapshot, input::Dormant};

#[derive(Debug)]
pub(super) enum Item {
    Topology(Topology),
    /// A sample, with the slow figures and the dormant rows of its snapshot.
    Sample(Arc<Sample>, Arc<SlowFigures>, Arc<Dormant>),
}

/// Topology and samples in their order. Only samples are ever dropped, the oldest first and never
/// the newest, so that what remains is one burst which ends with the run's present totals.
#[derive(Debug, Default)]
pub(super) struct Backlog {
    pub(super) items: VecDeque<Item>,
    /// The snapshot of the newest sample.
    pub(super) snapshot: Option<Arc<Snapshot>>,
    samples: usize,
    bytes: usize,
}

/// Roughly the memory that a sample holds, with its ports and histograms, without walking it.
fn weight(sample: &Sample, slow: &SlowFigures) -> usize {
    size_of::<Sample>()
        + sample.operators.len() * (size_of::<OperatorSample>() + 512)
        + sample.workers.len() * (size_of::<WorkerSample>() + 64)
        + sample.channels.len() * size_of::<ChannelSample>()
        + slow.figures.len() * size_of::<SlowFigure>()
}

impl Backlog {
    /// The memory that its samples hold.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn push(&mut self, item: Item) {
        if let Item::Sample(sample, slow, _) = &item {
            self.samples += 1;
            self.bytes += weight(sample, slow);
        }
        self.items.push_back(item);
    }

    /// Removes the first item.
    pub(super) fn advance(&mut self) {
        if let Some(Item::Sample(sample, slow, _)) = self.items.pop_front() {
            self.samples -= 1;
            self.bytes -= weight(&sample, &slow);
        }
    }

    /// Drops samples until they hold no more than `bytes`, or just one is left.
    pub(super) fn shrink_to(&mut self, bytes: usize) {
        // Topology that stood between dropped samples is joined, so that this stays quick.
        let mut joined: Option<Topology> = None;
        while self.bytes > bytes && self.samples > 1 {
            if let Some(Item::Topology(topology)) = self.items.front_mut() {
                let topology = std::mem::take(topology);
                match &mut joined {
                    Some(joined) => join(joined, topology),
                    None => joined = Some(topology),
                }
            }
            self.advance();
        }
        if let Some(joined) = joined {
            self.items.push_front(Item::Topology(joined));
        }
    }

    /// Adds what came after this backlog.
    pub(super) fn append(&mut self, later: Self) {
        later.items.into_iter().for_each(|item| self.push(item));
        self.snapshot = later.snapshot.or(self.snapshot.take());
    }
}

fn join(topology: &mut Topology, later: Topology) {
    let Topology {
        scopes,
        operators,
        workers,
        links,
        channels,
    } = later;
    topology.scopes.extend(scopes);
    topology.operators.extend(operators);
    topology.workers.extend(workers);
    topology.links.extend(links);
    topology.channels.extend(channels);
}
