//! Where a record's time goes: the slowest path from a source to a sink, and its sentence.

use typed_index_collections::ti_vec;

use super::{
    figures::{flow_of, mean_workers, positive, ratio, share_waiting_for, unit},
    network::Network,
};
use crate::model::{
    ByOperator, Leg, LegKind, LinkId, LinkStatus, OperatorId, OperatorStatus, SlowestPath, Status,
};
use crate::words::duration;

/// The most legs that a path lists.
const MOST_LEGS: usize = 32;
/// A process times no more channels than this, so in a graph of more links the slowest path is unknown.
const MOST_LINKS: usize = 1024;
/// The share of its batches from which an operator batches by a timer. A record may come just as the timer
/// is due, and its batch then looks as if that record had filled it.
pub(super) const BY_TIMER: f64 = 0.85;
/// Stamps and legs cover slightly different records, so their times agree only to within this ratio.
const AGREE: f64 = 1.25;

/// A mean time per record of this many medians comes from batches, and not from the records.
const BATCHED: f64 = 20.0;

/// The moments at which operators last moved are known only to a sample, so a shorter lag says nothing.
const HELD_SECONDS: f64 = 0.5;

/// A leg, with positions for names.
#[derive(Clone, Copy)]
struct Step {
    kind: LegKind,
    operator: OperatorId,
    link: Option<LinkId>,
    /// `None` if it was not timed.
    seconds: Option<f64>,
}

/// The slowest way to the end of an operator's work.
#[derive(Clone, Copy)]
struct Arrival {
    seconds: f64,
    /// The operator before, and the link from it. Tasks that another operator starts have no link.
    from: Option<(OperatorId, Option<LinkId>)>,
}

/// The slowest path and its last operator. `None` if nothing was timed, or if messages pass a link
/// nearby whose waits are unknown, and may be the longest of all.
pub(super) fn slowest_path(
    status: &Status,
    network: &Network,
) -> Option<(SlowestPath, OperatorId)> {
    let is_timed = status.links.iter().any(|link| link.queue_wait.is_some())
        || status.operators.iter().any(|row| row.record_time.is_some());
    if !is_timed || status.links.len() > MOST_LINKS {
        return None;
    }
    let paths = Paths { status, network };
    let (arrivals, last) = paths.arrivals()?;
    let is_unknown = |(id, link): (LinkId, &LinkStatus)| {
        let is_near = network.part_of[network.links[id].target] == network.part_of[last];
        is_near && link.queue_wait.is_none() && link.messages_per_second != Some(0.0)
    };
    if status.links_by_id().any(is_unknown) {
        return None;
    }
    let (mut steps, mut next) = (Vec::new(), Some(last));
    while let Some(operator) = next {
        let from = arrivals[operator].from;
        steps.extend(
            paths
                .within(operator, from.is_some())
                .into_iter()
                .flatten()
                .rev(),
        );
        let link = from.and_then(|(_, link)| link);
        steps.extend(link.into_iter().flat_map(|link| paths.across(link)).rev());
        next = from.map(|(before, _)| before);
    }
    steps.reverse();
    // The last record took as long as the end of the path went on after its start, as behind a sort.
    let quiet = |step: &Step| positive(status.operators[step.operator].quiet_seconds);
    let lag =
        (steps.first().zip(steps.last())).map_or(0.0, |(first, last)| quiet(first) - quiet(last));
    let has_source_ended =
        (steps.first()).is_some_and(|first| status.operators[first.operator].state.has_ended());
    let complete = steps.iter().all(|step| step.seconds.is_some())
        && !(steps.iter()).any(|step| takes_in_batches(&status.operators[step.operator]))
        && !(has_source_ended && lag > HELD_SECONDS + 3.0 * arrivals[last].seconds);
    let mut links = steps.iter().filter_map(|step| step.link);
    let is_loop = !network.outputs[last].is_empty();
    let record = match links.find(|&link| is_side_branch(status, network, link, is_loop)) {
        Some(link) => {
            let target = &status.operators[network.links[link].target];
            format!("A record that passes {}", target.called())
        }
        None => "A record".to_owned(),
    };
    steps.retain(|step| step.seconds > Some(0.0));
    let by_length =
        |one: &Step, other: &Step| positive(one.seconds).total_cmp(&positive(other.seconds));
    let longest = steps.iter().copied().max_by(by_length)?;
    if steps.len() > MOST_LEGS {
        let mut numbered = Vec::from_iter(steps.into_iter().enumerate());
        numbered.select_nth_unstable_by(MOST_LEGS, |one, other| by_length(&other.1, &one.1));
        numbered[..MOST_LEGS].sort_unstable_by_key(|(number, _)| *number);
        steps = Vec::from_iter(numbered[..MOST_LEGS].iter().map(|(_, step)| *step));
    }
    let leg = |step: &Step| Leg {
        kind: step.kind,
        operator: status.operators[step.operator].id.clone(),
        link: step.link.map(|link| status.links[link].to_ref()),
        seconds: positive(step.seconds),
    };
    let path = SlowestPath {
        estimated_seconds: arrivals[last].seconds,
        complete,
        legs: steps.iter().map(leg).collect(),
        text: sentence(status, &record, arrivals[last].seconds, complete, longest),
    };
    Some((path, last))
}

