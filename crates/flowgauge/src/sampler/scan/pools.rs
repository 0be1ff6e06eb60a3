//! Groups operators into pools: those whose tasks have been polled by a common thread share one.

use std::collections::HashMap;
use std::sync::Arc;

use flowgauge_probe::ThreadSlot;
use flowgauge_proto::{PoolSample, Sample};

use super::Scan;
use crate::sampler::{OperatorCore, POLL_THREADS};

/// A thread that has polled a task of the run.
struct Thread {
    /// Tells it from a later thread in its slot.
    number: u32,
    runtime_threads: u32,
    /// One of the operators whose tasks it has polled.
    operator: usize,
}

/// An operator with tasks, as a node of a union-find forest whose trees are the pools.
#[derive(Clone, Copy)]
struct Member {
    parent: usize,
    /// At a root: the most threads that the pool has had at once, or `UNKNOWN`.
    threads: u32,
}

/// The size of a pool with a thread that found no slot.
const UNKNOWN: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct PoolScanner {
    threads: HashMap<ThreadSlot, Thread>,
    /// By operator. `None` if none of its tasks has been polled.
    members: Vec<Option<Member>>,
}

impl PoolScanner {
    pub(super) fn scan(
        &mut self,
        operators: &[Arc<OperatorCore>],
        scan: Scan<'_>,
        sample: &mut Sample,
    ) {
        self.threads.retain(|&slot, known| {
            (POLL_THREADS.read(slot)).is_some_and(|now| now.is_live && now.number == known.number)
        });
        let mut changed = false;
        for position in scan.dormant.operators.others(operators.len()) {
            operators[position].poll_threads.drain(|slot| {
                self.members.resize(operators.len(), None);
                changed |= self.add(position, slot);
            });
        }
        if changed {
            self.count_threads();
            self.write(sample);
        }
    }

    /// The thread in `slot` has polled a task of `operator`. Returns whether that is news.
    fn add(&mut self, operator: usize, slot: ThreadSlot) -> bool {
        let is_new = self.members[operator].is_none();
        let root = self.root(operator);
        let Some(thread) = POLL_THREADS.read(slot) else {
            self.raise(root, UNKNOWN);
            return true;
        };
        let Some(known) = self.threads.get(&slot) else {
            let (number, runtime_threads) = (thread.number, thread.runtime_threads);
            self.threads.insert(
                slot,
                Thread {
                    number,
                    runtime_threads,
                    operator,
                },
            );
            return true;
        };
        let other = self.root(known.operator);
        let merged = self.member(root);
        merged.parent = other;
        let threads = merged.threads;
        self.raise(other, threads);
        is_new || root != other
    }

    /// A pool has the threads that have been seen, or those that their runtime says it has, if more.
    fn count_threads(&mut self) {
        let threads = Vec::from_iter(
            self.threads
                .values()
                .map(|thread| (thread.operator, thread.runtime_threads)),
        );
        let mut seen = HashMap::new();
        for (operator, runtime_threads) in threads {
            let root = self.root(operator);
            let count = seen.entry(root).or_insert(0);
            *count += 1;
            self.raise(root, runtime_threads.max(*count));
        }
    }

    /// Pools are listed in the order of their first operators.
    fn write(&mut self, sample: &mut Sample) {
        let mut positions = HashMap::new();
        sample.pools.clear();
        for (operator, row) in sample.operators.iter_mut().enumerate() {
            if self.members[operator].is_none() {
                continue;
            }
            let root = self.root(operator);
            let threads = self.member(root).threads;
            row.pool = (threads != UNKNOWN).then(|| {
                *positions.entry(root).or_insert_with(|| {
                    sample.pools.push(PoolSample { threads });
                    sample.pools.len() as u32 - 1
                })
            });
        }
    }

    fn raise(&mut self, root: usize, threads: u32) {
        let member = self.member(root);
        member.threads = member.threads.max(threads);
    }

    /// It halves the path on the way, so that trees stay flat.
    fn root(&mut self, mut operator: usize) -> usize {
        loop {
            let parent = self.member(operator).parent;
            if parent == operator {
                return operator;
            }
            let grandparent = self.member(parent).parent;
            self.member(operator).parent = grandparent;
            operator = grandparent;
        }
    }

    fn member(&mut self, operator: usize) -> &mut Member {
        self.members[operator].get_or_insert(Member {
            parent: operator,
            threads: 0,
        })
    }
}
