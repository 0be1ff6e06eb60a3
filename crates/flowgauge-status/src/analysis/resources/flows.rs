//! What the model needs of each link. A status's rows are large, so they are read only once.

use crate::{
    analysis::{
        figures::{flow_of, kept_share, positive, ratio, refused_share, sent_credit, unit},
        network::Network,
        thresholds::{BOTH_WAITED, DROPS, LOOKS_FULL, NEAR_ENOUGH, NOTICEABLE},
    },
    model::{ByLink, LinkId, LinkStatus, OperatorId, Status},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Flow {
    /// Records, or else messages, per second.
    pub(super) rate: f64,
    /// The share of them that stays in a queue that keeps growing.
    pub(super) kept: f64,
    /// The messages that senders gave up on, per message that went through. 0 if they are very few.
    pub(super) dropped: f64,
    pub(super) starved: f64,
    pub(super) is_overloaded: bool,
    /// Whether senders have more for it than its receivers take.
    pub(super) is_pressing: bool,
    /// Whether senders try again and again until there is room.
    pub(super) is_retried: bool,
    /// Whether its receivers are working off a backlog that will last them for longer than a window.
    pub(super) is_draining: bool,
    /// Whether it is wrapped only in part, so that messages could pile up unseen.
    pub(super) hides_backlog: bool,
    /// Whether both ends of a channel provably waited at once.
    pub(super) both_waited: bool,
    /// Whether its target reads it in step with other inputs.
    pub(super) is_in_step: bool,
}

pub(super) fn flows(status: &Status, network: &Network) -> ByLink<Flow> {
    let window = positive(status.run.window_seconds);
    let mut flows: ByLink<_> = status.links.iter().map(|link| flow(link, window)).collect();
    for id in network.inputs.keys() {
        if network.inputs[id].len() > 1 {
            mark_inputs_in_step(status, network, id, &mut flows);
        }
    }
    flows
}

fn flow(link: &LinkStatus, window: f64) -> Flow {
    let (refused, dropped) = (
        positive(link.refused_per_second),
        positive(link.dropped_per_second),
    );
    let is_retried = refused > 2.0 * dropped && refused_share(link) > NOTICEABLE;
    let dropped = ratio(dropped, positive(link.messages_per_second));
    let dropped = if dropped >= DROPS { dropped } else { 0.0 };
    // A queue that is full has stopped growing.
    let kept = if link.overloaded {
        0.0
    } else {
        kept_share(link).min(NEAR_ENOUGH)
    };
    let looks_full = link.blocked.is_none() && unit(link.peak_utilization) >= LOOKS_FULL;
    let shrinks = positive(link.backlog_growth_per_second.map(|growth| -growth));
    let queued = link.queued.unwrap_or_default() as f64;
    Flow {
        rate: flow_of(link),
        kept,
        dropped,
        starved: unit(link.starved),
        is_overloaded: link.overloaded,
        is_pressing: link.overloaded || looks_full || kept + dropped > 0.0,
        is_retried,
        is_draining: shrinks > 0.0 && queued > (sent_credit(link) + shrinks) * window,
        hides_backlog: link.wrapped && link.queued.is_none(),
        both_waited: unit(link.both_waited) >= BOTH_WAITED && link.maximum != Some(0),
        is_in_step: false,
    }
}

/// Marks the inputs that an operator reads in step, as a zip or a merge join does. It shows in the
/// waits: the operator waits for one of them at a time, and meanwhile leaves the others waiting.
fn mark_inputs_in_step(
    status: &Status,
    network: &Network,
    operator: OperatorId,
    flows: &mut ByLink<Flow>,
) {
    let takes_part = |flow: &Flow| flow.rate > 0.0 && (flow.starved > 0.0 || flow.is_pressing);
    let inputs = network.feeds(operator).map(|link: LinkId| &flows[link]);
    let add = |(count, waits), flow: &Flow| (count + 1, waits + flow.starved);
    let (count, waits) = inputs.filter(|flow| takes_part(flow)).fold((0, 0.0), add);
    // A wait that any of several links would end counts for each of them.
    let most = || (1.0 + NOTICEABLE) * unit(status.operators[operator].starved);
    if count < 2 || waits == 0.0 || waits > most() {
        return;
    }
    for link in network.feeds(operator) {
        let flow = &mut flows[link];
        flow.is_in_step = takes_part(flow);
        // Its queue grows because another input is slower, and through no fault of its reader.
        flow.kept = if flow.is_in_step { 0.0 } else { flow.kept };
    }
}
