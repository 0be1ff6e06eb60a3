//! [`tokio::sync::mpsc`], reporting its counts and waits. It needs the `tokio` feature.
//!
//! `tokio::select!` works as it is, and each method is as cancel safe as the real one. With the
//! `tokio-stream` feature, both receivers are `Stream`s.
//!
//! ```
//! # let run = flowgauge::Run::builder("doc").record(false).start()?;
//! # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
//! use flowgauge::FutureExt;
//!
//! let (read, print) = (run.operator("read"), run.operator("print"));
//! let (sender, mut receiver) = run.link(&read, &print).tokio_mpsc(1024);
//! tokio::spawn(async move { sender.send("a line").await }.in_operator(&read));
//! assert_eq!(receiver.recv().in_operator(&print).await, Some("a line"));
//! # });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod common;
mod permit;
mod receiver;
mod sender;
mod unbounded;
#[cfg(feature = "enabled")]
mod waiting;

use tokio::sync::mpsc as real;
pub use tokio::sync::mpsc::error;

pub use self::permit::{OwnedPermit, Permit, PermitIterator};
pub use self::receiver::{Receiver, UnboundedReceiver};
pub use self::sender::{Sender, WeakSender};
pub use self::unbounded::{UnboundedSender, WeakUnboundedSender};
use super::Weighed;
use crate::Link;

impl Link {
    /// Opens a bounded tokio [`channel`](real::channel) on this link.
    ///
    /// # Panics
    ///
    /// If `capacity` is 0, as tokio does.
    #[track_caller]
    pub fn tokio_mpsc<T>(&self, capacity: usize) -> (Sender<T>, Receiver<T>) {
        self.unweighed().tokio_mpsc(capacity)
    }

    /// Opens a tokio [`unbounded_channel`](real::unbounded_channel) on this link.
    pub fn tokio_mpsc_unbounded<T>(&self) -> (UnboundedSender<T>, UnboundedReceiver<T>) {
        self.unweighed().tokio_mpsc_unbounded()
    }
}

impl<T> Weighed<'_, T> {
    /// [`Link::tokio_mpsc`], with the weigher.
    #[track_caller]
    pub fn tokio_mpsc(&self, capacity: usize) -> (Sender<T>, Receiver<T>) {
        let (inner, receiver) = real::channel(capacity);
        let (meter, receiving) = self.meters(Some(capacity));
        (Sender { meter, inner }, Receiver::new(receiving, receiver))
    }

    /// [`Link::tokio_mpsc_unbounded`], with the weigher.
    pub fn tokio_mpsc_unbounded(&self) -> (UnboundedSender<T>, UnboundedReceiver<T>) {
        let (inner, receiver) = real::unbounded_channel();
        let (meter, receiving) = self.meters(None);
        (
            UnboundedSender { meter, inner },
            UnboundedReceiver::new(receiving, receiver),
        )
    }
}
