//! The atomics that cells are made of: std's, or loom's under `--cfg flowgauge_loom`.
//!
//! Every ordering that matters is named by a [`Site`], so that a model can weaken it alone and show
//! that the model then fails.

#[cfg(flowgauge_loom)]
use loom::sync::atomic;
#[cfg(not(flowgauge_loom))]
use std::sync::atomic;

#[cfg(flowgauge_loom)]
pub(crate) use loom::sync::Mutex;
#[cfg(not(flowgauge_loom))]
pub(crate) use std::sync::Mutex;

pub(crate) use atomic::{AtomicPtr, AtomicU64, Ordering};

/// A place where an ordering stronger than `Relaxed` is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    WriteBegin,
    WriteEnd,
    ReadBegin,
    ReadEnd,
    CountStore,
    CountLoad,
    CloseStore,
    CloseLoad,
    StripeStore,
    StripeLoad,
    CursorStore,
    CursorLoad,
    ReadyStore,
    ReadyLoad,
    MarkStore,
    MarkLoad,
    MarkFence,
    RestFence,
    TakeFence,
}

#[cfg(flowgauge_loom)]
thread_local! {
    /// The sites that are weakened to `Relaxed`. All threads of a model share one real thread.
    pub(crate) static WEAKENED: std::cell::Cell<&'static [Site]> = const { std::cell::Cell::new(&[]) };
}

impl Site {
    #[inline(always)]
    fn is_weakened(self) -> bool {
        #[cfg(flowgauge_loom)]
        return WEAKENED.get().contains(&self);
        #[cfg(not(flowgauge_loom))]
        false
    }

    #[inline(always)]
    pub(crate) fn order(self, ordering: Ordering) -> Ordering {
        if self.is_weakened() {
            Ordering::Relaxed
        } else {
            ordering
        }
    }

    #[inline(always)]
    pub(crate) fn fence(self, ordering: Ordering) {
        if !self.is_weakened() {
            atomic::fence(ordering);
        }
    }
}

/// One word of a cell. `get` and `set` promise no order: a seqlock or a [`Site`] supplies it.
#[derive(Debug, Default)]
pub(crate) struct Word(
    pub(crate) AtomicU64,
    #[cfg(flowgauge_loom)] std::sync::atomic::AtomicU64,
);

impl Word {
    /// Sets one of its 64 bits. It writes only if the bit is clear. Any thread may call it.
    #[inline]
    pub(crate) fn set_bit(&self, bit: u32, order: Ordering) {
        if self.get() & 1 << bit == 0 {
            self.0.fetch_or(1 << bit, order);
        }
    }

    /// Clears its bits, and passes the number of each that was set to `visit`, the lowest first.
    #[inline]
    pub(crate) fn drain_bits(&self, order: Ordering, mut visit: impl FnMut(u32)) {
        if self.get() == 0 {
            return;
        }
        let mut bits = self.0.swap(0, order);
        while bits != 0 {
            visit(bits.trailing_zeros());
            bits &= bits - 1;
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub(crate) fn set(&self, value: u64) {
        // A store of the value that is there already changes nothing that a reader can see, and
        // doubles what a model has to explore. The writer's own copy tells, without a loom load.
        #[cfg(flowgauge_loom)]
        if self.1.swap(value, Ordering::Relaxed) == value {
            return;
        }
        self.0.store(value, Ordering::Relaxed);
    }

    /// What the word's one writer last stored. Under loom it is no load, since a writer's loads of its
    /// own atomic hide interleavings from the model.
    #[inline(always)]
    pub(crate) fn own(&self) -> u64 {
        #[cfg(flowgauge_loom)]
        return self.1.load(Ordering::Relaxed);
        #[cfg(not(flowgauge_loom))]
        self.get()
    }

    /// Adds without a read-modify-write, which is exact for the word's one writer.
    #[inline(always)]
    pub(crate) fn add(&self, amount: u64) {
        self.set(self.own().wrapping_add(amount));
    }

    #[inline(always)]
    pub(crate) fn release(&self, site: Site, value: u64) {
        #[cfg(flowgauge_loom)]
        self.1.store(value, Ordering::Relaxed);
        self.0.store(value, site.order(Ordering::Release));
    }

    #[inline(always)]
    pub(crate) fn acquire(&self, site: Site) -> u64 {
        self.0.load(site.order(Ordering::Acquire))
    }
}
