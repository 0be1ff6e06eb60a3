//! Counts one end of a channel. Each handle of a drop-in channel carries a meter beside the real handle.
//! It is zero-sized while off.
//!
//! A handle lists its meter first, so that an end shows as closed before the other end can tell.

// Each flavour of channel uses a part of this.
#![cfg_attr(not(all(feature = "crossbeam", feature = "tokio")), allow(dead_code))]

use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::wait::Waitable;
use crate::{Activity, current};
#[cfg(feature = "enabled")]
use crate::{ReceiveProbe, SendProbe, Size, hooks::records};
#[cfg(feature = "enabled")]
use flowgauge_probe::{Counter, Side, WeakCounter, fast_path};

/// What the handles of one end share. Its probe closes the end when the last of them is dropped.
#[cfg(feature = "enabled")]
struct End {
    waitable: Waitable,
    /// Whether a send can block although the queue is empty.
    may_be_rendezvous: bool,
    _probe: (Option<SendProbe>, Option<ReceiveProbe>),
}

pub(crate) struct Meter<T> {
    #[cfg(feature = "enabled")]
    counter: Counter<End>,
    #[cfg(feature = "enabled")]
    weigher: Option<fn(&T) -> Size>,
    message: PhantomData<fn(&T)>,
}

// The real channels are unwind safe, and a panic leaves no count half made.
impl<T> UnwindSafe for Meter<T> {}
impl<T> RefUnwindSafe for Meter<T> {}

/// What a message weighed before it left.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    #[cfg(feature = "enabled")]
    size: Option<Size>,
}

impl<T> Meter<T> {
    /// Counts nothing, for a channel that is on no link, such as a timer.
    pub(crate) const fn none() -> Self {
        Self {
            #[cfg(feature = "enabled")]
            counter: Counter::none(),
            #[cfg(feature = "enabled")]
            weigher: None,
            message: PhantomData,
        }
    }

    #[cfg(feature = "enabled")]
    pub(crate) fn pair(
        (sending, receiving): (SendProbe, ReceiveProbe),
        may_be_rendezvous: bool,
        weigher: Option<fn(&T) -> Size>,
    ) -> (Self, Self) {
        let meter = |waitable: Waitable, _probe| {
            let (cell, side) = (waitable.channel.cell(), waitable.side);
            let end = End {
                waitable,
                may_be_rendezvous,
                _probe,
            };
            Self {
                counter: Counter::new(cell, side, end),
                weigher,
                message: PhantomData,
            }
        };
        (
            meter(Waitable::for_room(&sending), (Some(sending), None)),
            meter(Waitable::for_input(&receiving), (None, Some(receiving))),
        )
    }

    /// Counts an end that is never closed, of a channel that the user keeps.
    #[cfg(feature = "enabled")]
    pub(crate) fn of(waitable: Waitable) -> Self {
        let (cell, side, _probe) = (waitable.channel.cell(), waitable.side, (None, None));
        Self {
            counter: Counter::new(
                cell,
                side,
                End {
                    waitable,
                    may_be_rendezvous: true,
                    _probe,
                },
            ),
            weigher: None,
            message: PhantomData,
        }
    }

    /// `None` while off, and on no link.
    #[inline]
    pub(crate) fn waitable(&self) -> Option<&Waitable> {
        on!({ self.counter.shared().map(|end| &end.waitable) } else { None })
    }

    #[inline(always)]
    pub(crate) fn weigh(&self, message: &T) -> Weight {
        Weight {
            #[cfg(feature = "enabled")]
            size: self.weigher.map(|weigher| self.call(weigher, message)),
        }
    }

    #[cfg(feature = "enabled")]
    #[inline(never)]
    fn call(&self, weigher: fn(&T) -> Size, message: &T) -> Size {
        let weigh = std::panic::AssertUnwindSafe(|| weigher(message));
        std::panic::catch_unwind(weigh).unwrap_or_else(|_| {
            if let Some(waitable) = self.waitable() {
                waitable.channel.warn(
                    "A weigher has panicked. The records and bytes of those messages are left out.",
                );
            }
            Size::records(0)
        })
    }

    /// One message, which was weighed earlier, has passed this end.
    #[inline(always)]
    pub(crate) fn count(&self, weight: Weight) {
        on!({
            self.passed(match weight.size {
                None => self.counter.count(1),
                Some(size) => self.counter.count_weighed(size.records, size.bytes),
            });
        });
    }

    /// Follows each count that is not on the fast path. `timed` is what the count returned.
    #[cfg(feature = "enabled")]
    #[inline(always)]
    fn passed(&self, timed: u64) {
        if (timed != 0 || fast_path::is_disabled() || fast_path::watches_takes())
            && let Some(end) = self.waitable()
        {
            match end.side {
                Side::Sender if timed != 0 => records::sent_timed(),
                Side::Sender => {}
                Side::Receiver => records::taken(timed),
            }
            end.passed();
        }
    }

    /// Gives `result` back, and counts a refused send if it is an error that `is_full`.
    #[inline(always)]
    pub(crate) fn check_refused<R, E>(
        &self,
        result: Result<R, E>,
        is_full: impl FnOnce(&E) -> bool,
    ) -> Result<R, E> {
        on!({
            if result.as_ref().is_err_and(is_full) {
                self.refused();
            }
        });
        result
    }

