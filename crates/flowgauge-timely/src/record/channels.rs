//! One worker's ends of the queues that make up a timely channel.
//!
//! The log does not say whether a channel exchanges data, so only the queue from a worker to itself
//! is opened at once. The others are opened at their first message, by whichever end sees it first.

use std::collections::hash_map::Entry;

use flowgauge::{Credit, Link, ReceiveProbe, SendProbe, Size, Unit};
use timely::logging::MessagesEvent;

use crate::graph::{Ends, Graph};
use crate::lock;
use crate::shared::{Locality, Shared};

/// The worker on whose thread this code runs.
#[derive(Clone, Copy)]
pub(super) struct LocalWorker<'a> {
    pub(super) shared: &'a Shared,
    pub(super) worker: usize,
}

enum Sender {
    Open(SendProbe),
    /// What has been sent while it is not known whether the receiver is in this process.
    Deferred {
        messages: u64,
        records: u64,
    },
}

/// Buffered counts of a worker's queue to itself. It is small, since one is written for every message.
#[derive(Clone, Copy, Default)]
pub(super) struct Unreported {
    /// Index 0 counts what was taken, and index 1 what was sent.
    messages: [u16; 2],
    records: [u32; 2],
}

impl Unreported {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.messages == [0; 2]
    }

    /// Counts the message, or returns `None` if its counts do not fit.
    #[inline]
    pub(super) fn add(&mut self, message: &MessagesEvent) -> Option<()> {
        let end = usize::from(message.is_send);
        let records = self.records[end].checked_add(message.record_count.try_into().ok()?)?;
        self.messages[end] = self.messages[end].checked_add(1)?;
        self.records[end] = records;
        Some(())
    }
}

pub(super) struct Channel {
    own: (SendProbe, ReceiveProbe),
    arranged: bool,
    /// The receiving operator's identifier and port, if taken records also count as its input.
    pub(super) input: Option<(usize, u32)>,
    edge: usize,
    /// By the other worker's index. Empty unless the channel exchanges data.
    senders: Vec<Option<Sender>>,
    receivers: Vec<Option<ReceiveProbe>>,
}

/// On an arranged channel a message is a batch, and its records are unknown.
#[inline]
fn messages(count: u64, arranged: bool, mut each: impl FnMut(Size)) {
    if arranged {
        (0..count).for_each(|_| each(Size::records(0)));
    } else {
        each(Size::records(count));
    }
}

/// Counts several messages, of which only the sum of the records is known.
#[inline]
fn count_several(messages: u64, mut records: u64, mut each: impl FnMut(Size)) {
    (0..messages).for_each(|_| each(Size::records(std::mem::take(&mut records))));
}

fn describe(
    graph: &Graph,
    edge: usize,
    local: LocalWorker<'_>,
    (from, to): (usize, usize),
) -> (Link, Credit) {
    let edge = &graph.plan.edges[edge];
    let link = local
        .shared
        .run
        .link(&graph.operators[edge.source], &graph.operators[edge.target]);
    // Messages are counted when the log is read, which can be long after they were sent.
    let link = link
        .untimed()
        .source_port(edge.source_port as u32)
        .port(edge.port as u32)
        .between(from as u32, to as u32);
    (
        link,
        Credit::unbounded(if edge.arranged {
            Unit::Messages
        } else {
            Unit::Records
        }),
    )
}

impl Channel {
    pub(super) fn open(
        graph: &Graph,
        edge: usize,
        input: Option<(usize, u32)>,
        local: LocalWorker<'_>,
    ) -> Self {
        let (link, credit) = describe(graph, edge, local, (local.worker, local.worker));
        Self {
            own: link.probes(credit),
            arranged: graph.plan.edges[edge].arranged,
            input,
            edge,
            senders: Vec::new(),
            receivers: Vec::new(),
        }
    }

    /// Returns whether it has begun to defer sends.
    #[inline]
    pub(super) fn sent(
        &mut self,
        count: u64,
        to: usize,
        graph: &Graph,
        local: LocalWorker<'_>,
    ) -> bool {
        let probe = match self.senders.get_mut(to) {
            _ if to == local.worker => &mut self.own.0,
            Some(Some(Sender::Open(probe))) => probe,
            _ => return self.sent_first(count, to, graph, local),
        };
        messages(count, self.arranged, |size| probe.sent(size));
        false
    }

