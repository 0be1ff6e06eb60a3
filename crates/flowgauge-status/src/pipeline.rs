//! From a run's topology and samples to its snapshots: the fold, then the analysis.

use std::{sync::Arc, time::Duration};

use flowgauge_proto::{RunInfo, Sample, Topology};

use crate::{
    analysis::{self, Analyzer},
    condense::Condenser,
    dormant::Dormant,
    fold::{Fold, FoldError},
    model::{Phase, Status},
    settings::Settings,
    snapshot::Snapshot,
};

/// Turns the samples of one run into snapshots.
///
/// Its memory grows with the topology, and not with the number of samples. It keeps no sample, so the methods that
/// make a report take `last`, the sample that was pushed last.
#[derive(Debug)]
pub struct Pipeline {
    info: Arc<RunInfo>,
    settings: Settings,
    condenser: Condenser,
    fold: Fold,
    analyzer: Analyzer,
    latest: Option<Arc<Snapshot>>,
    /// The number of the newest snapshot.
    sequence: u64,
}

impl Pipeline {
    /// A pipeline that knows no operator yet.
    pub fn new(info: RunInfo, settings: Settings) -> Self {
        Self {
            condenser: Condenser::default(),
            fold: Fold::new(&info),
            info: Arc::new(info),
            settings,
            analyzer: Analyzer::default(),
            latest: None,
            sequence: 0,
        }
    }

    /// Adds what is new in the topology. It shows from the next sample on.
    pub fn extend(&mut self, topology: &Topology) -> Result<(), FoldError> {
        self.fold.extend(topology)
    }

    /// In place of every [`extend`](Self::extend), for the sampler, whose input is trusted and who knows
    /// which rows are `dormant`. `last` is the sample that was pushed last, with an empty row for each new item.
    pub fn update(
        &mut self,
        new: &Topology,
        dormant: &Arc<Dormant>,
        last: &Sample,
    ) -> Result<(), FoldError> {
        if let Some(renumbering) = self.condenser.update(&mut self.fold, new, dormant, last)? {
            self.analyzer.renumber(&renumbering);
        }
        Ok(())
    }

    /// Takes the next sample. If it ends the run, the snapshot's status is the report.
    ///
    /// The first sample may have any number, and numbers may be skipped. A sample whose time is before
    /// that of the last is read as of the same time.
    pub fn push(&mut self, sample: &Sample) -> Result<Arc<Snapshot>, FoldError> {
        let (last, sample) = (sample, self.condenser.sample(sample));
        self.fold.check(sample)?;
        // The last snapshot is freed first, so that the new one can reuse its memory.
        self.latest = None;
        self.fold.push(sample);
        if self.fold.has_ended() {
            return Ok(self.publish(self.report(last)));
        }
        let window = self.fold.window(sample);
        let mut status = window.figures(&self.info, &self.settings);
        let (measures, waits) = (window.measures(), self.fold.waits(sample));
        self.analyzer.conclude_live(
            self.fold.graph(),
            &measures,
            &waits,
            &self.settings,
            &mut status,
        );
        drop(waits);
        Ok(self.publish(status))
    }

    /// How far back the samples reach on which a snapshot depends, its phases apart. A new pipeline
    /// that is given the topology and only the samples from at least this long ago makes the same status.
    /// Only [`Snapshot::slow_figures`] go back further, so a recorded sample carries them.
    pub fn memory(&self) -> Duration {
        let verdict = self
            .fold
            .reach_nanos()
            .saturating_add(analysis::HYSTERESIS_NANOS);
        Duration::from_nanos(verdict).max(self.settings.stall_after)
    }

    /// Replaces the phases so far, for a replay that has skipped samples. The newest snapshot is made
    /// again with them, under the same number.
    pub fn restore_phases(&mut self, phases: Vec<Phase>, last: &Sample) {
        self.analyzer.restore_phases(phases);
        let Some(latest) = self.latest.take() else {
            return;
        };
        let status = if latest.has_ended() {
            self.report(last)
        } else {
            Status {
                phases: self
                    .analyzer
                    .phases_until(latest.status.run.elapsed_seconds),
                ..latest.status.clone()
            }
        };
        self.sequence -= 1;
        self.publish(status);
    }

    /// The newest snapshot.
    pub fn latest(&self) -> Option<&Arc<Snapshot>> {
        self.latest.as_ref()
    }

    /// The report so far: the status over the whole run, whether or not it has ended.
    pub fn report(&self, last: &Sample) -> Status {
        let run = self.fold.whole_run(self.condenser.newest(last));
        let mut status = run.figures(&self.info, &self.settings);
        self.analyzer.conclude_whole_run(
            self.fold.graph(),
            &run.measures(),
            &self.settings,
            &mut status,
        );
        status
    }

    /// Ends a run whose samples stop without an end. A run that has ended stays as it is.
    pub fn interrupt(&mut self, last: &Sample) -> Arc<Snapshot> {
        match &self.latest {
            Some(latest) if latest.has_ended() => latest.clone(),
            _ => {
                self.fold.interrupt();
                self.publish(self.report(last))
            }
        }
    }

    fn publish(&mut self, status: Status) -> Arc<Snapshot> {
        self.sequence = self.sequence.saturating_add(1).max(self.fold.sequence());
        let mut detail = self.fold.detail();
        detail.slow_figures = self.condenser.true_figures(detail.slow_figures);
        let snapshot = Snapshot {
            info: self.info.clone(),
            sequence: self.sequence,
            graph: self.fold.graph().clone(),
            status,
            detail,
            dormant: Arc::clone(&self.condenser.dormant),
            status_json: Default::default(),
            encodings: Default::default(),
        };
        self.latest.insert(Arc::new(snapshot)).clone()
    }
}
