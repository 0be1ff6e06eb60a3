//! The processor time and the peak heap of a piece of work, on all threads.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cpu_time::ProcessTime;
use flowgauge_benches::{CountingAllocator, heap_bytes};

static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Counts the heap, and keeps its highest.
pub(crate) struct PeakAllocator;

fn noting_peak(block: *mut u8) -> *mut u8 {
    PEAK.fetch_max(heap_bytes(), Relaxed);
    block
}

#[allow(unsafe_code)]
// SAFETY: every call goes to one other allocator, with the caller's own arguments.
unsafe impl GlobalAlloc for PeakAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the ones that it needs.
        noting_peak(unsafe { CountingAllocator.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { CountingAllocator.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        noting_peak(unsafe { CountingAllocator.realloc(block, layout, size) })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    /// The most by which the heap was above its size at the start.
    pub(crate) peak_bytes: f64,
}

impl Cost {
    pub(crate) const MOST: Self = Self {
        seconds: f64::INFINITY,
        peak_bytes: f64::INFINITY,
    };

    /// Dropping the result is part of the work.
    pub(crate) fn of<T>(work: impl FnOnce() -> T) -> Self {
        let (before, began) = (heap_bytes(), ProcessTime::now());
        PEAK.store(before, Relaxed);
        drop(std::hint::black_box(work()));
        Self {
            seconds: began.elapsed().as_secs_f64(),
            peak_bytes: PEAK.load(Relaxed).saturating_sub(before) as f64,
        }
    }

    pub(crate) fn least(self, other: Self) -> Self {
        Self {
            seconds: self.seconds.min(other.seconds),
            peak_bytes: self.peak_bytes.min(other.peak_bytes),
        }
    }
}
