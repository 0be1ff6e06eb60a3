//! The sending end of a bounded channel.
//!
//! The methods return `impl Future`, so that while off they return the real future itself.

#![allow(clippy::manual_async_fn)]

use std::time::Duration;

use tokio::sync::mpsc as real;

use super::error::{SendError, SendTimeoutError, TrySendError};
#[cfg(feature = "enabled")]
use super::waiting::{ForRoom, at_once};
use super::{OwnedPermit, Permit, PermitIterator};
use crate::meter::Meter;

/// The sending end of a bounded channel. See [`tokio::sync::mpsc::Sender`].
///
/// While it waits for room, its task is blocked on this channel.
pub struct Sender<T> {
    pub(super) meter: Meter<T>,
    pub(super) inner: real::Sender<T>,
}
sender_and_weak!(Sender, WeakSender);

/// Awaits `$future`, which needs room for `$messages` in the channel of `$inner`.
macro_rules! with_room {
    ($meter:expr, $inner:expr, $messages:expr, $future:expr) => {
        on!({ ForRoom::new(&$meter, $inner.capacity() >= $messages, $future).await } else { $future.await })
    };
}

/// Gets the real permit for one message from `$sender`.
macro_rules! real_permit {
    ($sender:ident) => {
        on!({
            match at_once(|| $sender.inner.try_reserve()).await {
                Some(permit) => Ok(permit),
                None => with_room!($sender.meter, $sender.inner, 1, $sender.inner.reserve()),
            }
        } else {
            $sender.inner.reserve().await
        })
    };
}

fn is_full<T>(error: &TrySendError<T>) -> bool {
    matches!(error, TrySendError::Full(_))
}

impl<T> Sender<T> {
    /// Sends a message, once there is room. If the future is dropped early, nothing has been sent.
    #[inline]
    pub fn send(&self, message: T) -> impl Future<Output = Result<(), SendError<T>>> {
        on!({
            async move {
                let Ok(permit) = real_permit!(self) else {
                    return Err(SendError(message));
                };
                permit.send(self.meter.pass_sent(message));
                Ok(())
            }
        } else {
            self.inner.send(message)
        })
    }

    /// Sends a message if there is room.
    #[inline]
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        let result = self
            .meter
            .send(message, |message| self.inner.try_send(message));
        self.meter.check_refused(result, is_full)
    }

    /// [`send`](Self::send), for at most `timeout`.
    pub fn send_timeout(
        &self,
        message: T,
        timeout: Duration,
    ) -> impl Future<Output = Result<(), SendTimeoutError<T>>> {
        on!({
            async move {
                let weight = self.meter.weigh(&message);
                let result = with_room!(self.meter, self.inner, 1, self.inner.send_timeout(message, timeout));
                self.meter.check_refused(result, |error| matches!(error, SendTimeoutError::Timeout(_)))?;
                self.meter.count(weight);
                Ok(())
            }
        } else {
            self.inner.send_timeout(message, timeout)
        })
    }

    /// [`send`](Self::send) for a thread.
    ///
    /// # Panics
    ///
    /// In an asynchronous context, as tokio does.
    #[track_caller]
    pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
        on!({
            if tokio::runtime::Handle::try_current().is_ok() {
                // The try below would hide tokio's panic, which any of its blocking calls raises.
                drop(tokio::sync::Mutex::new(()).blocking_lock());
            }
            // A try cannot jump the line: room goes to those that wait before anyone else sees it.
            self.meter.send(message, |message| match self.inner.try_send(message) {
                Ok(()) => Ok(()),
                Err(TrySendError::Full(message)) => self.meter.blocking(|| self.inner.blocking_send(message)),
                Err(TrySendError::Closed(message)) => Err(SendError(message)),
            })
        } else {
            self.inner.blocking_send(message)
        })
    }

    /// Waits for room, and sets it aside. Until the permit is used or dropped, it shows as in flight.
    #[inline]
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        let permit = real_permit!(self)?;
        Ok(Permit::new(&self.meter, permit))
    }

    /// [`reserve`](Self::reserve), for so many messages at once.
    #[inline]
    pub async fn reserve_many(
        &self,
        messages: usize,
    ) -> Result<PermitIterator<'_, T>, SendError<()>> {
        let permits = with_room!(
            self.meter,
            self.inner,
            messages,
            self.inner.reserve_many(messages)
        )?;
        Ok(PermitIterator::new(&self.meter, permits))
    }

    /// [`reserve`](Self::reserve), with a permit that owns the sender.
    #[inline]
    pub async fn reserve_owned(self) -> Result<OwnedPermit<T>, SendError<()>> {
        let Self { meter, inner } = self;
        let permit = with_room!(meter, inner, 1, inner.reserve_owned())?;
        Ok(OwnedPermit::new(meter, permit))
    }

    /// Sets room aside if there is some.
    #[inline]
    pub fn try_reserve(&self) -> Result<Permit<'_, T>, TrySendError<()>> {
        let permit = self
            .meter
            .check_refused(self.inner.try_reserve(), is_full)?;
        Ok(Permit::new(&self.meter, permit))
    }

    /// [`try_reserve`](Self::try_reserve), for so many messages at once.
    #[inline]
    pub fn try_reserve_many(
        &self,
        messages: usize,
    ) -> Result<PermitIterator<'_, T>, TrySendError<()>> {
        let permits = self
            .meter
            .check_refused(self.inner.try_reserve_many(messages), is_full)?;
        Ok(PermitIterator::new(&self.meter, permits))
    }

    /// [`try_reserve`](Self::try_reserve), with a permit that owns the sender.
    #[inline]
    pub fn try_reserve_owned(self) -> Result<OwnedPermit<T>, TrySendError<Self>> {
        let Self { meter, inner } = self;
        match meter.check_refused(inner.try_reserve_owned(), is_full) {
            Ok(permit) => Ok(OwnedPermit::new(meter, permit)),
            Err(TrySendError::Full(inner)) => Err(TrySendError::Full(Self { meter, inner })),
            Err(TrySendError::Closed(inner)) => Err(TrySendError::Closed(Self { meter, inner })),
        }
    }

    /// For how many messages there is room now.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.inner.capacity()
    }

    /// How many messages fit.
    #[inline]
    pub fn max_capacity(&self) -> usize {
        self.inner.max_capacity()
    }
}
