//! The handle through which a shared channel end is counted.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;
use std::sync::{Arc, Weak};

use crate::channel::queue_timer::EarlyMark;
use crate::channel::striped::{Counters, Stripe, StripedCounts, this_thread};
use crate::channel::{ChannelCell, Side};
use crate::fast_path;
use crate::slab::Slot;
use crate::sync::{AtomicPtr, Ordering, Site, Word};

/// A miss is a count by a thread whose stripe is not under the handle's cursor. A thread moves the
/// cursor to its own stripe once in this many misses. So the cursor soon follows a handle that has
/// moved to another thread, and threads that share a handle by reference seldom write to it.
const MISSES_PER_MOVE: u64 = 16;

#[derive(Debug)]
struct End<K> {
    cell: Slot<ChannelCell>,
    side: Side,
    shared: K,
}

impl<K> End<K> {
    fn striped(&self) -> &StripedCounts {
        self.cell.striped(self.side)
    }

    /// Does any timing that is due, now that the thread with the stripe `own` has counted `messages`.
    #[inline]
    fn time(&self, own: Option<&Stripe>, messages: u64) -> u64 {
        let writer = match own {
            Some(own) => Some(own.schedule()),
            None => self.cell.timer().map(|_| self.striped().common.schedule()),
        };
        let due = writer.filter(|writer| writer.count > writer.due.get());
        due.map_or(0, |writer| self.cell.time(self.side, writer, messages))
    }
}

/// What the cursor of a handle on no channel points to.
#[cfg(not(flowgauge_loom))]
static UNOWNED: Stripe = Stripe::unowned();

/// Counts one end of a channel, exactly, from any number of clones and threads.
///
/// The clones share a `K`, which is dropped with the last of them.
#[derive(Debug)]
pub struct Counter<K> {
    /// The stripe of the thread that is likely to count next. It starts at the common stripe of `end`,
    /// or at a static stripe if there is no end. Only [`count`](Self::count) moves it.
    cursor: AtomicPtr<Stripe>,
    end: Option<Arc<End<K>>>,
}

/// The calling thread's count of plain messages, from [`Counter::local`].
#[derive(Debug)]
pub struct LocalCounter<'a> {
    counters: &'a Counters,
    thread: PhantomData<*const ()>,
}

impl LocalCounter<'_> {
    /// Counts messages of one record each.
    #[inline(always)]
    pub fn count(self, messages: u64) {
        Writer::alone(self.counters).add(|counters| &counters.plain, messages);
    }
}

/// A stripe's counters, and whether the calling thread is their only writer.
#[derive(Clone, Copy)]
struct Writer<'a> {
    counters: &'a Counters,
    alone: bool,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    fn alone(counters: &'a Counters) -> Self {
        Self {
            counters,
            alone: true,
        }
    }

    /// The writer of the calling thread's stripe if it has one, and otherwise of the common stripe.
    #[inline]
    fn of(striped: &'a StripedCounts, own: Option<&'a Stripe>) -> Self {
        Self {
            counters: &own.unwrap_or(&striped.common).counters,
            alone: own.is_some(),
        }
    }

    /// Pairs with the loads in `StripedCounts`: who sees a count sees those that this thread made before.
    #[inline(always)]
    fn add(self, word: impl Fn(&Counters) -> &Word, amount: u64) {
        let word = word(self.counters);
        if self.alone {
            word.release(Site::CountStore, word.own().wrapping_add(amount));
        } else {
            let release = Site::CountStore.order(Ordering::Release);
            word.0.fetch_add(amount, release);
        }
    }
}

impl<K> Counter<K> {
    /// The first handle on one side of an open channel.
    pub fn new(cell: Slot<ChannelCell>, side: Side, shared: K) -> Self {
        Self::on(Arc::new(End { cell, side, shared }))
    }

    /// A handle on no channel, which counts nothing.
    #[cfg(not(flowgauge_loom))]
    pub const fn none() -> Self {
        Self {
            cursor: AtomicPtr::new(ptr::from_ref(&UNOWNED).cast_mut()),
            end: None,
        }
    }

    fn on(end: Arc<End<K>>) -> Self {
        let common = ptr::from_ref(&end.striped().common).cast_mut();
        Self {
            cursor: AtomicPtr::new(common),
            end: Some(end),
        }
    }

    /// What the clones share. `None` on no channel.
    #[inline(always)]
    pub fn shared(&self) -> Option<&K> {
        self.end.as_ref().map(|end| &end.shared)
    }

