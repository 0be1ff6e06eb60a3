//! Checks that the wrapped calls of a link add up.
//!
//! A link's backlog is its sends less its receives, and its queue waits pair them in order. Both are wrong if
//! only some calls are wrapped, as when a wrapped `recv` is followed by a bare `try_iter`. That shows at the
//! moments when the true backlog is known: it is 0 while the receivers wait, and the capacity while the senders
//! do. If sends less receives keeps rising from one such moment to the next, receives are missing.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use flowgauge_probe::Side;
use flowgauge_proto::{Activity, ChannelSample, Sample, State, WorkerSample};

use super::channels::ChannelScanner;
use super::workers::WorkerScanner;
use super::{Scan, warn};
use crate::sampler::{OperatorCore, RunCore};

/// A blocking call reads as a wait until it returns. Where calls follow each other faster than this on average,
/// a thread that is found in one, or loses its core in one, may not be waiting.
const SHORTEST_GAP_NANOS: u64 = 20_000;
/// Fewer missing calls than this may be under way, or in another channel behind the same link.
const LEAST_MISSING: u64 = 32;
/// How many scans must find a receiver that waits beside a backlog.
const LEAST_OVERTAKEN: u32 = 3;

#[derive(Default)]
pub(super) struct WrappedScanner {
    /// The wrapped channels of which both ends have been seen, by position.
    channels: BTreeMap<u32, Account>,
}

#[derive(Default)]
struct Account {
    /// By [`Side`]: the calls and the time waited as of the last scan.
    before: [(u64, u64); 2],
    /// By row: for how long each receiving worker had waited for input, if there was a backlog at the last scan.
    starved: HashMap<u32, u64>,
    when_full: Drift,
    when_empty: Drift,
    /// The scans since the queue was last empty at which a receiver waited all the same.
    overtaken: u32,
    /// By how many the takes exceeded the sends at the last scan, and in how many scans in a row that has risen.
    unsent: (u64, u32),
    /// The live senders at the last scan with a backlog.
    senders: usize,
    /// The end of which calls are missing, until they add up again.
    incomplete: Option<Side>,
}

/// Sends less receives, at moments when the true backlog was the same.
#[derive(Default)]
struct Drift {
    /// That difference when it began to rise, and at the last such moment. The latter comes with the sends.
    first: u64,
    last: Option<(u64, u64)>,
    rises: u32,
}

impl Drift {
    /// Takes another such moment, and returns whether receives are missing.
    fn note(&mut self, backlog: u64, sent: u64) -> bool {
        match self.last.replace((backlog, sent)) {
            Some(last) if last == (backlog, sent) => {}
            Some((earlier, sent_then)) if backlog > earlier + (sent - sent_then) / 20 => {
                self.rises += 1;
            }
            _ => (self.first, self.rises) = (backlog, 0),
        }
        self.rises >= 2 && backlog >= self.first + LEAST_MISSING
    }
}

/// More time than calls that do not wait can take between two scans.
fn a_while(scan: Scan<'_>) -> u64 {
    scan.since_last / 10
}

/// Those of `rows` whose workers live.
fn live<'a>(
    rows: &'a [u32],
    sample: &'a Sample,
) -> impl Iterator<Item = (u32, &'a WorkerSample)> + Clone {
    let rows = rows.iter().map(|&row| (row, &sample.workers[row as usize]));
    rows.filter(|(_, row)| row.state() == State::Running && !row.helper)
}

impl Account {
    /// Whether one end is in a true wait now, and has waited for a while since the last scan.
    fn is_waiting(&mut self, side: Side, row: &ChannelSample, scan: Scan<'_>) -> bool {
        let (waiters, now) = match side {
            Side::Sender => (row.blocked_senders, (row.sent_messages, row.blocked_nanos)),
            Side::Receiver => (
                row.starved_receivers,
                (row.taken_messages, row.starved_nanos),
            ),
        };
        let before = std::mem::replace(&mut self.before[side as usize], now);
        let calls = now.0.saturating_sub(before.0);
        waiters > 0
            && now.1.saturating_sub(before.1) >= a_while(scan)
            && (1..=scan.since_last / SHORTEST_GAP_NANOS).contains(&calls)
    }

    /// Takes a scan. `unsent` is by how many the takes exceed the sends.
    fn update(
        &mut self,
        row: &ChannelSample,
        unsent: u64,
        workers: [&[u32]; 2],
        sample: &Sample,
        scan: Scan<'_>,
    ) {
        // A message can be taken before its send returns, but such sends do not keep growing in number.
        let has_risen = unsent > std::mem::replace(&mut self.unsent.0, unsent);
        self.unsent.1 = if has_risen { self.unsent.1 + 1 } else { 0 };
        if self.incomplete.is_some() {
            if unsent.max(backlog(row)) < LEAST_MISSING / 2 {
                *self = Self::default();
            }
        } else if self.unsent.1 >= 3 && unsent >= LEAST_MISSING {
            self.incomplete = Some(Side::Sender);
        } else if self.lacks_receives(row, workers, sample, scan) {
            self.incomplete = Some(Side::Receiver);
        }
    }