/// Whether an operator takes many records at once, and then works on them all. Only the last one's time then
/// has that work in it.
fn takes_in_batches(operator: &OperatorStatus) -> bool {
    let time = operator.record_time.as_ref();
    let both = time.and_then(|time| time.p50_seconds.zip(time.mean_seconds));
    operator.timer_batches.is_none()
        && both.is_some_and(|(median, mean)| mean > BATCHED * median && mean > 1e-4)
}

/// Whether a link carries far fewer records than another link from the same operator. On a way that leads
/// back, as for retries, it is enough that the operator takes far more.
fn is_side_branch(status: &Status, network: &Network, link: LinkId, is_loop: bool) -> bool {
    let source = network.links[link].source;
    let taken = positive(
        status.operators[source]
            .records_in_per_second
            .filter(|_| is_loop),
    );
    let siblings = network.outputs[source]
        .iter()
        .map(|&other| flow_of(&status.links[other]));
    flow_of(&status.links[link]) < siblings.fold(taken, f64::max) / 2.0
}

struct Paths<'a> {
    status: &'a Status,
    network: &'a Network,
}

impl Paths<'_> {
    /// The slowest way to each operator, and the operator for which that is longest.
    fn arrivals(&self) -> Option<(ByOperator<Arrival>, OperatorId)> {
        let start = Arrival {
            seconds: 0.0,
            from: None,
        };
        let mut arrivals: ByOperator<_> = ti_vec![start; self.status.operators.len()];
        let mut slowest: Option<OperatorId> = None;
        for &operator in self.network.parts.iter().flatten() {
            // No record has lately taken a link on which nothing was timed.
            let used = |&link: &LinkId| self.status.links[link].queue_wait.is_some();
            let by_link = self.network.feeds(operator).filter(used).map(|link| {
                let source = self.network.links[link].source;
                Arrival {
                    seconds: arrivals[source].seconds + total(self.across(link)),
                    from: Some((source, Some(link))),
                }
            });
            let by_start = self.network.feeder(operator).map(|feeder| Arrival {
                seconds: arrivals[feeder].seconds,
                from: Some((feeder, None)),
            });
            let longest = (by_link.chain(by_start))
                .max_by(|one, other| one.seconds.total_cmp(&other.seconds));
            let mut arrival = longest.unwrap_or(start);
            arrival.seconds += total(
                self.within(operator, longest.is_some())
                    .into_iter()
                    .flatten(),
            );
            arrivals[operator] = arrival;
            if slowest.is_none_or(|slowest| arrival.seconds >= arrivals[slowest].seconds) {
                slowest = Some(operator);
            }
        }
        Some((arrivals, slowest?))
    }

    /// The wait for room on a link, and then the wait in its queue.
    fn across(&self, id: LinkId) -> [Step; 2] {
        let (link, ends) = (&self.status.links[id], self.network.links[id]);
        let waiting = unit(link.blocked) * mean_workers(&self.status.operators[ends.source]);
        [
            Step {
                kind: LegKind::Blocked,
                operator: ends.source,
                link: Some(id),
                // A task per request has its waits for room in its own time.
                seconds: Some(match self.status.operators[ends.source].short_lived {
                    true => 0.0,
                    false => ratio(waiting, positive(link.messages_per_second)),
                }),
            },
            Step {
                kind: LegKind::Queue,
                operator: ends.target,
                link: Some(id),
                seconds: link.queue_wait.as_ref().and_then(|wait| wait.mean_seconds),
            },
        ]
    }

    /// A record's time in an operator. A source has none outside its slots, since its work comes before the
    /// record's making.
    fn within(&self, operator: OperatorId, is_fed: bool) -> [Option<Step>; 2] {
        let row = &self.status.operators[operator];
        let step = |kind, seconds| Step {
            kind,
            operator,
            link: None,
            seconds,
        };
        // A wait for an answer from further down is in the legs that follow.
        let successors = self
            .network
            .successors(operator)
            .take(row.waits_for.len() * MOST_LEGS);
        let answers = successors.map(|next| share_waiting_for(row, &self.status.operators[next]));
        let at_work = unit(row.busy) + unit(row.awaiting) + unit(row.runnable);
        // Workers that share a receiver wait at its lock for their next record, while one of them is starved.
        let is_idle = unit(row.starved) * mean_workers(row) >= 0.5;
        let for_next = share_waiting_for(row, row) * f64::from(is_idle);
        let own_share = 1.0 - ratio(answers.fold(0.0, f64::max) + for_next, at_work).min(1.0);
        // What a helper does between two records is not seen.
        let own = row.record_time.as_ref().filter(|_| row.helpers == 0);
        let own = own.and_then(|time| time.mean_seconds);
        // Records are taken to come evenly, so the mean one is held half as long as the first.
        let batches = (row.timer_batches.as_ref()).filter(|batches| batches.share >= BY_TIMER);
        let held = batches.map(|batches| batches.share * batches.held_seconds / 2.0);
        [
            (is_fed || own.is_some() || row.slots.is_some())
                .then(|| step(LegKind::Operator, own.map(|own| own * own_share))),
            held.map(|held| step(LegKind::Batch, Some(held))),
        ]
    }
}

