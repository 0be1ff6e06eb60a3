//! How full an operator's slots are: the pieces of work that it may have under way at once.

use crate::sync::{Ordering, Site, Word};
use crate::wait_clock::WaitClock;

/// The slots of one operator. Any thread may take one, and any other may give it back.
///
/// No ordering is needed, since each word is a total of its own.
#[derive(Debug, Default)]
pub struct SlotCell {
    limit: Word,
    taken: Word,
    finished: Word,
    stragglers: Word,
    overtaken: Word,
    /// The time for which slots have been in use.
    pub held: WaitClock,
    /// The time for which their futures were woken and not yet polled.
    pub ready: WaitClock,
}

/// The counts of a [`SlotCell`]. `SlotSample` in `sample.proto` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct SlotCounts {
    pub limit: u32,
    pub finished: u64,
    pub stragglers: u64,
    pub overtaken: u64,
}

impl SlotCell {
    /// Takes one of `limit` slots, and returns how many were taken before it.
    pub fn take(&self, limit: u32, now: u64) -> u64 {
        let limit = u64::from(limit.max(1));
        if self.limit.get() != limit {
            self.limit.set(limit);
        }
        self.held.begin(now);
        self.taken.0.fetch_add(1, Ordering::Relaxed)
    }

    /// Gives back the slot for which [`take`](Self::take) returned `number`.
    pub fn give_back(&self, number: u64, now: u64) {
        self.held.end(now);
        let finished = self.finished.0.fetch_add(1, Ordering::Relaxed);
        let (taken, limit) = (self.taken.get(), self.limit.get());
        let (started_since, in_use) =
            (taken.saturating_sub(number), taken.saturating_sub(finished));
        if started_since > limit {
            self.overtaken.0.fetch_add(1, Ordering::Relaxed);
        } else if started_since == limit && in_use < limit {
            self.stragglers.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// `None` until a slot has been taken.
    #[inline]
    pub fn counts(&self) -> Option<SlotCounts> {
        let limit = self.limit.get() as u32;
        (limit > 0).then(|| SlotCounts {
            limit,
            finished: self.finished.get(),
            stragglers: self.stragglers.get(),
            overtaken: self.overtaken.get(),
        })
    }
}

const POLLED: u64 = 0;
const WAITING: u64 = 1;
/// From this value on, the mark is this plus the time of the wake.
const READY: u64 = 2;

/// Runs [`SlotCell::ready`] for one future, from its wake to its next poll.
#[derive(Debug, Default)]
pub struct ReadyMark(Word);

impl ReadyMark {
    /// The future has returned `Pending`. Only the thread that polls it may call this.
    pub fn wait(&self) {
        self.0.set(WAITING);
    }

    /// The future has been woken. Any thread may call it.
    pub fn wake(&self, slots: &SlotCell, now: impl FnOnce() -> u64) {
        if self.0.get() != WAITING {
            return;
        }
        // The wait begins before `poll` can see the mark, so the clock never has more ends than
        // beginnings. The exchange pairs with the swap there.
        let now = now();
        slots.ready.begin(now);
        let marked = (self.0.0).compare_exchange(
            WAITING,
            READY + now,
            Site::ReadyStore.order(Ordering::Release),
            Ordering::Relaxed,
        );
        if marked.is_err() {
            slots.ready.end(now);
        }
    }

    /// The future is about to be polled, or dropped. Returns when it was woken, if it was.
    pub fn poll(&self, slots: &SlotCell, now: impl FnOnce() -> u64) -> Option<u64> {
        let mark = (self.0.0).swap(POLLED, Site::ReadyLoad.order(Ordering::Acquire));
        mark.checked_sub(READY).inspect(|_| slots.ready.end(now()))
    }
}
