//! A workflow's folder in the store: its settings file.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use flowgauge_status::words;
use serde_json::{Map, Value};

use super::WorkflowSettings;
use crate::error::{Context, Error, Result};
use crate::lock_file::LockFile;
use crate::{Store, disk};

const FILE_LIMIT: u64 = 4 << 20;
const SETTINGS_FILE: &str = "settings.json";

/// A settings file as it was read.
#[derive(Default)]
struct Stored {
    /// Contains the keys of later releases too, which a change keeps.
    values: Map<String, Value>,
    settings: WorkflowSettings,
    warnings: Vec<String>,
}

impl Stored {
    fn read(path: &Path) -> Self {
        let mut stored = Self::default();
        let values = disk::read(path, FILE_LIMIT).and_then(|bytes| {
            let Some(bytes) = bytes else {
                return Ok(Map::new());
            };
            let damaged = |cause: &dyn Display| {
                Error::Invalid(format!("{} is damaged: {cause}", path.display()))
            };
            match encoding_rs::UTF_8.decode(&bytes) {
                (_, _, true) => Err(damaged(&"it is not UTF-8 text")),
                (text, _, false) => serde_json::from_str(&text).map_err(|cause| damaged(&cause)),
            }
        });
        match values {
            Ok(values) => stored.values = values,
            Err(error) => (stored.warnings).push(format!("{error}. The defaults are used")),
        }
        stored.values.retain(|key, value| {
            let Err(rule) = stored.settings.set(key, value) else {
                return true;
            };
            let path = path.display();
            let warning = format!("`{key}` in {path} is not {rule}. Its default is used");
            stored.warnings.push(warning);
            false
        });
        stored
    }
}

impl Store {
    /// A workflow's settings, and a warning for each damaged value that fell back to its default.
    pub fn settings(&self, workflow: &str) -> (WorkflowSettings, Vec<String>) {
        let stored = Stored::read(&self.workflow_folder(workflow).join(SETTINGS_FILE));
        (stored.settings, stored.warnings)
    }

    /// Replaces some of a workflow's settings. If they are equal to the old, nothing is written.
    pub fn change_settings(&self, workflow: &str, changes: &Map<String, Value>) -> Result<()> {
        let folder = self.workflow_folder(workflow);
        let path = folder.join(SETTINGS_FILE);
        let before = Stored::read(&path);
        if before.settings.changed(changes)? == before.settings && before.warnings.is_empty() {
            return Ok(());
        }
        let lock_path = folder.join("lock");
        let lock = LockFile::open(self.folder(), &lock_path)?;
        lock.lock().context("lock", &lock_path)?;
        // Another process may have changed other keys since the first reading.
        let Stored {
            mut values,
            settings,
            ..
        } = Stored::read(&path);
        let after = serde_json::json!(settings.changed(changes)?);
        values.extend(changes.keys().map(|key| (key.clone(), after[key].clone())));
        disk::replace(
            self.folder(),
            &path,
            format!("{:#}\n", Value::Object(values)).as_bytes(),
        )
    }

    /// The runs that some workflow is compared with.
    pub(crate) fn baseline_runs(&self) -> Result<HashSet<String>> {
        let workflows = disk::entries(&self.folder().join("workflows"))?;
        let stored = workflows.map(|(_, entry)| Stored::read(&entry.path().join(SETTINGS_FILE)));
        Ok(stored
            .filter_map(|stored| stored.settings.baseline)
            .collect())
    }

    /// A name is free text, so only its harmless characters are used, beside a hash of all of it.
    pub(super) fn workflow_folder(&self, workflow: &str) -> PathBuf {
        let name = words::file_stem(workflow);
        let hash = disk::stable_hash([workflow]);
        (self.folder().join("workflows")).join(format!("{name}-{hash:016x}"))
    }
}
