//! The two ends of each channel: who reports them, and what lies between them.

use flowgauge_proto::{ChannelSample, Coverage, Link, Unit};

pub(super) const SENDER: usize = 0;
pub(super) const RECEIVER: usize = 1;

/// A link's backlog is shown if it is at least this many times its possible error.
const LEAST_BACKLOG_PER_ERROR: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presence {
    Unseen,
    Reported,
    /// Its probe could not be read this time.
    Stale,
    Silent,
}

#[derive(Debug)]
pub(super) struct Ends {
    link: u32,
    /// Whether two different processes report the two ends.
    split: bool,
    unit: Unit,
    bounded: bool,
    acknowledged: bool,
    pub(super) workers: [Option<u32>; 2],
    /// Whether an end belongs to another worker than `workers` says.
    pub(super) unnamed: bool,
    /// Whether the counts of the ends may be about different messages.
    pub(super) mismatched: bool,
    pub(super) presence: [Presence; 2],
    /// For each end, the possible error of its interpolated count: the credit that passed between
    /// the sample before and the sample after.
    count_error: [u64; 2],
    /// The row's observed time at the last join, and the part of that in which its queue was unknown.
    observed: u64,
    uncertain: u64,
}

impl Ends {
    pub(super) fn new(position: u32, link: &Link, split: bool, workers: [Option<u32>; 2]) -> Self {
        Self {
            link: position,
            split,
            unit: link.unit(),
            bounded: !link.unbounded && !link.wrapped,
            acknowledged: link.acknowledged,
            workers,
            unnamed: false,
            mismatched: false,
            presence: [Presence::Unseen; 2],
            count_error: [0; 2],
            observed: 0,
            uncertain: 0,
        }
    }

    /// Takes the unit and the kind of credit from the sender's declaration, which outranks the
    /// receiver's.
    pub(super) fn count_as(&mut self, link: &Link) {
        (self.unit, self.bounded) = (link.unit(), !link.unbounded && !link.wrapped);
        self.acknowledged = link.acknowledged;
    }

    /// Notes that one end's count moves from `counted` towards `next`. If `is_exact`, it reaches
    /// `next` and is not interpolated.
    #[inline]
    pub(super) fn note_report(
        &mut self,
        side: usize,
        counted: &ChannelSample,
        next: &ChannelSample,
        is_exact: bool,
    ) {
        self.count_error[side] = match is_exact {
            true => 0,
            false => (self.credit(next, side)).saturating_sub(self.credit(counted, side)),
        };
        self.presence[side] = if next.stale {
            Presence::Stale
        } else {
            Presence::Reported
        };
    }

    /// Reads the fields that [`note_report`](Self::hear) needs, only to bring them into the cache.
    #[inline]
    pub(super) fn touch(&self) -> u64 {
        self.count_error[RECEIVER] ^ self.unit as u64 ^ self.presence[RECEIVER] as u64
    }

    /// The credit that has passed one end.
    #[inline]
    fn credit(&self, row: &ChannelSample, side: usize) -> u64 {
        match self.unit {
            Unit::Unspecified | Unit::Messages => [row.sent_messages, row.taken_messages][side],
            Unit::Records => [row.sent_records, row.taken_records][side],
            Unit::Bytes => [row.sent_bytes, row.taken_bytes][side],
        }
    }

    /// Whether its queue is one process's count less another's.
    fn is_derived(&self) -> bool {
        self.split && !self.acknowledged
    }

    fn reports(&self, side: usize) -> bool {
        matches!(self.presence[side], Presence::Reported | Presence::Stale)
    }

    /// Sets the row's queue to what was sent less what was taken. Returns the possible error, or
    /// `None` if the queue is unknown.
    fn derive(&mut self, row: &mut ChannelSample) -> Option<u64> {
        row.queued = 0;
        let [sent, taken] = [SENDER, RECEIVER].map(|side| self.credit(row, side));
        let takes_are_counted = taken > 0 || row.taken_messages == 0;
        if !self.reports(SENDER) || !self.reports(RECEIVER) || self.mismatched || !takes_are_counted
        {
            return None;
        }
        let error = self.count_error[SENDER].saturating_add(self.count_error[RECEIVER]);
        let untaken = sent.saturating_sub(taken).saturating_sub(row.discarded);
        if !row.receiver_closed {
            row.queued = untaken;
        } else if error == 0 {
            row.discarded += untaken;
        }
        Some(error)
    }

    /// Adds the time since the last join to the row's mean fill, at the present depth, as a sampler
    /// does.
    fn observe(&mut self, row: &mut ChannelSample, is_known: bool) {
        let nanos = row.observed_nanos - std::mem::replace(&mut self.observed, row.observed_nanos);
        if !is_known {
            self.uncertain += nanos;
        }
        if self.bounded && row.queued > 0 {
            let fill = (row.queued as f64 / row.maximum as f64).min(1.0);
            row.filled_nanos = (row.filled_nanos).saturating_add((nanos as f64 * fill) as u64);
        }
    }
}

/// Sets the queue of each channel between processes, and says in `coverage` what is not known.
/// Returns how many channels lack an end that their figures need.
pub(super) fn join(
    ends: &mut [Ends],
    rows: &mut [ChannelSample],
    is_last: bool,
    coverage: &mut Coverage,
) -> usize {
    // By link: what is queued, and how far off that may be.
    let mut backlogs: Vec<(u64, u64)> = Vec::new();
    let mut errors = Vec::with_capacity(rows.len());
    for (ends, row) in ends.iter_mut().zip(rows.iter_mut()) {
        let error = match ends.is_derived() {
            true => ends.derive(row),
            false => ends.reports(SENDER).then_some(0),
        };
        backlogs.resize(backlogs.len().max(ends.link as usize + 1), (0, 0));
        let (queued, uncertain) = &mut backlogs[ends.link as usize];
        *queued = queued.saturating_add(row.queued);
        *uncertain = uncertain.saturating_add(error.unwrap_or_default());
        errors.push(error);
    }
    let mut lacking = 0;
    for (position, ((ends, row), error)) in (0..).zip(ends.iter_mut().zip(rows).zip(errors)) {
        let (queued, uncertain) = backlogs[ends.link as usize];
        let mut is_known =
            error.is_some_and(|own| own == 0 || uncertain <= queued / LEAST_BACKLOG_PER_ERROR);
        if ends.is_derived() {
            ends.observe(row, is_known);
            // A report has the mean utilization, which needs the queue nearly all along.
            is_known &= !(is_last && ends.bounded && ends.uncertain > ends.observed / 10);
        }
        let [sender, receiver] = ends.presence;
        row.stale =
            (ends.presence.iter()).any(|end| matches!(end, Presence::Stale | Presence::Silent));
        for (applies, list) in [
            (sender == Presence::Unseen, &mut coverage.unseen_senders),
            (receiver == Presence::Unseen, &mut coverage.unseen_receivers),
            (sender == Presence::Silent, &mut coverage.silent_senders),
            (receiver == Presence::Silent, &mut coverage.silent_receivers),
            (!is_known, &mut coverage.unknown_queues),
            (ends.unnamed, &mut coverage.unnamed_channels),
        ] {
            if applies {
                list.push(position);
            }
        }
        // Acknowledged credit is whole at the sender, so an engine may report no receivers at all.
        let lacks_receiver = receiver == Presence::Unseen && !ends.acknowledged;
        lacking += usize::from(sender == Presence::Unseen || lacks_receiver);
    }
    lacking
}
