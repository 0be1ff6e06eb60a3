//! What a user can do to a stored run: pin it, delete it, or import it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Context, Error, Result};
use crate::inbox::{self, WriteLock};
use crate::{Cancel, Replay, Store, Summary, disk, limit};

impl Store {
    /// Pins a run, so that the size limit spares it, or unpins it.
    pub fn set_pinned(&self, id: &str, pinned: bool) -> Result<()> {
        self.file(id)?;
        // Runs are dropped under this lock, so a run that is still there will keep its pin.
        let _ledger = limit::Ledger::lock(self)?;
        self.file(id)?;
        if pinned {
            disk::replace(self.folder(), &self.pin_path(id), b"")?;
        } else {
            disk::remove(&self.pin_path(id))?;
        }
        inbox::announce(self, id, None)
    }

    /// Deletes a run that has ended and is not pinned.
    pub fn delete(&self, id: &str) -> Result<()> {
        let path = self.file(id)?;
        if inbox::is_live(self, id) {
            return Err(Error::Live { id: id.to_owned() });
        }
        if self.is_pinned(id) {
            return Err(Error::Pinned { id: id.to_owned() });
        }
        disk::remove(&path)?;
        inbox::announce(self, id, None)
    }

    /// Copies a run file into the store, once it has been shown to open. Importing the same file
    /// again changes nothing, and a later copy of a run replaces one that has no end.
    /// `name` is what messages call it.
    pub fn import(&self, name: &str, source: impl Read) -> Result<Summary> {
        self.import_unless(&Cancel::default(), name, source)
    }

    /// Like [`Self::import`], but it can be cancelled while the file is being checked.
    pub fn import_unless(
        &self,
        cancel: &Cancel,
        name: &str,
        mut source: impl Read,
    ) -> Result<Summary> {
        // Anything larger would be dropped at once, to make room for itself.
        let most = limit::low_water(self.limit());
        let runs = self.runs_folder();
        let mut copy = disk::unfinished(self.folder(), &runs.join("import"))?;
        let copied = io::copy(&mut source.by_ref().take(most + 1), copy.as_file_mut());
        let bytes = copied.context("import", Path::new(name))?;
        if bytes > most {
            let what = format!("{name}, as a part of this store,");
            return Err(Error::TooLarge { what, limit: most });
        }
        let mut replay = Replay::open_as(copy.path(), name)?;
        replay.file.cancel = cancel.clone();
        let mut summary = replay.summary()?;

        let id = summary.id.clone();
        let path = self.run_path(&id);
        if self.contains(&id) {
            summary.pinned = self.is_pinned(&id);
            if same_contents(&path, copy.path()).context("read", &path)? {
                return Ok(summary);
            }
        }
        // Under this lock, no other process writes or imports the run.
        let write_lock = WriteLock::new(self, &id)?;
        let placed = match Replay::open(&path) {
            Ok(stored) if replay.continues(&stored) => disk::rename(copy, &path).map(|()| true),
            _ => disk::rename_if_free(copy, &path),
        };
        if !placed? {
            return write_lock.release(None).and(Err(Error::Exists { id }));
        }
        let charged = limit::Ledger::lock(self).and_then(|ledger| ledger.charge(bytes));
        write_lock.release(Some(&summary))?;
        charged.map(|()| summary)
    }
}

fn same_contents(first: &Path, second: &Path) -> io::Result<bool> {
    let (mut first, mut second) = (File::open(first)?, File::open(second)?);
    let next = |file: &mut File| {
        let mut chunk = Vec::new();
        file.take(1 << 20).read_to_end(&mut chunk).map(|_| chunk)
    };
    loop {
        let chunk = next(&mut first)?;
        if chunk != next(&mut second)? {
            return Ok(false);
        }
        if chunk.is_empty() {
            return Ok(true);
        }
    }
}
