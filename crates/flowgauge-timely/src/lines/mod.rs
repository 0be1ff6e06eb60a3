//! Where in the user's program each operator was built.
//!
//! timely numbers operators as they are built, so a stretch of identifiers stands for a place.

#[cfg(feature = "allocator")]
pub(crate) mod allocator;
#[cfg(feature = "allocator")]
mod frames;
pub(crate) mod labels;

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use timely::worker::Worker;

use crate::computation::Shared;
use crate::plan::Node;

/// It displays as the file's name and the line.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) file: Arc<str>,
    /// 0 is unknown.
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file.rsplit(['/', '\\']).next().unwrap_or_default())?;
        if self.line > 0 {
            write!(f, ":{}", self.line)
        } else {
            Ok(())
        }
    }
}

/// Those of dataflows that are being built. An inner one comes before those around it.
type Labels = RefCell<Vec<(Range<usize>, Location)>>;

thread_local! {
    /// The labels of this thread's attached workers, of which there is nearly always one.
    static OPEN: RefCell<Vec<(usize, Weak<Labels>)>> = const { RefCell::new(Vec::new()) };
}

/// Tells a worker from the others on its thread. Its clones have the same.
fn key(worker: &Worker) -> usize {
    Rc::as_ptr(&worker.activations()).addr()
}

fn labels_of(worker: &Worker) -> Option<Rc<Labels>> {
    let key = key(worker);
    OPEN.with_borrow(|open| {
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
    /// Keeps the worker's key from being given to another.
    _key: Option<Weak<dyn std::any::Any>>,
}

impl Lines {
    pub(crate) fn is_open(worker: &Worker) -> bool {
        labels_of(worker).is_some()
    }

    pub(crate) fn open(worker: &Worker) -> Self {
        let activations: Rc<dyn std::any::Any> = worker.activations();
        let lines = Self {
            _key: Some(Rc::downgrade(&activations)),
            ..Self::default()
        };
        OPEN.with_borrow_mut(|open| {
            open.retain(|(_, labels)| labels.strong_count() > 0);
            open.push((key(worker), Rc::downgrade(&lines.labels)));
        });
        lines
    }

    #[cfg(feature = "allocator")]
    pub(crate) fn arm(&self, worker: &Worker) -> allocator::Armed {
        allocator::Armed::new(worker, &self.traces)
    }

    /// Gives the nodes of a dataflow that has just been built their places. A label comes first.
    #[cfg_attr(not(feature = "allocator"), allow(unused_variables))]
    pub(crate) fn locate(&self, nodes: &mut [Node], shared: &Shared) {
        let mut nodes: Vec<&mut Node> = nodes.iter_mut().collect();
        nodes.sort_unstable_by_key(|node| node.identifier);
        let root = nodes.first().map_or(0, |root| root.identifier);
        // Earlier ones belong to a dataflow in the middle of which this one was built.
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

/// The part of `nodes`, which are in the order of their identifiers, that has these.
fn within<'a, 'n>(
    nodes: &'a mut [&'n mut Node],
    identifiers: &Range<usize>,
) -> &'a mut [&'n mut Node] {
    let position = |identifier| nodes.partition_point(|node| node.identifier < identifier);
    let positions = position(identifiers.start)..position(identifiers.end);
    &mut nodes[positions]
}
