//! The shape of a dataflow, from the events that timely logs while it is built.
//!
//! Channels come before their operators, children before their parents, and the root last. A record
//! that enters or leaves a scope passes several channels. Only the last, into a leaf, is a queue.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use timely::logging::{ChannelsEvent, OperatesEvent};

/// The operators that a run gets before dataflows begin to share ids.
const OPERATORS_WITH_OWN_IDS: usize = 10_000;
/// The most dataflow shapes that are remembered for sharing ids.
const MAX_SHAPES: usize = 20_000;

/// What has been logged of one dataflow.
#[derive(Default)]
pub(crate) struct PlanBuilder {
    pub(crate) operators: Vec<OperatesEvent>,
    pub(crate) channels: Vec<ChannelsEvent>,
    pub(crate) channel_times: Vec<(usize, Duration)>,
}

pub(crate) struct Plan {
    /// By address, so that the root is first and a scope comes before what it holds.
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    /// Each channel's identifier, in order, and the log's time at which the channel was built.
    #[cfg_attr(not(feature = "differential"), allow(dead_code))]
    pub(crate) channel_times: Vec<(usize, Duration)>,
}

/// An operator or a scope. Other nodes are named by their positions in the plan.
#[derive(Default)]
pub(crate) struct Node {
    /// timely's identifier, which is the same on all workers.
    pub(crate) identifier: usize,
    pub(crate) address: Vec<usize>,
    pub(crate) name: String,
    pub(crate) location: Option<Location>,
    pub(crate) parent: Option<usize>,
    pub(crate) is_scope: bool,
    /// The edges that begin here.
    pub(crate) outputs: Vec<usize>,
    pub(crate) has_inputs: bool,
    /// Whether it replays an arrangement of another dataflow. It has no input, but is no source.
    pub(crate) is_import: bool,
}

/// A place in the user's source. It displays as `bfs.rs:16`.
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

/// A channel into a leaf, traced back to the leaf that feeds it.
#[derive(Hash)]
pub(crate) struct Edge {
    pub(crate) source: usize,
    pub(crate) source_port: usize,
    pub(crate) target: usize,
    pub(crate) port: usize,
    /// Whether it carries the batches of an arrangement, whose records timely does not count.
    pub(crate) arranged: bool,
}

impl PlanBuilder {
    /// The plan, and the identifier of each edge's channel. The root must have been logged.
    pub(crate) fn finish(mut self) -> (Plan, Vec<usize>) {
        self.operators
            .sort_unstable_by(|first, second| first.addr.cmp(&second.addr));
        let positions: HashMap<&[usize], usize> = self
            .operators
            .iter()
            .enumerate()
            .map(|(position, operator)| (&operator.addr[..], position))
            .collect();
        let position_of = |address: &[usize]| positions.get(address).copied();
        let node = |operator: &OperatesEvent| Node {
            identifier: operator.id,
            address: operator.addr.clone(),
            name: operator.name.clone(),
            parent: operator
                .addr
                .split_last()
                .and_then(|(_, scope)| position_of(scope)),
            is_scope: operator.addr.len() == 1,
            ..Node::default()
        };
        let mut nodes: Vec<Node> = self.operators.iter().map(node).collect();
        let children: HashMap<(usize, usize), usize> = nodes
            .iter()
            .enumerate()
            .filter_map(|(position, node)| Some(((node.parent?, *node.address.last()?), position)))
            .collect();
        // By scope, node and port. An input port has one channel into it.
        let into: HashMap<(usize, usize, usize), &ChannelsEvent> = self
            .channels
            .iter()
            .filter_map(|channel| {
                Some((
                    (
                        position_of(&channel.scope_addr)?,
                        channel.target.0,
                        channel.target.1,
                    ),
                    channel,
                ))
            })
            .collect();
        // A scope may hold channels and no operator.
        let scopes: HashSet<usize> = children
            .keys()
            .map(|key| key.0)
            .chain(into.keys().map(|key| key.0))
            .collect();
        scopes
            .into_iter()
            .for_each(|scope| nodes[scope].is_scope = true);

        let mut found = Vec::new();
        for channel in &self.channels {
            let trace = || {
                let mut scope = position_of(&channel.scope_addr)?;
                let target = *children
                    .get(&(scope, channel.target.0))
                    .filter(|&&node| !nodes[node].is_scope)?;
                let (mut index, mut port) = channel.source;
                // No path passes a channel twice.
                for _ in 0..=self.channels.len() {
                    let key = match children.get(&(scope, index)) {
                        // Node 0 stands for the outside of the scope.
                        None => (nodes[scope].parent?, *nodes[scope].address.last()?, port),
                        Some(&inner) if nodes[inner].is_scope => (inner, 0, port),
                        Some(&source) => {
                            return Some(Edge {
                                source,
                                source_port: port,
                                target,
                                port: channel.target.1,
                                arranged: channel
                                    .typ
                                    .starts_with("alloc::vec::Vec<differential_dataflow::trace::"),
                            });
                        }
                    };
                    (scope, (index, port)) = (key.0, into.get(&key)?.source);
                }
                None
            };
            found.extend(trace().map(|edge| (edge, channel.id)));
        }
        let (edges, channels): (Vec<Edge>, _) = found.into_iter().unzip();
        for (position, edge) in edges.iter().enumerate() {
            nodes[edge.source].outputs.push(position);
            nodes[edge.target].has_inputs = true;
        }
        for edge in edges.iter().filter(|edge| edge.arranged) {
            nodes[edge.source].is_import = !nodes[edge.source].has_inputs;
        }
        let mut channel_times = self.channel_times;
        channel_times.sort_unstable();
        (
            Plan {
                nodes,
                edges,
                channel_times,
            },
            channels,
        )
    }
}

