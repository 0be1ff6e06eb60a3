//! The collector's work in the store besides recording. It has its own thread, so that a slow disk
//! holds up no merge.

use std::{
    io,
    sync::mpsc::{self, Receiver, Sender, SyncSender},
    thread,
    time::Duration,
};

use flowgauge_store::{Recording, Store};

/// How many tasks may wait for the disk. Further ones are left out.
const WAITING: usize = 20_000;
/// Aliases of runs that are gone are cleared away after this many tasks, or more in a large store.
const SWEEP_EVERY: usize = 1024;
/// How long the end of a recording is waited for, before its file is deleted.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) enum Task {
    /// `alias` is to open `run`.
    Alias { alias: String, run: String },
    /// The run, whose recording has been ended, is now a part of another.
    Discard { run: String, recording: Recording },
    /// The sender is dropped when all earlier tasks are done.
    Flush(Sender<()>),
}

pub(super) struct Filing(SyncSender<Task>);

impl Filing {
    pub(super) fn start(store: Store) -> io::Result<Self> {
        let (sender, tasks) = mpsc::sync_channel(WAITING);
        let thread = thread::Builder::new().name("flowgauge-file".into());
        thread.spawn(move || work(&store, &tasks))?;
        Ok(Self(sender))
    }

    pub(super) fn add(&self, task: Task) {
        let _ = self.0.try_send(task);
    }

    pub(super) fn flush(&self, timeout: Duration) {
        let (doing, done) = mpsc::channel();
        self.add(Task::Flush(doing));
        let _ = done.recv_timeout(timeout);
    }
}

fn work(store: &Store, tasks: &Receiver<Task>) {
    let (mut until_sweep, mut has_warned) = (0_usize, false);
    for task in tasks {
        let done = match task {
            Task::Alias { alias, run } => store.add_alias(&alias, &run),
            Task::Discard { run, recording } => {
                recording.wait(PATIENCE);
                store.delete(&run)
            }
            Task::Flush(_done) => Ok(()),
        };
        if let Err(error) = done
            && !std::mem::replace(&mut has_warned, true)
        {
            tracing::warn!("a process's id may not open its collected run: {error}");
        }
        until_sweep =
            (until_sweep.checked_sub(1)).unwrap_or_else(|| store.sweep_aliases().max(SWEEP_EVERY));
    }
}
