//! Sums up what the futures of one poll wait on, into the one thing that their task does next.

use flowgauge_probe::{Activity as Kind, Doing, Target};

use super::WorkerCore;
use super::worker::unnamed;
use crate::Activity;

/// One wait names at most this many channels. A poll that notes more keeps the first.
const CHANNELS: usize = 4096;

#[derive(Default)]
pub(super) struct Pending {
    doing: Option<Doing>,
    /// Every channel that was noted with the activity of `doing`.
    channels: Vec<u32>,
}

/// The higher one says more about why the task does not go on.
fn rank(doing: Doing) -> u8 {
    match doing.activity() {
        Kind::Runnable => 6,
        Kind::Paused => 5,
        Kind::Blocked => 4,
        Kind::StarvedAny => 3,
        Kind::StarvedNamed => 2,
        Kind::StarvedOutside => 1,
        _ => 0,
    }
}

impl Pending {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.doing = None;
    }

    pub(super) fn note(&mut self, activity: Activity<'_>, run: u32) {
        let doing = match activity.doing.target() {
            Target::Channel(_) if activity.run != run => unnamed(activity.doing),
            _ => activity.doing,
        };
        let is_port = |doing: Doing| matches!(doing.target(), Target::Port(_));
        match self.doing {
            Some(noted) if rank(noted) > rank(doing) => return,
            Some(noted) if rank(noted) == rank(doing) => {
                if noted != doing && (is_port(noted) || is_port(doing)) {
                    self.doing = Some(Doing::plain(Kind::StarvedAny));
                }
            }
            _ => {
                self.doing = Some(doing);
                self.channels.clear();
            }
        }
        if let Target::Channel(position) = doing.target() {
            self.channels.push(position);
        }
        let own = activity.several.iter().filter(|channel| channel.run == run);
        self.channels.extend(own.map(|channel| channel.position));
        self.channels.truncate(CHANNELS);
    }
}

impl WorkerCore {
    /// What the task does after a poll that ends at `at` as pending.
    #[inline]
    pub(super) fn after_poll(&mut self, at: u64) -> Doing {
        let Some(doing) = self.pending.doing else {
            return Doing::plain(Kind::Awaiting);
        };
        match doing.target() {
            Target::None | Target::Port(_) => doing,
            Target::Channel(_) if self.pending.channels.len() == 1 => doing,
            Target::Channel(_) | Target::Several => {
                let mut channels = std::mem::take(&mut self.pending.channels);
                channels.sort_unstable();
                channels.dedup();
                let doing = self.name_several(doing, channels.iter().copied(), at);
                self.pending.channels = channels;
                doing
            }
        }
    }
}
