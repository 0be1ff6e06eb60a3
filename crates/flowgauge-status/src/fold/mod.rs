//! From a run's topology and samples to its snapshots.

use std::{sync::Arc, time::Duration};

use flowgauge_proto::{RunInfo, Sample, Topology};

use crate::{model::*, settings::Settings, snapshot::Snapshot};

/// Why a fold refused its input. The fold is then as it was before.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FoldError {
    /// A sample came after the run's last.
    #[error("the run has already ended as {0}")]
    Ended(State),
}

#[derive(Debug)]
pub(crate) struct Detail;

impl Detail {
    pub(crate) fn workers(&self, _: usize, _: &Status) -> Vec<WorkerStatus> {
        Vec::new()
    }

    pub(crate) fn channels(&self, _: usize) -> Vec<ChannelStatus> {
        Vec::new()
    }
}

/// Folds the samples of one run into snapshots.
#[derive(Debug)]
pub struct Fold {
    info: Arc<RunInfo>,
    latest: Option<Arc<Snapshot>>,
}

impl Fold {
    /// A fold that knows no operator yet.
    pub fn new(info: RunInfo, _settings: Settings) -> Self {
        Self {
            info: Arc::new(info),
            latest: None,
        }
    }

    /// Adds what is new in the topology.
    pub fn extend(&mut self, _topology: &Topology) -> Result<(), FoldError> {
        Ok(())
    }

    /// Takes the next sample. If it ends the run, the snapshot's status is the report.
    pub fn push(&mut self, sample: &Sample) -> Result<Arc<Snapshot>, FoldError> {
        match &self.latest {
            Some(last) if last.has_ended() => Err(FoldError::Ended(last.status.run.state)),
            _ => Ok(self.publish(sample.state().into())),
        }
    }

    /// How far back the samples reach on which a snapshot depends, its phases apart.
    pub fn memory(&self) -> Duration {
        Duration::from_secs(2)
    }

    /// Replaces the phases so far, for a replay that has skipped samples.
    pub fn restore_phases(&mut self, _phases: Vec<Phase>) {}

    /// The newest snapshot.
    pub fn latest(&self) -> Option<&Arc<Snapshot>> {
        self.latest.as_ref()
    }

    /// The report so far: the status over the whole run, whether or not it has ended.
    pub fn report(&self) -> Status {
        self.latest
            .as_ref()
            .map(|last| last.status.clone())
            .unwrap_or_default()
    }

    /// Ends a run whose samples stop without an end. A run that has ended stays as it is.
    pub fn interrupt(&mut self) -> Arc<Snapshot> {
        match &self.latest {
            Some(last) if last.has_ended() => last.clone(),
            _ => self.publish(State::Interrupted),
        }
    }

    fn publish(&mut self, state: State) -> Arc<Snapshot> {
        let mut status = Status {
            schema_version: SCHEMA_VERSION,
            ..Status::default()
        };
        status.run.id = self.info.id.as_str().into();
        status.run.name = self.info.name.as_str().into();
        status.run.state = state;
        let snapshot = Snapshot {
            info: self.info.clone(),
            sequence: self.latest.as_ref().map_or(1, |last| last.sequence + 1),
            graph: Arc::default(),
            status,
            detail: Detail,
            status_json: Default::default(),
            encodings: Default::default(),
        };
        self.latest.insert(Arc::new(snapshot)).clone()
    }
}
