//! From a run's topology and samples to its snapshots: the fold, then the analysis.

use std::{sync::Arc, time::Duration};

use flowgauge_proto::{RunInfo, Sample, Topology};

use crate::{
    analysis::{self, Diagnoser, Moment},
    fold::{
        FoldError, check_rows,
        declared::Declared,
        detail::Detail,
        history::{Counters, History},
        reading::Reading,
        shape::Shape,
        view::View,
        workers::WorkerReader,
    },
    model::*,
    settings::Settings,
    snapshot::Snapshot,
};

/// Folds the samples of one run into snapshots.
///
/// Its memory grows with the topology, and not with the number of samples.
#[derive(Debug)]
pub struct Pipeline {
    info: Arc<RunInfo>,
    settings: Settings,
    declared: Declared,
    shape: Shape,
    history: History,
    reader: WorkerReader,
    reading: Reading,
    /// Absent only in a benchmark of the figures alone.
    pub(crate) diagnoser: Option<Diagnoser>,
    latest: Option<Arc<Snapshot>>,
    snapshots: u64,
}

impl Pipeline {
    /// A fold that knows no operator yet.
    pub fn new(info: RunInfo, settings: Settings) -> Self {
        Self {
            history: History::new(&info),
            info: Arc::new(info),
            settings,
            declared: Declared::default(),
            shape: Shape::default(),
            reader: WorkerReader::default(),
            reading: Reading {
                state: State::Running,
                ..Reading::default()
            },
            diagnoser: Some(Diagnoser::default()),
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
        if let Some(coverage) = &sample.coverage {
            self.shape.cover(coverage);
        }
        let before = self.reading.counters.at;
        let now = sample.elapsed_nanos.max(before);
        let mut from = self.history.window_start(now);
        // What the last sample left is freed first, so that its memory serves again.
        (self.latest, self.reading) = (None, Reading::default());
        self.reading = Reading::new(&self.shape, sample, now, &from, &mut self.reader);
        if self.reading.missing.jumped_at > from.at {
            // Totals have jumped within the window, so it begins anew.
            from = self.history.restart(&self.reading.counters);
            self.reading = Reading::new(&self.shape, sample, now, &from, &mut self.reader);
        }
        if let Some(diagnoser) = &mut self.diagnoser {
            diagnoser.follow(&self.shape.graph);
        }
        if self.reading.state.has_ended() {
            return Ok(self.publish(self.report(), Arc::default()));
        }
        let view = View::new(&self.shape, &self.reading, &from, false);
        let mut status = view.figures(&self.info, &self.settings);
        if let Some(diagnoser) = &mut self.diagnoser {
            let middle = self.history.middle(now);
            let moment = Moment {
                sample,
                before,
                middle: middle.as_deref(),
            };
            diagnoser.conclude_live(&view, moment, &self.settings, &mut status);
        }
        self.history.offer(&self.reading.counters);
        Ok(self.publish(status, from))
    }

    /// How far back the samples reach on which a snapshot depends, its phases apart. A new fold that
    /// is given the topology and only those samples, from one at least this old, makes the same status.
    pub fn memory(&self) -> Duration {
        let verdict =
            Duration::from_nanos(self.history.reach().saturating_add(analysis::HOLD_NANOS));
        verdict.max(self.settings.stall_after)
    }

    /// Replaces the phases so far, for a replay that has skipped samples. The newest snapshot is made
    /// again with them, under the same number.
    pub fn restore_phases(&mut self, phases: Vec<Phase>) {
        let Some(diagnoser) = &mut self.diagnoser else {
            return;
        };
        diagnoser.restore_phases(phases);
        let phases = diagnoser.phases_until(self.reading.counters.at);
        let Some(last) = self.latest.take() else {
            return;
        };
        let status = if last.has_ended() {
            self.report()
        } else {
            Status {
                phases,
                ..last.status.clone()
            }
        };
        self.snapshots -= 1;
        self.publish(status, last.detail.from.clone());
    }

    /// The newest snapshot.
    pub fn latest(&self) -> Option<&Arc<Snapshot>> {
        self.latest.as_ref()
    }

    /// The report so far: the status over the whole run, whether or not it has ended.
    pub fn report(&self) -> Status {
        let start = Counters::default();
        let view = View::new(&self.shape, &self.reading, &start, true);
        let mut status = view.figures(&self.info, &self.settings);
        if let Some(diagnoser) = &self.diagnoser {
            diagnoser.conclude_whole_run(&view, &self.settings, &mut status);
        }
        status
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
        check_rows(sample, self.declared.rows(), self.reading.rows).map(drop)
    }

    fn publish(&mut self, status: Status, from: Arc<Counters>) -> Arc<Snapshot> {
        self.snapshots = self.snapshots.saturating_add(1).max(self.reading.sequence);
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
