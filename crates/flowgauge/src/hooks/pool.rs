//! Tells the sampler which threads poll an operator's tasks.

use std::cell::Cell;

use flowgauge_probe::ThreadSlot;

use crate::sampler::POLL_THREADS;

/// Frees the thread's slot as the thread ends.
struct Claim(ThreadSlot);

impl Drop for Claim {
    fn drop(&mut self) {
        POLL_THREADS.release(self.0);
    }
}

thread_local! {
    static CLAIM: Claim = Claim(POLL_THREADS.claim(runtime_threads()));
    /// A copy of `CLAIM`. It has no destructor, so reading it costs one load.
    static SLOT: Cell<Option<ThreadSlot>> = const { Cell::new(None) };
}

/// The calling thread's slot, if it has polled a task.
#[inline(always)]
pub(super) fn slot() -> Option<ThreadSlot> {
    SLOT.get()
}

pub(super) fn has_polled() -> bool {
    slot().is_some()
}

/// The calling thread's slot, which is claimed if need be. `None` if the thread is ending and has none.
#[inline(always)]
pub(super) fn claim_slot() -> Option<ThreadSlot> {
    slot().or_else(claim_first)
}

#[cold]
fn claim_first() -> Option<ThreadSlot> {
    SLOT.set(CLAIM.try_with(|claim| claim.0).ok());
    slot()
}

/// The number of threads of the tokio runtime that the calling thread works for, or 0.
///
/// A future in `block_on` sees a runtime too, and has no task id. A `LocalSet`'s tasks have ids, and
/// nearly always run on the main thread or on an unnamed one. A runtime names its threads.
#[cfg(feature = "tokio")]
fn runtime_threads() -> u16 {
    let is_in_task = tokio::task::try_id().is_some();
    match tokio::runtime::Handle::try_current() {
        Ok(runtime)
            if is_in_task && !matches!(std::thread::current().name(), None | Some("main")) =>
        {
            runtime
                .metrics()
                .num_workers()
                .try_into()
                .unwrap_or(u16::MAX)
        }
        _ => 0,
    }
}

#[cfg(not(feature = "tokio"))]
fn runtime_threads() -> u16 {
    0
}
