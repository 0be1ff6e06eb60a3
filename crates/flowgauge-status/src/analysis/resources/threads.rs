//! Threads that operators share: groups that take turns on lanes, and a runtime's pool.

use std::collections::BTreeMap;

use crate::{
    analysis::{
        figures::{awaiting_unknown, mean_workers, polling_threads, positive, ratio, unit},
        thresholds::{FULL, NOTICEABLE, SHORT_OF_THREADS, STARTING_SECONDS},
    },
    model::{OperatorId, OperatorStatus, Status},
};

/// Operators that take turns on the same threads, and get more workers only together.
#[derive(Debug, Default)]
pub(crate) struct Group {
    pub(super) members: Vec<OperatorId>,
    /// The share of the window in which its busiest thread worked.
    pub(crate) load: f64,
    /// The share in which its threads paused for input, if the engine tells such pauses from those
    /// in which they wait for each other.
    pub(crate) input_wait: Option<f64>,
}

/// The threads of a runtime. More tasks bring no more of them.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    pub(crate) threads: f64,
    /// How many of them the tasks kept busy.
    pub(super) busy: f64,
    /// How many of them were in long polls.
    long: f64,
    /// The operator that spends most time in long polls, and how many threads it holds so.
    holder: (f64, OperatorId),
}

#[derive(Debug, Default)]
pub(crate) struct Threads {
    groups: BTreeMap<u32, Group>,
    /// `None` stands for the tasks whose runtime is unknown.
    pools: BTreeMap<Option<u32>, Pool>,
}

impl Threads {
    pub(super) fn of(status: &Status) -> Self {
        let (mut threads, mut is_short) = (Self::default(), false);
        let window = positive(status.run.window_seconds);
        for (id, operator) in status.operators_by_id() {
            if let Some(number) = operator.thread_group {
                let group = threads.groups.entry(number).or_default();
                group.load = group.load.max(unit(operator.thread_load));
                // A pause is counted once it ends. Nothing moves during one that is still open.
                let open = ratio(positive(operator.quiet_seconds), window);
                let waited = operator.thread_input_wait.map(|ended| ended + open);
                group.input_wait = waited.into_iter().chain(group.input_wait).reduce(f64::min);
                group.members.push(id);
            } else if let Some(key) = pool_key(operator) {
                let pool = threads.pools.entry(key).or_default();
                pool.threads = pool.threads.max(operator.pool_threads.unwrap_or(0).into());
                pool.busy += polling_threads(operator);
                let long = threads_held(operator);
                pool.long += long;
                if long > pool.holder.0 {
                    pool.holder = (long, id);
                }
                is_short |= key.is_none() && is_short_of_threads(status, operator);
            }
        }
        // A pool of unknown size is known only once tasks wait for it. It is then as large as its use.
        if let Some(pool) = threads.pools.get_mut(&None).filter(|_| is_short) {
            pool.threads = pool.busy;
        }
        threads.pools.retain(|_, pool| pool.threads > 0.0);
        threads
    }

    pub(crate) fn group_of(&self, operator: &OperatorStatus) -> Option<&Group> {
        self.groups.get(&operator.thread_group?)
    }

    pub(crate) fn pool_of(&self, operator: &OperatorStatus) -> Option<&Pool> {
        self.pools.get(&pool_key(operator)?)
    }

    /// Whether an operator fills its runtime's threads, and awaits for less time than it works. A runtime looks
    /// after timers and yields only between polls, so such waits may well be for a thread.
    pub(crate) fn crowds_itself(&self, operator: &OperatorStatus) -> bool {
        let is_filled = |pool: &Pool| pool.is_full() && polling_threads(operator) > pool.busy / 2.0;
        self.pool_of(operator).is_some_and(is_filled)
            && awaiting_unknown(operator) <= unit(operator.busy) + unit(operator.runnable)
    }

    pub(crate) fn has_pools(&self) -> bool {
        !self.pools.is_empty()
    }

    /// The part of a task's awaiting time in which it could not have run, since other operators' long
    /// polls held every thread. A timer does not even fire then, so that time does not show as runnable.
    pub(super) fn hidden_wait(&self, status: &Status, operator: &OperatorStatus) -> f64 {
        let Some(pool) = self.pool_of(operator) else {
            return 0.0;
        };
        let all_held = unit(Some(
            pool.long - threads_held(operator) - (pool.threads - 1.0),
        ));
        // A wait that is longer than the poll is drawn out by half of a poll on average.
        let poll = (status.operators[pool.holder.1].steps).map(|steps| steps.longest_seconds);
        let records = positive(operator.records_in_per_second);
        let records = records.max(positive(operator.records_out_per_second));
        let waits_per_poll = ratio(records, mean_workers(operator)) * positive(poll);
        let hidden = awaiting_unknown(operator) * all_held * (waits_per_poll / 2.0).min(1.0);
        hidden.min(unit(Some(all_held - unit(operator.runnable))))
    }
}

impl Pool {
    pub(super) fn is_full(&self) -> bool {
        self.busy >= FULL * self.threads
    }

    /// The operator whose long polls keep a thread from the others.
    pub(crate) fn holder(&self) -> Option<OperatorId> {
        (self.holder.0 >= NOTICEABLE).then_some(self.holder.1)
    }
}

pub(super) fn pool_key(operator: &OperatorStatus) -> Option<Option<u32>> {
    let is_task = operator.pool.is_some() || unit(operator.runnable) > 0.0;
    (is_task && operator.thread_group.is_none()).then_some(operator.pool)
}

/// How many threads an operator holds in long polls, on average.
pub(crate) fn threads_held(operator: &OperatorStatus) -> f64 {
    polling_threads(operator) * unit(operator.long_step_share)
}

fn is_short_of_threads(status: &Status, operator: &OperatorStatus) -> bool {
    let runnable = unit(operator.runnable);
    // A worker that lives for a moment spends most of it in starting.
    let lived = mean_workers(operator).min(1.0) * status.run.elapsed_seconds;
    runnable >= SHORT_OF_THREADS && runnable * lived >= STARTING_SECONDS
}
