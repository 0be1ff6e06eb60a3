//! Everything in one part of the graph that a higher flow could use up.
//!
//! The list has the same entries in the same order under every plan. Only their weights differ.

use std::{collections::BTreeMap, ops::Range};

use super::{Model, Premises, Waits, cores::CoreSet, demand::Counted, threads::pool_key};
use crate::{
    analysis::figures::{busy_threads, polling_threads, presence, ratio},
    analysis::thresholds::{COMPUTES, SOME},
    model::{LinkId, OperatorId},
};

/// The kinds of resource. The hardest to enlarge sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// The cores that the run can get.
    Cores,
    /// The input from the outside world.
    Input,
    /// A link's credit.
    Link,
    /// A lock or a pool that an operator's workers share.
    Lock,
    /// The requests that an operator keeps in flight.
    Window,
    /// A task's time, of which much is lost while another holds its thread.
    HeldThread,
    /// The threads of a runtime.
    Pool,
    /// The threads on which a group of operators take turns.
    Group,
    /// The pieces of work that an operator may have under way at once.
    Slots,
    /// An operator's workers, or the busiest of them.
    Work,
}

/// Something that is used up when `fixed + Σ weight × level` over its operators reaches 1.
#[derive(Debug)]
pub(super) struct Resource {
    pub(super) kind: Kind,
    /// The operator to name, unless that is whichever takes most of the resource.
    pub(super) cause: Option<OperatorId>,
    pub(super) link: Option<LinkId>,
    /// For the cores of one machine, its position in the status.
    pub(super) machine: Option<usize>,
    /// Whether it is used up only if doubtful waits are work.
    pub(super) is_supposed: bool,
    /// What other parts of the graph take.
    pub(super) fixed: f64,
    /// How much of it the flow that is offered would take.
    pub(super) load: f64,
    /// Where its operators are in [`Resources::terms`].
    terms: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Resources {
    pub(super) list: Vec<Resource>,
    /// Pairs of an operator and its weight.
    terms: Vec<(OperatorId, f64)>,
}

impl Resources {
    /// A resource has at least one term.
    pub(super) fn terms(&self, resource: &Resource) -> &[(OperatorId, f64)] {
        &self.terms[resource.terms.clone()]
    }

    /// Adds a resource that one operator uses, and is named for.
    fn add(&mut self, kind: Kind, operator: OperatorId, load: f64) -> &mut Resource {
        let resource = self.add_shared(kind, 0.0, [(operator, load)]);
        resource.cause = Some(operator);
        resource
    }

    fn add_shared(
        &mut self,
        kind: Kind,
        fixed: f64,
        terms: impl IntoIterator<Item = (OperatorId, f64)>,
    ) -> &mut Resource {
        let (first, fixed) = (self.terms.len(), fixed.clamp(0.0, 0.999));
        self.terms.extend(terms);
        self.list.push_mut(Resource {
            kind,
            cause: None,
            link: None,
            machine: None,
            is_supposed: false,
            fixed,
            load: fixed + self.terms[first..].iter().map(|term| term.1).sum::<f64>(),
            terms: first..self.terms.len(),
        })
    }
}

impl Model<'_> {
    /// Lists the resources of `part` under the plan that is in force.
    pub(super) fn list(
        &self,
        part: &[OperatorId],
        premises: &Premises,
        waits: Waits,
        resources: &mut Resources,
    ) {
        resources.list.clear();
        resources.terms.clear();
        self.add_cores(part, resources);
        self.add_pools(part, resources);
        for window in &premises.windows {
            let counts =
                window.is_seen || premises.counted == Counted::All || waits == Waits::DoNotScale;
            let load = if counts {
                self.round_trips(window, waits)
            } else {
                0.0
            };
            let resource = resources.add(Kind::Window, window.waiter, load);
            (resource.cause, resource.is_supposed) =
                (Some(self.slowest_in(window)), !window.is_seen);
        }
        for &link in &premises.links {
            let target = self.network.links[link].target;
            let load = self.demands.operators[target].offered * self.link_time(link, waits);
            // A link that drops what does not fit leaves its sender alone.
            let user = match self.filling.is_lossy(link) {
                true => target,
                false => self.network.links[link].source,
            };
            resources.add(Kind::Link, user, load).link = Some(link);
        }
        for &id in part {
            self.add_input(id, premises, resources);
            match self.demands.operators[id].is_grouped {
                true => self.add_group(id, waits, resources),
                false => self.add_workers(id, premises, waits, resources),
            }
        }
    }

    /// A source that waits for the outside gets no more than it does now, but for the time in which
    /// it is held back.
    fn add_input(&self, id: OperatorId, premises: &Premises, resources: &mut Resources) {
        let (operator, demand) = (&self.status.operators[id], &self.demands.operators[id]);
        if demand.outside == 0.0 || demand.may_fall_behind {
            return;
        }
        let taken = match premises.caught_up.binary_search(&id) {
            Ok(_) => 1.0,
            Err(_) if operator.short_lived => 1.0 - demand.held_back,
            Err(_) => (1.0 - demand.held_back) * presence(operator),
        };
        resources.add(Kind::Input, id, taken.max(0.0) * demand.offered);
    }

