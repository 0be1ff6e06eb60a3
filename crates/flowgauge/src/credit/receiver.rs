//! The receiving end of a credit channel.

use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::queue::Shared;
use super::waiting::{self, Ticket};
use super::{RecvError, RecvTimeoutError, TryRecvError};

/// The receiving end of a [credit channel](crate::credit). Each message goes to one of its clones,
/// and what is queued when the last is dropped is discarded.
///
/// As an iterator it blocks for each message, and ends when the channel is empty and closed.
pub struct Receiver<T>(pub(super) Arc<Shared<T>>);
opaque_debug!(Receiver<T>);

impl<T> Receiver<T> {
    /// Takes a message if there is one now.
    pub fn try_recv(&self) -> Result<T, TryRecvError> {
        self.0
            .change(|queue| queue.pop())
            .inspect(|_| self.0.input.passed())
    }

    /// Takes a message, and blocks until there is one. It fails if the channel is empty and no sender
    /// is left.
    pub fn recv(&self) -> Result<T, RecvError> {
        self.recv_until(None).map_err(|_| RecvError)
    }

    /// [`recv`](Self::recv), for at most `timeout`.
    pub fn recv_timeout(&self, timeout: Duration) -> Result<T, RecvTimeoutError> {
        self.recv_until(Instant::now().checked_add(timeout))
    }

    /// [`recv`](Self::recv) for a task. If the future is dropped early, nothing has been taken.
    pub async fn recv_async(&self) -> Result<T, RecvError> {
        let mut receiving = Receiving {
            shared: &self.0,
            ticket: None,
        };
        waiting::pend(&self.0.input, |waker| receiving.poll(waker)).await
    }

    fn recv_until(&self, deadline: Option<Instant>) -> Result<T, RecvTimeoutError> {
        match self.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) => {}
        }
        let mut receiving = Receiving {
            shared: &self.0,
            ticket: None,
        };
        let result = waiting::block(&self.0.input, deadline, |waker| receiving.poll(waker));
        Ok(result.ok_or(RecvTimeoutError::Timeout)??)
    }
}

/// A receive that stays in the wait list until it is done or dropped.
struct Receiving<'a, T> {
    shared: &'a Shared<T>,
    ticket: Option<Ticket>,
}

impl<T> Receiving<'_, T> {
    fn poll(&mut self, waker: &Waker) -> Poll<Result<T, RecvError>> {
        let (poll, _old_waker) = self.shared.change(|queue| match queue.pop() {
            Err(TryRecvError::Empty) => (
                Poll::Pending,
                queue.receiving.wait_list.wait(&mut self.ticket, waker, 0),
            ),
            result => (
                Poll::Ready(result.map_err(|_| RecvError)),
                queue.receiving.wait_list.leave(&mut self.ticket),
            ),
        });
        if let Poll::Ready(Ok(_)) = poll {
            self.shared.input.passed();
        }
        poll
    }
}

impl<T> Drop for Receiving<'_, T> {
    fn drop(&mut self) {
        if self.ticket.is_some() {
            self.shared
                .change(|queue| queue.receiving.wait_list.leave(&mut self.ticket));
        }
    }
}

impl<T> Iterator for Receiver<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.recv().ok()
    }
}

impl<T> Clone for Receiver<T> {
    fn clone(&self) -> Self {
        self.0.change(|queue| queue.receiving.add_handle());
        Self(Arc::clone(&self.0))
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        self.0.change(|queue| {
            queue.receiving.remove_handle();
            queue.abandoned()
        });
    }
}
