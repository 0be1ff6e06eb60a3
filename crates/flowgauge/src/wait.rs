//! How flowgauge's own channels report a wait, whether or not the waiter is a worker.

#[cfg(feature = "enabled")]
use std::sync::Arc;

#[cfg(feature = "enabled")]
use crate::live::{BareWait, ChannelCore, stack};
#[cfg(feature = "enabled")]
use crate::{Activity, current};
use crate::{ReceiveProbe, SendProbe};
#[cfg(feature = "enabled")]
use flowgauge_probe::Side;

/// One end of a channel, as something to wait on.
#[derive(Clone)]
pub(crate) struct Waitable {
    #[cfg(feature = "enabled")]
    channel: Arc<ChannelCore>,
    #[cfg(feature = "enabled")]
    side: Side,
}

/// Lasts as long as a thread's wait.
pub(crate) struct ThreadWait {
    #[cfg(feature = "enabled")]
    _guards: (current::Guard, Option<BareWait>),
}

/// Lives in a future. It holds the open wait of a task that is no worker.
#[derive(Default)]
pub(crate) struct TaskWait {
    #[cfg(feature = "enabled")]
    bare: Option<BareWait>,
}

impl Waitable {
    pub(crate) fn for_room(probe: &SendProbe) -> Self {
        on!({ Self { channel: Arc::clone(&probe.channel), side: Side::Sender } } else { Self {} })
    }

    pub(crate) fn for_input(probe: &ReceiveProbe) -> Self {
        on!({ Self { channel: Arc::clone(&probe.channel), side: Side::Receiver } } else { Self {} })
    }

    /// The calling thread is about to block on this end.
    pub(crate) fn block(&self) -> ThreadWait {
        on!({
            let guard = current::during(self.activity());
            let bare = (!guard.has_worker()).then(|| self.channel.wait_without_worker(self.side));
            ThreadWait { _guards: (guard, bare) }
        } else {
            ThreadWait {}
        })
    }

    /// The future that holds `wait` is about to return `Pending` on this end.
    pub(crate) fn pend(&self, wait: &mut TaskWait) {
        on!({
            if stack::with_current(|core| core.note_pending(self.activity())).is_none() {
                wait.bare
                    .get_or_insert_with(|| self.channel.wait_without_worker(self.side));
            }
        });
    }

    #[cfg(feature = "enabled")]
    fn activity(&self) -> Activity<'static> {
        match self.side {
            Side::Sender => Activity::blocked_on(self.channel.id),
            Side::Receiver => Activity::starved_on(self.channel.id),
        }
    }
}
