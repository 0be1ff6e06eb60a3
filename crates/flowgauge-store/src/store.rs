//! The folder of stored runs, and what can be done to a run in it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;
use flowgauge_status::words;

use crate::error::{Context, Error, Result};
use crate::file::is_valid_id;
use crate::inbox::{self, Claim};
use crate::{Replay, Summary, disk, limit, list};

const RUN_SUFFIX: &str = ".fgrun";

/// A folder of runs. Making one touches no disk, and the folder appears with the first write.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Arc<Path>,
    pub(crate) scanned: Arc<list::Scanned>,
}

impl Store {
    /// The store in this folder. A relative path is fixed now, as the process may change folders.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        Self {
            folder: std::path::absolute(folder).map_or_else(|_| folder.into(), Arc::from),
            scanned: Arc::default(),
        }
    }

    /// The store in `folder`, or else in `FLOWGAUGE_STORE`, or else in the user's data folder.
    /// The name `off` means that there is to be none, and gives [`Error::Off`].
    pub fn locate(folder: Option<&Path>) -> Result<Self> {
        let variable = std::env::var_os("FLOWGAUGE_STORE").filter(|value| !value.is_empty());
        if let Some(folder) = folder.or(variable.as_deref().map(Path::new)) {
            return match folder == Path::new("off") {
                true => Err(Error::Off),
                false => Ok(Self::new(folder)),
            };
        }
        let folders = etcetera::choose_base_strategy().map_err(|_| Error::NoDataFolder)?;
        Ok(Self::new(folders.data_dir().join("flowgauge")))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file of the run with exactly this id.
    pub fn file(&self, id: &str) -> Result<PathBuf> {
        if self.holds(id) {
            return Ok(self.run_path(id));
        }
        Err(self.no_such_run(id))
    }

    /// Opens the run with exactly this id.
    pub fn open(&self, id: &str) -> Result<Replay> {
        Replay::open(self.file(id)?)
    }

    /// Pins a run, so that the size limit spares it, or unpins it.
    pub fn set_pinned(&self, id: &str, pinned: bool) -> Result<()> {
        self.file(id)?;
        // Runs are dropped under this lock, so a run that is still there will keep its pin.
        let _ledger = limit::Ledger::lock(self)?;
        self.file(id)?;
        if pinned {
            disk::replace(&self.pin_path(id), b"")?;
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
    /// again changes nothing. `name` is what messages call it.
    pub fn import(&self, name: &str, mut source: impl Read) -> Result<Summary> {
        // Anything larger would be dropped at once, to make room for itself.
        let most = limit::low_water(self.limit());
        let runs = self.runs_folder();
        let mut copy = disk::unfinished(&runs.join("import"))?;
        let copied = io::copy(&mut source.by_ref().take(most + 1), copy.as_file_mut());
        let bytes = copied.context("import", Path::new(name))?;
        if bytes > most {
            let what = format!("{name}, as a part of this store,");
            return Err(Error::TooLarge { what, limit: most });
        }
        let mut summary = Replay::open_as(copy.path(), name)?.summary()?;

        let id = summary.id.clone();
        let path = self.run_path(&id);
        if self.holds(&id) {
            summary.pinned = self.is_pinned(&id);
            let same = same_contents(&path, copy.path()).context("read", &path)?;
            return same.then_some(summary).ok_or(Error::Exists { id });
        }
        let claim = Claim::new(self, &id)?;
        if !disk::rename_if_free(copy, &path)? {
            return Err(Error::Exists { id });
        }
        let charged = limit::Ledger::lock(self).and_then(|ledger| ledger.charge(bytes));
        claim.release(Some(&summary))?;
        charged.map(|()| summary)
    }

    pub(crate) fn no_such_run(&self, wanted: &str) -> Error {
        Error::NoSuchRun {
            wanted: words::shorten(wanted, 80).into_owned(),
            store: self.folder().to_owned(),
        }
    }

    pub(crate) fn holds(&self, id: &str) -> bool {
        is_valid_id(id) && self.run_path(id).is_file()
    }

    pub(crate) fn is_pinned(&self, id: &str) -> bool {
        self.pin_path(id).exists()
    }

    /// The id and the folder entry of each run file. This reads the whole folder.
    pub(crate) fn run_files(&self) -> Result<impl Iterator<Item = (String, fs::DirEntry)> + use<>> {
        let entries = disk::entries(&self.runs_folder())?;
        Ok(entries.filter_map(|(name, entry)| Some((id_of(&name)?.to_owned(), entry))))
    }

    pub(crate) fn runs_folder(&self) -> PathBuf {
        self.folder.join("runs")
    }

    pub(crate) fn run_path(&self, id: &str) -> PathBuf {
        self.runs_folder().join(format!("{id}{RUN_SUFFIX}"))
    }

    fn pin_path(&self, id: &str) -> PathBuf {
        self.folder.join("pins").join(id)
    }

    /// The store that a path is a run file of, and the id that its name gives.
    pub(crate) fn around(path: &Path) -> Option<(Self, String)> {
        let path = fs::canonicalize(path).ok()?;
        let id = id_of(path.file_name()?.to_str()?)?;
        let store = Self::new(path.parent()?.parent()?);
        (store.runs_folder() == path.parent()?).then(|| (store, id.to_owned()))
    }
}

pub(crate) fn id_of(file_name: &str) -> Option<&str> {
    let id = file_name.strip_suffix(RUN_SUFFIX)?;
    is_valid_id(id).then_some(id)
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
