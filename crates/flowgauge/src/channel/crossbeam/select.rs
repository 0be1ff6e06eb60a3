//! Selecting among a list of operations that is built at run time.

use std::time::{Duration, Instant};

use crossbeam_channel as real;

use super::waiting::try_then_block;
use super::{
    ReadyTimeoutError, Receiver, RecvError, SelectTimeoutError, SendError, Sender, TryReadyError,
    TrySelectError,
};
use crate::meter::Meter;
use crate::wait::Waitable;

/// A real channel end, and its meter if it has one. Users cannot name it or reach inside.
pub struct Operand<'a, End, T> {
    pub(super) real: &'a End,
    pub(super) meter: Option<&'a Meter<T>>,
}
opaque_debug!(Operand<'a, End, T>);

impl<'a, End, T> Operand<'a, End, T> {
    pub(super) fn waitable(&self) -> Option<&'a Waitable> {
        self.meter?.waitable()
    }
}

/// A sender that can be selected on: flowgauge's, crossbeam's, or a pointer to one.
pub trait SelectSender<T> {
    #[doc(hidden)]
    fn flowgauge_sender(&self) -> Operand<'_, real::Sender<T>, T>;
}

/// A receiver that can be selected on: flowgauge's, crossbeam's, or a pointer to one.
pub trait SelectReceiver<T> {
    #[doc(hidden)]
    fn flowgauge_receiver(&self) -> Operand<'_, real::Receiver<T>, T>;
}

macro_rules! operands {
    ($trait:ident, $method:ident, $end:ident) => {
        impl<T> $trait<T> for $end<T> {
            #[inline]
            fn $method(&self) -> Operand<'_, real::$end<T>, T> {
                Operand { real: &self.inner, meter: Some(&self.meter) }
            }
        }

        impl<T> $trait<T> for real::$end<T> {
            #[inline]
            fn $method(&self) -> Operand<'_, real::$end<T>, T> {
                Operand { real: self, meter: None }
            }
        }

        impl<T> $trait<T> for Operand<'_, real::$end<T>, T> {
            #[inline]
            fn $method(&self) -> Operand<'_, real::$end<T>, T> {
                Operand { ..*self }
            }
        }

        operands!($trait, $method, $end: &P, &mut P, Box<P>, std::rc::Rc<P>, std::sync::Arc<P>);
    };
    // crossbeam takes these through deref coercion, which a generic argument does not get.
    ($trait:ident, $method:ident, $end:ident: $($pointer:ty),+) => {$(
        impl<T, P: $trait<T>> $trait<T> for $pointer {
            #[inline]
            fn $method(&self) -> Operand<'_, real::$end<T>, T> {
                P::$method(self)
            }
        }
    )+};
}
operands!(SelectSender, flowgauge_sender, Sender);
operands!(SelectReceiver, flowgauge_receiver, Receiver);

