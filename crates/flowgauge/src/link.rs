//! Describing a channel before it is opened.

#[cfg(feature = "enabled")]
use std::sync::Arc;

#[cfg(feature = "enabled")]
use crate::meter::Meter;
#[cfg(feature = "enabled")]
use crate::sampler::{ChannelKey, RunCore};
use crate::{Credit, ReceiveProbe, SendProbe};

/// By `Side`, each opened at its first use.
#[cfg(feature = "enabled")]
type Ends = [flowgauge_probe::OnceBox<Meter<()>>; 2];

/// The way from one operator to another, from [`Run::link`](crate::Run::link).
///
/// Open as many channels on it as the engine has. The status folds all channels with the same
/// source, target and port into one link.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// use flowgauge::Credit;
///
/// let (read, join) = (run.operator("read"), run.operator("join"));
/// let (sender, receiver) = run.link(&read, &join).port(1).between(0, 3).probes(Credit::messages(64));
/// # Ok::<(), flowgauge::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Link {
    #[cfg(feature = "enabled")]
    pub(crate) run: Arc<RunCore>,
    #[cfg(feature = "enabled")]
    pub(crate) key: ChannelKey,
    /// The ends of its wrapped channel, which belong to `key`.
    #[cfg(feature = "enabled")]
    pub(crate) ends: Ends,
}
opaque_debug!(Link);

impl Link {
    /// An operator that is left out of the run has no position.
    #[cfg(feature = "enabled")]
    pub(crate) fn new(run: Arc<RunCore>, source: Option<u32>, target: Option<u32>) -> Self {
        let (mut key, ends) = (ChannelKey::default(), Ends::default());
        (key.link.source, key.link.target) = (source, target);
        Self { run, key, ends }
    }

    #[cfg(feature = "enabled")]
    fn key_mut(&mut self) -> &mut ChannelKey {
        self.ends = Ends::default();
        &mut self.key
    }

    /// The target's input port. The default is 0.
    pub fn port(mut self, port: u32) -> Self {
        on!({ self.key_mut().link.port = port });
        self
    }

    /// The source's output port. Links from one port carry copies of the same records, which count
    /// once, and links from different ports add up.
    ///
    /// It matters only for an operator with several links whose workers do not count their own
    /// output. Without it, the output of such an operator is unknown.
    pub fn source_port(mut self, port: u32) -> Self {
        on!({ self.key_mut().link.source_port = Some(port) });
        self
    }

    /// The indexes of the one worker that sends and the one that receives. `None`, the default, is
    /// any worker of the operator.
    pub fn between(
        mut self,
        source: impl Into<Option<u32>>,
        target: impl Into<Option<u32>>,
    ) -> Self {
        on!({
            let key = self.key_mut();
            (key.source_worker, key.target_worker) = (source.into(), target.into());
        });
        self
    }

    /// The channels carry control messages. They stay out of pressure and of record counts.
    pub fn control(mut self) -> Self {
        on!({ self.key_mut().link.control = true });
        self
    }

    /// Leaves the link's `queueWait` unknown. A wait is timed from a message's
    /// [`sent`](SendProbe::sent) to the [`taken`](ReceiveProbe::taken) with the same number, so call this
    /// if messages overtake each other in a channel, or if the hooks are called late.
    pub fn untimed(mut self) -> Self {
        on!({ self.key_mut().link.untimed = true });
        self
    }

    /// Shows the link before any channel is open on it, for channels that will have such `credit`.
    pub fn declare(&self, credit: Credit) {
        on!({ self.run.declare_link(self.key.with_credit(credit).link) });
    }

    /// Opens a channel, and gives the probes for its two ends. It retires when both are dropped.
    pub fn probes(&self, credit: Credit) -> (SendProbe, ReceiveProbe) {
        on!({ crate::flow::open(&self.run, self.key, credit) } else { (SendProbe {}, ReceiveProbe {}) })
    }

    /// Opens a channel whose receiving end is in another process, or has no probe.
    pub fn send_probe(&self, credit: Credit) -> SendProbe {
        let mut link = self.clone();
        on!({ link.key.receiver_remote = true });
        link.probes(credit).0
    }

    /// Opens a channel whose sending end is in another process, or has no probe.
    pub fn receive_probe(&self, credit: Credit) -> ReceiveProbe {
        let mut link = self.clone();
        on!({ link.key.sender_remote = true });
        link.probes(credit).1
    }
}
