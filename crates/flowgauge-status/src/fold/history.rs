//! The few earlier counters from which the recent window is taken.

use std::{collections::VecDeque, sync::Arc};

use flowgauge_proto::RunInfo;
use typed_index_collections::TiVec;

use super::{
    causes::CauseCounters, processor::CpuCounters, refusals::RefusalCounters, times::Times,
};
use crate::model::{ByLink, ByOperator, LinkId, OperatorId, seconds, share};

const DEFAULT_WINDOW_NANOS: u64 = 1_000_000_000;

/// A window is cut into this many slots, and the first sample in each slot is kept. The slots are
/// fixed on the run's own clock, so that a replay from the middle keeps the same samples.
const SLOTS: u64 = 4;

/// The cumulative counters of one sample, by position. A row that is missing is all zero, so the
/// default value stands for the start of the run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counters {
    pub(crate) at: u64,
    pub(crate) workers: Vec<Times>,
    /// For each worker, how long before `at` it last reported. Empty if no worker is late.
    pub(crate) late: Vec<u64>,
    /// For how long a collector has heard from no process. `at` does not advance in that time.
    pub(crate) unheard: u64,
    pub(crate) operators: ByOperator<OperatorCounters>,
    pub(crate) links: ByLink<LinkCounters>,
    /// The waits of single channels, for the links that have had any.
    pub(crate) waits: Vec<ChannelWaits>,
    pub(crate) causes: CauseCounters,
    pub(crate) refusals: RefusalCounters,
    /// The processor time of each lane's thread.
    pub(crate) lane_cpu: Vec<Option<u64>>,
    pub(crate) cpu: CpuCounters,
    /// The sum of the lanes' waits for input, if any lane counts them.
    pub(crate) input_wait: Option<u64>,
}