    #[cfg(feature = "enabled")]
    #[cold]
    #[inline(never)]
    fn refused(&self) {
        if let Some(end) = self.waitable() {
            end.refused();
        }
    }

    /// Gives `message` back, counted. It goes by value, so that it can stay in registers.
    #[inline(always)]
    pub(crate) fn pass(&self, message: T) -> T {
        on!({
            self.pass_on(Side::Receiver, message)
        } else {
            message
        })
    }

    /// [`pass`](Self::pass) for a message that is about to be sent. It is faster while the thread times a
    /// record.
    #[inline(always)]
    pub(crate) fn pass_sent(&self, message: T) -> T {
        on!({ self.pass_on(Side::Sender, message) } else { message })
    }

    #[cfg(feature = "enabled")]
    #[inline(always)]
    fn pass_on(&self, side: Side, message: T) -> T {
        match self.counter.local(side) {
            Some(own) => {
                own.count(1);
                message
            }
            None => self.pass_slowly(message),
        }
    }

    #[cold]
    #[inline(never)]
    fn pass_slowly(&self, message: T) -> T {
        self.count(self.weigh(&message));
        message
    }

    /// These messages have passed this end.
    #[inline(always)]
    pub(crate) fn count_all(&self, messages: &[T]) {
        on!({
            match self.weigher {
                None if messages.is_empty() => {}
                None => self.passed(self.counter.count(messages.len() as u64)),
                // They are taken together, so their time in the worker is one.
                Some(weigher) => {
                    let sizes = messages.iter().map(|message| self.call(weigher, message));
                    self.passed(
                        sizes
                            .map(|size| self.counter.count_weighed(size.records, size.bytes))
                            .sum(),
                    );
                }
            }
        });
    }

    /// Sends through `send`, and counts the message if that succeeds.
    #[inline(always)]
    pub(crate) fn send<E>(
        &self,
        message: T,
        send: impl FnOnce(T) -> Result<(), E>,
    ) -> Result<(), E> {
        on!({
            match self.counter.local(Side::Sender) {
                Some(own) => send(message).map(|()| own.count(1)),
                None => self.send_slowly(message, send),
            }
        } else {
            send(message)
        })
    }

    #[cfg(feature = "enabled")]
    #[cold]
    #[inline(never)]
    fn send_slowly<E>(&self, message: T, send: impl FnOnce(T) -> Result<(), E>) -> Result<(), E> {
        let weight = self.weigh(&message);
        let may_mark = self
            .counter
            .shared()
            .is_some_and(|end| !end.may_be_rendezvous);
        let mark = may_mark.then(|| self.counter.before_send()).flatten();
        let result = send(message).map(|()| self.count(weight));
        match mark {
            Some(_) if result.is_ok() => records::sent_timed(),
            Some(mark) => self.counter.cancel(mark),
            None => {}
        }
        result
    }

    /// Counts the message, if one was taken.
    #[inline(always)]
    pub(crate) fn take<E>(&self, result: Result<T, E>) -> Result<T, E> {
        on!({ result.map(|message| self.pass(message)) } else { result })
    }

    /// Runs `operation`, which blocks the thread on this end. Out of line, as a try has just failed.
    #[cold]
    #[inline(never)]
    pub(crate) fn blocking<R>(&self, operation: impl FnOnce() -> R) -> R {
        let on_link = self.waitable().map(Waitable::block);
        let _on_timer = on_link
            .is_none()
            .then(|| current::during(Activity::AWAITING));
        operation()
    }

    /// Room for so many messages has been set aside.
    #[inline(always)]
    pub(crate) fn reserve(&self, messages: usize) {
        on!({ self.counter.reserve(messages as u64) });
    }

    /// Room that was set aside is about to be used or given back.
    #[inline(always)]
    pub(crate) fn release(&self, messages: usize) {
        on!({ self.counter.release(messages as u64) });
    }

    pub(crate) fn downgrade(&self) -> WeakMeter<T> {
        WeakMeter {
            #[cfg(feature = "enabled")]
            counter: self.counter.downgrade(),
            #[cfg(feature = "enabled")]
            weigher: self.weigher,
            message: PhantomData,
        }
    }
}

impl<T> Clone for Meter<T> {
    #[inline]
    fn clone(&self) -> Self {
        on!({ Self { counter: self.counter.clone(), ..*self } } else { Self::none() })
    }
}

/// A meter that does not keep its end open.
pub(crate) struct WeakMeter<T> {
    #[cfg(feature = "enabled")]
    counter: WeakCounter<End>,
    #[cfg(feature = "enabled")]
    weigher: Option<fn(&T) -> Size>,
    message: PhantomData<fn(&T)>,
}

impl<T> UnwindSafe for WeakMeter<T> {}
impl<T> RefUnwindSafe for WeakMeter<T> {}

impl<T> WeakMeter<T> {
    /// `None` once the end's last handle is being dropped.
    pub(crate) fn upgrade(&self) -> Option<Meter<T>> {
        on!({
            Some(Meter { counter: self.counter.upgrade()?, weigher: self.weigher, message: PhantomData })
        } else {
            Some(Meter::none())
        })
    }
}

impl<T> Clone for WeakMeter<T> {
    fn clone(&self) -> Self {
        on!({ Self { counter: self.counter.clone(), ..*self } } else { Self { ..*self } })
    }
}
