//! The sending end of a credit channel.

use std::sync::Arc;
use std::task::{Poll, Waker};

use super::queue::{Shared, cost};
use super::waiting::{self, Ticket};
use super::{SendError, TrySendError};
use crate::Size;

/// The sending end of a [credit channel](crate::credit). The channel closes with its last clone.
pub struct Sender<T>(pub(super) Arc<Shared<T>>);
opaque_debug!(Sender<T>);

impl<T> Sender<T> {
    /// Sends if there is credit now, and no other sender waits for it.
    pub fn try_send(&self, message: T, size: Size) -> Result<(), TrySendError<T>> {
        let result = self.push(message, size);
        if let Err(TrySendError::Full(_)) = result {
            self.0.room.refused();
        }
        result
    }

    fn push(&self, message: T, size: Size) -> Result<(), TrySendError<T>> {
        let result = self.0.change(|queue| queue.push(message, size, None));
        result.inspect(|()| self.0.room.passed())
    }

    /// Sends, and blocks until there is credit. It fails, and returns the message, if no receiver is
    /// left.
    pub fn send(&self, message: T, size: Size) -> Result<(), SendError<T>> {
        let message = match self.push(message, size) {
            Ok(()) => return Ok(()),
            Err(TrySendError::Disconnected(message)) => return Err(SendError(message)),
            Err(TrySendError::Full(message)) => message,
        };
        let mut sending = Sending::new(self, message, size);
        waiting::block(&self.0.room, None, |waker| sending.poll(waker)).unwrap_or(Ok(()))
    }

    /// [`send`](Self::send) for a task. If the future is dropped early, nothing has been sent.
    pub async fn send_async(&self, message: T, size: Size) -> Result<(), SendError<T>> {
        let mut sending = Sending::new(self, message, size);
        waiting::pend(&self.0.room, |waker| sending.poll(waker)).await
    }
}

/// A send that stays in the wait list until it is done or dropped.
struct Sending<'a, T> {
    shared: &'a Shared<T>,
    message: Option<T>,
    size: Size,
    ticket: Option<Ticket>,
}

impl<'a, T> Sending<'a, T> {
    fn new(sender: &'a Sender<T>, message: T, size: Size) -> Self {
        Self {
            shared: &sender.0,
            message: Some(message),
            size,
            ticket: None,
        }
    }

    fn poll(&mut self, waker: &Waker) -> Poll<Result<(), SendError<T>>> {
        let Some(message) = self.message.take() else {
            return Poll::Ready(Ok(()));
        };
        let (poll, _old_waker) = self.shared.change(|queue| {
            let result = match queue.push(message, self.size, self.ticket) {
                Ok(()) => Ok(()),
                Err(TrySendError::Disconnected(message)) => Err(SendError(message)),
                Err(TrySendError::Full(message)) => {
                    self.message = Some(message);
                    return (
                        Poll::Pending,
                        queue
                            .sending
                            .wait_list
                            .wait(&mut self.ticket, waker, cost(self.size)),
                    );
                }
            };
            (
                Poll::Ready(result),
                queue.sending.wait_list.leave(&mut self.ticket),
            )
        });
        if let Poll::Ready(Ok(())) = poll {
            self.shared.room.passed();
        }
        poll
    }
}

impl<T> Drop for Sending<'_, T> {
    fn drop(&mut self) {
        if self.ticket.is_some() {
            self.shared
                .change(|queue| queue.sending.wait_list.leave(&mut self.ticket));
        }
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        self.0.change(|queue| queue.sending.add_handle());
        Self(Arc::clone(&self.0))
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.0.change(|queue| queue.sending.remove_handle());
    }
}
