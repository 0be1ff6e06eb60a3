//! The collector: merges what processes send to `/ingest`, and publishes and records their runs.
//!
//! One thread does all of it, so that no lock is shared and the server's runtime only moves bytes. A
//! connection has one message with that thread at a time, which bounds the queue.

mod decode;
pub mod merge;
mod runs;

use std::{
    io,
    sync::Arc,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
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
        place: Option<Place>,
        message: Message,
        arrived: Instant,
        answer: oneshot::Sender<Result<Taken, Refused>>,
    },
    Leave(Place, Instant),
    /// The sender is dropped once the runs are stored, or at the deadline.
    Stop(Instant, Sender<()>),
}

/// Where a connection's messages go.
#[derive(Clone, Copy)]
struct Place {
    run: u64,
    member: Member,
    /// The number of channel rows in its last sample.
    channels: usize,
}

/// What came of a message.
pub(crate) struct Taken {
    place: Place,
    /// For a hello: the run that the process has joined, and whether it wants that run's events.
    pub(crate) joined: Option<(flowgauge_proto::ListedRun, bool)>,
    /// Whether it held the process's last sample.
    pub(crate) is_last: bool,
}

/// Why a connection ends, and its close code.
pub(crate) struct Refused {
    pub(crate) code: u16,
    pub(crate) cause: String,
}

impl Refused {
    /// Sending the same again is of no use.
    pub(crate) fn for_good(cause: impl Into<String>) -> Self {
        Self {
            code: close_code::POLICY,
            cause: cause.into(),
        }
    }

    fn for_now(cause: impl Into<String>) -> Self {
        Self {
            code: close_code::AGAIN,
            cause: cause.into(),
        }
    }

    fn stopping() -> Self {
        Self::for_now("the collector is stopping")
    }
}

impl From<MergeError> for Refused {
    fn from(error: MergeError) -> Self {
        Self::for_good(error.to_string())
    }
}

/// One process's connection. Dropping it tells the collector that the process has left.
pub(crate) struct Inlet {
    collector: Collector,
    place: Option<Place>,
}

impl Inlet {
    pub(crate) fn new(collector: Collector) -> Self {
        Self {
            collector,
            place: None,
        }
    }

    pub(crate) async fn take(&mut self, message: Message) -> Result<Taken, Refused> {
        let (answer, answered) = oneshot::channel();
        let _ = self.collector.0.send(Command::Take {
            place: self.place,
            message,
            arrived: Instant::now(),
            answer,
        });
        let taken = answered.await.map_err(|_| Refused::stopping())??;
        self.place = Some(taken.place);
        Ok(taken)
    }

    pub(crate) fn has_joined(&self) -> bool {
        self.place.is_some()
    }
}

impl Drop for Inlet {
    fn drop(&mut self) {
        if let Some(place) = self.place {
            let _ = self.collector.0.send(Command::Leave(place, Instant::now()));
        }
    }
}

impl Collector {
    pub(crate) fn start(hub: &Hub, stored: &Arc<Stored>, limits: &Arc<Limits>) -> io::Result<Self> {
        let runs = Runs::new(hub.clone(), Arc::clone(stored), Arc::clone(limits));
        let (sender, commands) = mpsc::channel();
        let thread = thread::Builder::new().name("flowgauge-merge".into());
        thread.spawn(move || serve(runs, &commands))?;
        Ok(Self(sender))
    }

    /// Ends every run, and waits for at most `patience` until they are stored.
    pub(crate) fn stop(&self, patience: Duration) {
        let (storing, stored) = mpsc::channel();
        let _ = self
            .0
            .send(Command::Stop(Instant::now() + patience, storing));
        let _ = stored.recv_timeout(patience);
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
        // What has arrived comes first, so that no process is thought silent for this thread's delay.
        for command in first.into_iter().chain(commands.try_iter()).take(BATCH) {
            match command {
                Command::Take {
                    place,
                    message,
                    arrived,
                    answer,
                } => {
                    if let Err(Ok(unheard)) = answer.send(runs.take(place, message, arrived)) {
                        runs.leave(unheard.place, arrived);
                    }
                }
                Command::Leave(place, at) => runs.leave(place, at),
                Command::Stop(deadline, _storing) => return runs.close(deadline),
            }
        }
        if Instant::now() >= poll_at {
            poll_at = Instant::now() + POLL;
            runs.poll();
        }
    }
}
