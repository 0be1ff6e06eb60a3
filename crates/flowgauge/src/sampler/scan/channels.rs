//! The channels' rows of a sample.

use flowgauge_probe::{ChannelCell, ChannelReading, Side};
use flowgauge_proto::{ChannelSample, Refusals, Sample, Topology};

use super::Scan;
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

#[derive(Clone, Copy)]
struct Channel {
    link: u32,
    receiver_remote: bool,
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
        self.channels.extend(channels.map(|channel| Channel {
            link: channel.link,
            receiver_remote: channel.receiver_remote,
        }));
    }

    /// The position of the operator that a channel leads to.
    pub(super) fn target_of(&self, channel: u32) -> Option<u32> {
        Some(self.links[self.channels.get(channel as usize)?.link as usize].target)
    }

    pub(super) fn scan(&self, run: &RunCore, scan: Scan, sample: &mut Sample, moved: &mut [bool]) {
        sample.refusals.clear();
        let rows = sample.channels.iter_mut().zip(&self.channels);
        for (position, ((row, channel), cell)) in rows.zip(run.channels.iter()).enumerate() {
            if let Some((refused, dropped)) = cell.refusals() {
                sample.refusals.push(Refusals {
                    channel: position as u32,
                    refused,
                    dropped,
                });
            }
            let link = self.links[channel.link as usize];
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
            if channel.receiver_remote {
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
            let retired =
                reading.receiver_closed || (reading.sender_closed && channel.receiver_remote);
            if !retired && !scan.is_last {
                observe(row, link, scan.since_last);
            }
        }
    }
}

#[inline]
fn read_waits(row: &mut ChannelSample, cell: &ChannelCell, scan: Scan) {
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
