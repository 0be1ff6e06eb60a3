//! Scripted runs that are recorded, for tests and benchmarks. No stability is promised.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use flowgauge_proto::Topology;
use flowgauge_status::testing::{Doing, Script};
use flowgauge_status::{Snapshot, State};

use crate::{Plan, Recorder, Recording, Store};

/// A run of the workflow `etl`: `read` is held back by `write`, at 100 records a second.
pub fn pipeline(id: &str) -> Script {
    let mut script = Script::new("etl");
    script.info.id = id.to_owned();
    script.info.started_unix_nanos = 1_769_817_600_000_000_000;
    let (read, write) = (script.stage("read"), script.stage("write"));
    let channel = script.connect(read, write, 8);
    script.spend(read, &[(Doing::Busy, 0.2), (Doing::Blocked(channel), 0.8)]);
    script.flow(channel, 100.0).queue(channel, 8);
    script
}

/// Makes the index list exactly these rows, so that a million runs need no million files.
#[cfg(feature = "index")]
pub fn replace_index(
    store: &Store,
    rows: impl Iterator<Item = crate::Summary>,
) -> crate::Result<()> {
    store.replace_index(rows)
}

/// A script whose every sample goes to a recorder.
#[derive(Debug)]
pub struct Recorded {
    /// Change it between ticks.
    pub script: Script,
    /// What the recorder has warned of.
    pub warnings: Arc<Mutex<Vec<String>>>,
    /// The run's way into the store.
    pub recording: Recording,
    sent: Topology,
}

impl Recorded {
    /// Begins to record, with a recorder of its own.
    pub fn new(store: &Store, script: Script) -> Self {
        Self::with(&Recorder::start().expect("a thread starts"), store, script)
    }

    /// Begins to record with this recorder.
    pub fn with(recorder: &Recorder, store: &Store, script: Script) -> Self {
        Self::within(None, recorder, store, script)
    }

    /// Like [`Self::with`], for a program that has a size limit of its own.
    pub fn within(limit: Option<u64>, recorder: &Recorder, store: &Store, script: Script) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = warnings.clone();
        let recording = recorder.begin(Plan {
            store: store.clone(),
            limit,
            info: script.info.clone(),
            settings: script.settings.clone(),
            warn: Box::new(move |warning| heard.lock().expect("no test panicked").push(warning)),
        });
        Self {
            script,
            warnings,
            recording,
            sent: Topology::default(),
        }
    }

    /// Lets time pass and takes a sample, without waiting for the disk.
    pub fn tick(&mut self, seconds: f64) -> Arc<Snapshot> {
        fn added<T: Clone>(all: &[T], sent: &mut Vec<T>) -> Vec<T> {
            let new = all[sent.len()..].to_vec();
            sent.extend_from_slice(&new);
            new
        }
        let snapshot = self.script.tick(seconds);
        let (all, sent) = (&self.script.topology, &mut self.sent);
        let new = Topology {
            scopes: added(&all.scopes, &mut sent.scopes),
            operators: added(&all.operators, &mut sent.operators),
            workers: added(&all.workers, &mut sent.workers),
            links: added(&all.links, &mut sent.links),
            channels: added(&all.channels, &mut sent.channels),
        };
        if new != Topology::default() {
            self.recording.extend(new);
        }
        let sample = Arc::new(self.script.sample.clone());
        self.recording.push(sample, snapshot.clone());
        snapshot
    }

    /// Ticks at the run's interval, waits for the disk, and gives each snapshot.
    pub fn run_for(&mut self, seconds: f64) -> Vec<Arc<Snapshot>> {
        let interval = self.script.info.interval_nanos as f64 / 1e9;
        let ticks = 0..(seconds / interval).round() as u64;
        let snapshots = ticks.map(|_| self.tick(interval)).collect();
        self.flush();
        snapshots
    }

    /// Waits for the disk.
    pub fn flush(&self) {
        assert!(self.wait(Duration::from_secs(120)), "the recorder is stuck");
    }

    /// As [`Recording::wait`].
    pub fn wait(&self, timeout: Duration) -> bool {
        self.recording.wait(timeout)
    }

    /// Takes the last sample a millisecond on, without waiting for the disk.
    pub fn end(&mut self, state: State) -> Arc<Snapshot> {
        self.script.sample.set_state(state.into());
        self.tick(0.001)
    }

    /// Runs for this long and ends, and gives the last snapshot once it is stored.
    pub fn finish_after(&mut self, seconds: f64, state: State) -> Arc<Snapshot> {
        self.run_for(seconds);
        let last = self.end(state);
        self.flush();
        last
    }
}

/// Holds up whoever next begins to record in a store, as a disk that hangs would.
#[cfg(unix)]
#[derive(Debug)]
pub struct HungDisk {
    path: std::path::PathBuf,
    pipe: Option<std::fs::File>,
}

#[cfg(unix)]
impl HungDisk {
    /// Puts a pipe in the place of the file with the store's limit.
    pub fn new(store: &Store) -> Self {
        std::fs::create_dir_all(store.folder()).expect("the folder can be made");
        let path = store.folder().join("limit");
        let made = std::process::Command::new("mkfifo").arg(&path).status();
        assert!(made.is_ok_and(|status| status.success()), "mkfifo failed");
        Self { path, pipe: None }
    }

    /// Waits until the recorder hangs. It goes on when this is dropped.
    pub fn await_recorder(&mut self) {
        let pipe = std::fs::File::options().write(true).open(&self.path);
        self.pipe = Some(pipe.expect("the pipe opens"));
        std::fs::remove_file(&self.path).expect("the pipe can be removed");
    }
}
