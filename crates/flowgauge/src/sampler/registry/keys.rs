//! The descriptions by which the registry finds a link or a channel again.

use flowgauge_proto as proto;

use crate::types::{Credit, Unit};

/// The description of a link. Operators past the limit have no position.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LinkKey {
    pub(crate) source: Option<u32>,
    pub(crate) target: Option<u32>,
    pub(crate) port: u32,
    pub(crate) source_port: Option<u32>,
    pub(crate) control: bool,
    pub(crate) wrapped: bool,
    pub(crate) untimed: bool,
    unit: proto::Unit,
    unbounded: bool,
    acknowledged: bool,
}

impl LinkKey {
    /// What the status tells links apart by.
    pub(super) fn ends(self) -> (Option<u32>, Option<u32>, u32) {
        (self.source, self.target, self.port)
    }

    pub(super) fn describe(self) -> Option<proto::Link> {
        let Self {
            source,
            target,
            port,
            source_port,
            control,
            untimed: _,
            wrapped,
            unit,
            unbounded,
            acknowledged,
        } = self;
        Some(proto::Link {
            source: source?,
            target: target?,
            port,
            source_port,
            unit: unit.into(),
            unbounded,
            acknowledged,
            control,
            wrapped,
            ..proto::Link::default()
        })
    }
}

/// The description of a channel.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ChannelKey {
    pub(crate) link: LinkKey,
    pub(crate) source_worker: Option<u32>,
    pub(crate) target_worker: Option<u32>,
    pub(crate) sender_remote: bool,
    pub(crate) receiver_remote: bool,
}

impl ChannelKey {
    pub(crate) fn with_credit(mut self, credit: Credit) -> Self {
        self.link.unit = credit.unit.to_wire();
        (self.link.unbounded, self.link.acknowledged) =
            (credit.maximum.is_none(), credit.acknowledged);
        self
    }

    /// `link` is the position of its link.
    pub(crate) fn compact(self, link: u32) -> CompactKey {
        CompactKey {
            link,
            source_worker: self.source_worker.unwrap_or(NO_WORKER),
            target_worker: self.target_worker.unwrap_or(NO_WORKER),
            unit: Unit::from_wire(self.link.unit),
            sender_remote: self.sender_remote,
            receiver_remote: self.receiver_remote,
            wrapped: self.link.wrapped,
        }
    }
}

const NO_WORKER: u32 = u32::MAX;

/// A [`ChannelKey`] in the few bytes that every open channel keeps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CompactKey {
    pub(crate) link: u32,
    source_worker: u32,
    target_worker: u32,
    pub(crate) unit: Unit,
    pub(crate) sender_remote: bool,
    pub(crate) receiver_remote: bool,
    /// A wrapped channel is shared by all calls on its link, and never retires.
    pub(crate) wrapped: bool,
}

impl CompactKey {
    pub(super) fn describe(self) -> proto::Channel {
        let worker = |index: u32| (index != NO_WORKER).then_some(index);
        proto::Channel {
            link: self.link,
            source_worker: worker(self.source_worker),
            target_worker: worker(self.target_worker),
            sender_remote: self.sender_remote,
            receiver_remote: self.receiver_remote,
        }
    }
}
