//! Writes a file for the user, so that a write which fails leaves the old file as it was.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

/// Gives `path` these contents. A link is followed, and an old file's permissions are kept.
pub(crate) fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_file() && !names_a_descriptor(path) => old,
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            return replace(path, None, contents);
        }
        // A pipe, a device or a link to nothing has no contents to lose.
        _ => return fs::write(path, contents),
    };
    // Opened first, so that a file which the user may not write is not replaced either.
    let file = File::options().write(true).open(path)?;
    let replaced = replace(&fs::canonicalize(path)?, Some(&old), contents);
    match replaced.as_ref().map_err(io::Error::kind) {
        // The folder is closed to the user, or the file is another user's or is mounted by itself.
        Err(
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy,
        ) => overwrite(file, old.len(), contents),
        _ => replaced,
    }
}

/// Such a name leads to the file that the shell has opened, which must stay the same file.
fn names_a_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|start| path.starts_with(start))
}

/// Writes a new file beside `path`, and renames it once all of it is on the disk.
fn replace(path: &Path, old: Option<&fs::Metadata>, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // `make_in` leaves the permissions of a new file to the umask.
    let mut new = tempfile::Builder::new()
        .prefix(".flowgauge-")
        .make_in(folder, |path| File::create_new(path))?;
    let file = new.as_file_mut();
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(&*file, Some(old.uid()), Some(old.gid()))?;
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.sync_all()?;
    new.persist(path).map(drop).map_err(io::Error::from)
}

/// Writes in place. The part that needs more room goes first, while it can still be taken back.
fn overwrite(mut file: File, old_length: u64, contents: &[u8]) -> io::Result<()> {
    let (start, rest) = contents.split_at(old_length.min(contents.len() as u64) as usize);
    file.seek(SeekFrom::Start(old_length))?;
    if let Err(error) = file.write_all(rest).and_then(|()| file.sync_all()) {
        return file.set_len(old_length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(contents.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_in_place_leaves_only_the_new_contents() {
        for new in ["", "ab", "abcdefgh"] {
            let old = tempfile::NamedTempFile::new().unwrap();
            fs::write(&old, "1234").unwrap();
            overwrite(old.reopen().unwrap(), 4, new.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&old).unwrap(), new);
        }
    }
}
