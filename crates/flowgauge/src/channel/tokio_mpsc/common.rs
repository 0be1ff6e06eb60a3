//! What the bounded and the unbounded sender have in common.

/// Defines `$weak`, and the methods that `$sender` has whether or not it is bounded.
macro_rules! sender_and_weak {
    ($sender:ident, $weak:ident) => {
        impl<T> $sender<T> {
            /// Waits until the receiver has been closed or dropped.
            pub fn closed(&self) -> impl Future<Output = ()> {
                self.inner.closed()
            }

            /// Whether the receiver has been closed or dropped.
            #[inline]
            pub fn is_closed(&self) -> bool {
                self.inner.is_closed()
            }

            /// Whether the two belong to one channel.
            #[inline]
            pub fn same_channel(&self, other: &Self) -> bool {
                self.inner.same_channel(&other.inner)
            }

            /// A handle that does not keep the channel open.
            #[must_use = "this sender stays as it is"]
            pub fn downgrade(&self) -> $weak<T> {
                $weak { meter: self.meter.downgrade(), inner: self.inner.downgrade() }
            }
        }

        /// A sender that does not keep the channel open.
        pub struct $weak<T> {
            meter: $crate::meter::WeakMeter<T>,
            inner: real::$weak<T>,
        }

        impl<T> $weak<T> {
            /// A sender, unless the last one has been dropped.
            pub fn upgrade(&self) -> Option<$sender<T>> {
                Some($sender { meter: self.meter.upgrade()?, inner: self.inner.upgrade()? })
            }
        }

        clone_handle!($sender, $weak);
        debug_as_inner!($sender, $weak);
        sender_and_weak!(@counts $sender);
        sender_and_weak!(@counts $weak);
    };
    (@counts $handle:ident) => {
        impl<T> $handle<T> {
            /// How many senders the channel has.
            pub fn strong_count(&self) -> usize {
                self.inner.strong_count()
            }

            /// How many weak senders the channel has.
            pub fn weak_count(&self) -> usize {
                self.inner.weak_count()
            }
        }
    };
}
