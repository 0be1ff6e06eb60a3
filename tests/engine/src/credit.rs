//! Flow control in the style of Texera's Amber, kept in bytes at the sender of each channel.
//!
//! Available credit is the maximum, less what is in flight and what the receiver has queued. A batch
//! that does not fit is stashed, and the channel is overloaded while the stash is not empty.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;

use flowgauge::{ChannelId, SendProbe};

use crate::message::{Batch, Message, size};

pub(crate) const MAXIMUM_BYTES: u64 = 16 * 1024;

/// The sending end of a channel.
pub(crate) struct Outlet {
    receiver: Sender<Message>,
    /// The number by which the receiver knows this channel.
    inlet: usize,
    in_flight: u64,
    queued: u64,
    stash: VecDeque<Batch>,
    probe: SendProbe,
}

impl Outlet {
    pub(crate) fn new(receiver: Sender<Message>, inlet: usize, probe: SendProbe) -> Self {
        Self {
            receiver,
            inlet,
            in_flight: 0,
            queued: 0,
            stash: VecDeque::new(),
            probe,
        }
    }

    pub(crate) fn send(&mut self, batch: Batch) {
        self.stash.push_back(batch);
        self.send_what_fits();
    }

    pub(crate) fn acknowledged(&mut self, bytes: u64, queued: u64) {
        self.in_flight -= bytes;
        self.queued = queued;
        self.probe.acknowledged(bytes, queued);
        self.send_what_fits();
    }

    /// The channel's name, while it is overloaded.
    pub(crate) fn overloaded(&self) -> Option<ChannelId> {
        (!self.stash.is_empty()).then(|| self.probe.id())
    }

    pub(crate) fn close(self) {
        self.post(Message::End);
    }

    fn send_what_fits(&mut self) {
        while let Some(batch) = self
            .stash
            .pop_front_if(|batch| self.in_flight + self.queued + batch.bytes() <= MAXIMUM_BYTES)
        {
            self.in_flight += batch.bytes();
            self.probe.sent(size(&batch));
            self.post(Message::Data {
                inlet: self.inlet,
                batch,
            });
        }
        self.probe
            .set_stashed(self.stash.iter().map(Batch::bytes).sum());
    }

    fn post(&self, message: Message) {
        self.receiver
            .send(message)
            .expect("a worker outlives its inputs");
    }
}

/// The receiving end of a channel.
pub(crate) struct Inlet {
    sender: Sender<Message>,
    /// The number by which the sender knows this channel.
    outlet: usize,
    queued: u64,
    probe: flowgauge::ReceiveProbe,
}

impl Inlet {
    pub(crate) fn new(
        sender: Sender<Message>,
        outlet: usize,
        probe: flowgauge::ReceiveProbe,
    ) -> Self {
        Self {
            sender,
            outlet,
            queued: 0,
            probe,
        }
    }

    pub(crate) fn arrived(&mut self, batch: &Batch) {
        self.queued += batch.bytes();
        self.acknowledge(batch.bytes());
    }

    pub(crate) fn taken(&mut self, batch: &Batch) {
        self.queued -= batch.bytes();
        self.probe.taken(size(batch));
        self.acknowledge(0);
    }

    /// Acknowledgements are control messages, which need no credit.
    fn acknowledge(&self, bytes: u64) {
        // A sender that has finished no longer listens.
        let _ = self.sender.send(Message::Ack {
            outlet: self.outlet,
            bytes,
            queued: self.queued,
        });
    }
}
