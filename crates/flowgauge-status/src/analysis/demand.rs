//! How much of its time each operator needs for the present flow.
//!
//! Whatever has no time to spare limits the flow, and the time to spare elsewhere says how far the
//! flow could rise. So the verdict and the forecast both start here, from a status alone.

use typed_index_collections::ti_vec;

use crate::{
    analysis::{cores::Cores, network::Network},
    model::{
        ByOperator, LinkId, LinkStatus, OVERLOADED, OperatorId, OperatorStatus, State, Status, Unit,
    },
    settings::KEPT_SHARE,
};

/// The load from which a worker or a thread has no time to spare. Waking and handing over take the rest.
pub(crate) const SATURATED: f64 = 0.85;
/// A source that waits for the outside world for less than this share has input ready at all times.
pub(crate) const WAITS_OUTSIDE: f64 = 0.05;
/// A queue grows only if it keeps [`KEPT_SHARE`] of what is sent, and at least this many messages.
const KEPT_MESSAGES: f64 = 3.0;
/// The runnable share from which an operator is short of threads and not merely being woken.
const SHORT_OF_THREADS: f64 = 0.25;
/// Any thread can be runnable for this long when it starts.
const STARTING_SECONDS: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    /// The share of the window that its busiest worker needed.
    pub(crate) peak: f64,
    /// The same, as the mean over its workers.
    pub(crate) mean: f64,
    /// The part of `mean` spent on waits that have no probe. They count only while it is `pressed`.
    pub(crate) unseen: f64,
    /// What the sources offer it over what it takes. Above 1 where a backlog grows at it or before it.
    pub(crate) offered: f64,
    /// Whether others are blocked on it, or a backlog grows at it.
    pub(crate) pressed: bool,
    /// The share of its time spent waiting for the outside world.
    pub(crate) outside: f64,
    /// Whether its workers would stand in for the busiest, so that an uneven load limits nothing.
    pub(crate) has_reserves: bool,
}

/// The operators that take turns on the same threads.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    /// The share of the window that its busiest thread needed.
    pub(crate) load: f64,
    /// The sum and the largest of its operators' [`Demand::peak`].
    pub(crate) total: f64,
    pub(crate) largest: f64,
}

#[derive(Debug)]
pub(crate) struct Demands {
    pub(crate) operators: ByOperator<Demand>,
    /// By the number of the group.
    groups: Vec<Group>,
    pub(crate) cores: Option<Cores>,
}

impl Demands {
    pub(crate) fn new(status: &Status, network: &Network) -> Self {
        let mut operators = ti_vec![Demand::default(); status.operators.len()];
        for &position in network.parts.iter().flatten() {
            operators[position] = demand(status, network, position, &operators);
        }
        let mut groups = Vec::new();
        for (operator, demand) in status.operators.iter().zip(&operators) {
            // A report may have been edited, so a group's number may not size a list unchecked.
            let Some(number) = operator.thread_group.map(|number| number as usize) else {
                continue;
            };
            if number < operators.len() {
                groups.resize(groups.len().max(number + 1), Group::default());
                let group = &mut groups[number];
                group.load = (group.load.max(unit(operator.thread_load)) + demand.unseen).min(1.0);
                group.total += demand.peak;
                group.largest = group.largest.max(demand.peak);
            }
        }
        Self {
            operators,
            groups,
            cores: Cores::of(status),
        }
    }

    pub(crate) fn no_core_is_free(&self) -> bool {
        self.cores.is_some_and(|cores| cores.are_taken)
    }

    pub(crate) fn group_of(&self, operator: &OperatorStatus) -> Option<(usize, Group)> {
        let number = operator.thread_group? as usize;
        Some((number, *self.groups.get(number)?))
    }
}

