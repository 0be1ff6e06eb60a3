//! crossbeam's, std's and tokio's channels, reporting their counts and waits.
//!
//! Change the line that makes the channel, and the types that name its ends:
//!
//! | Feature | In place of | Write |
//! |---|---|---|
//! | `crossbeam` | `bounded(n)`, `unbounded()` | `link.crossbeam(n)`, `link.crossbeam_unbounded()` |
//! | `std-mpsc` | `sync_channel(n)`, `channel()` | `link.std_mpsc(n)`, `link.std_mpsc_unbounded()` |
//! | `tokio` | `channel(n)`, `unbounded_channel()` | `link.tokio_mpsc(n)`, `link.tokio_mpsc_unbounded()` |
//!
//! Each wraps the real channel, and has its methods and its error types. While flowgauge is off,
//! each method is the real one. None gives access to the channel inside, through which a message
//! could pass uncounted.

/// Gives a wrapper the `Debug` of what it wraps, which asks nothing of the message type.
macro_rules! debug_as_inner {
    ($($name:ident $(<$lifetime:lifetime>)?),+) => {$(
        impl<T> std::fmt::Debug for $name<$($lifetime,)? T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.inner.fmt(f)
            }
        }
    )+};
}

/// Implements `Clone`, which asks nothing of the message type, for handles with a `meter` and an `inner`.
macro_rules! clone_handle {
    ($($name:ident),+) => {$(
        impl<T> Clone for $name<T> {
            #[inline]
            fn clone(&self) -> Self {
                Self { meter: self.meter.clone(), inner: self.inner.clone() }
            }
        }
    )+};
}

#[cfg(any(feature = "crossbeam", feature = "std-mpsc"))]
#[macro_use]
mod blocking;
#[cfg(feature = "crossbeam")]
pub mod crossbeam;
#[cfg(feature = "std-mpsc")]
pub mod std_mpsc;
#[cfg(feature = "tokio")]
pub mod tokio_mpsc;

use crate::meter::Meter;
#[cfg(feature = "enabled")]
use crate::{Credit, Unit};
use crate::{Link, Size};

/// A [`Link`] whose channels carry messages of type `T`, from [`Link::weigh`].
#[must_use]
pub struct Weighed<'a, T> {
    link: &'a Link,
    weigher: Option<fn(&T) -> Size>,
}
opaque_debug!(Weighed<'a, T>);

impl Link {
    /// Says how many records and bytes a message holds. Without it, a message is one record of
    /// unknown length. The capacity is in messages either way.
    ///
    /// `weigher` runs when a message is sent and when it is taken, and never while off. Keep it
    /// cheap. If it panics, the message goes through with no weight and the status has a warning.
    ///
    /// ```
    /// # #[cfg(feature = "crossbeam")] {
    /// # let run = flowgauge::Run::builder("doc").record(false).start().unwrap();
    /// use flowgauge::Size;
    ///
    /// let link = run.link(&run.operator("read"), &run.operator("parse"));
    /// let rows = |batch: &Vec<u64>| Size::new(batch.len() as u64, 8 * batch.len() as u64);
    /// let (sender, receiver) = link.weigh(rows).crossbeam(16);
    /// # }
    /// ```
    pub fn weigh<T>(&self, weigher: fn(&T) -> Size) -> Weighed<'_, T> {
        Weighed {
            link: self,
            weigher: Some(weigher),
        }
    }

    fn unweighed<T>(&self) -> Weighed<'_, T> {
        Weighed {
            link: self,
            weigher: None,
        }
    }
}

impl<T> Weighed<'_, T> {
    /// Opens a channel, and gives the meters of its sending and its receiving end.
    fn meters(&self, capacity: Option<usize>) -> (Meter<T>, Meter<T>) {
        #[cfg(feature = "enabled")]
        if !self.link.run.is_inert() {
            let credit = capacity.map_or(Credit::unbounded(Unit::Messages), |capacity| {
                Credit::messages(capacity as u64)
            });
            return Meter::pair(self.link.probes(credit), capacity == Some(0), self.weigher);
        }
        #[cfg(not(feature = "enabled"))]
        let _ = (self.link, self.weigher, capacity);
        (Meter::none(), Meter::none())
    }
}
