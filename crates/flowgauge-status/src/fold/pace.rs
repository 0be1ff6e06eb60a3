//! What is followed from sample to sample for flows that are slower than the window.

use std::{ops::RangeInclusive, sync::Arc};

use flowgauge_proto::{
    RecentTiming, RunInfo, Sample, SlowFigure, SlowFigureKind as Kind, SlowFigures,
};

use super::{
    aggregate::Aggregate, history::Counters, pauses::Pauses, replace::carry_items,
    slow_rates::SlowRate,
};
use crate::model::{ByLink, ByOperator, Renumbering};

/// A burst of changes is short if it fits in two samples, or in this time if samples are frequent.
const SHORT_BURST_NANOS: u64 = 300_000_000;

/// A recorded figure outside this range, other than 0, cannot have been measured.
const PLAUSIBLE: RangeInclusive<f64> = 1e-12..=1e30;

#[derive(Debug)]
pub(crate) struct Pace {
    short_burst: u64,
    /// The time of the run's first sample, or 0 if that sample was late or was not seen.
    first_sample_at: u64,
    operators: ByOperator<OperatorPace>,
    /// By messages, records and bytes.
    links: ByLink<SlowRate<3>>,
    /// As of the newest sample, sorted by kind and position.
    pub(crate) figures: Arc<SlowFigures>,
}

#[derive(Debug, Default)]
struct OperatorPace {
    pauses: Pauses,
    records_in: SlowRate<1>,
    records_out: SlowRate<1>,
}

impl Pace {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            short_burst: SHORT_BURST_NANOS.max((info.interval_nanos / 5).saturating_mul(6)),
            first_sample_at: 0,
            operators: ByOperator::new(),
            links: ByLink::new(),
            figures: Arc::default(),
        }
    }

    /// Takes a sample. `previous` is the time of the sample before, or 0 if there was none.
    /// `timings` are kept with the slow figures.
    ///
    /// A recorded sample brings the figures that the live run showed, and those are used as they are.
    pub(crate) fn push(
        &mut self,
        sample: &Sample,
        aggregate: &Aggregate,
        previous: u64,
        timings: Vec<RecentTiming>,
    ) {
        let mut figures: Vec<_> = match &sample.slow_figures {
            Some(recorded) => {
                let is_plausible =
                    |figure: &SlowFigure| figure.value == 0.0 || PLAUSIBLE.contains(&figure.value);
                let most = 3 * (aggregate.operators.len() + aggregate.links.len());
                recorded
                    .figures
                    .iter()
                    .take(most)
                    .copied()
                    .filter(is_plausible)
                    .collect()
            }
            None => {
                self.follow(aggregate, previous);
                self.measure(&aggregate.counters)
            }
        };
        figures.sort_unstable_by_key(|figure| (figure.kind, figure.position));
        self.figures = Arc::new(SlowFigures { figures, timings });
    }

    /// The figures are made again from the next sample.
    pub(super) fn renumber(&mut self, renumbering: &Renumbering) {
        self.operators =
            carry_items(&mut self.operators.raw, &renumbering.old_operators.raw).into();
        self.links = carry_items(&mut self.links.raw, &renumbering.old_links.raw).into();
        self.figures = Arc::default();
    }

    /// A figure of the operator or link at `position`. `None` if its records are not slow.
    pub(crate) fn figure(&self, kind: Kind, position: impl Into<usize>) -> Option<f64> {
        let (figures, key) = (&self.figures.figures, (kind.into(), position.into() as u32));
        let found = figures.binary_search_by_key(&key, |figure| (figure.kind, figure.position));
        Some(figures[found.ok()?].value)
    }

    fn measure(&self, counters: &Counters) -> Vec<SlowFigure> {
        let (mut figures, now) = (Vec::new(), counters.at);
        let mut add = |kind: Kind, position: usize, value: Option<f64>| {
            let (kind, position) = (kind.into(), position as u32);
            figures.extend(value.map(|value| SlowFigure {
                kind,
                position,
                value,
            }));
        };
        for (position, (pace, totals)) in self.operators.iter().zip(&counters.operators).enumerate()
        {
            let rate = |slow: &SlowRate<1>, total| slow.rates(now, [total]).map(|[rate]| rate);
            add(Kind::TypicalPause, position, pace.pauses.typical_seconds());
            add(
                Kind::RecordsIn,
                position,
                rate(&pace.records_in, totals.records_in),
            );
            add(
                Kind::RecordsOut,
                position,
                rate(&pace.records_out, totals.records_out),
            );
        }
        for (position, (slow, totals)) in self.links.iter().zip(&counters.links).enumerate() {
            if let Some([messages, records, bytes]) = slow.rates(now, totals.sent()) {
                add(Kind::LinkMessages, position, Some(messages));
                add(Kind::LinkRecords, position, Some(records));
                add(Kind::LinkBytes, position, Some(bytes));
            }
        }
        figures
    }

    fn follow(&mut self, aggregate: &Aggregate, previous: u64) {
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