/// `earlier` is filled in for every operator that feeds this one.
fn demand(
    status: &Status,
    network: &Network,
    position: OperatorId,
    earlier: &ByOperator<Demand>,
) -> Demand {
    let operator = &status.operators[position];
    let presses = |links: &[LinkId]| {
        links
            .iter()
            .any(|&link| is_pressing(status, &status.links[link]))
    };
    let pressed = presses(&network.inputs[position]);
    let is_source = network.inputs[position].is_empty();
    let offered = offered(status, network, position, earlier);
    if operator.workers == 0 {
        // With no worker to watch, only its links speak for it.
        let passes_it_on = presses(&network.outputs[position]);
        let load = f64::from(pressed && !passes_it_on);
        let outside = f64::from(is_source && !passes_it_on);
        return Demand {
            peak: load,
            mean: load,
            unseen: 0.0,
            offered,
            pressed,
            outside,
            has_reserves: false,
        };
    }
    let presence = presence(operator);
    // A sink that is blocked waits for a consumer that has no probe.
    let blocked_unseen = if network.outputs[position].is_empty() {
        unit(operator.blocked)
    } else {
        0.0
    };
    let unseen = if pressed {
        (unit(operator.awaiting) + blocked_unseen) * presence
    } else {
        0.0
    };
    let mean = (unit(operator.busy) * presence + unseen).min(1.0);
    let peak = operator.load.or(operator.busiest_worker).or(operator.busy);
    // A consumer that favours one worker of a source keeps it busy. While the others have records
    // ready and the consumer never waits for any, it would do as well with theirs.
    let is_never_waited_for = |&link: &LinkId| {
        let starved = status.links[link].starved;
        starved.is_some_and(|starved| starved < OVERLOADED)
    };
    let has_reserves = is_source
        && operator.workers > 1
        && unit(operator.blocked) > OVERLOADED
        && network.outputs[position]
            .iter()
            .any(|link| status.links[*link].overloaded && is_never_waited_for(link));
    let peak = if has_reserves { mean } else { unit(peak) };
    Demand {
        peak: (peak + unseen).clamp(mean, 1.0),
        has_reserves,
        mean,
        unseen,
        offered,
        pressed,
        outside: match is_source {
            true => unit(operator.starved) + unit(operator.awaiting),
            false => unit(operator.starved_outside),
        },
    }
}

fn offered(
    status: &Status,
    network: &Network,
    position: OperatorId,
    earlier: &ByOperator<Demand>,
) -> f64 {
    let (mut offered, mut taken) = (0.0, 0.0);
    for link in network.feeds(position) {
        let row = &status.links[link];
        let sent = flow_of(row);
        // A link that is full has stopped growing: its sender is held to the receiver's pace.
        let kept = if row.overloaded {
            0.0
        } else {
            kept_share(status, row).min(0.99)
        };
        offered += sent * earlier[network.links[link].source].offered;
        taken += sent * (1.0 - kept);
    }
    if taken > 0.0 && offered.is_finite() {
        (offered / taken).min(1e6)
    } else {
        1.0
    }
}

/// A share that may be unknown or, in an edited report, out of range.
pub(crate) fn unit(share: Option<f64>) -> f64 {
    share
        .filter(|share| *share > 0.0)
        .map_or(0.0, |share| share.min(1.0))
}

/// The share of the window for which its workers lived.
pub(crate) fn presence(operator: &OperatorStatus) -> f64 {
    operator.mean_workers.map_or(1.0, |mean| {
        unit(Some(mean / f64::from(operator.workers.max(1))))
    })
}

/// What a link carries per second: records, or else messages.
pub(crate) fn flow_of(link: &LinkStatus) -> f64 {
    link.records_per_second
        .or(link.messages_per_second)
        .map_or(0.0, |rate| rate.max(0.0))
}

