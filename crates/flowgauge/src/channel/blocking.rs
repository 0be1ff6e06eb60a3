//! What crossbeam's and std's channels have in common. The macros use the types of the module that
//! calls them.
//!
//! An operation that may block is tried first, and reports a wait only if the try fails. The real
//! operation begins with that same try, so order and fairness stay as they are.

/// The body of a method that sends `$message` with `$blocking`, and fails with `$gone`.
macro_rules! send_trying_first {
    ($self:ident, $message:ident, $blocking:expr, $gone:expr) => {
        on!({
            $self.meter.send($message, |message| match $self.inner.try_send(message) {
                Ok(()) => Ok(()),
                Err(TrySendError::Full($message)) => $self.meter.blocking(move || $blocking),
                Err(TrySendError::Disconnected(message)) => Err($gone(message)),
            })
        } else {
            $blocking
        })
    };
}

/// The body of a method that receives with `$blocking`, and fails with `$gone`.
macro_rules! receive_trying_first {
    ($self:ident, $blocking:expr, $gone:expr) => {
        on!({
            $self.meter.take(match $self.inner.try_recv() {
                Ok(message) => Ok(message),
                Err(TryRecvError::Empty) => $self.meter.blocking(move || $blocking),
                Err(TryRecvError::Disconnected) => Err($gone),
            })
        } else {
            $blocking
        })
    };
}

/// The methods and iterators that both `Receiver`s have.
macro_rules! blocking_receiver {
    () => {
        impl<T> Receiver<T> {
            /// Takes a message if one is there.
            #[inline]
            pub fn try_recv(&self) -> Result<T, TryRecvError> {
                self.meter.take(self.inner.try_recv())
            }

            /// Takes a message. While there is none, the thread is starved on this channel.
            #[inline]
            pub fn recv(&self) -> Result<T, RecvError> {
                receive_trying_first!(self, self.inner.recv(), RecvError)
            }

            /// [`recv`](Self::recv), for at most `timeout`.
            #[inline]
            pub fn recv_timeout(&self, timeout: Duration) -> Result<T, RecvTimeoutError> {
                receive_trying_first!(
                    self,
                    self.inner.recv_timeout(timeout),
                    RecvTimeoutError::Disconnected
                )
            }

            /// Takes messages, and waits for them, until the channel is empty and has no sender.
            pub fn iter(&self) -> Iter<'_, T> {
                Iter(self)
            }

            /// Takes the messages that are there.
            pub fn try_iter(&self) -> TryIter<'_, T> {
                TryIter(self)
            }
        }

        /// From [`Receiver::iter`].
        pub struct Iter<'a, T>(&'a Receiver<T>);
        opaque_debug!(Iter<'a, T>);

        /// From [`Receiver::try_iter`].
        pub struct TryIter<'a, T>(&'a Receiver<T>);
        opaque_debug!(TryIter<'a, T>);

        /// [`Iter`], owning its receiver.
        pub struct IntoIter<T>(Receiver<T>);
        opaque_debug!(IntoIter<T>);

        impl<T> Iterator for Iter<'_, T> {
            type Item = T;

            #[inline]
            fn next(&mut self) -> Option<T> {
                self.0.recv().ok()
            }
        }

        impl<T> Iterator for TryIter<'_, T> {
            type Item = T;

            #[inline]
            fn next(&mut self) -> Option<T> {
                self.0.try_recv().ok()
            }
        }

        impl<T> Iterator for IntoIter<T> {
            type Item = T;

            #[inline]
            fn next(&mut self) -> Option<T> {
                self.0.recv().ok()
            }
        }

        impl<T> std::iter::FusedIterator for Iter<'_, T> {}
        impl<T> std::iter::FusedIterator for IntoIter<T> {}

        impl<'a, T> IntoIterator for &'a Receiver<T> {
            type Item = T;
            type IntoIter = Iter<'a, T>;

            fn into_iter(self) -> Iter<'a, T> {
                Iter(self)
            }
        }

        impl<T> IntoIterator for Receiver<T> {
            type Item = T;
            type IntoIter = IntoIter<T>;

            fn into_iter(self) -> IntoIter<T> {
                IntoIter(self)
            }
        }
    };
}
