//! The sending end of an unbounded channel.

use tokio::sync::mpsc as real;

use super::error::SendError;
use crate::meter::Meter;

/// The sending end of an unbounded channel. See [`tokio::sync::mpsc::UnboundedSender`].
pub struct UnboundedSender<T> {
    pub(super) meter: Meter<T>,
    pub(super) inner: real::UnboundedSender<T>,
}
sender_and_weak!(UnboundedSender, WeakUnboundedSender);

impl<T> UnboundedSender<T> {
    /// Sends a message. It never waits.
    #[inline]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        self.meter.send(message, |message| self.inner.send(message))
    }
}
