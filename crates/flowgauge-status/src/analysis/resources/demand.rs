//! How much of its time each operator needs for the flow that it is offered.
//!
//! All of it is read from a status alone, so a saved report is judged as the live run was.

use typed_index_collections::ti_vec;

use super::{
    cores::{CoreSet, Cores},
    flows::{Flow, flows},
    slots::SlotDemand,
    threads::Threads,
};
use crate::{
    analysis::{figures::*, network::Network, thresholds::*},
    model::{ByLink, ByOperator, LinkId, OperatorId, OperatorStatus, Status},
};

/// Whether there would be more for an operator to do if it were faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Supply {
    /// Its sources wait for the outside world.
    #[default]
    Paced,
    /// A source always has input at hand.
    Ready,
    /// A source is held back, or work piles up or is dropped on the way.
    Excess,
}

/// Shares are of the window, and are means over the operator's workers unless they say otherwise.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    /// The workers that the shares are spread over.
    pub(crate) workers: f64,
    /// Its own work: busy time, and waits for things that are not operators.
    pub(crate) mean: f64,
    /// The same for its busiest worker.
    pub(crate) peak: f64,
    /// The part of `mean` spent on things that are not seen, such as a database or a sleep. They
    /// may or may not serve more workers at once.
    pub(crate) unseen: f64,
    /// The part of `mean` that may be a wait for a timer, and so no work at all.
    pub(crate) maybe_timer: f64,
    /// The part of `mean` that may be a wait for another operator, as on a channel that has no probe.
    pub(crate) maybe_others: f64,
    /// Whether it would have time to spare if its doubtful waits are no work. That includes a source's
    /// waits, which may be for input.
    pub(crate) is_supposed: bool,
    /// Time in which its workers wait for each other.
    pub(crate) contending: f64,
    /// Time that its tasks lose because no thread is free, where that is much.
    pub(crate) threadless: f64,
    /// The share of its workers' time spent waiting for input from the outside world, or 0.
    pub(crate) outside: f64,
    /// The share of its workers' time spent waiting for the operators after it.
    pub(crate) held_back: f64,
    /// The share of its workers' time spent waiting for input, from outside or not.
    pub(crate) starved: f64,
    /// What the sources offer it over what it gets through. Above 1 where work piles up or is dropped.
    pub(crate) offered: f64,
    /// Whether others wait for it, or work piles up at it.
    pub(crate) is_pressed: bool,
    /// Whether its own workers are the queue, so that more of them would only wait too.
    pub(crate) is_piling_up: bool,
    /// Whether it, or an operator after it, never pauses and has a backlog that is not seen. How much more
    /// input there is for it is then unknown.
    pub(crate) may_fall_behind: bool,
    /// Whether it takes turns with other operators on an engine's threads.
    pub(crate) is_grouped: bool,
    pub(crate) supply: Supply,
    pub(crate) slots: Option<SlotDemand>,
}

/// Which time counts as work. Each step adds time that is more doubtful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Counted {
    #[default]
    Measured,
    /// Also [`Demand::maybe_timer`].
    Timers,
    /// Also [`Demand::maybe_others`].
    All,
}

impl Demand {
    /// The part of `mean` that does not count as work.
    pub(crate) fn left_out(&self, counted: Counted) -> f64 {
        match counted {
            Counted::Measured => self.maybe_timer + self.maybe_others,
            Counted::Timers => self.maybe_others,
            Counted::All => 0.0,
        }
    }

    /// The mean load of all workers but the busiest.
    pub(crate) fn others(&self) -> f64 {
        let workers = self.workers.max(2.0);
        ((self.mean * workers - self.peak) / (workers - 1.0)).clamp(0.0, self.peak)
    }

