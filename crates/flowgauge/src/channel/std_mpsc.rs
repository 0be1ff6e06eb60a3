//! [`std::sync::mpsc`], reporting its counts and waits. It needs the `std-mpsc` feature.
//!
//! ```
//! # let run = flowgauge::Run::builder("doc").record(false).start()?;
//! let (read, count) = (run.operator("read"), run.operator("count"));
//! let (sender, receiver) = run.link(&read, &count).std_mpsc(1024);
//! sender.send("a line")?;
//! drop(sender);
//! assert_eq!(receiver.iter().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::sync::mpsc as real;
pub use std::sync::mpsc::{RecvError, RecvTimeoutError, SendError, TryRecvError, TrySendError};
use std::time::Duration;

use super::{Meter, Weighed};
use crate::Link;

impl Link {
    /// Opens a [`sync_channel`](real::sync_channel) on this link.
    pub fn std_mpsc<T>(&self, capacity: usize) -> (SyncSender<T>, Receiver<T>) {
        self.unweighed().std_mpsc(capacity)
    }

    /// Opens an unbounded [`channel`](real::channel) on this link.
    pub fn std_mpsc_unbounded<T>(&self) -> (Sender<T>, Receiver<T>) {
        self.unweighed().std_mpsc_unbounded()
    }
}

impl<T> Weighed<'_, T> {
    /// [`Link::std_mpsc`], with the weigher.
    pub fn std_mpsc(&self, capacity: usize) -> (SyncSender<T>, Receiver<T>) {
        let (sender, inner) = real::sync_channel(capacity);
        let (sending, meter) = self.meters(Some(capacity));
        (
            SyncSender {
                meter: sending,
                inner: sender,
            },
            Receiver { meter, inner },
        )
    }

    /// [`Link::std_mpsc_unbounded`], with the weigher.
    pub fn std_mpsc_unbounded(&self) -> (Sender<T>, Receiver<T>) {
        let (sender, inner) = real::channel();
        let (sending, meter) = self.meters(None);
        (
            Sender {
                meter: sending,
                inner: sender,
            },
            Receiver { meter, inner },
        )
    }
}

/// The sending end of an unbounded channel. See [`std::sync::mpsc::Sender`].
pub struct Sender<T> {
    meter: Meter<T>,
    inner: real::Sender<T>,
}

/// The sending end of a bounded channel. See [`std::sync::mpsc::SyncSender`].
pub struct SyncSender<T> {
    meter: Meter<T>,
    inner: real::SyncSender<T>,
}

/// The receiving end. See [`std::sync::mpsc::Receiver`].
pub struct Receiver<T> {
    meter: Meter<T>,
    inner: real::Receiver<T>,
}

clone_handle!(Sender, SyncSender);
debug_as_inner!(Sender, SyncSender, Receiver);
blocking_receiver!();

impl<T> Sender<T> {
    /// Sends a message. It never waits.
    #[inline]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        self.meter.send(message, |message| self.inner.send(message))
    }
}

impl<T> SyncSender<T> {
    /// Sends a message. While there is no room, the thread is blocked on this channel.
    #[inline]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        send_trying_first!(self, message, self.inner.send(message), SendError)
    }

    /// Sends a message if there is room.
    #[inline]
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        let result = self
            .meter
            .send(message, |message| self.inner.try_send(message));
        self.meter
            .check_refused(result, |error| matches!(error, TrySendError::Full(_)))
    }
}
