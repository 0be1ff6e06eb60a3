//! Who may use what the store creates.
//!
//! A new file or folder is its owner's alone, whatever the umask, unless the folder around it is
//! shared. So a store is private from the start, and a user shares it by changing its folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Makes a file that does not exist yet, to read and write.
pub(crate) fn create_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(path)?;
    #[cfg(unix)]
    unix::share_like_parent(&file, path, 0o666);
    Ok(file)
}

/// Makes a folder of the store at `root`, and those around it, where they are missing. A new `root`
/// is private wherever it is.
pub(crate) fn create_folder(root: &Path, path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    match path.parent() {
        Some(parent) if path == root => fs::create_dir_all(parent)?,
        Some(parent) => create_folder(root, parent)?,
        None => {}
    }
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    match builder.create(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => return Ok(()),
        created => created?,
    }
    #[cfg(unix)]
    if path != root {
        unix::share_folder(path);
    }
    Ok(())
}

/// Closes a store whose files have the permissions of a umask, as the first release gave them, to
/// those with whom its folder is not shared. The folder itself may hold the user's other files, and
/// stays as it is.
pub(crate) fn close_if_open(#[cfg_attr(not(unix), allow(unused))] root: &Path) {
    #[cfg(unix)]
    unix::close_if_open(root);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    use std::path::Path;

    const SET_GROUP: u32 = 0o2000;
    const STICKY: u32 = 0o1000;

    /// The bits for the group and for others that a folder with this mode hands down. The usual
    /// 755 is only what a umask gives, and a sticky folder such as `/tmp` is not a shared store.
    fn shared_bits(mode: u32) -> u32 {
        let is_open_to_all = mode & 0o002 != 0;
        let is_for_group = mode & (SET_GROUP | 0o020) != 0 || mode & 0o007 == 0;
        match (is_open_to_all, is_for_group) {
            (true, _) if mode & STICKY != 0 => 0,
            (true, _) => mode & 0o077,
            (false, true) => mode & 0o070,
            (false, false) => 0,
        }
    }

    /// Opens a new file or folder to those with whom its parent is shared, within the bits of
    /// `most`. If that fails it stays private, as on a disk that has no permissions.
    pub(super) fn share_like_parent(new: &File, path: &Path, most: u32) {
        let Some(parent) = path.parent().and_then(|parent| fs::metadata(parent).ok()) else {
            return;
        };
        let bits = shared_bits(parent.mode());
        // The group's bits must not go to another group than the parent's.
        if bits != 0 && (fchown(new, None, Some(parent.gid())).is_ok() || bits & 0o007 != 0) {
            let _ = new.set_permissions(Permissions::from_mode((SET_GROUP | 0o700 | bits) & most));
        }
    }

    pub(super) fn share_folder(path: &Path) {
        if let Some(folder) = open_unless_link(path) {
            share_like_parent(&folder, path, SET_GROUP | 0o777);
        }
    }

    pub(super) fn close_if_open(root: &Path) {
        /// What tells of runs. Every store has an inbox, so it is closed last and marks the work as done.
        const ENTRIES: [&str; 8] = [
            "runs",
            "workflows",
            "aliases",
            "pins",
            "index.sqlite",
            "index.sqlite-wal",
            "index.sqlite-shm",
            "inbox",
        ];
        let Ok(folder) = fs::metadata(root) else {
            return;
        };
        let unshared = 0o077 & !shared_bits(folder.mode());
        let is_open = |entry: &fs::Metadata| !entry.is_symlink() && entry.mode() & unshared != 0;
        let open_mode = |name| {
            let entry = fs::symlink_metadata(root.join(name)).ok();
            entry.filter(is_open).map(|entry| entry.mode())
        };
        if open_mode("inbox").is_none() {
            return;
        }
        for name in ENTRIES {
            if let Some(mode) = open_mode(name)
                && let Some(entry) = open_unless_link(&root.join(name))
            {
                // This fails for another user's entry, which is theirs to close.
                let _ = entry.set_permissions(Permissions::from_mode(mode & 0o7777 & !unshared));
            }
        }
    }

    /// Another member of the group could have put a link in the place of a file or a folder.
    fn open_unless_link(path: &Path) -> Option<File> {
        let identity = |found: fs::Metadata| (found.dev(), found.ino());
        let file = File::open(path).ok()?;
        let (opened, named) = (file.metadata().ok()?, fs::symlink_metadata(path).ok()?);
        (identity(opened) == identity(named)).then_some(file)
    }
}
