//! Tells a wait on a channel from a yield for tokio's cooperative budget.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::task::coop;

use crate::Activity;
use crate::hooks::task::yields_for_budget;
use crate::meter::Meter;
use crate::wait::{TaskWait, Waitable};

/// Gets room through `attempt` where the real future would be ready at its first poll, and at that
/// future's price of one unit of the budget. It is never pending. With `None`, nothing has changed.
///
/// A try cannot jump the line: room goes to those that wait before anyone else sees it.
#[inline(always)]
pub(super) fn at_once<P, E>(attempt: impl Fn() -> Result<P, E>) -> impl Future<Output = Option<P>> {
    std::future::poll_fn(move |context| {
        let room = coop::has_budget_remaining()
            .then(|| attempt().ok())
            .flatten();
        if room.is_some()
            && let Poll::Ready(budget) = coop::poll_proceed(context)
        {
            budget.made_progress();
        }
        Poll::Ready(room)
    })
}

/// Reports a `Pending`. `could_go_on` says whether the channel had the room or the message.
#[inline(never)]
pub(super) fn pend(
    end: Option<&Waitable>,
    wait: &mut TaskWait,
    context: &mut Context<'_>,
    could_go_on: &dyn Fn() -> bool,
) {
    if !coop::has_budget_remaining() && could_go_on() && yields_for_budget(context) {
        wait.report(Activity::RUNNABLE);
    } else if let Some(end) = end {
        end.pend(wait);
    }
}

pin_project_lite::pin_project! {
    /// A real future that waits for room.
    pub(super) struct ForRoom<'a, T, F> {
        #[pin]
        future: F,
        meter: &'a Meter<T>,
        wait: TaskWait,
        // Read before the first poll, since a future that yields may by then hold the last permit.
        had_room: bool,
    }
}

impl<'a, T, F> ForRoom<'a, T, F> {
    #[inline(always)]
    pub(super) fn new(meter: &'a Meter<T>, had_room: bool, future: F) -> Self {
        Self {
            future,
            meter,
            wait: TaskWait::default(),
            had_room,
        }
    }
}

impl<T, F: Future> Future for ForRoom<'_, T, F> {
    type Output = F::Output;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let poll = this.future.poll(context);
        if poll.is_pending() {
            let had_room = std::mem::take(this.had_room);
            pend(this.meter.waitable(), this.wait, context, &|| had_room);
        }
        poll
    }
}
