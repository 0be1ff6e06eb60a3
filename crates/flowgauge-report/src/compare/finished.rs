//! How much of what an operator has handled has also passed every queue behind it.
//!
//! A source in front of a deep queue is far ahead of the run. If `score` has taken 200 of the 1,200
//! records that `read` has made, a sixth of the work of `read` is finished.

use std::collections::HashMap;

use flowgauge_status::{LinkStatus, OperatorStatus, Status, Unit};

/// What has been sent to one operator, over all of its links.
#[derive(Clone, Copy, Default)]
struct Sent {
    records: f64,
    messages: f64,
    has_uncounted: bool,
}

/// Where the records of one run have got to.
pub(super) struct Progress<'a> {
    sent_to: HashMap<&'a str, Sent>,
    shares: HashMap<&'a str, f64>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(status: &'a Status) -> Self {
        let mut sent_to: HashMap<&str, Sent> = HashMap::new();
        for link in &status.links {
            let sent = sent_to.entry(&link.target).or_default();
            sent.records += link.records.unwrap_or(0) as f64;
            sent.messages += link.messages.unwrap_or(0) as f64;
            sent.has_uncounted |= link.records.is_none();
        }
        let untaken: HashMap<&str, f64> = (status.operators.iter())
            .filter_map(|row| {
                let sent = sent_to.get(&*row.id).filter(|sent| !sent.has_uncounted)?;
                Some((&*row.id, (sent.records - row.records_in? as f64).max(0.0)))
            })
            .collect();
        let mut outputs: HashMap<&str, Vec<(&str, f64)>> = HashMap::new();
        for link in &status.links {
            let taken = taken_share(link, untaken.get(&*link.target).copied());
            (outputs.entry(&link.source).or_default()).push((&link.target, taken));
        }
        let (fed, sources): (Vec<&str>, Vec<&str>) = (status.operators.iter())
            .map(|row| &*row.id)
            .partition(|id| sent_to.contains_key(id));
        let shares = finished_shares(sources.into_iter().chain(fed), &outputs);
        Self { sent_to, shares }
    }

    pub(super) fn is_source(&self, operator: &OperatorStatus) -> bool {
        !self.sent_to.contains_key(&*operator.id)
    }

    /// How many of the `records` that an operator has handled are finished.
    pub(super) fn finished(&self, operator: &OperatorStatus, records: u64) -> u64 {
        match self.shares.get(&*operator.id) {
            Some(&share) if share < 1.0 => (records as f64 * share).round() as u64,
            _ => records,
        }
    }

    /// How many records an operator may have taken and still be working on: a message per worker.
    pub(super) fn in_hand(&self, operator: &OperatorStatus) -> f64 {
        let sent = self.sent_to.get(&*operator.id);
        let batch = sent.map_or(1.0, |sent| sent.records / sent.messages.max(1.0));
        f64::from(operator.workers) * batch.max(1.0)
    }
}

/// The share of what was sent on `link` that its target has taken. `untaken` is what the target's
/// own count lacks, over all of its links.
fn taken_share(link: &LinkStatus, untaken: Option<f64>) -> f64 {
    let Some(records) = link.records.or(link.messages).filter(|&sent| sent > 0) else {
        return 1.0;
    };
    let sent_credit = match link.unit {
        Some(Unit::Records) => link.records,
        Some(Unit::Bytes) => link.bytes,
        Some(_) => link.messages,
        None => None,
    };
    let by_credit = link.queued.zip(sent_credit).map(|(queued, sent)| {
        let others = link.in_flight.unwrap_or(0) as f64 + link.discarded.unwrap_or(0) as f64;
        (queued as f64 + others) / sent.max(1) as f64 * records as f64
    });
    // Either may overstate: credit comes back late, and an engine may count at its ports.
    match by_credit.into_iter().chain(untaken).reduce(f64::min) {
        // A single record, such as a total or a signal to stop, says nothing about the others.
        Some(waiting) if waiting > 1.5 => (1.0 - waiting / records as f64).max(0.0),
        _ => 1.0,
    }
}

/// For each operator, the least product of the taken shares along a path that starts there. A link
/// that closes a loop ends its path.
fn finished_shares<'a>(
    operators: impl Iterator<Item = &'a str>,
    outputs: &HashMap<&'a str, Vec<(&'a str, f64)>>,
) -> HashMap<&'a str, f64> {
    let mut shares: HashMap<&str, f64> = HashMap::new();
    // An explicit stack, since a chain may be longer than the thread's stack is deep.
    let mut stack = Vec::new();
    for first in operators {
        stack.push((first, false));
        while let Some((id, has_targets_done)) = stack.pop() {
            let links = outputs.get(id).into_iter().flatten();
            if has_targets_done {
                let paths = links.map(|(target, taken)| taken * shares.get(target).unwrap_or(&1.0));
                let least = paths.fold(1.0, f64::min);
                shares.insert(id, least);
            } else if !shares.contains_key(id) {
                shares.insert(id, 1.0);
                stack.push((id, true));
                stack.extend(links.map(|&(target, _)| (target, false)));
            }
        }
    }
    shares
}
