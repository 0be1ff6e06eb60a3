//! Tells blocked from starved, for an engine that measures only idle time and flags overloaded channels.
//!
//! Such an engine reports all idle time as starved. Between two samples, a worker's idle time counts as
//! blocked if one of the channels on which it sends was under pressure, and as paused if the run was.
//! The process's samples are rewritten as they arrive, so the merge, the run file and a replay all see
//! ordinary counters.

use std::collections::HashMap;

use flowgauge_proto::{Activity, ChannelSample, Sample, State, Times, Topology};

/// A sender that is held back still runs now and then, and a sample may catch it with its flag down.
/// So a flag stands for this many samples, unless the queue is seen to drain.
const FLAG_LASTS: u8 = 8;

/// What has been inferred for one process.
#[derive(Debug, Default)]
pub(super) struct IdleTime {
    /// Whether the engine times its waits for credit, so that nothing more is to be inferred.
    measures_blocked: bool,
    /// Both are by the process's own positions, and stay empty until there is something to infer.
    workers: Vec<Worker>,
    channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Worker {
    /// The engine's totals of the two counters that may hold idle time.
    reported: [u64; 2],
    /// The parts of those totals that stay starved.
    starved: [u64; 2],
    blocked: u64,
    paused: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Channel {
    blocked: u64,
    overloaded_nanos: u64,
    /// For how many more samples its last flag stands. At 0 it is not under pressure.
    flag_lasts: u8,
    /// Whether it was over half full when last flagged. Some engines report no credit at all.
    was_full: bool,
}

impl Channel {
    fn follow(&mut self, row: &ChannelSample) {
        let is_full = row.in_flight.saturating_add(row.queued) > row.maximum / 2;
        if is_flagged(row) || row.overloaded_nanos > self.overloaded_nanos {
            (self.flag_lasts, self.was_full) = (FLAG_LASTS, is_full);
        } else if self.was_full && !is_full || row.sender_closed {
            self.flag_lasts = 0;
        } else {
            self.flag_lasts = self.flag_lasts.saturating_sub(1);
        }
        self.overloaded_nanos = row.overloaded_nanos;
    }
}

/// An operator, and the number of one of its workers or `None` for any of them.
type Sender = (u32, Option<u32>);

/// A sender with a channel under pressure.
#[derive(Default)]
struct Pressed {
    is_flagged: bool,
    /// Its blocked time since the last sample.
    blocked: u64,
}

fn is_flagged(row: &ChannelSample) -> bool {
    row.overloaded || row.stashed > 0
}

fn idle_counters(times: &mut Times) -> [&mut u64; 2] {
    [
        &mut times.starved_any_nanos,
        &mut times.starved_outside_nanos,
    ]
}

impl IdleTime {
    pub(super) fn new(measures_blocked: bool) -> Self {
        Self {
            measures_blocked,
            ..Self::default()
        }
    }

    /// Rewrites the process's next sample, whose rows `topology` must declare.
    pub(super) fn split(&mut self, topology: &Topology, sample: &mut Sample) {
        let mut times = sample.workers.iter().filter_map(|row| row.times);
        self.measures_blocked = self.measures_blocked
            || times.any(|times| times.blocked_nanos > 0)
            || sample.channels.iter().any(|row| row.blocked_nanos > 0);
        if self.measures_blocked && self.workers.is_empty() {
            return;
        }
        self.workers.resize(sample.workers.len(), Worker::default());
        self.channels
            .resize(sample.channels.len(), Channel::default());
        let sender = |channel: &flowgauge_proto::Channel| {
            let link = &topology.links[channel.link as usize];
            (!link.control && !channel.sender_remote)
                .then_some((link.source, channel.source_worker))
        };

        let mut pressed: HashMap<Sender, Pressed> = HashMap::new();
        for ((kept, row), declared) in self
            .channels
            .iter_mut()
            .zip(&sample.channels)
            .zip(&topology.channels)
        {
            kept.follow(row);
            if let Some(sender) =
                sender(declared).filter(|_| kept.flag_lasts > 0 && !self.measures_blocked)
            {
                pressed.entry(sender).or_default().is_flagged |= is_flagged(row);
            }
        }

        let is_paused = sample.state() == State::Paused && !self.measures_blocked;
        for ((kept, row), declared) in self
            .workers
            .iter_mut()
            .zip(&mut sample.workers)
            .zip(&topology.workers)
        {
            let is_idle = matches!(
                row.activity(),
                Activity::StarvedAny | Activity::StarvedOutside
            );
            let Some(times) = &mut row.times else {
                continue;
            };
            let senders = [Some(declared.index), None].map(|index| (declared.operator, index));
            let is_pressed = senders.iter().any(|sender| pressed.contains_key(sender));
            let mut moved: u64 = 0;
            for (kind, counter) in idle_counters(times).into_iter().enumerate() {
                let added = counter.saturating_sub(kept.reported[kind]);
                kept.reported[kind] += added;
                match is_paused || is_pressed {
                    true => moved = moved.saturating_add(added),
                    false => kept.starved[kind] += added,
                }
                *counter = kept.starved[kind];
            }
            let total = if is_paused {
                &mut kept.paused
            } else {
                &mut kept.blocked
            };
            *total = total.saturating_add(moved);
            times.blocked_nanos = times.blocked_nanos.saturating_add(kept.blocked);
            times.paused_nanos = times.paused_nanos.saturating_add(kept.paused);
            for sender in senders.iter().filter(|_| !is_paused) {
                if let Some(pressed) = pressed.get_mut(sender) {
                    pressed.blocked = pressed.blocked.saturating_add(moved);
                    if pressed.is_flagged && is_idle {
                        row.set_activity(Activity::Blocked);
                    }
                }
            }
        }

        for ((kept, row), declared) in self
            .channels
            .iter_mut()
            .zip(&mut sample.channels)
            .zip(&topology.channels)
        {
            let sender = sender(declared).filter(|_| kept.flag_lasts > 0);
            if let Some(pressed) = sender.and_then(|sender| pressed.get(&sender)) {
                kept.blocked = kept.blocked.saturating_add(pressed.blocked);
                if is_flagged(row) && pressed.blocked > 0 {
                    row.blocked_senders = row.blocked_senders.max(1);
                }
            }
            row.blocked_nanos = row.blocked_nanos.saturating_add(kept.blocked);
        }
    }
}
