//! Builds random graphs, and sets their costs from the loads that they are to have.

use fastrand::Rng;

use super::Planted;
use crate::random_graphs::workflow::{
    Arrivals, Ending, Host, Link, Operator, Probes, Step, Workflow, id,
};

/// Records a second from the main source.
pub(super) const NOMINAL: f64 = 100.0;
/// How much of its flow a link should hold at most, where an operator is the limit.
const QUEUE_SECONDS: f64 = 0.12;
/// More threads than the tasks of any workflow can use at once.
const MANY_THREADS: usize = 48;

/// Which sources a graph has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sources {
    One,
    /// It may also have slow feeds from outside, and sources whose records are paired with others.
    Several,
}

/// A workflow with the records a second that each operator handles at the nominal flow.
pub(super) struct Draft {
    pub(super) workflow: Workflow,
    pub(super) flows: Vec<f64>,
}

pub(super) fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

pub(super) fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub(super) fn steady(per_second: f64) -> Option<Arrivals> {
    Some(Arrivals {
        per_second,
        random: false,
    })
}

impl Draft {
    fn empty() -> Self {
        Self {
            workflow: Workflow {
                seconds: 6.0,
                ..Workflow::default()
            },
            flows: Vec::new(),
        }
    }

    /// A graph in which each operator has time to spare, and the operators that the main source feeds,
    /// with that source first.
    pub(super) fn graph(random: &mut Rng, flow: f64, sources: Sources) -> (Self, Vec<usize>) {
        let mut draft = Self::empty();
        let mut main = vec![draft.add(random, flow)];
        for _ in 0..random.usize(2..=6) {
            draft.grow(random, &mut main, sources);
        }
        draft.set_light_loads(random, 0);
        (draft, main)
    }

    /// Operators in a row, each with time to spare.
    pub(super) fn chain(random: &mut Rng, flow: f64, length: usize) -> Self {
        let mut draft = Self::empty();
        for position in 0..length {
            draft.add(random, flow);
            if position > 0 {
                draft.connect(random, position - 1, position);
            }
        }
        draft.set_light_loads(random, 0);
        draft
    }

    /// Adds a small graph that all output of the last operator enters by one link, at this flow.
    /// Returns the new operators, with that link's target first.
    pub(super) fn add_tail(&mut self, random: &mut Rng, flow: f64) -> Vec<usize> {
        let first = self.add(random, flow);
        self.connect(random, first - 1, first);
        let mut tail = vec![first];
        for _ in 0..random.usize(..=3) {
            self.grow(random, &mut tail, Sources::One);
        }
        self.set_light_loads(random, first);
        tail
    }

    pub(super) fn operator(&mut self, position: usize) -> &mut Operator {
        &mut self.workflow.operators[position]
    }

    /// The first link into this operator.
    pub(super) fn input(&mut self, target: usize) -> &mut Link {
        let mut links = self.workflow.links.iter_mut();
        links.find(|link| link.target == target).unwrap()
    }

    pub(super) fn add(&mut self, random: &mut Rng, flow: f64) -> usize {
        self.workflow.operators.push(Operator {
            workers: pick(random, &[1, 1, 1, 2, 2, 3]),
            selectivity: 1.0,
            ..Operator::default()
        });
        self.flows.push(flow);
        self.flows.len() - 1
    }

    pub(super) fn output(&self, operator: usize) -> f64 {
        self.flows[operator] * self.workflow.operators[operator].selectivity
    }

    fn inputs(&self, target: usize) -> usize {
        let links = self.workflow.links.iter();
        links.filter(|link| link.target == target).count()
    }

    pub(super) fn connect(&mut self, random: &mut Rng, source: usize, target: usize) {
        self.workflow.links.push(Link {
            source,
            target,
            port: self.inputs(target),
            credit: random.u64(4..=10),
            ..Link::default()
        });
    }

