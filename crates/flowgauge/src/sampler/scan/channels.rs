//! The channels' rows of a sample.

use flowgauge_probe::{ChannelCell, ChannelReading, Side};
use flowgauge_proto::{ChannelSample, Refusals, Sample, Topology};

use super::{Scan, awake_stretches};
use crate::sampler::RunCore;
use crate::types::Unit;

#[derive(Clone, Copy)]
struct Link {
    source: u32,
    target: u32,
    unit: Unit,
    bounded: bool,
    acknowledged: bool,
    control: bool,
    wrapped: bool,
}

/// The position of its link, and in the lowest bit whether its receiver is remote.
#[derive(Clone, Copy)]
struct Channel(u32);

impl Channel {
    fn link(self) -> u32 {
        self.0 >> 1
    }

    fn is_receiver_remote(self) -> bool {
        self.0 & 1 == 1
    }
}

#[derive(Default)]
pub(super) struct ChannelScanner {
    links: Vec<Link>,
    channels: Vec<Channel>,
}

impl ChannelScanner {
    pub(super) fn add_links(&mut self, new: &[flowgauge_proto::Link]) {
        self.links.extend(new.iter().map(|link| Link {
            source: link.source,
            target: link.target,
            unit: Unit::from_wire(link.unit()),
            bounded: !link.unbounded && !link.wrapped,
            acknowledged: link.acknowledged,
            control: link.control,
            wrapped: link.wrapped,
        }));
    }

    pub(super) fn extend(&mut self, new: &Topology) {
        self.add_links(&new.links);
        let channels = new.channels.iter();
        self.channels.extend(
            channels.map(|channel| Channel(channel.link << 1 | u32::from(channel.receiver_remote))),
        );
    }

    /// The position of the operator that a channel leads to.
    pub(super) fn target_of(&self, channel: u32) -> Option<u32> {
        Some(self.links[self.channels.get(channel as usize)?.link() as usize].target)
    }

    pub(super) fn link_of(&self, channel: u32) -> u32 {
        self.channels[channel as usize].link()
    }

    /// The positions of a link's source and target.
    pub(super) fn ends_of(&self, link: u32) -> [u32; 2] {
        let link = self.links[link as usize];
        [link.source, link.target]
    }

    /// Returns how many of the rows that it has read are closed.
    pub(super) fn scan(
        &self,
        run: &RunCore,
        scan: Scan<'_>,
        sample: &mut Sample,
        moved: &mut [bool],
    ) -> usize {
        let (dormant, mut closed) = (&scan.dormant.channels, 0);
        sample.refusals.retain(|row| dormant.contains(row.channel));
        for (first, cells) in awake_stretches(&run.channels, dormant, self.channels.len()) {
            let rows = sample.channels[first..]
                .iter_mut()
                .zip(&self.channels[first..]);
            for (position, (cell, (row, &channel))) in (first..).zip(cells.iter().zip(rows)) {
                if let Some((refused, dropped)) = cell.refusals() {
                    sample.refusals.push(Refusals {
                        channel: position as u32,
                        refused,
                        dropped,
                    });
                }
                let link = self.links[channel.link() as usize];
                read_waits(row, cell, scan);
                let reading = scan.read_with_retries(|| {
                    cell.read(|counts| link.unit.amount(counts), link.acknowledged)
                });
                row.stale = reading.is_none();
                let Some(mut reading) = reading else { continue };
                if !link.control {
                    // A take also raises the count of sends, which says nothing of a sender that is not seen.
                    let is_seen = !link.wrapped || row.sender_seen;
                    moved[link.source as usize] |=
                        is_seen && reading.sent.messages != row.sent_messages;
                    moved[link.target as usize] |= reading.taken.messages != row.taken_messages;
                }
                if channel.is_receiver_remote() {
                    // The takes are counted in another process, so only the sender's own account can give a
                    // queue.
                    reading.discarded = 0;
                    if !link.acknowledged || reading.sender_closed {
                        reading.queued = 0;
                    }
                }
                if link.wrapped && !row.receiver_seen {
                    reading.queued = 0;
                }
                if link.bounded && link.unit == Unit::Messages && !link.acknowledged {
                    // A take may be counted just after its room is used again. Larger units are left
                    // alone, since one message can be larger than their maximum.
                    reading.queued = reading.queued.min(reading.maximum);
                }
                copy(row, &reading);
                let retired = reading.receiver_closed
                    || (reading.sender_closed && channel.is_receiver_remote());
                if !retired && !scan.is_last {
                    observe(row, link, scan.since_last);
                }
                closed += usize::from(retired);
            }
        }
        sample.refusals.sort_by_key(|row| row.channel);
        closed
    }
}

#[inline]
fn read_waits(row: &mut ChannelSample, cell: &ChannelCell, scan: Scan<'_>) {
    let blocked = cell.waits(Side::Sender).read(scan.now, row.blocked_nanos);
    let starved = cell.waits(Side::Receiver).read(scan.now, row.starved_nanos);
    (row.blocked_nanos, row.blocked_senders) = (blocked.nanos, blocked.waiters);
    (row.starved_nanos, row.starved_receivers) = (starved.nanos, starved.waiters);
    (row.blocked_waits, row.longest_blocked_nanos) = cell.blocked_waits(scan.now);
}

#[inline]
fn copy(row: &mut ChannelSample, reading: &ChannelReading) {
    let ChannelReading { sent, taken, .. } = reading;
    (row.sent_messages, row.sent_records, row.sent_bytes) =
        (sent.messages, sent.records, sent.bytes);
    (row.taken_messages, row.taken_records, row.taken_bytes) =
        (taken.messages, taken.records, taken.bytes);
    (row.maximum, row.in_flight, row.queued) = (reading.maximum, reading.in_flight, reading.queued);
    (row.discarded, row.stashed, row.overloaded) =
        (reading.discarded, reading.stashed, reading.overloaded);
    (row.sender_closed, row.receiver_closed) = (reading.sender_closed, reading.receiver_closed);
}

/// Adds `nanos` to the channel's time totals, as if its fill and its flag had been as they are now for
/// that long.
#[inline]
fn observe(row: &mut ChannelSample, link: Link, nanos: u64) {
    row.observed_nanos += nanos;
    if row.overloaded {
        row.overloaded_nanos += nanos;
    }
    let used = row.in_flight.saturating_add(row.queued);
    if link.bounded && used > 0 {
        row.filled_nanos += if used >= row.maximum {
            nanos
        } else {
            (nanos as f64 * used as f64 / row.maximum as f64) as u64
        };
    }
}
