//! The store's size limit.
//!
//! Measuring a store means reading its whole folder, which is too slow for every run. So a ledger
//! holds how many bytes may still be added. Writers take from it, and the one that empties it
//! measures the store and drops runs until a tenth of the limit is free again.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::error::{Context, Error, Result};
use crate::lock_file::LockFile;
use crate::{Store, disk, file, inbox, list, store};

/// The size limit of a store that was given no other: 1 GB.
pub const DEFAULT_LIMIT: u64 = 1_000_000_000;

/// The smallest size limit that a store can have: 100 kB.
pub const SMALLEST_LIMIT: u64 = 100_000;

/// Disks hand out whole blocks. A run is charged one more, for its note or its row in the index.
const BLOCK: u64 = 4096;

/// With more removed runs than this in the inbox, one note about every run replaces theirs.
const NOTES_OF_REMOVAL: usize = 1000;

/// What a store is brought down to when it is full.
pub(crate) fn low_water(limit: u64) -> u64 {
    limit - limit / 10
}

pub(crate) fn footprint(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK) + BLOCK
}

impl Store {
    /// The most bytes that its runs may take. It belongs to the store, so all processes agree on it.
    pub fn limit(&self) -> u64 {
        self.checked_limit().unwrap_or(DEFAULT_LIMIT)
    }

    /// Sets the limit for good, and drops the oldest runs if they no longer fit.
    pub fn set_limit(&self, bytes: u64) -> Result<()> {
        if bytes < SMALLEST_LIMIT {
            let advice = "give at least 100 kB";
            return Err(Error::Invalid(format!(
                "a store of {bytes} bytes is too small for runs: {advice}"
            )));
        }
        if self.stored_limit().ok().flatten() == Some(bytes) {
            return Ok(());
        }
        let ledger = Ledger::lock(self)?;
        disk::replace(
            self.folder(),
            &self.limit_path(),
            format!("{bytes}\n").as_bytes(),
        )?;
        ledger.write(make_room(self)?)
    }

    /// Makes the limit at least `bytes`, for as long as the user sets none.
    pub(crate) fn raise_default_limit(&self, bytes: u64) -> Result<()> {
        if bytes <= self.default_limit() {
            return Ok(());
        }
        disk::replace(
            self.folder(),
            &self.default_limit_path(),
            format!("{bytes}\n").as_bytes(),
        )
    }

    fn checked_limit(&self) -> Result<u64> {
        Ok(self.stored_limit()?.unwrap_or_else(|| self.default_limit()))
    }

    fn default_limit(&self) -> u64 {
        let text = disk::read(&self.default_limit_path(), 100).ok().flatten();
        let raised = text.and_then(|text| str::from_utf8(&text).ok()?.trim().parse().ok());
        DEFAULT_LIMIT.max(raised.unwrap_or(0))
    }

    fn default_limit_path(&self) -> PathBuf {
        self.folder().join("default-limit")
    }

    fn limit_path(&self) -> PathBuf {
        self.folder().join("limit")
    }

    fn stored_limit(&self) -> Result<Option<u64>> {
        let path = self.limit_path();
        let Some(text) = disk::read(&path, 100)? else {
            return Ok(None);
        };
        match String::from_utf8_lossy(&text).trim().parse() {
            Ok(limit @ SMALLEST_LIMIT..) => Ok(Some(limit)),
            _ => Err(Error::Invalid(format!(
                "{} is damaged, so no run is dropped: set it with `flowgauge runs size-limit SIZE`",
                path.display()
            ))),
        }
    }
}

/// The locked account of how many bytes may be added before the store must be measured.
pub(crate) struct Ledger<'a> {
    store: &'a Store,
    path: PathBuf,
    file: LockFile,
}

impl<'a> Ledger<'a> {
    pub(crate) fn lock(store: &'a Store) -> Result<Self> {
        let ledger = Self::open(store)?;
        ledger.file.lock().context("lock", &ledger.path)?;
        Ok(ledger)
    }

