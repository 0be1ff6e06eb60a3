//! A run's whole topology, in a fraction of the memory of any index.

use flowgauge_proto::{Channel, Message, Topology, decode_varint, encode_varint};

#[derive(Debug, Default)]
pub(super) struct Declared {
    /// All but the channels, in protobuf. Encoded messages in a row read as one, with their lists joined.
    rest: Vec<u8>,
    /// Three numbers for each channel, of mostly one byte each.
    channels: Vec<u8>,
    last_link: u32,
}

impl Declared {
    pub(super) fn add(&mut self, new: &Topology) {
        let rest = Topology {
            scopes: new.scopes.clone(),
            operators: new.operators.clone(),
            workers: new.workers.clone(),
            links: new.links.clone(),
            channels: Vec::new(),
        };
        let mut channels = Vec::new();
        for channel in &new.channels {
            let step = channel
                .link
                .wrapping_sub(std::mem::replace(&mut self.last_link, channel.link));
            let remote = u64::from(channel.sender_remote) << 1 | u64::from(channel.receiver_remote);
            encode_varint(u64::from(step) << 2 | remote, &mut channels);
            for worker in [channel.source_worker, channel.target_worker] {
                encode_varint(
                    worker.map_or(0, |index| u64::from(index) + 1),
                    &mut channels,
                );
            }
        }
        for (all, more) in [
            (&mut self.rest, rest.encode_to_vec()),
            (&mut self.channels, channels),
        ] {
            all.reserve_exact(more.len());
            all.extend(more);
        }
    }

    pub(super) fn topology(&self) -> Topology {
        // It was encoded here, so it decodes.
        let mut topology = Topology::decode(&self.rest[..]).unwrap_or_default();
        let (mut bytes, mut link) = (&self.channels[..], 0_u32);
        while let [Ok(first), Ok(source), Ok(target)] = [(); 3].map(|()| decode_varint(&mut bytes))
        {
            link = link.wrapping_add((first >> 2) as u32);
            let worker = |number: u64| Some(number.checked_sub(1)? as u32);
            topology.channels.push(Channel {
                link,
                source_worker: worker(source),
                target_worker: worker(target),
                sender_remote: first & 2 != 0,
                receiver_remote: first & 1 != 0,
            });
        }
        topology
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_added_in_parts_comes_back_whole() {
        let channel = |link, source_worker, sender_remote| Channel {
            link,
            source_worker,
            target_worker: Some(u32::MAX),
            sender_remote,
            receiver_remote: !sender_remote,
        };
        let part = Topology {
            workers: vec![flowgauge_proto::Worker {
                operator: 3,
                index: 1,
            }],
            channels: vec![channel(900, None, true), channel(2, Some(0), false)],
            ..Topology::default()
        };
        let mut declared = Declared::default();
        for part in [&part, &Topology::default(), &part] {
            declared.add(part);
        }
        let whole = declared.topology();
        assert_eq!(whole.workers, part.workers.repeat(2));
        assert_eq!(whole.channels, part.channels.repeat(2));
    }
}
