//! The state of a run or an operator, which any thread may set.

use std::sync::atomic::{AtomicI32, Ordering};

use flowgauge_proto::State;

pub(crate) fn is_end(state: State) -> bool {
    matches!(state, State::Completed | State::Failed | State::Killed)
}

#[derive(Default)]
pub(crate) struct SharedState(AtomicI32);

impl SharedState {
    pub(crate) fn get(&self) -> State {
        // Pairs with the stores below: who sees an end sees the counts that came before it.
        State::try_from(self.0.load(Ordering::Acquire)).unwrap_or_default()
    }

    pub(crate) fn has_ended(&self) -> bool {
        is_end(self.get())
    }

    /// Returns whether the state was set. An end is never overwritten, not even by another.
    pub(crate) fn set_unless_ended(&self, state: State) -> bool {
        let unless_ended = |old| (!State::try_from(old).is_ok_and(is_end)).then_some(state.into());
        self.0
            .fetch_update(Ordering::Release, Ordering::Relaxed, unless_ended)
            .is_ok()
    }

    /// Forgets an end.
    pub(crate) fn revive(&self) {
        if self.has_ended() {
            self.0.store(State::Unspecified.into(), Ordering::Release);
        }
    }
}
