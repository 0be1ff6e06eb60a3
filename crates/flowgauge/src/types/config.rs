//! A run's settings, from its builder and the environment.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use flowgauge_proto::RunInfo;
use flowgauge_status::Settings;

use super::{Bus, Error, Handler, clip, limits, nanos};

const PERIODS: RangeInclusive<Duration> = Duration::from_millis(10)..=Duration::from_secs(60);
pub(crate) const DEFAULT_INTERVAL: Duration = Duration::from_millis(250);
pub(crate) const DEFAULT_CPU_LIMIT: f64 = 0.05;

#[derive(Clone)]
pub(crate) struct Config {
    name: String,
    pub(crate) labels: BTreeMap<String, String>,
    /// Only a variable sets it.
    pub(crate) enabled: Option<bool>,
    pub(crate) interval: Option<Duration>,
    pub(crate) window: Option<Duration>,
    pub(crate) cpu_limit: Option<f64>,
    pub(crate) buses: Vec<Arc<dyn Bus>>,
    pub(crate) end_timeout: Duration,
    pub(crate) settings: Settings,
    pub(crate) record: RecordOptions,
    pub(crate) serve: ServeOptions,
    pub(crate) collector: CollectorOptions,
    pub(crate) on_apply: Option<Handler>,
    /// The operators whose worker counts `on_apply` can change, if it can do nothing else.
    pub(crate) resizable: Option<Vec<String>>,
    /// A test's run: it reads no environment, and has only the consumers that it is given.
    pub(crate) manual: bool,
    /// Whether a wrong variable is an error, and not a warning.
    pub(crate) strict_environment: bool,
}

unwind_safe!(Config);

/// What the builder was told about the store. `None` leaves a setting to its default.
#[derive(Clone, Default)]
pub(crate) struct RecordOptions {
    pub(crate) wanted: Option<bool>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) limit: Option<u64>,
    pub(crate) allow_changes: Option<bool>,
}

/// What the builder or a mount was told about the server.
#[derive(Clone, Default)]
pub(crate) struct ServeOptions {
    pub(crate) wanted: Option<bool>,
    pub(crate) listen: Option<String>,
    /// Whether `listen` is from the environment, so that a wrong address is only a warning.
    #[cfg(feature = "serve")]
    pub(crate) listen_is_variable: bool,
    /// The collector is shown the same token.
    pub(crate) token: Option<String>,
    pub(crate) origins: Vec<String>,
    #[cfg(feature = "serve")]
    pub(crate) behind_own_login: bool,
    pub(crate) collects: bool,
}

/// What the builder was told about the collector.
#[derive(Clone, Default)]
pub(crate) struct CollectorOptions {
    pub(crate) address: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) process: Option<String>,
}

impl Config {
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: clip(name),
            labels: BTreeMap::new(),
            enabled: None,
            interval: None,
            window: None,
            cpu_limit: None,
            buses: Vec::new(),
            end_timeout: Duration::from_secs(2),
            settings: Settings::default(),
            record: RecordOptions::default(),
            serve: ServeOptions::default(),
            collector: CollectorOptions::default(),
            on_apply: None,
            resizable: None,
            manual: false,
            strict_environment: false,
        }
    }

    /// The description of a new run with these settings.
    pub(crate) fn describe(&self) -> Result<RunInfo, Error> {
        if self.labels.len() > limits::LABELS {
            let problem = format!(
                "the run has {} labels, and may have {}",
                self.labels.len(),
                limits::LABELS
            );
            return Err(Error::Setting {
                name: "label",
                problem,
            });
        }
        if let Some(problem) = self.settings.problem() {
            return Err(Error::Setting {
                name: "threshold",
                problem,
            });
        }
        if let Some(Err(problem)) = self.cpu_limit.map(cpu_limit) {
            let name = "cpu_limit";
            return Err(Error::Setting { name, problem });
        }
        let checked =
            |name, given| period(given).map_err(|problem| Error::Setting { name, problem });
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Ok(RunInfo {
            id: new_id(started),
            name: self.name.clone(),
            labels: self.labels.clone(),
            started_unix_nanos: nanos(started),
            interval_nanos: nanos(checked(
                "interval",
                self.interval.unwrap_or(DEFAULT_INTERVAL),
            )?),
            window_nanos: self
                .window
                .map(|window| checked("window", window))
                .transpose()?
                .map_or(0, nanos),
        })
    }
}

/// `period`, if it can be an interval or a window, and otherwise the problem with it.
pub(crate) fn period(period: Duration) -> Result<Duration, String> {
    if PERIODS.contains(&period) {
        return Ok(period);
    }
    Err(format!(
        "{period:?} is out of range: it must be from 10ms to 60s"
    ))
}

/// `share`, if it can be the sampler's limit. The sampler never takes over half of a core.
pub(crate) fn cpu_limit(share: f64) -> Result<f64, String> {
    match (0.001..=0.5).contains(&share) {
        true => Ok(share),
        false => Err(format!(
            "{share} of a core is out of range: it must be from 0.001 (0.1%) to 0.5 (50%)"
        )),
    }
}

/// 64 random bits, so that a few characters tell runs apart. They come from std's hash keys, which
/// leaves any generator that the host has seeded alone.
pub(crate) fn new_id(started: Duration) -> String {
    use std::hash::{BuildHasher, RandomState};
    format!(
        "{:016x}",
        RandomState::new().hash_one((started, std::process::id()))
    )
}
