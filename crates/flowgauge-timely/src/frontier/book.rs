//! The sums of progress updates: gathered by a worker, and kept by the watcher.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};

use timely::progress::{ChangeBatch, Timestamp};

use super::time::{Time, ToOuter};
use crate::lock;
use crate::outline::Outline;

/// How many of the newest updates a new one is set against. Most cancel one of these.
const RECENT: usize = 16;

/// Where a time is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    /// The identifier of a leaf.
    pub(super) operator: usize,
    pub(super) port: u32,
    /// The worker with a capability for that output. `None` for messages that wait at that input.
    pub(super) worker: Option<u32>,
}

/// The updates since the watcher last looked. Those that cancel are dropped, so its size follows
/// what timely itself tracks, however long the watcher stays away.
pub(super) struct Inbox<T> {
    recent: Vec<((Point, T), i64)>,
    older: ChangeBatch<(Point, T)>,
    scopes: Vec<usize>,
}

impl<T> Default for Inbox<T> {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            older: ChangeBatch::new(),
            scopes: Vec::new(),
        }
    }
}

impl<T: Timestamp> Inbox<T> {
    #[inline]
    pub(super) fn heard_from(&mut self, scope: usize) {
        if let Err(position) = self.scopes.binary_search(&scope) {
            self.scopes.insert(position, scope);
        }
    }

    #[inline]
    pub(super) fn add(&mut self, point: Point, time: &T, change: i64) {
        match self
            .recent
            .iter()
            .rposition(|((known, at), _)| *known == point && at == time)
        {
            Some(position) => {
                self.recent[position].1 += change;
                if self.recent[position].1 == 0 {
                    self.recent.swap_remove(position);
                }
            }
            None => {
                if self.recent.len() == RECENT {
                    self.older.extend(self.recent.drain(..));
                }
                self.recent.push(((point, time.clone()), change));
            }
        }
    }
}

/// The live dataflows, in the order in which they were built.
pub(crate) struct Outlines(pub(crate) Vec<Arc<Outline>>);

impl Outlines {
    /// The positions of the dataflow and of the node with this identifier.
    pub(crate) fn find(&self, identifier: usize) -> Option<(usize, usize)> {
        let after = self
            .0
            .partition_point(|outline| outline.plan.nodes[0].identifier <= identifier);
        (0..after)
            .rev()
            .find_map(|dataflow| Some((dataflow, self.0[dataflow].position(identifier)?)))
    }
}

/// A capability, or messages that have not been read.
pub(crate) struct Holder {
    pub(crate) node: usize,
    /// As in [`Point`].
    pub(crate) port: u32,
    pub(crate) worker: Option<u32>,
    /// Its time in its own scope, and then in each scope around it that has another type.
    pub(crate) times: Vec<Box<dyn Time>>,
    /// Whether that is the least time, at which a capability may be gone without a word.
    pub(crate) is_initial: bool,
}

/// What is known of one dataflow's progress.
#[derive(Default)]
pub(crate) struct Holdings {
    pub(crate) holders: Vec<Holder>,
    /// The positions of the scopes that have been heard from.
    pub(crate) scopes: HashSet<usize>,
}

/// The holders in all scopes of one timestamp type.
pub(crate) trait Book: Send {
    /// Takes the worker's updates. Do so before listing the dataflows that they may speak of.
    fn fetch(&mut self);
    /// Adds its holders to those of each dataflow, with their own times only.
    fn list(&mut self, outlines: &Outlines, peers: usize, holdings: &mut [Holdings]);
    /// What `time` is in the scope around its own, if it is of this book's type and that is an inner one.
    fn to_outer(&self, time: &dyn Time) -> Option<Box<dyn Time>>;
}

pub(super) struct Ledger<T> {
    inbox: Arc<Mutex<Inbox<T>>>,
    fetched: Inbox<T>,
    counts: BTreeMap<(Point, T), i64>,
    /// The identifiers of the live scopes that have been heard from.
    scopes: HashSet<usize>,
    to_outer: Option<ToOuter<T>>,
}

impl<T: Timestamp> Ledger<T> {
    pub(super) fn new(inbox: Arc<Mutex<Inbox<T>>>, to_outer: Option<ToOuter<T>>) -> Self {
        Self {
            inbox,
            fetched: Inbox::default(),
            counts: BTreeMap::new(),
            scopes: HashSet::new(),
            to_outer,
        }
    }

    /// Adds the capabilities that a scope's leaves begin with, on the outputs that anything reads.
    fn open_scope(&mut self, outline: &Outline, scope: usize, peers: usize) {
        let (nodes, edges) = (&outline.plan.nodes, &outline.plan.edges);
        let inside = nodes[scope + 1..]
            .iter()
            .take_while(|node| node.address.starts_with(&nodes[scope].address));
        for node in inside.filter(|node| node.parent == Some(scope)) {
            let ports: HashSet<_> = node
                .outputs
                .iter()
                .map(|&edge| edges[edge].source_port as u32)
                .collect();
            for (port, worker) in ports
                .into_iter()
                .flat_map(|port| (0..peers as u32).map(move |worker| (port, worker)))
            {
                let point = Point {
                    operator: node.identifier,
                    port,
                    worker: Some(worker),
                };
                *self.counts.entry((point, T::minimum())).or_default() += 1;
            }
        }
    }
}

impl<T: Timestamp> Book for Ledger<T> {
    fn fetch(&mut self) {
        std::mem::swap(&mut self.fetched, &mut lock(&self.inbox));
    }

    fn list(&mut self, outlines: &Outlines, peers: usize, holdings: &mut [Holdings]) {
        for scope in std::mem::take(&mut self.fetched.scopes) {
            if let Some((dataflow, position)) = outlines.find(scope)
                && self.scopes.insert(scope)
            {
                self.open_scope(&outlines.0[dataflow], position, peers);
            }
        }
        for (key, change) in self
            .fetched
            .recent
            .drain(..)
            .chain(self.fetched.older.drain())
        {
            *self.counts.entry(key).or_default() += change;
        }
        self.scopes.retain(|&scope| {
            let found = outlines.find(scope);
            found
                .map(|(dataflow, position)| holdings[dataflow].scopes.insert(position))
                .is_some()
        });
        self.counts.retain(|(point, time), &mut count| {
            let Some((dataflow, node)) = (count != 0)
                .then(|| outlines.find(point.operator))
                .flatten()
            else {
                return false;
            };
            let plan = &outlines.0[dataflow].plan;
            let is_read = |&edge: &usize| plan.edges[edge].source_port == point.port as usize;
            if point.worker.is_some() && !plan.nodes[node].outputs.iter().any(is_read) {
                return false;
            }
            // Messages are below 0 while their receiver's update has come and their sender's has not.
            if count > 0 {
                holdings[dataflow].holders.push(Holder {
                    node,
                    port: point.port,
                    worker: point.worker,
                    times: vec![time.boxed()],
                    is_initial: *time == T::minimum(),
                });
            }
            true
        });
    }

    fn to_outer(&self, time: &dyn Time) -> Option<Box<dyn Time>> {
        Some(self.to_outer?((time as &dyn Any).downcast_ref()?))
    }
}
