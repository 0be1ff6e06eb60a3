//! The settings of a run.

mod apply;
mod cluster;
mod record;
mod serve;
mod threshold;

use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "enabled")]
use crate::types::{Config, clip};
use crate::{Bus, Error, Run};

/// The settings of a run that has not started, from [`Run::builder`].
///
/// What is set here comes before the `FLOWGAUGE_*` environment variables. A wrong value here is an
/// error from [`start`](Self::start). A wrong variable is only a warning.
#[derive(Clone)]
#[must_use = "nothing is observed until `start`"]
pub struct RunBuilder {
    #[cfg(feature = "enabled")]
    pub(crate) config: Config,
}
opaque_debug!(RunBuilder);

impl Run {
    /// The settings for a run of the workflow `name`.
    pub fn builder(name: &str) -> RunBuilder {
        on!({ RunBuilder { config: Config::new(name) } } else { RunBuilder {} })
    }
}

impl RunBuilder {
    /// Adds a label, by which stored runs can be found. A run has at most 64.
    pub fn label(mut self, key: &str, value: &str) -> Self {
        on!({
            self.config.labels.insert(clip(key), clip(value));
        });
        self
    }

    /// The engine's own word for a worker, such as `partition`, which verdicts and advice then use. It
    /// is kept as the label `worker_noun`.
    pub fn worker_noun(self, noun: &str) -> Self {
        self.label("worker_noun", noun)
    }

    /// The time between samples, from 10 ms to 60 s. The default is `FLOWGAUGE_INTERVAL`, or 250 ms.
    pub fn interval(mut self, interval: Duration) -> Self {
        on!({ self.config.interval = Some(interval) });
        self
    }

    /// The recent time that live shares and rates cover, from 10 ms to 60 s. The default is 1 s. It is
    /// never less than one interval.
    pub fn window(mut self, window: Duration) -> Self {
        on!({ self.config.window = Some(window) });
        self
    }

    /// The share of one core that the sampler may use, from 0.001 to 0.5. Past it, samples come less often
    /// and the status says so. The default is `FLOWGAUGE_CPU_LIMIT`, or 0.05.
    ///
    /// All runs of a process share one sampler, which keeps to the highest of their limits.
    pub fn cpu_limit(mut self, share: f64) -> Self {
        on!({ self.config.cpu_limit = Some(share) });
        self
    }

    /// Sends the run's events to `bus`, beside any others. Runs that are given clones of one `Arc`
    /// share one thread.
    pub fn bus(mut self, bus: Arc<dyn Bus>) -> Self {
        on!({ self.config.buses.push(bus) });
        self
    }

    /// The longest that ending the run may wait for its final counts to be sent and stored. The
    /// default is 2 s, and the usual wait is about a millisecond.
    ///
    /// With zero it never waits, which suits async code. The counts still go out: a process that
    /// exits normally waits for them then, for at most 2 s.
    pub fn end_timeout(mut self, timeout: Duration) -> Self {
        on!({ self.config.end_timeout = timeout });
        self
    }

    /// Makes a wrong variable an error. For flowgauge's own commands. It is no part of the stable
    /// interface.
    #[doc(hidden)]
    pub fn strict_environment(mut self) -> Self {
        on!({ self.config.strict_environment = true });
        self
    }

    /// Starts the run, and with the process's first run the sampler's thread.
    pub fn start(self) -> Result<Run, Error> {
        on!({ crate::lifecycle::start(self.config).map(|owner| Run { owner }) } else { Ok(Run {}) })
    }
}
