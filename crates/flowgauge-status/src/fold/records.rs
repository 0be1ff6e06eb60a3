//! What went into and out of each operator: by its ports, or else by its channels.

use flowgauge_proto::PortSample;

use super::{
    channels::LinkReading,
    history::Counters,
    shape::{LinkShape, Shape},
    workers::OperatorReading,
};
use crate::model::PortStatus;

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

    /// A count of 0 beside some messages means that it is not kept.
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
    pub(crate) shape: &'a Shape,
    pub(crate) links: &'a [LinkReading],
    pub(crate) counters: &'a Counters,
}

impl<'a> Traffic<'a> {
    pub(crate) fn sent(self, link: usize) -> Volume {
        let totals = &self.counters.links[link];
        let volume = Volume::counted(totals.messages, totals.records, totals.bytes);
        if self.shape.links[link].sees_senders {
            volume
        } else {
            Volume::default()
        }
    }

    pub(crate) fn taken(self, link: usize) -> Volume {
        let (messages, reading) = (self.counters.links[link].taken_messages, &self.links[link]);
        let volume = Volume::counted(messages, reading.taken_records, reading.taken_bytes);
        if self.shape.links[link].sees_receivers {
            volume
        } else {
            Volume::default()
        }
    }

    /// An operator's output links, in groups that carry copies of the same records.
    pub(crate) fn copies(self, operator: usize) -> impl Iterator<Item = &'a [usize]> {
        let links: &[LinkShape] = &self.shape.links;
        self.shape.operators[operator]
            .outputs
            .chunk_by(move |&first, &second| {
                links[first].source_port.is_some()
                    && links[first].source_port == links[second].source_port
            })
    }

    /// Unknown if the engine did not say whether a link carries copies of what others do.
    pub(crate) fn sent_once(self, copies: &[usize]) -> Volume {
        let source = &self.shape.operators[self.shape.graph.links[copies[0]].source];
        if self.shape.links[copies[0]].source_port.is_none() && source.outputs.len() > 1 {
            return Volume::default();
        }
        copies.iter().fold(Volume::NOTHING, |most, &link| {
            most.combine(self.sent(link), u64::max)
        })
    }

    /// Calls `visit` with each input port and what came through it. A port may come several times.
    fn inputs(
        self,
        operator: usize,
        reading: &OperatorReading,
        mut visit: impl FnMut(u32, Volume),
    ) {
        if !visit_ports(&reading.input_ports, &mut visit) {
            for &link in &self.shape.operators[operator].inputs {
                visit(self.shape.graph.links[link].port, self.taken(link));
            }
        }
    }

    /// The same for output ports. Links whose port the engine did not say count under port 0.
    fn outputs(
        self,
        operator: usize,
        reading: &OperatorReading,
        mut visit: impl FnMut(u32, Volume),
    ) {
        if !visit_ports(&reading.output_ports, &mut visit) {
            for copies in self.copies(operator) {
                visit(
                    self.shape.links[copies[0]].source_port.unwrap_or_default(),
                    self.sent_once(copies),
                );
            }
        }
    }

    /// An operator's input and output ports, by number.
    pub(crate) fn ports(
        self,
        operator: usize,
        reading: &OperatorReading,
    ) -> (Vec<PortStatus>, Vec<PortStatus>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        self.inputs(operator, reading, |port, volume| {
            add_port(&mut inputs, port, volume)
        });
        self.outputs(operator, reading, |port, volume| {
            add_port(&mut outputs, port, volume)
        });
        (inputs, outputs)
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

fn add_port(ports: &mut Vec<PortStatus>, port: u32, volume: Volume) {
    match ports.binary_search_by_key(&port, |known| known.port) {
        Ok(index) => {
            let known = &mut ports[index];
            let sum = volume.plus(Volume {
                records: known.records,
                bytes: known.bytes,
            });
            (known.records, known.bytes) = (sum.records, sum.bytes);
        }
        Err(index) => {
            if ports.is_empty() {
                // Most operators have one port, and every snapshot holds this list.
                ports.reserve_exact(1);
            }
            ports.insert(
                index,
                PortStatus {
                    port,
                    records: volume.records,
                    bytes: volume.bytes,
                },
            );
        }
    }
}

/// Fills in what each operator has taken and sent.
pub(crate) fn complete(
    shape: &Shape,
    links: &[LinkReading],
    operators: &mut [OperatorReading],
    counters: &mut Counters,
) {
    for (position, reading) in operators.iter_mut().enumerate() {
        let traffic = Traffic {
            shape,
            links,
            counters,
        };
        let (mut taken, mut sent) = (Volume::NOTHING, Volume::NOTHING);
        traffic.inputs(position, reading, |_, volume| taken = taken.plus(volume));
        traffic.outputs(position, reading, |_, volume| sent = sent.plus(volume));
        (reading.taken, reading.sent) = (taken, sent);
        counters.operators[position].records_in = taken.records.unwrap_or_default();
        counters.operators[position].records_out = sent.records.unwrap_or_default();
    }
}
