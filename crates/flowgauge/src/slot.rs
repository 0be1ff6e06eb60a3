//! Slots: the pieces of work that an operator may have under way at once.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::Operator;
#[cfg(feature = "enabled")]
use crate::hooks::slot::{HeldSlot, SlotOwner, SlotProbe};

impl Operator {
    /// Counts one of the operator's `limit` slots as in use, until the guard is dropped.
    ///
    /// It limits nothing and never waits. Call it once your own semaphore, pool or window has let the
    /// work in. For a future, [`in_slot`](crate::FutureExt::in_slot) is shorter and sees more.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// # fn take_a_connection() {}
    /// let store = run.operator("store");
    /// let connection = take_a_connection(); // from a pool of 4
    /// let _slot = store.slot(4);
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    pub fn slot(&self, limit: usize) -> Slot {
        Slot {
            #[cfg(feature = "enabled")]
            _held: self.slot_owner().map(|owner| owner.take(limit)),
        }
    }

    /// `None` if nobody reads the operator's cells.
    #[cfg(feature = "enabled")]
    fn slot_owner(&self) -> Option<SlotOwner> {
        self.core.position.map(|_| SlotOwner {
            run: self.run.clone(),
            operator: self.core.clone(),
        })
    }
}

/// A slot that is in use, from [`Operator::slot`]. It may be kept across an `await`, or sent along
/// with a request.
#[must_use = "the slot is given back when this is dropped"]
pub struct Slot {
    #[cfg(feature = "enabled")]
    _held: Option<HeldSlot>,
}
opaque_debug!(Slot);

/// The future of [`FutureExt::in_slot`](crate::FutureExt::in_slot).
#[must_use = "futures do nothing unless they are polled"]
pub struct InSlot<F> {
    future: F,
    /// The owner and the limit, until the first poll.
    #[cfg(feature = "enabled")]
    wanted: Option<(SlotOwner, usize)>,
    #[cfg(feature = "enabled")]
    probe: Option<SlotProbe>,
}
opaque_debug!(InSlot<F>);

impl<F> InSlot<F> {
    pub(crate) fn new(future: F, operator: &Operator, limit: usize) -> Self {
        Self {
            future,
            #[cfg(feature = "enabled")]
            wanted: operator.slot_owner().map(|owner| (owner, limit)),
            #[cfg(feature = "enabled")]
            probe: None,
        }
    }
}

impl<F: Future> Future for InSlot<F> {
    type Output = F::Output;

    #[inline]
    #[allow(unsafe_code)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: as in `InWorker`.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: as in `InWorker`.
        let future = unsafe { Pin::new_unchecked(&mut this.future) };
        on!({
            if let Some((owner, limit)) = this.wanted.take() {
                this.probe = Some(SlotProbe::new(owner, limit));
            }
            if let Some(probe) = &mut this.probe {
                let poll = probe.poll(context, |context| future.poll(context));
                this.probe.take_if(|_| poll.is_ready());
                return poll;
            }
        });
        future.poll(context)
    }
}
