//! The RUN argument that several commands take.

use std::path::Path;

use flowgauge_status::Status;
use flowgauge_store::Resolved;

use crate::options;

/// The help of a RUN argument.
pub(crate) const RUN_HELP: &str =
    "A run's id or a prefix of it, `latest`, a run file, a JSON report, or - for standard input";

/// Reads the run that a RUN argument names.
pub(crate) fn resolve(run: &Path, store: &options::Store) -> anyhow::Result<Resolved> {
    Ok(Resolved::find(run, || store.locate())?)
}

/// Whether a RUN argument is the word `latest`, and not a file of that name.
pub(crate) fn is_latest(run: &Path) -> bool {
    run == Path::new("latest") && !run.is_file()
}

/// Reads a run to compare with `other`. `latest` is then the latest run of the same workflow.
pub(crate) fn resolve_beside(
    run: &Path,
    other: &Status,
    store: &options::Store,
) -> anyhow::Result<Status> {
    if !is_latest(run) || other.run.name.is_empty() {
        return Ok(resolve(run, store)?.report);
    }
    let store = store.locate()?;
    Ok(store.open(&store.latest_of(&other.run.name)?)?.report()?)
}