    #[inline]
    pub(super) fn taken(&mut self, count: u64, from: usize, graph: &Graph, local: LocalWorker<'_>) {
        let probe = match self.receivers.get_mut(from) {
            _ if from == local.worker => &mut self.own.1,
            Some(Some(probe)) => probe,
            _ => return self.taken_first(count, from, graph, local),
        };
        messages(count, self.arranged, |size| probe.taken(size));
    }

    /// Returns the records that were taken.
    #[inline]
    pub(super) fn report(&mut self, counts: Unreported) -> u64 {
        let [taken, sent] = [0, 1].map(|end| match self.arranged {
            true => (counts.records[end].into(), 0),
            false => (counts.messages[end].into(), counts.records[end].into()),
        });
        // Takes go first. A sample between the two then sees a negative backlog, which shows as 0, and
        // not a backlog that never existed.
        count_several(taken.0, taken.1, |size| self.own.1.taken(size));
        count_several(sent.0, sent.1, |size| self.own.0.sent(size));
        taken.1
    }

    #[cold]
    fn sent_first(&mut self, count: u64, to: usize, graph: &Graph, local: LocalWorker<'_>) -> bool {
        self.senders.resize_with(local.shared.peers(), || None);
        let Some(sender) = self.senders.get_mut(to) else {
            return false;
        };
        let is_new = sender.is_none();
        if let Sender::Deferred {
            messages: sent,
            records,
        } = sender.get_or_insert(Sender::Deferred {
            messages: 0,
            records: 0,
        }) {
            messages(count, self.arranged, |_| *sent += 1);
            *records += if self.arranged { 0 } else { count };
        }
        !self.open_sender(to, graph, local) && is_new
    }

    #[cold]
    fn taken_first(&mut self, count: u64, from: usize, graph: &Graph, local: LocalWorker<'_>) {
        // A worker of this process would have attached before it sent anything.
        local.shared.set_locality(from, Locality::Remote);
        self.receivers.resize_with(local.shared.peers(), || None);
        let mut probe = self.end(
            graph,
            local,
            (from, local.worker),
            |ends| &mut ends.1,
            Link::receive_probe,
        );
        messages(count, self.arranged, |size| probe.taken(size));
        if let Some(receiver) = self.receivers.get_mut(from) {
            *receiver = Some(probe);
        }
    }

    /// Returns whether sends are still deferred.
    pub(super) fn open_deferred(&mut self, graph: &Graph, local: LocalWorker<'_>) -> bool {
        (0..self.senders.len())
            .filter(|&to| !self.open_sender(to, graph, local))
            .count()
            > 0
    }

    /// Counts the sends that were deferred for `to`. Returns false if that worker's locality is still
    /// unknown.
    fn open_sender(&mut self, to: usize, graph: &Graph, local: LocalWorker<'_>) -> bool {
        let Some(Sender::Deferred { messages, records }) = self.senders[to] else {
            return true;
        };
        if local.shared.locality(to).is_none() {
            return false;
        }
        let mut probe = self.end(
            graph,
            local,
            (local.worker, to),
            |ends| &mut ends.0,
            Link::send_probe,
        );
        count_several(messages, records, |size| probe.sent(size));
        self.senders[to] = Some(Sender::Open(probe));
        true
    }

    /// One end of the queue between two workers. If both are local, `pick` takes it from a connected
    /// pair. Otherwise `alone` makes an end whose other half is in another process.
    fn end<Probe>(
        &self,
        graph: &Graph,
        local: LocalWorker<'_>,
        (from, to): (usize, usize),
        pick: fn(&mut Ends) -> &mut Option<Probe>,
        alone: fn(&Link, Credit) -> Probe,
    ) -> Probe {
        let (link, credit) = describe(graph, self.edge, local, (from, to));
        let is_local = |worker| local.shared.locality(worker) == Some(Locality::Local);
        let of_pair = || match lock(&graph.ends).entry((self.edge, from, to)) {
            Entry::Occupied(left) => pick(&mut left.remove()).take(),
            Entry::Vacant(vacant) => {
                let (sender, receiver) = link.probes(credit);
                pick(vacant.insert((Some(sender), Some(receiver)))).take()
            }
        };
        (is_local(from) && is_local(to))
            .then(of_pair)
            .flatten()
            .unwrap_or_else(|| alone(&link, credit))
    }
}
