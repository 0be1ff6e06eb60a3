//! Finds the links that nobody declared, from which operator wakes which.
//!
//! A consumer that waits for a message looks just like a producer that waits for room. Only how the tasks
//! began tells them apart, so where that does not, the link only says who waits for whom.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use flowgauge_proto::{Link, Sample, Topology};

use super::Scan;
use super::workers::WorkerScanner;
use crate::sampler::{FirstWake, OperatorCore};
use crate::types::limits;

/// By this many steps of each operator, their first polls are over.
const SETTLED_STEPS: u64 = 4;
/// Wakes go one way if those in the other direction are at most one in this many. On a lock, or with
/// requests and replies, they go both ways.
const ONE_WAY: u64 = 4;
/// So they do on a channel that is empty at first and then fills. It gets this long to settle.
const SETTLING_NANOS: u64 = 2_000_000_000;

#[derive(Default)]
pub(super) struct LinkFinder {
    /// The pairs of operators that have a link in either direction, the lower position first.
    linked: HashSet<(u32, u32)>,
    /// By a link's position in the registry: its position in the topology, which has inferred links too.
    positions: Vec<u32>,
    inferred: usize,
    /// The pairs whose wakes have gone both ways, and since when. An operator has 8 wakers at most.
    unsettled: HashMap<(u32, u32), u64>,
}

fn pair(one: u32, other: u32) -> (u32, u32) {
    (one.min(other), one.max(other))
}

impl LinkFinder {
    /// Takes note of the declared links, and makes their channels name them by their true positions.
    pub(super) fn extend(&mut self, new: &mut Topology) {
        for link in &new.links {
            self.linked.insert(pair(link.source, link.target));
            (self.positions).push((self.positions.len() + self.inferred) as u32);
        }
        for channel in &mut new.channels {
            channel.link = self.positions[channel.link as usize];
        }
    }

    /// The links for which there is enough evidence by now, and was not before.
    pub(super) fn find(
        &mut self,
        operators: &[Arc<OperatorCore>],
        workers: &WorkerScanner,
        scan: Scan<'_>,
        sample: &Sample,
    ) -> Vec<Link> {
        let evidence = Evidence {
            operators,
            workers,
            sample,
            is_last: scan.is_last,
            woken: OnceCell::new(),
        };
        let mut links = Vec::new();
        for position in scan.dormant.operators.others(operators.len()) {
            let (operator, row) = (position as u32, &sample.operators[position]);
            // Only an operator with tasks has a pool.
            let starter = row.started_by.filter(|_| row.pool.is_some());
            for other in starter
                .into_iter()
                .chain(row.waited_for.iter().map(|wait| wait.operator))
            {
                let is_new = other != operator
                    && !scan.dormant.operators.contains(other)
                    && !self.linked.contains(&pair(operator, other));

                if is_new
                    && self.inferred < limits::INFERRED_LINKS
                    && let Some(link) = evidence.link(operator, other, &mut self.unsettled)
                {
                    self.linked.insert(pair(operator, other));
                    self.unsettled.remove(&pair(operator, other));
                    self.inferred += 1;
                    links.push(link);
                }
            }
        }
        links
    }
}

struct Evidence<'a> {
    operators: &'a [Arc<OperatorCore>],
    workers: &'a WorkerScanner,
    sample: &'a Sample,
    is_last: bool,
    /// By operator: the operators whose first waits it ended.
    woken: OnceCell<HashMap<u32, Vec<(u32, FirstWake)>>>,
}

