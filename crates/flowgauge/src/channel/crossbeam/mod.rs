//! [`crossbeam_channel`], reporting its counts and waits. It needs the `crossbeam` feature.
//!
//! Use [`select!`], [`select_biased!`] and [`Select`] from here in place of crossbeam's. They take
//! crossbeam's own channels too, which are then not counted.
//!
//! ```
//! # let run = flowgauge::Run::builder("doc").record(false).start()?;
//! let (read, count) = (run.operator("read"), run.operator("count"));
//! let (sender, receiver) = run.link(&read, &count).crossbeam(1024);
//! sender.send("a line")?;
//! drop(sender);
//! assert_eq!(receiver.iter().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod internal;
mod macros;
mod select;
mod waiting;

use std::time::{Duration, Instant};

use crossbeam_channel as real;
pub use crossbeam_channel::{
    ReadyTimeoutError, RecvError, RecvTimeoutError, SelectTimeoutError, SendError,
    SendTimeoutError, TryReadyError, TryRecvError, TrySelectError, TrySendError,
};

pub use self::select::{Select, SelectReceiver, SelectSender, SelectedOperation};
use super::{Meter, Weighed};
use crate::Link;
#[doc(inline)]
pub use crate::{__crossbeam_select as select, __crossbeam_select_biased as select_biased};

impl Link {
    /// Opens a [`bounded`](real::bounded) crossbeam channel on this link.
    pub fn crossbeam<T>(&self, capacity: usize) -> (Sender<T>, Receiver<T>) {
        self.unweighed().crossbeam(capacity)
    }

    /// Opens an [`unbounded`](real::unbounded) crossbeam channel on this link.
    pub fn crossbeam_unbounded<T>(&self) -> (Sender<T>, Receiver<T>) {
        self.unweighed().crossbeam_unbounded()
    }
}

impl<T> Weighed<'_, T> {
    /// [`Link::crossbeam`], with the weigher.
    pub fn crossbeam(&self, capacity: usize) -> (Sender<T>, Receiver<T>) {
        self.wrap_crossbeam(real::bounded(capacity))
    }

    /// [`Link::crossbeam_unbounded`], with the weigher.
    pub fn crossbeam_unbounded(&self) -> (Sender<T>, Receiver<T>) {
        self.wrap_crossbeam(real::unbounded())
    }

    fn wrap_crossbeam(
        &self,
        (sender, inner): (real::Sender<T>, real::Receiver<T>),
    ) -> (Sender<T>, Receiver<T>) {
        let (sending, meter) = self.meters(sender.capacity());
        (
            Sender {
                meter: sending,
                inner: sender,
            },
            Receiver { meter, inner },
        )
    }
}

/// [`crossbeam_channel::never`], as a receiver that can stand in for one on a link.
pub const fn never<T>() -> Receiver<T> {
    Receiver::on_no_link(real::never())
}

/// [`crossbeam_channel::after`]. It is on no link, and a worker that waits for it is awaiting.
pub fn after(duration: Duration) -> Receiver<Instant> {
    Receiver::on_no_link(real::after(duration))
}

/// [`crossbeam_channel::at`]. It is on no link, and a worker that waits for it is awaiting.
pub fn at(when: Instant) -> Receiver<Instant> {
    Receiver::on_no_link(real::at(when))
}

/// [`crossbeam_channel::tick`]. It is on no link, and a worker that waits for it is awaiting.
pub fn tick(duration: Duration) -> Receiver<Instant> {
    Receiver::on_no_link(real::tick(duration))
}

/// The sending end. See [`crossbeam_channel::Sender`].
pub struct Sender<T> {
    meter: Meter<T>,
    inner: real::Sender<T>,
}

/// The receiving end. See [`crossbeam_channel::Receiver`].
pub struct Receiver<T> {
    meter: Meter<T>,
    inner: real::Receiver<T>,
}

clone_handle!(Sender, Receiver);
debug_as_inner!(Sender, Receiver);
blocking_receiver!();

impl<T> Sender<T> {
    /// Sends a message if there is room.
    #[inline]
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        let result = self
            .meter
            .send(message, |message| self.inner.try_send(message));
        self.meter.check_refused(result, TrySendError::is_full)
    }

    /// Sends a message. While there is no room, the thread is blocked on this channel.
    #[inline]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        send_trying_first!(self, message, self.inner.send(message), SendError)
    }

    /// [`send`](Self::send), for at most `timeout`.
    #[inline]
    pub fn send_timeout(&self, message: T, timeout: Duration) -> Result<(), SendTimeoutError<T>> {
        let result = send_trying_first!(
            self,
            message,
            self.inner.send_timeout(message, timeout),
            SendTimeoutError::Disconnected
        );
        self.meter
            .check_refused(result, SendTimeoutError::is_timeout)
    }

    /// [`send`](Self::send), until `deadline` at the latest.
    #[inline]
    pub fn send_deadline(&self, message: T, deadline: Instant) -> Result<(), SendTimeoutError<T>> {
        let result = send_trying_first!(
            self,
            message,
            self.inner.send_deadline(message, deadline),
            SendTimeoutError::Disconnected
        );
        self.meter
            .check_refused(result, SendTimeoutError::is_timeout)
    }
}

impl<T> Receiver<T> {
    const fn on_no_link(inner: real::Receiver<T>) -> Self {
        Self {
            meter: Meter::none(),
            inner,
        }
    }

    /// [`recv`](Self::recv), until `deadline` at the latest.
    #[inline]
    pub fn recv_deadline(&self, deadline: Instant) -> Result<T, RecvTimeoutError> {
        receive_trying_first!(
            self,
            self.inner.recv_deadline(deadline),
            RecvTimeoutError::Disconnected
        )
    }
}

/// The questions that both ends answer.
macro_rules! queries {
    ($($end:ident),+) => {$(
        impl<T> $end<T> {
            /// Whether no message is queued. A channel of capacity 0 always is.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.inner.is_empty()
            }

            /// Whether there is no room. A channel of capacity 0 never has any.
            #[inline]
            pub fn is_full(&self) -> bool {
                self.inner.is_full()
            }

            /// How many messages are queued.
            #[inline]
            pub fn len(&self) -> usize {
                self.inner.len()
            }

            /// How many messages fit, or `None` if the channel is unbounded.
            #[inline]
            pub fn capacity(&self) -> Option<usize> {
                self.inner.capacity()
            }

            /// Whether the two belong to one channel.
            #[inline]
            pub fn same_channel(&self, other: &Self) -> bool {
                self.inner.same_channel(&other.inner)
            }
        }
    )+};
}
queries!(Sender, Receiver);
