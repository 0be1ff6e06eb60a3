//! Counts for a channel end that any number of threads use, usually with no shared write.
//!
//! Each thread that uses the end gets a stripe of counters that it alone writes, and the reader adds
//! the stripes up. Stripes belong to the cell, so they outlive handles, threads and channels.
//!
//! A thread's first count allocates its stripe, and links it in with a compare-and-swap. A thread
//! that finds its list of stripes full adds to one common stripe instead, with atomic additions.

#![allow(unsafe_code)]

use std::ptr;

use super::queue_timer::Schedule;
use crate::counts::Counts;
use crate::sync::{AtomicPtr, Ordering, Site, Word};

/// Stripes hang in this many lists, so that a thread finds its own in a step or two.
const LISTS: usize = if cfg!(flowgauge_loom) { 1 } else { 8 };
/// The length of a full list. Further threads write the common stripe, with atomic additions.
const LIST_LENGTH: usize = if cfg!(flowgauge_loom) { 1 } else { 8 };

/// Tells the calling thread from all other live ones. It is never 0.
///
/// A new thread can get the number of one that has ended, and with it that thread's stripes. The
/// system has then handed memory from the one to the other, which orders their writes.
#[inline(always)]
pub(crate) fn this_thread() -> usize {
    #[cfg(flowgauge_loom)]
    loom::thread_local!(static MARK: u8 = 0);
    #[cfg(not(flowgauge_loom))]
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| ptr::from_ref(mark).addr())
}

/// On a cache line apart from the stripe's owner, which other threads read.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Counters {
    /// Messages that were not weighed. Each is one record.
    pub(crate) plain: Word,
    pub(crate) weighed: Word,
    pub(crate) records: Word,
    pub(crate) bytes: Word,
    /// Room that was set aside for later messages.
    pub(crate) reserved: Word,
    /// Room that was set aside, and has since been used or given back.
    pub(crate) released: Word,
    /// How often the owner found that a handle pointed to another thread's stripe.
    pub(crate) misses: Word,
    /// See [`Schedule`].
    pub(crate) due: Word,
}

#[derive(Debug, Default)]
#[repr(C, align(128))]
pub(crate) struct Stripe {
    /// The one thread that writes it, or 0 in the common stripe.
    pub(crate) owner: usize,
    /// The stripe that was at the head of the list before. It never changes once this one is in it.
    next: AtomicPtr<Stripe>,
    /// See [`Schedule`]. It is seldom written, and the counters' cache line is full.
    block: Word,
    pub(crate) counters: Counters,
}

impl Counters {
    /// Whether the owner has timing to do for one of its next `messages`, provided that it has weighed none.
    #[inline(always)]
    pub(crate) fn is_due(&self, messages: u64) -> bool {
        self.plain.own() + messages.saturating_sub(1) >= self.due.get()
    }
}

impl Stripe {
    #[inline]
    pub(crate) fn schedule(&self) -> Schedule<'_> {
        Schedule {
            count: self.counters.plain.get() + self.counters.weighed.get(),
            due: &self.counters.due,
            block: &self.block,
        }
    }

    /// A stripe that belongs to no thread and to no channel end.
    #[cfg(not(flowgauge_loom))]
    pub(crate) const fn unowned() -> Self {
        // SAFETY: it holds only integers and pointers, atomic or not, of which zeros are a value.
        unsafe { std::mem::zeroed() }
    }
}

/// The counts of one end.
#[derive(Debug, Default)]
pub(crate) struct StripedCounts {
    pub(crate) common: Stripe,
    lists: [AtomicPtr<Stripe>; LISTS],
    /// Reservations that earlier channels in this cell leaked.
    leaked: Word,
}

