//! What a worker can be doing.

#[cfg(feature = "enabled")]
use flowgauge_probe::{ActivityKind, PackedActivity, Target};

#[cfg(feature = "enabled")]
use super::limits::checksum;

/// Names a channel in a wait. See [`Activity`](crate::Activity).
#[derive(Clone, Copy, Debug)]
pub struct ChannelId {
    #[cfg(feature = "enabled")]
    pub(crate) run: u32,
    #[cfg(feature = "enabled")]
    pub(crate) position: u32,
}

/// What a worker is doing. It does exactly one thing at a time, and a wait names what it waits on.
///
/// Those names are what lets flowgauge follow the waits to their cause, so be as exact as the engine
/// allows.
#[derive(Clone, Copy, Debug)]
pub struct Activity<'a> {
    #[cfg(feature = "enabled")]
    pub(crate) packed: PackedActivity,
    /// The run of the one channel that `packed` names.
    #[cfg(feature = "enabled")]
    pub(crate) run: u32,
    #[cfg(feature = "enabled")]
    pub(crate) several: &'a [ChannelId],
    /// The name whose hash `packed` has.
    #[cfg(feature = "enabled")]
    pub(crate) name: &'a str,
    lifetime: std::marker::PhantomData<&'a [ChannelId]>,
}

macro_rules! activity {
    ($kind:ident) => {
        activity!($kind, Target::None, 0, &[])
    };
    ($kind:ident, $target:expr, $run:expr, $several:expr) => {
        Activity {
            #[cfg(feature = "enabled")]
            packed: PackedActivity::on(ActivityKind::$kind, $target),
            #[cfg(feature = "enabled")]
            run: $run,
            #[cfg(feature = "enabled")]
            several: $several,
            #[cfg(feature = "enabled")]
            name: "",
            lifetime: std::marker::PhantomData,
        }
    };
}

impl<'a> Activity<'a> {
    /// Busy with data.
    pub const DATA: Self = activity!(Data);
    /// Busy with control messages.
    pub const CONTROL: Self = activity!(Control);
    /// Starved: waiting for input, and any of the operator's inputs would do.
    pub const STARVED: Self = activity!(StarvedAny);
    /// Starved on the outside world, as a source that waits on a socket is.
    pub const OUTSIDE: Self = activity!(StarvedOutside);
    /// Waiting on something that flowgauge does not see, such as a database or a timer.
    pub const AWAITING: Self = activity!(Awaiting);
    /// Ready, and waiting for a thread.
    pub const RUNNABLE: Self = activity!(Runnable);
    /// Held by the user.
    pub const PAUSED: Self = activity!(Paused);

    /// Waiting on something outside the workflow that has this name, such as `"postgres"`. The status and
    /// the verdict then use the name. An operator can have 8 names.
    #[inline]
    pub fn awaiting(name: &'a str) -> Self {
        on!({
            let packed = PackedActivity::on(ActivityKind::Awaiting, Target::Named(checksum(name) as u32));
            Self { packed, name, ..Self::AWAITING }
        } else {
            Self::AWAITING
        })
    }

    /// Waiting for the reply to a request that was sent on this channel.
    #[cfg(feature = "enabled")]
    pub(crate) fn reply_on(channel: ChannelId) -> Self {
        activity!(
            Awaiting,
            Target::Channel(channel.position),
            channel.run,
            &[]
        )
    }

    /// Waiting for input on this channel.
    #[inline]
    pub fn starved_on(channel: ChannelId) -> Self {
        activity!(
            StarvedNamed,
            Target::Channel(channel.position),
            channel.run,
            &[]
        )
    }

    /// Waiting for input on any channel of this input port, and not on the other ports.
    #[inline]
    pub fn starved_on_port(port: u32) -> Self {
        activity!(StarvedNamed, Target::Port(port), 0, &[])
    }

    /// Waiting for input on any of these channels.
    #[inline]
    pub fn starved_on_several(channels: &'a [ChannelId]) -> Self {
        activity!(StarvedNamed, Target::Several, 0, channels)
    }

    /// Waiting for credit or room on this channel.
    #[inline]
    pub fn blocked_on(channel: ChannelId) -> Self {
        activity!(Blocked, Target::Channel(channel.position), channel.run, &[])
    }

    /// Waiting for credit or room, with each of these channels short of it.
    #[inline]
    pub fn blocked_on_several(channels: &'a [ChannelId]) -> Self {
        activity!(Blocked, Target::Several, 0, channels)
    }
}
