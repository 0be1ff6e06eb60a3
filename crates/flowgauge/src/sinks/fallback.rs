//! Stores a process's part of a run if its collector does not confirm the end, so that no count is lost.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use flowgauge_proto::{Sample, Topology};
use flowgauge_status::Snapshot;

use super::collector::CollectorSink;
use super::record;
use crate::sampler::{RunCore, Sink, Tick};
use crate::switch::lock;
use crate::types::Config;

/// Stands in front of the collector's sink.
pub(super) struct Fallback {
    /// `None` if the run could not be sent at all.
    collector: Option<CollectorSink>,
    config: Config,
    run: Arc<RunCore>,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    /// The limits on a run's topology bound this.
    topology: Vec<Topology>,
    end: Option<(Arc<Sample>, Arc<Snapshot>)>,
}

impl Fallback {
    pub(super) fn new(
        collector: Option<CollectorSink>,
        config: &Config,
        run: &Arc<RunCore>,
    ) -> Self {
        // The rest would keep the host's buses and its handler alive.
        let mut own = Config::new(&run.info.name);
        (own.record, own.settings) = (config.record.clone(), config.settings.clone());
        own.manual = config.manual;
        Self {
            collector,
            config: own,
            run: Arc::clone(run),
            kept: Mutex::default(),
        }
    }
}

impl Sink for Fallback {
    fn accept(&self, tick: &Tick<'_>) {
        let (topology, has_ended) = (tick.topology.cloned(), tick.snapshot.has_ended());
        let mut kept = lock(&self.kept);
        kept.topology.extend(topology);
        kept.end = has_ended.then(|| (Arc::clone(tick.sample), Arc::clone(tick.snapshot)));
        drop(kept);
        self.collector.iter().for_each(|sink| sink.accept(tick));
    }

    /// The last quarter of the time is kept for the disk.
    fn flush(&self, deadline: Instant) {
        let for_the_disk = deadline.saturating_duration_since(Instant::now()) / 4;
        if let Some(collector) = &self.collector {
            collector.flush(deadline - for_the_disk);
            if collector.is_confirmed() {
                return;
            }
        }
        let Kept { topology, end } = std::mem::take(&mut *lock(&self.kept));
        if let Some((sample, snapshot)) = end
            && let Ok(Some(recording)) = record::open(&self.config, &self.run, false)
        {
            topology.into_iter().for_each(|new| recording.extend(new));
            recording.push(sample, snapshot);
            let run = self.run.info.id.clone();
            self.run.log.emit(move || {
                tracing::warn!(target: "flowgauge", run, "the collector has not confirmed the run's end, so this process stores its part");
            });
            recording.flush(deadline);
        }
    }
}
