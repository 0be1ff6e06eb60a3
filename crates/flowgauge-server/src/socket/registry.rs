//! The open websockets, as far as other threads need to know them: to count, flush and close them.
//!
//! A flush begins a new round and wakes every socket. Each socket writes whatever is new, and
//! reports the round as finished when it next waits. The flush ends when all sockets have reported.

use std::{
    collections::HashMap,
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use tokio::{
    runtime::{Handle, RuntimeFlavor},
    sync::watch,
};

use super::budget::WaitBudget;
use crate::{Limits, lock};

/// What all sockets are told.
#[derive(Clone, Copy, Default)]
pub(super) struct Signal {
    pub(super) round: u64,
    pub(super) closing: bool,
}

#[derive(Default)]
pub(crate) struct Sockets {
    table: Mutex<Table>,
    progressed: Condvar,
    signals: watch::Sender<Signal>,
}

#[derive(Default)]
struct Table {
    open: HashMap<u64, Progress>,
    last_number: u64,
}

struct Progress {
    finished_round: u64,
    budget: WaitBudget,
    /// The one thread that can run this socket, if its runtime has no other.
    only_thread: Option<ThreadId>,
}

impl Sockets {
    pub(crate) fn count(&self) -> usize {
        lock(&self.table).open.len()
    }

    /// Registers one more socket, unless the connection limit is reached.
    pub(super) fn register(self: &Arc<Self>, limits: &Limits) -> Option<Registration> {
        let single_threaded = Handle::try_current()
            .is_ok_and(|runtime| runtime.runtime_flavor() == RuntimeFlavor::CurrentThread);
        let only_thread = single_threaded.then(|| thread::current().id());
        let mut table = lock(&self.table);
        if table.open.len() >= limits.connections {
            return None;
        }
        table.last_number += 1;
        let number = table.last_number;
        table.open.insert(
            number,
            Progress {
                finished_round: 0,
                budget: WaitBudget::new(limits.flush_budget, Instant::now()),
                only_thread,
            },
        );
        Some(Registration {
            sockets: Arc::clone(self),
            number,
            signals: self.signals.subscribe(),
        })
    }

    pub(crate) fn flush(&self, timeout: Duration) -> bool {
        let began = Instant::now();
        let mut round = 0;
        self.signals.send_modify(|signal| {
            signal.round += 1;
            round = signal.round;
        });
        let this_thread = Some(thread::current().id());
        let mut table = lock(&self.table);
        let mut counted_to = began;
        loop {
            let now = Instant::now();
            let (mut all_finished, mut wait) = (true, Duration::ZERO);
            for registration in table.open.values_mut() {
                registration.budget.spend(counted_to, now);
                if registration.finished_round >= round {
                    continue;
                }
                all_finished = false;
                // Waiting for a socket that runs on this thread would only block that socket.
                if registration.only_thread != this_thread {
                    wait = wait.max(registration.budget.left(now).unwrap_or(Duration::MAX));
                }
            }
            counted_to = now;
            let wait = wait.min(timeout.saturating_sub(now - began));
            if wait.is_zero() {
                return all_finished;
            }
            let woken = self.progressed.wait_timeout(table, wait);
            table = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Tells every socket to write what is new and close, and waits until all have closed.
    pub(crate) async fn close_all(&self) {
        self.signals.send_modify(|signal| signal.closing = true);
        self.signals.closed().await;
        // The `App` may be served again.
        self.signals.send_modify(|signal| signal.closing = false);
    }
}

/// One socket's entry in [`Sockets`]. Dropping it removes the entry.
pub(super) struct Registration {
    sockets: Arc<Sockets>,
    number: u64,
    pub(super) signals: watch::Receiver<Signal>,
}

impl Registration {
    pub(super) fn finish_round(&self, round: u64) {
        let mut table = lock(&self.sockets.table);
        if let Some(registration) = table.open.get_mut(&self.number)
            && registration.finished_round < round
        {
            registration.finished_round = round;
            self.sockets.progressed.notify_all();
        }
    }

    /// Says whether a write is waiting for the client to read.
    pub(super) fn set_blocked(&self, blocked: bool) {
        if let Some(registration) = lock(&self.sockets.table).open.get_mut(&self.number) {
            registration.budget.set_blocked(blocked, Instant::now());
        }
        self.sockets.progressed.notify_all();
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&self.sockets.table).open.remove(&self.number);
        self.sockets.progressed.notify_all();
    }
}
