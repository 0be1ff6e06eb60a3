//! Why a merge refuses what a process has sent.

use flowgauge_status::FoldError;

/// Why a merge refused what a process has sent. Nothing of it has then been taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// The topology or the sample breaks a rule that holds for a single process too.
    #[error(transparent)]
    Invalid(#[from] FoldError),
    /// A field has a value that cannot be used.
    #[error("{field} {problem}")]
    Field {
        /// Which.
        field: &'static str,
        /// What is wrong with it, and what would do.
        problem: String,
    },
    /// A new connection's topology is not that of the one before.
    #[error(
        "the topology differs from the one that was sent under this run.id before; send the same \
         items in the same order, or take a new id"
    )]
    OtherTopology,
    /// The process's counters have started again under its old id.
    #[error(
        "the sample is older than one that was sent under this run.id before; send samples in \
         order, and take a new id whenever the counters start again"
    )]
    WentBack,
    /// Another process has taken this one's place.
    #[error("a later process has taken this one's place in the run; give each its own name")]
    Replaced,
    /// The process has connected again, so that this connection is no longer its own.
    #[error("another connection has the same run.id; give each process its own")]
    Superseded,
    /// The run has too many processes.
    #[error("the run has had {0} processes, restarts included, and takes no more")]
    Processes(usize),
    /// There is no room for more items.
    #[error(
        "the collector has no room for more operators, workers, links, channels, ports and gauges"
    )]
    Full,
}
