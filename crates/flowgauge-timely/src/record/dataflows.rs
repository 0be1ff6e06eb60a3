//! One worker's operators and channels, by timely's identifiers.

use std::rc::{Rc, Weak};
use std::sync::Arc;

use flowgauge::{Lane, Size};
use timely::logging::MessagesEvent;

use super::channels::{Channel, LocalWorker, Unreported};
use super::instance::{Instance, SharedWorkers};
use crate::graph::Graph;
use crate::shared::Shared;

/// What an identifier stands for.
enum Item {
    /// Something of another dataflow, or of no interest, such as the channel that enters a scope.
    Nothing,
    /// `None` once it has shut down.
    Leaf(Option<Instance>),
    /// With the identifier of each child that is a leaf, by its index in the scope.
    Scope(Option<Instance>, Box<[Option<usize>]>),
    Channel(Box<Channel>),
}

pub(super) struct Dataflow {
    /// The root's identifier. The others follow it.
    root: usize,
    items: Vec<Item>,
    /// One for each item. They are kept apart from the items, so that counting touches little memory.
    unreported: Vec<Unreported>,
    graph: Arc<Graph>,
    shared_workers: SharedWorkers,
}

impl Dataflow {
    /// `channels` has the identifier of each of the plan's edges.
    pub(super) fn new(
        graph: Arc<Graph>,
        channels: &[usize],
        shared: &Shared,
        index: usize,
        lane: &Lane,
        shared_workers: SharedWorkers,
    ) -> Self {
        let plan = &graph.plan;
        let root = plan.nodes.first().map_or(0, |root| root.identifier);
        let mut dataflow = Self {
            root,
            items: Vec::new(),
            unreported: Vec::new(),
            graph: Arc::clone(&graph),
            shared_workers: Rc::clone(&shared_workers),
        };
        let mut shared_workers = shared_workers.borrow_mut();
        shared_workers.resize_with(plan.nodes.len(), Weak::new);
        let mut leaves = vec![Vec::new(); plan.nodes.len()];
        for ((node, operator), existing) in plan
            .nodes
            .iter()
            .zip(&graph.operators)
            .zip(&mut *shared_workers)
        {
            let is_source = !node.is_scope && !node.has_inputs && !node.is_import;
            let instance = Instance::new(operator, is_source, (index, lane), existing);
            if node.is_scope {
                dataflow.put(node.identifier, Item::Scope(Some(instance), Box::default()));
                continue;
            }
            dataflow.put(node.identifier, Item::Leaf(Some(instance)));
            if let Some((parent, &child)) = node.parent.zip(node.address.last()) {
                let leaves = &mut leaves[parent];
                leaves.resize(leaves.len().max(child + 1), None);
                leaves[child] = Some(node.identifier);
            }
        }
        for (node, leaves) in plan.nodes.iter().zip(leaves) {
            if let Some(Item::Scope(_, own)) = dataflow.item(node.identifier) {
                *own = leaves.into();
            }
        }
        // An operator that counted only some of its inputs would show too few records.
        let mut takes_batches = vec![false; plan.nodes.len()];
        plan.edges
            .iter()
            .for_each(|edge| takes_batches[edge.target] |= edge.arranged);
        for (position, (edge, &identifier)) in plan.edges.iter().zip(channels).enumerate() {
            let input = (!takes_batches[edge.target])
                .then(|| (plan.nodes[edge.target].identifier, edge.port as u32));
            let channel = Channel::open(
                &graph,
                position,
                input,
                LocalWorker {
                    shared,
                    worker: index,
                },
            );
            dataflow.put(identifier, Item::Channel(Box::new(channel)));
        }
        dataflow.unreported = vec![Unreported::default(); dataflow.items.len()];
        dataflow
    }

    fn put(&mut self, identifier: usize, item: Item) {
        if let Some(offset) = identifier.checked_sub(self.root) {
            self.items
                .resize_with(self.items.len().max(offset + 1), || Item::Nothing);
            self.items[offset] = item;
        }
    }

    #[inline]
    fn spans(&self, identifier: usize) -> bool {
        identifier.wrapping_sub(self.root) < self.items.len()
    }

    #[inline]
    fn item(&mut self, identifier: usize) -> Option<&mut Item> {
        self.items.get_mut(identifier.wrapping_sub(self.root))
    }

    #[inline]
    fn unreported(&mut self, identifier: usize) -> Option<&mut Unreported> {
        self.unreported.get_mut(identifier.wrapping_sub(self.root))
    }

    #[inline]
    fn instance_slot(&mut self, identifier: usize) -> Option<&mut Option<Instance>> {
        match self.item(identifier)? {
            Item::Leaf(instance) | Item::Scope(instance, _) => Some(instance),
            _ => None,
        }
    }

    /// Returns whether its channel has begun to defer sends.
    #[inline]
    pub(super) fn count(&mut self, message: &MessagesEvent, local: LocalWorker<'_>) -> bool {
        let Some(Item::Channel(channel)) =
            self.items.get_mut(message.channel.wrapping_sub(self.root))
        else {
            return false;
        };
        let count = message.record_count.max(0).unsigned_abs();
        if message.is_send {
            self.graph.note_message();
            return channel.sent(count, message.target, &self.graph, local);
        }
        channel.taken(count, message.source, &self.graph, local);
        let input = channel.input;
        self.count_input(input, count);
        false
    }

    #[inline]
    fn count_input(&mut self, input: Option<(usize, u32)>, records: u64) {
        if let Some((target, port)) = input
            && let Some(Some(instance)) = self.instance_slot(target)
        {
            instance.worker().input(port, Size::records(records));
        }
    }

