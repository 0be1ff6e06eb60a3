//! Sums progress updates. A worker collects them in [`Updates`], and the watcher adds them to a
//! [`Tracker`].

use std::any::Any;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};

use timely::progress::{ChangeBatch, Timestamp};

use super::time::{Time, ToOuter};
use crate::graph::{Graph, Graphs};
use crate::lock;

/// How many recent updates are searched for one that a new update cancels. Most updates cancel quickly.
const RECENT: usize = 16;

/// An operator's port at which a timestamp is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PortLocation {
    /// The identifier of a leaf.
    pub(crate) operator: usize,
    pub(crate) port: u32,
    /// The worker with a capability for that output. `None` for messages that wait at that input.
    pub(crate) worker: Option<u32>,
}

/// The updates since the watcher's last check. Updates that cancel are dropped, so the size is bounded
/// by what timely itself tracks, however long the watcher stays away.
pub(crate) struct Updates<T> {
    recent: Vec<((PortLocation, T), i64)>,
    older: ChangeBatch<(PortLocation, T)>,
    scopes: Vec<usize>,
}

impl<T> Default for Updates<T> {
    fn default() -> Self {
        Self {
            recent: Vec::new(),
            older: ChangeBatch::new(),
            scopes: Vec::new(),
        }
    }
}

impl<T: Timestamp> Updates<T> {
    #[inline]
    pub(crate) fn add_scope(&mut self, scope: usize) {
        if let Err(position) = self.scopes.binary_search(&scope) {
            self.scopes.insert(position, scope);
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, location: PortLocation, time: &T, change: i64) {
        match self
            .recent
            .iter()
            .rposition(|((known, at), _)| *known == location && at == time)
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
                self.recent.push(((location, time.clone()), change));
            }
        }
    }
}

/// A capability, or messages that have not been read.
pub(crate) struct Holder {
    pub(crate) node: usize,
    /// As in [`PortLocation`].
    pub(crate) port: u32,
    pub(crate) worker: Option<u32>,
    /// Its time in its own scope, and then in each scope around it that has another type.
    pub(crate) times: Vec<Box<dyn Time>>,
    /// Whether the time is the minimum. A capability at that time may be gone without an update having
    /// arrived.
    pub(crate) is_initial: bool,
}

/// What is known of one dataflow's progress.
#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) holders: Vec<Holder>,
    /// The positions of the scopes from which an update has arrived.
    pub(crate) scopes: HashSet<usize>,
}

/// Tracks the holders in all scopes of one timestamp type. The trait hides that type.
pub(crate) trait Tracker: Send {
    /// Takes the worker's updates. Call it before listing the live dataflows, so that the list has
    /// every dataflow that the updates mention.
    fn fetch(&mut self);
    /// Adds the holders to each dataflow's progress, each with only the time in its own scope.
    fn list(&mut self, graphs: &Graphs, peers: usize, progress: &mut [Progress]);
    /// Converts `time` to the enclosing scope's timestamp. `None` if `time` is of another type, or if
    /// this type is not an inner scope's.
    fn to_outer(&self, time: &dyn Time) -> Option<Box<dyn Time>>;
}

pub(crate) struct TypedTracker<T> {
    updates: Arc<Mutex<Updates<T>>>,
    fetched: Updates<T>,
    counts: BTreeMap<(PortLocation, T), i64>,
    /// The identifiers of the live scopes from which an update has arrived.
    scopes: HashSet<usize>,
    to_outer: Option<ToOuter<T>>,
}

impl<T: Timestamp> TypedTracker<T> {
    pub(crate) fn new(updates: Arc<Mutex<Updates<T>>>, to_outer: Option<ToOuter<T>>) -> Self {
        Self {
            updates,
            fetched: Updates::default(),
            counts: BTreeMap::new(),
            scopes: HashSet::new(),
            to_outer,
        }
    }

    /// Adds the capabilities that a scope's leaves begin with, on the outputs that anything reads.
    fn open_scope(&mut self, graph: &Graph, scope: usize, peers: usize) {
        let (nodes, edges) = (&graph.plan.nodes, &graph.plan.edges);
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
                let location = PortLocation {
                    operator: node.identifier,
                    port,
                    worker: Some(worker),
                };
                *self.counts.entry((location, T::minimum())).or_default() += 1;
            }
        }
    }
}

impl<T: Timestamp> Tracker for TypedTracker<T> {
    fn fetch(&mut self) {
        std::mem::swap(&mut self.fetched, &mut lock(&self.updates));
    }

    fn list(&mut self, graphs: &Graphs, peers: usize, progress: &mut [Progress]) {
        for scope in std::mem::take(&mut self.fetched.scopes) {
            if let Some((dataflow, position)) = graphs.find(scope)
                && self.scopes.insert(scope)
            {
                self.open_scope(&graphs.0[dataflow], position, peers);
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
            let found = graphs.find(scope);
            found
                .map(|(dataflow, position)| progress[dataflow].scopes.insert(position))
                .is_some()
        });
        self.counts.retain(|(location, time), &mut count| {
            let Some((dataflow, node)) = (count != 0)
                .then(|| graphs.find(location.operator))
                .flatten()
            else {
                return false;
            };
            let plan = &graphs.0[dataflow].plan;
            let is_read = |&edge: &usize| plan.edges[edge].source_port == location.port as usize;
            if location.worker.is_some() && !plan.nodes[node].outputs.iter().any(is_read) {
                return false;
            }
            // A count of messages is negative if the receiver's update arrives before the sender's.
            if count > 0 {
                progress[dataflow].holders.push(Holder {
                    node,
                    port: location.port,
                    worker: location.worker,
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
