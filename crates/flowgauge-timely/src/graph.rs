//! A live dataflow's plan and its flowgauge operators, which a process's workers and its watcher share.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use flowgauge::{Operator, OperatorSpec, ReceiveProbe, Run, Scope, SendProbe};

use crate::lock;
use crate::plan::Plan;

pub(crate) struct Graph {
    pub(crate) plan: Plan,
    /// The dataflow number in its operators' ids: the 0 of `Reduce@0.3.2`.
    pub(crate) number: usize,
    /// By the node's position in the plan. A scope's operator stands for the scope's own work.
    pub(crate) operators: Vec<Operator>,
    /// Each node's position, by timely's identifier.
    positions: HashMap<usize, usize>,
    /// When a worker opens a queue to another local worker, it leaves the other end here for that
    /// worker to take. The key is the edge, the sending worker and the receiving worker.
    pub(crate) ends: Mutex<HashMap<(usize, usize, usize), Ends>>,
    has_sent: AtomicBool,
    _ids: Arc<SharedIds>,
}

pub(crate) type Ends = (Option<SendProbe>, Option<ReceiveProbe>);

/// Kept alive by all dataflows whose operators have the same ids.
struct SharedIds {
    /// The operators, once a second dataflow has reused their ids. flowgauge cannot tell by itself that
    /// such operators are done, since their workers come and go like short tasks. So they are completed
    /// here, when the last of those dataflows ends.
    reused: Mutex<Vec<Operator>>,
}

impl Drop for SharedIds {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            lock(&self.reused).iter().for_each(Operator::complete);
        }
    }
}

/// The graphs of one computation. A graph lives for as long as a worker has its dataflow.
#[derive(Default)]
pub(crate) struct GraphRegistry {
    /// By dataflow index.
    graphs: Mutex<BTreeMap<usize, Weak<Graph>>>,
    /// By the dataflow number in the operators' ids.
    shared_ids: Mutex<BTreeMap<usize, Weak<SharedIds>>>,
}

impl GraphRegistry {
    /// The graph of the dataflow `index`. The first worker to ask declares its operators to the run.
    pub(crate) fn get_or_declare(
        &self,
        run: &Run,
        plan: Plan,
        index: usize,
        number: usize,
    ) -> Arc<Graph> {
        // This lock is kept throughout, so that no other worker finds the dataflow half declared. The
        // watcher never takes it.
        let mut shared_ids = lock(&self.shared_ids);
        if let Some(known) = lock(&self.graphs).get(&index).and_then(Weak::upgrade) {
            return known;
        }
        let ids = shared_ids.get(&number).and_then(Weak::upgrade);
        let ids = ids.unwrap_or_else(|| {
            Arc::new(SharedIds {
                reused: Mutex::default(),
            })
        });
        insert_weak(&mut shared_ids, number, &ids);
        let operators = declare(run, &plan, number);
        if number != index {
            lock(&ids.reused).clone_from(&operators);
        }
        let graph = Arc::new(Graph {
            positions: plan
                .nodes
                .iter()
                .enumerate()
                .map(|(position, node)| (node.identifier, position))
                .collect(),
            plan,
            number,
            operators,
            ends: Mutex::default(),
            has_sent: AtomicBool::new(true),
            _ids: ids,
        });
        insert_weak(&mut lock(&self.graphs), index, &graph);
        graph
    }

    pub(crate) fn live(&self) -> Graphs {
        Graphs(
            lock(&self.graphs)
                .values()
                .filter_map(Weak::upgrade)
                .collect(),
        )
    }
}

impl Graph {
    pub(crate) fn position(&self, identifier: usize) -> Option<usize> {
        self.positions.get(&identifier).copied()
    }

    /// Notes that a message was sent. The flag is read first, so that workers write this shared cache
    /// line at most once between two checks of the watcher.
    #[inline]
    pub(crate) fn note_message(&self) {
        if !self.has_sent.load(Ordering::Relaxed) {
            self.has_sent.store(true, Ordering::Relaxed);
        }
    }

    /// Whether a worker of this process has sent a message since the last call.
    pub(crate) fn take_has_sent(&self) -> bool {
        self.has_sent.swap(false, Ordering::Relaxed)
    }
}

/// The live dataflows, in the order in which they were built.
pub(crate) struct Graphs(pub(crate) Vec<Arc<Graph>>);

impl Graphs {
    /// The positions of the dataflow and of the node with this identifier.
    pub(crate) fn find(&self, identifier: usize) -> Option<(usize, usize)> {
        let after = self
            .0
            .partition_point(|graph| graph.plan.nodes[0].identifier <= identifier);
        (0..after)
            .rev()
            .find_map(|dataflow| Some((dataflow, self.0[dataflow].position(identifier)?)))
    }
}

/// Inserts an entry, and now and then removes dead entries, so that the map does not grow without end.
fn insert_weak<T>(map: &mut BTreeMap<usize, Weak<T>>, key: usize, value: &Arc<T>) {
    map.insert(key, Arc::downgrade(value));
    if map.len().is_multiple_of(64) {
        map.retain(|_, value| value.strong_count() > 0);
    }
}

fn declare(run: &Run, plan: &Plan, number: usize) -> Vec<Operator> {
    let mut scopes: Vec<Option<Scope>> = Vec::with_capacity(plan.nodes.len());
    let mut operators = Vec::with_capacity(plan.nodes.len());
    for node in &plan.nodes {
        let id = node.id(number);
        let parent = node.parent.and_then(|parent| scopes[parent].as_ref());
        let own = node.is_scope.then(|| match parent {
            Some(parent) => parent.scope(&id, &node.name),
            None => run.scope(&id, &node.name),
        });
        let spec = OperatorSpec::new(&id).name(&node.name).kind(node.kind());
        let spec = match &node.location {
            Some(location) => spec.location(&location.file, location.line, location.column),
            None => spec.location("", 0, 0),
        };
        operators.push(match (&own, parent) {
            (Some(own), _) => own.operator(spec.scope_self()),
            (None, Some(parent)) => parent.operator(spec),
            (None, None) => run.operator(spec),
        });
        scopes.push(own);
    }
    operators
}
