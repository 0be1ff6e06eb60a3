//! The state of a credit channel, and its rules.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::task::Waker;

use super::waiting::{Ticket, WaitList};
use super::{TryRecvError, TrySendError};
use crate::switch::lock;
use crate::wait::Waitable;
use crate::{ReceiveProbe, SendProbe, Size};

pub(super) struct Shared<T> {
    pub(super) queue: Mutex<Queue<T>>,
    pub(super) room: Waitable,
    pub(super) input: Waitable,
}

impl<T> Shared<T> {
    /// Changes the queue, and then wakes whoever can go on, outside of the lock.
    pub(super) fn change<R>(&self, change: impl FnOnce(&mut Queue<T>) -> R) -> R {
        let mut queue = lock(&self.queue);
        let result = change(&mut queue);
        let wakers = queue.next_to_wake();
        drop(queue);
        wakers.into_iter().flatten().for_each(Waker::wake);
        result
    }
}

/// One side's handles, and those of them that wait.
pub(super) struct End<P> {
    handles: usize,
    /// `None` once the last handle is gone.
    probe: Option<P>,
    pub(super) wait_list: WaitList,
}

impl<P> End<P> {
    fn new(probe: P) -> Self {
        Self {
            handles: 1,
            probe: Some(probe),
            wait_list: WaitList::default(),
        }
    }

    pub(super) fn add_handle(&mut self) {
        self.handles += 1;
    }

    pub(super) fn remove_handle(&mut self) {
        self.handles -= 1;
        if self.handles == 0 {
            self.probe = None;
        }
    }
}

pub(super) struct Queue<T> {
    messages: VecDeque<(T, Size)>,
    budget: u64,
    used: u64,
    pub(super) sending: End<SendProbe>,
    pub(super) receiving: End<ReceiveProbe>,
}

pub(super) fn cost(size: Size) -> u64 {
    size.bytes.max(1)
}

impl<T> Queue<T> {
    pub(super) fn new(budget: u64, sending: SendProbe, receiving: ReceiveProbe) -> Self {
        Self {
            messages: VecDeque::new(),
            budget,
            used: 0,
            sending: End::new(sending),
            receiving: End::new(receiving),
        }
    }

    fn fits(&self, cost: u64) -> bool {
        self.messages.is_empty() || cost <= self.budget.saturating_sub(self.used)
    }

    /// Sends, unless another sender is ahead of `ticket` in the wait list.
    pub(super) fn push(
        &mut self,
        message: T,
        size: Size,
        ticket: Option<Ticket>,
    ) -> Result<(), TrySendError<T>> {
        if self.receiving.handles == 0 {
            return Err(TrySendError::Disconnected(message));
        }
        if !self.sending.wait_list.is_turn_of(ticket) || !self.fits(cost(size)) {
            return Err(TrySendError::Full(message));
        }
        self.used += cost(size);
        self.messages.push_back((message, size));
        if let Some(probe) = &mut self.sending.probe {
            probe.sent(size);
        }
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Result<T, TryRecvError> {
        let Some((message, size)) = self.messages.pop_front() else {
            return Err(if self.sending.handles == 0 {
                TryRecvError::Disconnected
            } else {
                TryRecvError::Empty
            });
        };
        self.used -= cost(size);
        if let Some(probe) = &mut self.receiving.probe {
            probe.taken(size);
        }
        Ok(message)
    }

    /// The messages that nobody can take any more, for the caller to drop outside of the lock.
    pub(super) fn abandoned(&mut self) -> VecDeque<(T, Size)> {
        if self.receiving.handles > 0 {
            return VecDeque::new();
        }
        self.used = 0;
        std::mem::take(&mut self.messages)
    }

    /// The first of each wait list, if it can go on. When it leaves the wait list, that wakes the next.
    fn next_to_wake(&mut self) -> [Option<Waker>; 2] {
        let has_room = self
            .sending
            .wait_list
            .first_cost()
            .is_some_and(|cost| self.fits(cost));
        let has_input = !self.messages.is_empty() || self.sending.handles == 0;
        [
            has_room
                .then(|| self.sending.wait_list.take_first_waker())
                .flatten(),
            has_input
                .then(|| self.receiving.wait_list.take_first_waker())
                .flatten(),
        ]
    }
}
