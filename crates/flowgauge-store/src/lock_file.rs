//! A file whose lock no forked child keeps.

use std::fs::File;
use std::ops::Deref;
use std::path::Path;

use flowgauge_probe::CloseOnFork;

use crate::{Result, disk};

/// A child shares its parent's locks until it closes their files. A child that lives long would
/// otherwise keep a dead parent's run live, or shut every writer out of the store.
#[derive(Debug)]
pub(crate) struct LockFile(CloseOnFork<File>);

impl LockFile {
    /// Opens the file, and does not lock it yet.
    pub(crate) fn open(root: &Path, path: &Path) -> Result<Self> {
        disk::lock_file(root, path).map(CloseOnFork::new).map(Self)
    }
}

impl Deref for LockFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // Closing is not enough while a child process that was just forked shares the descriptor.
        let _ = self.0.unlock();
    }
}
