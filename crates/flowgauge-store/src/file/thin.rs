//! Which samples give a status, and which to keep when a file grows too large.
//!
//! A status depends on the samples of the last `memory` nanoseconds, its lead-in. A sample whose
//! lead-in is in the file replays exactly. So thinning keeps bursts of consecutive samples, and not
//! single ones. Counters are cumulative, so no total depends on what is dropped.

use std::ops::Range;

use super::frame::{Frame, Kind};

/// The first sample that the status at `samples[index]` depends on, if nothing is missing between.
pub(crate) fn lead_in(samples: &[Frame], index: usize, memory: u64) -> usize {
    let Some(horizon) = samples[index].elapsed_nanos.checked_sub(memory) else {
        return 0;
    };
    samples[..index]
        .partition_point(|frame| frame.elapsed_nanos <= horizon)
        .saturating_sub(1)
}

/// The positions of the samples whose whole lead-in is there, as ranges in order.
pub(crate) fn replayable(samples: &[Frame], memory: u64) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for burst in samples.chunk_by(|earlier, later| later.follows(earlier)) {
        let first = &burst[0];
        let leading = if first.sequence == 1 {
            0
        } else {
            let age = |frame: &Frame| frame.elapsed_nanos - first.elapsed_nanos;
            burst.partition_point(|frame| age(frame) < memory).max(1)
        };
        if leading < burst.len() {
            ranges.push(start + leading..start + burst.len());
        }
        start += burst.len();
    }
    ranges
}

/// For each sample, whether to keep it so that about `budget` bytes remain.
///
/// Half goes to the newest samples, and half to bursts spread evenly over the time before. The
/// newest sample's lead-in, the newest that replays and the oldest that does are kept at any cost.
pub(super) fn choose(samples: &[Frame], memory: u64, budget: u64) -> Vec<bool> {
    let Some(newest) = samples.len().checked_sub(1) else {
        return Vec::new();
    };
    let mut obsolete = 0;
    let affordable = samples.iter().rev().take_while(|frame| {
        obsolete += frame.size();
        obsolete <= budget / 2
    });
    let recent = (samples.len() - affordable.count()).min(lead_in(samples, newest, memory));
    let points = replayable(samples, memory);

    // One burst is kept per slot of time. Slots only ever double in width, so each thinning chooses
    // among the bursts that the last one kept.
    let mut width = memory.max(1);
    loop {
        let mut keep = vec![false; samples.len()];
        let mut slot = None;
        for point in points
            .iter()
            .cloned()
            .flatten()
            .take_while(|&point| point < recent)
        {
            let own = Some(samples[point].elapsed_nanos / width);
            if own != slot {
                slot = own;
                keep[lead_in(samples, point, memory)..=point].fill(true);
            }
        }
        keep_what_completes(samples, &mut keep);
        let kept = samples.iter().zip(&keep).filter(|(_, kept)| **kept);
        let bytes: u64 = kept.map(|(frame, _)| frame.size()).sum();
        if bytes <= budget / 2 || width >= samples[newest].elapsed_nanos {
            keep[recent..].fill(true);
            if let Some(last) = points.last().map(|range| range.end - 1) {
                keep[lead_in(samples, last, memory)..=last].fill(true);
            }
            keep_what_completes(samples, &mut keep);
            return keep;
        }
        width = width.saturating_mul(2);
    }
}

/// A partial sample needs the last whole one before it.
fn keep_what_completes(samples: &[Frame], keep: &mut [bool]) {
    let mut is_needed = false;
    for (frame, keep) in samples.iter().zip(keep).rev() {
        match frame.kind {
            Kind::PARTIAL_SAMPLE => is_needed |= *keep,
            _ => *keep |= std::mem::take(&mut is_needed),
        }
    }
}
