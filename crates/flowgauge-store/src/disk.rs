//! File operations that stay correct when other processes use the same folder, or this one dies.
//!
//! Those that create something take `root`, the store's folder, which they make private if it is new.

use std::fs::{self, DirEntry, File};
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{Context, Error, Result};
use crate::permissions;

/// How the name of a file begins that is not complete yet.
pub(crate) const UNFINISHED_PREFIX: &str = ".unfinished-";

pub(crate) fn create_folder(root: &Path, folder: &Path) -> Result<()> {
    permissions::create_folder(root, folder).context("create", folder)
}

/// A file beside `destination` that is removed on drop, unless it is renamed first.
pub(crate) fn unfinished(root: &Path, destination: &Path) -> Result<NamedTempFile> {
    let folder = destination.parent().unwrap_or(Path::new("."));
    create_folder(root, folder)?;
    tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder, permissions::create_file)
        .context("write in", folder)
}

/// Gives a file new contents, so that a reader sees all of the old or all of the new.
pub(crate) fn replace(root: &Path, path: &Path, contents: &[u8]) -> Result<()> {
    let mut file = unfinished(root, path)?;
    file.as_file_mut()
        .write_all(contents)
        .context("write", path)?;
    rename(file, path)
}

pub(crate) fn rename(file: NamedTempFile, path: &Path) -> Result<()> {
    let renamed = file.persist(path).map_err(io::Error::from);
    renamed.map(drop).context("write", path)
}

/// Like [`rename`], but returns false and changes nothing if `path` exists.
pub(crate) fn rename_if_free(file: NamedTempFile, path: &Path) -> Result<bool> {
    match file.persist_noclobber(path).map_err(io::Error::from) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        renamed => renamed.map(|_| true).context("write", path),
    }
}

/// A file's contents, or `None` if there is no such file.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.context("read", path)?,
    };
    read_all(file, path, limit).map(Some)
}

pub(crate) fn read_all(source: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut contents)
        .context("read", path)?;
    if contents.len() as u64 > limit {
        let what = path.display().to_string();
        return Err(Error::TooLarge { what, limit });
    }
    Ok(contents)
}

/// Removes a file. One that is already gone is no error.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.context("remove", path),
    }
}

/// A folder's entries with their names. A folder that does not exist has none.
pub(crate) fn entries(folder: &Path) -> Result<impl Iterator<Item = (String, DirEntry)> + use<>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        listing => Some(listing.context("read", folder)?),
    };
    Ok(listing
        .into_iter()
        .flatten()
        .map_while(io::Result::ok)
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry))))
}

/// Opens a file that exists to be locked, making it and its folder if need be.
pub(crate) fn lock_file(root: &Path, path: &Path) -> Result<File> {
    // Whoever records, lists or changes a run takes a lock first.
    permissions::close_if_open(root);
    let open = || File::options().read(true).write(true).open(path);
    let opened = match (open(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_folder(root, folder)?;
            match permissions::create_file(path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => open(),
                created => created,
            }
        }
        (opened, _) => opened,
    };
    opened.context("write", path)
}

/// Whether a file has lain unchanged for so long that whoever was making it must have died.
pub(crate) fn is_abandoned(path: &Path) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    let age = modified.ok().and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age > Duration::from_secs(60 * 60))
}

/// Clears away what a process left half made. Failing to is harmless.
pub(crate) fn remove_if_abandoned(path: &Path) {
    if is_abandoned(path) {
        let _ = fs::remove_file(path);
    }
}

/// A hash that is the same in every release and on every platform, and so may be stored.
pub(crate) fn stable_hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        // No UTF-8 text contains this byte, so different parts cannot run together.
        hasher.write(&[0xff]);
    }
    hasher.finish()
}