/// The share of what was sent in the window that stayed in the queue, or 0 if the queue only wanders.
pub(crate) fn kept_share(status: &Status, link: &LinkStatus) -> f64 {
    let Some(growth) = link
        .backlog_growth_per_second
        .filter(|&growth| growth > 0.0)
    else {
        return 0.0;
    };
    let sent = match link.unit {
        Some(Unit::Bytes) => link.bytes_per_second,
        Some(Unit::Records) => link.records_per_second,
        _ => link.messages_per_second,
    };
    let kept = unit(sent.filter(|&sent| sent > 0.0).map(|sent| growth / sent));
    let messages = kept
        * link.messages_per_second.unwrap_or_default()
        * status.run.window_seconds.unwrap_or_default();
    if kept >= KEPT_SHARE && messages >= KEPT_MESSAGES {
        kept
    } else {
        0.0
    }
}

fn is_pressing(status: &Status, link: &LinkStatus) -> bool {
    // A sender that is not watched may be giving up on a full queue instead of waiting.
    let looks_full = link.blocked.is_none() && unit(link.peak_utilization) >= 0.9;
    link.overloaded
        || unit(link.blocked) > OVERLOADED
        || looks_full
        || kept_share(status, link) > 0.0
}

/// The busiest worker's load over the mean of the others. 1 for a single worker.
pub(crate) fn skew(peak: f64, mean: f64, workers: u32) -> f64 {
    if workers < 2 || peak <= 0.0 {
        return 1.0;
    }
    peak / others(peak, mean, workers).max(peak * 1e-3)
}

/// The mean load of all workers but the busiest.
pub(crate) fn others(peak: f64, mean: f64, workers: u32) -> f64 {
    let workers = f64::from(workers.max(2));
    ((mean * workers - peak) / (workers - 1.0)).clamp(0.0, peak)
}

/// Whether an operator's workers take from one queue, so that whichever is free takes the next record.
pub(crate) fn shares_its_queues(status: &Status, network: &Network, position: OperatorId) -> bool {
    let mut channels = network.inputs[position]
        .iter()
        .map(|&link| status.links[link].channels)
        .peekable();
    channels.peek().is_some() && channels.all(|channels| channels == 1)
}

/// The input links that an operator reads in step, as a zip or a merge join does. It shows in the
/// waits: the operator waits for one of them at a time, and meanwhile leaves the others waiting.
pub(crate) fn inputs_in_step(
    status: &Status,
    network: &Network,
    position: OperatorId,
) -> Vec<LinkId> {
    if network.inputs[position].len() < 2 {
        return Vec::new();
    }
    let starved = |link: LinkId| unit(status.links[link].starved);
    let mut links: Vec<_> = network
        .feeds(position)
        .filter(|&link| flow_of(&status.links[link]) > 0.0)
        .filter(|&link| starved(link) > 0.0 || status.links[link].overloaded)
        .collect();
    // A wait that any of several links would end counts for each of them.
    let waits: f64 = links.iter().map(|&link| starved(link)).sum();
    if links.len() < 2 || waits == 0.0 || waits > 1.1 * unit(status.operators[position].starved) {
        links.clear();
    }
    links
}

/// Whether it waits for a thread of a pool that has no probe, as a task on a full runtime does.
pub(crate) fn is_short_of_threads(status: &Status, operator: &OperatorStatus) -> bool {
    let runnable = unit(operator.runnable);
    operator.thread_group.is_none()
        && runnable >= SHORT_OF_THREADS
        && runnable * status.run.elapsed_seconds >= STARTING_SECONDS
}

/// Whether it has been on one piece of work for far longer than the others took, so that its busy
/// share says nothing of its speed.
pub(crate) fn is_overdue(operator: &OperatorStatus) -> bool {
    let quiet = operator.quiet_seconds.unwrap_or_default();
    let records = operator
        .records_in
        .max(operator.records_out)
        .unwrap_or_default();
    let earlier = operator.busy_seconds.unwrap_or_default() - quiet;
    operator.state != State::Completed && quiet >= 0.5 && quiet * records as f64 >= 5.0 * earlier
}