impl Evidence<'_> {
    fn link(&self, one: u32, other: u32, unsettled: &mut HashMap<(u32, u32), u64>) -> Option<Link> {
        let link = |(source, target), undirected| Link {
            source,
            target,
            inferred: true,
            undirected,
            ..Link::default()
        };
        let ways = [(one, other), (other, one)];
        if let Some(way) = ways.into_iter().find(|way| self.starts_tasks(way.0, way.1)) {
            return Some(link(way, false));
        }
        // A signal to start wakes each worker once, and is no link.
        let is_steady =
            |(waiter, waker)| self.wakes(waiter, waker) > 2 * u64::from(self.workers.count(waiter));
        if !ways.into_iter().any(is_steady) || !self.is_settled(one) || !self.is_settled(other) {
            return None;
        }
        let wakes = ways.map(|(waiter, waker)| self.wakes(waiter, waker));
        let is_one_way = wakes[0].min(wakes[1]) <= 2 + wakes[0].max(wakes[1]) / ONE_WAY;
        let feeds = ways.map(|way| self.feeds(way.0, way.1));
        if !is_one_way && feeds[0] != feeds[1] && !self.is_last {
            let now = self.sample.elapsed_nanos;
            let since = *unsettled.entry(pair(one, other)).or_insert(now);
            if now - since < SETTLING_NANOS {
                return None;
            }
        }
        Some(match feeds {
            [true, false] if is_one_way => link(ways[0], false),
            [false, true] if is_one_way => link(ways[1], false),
            _ if self.waited(one, other) >= self.waited(other, one) => link(ways[0], true),
            _ => link(ways[1], true),
        })
    }

    /// Whether the first polls show that `source` gives `target` its input.
    fn feeds(&self, source: u32, target: u32) -> bool {
        let woke_target = self.first_wake(target).filter(|wake| wake.waker == source);
        let woke_source = self.first_wake(source).filter(|wake| wake.waker == target);
        match (woke_target, woke_source) {
            // The source had something to give, and something shows that the wake did not just make room.
            (Some(wake), _) if wake.waker_had_worked => {
                wake.led_to_work || self.reads_outside(source) || self.had_input(source, target)
            }
            (Some(wake), _) => wake.led_to_work && self.passes_on(target, source),
            // The target made room before its first work, and woke a third operator only after that work.
            (None, Some(wake)) => {
                !wake.waker_had_worked && !wake.led_to_work && self.passes_on(target, source)
            }
            (None, None) => false,
        }
    }

    /// Whether `operator` met another operator than `but` before it did any work.
    fn had_input(&self, operator: u32, but: u32) -> bool {
        let was_woken = self
            .first_wake(operator)
            .is_some_and(|wake| wake.waker != but);
        was_woken
            || self
                .woken_by(operator, but)
                .any(|wake| !wake.waker_had_worked && !wake.led_to_work)
    }

    /// Whether `operator` ended the first wait of another operator than `but`, after it had worked.
    fn passes_on(&self, operator: u32, but: u32) -> bool {
        self.woken_by(operator, but)
            .any(|wake| wake.waker_had_worked)
    }

    fn woken_by(&self, waker: u32, but: u32) -> impl Iterator<Item = FirstWake> {
        let woken = self.woken.get_or_init(|| {
            let mut woken = HashMap::<_, Vec<_>>::new();
            for operator in 0..self.operators.len() as u32 {
                if let Some(wake) = self.first_wake(operator) {
                    woken.entry(wake.waker).or_default().push((operator, wake));
                }
            }
            woken
        });
        let others = woken.get(&waker).into_iter().flatten();
        others
            .filter(move |(other, _)| *other != but)
            .map(|&(_, wake)| wake)
    }

    fn first_wake(&self, operator: u32) -> Option<FirstWake> {
        self.operators[operator as usize].first_wake.get()
    }

    fn reads_outside(&self, operator: u32) -> bool {
        let mut times = self.rows(operator).filter_map(|row| row.times);
        times.any(|times| times.starved_outside_nanos > 0)
    }

    /// Whether `parent` starts a task of `child` for each piece of work.
    fn starts_tasks(&self, parent: u32, child: u32) -> bool {
        self.sample.operators[child as usize].started_by == Some(parent)
            && self.rows(child).any(|row| row.starts > 2)
    }

    fn is_settled(&self, operator: u32) -> bool {
        let row = &self.sample.operators[operator as usize];
        let steps = row.steps.iter().flat_map(|steps| &steps.counts);
        self.is_last || row.pool.is_none() || steps.sum::<u64>() >= SETTLED_STEPS
    }

    fn wakes(&self, waiter: u32, waker: u32) -> u64 {
        (self.operators[waiter as usize].wakers.get()).map_or(0, |wakers| wakers.count(waker))
    }

    fn waited(&self, waiter: u32, waker: u32) -> u64 {
        let mut waits = self.sample.operators[waiter as usize].waited_for.iter();
        waits
            .find(|wait| wait.operator == waker)
            .map_or(0, |wait| wait.nanos)
    }

    fn rows(&self, operator: u32) -> impl Iterator<Item = &flowgauge_proto::WorkerSample> {
        let rows = self.workers.of(operator).iter();
        rows.map(|&row| &self.sample.workers[row as usize])
    }
}