impl Counters {
    /// The waits of a link's channels, in their order. Empty if it has had none.
    pub(crate) fn waits_of(&self, link: LinkId) -> &[ChannelWaits] {
        let totals = row_or_zero(&self.links, link);
        &self.waits[totals.first_wait as usize..][..totals.wait_count as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OperatorCounters {
    pub(crate) times: Times,
    pub(crate) starts: u64,
    pub(crate) records_in: u64,
    pub(crate) records_out: u64,
    pub(crate) cpu: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkCounters {
    pub(crate) blocked: u64,
    /// Waits for input that named its channels.
    pub(crate) starved: u64,
    /// Waits for input that named its port.
    pub(crate) port_starved: u64,
    pub(crate) flagged: u64,
    pub(crate) messages: u64,
    pub(crate) taken_messages: u64,
    pub(crate) records: u64,
    pub(crate) bytes: u64,
    pub(crate) queued: u64,
    /// Where its channels are in [`Counters::waits`].
    pub(crate) first_wait: u32,
    pub(crate) wait_count: u32,
}

impl LinkCounters {
    /// Messages, records and bytes.
    pub(crate) fn sent(&self) -> [u64; 3] {
        [self.messages, self.records, self.bytes]
    }
}

/// A channel's blocked and starved time, in wrapping units of 16 µs, to keep the history small.
/// A difference is right up to 19 hours.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChannelWaits {
    blocked: u32,
    starved: u32,
}

impl ChannelWaits {
    const SHIFT: u32 = 14;
    pub(crate) const RANGE_NANOS: u64 = 1 << (32 + Self::SHIFT);

    pub(crate) fn new(blocked_nanos: u64, starved_nanos: u64) -> Self {
        Self {
            blocked: (blocked_nanos >> Self::SHIFT) as u32,
            starved: (starved_nanos >> Self::SHIFT) as u32,
        }
    }

    /// The blocked and the starved nanoseconds that were added after `earlier`.
    pub(crate) fn since(self, earlier: Self) -> (u64, u64) {
        let widen = |now: u32, before: u32| u64::from(now.wrapping_sub(before)) << Self::SHIFT;
        (
            widen(self.blocked, earlier.blocked),
            widen(self.starved, earlier.starved),
        )
    }
}

/// The time between two samples, with the counters at both ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Period<'a> {
    pub(crate) from: &'a Counters,
    pub(crate) to: &'a Counters,
}

impl Period<'_> {
    pub(crate) fn nanos(&self) -> f64 {
        self.to.at.saturating_sub(self.from.at) as f64
    }

    /// How much a total rose per second.
    pub(crate) fn rate(&self, now: u64, before: u64) -> Option<f64> {
        (self.nanos() > 0.0).then(|| now.saturating_sub(before) as f64 / seconds(self.nanos()))
    }

    /// The sum of the lanes' waits for input over the period's length, at most 1.
    pub(crate) fn input_wait(&self) -> Option<f64> {
        let waited = (self.to.input_wait?).saturating_sub(self.from.input_wait.unwrap_or(0));
        share(waited as f64, self.nanos())
    }

    /// The share of the period for which a lane's thread was on a core.
    pub(crate) fn lane_cpu(&self, lane: usize) -> Option<f64> {
        let before = row_of(&self.from.lane_cpu, lane).unwrap_or(0);
        let used = row_of(&self.to.lane_cpu, lane)?.saturating_sub(before);
        share(used as f64, self.nanos())
    }

    pub(crate) fn worker(&self, row: usize) -> Times {
        let (now, before) = (
            row_of(&self.to.workers, row),
            row_of(&self.from.workers, row),
        );
        now.since(&before)
    }

    /// The length of time that [`worker`](Self::worker) covers. It differs from that of the
    /// period if the worker reports late, and is 0 if it has been silent throughout.
    pub(crate) fn reported_nanos(&self, row: usize) -> f64 {
        let until = |counters: &Counters| counters.at.saturating_sub(row_of(&counters.late, row));
        until(self.to).saturating_sub(until(self.from)) as f64
    }

    pub(crate) fn is_late(&self, row: usize) -> bool {
        row_of(&self.to.late, row) > 0 || row_of(&self.from.late, row) > 0
    }

    /// For how long a worker has not reported, if that is long enough to mention.
    pub(crate) fn silent_seconds(&self, row: usize) -> Option<f64> {
        const WORTH_SAYING: f64 = 0.5;
        let late = Some(row_of(&self.to.late, row)).filter(|&late| late > 0)?;
        Some(seconds(late as f64 + self.to.unheard as f64)).filter(|&silent| silent >= WORTH_SAYING)
    }

    /// The time of all workers of an operator, those that have ended included.
    pub(crate) fn operator(&self, position: OperatorId) -> Times {
        let now = row_or_zero(&self.to.operators, position);
        now.times
            .since(&row_or_zero(&self.from.operators, position).times)
    }
}

/// The counters of an operator or a link. They are zero if it was declared after they were taken.
pub(crate) fn row_or_zero<I: Into<usize>, T: Copy + Default>(rows: &TiVec<I, T>, id: I) -> T {
    row_of(&rows.raw, id.into())
}

/// The same for a list that is indexed by number.
pub(crate) fn row_of<T: Copy + Default>(rows: &[T], position: usize) -> T {
    rows.get(position).copied().unwrap_or_default()
}

/// The length of a run's recent window.
pub fn window_nanos(info: &RunInfo) -> u64 {
    let window = if info.window_nanos == 0 {
        DEFAULT_WINDOW_NANOS
    } else {
        info.window_nanos
    };
    window.max(info.interval_nanos).max(SLOTS)
}

/// At most `SLOTS + 2` checkpoints, oldest first, and never none.
#[derive(Debug)]
pub(crate) struct History {
    window: u64,
    checkpoints: VecDeque<Arc<Counters>>,
}

impl History {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            window: window_nanos(info),
            checkpoints: VecDeque::from([Arc::default()]),
        }
    }

    /// How far back a window can begin, plus one slot, in which to find the sample that begins it.
    pub(crate) fn reach(&self) -> u64 {
        self.window.saturating_mul(7) / 4
    }

    /// Where the window that ends at `now` begins. Older checkpoints are dropped.
    ///
    /// That is the oldest checkpoint within the window, or the newest if none is within it. If
    /// that would leave less than half a window, as when samples come about a window apart and an
    /// extra sample falls between them, the window may be up to half as long again.
    pub(crate) fn window_start(&mut self, now: u64) -> Arc<Counters> {
        while self.checkpoints.len() > 1 {
            let (age, next_age) = (now - self.checkpoints[0].at, now - self.checkpoints[1].at);
            let stretches = next_age < self.window / 2 && age / 3 <= self.window / 2;
            if age <= self.window || stretches || next_age == 0 {
                break;
            }
            self.checkpoints.pop_front();
        }
        self.checkpoints[0].clone()
    }

    /// Forgets all that came before `counters`, at which the window then begins.
    pub(crate) fn restart(&mut self, counters: &Arc<Counters>) -> Arc<Counters> {
        self.checkpoints = VecDeque::from([counters.clone()]);
        counters.clone()
    }

    /// Replaces each checkpoint.
    pub(crate) fn convert(&mut self, convert: impl Fn(&Counters) -> Counters) {
        for checkpoint in &mut self.checkpoints {
            *checkpoint = Arc::new(convert(checkpoint));
        }
    }

    /// Keeps `counters` if they are the first of their slot.
    pub(crate) fn offer(&mut self, counters: &Arc<Counters>) {
        let slot = |at: u64| at / (self.window / SLOTS);
        if self
            .checkpoints
            .back()
            .is_none_or(|last| slot(last.at) < slot(counters.at))
        {
            self.checkpoints.push_back(counters.clone());
        }
    }
}
