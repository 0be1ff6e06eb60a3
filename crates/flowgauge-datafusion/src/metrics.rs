//! What DataFusion's own metrics say of a node in one execution.
//!
//! A node adds new metrics each time that a partition is executed, and keeps the old ones. So the latest
//! of each name are those of the call that has just returned.

use std::collections::BTreeMap;
use std::sync::Arc;

use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::metrics::Metric;

/// The names of a node's figures, in the order in which [`Figures::add`] takes them.
const NAMES: [&str; 5] = [
    "spill_count",
    "spilled_bytes",
    "join_time",
    "peak_mem_used",
    "build_mem_used",
];

type Metrics = [Option<Arc<Metric>>; NAMES.len()];

/// Sums over a node's partitions. 0 also stands for a figure that the node does not keep.
#[derive(Clone, Copy, Default)]
pub(crate) struct Figures {
    pub(crate) spills: usize,
    pub(crate) spilled_bytes: usize,
    pub(crate) probe_nanos: usize,
    pub(crate) peak_bytes: usize,
}

impl Figures {
    fn add(mut self, metrics: &Metrics) -> Self {
        let [spills, spilled_bytes, probe_nanos, peak, build] =
            (metrics.each_ref()).map(|metric| {
                metric
                    .as_ref()
                    .map_or(0, |metric| metric.value().as_usize())
            });
        self.spills += spills;
        self.spilled_bytes += spilled_bytes;
        self.probe_nanos += probe_nanos;
        self.peak_bytes += peak.max(build);
        self
    }
}

#[derive(Default)]
pub(crate) struct NodeMetrics {
    by_partition: BTreeMap<usize, Metrics>,
    /// Of the rounds of a recursive query before the present one.
    earlier: Figures,
}

impl NodeMetrics {
    /// The metrics of the call of `execute` for `partition` that has just returned.
    pub(crate) fn latest(plan: &dyn ExecutionPlan, partition: usize) -> Metrics {
        let mut latest = Metrics::default();
        let set = plan.metrics().unwrap_or_default();
        // DataFusion 55 has no index by partition, and has copied them all by now.
        #[cfg(not(datafusion_55))]
        let set = set.for_partition(partition);
        for metric in set.iter() {
            if metric.partition() == Some(partition)
                && let Some(index) = NAMES.iter().position(|&name| name == metric.value().name())
            {
                latest[index] = Some(Arc::clone(metric));
            }
        }
        latest
    }

    pub(crate) fn follow(&mut self, partition: usize, metrics: Metrics) {
        if let Some(ended) = self.by_partition.insert(partition, metrics) {
            // An earlier round has given its memory back.
            self.earlier = Figures {
                peak_bytes: 0,
                ..self.earlier.add(&ended)
            };
        }
    }

    pub(crate) fn read(&self) -> Figures {
        self.by_partition.values().fold(self.earlier, Figures::add)
    }
}
