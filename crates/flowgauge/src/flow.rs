//! The hooks for an engine's own flow control.

#[cfg(feature = "enabled")]
use std::sync::Arc;

use crate::{ChannelId, Size};
#[cfg(feature = "enabled")]
use crate::{
    hooks::{ChannelCore, records},
    sampler::{ChannelKey, RunCore},
};
#[cfg(feature = "enabled")]
use flowgauge_probe::{ChannelCell, ReceiveWriter, SendWriter};

#[cfg(feature = "enabled")]
pub(crate) fn open(
    run: &Arc<RunCore>,
    key: ChannelKey,
    credit: crate::Credit,
) -> (SendProbe, ReceiveProbe) {
    let channel = ChannelCore::open(run, key, credit);
    run.time_queue(key, channel.position());
    let (sender, receiver) = ChannelCell::open(
        channel.cell(),
        |counts| credit.unit.amount(counts),
        credit.maximum.unwrap_or(0),
    );
    (
        SendProbe {
            writer: sender,
            channel: Arc::clone(&channel),
        },
        ReceiveProbe {
            writer: receiver,
            channel,
        },
    )
}

/// The hooks at a channel's sending end. Each is a few plain stores.
///
/// Keep it where the engine keeps the channel's account: with the sending worker, or under the
/// channel's own lock. Dropping it says that no more will be sent.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// # let (read, parse) = (run.operator("read"), run.operator("parse"));
/// use flowgauge::{Credit, Size};
///
/// let mut probe = run.link(&read, &parse).send_probe(Credit::bytes(4096).acknowledged());
/// probe.sent(Size::new(10, 3000)); // 3,000 bytes in flight, 1,096 available
/// probe.set_stashed(2000); // the next message does not fit, so the channel is overloaded
/// probe.acknowledged(3000, 500); // nothing in flight, 500 queued, 3,596 available
/// # Ok::<(), flowgauge::Error>(())
/// ```
pub struct SendProbe {
    #[cfg(feature = "enabled")]
    writer: SendWriter,
    #[cfg(feature = "enabled")]
    pub(crate) channel: Arc<ChannelCore>,
}
opaque_debug!(SendProbe);

impl SendProbe {
    /// The name of the channel, for [`Activity::blocked_on`](crate::Activity::blocked_on).
    #[inline]
    pub fn id(&self) -> ChannelId {
        on!({ self.channel.id } else { ChannelId {} })
    }

    /// One message has taken its credit and left.
    #[inline]
    pub fn sent(&mut self, size: Size) {
        on!({
            if self.writer.sent(size.records, size.bytes) {
                records::sent_timed();
            }
        });
    }

    /// A send has failed because the channel was full. Call it for each try that fails.
    pub fn refused(&mut self) {
        on!({ self.writer.cell().count_refused() });
    }

    /// The sender has given up on a message that was [`refused`](Self::refused). Call it once for the
    /// message, however often it was tried.
    pub fn dropped(&mut self) {
        on!({ self.writer.cell().count_dropped(1) });
    }

    /// On [acknowledged](crate::Credit::acknowledged) credit: `credit` is no longer in flight, and
    /// the receiver says that it has `queued` waiting.
    #[inline]
    pub fn acknowledged(&mut self, credit: u64, queued: u64) {
        on!({ self.writer.acknowledged(credit, queued) });
    }

    /// The maximum credit has changed. It has no effect on an unbounded channel.
    #[inline]
    pub fn set_maximum(&mut self, credit: u64) {
        on!({ self.writer.set_maximum(credit) });
    }

    /// The sender holds back this much for lack of credit. Above 0, the channel is overloaded.
    #[inline]
    pub fn set_stashed(&mut self, credit: u64) {
        on!({ self.writer.set_stashed(credit) });
    }

    /// The engine's own judgement of whether the channel is overloaded.
    #[inline]
    pub fn set_overloaded(&mut self, overloaded: bool) {
        on!({ self.writer.set_overloaded(overloaded) });
    }
}

impl Drop for SendProbe {
    fn drop(&mut self) {
        on!({
            if !self.channel.key.sender_remote {
                self.writer.close();
            }
        });
    }
}

/// The hook at a channel's receiving end.
///
/// Dropping it says that no more will be taken: what is still queued then counts as discarded.
pub struct ReceiveProbe {
    #[cfg(feature = "enabled")]
    writer: ReceiveWriter,
    #[cfg(feature = "enabled")]
    pub(crate) channel: Arc<ChannelCore>,
}
opaque_debug!(ReceiveProbe);

impl ReceiveProbe {
    /// The name of the channel, for [`Activity::starved_on`](crate::Activity::starved_on).
    #[inline]
    pub fn id(&self) -> ChannelId {
        on!({ self.channel.id } else { ChannelId {} })
    }

    /// One message has left the queue. Call it before the sender gets the credit back.
    #[inline]
    pub fn taken(&mut self, size: Size) {
        on!({ records::taken(self.writer.taken(size.records, size.bytes)) });
    }
}

impl Drop for ReceiveProbe {
    fn drop(&mut self) {
        on!({
            if !self.channel.key.receiver_remote {
                self.writer.close();
            }
        });
    }
}
