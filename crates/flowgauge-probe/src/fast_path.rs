//! Lets a thread turn off the fast path of all its [`Counter`](crate::Counter)s for a while.
//!
//! The fast path compares a stripe's owner with the calling thread's key. Changing the key therefore
//! sends each of the thread's counts down the slow path, at no cost to the fast one. Sends and takes
//! have a key each.

use std::cell::Cell;

use crate::channel::Side;
use crate::channel::striped::this_thread;

/// A key that matches no stripe. An owner is an address, or 0 in a stripe that no thread owns.
const NO_KEY: usize = usize::MAX;

struct State {
    /// By [`Side`].
    keys: [Cell<usize>; 2],
    disabled: Cell<bool>,
    watches_takes: Cell<bool>,
}

impl State {
    const fn new() -> Self {
        Self {
            keys: [Cell::new(NO_KEY), Cell::new(NO_KEY)],
            disabled: Cell::new(false),
            watches_takes: Cell::new(false),
        }
    }
}

#[cfg(flowgauge_loom)]
loom::thread_local!(static STATE: State = State::new());
#[cfg(not(flowgauge_loom))]
thread_local!(static STATE: State = const { State::new() });

#[inline(always)]
pub(crate) fn key(side: Side) -> usize {
    STATE.with(|state| state.keys[side as usize].get())
}

/// Gives the thread the keys that it may have now. A new thread has none.
#[inline]
pub(crate) fn update_keys() {
    STATE.with(|state| {
        let key = |is_off: bool| if is_off { NO_KEY } else { this_thread() };
        let disabled = state.disabled.get();
        state.keys[Side::Sender as usize].set(key(disabled));
        state.keys[Side::Receiver as usize].set(key(disabled || state.watches_takes.get()));
    });
}

/// Until [`enable`], [`Counter::local`](crate::Counter::local) gives `None` on this thread.
#[inline]
pub fn disable() {
    STATE.with(|state| state.disabled.set(true));
    update_keys();
}

/// Undoes [`disable`].
#[inline]
pub fn enable() {
    STATE.with(|state| state.disabled.set(false));
    update_keys();
}

/// Whether [`disable`] is in force on this thread.
#[inline(always)]
pub fn is_disabled() -> bool {
    STATE.with(|state| state.disabled.get())
}

/// While `watch` is true, this thread's takes go down the slow path, and its sends keep the fast one.
#[inline]
pub fn watch_takes(watch: bool) {
    STATE.with(|state| state.watches_takes.set(watch));
    update_keys();
}

/// Whether [`watch_takes`] is in force on this thread.
#[inline(always)]
pub fn watches_takes() -> bool {
    STATE.with(|state| state.watches_takes.get())
}
