//! Lets a thread turn off the fast path of all its [`Counter`](crate::Counter)s for a while.
//!
//! The fast path compares a stripe's owner with the calling thread's key. Changing the key therefore
//! sends each of the thread's counts down the slow path, at no cost to the fast one.

use std::cell::Cell;

use crate::striped::this_thread;

/// Keys that match no stripe. An owner is an address, or 0 in a stripe that no thread owns.
const UNSET: usize = usize::MAX;
const DISABLED: usize = usize::MAX - 1;

#[cfg(flowgauge_loom)]
loom::thread_local!(static KEY: Cell<usize> = Cell::new(UNSET));
#[cfg(not(flowgauge_loom))]
thread_local!(static KEY: Cell<usize> = const { Cell::new(UNSET) });

#[inline(always)]
pub(crate) fn key() -> usize {
    KEY.with(Cell::get)
}

/// Until [`enable`], [`Counter::local`](crate::Counter::local) gives `None` on this thread.
#[inline]
pub fn disable() {
    KEY.with(|key| key.set(DISABLED));
}

/// Undoes [`disable`].
#[inline]
pub fn enable() {
    KEY.with(|key| key.set(this_thread()));
}

/// Whether [`disable`] is in force on this thread.
#[inline(always)]
pub fn is_disabled() -> bool {
    key() == DISABLED
}