/// Selects one of several operations. See [`crossbeam_channel::Select`].
///
/// While it waits, the thread is blocked on all of its senders if it has any, and otherwise starved
/// on all of its receivers.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").record(false).start()?;
/// use flowgauge::channel::crossbeam::Select;
///
/// let link = run.link(&run.operator("read"), &run.operator("merge"));
/// let (senders, receivers): (Vec<_>, Vec<_>) = (0..4).map(|_| link.crossbeam(8)).unzip();
/// senders[2].send("a line")?;
///
/// let mut select = Select::new();
/// for receiver in &receivers {
///     select.recv(receiver);
/// }
/// let operation = select.select();
/// let index = operation.index();
/// assert_eq!((index, operation.recv(&receivers[index])?), (2, "a line"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Select<'a> {
    inner: real::Select<'a>,
    /// The operations that are on a link, by index. It stays empty while off.
    ends: Vec<(usize, &'a Waitable)>,
}
opaque_debug!(Select<'a>);

impl<'a> Select<'a> {
    /// An empty list. Of several operations that are ready, it picks one at random.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty list. Of several operations that are ready, it picks the first.
    pub fn new_biased() -> Self {
        Self {
            inner: real::Select::new_biased(),
            ends: Vec::new(),
        }
    }

    /// Adds a send, and returns its index.
    pub fn send<T: 'a>(&mut self, sender: &'a impl SelectSender<T>) -> usize {
        let sender = sender.flowgauge_sender();
        let index = self.inner.send(sender.real);
        self.ends.extend(sender.waitable().map(|end| (index, end)));
        index
    }

    /// Adds a receive, and returns its index.
    pub fn recv<T: 'a>(&mut self, receiver: &'a impl SelectReceiver<T>) -> usize {
        let receiver = receiver.flowgauge_receiver();
        let index = self.inner.recv(receiver.real);
        self.ends
            .extend(receiver.waitable().map(|end| (index, end)));
        index
    }

    /// Removes an operation.
    ///
    /// # Panics
    ///
    /// If there is none with this index.
    pub fn remove(&mut self, index: usize) {
        self.inner.remove(index);
        self.ends.retain(|&(other, _)| other != index);
    }

    /// Selects an operation if one is ready. It must then be completed.
    pub fn try_select(&mut self) -> Result<SelectedOperation<'a>, TrySelectError> {
        let selected = self.inner.try_select();
        self.or_refused(selected)
    }

    /// Waits until an operation is ready, and selects it. It must then be completed.
    pub fn select(&mut self) -> SelectedOperation<'a> {
        SelectedOperation(self.wait(real::Select::try_select, real::Select::select))
    }

    /// [`select`](Self::select), for at most `timeout`.
    pub fn select_timeout(
        &mut self,
        timeout: Duration,
    ) -> Result<SelectedOperation<'a>, SelectTimeoutError> {
        let selected = self.wait(
            |all| all.try_select().map(Ok),
            |all| all.select_timeout(timeout),
        );
        self.or_refused(selected)
    }

    /// [`select`](Self::select), until `deadline` at the latest.
    pub fn select_deadline(
        &mut self,
        deadline: Instant,
    ) -> Result<SelectedOperation<'a>, SelectTimeoutError> {
        let selected = self.wait(
            |all| all.try_select().map(Ok),
            |all| all.select_deadline(deadline),
        );
        self.or_refused(selected)
    }

    /// The index of an operation that is ready, if one is.
    pub fn try_ready(&mut self) -> Result<usize, TryReadyError> {
        self.inner.try_ready()
    }

    /// Waits until an operation is ready, and returns its index.
    pub fn ready(&mut self) -> usize {
        self.wait(real::Select::try_ready, real::Select::ready)
    }

    /// [`ready`](Self::ready), for at most `timeout`.
    pub fn ready_timeout(&mut self, timeout: Duration) -> Result<usize, ReadyTimeoutError> {
        self.wait(
            |all| all.try_ready().map(Ok),
            |all| all.ready_timeout(timeout),
        )
    }

    /// [`ready`](Self::ready), until `deadline` at the latest.
    pub fn ready_deadline(&mut self, deadline: Instant) -> Result<usize, ReadyTimeoutError> {
        self.wait(
            |all| all.try_ready().map(Ok),
            |all| all.ready_deadline(deadline),
        )
    }

    /// If nothing was selected, each send has been refused.
    fn or_refused<E>(
        &self,
        selected: Result<real::SelectedOperation<'a>, E>,
    ) -> Result<SelectedOperation<'a>, E> {
        if selected.is_err() {
            self.ends.iter().for_each(|(_, end)| end.refused());
        }
        selected.map(SelectedOperation)
    }

    fn wait<R, E>(
        &mut self,
        attempt: impl FnOnce(&mut real::Select<'a>) -> Result<R, E>,
        block: impl FnOnce(&mut real::Select<'a>) -> R,
    ) -> R {
        let ends = self.ends.iter().map(|&(_, end)| end);
        try_then_block(&mut self.inner, ends, attempt, block)
    }
}

/// An operation that must be completed. See [`crossbeam_channel::SelectedOperation`].
#[must_use]
#[derive(Debug)]
pub struct SelectedOperation<'a>(pub(super) real::SelectedOperation<'a>);

impl SelectedOperation<'_> {
    /// The index that the operation was added with.
    #[inline]
    pub fn index(&self) -> usize {
        self.0.index()
    }

    /// Completes a send.
    ///
    /// # Panics
    ///
    /// If `sender` is not the one that was added.
    #[inline]
    pub fn send<T>(self, sender: &impl SelectSender<T>, message: T) -> Result<(), SendError<T>> {
        let Operand { real, meter } = sender.flowgauge_sender();
        match meter {
            Some(meter) => meter.send(message, |message| self.0.send(real, message)),
            None => self.0.send(real, message),
        }
    }

    /// Completes a receive.
    ///
    /// # Panics
    ///
    /// If `receiver` is not the one that was added.
    #[inline]
    pub fn recv<T>(self, receiver: &impl SelectReceiver<T>) -> Result<T, RecvError> {
        let Operand { real, meter } = receiver.flowgauge_receiver();
        let result = self.0.recv(real);
        match meter {
            Some(meter) => meter.take(result),
            None => result,
        }
    }
}
