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

use super::grace::Grace;
use crate::{Limits, lock};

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
    grace: Grace,
    /// The one thread that can run this socket, if its runtime has no other.
    only_thread: Option<ThreadId>,
}

impl Sockets {
    pub(crate) fn count(&self) -> usize {
        lock(&self.table).seats.len()
    }

    /// A place for one more socket, unless the limit is reached.
    pub(super) fn take_seat(self: &Arc<Self>, limits: &Limits) -> Option<Seat> {
        let single_threaded = Handle::try_current()
            .is_ok_and(|runtime| runtime.runtime_flavor() == RuntimeFlavor::CurrentThread);
        let only_thread = single_threaded.then(|| thread::current().id());
        let mut table = lock(&self.table);
        if table.seats.len() >= limits.connections {
            return None;
        }
        table.seats_taken += 1;
        let number = table.seats_taken;
        table.seats.insert(
            number,
            Progress {
                finished_round: 0,
                grace: Grace::new(limits.flush_grace, Instant::now()),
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
        let mut counted_to = began;
        loop {
            let now = Instant::now();
            let (mut all_finished, mut wait) = (true, Duration::ZERO);
            for seat in table.seats.values_mut() {
                seat.grace.spend(counted_to, now);
                if seat.finished_round >= round {
                    continue;
                }
                all_finished = false;
                // A socket that needs this very thread cannot get on while we hold it.
                if seat.only_thread != this_thread {
                    wait = wait.max(seat.grace.left(now).unwrap_or(Duration::MAX));
                }
            }
            counted_to = now;
            let wait = wait.min(patience.saturating_sub(now - began));
            if wait.is_zero() {
                return all_finished;
            }
            let woken = self.progressed.wait_timeout(table, wait);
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

    /// Says whether a write is waiting for the client to read.
    pub(super) fn set_blocked(&self, blocked: bool) {
        if let Some(seat) = lock(&self.sockets.table).seats.get_mut(&self.number) {
            seat.grace.set_blocked(blocked, Instant::now());
        }
        self.sockets.progressed.notify_all();
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        lock(&self.sockets.table).seats.remove(&self.number);
        self.sockets.progressed.notify_all();
    }
}
