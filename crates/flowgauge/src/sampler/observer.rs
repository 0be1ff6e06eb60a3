//! One run's way from cells to consumers.

use std::ops::{ControlFlow, Range};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;
use flowgauge_proto::Topology;
use flowgauge_status::{FoldError, Pipeline};

use super::RunCore;
use super::registry::Registration;
use super::scan::Scanner;
use super::sink::{Sink, Tick};
use crate::types::{Config, config::DEFAULT_CPU_LIMIT};

pub(crate) struct Observer {
    pub(crate) run: Arc<RunCore>,
    /// The share of a core that it allows the sampler.
    pub(super) cpu_limit: f64,
    scanner: Scanner,
    fold: Pipeline,
    pub(super) sinks: Vec<Arc<dyn Sink>>,
}

impl Observer {
    pub(crate) fn new(
        run: &Arc<RunCore>,
        registrations: Receiver<Registration>,
        config: &Config,
        sinks: Vec<Arc<dyn Sink>>,
    ) -> Box<Self> {
        Box::new(Self {
            run: Arc::clone(run),
            cpu_limit: config.cpu_limit.unwrap_or(DEFAULT_CPU_LIMIT),
            scanner: Scanner::new(&run.info, registrations, !config.manual),
            fold: Pipeline::new(run.info.clone(), config.settings.clone()),
            sinks,
        })
    }

    /// Takes one sample and passes it on. It breaks after the run's last, and on a fault of
    /// flowgauge's own, which ends this run's view and nothing else.
    pub(crate) fn tick(&mut self) -> ControlFlow<()> {
        let cause = match catch_unwind(AssertUnwindSafe(|| self.sample())) {
            Ok(Ok(flow)) => return flow,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the sampler panicked".to_owned(),
        };
        let run = self.run.info.id.clone();
        self.run.log.emit(
            move || tracing::error!(target: "flowgauge", run, cause, "a run is no longer observed"),
        );
        // Viewers must not take the last status for a live one.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            let snapshot = self.fold.interrupt(self.scanner.sample());
            self.publish(&Tick {
                topology: None,
                sample: self.scanner.sample(),
                snapshot: &snapshot,
                cost: Default::default(),
            });
        }));
        ControlFlow::Break(())
    }

    /// Notes what the run's threads sleep in, between two samples. A fault here costs only this look.
    pub(crate) fn look(&mut self) {
        let _ = catch_unwind(AssertUnwindSafe(|| self.scanner.look(&self.run)));
    }

    /// The process was suspended during `gap`, on the run's clock.
    pub(crate) fn suspended(&mut self, gap: Range<u64>) {
        // Its start is an estimate, which can lie before that of a young run.
        let gap = gap.start.max(self.run.began_at)..gap.end;
        if !gap.is_empty() {
            self.scanner.suspended(gap);
        }
    }

    /// Whether most of the rows that the last sample read had ended.
    pub(super) fn has_mostly_ended(&self) -> bool {
        self.scanner.has_mostly_ended()
    }

    pub(crate) fn wants_looks(&self) -> bool {
        self.scanner.wants_looks()
    }

    fn sample(&mut self) -> Result<ControlFlow<()>, FoldError> {
        let began = Instant::now();
        let mut topology = self.scanner.prepare(&self.run);
        self.update_fold(&topology)?;
        let inferred = Topology {
            links: self.scanner.scan(&self.run),
            ..Topology::default()
        };
        if !inferred.links.is_empty() {
            self.update_fold(&inferred)?;
            topology.links.extend(inferred.links);
        }
        let sample = self.scanner.sample();
        let snapshot = self.fold.push(sample)?;
        self.publish(&Tick {
            topology: Some(&topology).filter(|&new| *new != Topology::default()),
            sample,
            snapshot: &snapshot,
            cost: began.elapsed(),
        });
        Ok(if snapshot.has_ended() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn update_fold(&mut self, new: &Topology) -> Result<(), FoldError> {
        (self.fold).update(new, self.scanner.dormant(), self.scanner.sample())
    }

    #[cfg(test)]
    #[allow(dead_code, reason = "its tests need several features")]
    pub(crate) fn last_sample(&self) -> flowgauge_proto::Sample {
        (**self.scanner.sample()).clone()
    }

    fn publish(&self, tick: &Tick<'_>) {
        self.run.latest.store(Some(Arc::clone(tick.snapshot)));
        for sink in &self.sinks {
            sink.accept(tick);
        }
    }
}
