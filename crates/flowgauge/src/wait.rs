//! How flowgauge's own channels report a wait, whether or not the waiter is a worker.

#[cfg(feature = "enabled")]
use std::sync::Arc;

#[cfg(feature = "enabled")]
use crate::hooks::{AnonymousWait, ChannelCore, WaitReason, refusals};
#[cfg(feature = "enabled")]
use crate::{Activity, current};
use crate::{ReceiveProbe, SendProbe};
#[cfg(feature = "enabled")]
use flowgauge_probe::Side;

/// One end of a channel, as something to wait on.
#[derive(Clone)]
pub(crate) struct Waitable {
    #[cfg(feature = "enabled")]
    pub(crate) channel: Arc<ChannelCore>,
    #[cfg(feature = "enabled")]
    pub(crate) side: Side,
    /// The channel of the requests, if this one carries their replies.
    #[cfg(feature = "enabled")]
    pub(crate) requests: Option<crate::types::ChannelId>,
}

/// Lasts as long as a thread's wait.
pub(crate) struct ThreadWait<'a> {
    #[cfg(feature = "enabled")]
    _guards: (current::Guard, Option<AnonymousWait<&'a ChannelCore>>),
    borrow: std::marker::PhantomData<&'a Waitable>,
}

/// A future's open wait, kept inside that future. Dropping this ends the wait.
#[derive(Default)]
pub(crate) struct TaskWait {
    #[cfg(feature = "enabled")]
    open: Option<Open>,
}

#[cfg(feature = "enabled")]
enum Open {
    Worker {
        _reason: WaitReason,
    },
    Anonymous {
        _wait: AnonymousWait<Arc<ChannelCore>>,
    },
}

impl TaskWait {
    /// The future waits no longer.
    #[inline(always)]
    pub(crate) fn end(&mut self) {
        on!({
            if self.open.is_some() {
                self.end_open();
            }
        });
    }

    #[cfg(feature = "enabled")]
    #[cold]
    #[inline(never)]
    fn end_open(&mut self) {
        self.open = None;
    }

    /// The wait that has just begun is a stream's, and has no future that ends it by being dropped.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(crate) fn set_of_stream(&self) {
        on!({
            if let Some(Open::Worker { _reason: reason }) = &self.open {
                reason.set_of_stream();
            }
        });
    }

    /// The future is about to return `Pending` in `activity`, which only a worker can report.
    pub(crate) fn report(&mut self, activity: crate::Activity<'_>) {
        on!({
            self.open = None;
            self.open = WaitReason::new(activity).map(|_reason| Open::Worker { _reason });
        });
    }
}

impl Waitable {
    pub(crate) fn for_room(probe: &SendProbe) -> Self {
        on!({ Self { channel: Arc::clone(&probe.channel), side: Side::Sender, requests: None } } else { Self {} })
    }

    pub(crate) fn for_input(probe: &ReceiveProbe) -> Self {
        on!({ Self { channel: Arc::clone(&probe.channel), side: Side::Receiver, requests: None } } else { Self {} })
    }

    /// A try on this end has failed because the channel was full or, at the receiving end, empty.
    #[inline]
    pub(crate) fn refused(&self) {
        on!({
            if self.side == Side::Sender {
                refusals::refused(&self.channel);
            }
        });
    }

    /// A message has passed this end.
    #[inline(always)]
    pub(crate) fn passed(&self) {
        on!({ refusals::message_passed(&self.channel, self.side) });
    }

    /// The calling thread is about to block on this end.
    pub(crate) fn block(&self) -> ThreadWait<'_> {
        ThreadWait {
            #[cfg(feature = "enabled")]
            _guards: {
                let guard = current::during(self.activity());
                let anonymous =
                    (!guard.has_worker()).then(|| AnonymousWait::new(&*self.channel, self.side));
                (guard, anonymous)
            },
            borrow: std::marker::PhantomData,
        }
    }

    /// The future that owns `wait` is about to return `Pending` on this end.
    pub(crate) fn pend(&self, wait: &mut TaskWait) {
        on!({
            // An anonymous wait goes on through a poll that finds nothing. A worker reports its wait
            // again in each poll.
            let mut before = wait.open.take();
            before.take_if(|open| matches!(open, Open::Worker { .. }));
            wait.open = Some(match (WaitReason::new(self.activity()), before) {
                (Some(_reason), _) => Open::Worker { _reason },
                (None, Some(open)) => open,
                (None, None) => Open::Anonymous {
                    _wait: AnonymousWait::new(Arc::clone(&self.channel), self.side),
                },
            });
        });
    }

    #[cfg(feature = "enabled")]
    #[inline]
    pub(crate) fn activity(&self) -> Activity<'static> {
        match self.side {
            Side::Sender => Activity::blocked_on(self.channel.id),
            Side::Receiver => self
                .requests
                .map_or(Activity::starved_on(self.channel.id), Activity::reply_on),
        }
    }
}