    /// The busiest worker's load over the mean of the others. 1 for a single worker.
    pub(crate) fn skew(&self) -> f64 {
        match self.workers >= 2.0 && self.peak > 0.0 {
            true => self.peak / self.others().max(self.peak * 1e-3),
            false => 1.0,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Demands {
    pub(crate) operators: ByOperator<Demand>,
    pub(super) flows: ByLink<Flow>,
    pub(crate) threads: Threads,
    pub(crate) cores: Option<Cores>,
}

impl Demands {
    pub(crate) fn new(status: &Status, network: &Network) -> Self {
        let mut demands = Self {
            operators: ti_vec![Demand::default(); status.operators.len()],
            flows: flows(status, network),
            threads: Threads::of(status),
            cores: Cores::of(status),
        };
        for (waiter, row) in status.operators_by_id() {
            for awaited in network.awaited(waiter) {
                if !network.is_fed_by(waiter, awaited) {
                    let share = share_waiting_for(row, &status.operators[awaited]);
                    demands.operators[waiter].held_back += share;
                    demands.operators[awaited].is_pressed |= share > NOTICEABLE;
                }
            }
        }
        let is_whole_run = status.run.covers_whole_run();
        for &id in network.parts.iter().flatten() {
            let reader = Reader {
                status,
                network,
                demands: &demands,
                id,
                operator: &status.operators[id],
                is_root: network.is_root(id),
                is_whole_run,
            };
            demands.operators[id] = reader.demand();
        }
        for &id in network.parts.iter().flatten().rev() {
            if demands.operators[id].may_fall_behind {
                let sources = network.feeds(id).map(|link| network.links[link].source);
                for source in sources.chain(network.feeder(id)) {
                    demands.operators[source].may_fall_behind = true;
                }
            }
        }
        demands
    }

    /// The cores on which an operator runs, as far as they are known.
    pub(crate) fn cores_of(&self, id: OperatorId) -> impl Iterator<Item = &CoreSet> {
        self.cores.iter().flat_map(move |cores| cores.sets_of(id))
    }
}

/// Reads one operator. The demands of all that feed it are known by then.
struct Reader<'a> {
    status: &'a Status,
    network: &'a Network,
    demands: &'a Demands,
    id: OperatorId,
    operator: &'a OperatorStatus,
    is_root: bool,
    is_whole_run: bool,
}

impl Reader<'_> {
    fn demand(&self) -> Demand {
        let (operator, mut demand) = (self.operator, self.demands.operators[self.id]);
        let piles_up = self.pile_up();
        demand.offered = (self.offered() * piles_up).min(1e6);
        demand.is_piling_up = piles_up > 1.0;
        demand.is_grouped = operator.thread_group.is_some();
        demand.is_pressed |= demand.is_piling_up || self.any_input(|flow| flow.is_pressing);
        demand.workers = operator.workers.max(1).into();
        let is_at_work = self.is_whole_run || !operator.state.has_ended();
        if operator.slots.is_some() && is_at_work {
            // With a link to send requests on, a wait for another operator is likelier for their answers.
            let waits = if self.network.outputs[self.id].is_empty() {
                demand.held_back
            } else {
                0.0
            };
            let held_back = unit(Some(unit(operator.blocked) + waits));
            let asleep = self.asleep().max(unit(operator.helped));
            demand.slots = SlotDemand::of(operator, asleep, held_back);
        }
        if let Some(slots) = demand.slots.filter(|_| operator.workers == 0) {
            demand.held_back += slots.ready;
        } else if operator.workers == 0 {
            let is_held = self.any_output(|flow| flow.is_pressing);
            // With no worker to watch, only its links speak for it.
            let is_stopper = !is_held
                && (demand.is_pressed || self.is_root && self.any_output(|flow| flow.rate > 0.0));
            (demand.mean, demand.held_back) = (f64::from(is_stopper), f64::from(is_held));
            demand.is_supposed = self.is_root;
            demand.peak = demand.mean;
        } else {
            demand.held_back += unit(operator.blocked);
            demand.starved = unit(operator.starved);
            demand.outside = self.outside(&demand);
            if is_at_work {
                self.add_work(&mut demand);
            }
        }
        demand.may_fall_behind =
            demand.peak >= NO_PAUSE && self.any_input(|flow| flow.hides_backlog);
        demand.supply = self.supply(&demand);
        demand
    }

    fn any_input(&self, test: impl Fn(&Flow) -> bool) -> bool {
        (self.network.inputs[self.id].iter()).any(|&link| test(&self.demands.flows[link]))
    }

    fn any_output(&self, test: impl Fn(&Flow) -> bool) -> bool {
        (self.network.outputs[self.id].iter()).any(|&link| test(&self.demands.flows[link]))
    }

    /// Whether it sends again and again until there is room, so that its time goes on that.
    fn is_retrying(&self) -> bool {
        self.any_output(|flow| flow.is_retried)
    }

    /// Workers that start, per worker that ends, where they pile up. Otherwise 1.
    fn pile_up(&self) -> f64 {
        let started = positive(self.operator.workers_started_per_second);
        let kept = ratio(positive(self.operator.worker_trend_per_second), started);
        1.0 / (1.0 - kept.min(NEAR_ENOUGH))
    }

    /// What its sources offer it, over what it takes from its links.
    fn offered(&self) -> f64 {
        let earlier = |operator: OperatorId| self.demands.operators[operator].offered;
        let (mut offered, mut taken) = (0.0, 0.0);
        for link in self.network.feeds(self.id) {
            let (flow, source) = (&self.demands.flows[link], self.network.links[link].source);
            offered += flow.rate * earlier(source) * (1.0 + flow.dropped);
            taken += flow.rate * (1.0 - flow.kept);
        }
        match self.network.feeder(self.id) {
            Some(feeder) => earlier(feeder),
            None if taken > 0.0 && offered.is_finite() => offered / taken,
            None => 1.0,
        }
    }

    fn outside(&self, demand: &Demand) -> f64 {
        let operator = self.operator;
        let is_source = self.is_root && self.network.inputs[self.id].is_empty();
        let waited = match is_source {
            // What its threads do between items is not seen.
            true if operator.per_item => unit(operator.starved_outside),
            true => unit(operator.starved),
            // An operator that others wait for is not waiting for input, whatever it calls the wait.
            false if demand.is_pressed => 0.0,
            false => unit(operator.starved_outside),
        };
        let waited = match self.demands.threads.group_of(operator) {
            // On shared threads an operator is also starved while it waits for its turn.
            Some(group) => {
                let is_for_input = match group.input_wait {
                    Some(share) => share > 1.0 - FULL,
                    None => waited * presence(operator) >= group.load,
                };
                let counts = is_for_input && group.load < FULL && !operator.scope_self;
                if counts { waited } else { 0.0 }
            }
            // Between its tasks, a source waits for the outside world to start the next.
            None if is_source && operator.short_lived && !demand.is_pressed => {
                let idle = 1.0 - presence(operator);
                let is_uncapped = idle > UNCAPPED_TASKS || mean_workers(operator) < FULL;
                waited.max(if is_uncapped { idle } else { 0.0 })
            }
            None => waited,
        };
        if waited >= SOME { waited } else { 0.0 }
    }

    fn add_work(&self, demand: &mut Demand) {
        let operator = self.operator;
        let is_grouped = operator.thread_group.is_some();
        // A wait for the helpers of the work in its slots is a wait for that work.
        let in_slots = unit(operator.helped.filter(|_| demand.slots.is_some()));
        let busy = unit(Some(self.busy(demand) - in_slots));

        // A sink that is blocked waits for a consumer that has no probe.
        let is_last = self.network.outputs[self.id].is_empty();
        let mut awaiting = awaiting_unknown(operator);
        if demand.is_pressed {
            awaiting += if is_last { unit(operator.blocked) } else { 0.0 };
            awaiting += unit(operator.starved_outside) - demand.outside.min(1.0);
        } else if is_grouped {
            awaiting = 0.0;
        }
        let (contending, mut idle) = match demand.slots {
            Some(_) => (0.0, 0.0),
            None => self.waits_for_itself(demand),
        };
        let mut awaiting = unit(Some(awaiting + idle));
        if let Some(slots) = demand.slots {
            (awaiting, idle) = slots.split(operator, awaiting);
        }
        let mut runnable = if is_grouped {
            0.0
        } else {
            unit(operator.runnable)
        };
        let hidden = self.demands.threads.hidden_wait(self.status, operator);
        let lost = runnable + hidden;
        if lost >= NOTICEABLE.max(SHORT_OF_THREADS * (busy + awaiting + runnable)) {
            (demand.threadless, runnable) = (lost, 0.0);
            awaiting = unit(Some(awaiting - hidden));
        }
        // A pool of helpers may or may not have threads for more workers.
        let helped = unit(operator.helped) - in_slots;
        let asleep = self.asleep().max(helped).min(busy);
        demand.mean = busy + awaiting + runnable;
        demand.unseen = if operator.waits_scale {
            0.0
        } else {
            asleep + awaiting
        };
        demand.contending = contending;
        self.add_doubts(demand, awaiting, idle);

        if operator.short_lived && demand.is_pressed && !demand.is_piling_up {
            // Their highest number counts tasks that were only just ending.
            demand.workers = (mean_workers(operator) - (1.0 - FULL)).ceil().max(1.0);
        }
        let (mut presence, excess) = self.spread(demand, awaiting > busy);
        if self.is_whole_run && excess == 0.0 && self.any_input(|flow| flow.kept > 0.0) {
            // Its pauses came before the backlog began to grow, and are of no use for working that off.
            presence /= (1.0 - demand.starved).max(WORTH_NAMING);
        }
        for share in [
            &mut demand.mean,
            &mut demand.unseen,
            &mut demand.maybe_timer,
            &mut demand.maybe_others,
            &mut demand.contending,
            &mut demand.threadless,
        ] {
            *share = (*share * presence).min(1.0);
        }
        demand.peak = (demand.mean + excess.min(demand.mean * demand.workers)).min(1.0);
    }

    /// Its busy share, less the time that the process's own threads took its core.
    fn busy(&self, demand: &Demand) -> f64 {
        let operator = self.operator;
        if self.is_slow() && !demand.is_pressed && !self.is_root {
            // A window that holds a record or two is full or empty by chance.
            let worked = positive(operator.busy_seconds);
            return ratio(worked, worked + positive(operator.idle_seconds));
        }
        let busy = unit(operator.busy);
        let is_crowded =
            (self.demands.cores_of(self.id)).any(|set| set.are_taken && !set.are_shared);
        let crowded = self.demands.cores.as_ref().filter(|_| is_crowded);
        match (crowded, &operator.busy_parts) {
            (None, _) => busy,
            (Some(_), Some(parts)) => unit(Some(busy - parts.core_wait)),
            (Some(cores), None) => match ratio(cores.uses[self.id], busy_threads(operator)) {
                on_a_core @ COMPUTES..1.0 if operator.thread_group.is_none() => busy * on_a_core,
                _ => busy,
            },
        }
    }

    fn is_slow(&self) -> bool {
        let step = positive(self.operator.steps.map(|steps| steps.p50_seconds));
        let pause = step.max(positive(self.operator.typical_pause_seconds));
        !self.is_whole_run
            && self.operator.thread_group.is_none()
            && pause * FEW_RECORDS > positive(self.status.run.window_seconds)
    }

    /// The part of its busy share in which its threads slept or waited for a device.
    fn asleep(&self) -> f64 {
        let operator = self.operator;
        match (&operator.busy_parts, operator.cpu_cores) {
            (Some(parts), _) => unit(Some(parts.sleeping + parts.disk + parts.network)),
            (None, Some(cores)) if cores < COMPUTES * busy_threads(operator) => unit(operator.busy),
            (None, _) => 0.0,
        }
    }

    /// Splits the time in which its workers wait for each other into contention, and waits that are
    /// likelier for a job. Idle workers also queue at a lock: that of a receiver that they share.
    fn waits_for_itself(&self, demand: &Demand) -> (f64, f64) {
        let operator = self.operator;
        let (waited, workers) = (
            share_waiting_for(operator, operator),
            mean_workers(operator),
        );
        if demand.is_pressed || waited * workers < 0.5 {
            return (waited, 0.0);
        }
        let at_work =
            (unit(operator.busy) + awaiting_unknown(operator) - unit(operator.parked)) * workers;
        match self.is_root && demand.outside == 0.0 {
            true if (FULL..MORE_THAN_A_LOCK).contains(&at_work) => (waited, 0.0),
            true => (0.0, waited),
            // Nothing waits for it, so it has taken all its input.
            false => (0.0, 0.0),
        }
    }

    /// Marks the parts of `awaiting`, and of its sleep, that may not be work. `idle` is in `awaiting`.
    fn add_doubts(&self, demand: &mut Demand, awaiting: f64, idle: f64) {
        let operator = self.operator;
        demand.maybe_others = match operator.parked {
            _ if self.is_retrying() => demand.mean,
            _ if operator.waits_scale => 0.0,
            _ if demand.slots.is_some() => idle,
            Some(parked) => (unit(Some(parked)) + idle).min(awaiting),
            // A task that no worker wakes waits for a timer or a socket. So does, most likely, an operator
            // that also finds time to wait for its input.
            None if operator.pool.is_some() || unit(operator.starved) >= SOME => idle,
            None => unit(Some(awaiting - awaiting_by_name(operator))),
        };
        let on_devices =
            (operator.busy_parts.as_ref()).map_or(0.0, |parts| parts.disk + parts.network);
        let at_work = on_devices.max(unit(operator.helped));
        let asleep = unit(Some(demand.unseen - at_work - demand.maybe_others));
        let mut doubtful = demand.maybe_others;
        if !demand.is_pressed {
            // A source that nothing holds back may be waiting for its input. Either way it brings no more.
            doubtful += if self.is_root && demand.held_back <= NOTICEABLE {
                asleep
            } else {
                0.0
            };
            // An operator that never waits for input may run on a timer, and tasks that come and go
            // need not queue at all.
            let has_starved = unit(operator.starved) > 0.0 || operator.starved_waits.is_some();
            if !self.is_root && (!has_starved || operator.short_lived) {
                demand.maybe_timer = unit(Some(asleep - awaiting_by_name(operator)));
            }
        }
        demand.is_supposed = doubtful + demand.maybe_timer > (1.0 - FULL) * demand.mean;
    }

    /// The share of the window for which its workers count as present, and by how much its busiest
    /// worker's load exceeds the mean.
    fn spread(&self, demand: &Demand, is_awaiting: bool) -> (f64, f64) {
        let operator = self.operator;
        let presence = (mean_workers(operator) / demand.workers).min(1.0);
        let (peak, share) = match is_awaiting {
            true => (
                operator.load_with_awaiting,
                unit(operator.busy) + unit(operator.awaiting),
            ),
            false => (
                operator.load.or(operator.busiest_worker),
                unit(operator.busy),
            ),
        };
        if demand.is_piling_up {
            return (1.0, 0.0);
        } else if operator.short_lived {
            return (presence, 0.0);
        }
        let peak = unit(peak);
        // Live, a worker that has just started is judged by its own time. In a report, a worker that
        // was done early had less to do.
        let presence = match self.is_whole_run {
            true => presence,
            false => presence.max(ratio(peak, share).min(1.0)),
        };
        let excess = (peak - share * presence).max(0.0) * ratio(demand.mean, share).min(1.0);
        (
            presence,
            if excess == 0.0 || self.evens_out(demand) {
                0.0
            } else {
                excess
            },
        )
    }

    /// Whether an uneven load says nothing about what the operator could do.
    fn evens_out(&self, demand: &Demand) -> bool {
        let (status, operator) = (self.status, self.operator);
        if operator.thread_group.is_some() {
            return false;
        } else if demand.slots.is_some() {
            // The time that a worker waits for a slot is no load.
            return true;
        }
        let is_shared = shares_its_queues(status, self.network, self.id);
        // A consumer that favours one worker of a source keeps that worker busy. While the others have
        // records ready and the consumer never waits, it would do as well with theirs.
        let has_reserves = self.is_root
            && unit(operator.blocked) > NOTICEABLE
            && self.network.outputs[self.id].iter().any(|&link| {
                let link = &status.links[link];
                link.overloaded && link.starved.is_some_and(|starved| starved < NOTICEABLE)
            });
        is_shared && presence(operator) >= FULL
            || has_reserves
            || self.is_slow() && !demand.is_pressed
    }

    fn supply(&self, demand: &Demand) -> Supply {
        let (flows, network) = (&self.demands.flows, self.network);
        if demand.offered > 1.0 + f64::EPSILON * 8.0 || self.any_input(|flow| flow.is_draining) {
            return Supply::Excess;
        }
        if self.is_root {
            let has_left = !self.is_whole_run && self.operator.state.has_ended();
            let is_held = demand.held_back > NOTICEABLE || self.is_retrying();
            return match is_held && !has_left {
                true => Supply::Excess,
                false if demand.outside > 0.0 => Supply::Paced,
                false => Supply::Ready,
            };
        }
        let least = match demand.may_fall_behind {
            true => Supply::Ready,
            false => Supply::Paced,
        };
        let of = |operator: OperatorId| self.demands.operators[operator].supply;
        let by_link = |link: LinkId| of(network.links[link].source);
        let in_step = |&link: &LinkId| flows[link].is_in_step;
        // Inputs that are read in step bring only as much as the scarcest of them.
        let scarcest = network.feeds(self.id).filter(in_step).map(by_link).min();
        // Nor does an input count that the operator leaves waiting while it waits for another.
        let is_read = |link: &LinkId| {
            let elsewhere = unit(self.operator.starved) - flows[*link].starved;
            let is_left_waiting = elsewhere > NOTICEABLE && flows[*link].is_overloaded;
            !in_step(link) && !is_left_waiting
        };
        let others = network.feeds(self.id).filter(is_read).map(by_link);
        let all = others
            .chain(scarcest)
            .chain(network.feeder(self.id).map(of));
        all.max().unwrap_or(Supply::Ready).max(least)
    }
}
