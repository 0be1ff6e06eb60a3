//! What went into and out of each operator: by its ports, or else by its channels.

use flowgauge_proto::PortSample;

use super::{
    channels::LinkAggregate, history::Counters, index::TopologyIndex, workers::OperatorAggregate,
};
use crate::model::{ByLink, ByOperator, LinkId, OperatorId, PortStatus};

/// Records and bytes, each unknown if it is not counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Volume {
    pub(crate) records: Option<u64>,
    pub(crate) bytes: Option<u64>,
}

impl Volume {
    const NOTHING: Self = Self {
        records: Some(0),
        bytes: Some(0),
    };

    /// A count of 0 although there were messages means that the engine does not keep that count.
    fn counted(messages: u64, records: u64, bytes: u64) -> Self {
        let known = |count: u64| (count > 0 || messages == 0).then_some(count);
        Self {
            records: known(records),
            bytes: known(bytes),
        }
    }

    fn of_port(port: &PortSample) -> Self {
        Self::counted(port.records, port.records, port.bytes)
    }

    fn combine(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        let both = |first: Option<u64>, second: Option<u64>| Some(by(first?, second?));
        Self {
            records: both(self.records, other.records),
            bytes: both(self.bytes, other.bytes),
        }
    }

    fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }
}

/// The counts of links, as operators and scopes need them.
#[derive(Clone, Copy)]
pub(crate) struct Traffic<'a> {
    pub(crate) topology: &'a TopologyIndex,
    pub(crate) links: &'a ByLink<LinkAggregate>,
    pub(crate) counters: &'a Counters,
}

impl<'a> Traffic<'a> {
    pub(crate) fn sent(self, link: LinkId) -> Volume {
        let totals = &self.counters.links[link];
        let volume = Volume::counted(totals.messages, totals.records, totals.bytes);
        if self.topology.links[link].sees_senders {
            volume
        } else {
            Volume::default()
        }
    }

    pub(crate) fn taken(self, link: LinkId) -> Volume {
        let (messages, aggregate) = (self.counters.links[link].taken_messages, &self.links[link]);
        let volume = Volume::counted(messages, aggregate.taken_records, aggregate.taken_bytes);
        if self.topology.links[link].sees_receivers {
            volume
        } else {
            Volume::default()
        }
    }

    /// An operator's output links, in groups that carry copies of the same records.
    pub(crate) fn copies(self, operator: OperatorId) -> impl Iterator<Item = &'a [LinkId]> {
        let links = &self.topology.links;
        self.topology.operators[operator]
            .outputs
            .chunk_by(move |&first, &second| {
                links[first].source_port.is_some()
                    && links[first].source_port == links[second].source_port
            })
    }

    /// What a group of [`copies`](Self::copies) carried, with each record counted once. Unknown if the
    /// engine did not say whether a link carries copies of what others do.
    pub(crate) fn sent_once(self, copies: &[LinkId]) -> Volume {
        let source = &self.topology.operators[self.topology.graph.links[copies[0]].source];
        // A link to a sum of operators may itself be the sum of copies.
        let leads_to_sum = |&link: &LinkId| {
            self.topology
                .stands_for(self.topology.graph.links[link].target)
                > 0
        };
        if self.topology.links[copies[0]].source_port.is_none() && source.outputs.len() > 1
            || copies.iter().any(leads_to_sum)
        {
            return Volume::default();
        }
        copies.iter().fold(Volume::NOTHING, |most, &link| {
            most.combine(self.sent(link), u64::max)
        })
    }

    /// Calls `visit` with each input port and what came through it. A port may come several times.
    fn inputs(
        self,
        operator: OperatorId,
        aggregate: &OperatorAggregate,
        mut visit: impl FnMut(u32, Volume),
    ) {
        if !visit_ports(&aggregate.input_ports, &mut visit) {
            for &link in &self.topology.operators[operator].inputs {
                visit(self.topology.graph.links[link].port, self.taken(link));
            }
        }
    }

    /// The same for output ports. Links whose port the engine did not say count under port 0.
    fn outputs(
        self,
        operator: OperatorId,
        aggregate: &OperatorAggregate,
        mut visit: impl FnMut(u32, Volume),
    ) {
        if !visit_ports(&aggregate.output_ports, &mut visit) {
            for copies in self.copies(operator) {
                visit(
                    self.topology.links[copies[0]]
                        .source_port
                        .unwrap_or_default(),
                    self.sent_once(copies),
                );
            }
        }
    }
}

/// False, with nothing visited, if no worker has counted a record on any of these ports.
fn visit_ports(ports: &[PortSample], visit: &mut impl FnMut(u32, Volume)) -> bool {
    let counts = ports.iter().any(|port| port.records > 0);
    if counts {
        (0..)
            .zip(ports)
            .for_each(|(number, port)| visit(number, Volume::of_port(port)));
    }
    counts
}

/// Adds to the ports from `first` on, which are sorted by number.
fn add_port(ports: &mut Vec<PortStatus>, first: usize, port: u32, volume: Volume) {
    match ports[first..].binary_search_by_key(&port, |known| known.port) {
        Ok(index) => {
            let known = &mut ports[first + index];
            let sum = volume.plus(Volume {
                records: known.records,
                bytes: known.bytes,
            });
            (known.records, known.bytes) = (sum.records, sum.bytes);
        }
        Err(index) => {
            ports.insert(
                first + index,
                PortStatus {
                    port,
                    records: volume.records,
                    bytes: volume.bytes,
                },
            );
        }
    }
}

/// Fills in what each operator has taken and sent, and returns the ports of all.
pub(crate) fn complete(
    topology: &TopologyIndex,
    links: &ByLink<LinkAggregate>,
    operators: &mut ByOperator<OperatorAggregate>,
    counters: &mut Counters,
) -> Vec<PortStatus> {
    let mut ports = Vec::with_capacity(2 * operators.len());
    for (position, aggregate) in operators.iter_mut_enumerated() {
        let traffic = Traffic {
            topology,
            links,
            counters,
        };
        let (mut taken, mut sent) = (Volume::NOTHING, Volume::NOTHING);
        let first = ports.len();
        traffic.inputs(position, aggregate, |port, volume| {
            taken = taken.plus(volume);
            add_port(&mut ports, first, port, volume);
        });
        let middle = ports.len();
        traffic.outputs(position, aggregate, |port, volume| {
            sent = sent.plus(volume);
            add_port(&mut ports, middle, port, volume);
        });
        aggregate.ports = [first..middle, middle..ports.len()];
        let info = &topology.operators[position];
        if info.has_inferred_link {
            // Records may pass there, and are not counted.
            for (volume, links) in [(&mut taken, &info.inputs), (&mut sent, &info.outputs)] {
                if links.is_empty() && volume.records == Some(0) {
                    *volume = Volume::default();
                }
            }
        }
        (aggregate.taken, aggregate.sent) = (taken, sent);
        // A total that is not shown still follows what was counted, so that it does not jump once it is.
        let counted_in = || info.inputs.iter().map(|&link| links[link].taken_records);
        let counted_out = || (info.outputs.iter()).map(|&link| counters.links[link].records);
        let records_in = (taken.records).or_else(|| counted_in().reduce(u64::saturating_add));
        let records_out = (sent.records).or_else(|| counted_out().reduce(u64::saturating_add));
        counters.operators[position].records_in = records_in.unwrap_or_default();
        counters.operators[position].records_out = records_out.unwrap_or_default();
    }
    ports
}
