//! One worker's ends of the queues that make up a timely channel.
//!
//! The log does not say whether a channel exchanges data, so only the queue from a worker to itself
//! is opened at once. The others are opened at their first message, by whichever end sees it first.

use std::collections::hash_map::Entry;

use flowgauge::{Credit, Link, ReceiveProbe, SendProbe, Size, Unit};
use timely::logging::MessagesEvent;

use crate::computation::{Place, Shared};
use crate::lock;
use crate::outline::{Ends, Outline};

/// The worker whose ends they are.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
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

/// What has gone through a worker's queue to itself, and waits to be reported.
#[derive(Default)]
pub(super) struct Unreported {
    /// Those taken, and those sent.
    messages: [u32; 2],
    records: [u64; 2],
}

impl Unreported {
    /// Returns whether it is the first.
    #[inline]
    pub(super) fn add(&mut self, message: &MessagesEvent) -> bool {
        let (is_first, end) = (self.messages == [0; 2], usize::from(message.is_send));
        self.messages[end] += 1;
        self.records[end] += message.record_count.max(0).unsigned_abs();
        is_first
    }
}

pub(super) struct Channel {
    own: (SendProbe, ReceiveProbe),
    arranged: bool,
    /// The operator and the port on which what is taken also counts.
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
fn several(messages: u64, mut records: u64, mut each: impl FnMut(Size)) {
    (0..messages).for_each(|_| each(Size::records(std::mem::take(&mut records))));
}

fn describe(
    outline: &Outline,
    edge: usize,
    side: Side<'_>,
    (from, to): (usize, usize),
) -> (Link, Credit) {
    let edge = &outline.plan.edges[edge];
    let link = side.shared.run.link(
        &outline.operators[edge.source],
        &outline.operators[edge.target],
    );
    let link = link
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
        outline: &Outline,
        edge: usize,
        input: Option<(usize, u32)>,
        side: Side<'_>,
    ) -> Self {
        let (link, credit) = describe(outline, edge, side, (side.worker, side.worker));
        Self {
            own: link.probes(credit),
            arranged: outline.plan.edges[edge].arranged,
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
        outline: &Outline,
        side: Side<'_>,
    ) -> bool {
        let probe = match self.senders.get_mut(to) {
            _ if to == side.worker => &mut self.own.0,
            Some(Some(Sender::Open(probe))) => probe,
            _ => return self.sent_first(count, to, outline, side),
        };
        messages(count, self.arranged, |size| probe.sent(size));
        false
    }

    #[inline]
    pub(super) fn taken(&mut self, count: u64, from: usize, outline: &Outline, side: Side<'_>) {
        let probe = match self.receivers.get_mut(from) {
            _ if from == side.worker => &mut self.own.1,
            Some(Some(probe)) => probe,
            _ => return self.taken_first(count, from, outline, side),
        };
        messages(count, self.arranged, |size| probe.taken(size));
    }

    /// Returns the records that were taken.
    #[inline]
    pub(super) fn report(&mut self, counts: Unreported) -> u64 {
        let [taken, sent] = [0, 1].map(|end| match self.arranged {
            true => (counts.records[end], 0),
            false => (counts.messages[end].into(), counts.records[end]),
        });
        // A sample between the two must not find a queue that never was, and none is below 0.
        several(taken.0, taken.1, |size| self.own.1.taken(size));
        several(sent.0, sent.1, |size| self.own.0.sent(size));
        taken.1
    }

    #[cold]
    fn sent_first(&mut self, count: u64, to: usize, outline: &Outline, side: Side<'_>) -> bool {
        self.senders.resize_with(side.shared.peers(), || None);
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
        !self.open_sender(to, outline, side) && is_new
    }

    #[cold]
    fn taken_first(&mut self, count: u64, from: usize, outline: &Outline, side: Side<'_>) {
        // A worker of this process would have attached before it sent anything.
        side.shared.settle(from, Place::Elsewhere);
        self.receivers.resize_with(side.shared.peers(), || None);
        let mut probe = self.end(
            outline,
            side,
            (from, side.worker),
            |ends| &mut ends.1,
            Link::receive_probe,
        );
        messages(count, self.arranged, |size| probe.taken(size));
        if let Some(receiver) = self.receivers.get_mut(from) {
            *receiver = Some(probe);
        }
    }

    /// Returns whether sends are still deferred.
    pub(super) fn open_deferred(&mut self, outline: &Outline, side: Side<'_>) -> bool {
        (0..self.senders.len())
            .filter(|&to| !self.open_sender(to, outline, side))
            .count()
            > 0
    }

    /// Counts what was deferred for `to`. Returns false if that worker's place is still unknown.
    fn open_sender(&mut self, to: usize, outline: &Outline, side: Side<'_>) -> bool {
        let Some(Sender::Deferred { messages, records }) = self.senders[to] else {
            return true;
        };
        if side.shared.place(to).is_none() {
            return false;
        }
        let mut probe = self.end(
            outline,
            side,
            (side.worker, to),
            |ends| &mut ends.0,
            Link::send_probe,
        );
        several(messages, records, |size| probe.sent(size));
        self.senders[to] = Some(Sender::Open(probe));
        true
    }

    /// One end of the queue between two workers: of a pair if both are here, and otherwise `alone`.
    fn end<Probe>(
        &self,
        outline: &Outline,
        side: Side<'_>,
        (from, to): (usize, usize),
        pick: fn(&mut Ends) -> &mut Option<Probe>,
        alone: fn(&Link, Credit) -> Probe,
    ) -> Probe {
        let (link, credit) = describe(outline, self.edge, side, (from, to));
        let is_here = |worker| side.shared.place(worker) == Some(Place::Here);
        let of_pair = || match lock(&outline.ends).entry((self.edge, from, to)) {
            Entry::Occupied(left) => pick(&mut left.remove()).take(),
            Entry::Vacant(vacant) => {
                let (sender, receiver) = link.probes(credit);
                pick(vacant.insert((Some(sender), Some(receiver)))).take()
            }
        };
        (is_here(from) && is_here(to))
            .then(of_pair)
            .flatten()
            .unwrap_or_else(|| alone(&link, credit))
    }
}
