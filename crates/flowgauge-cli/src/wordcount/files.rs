//! Finding and opening the user's files, without ever waiting on one.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Take};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// A file is read up to the length that it had when opened, so that one which keeps growing
/// cannot hold the run. Files that the system makes up as they are read claim a length of 0,
/// hence this least allowance.
const LEAST_ALLOWANCE: u64 = 16 << 20;

/// A path that was left out, and why.
#[derive(Debug)]
pub(super) struct Skipped {
    pub(super) path: PathBuf,
    pub(super) cause: String,
}

pub(super) type Walk = Box<dyn Iterator<Item = Result<PathBuf, Skipped>> + Send>;

/// One pass over the paths. As with `grep -r`, a symbolic link is followed only where the user
/// named it, so that no loop can form.
pub(super) fn walk(roots: Vec<PathBuf>) -> Walk {
    Box::new(
        roots
            .into_iter()
            .flat_map(WalkDir::new)
            .filter_map(|entry| match entry {
                Ok(entry) if entry.depth() == 0 => {
                    (!entry.path().is_dir()).then(|| Ok(entry.into_path()))
                }
                Ok(entry) if entry.file_type().is_dir() || entry.file_type().is_symlink() => None,
                Ok(entry) => Some(Ok(entry.into_path())),
                Err(error) => Some(Err(Skipped {
                    path: error.path().map(Path::to_owned).unwrap_or_default(),
                    cause: error
                        .io_error()
                        .map_or_else(|| error.to_string(), io::Error::to_string),
                })),
            }),
    )
}

/// Opens a file, and gives its length too.
pub(super) fn open(path: PathBuf) -> Result<(PathBuf, u64, Take<File>), Skipped> {
    match open_regular(&path) {
        Ok((length, file)) => Ok((path, length, file.take(length.max(LEAST_ALLOWANCE)))),
        Err(error) => Err(Skipped {
            path,
            cause: error.to_string(),
        }),
    }
}

/// Pipes, sockets and devices are refused unopened, since even opening one
/// can wait or have an effect.
fn open_regular(path: &Path) -> io::Result<(u64, File)> {
    let regular = |metadata: std::fs::Metadata| {
        metadata
            .is_file()
            .then_some(metadata.len())
            .ok_or_else(|| io::Error::other("not a regular file"))
    };
    regular(path.metadata()?)?;
    let mut options = OpenOptions::new();
    // The path may have become a pipe since the check.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    Ok((regular(file.metadata()?)?, file))
}
