//! Which workers sleep on the same futex, and so share a lock.

use std::collections::HashMap;

/// Futexes that are remembered at once. A sleep on another counts as parked, with nobody named.
const MAX_FUTEXES: usize = 4096;
/// Operators that are remembered for one futex.
const MAX_OPERATORS: usize = 8;
/// A sleep is forgotten after this long, since its address may by then belong to something else.
const FORGET_AFTER_NANOS: u64 = 10_000_000_000;

/// A worker's thread, and the position of its operator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sleeper {
    pub(super) thread: u32,
    pub(super) operator: u32,
}

/// By address: who has slept there, and when. The latest two threads of each operator are enough to say
/// of any thread whether the operator has another.
#[derive(Default)]
pub(super) struct Locks(HashMap<u64, Vec<(Sleeper, u64)>>);

impl Locks {
    pub(super) fn saw(&mut self, address: u64, sleeper: Sleeper, now: u64) {
        if self.0.len() >= MAX_FUTEXES && !self.0.contains_key(&address) {
            return;
        }
        let seen = self.0.entry(address).or_default();
        seen.retain(|(other, _)| *other != sleeper);
        let of_operator = |(other, _): &(Sleeper, u64)| other.operator == sleeper.operator;
        if seen.iter().filter(|entry| of_operator(entry)).count() == 2
            && let Some(oldest) = seen.iter().position(of_operator)
        {
            seen.remove(oldest);
        }
        if seen.len() < 2 * MAX_OPERATORS {
            seen.push((sleeper, now));
        }
    }

    /// The operators of the other threads that sleep on `address`, each once.
    pub(super) fn rivals(&self, address: u64, thread: u32) -> Vec<u32> {
        let seen = self.0.get(&address).into_iter().flatten();
        let others = seen.filter(|(sleeper, _)| sleeper.thread != thread);
        let mut operators: Vec<_> = others.map(|(sleeper, _)| sleeper.operator).collect();
        operators.sort_unstable();
        operators.dedup();
        operators
    }

    pub(super) fn forget_old(&mut self, now: u64) {
        self.0.retain(|_, seen| {
            seen.retain(|&(_, at)| now.saturating_sub(at) < FORGET_AFTER_NANOS);
            !seen.is_empty()
        });
    }
}
