//! Feeds a simulated run to flowgauge.

use std::sync::Arc;

use flowgauge_proto::RunInfo;
use flowgauge_status::{Pipeline, Settings, Snapshot, Status};
use serde::Serialize;

use super::simulation::{self, INTERVAL};
use super::workflow::Workflow;

pub(super) struct Observed {
    /// Records a second that the sinks delivered.
    pub(super) throughput: f64,
    /// When the sources stop.
    seconds: f64,
    /// One for each sample before the end.
    snapshots: Vec<Arc<Snapshot>>,
    /// The report, as it is read back from JSON.
    pub(super) report: Status,
}

pub(super) fn run(workflow: &Workflow, seed: u64) -> Observed {
    let info = RunInfo {
        interval_nanos: INTERVAL,
        ..Default::default()
    };
    let (mut pipeline, mut snapshots) = (Pipeline::new(info, Settings::default()), Vec::new());
    let throughput = simulation::run(
        workflow,
        seed,
        Some(&mut |topology, sample| {
            pipeline.extend(topology).unwrap();
            snapshots.push(pipeline.push(sample).unwrap());
        }),
    );
    let report = serde_json::to_string(snapshots.pop().unwrap().status()).unwrap();
    Observed {
        throughput,
        seconds: workflow.seconds,
        snapshots,
        report: serde_json::from_str(&report).unwrap(),
    }
}

impl Observed {
    pub(super) fn live(&self) -> impl Iterator<Item = &Status> {
        self.snapshots.iter().map(|snapshot| snapshot.status())
    }

    /// The live statuses of the last second before the sources stop, and then the report.
    pub(super) fn settled(&self) -> Vec<&Status> {
        let end = self.seconds;
        let is_late = |status: &&Status| (end - 1.0..end).contains(&status.run.elapsed_seconds);
        self.live().filter(is_late).chain([&self.report]).collect()
    }
}

/// The two ends of the range of a forecast or a suggestion: `speedupAtLeast` and `speedup`.
pub(super) fn speedups(of: &impl Serialize) -> (f64, f64) {
    let json = serde_json::to_value(of).unwrap();
    let speedup = json["speedup"].as_f64().unwrap();
    (json["speedupAtLeast"].as_f64().unwrap_or(speedup), speedup)
}
