//! The figures of operators.

use super::{
    detail::WorkerRow,
    history::row_of,
    times::{Times, higher, seconds, share},
    view::View,
};
use crate::model::{Heat, OperatorStatus, State};

/// The most workers whose busy share an operator's status lists.
const WORKER_BARS: usize = 16;

/// The state of a part of a run, given that of the run: nothing goes on in a run that has ended.
pub fn within_run(part: State, run: State) -> State {
    match (part, run) {
        (State::Running, State::Paused) => State::Paused,
        _ if part.has_ended() || !run.has_ended() => part,
        (_, State::Failed) => State::Killed,
        _ => run,
    }
}

impl View<'_> {
    /// Each operator's figures, and the time of the workers that they cover.
    pub(crate) fn operators(&self) -> (Vec<OperatorStatus>, Vec<Times>) {
        let thread_loads = self.reading.threads.loads(self.span);
        let operator = |position| {
            let (mut status, times) = self.operator(position);
            status.thread_group = self.reading.threads.group_of(position);
            status.thread_load = status
                .thread_group
                .and_then(|group| thread_loads[group as usize]);
            (status, times)
        };
        (0..self.reading.operators.len()).map(operator).unzip()
    }

    /// The workers that an operator's shares cover. Those that have left for good are not among
    /// them while others remain, so that their last waits do not show as present pressure.
    pub(crate) fn counted_workers(&self, operator: usize) -> impl Iterator<Item = &WorkerRow> {
        let reading = &self.reading.operators[operator];
        let all = self.whole_run || reading.live == 0 || self.has_short_tasks(operator);
        self.reading.parts.workers[reading.workers.clone()]
            .iter()
            .filter(move |worker| all || worker.lives())
    }

    /// Whether its workers come and go all the time, so that a row is not one worker.
    pub(crate) fn has_short_tasks(&self, operator: usize) -> bool {
        let rows = self.reading.operators[operator].workers.len() as u64;
        let starts = self.span.to.operators[operator].starts;
        starts > 2 * rows && starts > row_of(&self.span.from.operators, operator).starts
    }

    fn operator(&self, position: usize) -> (OperatorStatus, Times) {
        let (node, shape) = (
            &self.shape.graph.operators[position],
            &self.shape.operators[position],
        );
        let (reading, span) = (&self.reading.operators[position], self.span);
        let (now, before) = (
            span.to.operators[position],
            row_of(&span.from.operators, position),
        );

        let (mut times, mut load, mut silent) = (Times::default(), None, None);
        let mut bars = Vec::with_capacity(reading.workers.len());
        for worker in self.counted_workers(position) {
            let own = span.worker(worker.row as usize);
            times += own;
            load = higher(
                load,
                share(own.busy, span.reported_nanos(worker.row as usize)),
            );
            silent = higher(silent, span.silent_seconds(worker.row as usize));
            bars.extend(share(own.busy, own.lived()));
        }
        let (lived, peak) = (times.lived(), reading.workers.len() as u32);
        let short_tasks = self.has_short_tasks(position);
        let live = if self.state.has_ended() {
            0
        } else {
            reading.live
        };
        let observed = |value: f64| (peak > 0).then_some(value);
        let per_record = match shape.outputs.is_empty() && reading.sent.records == Some(0) {
            true => reading.taken.records,
            false => reading.sent.records,
        };
        let self_time = now.times.busy + reading.helpers;
        let busy_seconds = observed(seconds(self_time));
        let (inputs, outputs) = self.traffic().ports(position, reading);
        let status = OperatorStatus {
            id: node.id.clone(),
            name: node.name.clone(),
            kind: shape.kind.clone(),
            parallelizable: Some(shape.parallelizable),
            filters: shape.filters,
            scope: node
                .scope
                .map(|scope| self.shape.graph.scopes[scope].id.clone()),
            scope_self: shape.scope_self,
            location: shape.location.clone(),
            state: within_run(reading.state, self.state),
            workers: if live == 0 || short_tasks || self.whole_run {
                peak
            } else {
                live
            },
            live_workers: live,
            mean_workers: (span.nanos() > 0.0).then(|| lived / span.nanos()),
            failures: reading.failures,
            thread_group: None,
            thread_load: None,
            records_in: reading.taken.records,
            records_out: reading.sent.records,
            bytes_in: reading.taken.bytes,
            bytes_out: reading.sent.bytes,
            records_in_per_second: reading
                .taken
                .records
                .and_then(|records| span.rate(records, before.records_in)),
            records_out_per_second: reading
                .sent
                .records
                .and_then(|records| span.rate(records, before.records_out)),
            busy: share(times.busy, lived),
            starved: share(times.starved(), lived),
            blocked: share(times.blocked, lived),
            awaiting: share(times.awaiting, lived),
            runnable: share(times.runnable, lived),
            paused: share(times.paused, lived),
            starved_outside: share(times.starved_outside, lived),
            busiest_worker: bars.iter().copied().reduce(f64::max),
            load: match short_tasks {
                true => share(times.busy / f64::from(peak), span.nanos()),
                false => load,
            },
            worker_busy: summarize(bars),
            busy_seconds,
            data_seconds: observed(seconds((self_time - reading.control).max(0.0))),
            control_seconds: observed(seconds(reading.control)),
            idle_seconds: observed(seconds(
                Times {
                    busy: 0.0,
                    ..now.times
                }
                .lived(),
            )),
            seconds_per_record: busy_seconds
                .zip(per_record.filter(|&records| records > 0))
                .map(|(busy, records)| busy / records as f64),
            cpu_seconds: reading.knows_cpu.then(|| seconds(now.cpu as f64)),
            cpu_cores: span
                .rate(now.cpu, before.cpu)
                .filter(|_| reading.knows_cpu)
                .map(seconds),
            quiet_seconds: Some(seconds((span.to.at - reading.moved_at) as f64)),
            silent_seconds: silent.filter(|_| !self.state.has_ended()),
            gauges: self.reading.parts.gauges.of_operator(position),
            inputs,
            outputs,
            steps: reading.steps,
            blocked_waits: reading.blocked_waits,
            starved_waits: reading.starved_waits,
            heat: Heat::default(),
        };
        (status, times)
    }
}

/// At most [`WORKER_BARS`] shares, the highest and the lowest among them.
fn summarize(mut shares: Vec<f64>) -> Vec<f64> {
    if shares.len() > WORKER_BARS {
        shares.sort_unstable_by(|first, second| second.total_cmp(first));
        let last = shares.len() - 1;
        shares = (0..WORKER_BARS)
            .map(|bar| shares[bar * last / (WORKER_BARS - 1)])
            .collect();
    }
    shares
        .iter_mut()
        .for_each(|share| *share = (*share * 100.0).round() / 100.0);
    shares
}
