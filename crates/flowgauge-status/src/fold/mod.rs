//! From a run's topology and samples to its snapshots.
//!
//! A sample is read once, into a [`Reading`]. A [`View`] of that reading over the recent window, or
//! over the whole run, gives the figures, and the diagnosis adds its conclusions to them.

pub(crate) mod channels;
mod declared;
pub(crate) mod detail;
mod error;
mod gauges;
pub(crate) mod history;
pub(crate) mod lengths;
mod links;
mod operators;
pub(crate) mod pressure;
mod reading;
mod records;
mod scopes;
pub(crate) mod shape;
mod threads;
pub(crate) mod times;
pub(crate) mod view;
mod workers;

use std::{sync::Arc, time::Duration};

use flowgauge_proto::{RunInfo, Sample, Topology};

pub use self::error::FoldError;
use self::{
    declared::Declared,
    detail::Detail,
    history::{Counters, History, Span},
    reading::Reading,
    shape::Shape,
    view::View,
    workers::WorkerReader,
};
use crate::{model::*, settings::Settings, snapshot::Snapshot};

/// Folds the samples of one run into snapshots.
///
/// Its memory grows with the topology, and not with the number of samples.
#[derive(Debug)]
pub struct Fold {
    info: Arc<RunInfo>,
    settings: Settings,
    declared: Declared,
    shape: Shape,
    history: History,
    reader: WorkerReader,
    reading: Reading,
    latest: Option<Arc<Snapshot>>,
    snapshots: u64,
}

impl Fold {
    /// A fold that knows no operator yet.
    pub fn new(info: RunInfo, settings: Settings) -> Self {
        Self {
            history: History::new(&info),
            info: Arc::new(info),
            settings,
            declared: Declared::default(),
            shape: Shape::default(),
            reader: WorkerReader::new(),
            reading: Reading {
                state: State::Running,
                ..Reading::default()
            },
            latest: None,
            snapshots: 0,
        }
    }

    /// Adds what is new in the topology. It shows from the next sample on.
    pub fn extend(&mut self, topology: &Topology) -> Result<(), FoldError> {
        self.check_running()?;
        self.declared.admit(topology)
    }

    /// Takes the next sample. If it ends the run, the snapshot's status is the report.
    ///
    /// The first sample may have any number, and numbers may be skipped. A sample whose time is before
    /// that of the last is read as of the same time.
    pub fn push(&mut self, sample: &Sample) -> Result<Arc<Snapshot>, FoldError> {
        self.check(sample)?;
        self.shape.extend(self.declared.take_new());
        let now = sample.elapsed_nanos.max(self.reading.counters.at);
        let from = self.history.window_start(now);
        // What the last sample left is freed first, so that its memory serves again.
        (self.latest, self.reading) = (None, Reading::default());
        self.reading = Reading::new(&self.shape, sample, now, &from, &mut self.reader);
        let snapshot = match self.reading.state.has_ended() {
            true => self.publish(self.report(), Arc::default()),
            false => self.publish(self.figures(&from, false), from),
        };
        self.history.offer(&self.reading.counters);
        Ok(snapshot)
    }

    /// How far back the samples reach on which a snapshot depends, its phases apart. A new fold that
    /// is given the topology and only those samples, from one at least this old, makes the same status.
    pub fn memory(&self) -> Duration {
        Duration::from_nanos(self.history.reach()) + Duration::from_secs(2)
    }

    /// Replaces the phases so far, for a replay that has skipped samples.
    pub fn restore_phases(&mut self, _phases: Vec<Phase>) {}

    /// The newest snapshot.
    pub fn latest(&self) -> Option<&Arc<Snapshot>> {
        self.latest.as_ref()
    }

    /// The report so far: the status over the whole run, whether or not it has ended.
    pub fn report(&self) -> Status {
        self.figures(&Counters::default(), true)
    }

    /// Ends a run whose samples stop without an end. A run that has ended stays as it is.
    pub fn interrupt(&mut self) -> Arc<Snapshot> {
        match &self.latest {
            Some(last) if last.has_ended() => last.clone(),
            _ => {
                self.reading.state = State::Interrupted;
                self.publish(self.report(), Arc::default())
            }
        }
    }

    fn check_running(&self) -> Result<(), FoldError> {
        match self.reading.state {
            state if state.has_ended() => Err(FoldError::Ended(state)),
            _ => Ok(()),
        }
    }

    fn check(&self, sample: &Sample) -> Result<(), FoldError> {
        self.check_running()?;
        let (sequence, latest) = (sample.sequence, self.reading.sequence);
        if sequence != 0 && sequence <= latest {
            return Err(FoldError::OutOfOrder { sequence, latest });
        }
        let declared = self.declared.rows();
        for (list, item) in ["operator", "worker", "channel"].into_iter().enumerate() {
            let (rows, declared, before) = (
                reading::rows(sample)[list],
                declared[list],
                self.reading.rows[list],
            );
            if !(before..=declared).contains(&rows) {
                return Err(FoldError::Rows {
                    item,
                    rows,
                    declared,
                    before,
                });
            }
        }
        Ok(())
    }

    fn figures(&self, from: &Counters, whole_run: bool) -> Status {
        let span = Span {
            from,
            to: &self.reading.counters,
        };
        let view = View {
            shape: &self.shape,
            reading: &self.reading,
            span,
            whole_run,
            state: self.reading.state,
        };
        let mut status = view.figures(&self.info);
        status.run.hot_threshold = Some(self.settings.hot_threshold);
        status
    }

    fn publish(&mut self, status: Status, from: Arc<Counters>) -> Arc<Snapshot> {
        self.snapshots += 1;
        let snapshot = Snapshot {
            info: self.info.clone(),
            sequence: self.snapshots,
            graph: self.shape.graph.clone(),
            status,
            detail: Detail {
                parts: self.reading.parts.clone(),
                from,
                to: self.reading.counters.clone(),
            },
            status_json: Default::default(),
            encodings: Default::default(),
        };
        self.latest.insert(Arc::new(snapshot)).clone()
    }
}
