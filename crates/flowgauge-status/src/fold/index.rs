//! The topology, arranged so that a sample can be read by position alone.
//!
//! An engine may declare several links between the same two operators and port. They count as one
//! *folded* link.

use std::{collections::HashMap, sync::Arc};

use flowgauge_proto::{self as proto, Topology};

use super::replace::{Sums, items_in};
use crate::model::{
    ByLink, ByOperator, Graph, GraphLink, GraphOperator, GraphScope, LinkId, Lists, Location, Name,
    OperatorId, Unit,
};

#[derive(Debug, Default)]
pub(crate) struct TopologyIndex {
    pub(crate) graph: Arc<Graph>,
    pub(crate) operators: ByOperator<OperatorInfo>,
    pub(crate) links: ByLink<LinkInfo>,
    /// Each link's channels, in the order of their rows.
    pub(crate) channels: Lists<LinkId, ChannelInfo>,
    pub(crate) workers: usize,
    /// For each channel, the position of its folded link, or [`NONE`] for a control channel.
    pub(crate) channel_links: Vec<u32>,
    declared_links: Vec<DeclaredLink>,
    /// By source, target and port.
    link_positions: HashMap<(OperatorId, OperatorId, u32), u32>,
    /// The links that have a wrapped channel.
    pub(super) wrapped: Vec<LinkId>,
    /// How many links were inferred, and have since been declared.
    confirmed: usize,
    pub(super) sums: Sums,
    /// The version of the graph that this one has replaced.
    replaced_version: u64,
}

#[derive(Debug)]
pub(crate) struct OperatorInfo {
    pub(crate) display_name: Option<Name>,
    pub(crate) kind: Name,
    pub(crate) parallelizable: bool,
    pub(crate) filters: bool,
    pub(crate) waits_scale: bool,
    pub(crate) key: Option<Name>,
    pub(crate) scope_self: bool,
    pub(crate) location: Option<Location>,
    /// Pairs of a worker's number and its row, sorted.
    pub(crate) workers: Vec<(u32, u32)>,
    /// Inferred links count nothing, and are in neither this list nor `outputs`.
    pub(crate) inputs: Vec<LinkId>,
    pub(crate) has_inferred_link: bool,
    /// Sorted by output port, so that links that carry copies are neighbours.
    pub(crate) outputs: Vec<LinkId>,
}

#[derive(Debug)]
pub(crate) struct LinkInfo {
    pub(crate) source_port: Option<u32>,
    /// `None` if its channels count in different units.
    pub(crate) unit: Option<Unit>,
    pub(crate) unbounded: bool,
    /// Whether any of its channels is wrapped.
    pub(crate) wrapped: bool,
    /// Whether the sending end of every channel is observed.
    pub(crate) sees_senders: bool,
    /// Whether the receiving end of every channel is observed.
    pub(crate) sees_receivers: bool,
    /// Whether what is queued is known for every channel.
    pub(crate) sees_queue: bool,
    /// Whether credit travels on any of its channels, by acknowledgements or between processes.
    pub(crate) has_delay: bool,
    /// The innermost scope that contains both of its ends.
    pub(crate) within: Option<usize>,
    /// How many more channels it has had than it has rows, some of which are sums.
    pub(crate) summed_channels: u32,
}

/// Stands for an absent position. An `Option` would double what a channel takes.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ChannelInfo {
    pub(crate) row: u32,
    source_worker: u32,
    target_worker: u32,
    pub(crate) sender_remote: bool,
    pub(crate) receiver_remote: bool,
    /// Set only for a merged sample. See [`TopologyIndex::cover`].
    pub(crate) queue_unknown: bool,
    /// Whether a collector does not know which workers are at the channel's ends.
    pub(super) unnamed: bool,
    pub(super) wrapped: bool,
    /// Whether its row is the sum of several closed channels.
    pub(super) is_sum: bool,
}

#[derive(Clone, Copy, Debug)]
struct DeclaredLink {
    folded: u32,
    acknowledged: bool,
    wrapped: bool,
}

impl ChannelInfo {
    pub(crate) fn source_worker(&self) -> Option<u32> {
        (self.source_worker != NONE && !self.unnamed).then_some(self.source_worker)
    }

    pub(crate) fn target_worker(&self) -> Option<u32> {
        (self.target_worker != NONE && !self.unnamed).then_some(self.target_worker)
    }

    pub(crate) fn has_retired(&self, row: &proto::ChannelSample) -> bool {
        (row.sender_closed || self.sender_remote) && (row.receiver_closed || self.receiver_remote)
    }
}

