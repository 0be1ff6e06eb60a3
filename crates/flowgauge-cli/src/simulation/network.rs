//! The channels of a simulated run at work: sending, taking, travelling and closing.
//!
//! No method waits. One that cannot go on returns `None`, and the calling thread is unparked when
//! it should try again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, Weak};
use std::thread::Thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use flowgauge::Stamp;

use super::inbox::{Found, Inbox};

/// Where a channel is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    /// The receiving worker, counted over all operators.
    pub(super) worker: usize,
    /// The position in that worker's inbox.
    pub(super) channel: usize,
}

/// Operators that feed each other. None of them would ever see its inputs end, so their channels
/// are closed for them once nothing is outstanding.
#[derive(Default)]
pub(super) struct Cycle {
    /// The number of open channels into the cycle, plus the records that its workers have not
    /// finished. Nothing else can produce a record in the cycle, so once this is 0 it stays 0.
    pub(super) outstanding: AtomicU64,
    pub(super) inner_channels: Vec<Address>,
}

/// Something on its way along a channel with latency. Of two that are due together, a record's
/// acknowledgement comes before its credit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Packet {
    Record,
    Acknowledgement,
    Credit,
}

pub(super) type Delivery = (Instant, Packet, Address);

pub(super) struct Network {
    pub(super) inboxes: Vec<Mutex<Inbox>>,
    pub(super) cycles: Vec<Cycle>,
    /// By worker: a position in `cycles`.
    pub(super) cycle_of: Vec<Option<usize>>,
    /// To the thread that runs [`carry`]. Credit bounds what is on it.
    pub(super) wire: Sender<Delivery>,
}

impl Network {
    pub(super) fn try_send(&self, to: Address, stamp: &Stamp) -> Option<()> {
        let mut inbox = self.inbox(to.worker);
        inbox.depart(to.channel, stamp)?;
        if let Some(cycle) = self.cycle(to.worker) {
            cycle.outstanding.fetch_add(1, Ordering::AcqRel);
        }
        if !self.delay(&inbox, Instant::now, Packet::Record, to) {
            wake(inbox.arrive(to.channel), inbox);
        }
        Some(())
    }

    /// Takes a record and gives its port and its stamp, or `Some(None)` once the group's channels have ended.
    /// Call [`finished_record`](Self::finished_record) when all that it leads to has been sent.
    pub(super) fn try_take(&self, worker: usize, group: usize) -> Option<Option<(u32, Stamp)>> {
        let mut inbox = self.inbox(worker);
        let Found::Record {
            channel,
            port,
            stamp,
        } = inbox.take(group)?
        else {
            return Some(None);
        };
        if !self.delay(
            &inbox,
            Instant::now,
            Packet::Credit,
            Address { worker, channel },
        ) {
            wake(inbox.return_credit(channel), inbox);
        }
        Some(Some((port, stamp)))
    }

    pub(super) fn finished_record(&self, worker: usize) {
        if let Some(cycle) = self.cycle(worker) {
            self.settle_one(cycle);
        }
    }

    /// Says that a worker sends no more on one of its channels.
    pub(super) fn close(&self, sender: usize, to: Address) {
        self.close_channel(to);
        if let Some(cycle) = self.cycle(to.worker)
            && self.cycle_of[sender] != self.cycle_of[to.worker]
        {
            self.settle_one(cycle);
        }
    }

    /// Ends the cycles that nothing feeds.
    pub(super) fn close_unfed_cycles(&self) {
        let unfed = self
            .cycles
            .iter()
            .filter(|cycle| cycle.outstanding.load(Ordering::Acquire) == 0);
        unfed
            .flat_map(|cycle| &cycle.inner_channels)
            .for_each(|&channel| self.close_channel(channel));
    }

    fn settle_one(&self, cycle: &Cycle) {
        if cycle.outstanding.fetch_sub(1, Ordering::AcqRel) == 1 {
            cycle
                .inner_channels
                .iter()
                .for_each(|&channel| self.close_channel(channel));
        }
    }

    fn close_channel(&self, at: Address) {
        let mut inbox = self.inbox(at.worker);
        wake(inbox.close(at.channel), inbox);
    }

    /// Puts a packet on the wire, unless the channel has no latency. The inbox's lock keeps the
    /// packets of one channel in order.
    fn delay(
        &self,
        inbox: &Inbox,
        from: impl FnOnce() -> Instant,
        packet: Packet,
        at: Address,
    ) -> bool {
        let latency = inbox.latency(at.channel);
        if !latency.is_zero() {
            // The wire's thread outlives the network.
            let _ = self.wire.send((from() + latency, packet, at));
        }
        !latency.is_zero()
    }

    fn deliver(&self, (due, packet, at): Delivery) {
        let mut inbox = self.inbox(at.worker);
        match packet {
            Packet::Record => {
                self.delay(&inbox, || due, Packet::Acknowledgement, at);
                wake(inbox.arrive(at.channel), inbox);
            }
            Packet::Acknowledgement => inbox.acknowledge(at.channel),
            Packet::Credit => wake(inbox.return_credit(at.channel), inbox),
        }
    }

    fn inbox(&self, worker: usize) -> MutexGuard<'_, Inbox> {
        self.inboxes[worker]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn cycle(&self, worker: usize) -> Option<&Cycle> {
        self.cycle_of[worker].map(|cycle| &self.cycles[cycle])
    }
}

fn wake(thread: Option<Thread>, guard: MutexGuard<'_, Inbox>) {
    drop(guard);
    if let Some(thread) = thread {
        thread.unpark();
    }
}

/// Delivers each packet when it is due, until the network is gone.
pub(super) fn carry(network: &Weak<Network>, departures: &Receiver<Delivery>) {
    let mut under_way: BinaryHeap<Reverse<Delivery>> = BinaryHeap::new();
    loop {
        let departure = match under_way.peek() {
            Some(Reverse((due, ..))) => departures.recv_deadline(*due),
            None => departures.recv().map_err(RecvTimeoutError::from),
        };
        match departure {
            Ok(delivery) => under_way.push(Reverse(delivery)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let now = Instant::now();
        while let Some(&Reverse(delivery @ (due, ..))) = under_way.peek()
            && due <= now
        {
            under_way.pop();
            let Some(network) = network.upgrade() else {
                return;
            };
            network.deliver(delivery);
        }
    }
}
