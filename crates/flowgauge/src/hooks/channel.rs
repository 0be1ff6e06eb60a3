//! An open channel. Its row in the run is free for reuse once both of its ends are gone.

use std::ops::Deref;
use std::sync::Arc;

use flowgauge_probe::{ChannelCell, Side, Slot};

use crate::sampler::{ChannelKey, CompactKey, RunCore};
use crate::types::{ChannelId, Credit};

pub(crate) struct ChannelCore {
    /// For a channel past the limit, `id.run` is 0, which is the tag of no run.
    pub(crate) id: ChannelId,
    pub(crate) key: CompactKey,
    run: Arc<RunCore>,
}

impl ChannelCore {
    pub(crate) fn open(run: &Arc<RunCore>, key: ChannelKey, credit: Credit) -> Arc<Self> {
        let key = key.with_credit(credit);
        let added = run
            .registry()
            .and_then(|mut registry| registry.add_channel(key, run));
        let (id, key) = match added {
            Some((position, key)) => {
                let run = run.tag;
                (ChannelId { run, position }, key)
            }
            None => {
                let (run, position) = (0, 0);
                (ChannelId { run, position }, key.compact(0))
            }
        };
        Arc::new(Self {
            id,
            key,
            run: Arc::clone(run),
        })
    }

    /// A handle on the channel that stands for one which the user keeps.
    pub(crate) fn wrap(run: &Arc<RunCore>, id: ChannelId, key: CompactKey) -> Arc<Self> {
        let run = Arc::clone(run);
        Arc::new(Self { id, key, run })
    }

    #[inline]
    pub(super) fn now(&self) -> u64 {
        self.run.clock.now()
    }

    #[inline]
    pub(super) fn borrow_cell(&self) -> &ChannelCell {
        self.run.channels.cell(self.position())
    }

    pub(crate) fn position(&self) -> Option<u32> {
        (self.id.run != 0).then_some(self.id.position)
    }

    pub(crate) fn cell(&self) -> Slot<ChannelCell> {
        self.run.channels.slot(self.position())
    }

    pub(crate) fn count_refused(&self) {
        self.borrow_cell().count_refused();
    }

    pub(crate) fn warn(&self, warning: &str) {
        self.run.warn(warning.to_owned());
    }
}

impl Drop for ChannelCore {
    fn drop(&mut self) {
        if let Some(position) = self.position().filter(|_| !self.key.wrapped)
            && let Some(mut registry) = self.run.registry()
        {
            registry.retire_channel(self.key, position);
        }
    }
}

/// A wait on a channel by a thread or task that is not a worker. It lasts until this value is dropped.
/// A worker reports its waits through its `WorkerCore` instead.
pub(crate) struct AnonymousWait<C: Deref<Target = ChannelCore>> {
    channel: C,
    side: Side,
    since: u64,
}

impl<C: Deref<Target = ChannelCore>> AnonymousWait<C> {
    pub(crate) fn new(channel: C, side: Side) -> Self {
        let since = channel.now();
        channel.borrow_cell().begin_anonymous_wait(side, since);
        Self {
            channel,
            side,
            since,
        }
    }
}

impl<C: Deref<Target = ChannelCore>> Drop for AnonymousWait<C> {
    fn drop(&mut self) {
        let (cell, now) = (self.channel.borrow_cell(), self.channel.now());
        cell.end_anonymous_wait(self.side, self.since, now);
    }
}
