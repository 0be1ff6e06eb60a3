//! Where in the user's program each operator was built.
//!
//! timely numbers operators as they are built, so a range of identifiers maps to a source line.

#[cfg(feature = "allocator")]
pub(crate) mod allocator;
#[cfg(feature = "allocator")]
mod frames;
pub(crate) mod labels;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use timely::worker::Worker;

use crate::plan::{Location, Node};
use crate::shared::Shared;

/// The labels of the dataflows that are being built. An inner label comes before the labels around it.
type Labels = RefCell<Vec<(Range<usize>, Location)>>;

thread_local! {
    /// The labels of this thread's attached workers, of which there is nearly always one.
    static ATTACHED: RefCell<Vec<(usize, Weak<Labels>)>> = const { RefCell::new(Vec::new()) };
}

/// Identifies a worker among those on its thread. Clones of a worker have the same key.
fn key(worker: &Worker) -> usize {
    Rc::as_ptr(&worker.activations()).addr()
}

fn labels_of(worker: &Worker) -> Option<Rc<Labels>> {
    let key = key(worker);
    ATTACHED.with_borrow(|open| {
        open.iter()
            .filter(|(other, _)| *other == key)
            .find_map(|(_, labels)| labels.upgrade())
    })
}

/// What one worker knows of source lines.
#[derive(Default)]
pub(crate) struct Lines {
    labels: Rc<Labels>,
    #[cfg(feature = "allocator")]
    traces: Rc<allocator::Traces>,
    /// Keeps the allocation whose address is the worker's key, so that no other worker gets that key.
    _key: Option<Weak<dyn std::any::Any>>,
}

impl Lines {
    pub(crate) fn is_attached(worker: &Worker) -> bool {
        labels_of(worker).is_some()
    }

    pub(crate) fn open(worker: &Worker) -> Self {
        let activations: Rc<dyn std::any::Any> = worker.activations();
        let lines = Self {
            _key: Some(Rc::downgrade(&activations)),
            ..Self::default()
        };
        ATTACHED.with_borrow_mut(|open| {
            open.retain(|(_, labels)| labels.strong_count() > 0);
            open.push((key(worker), Rc::downgrade(&lines.labels)));
        });
        lines
    }

    #[cfg(feature = "allocator")]
    pub(crate) fn start_tracing(&self, worker: &Worker) -> allocator::TracerGuard {
        let worker = worker.clone();
        allocator::TracerGuard::new(move || worker.peek_identifier(), &self.traces)
    }

    /// Sets the source locations of a dataflow that has just been built. A label wins over a backtrace.
    #[cfg_attr(not(feature = "allocator"), allow(unused_variables))]
    pub(crate) fn locate(&self, nodes: &mut [Node], shared: &Shared) {
        let mut nodes: Vec<&mut Node> = nodes.iter_mut().collect();
        nodes.sort_unstable_by_key(|node| node.identifier);
        let root = nodes.first().map_or(0, |root| root.identifier);
        // Labels below `root` belong to another dataflow, which was still being built when this one
        // began.
        for (identifiers, location) in self
            .labels
            .borrow_mut()
            .extract_if(.., |(identifiers, _)| identifiers.end > root)
        {
            for node in within(&mut nodes, &identifiers) {
                node.location.get_or_insert_with(|| location.clone());
            }
        }
        #[cfg(feature = "allocator")]
        self.traces.locate(&mut nodes, root, shared);
    }
}

/// The nodes with these identifiers. `nodes` must be sorted by identifier.
fn within<'a, 'n>(
    nodes: &'a mut [&'n mut Node],
    identifiers: &Range<usize>,
) -> &'a mut [&'n mut Node] {
    let position = |identifier| nodes.partition_point(|node| node.identifier < identifier);
    let positions = position(identifiers.start)..position(identifiers.end);
    &mut nodes[positions]
}
