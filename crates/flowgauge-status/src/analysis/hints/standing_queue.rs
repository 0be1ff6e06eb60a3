//! STANDING_QUEUE: a queue stays full, so it adds delay and no throughput.
//!
//! A queue earns its delay by bridging pauses. One that never runs low bridges none, and need only be
//! long enough for each receiver to find its next message, also after the longest time that one took.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::{
        figures::{positive, ratio, sent_credit},
        thresholds::{LEAST_GAIN, SOME},
    },
    model::{LinkId, Rule},
    words::{duration, grouped},
};

/// A shorter wait is not worth a change.
const LEAST_WAIT_SECONDS: f64 = 0.1;
/// A queue stands if the median message finds it this full.
const STANDS: f64 = 0.75;
/// A sender that has been woken may wait this long for a core, and the queue must last meanwhile.
const WAKE_SECONDS: f64 = 0.005;
/// The hint is given only if the capacity can shrink to this share.
const SHRINKS_TO: f64 = 0.25;

struct Standing {
    link: LinkId,
    wait: f64,
    /// For each channel, in the link's unit.
    capacity: u64,
    needed: u64,
}

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let links = context.status.links_by_id();
    let timed = links.filter(|(_, link)| link.queue_wait.is_some() && context.is_old_enough());
    // It saves none of the run's time, so it comes after the hints that do.
    let standing = timed.filter_map(|(id, _)| Some((LEAST_GAIN, examine(context, id)?)));
    keep_best(standing, |standing| {
        let (link, ends) = (
            &context.status.links[standing.link],
            context.network.links[standing.link],
        );
        let (source, target) = (context.label(ends.source), context.label(ends.target));
        let unit = link.unit.unwrap_or_default();
        let each = if link.channels > 1 {
            " on each channel"
        } else {
            ""
        };
        let text = format!(
            "The queue from {source} to {target} stays full, which adds {} to each record and no throughput. Its capacity in {unit} is {}{each}, and {} would keep {target} as busy.",
            duration(standing.wait),
            grouped(standing.capacity),
            grouped(standing.needed),
        );
        (context.link_hint(Rule::StandingQueue, standing.link, text))
            .number("waitSeconds", standing.wait)
            .number("capacity", standing.capacity as f64)
            .number("neededCapacity", standing.needed as f64)
            .word("unit", unit.as_str())
    })
}

fn examine(context: &Context<'_>, id: LinkId) -> Option<Standing> {
    let link = &context.status.links[id];
    let target = &context.status.operators[context.network.links[id].target];
    let (wait, maximum) = (link.queue_wait.as_ref()?.p50_seconds?, link.maximum?);
    let (rate, channels) = (sent_credit(link), link.channels.max(1));
    // By Little's law, the rate times the wait is what a message finds in the queue.
    let stands = rate * wait >= STANDS * maximum as f64
        && link.utilization? >= STANDS
        && link.starved? < SOME;
    if !stands || wait < LEAST_WAIT_SECONDS || link.has_delay {
        return None;
    }
    let time = target.record_time.as_ref()?;
    let pause = time.longest_seconds.or(time.mean_seconds)? + WAKE_SECONDS;
    let message = ratio(rate, positive(link.messages_per_second));
    let receivers = f64::from(target.workers.div_ceil(channels));
    let needed = (rate / f64::from(channels) * pause).max(2.0 * receivers * message);
    let capacity = maximum / u64::from(channels);
    let needed = (needed.ceil() as u64).checked_next_power_of_two()?;
    (needed as f64 <= SHRINKS_TO * capacity as f64).then_some(Standing {
        link: id,
        wait,
        capacity,
        needed,
    })
}