impl OperatorInfo {
    /// The row of the worker with this number.
    pub(crate) fn worker_row(&self, index: u32) -> Option<usize> {
        let found = match self.workers.get(index as usize) {
            Some(worker) if worker.0 == index => worker,
            _ => {
                &self.workers[self
                    .workers
                    .binary_search_by_key(&index, |pair| pair.0)
                    .ok()?]
            }
        };
        Some(found.1 as usize)
    }
}

impl TopologyIndex {
    /// An empty index that is to replace this one.
    pub(super) fn successor(&self, sums: Sums) -> Self {
        Self {
            sums,
            replaced_version: self.graph.version,
            ..Self::default()
        }
    }

    /// How many ended operators the row of `operator` is the sum of. 0 for an ordinary one.
    #[inline]
    pub(crate) fn stands_for(&self, operator: OperatorId) -> u32 {
        Some(items_in(&self.sums.operators, operator.index()))
            .filter(|&count| count > 1)
            .unwrap_or(0)
    }

    pub(super) fn find_link(
        &self,
        source: OperatorId,
        target: OperatorId,
        port: u32,
    ) -> Option<LinkId> {
        let position = self.link_positions.get(&(source, target, port))?;
        Some(LinkId::from(*position as usize))
    }

    /// Adds topology that has been checked.
    pub(crate) fn extend(&mut self, new: Vec<Topology>) {
        if !new.is_empty() {
            let operators_before = self.operators.len();
            let mut channels = Vec::new();
            (new.into_iter()).for_each(|topology| self.add(&topology, &mut channels));
            self.channels = std::mem::take(&mut self.channels).extended(self.links.len(), channels);
            self.sort();
            if self.operators.len() > operators_before {
                self.name_operators();
            }
        }
    }

    /// A new operator may share the name of an old one, so all are named again.
    fn name_operators(&mut self) {
        let location = |position: usize| self.operators.raw[position].location.as_ref();
        let names = crate::names::of_operators(&self.graph, location);
        for (operator, name) in self.operators.iter_mut().zip(names) {
            operator.display_name = name;
        }
    }

    /// Appends the new channels to `channels`.
    fn add(&mut self, topology: &Topology, channels: &mut Vec<(LinkId, ChannelInfo)>) {
        let size_before = self.size();
        topology
            .scopes
            .iter()
            .for_each(|scope| self.add_scope(scope));
        topology
            .operators
            .iter()
            .for_each(|operator| self.add_operator(operator));
        topology.links.iter().for_each(|link| self.add_link(link));
        if self.size() != size_before {
            // The size serves as the version, so that it does not depend on how the topology was cut up.
            let version = self.replaced_version + self.size() as u64;
            Arc::make_mut(&mut self.graph).version = version;
        }
        for worker in &topology.workers {
            let row = self.workers as u32;
            self.operators[OperatorId::from(worker.operator as usize)]
                .workers
                .push((worker.index, row));
            self.workers += 1;
        }
        self.channel_links.reserve(topology.channels.len());
        channels.extend((topology.channels.iter()).filter_map(|channel| self.add_channel(channel)));
    }

    fn size(&self) -> usize {
        self.graph.scopes.len()
            + self.graph.operators.len()
            + self.graph.links.len()
            + self.confirmed
    }

    /// Sorts each operator's workers and outputs, after new ones were added.
    fn sort(&mut self) {
        for operator in &mut self.operators {
            operator.workers.sort_unstable();
            operator
                .outputs
                .sort_by_key(|&link| self.links[link].source_port);
        }
    }

    /// The folded link of a channel, unless it is unknown or carries control messages.
    pub(crate) fn link_of(&self, channel: u32) -> Option<LinkId> {
        let link = *self.channel_links.get(channel as usize)?;
        (link != NONE).then(|| LinkId::from(link as usize))
    }

    fn add_scope(&mut self, scope: &proto::Scope) {
        let (id, name) = id_and_name(&scope.id, &scope.name);
        let parent = scope.parent.map(|parent| parent as usize);
        Arc::make_mut(&mut self.graph)
            .scopes
            .push(GraphScope { id, name, parent });
    }

    fn add_operator(&mut self, operator: &proto::Operator) {
        let (id, name) = id_and_name(&operator.id, &operator.name);
        let scope = operator.scope.map(|scope| scope as usize);
        Arc::make_mut(&mut self.graph)
            .operators
            .push(GraphOperator { id, name, scope });
        self.operators.push(OperatorInfo {
            display_name: None,
            kind: operator.kind.as_str().into(),
            parallelizable: !operator.sequential,
            filters: operator.filters,
            waits_scale: operator.waits_scale,
            key: (!operator.key.is_empty()).then(|| operator.key.as_str().into()),
            scope_self: operator.scope_self,
            location: operator.location.as_ref().map(|location| Location {
                file: location.file.as_str().into(),
                line: (location.line > 0).then_some(location.line),
                column: (location.column > 0).then_some(location.column),
            }),
            workers: Vec::new(),
            inputs: Vec::new(),
            has_inferred_link: false,
            outputs: Vec::new(),
        });
    }

