//! The RUN argument that several commands take.

use std::path::Path;

use flowgauge_store::Resolved;

use crate::options;

/// The help of a RUN argument.
pub(crate) const RUN_HELP: &str =
    "A run's id or a prefix of it, `latest`, a run file, a JSON report, or - for standard input";

/// Reads the run that a RUN argument names.
pub(crate) fn resolve(run: &Path, store: &options::Store) -> anyhow::Result<Resolved> {
    Ok(Resolved::find(run, || store.locate())?)
}
