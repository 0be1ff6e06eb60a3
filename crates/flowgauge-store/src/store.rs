//! The folder of stored runs, and where each of its files is.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use etcetera::BaseStrategy;
use flowgauge_status::words;

use crate::error::{Error, Result};
use crate::file::{is_valid_id, workflow_in};
use crate::{Summary, disk};

const RUN_SUFFIX: &str = ".fgrun";

/// A folder of runs. Making one touches no disk, and the folder appears with the first write.
#[derive(Clone, Debug)]
pub struct Store {
    folder: Arc<Path>,
    /// The rows that the last scan of the folder found, by run id, so that the next scan reads only
    /// what has changed. The store's size limit bounds them.
    pub(crate) scanned: Arc<Mutex<HashMap<String, Summary>>>,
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
    /// The name `off`, in any case, means that there is to be none, and gives [`Error::Off`].
    pub fn locate(folder: Option<&Path>) -> Result<Self> {
        let variable = std::env::var_os("FLOWGAUGE_STORE").filter(|value| !value.is_empty());
        if let Some(folder) = folder.or(variable.as_deref().map(Path::new)) {
            return match folder.to_string_lossy().trim().eq_ignore_ascii_case("off") {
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
        if self.contains(id) {
            return Ok(self.run_path(id));
        }
        Err(self.no_such_run(id))
    }

    /// The workflow of the run with exactly this id, if the start of its file can be read.
    pub fn workflow_of(&self, id: &str) -> Option<String> {
        workflow_in(fs::File::open(self.file(id).ok()?).ok()?)
    }

    pub(crate) fn no_such_run(&self, wanted: &str) -> Error {
        Error::NoSuchRun {
            wanted: words::shorten(wanted, 80).into_owned(),
            store: self.folder().to_owned(),
        }
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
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

    pub(crate) fn pin_path(&self, id: &str) -> PathBuf {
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
