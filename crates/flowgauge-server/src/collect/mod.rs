//! The collector: merges what processes send to `/ingest`, and publishes and records their runs.
//!
//! One thread does all of it, so that no lock is shared and the server's runtime only moves bytes. A
//! connection has one message with that thread at a time, which bounds the queue.

mod decode;
mod filing;
pub mod merge;
mod runs;

use std::{
    io,
    sync::Arc,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use axum::extract::ws::{Message, close_code};
use tokio::sync::oneshot;

use self::merge::{Member, MergeError};
use self::runs::Runs;
use crate::{Hub, Limits, stored::Stored};

/// How often runs are asked for their next sample.
const POLL: Duration = Duration::from_millis(10);
/// How many messages are taken between two polls at most.
const BATCH: usize = 1024;

/// The way to the collector's thread, which ends when the last of these is dropped.
#[derive(Clone)]
pub(crate) struct Collector(Sender<Command>);

enum Command {
    Take {
        membership: Option<Membership>,
        message: Message,
        arrived: Instant,
        answer: oneshot::Sender<Result<Accepted, Refused>>,
    },
    Leave(Membership, Instant),
    /// The sender is dropped once the runs are stored, or at the deadline.
    Stop(Instant, Sender<()>),
}

/// The run and the process that a connection belongs to.
#[derive(Clone, Copy)]
struct Membership {
    run: u64,
    member: Member,
    /// The number of channel rows in its last sample.
    channels: usize,
}

/// What came of a message.
pub(crate) struct Accepted {
    membership: Membership,
    /// For a hello: the run that the process has joined, and whether it wants that run's events.
    pub(crate) joined: Option<(flowgauge_proto::ListedRun, bool)>,
    /// Whether the message had the process's last sample.
    pub(crate) is_last: bool,
}

/// Why a connection ends, and its close code.
pub(crate) struct Refused {
    pub(crate) code: u16,
    pub(crate) cause: String,
}

impl Refused {
    /// A refusal that a retry would not change.
    pub(crate) fn permanent(cause: impl Into<String>) -> Self {
        Self {
            code: close_code::POLICY,
            cause: cause.into(),
        }
    }

    fn temporary(cause: impl Into<String>) -> Self {
        Self {
            code: close_code::AGAIN,
            cause: cause.into(),
        }
    }

    fn stopping() -> Self {
        Self::temporary("the collector is stopping")
    }
}

impl From<MergeError> for Refused {
    fn from(error: MergeError) -> Self {
        Self::permanent(error.to_string())
    }
}

/// One process's connection. Dropping it tells the collector that the process has left.
pub(crate) struct Connection {
    collector: Collector,
    membership: Option<Membership>,
}

impl Connection {
    pub(crate) fn new(collector: Collector) -> Self {
        Self {
            collector,
            membership: None,
        }
    }

    pub(crate) async fn take(&mut self, message: Message) -> Result<Accepted, Refused> {
        let (answer, answered) = oneshot::channel();
        let _ = self.collector.0.send(Command::Take {
            membership: self.membership,
            message,
            arrived: Instant::now(),
            answer,
        });
        let accepted = answered.await.map_err(|_| Refused::stopping())??;
        self.membership = Some(accepted.membership);
        Ok(accepted)
    }

    pub(crate) fn has_joined(&self) -> bool {
        self.membership.is_some()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(membership) = self.membership {
            let _ = self
                .collector
                .0
                .send(Command::Leave(membership, Instant::now()));
        }
    }
}

impl Collector {
    pub(crate) fn start(hub: &Hub, stored: &Arc<Stored>, limits: &Arc<Limits>) -> io::Result<Self> {
        let runs = Runs::new(hub.clone(), Arc::clone(stored), Arc::clone(limits));
        let (sender, commands) = mpsc::channel();
        flowgauge_probe::spawn("flowgauge-merge", move || serve(runs, &commands))?;
        Ok(Self(sender))
    }

    /// Ends every run, and waits for at most `timeout` until they are stored.
    pub(crate) fn stop(&self, timeout: Duration) {
        let (storing, stored) = mpsc::channel();
        let _ = self
            .0
            .send(Command::Stop(Instant::now() + timeout, storing));
        let _ = stored.recv_timeout(timeout);
    }
}

fn serve(mut runs: Runs, commands: &Receiver<Command>) {
    let mut poll_at = Instant::now();
    loop {
        let wait = match runs.is_empty() {
            true => Duration::MAX,
            false => poll_at.saturating_duration_since(Instant::now()),
        };
        let first = match commands.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return runs.close(Instant::now()),
            received => received.ok(),
        };
        // Messages are read before the runs are polled, so that this thread's delay makes no
        // process look silent.
        for command in first.into_iter().chain(commands.try_iter()).take(BATCH) {
            match command {
                Command::Take {
                    membership,
                    message,
                    arrived,
                    answer,
                } => {
                    if let Err(Ok(unanswered)) =
                        answer.send(runs.take(membership, message, arrived))
                    {
                        runs.leave(unanswered.membership, arrived);
                    }
                }
                Command::Leave(membership, at) => runs.leave(membership, at),
                Command::Stop(deadline, _storing) => return runs.close(deadline),
            }
        }
        if Instant::now() >= poll_at {
            poll_at = Instant::now() + POLL;
            runs.poll();
        }
    }
}
