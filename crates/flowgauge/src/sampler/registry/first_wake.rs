//! How the first wait of an operator's first task ended. It tells the way in which data flows.

use std::sync::atomic::{AtomicU64, Ordering};

/// A worker's wake of a task that had waited from its first poll on, with no work done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FirstWake {
    /// The position of the waking worker's operator.
    pub(crate) waker: u32,
    /// Whether that worker had done work before.
    pub(crate) waker_had_worked: bool,
    /// Whether the task went on to do work.
    pub(crate) led_to_work: bool,
}

const IS_SET: u64 = 1 << 32;
const WAKER_HAD_WORKED: u64 = 1 << 33;
const LED_TO_WORK: u64 = 1 << 34;

/// A [`FirstWake`] or none, in one word, so that it needs no ordering.
#[derive(Default)]
pub(crate) struct FirstWakeCell(AtomicU64);

impl FirstWakeCell {
    /// Only the first call counts.
    pub(crate) fn set(&self, wake: FirstWake) {
        let word =
            u64::from(wake.waker) | IS_SET | (WAKER_HAD_WORKED * u64::from(wake.waker_had_worked));
        let _ = (self.0).compare_exchange(0, word, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// A task that was woken by `waker` has gone on to work.
    pub(crate) fn set_worked(&self, waker: u32) {
        if self.get().is_some_and(|wake| wake.waker == waker) {
            self.0.fetch_or(LED_TO_WORK, Ordering::Relaxed);
        }
    }

    pub(crate) fn get(&self) -> Option<FirstWake> {
        Self::unpack(self.0.load(Ordering::Relaxed))
    }

    pub(crate) fn take(&self) -> Option<FirstWake> {
        Self::unpack(self.0.swap(0, Ordering::Relaxed))
    }

    fn unpack(word: u64) -> Option<FirstWake> {
        (word != 0).then_some(FirstWake {
            waker: word as u32,
            waker_had_worked: word & WAKER_HAD_WORKED != 0,
            led_to_work: word & LED_TO_WORK != 0,
        })
    }
}
