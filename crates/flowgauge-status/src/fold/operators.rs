//! The figures of operators.

use flowgauge_proto::SlowFigureKind;

use super::{
    detail::WorkerRow,
    history::row_or_zero,
    times::{Times, higher},
    view::View,
};
use crate::model::{ByOperator, Heat, OperatorId, OperatorStatus, State, seconds, share};

/// The most workers whose busy share an operator's status lists.
const MOST_WORKERS_LISTED: usize = 16;

/// The state to show for an operator, a scope or a worker, given its `own` and the run's. For example,
/// an operator that was running when its run failed shows as killed.
pub fn within_run(own: State, run: State) -> State {
    match (own, run) {
        (State::Running, State::Paused) => State::Paused,
        _ if own.has_ended() || !run.has_ended() => own,
        (_, State::Failed) => State::Killed,
        _ => run,
    }
}

impl View<'_> {
    /// Each operator's figures, and the time of the workers that they cover.
    pub(crate) fn operators(&self) -> (Vec<OperatorStatus>, ByOperator<Times>) {
        let thread_loads = self.aggregate.threads.loads(self.period);
        let thread_cpu = self.aggregate.threads.cpu(self.period, self.whole_run);
        let input_wait = self.period.input_wait();
        let count = self.aggregate.operators.len();
        let (mut statuses, mut times) =
            (Vec::with_capacity(count), ByOperator::with_capacity(count));
        for position in self.aggregate.operators.keys() {
            // A status is large, so it is completed in its place.
            let status = statuses.push_mut(self.operator(position, &mut times));
            status.thread_group = self.aggregate.threads.group_of(position);
            status.thread_load = status
                .thread_group
                .and_then(|group| thread_loads[group as usize]);
            if let Some(set) = self.aggregate.threads.set_of(position) {
                (status.thread_cpu, status.thread_input_wait) = (thread_cpu[set], input_wait);
            }
            self.add_causes(position, status);
        }
        (statuses, times)
    }

    /// The workers that an operator's shares cover. While any worker lives, workers that have
    /// ended are left out, so that their last waits do not show as present pressure.
    pub(crate) fn counted_workers(&self, operator: OperatorId) -> impl Iterator<Item = &WorkerRow> {
        let aggregate = &self.aggregate.operators[operator];
        let all = self.whole_run || aggregate.live == 0 || self.has_short_tasks(operator);
        self.aggregate.details.workers[aggregate.workers.clone()]
            .iter()
            .filter(move |worker| all || worker.lives())
    }

    /// Whether its workers come and go all the time, so that many workers use a row one after another.
    pub(crate) fn has_short_tasks(&self, operator: OperatorId) -> bool {
        let rows = u64::from(self.aggregate.operators[operator].peak);
        let starts = self.period.to.operators[operator].starts;
        starts > 2 * rows && starts > row_or_zero(&self.period.from.operators, operator).starts
    }

    /// Also appends the time of the workers that the figures cover to `all_times`.
    fn operator(&self, position: OperatorId, all_times: &mut ByOperator<Times>) -> OperatorStatus {
        let (node, info) = (
            &self.topology.graph.operators[position],
            &self.topology.operators[position],
        );
        let (aggregate, period) = (&self.aggregate.operators[position], self.period);
        let (now, before) = (
            period.to.operators[position],
            row_or_zero(&period.from.operators, position),
        );

        let (mut times, mut load, mut silent) = (Times::default(), None, None);
        let mut load_with_awaiting = None;
        let mut busy_shares = Vec::with_capacity(aggregate.workers.len());
        for worker in self.counted_workers(position) {
            let own = period.worker(worker.row as usize);
            times += own;
            let reported = period.reported_nanos(worker.row as usize);
            load = higher(load, share(own.busy, reported));
            load_with_awaiting =
                higher(load_with_awaiting, share(own.busy + own.awaiting, reported));
            silent = higher(silent, period.silent_seconds(worker.row as usize));
            busy_shares.extend(share(own.busy, own.lived()));
        }
        let (peak, short_tasks) = (aggregate.peak, self.has_short_tasks(position));
        let per_item = short_tasks && aggregate.is_per_item;
        if per_item {
            self.add_time_between_items(position, peak, &mut times);
            // A row passes from thread to thread, so only the mean says anything of one.
            let mean = share(times.busy, times.lived());
            busy_shares = (0..peak).filter_map(|_| mean).collect();
        }
        let lived = times.lived();
        let live = if self.state.has_ended() {
            0
        } else {
            aggregate.live
        };
        let observed = |value: f64| (peak > 0).then_some(value);
        let per_record = match info.outputs.is_empty() && aggregate.sent.records == Some(0) {
            true => aggregate.taken.records,
            false => aggregate.sent.records,
        };
        let self_time = now.times.busy + aggregate.helpers;
        let busy_seconds = observed(seconds(self_time));
        let [inputs, outputs] =
            (aggregate.ports.clone()).map(|ports| self.aggregate.ports[ports].to_vec());
        let slow = |kind| self.pace.figure(kind, position);
        let rate = |kind, now, before| self.rate(position, slow(kind), now, before);
        let rate_in = rate(SlowFigureKind::RecordsIn, now.records_in, before.records_in);
        let rate_out = rate(
            SlowFigureKind::RecordsOut,
            now.records_out,
            before.records_out,
        );
        let worker_trend = self.trend(
            self.trends.workers(position),
            self.trends.last_workers(position),
        );
        all_times.push(times);
        OperatorStatus {
            id: node.id.clone(),
            name: node.name.clone(),
            display_name: info.display_name.clone(),
            kind: info.kind.clone(),
            parallelizable: Some(info.parallelizable),
            filters: info.filters,
            waits_scale: info.waits_scale,
            key: info.key.clone(),
            advice: aggregate.advice.clone(),
            scope: node
                .scope
                .map(|scope| self.topology.graph.scopes[scope].id.clone()),
            scope_self: info.scope_self,
            location: info.location.clone(),
            state: within_run(aggregate.state, self.state),
            stands_for: self.topology.stands_for(position),
            workers: if live == 0 || short_tasks || self.whole_run {
                peak
            } else {
                live
            },
            live_workers: live,
            mean_workers: (period.nanos() > 0.0).then(|| lived / period.nanos()),
            short_lived: short_tasks && !per_item,
            per_item,
            helpers: aggregate.peak_helpers,
            slots: None,
            workers_started_per_second: period.rate(now.starts, before.starts).and_then(observed),
            worker_trend_per_second: worker_trend.and_then(observed),
            started_by: aggregate
                .started_by
                .map(|other| self.topology.graph.operators[other].id.clone()),
            failures: aggregate.failures,
            thread_group: None,
            thread_load: None,
            thread_cpu: None,
            thread_input_wait: None,
            thread_ids: if self.state.has_ended() {
                Vec::new()
            } else {
                aggregate.thread_ids.clone()
            },
            pool: aggregate.pool.map(|(pool, _)| pool),
            pool_threads: aggregate
                .pool
                .map(|(_, threads)| threads)
                .filter(|&threads| threads > 0),
            long_step_share: aggregate.long_step_share,
            records_in: aggregate.taken.records,
            records_out: aggregate.sent.records,
            bytes_in: aggregate.taken.bytes,
            bytes_out: aggregate.sent.bytes,
            records_in_per_second: aggregate.taken.records.and(rate_in),
            records_out_per_second: aggregate.sent.records.and(rate_out),
            busy: share(times.busy, lived),
            starved: share(times.starved(), lived),
            blocked: share(times.blocked, lived),
            awaiting: share(times.awaiting, lived),
            runnable: share(times.runnable, lived),
            paused: share(times.paused, lived),
            starved_outside: share(times.starved_outside, lived),
            waits_for: Vec::new(),
            named_waits: Vec::new(),
            parked: None,
            helped: None,
            busy_parts: None,
            busiest_worker: busy_shares.iter().copied().reduce(f64::max),
            load: match short_tasks {
                true => share(times.busy / f64::from(peak), period.nanos()),
                false => load,
            },
            load_with_awaiting: match short_tasks {
                true => share(
                    (times.busy + times.awaiting) / f64::from(peak),
                    period.nanos(),
                ),
                false => load_with_awaiting,
            },
            worker_busy: summarize(busy_shares),
            busy_seconds,
            data_seconds: observed(seconds((self_time - aggregate.control).max(0.0))),
            control_seconds: observed(seconds(aggregate.control)),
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
            record_time: None,
            timer_batches: None,
            cpu_seconds: aggregate.knows_cpu.then(|| seconds(now.cpu as f64)),
            cpu_cores: period
                .rate(now.cpu, before.cpu)
                .filter(|_| aggregate.knows_cpu)
                .map(seconds),
            quiet_seconds: Some(seconds((period.to.at - aggregate.moved_at) as f64)),
            typical_pause_seconds: slow(SlowFigureKind::TypicalPause),
            silent_seconds: silent.filter(|_| !self.state.has_ended()),
            gauges: self.aggregate.details.gauges.of_operator(position),
            inputs,
            outputs,
            steps: aggregate.steps,
            blocked_waits: aggregate.blocked_waits,
            starved_waits: aggregate.starved_waits,
            heat: Heat::default(),
        }
    }
}

/// At most [`MOST_WORKERS_LISTED`] shares, the highest and the lowest among them.
fn summarize(mut shares: Vec<f64>) -> Vec<f64> {
    if shares.len() > MOST_WORKERS_LISTED {
        shares.sort_unstable_by(|first, second| second.total_cmp(first));
        let last = shares.len() - 1;
        shares = (0..MOST_WORKERS_LISTED)
            .map(|rank| shares[rank * last / (MOST_WORKERS_LISTED - 1)])
            .collect();
    }
    shares
        .iter_mut()
        .for_each(|share| *share = (*share * 100.0).round() / 100.0);
    shares
}
