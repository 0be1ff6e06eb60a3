//! Runs that last: run files, the folder that contains them, and its index.
//!
//! - [`Recorder`] writes runs on a thread of its own.
//! - [`Store`] lists, pins, deletes and imports runs, and keeps settings per workflow.
//! - [`Replay`] feeds a run file to the same fold that made the live status.
//! - `Resolved` (feature `reports`) is what a user means by RUN: a stored run, a run file or a JSON report.
//!
//! Invariants:
//! - Run files, pins and settings are the truth. The index can always be rebuilt from them.
//! - A file has one writer, which only appends to it or renames another over it. Reading a run
//!   file never changes it.
//! - Any number of processes may use one store, and any of them may be killed at any moment.
//! - Whoever hands the recorder a sample never waits for the disk.

mod alias;
mod cancel;
mod disk;
mod error;
mod file;
mod history;
mod inbox;
mod limit;
mod list;
mod lock_file;
mod manage;
mod permissions;
mod phases;
mod record;
mod replay;
#[cfg(feature = "reports")]
mod resolve;
mod settings;
mod store;
mod summary;
#[cfg(feature = "testing")]
pub mod testing;

pub use cancel::Cancel;
pub use error::{Error, Result};
pub use file::workflow_in;
pub use history::{History, Subject};
pub use limit::{DEFAULT_LIMIT, SMALLEST_LIMIT};
pub use list::{Page, Query};
pub use record::{Plan, Recorder, Recording};
pub use replay::Replay;
#[cfg(feature = "reports")]
pub use resolve::Resolved;
pub use settings::{UPLOADED_BASELINE, WorkflowSettings};
pub use store::Store;
pub use summary::{Summary, VerdictSummary};
