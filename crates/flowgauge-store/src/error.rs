//! What can go wrong, each with its cause and its remedy.

use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation on a store or a run file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation on a store or a run file failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    #[error("{name} is not a flowgauge run file")]
    NotARunFile { name: String },
    #[error(
        "{name} has run file format {version}, and this release reads up to format {newest}: \
         use a newer flowgauge"
    )]
    Newer {
        name: String,
        version: u32,
        newest: u32,
    },
    #[error("{name} ends before its first whole frame, so it holds no run: copy it again")]
    CutAtStart { name: String },
    #[error(
        "{name} is damaged at byte {offset}: {cause}. \
         Copy it again, or open a copy of its first {offset} bytes"
    )]
    Damaged {
        name: String,
        offset: u64,
        cause: String,
    },
    #[error("{name} is not a usable run file or JSON report: {cause}")]
    NotAReport { name: String, cause: String },
    #[error("{what} is larger than the limit of {limit} bytes")]
    TooLarge { what: String, limit: u64 },
    #[error("no run `{wanted}` is stored in {}: `flowgauge runs` lists them", store.display())]
    NoSuchRun { wanted: String, store: PathBuf },
    #[error("no run is stored in {} yet: `flowgauge demo` records one", store.display())]
    NoRuns { store: PathBuf },
    #[error(
        "several runs begin with `{prefix}`, such as {first} and {second}: give more of the id"
    )]
    Ambiguous {
        prefix: String,
        first: String,
        second: String,
    },
    #[error("run {id} has no stored status yet: try again in a moment")]
    NoStatusYet { id: String },
    #[error("run {id} is still being recorded: wait until it ends")]
    Live { id: String },
    #[error("run {id} is pinned: unpin it first")]
    Pinned { id: String },
    #[error("a different file of run {id} is already stored: delete that run first")]
    Exists { id: String },
    #[error("the user's data folder is unknown: set FLOWGAUGE_STORE to a folder for runs")]
    NoDataFolder,
    #[error("the store is off: name its folder with --store or FLOWGAUGE_STORE")]
    Off,
    #[error("the work was stopped, since nobody waits for it")]
    Cancelled,
    /// A value that the caller gave is wrong. The text says which and why.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(crate) fn is_not_found(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

/// Adds to an I/O error what was being done, and to which file.
pub(crate) trait Context<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io {
            action,
            path: path.to_owned(),
            cause,
        })
    }
}
