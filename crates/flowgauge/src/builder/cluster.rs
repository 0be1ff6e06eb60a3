//! The settings by which the runs of many processes become one.

use std::fmt;

use super::RunBuilder;

/// These take effect with the features `enabled` and `collector`, and compile without them.
/// [`allow_ingest`](Self::allow_ingest) needs `serve`, which includes `collector`.
///
/// A collector makes one run of those that have the same name and key and live at the same time.
/// Without a key, they must also have the two ends of a channel, or differently numbered workers of
/// one operator.
impl RunBuilder {
    /// Sends the run to the collector at `address`: `HOST:PORT`, or its `http://` or `ws://` address.
    /// The default is `FLOWGAUGE_COLLECTOR`, and `off` is none. The collector is shown the run's
    /// [`token`](Self::token).
    ///
    /// The collector then serves and stores the run. The process serves its own part only if it is
    /// given another address to [`listen`](Self::listen) on, and stores it only with
    /// [`record(true)`](Self::record) or a [`store`](Self::store). A collector that is slow or away
    /// delays nothing but the end of the run, within its [`end_timeout`](Self::end_timeout).
    ///
    /// ```
    /// # fn example() -> Result<(), flowgauge::Error> {
    /// let run = flowgauge::Run::builder("etl")
    ///     .collector("monitor:7464")
    ///     .run_key("job-4711")
    ///     .process("shard-3")
    ///     .start()?;
    /// # Ok(()) }
    /// ```
    pub fn collector(mut self, address: impl fmt::Display) -> Self {
        on!({ self.config.collector.address = Some(address.to_string()) });
        self
    }

    /// What the processes of this run have in common, and those of other runs with its name do not,
    /// such as a job's id. The default is `FLOWGAUGE_RUN_KEY`, or none.
    pub fn run_key(mut self, key: &str) -> Self {
        on!({ self.config.collector.key = Some(key.to_owned()) });
        self
    }

    /// This process's name, unique in the run. A process that starts again under its old name takes
    /// its old workers over. The default is `FLOWGAUGE_PROCESS`, or none.
    pub fn process(mut self, name: &str) -> Self {
        on!({ self.config.collector.process = Some(name.to_owned()) });
        self
    }

    /// With `true`, the process's own server is a collector from now on, as `flowgauge serve` is.
    /// Every client that is let in can then add runs to it, and to its store.
    pub fn allow_ingest(mut self, allow: bool) -> Self {
        on!({ self.config.serve.collects = allow });
        self
    }
}
