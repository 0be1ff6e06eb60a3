//! What is followed from sample to sample for flows that are slower than the window.

use flowgauge_proto::RunInfo;

use super::{aggregate::Aggregate, pauses::Pauses, slow_rates::SlowRate};
use crate::model::{ByLink, ByOperator};

/// A burst of changes is short if it fits in two samples, or in this time if samples are frequent.
const SHORT_BURST_NANOS: u64 = 300_000_000;

#[derive(Debug)]
pub(crate) struct Pace {
    short_burst: u64,
    /// The time of the run's first sample, or 0 if that sample was late or was not seen.
    first_sample_at: u64,
    pub(crate) operators: ByOperator<OperatorPace>,
    /// By messages, records and bytes.
    pub(crate) links: ByLink<SlowRate<3>>,
}

#[derive(Debug, Default)]
pub(crate) struct OperatorPace {
    pub(crate) pauses: Pauses,
    pub(crate) records_in: SlowRate<1>,
    pub(crate) records_out: SlowRate<1>,
}

impl Pace {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            short_burst: SHORT_BURST_NANOS.max((info.interval_nanos / 5).saturating_mul(6)),
            first_sample_at: 0,
            operators: ByOperator::new(),
            links: ByLink::new(),
        }
    }

    /// Takes a sample. `previous` is the time of the sample before, or 0 if there was none.
    pub(crate) fn push(&mut self, aggregate: &Aggregate, previous: u64) {
        let (counters, now) = (&aggregate.counters, aggregate.counters.at);
        // A replay that begins in the middle has missed changes, and so has a collector whose totals jump.
        let has_missed =
            previous == 0 && aggregate.sequence > 1 || aggregate.missing.jumped_at > previous;
        if previous == 0 && !has_missed && now <= SHORT_BURST_NANOS {
            self.first_sample_at = now;
        }
        self.operators
            .resize_with(counters.operators.len(), OperatorPace::default);
        self.links
            .resize_with(counters.links.len(), SlowRate::default);
        for (id, pace) in self.operators.iter_mut_enumerated() {
            let (totals, moved_at) = (&counters.operators[id], aggregate.operators[id].moved_at);
            let worked = totals.times.busy + totals.times.awaiting;
            if has_missed {
                pace.pauses.resume(now, moved_at, worked);
                pace.records_in.resume(now, [totals.records_in]);
                pace.records_out.resume(now, [totals.records_out]);
                continue;
            }
            // The first sample's move is the start of the workers, which came with that of the run.
            let moved_at = if moved_at <= self.first_sample_at {
                0
            } else {
                moved_at
            };
            pace.pauses.push(now, now - previous, moved_at, worked);
            pace.records_in
                .push(now, [totals.records_in], self.short_burst);
            pace.records_out
                .push(now, [totals.records_out], self.short_burst);
        }
        for (rate, totals) in self.links.iter_mut().zip(&counters.links) {
            match has_missed {
                true => rate.resume(now, totals.sent()),
                false => rate.push(now, totals.sent(), self.short_burst),
            }
        }
    }
}
