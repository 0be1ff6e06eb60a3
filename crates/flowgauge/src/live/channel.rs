//! A channel's place in its run, which it holds until both of its ends are gone.

use std::ops::Deref;
use std::sync::Arc;

use flowgauge_probe::{self as probe, ChannelCell, Side, Slot};
use flowgauge_proto as proto;

use super::RunCore;
use crate::switch::lock;
use crate::{ChannelId, Credit, Unit};

/// The description of a link. Operators past the limit have no position.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LinkKey {
    pub(crate) source: Option<u32>,
    pub(crate) target: Option<u32>,
    pub(crate) port: u32,
    pub(crate) source_port: Option<u32>,
    pub(crate) control: bool,
    unit: proto::Unit,
    unbounded: bool,
    acknowledged: bool,
}

impl LinkKey {
    pub(super) fn describe(self) -> Option<proto::Link> {
        let Self {
            source,
            target,
            port,
            source_port,
            control,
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
        self.link.unit = match credit.unit {
            Unit::Messages => proto::Unit::Messages,
            Unit::Records => proto::Unit::Records,
            Unit::Bytes => proto::Unit::Bytes,
        };
        (self.link.unbounded, self.link.acknowledged) =
            (credit.maximum.is_none(), credit.acknowledged);
        self
    }

    /// `link` is the position of its link.
    pub(super) fn place(self, link: u32) -> Place {
        Place {
            link,
            source_worker: self.source_worker.unwrap_or(NO_WORKER),
            target_worker: self.target_worker.unwrap_or(NO_WORKER),
            unit: probe_unit(self.link.unit),
            sender_remote: self.sender_remote,
            receiver_remote: self.receiver_remote,
        }
    }
}

const NO_WORKER: u32 = u32::MAX;

/// A [`ChannelKey`] in the few bytes that every open channel keeps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    link: u32,
    source_worker: u32,
    target_worker: u32,
    unit: probe::Unit,
    pub(crate) sender_remote: bool,
    pub(crate) receiver_remote: bool,
}

impl Place {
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

pub(super) fn probe_unit(unit: proto::Unit) -> probe::Unit {
    match unit {
        proto::Unit::Unspecified | proto::Unit::Messages => probe::Unit::Messages,
        proto::Unit::Records => probe::Unit::Records,
        proto::Unit::Bytes => probe::Unit::Bytes,
    }
}

pub(crate) struct ChannelCore {
    /// Past a limit its run is 0, which no run has.
    pub(crate) id: ChannelId,
    pub(crate) place: Place,
    run: Arc<RunCore>,
}

impl ChannelCore {
    pub(crate) fn open(run: &Arc<RunCore>, key: ChannelKey, credit: Credit) -> Arc<Self> {
        let key = key.with_credit(credit);
        let (id, place) = match lock(&run.registry).add_channel(key, &run.channels) {
            Some((position, place)) => {
                let run = run.tag;
                (ChannelId { run, position }, place)
            }
            None => {
                let (run, position) = (0, 0);
                (ChannelId { run, position }, key.place(0))
            }
        };
        Arc::new(Self {
            id,
            place,
            run: Arc::clone(run),
        })
    }

    fn position(&self) -> Option<u32> {
        (self.id.run != 0).then_some(self.id.position)
    }

    pub(crate) fn cell(&self) -> Slot<ChannelCell> {
        self.run.channels.slot(self.position())
    }

    pub(crate) fn unit(&self) -> probe::Unit {
        self.place.unit
    }

    #[cfg(any(feature = "crossbeam", feature = "std-mpsc", feature = "tokio"))]
    pub(crate) fn warn(&self, warning: &str) {
        self.run.warn(warning.to_owned());
    }
}

impl Drop for ChannelCore {
    fn drop(&mut self) {
        if let Some(position) = self.position() {
            lock(&self.run.registry).retire_channel(self.place, position);
        }
    }
}

/// A wait on a channel by a thread or task that is no worker, until this is dropped. A worker's
/// waits go through its core.
pub(crate) struct BareWait<C: Deref<Target = ChannelCore>> {
    channel: C,
    side: Side,
    since: u64,
}

impl<C: Deref<Target = ChannelCore>> BareWait<C> {
    pub(crate) fn new(channel: C, side: Side) -> Self {
        let since = channel.run.clock.now();
        let cell = channel.run.channels.cell(channel.position());
        cell.begin_bare_wait(side, since);
        Self {
            channel,
            side,
            since,
        }
    }
}

impl<C: Deref<Target = ChannelCore>> Drop for BareWait<C> {
    fn drop(&mut self) {
        let run = &self.channel.run;
        let cell = run.channels.cell(self.channel.position());
        cell.end_bare_wait(self.side, self.since, run.clock.now());
    }
}
