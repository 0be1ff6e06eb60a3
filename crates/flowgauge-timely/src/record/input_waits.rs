//! What a worker waits for between its steps: input, or the other workers.
//!
//! The log does not say which. A gap between steps counts as a wait for input if the next step calls a
//! source, or has messages that the program sent through an input handle.

use std::time::Duration;

#[derive(Default)]
pub(super) struct InputWaits {
    /// When the worker last left its dataflows. `None` while it is in one, and before the first.
    left_at: Option<Duration>,
    /// The time outside of its dataflows that has led up to the present step.
    before_step: Duration,
    has_input: bool,
}

impl InputWaits {
    #[inline]
    pub(super) fn leave(&mut self, at: Duration) {
        self.left_at = Some(at);
    }

    #[inline]
    pub(super) fn enter(&mut self, at: Duration) {
        if let Some(left_at) = self.left_at.take() {
            self.before_step += at.saturating_sub(left_at);
        }
    }

    /// A source has been called, or the program has sent something from outside its dataflows.
    #[inline]
    pub(super) fn note_input(&mut self) {
        self.has_input = true;
    }

    /// Ends a step. Returns for how long the worker had waited for its input, if it had any.
    #[inline]
    pub(super) fn end_step(&mut self) -> Option<Duration> {
        // A step in which nothing was called is a part of the gap.
        let gap = Some(std::mem::take(&mut self.before_step)).filter(|gap| !gap.is_zero())?;
        std::mem::take(&mut self.has_input).then_some(gap)
    }
}
