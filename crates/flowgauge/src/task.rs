//! Futures as workers.

use std::pin::Pin;
use std::task::{Context, Poll};

#[cfg(feature = "enabled")]
use crate::hooks::{refusals, task::TaskProbe, waker::DropBegin};
use crate::wait::TaskWait;
use crate::{Activity, InSlot, Operator, Worker};

/// Makes a future a worker, or says what a future waits on.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// # async fn next_request() {}
/// use flowgauge::{Activity, FutureExt};
///
/// let task = async {
///     next_request().waits_as(Activity::OUTSIDE).await;
/// }
/// .in_operator(&run.operator("listen"));
/// # Ok::<(), flowgauge::Error>(())
/// ```
pub trait FutureExt: Future + Sized {
    /// Runs the future as a new worker of `operator`. See [`in_worker`](Self::in_worker).
    ///
    /// With many short tasks at once this is cheaper than `in_worker(operator.worker())`, because the worker may
    /// take any free index and need not have the lowest.
    #[inline(always)]
    fn in_operator(self, operator: &Operator) -> InWorker<Self> {
        self.in_worker(operator.task_worker())
    }

    /// Runs the future as `worker`, on any executor.
    ///
    /// Each poll is a step. After a poll the worker is blocked or starved if a channel said so, and
    /// awaiting otherwise. If a worker of the run ends that wait, as by releasing a lock, the wait is
    /// charged to its operator. From its wake to the next poll it is runnable. It ends as completed when
    /// the future does, as failed if a poll panics, and as killed if the future is dropped early.
    #[inline(always)]
    fn in_worker(self, worker: Worker) -> InWorker<Self> {
        #[cfg(feature = "enabled")]
        let probe = TaskProbe::new({ worker }.core.take());
        InWorker {
            #[cfg(feature = "enabled")]
            _drop_begin: probe.drop_begin(),
            future: self,
            #[cfg(feature = "enabled")]
            probe,
        }
    }

    /// Counts one of `operator`'s `limit` slots as in use, from the future's first poll to its end.
    ///
    /// Put it on each future that goes into `buffer_unordered(limit)` or the like. It limits nothing.
    fn in_slot(self, operator: &Operator, limit: usize) -> InSlot<Self> {
        InSlot::new(self, operator, limit)
    }

    /// While this future is pending, the task that awaits it is in `activity`.
    fn waits_as(self, activity: Activity<'_>) -> WaitsAs<'_, Self> {
        WaitsAs {
            future: self,
            activity,
            wait: TaskWait::default(),
        }
    }
}

impl<F: Future> FutureExt for F {}

/// The future of [`FutureExt::in_worker`].
#[must_use = "futures do nothing unless they are polled"]
pub struct InWorker<F> {
    // The fields are dropped in this order, which `DropBegin` relies on.
    #[cfg(feature = "enabled")]
    _drop_begin: DropBegin,
    future: F,
    #[cfg(feature = "enabled")]
    probe: TaskProbe,
}
opaque_debug!(InWorker<F>);

impl<F: Future> Future for InWorker<F> {
    type Output = F::Output;

    #[inline]
    #[allow(unsafe_code)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: `future` is never moved out, and the type has neither a `Drop` nor an `Unpin` of
        // its own, so it is pinned whenever `self` is. `probe` is never pinned. A crate that does
        // this projection would be a dependency while off.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: as above.
        let future = unsafe { Pin::new_unchecked(&mut this.future) };
        on!({ this.probe.poll(context, |context| future.poll(context)) } else { future.poll(context) })
    }
}

/// The future of [`FutureExt::waits_as`].
#[must_use = "futures do nothing unless they are polled"]
pub struct WaitsAs<'a, F> {
    future: F,
    activity: Activity<'a>,
    wait: TaskWait,
}
opaque_debug!(WaitsAs<'a, F>);

impl<F: Future> Future for WaitsAs<'_, F> {
    type Output = F::Output;

    #[inline]
    #[allow(unsafe_code)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: as in `InWorker`.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: as in `InWorker`.
        let poll = unsafe { Pin::new_unchecked(&mut this.future) }.poll(context);
        match poll {
            Poll::Ready(_) => {
                this.wait.end();
                on!({ refusals::asked_for(this.activity) });
            }
            Poll::Pending => this.wait.report(this.activity),
        }
        poll
    }
}
