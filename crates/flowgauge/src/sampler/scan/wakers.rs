//! Splits the awaiting time of each operator's tasks by the operator that they waited for.
//!
//! Who ends a wait is known only when it ends, but its time passes before that. So each scan hands out
//! only the time that has passed since the scan before: first to those that have ended waits meanwhile,
//! and the rest, which is in open waits, in the proportions of the latest waits that ended. A wrong guess
//! is never made up for, because that would put old time into a later window.

use std::collections::HashMap;

use flowgauge_probe::{ActivityKind, PackedActivity, Times, WAKERS, WakerTotals, WorkerReading};
use flowgauge_proto::{OperatorSample, WaitedFor};
use flowgauge_status::input::Dormant;

use crate::sampler::OperatorCore;

/// The awaiting time of one operator's tasks.
#[derive(Clone, Copy, Default)]
pub(super) struct Awaited {
    /// What has passed since the last scan.
    passed: u64,
    /// The lengths so far of the waits that are open.
    open: u64,
}

impl Awaited {
    /// Adds a task whose times were `before` at the last scan.
    #[inline]
    pub(super) fn add(&mut self, before: &Times, now: &WorkerReading) {
        const AWAITING: ActivityKind = ActivityKind::Awaiting;
        self.passed += now.times[AWAITING as usize] - before[AWAITING as usize];
        if now.activity == PackedActivity::plain(AWAITING) {
            self.open += now.activity_nanos;
        }
    }

    /// Leaves out `named` nanoseconds, which the program itself has said what they were for.
    pub(super) fn without(self, named: u64) -> Self {
        let passed = self.passed.saturating_sub(named);
        Self { passed, ..self }
    }
}

#[derive(Default)]
struct History {
    /// `Awaited::open` at the last scan.
    open: u64,
    /// By entry of the operator's `WakerTotals`: its total at the last scan.
    totals: [u64; WAKERS],
    /// The lengths of the waits that ended lately: by entry, and all together. Older waits weigh less.
    recent: [f64; WAKERS],
    recent_sum: f64,
}

/// It keeps a history only for the operators whose tasks have awaited, by their positions.
#[derive(Default)]
pub(super) struct WakerScanner(HashMap<u32, History>);

impl WakerScanner {
    pub(super) fn set_dormant(&mut self, dormant: &Dormant) {
        self.0
            .retain(|&operator, _| !dormant.operators.contains(operator));
        self.0.shrink_to_fit();
    }

    /// `operators` is how many of them the sample has.
    pub(super) fn scan(
        &mut self,
        operator: &OperatorCore,
        awaited: Awaited,
        operators: usize,
        row: &mut OperatorSample,
    ) {
        // An operator may have been declared after this scan read the topology.
        let is_known = |position: &u32| (*position as usize) < operators;
        row.started_by = operator.started_by().filter(is_known).or(row.started_by);
        let Some(position) = operator.position.filter(|_| awaited.passed > 0) else {
            return;
        };
        let history = self.0.entry(position).or_default();
        let (mut wakers, mut ended) = ([None; WAKERS], [0; WAKERS]);
        let totals = operator
            .wakers
            .get()
            .into_iter()
            .flat_map(WakerTotals::iter);
        for (entry, (waker, total)) in totals.enumerate() {
            wakers[entry] = Some(waker).filter(is_known);
            ended[entry] = total.wrapping_sub(std::mem::replace(&mut history.totals[entry], total));
        }
        for (waker, nanos) in wakers.into_iter().zip(history.split(awaited, ended)) {
            if let Some(waker) = waker {
                add_waited_for(row, waker, nanos);
            }
        }
    }
}

impl History {
    /// The parts of `awaited.passed`, by entry. `ended` is the lengths of the waits that each has ended.
    fn split(&mut self, awaited: Awaited, ended: [u64; WAKERS]) -> [u64; WAKERS] {
        let open_before = std::mem::replace(&mut self.open, awaited.open);
        // This includes the waits that no worker ended, which no hook counts.
        let all_ended = (awaited.passed + open_before).saturating_sub(awaited.open) as f64;
        let ended = ended.map(|nanos| nanos as f64);
        let all_ended = all_ended.max(ended.iter().sum());
        if all_ended > 0.0 {
            self.recent = std::array::from_fn(|entry| self.recent[entry] / 2.0 + ended[entry]);
            self.recent_sum = self.recent_sum / 2.0 + all_ended;
        }
        let known = all_ended.min(awaited.passed as f64);
        let guessed = awaited.passed as f64 - known;
        std::array::from_fn(|entry| {
            let nanos = known * (ended[entry] / all_ended.max(1.0))
                + guessed * (self.recent[entry] / self.recent_sum.max(1.0));
            nanos as u64
        })
    }
}

/// Adds to the time for which `row`'s workers have waited for `operator`. A row lists at most [`WAKERS`].
pub(crate) fn add_waited_for(row: &mut OperatorSample, operator: u32, nanos: u64) {
    let list = &mut row.waited_for;
    if let Some(entry) = list.iter_mut().find(|entry| entry.operator == operator) {
        entry.nanos += nanos;
    } else if nanos > 0 && list.len() < WAKERS {
        list.push(WaitedFor { operator, nanos });
    }
}