    fn add_link(&mut self, link: &proto::Link) {
        let folded = match link.control {
            true => NONE,
            // An inferred link has no channels, whatever the topology says.
            false if link.inferred => {
                self.fold_link(link);
                NONE
            }
            false => self.fold_link(link),
        };
        self.declared_links.push(DeclaredLink {
            folded,
            acknowledged: link.acknowledged,
            wrapped: link.wrapped,
        });
    }

    fn fold_link(&mut self, link: &proto::Link) -> u32 {
        let (source, target) = (
            OperatorId::from(link.source as usize),
            OperatorId::from(link.target as usize),
        );
        let key = (source, target, link.port);
        let known = self.link_positions.get(&key).copied();
        let position = known.map_or(self.links.next_key(), |known| LinkId::from(known as usize));
        if known.is_some() && link.inferred {
            return position.index() as u32;
        }
        let unit = Some(match link.unit() {
            Unit::Unspecified => Unit::Messages,
            unit => unit,
        });
        if known.is_some() && !self.graph.links[position].inferred {
            let folded = &mut self.links[position];
            folded.unit = folded.unit.filter(|_| folded.unit == unit);
            folded.unbounded |= link.unbounded;
            folded.source_port = folded.source_port.or(link.source_port);
            return position.index() as u32;
        }
        let info = LinkInfo {
            source_port: link.source_port,
            unit,
            unbounded: link.unbounded,
            wrapped: false,
            sees_senders: !link.inferred,
            sees_receivers: !link.inferred,
            sees_queue: !link.inferred,
            has_delay: false,
            within: self.common_scope(source, target),
            summed_channels: 0,
        };
        let ends = GraphLink {
            source,
            target,
            port: link.port,
            inferred: link.inferred,
            undirected: link.inferred && link.undirected,
        };
        let graph = Arc::make_mut(&mut self.graph);
        if known.is_some() {
            (self.links[position], graph.links[position]) = (info, ends);
            self.confirmed += 1;
        } else {
            self.links.push(info);
            self.link_positions.insert(key, position.index() as u32);
            graph.links.push(ends);
        }
        if link.inferred {
            self.operators[source].has_inferred_link = true;
            self.operators[target].has_inferred_link = true;
        } else {
            self.operators[source].outputs.push(position);
            self.operators[target].inputs.push(position);
        }
        position.index() as u32
    }

    /// `None` if it is on no folded link.
    fn add_channel(&mut self, channel: &proto::Channel) -> Option<(LinkId, ChannelInfo)> {
        let declared = self.declared_links[channel.link as usize];
        let row = self.channel_links.len() as u32;
        self.channel_links.push(declared.folded);
        let position = LinkId::from(declared.folded as usize);
        let link = self.links.get_mut(position)?;
        if declared.wrapped && !std::mem::replace(&mut link.wrapped, true) {
            self.wrapped.push(position);
        }
        link.has_delay |= declared.acknowledged || channel.sender_remote || channel.receiver_remote;
        link.sees_senders &= !channel.sender_remote;
        link.sees_receivers &= !channel.receiver_remote;
        link.sees_queue &=
            !channel.sender_remote && (declared.acknowledged || !channel.receiver_remote);
        let items = items_in(&self.sums.channels, row as usize);
        link.summed_channels += items - 1;
        let info = ChannelInfo {
            row,
            source_worker: channel.source_worker.unwrap_or(NONE),
            target_worker: channel.target_worker.unwrap_or(NONE),
            sender_remote: channel.sender_remote,
            receiver_remote: channel.receiver_remote,
            queue_unknown: false,
            unnamed: false,
            wrapped: declared.wrapped,
            is_sum: items > 1,
        };
        Some((position, info))
    }

    /// The innermost scope that contains both operators. A parent's position is below its child's, so
    /// of two different scopes the one with the higher position is replaced by its parent until they meet.
    fn common_scope(&self, first: OperatorId, second: OperatorId) -> Option<usize> {
        let graph = &self.graph;
        let (mut first, mut second) = (
            graph.operators[first].scope?,
            graph.operators[second].scope?,
        );
        while first != second {
            (first, second) = (first.min(second), graph.scopes[first.max(second)].parent?);
        }
        Some(first)
    }
}

fn id_and_name(id: &str, name: &str) -> (Name, Name) {
    let id = Name::from(id);
    let name = if name.is_empty() {
        id.clone()
    } else {
        name.into()
    };
    (id, name)
}
