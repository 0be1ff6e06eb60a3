//! How full an operator's slots are.

use flowgauge_proto::SlotSample;

use crate::model::{Slots, share};

/// Slots are taken to be freed in order from this many stragglers on,
const LEAST_STRAGGLERS: u64 = 5;
/// if there are this many for each piece of work that was overtaken. The counts of two threads can cross.
const STRAGGLERS_PER_OVERTAKEN: u64 = 20;
/// A slot can be counted for a moment after the user's own limit has let the next piece of work in.
const OVERLAP: f64 = 0.5;

/// The figures over a period of `nanos`, from the totals at its two ends.
pub(super) fn figures(now: SlotSample, before: SlotSample, nanos: f64, has_ended: bool) -> Slots {
    let held = now.held_nanos.saturating_sub(before.held_nanos) as f64;
    let ready = (now.ready_nanos.saturating_sub(before.ready_nanos) as f64).min(held);
    // Several workers may each give their own limit, and the operator then has a multiple of it.
    let given = f64::from(now.limit.max(1));
    let limit = given * ((held / nanos.max(1.0) - OVERLAP) / given).ceil().max(1.0);
    Slots {
        limit: limit as u32,
        in_use: if has_ended { 0 } else { now.in_use },
        utilization: share(held, limit * nanos),
        ready: share(ready, limit * nanos),
        finished: now.finished,
        in_order: now.stragglers >= LEAST_STRAGGLERS
            && now.stragglers / STRAGGLERS_PER_OVERTAKEN >= now.overtaken,
    }
}
