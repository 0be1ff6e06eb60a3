//! One file per kind of input.

pub(crate) mod ingest;
pub(crate) mod report;
pub(crate) mod run_file;
pub(crate) mod scenario;
