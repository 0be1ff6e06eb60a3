//! The open websockets, as far as other threads need to know them: to count, flush and close them.
//!
//! A flush begins a new round and wakes every socket. A socket has finished a round once it has
//! woken in it and has come back for more, having written all that it found.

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

use crate::lock;

/// What all sockets are told.
#[derive(Clone, Copy, Default)]
pub(super) struct Call {
    pub(super) round: u64,
    pub(super) closing: bool,
}

#[derive(Default)]
pub(crate) struct Sockets {
    table: Mutex<Table>,
    progressed: Condvar,
    calls: watch::Sender<Call>,
}

#[derive(Default)]
struct Table {
    seats: HashMap<u64, Progress>,
    seats_taken: u64,
}

struct Progress {
    finished_round: u64,
    blocked_since: Option<Instant>,
    /// The one thread that can run this socket, if its runtime has no other.
    only_thread: Option<ThreadId>,
}

impl Sockets {
    pub(crate) fn count(&self) -> usize {
        lock(&self.table).seats.len()
    }

    /// A place for one more socket, unless `limit` are open.
    pub(super) fn take_seat(self: &Arc<Self>, limit: usize) -> Option<Seat> {
        let single_threaded = Handle::try_current()
            .is_ok_and(|runtime| runtime.runtime_flavor() == RuntimeFlavor::CurrentThread);
        let only_thread = single_threaded.then(|| thread::current().id());
        let mut table = lock(&self.table);
        if table.seats.len() >= limit {
            return None;
        }
        table.seats_taken += 1;
        let number = table.seats_taken;
        table.seats.insert(
            number,
            Progress {
                finished_round: 0,
                blocked_since: None,
                only_thread,
            },
        );
        Some(Seat {
            sockets: Arc::clone(self),
            number,
            calls: self.calls.subscribe(),
        })
    }

    pub(crate) fn flush(&self, patience: Duration) -> bool {
        let began = Instant::now();
        let mut round = 0;
        self.calls.send_modify(|call| {
            call.round += 1;
            round = call.round;
        });
        let this_thread = Some(thread::current().id());
        let mut table = lock(&self.table);
        loop {
            let mut behind = table
                .seats
                .values()
                .filter(|seat| seat.finished_round < round)
                .peekable();
            if behind.peek().is_none() {
                return true;
            }
            // A socket that needs this very thread cannot get on while we hold it.
            let longest_wait = behind
                .filter(|seat| seat.only_thread != this_thread)
                .map(|seat| seat.blocked_since.map_or(began, |since| since.min(began)))
                .max()
                .map_or(Duration::ZERO, |since| {
                    patience.saturating_sub(since.elapsed())
                });
            if longest_wait.is_zero() {
                return false;
            }
            let woken = self.progressed.wait_timeout(table, longest_wait);
            table = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// Has every socket write what it owes and close, and ends when all have.
    pub(crate) async fn close_all(&self) {
        self.calls.send_modify(|call| call.closing = true);
        self.calls.closed().await;
        // The `App` may be served again.
        self.calls.send_modify(|call| call.closing = false);
    }
}

/// One socket's entry, which leaves with it.
pub(super) struct Seat {
    sockets: Arc<Sockets>,
    number: u64,
    pub(super) calls: watch::Receiver<Call>,
}

impl Seat {
    pub(super) fn finish_round(&self, round: u64) {
        let mut table = lock(&self.sockets.table);
        if let Some(seat) = table.seats.get_mut(&self.number)
            && seat.finished_round < round
        {
            seat.finished_round = round;
            self.sockets.progressed.notify_all();
        }
    }

    pub(super) fn set_blocked_since(&self, since: Option<Instant>) {
        if let Some(seat) = lock(&self.sockets.table).seats.get_mut(&self.number) {
            seat.blocked_since = since;
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        lock(&self.sockets.table).seats.remove(&self.number);
        self.sockets.progressed.notify_all();
    }
}