impl Node {
    /// Its id in a dataflow that is numbered `dataflow`, such as `Reduce@0.3.2`.
    pub(crate) fn id(&self, dataflow: usize) -> String {
        let inner: String = self
            .address
            .iter()
            .skip(1)
            .map(|index| format!(".{index}"))
            .collect();
        format!("{}@{dataflow}{inner}", self.name)
    }

    /// The operator's kind, by which hint rules select it.
    pub(crate) fn kind(&self) -> &'static str {
        match self.name.as_str() {
            _ if self.is_scope => "scope",
            "Input" | "UnorderedInput" if !self.has_inputs => "input",
            "Filter" => "filter",
            "Join" => "join",
            "Reduce" | "Count" | "CountTotal" | "Distinct" | "Threshold" | "ThresholdTotal"
            | "Aggregate" => "aggregate",
            "Probe" if self.outputs.is_empty() => "sink",
            name if name.starts_with("Arrange") => "arrange",
            _ => "",
        }
    }

    /// The node's name in a sentence, such as `Reduce at bfs.rs:16`.
    pub(crate) fn describe(&self) -> String {
        let name = if self.kind() == "input" {
            "the input"
        } else {
            &self.name
        };
        match &self.location {
            Some(location) => format!("{name} at {location}"),
            None => {
                let address: Vec<_> = self.address.iter().map(usize::to_string).collect();
                format!("{name} at address {}", address.join("."))
            }
        }
    }
}

/// Chooses the dataflow number in operators' ids: the 0 of `Reduce@0.3.2`.
///
/// At first the number is the dataflow's index. Once the run has many operators, a new dataflow reuses
/// the ids of an earlier dataflow of the same shape, so that dataflows can come and go in bounded
/// memory. Every worker builds the same dataflows in the same order, so all workers choose the same
/// numbers.
#[derive(Default)]
pub(crate) struct Numbering {
    operators: usize,
    /// By the hash of a shape: the numbers of dataflows with that shape, and how often one was reused.
    shapes: HashMap<u64, (Vec<usize>, usize)>,
}

impl Numbering {
    pub(crate) fn choose(&mut self, plan: &Plan, index: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        for node in &plan.nodes {
            (&node.name, node.address.get(1..), &node.location).hash(&mut hasher);
        }
        plan.edges.hash(&mut hasher);
        let shape = hasher.finish();
        if self.operators >= OPERATORS_WITH_OWN_IDS
            && let Some((numbers, turns)) = self.shapes.get_mut(&shape)
        {
            *turns += 1;
            return numbers[(*turns - 1) % numbers.len()];
        }
        self.operators += plan.nodes.len();
        if self.shapes.len() < MAX_SHAPES {
            self.shapes.entry(shape).or_default().0.push(index);
        }
        index
    }
}
