//! Times a worker's records, and finds batches that end by a timer.
//!
//! A record is timed if its wait in the queue was, so the same fair sample serves both. Its time runs from
//! its take until the worker takes the next or waits for input, and leaves out waits for room. While a
//! record is timed, the thread's takes go down the slow path, where [`taken`] sees the next.

use flowgauge_probe::{PackedActivity, Side, Target, fast_path};

use super::{WorkerCore, stack};

/// Less work than this after a timeout is no flush, but the loop going round.
const LEAST_FLUSH_NANOS: u64 = 200_000;
/// A channel that marks fewer messages than one in this many has no time for a timer to run out.
const BUSY_STRIDE: u64 = 32;

/// The record in hand.
#[derive(Clone, Copy)]
struct TimedRecord {
    /// The worker's active time at the take.
    began: u64,
    weight: u32,
}

/// A wait for input on one channel, as things stood when it began.
#[derive(Clone, Copy)]
struct InputWait {
    channel: u32,
    taken: u64,
    /// The worker's active time.
    active: u64,
}

/// The records that a worker has taken, and has not passed on.
#[derive(Clone, Copy)]
struct Batch {
    /// When it took the first, and how many messages the channel had given out before.
    since: u64,
    taken_before: u64,
    /// The work that has followed its takes.
    work: u64,
}

#[derive(Default)]
pub(super) struct Records {
    in_hand: Option<TimedRecord>,
    last_wait: Option<InputWait>,
    holding: Option<Batch>,
    has_sent: bool,
    /// Batches that a take ended. They are reported only once a timer has ended one.
    full_batches: u32,
    has_timer: bool,
}

impl Records {
    #[inline(always)]
    pub(super) fn has_one_in_hand(&self) -> bool {
        self.in_hand.is_some()
    }
}

/// A message has been taken. `weight` is 0 unless it was timed.
#[inline(always)]
pub(crate) fn taken(weight: u64) {
    if weight != 0 || fast_path::watches_takes() {
        next_record(weight);
    }
}

#[cold]
#[inline(never)]
fn next_record(weight: u64) {
    let any_in_hand = stack::with_current(|core| {
        core.pending.taken();
        if weight != 0 || core.records.has_one_in_hand() {
            let began = core.end_record(core.now());
            let weight = weight.min(1 << 24) as u32;
            core.records.in_hand = (weight != 0).then_some(TimedRecord { began, weight });
        }
        core.records.has_one_in_hand()
    });
    fast_path::watch_takes(any_in_hand == Some(true));
}

/// A message that is timed has been sent. If nothing was taken since the worker last waited for input,
/// that wait timed out, and the message is a batch that the timer ended.
#[cold]
#[inline(never)]
pub(crate) fn sent_timed() {
    stack::with_current(|core| {
        core.records.has_sent = true;
        let Some(last) = core.records.last_wait else {
            return;
        };
        let taken = core.taken_from(last.channel);
        let holding = core.records.holding.take();
        if taken != Some(last.taken) {
            core.records.last_wait = taken.map(|taken| InputWait { taken, ..last });
            core.count_full_batches(1);
        } else if let Some(batch) = holding {
            core.end_batch_without_take(batch, last.taken, core.now());
        }
    });
}

impl WorkerCore {
    /// Counts the record in hand, if there is one, and returns the worker's active time.
    pub(super) fn end_record(&mut self, now: u64) -> u64 {
        let active = self.row.writer.active_nanos(now);
        if let Some(record) = self.records.in_hand.take() {
            let nanos = active.saturating_sub(record.began);
            self.operator.timings.records.add(nanos, 1, record.weight);
        }
        active
    }

    /// The worker is about to wait for input on the channels that `wait` names.
    ///
    /// A worker that sends nothing, such as one that writes to a database, shows a flush only by the work
    /// that follows a timeout. If as much work followed its takes, then batches have filled too.
    pub(super) fn begin_input_wait(&mut self, wait: PackedActivity, now: u64) {
        let active = self.end_record(now);
        let this = match wait.target() {
            Target::Channel(channel) => (self.taken_from(channel)).map(|taken| InputWait {
                channel,
                taken,
                active,
            }),
            _ => None,
        };
        let last = std::mem::replace(&mut self.records.last_wait, this);
        let Some((last, this)) = last
            .zip(this)
            .filter(|(last, this)| last.channel == this.channel)
        else {
            return self.records.holding = None;
        };
        let work = this.active.saturating_sub(last.active);
        let woke_at = now.saturating_sub(work);
        if this.taken != last.taken {
            let batch = self.records.holding.get_or_insert(Batch {
                since: woke_at,
                taken_before: last.taken,
                work: 0,
            });
            batch.work += work;
        } else if !self.records.has_sent
            && work >= LEAST_FLUSH_NANOS
            && let Some(batch) = self.records.holding.take()
        {
            self.end_batch_without_take(batch, this.taken, woke_at);
            self.count_full_batches((batch.work / work).min(1 << 24) as u32);
        }
    }

    /// The worker ends `now`. A worker on a lane is a part of an engine's plan, and no request.
    #[inline]
    pub(super) fn count_life(&self, started_at: u64, now: u64) {
        if self.lane.is_some() {
            return;
        }
        let (writer, lives) = (&self.row.writer, &self.operator.timings.lives);
        let seed = started_at.wrapping_add(writer.starts());
        lives.add(now.saturating_sub(started_at), writer.is_successor(), seed);
    }

    /// How many messages have been taken from a channel, if it is timed and not too busy to ask.
    fn taken_from(&self, channel: u32) -> Option<u64> {
        let cell = self.run.channels.get(channel)?;
        (cell.timer()?.stride() < BUSY_STRIDE).then(|| cell.messages(Side::Receiver))
    }

    /// A single record is no batch: the worker is likelier to have been woken by the end of its work on it.
    fn end_batch_without_take(&mut self, batch: Batch, taken: u64, now: u64) {
        if taken.saturating_sub(batch.taken_before) < 2 {
            return self.count_full_batches(1);
        }
        let held = now.saturating_sub(batch.since);
        self.operator.timings.timer_batches.add(held, 1, 1);
        self.records.has_timer = true;
        self.count_full_batches(0);
    }

    fn count_full_batches(&mut self, more: u32) {
        let records = &mut self.records;
        records.full_batches = (records.full_batches + more).min(1 << 24);
        if records.has_timer && records.full_batches > 0 {
            let count = std::mem::take(&mut records.full_batches);
            self.operator.timings.full_batches.add(0, count, count);
        }
    }
}