    /// The calling thread's counters, if the cursor points to its stripe and the next message at this
    /// end, which is on `side`, needs nothing but counting.
    ///
    /// Only [`count`](Self::count) moves the cursor, and ends with a weigher never call that. So `Some`
    /// also tells the caller that the message need not be weighed.
    #[inline(always)]
    pub fn local(&self, side: Side) -> Option<LocalCounter<'_>> {
        self.own(side).filter(|own| !own.counters.is_due(1))
    }

    #[inline(always)]
    fn own(&self, side: Side) -> Option<LocalCounter<'_>> {
        let stripe = self.stripe();
        (stripe.owner == fast_path::key(side)).then_some(LocalCounter {
            counters: &stripe.counters,
            thread: PhantomData,
        })
    }

    /// Counts messages of one record each. Returns 0 if none of them was timed. Otherwise a receiver gets
    /// the number of messages that the timed ones stand for, and a sender 1.
    #[inline(always)]
    pub fn count(&self, messages: u64) -> u64 {
        match self.own(Side::Sender) {
            Some(own) if !own.counters.is_due(messages) => {
                own.count(messages);
                0
            }
            _ => self.count_after_miss(messages),
        }
    }

    #[cold]
    #[inline(never)]
    fn count_after_miss(&self, messages: u64) -> u64 {
        let Some(end) = &self.end else { return 0 };
        // The thread may not have its keys yet.
        fast_path::update_keys();
        let striped = end.striped();
        let own = striped.stripe_of(this_thread());
        // An earlier channel in the cell may have weighed its messages, which the fast path does not count in.
        let is_plain = |stripe: &&Stripe| stripe.counters.weighed.own() == 0;
        if let Some(stripe) = own
            .filter(|&stripe| !ptr::eq(stripe, self.stripe()))
            .filter(is_plain)
        {
            let misses = &stripe.counters.misses;
            if misses.own().is_multiple_of(MISSES_PER_MOVE) {
                let release = Site::CursorStore.order(Ordering::Release);
                self.cursor.store(ptr::from_ref(stripe).cast_mut(), release);
            }
            misses.add(1);
        }
        Writer::of(striped, own).add(|counters| &counters.plain, messages);
        end.time(own, messages)
    }

    /// Counts one message of so many records and bytes, and returns what [`count`](Self::count) does.
    #[inline]
    pub fn count_weighed(&self, records: u64, bytes: u64) -> u64 {
        let Some(end) = &self.end else { return 0 };
        let striped = end.striped();
        let own = striped.stripe_of(this_thread());
        let writer = Writer::of(striped, own);
        writer.add(|counters| &counters.bytes, bytes);
        writer.add(|counters| &counters.records, records);
        writer.add(|counters| &counters.weighed, 1);
        end.time(own, 1)
    }

    /// Call it before a send that is counted afterwards, and that cannot block while the queue is empty.
    /// If the message is to be timed, its wait may begin now.
    #[inline]
    pub fn before_send(&self) -> Option<EarlyMark> {
        let end = self.end.as_ref()?;
        let (timer, striped) = (end.cell.timer()?, end.striped());
        let mut sender = striped.stripe_of(this_thread())?.schedule();
        sender.count += 1;
        // Room that is set aside can make a send block although nothing is queued.
        (sender.count > sender.due.get() && striped.reserved() == 0)
            .then(|| timer.sending(&end.cell, sender))?
    }

    /// The send that followed [`before_send`](Self::before_send) has failed.
    pub fn cancel(&self, mark: EarlyMark) {
        if let Some(timer) = self.end.as_ref().and_then(|end| end.cell.timer()) {
            timer.cancel(mark);
        }
    }

    /// Room for so many messages has been set aside.
    #[inline]
    pub fn reserve(&self, messages: u64) {
        self.add(|counters| &counters.reserved, messages);
    }

    /// Room that was set aside is about to be used or given back.
    #[inline]
    pub fn release(&self, messages: u64) {
        self.add(|counters| &counters.released, messages);
    }

    /// A handle that does not keep `K` alive.
    pub fn downgrade(&self) -> WeakCounter<K> {
        WeakCounter(self.end.as_ref().map_or_else(Weak::new, Arc::downgrade))
    }

    /// The plain count of the stripe under the cursor. loom sees no read of an owner, which is not
    /// atomic, so a model reads this in its place.
    #[cfg(all(test, flowgauge_loom))]
    pub(crate) fn peek(&self) -> u64 {
        self.stripe().counters.plain.get()
    }

    #[inline(always)]
    fn stripe(&self) -> &Stripe {
        // Pairs with the store in `count_after_miss`, which may be another thread's.
        let cursor = self.cursor.load(Site::CursorLoad.order(Ordering::Acquire));
        // SAFETY: it points to a static, or to a stripe of the cell that `end` keeps alive, and a
        // cell frees its stripes only when it is dropped.
        unsafe { &*cursor }
    }

    #[inline(always)]
    fn add(&self, word: impl Fn(&Counters) -> &Word, amount: u64) {
        if let Some(own) = self.own(Side::Sender) {
            Writer::alone(own.counters).add(word, amount);
        } else if let Some(writer) = self.look_up() {
            writer.add(word, amount);
        }
    }

    /// Finds the calling thread's counters without the cursor.
    #[inline(never)]
    fn look_up(&self) -> Option<Writer<'_>> {
        let striped = self.end.as_ref()?.striped();
        Some(Writer::of(striped, striped.stripe_of(this_thread())))
    }
}

impl<K> Clone for Counter<K> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            cursor: AtomicPtr::new(ptr::from_ref(self.stripe()).cast_mut()),
            end: self.end.clone(),
        }
    }
}

/// From [`Counter::downgrade`].
#[derive(Debug)]
pub struct WeakCounter<K>(Weak<End<K>>);

impl<K> WeakCounter<K> {
    /// A handle, unless the last one has been dropped.
    pub fn upgrade(&self) -> Option<Counter<K>> {
        self.0.upgrade().map(Counter::on)
    }
}

impl<K> Clone for WeakCounter<K> {
    fn clone(&self) -> Self {
        Self(Weak::clone(&self.0))
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;
    use crate::{Clock, QueueTimer, Slab};

    #[test]
    fn plain_messages_are_timed_in_a_cell_whose_last_channel_weighed_its_own() {
        let cell = Arc::<Slab<ChannelCell>>::default().slot(None);
        cell.add_timer(|| QueueTimer::new(Clock::manual().0, 1024));
        cell.timer().unwrap().set_stride(&cell, 8);
        let [weighing, plain] = [(); 2].map(|()| Counter::new(cell.clone(), Side::Sender, ()));
        let timed: [u64; 2] = [
            (0..800).map(|_| weighing.count_weighed(2, 9)).sum(),
            (0..800).map(|_| plain.count(1)).sum(),
        ];
        assert_eq!(timed, [100; 2]);
    }
}
