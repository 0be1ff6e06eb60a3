//! The list in which threads and tasks wait for a credit channel.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::{Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Instant;

use crate::wait::{TaskWait, Waitable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

struct Waiter {
    /// `None` once it has been woken.
    waker: Option<Waker>,
    cost: u64,
}

#[derive(Default)]
pub(super) struct WaitList {
    waiters: BTreeMap<Ticket, Waiter>,
    tickets: u64,
}

impl WaitList {
    /// Joins the wait list, or keeps the place of `ticket`. Returns the waker that this replaces, for the
    /// caller to drop outside of the lock.
    pub(super) fn wait(
        &mut self,
        ticket: &mut Option<Ticket>,
        waker: &Waker,
        cost: u64,
    ) -> Option<Waker> {
        let ticket = *ticket.get_or_insert_with(|| {
            self.tickets += 1;
            Ticket(self.tickets)
        });
        self.waiters
            .insert(
                ticket,
                Waiter {
                    waker: Some(waker.clone()),
                    cost,
                },
            )?
            .waker
    }

    /// Gives up the place of `ticket`. Returns its waker, to be dropped outside of the lock.
    pub(super) fn leave(&mut self, ticket: &mut Option<Ticket>) -> Option<Waker> {
        self.waiters.remove(&ticket.take()?)?.waker
    }

    pub(super) fn is_turn_of(&self, ticket: Option<Ticket>) -> bool {
        self.waiters
            .first_key_value()
            .is_none_or(|(&first, _)| Some(first) == ticket)
    }

    pub(super) fn first_cost(&self) -> Option<u64> {
        self.waiters
            .first_key_value()
            .map(|(_, waiter)| waiter.cost)
    }

    pub(super) fn take_first_waker(&mut self) -> Option<Waker> {
        self.waiters.first_entry()?.get_mut().waker.take()
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

/// Polls on this thread until `poll` is ready, or gives `None` at `deadline`.
pub(super) fn block<R>(
    on: &Waitable,
    deadline: Option<Instant>,
    mut poll: impl FnMut(&Waker) -> Poll<R>,
) -> Option<R> {
    let _waiting = on.block();
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    loop {
        if let Poll::Ready(result) = poll(&waker) {
            return Some(result);
        }
        match deadline {
            Some(deadline) => {
                thread::park_timeout(deadline.checked_duration_since(Instant::now())?)
            }
            None => thread::park(),
        }
    }
}

/// Polls in the calling task until `poll` is ready.
pub(super) async fn pend<R>(on: &Waitable, mut poll: impl FnMut(&Waker) -> Poll<R>) -> R {
    let mut waiting = TaskWait::default();
    std::future::poll_fn(|context| {
        let result = poll(context.waker());
        if result.is_pending() {
            on.pend(&mut waiting);
        }
        result
    })
    .await
}
