//! The channels that stand for those which the user keeps.
//!
//! Such a channel is found again by its link, since its two ends may be wrapped in places that share no
//! handle. It never retires, because nothing says when the real channel is closed.

use flowgauge_probe::{ChannelCell, Side};

use super::{ChannelKey, CompactKey, Registration, RunCore};
use crate::types::{ChannelId, Credit};

#[derive(Clone, Copy)]
pub(crate) struct WrappedChannel {
    pub(crate) id: ChannelId,
    pub(crate) key: CompactKey,
    /// The channel in the other direction, if the receiver had sent on that before its first receive here.
    /// What it receives here is then taken for replies.
    pub(crate) requests: Option<ChannelId>,
    /// By `Side`: whether the sampler has been told of a call at that end.
    is_seen: [bool; 2],
}

impl RunCore {
    /// A channel of the link of `key`, by which a wait for a reply can name that link. A wrapped channel is
    /// opened only if the link has none, since it would hide the figures of the others.
    pub(crate) fn channel_for_replies(&self, key: ChannelKey) -> Option<ChannelId> {
        let known = self.registry()?.any_channel.get(&key.link.ends()).copied();
        let run = self.tag;
        (known.map(|position| ChannelId { run, position }))
            .or_else(|| Some(self.wrapped_channel(key, None)?.id))
    }

    /// The wrapped channel of `key`, which is opened if need be. `side` is the end that the caller is
    /// about to use. `None` if it is left out of the run.
    pub(crate) fn wrapped_channel(
        &self,
        mut key: ChannelKey,
        side: Option<Side>,
    ) -> Option<WrappedChannel> {
        key.link.source.and(key.link.target)?;
        key.link.wrapped = true;
        let (key, mut registry) = (key.with_credit(Credit::messages(0)), self.registry()?);
        let mut channel = match registry.wrapped_channels.get(&key) {
            Some(&known) => known,
            None => {
                let (position, compact) = registry.add_channel(key, self)?;
                let cell = self.channels.slot(Some(position));
                self.time_queue(key, Some(position));
                ChannelCell::open(cell, |counts| counts.messages, 0);
                let is_seen = [false; 2];
                WrappedChannel {
                    id: ChannelId {
                        run: self.tag,
                        position,
                    },
                    requests: None,
                    key: compact,
                    is_seen,
                }
            }
        };
        if let Some(side) = side
            && !std::mem::replace(&mut channel.is_seen[side as usize], true)
        {
            registry.announce(Registration::WrappedEnd(channel.id.position, side));
            let mut back = key;
            (back.link.source, back.link.target) = (key.link.target, key.link.source);
            if side == Side::Receiver && back != key {
                let requests = registry.wrapped_channels.get(&back);
                let requests = requests.filter(|back| back.is_seen[Side::Sender as usize]);
                channel.requests = requests.map(|back| back.id);
            }
        }
        registry.wrapped_channels.insert(key, channel);
        Some(channel)
    }
}
