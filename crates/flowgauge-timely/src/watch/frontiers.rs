//! Reports frontiers that do not advance, and whether work waits for them.

use std::collections::HashMap;
use std::time::Instant;

use flowgauge::Hold;

use super::MIN_REPORTED_AGE;
use crate::frontier::{self, Cause, Holder, Progress, Tracker};
use crate::graph::{Graph, Graphs};
use crate::lock;
use crate::shared::Shared;

/// Deeper than real timestamps nest. The limit only matters if `inner_timestamp` calls form a cycle.
const MAX_NESTING: usize = 32;
/// The most workers that a sentence lists.
const MAX_WORKERS_NAMED: usize = 4;

/// A timestamp at which one operator holds the frontier.
struct HeldTime {
    since: Instant,
    /// Since when work has waited for it without a break.
    stuck_since: Option<Instant>,
    /// The first [`Cause::ahead`] that was seen. If it changes, other sources are advancing without
    /// this one.
    first_ahead: Option<String>,
}

#[derive(Default)]
pub(super) struct FrontierMonitor {
    trackers: Vec<Box<dyn Tracker>>,
    /// By the operator's identifier and the timestamp. A scope whose progress is unknown has an empty
    /// timestamp.
    held_times: HashMap<(usize, String), HeldTime>,
}

impl FrontierMonitor {
    pub(super) fn fetch(&mut self, shared: &Shared) {
        self.trackers.append(&mut lock(&shared.new_trackers));
        self.trackers.iter_mut().for_each(|tracker| tracker.fetch());
    }

    /// The frontiers to report, with those that work waits for first. If `only` names a worker, just
    /// the frontiers that this worker holds are reported.
    pub(super) fn check(
        &mut self,
        graphs: &Graphs,
        peers: usize,
        only: Option<u32>,
        now: Instant,
    ) -> Vec<Hold> {
        let mut progress: Vec<Progress> = graphs.0.iter().map(|_| Progress::default()).collect();
        self.trackers
            .iter_mut()
            .for_each(|tracker| tracker.list(graphs, peers, &mut progress));
        let mut before = std::mem::take(&mut self.held_times);
        let mut held_time = |key: &(usize, String)| {
            before.remove(key).unwrap_or(HeldTime {
                since: now,
                stuck_since: None,
                first_ahead: None,
            })
        };
        let (mut stuck, mut idle) = (Vec::new(), Vec::new());
        for (graph, mut progress) in graphs.0.iter().zip(progress) {
            progress
                .holders
                .iter_mut()
                .for_each(|holder| add_outer_times(&self.trackers, holder));
            let (causes, unknown) = frontier::causes(&graph.plan, progress);
            let (nodes, is_quiet) = (&graph.plan.nodes, !graph.take_has_sent());
            for cause in causes
                .iter()
                .filter(|cause| only.is_none_or(|only| cause.workers.contains(&only)))
            {
                let key = (nodes[cause.node].identifier, cause.time.clone());
                let mut held_time = held_time(&key);
                let is_stuck = held_time.is_stuck(cause, nodes[cause.node].has_inputs, is_quiet);
                held_time.stuck_since = is_stuck.then(|| held_time.stuck_since.unwrap_or(now));
                let age = now - held_time.stuck_since.unwrap_or(held_time.since);
                self.held_times.insert(key, held_time);
                if age >= MIN_REPORTED_AGE {
                    let text = sentence(graph, cause, peers);
                    let (hold, holds) = match is_stuck {
                        true => (Hold::stuck(&text, age), &mut stuck),
                        false => (Hold::idle(&text, age), &mut idle),
                    };
                    let victims = cause.victims.iter().map(|&victim| &graph.operators[victim]);
                    holds.push(hold.cause(&graph.operators[cause.node]).victims(victims));
                }
            }
            if let Some(scope) = unknown.filter(|_| only.is_none()) {
                let key = (nodes[scope].identifier, String::new());
                let held_time = held_time(&key);
                if is_quiet && now - held_time.since >= MIN_REPORTED_AGE {
                    let text = format!(
                        "Either no time has advanced in {}, or its timestamp type has yet to be named with `{}`: no progress has been seen there",
                        nodes[scope].describe(),
                        if scope == 0 {
                            "timestamp"
                        } else {
                            "inner_timestamp"
                        },
                    );
                    idle.push(Hold::idle(&text, now - held_time.since));
                }
                self.held_times.insert(key, held_time);
            }
        }
        stuck.append(&mut idle);
        stuck
    }
}

impl HeldTime {
    /// Whether work waits for this time. An operator with inputs is a cause only when its inputs have
    /// advanced, so it is always late. A source may just be waiting for the outside world, or still
    /// loading data, so it counts only if another source advances without it, or if no records move.
    fn is_stuck(&mut self, cause: &Cause, has_inputs: bool, is_quiet: bool) -> bool {
        if self.first_ahead.is_none() {
            self.first_ahead.clone_from(&cause.ahead);
        }
        let is_left_behind = cause.ahead.is_some() && cause.ahead != self.first_ahead;
        has_inputs
            || is_left_behind
            || (is_quiet && (cause.ahead.is_some() || cause.has_waiting_work))
    }
}

fn add_outer_times(trackers: &[Box<dyn Tracker>], holder: &mut Holder) {
    while holder.times.len() < MAX_NESTING
        && let Some(inner) = holder.times.last()
        && let Some(outer) = trackers
            .iter()
            .find_map(|tracker| tracker.to_outer(&**inner))
    {
        holder.times.push(outer);
    }
}

fn sentence(graph: &Graph, cause: &Cause, peers: usize) -> String {
    let (nodes, time) = (&graph.plan.nodes, &cause.time);
    let who = nodes[cause.node].describe();
    let who = who
        .strip_prefix("the ")
        .map_or_else(|| who.clone(), |rest| format!("The {rest}"));
    let holds = match &cause.workers[..] {
        [] => "has unread input that holds".to_owned(),
        [only] => format!("on worker {only} holds"),
        all if all.len() == peers => "on every worker holds".to_owned(),
        many if many.len() > MAX_WORKERS_NAMED => format!(
            "on {} workers, from worker {} on, holds",
            many.len(),
            many[0]
        ),
        [others @ .., last] => {
            let others: Vec<_> = others.iter().map(u32::to_string).collect();
            format!("on workers {} and {last} holds", others.join(", "))
        }
    };
    let doubt = match cause.behind {
        Some(scope) => format!(
            " (or waits for {}, whose timestamp type is not followed)",
            nodes[scope].describe()
        ),
        None if cause.is_assumed => {
            " (unless it is a hand-written `Operate` that starts with no capability)".to_owned()
        }
        None => String::new(),
    };
    format!("{who} {holds} the frontier at {time}{doubt}, unchanged")
}