    fn add_workers(
        &self,
        id: OperatorId,
        premises: &Premises,
        waits: Waits,
        resources: &mut Resources,
    ) {
        let demand = &self.demands.operators[id];
        if let Some(slots) = demand.slots {
            resources
                .add(Kind::Slots, id, self.slot_load(id, slots, waits))
                .is_supposed = slots.is_supposed;
        }
        if demand.contending > 0.0 {
            // With no link, its workers may as well be idle on a queue that they share.
            let is_alone = self.network.parts[self.network.part_of[id]].len() == 1;
            (resources.add(Kind::Lock, id, self.lock(id, waits))).is_supposed = is_alone;
        }
        if demand.peak + demand.threadless == 0.0 {
            return;
        }
        let load = self.work(id, premises.counted, waits);
        let lacks_cores =
            self.workers[id] > demand.workers && self.workers[id] > self.most_at_once(id);
        let kind = if lacks_cores { Kind::Cores } else { Kind::Work };
        let resource = resources.add(kind, id, load);
        resource.is_supposed = demand.is_supposed;
        if lacks_cores {
            resource.machine = self.demands.cores_of(id).next().and_then(|set| set.machine);
        }

        if demand.threadless == 0.0 {
            return;
        }
        let pool = self.demands.threads.pool_of(&self.status.operators[id]);
        if !pool.is_some_and(|pool| pool.is_full()) {
            let holder = pool.and_then(|pool| pool.holder()).unwrap_or(id);
            let lost = demand.threadless * demand.offered / self.speeds[holder];
            resources.add(Kind::HeldThread, id, load + lost).cause = Some(holder);
        }
    }

    /// Adds a group once, at its first member. Operators that take turns add up.
    /// Their busiest workers need not be on one thread, so the sum
    /// is scaled to what the busiest thread has shown.
    fn add_group(&self, member: OperatorId, waits: Waits, resources: &mut Resources) {
        let group = self
            .demands
            .threads
            .group_of(&self.status.operators[member]);
        let Some(group) = group.filter(|group| group.members[0] == member) else {
            return;
        };
        let demands = group.members.iter().map(|&id| &self.demands.operators[id]);
        let (total, unseen) = demands.fold((0.0, 0.0), |(total, unseen), demand| {
            (total + demand.peak, unseen + demand.unseen)
        });
        let scale = ratio((group.load + unseen).min(1.0), total);
        // What queues between operators that take turns is worked off in their next turn.
        let weight =
            |id| self.work(id, Counted::All, waits) / self.demands.operators[id].offered * scale;
        resources.add_shared(
            Kind::Group,
            0.0,
            group.members.iter().map(|&id| (id, weight(id))),
        );
    }

    fn add_pools(&self, part: &[OperatorId], resources: &mut Resources) {
        if !self.demands.threads.has_pools() {
            return;
        }
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for &id in part {
            if let Some(key) = pool_key(&self.status.operators[id]) {
                members.entry(key).or_default().push(id);
            }
        }
        for tasks in members.values() {
            let Some(pool) = self
                .demands
                .threads
                .pool_of(&self.status.operators[tasks[0]])
            else {
                continue;
            };
            let busy = |id: OperatorId| polling_threads(&self.status.operators[id]);
            let elsewhere = pool.busy - tasks.iter().copied().map(busy).sum::<f64>();
            let terms = tasks
                .iter()
                .map(|&id| (id, self.scaled(id, busy(id)) / pool.threads));
            let resource = resources.add_shared(Kind::Pool, elsewhere / pool.threads, terms);
            resource.cause = pool.holder().filter(|_| elsewhere > pool.busy / 2.0);
        }
    }

    /// Adds all of the run's cores, and those of each machine that the part runs on.
    fn add_cores(&self, part: &[OperatorId], resources: &mut Resources) {
        let Some(cores) = &self.demands.cores else {
            return;
        };
        let busy = |id: OperatorId| busy_threads(&self.status.operators[id]);
        let users = part.iter().map(|&id| (id, cores.uses[id], busy(id)));
        self.add_core_set(cores.set(None), users, resources);
        let mut machines = BTreeMap::<_, Vec<_>>::new();
        for &id in part {
            for place in cores.places(id) {
                (machines.entry(place.machine).or_default()).push((id, place.cores, place.busy));
            }
        }
        for (machine, users) in machines {
            self.add_core_set(cores.set(Some(machine)), users.iter().copied(), resources);
        }
    }

    /// `users` are the part's operators, each with the cores that it uses of `set` and its busy threads.
    fn add_core_set(
        &self,
        set: Option<&CoreSet>,
        users: impl Iterator<Item = (OperatorId, f64, f64)> + Clone,
        resources: &mut Resources,
    ) {
        let Some(set) = set.filter(|set| set.used > 0.0) else {
            return;
        };
        let all = set.used + set.free;
        let here: f64 = users.clone().map(|(_, cores, _)| cores).sum();
        // The parts that a plan changes have the free cores only once between them.
        let elsewhere = set.used - here + set.free * (1.0 - 1.0 / self.changed_parts);
        // The scheduler gives a part that mostly sleeps its little time, however full the others keep the cores.
        let busy: f64 = users.clone().map(|(_, _, busy)| busy).sum();
        let elsewhere = if here < COMPUTES * busy && here < SOME * all {
            0.0
        } else {
            elsewhere
        };
        let terms = users.map(|(id, cores, _)| (id, self.scaled(id, cores) / all));
        (resources.add_shared(Kind::Cores, elsewhere / all, terms)).machine = set.machine;
    }

    /// What an operator would need of something of which it needs `amount` now.
    fn scaled(&self, id: OperatorId, amount: f64) -> f64 {
        let demand = &self.demands.operators[id];
        let offered = if demand.is_grouped {
            1.0
        } else {
            demand.offered
        };
        amount * offered / self.speeds[id]
    }
}