    /// `senders` and `receivers` are the rows of the workers at the link's ends.
    fn lacks_receives(
        &mut self,
        row: &ChannelSample,
        [senders, receivers]: [&[u32]; 2],
        sample: &Sample,
        scan: Scan<'_>,
    ) -> bool {
        let (sent, backlog) = (row.sent_messages, backlog(row));
        let sender_waits = self.is_waiting(Side::Sender, row, scan);
        let receiver_waits = self.is_waiting(Side::Receiver, row, scan);
        if (self.when_empty.last).is_some_and(|(least, _)| backlog < least) {
            self.when_empty = Drift::default();
        }
        let starved_before = std::mem::take(&mut self.starved);
        if backlog <= row.starved_receivers.into() {
            self.overtaken = 0;
            return false;
        }
        let (senders, receivers) = (live(senders, sample), live(receivers, sample));
        // A task that has been woken is no longer starved, although its call has not returned.
        let receiver_waits = receiver_waits
            && (receivers.clone()).any(|(_, worker)| worker.activity() == Activity::StarvedNamed);
        self.overtaken += u32::from(receiver_waits);
        let starved = |worker: &WorkerSample| worker.times.unwrap_or_default().starved_named_nanos;
        self.starved = receivers.map(|(row, it)| (row, starved(it))).collect();
        // If one of them never waits, the backlog may be in a channel of its own.
        let has_waited = |(row, &now): (&u32, &u64)| {
            (starved_before.get(row)).is_some_and(|&before| now >= before + a_while(scan))
        };
        let is_empty =
            receiver_waits && (self.starved.len() == 1 || self.starved.iter().all(has_waited));
        // Each sender may have a channel of its own, so a new one may bring more capacity.
        let count = senders.clone().count();
        if std::mem::replace(&mut self.senders, count) != count {
            self.when_full = Drift::default();
        }
        let mut blocked = senders.map(|(_, worker)| worker.activity() == Activity::Blocked);
        let is_full = sender_waits && blocked.next() == Some(true) && blocked.all(|is| is);
        is_full && self.when_full.note(backlog, sent)
            || is_empty && self.when_empty.note(backlog, sent)
    }
}

impl WrappedScanner {
    /// The first wrapped call has been made at one end of a channel.
    pub(super) fn add_end(&mut self, position: u32, side: Side, row: &mut ChannelSample) {
        match side {
            Side::Sender => row.sender_seen = true,
            Side::Receiver => row.receiver_seen = true,
        }
        if row.sender_seen && row.receiver_seen {
            self.channels.entry(position).or_default();
        }
    }

    /// Marks an end of which calls are missing as not seen. Returns the links whose messages have been found
    /// to overtake each other, as they do with several channels behind one link.
    ///
    /// The rows of workers and channels must be up to date.
    pub(super) fn scan(
        &mut self,
        run: &RunCore,
        scan: Scan<'_>,
        (operators, workers, channels): (&[Arc<OperatorCore>], &WorkerScanner, &ChannelScanner),
        sample: &mut Sample,
    ) -> Vec<u32> {
        let mut unordered = Vec::new();
        for awake in scan.dormant.channels.gaps(sample.channels.len()) {
            for (&position, account) in
                (self.channels).range_mut(awake.start as u32..awake.end as u32)
            {
                let Some(cell) = run.channels.get(position) else {
                    continue;
                };
                let (row, link) = (
                    &sample.channels[position as usize],
                    channels.link_of(position),
                );
                let ends = channels.ends_of(link);
                // The row's sends are never fewer than its takes.
                let unsent = (row.taken_messages).saturating_sub(cell.messages(Side::Sender));
                let before = account.incomplete;
                account.update(row, unsent, ends.map(|end| workers.of(end)), sample, scan);
                unordered.extend((account.overtaken == LEAST_OVERTAKEN).then_some(link));
                if account.incomplete != before {
                    let ids = ends.map(|end| &*operators[end as usize].id);
                    let outdated = before.map(|side| warning(side, ids));
                    (sample.warnings).retain(|given| Some(given) != outdated.as_ref());
                    if let Some(side) = account.incomplete {
                        warn(run, sample, warning(side, ids));
                    }
                    let row = &mut sample.channels[position as usize];
                    row.sender_seen = account.incomplete != Some(Side::Sender);
                    row.receiver_seen = account.incomplete != Some(Side::Receiver);
                    row.queued = if row.receiver_seen { backlog(row) } else { 0 };
                }
            }
        }
        unordered
    }
}

fn backlog(row: &ChannelSample) -> u64 {
    row.sent_messages.saturating_sub(row.taken_messages)
}

fn warning(incomplete: Side, [source, target]: [&str; 2]) -> String {
    let (calls, cause) = match incomplete {
        Side::Sender => (
            "sends",
            "Some sends are probably not wrapped. Put link.send(…) around each",
        ),
        Side::Receiver => (
            "receives",
            "Some receives are probably not wrapped, such as a try_recv. Put link.recv(…) around each, and no work inside it",
        ),
    };
    format!(
        "The sends and receives from {source} to {target} do not add up, so its {calls} and its backlog are shown as unknown. {cause}."
    )
}