    /// Like [`Self::lock`], but gives up soon: a process that was suspended while it held the lock
    /// must not stop the others from recording.
    pub(crate) fn lock_if_free(store: &'a Store) -> Result<Option<Self>> {
        let ledger = Self::open(store)?;
        for _ in 0..20 {
            match ledger.file.try_lock() {
                Ok(()) => return Ok(Some(ledger)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                Err(TryLockError::Error(cause)) => return Err(cause).context("lock", &ledger.path),
            }
        }
        Ok(None)
    }

    fn open(store: &'a Store) -> Result<Self> {
        let path = store.folder().join("room");
        let file = LockFile::open(store.folder(), &path)?;
        Ok(Self { store, path, file })
    }

    /// Accounts for new bytes, and drops runs if the store is full.
    pub(crate) fn charge(&self, bytes: u64) -> Result<()> {
        let mut text = String::new();
        let read = (&*self.file).take(100).read_to_string(&mut text);
        let room: Option<u64> = read.ok().and_then(|_| text.trim().parse().ok());
        match room.and_then(|room| room.checked_sub(footprint(bytes))) {
            Some(room) => self.write(room),
            None => self.write(make_room(self.store)?),
        }
    }

    fn write(&self, room: u64) -> Result<()> {
        // The width is fixed, so that one write replaces all of the old number.
        let mut file = &*self.file;
        file.rewind()
            .and_then(|()| file.write_all(format!("{room:020}\n").as_bytes()))
            .context("write", &self.path)
    }
}

/// Brings the whole store within its limit, and returns the bytes that may then be added.
fn make_room(store: &Store) -> Result<u64> {
    // Falling back to the default here could empty a store whose limit was far larger.
    let limit = store.checked_limit()?;
    let used = drop_oldest(store, measure(store)?, limit)?;
    // If what must stay fills the store, measuring again after each write would not help.
    Ok(limit.saturating_sub(used).max(limit / 10))
}

/// A stored run as a limit sees it. Runs sort by when they were last written.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Measured {
    written: SystemTime,
    pub(crate) id: String,
    pub(crate) bytes: u64,
}

pub(crate) fn measure(store: &Store) -> Result<Vec<Measured>> {
    let mut runs = Vec::new();
    for (name, entry) in disk::entries(&store.runs_folder())? {
        if name.starts_with(disk::UNFINISHED_PREFIX) {
            disk::remove_if_abandoned(&entry.path());
        } else if let (Some(id), Ok(metadata)) = (store::id_of(&name), entry.metadata()) {
            runs.push(Measured {
                written: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
                id: id.to_owned(),
                bytes: footprint(metadata.len()),
            });
        }
    }
    Ok(runs)
}

/// Drops the oldest of `runs` until they are at the low water mark of `limit`, and returns the bytes
/// that remain. The caller holds the ledger's lock.
pub(crate) fn drop_oldest(store: &Store, mut runs: Vec<Measured>, limit: u64) -> Result<u64> {
    let mut used: u64 = runs.iter().map(|run| run.bytes).sum();
    if used > low_water(limit) {
        runs.sort_unstable();
        let baselines = store.baseline_runs()?;
        let mut dropped = HashSet::new();
        for Measured { id, bytes, .. } in &runs {
            if used <= low_water(limit) {
                break;
            }
            if !baselines.contains(id) && may_drop(store, id) {
                used -= bytes;
                dropped.insert(id.as_str());
            }
        }
        drop_runs(store, &dropped)?;
    }
    Ok(used)
}

fn may_drop(store: &Store, id: &str) -> bool {
    // Never drop a file of a newer release, or of another program.
    let expected = file::preamble();
    let mut found = vec![0; expected.len()];
    let read = File::open(store.run_path(id)).and_then(|mut file| file.read_exact(&mut found));
    read.is_ok() && found == expected && !store.is_pinned(id) && !inbox::is_live(store, id)
}

/// Removes runs, and keeps the inbox bounded even if nobody ever lists the store.
fn drop_runs(store: &Store, ids: &HashSet<&str>) -> Result<()> {
    let pending = inbox::pending(store)?;
    let mut obsolete = Vec::new();
    for id in ids {
        let files = pending.get(*id).map_or(&[][..], Vec::as_slice);
        let files = inbox::obsolete(store, id, files);
        // A run of another user may be beyond this process's rights. The others can still go.
        if disk::remove(&store.run_path(id)).is_ok() {
            obsolete.extend(files);
        }
    }
    if list::may_have_index(store) {
        let is_gone = |id: &&String| !ids.contains(id.as_str()) && !store.contains(id);
        let earlier: Vec<&String> = pending.keys().filter(is_gone).collect();
        if ids.len() + earlier.len() > NOTES_OF_REMOVAL {
            inbox::announce(store, inbox::EVERY_RUN, None)?;
            obsolete.extend(
                earlier
                    .into_iter()
                    .flat_map(|id| inbox::obsolete(store, id, &pending[id])),
            );
        } else {
            ids.iter()
                .try_for_each(|id| inbox::announce(store, id, None))?;
        }
    }
    obsolete.iter().try_for_each(|file| disk::remove(file))
}
