//! Slots: the pieces of work that an operator may have under way at once.
//!
//! By Little's law the flow is the slots in use over the time that a piece of work holds one. So it rises
//! with the slots for as long as that time stays the same.

use super::{Model, Waits};
use crate::{
    analysis::{
        figures::{busy_threads, mean_workers, ratio, unit},
        thresholds::{FULL, NOTICEABLE, PROMPTLY_POLLED},
    },
    model::{OperatorId, OperatorStatus},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotDemand {
    pub(crate) limit: f64,
    /// The share of the slots that the work needs.
    pub(crate) load: f64,
    /// The share in which work was ready to go on, and waited for the task that polls it.
    pub(super) ready: f64,
    /// The part of `load` spent on things that may or may not serve more at once.
    pub(crate) unseen: f64,
    /// Whether `load` counts slots that are only supposed to be held up by a straggler.
    pub(super) is_supposed: bool,
}

impl SlotDemand {
    /// `asleep` is the part of the operator's busy share in which it did not compute, and `held_back` the
    /// share in which its workers waited to pass their results on.
    pub(super) fn of(operator: &OperatorStatus, asleep: f64, held_back: f64) -> Option<Self> {
        let slots = operator.slots.as_deref()?;
        let (limit, ready) = (f64::from(slots.limit.max(1)), unit(slots.ready));
        let used = unit(Some(unit(slots.utilization) - ready));
        // A result that waits for its turn keeps its slot. A worker that waits for neither input nor room
        // then waits for the oldest piece of work.
        let in_order = match operator.workers {
            _ if !slots.in_order || ready > PROMPTLY_POLLED * used => 0.0,
            0 => (used * limit).min(1.0),
            _ => (used * limit).min(unit(Some(unit(operator.busy) + unit(operator.awaiting)))),
        };
        // Slots fill up with finished work while its results cannot be passed on.
        let load = used.max(in_order).min(if held_back > NOTICEABLE {
            1.0 - held_back
        } else {
            1.0
        });
        let computing = busy_threads(operator) - asleep * mean_workers(operator);
        let unseen = load * (1.0 - ratio(computing, used * limit).clamp(0.0, 1.0));
        Some(Self {
            limit,
            load,
            ready,
            unseen: if operator.waits_scale { 0.0 } else { unseen },
            is_supposed: operator.workers == 0 && used < FULL && in_order >= FULL,
        })
    }

    /// Whether each worker holds at most one slot, as threads do that share a pool of connections.
    fn is_one_each(&self, operator: &OperatorStatus) -> bool {
        !operator.short_lived
            && operator.workers > 1
            && self.load * self.limit <= mean_workers(operator)
    }

    /// Splits the workers' `awaiting` share into what is their own work, and what may or may not be. The
    /// rest is a wait for a slot, or for the work in one.
    pub(super) fn split(&self, operator: &OperatorStatus, awaiting: f64) -> (f64, f64) {
        if self.is_one_each(operator) {
            let in_a_slot = ratio(self.load * self.limit, mean_workers(operator));
            return ((in_a_slot - unit(operator.busy)).clamp(0.0, awaiting), 0.0);
        }
        // A task that sees its input and its output, and polls its futures promptly, awaits only them.
        let has_other_waits = unit(operator.starved) + unit(operator.blocked) >= NOTICEABLE;
        // No future is polled while the task waits for room.
        let is_prompt = self.ready <= PROMPTLY_POLLED * self.load + unit(operator.blocked);
        match self.load >= FULL || operator.short_lived || has_other_waits && is_prompt {
            true => (0.0, 0.0),
            false => (awaiting, awaiting),
        }
    }
}

impl Model<'_> {
    /// By how much the plan multiplies an operator's slots.
    pub(super) fn slot_growth(&self, id: OperatorId) -> f64 {
        let both = self.slots.get(&id).zip(self.demands.operators[id].slots);
        both.map_or(1.0, |(&planned, now)| f64::from(planned) / now.limit)
    }

    /// The share of an operator's slots that the offered flow needs under the plan.
    pub(super) fn slot_load(&self, id: OperatorId, slots: SlotDemand, waits: Waits) -> f64 {
        let load = slots.load / self.slot_growth(id);
        let load = match waits {
            Waits::Scale => load,
            // As with workers, a rate limit soaks up whatever time a slot has left.
            Waits::DoNotScale if slots.load >= FULL && slots.unseen >= NOTICEABLE => {
                load.max(slots.load)
            }
            Waits::DoNotScale => load.max(slots.unseen),
        };
        load * self.demands.operators[id].offered / self.speeds[id]
    }
}
