//! The run as a whole.

use std::collections::BTreeMap;

use flowgauge_proto as proto;
use serde::{Deserialize, Serialize};

use super::{Latency, Name, figures::figures, string_enum::string_enum};

/// One execution of a workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct RunStatus {
    /// Unique among all runs.
    pub id: Name,
    /// The workflow's name, which its runs share.
    pub name: Name,
    /// Where the run is in its life.
    pub state: State,
    /// The time since it began.
    pub elapsed_seconds: f64,
    /// The length of time that shares and rates cover.
    pub window_seconds: Option<f64>,
    /// The time between two regular samples.
    pub interval_seconds: Option<f64>,
    /// When it began by the wall clock, in seconds since 1970.
    pub started_unix_seconds: Option<f64>,
    /// Free text by key, chosen by the engine.
    pub labels: BTreeMap<String, String>,
    /// Why it failed, if it did and the cause is known.
    pub error: Option<String>,
    /// Records delivered: taken by the operators that have no output link.
    pub records: Option<u64>,
    /// Records delivered per second.
    pub records_per_second: Option<f64>,
    /// From a record's making to the end of the last work on it, if records carry stamps.
    pub latency: Option<Latency>,
    /// The heat from which an operator counts as hot.
    pub hot_threshold: Option<f64>,
    /// The busiest worker's load over the others' mean, from which a load counts as skewed.
    pub skew_ratio: Option<f64>,
}

impl RunStatus {
    /// Whether shares and rates are means over the whole run, as in a report.
    pub fn covers_whole_run(&self) -> bool {
        self.window_seconds
            .is_none_or(|window| window >= 0.999 * self.elapsed_seconds)
    }
}

figures! {
    /// The processor, as the process sees it.
    #[derive(Copy)]
    pub struct CpuStatus as CpuStatistics {
        /// How many cores the process may use, by its affinity and its cgroup's quota.
        pub cores: Option<f64>,
        /// How many cores the whole process kept busy in the window.
        pub used_cores: Option<f64>,
        /// How many cores of its affinity no process used in the window.
        pub idle_cores: Option<f64>,
        /// The processor time of the whole process since the run began.
        pub seconds: Option<f64>,
    }
}

figures! {
    /// One machine of a collected run. Processes that an affinity or a quota sets apart count as one too.
    pub struct MachineStatus as MachineStatistics {
        /// Its host name, followed by a process's name if the host counts as several machines.
        pub name: Name,
        /// Its cores, and what the run's processes use of them.
        pub cpu: CpuStatus,
        /// The positions of the operators that have a worker on it, in rising order.
        pub operators: Vec<u32>,
    }
}

string_enum! {
    /// Where a run, an operator or a worker is in its life.
    pub enum State {
        /// Declared, and no worker has started yet.
        Ready = "ready",
        /// Under way.
        Running = "running",
        /// Paused by the user.
        Paused = "paused",
        /// Ended with its work done.
        Completed = "completed",
        /// Ended by an error or a panic.
        Failed = "failed",
        /// Ended from outside, or cancelled.
        Killed = "killed",
        /// The samples stop without an end, because the process died.
        Interrupted = "interrupted",
        /// Not reported, or reported by a later version.
        #[default]
        #[serde(other)]
        Unknown = "unknown",
    }
}

impl State {
    /// Whether nothing can follow this state.
    pub fn has_ended(self) -> bool {
        matches!(
            self,
            Self::Completed | Self::Failed | Self::Killed | Self::Interrupted
        )
    }
}

impl From<proto::State> for State {
    fn from(state: proto::State) -> Self {
        match state {
            proto::State::Unspecified => Self::Unknown,
            proto::State::Ready => Self::Ready,
            proto::State::Running => Self::Running,
            proto::State::Paused => Self::Paused,
            proto::State::Completed => Self::Completed,
            proto::State::Failed => Self::Failed,
            proto::State::Killed => Self::Killed,
            proto::State::Interrupted => Self::Interrupted,
        }
    }
}

impl From<State> for proto::State {
    fn from(state: State) -> Self {
        match state {
            State::Unknown => Self::Unspecified,
            State::Ready => Self::Ready,
            State::Running => Self::Running,
            State::Paused => Self::Paused,
            State::Completed => Self::Completed,
            State::Failed => Self::Failed,
            State::Killed => Self::Killed,
            State::Interrupted => Self::Interrupted,
        }
    }
}