    fn report_counts(&mut self, identifier: usize) {
        let counts = self.unreported(identifier).map(std::mem::take);
        if let Some(counts) = counts
            && let Some(Item::Channel(channel)) = self.item(identifier)
        {
            let (records, input) = (channel.report(counts), channel.input);
            self.count_input(input, records);
            self.graph.note_message();
        }
    }

    /// Returns whether the channel still defers sends.
    pub(super) fn open_deferred(&mut self, channel: usize, local: LocalWorker<'_>) -> bool {
        match self.items.get_mut(channel.wrapping_sub(self.root)) {
            Some(Item::Channel(channel)) => channel.open_deferred(&self.graph, local),
            _ => false,
        }
    }
}

/// The live dataflows, in the order of their identifiers.
#[derive(Default)]
pub(crate) struct Dataflows {
    list: Vec<Dataflow>,
    /// Where the last identifier was found. Events come in long runs from one dataflow.
    recent: usize,
    /// Whether a dataflow was built in the middle of another, so that their identifiers interleave.
    interleaved: bool,
    /// The channels with buffered counts.
    unreported: Vec<usize>,
    /// How many identifiers the live dataflows span.
    items: usize,
}

impl Dataflows {
    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(super) fn items(&self) -> usize {
        self.items
    }

    /// The workers of the live dataflows whose ids have this number.
    pub(super) fn shared_workers(&self, number: usize) -> SharedWorkers {
        let same_ids = self.list.iter().find(|live| live.graph.number == number);
        same_ids.map_or_else(SharedWorkers::default, |live| {
            Rc::clone(&live.shared_workers)
        })
    }

    pub(super) fn add(&mut self, dataflow: Dataflow) {
        self.items += dataflow.items.len();
        let position = self
            .list
            .partition_point(|other| other.root < dataflow.root);
        self.interleaved |= position < self.list.len();
        self.list.insert(position, dataflow);
    }

    #[inline]
    pub(super) fn containing(&mut self, identifier: usize) -> Option<&mut Dataflow> {
        let is_recent = self
            .list
            .get(self.recent)
            .is_some_and(|recent| recent.spans(identifier));
        if !is_recent || self.interleaved {
            self.recent = self.search(identifier)?;
        }
        self.list.get_mut(self.recent)
    }

    #[inline(never)]
    fn search(&self, identifier: usize) -> Option<usize> {
        let after = self
            .list
            .partition_point(|dataflow| dataflow.root <= identifier);
        let candidates = if self.interleaved { after } else { 1 };
        (0..after)
            .rev()
            .take(candidates)
            .find(|&position| self.list[position].spans(identifier))
    }

    #[inline]
    pub(super) fn instance(&mut self, identifier: usize) -> Option<&mut Instance> {
        self.containing(identifier)?
            .instance_slot(identifier)?
            .as_mut()
    }

    #[inline]
    pub(super) fn is_source(&mut self, identifier: usize) -> bool {
        self.instance(identifier)
            .is_some_and(|instance| instance.is_source)
    }

    /// Buffers a message's counts for [`report_counts`](Self::report_counts), and returns whether it
    /// did. A message between two workers is never buffered, since its two ends would be reported at
    /// different times.
    #[inline]
    pub(super) fn count_later(&mut self, message: &MessagesEvent) -> bool {
        if message.source != message.target {
            return false;
        }
        let dataflow = self.containing(message.channel);
        let Some(counts) = dataflow.and_then(|dataflow| dataflow.unreported(message.channel))
        else {
            return true;
        };
        let is_first = counts.is_empty();
        if counts.add(message).is_none() {
            // The caller counts this message at once, so those before it go first.
            self.report_counts();
            return false;
        }
        if is_first {
            self.unreported.push(message.channel);
        }
        true
    }

    pub(super) fn report_counts(&mut self) {
        let mut channels = std::mem::take(&mut self.unreported);
        for channel in channels.drain(..) {
            if let Some(dataflow) = self.containing(channel) {
                dataflow.report_counts(channel);
            }
        }
        self.unreported = channels;
    }

    /// The identifiers of a scope's leaves, by their indexes in it.
    #[inline]
    pub(crate) fn leaves(&mut self, scope: usize) -> Option<&[Option<usize>]> {
        match self.containing(scope)?.item(scope)? {
            Item::Scope(_, leaves) => Some(leaves),
            _ => None,
        }
    }

    #[cfg(feature = "differential")]
    pub(crate) fn operator(&mut self, identifier: usize) -> Option<&flowgauge::Operator> {
        let graph = &self.containing(identifier)?.graph;
        graph.operators.get(graph.position(identifier)?)
    }

    pub(super) fn is_root(&mut self, identifier: usize) -> bool {
        self.containing(identifier)
            .is_some_and(|dataflow| dataflow.root == identifier)
    }

    pub(super) fn end_operator(&mut self, identifier: usize) {
        if let Some(instance_slot) = self
            .containing(identifier)
            .and_then(|dataflow| dataflow.instance_slot(identifier))
        {
            *instance_slot = None;
        }
    }

    /// Ends a dataflow. In a panic `culprit` fails, and the other operators are killed.
    pub(super) fn remove(&mut self, root: usize, culprit: Option<usize>) {
        let Some(position) = self.search(root) else {
            return;
        };
        let dataflow = self.list.remove(position);
        self.items -= dataflow.items.len();
        for (identifier, item) in (dataflow.root..).zip(dataflow.items) {
            if let (Item::Leaf(Some(instance)) | Item::Scope(Some(instance), _), Some(culprit)) =
                (item, culprit)
            {
                instance.unwind(identifier == culprit);
            }
        }
    }
}
