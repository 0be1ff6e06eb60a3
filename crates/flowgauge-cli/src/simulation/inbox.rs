//! All channels into one worker. One lock guards them and their probes.
//!
//! A record has no content but its stamp. Methods that end someone's wait return that
//! thread, to be woken once the lock is free.

use std::collections::VecDeque;
use std::thread::{self, Thread};
use std::time::Duration;

use flowgauge::{ReceiveProbe, SendProbe, Size, Stamp};

pub(super) const RECORD_BYTES: u64 = 1000;
pub(super) const RECORD: Size = Size::bytes(RECORD_BYTES);

#[derive(Default)]
pub(super) struct Inbox {
    channels: Vec<Channel>,
    groups: Vec<Group>,
}

/// Channels that the worker waits on together: all of them, or with `in_order` those of one port.
#[derive(Default)]
struct Group {
    /// The channels that have a record queued, in the order of their turns.
    ready: VecDeque<usize>,
    /// How many of its channels may still bring a record.
    open: usize,
    starved: Option<Thread>,
}

struct Channel {
    group: usize,
    port: u32,
    latency: Duration,
    /// What the sender may still send.
    available: u64,
    /// The records that are queued, and behind them those that are travelling.
    records: VecDeque<Stamp>,
    travelling: u64,
    queued: u64,
    /// `queued` as the sender has last heard it, on a channel with latency.
    reported: u64,
    sender_done: bool,
    blocked: Option<Thread>,
    /// Dropped when the last record has arrived.
    send_probe: Option<SendProbe>,
    /// Dropped when the last record has been taken.
    receive_probe: Option<ReceiveProbe>,
}

/// What a worker finds when it looks for a record.
pub(super) enum Found {
    Record {
        channel: usize,
        port: u32,
        stamp: Stamp,
    },
    End,
}

impl Inbox {
    /// Adds a channel, at the next position.
    pub(super) fn add(
        &mut self,
        group: usize,
        link: &crate::scenario::Link,
        probes: (SendProbe, ReceiveProbe),
    ) {
        if self.groups.len() <= group {
            self.groups.resize_with(group + 1, Group::default);
        }
        self.groups[group].open += 1;
        self.channels.push(Channel {
            group,
            port: link.port,
            latency: link.latency,
            available: link.credit,
            records: VecDeque::new(),
            travelling: 0,
            queued: 0,
            reported: 0,
            sender_done: false,
            blocked: None,
            send_probe: Some(probes.0),
            receive_probe: Some(probes.1),
        });
    }

    pub(super) fn latency(&self, channel: usize) -> Duration {
        self.channels[channel].latency
    }

    /// Sends a record on its way. Without credit, the calling thread is noted as the one to wake.
    pub(super) fn depart(&mut self, channel: usize, stamp: &Stamp) -> Option<()> {
        let channel = &mut self.channels[channel];
        if channel.available == 0 {
            channel.blocked = Some(thread::current());
            return None;
        }
        channel.available -= 1;
        channel.travelling += 1;
        channel.records.push_back(stamp.clone());
        if let Some(probe) = &mut channel.send_probe {
            probe.sent(RECORD);
        }
        Some(())
    }

    #[must_use]
    pub(super) fn arrive(&mut self, position: usize) -> Option<Thread> {
        let channel = &mut self.channels[position];
        let group = &mut self.groups[channel.group];
        channel.travelling -= 1;
        channel.queued += 1;
        if channel.queued == 1 {
            group.ready.push_back(position);
        }
        let starved = group.starved.take();
        self.retire_if_done(position);
        starved
    }

    /// Takes a record. With none there yet, the calling thread is noted as the one to wake.
    pub(super) fn take(&mut self, group: usize) -> Option<Found> {
        let group = &mut self.groups[group];
        let Some(position) = group.ready.pop_front() else {
            group.starved = Some(thread::current());
            return (group.open == 0).then_some(Found::End);
        };
        let channel = &mut self.channels[position];
        channel.queued -= 1;
        if channel.queued > 0 {
            group.ready.push_back(position);
        }
        if let Some(probe) = &mut channel.receive_probe {
            probe.taken(RECORD);
        }
        let (port, stamp) = (
            channel.port,
            channel.records.pop_front().unwrap_or_default(),
        );
        self.retire_if_done(position);
        Some(Found::Record {
            channel: position,
            port,
            stamp,
        })
    }

    /// The sender hears that a record has arrived.
    pub(super) fn acknowledge(&mut self, channel: usize) {
        let channel = &mut self.channels[channel];
        channel.reported += 1;
        channel.report(RECORD_BYTES);
    }

    /// The sender hears that a record was taken.
    #[must_use]
    pub(super) fn return_credit(&mut self, channel: usize) -> Option<Thread> {
        let channel = &mut self.channels[channel];
        channel.available += 1;
        if !channel.latency.is_zero() {
            channel.reported -= 1;
            channel.report(0);
        }
        channel.blocked.take()
    }

    /// No more will be sent. Saying so twice changes nothing.
    #[must_use]
    pub(super) fn close(&mut self, position: usize) -> Option<Thread> {
        self.channels[position].sender_done = true;
        self.retire_if_done(position);
        let group = &mut self.groups[self.channels[position].group];
        group.starved.take_if(|_| group.open == 0)
    }

    fn retire_if_done(&mut self, position: usize) {
        let channel = &mut self.channels[position];
        if channel.sender_done && channel.travelling == 0 {
            channel.send_probe = None;
            if channel.queued == 0 && channel.receive_probe.take().is_some() {
                self.groups[channel.group].open -= 1;
            }
        }
    }
}

impl Channel {
    fn report(&mut self, acknowledged_bytes: u64) {
        if let Some(probe) = &mut self.send_probe {
            probe.acknowledged(acknowledged_bytes, self.reported * RECORD_BYTES);
        }
    }
}