impl StripedCounts {
    /// The stripe of `thread`, which is added if need be. `None` if its list is full.
    #[inline]
    pub(crate) fn stripe_of(&self, thread: usize) -> Option<&Stripe> {
        // Threads' numbers differ by multiples of the stack size, so the low bits must be mixed.
        let hash = (thread as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61;
        let list = &self.lists[hash as usize * LISTS / 8];
        loop {
            let (head, mut length) = (Self::head(list), 0);
            for stripe in self.stripes_from(head) {
                if stripe.owner == thread {
                    return Some(stripe);
                }
                length += 1;
            }
            if length == LIST_LENGTH {
                return None;
            }
            Self::push(list, head, thread);
        }
    }

    /// Fails only if another thread has added a stripe, so the caller's loop is bounded.
    #[cold]
    fn push(list: &AtomicPtr<Stripe>, head: *mut Stripe, owner: usize) {
        let stripe = Box::into_raw(Box::new(Stripe {
            owner,
            next: AtomicPtr::new(head),
            block: Word::default(),
            counters: Counters::default(),
        }));
        // Pairs with the load in `head`: who finds the stripe finds it initialized.
        let publish = Site::StripeStore.order(Ordering::Release);
        let pushed = list.compare_exchange(head, stripe, publish, Ordering::Relaxed);
        if pushed.is_err() {
            // SAFETY: it came from a box just above, and no other thread has seen it.
            drop(unsafe { Box::from_raw(stripe) });
        }
    }

    #[inline]
    fn head(list: &AtomicPtr<Stripe>) -> *mut Stripe {
        list.load(Site::StripeLoad.order(Ordering::Acquire))
    }

    /// `head` is what [`head`](Self::head) gave for one of this end's lists.
    #[inline]
    fn stripes_from(&self, head: *mut Stripe) -> impl Iterator<Item = &Stripe> {
        // SAFETY: a list holds null or stripes that live until the `StripedCounts` is dropped. Only
        // compare-and-swap writes a head, so acquiring one acquires all the stripes behind it.
        let follow = |stripe: *mut Stripe| unsafe { stripe.as_ref() };
        std::iter::successors(follow(head), move |stripe| {
            follow(stripe.next.load(Ordering::Relaxed))
        })
    }

    pub(crate) fn stripes(&self) -> impl Iterator<Item = &Stripe> {
        let lists = self.lists.iter();
        lists
            .flat_map(|list| self.stripes_from(Self::head(list)))
            .chain([&self.common])
    }

    fn counters(&self) -> impl Iterator<Item = &Counters> {
        self.stripes().map(|stripe| &stripe.counters)
    }

    /// `counts`, plus what has passed this end.
    pub(crate) fn add_to(&self, counts: Counts) -> Counts {
        self.counters().fold(counts, |sum, counters| {
            // Pairs with the stores in `Counter`: who sees a message sees its records and bytes.
            let plain = counters.plain.acquire(Site::CountLoad);
            let weighed = counters.weighed.acquire(Site::CountLoad);
            Counts {
                messages: sum.messages.wrapping_add(plain).wrapping_add(weighed),
                records: (sum.records.wrapping_add(plain)).wrapping_add(counters.records.get()),
                bytes: sum.bytes.wrapping_add(counters.bytes.get()),
            }
        })
    }

    /// The room that is set aside. Reservations are read before releases, so it is at most what was
    /// really set aside at some moment of the reading.
    pub(crate) fn reserved(&self) -> u64 {
        let sum = |word: fn(&Counters) -> &Word| -> u64 {
            let words = self.counters().map(word);
            words.map(|word| word.acquire(Site::CountLoad)).sum()
        };
        match sum(|counters| &counters.reserved) {
            0 => 0,
            reserved => reserved
                .saturating_sub(sum(|counters| &counters.released))
                .saturating_sub(self.leaked.get()),
        }
    }

    /// Writes off what is still set aside. Call it while the end has no handle.
    pub(crate) fn forget_reservations(&self) {
        self.leaked.add(self.reserved());
    }
}

impl Drop for StripedCounts {
    fn drop(&mut self) {
        // A model that has failed on purpose can no longer load its atomics.
        if cfg!(flowgauge_loom) && std::thread::panicking() {
            return;
        }
        for list in &self.lists {
            let mut next = list.load(Ordering::Relaxed);
            while !next.is_null() {
                // SAFETY: each stripe came from a box and is in one list, once. Nothing borrows the
                // `StripedCounts` any more.
                let stripe = unsafe { Box::from_raw(next) };
                next = stripe.next.load(Ordering::Relaxed);
            }
        }
    }
}
