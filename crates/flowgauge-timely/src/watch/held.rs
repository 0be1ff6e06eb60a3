//! Frontiers that stand still, and whether anything waits for them.

use std::collections::HashMap;
use std::time::Instant;

use flowgauge::Hold;

use super::WORTH_SAYING;
use crate::computation::Shared;
use crate::frontier::{self, Book, Cause, Holder, Holdings, Outlines};
use crate::lock;
use crate::outline::Outline;

/// More than timestamps nest. It ends a chain of `inner_timestamp` calls that goes in a circle.
const DEEPEST: usize = 32;
/// The most workers that a sentence lists.
const WORKERS_NAMED: usize = 4;

/// One cause at one time.
struct Standstill {
    since: Instant,
    /// Since when work has waited for it without a break.
    stuck_since: Option<Instant>,
    /// Where the sources that it holds back were when it first had any.
    first_ahead: Option<String>,
}

#[derive(Default)]
pub(super) struct Held {
    books: Vec<Box<dyn Book>>,
    /// By the identifier of a cause and its time, or of a scope that is unknown.
    standstills: HashMap<(usize, String), Standstill>,
}

impl Held {
    pub(super) fn fetch(&mut self, shared: &Shared) {
        self.books.append(&mut lock(&shared.new_books));
        self.books.iter_mut().for_each(|book| book.fetch());
    }

    /// Those that work waits for come first. With `only`, those that this worker has no part in are left out.
    pub(super) fn look(
        &mut self,
        outlines: &Outlines,
        peers: usize,
        only: Option<u32>,
        now: Instant,
    ) -> Vec<Hold> {
        let mut holdings: Vec<Holdings> = outlines.0.iter().map(|_| Holdings::default()).collect();
        self.books
            .iter_mut()
            .for_each(|book| book.list(outlines, peers, &mut holdings));
        let mut before = std::mem::take(&mut self.standstills);
        let mut standstill = |key: &(usize, String)| {
            before.remove(key).unwrap_or(Standstill {
                since: now,
                stuck_since: None,
                first_ahead: None,
            })
        };
        let (mut stuck, mut idle) = (Vec::new(), Vec::new());
        for (outline, mut holdings) in outlines.0.iter().zip(holdings) {
            holdings
                .holders
                .iter_mut()
                .for_each(|holder| add_outer_times(&self.books, holder));
            let (causes, unknown) = frontier::causes(&outline.plan, holdings);
            let (nodes, is_quiet) = (&outline.plan.nodes, !outline.take_moved());
            for cause in causes
                .iter()
                .filter(|cause| only.is_none_or(|only| cause.workers.contains(&only)))
            {
                let key = (nodes[cause.node].identifier, cause.time.clone());
                let mut standstill = standstill(&key);
                let is_stuck = standstill.is_stuck(cause, nodes[cause.node].has_inputs, is_quiet);
                standstill.stuck_since = is_stuck.then(|| standstill.stuck_since.unwrap_or(now));
                let age = now - standstill.stuck_since.unwrap_or(standstill.since);
                self.standstills.insert(key, standstill);
                if age >= WORTH_SAYING {
                    let text = sentence(outline, cause, peers);
                    let (hold, holds) = match is_stuck {
                        true => (Hold::stuck(&text, age), &mut stuck),
                        false => (Hold::idle(&text, age), &mut idle),
                    };
                    let victims = cause
                        .victims
                        .iter()
                        .map(|&victim| &outline.operators[victim]);
                    holds.push(hold.cause(&outline.operators[cause.node]).victims(victims));
                }
            }
            if let Some(scope) = unknown.filter(|_| only.is_none()) {
                let key = (nodes[scope].identifier, String::new());
                let standstill = standstill(&key);
                if is_quiet && now - standstill.since >= WORTH_SAYING {
                    let text = format!(
                        "Either no time has advanced in {}, or its timestamp type has yet to be named with `{}`: no progress has been seen there",
                        nodes[scope].mention(),
                        if scope == 0 {
                            "timestamp"
                        } else {
                            "inner_timestamp"
                        },
                    );
                    idle.push(Hold::idle(&text, now - standstill.since));
                }
                self.standstills.insert(key, standstill);
            }
        }
        stuck.append(&mut idle);
        stuck
    }
}

impl Standstill {
    /// An operator with inputs is a cause only if they have moved on, so it is late. A source that
    /// holds a time may just be waiting for the outside world, or still be loading data at that time.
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

fn add_outer_times(books: &[Box<dyn Book>], holder: &mut Holder) {
    while holder.times.len() < DEEPEST
        && let Some(inner) = holder.times.last()
        && let Some(outer) = books.iter().find_map(|book| book.to_outer(&**inner))
    {
        holder.times.push(outer);
    }
}

fn sentence(outline: &Outline, cause: &Cause, peers: usize) -> String {
    let (nodes, time) = (&outline.plan.nodes, &cause.time);
    let who = nodes[cause.node].mention();
    let who = who
        .strip_prefix("the ")
        .map_or_else(|| who.clone(), |rest| format!("The {rest}"));
    let holds = match &cause.workers[..] {
        [] => "has unread input that holds".to_owned(),
        [only] => format!("on worker {only} holds"),
        all if all.len() == peers => "on every worker holds".to_owned(),
        many if many.len() > WORKERS_NAMED => format!(
            "on {} workers, from worker {} on, holds",
            many.len(),
            many[0]
        ),
        [others @ .., last] => {
            let others: Vec<_> = others.iter().map(u32::to_string).collect();
            format!("on workers {} and {last} holds", others.join(", "))
        }
    };
    let doubt = cause.behind.map(|scope| {
        format!(
            " (or waits for {}, whose timestamp type is not followed)",
            nodes[scope].mention()
        )
    });
    format!(
        "{who} {holds} the frontier at {time}{}, unchanged",
        doubt.unwrap_or_default()
    )
}
