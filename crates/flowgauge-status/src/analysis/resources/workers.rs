//! What an operator's workers, and a lock that they share, can bear under a plan.

use super::{Model, Waits, demand::Counted};
use crate::{
    analysis::{
        figures::{mean_workers, positive, ratio, unit},
        thresholds::{FULL, LASTING_SKEW, NOTICEABLE, ONLY_COMPUTES, SOME},
    },
    model::{OperatorId, State},
};

impl Model<'_> {
    /// The load of an operator's busiest worker under the plan, at the flow that is offered.
    pub(super) fn work(&self, id: OperatorId, counted: Counted, waits: Waits) -> f64 {
        let demand = &self.demands.operators[id];
        let (shared, hot) = self.shared_and_hot(id);
        let (now, then) = (demand.workers, self.workers[id]);
        let (spread, contending) = if then == now || demand.is_piling_up {
            (1.0, 1.0)
        } else {
            let spread = self.workers_in_use(id, now) / self.workers_in_use(id, then);
            // Fewer workers wait less for each other. What more of them wait is the lock's load.
            (spread, spread.min(ratio(then - 1.0, now - 1.0)))
        };
        let mut load = hot + shared * spread + demand.contending * contending;
        match waits {
            Waits::Scale => {
                load *= 1.0 - ratio(demand.left_out(counted), demand.mean + demand.contending)
            }
            // A rate limit soaks up whatever time a worker has left, however short the wait is now.
            Waits::DoNotScale if demand.peak >= FULL && demand.unseen >= SOME => {
                load = load.max(demand.peak);
            }
            Waits::DoNotScale => load = load.max(demand.unseen),
        }
        load * demand.offered / self.speeds[id]
    }

    /// The load that more workers would share, and the further load that a hot key keeps in one worker.
    pub(super) fn shared_and_hot(&self, id: OperatorId) -> (f64, f64) {
        let demand = &self.demands.operators[id];
        match demand.skew() >= LASTING_SKEW {
            true => (demand.others(), demand.peak - demand.others()),
            false => (demand.peak, 0.0),
        }
    }

    /// The busiest worker's load over that of the others, under the plan.
    pub(super) fn skew(&self, id: OperatorId) -> f64 {
        let demand = &self.demands.operators[id];
        let (shared, hot) = self.shared_and_hot(id);
        match self.workers[id] {
            workers if workers == demand.workers => demand.skew(),
            workers if workers > 1.0 => 1.0 + hot / (shared * demand.workers / workers).max(1e-9),
            _ => 1.0,
        }
    }

    /// The most workers of an operator that can compute at once, if computing is all that it does.
    pub(super) fn most_at_once(&self, id: OperatorId) -> f64 {
        let operator = &self.status.operators[id];
        let active = (unit(operator.busy) + unit(operator.awaiting)) * mean_workers(operator);
        let on_a_core = ratio(positive(operator.cpu_cores), active);
        let cores = (self.demands.cores.as_ref()).filter(|_| on_a_core >= ONLY_COMPUTES);
        cores
            .and_then(|cores| cores.allowed_for(id))
            .map_or(f64::INFINITY, |cores| {
                cores.max(self.demands.operators[id].workers)
            })
    }

    /// How many of `workers` would work at once, on average. For example, three workers need two
    /// rounds for a job of four records, and so do the work of two.
    fn workers_in_use(&self, id: OperatorId, workers: f64) -> f64 {
        let workers = workers.min(self.most_at_once(id));
        let mut inputs = self.network.inputs[id]
            .iter()
            .map(|&link| &self.status.links[link]);
        let took_all = self.status.run.state == State::Completed
            && inputs.all(|link| link.queued.max(link.discarded).unwrap_or(0) == 0);
        match self.status.operators[id].records_in {
            Some(records @ 1..) if took_all => records as f64 / (records as f64 / workers).ceil(),
            _ => workers,
        }
    }

    /// The fewest workers that can bear `level` times the offered flow, or that come nearest to it.
    pub(super) fn workers_for(&self, id: OperatorId, level: f64) -> f64 {
        let (demand, (shared, hot)) = (&self.demands.operators[id], self.shared_and_hot(id));
        if let Some(group) = self.demands.threads.group_of(&self.status.operators[id]) {
            return (group.load * level * demand.workers).ceil();
        }
        let room = (1.0 / (level * demand.offered) - hot).max(hot * 0.01);
        let needed = (shared + demand.contending) * demand.workers / room;
        needed.min(self.most_at_once(id)).ceil()
    }

    /// The share of time for which the lock or pool that an operator's workers share is taken.
    pub(super) fn lock(&self, id: OperatorId, waits: Waits) -> f64 {
        let demand = &self.demands.operators[id];
        let waiting = demand.contending * demand.workers;
        let has_work = demand.is_pressed || self.network.is_root(id) && demand.outside == 0.0;
        let taken = match (has_work, waits) {
            // A pool with several places can be full with few waiting.
            (true, Waits::DoNotScale) if demand.contending >= NOTICEABLE => 1.0,
            (true, _) => match lock_use(demand.workers, waiting) {
                FULL.. => 1.0,
                taken => taken,
            },
            (false, Waits::DoNotScale) => lock_use(demand.workers, waiting),
            (false, Waits::Scale) => 0.0,
        };
        taken * demand.offered / self.speeds[id]
    }
}

/// The share of time for which a lock is held, if `waiting` of its `workers` wait for it on average.
///
/// This is the machine-repair model of queueing theory, in which the lock is free with the
/// probability given by Erlang's B formula. Its times are random. With steadier times, the same wait
/// means a fuller lock, so this is the lowest use that the wait allows.
fn lock_use(workers: f64, waiting: f64) -> f64 {
    const MOST: f64 = 64.0;
    let count = workers.clamp(2.0, MOST).round();
    let waiting = waiting * count / workers.max(2.0);
    let (mut low, mut high, mut held) = (1e-6_f64, 1e6, 0.0);
    for _ in 0..24 {
        // A worker's time away from the lock, over its time in the lock.
        let away = (low * high).sqrt();
        let step = |free: f64, worker| away * free / (f64::from(worker) + away * free);
        held = 1.0 - (1..=count as u32).fold(1.0, step);
        if count - held * (away + 1.0) > waiting {
            low = away;
        } else {
            high = away;
        }
    }
    held
}

#[cfg(test)]
mod tests {
    use super::lock_use;

    #[test]
    fn a_lock_is_as_full_as_the_machine_repair_model_says() {
        // Two workers that are away for as long as they hold the lock: it is free a fifth of the
        // time, and both want it for two fifths.
        assert!((lock_use(2.0, 0.4) - 0.8).abs() < 1e-3);
        assert!(lock_use(4.0, 2.9) > 0.999);
        assert!(lock_use(500.0, 499.0) > 0.999);
        assert!(lock_use(8.0, 0.001) < 0.05);
    }
}