    /// Adds an operator after the last one or, as a fork, after an earlier one. It may also merge in
    /// another branch or a slow feed from outside, or pair each record with one of a further source.
    fn grow(&mut self, random: &mut Rng, main: &mut Vec<usize>, sources: Sources) {
        let parent = if random.f64() < 0.25 {
            pick(random, main)
        } else {
            main[main.len() - 1]
        };
        let (flow, other) = (self.output(parent), pick(random, main));
        let (second, pairs) = match random.u32(..100) {
            0..15 if other != parent => (Some(other), false),
            15..22 if sources == Sources::Several => {
                let share = between(random, 0.1, 0.25);
                let feed = self.add(random, flow * share);
                self.operator(feed).arrivals = steady(self.flows[feed]);
                (Some(feed), false)
            }
            22..29 if sources == Sources::Several => (Some(self.add(random, flow)), true),
            _ => (None, false),
        };
        let flow = flow
            + second
                .filter(|_| !pairs)
                .map_or(0.0, |second| self.output(second));
        let position = self.add(random, flow);
        let selectivity = pick(random, &[1.0, 1.0, 1.0, 0.3, 0.6, 2.0]);
        let operator = self.operator(position);
        if (0.25..=2.0).contains(&(flow * selectivity / NOMINAL)) {
            operator.selectivity = selectivity;
        }
        if pairs {
            (operator.pairs, operator.workers) = (true, 1);
        }
        for source in [parent].into_iter().chain(second) {
            self.connect(random, source, position);
        }
        main.push(position);
    }

    /// Those of these operators that can have more than one worker.
    pub(super) fn parallel(&self, among: &[usize]) -> Vec<usize> {
        let is_parallel = |&position: &usize| !self.workflow.operators[position].pairs;
        among.iter().copied().filter(is_parallel).collect()
    }

    /// Makes the operator's busiest worker compute for this share of the time.
    pub(super) fn set_load(&mut self, position: usize, load: f64) {
        let operator = &mut self.workflow.operators[position];
        let share = operator.hot_key + (1.0 - operator.hot_key) / operator.workers as f64;
        operator.steps = vec![Step::Compute(load / (self.flows[position] * share))];
    }

    /// Makes each operator from this position on busy for 10% to 75% of its time.
    fn set_light_loads(&mut self, random: &mut Rng, from: usize) {
        for position in from..self.flows.len() {
            self.set_load(position, between(random, 0.1, 0.75));
        }
    }

    /// Draws what differs between programs of the same shape: threads, tasks or both, shared queues or
    /// a channel for each pair of workers, and how the run ends.
    pub(super) fn choose_engine(&mut self, random: &mut Rng) {
        let hosts = [Host::Thread, Host::Pool];
        let hosts = pick(random, &[&hosts[..1], &hosts[1..], &hosts[..]]);
        for operator in &mut self.workflow.operators {
            operator.host = pick(random, hosts);
        }
        let shares_queues = random.bool();
        for target in 0..self.flows.len() {
            if shares_queues && self.inputs(target) == 1 {
                let link = self.input(target);
                (link.shared, link.credit) = (true, link.credit * 2);
            }
        }
        self.workflow.ending = pick(random, &[Ending::EndOfStream, Ending::Cut]);
        (self.workflow.pool_threads, self.workflow.probes) = (MANY_THREADS, Probes::Full);
        self.workflow.seconds = 10.0;
    }

    /// A workflow that this operator limits, with queues that are short enough to fill early in the run.
    /// Until they have, the operators before the limit are not held back by it.
    pub(super) fn bottleneck(mut self, position: usize) -> Planted {
        for link in &mut self.workflow.links {
            let [source, target] =
                [link.source, link.target].map(|end| &self.workflow.operators[end]);
            let channels = if link.shared {
                1
            } else {
                source.workers * target.workers
            };
            let flow = self.flows[link.source] * source.selectivity;
            let credit = (QUEUE_SECONDS * flow / channels as f64).max(2.0);
            link.credit = link.credit.min(credit.ceil() as u64);
        }
        self.planted("bottleneck", vec![position])
    }

    /// A workflow whose verdict names these operators.
    pub(super) fn planted(self, verdict: &str, limits: Vec<usize>) -> Planted {
        let names: Vec<_> = limits.iter().copied().map(id).collect();
        Planted {
            workflow: self.workflow,
            blame: format!("{verdict} {}", names.join(" ")),
            limits,
            may_lose_workers: false,
        }
    }

    /// A workflow that keeps up, so that the verdict names the sources to which input arrives.
    pub(super) fn input_bound(self) -> Planted {
        let is_fed = |&position: &usize| self.workflow.operators[position].arrivals.is_some();
        let fed = (0..self.flows.len()).filter(is_fed).collect();
        Planted {
            limits: Vec::new(),
            ..self.planted("input-bound", fed)
        }
    }
}