fn total(steps: impl IntoIterator<Item = Step>) -> f64 {
    steps.into_iter().map(|step| positive(step.seconds)).sum()
}

/// `record` is what to call a record on the path.
fn sentence(status: &Status, record: &str, estimate: f64, complete: bool, longest: Step) -> String {
    let (takes, is) = match status.run.state.has_ended() {
        true => ("took", "was"),
        false => ("takes", "is"),
    };
    let (name, part) = (
        status.operators[longest.operator].called(),
        positive(longest.seconds),
    );
    let place = match longest.kind {
        LegKind::Queue => format!("in the queue before {name}"),
        LegKind::Blocked => format!("in {name}, waiting for room"),
        LegKind::Batch => format!("in {name}, waiting for its batch's timer"),
        _ => format!("in {name}"),
    };
    let of_which = |whole: f64, part: f64, place: &str| {
        let (whole_text, part_text) = (duration(whole), duration(part.min(whole)));
        match whole_text == part_text {
            true => format!(", nearly all of which {is} spent {place}."),
            false => format!(", of which {part_text} {is} spent {place}."),
        }
    };
    let or_more = if complete { "" } else { " or more" };
    let estimated = format!(
        "{takes} an estimated {}{or_more}{}",
        duration(estimate),
        of_which(estimate, part, &place)
    );
    let Some(measured) = status.run.latency.and_then(|latency| latency.mean_seconds) else {
        return format!("{record} {estimated}");
    };
    let (whole, unseen) = (duration(measured), measured - estimate);
    if part > measured * AGREE {
        // Few stamped records take this path, or those on it have yet to arrive.
        format!("A record {takes} {whole}. On the slowest path it {estimated}")
    } else if unseen > part {
        let place = "outside the queues and steps that are timed";
        format!(
            "A record {takes} {whole}{}",
            of_which(measured, unseen, place)
        )
    } else {
        format!(
            "A record {takes} {whole}{}",
            of_which(measured, part, &place)
        )
    }
}
