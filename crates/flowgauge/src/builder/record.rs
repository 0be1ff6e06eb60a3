//! The settings of a run's file, and of the store that holds it.

use std::path::Path;

use super::RunBuilder;

/// These take effect with the features `enabled` and `record`, and compile without them.
///
/// A run is written on a thread of flowgauge's own. If the disk is slow, full or read-only, the run
/// and its live status go on, with one warning.
impl RunBuilder {
    /// The folder of the store, or `off` for none. The default is `FLOWGAUGE_STORE`, or `flowgauge`
    /// in the user's data folder.
    ///
    /// The process's server shows the stored runs of its own workflows, in the store of the first
    /// run that it serves.
    ///
    /// ```
    /// # fn example() -> Result<(), flowgauge::Error> {
    /// let run = flowgauge::Run::builder("etl")
    ///     .label("commit", "4f2a9c1")
    ///     .store("/var/lib/etl/runs")
    ///     .store_limit(5_000_000_000)
    ///     .start()?;
    /// # Ok(()) }
    /// ```
    pub fn store(mut self, folder: impl AsRef<Path>) -> Self {
        on!({ self.config.record.folder = Some(folder.as_ref().to_owned()) });
        self
    }

    /// The most bytes that this workflow's stored runs may take, from 100 kB. Workflows to which
    /// the process gives the same limit share it. Their oldest runs that are not pinned make room,
    /// and never those of another workflow.
    ///
    /// A limit that the user has set for the whole store applies as well. If there is none, the
    /// store's default of 1 GB is raised to `bytes`.
    pub fn store_limit(mut self, bytes: u64) -> Self {
        on!({ self.config.record.limit = Some(bytes) });
        self
    }

    /// With `false`, this run is not stored.
    pub fn record(mut self, record: bool) -> Self {
        on!({ self.config.record.wanted = Some(record) });
        self
    }

    /// Whether clients of the process's server may delete and import runs. By default they may not.
    /// It applies until another run says otherwise.
    pub fn allow_store_changes(mut self, allow: bool) -> Self {
        on!({ self.config.record.allow_changes = Some(allow) });
        self
    }
}
