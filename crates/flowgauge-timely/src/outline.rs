//! One live dataflow, as the workers of a process and the watcher share it.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use flowgauge::{Operator, OperatorSpec, ReceiveProbe, Run, Scope, SendProbe};

use crate::computation::Shared;
use crate::lock;
use crate::plan::Plan;

pub(crate) struct Outline {
    pub(crate) plan: Plan,
    /// The number that its ids have.
    pub(crate) number: usize,
    /// By node. That of a scope stands for the scope's own work.
    pub(crate) operators: Vec<Operator>,
    /// Nodes by identifier.
    positions: HashMap<usize, usize>,
    /// The ends of channels between two workers that one has opened and the other has yet to take,
    /// by edge, sending worker and receiving worker.
    pub(crate) ends: Mutex<HashMap<(usize, usize, usize), Ends>>,
    moved: AtomicBool,
    _tenancy: Arc<Tenancy>,
}

pub(crate) type Ends = (Option<SendProbe>, Option<ReceiveProbe>);

/// The operators of all live dataflows that have the same ids.
pub(crate) struct Tenancy {
    /// Filled in once a dataflow takes over the ids of another. Workers that come and go look like
    /// short tasks, so their operators then have to be told that they have completed.
    taken_over: Mutex<Vec<Operator>>,
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            lock(&self.taken_over).iter().for_each(Operator::complete);
        }
    }
}

impl Outline {
    /// The outline of the dataflow `index`, which the first worker to ask declares to the run.
    pub(crate) fn of(shared: &Shared, plan: Plan, index: usize, number: usize) -> Arc<Self> {
        // Only workers take this lock, and so none of them finds the dataflow half declared.
        let mut tenancies = lock(&shared.tenancies);
        if let Some(known) = lock(&shared.outlines).get(&index).and_then(Weak::upgrade) {
            return known;
        }
        let tenancy = tenancies.get(&number).and_then(Weak::upgrade);
        let tenancy = tenancy.unwrap_or_else(|| {
            Arc::new(Tenancy {
                taken_over: Mutex::default(),
            })
        });
        keep(&mut tenancies, number, &tenancy);
        let operators = declare(&shared.run, &plan, number);
        if number != index {
            lock(&tenancy.taken_over).clone_from(&operators);
        }
        let outline = Arc::new(Self {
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
            moved: AtomicBool::new(true),
            _tenancy: tenancy,
        });
        keep(&mut lock(&shared.outlines), index, &outline);
        outline
    }

    pub(crate) fn position(&self, identifier: usize) -> Option<usize> {
        self.positions.get(&identifier).copied()
    }

    /// Notes that a message was sent. It writes at most once between two looks of the watcher.
    #[inline]
    pub(crate) fn note_message(&self) {
        if !self.moved.load(Ordering::Relaxed) {
            self.moved.store(true, Ordering::Relaxed);
        }
    }

    /// Whether a worker of this process has sent a message since the last call.
    pub(crate) fn take_moved(&self) -> bool {
        self.moved.swap(false, Ordering::Relaxed)
    }
}

/// Adds an entry. Now and then it drops those that are dead, so that the map follows the live ones.
fn keep<T>(map: &mut BTreeMap<usize, Weak<T>>, key: usize, value: &Arc<T>) {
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
