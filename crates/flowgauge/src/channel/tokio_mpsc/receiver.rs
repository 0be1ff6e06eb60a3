//! The receiving ends.

#[cfg(feature = "enabled")]
use std::marker::PhantomPinned;
use std::task::{Context, Poll};

use tokio::sync::mpsc as real;

use super::error::TryRecvError;
use crate::meter::Meter;
use crate::wait::{TaskWait, Waitable};

/// A receiver, and how to end its wait when the future that began it is dropped. Like the real
/// future it is not `Unpin`, so that what compiles while on also does while off.
#[cfg(feature = "enabled")]
struct Receiving<'a, R, End: Fn(&mut R)>(&'a mut R, End, PhantomPinned);

#[cfg(feature = "enabled")]
impl<R, End: Fn(&mut R)> Receiving<'_, R, End> {
    #[inline(always)]
    fn poll_with<T>(
        mut self,
        mut poll: impl FnMut(&mut R, &mut Context<'_>) -> Poll<T>,
    ) -> impl Future<Output = T> {
        std::future::poll_fn(move |context| poll(self.receiver(), context))
    }

    /// A closure that named the field would capture it alone, and leave the guard behind.
    #[inline(always)]
    fn receiver(&mut self) -> &mut R {
        self.0
    }
}

#[cfg(feature = "enabled")]
impl<R, End: Fn(&mut R)> Drop for Receiving<'_, R, End> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.1)(self.0);
    }
}

macro_rules! receiver {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// While it waits for a message, its task is starved on this channel.
        pub struct $name<T> {
            wait: TaskWait,
            meter: Meter<T>,
            inner: real::$name<T>,
        }
        debug_as_inner!($name);

        impl<T> std::panic::UnwindSafe for $name<T> {}
        impl<T> std::panic::RefUnwindSafe for $name<T> {}

        impl<T> $name<T> {
            pub(super) fn new(meter: Meter<T>, inner: real::$name<T>) -> Self {
                Self { wait: TaskWait::default(), meter, inner }
            }

            /// Takes a message. `None` once the channel is closed and empty.
            #[inline]
            pub fn recv(&mut self) -> impl Future<Output = Option<T>> {
                on!({
                    let receiving = Receiving(self, |this: &mut Self| this.wait.end(), PhantomPinned);
                    receiving.poll_with(Self::poll_message)
                } else {
                    self.inner.recv()
                })
            }

            /// Waits for a message, and then appends up to `limit` to `buffer`. Returns how many: 0
            /// if `limit` is, or once the channel is closed and empty.
            #[inline]
            pub fn recv_many(&mut self, buffer: &mut Vec<T>, limit: usize) -> impl Future<Output = usize> {
                on!({
                    let receiving = Receiving(self, |this: &mut Self| this.wait.end(), PhantomPinned);
                    receiving.poll_with(move |this, context| this.poll_recv_many(context, buffer, limit))
                } else {
                    self.inner.recv_many(buffer, limit)
                })
            }

            /// Takes a message if one is there.
            #[inline]
            pub fn try_recv(&mut self) -> Result<T, TryRecvError> {
                self.wait.end();
                self.meter.take(self.inner.try_recv())
            }

            /// [`recv`](Self::recv) for a thread.
            ///
            /// # Panics
            ///
            /// In an asynchronous context, as tokio does.
            #[track_caller]
            pub fn blocking_recv(&mut self) -> Option<T> {
                self.wait.end();
                let message = {
                    let _waiting = self.meter.waitable().filter(|_| self.inner.is_empty()).map(Waitable::block);
                    self.inner.blocking_recv()
                };
                self.meter.count_all(message.as_slice());
                message
            }

            /// [`recv_many`](Self::recv_many) for a thread.
            ///
            /// # Panics
            ///
            /// In an asynchronous context, as tokio does.
            #[track_caller]
            pub fn blocking_recv_many(&mut self, buffer: &mut Vec<T>, limit: usize) -> usize {
                self.wait.end();
                let taken = {
                    let _waiting = self.meter.waitable().filter(|_| self.inner.is_empty()).map(Waitable::block);
                    self.inner.blocking_recv_many(buffer, limit)
                };
                on!({ self.meter.count_all(&buffer[buffer.len() - taken..]) });
                taken
            }

            /// [`recv`](Self::recv), for a future or stream that is written by hand.
            #[inline]
            pub fn poll_recv(&mut self, context: &mut Context<'_>) -> Poll<Option<T>> {
                let poll = self.poll_message(context);
                if poll.is_pending() {
                    self.wait.set_of_stream();
                }
                poll
            }

            #[inline]
            fn poll_message(&mut self, context: &mut Context<'_>) -> Poll<Option<T>> {
                let poll = self.inner.poll_recv(context);
                on!({
                    match poll {
                        Poll::Ready(message) => {
                            self.wait.end();
                            Poll::Ready(message.map(|message| self.meter.pass(message)))
                        }
                        Poll::Pending => {
                            self.pend(context);
                            Poll::Pending
                        }
                    }
                } else {
                    poll
                })
            }

            /// [`recv_many`](Self::recv_many), for a future or stream that is written by hand.
            #[inline]
            pub fn poll_recv_many(
                &mut self,
                context: &mut Context<'_>,
                buffer: &mut Vec<T>,
                limit: usize,
            ) -> Poll<usize> {
                let poll = self.inner.poll_recv_many(context, buffer, limit);
                on!({
                    match poll {
                        Poll::Ready(taken) => {
                            self.wait.end();
                            self.meter.count_all(&buffer[buffer.len() - taken..]);
                        }
                        Poll::Pending => self.pend(context),
                    }
                });
                poll
            }

            #[cfg(feature = "enabled")]
            #[cold]
            #[inline(never)]
            fn pend(&mut self, context: &mut Context<'_>) {
                let has_message = || !self.inner.is_empty();
                super::waiting::pend(self.meter.waitable(), &mut self.wait, context, &has_message);
            }

            /// Refuses further messages. Those that are queued can still be taken.
            pub fn close(&mut self) {
                self.inner.close();
            }

            /// Whether it has been closed, or has no sender.
            #[inline]
            pub fn is_closed(&self) -> bool {
                self.inner.is_closed()
            }

            /// Whether no message is queued.
            #[inline]
            pub fn is_empty(&self) -> bool {
                self.inner.is_empty()
            }

            /// How many messages are queued.
            #[inline]
            pub fn len(&self) -> usize {
                self.inner.len()
            }

            /// How many senders the channel has.
            pub fn sender_strong_count(&self) -> usize {
                self.inner.sender_strong_count()
            }

            /// How many weak senders the channel has.
            pub fn sender_weak_count(&self) -> usize {
                self.inner.sender_weak_count()
            }
        }

        impl<T> Unpin for $name<T> {}

        #[cfg(feature = "tokio-stream")]
        impl<T> futures_core::Stream for $name<T> {
            type Item = T;

            #[inline]
            fn poll_next(self: std::pin::Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<T>> {
                self.get_mut().poll_recv(context)
            }
        }
    };
}

receiver! {
    /// The receiving end of a bounded channel. See [`tokio::sync::mpsc::Receiver`].
    Receiver
}

receiver! {
    /// The receiving end of an unbounded channel. See [`tokio::sync::mpsc::UnboundedReceiver`].
    UnboundedReceiver
}

impl<T> Receiver<T> {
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
