//! Other ids of a run. Each process of a collected run knows only the id of its own part.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::file::is_valid_id;
use crate::{Store, disk};

/// More than any id has.
const ID_BYTES: u64 = 256;

impl Store {
    /// Lets [`find`](Self::find) take `alias` for the run `id`. Text that is no id is ignored.
    pub fn add_alias(&self, alias: &str, id: &str) -> Result<()> {
        if !is_valid_id(alias) {
            return Ok(());
        }
        disk::replace(
            self.folder(),
            &self.aliases_folder().join(alias),
            id.as_bytes(),
        )
    }

    /// Removes the old aliases of runs that are gone, and returns how many aliases there were.
    pub fn sweep_aliases(&self) -> usize {
        let entries = disk::entries(&self.aliases_folder()).into_iter().flatten();
        let sweep = |path: &PathBuf| {
            if self.run_behind(path).is_none() {
                disk::remove_if_abandoned(path);
            }
        };
        entries
            .map(|(_, entry)| entry.path())
            .inspect(sweep)
            .count()
    }

    /// The run that has the alias `text`, or else at most two whose aliases begin with it.
    pub(crate) fn aliased(&self, text: &str) -> Result<Vec<String>> {
        let folder = self.aliases_folder();
        if let Some(id) = self.run_behind(&folder.join(text)) {
            return Ok(vec![id]);
        }
        let mut ids = (disk::entries(&folder)?.filter(|(alias, _)| alias.starts_with(text)))
            .filter_map(|(_, entry)| self.run_behind(&entry.path()));
        let first = ids.next();
        let second = ids.find(|id| Some(id) != first.as_ref());
        Ok(first.into_iter().chain(second).collect())
    }

    fn run_behind(&self, alias: &Path) -> Option<String> {
        let id = String::from_utf8(disk::read(alias, ID_BYTES).ok()??).ok()?;
        self.contains(&id).then_some(id)
    }

    fn aliases_folder(&self) -> PathBuf {
        self.folder().join("aliases")
    }
}
