//! The waits that the program has named, and the use of slots.

use std::collections::HashMap;

use flowgauge_probe::{NAMED_WAITS, NamedWaits, SlotCell, Target};
use flowgauge_proto::{NamedWait, OperatorSample};

use super::channels::ChannelScanner;
use super::wakers::add_waited_for;
use crate::sampler::OperatorCore;

/// The totals at the last scan: by the position of an operator that has named a wait, and by entry.
#[derive(Default)]
pub(super) struct NamedWaitScanner(HashMap<Option<u32>, [u64; NAMED_WAITS]>);

impl NamedWaitScanner {
    /// Returns the awaiting time since the last scan that has a name, or was for a reply.
    #[inline]
    pub(super) fn scan(
        &mut self,
        operator: &OperatorCore,
        channels: &ChannelScanner,
        now: u64,
        row: &mut OperatorSample,
    ) -> u64 {
        let mut named = 0;
        let waits = operator
            .named_waits
            .get()
            .into_iter()
            .flat_map(NamedWaits::iter);
        for (entry, (wait, name, clock)) in waits.enumerate() {
            let total = &mut self.0.entry(operator.position).or_default()[entry];
            let passed = clock.read(now, *total).nanos - *total;
            if let Target::Channel(channel) = wait.target() {
                // The channel may have been opened after this scan read the topology.
                let Some(target) = channels.target_of(channel) else {
                    continue;
                };
                add_waited_for(row, target, passed);
            } else if let Some(known) = row.named_waits.iter_mut().find(|known| known.name == name)
            {
                known.nanos += passed;
            } else {
                let (name, nanos) = (name.to_owned(), passed);
                row.named_waits.push(NamedWait { name, nanos });
            }
            *total += passed;
            named += passed;
        }
        named
    }
}

/// Returns whether a piece of work has ended since the last scan.
#[inline]
pub(super) fn scan_slots(cell: &SlotCell, now: u64, row: &mut OperatorSample) -> bool {
    let Some(counts) = cell.counts() else {
        return false;
    };
    let row = row.slots.get_or_insert_default();
    let held = cell.held.read(now, row.held_nanos);
    (row.limit, row.in_use, row.held_nanos) = (counts.limit, held.waiters, held.nanos);
    row.ready_nanos = cell.ready.read(now, row.ready_nanos).nanos;
    (row.stragglers, row.overtaken) = (counts.stragglers, counts.overtaken);
    std::mem::replace(&mut row.finished, counts.finished) != counts.finished
}
