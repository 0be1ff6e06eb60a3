//! BATCH_ON_TIMER: an operator's batches never fill, so each waits for the timer.

use super::{Context, LocatedHint, is_kind, keep_best};
use crate::{
    analysis::{latency::BY_TIMER, thresholds::LEAST_GAIN},
    model::Rule,
    words::duration,
};

/// Fewer batches than this can be the ends of bursts.
const LEAST_BATCHES: u64 = 4;
/// A shorter hold is not worth a change.
const LEAST_HELD_SECONDS: f64 = 0.005;

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let batching = context.timed_operators().filter_map(|(id, operator)| {
        let batches = **operator.timer_batches.as_ref()?;
        // A window is meant to end by time.
        let fires = batches.share >= BY_TIMER
            && batches.count >= LEAST_BATCHES
            && batches.held_seconds >= LEAST_HELD_SECONDS
            && !is_kind(operator, "aggregate");
        // It saves none of the run's time, so it comes after the hints that do.
        fires.then_some((LEAST_GAIN, (id, batches)))
    });
    keep_best(batching, |(id, batches)| {
        let text = format!(
            "The batches of {} end by their timer and do not fill, so the first record of each waits {}. A larger batch size changes nothing, and a shorter timer cuts the wait.",
            context.label(id),
            duration(batches.held_seconds),
        );
        (context.hint(Rule::BatchOnTimer, id, text))
            .number("heldSeconds", batches.held_seconds)
            .number("share", batches.share)
    })
}
